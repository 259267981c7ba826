// SGD, Adam, AdamW and RMSprop, in place, by PyTorch's formulas. The walkers are those of the
// updated tensors and of the gradient. After their tensors come the step count and the rate.
typedef struct {
  Walk walk;
  UpdateSettings settings;
} Params;

enum { N_UPDATED = N_WALKERS - 1, GRADIENT = N_UPDATED, STEPS, RATE };
enum { PARAMETER, MOMENTUM };
enum { AVERAGE = 1, SQUARE_AVERAGE, LARGEST_SQUARE_AVERAGE };
enum { RMS_SQUARE_AVERAGE = 1, RMS_MOMENTUM };

#define SETTING(name) OF(unpack)(p->settings.name)

typedef struct {
  const Buffer *buffers;
  Index at[N_WALKERS];
  int64_t steps;
} Slot;

FUNCTION real get(const Slot *slot, int which) {
  const Buffer *buffers = slot->buffers;
  return load(TENSOR(element, which)[slot->at[which]]);
}

FUNCTION real set(const Slot *slot, int which, real value) {
  const Buffer *buffers = slot->buffers;
  TENSOR(element, which)[slot->at[which]] = store(value);
  return value;
}

FUNCTION real sgd_direction(const Params *p, const Slot *slot, real gradient) {
  if (N_UPDATED <= (int)MOMENTUM) return gradient;
  real later = SETTING(momentum) * get(slot, MOMENTUM) + SETTING(undamped) * gradient;
  real velocity = set(slot, MOMENTUM, slot->steps == 0 ? gradient : later);
  return p->settings.is_nesterov ? gradient + SETTING(momentum) * velocity : velocity;
}

// 1 - beta^t, which float32 cannot find by subtracting.
FUNCTION real unbiasing(const Slot *slot, real log_beta) {
  return -expm1((real)(slot->steps + 1) * log_beta);
}

FUNCTION real adam_direction(const Params *p, const Slot *slot, real gradient) {
  real first = get(slot, AVERAGE), second = get(slot, SQUARE_AVERAGE);
  first = set(slot, AVERAGE, first + SETTING(first_share) * (gradient - first));
  second = SETTING(beta2) * second + SETTING(second_share) * gradient * gradient;
  set(slot, SQUARE_AVERAGE, second);
  if (N_UPDATED > (int)LARGEST_SQUARE_AVERAGE) {
    second = OF(maximum)(second, get(slot, LARGEST_SQUARE_AVERAGE));
    set(slot, LARGEST_SQUARE_AVERAGE, second);
  }
  real spread = sqrt(second) / sqrt(unbiasing(slot, SETTING(log_beta2)));
  return first / unbiasing(slot, SETTING(log_beta1)) / (spread + SETTING(eps));
}

FUNCTION real rmsprop_direction(const Params *p, const Slot *slot, real gradient) {
  real spread = SETTING(beta2) * get(slot, RMS_SQUARE_AVERAGE);
  spread = set(slot, RMS_SQUARE_AVERAGE, spread + SETTING(second_share) * gradient * gradient);
  if (p->settings.is_centered) {
    real average = get(slot, N_UPDATED - 1);
    average = set(slot, N_UPDATED - 1, average + SETTING(second_share) * (gradient - average));
    spread = OF(maximum)(spread - average * average, 0); // rounding may take it below
  }
  real direction = gradient / (sqrt(spread) + SETTING(eps));
  if (N_UPDATED <= (int)RMS_MOMENTUM || !p->settings.has_momentum) return direction;
  return set(slot, RMS_MOMENTUM, SETTING(momentum) * get(slot, RMS_MOMENTUM) + direction);
}

// The gradients that follow a bad label are wrong, so nothing moves until that has been reported.
FUNCTION void run(const Buffer *buffers, const Params *p, LOCAL int64_t *shared) {
  if (thread_number() >= p->walk.count || SCRATCH->fault.is_set) return;
  Slot slot;
  slot.buffers = buffers;
  slot.steps = *TENSOR(int64_t, STEPS);
  locate(&p->walk, (Index)thread_number(), slot.at);
  real lr = p->settings.has_own_lr ? SETTING(lr) : (real)*TENSOR(other_element, RATE);
  real parameter = get(&slot, PARAMETER), gradient = get(&slot, GRADIENT);
  if (p->settings.maximizes) gradient = -gradient;
  if (SETTING(coupled_decay) != 0) gradient += SETTING(coupled_decay) * parameter;
  real direction = OP == OP_SGD    ? sgd_direction(p, &slot, gradient)
                   : OP == OP_ADAM ? adam_direction(p, &slot, gradient)
                                   : rmsprop_direction(p, &slot, gradient);
  set(&slot, PARAMETER, parameter * (1 - lr * SETTING(decoupled_decay)) - lr * direction);
}
