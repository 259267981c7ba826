// .npz: a zip archive with a member NAME.npy for each tensor.
#ifndef WICK_IO_NPZ_H
#define WICK_IO_NPZ_H

#include "io/npy.h"

// Members may be stored or deflated. The list lasts as long as the scope.
bool read_npz(Context *ctx, const char *path, NamedList *tensors, bool *is_pickled);

// Stores the members, as numpy.savez does. Names are UTF-8, and the tensors readable.
bool write_npz(Context *ctx, const char *path, NamedList tensors);

#endif
