// A .npy file that loads must come back the same when it is saved.
#include "io/npy.h"

#include "harness.h"

void fuzz(Context *ctx, Text input) {
  bool is_pickled = false;
  input = with_header_size(ctx, input, "\x93NUMPY\2\1", sizeof(uint32_t));
  Tensor *tensor = read_npy(ctx, file_with(ctx, input), &is_pickled);
  if (!accepted(ctx, tensor)) return;
  require(ctx, write_npy(ctx, scratch_path(), tensor), "it is saved");
  require(ctx, are_identical(ctx, tensor, read_npy(ctx, scratch_path(), &is_pickled)),
          "it comes back");
}
