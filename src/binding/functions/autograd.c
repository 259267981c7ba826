// wick.autograd, and the methods that concern gradients.
#include "autodiff/reverse.h"
#include "binding/functions/functions.h"
#include "binding/results.h"
#include "core/node.h"

// A graph that is differentiated again is needed again.
static ReverseOptions reverse_options(const Arg *retain_graph, const Arg *create_graph) {
  return (ReverseOptions){.retain_graph = retain_graph->is_given ? retain_graph->boolean
                                                                 : create_graph->boolean,
                          .create_graph = create_graph->boolean};
}

static const Param backward_params[] = {INPUT, OPTIONAL("gradient", ARG_TENSOR),
                                        OPTIONAL("retain_graph", ARG_BOOLEAN),
                                        OPTIONAL("create_graph", ARG_BOOLEAN), END};

static Tensor *call_backward(Invocation *in) {
  const Arg *args = in->args;
  backward(in->ctx, args[0].tensor, args[1].tensor, reverse_options(&args[2], &args[3]));
  return NULL;
}

static const Param requires_grad_params[] = {INPUT, DEFAULT("requires_grad", ARG_BOOLEAN, true),
                                             END};

static Tensor *call_requires_grad(Invocation *in) {
  tensor_set_requires_grad(in->ctx, in->args[0].tensor, in->args[1].boolean);
  return NULL;
}

static Tensor *call_retain_grad(Invocation *in) {
  tensor_retain_grad(in->ctx, in->args[0].tensor);
  return NULL;
}

const Function autograd_methods[] = {
    {"backward", call_backward, backward_params, GIVES_VALUES | NO_RETRY | DIFFERENTIATES, 0,
     "Adds gradients to `.grad`."},
    {"requires_grad_", call_requires_grad, requires_grad_params, IN_PLACE, 0,
     "Sets `requires_grad`."},
    {"retain_grad", call_retain_grad, input_params, GIVES_VALUES, 0,
     "Gives a computed tensor a `.grad`."},
    {0},
};

static const Param grad_params[] = {REQUIRED("outputs", ARG_TENSORS),
                                    REQUIRED("inputs", ARG_TENSORS),
                                    OPTIONAL("grad_outputs", ARG_TENSORS),
                                    OPTIONAL("retain_graph", ARG_BOOLEAN),
                                    OPTIONAL("create_graph", ARG_BOOLEAN),
                                    NAMED("allow_unused", ARG_BOOLEAN),
                                    END};

static Tensor *call_grad(Invocation *in) {
  const Arg *args = in->args;
  ReverseOptions options = reverse_options(&args[3], &args[4]);
  options.allow_unused = args[5].boolean;
  return give_list(
      in, gradients_of(in->ctx, args[0].tensors, args[1].tensors, args[2].tensors, options));
}

const Function autograd_functions[] = {
    {"grad", call_grad, grad_params, GIVES_VALUES | NO_RETRY | DIFFERENTIATES, 0,
     "A list of the inputs' gradients."},
    {0},
};
