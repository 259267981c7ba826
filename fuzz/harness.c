#include "harness.h"

#include <endian.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "api/engine.h"
#include "ops/convert.h"

static Context context;

// In memory, where syncing a file costs nothing.
static char folder[] = "/dev/shm/wick-fuzz-XXXXXX";
static char input_path[sizeof folder + 8], output_path[sizeof folder + 8];
static int input_file;

static void remove_folder(void) {
  unlink(input_path);
  unlink(output_path);
  rmdir(folder);
}

static void end_run(int signal_number) {
  (void)signal_number;
  remove_folder();
  raise(SIGINT);
}

__attribute__((visibility("default"))) int LLVMFuzzerInitialize(int *argc, char ***argv) {
  (void)argc, (void)argv;
  require(&context, engine_open(&context), "the engine starts");
  context.n_threads = 1;
  require(&context, mkdtemp(folder), "there is a scratch folder");
  snprintf(input_path, sizeof input_path, "%s/input", folder);
  snprintf(output_path, sizeof output_path, "%s/output", folder);
  input_file = open(input_path, O_WRONLY | O_CREAT, S_IRUSR | S_IWUSR);
  signal(SIGXCPU, end_run);
  return atexit(remove_folder);
}

// Plans are dropped, so that an input does the same whichever came before it.
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  fuzz(&context, (Text){(const char *)data, size});
  require(&context, !context.has_failed, "no error is left over");
  scope_close(&context, 0);
  free_plans(&context);
  return 0;
}

void abort_for(const Context *ctx, const char *claim) {
  fprintf(stderr, "untrue: %s\n%s\n", claim, ctx->has_failed ? ctx->error : "");
  abort();
}

bool accepted(Context *ctx, bool is_done) {
  require(ctx, is_done != ctx->has_failed, "a call has an error just when it fails");
  require(ctx, !ctx->is_out_of_memory, "a small input needs little memory");
  clear_error(ctx);
  return is_done;
}

int take_byte(Text *text) {
  if (text->length == 0) return 0;
  text->length--;
  return (unsigned char)*text->bytes++;
}

Text take_until(Context *ctx, Text *text, char end) {
  const char *found = memchr(text->bytes, end, text->length);
  size_t length = found ? (size_t)(found - text->bytes) : text->length;
  Text taken = {memcpy(scope_allocate(ctx, (int64_t)length, 1), text->bytes, length), length};
  text->bytes += length;
  text->length -= length;
  take_byte(text);
  return taken;
}

Text with_header_size(Context *ctx, Text input, const char *start, size_t field_size) {
  if (input.length == 0 || input.bytes[0] != '{') return input;
  Text header = take_until(ctx, &input, '\0');
  uint64_t field = htole64(header.length);
  size_t size = strlen(start) + field_size + header.length + input.length;
  char *file = scope_allocate(ctx, (int64_t)size, 1);
  char *next = mempcpy(stpcpy(file, start), &field, field_size);
  memcpy(mempcpy(next, header.bytes, header.length), input.bytes, input.length);
  return (Text){file, size};
}

const char *file_with(const Context *ctx, Text contents) {
  require(ctx,
          pwrite(input_file, contents.bytes, contents.length, 0) == (ssize_t)contents.length &&
              ftruncate(input_file, (off_t)contents.length) == 0,
          "the input is written");
  return input_path;
}

const char *scratch_path(void) { return output_path; }

bool are_identical(Context *ctx, Tensor *a, Tensor *b) {
  if (!a || !b || a->dtype != b->dtype || !tensors_same_shape(a, b)) return false;
  size_t size = (size_t)(a->numel * dtype_size(a->dtype));
  return size == 0 || memcmp(read_elements(ctx, a), read_elements(ctx, b), size) == 0;
}

static int compare_names(const void *a, const void *b) {
  return strcmp(((const Named *)a)->name, ((const Named *)b)->name);
}

bool are_identical_lists(Context *ctx, NamedList a, NamedList b) {
  if (a.count != b.count) return false;
  qsort(a.items, (size_t)a.count, sizeof(Named), compare_names);
  qsort(b.items, (size_t)b.count, sizeof(Named), compare_names);
  for (int64_t i = 0; i < a.count; i++) {
    if (compare_names(&a.items[i], &b.items[i]) != 0) return false;
    if (!are_identical(ctx, a.items[i].tensor, b.items[i].tensor)) return false;
  }
  return true;
}
