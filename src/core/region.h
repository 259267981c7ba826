// What a backend offers to compiled plans beyond its kernels.
#ifndef WICK_CORE_REGION_H
#define WICK_CORE_REGION_H

#include "core/primitive.h"

enum { MAX_REGION_CALLS = 64 };

// Calls that run together in one pass over memory: pointwise ops, copies and fills whose outputs
// have one shape and one order in memory, and perhaps at the end a reduction of one of those.
// Storage that any of them writes is seen by them all through the same view.
typedef struct {
  int count;
  const Call *calls[MAX_REGION_CALLS];
  bool is_stored[MAX_REGION_CALLS]; // otherwise the output has no data, and is only passed on
} Region;

// How a kernel can fail.
typedef enum { RISK_NONE, RISK_MEMORY, RISK_VALUES } Risk;

// A backend that has one also takes ProductAttrs, and a bias for OP_MATMUL.
struct Fuser {
  Risk (*risk_of)(const Call *call);

  // Whether a call may be part of a region.
  bool (*can_fuse)(const Call *call);
  int most_operands; // of a region: its calls' outputs, and each use of an input from outside it

  // Gives a block from `allocate`, and its size, with which `run` fails only if a device does. It
  // refers to the calls' tensors, whose data may move between runs.
  void *(*prepare)(Context *ctx, const Region *region, size_t *size);
  bool (*run)(Context *ctx, const void *prepared);
};

#endif
