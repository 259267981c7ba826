#include "ops/random.h"

#include "core/tracer.h"

#include <inttypes.h>
#include <math.h>

#include "ops/convert.h"
#include "ops/pointwise.h"
#include "ops/reduce.h"
#include "ops/scan.h"
#include "ops/sort.h"
#include "ops/view.h"
#include "ops/write.h"

static const Shape state_shape = {1, {2}};

bool seed_generator(Context *ctx, int64_t seed) {
  return set_generator_state(ctx, tensor_from_elements(ctx, ctx->backends[0], DTYPE_INT64,
                                                       &state_shape, (int64_t[]){seed, 0}));
}

Tensor *get_generator_state(Context *ctx) { return op_clone(ctx, ctx->random_state); }

bool set_generator_state(Context *ctx, Tensor *state) {
  if (!state) return false;
  if (state->dtype != DTYPE_INT64 || !tensor_has_shape(state, 1, state_shape.dims)) {
    return fail(ctx, "a state from get_rng_state() is a [2] int64 tensor, not a %s %s one",
                tensor_shape_text(state).text, dtype_name(state->dtype));
  }
  if (ctx->random_state) return op_assign(ctx, ctx->random_state, state);
  ctx->random_state = tensor_retain(state);
  return true;
}

static bool infer_random(Context *ctx, const Call *call, int output, Layout *layout) {
  (void)ctx, (void)output;
  const RandomAttrs *attrs = call->attrs;
  layout->dtype = attrs->dtype;
  layout->shape = attrs->shape;
  layout_make_row_major(layout);
  return true;
}

static const Primitive random_op = {
    .id = OP_RANDOM, .name = "random", .crosses_backends = true, .infer = infer_random};

// A 16-bit float is drawn in float32, with few enough bits that a uniform cannot round up to 1.
// A gradient check runs one function in several dtypes, so there all floats are drawn alike.
static Tensor *draw(Context *ctx, const Spec *spec, Distribution distribution) {
  if (ctx->is_mapping) {
    return fail(ctx, "cannot draw random numbers under vmap; draw them for the whole batch first, "
                     "and map over those too");
  }
  DType wanted = ctx->epoch && dtype_is_float(spec->dtype) ? DTYPE_FLOAT32 : spec->dtype;
  DType dtype = dtype_is_half(wanted) ? DTYPE_FLOAT32 : wanted;
  int precision = dtype_precision(distribution == RANDOM_UNIFORM ? wanted : dtype);
  RandomAttrs attrs = {distribution, precision, dtype, spec->shape};
  Call call = {&random_op, &ctx->random_state, NULL, 1, 1, &attrs, sizeof attrs, spec->backend};
  Tensor *values = apply_single(ctx, call);
  values = op_cast(ctx, values, dtype_promote(dtype, spec->dtype));
  if (!values) return NULL;
  Tensor *draws = op_select(ctx, ctx->random_state, 0, 1);
  if (!op_pointwise_into(ctx, OP_ADD, (Tensor *[]){draws, integer(ctx, 1)})) return NULL;
  ctx->n_draws++;
  return values;
}

void take_back_draws(Context *ctx) {
  if (ctx->n_draws == 0) return;
  if (ctx->tracer) {
    forbid_retry(ctx);
  } else {
    ((int64_t *)tensor_data(ctx->random_state))[1] -= ctx->n_draws;
  }
}

static bool check_float_spec(Context *ctx, const Spec *spec) {
  return dtype_is_float(spec->dtype) ||
         fail(ctx, "needs a float dtype, not %s; see randint", dtype_name(spec->dtype));
}

static bool update(Context *ctx, OpId id, Tensor *x, Tensor *operand) {
  return op_pointwise_into(ctx, id, (Tensor *[]){x, operand});
}

static bool stretch(Context *ctx, Tensor *x, double scale, double shift) {
  return x && (scale == 1 || update(ctx, OP_MUL, x, real(ctx, scale))) &&
         (shift == 0 || update(ctx, OP_ADD, x, real(ctx, shift)));
}

// The largest value of the dtype below `limit`.
static double value_below(double limit, DType dtype) {
  double below = scalar_convert(scalar_real(limit), dtype).real;
  for (double gap = fmax(fabs(limit) * 0x1p-54, 0x1p-1074); below >= limit && isfinite(gap);) {
    below = scalar_convert(scalar_real(limit - gap), dtype).real;
    gap *= 2;
  }
  return below;
}

Tensor *op_uniform(Context *ctx, const Spec *spec, double low, double high) {
  if (!check_float_spec(ctx, spec)) return NULL;
  if (!(low <= high && high - low <= dtype_highest(spec->dtype))) {
    return fail(ctx, "needs a finite range with low <= high, not %g and %g", low, high);
  }
  Tensor *values = draw(ctx, spec, RANDOM_UNIFORM);
  if (!stretch(ctx, values, high - low, low)) return NULL;
  bool may_round_to_high = low < high && (low != 0 || high != 1);
  if (may_round_to_high &&
      !update(ctx, OP_MINIMUM, values, real(ctx, value_below(high, spec->dtype)))) {
    return NULL;
  }
  return op_cast(ctx, values, spec->dtype);
}

Tensor *op_normal(Context *ctx, const Spec *spec, double mean, double std) {
  if (!check_float_spec(ctx, spec)) return NULL;
  if (!(std >= 0)) return fail(ctx, "std cannot be negative, and is %g", std);
  Tensor *values = draw(ctx, spec, RANDOM_NORMAL);
  return stretch(ctx, values, std, mean) ? op_cast(ctx, values, spec->dtype) : NULL;
}

static Tensor *draw_bits(Context *ctx, const Spec *spec) {
  return draw(ctx, &(Spec){spec->backend, DTYPE_INT64, spec->shape}, RANDOM_BITS);
}

// Random bits whose remainders by `count` are all equally likely. The lowest 2^64 mod `count` of
// the patterns would favour some, and are drawn again, unless they are too few ever to show.
static Tensor *draw_fair_bits(Context *ctx, const Spec *spec, int64_t count) {
  Tensor *bits = draw_bits(ctx, spec);
  if (count <= UINT32_MAX) return bits;
  if (ctx->tracer) {
    return abandon_trace(ctx, "randint over more than 2^32 values may draw again"), NULL;
  }
  int64_t lowest_fair = INT64_MIN + (int64_t)(-(uint64_t)count % (uint64_t)count);
  for (;;) {
    Scope scope = scope_open(ctx);
    Tensor *is_fair = op_binary(ctx, OP_GE, bits, integer(ctx, lowest_fair));
    bool all_fair;
    if (!read_all(ctx, is_fair, &all_fair)) return NULL;
    if (all_fair) return bits;
    if (!op_assign(ctx, bits, op_where(ctx, is_fair, bits, draw_bits(ctx, spec)))) return NULL;
    scope_close(ctx, scope);
  }
}

Tensor *op_randint(Context *ctx, const Spec *spec, int64_t low, int64_t high) {
  int64_t span;
  if (low > high || __builtin_sub_overflow(high, low, &span) || span == INT64_MAX) {
    return fail(ctx, "needs low <= high, less than 2^63 - 1 apart, not %" PRId64 " and %" PRId64,
                low, high);
  }
  if (!check_fits(ctx, scalar_integer(low), spec->dtype)) return NULL;
  if (!check_fits(ctx, scalar_integer(high), spec->dtype)) return NULL;
  Tensor *values = draw_fair_bits(ctx, spec, span + 1);
  bool ok = update(ctx, OP_REMAINDER, values, integer(ctx, span + 1)) &&
            update(ctx, OP_ADD, values, integer(ctx, low));
  return ok ? op_cast(ctx, values, spec->dtype) : NULL;
}

Tensor *op_randperm(Context *ctx, const Spec *spec) {
  int64_t count = spec->shape.dims[0];
  if (!check_fits(ctx, scalar_integer(count), spec->dtype)) return NULL;
  if (dtype_is_float(spec->dtype) && count > (int64_t)1 << dtype_precision(spec->dtype)) {
    return fail(ctx, "%s cannot tell %" PRId64 " positions apart; use an integer dtype",
                dtype_name(spec->dtype), count);
  }
  return op_cast(ctx, op_argsort(ctx, draw_bits(ctx, spec), 0, false), spec->dtype);
}

// The draw is in float32 whatever the input's dtype, and the gradient keeps just a byte of it.
Tensor *op_dropout(Context *ctx, Tensor *x, double p, bool is_training) {
  if (!(p >= 0 && p <= 1)) return fail(ctx, "p must lie between 0 and 1, not %g", p);
  if (!is_training || p == 0) return x;
  if (!check_float(ctx, x)) return NULL;
  Spec spec = {x->backend, DTYPE_FLOAT32, tensor_shape(x)};
  Tensor *is_kept = op_binary(ctx, OP_GE, draw(ctx, &spec, RANDOM_UNIFORM), real(ctx, p));
  return op_scale(ctx, op_mul(ctx, x, is_kept), p < 1 ? 1 / (1 - p) : 0);
}

Tensor *op_bernoulli(Context *ctx, Tensor *probabilities) {
  if (!check_float(ctx, probabilities)) return NULL;
  Tensor *p = op_widen(ctx, tensor_detach(ctx, probabilities));
  Tensor *is_valid =
      op_and(ctx, op_binary(ctx, OP_GE, p, real(ctx, 0)), op_binary(ctx, OP_LE, p, real(ctx, 1)));
  if (!require_all(ctx, is_valid, "probabilities must lie between 0 and 1")) return NULL;
  Spec spec = spec_of(p);
  return op_cast(ctx, op_binary(ctx, OP_LT, draw(ctx, &spec, RANDOM_UNIFORM), p),
                 probabilities->dtype);
}

// Finds the first running sum that exceeds a uniform share of the total. That one has a nonzero
// weight, since it exceeds the sum before it.
static Tensor *draw_with_replacement(Context *ctx, Tensor *weights, int64_t count) {
  int dim = weights->ndim - 1;
  Spec spec = spec_of(weights);
  spec.shape.dims[dim] = count;
  Tensor *sums = op_cumsum(ctx, weights, dim);
  sums = op_div(ctx, sums, op_narrow(ctx, sums, dim, weights->shape[dim] - 1, 1));
  return op_searchsorted(ctx, sums, draw(ctx, &spec, RANDOM_UNIFORM), true);
}

// Each item arrives after an exponential wait at the rate of its weight, and the first to arrive
// are drawn. Logarithms keep tiny weights apart from those of 0, which never arrive.
static Tensor *draw_without_replacement(Context *ctx, Tensor *weights, int64_t count) {
  Spec spec = spec_of(weights);
  Tensor *uniform = draw(ctx, &spec, RANDOM_UNIFORM);
  Tensor *wait = op_neg(ctx, op_unary(ctx, OP_LOG1P, op_neg(ctx, uniform)));
  Tensor *haste = op_sub(ctx, op_unary(ctx, OP_LOG, weights), op_unary(ctx, OP_LOG, wait));
  haste = op_where(ctx, op_is_zero(ctx, weights), real(ctx, -INFINITY), haste);
  return op_topk(ctx, haste, weights->ndim - 1, count, true).indices;
}

Tensor *op_multinomial(Context *ctx, Tensor *weights, int64_t count, bool replacement) {
  if (!check_float(ctx, weights)) return NULL;
  if (weights->ndim != 1 && weights->ndim != 2) {
    return fail(ctx, "needs a vector or a matrix of weights, not shape %s",
                tensor_shape_text(weights).text);
  }
  if (count < 1) return fail(ctx, "num_samples must be at least 1, not %" PRId64, count);
  Tensor *w = op_cast(ctx, tensor_detach(ctx, weights), DTYPE_FLOAT64);
  Tensor *is_valid =
      op_and(ctx, op_unary(ctx, OP_ISFINITE, w), op_binary(ctx, OP_GE, w, real(ctx, 0)));
  if (!require_all(ctx, is_valid, "weights must be finite and not negative")) return NULL;
  DimSet last = dim_bit(weights->ndim - 1);
  Tensor *has_enough =
      op_binary(ctx, OP_GE, op_count_nonzero(ctx, w, last), integer(ctx, replacement ? 1 : count));
  const char *complaint =
      replacement ? "there is no nonzero weight to draw"
                  : "there are fewer nonzero weights than samples; draw with replacement";
  if (!require_all(ctx, has_enough, complaint)) return NULL;
  if (!replacement) return draw_without_replacement(ctx, w, count);
  if (weights->shape[weights->ndim - 1] == 0) return fail(ctx, "%s", complaint);
  w = op_div(ctx, w, op_reduce(ctx, OP_AMAX, w, last, true)); // so that the sums cannot overflow
  return w ? draw_with_replacement(ctx, w, count) : NULL;
}
