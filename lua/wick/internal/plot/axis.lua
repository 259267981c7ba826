--- An axis puts values at places from 0 to 1. All drawing is done in places, so it never meets a
--- logarithm, or a range that is empty or that overflows.

local ticks = require "wick.internal.plot.ticks"

local GREATEST, LEAST = 1.7976931348623157e308, 5e-324
local FARTHEST = 1e9

--- Its ends are *scaled*: logarithms, or values times a factor that leaves room to subtract them.
---@class wick.internal.Axis
---@field first number
---@field last number
---@field factor? number Absent from a logarithmic axis.
---@field is_whole? boolean Only integers make sense as ticks.
local Axis = {}
Axis.__index = Axis

---@param value number
---@return number
function Axis:scale_number(value)
  return self.factor and value * self.factor or math.log(value, 10)
end

---@param values wick.Tensor
---@return wick.Tensor scaled Minus infinity for what has no logarithm.
function Axis:scale(values)
  return self.factor and values * self.factor or values:clamp(0):log10()
end

--- Which of some values have a place.
---@param values wick.Tensor
---@return wick.Tensor mask
function Axis:admits(values)
  return self.factor and values:isfinite() or values:isfinite() & values:gt(0)
end

---@param values wick.Tensor
---@return wick.Tensor places
function Axis:place(values)
  local places = self:scale(values):sub_(self.first):div_(self.last - self.first)
  return places:clamp_(-FARTHEST, FARTHEST)
end

---@param place number
---@return number value
function Axis:value_at(place)
  local scaled = self.first + place * (self.last - self.first)
  if self.factor then
    return math.max(-GREATEST, math.min(scaled / self.factor, GREATEST))
  end
  return math.max(LEAST, math.min(10 ^ scaled, GREATEST))
end

--- The axis that runs between two places of this one.
---@param from number
---@param to number
---@return wick.internal.Axis
function Axis:between(from, to)
  local span = self.last - self.first
  local first, last = self.first + from * span, self.first + to * span
  local part = { first = first, last = last, factor = self.factor, is_whole = self.is_whole }
  return setmetatable(part, Axis)
end

---@param count integer About how many there is room for.
---@return wick.internal.Tick[] ticks From the first place to the last.
function Axis:ticks(count)
  local a, b = self:value_at(0), self:value_at(1)
  local low, high = math.min(a, b), math.max(a, b)
  local list = self.factor and ticks.linear(low, high, count, self.is_whole and high - low >= 1)
    or ticks.logarithmic(low, high, count)
  if #list < 2 and count < 8 then
    return self:ticks(count + 1)
  end
  for _, tick in ipairs(list) do
    local place = (self:scale_number(tick.value) - self.first) / (self.last - self.first)
    tick.at = math.max(0, math.min(place, 1))
  end
  table.sort(list, function(one, other)
    return one.at < other.at
  end)
  return list
end

--- The same, but fewer where their labels would touch if set side by side.
---@param count integer
---@param characters number The axis's length, in the width of a digit.
---@return wick.internal.Tick[]
function Axis:spaced_ticks(count, characters)
  local kept = {}
  for fewer = count, 1, -1 do
    local list, used = self:ticks(fewer), -math.huge
    kept = {}
    for _, tick in ipairs(list) do
      local middle, half = tick.at * characters, #tick.label / 2 + 1
      if middle - half >= used then
        kept[#kept + 1], used = tick, middle + half
      end
    end
    if #kept == #list then
      break
    end
  end
  return kept
end

--- An axis from one finite value to another. Where they cannot be told apart, it surrounds them.
---@param first number
---@param last number
---@param is_log? boolean
---@param is_whole? boolean
---@return wick.internal.Axis
return function(first, last, is_log, is_whole)
  local axis = setmetatable({ is_whole = is_whole }, Axis)
  local largest = math.max(math.abs(first + 0.0), math.abs(last + 0.0))
  if not is_log then
    axis.factor = largest > 1e300 and 2 ^ -24 or largest < 1e-300 and 2 ^ 24 or 1.0
  end
  axis.first, axis.last = axis:scale_number(first), axis:scale_number(last)
  local size = math.max(math.abs(axis.first), is_log and 1 or 0)
  if math.abs(axis.last - axis.first) <= size * 1e-14 or largest < 1e-320 and not is_log then
    local reach = size / 10
    if is_log then
      reach = 1
    elseif largest < 1e-320 or is_whole and largest < 10 then
      axis.first, axis.factor, reach = first, 1.0, 1
    end
    axis.first, axis.last = axis.first - reach, axis.first + reach
  end
  return axis
end
