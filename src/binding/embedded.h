// The files of lua/wick, which the build compiles into the library, so that the executable and a
// program that embeds wick run from anywhere.
#ifndef WICK_BINDING_EMBEDDED_H
#define WICK_BINDING_EMBEDDED_H

#include <stddef.h>

struct lua_State;

typedef struct {
  const char *module; // NULL ends the list
  const char *chunk_name;
  const unsigned char *source;
  size_t length;
} EmbeddedModule;

extern const EmbeddedModule embedded_modules[];

// Puts them and the engine into `package.preload`.
void preload_wick(struct lua_State *L);

#endif
