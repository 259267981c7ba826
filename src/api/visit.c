#include "api/visit.h"

#include <stdio.h>
#include <stdlib.h>

#include "api/engine.h"

typedef struct {
  wick_engine engine;
  Context ctx;
} Standalone;

static _Thread_local char opening_error[MAX_ERROR_LENGTH];

const char *wick_version(void) { return WICK_VERSION; }

wick_engine *wick_open(void) {
  Standalone *own = malloc(sizeof *own);
  if (own) own->engine = (wick_engine){.ctx = &own->ctx};
  if (own && engine_open(&own->ctx)) return &own->engine;
  snprintf(opening_error, sizeof opening_error, "%s", own ? own->ctx.error : "out of memory");
  if (own) wick_close(&own->engine);
  return NULL;
}

void wick_close(wick_engine *engine) {
  if (!engine || engine->owner) return;
  recall_tensors(engine);
  engine_close(engine->ctx);
  free(engine);
}

const char *wick_error(const wick_engine *engine) { return engine ? engine->error : opening_error; }

bool wick_set_num_threads(wick_engine *engine, int count) {
  Visit visit = visit_open(engine, "wick_set_num_threads");
  return visit_close(&visit, engine_set_threads(visit.ctx, count));
}

static wick_tensor *enlist(wick_tensor **list, wick_tensor *tensor) {
  tensor->older = *list;
  tensor->link = list;
  if (tensor->older) tensor->older->link = &tensor->older;
  return *list = tensor;
}

static wick_tensor *take_first(wick_tensor **list) {
  wick_tensor *first = *list;
  *list = first->older;
  if (first->older) first->older->link = list;
  return first;
}

static wick_tensor *emptied(wick_tensor *tensor) {
  tensor_release(tensor->engine->ctx, tensor->tensor);
  tensor_release(tensor->engine->ctx, tensor->viewed);
  tensor->engine = NULL;
  return tensor;
}

void wick_release(wick_tensor *tensor) {
  if (tensor && tensor->engine) emptied(take_first(tensor->link));
  free(tensor);
}

wick_tensor *wick_keep(wick_tensor *tensor) {
  return tensor ? enlist(&tensor->engine->kept, take_first(tensor->link)) : NULL;
}

uint64_t wick_mark(const wick_engine *engine) { return engine->tensors_given; }

void wick_release_since(wick_engine *engine, uint64_t mark) {
  while (engine->newest && engine->newest->number > mark) {
    free(emptied(take_first(&engine->newest)));
  }
}

void recall_tensors(wick_engine *engine) {
  wick_release_since(engine, 0);
  while (engine->kept) emptied(take_first(&engine->kept));
}

Visit visit_open(wick_engine *engine, const char *name) {
  Context *ctx = engine->ctx;
  Visit visit = {engine,         ctx, scope_open(ctx), name, ctx->caller, ctx->is_recording,
                 ctx->checkpoint};
  if (engine->owner) engine->owner->before_call(ctx);
  clear_error(ctx);
  ctx->caller = name;
  ctx->is_recording = true;
  ctx->checkpoint = 0;
  return visit;
}

static void keep_error(const Visit *visit) {
  wick_engine *engine = visit->engine;
  snprintf(engine->error, sizeof engine->error, "%.60s: %.960s", visit->name, visit->ctx->error);
  if (engine->owner) engine->owner->after_failure(visit->ctx, engine->error, sizeof engine->error);
}

bool visit_close(const Visit *visit, bool ok) {
  Context *ctx = visit->ctx;
  bool has_failed = ctx->has_failed;
  if (has_failed) keep_error(visit);
  scope_close(ctx, visit->scope);
  clear_error(ctx);
  ctx->caller = visit->outer_caller;
  ctx->is_recording = visit->was_recording;
  ctx->checkpoint = visit->outer_checkpoint;
  return ok && !has_failed;
}

wick_tensor *hand_out(const Visit *visit, Tensor *tensor) {
  wick_engine *engine = visit->engine;
  if (!tensor || visit->ctx->has_failed) return NULL;
  wick_tensor *given = malloc(sizeof *given);
  if (!given) return fail(visit->ctx, "out of memory");
  *given = (wick_tensor){
      .engine = engine, .number = ++engine->tensors_given, .tensor = tensor_retain(tensor)};
  return enlist(&engine->newest, given);
}

wick_tensor *visit_return(const Visit *visit, Tensor *result) {
  wick_tensor *given = hand_out(visit, result);
  visit_close(visit, true);
  return given;
}

Tensor *take_tensor(const Visit *visit, const wick_tensor *tensor) {
  if (!tensor) return NULL;
  if (tensor->engine == visit->engine) return scope_borrow(visit->ctx, tensor->tensor);
  return fail(visit->ctx, "a tensor belongs to another engine; pass it over with wick_to_dlpack");
}

TensorList take_tensors(const Visit *visit, int count, wick_tensor *const *tensors) {
  if (count < 1) {
    record_error(visit->ctx, "needs at least one tensor, not %d", count);
    return (TensorList){0};
  }
  TensorList list = tensor_list_new(visit->ctx, count);
  for (int i = 0; list.items && i < count; i++) {
    if (!(list.items[i] = take_tensor(visit, tensors[i]))) return (TensorList){0};
  }
  return list;
}

const Backend *backend_among(const Context *ctx, int count, Tensor *const *operands) {
  for (int i = 0; i < count; i++) {
    if (!operands[i]->is_number) return operands[i]->backend;
  }
  return ctx->default_backend;
}

bool check_can_compute(Context *ctx) {
  return (!ctx->tracer && !ctx->epoch) ||
         fail(ctx, "C code cannot compute while wick.compile traces or a gradient is checked; "
                   "make it an op with wick_lua_push_op");
}
