// Softmax, its logarithm and their gradients. OP_ATTENTION is the softmax of scaled and masked
// scores; its last walker counts the queries.
typedef struct {
  Lines lines;
  ScoreSettings scores;
} Params;

enum { RESULT, INPUT, MASK, GRADIENT = INPUT, FORWARD_RESULT = MASK };

FUNCTION real score(const Line *line, const Params *p, Index i) {
  real x = get(line, INPUT, i);
  if (OP != OP_ATTENTION) return x;
  x *= OF(unpack)(p->scores.scale);
#if N_TENSORS > 2
  x += get(line, MASK, i);
#endif
  return i < line->starts[N_WALKERS - 1] + p->scores.horizon ? x : OF(lowest)();
}

FUNCTION void forward(const Line *line, const Params *p) {
  real largest = OF(lowest)(), sum = 0;
  EACH(i, line) largest = OF(maximum)(largest, score(line, p, i));
  largest = line_total(line, OP_AMAX, largest);
  EACH(i, line) sum += exp(score(line, p, i) - largest);
  sum = line_total(line, OP_SUM, sum);
  bool is_blind = OP == OP_ATTENTION && largest == OF(lowest)();
  EACH(i, line) {
    real shifted = score(line, p, i) - largest;
    real y = OP == OP_LOG_SOFTMAX ? shifted - log(sum) : exp(shifted) / sum;
    set(line, RESULT, i, is_blind ? 0 : y);
  }
}

FUNCTION void backward(const Line *line) {
  bool is_log = OP == OP_LOG_SOFTMAX_BACKWARD;
  real sum = 0;
  EACH(i, line) sum += get(line, GRADIENT, i) * (is_log ? 1 : get(line, FORWARD_RESULT, i));
  sum = line_total(line, OP_SUM, sum);
  EACH(i, line) {
    real gradient = get(line, GRADIENT, i), y = get(line, FORWARD_RESULT, i);
    set(line, RESULT, i, is_log ? gradient - exp(y) * sum : y * (gradient - sum));
  }
}

FUNCTION void run(const Buffer *buffers, const Params *p, LOCAL int64_t *shared) {
  Line line;
  open_line(&line, buffers, &p->lines, shared);
  if (OP == OP_SOFTMAX_BACKWARD || OP == OP_LOG_SOFTMAX_BACKWARD) {
    backward(&line);
  } else {
    forward(&line, p);
  }
}
