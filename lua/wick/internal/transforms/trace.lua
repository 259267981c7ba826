--- One recorded call of a function, from which the reverse-mode transforms take their gradients.

local check = require "wick.internal.check"
local core = require "wick.core"
local guard = require "wick.internal.guard"
local tree = require "wick.internal.tree"
local wick = require "wick"

local private = core.private

---@class wick.internal.Trace
---@field where string
---@field variables wick.Tensor[]
---@field paths wick.internal.Path[] Of the variables, in the list of arguments.
---@field argnums integer|integer[]
---@field results table What the function returned, with the count in `n`.
local Trace = {}
Trace.__index = Trace

local n_running = 0

---@param change integer
local function count_running(change)
  n_running = n_running + change
end

---@param where string
---@param position integer
---@param value any
---@return any
local function differentiable(where, position, value)
  if type(value) == "number" then
    return wick.tensor(value)
  elseif not wick.is_tensor(value) and not tree.is_container(value) then
    local hint = type(value) == "table" and "; for a module, see wick.functional_call" or ""
    local message = "argument %d must be a tensor or a plain table of them, not %s%s"
    check.fail(where, message, position, check.describe(value), hint)
  end
  return value
end

--- Calls `f` on fresh variables, with recording on.
---@param where string
---@param f function
---@param args table With the count in `n`.
---@param argnums integer|integer[]
---@return wick.internal.Trace
function Trace.record(where, f, args, argnums)
  local chosen = {}
  local positions = type(argnums) == "table" and argnums or { argnums }
  for _, position in
    ipairs(positions --[[@as integer[] ]])
  do
    chosen[position] = differentiable(where, position, args[position])
  end
  local variables, paths = tree.flatten(where, chosen)
  for i, tensor in ipairs(variables) do
    if not tensor:is_floating_point() then
      local name = tree.path_text("argument", paths[i])
      check.fail(where, "%s is %s, and only floats have gradients", name, tensor.dtype)
    end
    variables[i] = private.variable(tensor)
  end
  if not variables[1] then
    check.fail(where, "there is no tensor to differentiate by; in a table, a number is a constant")
  end
  local _ <close> = guard(count_running, -1, true)
  count_running(1)
  local given = tree.rebuild(args, paths, variables)
  local results = table.pack(wick.enable_grad(f, table.unpack(given, 1, args.n)))
  local trace = { where = where, variables = variables, paths = paths, argnums = argnums }
  trace.results = results
  return setmetatable(trace, Trace)
end

---@class wick.internal.Outline
---@field reaches_outside boolean The outputs depend on something else that needs a gradient.
---@field has_callbacks boolean A pass would run a hook or a custom rule.
---@field largest integer The most elements of a tensor on the way.

---@param outputs wick.Tensor[]
---@return wick.internal.Outline
function Trace:outline(outputs)
  local reaches_outside, has_callbacks, largest = private.outline(outputs, self.variables)
  return { reaches_outside = reaches_outside, has_callbacks = has_callbacks, largest = largest }
end

--- The variables' gradients. They have a graph only if someone outside could have a use for it.
---@param outputs wick.Tensor[]
---@param weights? wick.Tensor[]
---@param outline wick.internal.Outline
---@param is_last? boolean No other pass will follow.
---@return wick.Tensor[]
function Trace:pull(outputs, weights, outline, is_last)
  local is_wanted = outline.reaches_outside
  for _, weight in ipairs(weights or {}) do
    is_wanted = is_wanted or weight.requires_grad
  end
  -- A hook or a rule may capture the variable of a transform around this one, which no graph shows.
  local may_be_wanted = is_wanted or outline.has_callbacks and n_running > 0
  local gradients = core.autograd.grad(outputs, self.variables, weights, {
    create_graph = may_be_wanted and wick.is_grad_enabled(),
    retain_graph = may_be_wanted or not is_last,
    allow_unused = true,
  })
  return may_be_wanted and not is_wanted and self:release(gradients) or gradients
end

--- Something for each variable, arranged as the chosen arguments are.
---@param values any[]
---@return any
function Trace:arrange(values)
  local by_position = tree.rebuild(nil, self.paths, values)
  local argnums = self.argnums
  if type(argnums) ~= "table" then
    return by_position[argnums] or {}
  end
  local list = {}
  for i, position in ipairs(argnums) do
    list[i] = by_position[position] or {}
  end
  return list
end

--- Results to hand out: without their graph, if that leads to nothing but the variables.
---@param value any
---@return any
function Trace:release(value)
  local tensors, paths = tree.flatten(self.where, value)
  if not tensors[1] or wick.is_grad_enabled() and self:outline(tensors).reaches_outside then
    return value
  end
  local _ <close> = wick.no_grad()
  for i, tensor in ipairs(tensors) do
    tensors[i] = private.identity(tensor)
  end
  return tree.rebuild(value, paths, tensors)
end

local argnums_kind = check.kind("a position from 1 up, or a list of them", function(value)
  local positions = tree.is_container(value) and value or { value }
  for _, position in pairs(positions) do
    if not check.count.accepts(position) then
      return false
    end
  end
  return #positions > 0
end, "integer|integer[]")

--- Checks what a transform was given.
---@param where string
---@param f any
---@param ... any
---@return integer|integer[] argnums
function Trace.read_options(where, f, ...)
  check.value(where, "f", check.callable, f)
  return check.arguments(where, { { "argnums", argnums_kind, default = 1 } }, ...).argnums
end

return Trace
