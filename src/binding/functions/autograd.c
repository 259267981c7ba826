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
  ReverseOptions options = reverse_options(&args[2], &args[3]);
  if (in->binding->claimant.choose) options.claimant = &in->binding->claimant;
  backward(in->ctx, args[0].tensor, args[1].tensor, options);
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
    {"backward", call_backward, backward_params, GIVES_VALUES | DIFFERENTIATES, 0,
     "Adds the gradient of this tensor to the `.grad` of every leaf that it depends on and that "
     "requires one. A tensor of several elements needs a `gradient` of its shape, to weigh them "
     "by. `retain_graph` allows another pass, and `create_graph` makes the gradients "
     "differentiable.\n"
     "> local x = wick.tensor({ 1, 2, 3 }, { requires_grad = true })\n"
     "> x:square():sum():backward()\n"
     "> x.grad"},
    {"requires_grad_", call_requires_grad, requires_grad_params, IN_PLACE, 0,
     "Sets whether ops on this tensor are recorded for gradients, and returns it. It must be a "
     "float leaf.\n"
     "> wick.ones(2):requires_grad_().requires_grad"},
    {"retain_grad", call_retain_grad, input_params, GIVES_VALUES, 0,
     "Has `backward` fill the `.grad` of this computed tensor, as it does that of a leaf.\n"
     "> local y = wick.tensor({ 1, 2 }, { requires_grad = true }) * 3\n"
     "> y:retain_grad()\n"
     "> y:square():sum():backward()\n"
     "> y.grad"},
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
    {"grad", call_grad, grad_params, GIVES_VALUES | DIFFERENTIATES, 0,
     "A list of the gradients of `outputs` by each of `inputs`; no `.grad` changes. The outputs "
     "are summed, weighted by `grad_outputs` if given. `retain_graph` allows another pass, and "
     "`create_graph` makes the gradients differentiable. An input that plays no part is an "
     "error, or with `allow_unused` gets zeros.\n"
     "@return wick.Tensor[]\n"
     "> local x = wick.tensor({ 1, 2, 3 }, { requires_grad = true })\n"
     "> wick.autograd.grad(x ^ 3, { x })[1]"},
    {0},
};
