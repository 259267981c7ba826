#include <string.h>
#include <zip.h>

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

static int64_t read_member(const Source *source, void *to, int64_t size) {
  int64_t done = 0;
  while (done < size) {
    int64_t got = zip_fread(source->stream, (char *)to + done, (zip_uint64_t)(size - done));
    if (got == 0) break;
    if (got < 0) {
      refuse_damaged(source->ctx, source->name, zip_file_strerror(source->stream));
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
  return stream || fail(ctx, "cannot read %s: %s", member->name, zip_strerror(archive->zip));
}

static bool ends_with(const char *text, const char *end) {
  return strlen(text) >= strlen(end) && strcmp(text + strlen(text) - strlen(end), end) == 0;
}

// What archivers add beside the files that they are given.
static bool is_clutter(const char *name) {
  return ends_with(name, "/") || strncmp(name, "__MACOSX/", strlen("__MACOSX/")) == 0;
}

// What is wrong with a member's record in the directory, if anything.
static const char *fault_of(const Archive *archive, const zip_stat_t *stat) {
  if (!ends_with(stat->name, suffix)) return "is not a .npy file";
  if (zip_name_locate(archive->zip, stat->name, 0) != (zip_int64_t)stat->index) {
    return "is there twice";
  }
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
      return refuse_damaged(file->ctx, file->name, zip_strerror(archive->zip));
    }
    if (is_clutter(stat->name)) continue;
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

static bool check_signature(const Source *file) {
  char start[8];
  return read_header_bytes(file, start, sizeof start) &&
         (memcmp(start, "PK", 2) == 0 || refuse_format(file, "a .npz", start, sizeof start));
}

static zip_t *open_zip(const Source *file) {
  int code;
  zip_t *zip = zip_open(file->name, ZIP_RDONLY, &code);
  if (zip) return zip;
  if (code == ZIP_ER_NOZIP) {
    return fail(file->ctx, "%s is truncated: the directory at its end is missing", file->name);
  }
  zip_error_t error;
  zip_error_init_with_code(&error, code);
  refuse_damaged(file->ctx, file->name, zip_error_strerror(&error));
  zip_error_fini(&error);
  return NULL;
}

bool read_npz(Context *ctx, const char *path, NamedList *tensors, bool *is_pickled) {
  Source file;
  if (!open_source(ctx, path, &file)) return false;
  bool is_zip = check_signature(&file);
  fclose(file.stream);
  Archive archive = {.file = &file, .is_pickled = is_pickled};
  archive.zip = is_zip ? open_zip(&file) : NULL;
  if (!archive.zip) return false;
  bool ok = list_members(&archive) && read_members(&archive, tensors);
  zip_discard(archive.zip);
  return ok;
}
