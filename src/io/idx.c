#include "io/idx.h"

#include <endian.h>
#include <errno.h>
#include <inttypes.h>
#include <string.h>
#include <sys/stat.h>
#include <zlib.h>

// Deflate cannot expand its input by more than this factor.
enum { MAX_COMPRESSION = 1032, PIECE_SIZE = 1 << 18 };

typedef struct {
  Context *ctx;
  const char *path;
  gzFile file; // zlib passes a file through that is not gzipped
} Reader;

// The bytes read, which are fewer than asked for only at the end; negative after an error.
static int read_bytes(const Reader *reader, void *to, int size) {
  int got = gzread(reader->file, to, (unsigned)size);
  int status;
  gzerror(reader->file, &status);
  if (status == Z_OK) return got;
  if (status == Z_ERRNO) {
    record_error(reader->ctx, "cannot read %s: %s", reader->path, strerror(errno));
  } else if (status == Z_BUF_ERROR) {
    record_error(reader->ctx, "%s is truncated: its gzip stream ends early", reader->path);
  } else {
    record_error(reader->ctx, "%s has a damaged gzip stream: %s", reader->path, zError(status));
  }
  return -1;
}

static bool read_header_bytes(const Reader *reader, void *to, int size) {
  return read_bytes(reader, to, size) == size ||
         fail(reader->ctx, "%s is truncated: it ends within its header", reader->path);
}

static DType dtype_for_code(uint8_t code) {
  switch (code) {
  case 0x08: return DTYPE_UINT8;
  case 0x09: return DTYPE_INT8;
  case 0x0B: return DTYPE_INT16;
  case 0x0C: return DTYPE_INT32;
  case 0x0D: return DTYPE_FLOAT32;
  case 0x0E: return DTYPE_FLOAT64;
  default: return DTYPE_COUNT;
  }
}

static bool read_header(const Reader *reader, DType *dtype, Shape *shape) {
  uint8_t magic[4];
  if (!read_header_bytes(reader, magic, sizeof magic)) return false;
  *dtype = dtype_for_code(magic[2]);
  if (magic[0] != 0 || magic[1] != 0 || *dtype == DTYPE_COUNT) {
    return fail(reader->ctx, "%s is not an IDX file: it starts with the bytes %02x %02x %02x %02x",
                reader->path, magic[0], magic[1], magic[2], magic[3]);
  }
  if (magic[3] > MAX_RANK) {
    return fail(reader->ctx, "%s has %d dimensions, and a tensor at most %d", reader->path,
                magic[3], MAX_RANK);
  }
  shape->ndim = magic[3];
  for (int d = 0; d < shape->ndim; d++) {
    uint32_t extent;
    if (!read_header_bytes(reader, &extent, sizeof extent)) return false;
    shape->dims[d] = be32toh(extent);
  }
  return true;
}

static bool refuse_truncated(const Reader *reader, DType dtype, const Shape *shape) {
  return fail(reader->ctx,
              "%s is truncated: it is too short for the %s %s tensor that its header announces",
              reader->path, shape_text(shape).text, dtype_name(dtype));
}

// Refuses a header that the file cannot possibly honour, before anything is allocated for it.
static bool check_plausible(const Reader *reader, DType dtype, const Shape *shape) {
  struct stat status;
  if (stat(reader->path, &status) != 0 || !S_ISREG(status.st_mode)) return true;
  double announced = (double)dtype_size(dtype);
  for (int d = 0; d < shape->ndim; d++) announced *= (double)shape->dims[d];
  double most = (double)status.st_size * (gzdirect(reader->file) ? 1 : MAX_COMPRESSION);
  return announced <= most || refuse_truncated(reader, dtype, shape);
}

static void to_host_order(void *elements, int64_t count, int64_t size) {
  uint16_t *shorts = elements;
  uint32_t *words = elements;
  uint64_t *longs = elements;
  for (int64_t i = 0; size == 2 && i < count; i++) shorts[i] = be16toh(shorts[i]);
  for (int64_t i = 0; size == 4 && i < count; i++) words[i] = be32toh(words[i]);
  for (int64_t i = 0; size == 8 && i < count; i++) longs[i] = be64toh(longs[i]);
}

static bool read_elements_into(const Reader *reader, const Tensor *tensor) {
  Context *ctx = reader->ctx;
  Shape shape = tensor_shape(tensor);
  int64_t size = dtype_size(tensor->dtype);
  int64_t total = tensor->numel * size;
  void *piece = scope_allocate(ctx, PIECE_SIZE, 1);
  if (!piece) return false;
  for (int64_t done = 0; done < total; done += PIECE_SIZE) {
    int wanted = (int)min_int64(PIECE_SIZE, total - done);
    if (read_bytes(reader, piece, wanted) != wanted) {
      return refuse_truncated(reader, tensor->dtype, &shape);
    }
    to_host_order(piece, wanted / size, size);
    if (!tensor->backend->upload(ctx, tensor->storage, (size_t)done, piece, (size_t)wanted)) {
      return false;
    }
  }
  // Reading on to the end also has zlib verify its checksum.
  return read_bytes(reader, piece, 1) == 0 ||
         fail(ctx, "%s has more data than the %s %s tensor that its header announces", reader->path,
              shape_text(&shape).text, dtype_name(tensor->dtype));
}

Tensor *read_idx(Context *ctx, const char *path) {
  Reader reader = {ctx, path, gzopen(path, "rbe")};
  if (!reader.file) return fail(ctx, "cannot open %s: %s", path, strerror(errno));
  gzbuffer(reader.file, PIECE_SIZE / 4);
  DType dtype;
  Shape shape;
  Tensor *tensor = NULL;
  if (read_header(&reader, &dtype, &shape) && check_plausible(&reader, dtype, &shape)) {
    tensor = tensor_empty(ctx, ctx->default_backend, dtype, &shape);
  }
  if (tensor && !read_elements_into(&reader, tensor)) tensor = NULL;
  gzclose(reader.file);
  return tensor;
}
