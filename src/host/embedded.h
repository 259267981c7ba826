// The files of lua/wick, which the build compiles into the host so that it runs from anywhere.
#ifndef WICK_HOST_EMBEDDED_H
#define WICK_HOST_EMBEDDED_H

#include <stddef.h>

typedef struct {
  const char *module; // NULL ends the list
  const char *chunk_name;
  const unsigned char *source;
  size_t length;
} EmbeddedModule;

extern const EmbeddedModule embedded_modules[];

#endif
