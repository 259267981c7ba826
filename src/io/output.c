#include "io/output.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <string.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <unistd.h>

bool refuse_output(const Output *output) {
  return fail(output->ctx, "cannot write %s: %s", output->path, strerror(errno));
}

// Makes `path` name what `name` does when seen from the folder of `path`.
static bool move_to_sibling(char *path, const char *name) {
  const char *slash = strrchr(path, '/');
  size_t kept = slash && name[0] != '/' ? (size_t)(slash - path) + 1 : 0;
  errno = ENAMETOOLONG;
  return (size_t)snprintf(path + kept, PATH_MAX - kept, "%s", name) < PATH_MAX - kept;
}

// Unlike realpath, this follows a link to a file that does not exist yet.
static bool find_target(Output *output) {
  enum { MAX_LINKS = 40 };
  char link[PATH_MAX];
  if (!move_to_sibling(output->target, output->path)) return false;
  for (int i = 0; i < MAX_LINKS; i++) {
    ssize_t length = readlink(output->target, link, sizeof link - 1);
    if (length < 0) return errno == EINVAL || errno == ENOENT;
    link[length] = '\0';
    if (!move_to_sibling(output->target, link)) return false;
  }
  errno = ELOOP;
  return false;
}

// Only root may give a file away, and some file systems have no owners or modes, so this may fail.
static bool inherit_access(int descriptor, const struct stat *old) {
  bool has_group = fchown(descriptor, old->st_uid, old->st_gid) == 0 ||
                   fchown(descriptor, (uid_t)-1, old->st_gid) == 0;
  return fchmod(descriptor, old->st_mode & ACCESSPERMS) == 0 && has_group;
}

// Not by mkstemp, whose files ignore the umask.
static FILE *create_temporary(Output *output, const struct stat *old) {
  uint64_t number;
  char name[32];
  if (!find_target(output) || getentropy(&number, sizeof number) != 0) return NULL;
  snprintf(name, sizeof name, ".wick-%016" PRIx64 ".tmp", number);
  memcpy(output->temporary, output->target, PATH_MAX);
  if (!move_to_sibling(output->temporary, name)) return NULL;
  mode_t mode = old ? S_IRUSR | S_IWUSR : DEFFILEMODE;
  int descriptor = open(output->temporary, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
  if (descriptor < 0) return NULL;
  if (old) inherit_access(descriptor, old);
  FILE *file = fdopen(descriptor, "wb");
  if (!file) {
    close(descriptor);
    unlink(output->temporary);
  }
  return file;
}

bool open_output(Context *ctx, const char *path, Output *output) {
  *output = (Output){.ctx = ctx, .path = path};
  struct stat old;
  if (stat(path, &old) != 0) {
    output->file = create_temporary(output, NULL);
  } else if (!S_ISREG(old.st_mode)) {
    output->file = fopen(path, "wbe");
  } else if (access(path, W_OK) == 0) { // renaming would replace a read-only file
    output->file = create_temporary(output, &old);
  }
  return output->file || refuse_output(output);
}

bool write_bytes(const Output *output, const void *bytes, size_t size) {
  return fwrite(bytes, 1, size, output->file) == size || refuse_output(output);
}

// The file is in place by now, so a folder that cannot be synced is no reason to report a failure.
static void sync_folder(Output *output) {
  if (!move_to_sibling(output->target, ".")) return;
  int folder = open(output->target, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  if (folder < 0) return;
  fsync(folder);
  close(folder);
}

bool close_output(Output *output, bool is_whole) {
  bool replaces = output->temporary[0] != '\0';
  bool ok = is_whole;
  if (ok && replaces && (fflush(output->file) != 0 || fsync(fileno(output->file)) != 0)) {
    ok = refuse_output(output);
  }
  if (fclose(output->file) != 0) ok = refuse_output(output);
  if (!replaces) return ok;
  if (ok && rename(output->temporary, output->target) != 0) ok = refuse_output(output);
  if (ok) {
    sync_folder(output);
  } else {
    unlink(output->temporary);
  }
  return ok;
}
