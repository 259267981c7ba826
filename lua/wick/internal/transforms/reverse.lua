--- Gradients as functions: grad, value_and_grad, vjp and hvp.

local Trace = require "wick.internal.transforms.trace"
local check = require "wick.internal.check"
local mirror = require "wick.internal.transforms.mirror"
local private = require("wick.core").private
local tree = require "wick.internal.tree"
local wick = require "wick"

local reverse = {}

---@param where string
---@param f function
---@param argnums integer|integer[]
---@param ... any
---@return wick.internal.Trace trace
---@return any gradient
local function differentiate(where, f, argnums, ...)
  local trace = Trace.record(where, f, table.pack(...), argnums)
  local value = mirror.as_tensors(where, trace.results[1])
  if not wick.is_tensor(value) or value:numel() ~= 1 then
    local given = wick.is_tensor(value) and "shape " .. check.shape_text(value) or "a table"
    local message = "the function must return one value, not %s; sum() it, or see wick.jacobian"
    check.fail(where, message, given)
  elseif not value:is_floating_point() then
    check.fail(where, "the function must return a float, not %s", value.dtype)
  end
  trace.results[1] = value
  local outputs = { value }
  local is_alone = trace.results.n == 1
  return trace, trace:arrange(trace:pull(outputs, nil, trace:outline(outputs), is_alone))
end

---@help wick.grad
--- A function that gives the gradient of the first result of `f`, which has one element, and then
--- its other results. `argnums` is the position of the argument to differentiate by, or a list of
--- them. That may be a nested table of tensors; no `.grad` changes.
--- > local slope = wick.grad(function(x)
--- >   return (x ^ 3):sum()
--- > end)
--- > slope(wick.tensor { 1, 2 })
---@param f function
---@param ... any
---@return function
function reverse.grad(f, ...)
  local argnums = Trace.read_options("grad", f, ...)
  return private.with_frame(function(...)
    local trace, gradient = differentiate("grad", f, argnums, ...)
    trace.results[1] = nil
    return gradient, table.unpack(trace:release(trace.results), 2, trace.results.n)
  end)
end

---@help wick.value_and_grad
--- As `grad`, but the function gives the first result of `f` before its gradient.
--- > local value, gradient = wick.value_and_grad(wick.prod)(wick.tensor { 2, 5 })
--- > print(value)
--- > gradient
---@param f function
---@param ... any
---@return function
function reverse.value_and_grad(f, ...)
  local argnums = Trace.read_options("value_and_grad", f, ...)
  return private.with_frame(function(...)
    local trace, gradient = differentiate("value_and_grad", f, argnums, ...)
    local results = trace:release(trace.results)
    return results[1], gradient, table.unpack(results, 2, results.n)
  end)
end

---@help wick.vjp
--- Calls `f`, and gives its result and a pullback: a function from a gradient of that result to one
--- for each argument. Several results come as one list.
--- > local _, pullback = wick.vjp(wick.square, wick.tensor { 1, 2 })
--- > pullback(wick.tensor { 1, 10 })
---@param f function
---@param ... any Its arguments.
---@return any out
---@return function pullback
function reverse.vjp(f, ...)
  check.value("vjp", "f", check.callable, f)
  local args, argnums = table.pack(...), {}
  for i = 1, args.n do
    local is_constant = wick.is_tensor(args[i]) and not args[i]:is_floating_point()
    if not is_constant and (wick.is_tensor(args[i]) or tree.is_container(args[i])) then
      argnums[#argnums + 1] = i
    end
  end
  local trace = Trace.record("vjp", f, args, argnums)
  local out = mirror.as_tensors("vjp", mirror.as_one(trace.results))
  local outputs, paths = mirror.floats("vjp", out)
  local outline = trace:outline(outputs)
  local function pullback(...)
    local given = mirror.as_one(table.pack(...))
    local weights = mirror.read("vjp", "the gradient of the result", given, outputs, paths)
    local gradients = tree.rebuild(nil, trace.paths, trace:pull(outputs, weights, outline))
    return table.unpack(gradients, 1, args.n)
  end
  return trace:release(out), private.with_frame(pullback)
end

---@help wick.hvp
--- The Hessian of `f` at `x` times `v`, which is arranged as `x` is, without making the Hessian.
--- > wick.hvp(wick.prod, wick.tensor { 1, 2, 3 }, wick.tensor { 1, 0, 0 })
---@param f function
---@param x any
---@param v any
---@return any
function reverse.hvp(f, x, v)
  check.value("hvp", "f", check.callable, f)
  local trace = Trace.record("hvp", function(point)
    return select(2, differentiate("hvp", f, 1, point))
  end, table.pack(x), 1)
  local gradients, paths = tree.flatten("hvp", trace.results[1])
  local weights = mirror.read("hvp", "v", v, gradients, paths)
  return trace:arrange(trace:pull(gradients, weights, trace:outline(gradients), true))
end

return reverse
