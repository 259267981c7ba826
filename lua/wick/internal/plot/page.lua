--- Where the parts of a scene go in a file, in pixels from its lower left corner.

local image = require "wick.internal.plot.image"
local text = require "wick.internal.plot.text"

local WIDTH, HEIGHT = 800, 500
local FONT = 14 -- pixels, at that size
local MARGIN = 0.03 -- of an axis, beyond the data

--- Lengths, in the font's size.
local CHARACTER, LINE, TITLE_LINE, EDGE, SAMPLE = 0.62, 1.5, 1.9, 1.1, 2.2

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

--- Gives the axes what the text around them leaves. The page then shrinks around an image, on
--- each side whose size was not asked for.
---@param scene wick.internal.Scene
---@param legend_rows integer
---@param settings table<string, any>
function Page:place_area(scene, legend_rows, settings)
  local function pixels(length)
    return math.ceil(length * self.font)
  end
  local above = pixels(EDGE + #scene.title * TITLE_LINE + legend_rows * LINE + 0.3)
  local below = pixels(EDGE + LINE + (scene.xlabel ~= "" and LINE or 0))
  local height = math.max(self.height - above - below, 16)
  self:choose_upright_ticks(scene, height)
  local left = pixels(EDGE + (scene.ylabel ~= "" and LINE + 0.3 or 0) + widest(self.y_ticks) + 0.6)
  local right = pixels(EDGE + (#self.bar_ticks > 0 and 3.4 + widest(self.bar_ticks) or 1))
  local width = math.max(self.width - left - right, 16)
  if scene.image then
    local room_across, room_up = width, height
    width, height = image.fit(scene, width, height, 1)
    self:choose_upright_ticks(scene, height)
    local needed = left + width + right
    for _, line in ipairs(scene.title) do
      needed = math.max(needed, pixels(text.width(line) * CHARACTER * 1.2 + 2 * EDGE))
    end
    local page_width = (settings.width or legend_rows > 0) and self.width
      or math.min(needed, self.width)
    left = left + (room_across - width - (self.width - page_width)) // 2
    below = below + (settings.height and (room_up - height) // 2 or 0)
    self.width, self.height = page_width, settings.height or above + height + below
  end
  self.area = { left = left, bottom = below, width = width, height = height }
  if #self.bar_ticks > 0 then
    self.bar =
      { left = left + width + pixels(1.2), bottom = below, width = pixels(1.1), height = height }
  end
  local digits = width / (self.font * CHARACTER)
  self.x_ticks = scene.x:spaced_ticks(math.max(1, math.floor(digits / 8)), digits)
end

function Page:write_ticks()
  local area, font = self.area, self.font
  local function write(tick, x, y, align)
    self:write { text = tick.label, x = x, y = y, size = font * 0.93, align = align, is_faint = true }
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
      local x, middle = math.min(area.left, font * 6) + entry.left, y + font * LINE / 2
      self.samples[#self.samples + 1] = entry.series
        and { series = entry.series, x = x, y = middle }
      x = x + font * SAMPLE
      local size = fitting(entry.label, font, self.width - x)
      self:write { text = entry.label, x = x, y = middle, size = size, align = "left" }
    end
    y = y + font * LINE
  end
  for i = #scene.title, 1, -1 do
    self:write_centred(scene.title[i], y + font * TITLE_LINE * 0.6, font * 1.2)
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
  local width = settings.width or settings.height and settings.height * WIDTH // HEIGHT or WIDTH
  local height = settings.height or scene.image and width * 3 // 4 or width * HEIGHT // WIDTH
  local font = FONT * math.max(0.75, math.min(width / WIDTH, height / HEIGHT))
  local page =
    setmetatable({ width = width, height = height, font = font, captions = {}, samples = {} }, Page)
  scene.x, scene.y = with_margins(scene.x, scene.free.x), with_margins(scene.y, scene.free.y)

  local function measure(label)
    return font * (SAMPLE + text.width(label) * CHARACTER + 1)
  end
  local most_rows = math.max(1, math.floor(height / 4 / (font * LINE)))
  local legend = text.legend(scene.series, measure, width - font * 6, most_rows)
  page:place_area(scene, #legend, settings)
  page:write_ticks()
  page:write_labels(scene, legend)
  return page
end
