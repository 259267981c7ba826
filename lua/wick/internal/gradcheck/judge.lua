--- Whether analytic derivatives agree with differences, and where the function has kinks.

local wick = require "wick"

local judge = {}

local EPS = 1e-6

--- By the narrowest dtype of a check.
local defaults = {
  float64 = { rtol = 1e-4, atol = 1e-9 },
  float32 = { rtol = 2e-3, atol = 1e-8 },
  float16 = { rtol = 1e-2, atol = 1e-5 },
  bfloat16 = { rtol = 3e-2, atol = 1e-5 },
}

--- A smaller change of slope is not looked for, in itself or as a share of the largest derivative.
local LEAST_KINK, KINK_SHARE = 1e-7, 1e-4

--- The other steps that are tried, as multiples of the first.
local LONGER, LONGEST, SHORTER = 64, 4096, { 2 ^ -4, 2 ^ -10, 2 ^ -20 }

---@class wick.internal.Tolerance
---@field eps number
---@field rtol number
---@field atol number
---@field may_change_step boolean
---@field may_excuse_noise boolean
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
    may_change_step = not options.eps,
    may_excuse_noise = not options.atol,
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
---@return wick.Tensor
function judge.allowance(tolerance, sizes)
  return sizes:abs():nan_to_num(0, 0) * tolerance.rtol + tolerance.atol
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

---@class wick.internal.Case
---@field tolerance wick.internal.Tolerance
---@field analytic wick.Tensor
---@field allowance wick.Tensor
---@field measure fun(eps: number): wick.internal.Slopes

---@param case wick.internal.Case
---@param slopes wick.internal.Slopes
---@param margin wick.Tensor|number
---@return wick.Tensor
local function agrees(case, slopes, margin)
  return (slopes.central - case.analytic):abs():le(case.allowance + margin)
end

--- No one step suits every function: rounding spoils a short one, and curvature, a kink or the edge
--- of a domain a long one. A step that is too short changes nothing, so it cannot confirm a 0.
---@param case wick.internal.Case
---@param is_right wick.Tensor
---@param longer wick.internal.Slopes
---@return wick.Tensor is_right
local function try_other_steps(case, is_right, longer)
  local eps = case.tolerance.eps
  is_right = is_right | agrees(case, longer, 0)
  if not is_right:all() then
    local longest = case.measure(eps * LONGEST)
    is_right = is_right
      | agrees(case, longest, case.tolerance.may_excuse_noise and longest.noise or 0)
  end
  for _, ratio in ipairs(SHORTER) do
    if not is_right:all() then
      local shorter = case.measure(eps * ratio)
      is_right = is_right | agrees(case, shorter, -shorter.noise) & case.analytic:ne(0)
    end
  end
  return is_right
end

--- Looks closer, with other steps.
---@param case wick.internal.Case
---@param slopes wick.internal.Slopes
---@return wick.Tensor is_right
---@return wick.Tensor is_kink
local function examine(case, slopes)
  local analytic, allowance, may_change_step =
    case.analytic, case.allowance, case.tolerance.may_change_step
  local ratio = may_change_step and LONGER or SHORTER[1]
  local other, gap = case.measure(case.tolerance.eps * ratio), gap_of(slopes)
  local sides = { slopes.left, slopes.right }
  if may_change_step then
    sides[3], sides[4] = other.left, other.right
  end
  local is_jump, beyond = find_jumps(slopes, other, ratio, allowance + slopes.noise)
  local is_wide = gap:gt(allowance * 2 + slopes.noise + LEAST_KINK)
  local is_kink = is_wide & persists(gap, gap_of(other), ratio) & ~is_jump
  local is_right = agrees(case, slopes, 0)
  is_right = is_right | is_kink & lies_among(analytic, allowance, sides)
  is_right = is_right | is_jump & lies_among(analytic, allowance, beyond)
  return may_change_step and try_other_steps(case, is_right, other) or is_right, is_kink | is_jump
end

--- Each row is one direction in which the inputs were moved. The rows that leave any doubt are
--- measured afresh.
---@param tolerance wick.internal.Tolerance
---@param block wick.internal.Block
---@param slopes wick.internal.Slopes
---@param measure fun(rows: integer[], eps: number): wick.internal.Slopes
---@return wick.internal.Verdict
function judge.compare(tolerance, block, slopes, measure)
  local is_right = (slopes.central - block.analytic):abs():le(block.allowance)
  local is_kink = wick.zeros_like(is_right)
  local may_be_kink =
    gap_of(slopes):gt(block.allowance * 2 + judge.largest(block.analytic) * KINK_SHARE + LEAST_KINK)
  local rows = (~is_right | may_be_kink):any(2):nonzero():flatten()
  if #rows > 0 then
    local case =
      { tolerance = tolerance, analytic = block.analytic[rows], allowance = block.allowance[rows] }
    function case.measure(eps)
      return measure(rows:totable(), eps)
    end
    local again = case.measure(tolerance.eps)
    is_right[rows], is_kink[rows] = examine(case, again)
    for side, values in pairs(again) do
      slopes[side][rows] = values
    end
  end
  return { is_right = is_right, is_kink = is_kink, slopes = slopes }
end

return judge
