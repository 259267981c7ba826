--- Hooks that see, and may replace, the gradient of a tensor.

local callback = require "wick.internal.callback"
local check = require "wick.internal.check"
local list = require "wick.internal.hooks.list"
local open_level = require "wick.internal.transforms.level"
local private = require("wick.core").private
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
---@param hooks wick.internal.HookList
---@return function
local function runner_of(hooks)
  local runner = callback(function(args)
    local replacement
    for fn in list.each(hooks) do
      replacement = call_hook(fn, (replacement or args[1]):clone()) or replacement
    end
    return { replacement }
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

--- Where no gradient can follow, a model that has hooks in it should still run.
---@param where string
---@param tensor wick.Tensor
---@param hook any
---@return wick.HookHandle
local function register(where, tensor, hook)
  check.value(where, "the tensor", check.tensor, tensor)
  local fn, handles = list.as_function(where, hook), {}
  if not tensor.requires_grad and wick.is_grad_enabled() and not private.level_of(tensor) then
    check.fail(where, "the tensor does not require a gradient, so the hook would never be called")
  end
  attach(tensor, fn, handles)
  return list.handle_for_all(handles)
end

---@param tensor wick.Tensor
---@param hook function|table
---@return wick.HookHandle
function gradients.register_hook(tensor, hook)
  return register("register_hook", tensor, hook)
end

---@param tensor wick.Tensor
---@param hook function|table
---@return wick.Tensor
function gradients.grad_hook(tensor, hook)
  register("grad_hook", tensor, hook)
  return tensor
end

return gradients
