// How the threads of a launch share the lines of a reduction, a softmax or a norm.
#ifndef WICK_BACKEND_GPU_OPS_TEAMS_H
#define WICK_BACKEND_GPU_OPS_TEAMS_H

#include "backend/gpu/launch.h"

// Whether neighbours in memory are in different lines, where a line runs along `dims`.
bool crosses_lines(const Tensor *tensor, DimSet dims);

// A team for each line.
Teams teams_for(const Driver *driver, int64_t n_lines, int64_t length, bool interleaves);

// Gives each line several teams, if one each would leave the device idle.
void slice_lines(const Driver *driver, Teams *teams);

bool launch_teams(Context *ctx, const Launch *launch, const Teams *teams);

// Gives a launch its `Lines`, along a dimension of the model, to which its tensors broadcast. One
// more walker counts the rows of each matrix, if that is asked for.
Teams launch_give_lines(Launch *launch, const Tensor *model, int dim, bool counts_rows);

#endif
