--- A search along a line for a step that meets the strong Wolfe conditions: the loss falls enough,
--- and the slope flattens enough. It first finds an interval that holds such a step, and then
--- narrows it (Nocedal and Wright, Numerical Optimization, section 3.5), with PyTorch's constants.

local ENOUGH_DECREASE, ENOUGH_FLATTENING = 1e-4, 0.9
local MARGIN = 0.1 -- the share of an interval, at each end, where a trial gains little

---@class wick.internal.Point
---@field t number The step's length.
---@field loss number
---@field slope number
---@field gradient wick.Tensor

---@class wick.internal.LineSearch
---@field start wick.internal.Point At `t = 0`.
---@field evaluate fun(t: number): wick.internal.Point
---@field trials_left integer After the first.
---@field resolution number Lengths that are closer than this count as the same.

--- Where in `[low, high]` the cubic with the losses and slopes of two points is least.
---@param a wick.internal.Point
---@param b wick.internal.Point
---@param low number
---@param high number
---@return number
local function cubic_minimum(a, b, low, high)
  if a.t > b.t then
    a, b = b, a
  end
  local bend = a.slope + b.slope - 3 * (a.loss - b.loss) / (a.t - b.t)
  local root = math.sqrt(bend ^ 2 - a.slope * b.slope)
  local t = b.t - (b.t - a.t) * ((b.slope + root - bend) / (b.slope - a.slope + 2 * root))
  if t ~= t then
    return (low + high) / 2 -- the cubic has no minimum, or a loss is not finite
  end
  return math.min(math.max(t, low), high)
end

--- False for a loss of NaN, so that the search backs away from one.
---@param search wick.internal.LineSearch
---@param point wick.internal.Point
---@return boolean
local function falls_enough(search, point)
  return point.loss <= search.start.loss + ENOUGH_DECREASE * point.t * search.start.slope
end

---@param search wick.internal.LineSearch
---@param point wick.internal.Point
---@return boolean
local function is_flat(search, point)
  return math.abs(point.slope) <= -ENOUGH_FLATTENING * search.start.slope
end

---@param search wick.internal.LineSearch
---@param t number
---@return wick.internal.Point
local function try(search, t)
  search.trials_left = search.trials_left - 1
  return search.evaluate(t)
end

--- Lengthens the step until it is good, or there is a good one between two points.
---@param search wick.internal.LineSearch
---@param t number
---@return wick.internal.Point
---@return wick.internal.Point? other_end
local function bracket(search, t)
  local previous, point = search.start, search.evaluate(t)
  for round = 1, search.trials_left do
    if not falls_enough(search, point) or round > 2 and point.loss >= previous.loss then
      return previous, point
    elseif is_flat(search, point) then
      return point
    elseif point.slope >= 0 then
      return previous, point
    end
    t = cubic_minimum(previous, point, t + 0.01 * (t - previous.t), 10 * t)
    previous, point = point, try(search, t)
  end
  return search.start, point
end

--- The next length to try between two points. It may be close to an end, but not twice running.
---@param a wick.internal.Point
---@param b wick.internal.Point
---@param was_close boolean
---@return number t
---@return boolean is_close
local function next_length(a, b, was_close)
  local low, high = math.min(a.t, b.t), math.max(a.t, b.t)
  local t, margin = cubic_minimum(a, b, low, high), MARGIN * (high - low)
  local distance = math.min(high - t, t - low)
  if distance < margin and (was_close or distance <= 0) then
    return high - t < t - low and high - margin or low + margin, false
  end
  return t, distance < margin
end

--- The best point that it finds, starting with a step of length `t`.
---@param search wick.internal.LineSearch
---@param t number
---@return wick.internal.Point
return function(search, t)
  local best, other = bracket(search, t)
  local is_close = false
  while other do
    if other.loss < best.loss then
      best, other = other, best
    end
    if search.trials_left <= 0 or math.abs(other.t - best.t) < search.resolution then
      break
    end
    t, is_close = next_length(best, other, is_close)
    local point = try(search, t)
    if not falls_enough(search, point) or point.loss >= best.loss then
      other = point
    elseif is_flat(search, point) then
      return point
    else
      best, other = point, point.slope * (other.t - best.t) >= 0 and best or other
    end
  end
  return best
end
