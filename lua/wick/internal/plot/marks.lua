--- A series as the marks that a picture of some resolution can show, however long the series is.
--- They are given in places, and lie between 0 and 1.

local data = require "wick.internal.plot.data"
local wick = require "wick"

local marks = {}

--- A line that has more corners to show than it may, or than its share of all, is simplified.
local MOST_CORNERS, MOST_CORNERS_IN_ALL = 24000, 200000

--- The x and y of each point in turn. One point alone is a dot.
---@alias wick.internal.Polyline number[]

---@param mask wick.Tensor
---@return wick.Tensor positions
local function positions_of(mask)
  return mask:nonzero():flatten()
end

---@param vector wick.Tensor
---@return wick.Tensor mask True at the first element, and at each that is not as the one before.
local function starts_run(vector)
  return wick.cat({ vector:narrow(1, 1, 1) - 1, vector }):diff():ne(0)
end

--- The first and the last point of each run, and those at which some coordinates are extreme.
---@param runs wick.Tensor Each point's run, numbered in order.
---@param coordinates wick.Tensor[]
---@return wick.Tensor positions In order.
local function corners(runs, coordinates)
  local is_first = starts_run(runs)
  local ends = positions_of(is_first | is_first:roll(-1, 1))
  local kept = { ends }
  for i, places in ipairs(coordinates) do
    -- An arctangent spans less than 4, so this sorts each run in its own stretch.
    kept[i + 1] = places:atan():add_(runs * 4):argsort()[ends]
  end
  return (wick.cat(kept):unique())
end

--- Of the points that follow each other in one column, four draw the same as all of them.
---@param columns wick.Tensor
---@param x wick.Tensor
---@param y wick.Tensor
---@param most integer
---@return wick.Tensor positions
local function thin(columns, x, y, most)
  local runs = starts_run(columns):cumsum(1)
  if runs:bincount():clamp(1, 4):sum():item() <= most then
    return corners(runs:double(), { y })
  end
  -- The line goes to and fro, so it is cut into stretches of equal length instead.
  local steps = x:clamp(-1, 2):diff():hypot(y:clamp(-1, 2):diff())
  local travelled = wick.cat({ wick.zeros(1, data.DOUBLES), steps }):cumsum(1)
  return corners((travelled / travelled:get(-1) * (most // 6 - 1)):floor_(), { x, y })
end

--- The stretch of a segment, from 0 to 1, in which one coordinate is between 0 and 1.
---@param from number
---@param to number
---@return number enters
---@return number leaves
local function stretch_inside(from, to)
  if from >= 0 and from <= 1 and to >= 0 and to <= 1 then
    return 0, 1
  elseif from == to then
    return 1, 0
  end
  local at_zero, at_one = from / (from - to), (from - 1) / (from - to)
  return math.max(math.min(at_zero, at_one), 0), math.min(math.max(at_zero, at_one), 1)
end

---@param place number
---@return number
local function inside(place)
  return math.max(0, math.min(place, 1))
end

--- Joins points, and cuts off what lies outside the picture.
---@param xs number[]
---@param ys number[]
---@param breaks boolean[] Where a point is not joined to the one before.
---@return wick.internal.Polyline[]
local function join(xs, ys, breaks)
  local paths, is_open = {}, false
  for i = 1, #xs do
    local from = breaks[i] and i or i - 1
    local dx, dy = xs[i] - xs[from], ys[i] - ys[from]
    local x_enters, x_leaves = stretch_inside(xs[from], xs[i])
    local y_enters, y_leaves = stretch_inside(ys[from], ys[i])
    local enters, leaves = math.max(x_enters, y_enters), math.min(x_leaves, y_leaves)
    local is_seen = enters <= leaves
    if is_seen and (breaks[i] or not is_open) then
      paths[#paths + 1] = { inside(xs[from] + dx * enters), inside(ys[from] + dy * enters) }
    end
    if is_seen and not breaks[i] then
      table.insert(paths[#paths], inside(xs[from] + dx * leaves))
      table.insert(paths[#paths], inside(ys[from] + dy * leaves))
    end
    is_open = is_seen and leaves == 1
  end
  return paths
end

---@param axis wick.internal.Axis
---@param values wick.Tensor
---@return wick.Tensor places One that rounding has put just outside is on the edge.
local function place(axis, values)
  local places = axis:place(values)
  local on_edge = places:clamp(0, 1)
  return (places - on_edge):abs_():lt(1e-9):where(on_edge, places)
end

--- The points that have a place on both axes.
---@param series wick.internal.Series
---@param scene wick.internal.Scene
---@return wick.Tensor x
---@return wick.Tensor y
---@return wick.Tensor positions In the series.
local function placed(series, scene)
  local positions = positions_of(scene.x:admits(series.x) & scene.y:admits(series.y))
  return place(scene.x, series.x[positions]), place(scene.y, series.y[positions]), positions
end

---@param series wick.internal.Series
---@param scene wick.internal.Scene
---@param resolution integer The columns that the picture has.
---@return wick.internal.Polyline[]
function marks.paths(series, scene, resolution)
  local x, y, positions = placed(series, scene)
  if #x == 0 then
    return {}
  end
  local most = math.min(MOST_CORNERS, MOST_CORNERS_IN_ALL // #scene.series)
  resolution = math.min(resolution, most // 4 - 3) -- three more take the edge and the outside
  local gaps_before = positions:double() - data.positions(#x)
  if #x <= 4 * resolution then
    return join(x:totable(), y:totable(), starts_run(gaps_before):totable())
  end
  local columns = (x * resolution):floor_():clamp_(-1, resolution + 1)
  local kept = thin(columns, x, y, most)
  -- A gap within a column is too narrow to see.
  local breaks = starts_run(gaps_before[kept]) & starts_run(columns[kept])
  return join(x[kept]:totable(), y[kept]:totable(), breaks:totable())
end

--- The points of a scatter that are in the picture.
---@param series wick.internal.Series
---@param scene wick.internal.Scene
---@return wick.Tensor x
---@return wick.Tensor y
function marks.points(series, scene)
  local x, y = placed(series, scene)
  local is_inside = x:ge(0) & x:le(1) & y:ge(0) & y:le(1)
  return x[is_inside], y[is_inside]
end

--- How many points lie in each cell of a grid, whose first row is on top, or their total weight.
---@param x wick.Tensor
---@param y wick.Tensor
---@param width integer
---@param height integer
---@param weights? wick.Tensor
---@return wick.Tensor counts
function marks.counts(x, y, width, height, weights)
  local columns = (x * width):long():clamp_(0, width - 1)
  local rows = height - 1 - (y * height):long():clamp_(0, height - 1)
  return (rows * width + columns + 1):bincount(weights, width * height):reshape(height, width)
end

---@class wick.internal.Box
---@field left number
---@field right number
---@field bottom number
---@field top number

--- The bins of a histogram that hold anything and are in the picture.
---@param series wick.internal.Series
---@param scene wick.internal.Scene
---@return wick.internal.Box[]
function marks.boxes(series, scene)
  local edges = scene.x:place(series.x):clamp_(0, 1):totable()
  local tops = scene.y:place(series.y):clamp_(0, 1):totable()
  local base, boxes = inside(scene.y:place(wick.zeros(1, data.DOUBLES)):item()), {}
  for i, top in ipairs(tops) do
    if top ~= base and edges[i] ~= edges[i + 1] then
      boxes[#boxes + 1] = {
        left = math.min(edges[i], edges[i + 1]),
        right = math.max(edges[i], edges[i + 1]),
        bottom = math.min(base, top),
        top = math.max(base, top),
      }
    end
  end
  return boxes
end

--- The steps along the top of a histogram.
---@param series wick.internal.Series
---@param scene wick.internal.Scene
---@return wick.internal.Polyline[]
function marks.outline(series, scene)
  local zero = wick.zeros(1, data.DOUBLES)
  local x = place(scene.x, series.x:repeat_interleave(2))
  local y = scene.y:place(wick.cat { zero, series.y:repeat_interleave(2), zero }):clamp_(0, 1)
  return join(x:totable(), y:totable(), { true })
end

return marks
