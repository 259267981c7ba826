// What NVRTC gives a kernel without any header, for the host's compiler.
static struct { unsigned x; } blockIdx, threadIdx;
static void (*wait_at_barrier)();

#define __global__
#define __launch_bounds__(size)
#define __forceinline__ inline
#define __shared__ static

static inline void __syncthreads() {
  unsigned place = threadIdx.x;
  wait_at_barrier();
  threadIdx.x = place;
}

static inline int atomicCAS(int *target, int expected, int value) {
  return __sync_val_compare_and_swap(target, expected, value);
}

static inline unsigned __umulhi(unsigned a, unsigned b) { return (unsigned long)a * b >> 32; }
static inline unsigned __float_as_uint(float x) { return __builtin_bit_cast(unsigned, x); }
static inline float __uint_as_float(unsigned x) { return __builtin_bit_cast(float, x); }
static inline double __longlong_as_double(long long x) { return __builtin_bit_cast(double, x); }

// As templates, which cost nothing unless they are used.
#define MATH(name) \
  template <class Real, class... Rest> static Real name(Real x, Rest... rest) { \
    if constexpr (sizeof x == sizeof(float)) return __builtin_##name##f(x, rest...); \
    else return __builtin_##name(x, rest...); \
  }

MATH(fabs) MATH(ceil) MATH(floor) MATH(rint) MATH(round) MATH(trunc) MATH(copysign) MATH(fmod)
MATH(exp) MATH(exp2) MATH(expm1) MATH(log) MATH(log2) MATH(log10) MATH(log1p) MATH(sqrt) MATH(pow)
MATH(sin) MATH(cos) MATH(tan) MATH(asin) MATH(acos) MATH(atan) MATH(atan2) MATH(hypot)
MATH(sinh) MATH(cosh) MATH(tanh) MATH(asinh) MATH(acosh) MATH(atanh) MATH(erf) MATH(erfc) MATH(lgamma)

#define isinf __builtin_isinf

static const long double PI = 3.141592653589793238462643383279502884L;
template <class Real> static Real sinpi(Real x) { return __builtin_sinl(PI * x); }
template <class Real> static Real cospi(Real x) { return __builtin_cosl(PI * x); }

template <class... Argument> static const unsigned long *sizes_of(void (*)(Argument...)) {
  static const unsigned long sizes[] = {sizeof(Argument)..., 0};
  return sizes;
}

// Braces fix the order in which the arguments are taken.
template <class... Argument> static void call(void (*kernel)(Argument...), const char *bytes) {
  struct Call {
    Call(void (*called)(Argument...), const Argument &...arguments) { called(arguments...); }
  };
  Call{kernel, *(const Argument *)((bytes += sizeof(Argument)) - sizeof(Argument))...};
}

#define EXPORT(kernel) \
  extern "C" const unsigned long *argument_sizes() { return sizes_of(kernel); } \
  extern "C" void run_thread(const char *bytes, unsigned group, unsigned place, void (*wait)()) { \
    blockIdx.x = group, threadIdx.x = place, wait_at_barrier = wait; \
    call(kernel, bytes); \
  }
