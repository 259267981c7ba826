#include "io/source.h"

#include <errno.h>
#include <math.h>
#include <string.h>
#include <strings.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/interrupt.h"

// The libraries cannot take blocks from the cache, so a second try needs it empty.
bool refuse_memory(Context *ctx, const char *path) {
  allocator_empty_cache(&ctx->allocator);
  return fail_for_memory(ctx, "there is no room to work on %s", path);
}

bool refuse_errno(Context *ctx, const char *action, const char *path) {
  if (errno == ENOMEM) return refuse_memory(ctx, path);
  return fail(ctx, "cannot %s %s: %s", action, path, strerror(errno));
}

static int64_t read_file(const Source *source, void *to, int64_t size) {
  size_t got = fread(to, 1, (size_t)size, source->stream);
  if (!ferror(source->stream)) return (int64_t)got;
  refuse_errno(source->ctx, "read", source->name);
  return -1;
}

bool open_stream(Context *ctx, const char *path, Source *source) {
  FILE *file = fopen(path, "rbe");
  if (!file) return refuse_errno(ctx, "open", path), false;
  struct stat status;
  bool has_size = fstat(fileno(file), &status) == 0 && S_ISREG(status.st_mode);
  *source = (Source){ctx, path, read_file, file, has_size ? status.st_size : UNKNOWN_SIZE};
  return true;
}

// It looks first, since opening a pipe waits for a writer.
bool open_source(Context *ctx, const char *path, Source *source) {
  struct stat status;
  if (stat(path, &status) == 0 && !S_ISREG(status.st_mode)) {
    return fail(ctx, "cannot read %s: %s", path,
                S_ISDIR(status.st_mode) ? strerror(EISDIR) : "it is not a regular file");
  }
  return open_stream(ctx, path, source);
}

void close_source(const Source *source) {
  if (source->size == UNKNOWN_SIZE) forbid_retry(source->ctx);
  fclose(source->stream);
}

int64_t count_bytes(const Source *source, int64_t most) {
  char piece[BUFSIZ];
  int64_t count = 0;
  while (count <= most) {
    int64_t got = take_interrupt(source->ctx) ? -1 : source->read(source, piece, sizeof piece);
    if (got <= 0) return got < 0 ? -1 : count;
    count += got;
  }
  return count;
}

static double limit_on(int resource) {
  struct rlimit limit;
  return getrlimit(resource, &limit) == 0 ? (double)limit.rlim_cur : INFINITY;
}

bool check_unpacked_size(Context *ctx, const char *path, double size) {
  double memory = (double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE);
  double allowed = fmin(limit_on(RLIMIT_AS), limit_on(RLIMIT_DATA));
  return size <= fmin(memory, allowed) ||
         fail(ctx, "%s unpacks to %.2f GB, and %s %.2f GB of memory", path, size / 1e9,
              allowed < memory ? "this process may use" : "this machine has",
              fmin(memory, allowed) / 1e9);
}

bool read_header_bytes(const Source *source, void *to, int64_t size) {
  return source->read(source, to, size) == size ||
         fail(source->ctx, "%s is truncated: it ends within its header", source->name);
}

// What people find under a name that promises something else, by how it begins.
static const char *const impostors[][2] = {
    {"version ", "a Git LFS pointer; fetch the file with `git lfs pull`"},
    {"<!doc", "a web page"},
    {"<htm", "a web page"},
    {"PK\3\4", "a zip archive, as .npz, .pt and .xlsx files are"},
    {"\xff\xfe", "UTF-16 text; save it as UTF-8"},
    {"\xfe\xff", "UTF-16 text; save it as UTF-8"},
    {"\x93NUMPY", "a .npy file"},
    {"\x1f\x8b", "a gzipped file"},
};

bool refuse_format(const Source *source, const char *format, const void *start, size_t count) {
  Context *ctx = source->ctx;
  record_error(ctx, "%s is not %s file: it ", source->name, format);
  for (size_t i = 0; i < sizeof impostors / sizeof *impostors; i++) {
    size_t length = strlen(impostors[i][0]);
    if (length <= count && strncasecmp(start, impostors[i][0], length) == 0) {
      extend_error(ctx, "looks like %s", impostors[i][1]);
      return false;
    }
  }
  extend_error(ctx, count ? "starts with the bytes" : "is empty");
  for (size_t i = 0; i < count; i++) extend_error(ctx, " %02x", ((const uint8_t *)start)[i]);
  return false;
}
