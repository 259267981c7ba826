// Moves a tensor's elements from and to a file a piece at a time, so that neither way needs a
// second copy of them.
#ifndef WICK_IO_ELEMENTS_H
#define WICK_IO_ELEMENTS_H

#include "core/tensor.h"
#include "io/output.h"
#include "io/source.h"

typedef enum {
  LOW_BYTE_FIRST = __ORDER_LITTLE_ENDIAN__,
  HIGH_BYTE_FIRST = __ORDER_BIG_ENDIAN__,
  HOST_BYTE_ORDER = __BYTE_ORDER__,
} ByteOrder;

typedef struct {
  const char *name;
  Tensor *tensor;
} Named;

typedef struct {
  Named *items;
  int64_t count;
} NamedList;

// A list in the scope, with room for `capacity` items and none yet.
NamedList named_list_new(Context *ctx, int64_t capacity);

// Adds a copy of the first `length` bytes of `name`. The tensor may be NULL after an error.
bool add_named(Context *ctx, NamedList *list, const char *name, size_t length, Tensor *tensor);

// The bytes of such a tensor, or INT64_MAX if there could be none so large.
int64_t size_in_bytes(DType dtype, const Shape *shape);

// Refuses a tensor larger than the `room` that the source has left, before it is allocated.
bool check_room(const Source *source, const Layout *layout, int64_t room);

// The same, and refuses room to spare.
bool check_exact_room(const Source *source, const Layout *layout, int64_t room);

// A new tensor on the default backend, whose storage is the source's next bytes.
Tensor *read_tensor(const Source *source, const Layout *layout, ByteOrder order);

// Fails if the source goes on after that tensor. Reading to the end has checksums verified.
bool check_ended(const Source *source, const Layout *layout);

// The elements of a readable tensor, in row-major order.
typedef struct {
  Context *ctx;
  const Tensor *tensor;
  ByteOrder order;
  int64_t done; // elements
} Pieces;

// Fills up to PIECE_SIZE bytes, and gives their count: 0 at the end, and -1 after an error.
int64_t next_piece(Pieces *pieces, void *to);

bool write_tensor(const Output *output, const Tensor *tensor, ByteOrder order);

#endif
