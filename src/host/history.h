// The file of past entries: one to a line, with \n for a line break and \\ for a backslash. It is
// only ever appended to, an entry at a time, so that sessions can share it. Failures are ignored.
#ifndef WICK_HOST_HISTORY_H
#define WICK_HOST_HISTORY_H

#include <histedit.h>

// Enters those in the last part of the file.
void history_load(History *entries, const char *path);

void history_append(const char *path, const char *entry);

#endif
