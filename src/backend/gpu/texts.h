// The files of device/, and the headers that kernels share with the host, as the build embeds them.
#ifndef WICK_BACKEND_GPU_TEXTS_H
#define WICK_BACKEND_GPU_TEXTS_H

extern const char cuda_text[], opencl_text[];
extern const char op_id_text[], half_text[], parameters_text[];
extern const char common_text[], reals_text[], teams_text[], lines_text[];
extern const char map_text[], fold_text[], softmax_text[], normalize_text[], index_text[],
    windows_text[], range_text[], random_text[], update_text[];

#endif
