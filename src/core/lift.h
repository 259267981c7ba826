// The tensors that a function sees under vmap or jvp.
//
// Each running transform is a level. A lifted tensor has a shape like any other, but in place of
// data it has tensors of a lower level: the whole batch, or a value and its tangent. `apply` hands
// an op to the highest level among its inputs, which runs ops on those lower tensors, so levels
// nest in any order and never meet each other's batches or tangents.
#ifndef WICK_CORE_LIFT_H
#define WICK_CORE_LIFT_H

#include "core/tensor.h"

enum { MAX_LIFT_DEPTH = 32 };

struct Level {
  uint64_t id; // greater than that of every level which was opened earlier
  bool is_map; // vmap rather than jvp
  int64_t batch_size;
  // Sets the outputs of a call that has inputs of this level and of none higher.
  bool (*run)(Context *ctx, const Call *call, const Level *level);
};

struct Lift {
  Level level;
  int depth;          // of lifts, down to real data
  Tensor *value;      // under vmap, with the batch as its first dimension
  Tensor *tangent;    // under jvp; NULL if it cannot be known
  const char *source; // the custom op that saved a value whose tangent cannot be known
};

// Gives the level its id.
bool level_open(Context *ctx, Level *level);
void level_close(Context *ctx, uint64_t id);

// NULL if no such level is open.
const Level *level_find(const Context *ctx, uint64_t id);

static inline Lift *lift_of(const Tensor *tensor) {
  return tensor->storage ? tensor->storage->lift : NULL;
}

// NULL if the tensor belongs to another level, or to none.
static inline const Lift *lift_at(const Tensor *tensor, const Level *level) {
  const Lift *lift = lift_of(tensor);
  return lift && lift->level.id == level->id ? lift : NULL;
}

// The highest level among the tensors, or NULL if none is lifted.
const Level *highest_level(int count, Tensor *const *tensors);

// A tensor of the level, outside any graph.
Tensor *tensor_lift(Context *ctx, const Level *level, Tensor *value, Tensor *tangent);

// The tensor without the levels of a jvp that has returned. One that outlived a vmap is an error.
Tensor *tensor_settle(Context *ctx, Tensor *tensor);

// Whether any level of the tensor is a vmap, or is a jvp that is still running.
bool tensor_is_mapped(const Tensor *tensor);
bool tensor_has_tangent(const Context *ctx, const Tensor *tensor);

// The storage with the data, under all the levels.
static inline Storage *data_storage(const Tensor *tensor) {
  while (lift_of(tensor)) tensor = lift_of(tensor)->value;
  return tensor->storage;
}

#endif
