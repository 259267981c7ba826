// The OpenCL driver's products.
#ifndef WICK_BACKEND_GPU_DRIVERS_CLBLAST_H
#define WICK_BACKEND_GPU_DRIVERS_CLBLAST_H

#include "backend/gpu/drivers/driver.h"
#include "backend/gpu/drivers/opencl_api.h"

bool clblast_load(Context *ctx, OpenClApi *api);
bool clblast_multiply(Context *ctx, const OpenClApi *api, void *queue, const Command *command);

#endif
