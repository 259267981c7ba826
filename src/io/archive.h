// What reading and writing a zip archive share.
#ifndef WICK_IO_ARCHIVE_H
#define WICK_IO_ARCHIVE_H

#include <stdbool.h>
#include <zip.h>

// Takes over the source, which may be NULL after an error, even if it fails.
zip_t *open_archive(zip_source_t *source, int flags, zip_error_t *error);

// Whether a member is in the folder that macOS adds to an archive, which holds no tensors.
bool is_from_macos(const char *name);

#endif
