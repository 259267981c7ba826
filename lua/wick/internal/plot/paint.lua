--- Series and images on a terminal's canvas. Where there is no colour, symbols tell series apart.

local marks = require "wick.internal.plot.marks"
local new_canvas = require "wick.internal.plot.canvas"

local paint = {}

local SYMBOLS = { "●", "○", "▲", "×", "■", "◇", "+", "▽", "*", "□" }
local EIGHTHS = { "▁", "▂", "▃", "▄", "▅", "▆", "▇", "█" }
local SHADES = { " ", "░", "▒", "▓", "█" }
local COLUMNS_PER_SYMBOL = 12

--- Whether a series is points that are few enough to show each as a symbol.
---@param series wick.internal.Series
---@return boolean
local function is_few_points(series)
  return series.kind == "scatter" and #series.y <= 60
end

--- Without colour, a series needs a symbol if it could be taken for another. A lone line among
--- points is the only one in Braille.
---@param series wick.internal.Series
---@param scene wick.internal.Scene
---@param screen wick.internal.Screen
---@return string?
local function symbol_of(series, scene, screen)
  local is_points, rivals = series.kind == "scatter", 0
  for _, other in ipairs(scene.series) do
    rivals = rivals + (other ~= series and (is_points or other.kind ~= "scatter") and 1 or 0)
  end
  if not screen.has_color and (rivals > 0 or is_points and scene.image) then
    return SYMBOLS[(series.position - 1) % #SYMBOLS + 1]
  end
  return is_few_points(series) and SYMBOLS[1] or nil
end

--- Solid bars would hide whatever else there is.
---@param scene wick.internal.Scene
---@return boolean
function paint.has_bars(scene)
  local only = #scene.series == 1 and not scene.image and scene.series[1]
  return only and only.kind == "hist" and scene.y.first < scene.y.last
end

--- Sets a line's symbol on it at intervals, which differ in phase from one series to the next.
---@param canvas wick.internal.Canvas
---@param paths wick.internal.Polyline[]
---@param symbol string
---@param position integer
local function tag(canvas, paths, symbol, position)
  local due = position * 5 % COLUMNS_PER_SYMBOL - 4
  for _, path in ipairs(paths) do
    for i = 1, #path, 2 do
      local column, row = canvas:cell_at(path[i], path[i + 1])
      if column >= due or column < due - 2 * COLUMNS_PER_SYMBOL or #path == 2 then
        canvas:put(column, row, symbol)
        due = column + COLUMNS_PER_SYMBOL
      end
    end
  end
end

---@param canvas wick.internal.Canvas
---@param series wick.internal.Series
---@param scene wick.internal.Scene
---@param symbol? string
local function paint_points(canvas, series, scene, symbol)
  local width, height = canvas.columns * (symbol and 1 or 2), canvas.rows * (symbol and 1 or 4)
  local x, y = marks.points(series, scene)
  for _, cell in ipairs(marks.counts(x, y, width, height):nonzero():totable()) do
    if symbol then
      canvas:put(cell[2], height + 1 - cell[1], symbol, series.color)
    else
      canvas:dot(cell[2] - 1, height - cell[1], series.color)
    end
  end
end

---@param canvas wick.internal.Canvas
---@param series wick.internal.Series
---@param scene wick.internal.Scene
local function paint_bars(canvas, series, scene)
  local eighths = {}
  for _, box in ipairs(marks.boxes(series, scene)) do
    local first = math.min(math.floor(box.left * canvas.columns + 0.5) + 1, canvas.columns)
    local last = math.max(math.floor(box.right * canvas.columns + 0.5), first)
    local has_gap = (box.right - box.left) * canvas.columns >= 4
    for column = first, has_gap and last - 1 or last do
      eighths[column] = math.max(eighths[column] or 1, math.floor(box.top * canvas.rows * 8 + 0.5))
    end
  end
  for column, height in pairs(eighths) do
    for row = 1, (height + 7) // 8 do
      canvas:put(column, row, EIGHTHS[math.min(height - 8 * (row - 1), 8)], series.color)
    end
  end
end

---@param canvas wick.internal.Canvas
---@param series wick.internal.Series A line, or a histogram to outline.
---@param scene wick.internal.Scene
---@return wick.internal.Polyline[]
local function paint_line(canvas, series, scene)
  local paths = series.kind == "hist" and marks.outline(series, scene)
    or marks.paths(series, scene, 2 * canvas.columns)
  for _, path in ipairs(paths) do
    canvas:trace(path, series.color)
  end
  if #paths == 1 and #paths[1] == 2 then
    local column, row = canvas:cell_at(paths[1][1], paths[1][2])
    canvas:put(column, row, SYMBOLS[1], series.color)
  end
  return paths
end

--- A cell shows one thing, so what is easily lost goes on top: lines' symbols, then a few points.
---@param canvas wick.internal.Canvas
---@param scene wick.internal.Scene
---@param screen wick.internal.Screen
function paint.series(canvas, scene, screen)
  local paths_of = {}
  for _, series in ipairs(scene.series) do
    if paint.has_bars(scene) then
      paint_bars(canvas, series, scene)
    elseif series.kind ~= "scatter" then
      paths_of[series] = paint_line(canvas, series, scene)
    elseif not is_few_points(series) then
      paint_points(canvas, series, scene, symbol_of(series, scene, screen))
    end
  end
  for _, series in ipairs(scene.series) do
    local symbol = paths_of[series] and symbol_of(series, scene, screen)
    if symbol then
      tag(canvas, paths_of[series], symbol, series.position)
    end
  end
  for _, series in ipairs(scene.series) do
    if is_few_points(series) then
      paint_points(canvas, series, scene, symbol_of(series, scene, screen))
    end
  end
end

--- What stands for a series in the legend, in three columns.
---@param series wick.internal.Series
---@param scene wick.internal.Scene
---@param screen wick.internal.Screen
---@return string
function paint.sample(series, scene, screen)
  local symbol, canvas = symbol_of(series, scene, screen), new_canvas(3, 1)
  local stroke = paint.has_bars(scene) and "▆" or "─"
  for column = 1, series.kind == "scatter" and 0 or 3 do
    canvas:put(column, 1, stroke, series.color)
  end
  canvas:put(2, 1, symbol or series.kind == "scatter" and "⠶" or stroke, series.color)
  return canvas:row_text(1, screen)
end

---@param pixel integer[]
---@return integer? color Nil if it is transparent.
local function color_of(pixel)
  return pixel[4] > 0 and pixel[1] << 16 | pixel[2] << 8 | pixel[3] or nil
end

---@param pixel integer[]
---@return number From 0 to 1.
local function brightness(pixel)
  return (0.299 * pixel[1] + 0.587 * pixel[2] + 0.114 * pixel[3]) * pixel[4] / 255 ^ 2
end

--- A cell shows two pixels, one above the other, or without colour the shade of both.
---@param canvas wick.internal.Canvas
---@param pixels wick.internal.Pixels
---@param screen wick.internal.Screen
function paint.pixels(canvas, pixels, screen)
  local lines = pixels:totable()
  for row, cells in ipairs(canvas.cells) do
    local lower_line = 2 * (canvas.rows - row + 1)
    for column, cell in ipairs(cells) do
      local upper, lower = lines[lower_line - 1][column], lines[lower_line][column]
      if not screen.has_color then
        local level = (brightness(upper) + brightness(lower)) / 2
        cell.character = SHADES[math.floor(level * (#SHADES - 1) + 0.5) + 1]
      elseif color_of(lower) then
        cell.character, cell.color, cell.background = "▄", color_of(lower), color_of(upper)
      elseif color_of(upper) then
        cell.character, cell.color = "▀", color_of(upper)
      end
    end
  end
end

return paint
