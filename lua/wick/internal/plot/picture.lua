--- A scene as the bytes of a PNG or SVG file. gnuplot is told where everything goes, in tenths
--- of a pixel, and left only the drawing.

local cloud = require "wick.internal.plot.cloud"
local image = require "wick.internal.plot.image"
local lay_out = require "wick.internal.plot.page"
local marks = require "wick.internal.plot.marks"
local new_gnuplot = require "wick.internal.plot.gnuplot"

local INK, FAINT_INK, AXIS, GRID = 0x1F2328, 0x59636E, 0x8C959F, 0xE6E9ED

--- A scatter with more points than it may have, or than its share of all, joins one layer of pixels.
local MOST_DOTS, MOST_DOTS_IN_ALL = 3000, 20000
local MOST_LARGE_DOTS = 400

--- Cairo takes quadratic time over a stroke that crosses itself, so a long line is several.
local MOST_IN_STROKE = 32

--- Each terminal, and how many pixels its units of type and of points come to.
local TERMINALS = {
  png = { name = "pngcairo", face = "Sans", type = 4 / 3, point = 6, splits = true },
  svg = { name = "svg", face = "sans-serif", type = 1, point = 9 },
}

---@class wick.internal.Picture
---@field gnuplot wick.internal.Gnuplot
---@field is_sparse boolean
---@field terminal table
---@field page wick.internal.Page
---@field scene wick.internal.Scene
---@field crowds wick.internal.Crowd[]
---@field cloud_position? integer Among the clauses: that of the first crowd.
---@field plots string[] The clauses of the one `plot` command.
local Picture = {}
Picture.__index = Picture

--- A number that gnuplot reads alike in any locale.
---@param value number
---@return string
local function real(value)
  return ("%de-3"):format(math.floor(value * 1000 + 0.5))
end

---@param color integer
---@param opacity? number
---@return string
local function rgb(color, opacity)
  return ("rgb '#%02x%06x'"):format(math.floor((1 - (opacity or 1)) * 255), color)
end

--- Adds a clause that draws rows of numbers.
---@param rows string[]
---@param style string
function Picture:plot(rows, style)
  if #rows > 0 then
    self.gnuplot:add("$rows%d << END\n%s\nEND", #self.plots, table.concat(rows, "\n"))
    self.plots[#self.plots + 1] = ("$rows%d %s"):format(#self.plots, style)
  end
end

--- A row for the pixel at two places of an area.
---@param area wick.internal.Area
---@param x number
---@param y number
---@return string
local function row(area, x, y)
  return real(area.left + x * area.width) .. " " .. real(area.bottom + y * area.height)
end

---@param area wick.internal.Area
---@param paths wick.internal.Polyline[]
---@param color integer
---@param thickness number
function Picture:lines(area, paths, color, thickness)
  local rows, dots = {}, {}
  for _, path in ipairs(paths) do
    local list = #path == 2 and dots or rows
    for i = 1, #path, 2 do
      list[#list + 1] = row(area, path[i], path[i + 1])
      if self.terminal.splits and i % (2 * MOST_IN_STROKE) == 2 * MOST_IN_STROKE - 1 then
        table.move({ "", rows[#rows - 1], rows[#rows] }, 1, 3, #rows + 1, rows)
      end
    end
    list[#list + 1] = list == rows and "" or nil
  end
  local width = real(thickness * self.page.zoom)
  self:plot(rows, ("with lines lw %s lc %s"):format(width, rgb(color)))
  self:dots(dots, color, #paths == 1 and 7 or 2 * thickness, 1)
end

---@param rows string[]
---@param color integer
---@param diameter number
---@param opacity number
function Picture:dots(rows, color, diameter, opacity)
  local size = real(diameter * self.page.zoom / self.terminal.point)
  self:plot(rows, ("with points pt 7 ps %s lw 0 lc %s"):format(size, rgb(color, opacity)))
end

---@param area wick.internal.Area
---@param boxes wick.internal.Box[]
---@param color integer
function Picture:boxes(area, boxes, color)
  local rows = {}
  for i, box in ipairs(boxes) do
    rows[i] = row(area, box.left, box.bottom) .. " " .. row(area, box.right, box.top)
  end
  local style = "using 1:2:1:3:2:4 with boxxyerror fs transparent solid %s border lc %s lw %s lc %s"
  local opacity = #self.scene.series == 1 and 0.7 or 0.4
  self:plot(rows, style:format(real(opacity), rgb(color), real(self.page.zoom * 0.8), rgb(color)))
end

---@param area wick.internal.Area
---@param pixels wick.internal.Pixels As many as the area has.
---@param position? integer Among the clauses; otherwise the last.
function Picture:pixels(area, pixels, position)
  local clause = "'%s' binary array=(%d,%d) flipy format='%%uchar' origin=(%s,%s) with rgbalpha"
  local path = self.gnuplot:file(pixels:tobytes())
  local x, y = real(area.left + 0.5), real(area.bottom + 0.5)
  table.insert(
    self.plots,
    position or #self.plots + 1,
    clause:format(path, area.width, area.height, x, y)
  )
end

--- All the scatters of a figure get dots of one size, or the size would seem to mean something.
---@param scene wick.internal.Scene
---@return boolean
local function is_sparse(scene)
  local count = 0
  for _, series in ipairs(scene.series) do
    count = count + (series.kind == "scatter" and #series.y or 0)
  end
  return count <= MOST_LARGE_DOTS
end

---@param series wick.internal.Series
function Picture:scatter(series)
  local x, y = marks.points(series, self.scene)
  if #x > math.min(MOST_DOTS, MOST_DOTS_IN_ALL // #self.scene.series) then
    table.insert(self.crowds, { x = x, y = y, color = series.color })
    self.cloud_position = self.cloud_position or #self.plots + 1
    return
  end
  local rows, ys = {}, y:totable()
  for i, place in ipairs(x:totable()) do
    rows[i] = row(self.page.area, place, ys[i])
  end
  self:dots(rows, series.color, self.is_sparse and 7 or 5, self.is_sparse and 0.85 or 0.6)
end

---@param series wick.internal.Series
function Picture:series(series)
  local area = self.page.area
  if series.kind == "line" then
    local thickness = #series.y > area.width / 2 and 1.2 or 2
    self:lines(area, marks.paths(series, self.scene, area.width), series.color, thickness)
  elseif series.kind == "scatter" then
    self:scatter(series)
  else
    self:boxes(area, marks.boxes(series, self.scene), series.color)
  end
end

function Picture:grid()
  local paths = {}
  for _, tick in ipairs(self.page.x_ticks) do
    paths[#paths + 1] = { tick.at, 0, tick.at, 1 }
  end
  for _, tick in ipairs(self.page.y_ticks) do
    paths[#paths + 1] = { 0, tick.at, 1, tick.at }
  end
  self:lines(self.page.area, paths, GRID, 1)
end

function Picture:axes()
  local page, area = self.page, self.page.area
  local length = page.font * 0.3
  local paths = { self.scene.image and { 0, 1, 0, 0, 1, 0, 1, 1, 0, 1 } or { 0, 1, 0, 0, 1, 0 } }
  for _, tick in ipairs(page.x_ticks) do
    paths[#paths + 1] = { tick.at, 0, tick.at, -length / area.height }
  end
  for _, tick in ipairs(page.y_ticks) do
    paths[#paths + 1] = { 0, tick.at, -length / area.width, tick.at }
  end
  self:lines(area, paths, AXIS, 1)
end

---@param bar wick.internal.Area
function Picture:color_bar(bar)
  local paths = { { 0, 1, 0, 0, 1, 0, 1, 1, 0, 1 } }
  for _, tick in ipairs(self.page.bar_ticks) do
    paths[#paths + 1] = { 1, tick.at, 1.25, tick.at }
  end
  self:pixels(bar, image.bar(self.scene.image.stops, bar.height):tile(1, bar.width, 1))
  self:lines(bar, paths, AXIS, 1)
end

function Picture:legend_samples()
  local font = self.page.font
  for _, sample in ipairs(self.page.samples) do
    local kind, color = sample.series.kind, sample.series.color
    local area =
      { left = sample.x, bottom = sample.y - font * 0.35, width = font * 1.7, height = font * 0.7 }
    if kind == "line" then
      self:lines(area, { { 0, 0.5, 1, 0.5 } }, color, 2.5)
    elseif kind == "scatter" then
      self:dots({ row(area, 0.7, 0.5) }, color, 8, 1)
    else
      self:boxes(area, { { left = 0, right = 1, bottom = 0, top = 1 } }, color)
    end
  end
end

function Picture:captions()
  local label = "set label %s at %s,%s %s rotate by %d font '%s,%s' tc %s noenhanced front"
  for _, caption in ipairs(self.page.captions) do
    self.gnuplot:add(
      label,
      self.gnuplot:quote(caption.text),
      real(caption.x),
      real(caption.y),
      caption.align,
      caption.is_upright and 90 or 0,
      self.terminal.face,
      real(caption.size / self.terminal.type),
      rgb(caption.is_faint and FAINT_INK or INK)
    )
  end
end

--- Makes the whole page the plot, with a pixel as the unit of both axes.
function Picture:begin()
  local gnuplot, width, height = self.gnuplot, self.page.width, self.page.height
  gnuplot:add "set encoding utf8"
  local terminal = "set terminal %s size %d,%d noenhanced rounded background '#ffffff'"
  gnuplot:add(terminal, self.terminal.name, width, height)
  gnuplot:add "unset key; unset tics; unset border; unset colorbox"
  gnuplot:add "set margins at screen 0, at screen 1, at screen 0, at screen 1"
  gnuplot:add("set xrange [0:%d]; set yrange [0:%d]", width, height)
end

---@param scene wick.internal.Scene
---@param settings table<string, any>
---@param format "png"|"svg"
---@return string
return function(scene, settings, format)
  local gnuplot <close> = new_gnuplot(format)
  local page = lay_out(scene, settings)
  local picture = setmetatable({ gnuplot = gnuplot, page = page, scene = scene }, Picture)
  picture.terminal = TERMINALS[format]
  picture.plots, picture.crowds, picture.is_sparse = {}, {}, is_sparse(scene)
  picture:begin()
  if scene.image then
    picture:pixels(page.area, image.pixels(scene, page.area.width, page.area.height))
  else
    picture:grid()
  end
  if page.bar then
    picture:color_bar(page.bar)
  end
  picture:axes()
  for _, series in ipairs(scene.series) do
    picture:series(series)
  end
  if picture.cloud_position then
    local pixels = cloud(picture.crowds, page.area, math.floor(page.zoom + 0.5))
    picture:pixels(page.area, pixels, picture.cloud_position)
  end
  picture:legend_samples()
  picture:captions()
  gnuplot:add("plot %s", table.concat(picture.plots, ", "))
  return gnuplot:run()
end
