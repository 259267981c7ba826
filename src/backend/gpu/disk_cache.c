// A file holds the binary, the whole source, and the CRC-32 of the binary.
#include "backend/gpu/disk_cache.h"

#include <fcntl.h>
#include <limits.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

enum { MOST_BYTES = 1 << 28 };

static bool find_path(const char *source, const char *suffix, char path[PATH_MAX]) {
  const char *cache = secure_getenv("XDG_CACHE_HOME"), *home = secure_getenv("HOME");
  bool has_cache = cache && *cache == '/';
  if (!has_cache && !(home && *home == '/')) return false;
  const Bytef *bytes = (const Bytef *)source;
  int length = snprintf(path, PATH_MAX, "%s%s/wick/kernels/%08lx%08lx%s", has_cache ? cache : home,
                        has_cache ? "" : "/.cache", crc32_z(0, bytes, strlen(source)),
                        adler32_z(1, bytes, strlen(source)), suffix);
  return length < PATH_MAX;
}

// A kernel is code, so one that another user has left is not trusted.
static char *read_own_file(const char *path, size_t *size) {
  int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  if (file < 0) return NULL;
  struct stat status;
  bool is_fit = fstat(file, &status) == 0 && status.st_uid == geteuid() && status.st_size > 0 &&
                status.st_size < MOST_BYTES;
  *size = is_fit ? (size_t)status.st_size : 0;
  char *bytes = is_fit ? malloc(*size) : NULL;
  if (bytes && read(file, bytes, *size) != status.st_size) {
    free(bytes);
    bytes = NULL;
  }
  close(file);
  return bytes;
}

static uint32_t checksum_of(const void *binary, size_t size) { return crc32_z(0, binary, size); }

void *disk_cache_find(const char *source, size_t *size) {
  char path[PATH_MAX];
  size_t total, length = strlen(source);
  char *bytes = find_path(source, "", path) ? read_own_file(path, &total) : NULL;
  if (bytes && total > length + sizeof(uint32_t)) {
    *size = total - length - sizeof(uint32_t);
    uint32_t checksum = checksum_of(bytes, *size);
    if (memcmp(bytes + *size, source, length) == 0 &&
        memcmp(bytes + *size + length, &checksum, sizeof checksum) == 0) {
      return bytes;
    }
  }
  free(bytes);
  return NULL;
}

static void make_folders_of(char *path) {
  for (char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
    *slash = '\0';
    mkdir(path, S_IRWXU);
    *slash = '/';
  }
}

static bool write_all(int file, const void *bytes, size_t size) {
  return write(file, bytes, size) == (ssize_t)size;
}

void disk_cache_keep(const char *source, const void *binary, size_t size) {
  char path[PATH_MAX], draft[PATH_MAX];
  if (!find_path(source, "", path) || !find_path(source, ".XXXXXX", draft)) return;
  make_folders_of(path);
  int file = mkostemp(draft, O_CLOEXEC);
  if (file < 0) return;
  uint32_t checksum = checksum_of(binary, size);
  bool ok = write_all(file, binary, size) && write_all(file, source, strlen(source)) &&
            write_all(file, &checksum, sizeof checksum);
  if (close(file) != 0 || !ok || rename(draft, path) != 0) unlink(draft);
}
