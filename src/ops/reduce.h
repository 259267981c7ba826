// Reductions over a set of dimensions.
#ifndef WICK_OPS_REDUCE_H
#define WICK_OPS_REDUCE_H

#include "core/apply.h"

// OP_SUM, OP_MEAN, OP_PROD, OP_AMAX, OP_AMIN or OP_LOGSUMEXP.
Tensor *op_reduce(Context *ctx, OpId id, Tensor *x, DimSet dims, bool keepdim);

// The same over every dimension.
Tensor *op_reduce_all(Context *ctx, OpId id, Tensor *x);

// Undoes a broadcast from the shape of `model`.
Tensor *op_sum_to(Context *ctx, Tensor *x, const Tensor *model);

// Undoes a promotion too, as every rule of reverse mode leaves to its caller.
Tensor *fit_gradient(Context *ctx, Tensor *grad, const Tensor *input);

// OP_AMAX gives "any" and OP_AMIN gives "all".
Tensor *op_reduce_truth(Context *ctx, OpId id, Tensor *x, DimSet dims, bool keepdim);
Tensor *op_count_nonzero(Context *ctx, Tensor *x, DimSet dims);

// These read values. The second fails with the complaint unless every element is true.
bool read_all(Context *ctx, Tensor *x, bool *result);
bool require_all(Context *ctx, Tensor *condition, const char *complaint);

Tensor *op_var(Context *ctx, Tensor *x, DimSet dims, double correction, bool keepdim);
Tensor *op_std(Context *ctx, Tensor *x, DimSet dims, double correction, bool keepdim);

// The covariances of a matrix's rows. A weight for each column counts it so many times, or says
// how far it is trusted; either may be NULL.
Tensor *op_cov(Context *ctx, Tensor *x, double correction, Tensor *frequencies, Tensor *trust);

Shape reduced_shape(const Tensor *x, DimSet dims, bool keepdim);

// The elements that fold into each result.
int64_t count_reduced(const Tensor *x, DimSet dims);

// Sums and products of integers and booleans are int64.
static inline DType total_dtype(DType dtype) { return dtype_is_float(dtype) ? dtype : DTYPE_INT64; }

#endif
