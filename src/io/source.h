// Bytes that are read in order: a file's, or those that a library unpacks from one.
#ifndef WICK_IO_SOURCE_H
#define WICK_IO_SOURCE_H

#include <stdio.h>

#include "core/context.h"

enum {
  PIECE_SIZE = 1 << 18,
  MAX_COMPRESSION = 1032, // deflate cannot expand its input by more
  // Data that claims to expand by more than this is counted before memory is set aside for it.
  TRUSTED_COMPRESSION = 4,
};

typedef struct Source Source;

struct Source {
  Context *ctx;
  const char *name; // for messages
  // Gives the bytes read, which are fewer than asked for only at the end; -1 after an error.
  int64_t (*read)(const Source *source, void *to, int64_t size);
  void *stream;
  int64_t size; // of the whole
};

// Opens a regular file. The stream is a FILE, which the caller closes.
bool open_source(Context *ctx, const char *path, Source *source);

// The same, but it may also be a pipe, whose size is unknown.
bool open_stream(Context *ctx, const char *path, Source *source);

bool read_header_bytes(const Source *source, void *to, int64_t size);

// Reads on until the end, or until more than `most` bytes have come, and gives their count.
int64_t count_bytes(const Source *source, int64_t most);

// Refuses a compressed file whose contents are larger than the machine's memory.
bool check_unpacked_size(Context *ctx, const char *path, double size);

// Fails for a file whose first bytes, of which there are `count`, are not those of `format`.
bool refuse_format(const Source *source, const char *format, const void *start, size_t count);

#endif
