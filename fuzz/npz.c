// A .npz file that loads must come back the same when it is saved.
#include "io/npz.h"

#include "harness.h"

void fuzz(Context *ctx, Text input) {
  bool is_pickled = false;
  NamedList tensors, again;
  if (!accepted(ctx, read_npz(ctx, file_with(ctx, input), &tensors, &is_pickled))) return;
  require(ctx, write_npz(ctx, scratch_path(), tensors), "it is saved");
  require(ctx, read_npz(ctx, scratch_path(), &again, &is_pickled), "it loads again");
  require(ctx, are_identical_lists(ctx, tensors, again), "it comes back");
}
