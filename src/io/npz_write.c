// libzip pulls each member from one callback, and pushes the archive to another. So no member is
// ever whole in memory, and the file is saved as every other is.
#include <errno.h>
#include <string.h>
#include <time.h>

#include "io/archive.h"
#include "io/npz.h"

enum { MAX_NAME_SIZE = UINT16_MAX - sizeof ".npy" };

// libzip reads one member at a time, so they share a buffer.
typedef struct {
  const Output *output;
  char *piece;
  int64_t piece_size, piece_used;
  time_t time;
} Writer;

typedef struct {
  Writer *writer;
  Pieces pieces;
} Member;

// The cause of a failure is in the context by the time that libzip asks for one.
static zip_int64_t give_error(void *data, zip_uint64_t size, int code, int system_code) {
  zip_error_t error = {.zip_err = code, .sys_err = system_code};
  return zip_error_to_data(&error, data, size);
}

static zip_int64_t open_member(Member *member) {
  NpyHeader header;
  if (!compose_npy_header(member->pieces.ctx, member->pieces.tensor, &header)) return -1;
  Writer *writer = member->writer;
  memcpy(writer->piece, header.bytes, header.size);
  writer->piece_size = (int64_t)header.size;
  writer->piece_used = member->pieces.done = 0;
  return 0;
}

static zip_int64_t read_member(Member *member, void *to, int64_t wanted) {
  Writer *writer = member->writer;
  if (writer->piece_used == writer->piece_size) {
    int64_t size = next_piece(&member->pieces, writer->piece);
    if (size < 0) return -1;
    writer->piece_size = size;
    writer->piece_used = 0;
  }
  int64_t size = min_int64(wanted, writer->piece_size - writer->piece_used);
  memcpy(to, writer->piece + writer->piece_used, (size_t)size);
  writer->piece_used += size;
  return size;
}

// By the size, libzip knows whether the member needs zip64.
static zip_int64_t describe_member(const Member *member, zip_stat_t *stat) {
  const Tensor *tensor = member->pieces.tensor;
  NpyHeader header;
  if (!compose_npy_header(member->pieces.ctx, tensor, &header)) return -1;
  stat->size = header.size + (size_t)(tensor->numel * dtype_size(tensor->dtype));
  stat->mtime = member->writer->time;
  stat->valid |= ZIP_STAT_SIZE | ZIP_STAT_MTIME;
  return sizeof *stat;
}

static zip_int64_t serve_member(void *member, void *data, zip_uint64_t size,
                                zip_source_cmd_t command) {
  switch (command) {
  case ZIP_SOURCE_SUPPORTS: return ZIP_SOURCE_SUPPORTS_READABLE;
  case ZIP_SOURCE_STAT: return describe_member(member, data);
  case ZIP_SOURCE_OPEN: return open_member(member);
  case ZIP_SOURCE_READ: return read_member(member, data, (int64_t)size);
  case ZIP_SOURCE_ERROR: return give_error(data, size, ZIP_ER_READ, EIO);
  default: return 0;
  }
}

static zip_int64_t seek_archive(const Output *output, const zip_source_args_seek_t *to) {
  return fseeko(output->file, to->offset, to->whence) == 0 || refuse_output(output) ? 0 : -1;
}

// libzip makes a new archive where asking for the old one's size fails with ENOENT.
static zip_int64_t serve_archive(void *writer, void *data, zip_uint64_t size,
                                 zip_source_cmd_t command) {
  const Output *output = ((Writer *)writer)->output;
  switch (command) {
  case ZIP_SOURCE_SUPPORTS: return ZIP_SOURCE_SUPPORTS_WRITABLE;
  case ZIP_SOURCE_STAT: return -1;
  case ZIP_SOURCE_ERROR: return give_error(data, size, ZIP_ER_READ, ENOENT);
  case ZIP_SOURCE_WRITE: return write_bytes(output, data, size) ? (zip_int64_t)size : -1;
  case ZIP_SOURCE_SEEK_WRITE: return seek_archive(output, data);
  case ZIP_SOURCE_TELL_WRITE: return ftello(output->file);
  default: return 0;
  }
}

// libzip sets no error for one of its allocations.
static bool refuse_zip(const Output *output, zip_error_t *error) {
  int code = zip_error_code_zip(error);
  if (code == ZIP_ER_MEMORY || code == ZIP_ER_OK) return refuse_memory(output->ctx, output->path);
  return fail(output->ctx, "cannot write %s: %s", output->path, zip_error_strerror(error));
}

static bool add_member(zip_t *zip, Writer *writer, const Named *named) {
  Context *ctx = writer->output->ctx;
  size_t size = strlen(named->name) + sizeof ".npy";
  char *name = scope_allocate(ctx, (int64_t)size, 1);
  Member *member = scope_allocate(ctx, 1, sizeof *member);
  if (!name || !member) return false;
  snprintf(name, size, "%s.npy", named->name);
  *member = (Member){writer, {ctx, named->tensor, LOW_BYTE_FIRST, 0}};
  zip_source_t *source = zip_source_function(zip, serve_member, member);
  zip_int64_t index = source ? zip_file_add(zip, name, source, ZIP_FL_ENC_UTF_8) : -1;
  if (index < 0) zip_source_free(source);
  return (index >= 0 && zip_set_file_compression(zip, (zip_uint64_t)index, ZIP_CM_STORE, 0) == 0) ||
         refuse_zip(writer->output, zip_get_error(zip));
}

static zip_t *create_zip(Writer *writer) {
  zip_error_t error;
  zip_error_init(&error);
  zip_source_t *source = zip_source_function_create(serve_archive, writer, &error);
  zip_t *zip = open_archive(source, ZIP_CREATE, &error);
  if (!zip) refuse_zip(writer->output, &error);
  zip_error_fini(&error);
  return zip;
}

// Early in 1980, where zip's calendar begins, and by the local clock, as zip has it. So the same
// tensors give the same file at any time and place.
static time_t member_time(void) {
  return mktime(&(struct tm){.tm_year = 80, .tm_mday = 2, .tm_hour = 12, .tm_isdst = -1});
}

static bool write_archive(const Output *output, NamedList tensors) {
  static const char empty_archive[22] = "PK\5\6"; // which libzip declines to write
  if (tensors.count == 0) return write_bytes(output, empty_archive, sizeof empty_archive);
  if (ftello(output->file) < 0) return refuse_output(output);
  Writer writer = {.output = output, .time = member_time()};
  writer.piece = scope_allocate(output->ctx, PIECE_SIZE, 1);
  zip_t *zip = writer.piece ? create_zip(&writer) : NULL;
  if (!zip) return false;
  bool ok = true;
  for (int64_t i = 0; ok && i < tensors.count; i++) {
    ok = add_member(zip, &writer, &tensors.items[i]);
  }
  ok = ok && (zip_close(zip) == 0 || refuse_zip(output, zip_get_error(zip)));
  if (!ok) zip_discard(zip);
  return ok && !output->ctx->has_failed;
}

static bool check_name(Context *ctx, const char *name) {
  if (strlen(name) > MAX_NAME_SIZE) {
    return fail(ctx, "'%.40s...' is too long a name for .npz: the limit is %d bytes", name,
                MAX_NAME_SIZE);
  }
  bool has_control = false;
  for (const char *at = name; *at; at++) {
    has_control |= (uint8_t)*at < ' ' && !strchr("\t\r\n", *at);
  }
  if (!has_control && !is_from_macos(name)) return true;
  return fail(ctx, "'%.200s' cannot be a name in a .npz file, as %s; save as .safetensors", name,
              has_control ? "it has a control character" : "readers pass over that folder");
}

bool write_npz(Context *ctx, const char *path, NamedList tensors) {
  for (int64_t i = 0; i < tensors.count; i++) {
    NpyHeader header;
    if (!check_name(ctx, tensors.items[i].name)) return false;
    if (!compose_npy_header(ctx, tensors.items[i].tensor, &header)) {
      extend_error(ctx, " (the tensor is '%.200s')", tensors.items[i].name);
      return false;
    }
  }
  Output output;
  return open_output(ctx, path, &output) && close_output(&output, write_archive(&output, tensors));
}
