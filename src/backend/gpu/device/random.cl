// Random draws, as attrs.h defines them: a block of Philox4x32-10 for each thread.
typedef RandomSettings Params;

#define PER_BLOCK (16 / (int)sizeof(real))

FUNCTION void make_block(const Params *p, uint64_t block, uint32_t *words) {
  uint32_t a = (uint32_t)block, b = (uint32_t)(block >> 32);
  uint32_t c = (uint32_t)p->draw, d = (uint32_t)(p->draw >> 32);
#pragma unroll
  for (uint32_t turn = 0; turn < 10; turn++) {
    uint64_t from_a = (uint64_t)a * 0xD2511F53u, from_c = (uint64_t)c * 0xCD9E8D57u;
    a = (uint32_t)(from_c >> 32) ^ b ^ ((uint32_t)p->seed + turn * 0x9E3779B9u);
    c = (uint32_t)(from_a >> 32) ^ d ^ ((uint32_t)(p->seed >> 32) + turn * 0xBB67AE85u);
    b = (uint32_t)from_c;
    d = (uint32_t)from_a;
  }
  words[0] = a, words[1] = b, words[2] = c, words[3] = d;
}

// The bits of an element of the block, at the top of 64.
FUNCTION uint64_t bits_of(const uint32_t *words, int k) {
  if (sizeof(real) == 4) return (uint64_t)words[k] << 32;
  return (uint64_t)words[2 * k + 1] << 32 | words[2 * k];
}

#if IS_FLOAT
FUNCTION real fraction(const Params *p, const uint32_t *words, int k) {
  return (real)(bits_of(words, k) >> (64 - p->precision)) / (real)((uint64_t)1 << p->precision);
}

FUNCTION real value_of(const Params *p, const uint32_t *words, int k) {
  if (!p->is_normal) return fraction(p, words, k);
  real radius = sqrt(-2 * log(1 - fraction(p, words, k & ~1)));
  real half_turns = 2 * fraction(p, words, k | 1);
  return radius * (k % 2 ? sinpi(half_turns) : cospi(half_turns));
}
#else
FUNCTION real value_of(const Params *p, const uint32_t *words, int k) {
  return (real)bits_of(words, k);
}
#endif

FUNCTION void run(const Buffer *buffers, const Params *p, LOCAL int64_t *shared) {
  uint32_t words[4];
  make_block(p, (uint64_t)thread_number(), words);
#pragma unroll
  for (int k = 0; k < PER_BLOCK; k++) {
    int64_t i = thread_number() * PER_BLOCK + k;
    if (i < p->count) TENSOR(real, 0)[i] = value_of(p, words, k);
  }
}
