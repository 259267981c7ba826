// Tensors from Lua's numbers, booleans and nested lists of them.
#ifndef WICK_BINDING_DATA_H
#define WICK_BINDING_DATA_H

#include "binding/function.h"

// With DTYPE_COUNT, booleans give bool and numbers the default dtype.
Tensor *read_data(Invocation *in, int index, DType dtype, const Backend *backend);

// A mask or an index that was given as Lua values, on the backend of the call's first tensor.
Tensor *read_selector(Invocation *in, const Param *param, int index);

// Records the error for a Lua boolean that is used to select, and gives false.
bool refuse_boolean_selector(Context *ctx);

#endif
