// SGD and Adam, by PyTorch's formulas.
#include "backend/cpu/kernels/vec_math.h"

enum { PARAMETER, MOMENTUM };
enum { AVERAGE = 1, SQUARE_AVERAGE, LARGEST_SQUARE_AVERAGE };

// The hyperparameters in the lane's type, with all that the step count decides folded in.
typedef struct {
  number direction, weight_decay, step_size;
  number momentum, kept_momentum, gradient_share;
  bool nesterov;
  number first_share, beta2, second_share, root_correction, eps;
} Settings;

static Settings settings_for(OpId id, const Update *update) {
  const UpdateAttrs *attrs = update->attrs;
  Settings settings = {.direction = attrs->maximize ? -1 : 1,
                       .weight_decay = (number)attrs->weight_decay,
                       .step_size = (number)update->lr};
  if (id == OP_SGD) {
    bool is_first = update->steps == 0;
    settings.momentum = (number)attrs->momentum;
    settings.kept_momentum = is_first ? 0 : settings.momentum;
    settings.gradient_share = (number)(is_first ? 1 : 1 - attrs->dampening);
    settings.nesterov = attrs->nesterov;
  } else {
    settings.step_size = (number)(update->lr / (1 - pow(attrs->beta1, update->steps + 1)));
    settings.first_share = (number)(1 - attrs->beta1);
    settings.beta2 = (number)attrs->beta2;
    settings.second_share = (number)(1 - attrs->beta2);
    settings.root_correction = (number)(1 / sqrt(1 - pow(attrs->beta2, update->steps + 1)));
    settings.eps = (number)attrs->eps;
  }
  return settings;
}

// A few neighbouring elements of an update.
typedef struct {
  const Update *update;
  int64_t at, n;
} Span;

SPECIALIZED vec get(Span span, int which) {
  return load_n((const number *)span.update->in[which] + span.at, span.n);
}

SPECIALIZED vec set(Span span, int which, vec value) {
  store_n((number *)span.update->out[which] + span.at, span.n, value);
  return value;
}

SPECIALIZED vec sgd_direction(const Settings *s, Span span, vec gradient) {
  if (span.update->n_updated <= MOMENTUM) return gradient;
  vec velocity = s->kept_momentum * get(span, MOMENTUM) + s->gradient_share * gradient;
  set(span, MOMENTUM, velocity);
  return s->nesterov ? gradient + s->momentum * velocity : velocity;
}

SPECIALIZED vec adam_direction(const Settings *s, Span span, vec gradient) {
  vec first = get(span, AVERAGE);
  first = set(span, AVERAGE, first + s->first_share * (gradient - first));
  vec second = s->beta2 * get(span, SQUARE_AVERAGE) + s->second_share * gradient * gradient;
  set(span, SQUARE_AVERAGE, second);
  if (span.update->n_updated > LARGEST_SQUARE_AVERAGE) {
    second = maximum(second, get(span, LARGEST_SQUARE_AVERAGE));
    set(span, LARGEST_SQUARE_AVERAGE, second);
  }
  return first / (square_root(second) * s->root_correction + s->eps);
}

SPECIALIZED void update_span(OpId id, const Settings *s, Span span) {
  vec parameter = get(span, PARAMETER);
  vec gradient = s->direction * load_n((const number *)span.update->gradient + span.at, span.n);
  if (s->weight_decay != 0) gradient += s->weight_decay * parameter;
  vec direction =
      id == OP_SGD ? sgd_direction(s, span, gradient) : adam_direction(s, span, gradient);
  set(span, PARAMETER, parameter - s->step_size * direction);
}

void VARIANT(update)(OpId id, const Update *update, int64_t begin, int64_t end) {
  const Update local = *update; // which the stores below cannot alias
  const Settings settings = settings_for(id, update);
  int64_t i = begin;
  for (; i + WIDTH <= end; i += WIDTH) update_span(id, &settings, (Span){&local, i, WIDTH});
  if (i < end) update_span(id, &settings, (Span){&local, i, end - i});
}
