// All the public functions that are written in C, and where Lua finds each.
#ifndef WICK_BINDING_FAMILIES_H
#define WICK_BINDING_FAMILIES_H

#include "binding/function.h"

typedef struct {
  const char *name; // the reference goes by it; NULL ends the list
  // A table of "wick.core", or NULL for the members of tensors. In "wick", a function whose first
  // argument is a tensor is a method too.
  const char *home;
  const Function *functions;
} Family;

// All but the fields of tensors, and the functions that the rows of pointwise ops make.
extern const Family families[];

#endif
