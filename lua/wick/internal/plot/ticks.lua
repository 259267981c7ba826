--- Round numbers to mark an axis with. Each is an integer times a power of ten, and its label is
--- put together from those digits, so neither rounding nor the locale shows in it.

local ticks = {}

---@class wick.internal.Tick
---@field digits integer
---@field exponent integer
---@field value number
---@field label string
---@field at number From 0 to 1 along its axis.

---@param digits integer
---@param exponent integer
---@return number
local function decimal(digits, exponent)
  return tonumber(("%de%d"):format(digits, exponent)) --[[@as number]]
end

--- Adds a tick if it lies in a range, give or take rounding.
---@param list wick.internal.Tick[]
---@param digits integer
---@param exponent integer
---@param low number
---@param high number
local function offer(list, digits, exponent, low, high)
  local value = decimal(digits, exponent)
  local slack = math.min(math.abs(value) * 1e-12, high * 1e-6 - low * 1e-6)
  if math.abs(value) < math.huge and value >= low - slack and value <= high + slack then
    list[#list + 1] = { digits = digits, exponent = exponent, value = value, label = "", at = 0 }
  end
end

---@param tick wick.internal.Tick
---@return string
local function plain(tick)
  local digits, exponent = ("%d"):format(math.abs(tick.digits)), tick.exponent
  if exponent >= 0 then
    return tick.digits == 0 and "0" or digits .. ("0"):rep(exponent)
  end
  digits = ("0"):rep(1 - exponent - #digits) .. digits
  return digits:sub(1, exponent - 1) .. "." .. digits:sub(exponent)
end

---@param tick wick.internal.Tick
---@return string
local function scientific(tick)
  if tick.digits == 0 then
    return "0"
  end
  local digits = ("%d"):format(math.abs(tick.digits))
  local mantissa = (digits:sub(1, 1) .. "." .. digits:sub(2)):gsub("%.?0*$", "")
  return ("%se%d"):format(mantissa, tick.exponent + #digits - 1)
end

--- Labels all in one style: the plain one, unless that is long and the other is shorter.
---@param list wick.internal.Tick[]
---@return wick.internal.Tick[]
local function labelled(list)
  local longest_plain, longest_scientific = 0, 0
  for _, tick in ipairs(list) do
    longest_plain = math.max(longest_plain, #plain(tick))
    longest_scientific = math.max(longest_scientific, #scientific(tick))
  end
  local style = longest_plain > math.max(6, longest_scientific) and scientific or plain
  for _, tick in ipairs(list) do
    tick.label = (tick.digits < 0 and "-" or "") .. style(tick)
  end
  return list
end

--- The least of 1, 2, 5, 10, 20, ... times any power of ten that nearly reaches a size.
---@param size number
---@return integer digit
---@return integer exponent
local function round_step(size)
  local exponent = math.floor(math.log(size, 10))
  for _, digit in ipairs { 1, 2, 5 } do
    if decimal(digit, exponent) >= size * 0.9 then
      return digit, exponent
    end
  end
  return 1, exponent + 1
end

---@param low number
---@param high number
---@param count integer The most steps that the range may hold.
---@param is_whole? boolean Only integers make sense.
---@return wick.internal.Tick[]
function ticks.linear(low, high, count, is_whole)
  local size = math.max(high / count - low / count, is_whole and 1 or 1e-322)
  local digit, exponent = round_step(math.min(size, 1e308))
  local step, list = decimal(digit, exponent), {}
  for multiple = math.floor(low / step), math.ceil(high / step) do
    offer(list, multiple * digit, exponent, low, high)
  end
  return labelled(list)
end

---@param low number Above 0.
---@param high number
---@param count integer
---@return wick.internal.Tick[]
function ticks.logarithmic(low, high, count)
  local first, last = math.log(low, 10), math.log(high, 10)
  local decades = last - first
  if decades < 1 then
    return ticks.linear(low, high, count)
  end
  local stride, list = math.tointeger(decimal(round_step(math.max(decades / count, 1)))), {}
  local digits = decades * 3 <= count and { 1, 2, 5 } or decades * 2 <= count and { 1, 3 } or { 1 }
  for exponent = math.floor(first / stride) * stride, math.ceil(last), stride do
    for _, digit in ipairs(digits) do
      offer(list, digit, exponent, low, high)
    end
  end
  return labelled(list)
end

return ticks
