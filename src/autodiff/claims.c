#include "autodiff/claims.h"

#include <stdlib.h>

#include "core/callbacks.h"

typedef struct {
  const Step *leaf;
  size_t whole_at; // the slot after whose step nothing changes the gradient
} Claim;

static Tensor *number_of(Context *ctx, const Step *leaf) {
  return tensor_number(ctx, scalar_integer((int64_t)leaf->node->sequence));
}

// Keeps those of the candidates that the program wants, and gives their count, or -1.
static int choose(Context *ctx, const Claimant *claimant, Claim *claims, int count) {
  Tensor **leaves = tensor_list_new(ctx, count).items, **marks = tensor_list_new(ctx, count).items;
  if (!leaves || !marks) return -1;
  for (int i = 0; i < count; i++) leaves[i] = number_of(ctx, claims[i].leaf);
  Exchange exchange = {leaves, count, marks, count};
  if (ctx->has_failed || !ctx->callbacks->call(ctx, claimant->choose, &exchange)) return -1;
  int kept = 0;
  for (int i = 0; i < count; i++) {
    if (marks[i]) claims[kept++] = claims[i];
  }
  return kept;
}

// Leaves are the oldest nodes, so their own steps come last. Only one with a hook waits for that;
// any other is whole after the earliest op that used it.
static int list_leaves(Context *ctx, const Tape *tape, Claim *claims) {
  size_t *first_use = scope_zeroed(ctx, (int64_t)tape->count, sizeof(size_t));
  if (!first_use) return -1;
  for (size_t slot = tape->count; slot-- > 0;) {
    const Call *call = &tape->steps[slot].node->call;
    for (int i = 0; i < call->n_inputs; i++) {
      const Step *maker = call->inputs[i]->requires_grad ? tape_find(tape, call->inputs[i]) : NULL;
      if (maker) first_use[maker - tape->steps] = slot;
    }
  }
  int count = 0;
  for (size_t slot = 0; slot < tape->count; slot++) {
    const Step *step = &tape->steps[slot];
    if (!node_is_leaf(step->node) || !step->node->ports[0].owner) continue;
    claims[count++] = (Claim){step, node_calls_back(step->node) ? slot : first_use[slot]};
  }
  return count;
}

static int compare_claims(const void *first, const void *second) {
  const Claim *a = first, *b = second;
  if (a->whole_at != b->whole_at) return a->whole_at > b->whole_at ? -1 : 1;
  return (a->leaf < b->leaf) - (a->leaf > b->leaf);
}

static bool hand_over(Context *ctx, const Pass *pass, const Claimant *claimant, const Step *leaf) {
  Scope scope = scope_open(ctx);
  Tensor **grad = pass_grads(pass, leaf);
  Tensor *args[] = {number_of(ctx, leaf), *grad};
  bool ok = args[0] && ctx->callbacks->call(ctx, claimant->take, &(Exchange){args, 2, NULL, 0});
  tensor_replace(ctx, grad, NULL);
  scope_close(ctx, scope);
  return ok;
}

bool pass_run_with_claims(Context *ctx, Pass *pass, const Claimant *claimant, bool retain_graph) {
  Claim *claims = scope_allocate(ctx, (int64_t)pass->tape.count, sizeof(Claim));
  int count = claims ? list_leaves(ctx, &pass->tape, claims) : -1;
  if (count > 0) count = choose(ctx, claimant, claims, count);
  if (count <= 0) return count == 0 && pass_run(ctx, pass, retain_graph);
  qsort(claims, (size_t)count, sizeof(Claim), compare_claims);
  for (int i = 0; i < count; i++) {
    if (!pass_run_through(ctx, pass, claims[i].whole_at, retain_graph)) return false;
    if (!hand_over(ctx, pass, claimant, claims[i].leaf)) return false;
  }
  return pass_run(ctx, pass, retain_graph) &&
         ctx->callbacks->call(ctx, claimant->finish, &(Exchange){0});
}
