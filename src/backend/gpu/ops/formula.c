#include "backend/gpu/ops/formula.h"

#include <string.h>

#include "backend/gpu/ops/teams.h"

void formula_start(Formula *formula, const Backend *backend) {
  launch_start(&formula->launch, backend, BODY_MAP, OP_COPY, DTYPE_INT64);
  formula->numbers[0] = 0;
}

static int add_term(Formula *formula, Term term, const Tensor *view) {
  Recipe *recipe = &formula->launch.recipe;
  formula->views[recipe->n_terms] = view;
  recipe->terms[recipe->n_terms] = term;
  return recipe->n_terms++;
}

static int add_number(Formula *formula, Scalar value, DType compute) {
  int slot = formula->launch.recipe.n_numbers++;
  formula->numbers[slot] = pack_number(value, compute);
  Term term = {.kind = TERM_NUMBER, .dtype = computed_as(compute), .slot = slot};
  return add_term(formula, term, NULL);
}

int formula_read(Formula *formula, const Tensor *tensor, DType compute) {
  if (tensor->is_number) return add_number(formula, number_value(tensor), compute);
  for (int i = formula->launch.recipe.n_terms - 1; i >= 0; i--) {
    const Tensor *view = formula->views[i];
    if (view && view->dtype == tensor->dtype && tensors_same_view(view, tensor)) return i;
  }
  int slot = launch_reads(&formula->launch, tensor);
  return add_term(formula, (Term){.kind = TERM_TENSOR, .dtype = tensor->dtype, .slot = slot},
                  tensor);
}

int formula_apply(Formula *formula, OpId id, PointwiseAttrs dtypes, const int *operands) {
  Term term = {.kind = TERM_OP, .dtype = dtypes.result, .op = id, .compute = dtypes.compute};
  for (int k = 0; k < count_operands(&term); k++) term.operands[k] = operands[k];
  return add_term(formula, term, NULL);
}

int formula_convert(Formula *formula, int term, DType dtype) {
  DType compute = computed_as(formula->launch.recipe.terms[term].dtype);
  return formula_apply(formula, OP_COPY, (PointwiseAttrs){compute, dtype}, (int[3]){term});
}

void formula_store(Formula *formula, int term, const Tensor *tensor) {
  Term *stored = &formula->launch.recipe.terms[term];
  stored->is_stored = true;
  stored->slot = launch_writes(&formula->launch, tensor);
}

static void give_walk_and_numbers(Formula *formula, const Walk *walk) {
  Launch *launch = &formula->launch;
  launch_give_walk(launch, walk);
  launch_give(launch, formula->numbers, max_int64(launch->recipe.n_numbers, 1) * sizeof(Word));
  formula->count = walk->count;
}

void formula_map(Formula *formula, const Tensor *model) {
  Walk walk;
  walk_start(&walk, formula->launch.recipe.n_tensors);
  walk_as_stored(&walk, formula->launch.tensors, model, all_dims(model->ndim));
  give_walk_and_numbers(formula, &walk);
}

void formula_fold(Formula *formula, Reduction reduction) {
  Launch *launch = &formula->launch;
  Recipe *recipe = &launch->recipe;
  const Tensor *x = reduction.input, *out = reduction.output;
  bool finds_position = reduction.id == OP_ARGMAX || reduction.id == OP_ARGMIN;
  recipe->body = BODY_FOLD;
  recipe->op = reduction.id;
  recipe->real = computed_as(finds_position ? x->dtype : out->dtype);
  recipe->element = out->dtype;
  recipe->value = formula_read(formula, x, recipe->real);
  if (recipe->n_tensors == 0) launch_reads(launch, out); // a walk needs a walker

  Walk walk;
  walk_start(&walk, recipe->n_tensors);
  walk_as_stored(&walk, launch->tensors, x, reduction.dims);
  int64_t length = walk.count;
  walk_row_major(&walk, launch->tensors, x, ~reduction.dims);
  give_walk_and_numbers(formula, &walk);
  launch_writes(launch, out);

  Teams teams =
      teams_for(launch->gpu->driver, out->numel, length, crosses_lines(x, reduction.dims));
  slice_lines(launch->gpu->driver, &teams);
  formula->fold = (FoldSettings){teams, false, launch_pack(launch, (double)length)};
  launch_give(launch, &formula->fold, sizeof formula->fold);
}

static bool fold_partials(Context *ctx, const Formula *formula) {
  Launch launch = formula->launch;
  FoldSettings fold = formula->fold;
  fold.teams = teams_for(launch.gpu->driver, fold.teams.n_lines, fold.teams.n_slices, false);
  fold.reads_partials = true;
  launch.n_words -= sizeof fold / sizeof(Word);
  launch_give(&launch, &fold, sizeof fold);
  return launch_teams(ctx, &launch, &fold.teams);
}

bool formula_run(Context *ctx, const Formula *formula) {
  const Launch *launch = &formula->launch;
  if (launch->recipe.body == BODY_MAP) return launch_threads(ctx, launch, formula->count);
  return launch_teams(ctx, launch, &formula->fold.teams) &&
         (formula->fold.teams.n_slices == 1 || fold_partials(ctx, formula));
}

bool gpu_copy(Context *ctx, const Tensor *to, const Tensor *from) {
  if (!to || !from) return false;
  Formula formula;
  formula_start(&formula, to->storage->backend);
  int value = formula_read(&formula, from, to->dtype);
  formula_store(&formula, formula_convert(&formula, value, to->dtype), to);
  formula_map(&formula, to);
  return formula_run(ctx, &formula);
}

bool gpu_reduce(Context *ctx, Reduction reduction) {
  Formula formula;
  formula_start(&formula, reduction.output->storage->backend);
  formula_fold(&formula, reduction);
  return formula_run(ctx, &formula);
}
