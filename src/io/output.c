#include "io/output.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <string.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <unistd.h>

#include "io/source.h"

bool refuse_output(const Output *output) {
  return refuse_errno(output->ctx, "write", output->path);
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

typedef struct {
  char text[32];
} DescriptorPath;

static DescriptorPath path_of_descriptor(int descriptor) {
  DescriptorPath path;
  snprintf(path.text, sizeof path.text, "/proc/self/fd/%d", descriptor);
  return path;
}

// Gives -1 also where /proc is missing, through which alone the file could get a name.
static int create_nameless(const char *sibling, mode_t mode) {
  char folder[PATH_MAX];
  if (!move_to_sibling(memcpy(folder, sibling, PATH_MAX), ".")) return -1;
  int descriptor = open(folder, O_WRONLY | O_TMPFILE | O_CLOEXEC, mode);
  if (descriptor < 0 || access(path_of_descriptor(descriptor).text, F_OK) == 0) return descriptor;
  close(descriptor);
  return -1;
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
  int descriptor = create_nameless(output->target, mode);
  output->is_named = descriptor < 0;
  if (output->is_named) {
    descriptor = open(output->temporary, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
  }
  if (descriptor < 0) return NULL;
  if (old) inherit_access(descriptor, old);
  FILE *file = fdopen(descriptor, "wb");
  if (!file) {
    close(descriptor);
    if (output->is_named) unlink(output->temporary);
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

// A link cannot replace a file, hence the temporary name. A file system need not sync what has no
// name, and the second sync is short because the first has written the data.
static bool put_on_disk(Output *output) {
  int descriptor = fileno(output->file);
  if (fflush(output->file) != 0 || fsync(descriptor) != 0) return false;
  if (output->is_named) return true;
  output->is_named = linkat(AT_FDCWD, path_of_descriptor(descriptor).text, AT_FDCWD,
                            output->temporary, AT_SYMLINK_FOLLOW) == 0;
  return output->is_named && fsync(descriptor) == 0;
}

bool close_output(Output *output, bool is_whole) {
  bool replaces = output->temporary[0] != '\0';
  bool ok = is_whole && (!replaces || put_on_disk(output) || refuse_output(output));
  if (fclose(output->file) != 0) ok = refuse_output(output);
  if (!replaces) {
    forbid_retry(output->ctx); // a second try would repeat what has been written
    return ok;
  }
  if (ok && rename(output->temporary, output->target) != 0) ok = refuse_output(output);
  if (ok) {
    sync_folder(output);
  } else if (output->is_named) {
    unlink(output->temporary);
  }
  return ok;
}
