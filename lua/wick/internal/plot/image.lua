--- An image's values, and the pixels that show them at any size.

local check = require "wick.internal.check"
local colors = require "wick.internal.plot.colors"
local data = require "wick.internal.plot.data"
local new_axis = require "wick.internal.plot.axis"
local new_extent = require "wick.internal.plot.extent"
local wick = require "wick"

local image = {}

---@class wick.internal.Image
---@field channels wick.Tensor[] One matrix, or red, green and blue.
---@field height integer
---@field width integer
---@field axis wick.internal.Axis From the darkest value to the brightest.
---@field stops? integer[] The colour map of one channel.
---@field has_bar boolean

--- Bytes of red, green, blue and opacity, by rows from the top.
---@alias wick.internal.Pixels wick.Tensor

local THINNEST = 12 -- times as long as it is wide

---@param where string
---@param value any
---@return wick.Tensor
local function as_tensor(where, value)
  data.check_container(where, "pixels", value)
  if wick.is_tensor(value) then
    return value
  end
  local _ <close> = wick.no_grad()
  if wick.is_tensor(value[1]) and value[1].ndim > 0 then
    return data.attempt(where, "pixels", wick.stack, value)
  end
  local tensor = data.attempt(where, "pixels", wick.tensor, value, data.DOUBLES)
  return #value == 0 and tensor:reshape(0, 0) or tensor
end

---@param where string
---@param pixels wick.Tensor
---@return wick.Tensor[]
local function split_channels(where, pixels)
  if pixels.ndim == 2 then
    return { pixels }
  end
  for _, dim in ipairs(pixels.ndim == 3 and { 1, 3 } or {}) do
    if pixels:size(dim) == 1 or pixels:size(dim) == 3 then
      return pixels:unbind(dim)
    end
  end
  local message = "pixels must have the shape [h, w], [c, h, w] or [h, w, c], where c is 1 or 3, "
    .. "not %s; rearrange tiles a batch into one image"
  check.fail(where, message, check.shape_text(pixels))
  return {}
end

---@param where string
---@param value any
---@param options { vmin: number?, vmax: number?, cmap: string?, colorbar: boolean? }
---@return wick.internal.Image
function image.read(where, value, options)
  local given = data.copy(where, "pixels", as_tensor(where, value))
  local channels = split_channels(where, given.dtype == "bool" and given:to "uint8" or given)
  local is_rgb, extent = #channels == 3, new_extent(false)
  if is_rgb and (options.cmap or options.colorbar) then
    check.fail(where, "cmap and colorbar are for one channel, and these pixels have three")
  elseif options.vmin and options.vmax and options.vmin >= options.vmax then
    check.fail(where, "vmin, %s, must be below vmax, %s", options.vmin, options.vmax)
  end
  for _, channel in ipairs(channels) do
    extent:include(channel)
  end
  if is_rgb and given.dtype == "uint8" then
    extent.low, extent.high = 0, 255
  elseif is_rgb and extent.count > 0 and extent.low >= 0 and extent.high <= 1 then
    extent.low, extent.high = 0, 1
  end
  local low, high = extent:ends { options.vmin, options.vmax }
  return {
    channels = channels,
    height = channels[1]:size(1),
    width = channels[1]:size(2),
    axis = new_axis(low, high, false, extent.is_whole),
    stops = not is_rgb and colors.maps[options.cmap or "gray"] or nil,
    has_bar = not is_rgb and options.colorbar ~= false,
  }
end

--- For each of `count` equal parts of a length, which of `parts` such parts its middle lies in.
---@param count integer
---@param parts integer
---@return wick.Tensor
local function nearest_parts(count, parts)
  return ((data.positions(count) - 0.5) * (parts / count)):long() + 1
end

--- Repeats a matrix's slices, or adds neighbours up, until there are `count`.
---@param matrix wick.Tensor
---@param dim integer
---@param count integer
---@return wick.Tensor
local function stretch(matrix, dim, count)
  local shape = matrix.shape
  if shape[dim] <= count then
    return matrix:index_select(dim, nearest_parts(count, shape[dim]))
  end
  local targets = nearest_parts(shape[dim], count)
  shape[dim] = count
  return wick.zeros(shape, data.DOUBLES):index_add_(dim, targets, matrix)
end

--- Places from 0 to 1, each the mean over the values that it covers, and where there were any.
---@param channel wick.Tensor
---@param axis wick.internal.Axis
---@param width integer
---@param height integer
---@return wick.Tensor places
---@return wick.Tensor is_known
local function resize(channel, axis, width, height)
  local function sums(matrix)
    local is_shrinking = matrix:size(1) > height -- first, so that no step is larger than both ends
    return is_shrinking and stretch(stretch(matrix, 1, height), 2, width)
      or stretch(stretch(matrix, 2, width), 1, height)
  end
  local is_missing = channel:isnan()
  local totals = sums(axis:place(channel:double()):clamp_(0, 1):masked_fill_(is_missing, 0))
  local counts = sums(is_missing:logical_not():double())
  return totals / counts:clamp(1), counts:gt(0)
end

---@param places wick.Tensor
---@param stops integer[]
---@return wick.Tensor[] levels Of red, green and blue, from 0 to 255.
local function apply_map(places, stops)
  local palette = {}
  for level = 0, 255 do
    local position = level / 255 * (#stops - 1)
    local stop = math.min(math.floor(position), #stops - 2) + 1
    local from, to = { colors.split(stops[stop]) }, { colors.split(stops[stop + 1]) }
    for channel = 1, 3 do
      from[channel] = from[channel] + (to[channel] - from[channel]) * (position + 1 - stop)
    end
    palette[level + 1] = from
  end
  return wick.tensor(palette, data.DOUBLES)[(places * 255):round_():long() + 1]:unbind(3)
end

---@param levels wick.Tensor[] Red, green, blue and opacity, from 0 to 255.
---@return wick.internal.Pixels
function image.pack(levels)
  local bytes = {}
  for i, matrix in ipairs(levels) do
    bytes[i] = matrix:round():to "uint8"
  end
  return wick.stack(bytes, 3)
end

--- The part of a channel that lies between the ends of an axis, which are edges of pixels.
---@param channel wick.Tensor
---@param dim integer
---@param from number The value at the left or the top.
---@param to number
---@return wick.Tensor
local function crop(channel, dim, from, to)
  local part =
    channel:narrow(dim, math.ceil(math.min(from, to)), math.floor(math.abs(to - from) + 0.5))
  return from > to and part:flip(dim) or part
end

--- The largest size within some room at which pixels are square, and equal where they are
--- enlarged. Only a very thin image is stretched.
---@param scene wick.internal.Scene
---@param width integer
---@param height integer
---@param grain integer An enlargement is by a multiple of this, if it can be.
---@return integer width
---@return integer height
function image.fit(scene, width, height, grain)
  local across = math.abs(scene.x.last - scene.x.first)
  local down = math.abs(scene.y.last - scene.y.first)
  local zoom = math.min(width / across, height / down)
  zoom = zoom >= grain and zoom // grain * grain or zoom >= 1 and zoom // 1 or zoom
  local least = math.max(across, down) * zoom / THINNEST
  return math.ceil(math.min(math.max(across * zoom, least), width)),
    math.ceil(math.min(math.max(down * zoom, least), height))
end

--- NaN is transparent.
---@param scene wick.internal.Scene
---@param width integer
---@param height integer
---@return wick.internal.Pixels
function image.pixels(scene, width, height)
  local source, levels = assert(scene.image), {}
  local is_known = wick.ones({ height, width }, { dtype = "bool", backend = "cpu" })
  for i, channel in ipairs(source.channels) do
    channel = crop(channel, 1, scene.y:value_at(1), scene.y:value_at(0))
    channel = crop(channel, 2, scene.x:value_at(0), scene.x:value_at(1))
    local places, has_values = resize(channel, source.axis, width, height)
    levels[i], is_known = places * 255, is_known & has_values
    if source.stops then
      levels = apply_map(places, source.stops)
    end
  end
  levels[4] = is_known:double() * 255
  return image.pack(levels)
end

--- The colour bar: one column, with the greatest value on top.
---@param stops integer[]
---@param height integer
---@return wick.internal.Pixels
function image.bar(stops, height)
  local places = wick.linspace(1, 0, height, data.DOUBLES):reshape(height, 1)
  local levels = apply_map(places, stops)
  levels[4] = wick.full_like(places, 255)
  return image.pack(levels)
end

return image
