--- L-BFGS, which takes all parameters as one vector, and their curvature from its latest steps.

local check = require "wick.internal.check"
local fields = require "wick.internal.optim.fields"
local guard = require "wick.internal.guard"
local line_search = require "wick.internal.optim.line_search"
local optimizers = require "wick.internal.optim.optimizer"
local tracing = require "wick.internal.graph.tracing"
local wick = require "wick"

local LEAST_CURVATURE = 1e-10

local OPTIONS = {
  { "lr", check.amount, default = 1 },
  { "max_iter", check.count, default = 20 },
  { "max_eval", check.count, optional = true },
  { "tolerance_grad", fields.number, default = 1e-7 },
  { "tolerance_change", fields.number, default = 1e-9 },
  { "history_size", check.count, default = 100 },
  { "line_search_fn", fields.choice "strong_wolfe", optional = true },
}

--- The state, under PyTorch's names. It is empty before the first iteration.
---@class wick.internal.LbfgsState
---@field d wick.Tensor The last direction.
---@field t number The last step's length along it.
---@field prev_flat_grad wick.Tensor The gradient before that step.
---@field old_stps wick.Tensor[] The latest steps, oldest first.
---@field old_dirs wick.Tensor[] How each changed the gradient.
---@field ro number[] One over the dot product of each such pair.
---@field H_diag number The scale of the inverse Hessian that those pairs correct.

--- One call of `step`.
---@class wick.internal.Descent
---@field group wick.optim.Group
---@field closure function
---@field evaluations integer
---@field first_loss any

--- The parameters' values or gradients, as one vector.
---@param parameters wick.Tensor[]
---@param of_gradients? boolean
---@return wick.Tensor
local function gather(parameters, of_gradients)
  local parts = {}
  for i, parameter in ipairs(parameters) do
    local values = of_gradients and (parameter.grad or wick.zeros_like(parameter)) or parameter
    parts[i] = values:reshape(-1)
  end
  return wick.cat(parts)
end

---@param parameters wick.Tensor[]
---@param vector wick.Tensor
local function scatter(parameters, vector)
  local first = 1
  for _, parameter in ipairs(parameters) do
    parameter:copy_(vector:narrow(1, first, parameter:numel()):reshape(parameter.shape))
    first = first + parameter:numel()
  end
end

---@param vector wick.Tensor
---@return number
local function largest(vector)
  return vector:numel() > 0 and vector:abs():max():item() or 0
end

---@param descent wick.internal.Descent
---@return wick.internal.Point
local function evaluate(descent)
  local loss = wick.enable_grad(descent.closure)
  if type(loss) ~= "number" and not (wick.is_tensor(loss) and loss:numel() == 1) then
    local given = wick.is_tensor(loss) and check.shape_text(loss) or check.describe(loss)
    check.fail("step", "the closure must return the loss as a single value, not %s", given)
  end
  descent.evaluations, descent.first_loss = descent.evaluations + 1, descent.first_loss or loss
  local value = type(loss) == "number" and loss or loss:item()
  return { t = 0, loss = value, slope = 0, gradient = gather(descent.group.params, true) }
end

--- Adds a step to the history, if the loss curved upwards along it.
---@param state wick.internal.LbfgsState
---@param step wick.Tensor
---@param change wick.Tensor Of the gradient.
---@param history_size integer
local function remember(state, step, change, history_size)
  local curvature = change:dot(step):item()
  if curvature > LEAST_CURVATURE then
    for name, newest in pairs { old_stps = step, old_dirs = change, ro = 1 / curvature } do
      table.insert(state[name], newest)
      while #state[name] > history_size do
        table.remove(state[name], 1)
      end
    end
    state.H_diag = curvature / change:dot(change):item()
  end
end

--- Minus the gradient, times the inverse Hessian that the history implies.
---@param state wick.internal.LbfgsState
---@param gradient wick.Tensor
---@return wick.Tensor
local function direction_for(state, gradient)
  local direction, shares = -gradient, {}
  for i = #state.ro, 1, -1 do
    shares[i] = state.old_stps[i]:dot(direction):item() * state.ro[i]
    direction:sub_(state.old_dirs[i], { alpha = shares[i] })
  end
  direction:mul_(state.H_diag)
  for i = 1, #state.ro do
    local excess = state.old_dirs[i]:dot(direction):item() * state.ro[i]
    direction:add_(state.old_stps[i], { alpha = shares[i] - excess })
  end
  return direction
end

--- The state of the next iteration, with the direction and the length to try.
---@param state wick.internal.LbfgsState|{}
---@param gradient wick.Tensor
---@param group wick.optim.Group
---@return wick.internal.LbfgsState
local function advance(state, gradient, group)
  local next_state = { prev_flat_grad = gradient, t = group.lr, H_diag = state.H_diag or 1 }
  next_state.old_stps, next_state.old_dirs, next_state.ro = {}, {}, {}
  if state.d then
    -- `to` follows parameters that have moved, or a state that was loaded.
    for i, ro in ipairs(state.ro) do
      next_state.old_stps[i] = state.old_stps[i]:to(gradient)
      next_state.old_dirs[i], next_state.ro[i] = state.old_dirs[i]:to(gradient), ro
    end
    local change = gradient - state.prev_flat_grad:to(gradient)
    remember(next_state, state.d:to(gradient) * state.t, change, group.history_size)
  else
    next_state.t = math.min(1, 1 / gradient:abs():sum():item()) * group.lr
  end
  next_state.d = direction_for(next_state, gradient)
  return next_state
end

--- Tries lengths of the step, and leaves the parameters where they were, also after an error.
---@param descent wick.internal.Descent
---@param state wick.internal.LbfgsState
---@param start wick.internal.Point
---@return wick.internal.Point
local function search_line(descent, state, start)
  local group = descent.group
  local origin = gather(group.params)
  local _ <close> = guard(function()
    scatter(group.params, origin)
  end)
  return line_search({
    start = start,
    trials_left = group.max_eval - descent.evaluations,
    resolution = group.tolerance_change / largest(state.d),
    evaluate = function(t)
      scatter(group.params, origin:add(state.d, { alpha = t }))
      local point = evaluate(descent)
      point.t, point.slope = t, point.gradient:dot(state.d):item()
      return point
    end,
  }, state.t)
end

--- Takes a step from a point, and gives the next, or nothing when it is time to stop.
---@param optimizer wick.optim.Optimizer
---@param descent wick.internal.Descent
---@param here wick.internal.Point
---@param is_last boolean
---@return wick.internal.Point?
local function iterate(optimizer, descent, here, is_last)
  local group = descent.group
  local state, there = advance(optimizer._state, here.gradient, group), nil
  here.t, here.slope = 0, here.gradient:dot(state.d):item()
  if here.slope > -group.tolerance_change then
    optimizer._state = state
    return nil
  elseif group.line_search_fn then
    there = search_line(descent, state, here)
    state.t = there.t
  end
  scatter(group.params, gather(group.params):add_(state.d, { alpha = state.t }))
  optimizer._state = state
  if is_last then
    return nil
  end
  there = there or evaluate(descent)
  local has_stalled = largest(state.d) * state.t <= group.tolerance_change
    or math.abs(there.loss - here.loss) < group.tolerance_change
  return not has_stalled and descent.evaluations < group.max_eval and there or nil
end

---@param optimizer wick.optim.Optimizer
---@param closure? function
---@return any loss
local function step(optimizer, closure)
  if tracing.current then
    local message = "LBFGS branches on values, so it cannot run under compile; "
      .. "compile the closure instead, and call step outside"
    check.fail("step", message)
  elseif not closure then
    check.fail("step", "LBFGS needs a closure that computes the gradients and returns the loss")
  end
  local _ <close> = wick.no_grad()
  local group = optimizer.param_groups[1]
  check.arguments("step", OPTIONS, fields.assign(OPTIONS, {}, group)) -- they may have been assigned
  local descent = { group = group, closure = closure, evaluations = 0 }
  local point = evaluate(descent) ---@type wick.internal.Point?
  for iteration = 1, group.max_iter do
    if not point or largest(point.gradient) <= group.tolerance_grad then
      break
    end
    point = iterate(optimizer, descent, point, iteration == group.max_iter)
  end
  return descent.first_loss
end

local PREFIX = "state.0."
local NUMBERS = {
  { "t", fields.number },
  { "H_diag", fields.number },
  { "ro", fields.list_of("numbers", fields.number) },
}
local VECTORS, HISTORIES = { "d", "prev_flat_grad" }, { "old_stps", "old_dirs" }

---@param optimizer wick.optim.Optimizer
---@param dict wick.internal.Dict
local function save(optimizer, dict)
  local state = optimizer._state
  if not state.d then
    return
  end
  fields.save(NUMBERS, state, PREFIX, dict)
  for _, name in ipairs(VECTORS) do
    dict[PREFIX .. name] = state[name]:clone()
  end
  for _, name in ipairs(HISTORIES) do
    local has_any = #state.ro > 0
    dict[PREFIX .. name] = has_any and wick.stack(state[name])
      or wick.zeros(0, #state.d):to(state.d)
  end
end

---@param optimizer wick.optim.Optimizer
---@param dict table
---@param shapes table<string, integer[]>
local function expect(optimizer, dict, shapes)
  local size, count = 0, fields.saved_length(dict[PREFIX .. "ro"], 1) or 0
  for _, parameter in ipairs(optimizer.param_groups[1].params) do
    size = size + parameter:numel()
  end
  local wanted = { t = {}, H_diag = {}, ro = { count }, d = { size }, prev_flat_grad = { size } }
  wanted.old_stps, wanted.old_dirs = { count, size }, { count, size }
  local has_state = false
  for name in pairs(wanted) do
    has_state = has_state or dict[PREFIX .. name] ~= nil
  end
  for name, shape in pairs(has_state and wanted or {}) do
    shapes[PREFIX .. name] = shape
  end
end

---@param dict wick.internal.Dict
---@return table state
local function read(_, dict)
  if not dict[PREFIX .. "d"] then
    return {}
  end
  local state = fields.read(NUMBERS, PREFIX, dict)
  for _, name in ipairs(VECTORS) do
    state[name] = dict[PREFIX .. name]:detach():clone()
  end
  for _, name in ipairs(HISTORIES) do
    state[name] = dict[PREFIX .. name]:detach():clone():unbind(1)
  end
  return state
end

---@help wick.optim.LBFGS
--- A quasi-Newton method, for smooth losses without noise. Its `step` needs a closure that computes
--- the gradients and returns the loss. One step makes up to `max_iter` iterations and `max_eval`
--- calls, and ends early within the tolerances. It remembers `history_size` iterations, and
--- `line_search_fn` chooses the length of each.
--- > local x = wick.zeros(2):requires_grad_()
--- > local optimizer = wick.optim.LBFGS({ x }, { line_search_fn = "strong_wolfe" })
--- > optimizer:step(function()
--- >   optimizer:zero_grad()
--- >   local loss = (x - wick.tensor { 0.25, 3 }):square():sum()
--- >   loss:backward()
--- >   return loss
--- > end)
--- > x:detach()
return optimizers.define {
  name = "LBFGS",
  options = OPTIONS,
  settle = function(_, options)
    options.max_eval = options.max_eval or options.max_iter * 5 // 4
  end,
  has_one_group = true,
  step = step,
  save = save,
  expect = expect,
  read = read,
}
