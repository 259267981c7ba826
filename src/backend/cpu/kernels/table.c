#include "backend/cpu/kernels/variant.h"

const Lane VARIANT(lane) = {
    .dtype = LANE_DTYPE,
    .load = VARIANT(load),
    .store = VARIANT(store),
    .map = VARIANT(map),
#ifndef LANE_bool
    .reduce_row = VARIANT(reduce_row),
    .reduce_columns = VARIANT(reduce_columns),
    .improve = VARIANT(improve),
    .scan = VARIANT(scan),
    .sort_keys = VARIANT(sort_keys),
    .search = VARIANT(search),
    .random = VARIANT(random),
    .multiply = VARIANT(multiply),
#endif
#if LANE_IS_REAL
    .map_pair = VARIANT(map_pair),
    .transpose = VARIANT(transpose),
    .softmax = VARIANT(softmax),
    .update = VARIANT(update),
    .factor_lu = VARIANT(factor_lu),
    .factor_cholesky = VARIANT(factor_cholesky),
    .substitute = VARIANT(substitute),
    .scatter_patches = VARIANT(scatter_patches),
    .depthwise = VARIANT(depthwise),
    .max_pool = VARIANT(max_pool),
    .unpool = VARIANT(unpool),
    .normalize_rows = VARIANT(normalize_rows),
    .sum_deviations = VARIANT(sum_deviations),
    .combine_deviations = VARIANT(combine_deviations),
    .weigh_scores = VARIANT(weigh_scores),
    .score_slopes = VARIANT(score_slopes),
#endif
};
