// SGD, Adam, AdamW and RMSprop, by PyTorch's formulas.
#include "backend/cpu/kernels/vec_math.h"

enum { PARAMETER, MOMENTUM };
enum { AVERAGE = 1, SQUARE_AVERAGE, LARGEST_SQUARE_AVERAGE };
enum { RMS_SQUARE_AVERAGE = 1, RMS_MOMENTUM };

// The hyperparameters in the lane's type, with all that the step count decides folded in.
typedef struct {
  number direction, weight_decay, kept_parameter, step_size;
  number momentum, kept_momentum, gradient_share;
  bool nesterov, has_momentum, centered;
  number first_share, beta2, second_share, root_correction, eps;
} Settings;

static Settings settings_for(OpId id, const Update *update) {
  const UpdateAttrs *attrs = update->attrs;
  double shrinkage = attrs->decouples_decay ? update->lr * attrs->weight_decay : 0;
  Settings settings = {.direction = attrs->maximize ? -1 : 1,
                       .weight_decay = attrs->decouples_decay ? 0 : (number)attrs->weight_decay,
                       .kept_parameter = (number)(1 - shrinkage),
                       .step_size = (number)update->lr,
                       .momentum = (number)attrs->momentum,
                       .nesterov = attrs->nesterov,
                       .has_momentum = attrs->momentum != 0,
                       .centered = attrs->centered,
                       .beta2 = (number)attrs->beta2,
                       .second_share = (number)(1 - attrs->beta2),
                       .eps = (number)attrs->eps};
  if (id == OP_SGD) {
    bool is_first = update->steps == 0;
    settings.kept_momentum = is_first ? 0 : settings.momentum;
    settings.gradient_share = (number)(is_first ? 1 : 1 - attrs->dampening);
  } else if (id == OP_ADAM) {
    settings.step_size = (number)(update->lr / (1 - pow(attrs->beta1, update->steps + 1)));
    settings.first_share = (number)(1 - attrs->beta1);
    settings.root_correction = (number)(1 / sqrt(1 - pow(attrs->beta2, update->steps + 1)));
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
  if (!s->has_momentum) return gradient;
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

SPECIALIZED vec rmsprop_direction(const Settings *s, Span span, vec gradient) {
  vec spread = s->beta2 * get(span, RMS_SQUARE_AVERAGE) + s->second_share * gradient * gradient;
  set(span, RMS_SQUARE_AVERAGE, spread);
  if (s->centered) {
    int last = span.update->n_updated - 1;
    vec average = get(span, last);
    average = set(span, last, average + s->second_share * (gradient - average));
    spread = maximum(spread - average * average, (vec){0}); // rounding may take it below
  }
  vec direction = gradient / (square_root(spread) + s->eps);
  if (!s->has_momentum) return direction;
  return set(span, RMS_MOMENTUM, s->momentum * get(span, RMS_MOMENTUM) + direction);
}

SPECIALIZED vec direction_of(OpId id, const Settings *s, Span span, vec gradient) {
  if (id == OP_SGD) return sgd_direction(s, span, gradient);
  return id == OP_ADAM ? adam_direction(s, span, gradient) : rmsprop_direction(s, span, gradient);
}

SPECIALIZED void update_span(OpId id, const Settings *s, Span span) {
  vec parameter = get(span, PARAMETER);
  vec gradient = s->direction * load_n((const number *)span.update->gradient + span.at, span.n);
  if (s->weight_decay != 0) gradient += s->weight_decay * parameter;
  if (id == OP_ADAM && s->kept_parameter != 1) parameter *= s->kept_parameter;
  set(span, PARAMETER, parameter - s->step_size * direction_of(id, s, span, gradient));
}

SPECIALIZED void update_range(OpId id, const Update *update, int64_t begin, int64_t end) {
  const Update local = *update; // which the stores below cannot alias
  const Settings settings = settings_for(id, update);
  int64_t i = begin;
  for (; i + WIDTH <= end; i += WIDTH) update_span(id, &settings, (Span){&local, i, WIDTH});
  if (i < end) update_span(id, &settings, (Span){&local, i, end - i});
}

// Each optimizer gets a loop of its own.
void VARIANT(update)(OpId id, const Update *update, int64_t begin, int64_t end) {
  if (id == OP_SGD) {
    update_range(OP_SGD, update, begin, end);
  } else if (id == OP_ADAM) {
    update_range(OP_ADAM, update, begin, end);
  } else {
    update_range(OP_RMSPROP, update, begin, end);
  }
}
