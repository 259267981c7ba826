// From Lua's stack to a function's arguments. Nothing here raises: errors go to the context.
#ifndef WICK_BINDING_ARGUMENTS_H
#define WICK_BINDING_ARGUMENTS_H

#include "binding/function.h"

#define METHOD_ADVICE "a method is called with a colon, as in x:sum()"

// Matches the first `n_args` values on the stack with the function's parameters, and reads them.
bool parse_arguments(Invocation *in, int n_args);

// Reads the value at a stack index as a parameter's argument. A list that is written loose takes
// `n_loose` values from there on; otherwise that is 0.
bool read_argument(Invocation *in, const Param *param, int index, int n_loose, Arg *arg);

// Reads dimensions of a tensor of rank `ndim`.
bool read_dims(Invocation *in, const char *name, int index, int n_loose, int ndim, Dims *dims);

// Reads a list of integers of any length into the scope.
const int64_t *read_integer_list(Invocation *in, const char *name, int index, int64_t *count);

bool read_integer(Invocation *in, const char *name, int index, int64_t *value);

// Finds a string argument among `choices`, which NULL ends. The first is the default.
bool read_choice(Invocation *in, int param, int *choice);

// False, without an error, for anything but a number or a boolean.
bool to_scalar(lua_State *L, int index, Scalar *value);

// Records "<name> must be <wanted>, not <what is there>", and gives false.
bool refuse_value(Invocation *in, const char *name, const char *wanted, int index);

// Fails for a table with keys besides 1 to its length.
bool check_is_list(Invocation *in, const char *name, int index);

#endif
