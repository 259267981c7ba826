--- Hooks that see, and may replace, the gradient of a tensor.

local callback = require "wick.internal.callback"
local check = require "wick.internal.check"
local defer = require "wick.internal.graph.defer"
local list = require "wick.internal.hooks.list"
local open_level = require "wick.internal.transforms.level"
local private = require("wick.core").private
local symbols = require "wick.internal.graph.symbols"
local tracing = require "wick.internal.graph.tracing"
local wick = require "wick"

local gradients = {}

--- The engine calls one function for a tensor, which runs a list of hooks.
local list_of = setmetatable({}, { __mode = "k" })

---@param fn function
---@param grad wick.Tensor
---@return wick.Tensor? replacement
local function call_hook(fn, grad)
  local result = fn(grad)
  if result == nil then
    return nil
  elseif not wick.is_tensor(result) or not check.same_shape(result, grad) then
    local given = wick.is_tensor(result) and "shape " .. check.shape_text(result)
      or check.describe(result)
    local message = "a hook must return nothing or a gradient of shape %s, not %s"
    check.fail("grad_hook", message, check.shape_text(grad), given)
  end
  return result
end

--- Each hook gets a copy of its own, so that writing to one changes nothing.
---@param functions function[]
---@param grad wick.Tensor
---@return wick.Tensor? replacement
local function call_hooks(functions, grad)
  local replacement
  for _, fn in ipairs(functions) do
    replacement = call_hook(fn, (replacement or grad):clone()) or replacement
  end
  return replacement
end

---@param hooks wick.internal.HookList
---@return function
local function runner_of(hooks)
  local runner = callback(function(args)
    local functions = list.functions(hooks)
    if not tracing.current or not functions[1] then
      return { call_hooks(functions, args[1]) }
    end
    return defer.replace("grad_hook", function(grads)
      return { call_hooks(functions, grads[1]) or grads[1] }
    end, args)
  end)
  list_of[runner] = hooks
  return runner
end

--- The hook as it acts on the gradient of a whole batch.
---@param fn function
---@param size integer
---@return function
local function on_batch(fn, size)
  return function(grad)
    local level <close> = open_level(size)
    local result = call_hook(fn, level:lift(grad))
    return result and level:batch_of(result)
  end
end

--- A tensor under vmap or jvp is in one graph for the passes inside, and another for those outside.
---@param tensor wick.Tensor
---@param fn function
---@param handles wick.HookHandle[]
local function attach(tensor, fn, handles)
  if tensor.requires_grad then
    local runner = private.attach_hook(tensor, runner_of {})
    table.insert(handles, list.add(list_of[runner], fn))
    private.enlist(tensor)
  end
  local level, size = private.level_of(tensor)
  if level then
    attach(private.lower(level, tensor), size and on_batch(fn, size) or fn, handles)
  end
end

--- For a tensor that has no hook yet.
---@param tensor wick.Tensor
---@param hooks wick.internal.HookList
function gradients.attach_list(tensor, hooks)
  private.attach_hook(tensor, runner_of(hooks))
end

--- Where no gradient can follow, a model that has hooks in it should still run.
---@param where string
---@param tensor wick.Tensor
---@param hook any
---@return wick.HookHandle
local function register(where, tensor, hook)
  check.value(where, "the tensor", check.tensor, tensor)
  local fn, handles = list.as_function(where, hook), {}
  local symbol = private.symbol_of(tensor)
  if symbol and tensor:is_floating_point() then
    symbol.hooks, symbols.n_hooks = symbol.hooks or {}, symbols.n_hooks + 1
    return list.add(symbol.hooks, fn)
  elseif not tensor.requires_grad and wick.is_grad_enabled() and not private.level_of(tensor) then
    check.fail(where, "the tensor does not require a gradient, so the hook would never be called")
  end
  attach(tensor, fn, handles)
  return list.handle_for_all(handles)
end

---@help wick.Tensor:register_hook
--- As `grad_hook`, but gives a handle that removes the `hook`.
--- > local x = wick.ones(2):requires_grad_()
--- > local handle = x:register_hook(wick.neg)
--- > x:sum():backward()
--- > handle:remove()
--- > x.grad
---@param tensor wick.Tensor
---@param hook function|table
---@return wick.HookHandle
function gradients.register_hook(tensor, hook)
  return register("register_hook", tensor, hook)
end

---@help wick.Tensor:grad_hook
--- Has each backward pass call `hook` with the gradient of this tensor, and returns the tensor. A
--- tensor that the hook returns replaces the gradient.
--- > local x = wick.tensor({ 1, 5 }, { requires_grad = true })
--- > x:grad_hook(function(grad)
--- >   return grad:clamp(-3, 3)
--- > end):square():sum():backward()
--- > x.grad
---@param tensor wick.Tensor
---@param hook function|table
---@return wick.Tensor
function gradients.grad_hook(tensor, hook)
  register("grad_hook", tensor, hook)
  return tensor
end

return gradients
