#include "backend/gpu/ops/teams.h"

enum {
  WARP = 32,           // so many neighbouring threads read memory together
  SHARE_IN_TEAM = 4,   // the elements that make another member worth its barriers
  SHARE_IN_SLICE = 16, // and another slice worth the second pass
  MOST_SLICES = 1 << 10,
};

static int64_t power_of_two_from(int64_t least, int64_t most) {
  int64_t power = 1;
  while (power < least && 2 * power <= most) power *= 2;
  return power;
}

bool crosses_lines(const Tensor *tensor, DimSet dims) {
  int innermost = innermost_dim(tensor, all_dims(tensor->ndim));
  return innermost >= 0 && !has_dim(dims, innermost);
}

Teams teams_for(const Driver *driver, int64_t n_lines, int64_t length, bool interleaves) {
  int64_t abreast = interleaves ? power_of_two_from(n_lines, WARP) : 1;
  int64_t size = power_of_two_from(divide_up(length, SHARE_IN_TEAM), driver->group_size / abreast);
  return (Teams){n_lines, length, size, 1, interleaves};
}

void slice_lines(const Driver *driver, Teams *teams) {
  int64_t to_fill = driver->n_threads / teams->size / teams->n_lines;
  int64_t worthwhile = teams->length / teams->size / SHARE_IN_SLICE;
  int64_t most = min_int64(MOST_SLICES, MAX_PARTIALS / teams->n_lines);
  teams->n_slices = max_int64(min_int64(min_int64(to_fill, worthwhile), most), 1);
}

bool launch_teams(Context *ctx, const Launch *launch, const Teams *teams) {
  int64_t per_group = launch->gpu->driver->group_size / teams->size;
  return launch_groups(ctx, launch, divide_up(teams->n_lines, per_group) * teams->n_slices);
}

static void find_strides(const Launch *launch, int ndim, int dim, int64_t *strides) {
  int count = launch->recipe.n_tensors;
  for (int w = 0; w < count; w++) strides[w] = broadcast_stride(launch->tensors[w], ndim, dim);
  strides[count] = dim == ndim - 2;
}

Teams launch_give_lines(Launch *launch, const Tensor *model, int dim, bool counts_rows) {
  int64_t strides[MAX_TERMS];
  Walk walk;
  walk_start(&walk, launch->recipe.n_tensors + counts_rows);
  for (int d = model->ndim - 1; d >= 0; d--) {
    find_strides(launch, model->ndim, d, strides);
    if (d != dim) walk_add(&walk, model->shape[d], strides);
  }
  launch_give_walk(launch, &walk);
  Teams teams = teams_for(launch->gpu->driver, model->numel > 0 ? walk.count : 0, model->shape[dim],
                          crosses_lines(model, dim_bit(dim)));
  launch_give(launch, &teams, sizeof teams);
  find_strides(launch, model->ndim, dim, strides);
  launch_give(launch, strides, (size_t)walk.n_walkers * sizeof *strides);
  return teams;
}
