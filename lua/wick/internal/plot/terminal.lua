--- A scene as text for a terminal: a canvas, and the axes, labels and legend around it.

local colors = require "wick.internal.plot.colors"
local image = require "wick.internal.plot.image"
local new_canvas = require "wick.internal.plot.canvas"
local paint = require "wick.internal.plot.paint"
local terminal_size = require("wick.core").private.terminal_width
local text = require "wick.internal.plot.text"

local FEWEST_COLUMNS, FEWEST_ROWS = 4, 3 -- of the canvas
local ROWS_PER_TICK, COLUMNS_PER_TICK = 2.5, 9
local FEWEST_COLUMNS_WITH_BAR = 32
local MOST_LEGEND_ROWS = 3
local REACH = 0.02 -- of an axis

--- The canvas, and what is written beside each of its rows. Row 0 is the x axis.
---@class wick.internal.Panel
---@field canvas wick.internal.Canvas
---@field labels table<integer, string>
---@field gutter integer The columns left of the y axis.
---@field bar? string[]

--- Leaves a terminal's last column free, and rows for the prompts before and after.
---@param settings table<string, any>
---@return wick.internal.Screen
local function find_screen(settings)
  local columns, rows = terminal_size(io.stdout)
  local is_wanted = (os.getenv "NO_COLOR" or "") == "" and os.getenv "TERM" ~= "dumb"
  local depth = os.getenv "COLORTERM"
  local screen = {
    columns = settings.columns or math.min((columns or 80) - 1, 1000),
    has_color = columns ~= nil and is_wanted,
    has_true_color = depth == "truecolor" or depth == "24bit",
  }
  screen.rows = settings.rows or math.min((rows or 24) - 2, math.max(screen.columns // 2, 16))
  return screen
end

---@param line string
---@param left integer Where the span starts that it is centred on, from 0.
---@param span integer
---@param columns integer
---@return string
local function centred(line, left, span, columns)
  line = text.shorten(line, columns)
  local width = text.width(line)
  return (" "):rep(math.max(0, math.min(left + (span - width) // 2, columns - width))) .. line
end

---@param labels table<integer, string>
---@return integer
local function widest(labels)
  local width = 0
  for _, label in pairs(labels) do
    width = math.max(width, #label)
  end
  return width
end

--- Lengthens an axis to a tick that it nearly reaches, as when a sine stays just short of 1.
---@param axis wick.internal.Axis
---@param free boolean[]
---@param ticks_of fun(axis: wick.internal.Axis): wick.internal.Tick[]
---@return wick.internal.Axis
---@return wick.internal.Tick[]
local function reach_ticks(axis, free, ticks_of)
  local from, to = free[1] and -REACH or 0, free[2] and 1 + REACH or 1
  local ticks, first, last = ticks_of(axis:between(from, to)), 0, 1
  for _, tick in ipairs(ticks) do
    tick.at = from + tick.at * (to - from)
    first, last = math.min(first, tick.at), math.max(last, tick.at)
  end
  for _, tick in ipairs(ticks) do
    tick.at = (tick.at - first) / (last - first)
  end
  return axis:between(first, last), ticks
end

--- Evenly spaced ticks look so only if they are a whole number of rows apart. This finds the axis
--- and the rows, a little longer and a little fewer, for which they are.
---@param axis wick.internal.Axis
---@param ticks wick.internal.Tick[] Their places are changed to suit.
---@param rows integer
---@param offset number How far up its row a tick is.
---@return wick.internal.Axis
---@return integer rows
local function align(axis, ticks, rows, offset)
  local step = ticks[2] and ticks[2].at - ticks[1].at or 0
  for i = 3, #ticks do
    if math.abs(ticks[i].at - ticks[i - 1].at - step) > step / 1000 then
      return axis, rows
    end
  end
  for apart = math.floor(step * rows + 1e-6), 1, -1 do
    local height = step / apart
    local bottom = ticks[1].at - (math.ceil(ticks[1].at / height - offset - 1e-6) + offset) * height
    local needed = math.ceil((1 - bottom) / height - 1e-6)
    if needed <= rows then
      for _, tick in ipairs(ticks) do
        tick.at = (tick.at - bottom) / (needed * height)
      end
      return axis:between(bottom, bottom + needed * height), needed
    end
  end
  return axis, rows
end

---@param ticks wick.internal.Tick[]
---@param rows integer
---@param lowest integer The row of a tick at the very bottom.
---@return table<integer, string>
local function labels_by_row(ticks, rows, lowest)
  local labels = {}
  for _, tick in ipairs(ticks) do
    labels[math.max(math.ceil(tick.at * rows - 1e-3), lowest)] = tick.label
  end
  return labels
end

---@param rows integer
---@return integer
local function ticks_for(rows)
  return math.max(1, math.min(math.floor(rows / ROWS_PER_TICK), 10))
end

--- A bar as high as a tick fills that tick's row, and a line at that height runs through it.
---@param scene wick.internal.Scene
---@param screen wick.internal.Screen
---@param rows integer
---@return wick.internal.Panel
local function chart_panel(scene, screen, rows)
  local has_bars = paint.has_bars(scene)
  local y, ticks = reach_ticks(scene.y, scene.free.y, function(axis)
    return axis:ticks(ticks_for(rows))
  end)
  scene.y, rows = align(y, ticks, rows, has_bars and 0 or 5 / 8)
  local labels = labels_by_row(ticks, rows, has_bars and 0 or 1)
  if widest(labels) + 2 + FEWEST_COLUMNS > screen.columns then
    labels = {}
  end
  local gutter = widest(labels) + 1
  local canvas = new_canvas(math.max(screen.columns - gutter - 1, FEWEST_COLUMNS), rows)
  return { canvas = canvas, labels = labels, gutter = gutter }
end

--- The colour bar's text for each row.
---@param source wick.internal.Image
---@param rows integer
---@param screen wick.internal.Screen
---@return string[] lines
---@return integer width
local function color_bar(source, rows, screen)
  local canvas, lines = new_canvas(2, rows), {}
  local labels = labels_by_row(source.axis:ticks(ticks_for(rows)), rows, 1)
  paint.pixels(canvas, image.bar(source.stops, 2 * rows):tile(1, 2, 1), screen)
  for row = 1, rows do
    lines[row] = "  " .. canvas:row_text(row, screen) .. " " .. (labels[row] or "")
  end
  return lines, 5 + widest(labels)
end

---@param scene wick.internal.Scene
---@param screen wick.internal.Screen
---@param most_rows integer
---@return wick.internal.Panel
local function image_panel(scene, screen, most_rows)
  local source = assert(scene.image)
  if source.stops and not screen.has_color then -- shades can only go from dark to light
    source = setmetatable({ stops = colors.maps.gray }, { __index = source })
    scene.image = source
  end
  local gutter = #tostring(source.height) + 1
  local room = math.max(screen.columns - gutter - 1, FEWEST_COLUMNS)
  local bar_width, bar, columns, rows = 0, nil, room, most_rows
  repeat -- the bar's labels depend on its height, and that on the room that they leave
    local reserved = bar_width
    local width, height = image.fit(scene, math.min(columns, room - reserved), 2 * rows, 2)
    columns, rows = width, (height + 1) // 2
    if source.has_bar and room >= FEWEST_COLUMNS_WITH_BAR then
      bar, bar_width = color_bar(source, rows, screen)
    end
  until columns + bar_width <= room
  local canvas = new_canvas(columns, rows)
  paint.pixels(canvas, image.pixels(scene, columns, 2 * rows), screen)
  local labels = labels_by_row(scene.y:ticks(ticks_for(rows)), rows, 1)
  return { canvas = canvas, labels = labels, gutter = gutter, bar = bar }
end

---@param scene wick.internal.Scene
---@param screen wick.internal.Screen
---@return string[]
local function legend_lines(scene, screen)
  local function measure(label)
    return text.width(label) + 7
  end
  local lines = {}
  for i, row in ipairs(text.legend(scene.series, measure, screen.columns - 2, MOST_LEGEND_ROWS)) do
    local entries = {}
    for j, entry in ipairs(row) do
      local sample = entry.series and paint.sample(entry.series, scene, screen) or "   "
      entries[j] = sample .. " " .. text.shorten(entry.label, screen.columns - 6)
    end
    lines[i] = "  " .. table.concat(entries, "   ")
  end
  return lines
end

---@param panel wick.internal.Panel
---@param row integer
---@return string
local function left_of(panel, row)
  local label = panel.labels[row] or ""
  return (" "):rep(panel.gutter - 1 - #label) .. label .. " "
end

---@param panel wick.internal.Panel
---@param ticks wick.internal.Tick[]
---@param screen wick.internal.Screen
---@return string rule
---@return string labels
local function x_axis_lines(panel, ticks, screen)
  local columns, rule, labels = panel.canvas.columns, {}, ""
  for column = 1, columns do
    rule[column] = "─"
  end
  for _, tick in ipairs(ticks) do
    local column = panel.canvas:cell_at(tick.at, 0)
    local start = math.min(panel.gutter + column - #tick.label // 2, screen.columns - #tick.label)
    start = math.max(start, 0)
    if (labels == "" or start > #labels) and #tick.label <= screen.columns then
      rule[column], labels = "┬", labels .. (" "):rep(start - #labels) .. tick.label
    end
  end
  return left_of(panel, 0) .. "└" .. table.concat(rule), labels
end

---@param scene wick.internal.Scene Its axes are fitted to the cells.
---@param settings table<string, any>
---@return string
return function(scene, settings)
  local screen = find_screen(settings)
  local legend = legend_lines(scene, screen)
  local captions = (scene.xlabel ~= "" and 1 or 0) + (scene.ylabel ~= "" and 1 or 0)
  local rows = math.max(screen.rows - #scene.title - #legend - captions - 2, FEWEST_ROWS)
  local panel = (scene.image and image_panel or chart_panel)(scene, screen, rows)
  local canvas = panel.canvas
  local x, x_ticks = reach_ticks(scene.x, scene.free.x, function(axis)
    local count = math.max(1, math.min(canvas.columns // COLUMNS_PER_TICK, 12))
    return axis:spaced_ticks(count, canvas.columns)
  end)
  scene.x = x
  paint.series(canvas, scene, screen)

  local lines = {}
  for i, line in ipairs(scene.title) do
    lines[i] = centred(line, panel.gutter + 1, canvas.columns, screen.columns)
  end
  if scene.ylabel ~= "" then
    lines[#lines + 1] = centred(scene.ylabel, panel.gutter, 1, screen.columns)
  end
  for row = canvas.rows, 1, -1 do
    local edge, bar = panel.labels[row] and "┤" or "│", panel.bar and panel.bar[row] or ""
    lines[#lines + 1] = left_of(panel, row) .. edge .. canvas:row_text(row, screen) .. bar
  end
  table.move({ x_axis_lines(panel, x_ticks, screen) }, 1, 2, #lines + 1, lines)
  if scene.xlabel ~= "" then
    lines[#lines + 1] = centred(scene.xlabel, panel.gutter + 1, canvas.columns, screen.columns)
  end
  table.move(legend, 1, #legend, #lines + 1, lines)
  for i, line in ipairs(lines) do
    lines[i] = line:match "^.*[^ ]" or ""
  end
  return table.concat(lines, "\n")
end
