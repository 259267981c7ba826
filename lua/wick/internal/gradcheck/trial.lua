--- Compares the two sides of one subject: in full, or along random directions.

local check = require "wick.internal.check"
local judge = require "wick.internal.gradcheck.judge"
local random_weights = require("wick.internal.gradcheck.subject").random_weights
local wick = require "wick"

local MAX_DERIVATIVES = 1 << 27 -- a GiB of float64
local CHUNK_ELEMENTS = 1 << 20
local BATCH_ELEMENTS = 1 << 15 -- for the largest tensor under vmap, so that it stays in the cache
local FEWEST_IN_BATCHES = 200 -- elements; for fewer, vmap saves too little
local PROJECTIONS = 3
local FLOAT64 = { dtype = "float64", backend = "cpu" }

--- One derivative, by its slot and by positions in flat vectors.
---@class wick.internal.Finding
---@field slot integer
---@field element? integer Both nil for a projection.
---@field output_element? integer
---@field mode "reverse"|"forward"
---@field analytic number
---@field numeric number
---@field left number
---@field right number
---@field allowance number
---@field error number Infinite for NaN.

---@class wick.internal.Trial
---@field analytic wick.internal.Analytic
---@field numeric wick.internal.Numeric
---@field tolerance wick.internal.Tolerance
---@field modes ("reverse"|"forward")[]
---@field n_checked integer
---@field n_wrong integer
---@field n_kinks integer
---@field n_projections integer
---@field max_error number
---@field is_beyond_rounding? boolean An error is.
---@field n_rounded? integer Errors that proved to be rounding alone.
---@field batch_size? integer Evaluations to make at once, while that works.
---@field worst? wick.internal.Finding Among the wrong.
---@field kink? wick.internal.Finding The first.
local Trial = {}
Trial.__index = Trial

---@param analytic wick.internal.Analytic
---@param numeric wick.internal.Numeric
---@param tolerance wick.internal.Tolerance
---@param has_forward_mode boolean
---@return wick.internal.Trial
function Trial.new(analytic, numeric, tolerance, has_forward_mode)
  local trial = { analytic = analytic, numeric = numeric, tolerance = tolerance }
  trial.modes = { "reverse", has_forward_mode and "forward" or nil }
  trial.n_checked, trial.n_wrong, trial.n_kinks, trial.n_projections, trial.max_error =
    0, 0, 0, 0, 0
  return setmetatable(trial, Trial)
end

---@param where string
---@param rows number
---@param columns number
function Trial.check_size(where, rows, columns)
  if rows * 1.0 * columns > MAX_DERIVATIVES then
    local message = "the full Jacobian has %.0f by %.0f derivatives, and only %d fit in memory; "
      .. "gradcheck with { fast = true } checks random projections of it"
    check.fail(where, message, rows, columns, MAX_DERIVATIVES)
  end
end

---@param length integer
---@param position integer
---@return wick.Tensor
local function unit_vector(length, position)
  local vector = wick.zeros({ length }, FLOAT64)
  vector[position] = 1
  return vector
end

---@class wick.internal.Block
---@field slot integer
---@field mode "reverse"|"forward"
---@field elements? integer[] For its rows, unless it is a projection.
---@field first_output? integer For its first column.
---@field analytic wick.Tensor
---@field allowance wick.Tensor
---@field rounding_bound wick.Tensor

---@param block wick.internal.Block
---@param sizes wick.Tensor
---@param largest number
function Trial:set_limits(block, sizes, largest)
  block.allowance = judge.allowance(self.tolerance, sizes, largest)
  block.rounding_bound = judge.rounding_bound(self.tolerance, sizes, largest)
end

--- The derivative that has the highest score.
---@param block wick.internal.Block
---@param slopes wick.internal.Slopes
---@param errors wick.Tensor
---@param scores wick.Tensor
---@return wick.internal.Finding
local function finding_in(block, slopes, errors, scores)
  local offset, width = scores:argmax():item() - 1, scores:size(2)
  local row, column = offset // width + 1, offset % width + 1
  return {
    slot = block.slot,
    mode = block.mode,
    element = block.elements and block.elements[row],
    output_element = block.first_output and block.first_output + column - 1,
    analytic = block.analytic:get(row, column),
    numeric = slopes.central:get(row, column),
    left = slopes.left:get(row, column),
    right = slopes.right:get(row, column),
    allowance = block.allowance:get(row, column),
    error = errors:get(row, column),
  }
end

---@param block wick.internal.Block
---@param slopes wick.internal.Slopes
---@return wick.Tensor
local function errors_of(block, slopes)
  return (slopes.central - block.analytic):abs():nan_to_num(math.huge, math.huge)
end

---@param block wick.internal.Block
---@param verdict wick.internal.Verdict
---@return boolean is_right
function Trial:note(block, verdict)
  local errors, is_wrong = errors_of(block, verdict.slopes), ~verdict.is_right
  local n_wrong, n_kinks = is_wrong:sum():item(), verdict.is_kink:sum():item()
  self.n_checked, self.n_wrong = self.n_checked + errors:numel(), self.n_wrong + n_wrong
  self.n_kinks = self.n_kinks + n_kinks
  self.is_beyond_rounding = self.is_beyond_rounding
    or (is_wrong & errors:gt(block.rounding_bound)):any()
  self.max_error = math.max(self.max_error, errors:masked_fill(verdict.is_kink, 0):max():item())
  if n_kinks > 0 and not self.kink then
    self.kink = finding_in(block, verdict.slopes, errors, verdict.is_kink)
  end
  local worst = n_wrong > 0
    and finding_in(block, verdict.slopes, errors, is_wrong:where(errors, -1))
  if worst and (not self.worst or worst.error > self.worst.error) then
    self.worst = worst
  end
  return n_wrong == 0
end

--- By reverse mode, a backward pass for each output element.
---@param slots integer[]
---@return table<integer, wick.Tensor> jacobians A row for each element of a slot.
function Trial:reverse_jacobians(slots)
  local size, jacobians = self.analytic.size, {}
  for _, slot in ipairs(slots) do
    jacobians[slot] = wick.zeros({ size, self.analytic.xs[slot]:numel() }, FLOAT64)
  end
  for row = 1, slots[1] and size or 0 do
    local gradients = self.analytic:pull(unit_vector(size, row))
    for _, slot in ipairs(slots) do
      jacobians[slot][row] = gradients[slot]
    end
  end
  for slot, jacobian in pairs(jacobians) do
    jacobians[slot] = jacobian.T
  end
  return jacobians
end

---@param slot integer
---@param elements integer[]
---@param by_reverse wick.Tensor
---@param largest number
function Trial:compare_elements(slot, elements, by_reverse, largest)
  local function measure(rows, eps)
    local chosen = {}
    for i, row in ipairs(rows) do
      chosen[i] = elements[row]
    end
    return self.numeric:by_element(slot, chosen, eps)
  end
  local slopes = self.batch_size
    and self.numeric:by_batch(slot, elements, self.tolerance.eps, self.batch_size)
  if not slopes then
    slopes, self.batch_size = self.numeric:by_element(slot, elements, self.tolerance.eps), nil
  end
  for _, mode in ipairs(self.modes) do
    local rows = {}
    for i, element in ipairs(mode == "forward" and elements or {}) do
      rows[i] = self.analytic:push(slot, unit_vector(self.analytic.xs[slot]:numel(), element))
    end
    local analytic = mode == "forward" and wick.stack(rows) or by_reverse
    local block =
      { slot = slot, mode = mode, elements = elements, first_output = 1, analytic = analytic }
    self:set_limits(block, analytic, largest)
    self:note(block, judge.compare(self.tolerance, analytic, block.allowance, slopes, measure))
  end
end

--- Checks every derivative by these slots.
---@param slots integer[]
function Trial:run_full(slots)
  local jacobians, largest = self:reverse_jacobians(slots), 0
  local n_elements, batch_size = 0, BATCH_ELEMENTS // math.max(self.analytic:largest_tensor(), 1)
  for _, jacobian in pairs(jacobians) do
    largest, n_elements = math.max(largest, judge.largest(jacobian)), n_elements + #jacobian
  end
  self.batch_size = n_elements >= FEWEST_IN_BATCHES and batch_size > 1 and batch_size or nil
  local chunk = math.max(CHUNK_ELEMENTS // math.max(self.analytic.size, 16), 1)
  for _, slot in ipairs(slots) do
    local count = jacobians[slot]:numel() > 0 and #jacobians[slot] or 0
    for first = 1, count, chunk do
      local last = math.min(first + chunk - 1, count)
      local elements = wick.range(first, last, { dtype = "int64" }):totable()
      self:compare_elements(slot, elements, jacobians[slot][{ { first, last } }], largest)
    end
  end
end

--- The Jacobian between two vectors. Its terms may cancel, so the tolerance goes by their sizes.
---@param slot integer
---@param mode "reverse"|"forward"
---@param direction wick.Tensor
---@param weights wick.Tensor
---@return wick.internal.Block
function Trial:project(slot, mode, direction, weights)
  local factors = mode == "reverse" and direction or weights
  local product = mode == "reverse" and self.analytic:pull(weights)[slot]
    or self.analytic:push(slot, direction)
  local terms = factors:ne(0):where(product, 0) * factors
  local size = terms:square():sum():sqrt():reshape(1, 1)
  local block = { slot = slot, mode = mode, analytic = terms:sum():reshape(1, 1) }
  self:set_limits(block, size, judge.largest(size))
  return block
end

--- Halves a vector's support down to one element, keeping the half with the larger error.
---@param vector wick.Tensor
---@param error_of fun(part: wick.Tensor): number
---@return integer
local function narrow_down(vector, error_of)
  local function error_between(first, last)
    local part = wick.zeros_like(vector)
    part[{ { first, last } }] = vector[{ { first, last } }]
    return error_of(part)
  end
  local first, last = 1, #vector
  while first < last do
    local middle = (first + last) // 2
    if error_between(first, middle) >= error_between(middle + 1, last) then
      last = middle
    else
      first = middle + 1
    end
  end
  return first
end

--- One derivative that has a large share in a projection's error.
---@param slot integer
---@param mode "reverse"|"forward"
---@param direction wick.Tensor
---@param weights wick.Tensor
---@return wick.internal.Finding
function Trial:locate(slot, mode, direction, weights)
  local function compared(u, v)
    local block, slopes =
      self:project(slot, mode, u, v), self.numeric:along(slot, u, v, self.tolerance.eps)
    return errors_of(block, slopes), block, slopes
  end
  local element = narrow_down(direction, function(part)
    return compared(part, weights):item()
  end)
  local unit = unit_vector(#direction, element)
  local output = narrow_down(weights, function(part)
    return compared(unit, part):item()
  end)
  local errors, block, slopes = compared(unit, unit_vector(#weights, output))
  block.elements, block.first_output = { element }, output
  return finding_in(block, slopes, errors, errors)
end

--- Checks the derivatives by one slot along a few random directions.
---@param slot integer
---@param draws { direction: wick.Tensor, weights: wick.Tensor }[]
function Trial:run_projections(slot, draws)
  for _, mode in ipairs(self.modes) do
    for _, draw in ipairs(draws) do
      local function measure(_, eps)
        return self.numeric:along(slot, draw.direction, draw.weights, eps)
      end
      local block, earlier = self:project(slot, mode, draw.direction, draw.weights), self.worst
      local slopes = measure(nil, self.tolerance.eps)
      self.n_projections = self.n_projections + 1
      if
        not self:note(
          block,
          judge.compare(self.tolerance, block.analytic, block.allowance, slopes, measure)
        )
      then
        self.worst = earlier or self:locate(slot, mode, draw.direction, draw.weights)
      end
    end
  end
end

---@param slots integer[]
function Trial:run_fast(slots)
  for _, slot in ipairs(slots) do
    local count, draws = self.analytic.xs[slot]:numel(), {}
    wick.manual_seed(slot) -- each evaluation puts the generator back, so draw all at once
    for i = 1, count > 0 and self.analytic.size > 0 and PROJECTIONS or 0 do
      draws[i] =
        { direction = random_weights { count }, weights = random_weights { self.analytic.size } }
    end
    self:run_projections(slot, draws)
  end
end

return Trial
