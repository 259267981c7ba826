--- The least and the greatest of all the values that an axis has to show.

---@class wick.internal.Extent
---@field is_log boolean
---@field is_whole boolean All are integers.
---@field count integer
---@field low? number
---@field high? number
local Extent = {}
Extent.__index = Extent

--- Takes in those of some values that are finite, and on a logarithmic axis positive.
---@param values wick.Tensor
---@param mask? wick.Tensor Which to consider.
function Extent:include(values, mask)
  local is_shown = self.is_log and values:isfinite() & values:gt(0) or values:isfinite()
  is_shown = mask and is_shown & mask or is_shown
  local shown = is_shown:all() and values or values[is_shown]
  if shown:numel() > 0 then
    self.low = math.min(self.low or math.huge, shown:amin():item())
    self.high = math.max(self.high or -math.huge, shown:amax():item())
    self.count = self.count + shown:numel()
    self.is_whole = self.is_whole and shown:equal(shown:floor())
  end
end

--- The ends of the axis: each limit that is given, or else what the values reach.
---@param limits? { [1]: number?, [2]: number? }
---@return number first
---@return number last
function Extent:ends(limits)
  local first, last = limits and limits[1], limits and limits[2]
  local low, high = self.low or (self.is_log and 1 or 0), self.high or (self.is_log and 10 or 1)
  -- Where a lone limit leaves out every value, the axis goes on a little from that limit.
  if first and high <= first then
    high = self.is_log and first * 10.0 or first + math.abs(first + 0.0) + 1
    high = high < math.huge and high or first
  end
  if last and low >= last then
    low = self.is_log and last / 10 or last - math.abs(last + 0.0) - 1
    low = low > (self.is_log and 0 or -math.huge) and low or last
  end
  return first or low, last or high
end

---@param is_log boolean
---@return wick.internal.Extent
return function(is_log)
  return setmetatable({ is_log = is_log, is_whole = true, count = 0 }, Extent)
end
