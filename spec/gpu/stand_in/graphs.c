// Graphs that are chains, with the rules that CUDA's manual gives for changing one.
#include <stdlib.h>
#include <string.h>

#include "stand_in.h"

struct CUgraphNode_st {
  CUgraphNode next;
  size_t number;
  Work work;
};

struct CUgraph_st {
  CUgraphNode first, last;
  size_t count;
};

struct CUgraphExec_st {
  size_t count;
  Work works[];
};

static CUgraph capture;

CUresult cuGraphCreate(CUgraph *graph, unsigned flags) {
  *graph = calloc(1, sizeof **graph);
  counts.leaks++;
  return flags == 0 ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}

CUresult cuGraphDestroy(CUgraph graph) {
  for (CUgraphNode node = graph->first, next; node; node = next) {
    next = node->next;
    free(node);
  }
  free(graph);
  counts.leaks--;
  return CUDA_SUCCESS;
}

static CUresult append(CUgraphNode *node, CUgraph graph, const CUgraphNode *after, size_t n_after,
                       const Work *work) {
  bool extends_chain = graph->last ? n_after == 1 && *after == graph->last : n_after == 0;
  if (!extends_chain || !(*node = malloc(sizeof **node))) return CUDA_ERROR_INVALID_VALUE;
  **node = (struct CUgraphNode_st){NULL, graph->count++, *work};
  *(graph->last ? &graph->last->next : &graph->first) = *node;
  graph->last = *node;
  return CUDA_SUCCESS;
}

bool is_captured(const Work *work) {
  CUgraphNode node;
  return capture &&
         append(&node, capture, &capture->last, capture->count > 0, work) == CUDA_SUCCESS;
}

CUresult cuStreamBeginCapture(CUstream stream, CUstreamCaptureMode mode) {
  if (!stream || capture || mode != CU_STREAM_CAPTURE_MODE_RELAXED) return CUDA_ERROR_INVALID_VALUE;
  return cuGraphCreate(&capture, 0);
}

CUresult cuStreamEndCapture(CUstream stream, CUgraph *graph) {
  *graph = capture;
  capture = NULL;
  return stream && *graph ? CUDA_SUCCESS : CUDA_ERROR_STREAM_CAPTURE_UNMATCHED;
}

CUresult cuGraphAddKernelNode(CUgraphNode *node, CUgraph graph, const CUgraphNode *after,
                              size_t n_after, const CUDA_KERNEL_NODE_PARAMS *launch) {
  Work work;
  CUresult status = describe_launch(launch, &work);
  return status == CUDA_SUCCESS ? append(node, graph, after, n_after, &work) : status;
}

CUresult cuGraphAddChildGraphNode(CUgraphNode *node, CUgraph graph, const CUgraphNode *after,
                                  size_t n_after, CUgraph child) {
  if (child->count != 1) return CUDA_ERROR_INVALID_VALUE;
  return append(node, graph, after, n_after, &child->first->work);
}

CUresult cuGraphInstantiateWithFlags(CUgraphExec *executable, CUgraph graph,
                                     unsigned long long flags) {
  *executable = flags ? NULL : malloc(sizeof **executable + graph->count * sizeof(Work));
  if (!*executable) return CUDA_ERROR_INVALID_VALUE;
  (*executable)->count = graph->count;
  for (CUgraphNode node = graph->first; node; node = node->next) {
    (*executable)->works[node->number] = node->work;
  }
  counts.graphs++;
  counts.leaks++;
  return CUDA_SUCCESS;
}

static CUresult update(CUgraphExec executable, CUgraphNode node, const Work *work) {
  if (node->work.run != work->run) return CUDA_ERROR_INVALID_VALUE;
  executable->works[node->number] = *work;
  counts.node_updates++;
  return CUDA_SUCCESS;
}

CUresult cuGraphExecKernelNodeSetParams(CUgraphExec executable, CUgraphNode node,
                                        const CUDA_KERNEL_NODE_PARAMS *launch) {
  Work work;
  CUresult status = describe_launch(launch, &work);
  return status == CUDA_SUCCESS ? update(executable, node, &work) : status;
}

// cuBLAS may take other steps for other addresses, which STAND_IN_REFUSES_UPDATES plays.
CUresult cuGraphExecChildGraphNodeSetParams(CUgraphExec executable, CUgraphNode node,
                                            CUgraph child) {
  if (child->count != 1 || getenv("STAND_IN_REFUSES_UPDATES")) return CUDA_ERROR_INVALID_VALUE;
  return update(executable, node, &child->first->work);
}

CUresult cuGraphLaunch(CUgraphExec executable, CUstream stream) {
  if (!stream || capture) return CUDA_ERROR_INVALID_VALUE;
  for (size_t i = 0; i < executable->count; i++) executable->works[i].run(&executable->works[i]);
  counts.graph_launches++;
  return CUDA_SUCCESS;
}

CUresult cuGraphExecDestroy(CUgraphExec executable) {
  free(executable);
  counts.leaks--;
  return CUDA_SUCCESS;
}
