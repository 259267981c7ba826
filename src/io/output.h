// A file that is being saved. It is written without a name in the same folder, so that a kill
// leaves nothing behind, and takes its name only once it is whole and on the disk. Where the file
// system has no such files it has a temporary name. A pipe or a device is written directly.
#ifndef WICK_IO_OUTPUT_H
#define WICK_IO_OUTPUT_H

#include <limits.h>
#include <stdio.h>

#include "core/context.h"

typedef struct {
  Context *ctx;
  const char *path; // as the user gave it
  FILE *file;
  char target[PATH_MAX];    // with symbolic links followed
  char temporary[PATH_MAX]; // empty for a pipe or a device
  bool is_named;            // whether it has the temporary name yet
} Output;

bool open_output(Context *ctx, const char *path, Output *output);
bool write_bytes(const Output *output, const void *bytes, size_t size);

// Records the error in `errno`, and gives false.
bool refuse_output(const Output *output);

// Puts the file in its place if `is_whole`, and otherwise removes it. Gives whether it is saved.
bool close_output(Output *output, bool is_whole);

#endif
