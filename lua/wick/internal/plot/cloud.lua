--- Scatters of very many points as one layer of pixels, whose colour deepens where they crowd.

local colors = require "wick.internal.plot.colors"
local image = require "wick.internal.plot.image"
local marks = require "wick.internal.plot.marks"
local wick = require "wick"

local FAINTEST = 0.3 -- the opacity that a lone point starts from

---@class wick.internal.Crowd
---@field x wick.Tensor Places.
---@field y wick.Tensor
---@field color integer

---@param crowds wick.internal.Crowd[]
---@param area wick.internal.Area
---@param reach integer How many pixels a point spreads to each side.
---@return wick.internal.Pixels
return function(crowds, area, reach)
  local function joined(part_of)
    local parts = {}
    for i, crowd in ipairs(crowds) do
      parts[i] = part_of(crowd)
    end
    return wick.cat(parts)
  end
  local x = joined(function(crowd)
    return crowd.x
  end)
  local y = joined(function(crowd)
    return crowd.y
  end)
  local function spread(weights)
    local sums, side = marks.counts(x, y, area.width, area.height, weights):double(), 2 * reach + 1
    return wick.nn.functional.avg_pool2d(sums:unsqueeze(1), side, 1, reach)[1] * side ^ 2
  end

  local cover, levels = spread(), {}
  for channel = 1, 3 do
    local weights = joined(function(crowd)
      return wick.full_like(crowd.x, (select(channel, colors.split(crowd.color))))
    end)
    levels[channel] = spread(weights) / cover:clamp(1)
  end
  local depth = cover:log1p() / math.log(1 + math.max(cover:amax():item(), 4))
  levels[4] = cover:gt(0.5) * (FAINTEST + (1 - FAINTEST) * depth) * 255
  return image.pack(levels)
end
