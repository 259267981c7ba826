--- The bins of a histogram. They are chosen when it is drawn, since they follow the axis's scale.

local data = require "wick.internal.plot.data"
local new_axis = require "wick.internal.plot.axis"
local new_extent = require "wick.internal.plot.extent"
local wick = require "wick"

local histogram = {}

local MOST_AUTOMATIC_BINS = 60
local MOST_INTEGER_BINS = 256

--- What the series of one call share.
---@class wick.internal.Binning
---@field samples wick.Tensor[]
---@field bins? integer
---@field range? number[]
---@field density boolean

---@class wick.internal.Bins
---@field axis wick.internal.Axis They are equal parts of it.
---@field count integer
---@field edges wick.Tensor
---@field is_whole boolean Each holds the same number of integers.

---@param binning wick.internal.Binning
---@param is_log boolean
---@return wick.internal.Axis
---@return integer count
---@return boolean is_whole
local function choose(binning, is_log)
  local extent = new_extent(is_log)
  for _, values in ipairs(binning.samples) do
    extent:include(values)
  end
  local low, high = extent:ends(binning.range)
  local each = extent.count / #binning.samples
  local count = math.max(1, math.min(math.ceil(2 * each ^ (1 / 3)), MOST_AUTOMATIC_BINS))
  local is_free = not (binning.bins or binning.range or is_log)
  if is_free and extent.is_whole and math.max(-low, high) < 1e13 then
    -- Bins that held now two integers and now three would show a comb that is not in the data.
    local integers = high - low + 1
    local is_dense = integers <= math.max(20, math.min(each / 4, MOST_INTEGER_BINS))
    local width = is_dense and 1 or math.ceil(integers / count)
    count = math.ceil(integers / width)
    return new_axis(low - 0.5, low - 0.5 + count * width), count, true
  end
  return new_axis(low, high, is_log), binning.bins or low == high and 1 or count, false
end

---@param binning wick.internal.Binning
---@param is_log boolean
---@return wick.internal.Bins
function histogram.bins(binning, is_log)
  local axis, count, is_whole = choose(binning, is_log)
  local edges = {}
  for i = 0, count do
    edges[i + 1] = axis:value_at(i / count)
  end
  return {
    axis = axis,
    count = count,
    edges = wick.tensor(edges, data.DOUBLES),
    is_whole = is_whole,
  }
end

--- A bin holds its left edge, and the last its right edge too.
---@param bins wick.internal.Bins
---@param values wick.Tensor
---@param binning wick.internal.Binning
---@return wick.Tensor heights
function histogram.heights(bins, values, binning)
  local axis, range = bins.axis, binning.range or {}
  local is_counted = axis:admits(values)
    & values:ge(range[1] or -math.huge)
    & values:le(range[2] or math.huge)
  -- Lua's logarithm of an end may differ from the engine's in the last digit.
  local scaled = axis:scale(values[is_counted]):clamp_(axis.first, axis.last)
  local counts = scaled:histc(bins.count, axis.first, axis.last)
  if not binning.density or #scaled == 0 then
    return counts
  end
  return counts / #scaled / bins.edges:diff():clamp(1e-308)
end

return histogram
