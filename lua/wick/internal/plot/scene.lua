--- All that a figure shows, with its axes settled: what a terminal and a file are both drawn from.

local colors = require "wick.internal.plot.colors"
local histogram = require "wick.internal.plot.histogram"
local new_axis = require "wick.internal.plot.axis"
local new_extent = require "wick.internal.plot.extent"
local text = require "wick.internal.plot.text"

---@class wick.internal.Series
---@field kind "line"|"scatter"|"hist"
---@field x wick.Tensor Of a histogram, the edges of its bins.
---@field y wick.Tensor Of a histogram, its heights.
---@field is_whole? boolean The bins are of integers.
---@field label? string
---@field color integer
---@field position integer In the figure.

---@class wick.internal.Scene
---@field series wick.internal.Series[]
---@field image? wick.internal.Image
---@field x wick.internal.Axis
---@field y wick.internal.Axis
---@field free { x: boolean[], y: boolean[] } Which ends just reach the data, and so may have a margin.
---@field title string[] Its lines.
---@field xlabel string
---@field ylabel string

---@param layers wick.internal.Layer[]
---@param is_log boolean Of the x axis.
---@return wick.internal.Series[]
local function list_series(layers, is_log)
  local all, bins_of = {}, {}
  for i, layer in ipairs(layers) do
    local series = { kind = layer.kind, x = layer.x, y = layer.y, position = i }
    series.label = layer.label and layer.label ~= "" and text.line(layer.label) or nil
    series.color = layer.color or colors.of_series(i)
    if layer.binning then
      local bins = bins_of[layer.binning] or histogram.bins(layer.binning, is_log)
      bins_of[layer.binning] = bins
      series.x, series.y = bins.edges, histogram.heights(bins, layer.y, layer.binning)
      series.is_whole = bins.is_whole
    end
    all[i] = series
  end
  return all
end

--- An image's axis runs between edges of its pixels, which are numbered at their middles.
---@param size integer
---@param limits? number[]
---@return number first
---@return number last
local function image_ends(size, limits)
  local function pixel(limit, default)
    return math.max(1, math.min(math.floor((limit or default) + 0.5), size))
  end
  local first, last = pixel(limits and limits[1], 1), pixel(limits and limits[2], size)
  local half = first <= last and 0.5 or -0.5
  return first - half, last + half
end

---@param scene wick.internal.Scene
---@param settings table<string, any>
local function settle_image_axes(scene, settings)
  local image = assert(scene.image)
  local left, right = image_ends(image.width, settings.xlim)
  local top, bottom = image_ends(image.height, settings.ylim)
  scene.x, scene.y = new_axis(left, right, false, true), new_axis(bottom, top, false, true)
  scene.free = { x = {}, y = {} }
end

---@param extent wick.internal.Extent
---@param limits? number[]
---@return wick.internal.Axis
---@return boolean[] free
local function settle(extent, limits)
  local first, last = extent:ends(limits)
  local is_whole = extent.is_whole and extent.count > 0
  local free = { not (limits and limits[1]), not (limits and limits[2]) }
  return new_axis(first, last, extent.is_log, is_whole), free
end

---@param scene wick.internal.Scene
---@param settings table<string, any>
local function settle_x(scene, settings)
  local extent, is_whole = new_extent(settings.xscale == "log"), true
  for _, series in ipairs(scene.series) do
    extent.is_whole = true
    extent:include(series.x)
    is_whole = is_whole and (series.is_whole or extent.is_whole)
  end
  extent.is_whole = is_whole
  scene.x, scene.free.x = settle(extent, settings.xlim)
end

--- Which of a series' values lie between the ends of the x axis.
---@param series wick.internal.Series
---@param axis wick.internal.Axis
---@return wick.Tensor mask
local function in_view(series, axis)
  local places = axis:place(series.x)
  if series.kind ~= "hist" then
    return places:ge(-1e-9) & places:le(1 + 1e-9)
  end
  local lefts, rights = places:narrow(1, 1, #series.y), places:narrow(1, 2, #series.y)
  return lefts:maximum(rights):gt(0) & lefts:minimum(rights):lt(1)
end

---@param scene wick.internal.Scene
---@param settings table<string, any>
local function settle_y(scene, settings)
  local extent, has_bars = new_extent(settings.yscale == "log"), false
  for _, series in ipairs(scene.series) do
    extent:include(series.y, in_view(series, scene.x))
    has_bars = has_bars or series.kind == "hist"
  end
  local stands = has_bars and extent.count > 0 and extent.low >= 0
  if stands then
    extent.low = extent.is_log and math.max(extent.low / 2, 1e-323) or 0
    extent.high = extent.high > 0 and extent.high or 1
  end
  scene.y, scene.free.y = settle(extent, settings.ylim)
  scene.free.y[1] = scene.free.y[1] and not stands
end

---@param contents wick.internal.Contents
---@return wick.internal.Scene
return function(contents)
  local image, settings = contents.image, contents.settings
  local scene = {
    series = list_series(contents.layers, settings.xscale == "log"),
    image = image and image.width * image.height > 0 and image or nil,
    free = {},
    title = text.lines(settings.title or ""),
    xlabel = text.line(settings.xlabel or ""),
    ylabel = text.line(settings.ylabel or ""),
  }
  if scene.image then
    settle_image_axes(scene, settings)
  else
    settle_x(scene, settings)
    settle_y(scene, settings)
  end
  return scene
end
