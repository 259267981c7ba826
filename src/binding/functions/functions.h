// The tables of functions, one file to a family.
#ifndef WICK_BINDING_FUNCTIONS_H
#define WICK_BINDING_FUNCTIONS_H

#include "binding/function.h"
#include "ops/axes.h"
#include "ops/create.h"

// In `wick`. Those whose first argument is a tensor are methods too.
extern const Function create_functions[], random_functions[], pointwise_functions[];
extern const Function reduce_functions[], shape_functions[], index_functions[], matmul_functions[];
extern const Function arrange_functions[], statistics_functions[], einops_functions[];
extern const Function tensor_functions[], system_functions[];

// The function for a pointwise op with the usual arguments; without help if there is none.
Function plain_pointwise_function(OpId id);

// Methods alone, and fields.
extern const Function tensor_methods[], random_methods[], autograd_methods[], axes_methods[];
extern const Function tensor_getters[], tensor_setters[];
extern const Function subscript_getter, subscript_setter;

// In `wick.nn.functional`, `wick.autograd` and `wick.linalg`.
extern const Function activation_functions[], layer_functions[], loss_functions[];
extern const Function normalization_functions[], window_functions[], autograd_functions[];
extern const Function linalg_functions[], norm_functions[];

// The metamethods that are not simply methods, and what only wick's own Lua code calls.
extern const KeyedFunction private_layer_functions[], family_functions[];
extern const KeyedFunction operators[], private_functions[], einops_planners[];
extern const KeyedFunction transform_functions[], diagnostic_functions[], substitution_functions[],
    backend_functions[], graph_functions[], plan_functions[], file_functions[];

// The flags of a private function that gives values.
enum { MECHANISM = GIVES_VALUES | NO_OPTIONS | UNWATCHED };

// Parameter lists that many functions share.
static const Param no_params[] = {END};
static const Param input_params[] = {INPUT, END};
static const Param pair_params[] = {INPUT, REQUIRED("other", ARG_TENSOR), END};
static const Param value_params[] = {OPTIONAL("value", ARG_ANY), END};

// Adds the private functions that work on the Lua state to the table on top of the stack.
void add_state_functions(lua_State *L, Binding *binding, int members);

// For after the last tensor has been released.
void free_lua_backends(Context *ctx);

// Reads the name of one of the reductions that einops has.
bool read_reduction_name(Invocation *in, int index, Reduction *reduction);

// Every constructor ends with these three options.
#define CONSTRUCTOR_OPTIONS \
  NAMED("dtype", ARG_DTYPE), NAMED("backend", ARG_BACKEND), NAMED("requires_grad", ARG_BOOLEAN), END

// What a constructor is to make: its options, or else the defaults or those of a first argument
// that is a tensor. The shape is that tensor's, or the first argument if that is a shape.
Spec requested_spec(const Invocation *in, DType default_dtype);

// Whether `constructed` will accept such a tensor: to be asked before a draw moves the generator.
bool can_construct(Invocation *in, const Spec *spec);

// Makes a constructor's result require a gradient, if its options ask for that.
Tensor *constructed(Invocation *in, Tensor *tensor);

#endif
