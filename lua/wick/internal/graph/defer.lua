--- Hooks in a trace. They are not called then: the plan calls them, on each call's values.

local callback = require "wick.internal.callback"
local check = require "wick.internal.check"
local core = require "wick.core"
local tracing = require "wick.internal.graph.tracing"
local tree = require "wick.internal.tree"
local wick = require "wick"

local private = core.private

local defer = {}

--- Calls `fn` when the inputs have values, which outside a trace is now. It must not write to them.
---@param fn fun(values: wick.Tensor[]): wick.Tensor[]?
---@param inputs wick.Tensor[]
---@param models? wick.Tensor[] Like its results.
---@return wick.Tensor[] results
function defer.call(fn, inputs, models)
  if not tracing.current then
    return fn(inputs) or {}
  end
  local function call(values)
    return fn(values) or {}
  end
  return private.defer(callback(call), inputs, models or {})
end

local function pass_on(_, derivative)
  return derivative
end

--- The same values and gradient, in a tensor that a plan makes only by calling `fn` on them.
---@param tensor wick.Tensor
---@param fn fun(value: wick.Tensor)
---@return wick.Tensor
function defer.through(tensor, fn)
  local function call(values)
    fn(values[1])
    return values
  end
  local function forward(_, value)
    return defer.call(call, { value }, { value })[1]
  end
  return wick.custom_op { name = "hook", forward = forward, backward = pass_on, jvp = pass_on }(
    tensor
  )
end

--- The latest call of a function whose results have gradients.
---@class wick.internal.HookRun
---@field count integer
---@field variables wick.Tensor[]
---@field results wick.Tensor[]
---@field has_replaced? boolean Otherwise the results have only ever been variables, without hooks.

---@param where string
---@param run wick.internal.HookRun
---@param results wick.Tensor[]
local function note_results(where, run, results)
  local is_variable = {}
  for _, variable in ipairs(run.variables) do
    is_variable[private.identify(variable)] = true
  end
  for _, result in ipairs(results) do
    run.has_replaced = run.has_replaced or not is_variable[private.identify(result)]
  end
  local _, has_gradient_hooks = private.outline(results, run.variables)
  run.has_replaced = run.has_replaced or has_gradient_hooks
  if wick.is_grad_enabled() and not private.is_enclosed(results, run.variables) then
    local message = "under compile or eval, what a hook returns can have a gradient only by the "
      .. "tensors that it is given; detach() the others, or move the computation into the model"
    check.fail(where, message)
  end
  run.count, run.results = run.count + 1, results
end

---@param where string
---@param run wick.internal.HookRun
---@param count wick.Tensor
---@param grads wick.Tensor[]
---@return wick.Tensor[]
local function pull(where, run, count, grads)
  if run.has_replaced and count:item() ~= run.count then
    local message = "a compiled function with a hook that replaces or hooks a value was called "
      .. "again before this backward pass; call backward inside it, or after each call"
    check.fail(where, message)
  end
  local wanted, gradients = {}, {}
  for i, variable in ipairs(run.variables) do
    wanted[#wanted + 1], gradients[i] = variable.requires_grad and variable or nil, variable
  end
  local options =
    { retain_graph = true, create_graph = wick.is_grad_enabled(), allow_unused = true }
  local found = core.autograd.grad(run.results, wanted, grads, options)
  for i = #gradients, 1, -1 do
    gradients[i] = gradients[i].requires_grad and table.remove(found) or gradients[i]
  end
  return gradients
end

--- As `defer.call`, with gradients. In the plan, `fn` is recorded like any eager code, and the
--- backward rule is another such call, which goes through that graph.
---@param where string
---@param fn fun(values: wick.Tensor[]): wick.Tensor[]
---@param inputs wick.Tensor[]
---@param models wick.Tensor[]
---@param outer? wick.internal.HookRun Whose variables the first inputs are.
---@return wick.Tensor[]
local function differentiable_call(where, fn, inputs, models, outer)
  local run, is_recording, requires_grad = { count = 0 }, wick.is_grad_enabled(), {}
  for i, input in ipairs(inputs) do
    requires_grad[i] = is_recording and input.requires_grad
  end
  local function call(values)
    local _ <close> = (is_recording and wick.enable_grad or wick.no_grad)()
    local variables = {}
    for i, value in ipairs(values) do
      variables[i] = outer and outer.variables[i]
        or requires_grad[i] and not value.requires_grad and private.variable(value:clone())
        or value:clone()
    end
    run.variables = variables
    local results = fn(variables)
    note_results(where, run, results)
    if not is_recording then
      run.variables, run.results = {}, {}
    end
    return { wick.tensor(run.count, { dtype = "int64" }), table.unpack(results) }
  end
  local function forward(ctx, values)
    local count = wick.zeros({}, { dtype = "int64" })
    local results = defer.call(call, outer and values or inputs, { count, table.unpack(models) })
    ctx.values, ctx.count, ctx.integers = values, table.remove(results, 1), {}
    for i, result in ipairs(results) do
      ctx.integers[i] = not result:is_floating_point() and result -- these get no gradient
    end
    return results
  end
  local function backward(ctx, grads)
    local n, given = #ctx.values, { table.unpack(ctx.values) }
    given[n + 1] = ctx.count
    for i, result in ipairs(ctx.integers) do
      given[n + 1 + i] = grads[i] or result
    end
    return differentiable_call(where, function(values)
      return pull(where, run, values[n + 1], { table.unpack(values, n + 2) })
    end, given, ctx.values, run)
  end
  return wick.custom_op { name = where, forward = forward, backward = backward }(inputs)
end

---@param where string
---@param returned any
---@param models wick.Tensor[]
---@param paths wick.internal.Path[]
---@return wick.Tensor[]
local function read_replacements(where, returned, models, paths)
  local found = {}
  for i, model in ipairs(models) do
    found[i] = tree.at(returned, paths[i])
    if not wick.is_tensor(found[i]) or not check.same_shape(found[i], model) then
      local given = wick.is_tensor(found[i]) and check.shape_text(found[i])
        or check.describe(found[i])
      local message = "under compile or eval, a hook must keep the shape %s, but returned %s"
      check.fail(where, message, check.shape_text(model), given)
    end
  end
  return found
end

--- Has a plan call hooks that may replace some values by others like them.
---@param where string
---@param fn fun(subject: any, context: any): any Gives the new subject.
---@param subject any Tensors in plain tables.
---@param context any More of them, which it only sees.
---@return any subject
function defer.replace(where, fn, subject, context)
  local root = { subject, context }
  local inputs, paths = tree.flatten(where, root)
  local replaced, own_paths = tree.flatten(where, subject)
  local shapes = {}
  for i, tensor in ipairs(inputs) do
    if private.level_of(tensor) then
      private.abandon_trace "a hook that may replace a tensor runs under vmap or jvp"
    end
    shapes[i] = replaced[i] and { shape = tensor.shape, dtype = tensor.dtype } or nil
  end
  local function call(values)
    local given = tree.rebuild(root, paths, values)
    return read_replacements(where, fn(given[1], given[2]), shapes, own_paths)
  end
  if not replaced[1] then
    defer.call(call, inputs)
    return subject
  end
  return tree.rebuild(subject, own_paths, differentiable_call(where, call, inputs, replaced))
end

return defer
