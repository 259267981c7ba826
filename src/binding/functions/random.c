// Random constructors, and the generator.
#include "ops/random.h"

#include "binding/functions/functions.h"
#include "ops/convert.h"
#include "ops/write.h"

enum { UNIFORM, NORMAL };

static Tensor *draw(Invocation *in, const Spec *spec, double a, double b) {
  return (in->function->variant == UNIFORM ? op_uniform : op_normal)(in->ctx, spec, a, b);
}

static const Param shape_params[] = {LOOSE("shape", ARG_SHAPE), CONSTRUCTOR_OPTIONS};
static const Param like_params[] = {INPUT, CONSTRUCTOR_OPTIONS};

static Tensor *call_standard(Invocation *in) {
  Spec spec = requested_spec(in, in->ctx->default_dtype);
  return constructed(in, draw(in, &spec, 0, 1));
}

static const Param uniform_params[] = {REQUIRED("shape", ARG_SHAPE), DEFAULT("low", ARG_REAL, 0),
                                       DEFAULT("high", ARG_REAL, 1), CONSTRUCTOR_OPTIONS};
static const Param normal_params[] = {REQUIRED("shape", ARG_SHAPE), DEFAULT("mean", ARG_REAL, 0),
                                      DEFAULT("std", ARG_REAL, 1), CONSTRUCTOR_OPTIONS};

static Tensor *call_distribution(Invocation *in) {
  Spec spec = requested_spec(in, in->ctx->default_dtype);
  return constructed(in, draw(in, &spec, in->args[1].real, in->args[2].real));
}

static const Param refill_uniform_params[] = {INPUT, DEFAULT("low", ARG_REAL, 0),
                                              DEFAULT("high", ARG_REAL, 1), END};
static const Param refill_normal_params[] = {INPUT, DEFAULT("mean", ARG_REAL, 0),
                                             DEFAULT("std", ARG_REAL, 1), END};

static Tensor *call_refill(Invocation *in) {
  Spec spec = spec_of(in->args[0].tensor);
  if (!check_writable(in->ctx, in->args[0].tensor, 0, NULL)) return NULL;
  return draw(in, &spec, in->args[1].real, in->args[2].real);
}

static const Param randint_params[] = {
    REQUIRED("low", ARG_INTEGER),
    REQUIRED("high", ARG_INTEGER),
    {.name = "shape", .alias = "size", .kind = ARG_SHAPE, .may_be_loose = true},
    CONSTRUCTOR_OPTIONS};

static Tensor *call_randint(Invocation *in) {
  Spec spec = requested_spec(in, DTYPE_INT64);
  spec.shape = in->args[2].shape;
  if (!can_construct(in, &spec)) return NULL;
  return constructed(in, op_randint(in->ctx, &spec, in->args[0].integer, in->args[1].integer));
}

static const Param randint_like_params[] = {INPUT, REQUIRED("low", ARG_INTEGER),
                                            REQUIRED("high", ARG_INTEGER), CONSTRUCTOR_OPTIONS};

static Tensor *call_randint_like(Invocation *in) {
  Spec spec = requested_spec(in, DTYPE_INT64);
  if (!can_construct(in, &spec)) return NULL;
  return constructed(in, op_randint(in->ctx, &spec, in->args[1].integer, in->args[2].integer));
}

static const Param randperm_params[] = {REQUIRED("n", ARG_INTEGER), CONSTRUCTOR_OPTIONS};

static Tensor *call_randperm(Invocation *in) {
  Spec spec = requested_spec(in, DTYPE_INT64);
  spec.shape = (Shape){1, {in->args[0].integer}};
  if (!can_construct(in, &spec)) return NULL;
  return constructed(in, op_randperm(in->ctx, &spec));
}

// For draws that are made where their input is, and only then take the options.
static Tensor *delivered(Invocation *in, Tensor *drawn, const Spec *spec) {
  return constructed(in, op_transfer(in->ctx, op_cast(in->ctx, drawn, spec->dtype), spec->backend));
}

static Tensor *call_bernoulli(Invocation *in) {
  Spec spec = requested_spec(in, in->ctx->default_dtype);
  if (!can_construct(in, &spec)) return NULL;
  return delivered(in, op_bernoulli(in->ctx, in->args[0].tensor), &spec);
}

static const Param multinomial_params[] = {INPUT, REQUIRED("num_samples", ARG_INTEGER),
                                           OPTIONAL("replacement", ARG_BOOLEAN),
                                           CONSTRUCTOR_OPTIONS};

static Tensor *call_multinomial(Invocation *in) {
  const Arg *args = in->args;
  Spec spec = requested_spec(in, DTYPE_INT64);
  if (!args[3].is_given) spec.dtype = DTYPE_INT64;
  int64_t choices = spec.shape.ndim > 0 ? spec.shape.dims[spec.shape.ndim - 1] : 0;
  if (!check_fits(in->ctx, scalar_integer(choices), spec.dtype)) return NULL;
  if (!can_construct(in, &spec)) return NULL;
  return delivered(in, op_multinomial(in->ctx, args[0].tensor, args[1].integer, args[2].boolean),
                   &spec);
}

static const Param seed_params[] = {REQUIRED("seed", ARG_INTEGER), END};

static Tensor *call_manual_seed(Invocation *in) {
  seed_generator(in->ctx, in->args[0].integer);
  return NULL;
}

static Tensor *call_get_rng_state(Invocation *in) { return get_generator_state(in->ctx); }

static const Param state_params[] = {REQUIRED("state", ARG_TENSOR), END};

static Tensor *call_set_rng_state(Invocation *in) {
  set_generator_state(in->ctx, in->args[0].tensor);
  return NULL;
}

const Function random_functions[] = {
    {"rand", call_standard, shape_params, 0, UNIFORM,
     "A tensor of the given `shape`, drawn uniformly from 0 up to but not including 1.\n"
     "> wick.rand(2, 3)"},
    {"randn", call_standard, shape_params, 0, NORMAL,
     "A tensor of the given `shape`, drawn from the normal distribution with mean 0 and "
     "variance 1.\n"
     "> wick.randn(2, 3)"},
    {"rand_like", call_standard, like_params, 0, UNIFORM,
     "As `rand`, with the shape, dtype and backend of `input`.\n"
     "> wick.rand_like(wick.zeros(3))"},
    {"randn_like", call_standard, like_params, 0, NORMAL,
     "As `randn`, with the shape, dtype and backend of `input`.\n"
     "> wick.randn_like(wick.zeros(3))"},
    {"uniform", call_distribution, uniform_params, 0, UNIFORM,
     "A tensor of the given `shape`, drawn uniformly from `low` up to but not including `high`.\n"
     "> wick.uniform({ 3 }, -1, 1)"},
    {"normal", call_distribution, normal_params, 0, NORMAL,
     "A tensor of the given `shape`, drawn from the normal distribution with `mean` and the "
     "standard deviation `std`.\n"
     "> wick.normal({ 3 }, 5, 0.1)"},
    {"randint", call_randint, randint_params, 0, 0,
     "A tensor of the given `shape`, of integers from `low` to `high`. Both are included, as in "
     "`math.random`.\n"
     "> wick.randint(1, 6, { 8 })"},
    {"randint_like", call_randint_like, randint_like_params, 0, 0,
     "As `randint`, with the shape, dtype and backend of `input`.\n"
     "> wick.randint_like(wick.zeros(4), 1, 6)"},
    {"randperm", call_randperm, randperm_params, 0, 0,
     "The integers from 1 to `n` in random order.\n"
     "> wick.randperm(5)"},
    {"bernoulli", call_bernoulli, like_params, 0, 0,
     "For each probability in `input`, 1 with that probability and otherwise 0.\n"
     "> wick.tensor { 0, 0.5, 0.5, 1 }:bernoulli()"},
    {"multinomial", call_multinomial, multinomial_params, 0, 0,
     "Draws `num_samples` positions from each row of `input`, in proportion to its weights. "
     "Without `replacement`, none is drawn twice.\n"
     "> wick.tensor { 1, 0, 3 }:multinomial(8, true)"},
    {"manual_seed", call_manual_seed, seed_params, GIVES_VALUES, 0,
     "Restarts the random generator from `seed`, after which a program draws the same numbers "
     "on every run, at any thread count.\n"
     "> wick.manual_seed(42)\n"
     "> wick.rand(3)"},
    {"get_rng_state", call_get_rng_state, no_params, 0, 0,
     "A copy of the state of the random generator, as a tensor for `set_rng_state` or `save`.\n"
     "> local state, first = wick.get_rng_state(), wick.rand(3)\n"
     "> wick.set_rng_state(state)\n"
     "> wick.rand(3):equal(first)"},
    {"set_rng_state", call_set_rng_state, state_params, GIVES_VALUES, 0,
     "Returns the random generator to a `state` that `get_rng_state` gave.\n"
     "> local state, first = wick.get_rng_state(), wick.rand(3)\n"
     "> wick.set_rng_state(state)\n"
     "> wick.rand(3):equal(first)"},
    {0},
};

const Function random_methods[] = {
    {"uniform_", call_refill, refill_uniform_params, IN_PLACE, UNIFORM,
     "Fills this tensor with numbers drawn uniformly from `low` up to but not including `high`, "
     "and returns it.\n"
     "> wick.empty(3):uniform_(-1, 1)"},
    {"normal_", call_refill, refill_normal_params, IN_PLACE, NORMAL,
     "Fills this tensor with normal numbers of `mean` and the standard deviation `std`, and "
     "returns it.\n"
     "> wick.empty(3):normal_(1, 0.5)"},
    {0},
};
