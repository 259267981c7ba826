// A safetensors file that loads must come back the same when it is saved.
#include "io/safetensors.h"

#include <endian.h>
#include <string.h>

#include "harness.h"

// An input that begins with a brace gets the length in front of it, so that its header can grow and
// shrink. The header ends at the first zero byte, and the data follows that.
static Text with_length(Context *ctx, Text input) {
  if (input.length == 0 || input.bytes[0] != '{') return input;
  Text header = take_until(ctx, &input, '\0');
  uint64_t length = htole64(header.length);
  size_t size = sizeof length + header.length + input.length;
  char *file = scope_allocate(ctx, (int64_t)size, 1);
  memcpy(mempcpy(mempcpy(file, &length, sizeof length), header.bytes, header.length), input.bytes,
         input.length);
  return (Text){file, size};
}

void fuzz(Context *ctx, Text input) {
  NamedList tensors, again;
  Metadata metadata, metadata_again;
  const char *path = file_with(ctx, with_length(ctx, input));
  if (!accepted(ctx, read_safetensors(ctx, path, &tensors, &metadata))) return;
  require(ctx, write_safetensors(ctx, scratch_path(), tensors, metadata), "it is saved");
  require(ctx, read_safetensors(ctx, scratch_path(), &again, &metadata_again), "it loads again");
  require(ctx, are_identical_lists(ctx, tensors, again), "its tensors come back");
  require(ctx, metadata.count == metadata_again.count, "its metadata comes back");
  for (int64_t i = 0; i < metadata.count; i++) {
    require(ctx, strcmp(metadata.texts[i], metadata_again.texts[i]) == 0, "each text comes back");
  }
}
