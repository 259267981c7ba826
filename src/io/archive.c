#include "io/archive.h"

#include <pthread.h>
#include <string.h>

// In its first opening libzip sets two statics, without a lock. A thread that came between the two
// would find its archive read-only.
static void open_first_archive(void) {
  zip_source_t *source = zip_source_buffer_create(NULL, 0, 0, NULL);
  zip_t *zip = zip_open_from_source(source, ZIP_TRUNCATE, NULL);
  if (!zip) zip_source_free(source);
  zip_discard(zip);
}

zip_t *open_archive(zip_source_t *source, int flags, zip_error_t *error) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, open_first_archive);
  zip_t *zip = source ? zip_open_from_source(source, flags, error) : NULL;
  if (!zip) zip_source_free(source);
  return zip;
}

bool is_from_macos(const char *name) {
  return strncmp(name, "__MACOSX/", strlen("__MACOSX/")) == 0;
}
