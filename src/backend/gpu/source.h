// Writes a recipe's kernel, in CUDA C++ or OpenCL C. The two differ only in the driver's dialect.
#ifndef WICK_BACKEND_GPU_SOURCE_H
#define WICK_BACKEND_GPU_SOURCE_H

#include "backend/gpu/drivers/driver.h"
#include "backend/gpu/recipe.h"

// From malloc. Its first line names the driver's identity, so equal texts compile alike.
char *write_source(Context *ctx, const Driver *driver, const Recipe *recipe);

#endif
