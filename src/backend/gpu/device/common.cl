// What every kernel has. Before it stand the definitions that source.c makes of the recipe.
//
// A kernel defines `Params` and `run`. Its buffers are the device's scratch space, and then its
// tensors, each at its first element.
typedef GLOBAL char *Buffer;

typedef struct {
  Fault fault;
  int64_t partials[1]; // and more
} Scratch;

#define SCRATCH ((GLOBAL Scratch *)buffers[0])
#define TENSOR(type, which) ((GLOBAL type *)buffers[1 + (which)])

// OF(name) is the function of that name for the type `real`.
#define PASTE(a, b) a##_##b
#define JOIN(a, b) PASTE(a, b)
#define OF(name) JOIN(name, real)

#define unpack_int64_t(word) (word)
#define unpack_float(word) float_from_bits((uint32_t)(word))
#define unpack_double(word) double_from_bits(word)

FUNCTION int64_t thread_number() { return (int64_t)group_number() * GROUP + place_in_group(); }

// Each of several walkers has a stride along each dimension of a shape, the innermost first.
typedef struct {
  int64_t count;
  Divisor dims[RANK];
  int64_t strides[N_WALKERS][RANK];
} Walk;

FUNCTION Index quotient_of(Index n, Divisor divisor) {
  if (sizeof(Index) > 4) return n / (Index)divisor.extent;
  return (Index)((high_product((uint32_t)n, divisor.multiplier) + (uint32_t)n) >> divisor.shift);
}

// Where each walker is at element i.
FUNCTION void locate(const Walk *walk, Index i, Index *at) {
#pragma unroll
  for (int w = 0; w < N_WALKERS; w++) at[w] = 0;
#pragma unroll
  for (int d = 0; d < RANK; d++) {
    Index outer = d + 1 < RANK ? quotient_of(i, walk->dims[d]) : 0;
    Index along = i - outer * (Index)walk->dims[d].extent;
#pragma unroll
    for (int w = 0; w < N_WALKERS; w++) at[w] += along * (Index)walk->strides[w][d];
    i = outer;
  }
}

// Signed overflow is undefined, and integer tensors wrap.
FUNCTION int64_t plus_int64_t(int64_t a, int64_t b) { return (int64_t)((uint64_t)a + b); }
FUNCTION int64_t minus_int64_t(int64_t a, int64_t b) { return (int64_t)((uint64_t)a - b); }
FUNCTION int64_t times_int64_t(int64_t a, int64_t b) { return (int64_t)((uint64_t)a * b); }

#define LOWEST_INTEGER ((int64_t)((uint64_t)1 << 63))

FUNCTION int64_t lowest_int64_t() { return LOWEST_INTEGER; }
FUNCTION int64_t highest_int64_t() { return ~LOWEST_INTEGER; }
FUNCTION int64_t whole_int64_t(int64_t a) { return a; }
FUNCTION int64_t maximum_int64_t(int64_t a, int64_t b) { return a > b ? a : b; }
FUNCTION int64_t minimum_int64_t(int64_t a, int64_t b) { return a < b ? a : b; }

// The host has refused a divisor of 0.
FUNCTION int64_t floor_divide_int64_t(int64_t a, int64_t b) {
  if (b == 0 || b == -1) return times_int64_t(a, b);
  return a / b - (a % b != 0 && (a < 0) != (b < 0));
}

FUNCTION int64_t power_int64_t(int64_t base, int64_t exponent) {
  if (base == 1 || base == -1) return exponent % 2 ? base : 1;
  int64_t result = exponent >= 0;
  for (; exponent > 0; exponent /= 2, base = times_int64_t(base, base)) {
    if (exponent % 2) result = times_int64_t(result, base);
  }
  return result;
}

#define bool_from(value) ((uint8_t)((value) != 0))
