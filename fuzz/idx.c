// An IDX file that loads, gzipped or not, must come back the same when it is saved.
#include "io/idx.h"

#include "harness.h"

void fuzz(Context *ctx, Text input) {
  Tensor *tensor = read_idx(ctx, file_with(ctx, input));
  if (!accepted(ctx, tensor)) return;
  bool is_gzipped = input.length % 8 == 0; // seldom, since it is slow
  require(ctx, write_idx(ctx, scratch_path(), tensor, is_gzipped), "it is saved");
  require(ctx, are_identical(ctx, tensor, read_idx(ctx, scratch_path())), "it comes back");
}
