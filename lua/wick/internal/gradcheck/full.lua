--- Checks every derivative.

local Trial = require "wick.internal.gradcheck.trial"
local judge = require "wick.internal.gradcheck.judge"
local wick = require "wick"

local CHUNK_ELEMENTS = 1 << 20
local BATCH_ELEMENTS = 1 << 15 -- for the largest tensor under vmap, so that it stays in the cache
local FEWEST_IN_BATCHES = 200 -- elements; for fewer, vmap saves too little
local FLOAT64 = { dtype = "float64", backend = "cpu" }

--- Not 1, so that a rule which ignores its gradient, or that gradient's sign, is found.
---@param position integer
---@return number
local function weight_of(position)
  return position % 2 == 1 and -2 or 0.5
end

--- By reverse mode, a backward pass for each output element.
---@param trial wick.internal.Trial
---@param slots integer[]
---@return table<integer, wick.Tensor> jacobians A row for each element of a slot.
local function reverse_jacobians(trial, slots)
  local size, jacobians = trial.analytic.size, {}
  for _, slot in ipairs(slots) do
    jacobians[slot] = wick.zeros({ size, trial.analytic.xs[slot]:numel() }, FLOAT64)
  end
  for row = 1, slots[1] and size or 0 do
    local gradients = trial.analytic:pull(Trial.unit_vector(size, row) * weight_of(row))
    for _, slot in ipairs(slots) do
      jacobians[slot][row] = gradients[slot] / weight_of(row)
    end
  end
  for slot, jacobian in pairs(jacobians) do
    jacobians[slot] = jacobian.T
  end
  return jacobians
end

---@param trial wick.internal.Trial
---@param slot integer
---@param elements integer[]
---@param by_reverse wick.Tensor
---@param largest number
local function compare_elements(trial, slot, elements, by_reverse, largest)
  local function measure(rows, eps)
    local chosen = {}
    for i, row in ipairs(rows) do
      chosen[i] = elements[row]
    end
    return trial.numeric:by_element(slot, chosen, eps)
  end
  local slopes = trial.batch_size
    and trial.numeric:by_batch(slot, elements, trial.tolerance.eps, trial.batch_size)
  if not slopes then
    slopes, trial.batch_size = trial.numeric:by_element(slot, elements, trial.tolerance.eps), nil
  end
  for _, mode in ipairs(trial.modes) do
    local rows = {}
    for i, element in ipairs(mode == "forward" and elements or {}) do
      local change = Trial.unit_vector(trial.analytic.xs[slot]:numel(), element)
        * weight_of(element)
      rows[i] = trial.analytic:push(slot, change) / weight_of(element)
    end
    local analytic = mode == "forward" and wick.stack(rows) or by_reverse
    local block =
      { slot = slot, mode = mode, elements = elements, first_output = 1, analytic = analytic }
    trial:set_limits(block, analytic, largest)
    trial:note(block, judge.compare(trial.tolerance, block, slopes, measure))
  end
end

--- Checks every derivative by these slots.
---@param trial wick.internal.Trial
---@param slots integer[]
return function(trial, slots)
  local jacobians, largest = reverse_jacobians(trial, slots), 0
  local n_elements, batch_size = 0, BATCH_ELEMENTS // math.max(trial.analytic:largest_tensor(), 1)
  for _, jacobian in pairs(jacobians) do
    largest, n_elements = math.max(largest, judge.largest(jacobian)), n_elements + #jacobian
  end
  local is_worth_it = n_elements >= FEWEST_IN_BATCHES and batch_size > 1
  trial.batch_size = is_worth_it and not next(trial.numeric.written) and batch_size or nil
  local chunk = math.max(CHUNK_ELEMENTS // math.max(trial.analytic.size, 16), 1)
  for _, slot in ipairs(slots) do
    local count = jacobians[slot]:numel() > 0 and #jacobians[slot] or 0
    for first = 1, count, chunk do
      local last = math.min(first + chunk - 1, count)
      local elements = wick.range(first, last, { dtype = "int64" }):totable()
      compare_elements(trial, slot, elements, jacobians[slot][{ { first, last } }], largest)
    end
  end
end
