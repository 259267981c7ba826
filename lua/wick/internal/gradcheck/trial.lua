--- The two sides of one subject, and a tally of how they compare.

local check = require "wick.internal.check"
local judge = require "wick.internal.gradcheck.judge"
local wick = require "wick"

local MAX_DERIVATIVES = 1 << 27 -- a GiB of float64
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
---@field has_crossed_kinks? boolean A projection has.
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
function Trial.unit_vector(length, position)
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
  block.allowance = judge.allowance(self.tolerance, sizes)
  block.rounding_bound = judge.rounding_bound(self.tolerance, sizes, largest)
end

--- The derivative that has the highest score.
---@param block wick.internal.Block
---@param slopes wick.internal.Slopes
---@param errors wick.Tensor
---@param scores wick.Tensor
---@return wick.internal.Finding
function Trial.finding_in(block, slopes, errors, scores)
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
function Trial.errors_of(block, slopes)
  return (slopes.central - block.analytic):abs():nan_to_num(math.huge, math.huge)
end

---@param block wick.internal.Block
---@param verdict wick.internal.Verdict
---@return boolean is_right
function Trial:note(block, verdict)
  local errors, is_wrong = Trial.errors_of(block, verdict.slopes), ~verdict.is_right
  local n_wrong, n_kinks = is_wrong:sum():item(), verdict.is_kink:sum():item()
  self.n_checked, self.n_wrong = self.n_checked + errors:numel(), self.n_wrong + n_wrong
  self.n_kinks = self.n_kinks + n_kinks
  self.is_beyond_rounding = self.is_beyond_rounding
    or (is_wrong & errors:gt(block.rounding_bound)):any()
  self.max_error = math.max(self.max_error, errors:masked_fill(verdict.is_kink, 0):max():item())
  if n_kinks > 0 and not self.kink then
    self.kink = Trial.finding_in(block, verdict.slopes, errors, verdict.is_kink)
  end
  local worst = n_wrong > 0
    and Trial.finding_in(block, verdict.slopes, errors, is_wrong:where(errors, -1))
  if worst and (not self.worst or worst.error > self.worst.error) then
    self.worst = worst
  end
  return n_wrong == 0
end

return Trial
