--- Where the parts of a scene go in a file, in pixels from its lower left corner.

local image = require "wick.internal.plot.image"
local text = require "wick.internal.plot.text"

local WIDTH, HEIGHT = 800, 500
local FONT = 14 -- pixels, at that size
local SMALLEST_AREA = 16 -- pixels
local MARGIN = 0.03 -- of an axis, beyond the data

--- Lengths, in the font's size.
local CHARACTER, LINE, EDGE, SAMPLE = 0.62, 1.5, 1.1, 2.2
local LEGEND_INDENT = 7.5 -- at most
local TICK, TITLE, TITLE_LINE = 0.93, 1.2, 1.9

---@class wick.internal.Caption
---@field text string
---@field x number
---@field y number Of its middle.
---@field size number
---@field align "left"|"center"|"right"
---@field is_upright? boolean It reads from the bottom up.
---@field is_faint? boolean

---@class wick.internal.Area
---@field left integer
---@field bottom integer
---@field width integer
---@field height integer

---@class wick.internal.Page
---@field width integer
---@field height integer
---@field zoom number Of type, lines and points.
---@field font number
---@field area wick.internal.Area Inside the axes.
---@field bar? wick.internal.Area
---@field x_ticks wick.internal.Tick[]
---@field y_ticks wick.internal.Tick[]
---@field bar_ticks wick.internal.Tick[]
---@field captions wick.internal.Caption[]
---@field samples { series: wick.internal.Series, x: number, y: number }[] Of the legend.
local Page = {}
Page.__index = Page

---@param ticks wick.internal.Tick[]
---@return number In the font's size.
local function widest(ticks)
  local width = 0
  for _, tick in ipairs(ticks) do
    width = math.max(width, #tick.label * CHARACTER)
  end
  return width
end

---@param axis wick.internal.Axis
---@param free boolean[]
---@return wick.internal.Axis
local function with_margins(axis, free)
  return axis:between(free[1] and -MARGIN or 0, free[2] and 1 + MARGIN or 1)
end

--- The size of type at which a text fits, within reason.
---@param line string
---@param size number
---@param room number
---@return number
local function fitting(line, size, room)
  return math.max(size / 2, math.min(size, room / (text.width(line) * CHARACTER)))
end

---@param caption wick.internal.Caption
function Page:write(caption)
  if caption.text ~= "" then
    self.captions[#self.captions + 1] = caption
  end
end

---@param scene wick.internal.Scene
---@param height integer Of the area.
function Page:choose_upright_ticks(scene, height)
  local count = math.max(1, math.floor(height / self.font / 3))
  self.y_ticks = scene.y:ticks(count)
  self.bar_ticks = scene.image and scene.image.has_bar and scene.image.axis:ticks(count) or {}
end

---@param length number In the font's size.
---@return integer
function Page:pixels(length)
  return math.ceil(length * self.font)
end

--- Gives the axes what the text around them leaves.
---@param scene wick.internal.Scene
---@param legend_rows integer
function Page:place_area(scene, legend_rows)
  local above = self:pixels(EDGE + #scene.title * TITLE_LINE + legend_rows * LINE + 0.3)
  local below = self:pixels(EDGE + LINE + (scene.xlabel ~= "" and LINE or 0))
  local height = math.max(self.height - above - below, SMALLEST_AREA)
  self:choose_upright_ticks(scene, height)
  local caption = scene.ylabel ~= "" and LINE + 0.3 or 0
  local left = self:pixels(EDGE + caption + widest(self.y_ticks) + 0.6)
  local right = self:pixels(EDGE + (#self.bar_ticks > 0 and 3.4 + widest(self.bar_ticks) or 1))
  local width = math.max(self.width - left - right, SMALLEST_AREA)
  self.area = { left = left, bottom = below, width = width, height = height }
end

--- Shrinks the area to an image's shape, and the page too on a side that was not asked for.
---@param scene wick.internal.Scene
---@param keeps_width boolean
---@param keeps_height boolean
function Page:fit_image(scene, keeps_width, keeps_height)
  local area = self.area
  local width, height = image.fit(scene, area.width, area.height, 1)
  local spare_across, spare_up = area.width - width, area.height - height
  local cut_across, cut_up = keeps_width and 0 or spare_across, keeps_height and 0 or spare_up
  for _, line in ipairs(scene.title) do
    local needed = self:pixels(text.width(line) * CHARACTER * TITLE + 2 * EDGE)
    cut_across = math.max(0, math.min(cut_across, self.width - needed))
  end
  self.width, self.height = self.width - cut_across, self.height - cut_up
  area.left, area.width = area.left + (spare_across - cut_across) // 2, width
  area.bottom, area.height = area.bottom + (spare_up - cut_up) // 2, height
  self:choose_upright_ticks(scene, height)
  if #self.bar_ticks > 0 then
    local left = area.left + width + self:pixels(1.2)
    self.bar = { left = left, bottom = area.bottom, width = self:pixels(1.1), height = height }
  end
end

function Page:write_ticks()
  local area, font = self.area, self.font
  local function write(tick, x, y, align)
    local size = font * TICK
    self:write { text = tick.label, x = x, y = y, size = size, align = align, is_faint = true }
  end
  for _, tick in ipairs(self.x_ticks) do
    local half = #tick.label * CHARACTER * font / 2
    local x = math.max(half, math.min(area.left + tick.at * area.width, self.width - half))
    write(tick, x, area.bottom - font * 1.1, "center")
  end
  for _, tick in ipairs(self.y_ticks) do
    write(tick, area.left - font * 0.6, area.bottom + tick.at * area.height, "right")
  end
  for _, tick in ipairs(self.bar_ticks) do
    write(
      tick,
      self.bar.left + self.bar.width + font * 0.6,
      area.bottom + tick.at * area.height,
      "left"
    )
  end
end

--- Centred on the axes, as far as the page's edges allow.
---@param line string
---@param y number
---@param size number
function Page:write_centred(line, y, size)
  size = fitting(line, size, self.width - self.font)
  local half = math.min(text.width(line) * CHARACTER * size, self.width) / 2
  local x = math.max(half, math.min(self.area.left + self.area.width / 2, self.width - half))
  self:write { text = line, x = x, y = y, size = size, align = "center" }
end

---@param scene wick.internal.Scene
---@param legend wick.internal.LegendEntry[][]
function Page:write_labels(scene, legend)
  local area, font = self.area, self.font
  local y = area.bottom + area.height + font * 0.3
  for i = #legend, 1, -1 do
    for _, entry in ipairs(legend[i]) do
      local x, middle = math.min(area.left, font * LEGEND_INDENT) + entry.left, y + font * LINE / 2
      self.samples[#self.samples + 1] = entry.series
        and { series = entry.series, x = x, y = middle }
      x = x + font * SAMPLE
      local size = fitting(entry.label, font, self.width - x)
      self:write { text = entry.label, x = x, y = middle, size = size, align = "left" }
    end
    y = y + font * LINE
  end
  for i = #scene.title, 1, -1 do
    self:write_centred(scene.title[i], y + font * TITLE_LINE * 0.6, font * TITLE)
    y = y + font * TITLE_LINE
  end
  self:write_centred(scene.xlabel, area.bottom - font * (1.2 + LINE), font)
  self:write {
    text = scene.ylabel,
    x = area.left - font * (widest(self.y_ticks) + 0.8 + LINE / 2),
    y = area.bottom + area.height / 2,
    size = fitting(scene.ylabel, font, area.height + 4 * font),
    align = "center",
    is_upright = true,
  }
end

--- A larger page has larger type and lines, and a missing side follows from the other.
---@param scene wick.internal.Scene Its axes are given their margins.
---@param settings table<string, any>
---@return wick.internal.Page
return function(scene, settings)
  local width = settings.width or (settings.height or HEIGHT) * WIDTH // HEIGHT
  local height = settings.height or scene.image and width * 3 // 4 or width * HEIGHT // WIDTH
  local share = math.min(width / WIDTH, height / HEIGHT)
  local zoom = math.max(share, math.min(2 * share, 0.75)) -- type shrinks less than the page
  local font = FONT * zoom
  local page =
    setmetatable({ width = width, height = height, font = font, captions = {}, samples = {} }, Page)
  page.zoom = zoom
  scene.x, scene.y = with_margins(scene.x, scene.free.x), with_margins(scene.y, scene.free.y)

  local function measure(label)
    return font * (SAMPLE + text.width(label) * CHARACTER + 1)
  end
  local most_rows = math.max(1, math.floor(height / 4 / (font * LINE)))
  local legend = text.legend(scene.series, measure, width - font * LEGEND_INDENT, most_rows)
  page:place_area(scene, #legend)
  if scene.image then
    page:fit_image(scene, settings.width ~= nil or #legend > 0, settings.height ~= nil)
  end
  local digits = page.area.width / (font * CHARACTER)
  page.x_ticks = scene.x:spaced_ticks(math.max(1, math.floor(digits / 8)), digits)
  page:write_ticks()
  page:write_labels(scene, legend)
  return page
end
