// A reduction of a formula's values. The walk has the reduced dimensions innermost, and the result
// is the last tensor. If several teams share a line, a second launch folds what they have left.
typedef struct {
  Walk walk;
  Word numbers[N_NUMBERS];
  FoldSettings fold;
} Params;

FUNCTION real evaluate(const Buffer *buffers, const Params *p, Index i);

// A thread adds this many before it adds them to its total, which keeps long sums accurate.
#define STRETCH 64

FUNCTION Total fold_share(const Buffer *buffers, const Params *p, Seat seat) {
  const Teams *teams = &p->fold.teams;
  GLOBAL Total *partials = (GLOBAL Total *)SCRATCH->partials;
  int64_t at = seat.slice * teams->size + seat.member, end = seat.is_idle ? 0 : teams->length;
  Total total = neutral(OP);
  while (at < end) {
    Total stretch = neutral(OP);
    for (int n = 0; n < STRETCH && at < end; n++, at += teams->n_slices * teams->size) {
      Index i = (Index)(seat.line * teams->length + at);
      Total next = p->fold.reads_partials ? partials[i] : total_of(evaluate(buffers, p, i), at);
      stretch = merge(OP, stretch, next);
    }
    total = merge(OP, total, stretch);
  }
  return total;
}

FUNCTION void run(const Buffer *buffers, const Params *p, LOCAL int64_t *shared) {
  const Teams *teams = &p->fold.teams;
  Seat seat = take_seat(teams);
  Total total = team_total(OP, fold_share(buffers, p, seat), teams, seat, shared);
  if (seat.is_idle || seat.member > 0) return;
  if (teams->n_slices > 1) {
    ((GLOBAL Total *)SCRATCH->partials)[seat.line * teams->n_slices + seat.slice] = total;
    return;
  }
#if FINDS_POSITION
  TENSOR(int64_t, N_TENSORS - 1)[seat.line] = total.position + 1;
#else
  if (OP == OP_MEAN) total /= OF(unpack)(p->fold.divisor);
  TENSOR(element, N_TENSORS - 1)[seat.line] = store(total);
#endif
}
