// A safetensors file that loads must come back the same when it is saved.
#include "io/safetensors.h"

#include <string.h>

#include "harness.h"

void fuzz(Context *ctx, Text input) {
  NamedList tensors, again;
  Metadata metadata, metadata_again;
  const char *path = file_with(ctx, with_header_size(ctx, input, "", sizeof(uint64_t)));
  if (!accepted(ctx, read_safetensors(ctx, path, &tensors, &metadata))) return;
  require(ctx, write_safetensors(ctx, scratch_path(), tensors, metadata), "it is saved");
  require(ctx, read_safetensors(ctx, scratch_path(), &again, &metadata_again), "it loads again");
  require(ctx, are_identical_lists(ctx, tensors, again), "its tensors come back");
  require(ctx, metadata.count == metadata_again.count, "its metadata comes back");
  for (int64_t i = 0; i < metadata.count; i++) {
    require(ctx, strcmp(metadata.texts[i], metadata_again.texts[i]) == 0, "each text comes back");
  }
}
