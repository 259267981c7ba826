// .npy: a magic string, a version, the header's length, a header that is a Python dict with the
// dtype, the order in memory and the shape, and then the elements.
#ifndef WICK_IO_NPY_H
#define WICK_IO_NPY_H

#include "io/elements.h"

typedef struct {
  Layout layout;
  ByteOrder order;
} NpyArray;

// Reads a header, and checks that the source's size fits it. Where the failure is that the file
// holds pickled Python objects, this and the readers that use it set `*is_pickled`.
bool read_npy_header(const Source *source, NpyArray *array, bool *is_pickled);

// Reads a whole source. A file in Fortran's order gives a tensor with such strides.
Tensor *read_npy_from(const Source *source, bool *is_pickled);
Tensor *read_npy(Context *ctx, const char *path, bool *is_pickled);

typedef struct {
  char bytes[sizeof(ShapeText) + 160];
  size_t size;
} NpyHeader;

// The header for a tensor whose elements follow in row-major order, low byte first.
bool compose_npy_header(Context *ctx, const Tensor *tensor, NpyHeader *header);

// The tensor is readable.
bool write_npy(Context *ctx, const char *path, const Tensor *tensor);

#endif
