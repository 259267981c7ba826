#include "backend/gpu/source.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "backend/gpu/expressions.h"
#include "backend/gpu/texts.h"
#include "core/attrs.h"

// How an element lies in memory, and the functions that take it to and from a `real`.
static const struct {
  const char *type, *load, *store;
} elements[DTYPE_COUNT] = {
    [DTYPE_BOOL] = {"uint8_t", "", "bool_from"},
    [DTYPE_UINT8] = {"uint8_t", "", "OF(whole)"},
    [DTYPE_INT8] = {"int8_t", "", "OF(whole)"},
    [DTYPE_INT16] = {"int16_t", "", "OF(whole)"},
    [DTYPE_INT32] = {"int32_t", "", "OF(whole)"},
    [DTYPE_INT64] = {"int64_t", "", "OF(whole)"},
    [DTYPE_FLOAT16] = {"uint16_t", "float16_to_float", "float16_from_float"},
    [DTYPE_BFLOAT16] = {"uint16_t", "bfloat16_to_float", "bfloat16_from_float"},
    [DTYPE_FLOAT32] = {"float", "", ""},
    [DTYPE_FLOAT64] = {"double", "", ""},
};

static const char *const bodies[BODY_COUNT][4] = {
    [BODY_MAP] = {map_text},
    [BODY_FOLD] = {teams_text, fold_text},
    [BODY_SOFTMAX] = {teams_text, lines_text, softmax_text},
    [BODY_NORMALIZE] = {teams_text, lines_text, normalize_text},
    [BODY_INDEX] = {index_text},
    [BODY_WINDOWS] = {windows_text},
    [BODY_RANGE] = {range_text},
    [BODY_RANDOM] = {random_text},
    [BODY_UPDATE] = {update_text},
};

// As the host's source spells it, whatever the locale.
#define SPELT(value) #value
#define CONSTANT(name, value) "#define " name " " SPELT(value) "\n"

static const char *const constants[] = {
    CONSTANT("SQRT_HALF", M_SQRT1_2), CONSTANT("BELL_HEIGHT", BELL_HEIGHT),
    CONSTANT("GELU_LINEAR", GELU_LINEAR), CONSTANT("GELU_CUBIC", GELU_CUBIC), NULL};

static void write_texts(FILE *out, const char *const *texts) {
  for (; *texts; texts++) fputs(*texts, out);
}

static void define_number(FILE *out, const char *name, int value) {
  fprintf(out, "#define %s %d\n", name, value);
}

static void define_real(FILE *out, DType dtype) {
  fprintf(out, "#undef real\n#define real %s\n", elements[computed_as(dtype)].type);
}

// Neither language has arrays of no items.
static int at_least_one(int count) { return count > 0 ? count : 1; }

static void write_definitions(FILE *out, const Driver *driver, const Recipe *recipe) {
  define_number(out, "GROUP", driver->group_size);
  define_number(out, "RANK", at_least_one(recipe->rank));
  define_number(out, "N_WALKERS", at_least_one(recipe->n_walkers));
  define_number(out, "N_TENSORS", recipe->n_tensors);
  define_number(out, "N_NUMBERS", at_least_one(recipe->n_numbers));
  define_number(out, "IS_FLOAT", dtype_is_float(recipe->real));
  define_number(out, "FINDS_POSITION", recipe->op == OP_ARGMAX || recipe->op == OP_ARGMIN);
  define_number(out, "LEAST_LOGARITHM", LEAST_LOGARITHM);
  write_texts(out, constants);
  fprintf(out, "#define OP ((OpId)%d)\n", recipe->op);
  fprintf(out, "#define Index %s\n", recipe->is_wide ? "int64_t" : "int32_t");
  fprintf(out, "#define element %s\n", elements[recipe->element].type);
  fprintf(out, "#define other_element %s\n", elements[recipe->other_element].type);
  fprintf(out, "#define load(value) ((real)%s(value))\n", elements[recipe->element].load);
  fprintf(out, "#define store(value) ((element)%s(value))\n", elements[recipe->element].store);
}

static bool computes_in(const Recipe *recipe, DType dtype) {
  for (int i = 0; i < recipe->n_terms; i++) {
    if (recipe->terms[i].kind == TERM_OP && recipe->terms[i].compute == dtype) return true;
  }
  return recipe->real == dtype;
}

static void write_library(FILE *out, const Recipe *recipe) {
  write_texts(out, (const char *[]){op_id_text, half_text, parameters_text, common_text, NULL});
  for (DType dtype = DTYPE_FLOAT32; dtype <= DTYPE_FLOAT64; dtype++) {
    if (!computes_in(recipe, dtype)) continue;
    define_real(out, dtype);
    fputs(reals_text, out);
  }
}

static void write_op(FILE *out, const Recipe *recipe, int number) {
  const Term *term = &recipe->terms[number];
  define_real(out, term->compute);
  fprintf(out, "  %s v%d;\n  {\n", elements[term->dtype].type, number);
  for (int k = 0; k < count_operands(term); k++) {
    fprintf(out, "    real %c = %s(%s(v%d));\n", 'a' + k,
            term->compute == DTYPE_BOOL ? "bool_from" : "",
            elements[recipe->terms[term->operands[k]].dtype].load, term->operands[k]);
  }
  fprintf(out, "    real result = %s;\n", expression_for(term->op, term->compute));
  fprintf(out, "    v%d = %s(result);\n  }\n", number, elements[term->dtype].store);
}

static void write_term(FILE *out, const Recipe *recipe, int number) {
  const Term *term = &recipe->terms[number];
  const char *type = elements[term->dtype].type;
  if (term->kind == TERM_OP) {
    write_op(out, recipe, number);
  } else if (term->kind == TERM_NUMBER) {
    fprintf(out, "  %s v%d = unpack_%s(p->numbers[%d]);\n", type, number, type, term->slot);
  } else {
    fprintf(out, "  %s v%d = TENSOR(%s, %d)[at[%d]];\n", type, number, type, term->slot,
            term->slot);
  }
}

// Each value is rounded to its dtype, as it would be in memory. All loads come before any store,
// which lets them overlap.
static void write_formula(FILE *out, const Recipe *recipe) {
  fputs("FUNCTION real evaluate(const Buffer *buffers, const Params *p, Index i) {\n"
        "  Index at[N_WALKERS];\n  locate(&p->walk, i, at);\n",
        out);
  for (int i = 0; i < recipe->n_terms; i++) write_term(out, recipe, i);
  for (int i = 0; i < recipe->n_terms; i++) {
    const Term *term = &recipe->terms[i];
    if (!term->is_stored) continue;
    fprintf(out, "  TENSOR(%s, %d)[at[%d]] = v%d;\n", elements[term->dtype].type, term->slot,
            term->slot, i);
  }
  fprintf(out, "  return %s(v%d);\n}\n", elements[recipe->terms[recipe->value].dtype].load,
          recipe->value);
}

// Its arguments are the words of a Command.
static void write_entry(FILE *out, int n_buffers) {
  fprintf(out, "typedef struct {\n  int64_t offsets[%d];\n  Params params;\n} Rest;\n", n_buffers);
  fputs("ENTRY void entry(", out);
  for (int i = 0; i < n_buffers; i++) fprintf(out, "Buffer b%d, ", i);
  fputs("const Rest rest) {\n  SHARED int64_t shared[2 * GROUP];\n  const Buffer buffers[] = {",
        out);
  for (int i = 0; i < n_buffers; i++) fprintf(out, "b%d + rest.offsets[%d], ", i, i);
  fputs("};\n  run(buffers, &rest.params, shared);\n}\n", out);
}

char *write_source(Context *ctx, const Driver *driver, const Recipe *recipe) {
  char *source = NULL;
  size_t size;
  FILE *out = open_memstream(&source, &size);
  if (!out) return fail_for_memory(ctx, "cannot write a kernel");
  fprintf(out, "// For %s.\n%s", driver->identity, driver->dialect);
  write_definitions(out, driver, recipe);
  write_library(out, recipe);
  define_real(out, recipe->real);
  write_texts(out, bodies[recipe->body]);
  if (recipe->n_terms > 0) write_formula(out, recipe);
  write_entry(out, 1 + recipe->n_tensors);
  bool is_whole = !ferror(out);
  if (fclose(out) == 0 && is_whole && source) return source;
  free(source);
  return fail_for_memory(ctx, "cannot write a kernel");
}
