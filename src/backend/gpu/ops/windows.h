// The kernels of device/windows.cl.
#ifndef WICK_BACKEND_GPU_OPS_WINDOWS_H
#define WICK_BACKEND_GPU_OPS_WINDOWS_H

#include "core/primitive.h"

// With its channels innermost, and no gaps.
Layout layout_as_pixels(const Tensor *images);

// Itself if it lies so, and otherwise such a copy.
const Tensor *as_pixels(Context *ctx, const Tensor *images);

// Patches are row-major: [batch, rows, columns, groups, taps, taps, channels of a group].
Shape shape_of_patches(const Tensor *images, const WindowAttrs *windows);

bool gather_patches(Context *ctx, const Tensor *patches, const Tensor *images,
                    const WindowAttrs *windows);

// Gives each pixel the sum of its taps. The images lie as pixels.
bool collect_patches(Context *ctx, const Tensor *images, const Tensor *patches,
                     const WindowAttrs *windows);

#endif
