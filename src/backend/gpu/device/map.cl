// A formula, an element for each thread. formula.c writes `evaluate`.
typedef struct {
  Walk walk;
  Word numbers[N_NUMBERS];
} Params;

FUNCTION real evaluate(const Buffer *buffers, const Params *p, Index i);

FUNCTION void run(const Buffer *buffers, const Params *p, LOCAL int64_t *shared) {
  if (thread_number() < p->walk.count) evaluate(buffers, p, (Index)thread_number());
}
