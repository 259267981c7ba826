// Layer and RMS normalization. The gradient's kernel leaves the terms of the weight's gradient.
typedef struct {
  Lines lines;
  NormSettings norm;
} Params;

enum { RESULT, INPUT, WEIGHT, BIAS, GRADIENT = BIAS, WEIGHT_TERMS };

typedef struct {
  real mean, scale;
} Moments;

FUNCTION real line_mean(const Line *line, real own) {
  return line_total(line, OP_SUM, own) / (real)line->lines->teams.length;
}

FUNCTION Moments find_moments(const Line *line, const Params *p) {
  real sum = 0, squares = 0;
  EACH(i, line) sum += p->norm.is_centered ? get(line, INPUT, i) : 0;
  Moments moments = {line_mean(line, sum), 0};
  EACH(i, line) {
    real distance = get(line, INPUT, i) - moments.mean;
    squares += distance * distance;
  }
  moments.scale = 1 / sqrt(line_mean(line, squares) + OF(unpack)(p->norm.eps));
  return moments;
}

FUNCTION real standard(const Line *line, Moments moments, Index i) {
  return (get(line, INPUT, i) - moments.mean) * moments.scale;
}

FUNCTION real pull(const Line *line, Index i) {
  return get(line, GRADIENT, i) * get(line, WEIGHT, i);
}

FUNCTION void backward(const Line *line, const Params *p, Moments moments) {
  real along = 0, level = 0;
  EACH(i, line) {
    along += pull(line, i) * standard(line, moments, i);
    level += p->norm.is_centered ? pull(line, i) : 0;
  }
  along = line_mean(line, along);
  level = line_mean(line, level);
  EACH(i, line) {
    real value = standard(line, moments, i);
    set(line, RESULT, i, (pull(line, i) - value * along - level) * moments.scale);
    set(line, WEIGHT_TERMS, i, get(line, GRADIENT, i) * value);
  }
}

FUNCTION void run(const Buffer *buffers, const Params *p, LOCAL int64_t *shared) {
  Line line;
  open_line(&line, buffers, &p->lines, shared);
  Moments moments = find_moments(&line, p);
  if (OP == OP_NORMALIZE_BACKWARD) {
    backward(&line, p, moments);
    return;
  }
  EACH(i, &line) {
    real scaled = standard(&line, moments, i) * get(&line, WEIGHT, i);
    set(&line, RESULT, i, scaled + get(&line, BIAS, i));
  }
}
