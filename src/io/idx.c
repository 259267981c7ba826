#include "io/idx.h"

#include <endian.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>
#include <zlib.h>

#include "io/elements.h"

// 0 where the format has none.
static const uint8_t dtype_codes[DTYPE_COUNT] = {
    [DTYPE_UINT8] = 0x08, [DTYPE_INT8] = 0x09,    [DTYPE_INT16] = 0x0B,
    [DTYPE_INT32] = 0x0C, [DTYPE_FLOAT32] = 0x0D, [DTYPE_FLOAT64] = 0x0E,
};

typedef struct {
  uint8_t zeros[2], code, rank;
  uint32_t extents[MAX_RANK];
} Header;

static size_t size_of_header(int rank) {
  return offsetof(Header, extents) + (size_t)rank * sizeof(uint32_t);
}

// zlib closes the descriptor that it is given, so it gets one of its own. Sets `errno` on failure.
static gzFile open_gzip(FILE *file, const char *mode) {
  int descriptor = fcntl(fileno(file), F_DUPFD_CLOEXEC, 0);
  if (descriptor < 0) return NULL;
  gzFile stream = gzdopen(descriptor, mode);
  if (!stream) close(descriptor);
  return stream;
}

// zlib passes a file through that is not gzipped.
static int64_t read_gzip(const Source *source, void *to, int64_t size) {
  int got = gzread(source->stream, to, (unsigned)size);
  int status;
  gzerror(source->stream, &status);
  if (status == Z_OK) return got;
  if (status == Z_ERRNO) {
    refuse_errno(source->ctx, "read", source->name);
  } else if (status == Z_MEM_ERROR) {
    refuse_memory(source->ctx, source->name);
  } else if (status == Z_BUF_ERROR) {
    record_error(source->ctx, "%s is truncated: its gzip stream ends early", source->name);
  } else {
    record_error(source->ctx, "%s has a damaged gzip stream: %s", source->name, zError(status));
  }
  return -1;
}

static bool read_header(const Source *source, Layout *layout) {
  Header header;
  if (!read_header_bytes(source, &header, offsetof(Header, extents))) return false;
  const uint8_t *code = header.code ? memchr(dtype_codes, header.code, DTYPE_COUNT) : NULL;
  if (header.zeros[0] != 0 || header.zeros[1] != 0 || !code) {
    return refuse_format(source, "an IDX", &header, offsetof(Header, extents));
  }
  if (header.rank > MAX_RANK) {
    return fail(source->ctx, "%s has %d dimensions, and a tensor at most %d", source->name,
                header.rank, MAX_RANK);
  }
  if (!read_header_bytes(source, header.extents, header.rank * (int64_t)sizeof(uint32_t))) {
    return false;
  }
  *layout = (Layout){.dtype = (DType)(code - dtype_codes), .shape.ndim = header.rank};
  for (int d = 0; d < header.rank; d++) layout->shape.dims[d] = be32toh(header.extents[d]);
  layout_make_row_major(layout);
  return true;
}

// Refuses a header that the file does not honour, before much is allocated for it.
static bool check_plausible(const Source *source, const Layout *layout, int64_t file_size) {
  int64_t size = size_in_bytes(layout->dtype, &layout->shape);
  if (file_size == UNKNOWN_SIZE) {
    return check_unpacked_size(source->ctx, source->name, (double)size);
  }
  if (gzdirect(source->stream)) return check_room(source, layout, file_size);
  if (size / TRUSTED_COMPRESSION <= file_size) return true;
  if (size / MAX_COMPRESSION > file_size) return check_room(source, layout, 0);
  return check_unpacked_size(source->ctx, source->name, (double)size) &&
         check_room(source, layout, count_bytes(source, size)) &&
         (gzseek(source->stream, (z_off_t)size_of_header(layout->shape.ndim), SEEK_SET) >= 0 ||
          refuse_errno(source->ctx, "read", source->name));
}

static Tensor *read_contents(const Source *file) {
  Source source = {file->ctx, file->name, read_gzip, open_gzip(file->stream, "rb"), UNKNOWN_SIZE};
  if (!source.stream) return refuse_errno(file->ctx, "open", file->name), NULL;
  gzbuffer(source.stream, PIECE_SIZE / 4);
  Layout layout = {0};
  Tensor *tensor = NULL;
  if (read_header(&source, &layout) && check_plausible(&source, &layout, file->size)) {
    tensor = read_tensor(&source, &layout, HIGH_BYTE_FIRST);
  }
  if (tensor && !check_ended(&source, &layout)) tensor = NULL;
  gzclose(source.stream);
  return tensor;
}

Tensor *read_idx(Context *ctx, const char *path) {
  Source file;
  if (!open_stream(ctx, path, &file)) return NULL;
  Tensor *tensor = read_contents(&file);
  close_source(&file);
  return tensor;
}

static bool compose_header(Context *ctx, const Tensor *tensor, Header *header) {
  *header = (Header){.code = dtype_codes[tensor->dtype], .rank = (uint8_t)tensor->ndim};
  if (!header->code) {
    return fail(ctx,
                "an IDX file cannot hold %s; convert to uint8, int8, int16, int32, float32 or "
                "float64, or save as .safetensors",
                dtype_name(tensor->dtype));
  }
  for (int d = 0; d < tensor->ndim; d++) {
    if (tensor->shape[d] > UINT32_MAX) {
      return fail(ctx, "an IDX file cannot hold the shape %s: its sizes have 32 bits",
                  tensor_shape_text(tensor).text);
    }
    header->extents[d] = htobe32((uint32_t)tensor->shape[d]);
  }
  return true;
}

static bool write_gzip(const Output *output, gzFile file, const void *bytes, int64_t size) {
  return gzwrite(file, bytes, (unsigned)size) == size || refuse_output(output);
}

static bool write_contents(const Output *output, const Header *header, const Tensor *tensor,
                           bool is_gzipped) {
  void *piece = scope_allocate(output->ctx, PIECE_SIZE, 1);
  if (!piece) return false;
  gzFile file = open_gzip(output->file, is_gzipped ? "wb" : "wbT");
  if (!file) return refuse_output(output);
  Pieces pieces = {output->ctx, tensor, HIGH_BYTE_FIRST, 0};
  bool ok = write_gzip(output, file, header, (int64_t)size_of_header(tensor->ndim));
  while (ok && pieces.done < tensor->numel) {
    int64_t size = next_piece(&pieces, piece);
    ok = size >= 0 && write_gzip(output, file, piece, size);
  }
  return gzclose(file) == Z_OK ? ok : refuse_output(output);
}

bool write_idx(Context *ctx, const char *path, const Tensor *tensor, bool is_gzipped) {
  Header header;
  Output output;
  return compose_header(ctx, tensor, &header) && open_output(ctx, path, &output) &&
         close_output(&output, write_contents(&output, &header, tensor, is_gzipped));
}
