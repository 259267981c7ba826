// The mechanisms under the profiler, anomaly detection and pictures of graphs. All are private.
#include <unistd.h>

#include "autodiff/anomaly.h"
#include "autodiff/tape.h"
#include "binding/callbacks.h"
#include "binding/functions/functions.h"
#include "binding/results.h"

static Tensor *call_observe(Invocation *in) {
  Context *ctx = in->ctx;
  Callback observer = in->args[0].is_given ? keep_function(in->binding, in->args[0].index) : 0;
  ctx->callbacks->forget(ctx, ctx->observer);
  ctx->observer = observer;
  return NULL;
}

static Tensor *call_set_site(Invocation *in) {
  in->ctx->site = in->args[0].is_given ? keep_string(in->binding, in->args[0].index) : NULL;
  return NULL;
}

static const Param flag_params[] = {REQUIRED("flag", ARG_BOOLEAN), END};

static Tensor *call_detect_anomalies(Invocation *in) {
  in->ctx->detects_anomalies = in->args[0].boolean;
  return NULL;
}

static Tensor *call_has_nan(Invocation *in) {
  bool has_nan;
  return find_nan(in->ctx, in->args[0].tensor, &has_nan) ? give_scalar(in, scalar_bool(has_nan))
                                                         : NULL;
}

static const Param bytes_params[] = {REQUIRED("bytes", ARG_INTEGER), END};

static Tensor *call_count_transfers(Invocation *in) {
  return give_scalar(in, scalar_integer((int64_t)in->ctx->n_transfers));
}

static Tensor *call_count_graph_launches(Invocation *in) {
  return give_scalar(in, scalar_integer((int64_t)in->ctx->n_graph_launches));
}

static Tensor *call_raise_peak(Invocation *in) {
  Allocator *allocator = &in->ctx->allocator;
  allocator->peak = (size_t)max_int64((int64_t)allocator->peak, in->args[0].integer);
  return NULL;
}

static Tensor *call_physical_memory(Invocation *in) {
  return give_scalar(in, scalar_integer((int64_t)sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE)));
}

static void push_edge(lua_State *L, const Tensor *edge) {
  lua_newtable(L);
  push_integer_list(L, edge->ndim, edge->shape);
  lua_setfield(L, -2, "shape");
  set_string_field(L, "dtype", dtype_name(edge->dtype));
  if (edge->requires_grad) {
    set_integer_field(L, "from", (int64_t)edge->node->sequence);
  } else if (edge->is_number && edge->storage) {
    push_scalar_value(L, number_value(edge));
    lua_setfield(L, -2, "value");
  }
}

static void push_node(lua_State *L, const Node *node) {
  lua_createtable(L, node->call.n_inputs, 4);
  set_integer_field(L, "id", (int64_t)node->sequence);
  set_string_field(L, "op", node_is_leaf(node) ? NULL : node_op_name(node));
  set_string_field(L, "caller", node->caller);
  set_string_field(L, "site", node->site);
  for (int i = 0; i < node->call.n_inputs; i++) {
    push_edge(L, node->call.inputs[i]);
    lua_rawseti(L, -2, i + 1);
  }
}

static int push_graph(lua_State *L, const Invocation *in) {
  const Node *const *nodes = in->elements;
  lua_newtable(L);
  for (int64_t i = 0; i < in->result.integer; i++) {
    push_node(L, nodes[i]);
    lua_rawseti(L, -2, i + 1);
  }
  return 1;
}

// The alias keeps the nodes alive while Lua allocates.
static Tensor *call_graph(Invocation *in) {
  Context *ctx = in->ctx;
  Tensor *root = tensor_alias(ctx, in->args[0].tensor);
  if (!root) return NULL;
  Tape tape;
  bool ok = tape_open(ctx, &tape, (TensorList){&root, 1}, 0);
  const Node **nodes = ok ? scope_allocate(ctx, (int64_t)tape.count, sizeof(Node *)) : NULL;
  for (size_t i = 0; nodes && i < tape.count; i++) nodes[i] = tape.steps[i].node;
  in->elements = nodes;
  in->result.integer = (int64_t)tape.count;
  tape_close(ctx, &tape);
  return give_pushed(in, push_graph);
}

static Tensor *call_node_id(Invocation *in) {
  const Tensor *x = in->args[0].tensor;
  return x->requires_grad ? give_scalar(in, scalar_integer((int64_t)x->node->sequence))
                          : give_nil(in);
}

const KeyedFunction diagnostic_functions[] = {
    {"observe",
     {"profile", call_observe, value_params, MECHANISM, 0, "Sets who is told of each event."}},
    {"set_site",
     {"detect_anomaly", call_set_site, value_params, MECHANISM, 0,
      "Sets the line that new nodes keep."}},
    {"detect_anomalies",
     {"detect_anomaly", call_detect_anomalies, flag_params, MECHANISM, 0, "In backward passes."}},
    {"has_nan", {"detect_anomaly", call_has_nan, input_params, MECHANISM, 0, "At any level."}},
    {"count_transfers",
     {"profile", call_count_transfers, no_params, MECHANISM, 0, "To and from devices, so far."}},
    {"count_graph_launches",
     {"compile", call_count_graph_launches, no_params, MECHANISM, 0, "On CUDA, so far."}},
    {"raise_peak",
     {"profile", call_raise_peak, bytes_params, MECHANISM, 0, "Undoes a restart of the peak."}},
    {"physical_memory", {"jacobian", call_physical_memory, no_params, MECHANISM, 0, "In bytes."}},
    {"node_id",
     {"to_dot", call_node_id, input_params, MECHANISM, 0,
      "That of the node that made it, if any."}},
    {"graph",
     {"to_dot", call_graph, input_params, MECHANISM, 0,
      "Its nodes, each after those of its inputs."}},
    {0},
};
