--- Checks the derivatives along a few random directions.

local Trial = require "wick.internal.gradcheck.trial"
local judge = require "wick.internal.gradcheck.judge"
local random_weights = require("wick.internal.gradcheck.subject").random_weights
local wick = require "wick"

local PROJECTIONS = 3

--- The Jacobian between two vectors. Its terms may cancel, so the tolerance goes by their sizes.
---@param trial wick.internal.Trial
---@param slot integer
---@param mode "reverse"|"forward"
---@param direction wick.Tensor
---@param weights wick.Tensor
---@return wick.internal.Block
local function project(trial, slot, mode, direction, weights)
  local factors = mode == "reverse" and direction or weights
  local product = mode == "reverse" and trial.analytic:pull(weights)[slot]
    or trial.analytic:push(slot, direction)
  local terms = factors:ne(0):where(product, 0) * factors
  local size = terms:square():sum():sqrt():reshape(1, 1)
  local block = { slot = slot, mode = mode, analytic = terms:sum():reshape(1, 1) }
  trial:set_limits(block, size, judge.largest(size))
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
---@param trial wick.internal.Trial
---@param slot integer
---@param mode "reverse"|"forward"
---@param direction wick.Tensor
---@param weights wick.Tensor
---@return wick.internal.Finding
local function locate(trial, slot, mode, direction, weights)
  local function compared(u, v)
    local block, slopes =
      project(trial, slot, mode, u, v), trial.numeric:along(slot, u, v, trial.tolerance.eps)
    return Trial.errors_of(block, slopes), block, slopes
  end
  local element = narrow_down(direction, function(part)
    return compared(part, weights):item()
  end)
  local unit = Trial.unit_vector(#direction, element)
  local output = narrow_down(weights, function(part)
    return compared(unit, part):item()
  end)
  local errors, block, slopes = compared(unit, Trial.unit_vector(#weights, output))
  block.elements, block.first_output = { element }, output
  return Trial.finding_in(block, slopes, errors, errors)
end

--- Checks the derivatives by one slot along a few random directions.
---@param trial wick.internal.Trial
---@param slot integer
---@param draws { direction: wick.Tensor, weights: wick.Tensor }[]
local function run_projections(trial, slot, draws)
  for _, mode in ipairs(trial.modes) do
    for _, draw in ipairs(draws) do
      local function measure(_, eps)
        return trial.numeric:along(slot, draw.direction, draw.weights, eps)
      end
      local block, earlier = project(trial, slot, mode, draw.direction, draw.weights), trial.worst
      local slopes = measure(nil, trial.tolerance.eps)
      trial.n_projections = trial.n_projections + 1
      local verdict = judge.compare(trial.tolerance, block, slopes, measure)
      if not trial:note(block, verdict) then
        trial.worst = earlier or locate(trial, slot, mode, draw.direction, draw.weights)
      end
      trial.has_crossed_kinks = trial.has_crossed_kinks or verdict.is_kink:any()
    end
  end
end

---@param trial wick.internal.Trial
---@param slots integer[]
return function(trial, slots)
  for _, slot in ipairs(slots) do
    local count, draws = trial.analytic.xs[slot]:numel(), {}
    wick.manual_seed(slot) -- each evaluation puts the generator back, so draw all at once
    for i = 1, count > 0 and trial.analytic.size > 0 and PROJECTIONS or 0 do
      draws[i] =
        { direction = random_weights { count }, weights = random_weights { trial.analytic.size } }
    end
    run_projections(trial, slot, draws)
  end
end
