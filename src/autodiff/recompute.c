#include "autodiff/recompute.h"

#include <string.h>

#include "core/apply.h"

typedef struct {
  Tensor *value; // owned
  int64_t uses;  // that are still to come
} Output;

// The ops to run again.
typedef struct {
  Tape tape;
  Output *outputs;
  Step **waiting; // by slot: the step of the pass that waits for its values, or NULL
} Replay;

static size_t size_of_kept(const Step *step) {
  return (size_t)count_kept(step->node) * sizeof(Tensor *);
}

void release_recomputed(Context *ctx, Step *step) {
  if (!step->recomputed) return;
  for (int i = 0; i < count_kept(step->node); i++) tensor_release(ctx, step->recomputed[i]);
  deallocate(ctx, step->recomputed, size_of_kept(step));
  step->recomputed = NULL;
}

// NULL for an input that the node has kept.
static Output *source_of(const Replay *replay, const Node *node, int input) {
  const Tensor *edge = node->call.inputs[input];
  if (node->versions[input] != NOT_SAVED) return NULL;
  return &replay->outputs[tape_find(&replay->tape, edge)->first_output + (size_t)edge->output];
}

static bool is_needed(const Replay *replay, size_t slot) {
  const Step *step = &replay->tape.steps[slot];
  for (int i = 0; i < step->node->call.n_outputs; i++) {
    if (replay->outputs[step->first_output + (size_t)i].uses > 0) return true;
  }
  return replay->waiting[slot] != NULL;
}

static void count_uses(const Replay *replay) {
  for (size_t slot = replay->tape.count; slot-- > 0;) {
    const Node *node = replay->tape.steps[slot].node;
    if (!is_needed(replay, slot)) continue;
    for (int i = 0; i < node->call.n_inputs; i++) {
      Output *source = source_of(replay, node, i);
      if (source) source->uses++;
    }
  }
}

// The values take the places in the graph that the node's own tensors have.
static bool hand_over(Context *ctx, Step *step, const Call *again) {
  const Call *call = &step->node->call;
  step->recomputed = allocate(ctx, size_of_kept(step));
  if (!step->recomputed) return false;
  memset(step->recomputed, 0, size_of_kept(step));
  for (int i = 0; i < call->n_inputs; i++) {
    const Tensor *edge = call->inputs[i];
    Tensor *input = step->recomputed[i] = tensor_copy_header(ctx, again->inputs[i]);
    if (!input) return false;
    if (edge->requires_grad) tensor_join_graph(input, edge->node, edge->output);
    if (edge->requires_grad && !reads_input(step->reads, i)) tensor_drop_values(ctx, input);
  }
  for (int i = 0; i < call->n_outputs && (step->reads & READS_OUTPUT); i++) {
    step->recomputed[call->n_inputs + i] = tensor_copy_header(ctx, again->outputs[i]);
    if (!step->recomputed[call->n_inputs + i]) return false;
  }
  return true;
}

static bool run_again(Context *ctx, const Replay *replay, size_t slot) {
  const Step *step = &replay->tape.steps[slot];
  Call call = step->node->call;
  call.inputs = tensor_list_new(ctx, call.n_inputs).items;
  call.outputs = tensor_list_new(ctx, call.n_outputs).items;
  if (!call.inputs || !call.outputs || !node_check_saved(ctx, step->node, READS_ALL)) return false;
  for (int i = 0; i < call.n_inputs; i++) {
    Output *source = source_of(replay, step->node, i);
    call.inputs[i] = tensor_alias(ctx, source ? source->value : step->node->call.inputs[i]);
    if (source && --source->uses == 0) tensor_replace(ctx, &source->value, NULL);
  }
  if (!apply_call(ctx, &call)) return false;
  for (int i = 0; i < call.n_outputs; i++) {
    Output *output = &replay->outputs[step->first_output + (size_t)i];
    if (output->uses > 0) output->value = tensor_retain(call.outputs[i]);
  }
  Step *waiting = replay->waiting[slot];
  if (!waiting || hand_over(ctx, waiting, &call)) return true;
  release_recomputed(ctx, waiting);
  return false;
}

static bool run_replay(Context *ctx, const Replay *replay) {
  count_uses(replay);
  bool ok = true;
  for (size_t slot = 0; ok && slot < replay->tape.count; slot++) {
    Scope scope = scope_open(ctx);
    ok = !is_needed(replay, slot) || run_again(ctx, replay, slot);
    scope_close(ctx, scope);
  }
  for (size_t i = 0; i < replay->tape.n_outputs; i++) tensor_release(ctx, replay->outputs[i].value);
  return ok;
}

static bool is_waiting(const Step *step, uint64_t checkpoint) {
  return step->node->checkpoint == checkpoint && step->reads && !step->recomputed;
}

bool recompute_saved(Context *ctx, Tape *tape, size_t slot) {
  uint64_t checkpoint = tape->steps[slot].node->checkpoint;
  size_t first = slot;
  while (first > 0 && tape->steps[first - 1].node->sequence > checkpoint) first--;
  Replay replay = {0};
  bool ok = true;
  for (size_t i = first; ok && i <= slot; i++) {
    if (is_waiting(&tape->steps[i], checkpoint)) {
      ok = tape_add(ctx, &replay.tape, tape->steps[i].node);
    }
  }
  if (ok && tape_complete(ctx, &replay.tape, checkpoint + 1)) {
    replay.outputs = scope_zeroed(ctx, (int64_t)replay.tape.n_outputs, sizeof(Output));
    replay.waiting = scope_zeroed(ctx, (int64_t)replay.tape.count, sizeof(Step *));
  }
  ok = replay.outputs && replay.waiting;
  for (size_t i = first; ok && i <= slot; i++) {
    Step *step = &tape->steps[i];
    if (is_waiting(step, checkpoint)) replay.waiting[step->node->slot] = step;
  }
  ok = ok && run_replay(ctx, &replay);
  tape_close(ctx, &replay.tape);
  return ok;
}
