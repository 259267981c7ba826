// Bytes that are read in order: a file's, or those that a library unpacks from one.
#ifndef WICK_IO_SOURCE_H
#define WICK_IO_SOURCE_H

#include <stdio.h>

#include "core/context.h"

// The fuzz targets make it small, so that short inputs have several pieces.
#ifndef WICK_PIECE_SIZE
#define WICK_PIECE_SIZE (1 << 18)
#endif

enum {
  PIECE_SIZE = WICK_PIECE_SIZE,
  MAX_COMPRESSION = 1032, // deflate cannot expand its input by more
  // Data that claims to expand by more than this is counted before memory is set aside for it.
  TRUSTED_COMPRESSION = 4,
};

enum { UNKNOWN_SIZE = -1 };

typedef struct Source Source;

struct Source {
  Context *ctx;
  const char *name; // for messages
  // Gives the bytes read, which are fewer than asked for only at the end; -1 after an error.
  int64_t (*read)(const Source *source, void *to, int64_t size);
  void *stream;
  int64_t size; // of the whole, or UNKNOWN_SIZE
};

// Both fail. The first lets the caller collect garbage and try again; the second gives the cause
// in `errno` for an action such as "read".
bool refuse_memory(Context *ctx, const char *path);
bool refuse_errno(Context *ctx, const char *action, const char *path);

// Opens a regular file, whose stream is a FILE. Another process may save a new file to the path at
// any time, so nothing more is to be learned through that.
bool open_source(Context *ctx, const char *path, Source *source);

// The same, but it may also be a pipe, whose size is unknown.
bool open_stream(Context *ctx, const char *path, Source *source);

// A pipe cannot be read again, so this is for after all that may run out of memory.
void close_source(const Source *source);

bool read_header_bytes(const Source *source, void *to, int64_t size);

// Reads on until the end, or until more than `most` bytes have come, and gives their count.
int64_t count_bytes(const Source *source, int64_t most);

// Refuses a compressed file whose contents are larger than the memory that the process may have.
bool check_unpacked_size(Context *ctx, const char *path, double size);

// Fails for a file whose first bytes, of which there are `count`, are not those of `format`.
bool refuse_format(const Source *source, const char *format, const void *start, size_t count);

#endif
