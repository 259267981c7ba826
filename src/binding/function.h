// A function as Lua sees it is one row of a table: its name, its parameters, the C that it runs
// and its help. The row alone drives argument parsing, by position and by name, and `make
// reference` turns it into the function's help, its reference entry and its types for editors.
#ifndef WICK_BINDING_FUNCTION_H
#define WICK_BINDING_FUNCTION_H

#include "binding/binding.h"
#include "ops/join.h"

typedef enum {
  ARG_TENSOR,
  ARG_OPERAND, // a tensor, a number or a boolean
  ARG_MASK,    // a tensor or a list of booleans
  ARG_INDEX,   // a tensor, an integer or a list of them
  ARG_TENSORS, // a list of tensors, or one
  ARG_INTEGER,
  ARG_REAL,
  ARG_SCALAR, // a number or a boolean
  ARG_BOOLEAN,
  ARG_STRING,
  ARG_DTYPE,
  ARG_BACKEND,
  ARG_SHAPE, // a list of integers, or one
  // These are dimensions of the first argument, or of the tensors in it.
  ARG_DIM,
  ARG_NEW_DIM, // of a result that has one more
  ARG_DIMS,    // one, or a list without repeats
  // These are left on the stack for the function to read.
  ARG_ANY,
  ARG_MAP,  // a table whose string keys are not taken for names of arguments
  ARG_REST, // all the remaining arguments
} ArgKind;

typedef enum { PARAM_REQUIRED, PARAM_OPTIONAL, PARAM_DEFAULTED } Presence;

typedef struct {
  const char *name; // NULL ends a list of parameters
  const char *alias;
  ArgKind kind;
  Presence presence;
  double fallback; // for a number, a boolean or a dimension
  bool is_named_only;
  bool may_be_loose;          // a list that may also be written as all the remaining arguments
  const char *type;           // in LuaCATS, where the kind says too little
  const char *const *choices; // of a string, ended by NULL; the first is the default
} Param;

#define REQUIRED(name_, kind_) \
  { .name = (name_), .kind = (kind_) }
#define LOOSE(name_, kind_) \
  { .name = (name_), .kind = (kind_), .may_be_loose = true }
#define OPTIONAL(name_, kind_) \
  { .name = (name_), .kind = (kind_), .presence = PARAM_OPTIONAL }
#define DEFAULT(name_, kind_, value) \
  { .name = (name_), .kind = (kind_), .presence = PARAM_DEFAULTED, .fallback = (value) }
#define NAMED(name_, kind_) \
  { .name = (name_), .kind = (kind_), .presence = PARAM_OPTIONAL, .is_named_only = true }
#define NAMED_DEFAULT(name_, kind_, value)                                              \
  {                                                                                     \
    .name = (name_), .kind = (kind_), .presence = PARAM_DEFAULTED, .fallback = (value), \
    .is_named_only = true                                                               \
  }
#define TYPED(name_, presence_, type_) \
  { .name = (name_), .kind = ARG_ANY, .presence = (presence_), .type = (type_) }
#define CHOICE(name_, choices_) \
  { .name = (name_), .kind = ARG_STRING, .presence = PARAM_OPTIONAL, .choices = (choices_) }
#define NAMED_CHOICE(name_, choices_)                                                       \
  {                                                                                         \
    .name = (name_), .kind = ARG_STRING, .presence = PARAM_OPTIONAL, .is_named_only = true, \
    .choices = (choices_)                                                                   \
  }
#define INPUT REQUIRED("input", ARG_TENSOR)
#define END \
  { .name = NULL }

enum { MAX_PARAMS = 12 };

typedef struct {
  DimSet set;
  int count;
  int order[MAX_RANK];
} Dims;

// An optional argument that is absent reads as NULL or 0.
typedef struct {
  bool is_given;
  union {
    Tensor *tensor;
    TensorList tensors;
    int64_t integer;
    double real;
    Scalar scalar;
    bool boolean;
    struct {
      const char *text;
      size_t length;
    };
    DType dtype;
    const Backend *backend;
    Shape shape;
    int dim;
    Dims dims;
    struct {
      int index; // on Lua's stack
      int count; // of the values from there on
    };
  };
} Arg;

typedef struct Function Function;
typedef struct Invocation Invocation;

struct Invocation {
  lua_State *L;
  Binding *binding;
  Context *ctx;
  const Function *function;
  bool is_in_place;
  Arg args[MAX_PARAMS];
  // Results other than one tensor, as the functions of results.h leave them.
  int (*push)(lua_State *L, const Invocation *in);
  Arg result;
  const void *elements;
};

enum {
  GIVES_VALUES = 1,     // never gives just one tensor
  IN_PLACE = 2,         // writes to its first argument, and gives that
  HAS_IN_PLACE = 4,     // also exists as the method `name_`, which does
  NO_RETRY = 8,         // must not run again after running out of memory
  NO_OPTIONS = 16,      // a table is always a value, never named arguments
  TAKES_OBJECTS = 32,   // leaves a call on what is not a tensor or a list of them to Lua code
  UNWATCHED = 64,       // is never shown to the watcher
  DIFFERENTIATES = 128, // reads the graph behind its arguments, as the builder is told
};

struct Function {
  const char *name; // NULL ends a list of functions
  // Gives the result, or NULL after an error, for no result, or for one from results.h. It may
  // read Lua's stack, but not raise or allocate there. In place, it may give a result to be copied.
  Tensor *(*call)(Invocation *in);
  const Param *params;
  unsigned flags;
  int variant; // for a `call` that serves several functions
  // A summary, then lines of "@return type" unless it gives one tensor, and of "> example".
  // scripts/reference/text.lua has the format.
  const char *help;
};

// A function that is found under another name than the one that its errors give.
typedef struct {
  const char *key; // NULL ends a list
  Function function;
} KeyedFunction;

// Adds them to the table on top of the stack.
void add_keyed_functions(lua_State *L, Binding *binding, const KeyedFunction *functions);

// A function tied to a binding: a userdata, so that it may be an upvalue.
typedef struct {
  Binding *binding;
  Function function;
  bool is_in_place;
} BoundFunction;

// Pushes a bound function, and the same as a Lua function.
void push_bound(lua_State *L, Binding *binding, const Function *function, bool is_in_place);
void push_function(lua_State *L, Binding *binding, const Function *function, bool is_in_place);

// Runs a function on the whole stack as its arguments, and gives the count of its results.
int invoke(lua_State *L, const BoundFunction *bound);

#endif
