--- Whether analytic derivatives agree with differences, and where the function has kinks.

local wick = require "wick"

local judge = {}

local EPS = 1e-6

--- By the narrowest dtype of a check. Rounding follows the size of the terms that were summed, and
--- not that of their sum, so the default `atol` also has a share of the largest derivative.
local defaults = {
  float64 = { rtol = 1e-4, atol = 1e-7, share = 1e-9 },
  float32 = { rtol = 2e-3, atol = 2e-7, share = 2e-6 },
  float16 = { rtol = 1e-2, atol = 1e-4, share = 1e-3 },
  bfloat16 = { rtol = 3e-2, atol = 1e-3, share = 1e-2 },
}

---@class wick.internal.Tolerance
---@field eps number
---@field rtol number
---@field atol number
---@field share number
---@field may_change_step boolean
---@field may_excuse_rounding boolean

---@param tensors wick.Tensor[]
---@param options table
---@return wick.internal.Tolerance
function judge.tolerance(tensors, options)
  local default = defaults.float64
  for _, tensor in ipairs(tensors) do
    default = defaults[tensor.dtype].rtol > default.rtol and defaults[tensor.dtype] or default
  end
  return {
    eps = options.eps or EPS,
    rtol = options.rtol or default.rtol,
    atol = options.atol or default.atol,
    share = options.atol and 0 or default.share,
    may_change_step = not options.eps,
    may_excuse_rounding = default ~= defaults.float64 and not options.atol and not options.rtol,
  }
end

---@param tensor wick.Tensor
---@return number
function judge.largest(tensor)
  return tensor:numel() > 0 and tensor:abs():nan_to_num(0, 0):max():item() or 0
end

--- How far numeric values may lie from analytic ones of a size.
---@param tolerance wick.internal.Tolerance
---@param sizes wick.Tensor
---@param largest number Among all the derivatives.
---@return wick.Tensor
function judge.allowance(tolerance, sizes, largest)
  return sizes:abs():nan_to_num(0, 0) * tolerance.rtol
    + (tolerance.atol + tolerance.share * largest)
end

--- The most that a formula of ordinary stability loses to rounding, for values of these sizes.
---@param tolerance wick.internal.Tolerance
---@param sizes wick.Tensor
---@param largest number
---@return wick.Tensor
function judge.rounding_bound(tolerance, sizes, largest)
  return (sizes:abs():nan_to_num(0, 0) * 10 + math.max(largest, 1) / 2) * tolerance.rtol
end

---@class wick.internal.Verdict
---@field is_right wick.Tensor
---@field is_kink wick.Tensor
---@field slopes wick.internal.Slopes

---@param slopes wick.internal.Slopes
---@return wick.Tensor
local function gap_of(slopes)
  return (slopes.right - slopes.left):abs()
end

--- The gap between the slopes on the two sides grows with the step where it comes from curvature,
--- and shrinks where it comes from rounding. At a kink it stays.
---@param gap wick.Tensor
---@param other_gap wick.Tensor At another step, `ratio` times as long.
---@param ratio number
---@return wick.Tensor
local function persists(gap, other_gap, ratio)
  local margin = math.max(ratio, 1 / ratio) / 4
  return other_gap:lt(gap * margin) & other_gap:gt(gap / margin)
end

---@param analytic wick.Tensor
---@param allowance wick.Tensor
---@param bounds wick.Tensor[]
---@return wick.Tensor
local function lies_among(analytic, allowance, bounds)
  local stacked = wick.stack(bounds)
  return analytic:ge(stacked:amin(1) - allowance) & analytic:le(stacked:amax(1) + allowance)
end

--- At a jump, such as a gradient has at a kink, the slopes that count are those beyond it: between
--- the points that the two steps reach on one side.
---@param slopes wick.internal.Slopes
---@param other wick.internal.Slopes
---@param ratio number
---@param allowance wick.Tensor
---@return wick.Tensor is_jump
---@return wick.Tensor[] beyond
local function find_jumps(slopes, other, ratio, allowance)
  local left = (other.left * ratio - slopes.left) / (ratio - 1)
  local right = (other.right * ratio - slopes.right) / (ratio - 1)
  local excess = (slopes.left - left):abs():maximum((slopes.right - right):abs())
  return excess:gt((allowance + (right - left):abs()) * 1000), { left, right }
end

--- Looks closer, with other steps. No one step suits every function: rounding spoils a short one,
--- and curvature or a kink nearby a long one. So unless the user chose it, any of three may agree.
---@param tolerance wick.internal.Tolerance
---@param analytic wick.Tensor
---@param allowance wick.Tensor
---@param slopes wick.internal.Slopes
---@param measure fun(eps: number): wick.internal.Slopes
---@return wick.Tensor is_right
---@return wick.Tensor is_kink
local function examine(tolerance, analytic, allowance, slopes, measure)
  local function agrees(numeric)
    return (numeric.central - analytic):abs():le(allowance)
  end
  local ratio = tolerance.may_change_step and 64 or 1 / 16
  local other, gap = measure(tolerance.eps * ratio), gap_of(slopes)
  local is_right, sides = agrees(slopes), { slopes.left, slopes.right }
  if tolerance.may_change_step then
    is_right = is_right | agrees(other) | agrees(measure(tolerance.eps / 16))
    sides[3], sides[4] = other.left, other.right
  end
  local is_jump, beyond = find_jumps(slopes, other, ratio, allowance)
  local is_kink = gap:gt(allowance * 2 + slopes.noise)
    & persists(gap, gap_of(other), ratio)
    & ~is_jump
  local is_excused = is_kink
    & lies_among(analytic, allowance, sides)
    | is_jump
    & lies_among(analytic, allowance, beyond)
  return is_right | is_excused, is_kink | is_jump
end

--- Each row is one direction in which the inputs were moved. The rows that leave any doubt are
--- measured afresh.
---@param tolerance wick.internal.Tolerance
---@param analytic wick.Tensor
---@param allowance wick.Tensor
---@param slopes wick.internal.Slopes
---@param measure fun(rows: integer[], eps: number): wick.internal.Slopes
---@return wick.internal.Verdict
function judge.compare(tolerance, analytic, allowance, slopes, measure)
  local is_right = (slopes.central - analytic):abs():le(allowance)
  local is_kink = wick.zeros_like(is_right)
  local rows = (~is_right | gap_of(slopes):gt(allowance * 2)):any(2):nonzero():flatten()
  if #rows > 0 then
    local function measure_rows(eps)
      return measure(rows:totable(), eps)
    end
    local again = measure_rows(tolerance.eps)
    is_right[rows], is_kink[rows] =
      examine(tolerance, analytic[rows], allowance[rows], again, measure_rows)
    for side, values in pairs(again) do
      slopes[side][rows] = values
    end
  end
  return { is_right = is_right, is_kink = is_kink, slopes = slopes }
end

return judge
