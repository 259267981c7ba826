#include <errno.h>
#include <string.h>

#include "io/archive.h"
#include "io/npz.h"

static const char suffix[] = ".npy";

typedef struct {
  const Source *file;
  zip_t *zip;
  zip_stat_t *members;
  int64_t count;
  bool *is_pickled;
} Archive;

// A member that is open for reading.
typedef struct {
  Source source;
  char name[MAX_ERROR_LENGTH];
} Member;

static bool refuse_damaged(Context *ctx, const char *name, const char *fault) {
  return fail(ctx, "%s is damaged: %s", name, fault);
}

static bool refuse_zip(Context *ctx, const char *name, zip_error_t *error) {
  int code = zip_error_code_zip(error);
  if (code == ZIP_ER_MEMORY) return refuse_memory(ctx, name);
  if (code == ZIP_ER_NOZIP) {
    return fail(ctx, "%s is truncated: the directory at its end is missing", name);
  }
  errno = zip_error_code_system(error);
  if (code == ZIP_ER_READ && errno != 0) return refuse_errno(ctx, "read", name);
  return refuse_damaged(ctx, name, zip_error_strerror(error));
}

static int64_t read_member(const Source *source, void *to, int64_t size) {
  int64_t done = 0;
  while (done < size) {
    int64_t got = zip_fread(source->stream, (char *)to + done, (zip_uint64_t)(size - done));
    if (got == 0) break;
    if (got < 0) {
      refuse_zip(source->ctx, source->name, zip_file_get_error(source->stream));
      return -1;
    }
    done += got;
  }
  return done;
}

static bool open_member(const Archive *archive, const zip_stat_t *stat, Member *member) {
  Context *ctx = archive->file->ctx;
  snprintf(member->name, sizeof member->name, "'%.200s' in %s", stat->name, archive->file->name);
  zip_file_t *stream = zip_fopen_index(archive->zip, stat->index, 0);
  member->source = (Source){ctx, member->name, read_member, stream, (int64_t)stat->size};
  return stream || refuse_zip(ctx, member->name, zip_get_error(archive->zip));
}

static bool ends_with(const char *text, const char *end) {
  return strlen(text) >= strlen(end) && strcmp(text + strlen(text) - strlen(end), end) == 0;
}

// What is wrong with a member's record in the directory, if anything.
static const char *fault_of(const Archive *archive, const zip_stat_t *stat) {
  if (!ends_with(stat->name, suffix)) return "is not a .npy file";
  if (zip_name_locate(archive->zip, stat->name, 0) != (zip_int64_t)stat->index) {
    return "is there twice";
  }
  if (stat->encryption_method != ZIP_EM_NONE) return "is encrypted";
  if (stat->comp_method != ZIP_CM_STORE && stat->comp_method != ZIP_CM_DEFLATE) {
    return "is compressed by another method than deflate";
  }
  double most = (double)stat->comp_size * (stat->comp_method == ZIP_CM_STORE ? 1 : MAX_COMPRESSION);
  return (double)stat->size > most ? "announces more bytes than its data can hold" : NULL;
}

// Members that share their data could unpack to any size, and so add up to more than the file.
static bool list_members(Archive *archive) {
  const Source *file = archive->file;
  int64_t total = zip_get_num_entries(archive->zip, 0);
  archive->members = scope_allocate(file->ctx, total, sizeof(zip_stat_t));
  if (!archive->members) return false;
  double packed = 0;
  double unpacked = 0;
  for (int64_t i = 0; i < total; i++) {
    zip_stat_t *stat = &archive->members[archive->count];
    if (zip_stat_index(archive->zip, (zip_uint64_t)i, 0, stat) != 0) {
      return refuse_zip(file->ctx, file->name, zip_get_error(archive->zip));
    }
    if (ends_with(stat->name, "/") || is_from_macos(stat->name)) continue;
    const char *fault = fault_of(archive, stat);
    if (fault) return fail(file->ctx, "'%.200s' in %s %s", stat->name, file->name, fault);
    packed += (double)stat->comp_size;
    unpacked += (double)stat->size;
    archive->count++;
  }
  if (packed > (double)file->size) {
    return refuse_damaged(file->ctx, file->name, "its members announce more bytes than it has");
  }
  return check_unpacked_size(file->ctx, file->name, unpacked);
}

static bool check_member(const Archive *archive, const zip_stat_t *stat) {
  Member member;
  if (!open_member(archive, stat, &member)) return false;
  const Source *source = &member.source;
  NpyArray array;
  bool ok = read_npy_header(source, &array, archive->is_pickled);
  if (ok && stat->size / TRUSTED_COMPRESSION > stat->comp_size) {
    ok = check_exact_room(source, &array.layout, count_bytes(source, source->size));
  }
  zip_fclose(source->stream);
  return ok;
}

static bool read_members(const Archive *archive, NamedList *tensors) {
  Context *ctx = archive->file->ctx;
  for (int64_t i = 0; i < archive->count; i++) {
    if (!check_member(archive, &archive->members[i])) return false;
  }
  *tensors = named_list_new(ctx, archive->count);
  for (int64_t i = 0; tensors->items && i < archive->count; i++) {
    const char *name = archive->members[i].name;
    Member member;
    if (!open_member(archive, &archive->members[i], &member)) return false;
    Tensor *tensor = read_npy_from(&member.source, archive->is_pickled);
    zip_fclose(member.source.stream);
    if (!add_named(ctx, tensors, name, strlen(name) - strlen(suffix), tensor)) return false;
  }
  return tensors->items != NULL;
}

static bool check_signature(const Source *file, bool *has_members) {
  char start[8];
  if (!read_header_bytes(file, start, sizeof start)) return false;
  *has_members = memcmp(start, "PK\3\4", 4) == 0;
  return memcmp(start, "PK", 2) == 0 || refuse_format(file, "a .npz", start, sizeof start);
}

// Takes over the stream.
static zip_t *open_zip(const Source *file) {
  zip_error_t error;
  zip_error_init(&error);
  rewind(file->stream);
  zip_source_t *source = zip_source_filep_create(file->stream, 0, file->size, &error);
  if (!source) close_source(file);
  errno = 0; // libzip reports a lack of memory for the directory as a lack of one
  zip_t *zip = open_archive(source, ZIP_RDONLY, &error);
  if (!zip && errno == ENOMEM) zip_error_set(&error, ZIP_ER_MEMORY, 0);
  if (!zip) refuse_zip(file->ctx, file->name, &error);
  zip_error_fini(&error);
  return zip;
}

// libzip takes any bytes near the end for the directory if they look like one. In a file that has
// lost its own, a few elements of a tensor can pass for an empty one.
static bool check_found_members(const Archive *archive) {
  const Source *file = archive->file;
  return zip_get_num_entries(archive->zip, 0) > 0 ||
         refuse_damaged(file->ctx, file->name, "the directory of its members is missing");
}

bool read_npz(Context *ctx, const char *path, NamedList *tensors, bool *is_pickled) {
  Source file;
  bool has_members;
  if (!open_source(ctx, path, &file)) return false;
  if (!check_signature(&file, &has_members)) return close_source(&file), false;
  Archive archive = {.file = &file, .zip = open_zip(&file), .is_pickled = is_pickled};
  if (!archive.zip) return false;
  bool ok = (!has_members || check_found_members(&archive)) && list_members(&archive) &&
            read_members(&archive, tensors);
  zip_discard(archive.zip);
  return ok;
}
