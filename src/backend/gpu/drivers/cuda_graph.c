// Replays a batch as a CUDA graph: a chain with a node for each command.
//
// From one replay to the next, arguments and results move and random draws advance. Only the nodes
// whose commands have changed are set anew. A product's node holds a capture of its cuBLAS call.
#include <stdlib.h>
#include <string.h>

#include "backend/gpu/drivers/cuda.h"

typedef struct {
  void *graph;      // which must outlive its nodes' use
  void *executable; // NULL if the driver has refused the graph
  int debt;         // for the times that it had to be built anew
  void *nodes[];
} Graph;

void cuda_forget(Driver *driver, void *forgotten) {
  Graph *graph = forgotten;
  const CudaApi *api = &cuda_enter(driver)->api;
  if (graph->executable) api->cuGraphExecDestroy(graph->executable);
  if (graph->graph) api->cuGraphDestroy(graph->graph);
  free(graph);
}

static void *capture_product(const Cuda *cuda, const Command *command) {
  if (cuda->api.cuStreamBeginCapture_v2(cuda->stream, CUDA_CAPTURE_IS_RELAXED) != 0) return NULL;
  bool is_taken = cuda_multiply(cuda, command) == 0;
  void *child = NULL;
  if (cuda->api.cuStreamEndCapture(cuda->stream, &child) != 0) return NULL;
  if (is_taken) return child;
  cuda->api.cuGraphDestroy(child);
  return NULL;
}

// Adds node i to a graph that is being built, or sets it in one that is executable.
static bool set_node(const Cuda *cuda, Graph *graph, size_t i, const Command *command) {
  const CudaApi *api = &cuda->api;
  void **node = &graph->nodes[i], **after = i > 0 ? node - 1 : NULL;
  if (command->kernel) {
    void *arguments[MAX_ARGUMENT_BYTES / sizeof(uint64_t)];
    KernelNode kernel = cuda_describe(cuda, command, arguments);
    return (graph->executable
                ? api->cuGraphExecKernelNodeSetParams_v2(graph->executable, *node, &kernel)
                : api->cuGraphAddKernelNode_v2(node, graph->graph, after, i > 0, &kernel)) == 0;
  }
  void *child = capture_product(cuda, command);
  if (!child) return false;
  int status = graph->executable
                   ? api->cuGraphExecChildGraphNodeSetParams(graph->executable, *node, child)
                   : api->cuGraphAddChildGraphNode(node, graph->graph, after, i > 0, child);
  api->cuGraphDestroy(child);
  return status == 0;
}

static Graph *build(const Cuda *cuda, const Batch *batch) {
  Graph *graph = calloc(1, sizeof *graph + batch->count * sizeof(void *));
  if (!graph || cuda->api.cuGraphCreate(&graph->graph, 0) != 0) return graph;
  const Command *command = batch->first;
  for (size_t i = 0; i < batch->count; i++, command = next_command(command)) {
    if (!set_node(cuda, graph, i, command)) return graph;
  }
  void *executable;
  if (cuda->api.cuGraphInstantiateWithFlags(&executable, graph->graph, 0) == 0) {
    graph->executable = executable;
  }
  return graph;
}

static bool have_same_kernels(const Batch *batch, const Batch *earlier) {
  if (batch->count != earlier->count) return false;
  const Command *a = batch->first, *b = earlier->first;
  for (size_t i = 0; i < batch->count; i++, a = next_command(a), b = next_command(b)) {
    if (a->kernel != b->kernel) return false;
  }
  return true;
}

// Fails where cuBLAS now takes other steps, as it may for another alignment.
static bool update(const Cuda *cuda, Graph *graph, const Batch *batch, const Batch *earlier) {
  const Command *a = batch->first, *b = earlier->first;
  for (size_t i = 0; i < batch->count; i++, a = next_command(a), b = next_command(b)) {
    if (memcmp(a, b, command_size(a)) != 0 && !set_node(cuda, graph, i, a)) return false;
  }
  return true;
}

static bool run_each(Context *ctx, Driver *driver, const Batch *batch) {
  const Command *command = batch->first;
  for (size_t i = 0; i < batch->count; i++, command = next_command(command)) {
    if (!driver->run(ctx, driver, command)) return false;
  }
  return true;
}

// Building costs many launches, so a graph that is often refused its changes is given up.
static Graph *rebuild(Cuda *cuda, Graph *refused, const Batch *batch) {
  enum { LAUNCHES_PER_BUILD = 32, MOST_DEBT = 4 * LAUNCHES_PER_BUILD };
  int debt = refused->debt + LAUNCHES_PER_BUILD;
  cuda_forget(&cuda->driver, refused);
  Graph *graph = debt > MOST_DEBT ? calloc(1, sizeof *graph) : build(cuda, batch);
  if (graph) graph->debt = debt;
  return graph;
}

// A graph is built only when its commands come a second time, by when cuBLAS has loaded its own.
bool cuda_replay(Context *ctx, Driver *driver, void **slot, const Batch *batch,
                 const Batch *earlier) {
  Cuda *cuda = cuda_enter(driver);
  Graph *graph = *slot;
  if (!have_same_kernels(batch, earlier)) {
    if (graph) cuda_forget(driver, graph);
    graph = NULL;
  } else if (!graph) {
    graph = build(cuda, batch);
  } else if (graph->executable && !update(cuda, graph, batch, earlier)) {
    graph = rebuild(cuda, graph, batch);
  }
  *slot = graph;
  if (!graph || !graph->executable) return run_each(ctx, driver, batch);
  graph->debt -= graph->debt > 0;
  ctx->n_graph_launches++;
  int status = cuda->api.cuGraphLaunch(graph->executable, cuda->stream);
  return cuda_check(ctx, cuda, status, "launch a graph");
}
