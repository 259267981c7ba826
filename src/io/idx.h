// IDX, the format of the MNIST files: two zero bytes, a type code, the rank, a 32-bit extent for
// each dimension, and then the elements in row-major order. All numbers are big-endian.
#ifndef WICK_IO_IDX_H
#define WICK_IO_IDX_H

#include "core/tensor.h"

// Reads a file, gzipped or not, onto the default backend.
Tensor *read_idx(Context *ctx, const char *path);

// The tensor is readable.
bool write_idx(Context *ctx, const char *path, const Tensor *tensor, bool is_gzipped);

#endif
