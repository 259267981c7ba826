--- A grid of a terminal's cells, each of which shows a character or 2 by 4 dots of Braille.

local colors = require "wick.internal.plot.colors"

---@class wick.internal.Screen
---@field columns integer
---@field rows integer
---@field has_color boolean
---@field has_true_color boolean

---@class wick.internal.Cell
---@field character? string
---@field dots? integer
---@field color? integer
---@field background? integer

--- Columns count from the left and rows from the bottom.
---@class wick.internal.Canvas
---@field columns integer
---@field rows integer
---@field cells wick.internal.Cell[][]
local Canvas = {}
Canvas.__index = Canvas

local BRAILLE = 0x2800
--- The bit of each dot in a cell, from the left and then from the bottom.
local BITS = { { 0x40, 0x04, 0x02, 0x01 }, { 0x80, 0x20, 0x10, 0x08 } }

--- Which of some equal parts a place is in, from 0.
---@param place number
---@param parts integer
---@return integer
local function part_at(place, parts)
  return math.min(math.floor(place * parts), parts - 1)
end

---@param x number A place.
---@param y number
---@return integer column
---@return integer row
function Canvas:cell_at(x, y)
  return part_at(x, self.columns) + 1, part_at(y, self.rows) + 1
end

--- What a cell had as its background stays.
---@param column integer
---@param row integer
---@param character string
---@param color? integer
function Canvas:put(column, row, character, color)
  local cell = self.cells[row][column]
  cell.character, cell.dots, cell.color = character, nil, color
end

---@param x integer In dots, from 0.
---@param y integer
---@param color integer
function Canvas:dot(x, y, color)
  local cell = self.cells[y // 4 + 1][x // 2 + 1]
  cell.character, cell.dots, cell.color = nil, (cell.dots or 0) | BITS[x % 2 + 1][y % 4 + 1], color
end

---@param path wick.internal.Polyline
---@param color integer
function Canvas:trace(path, color)
  local width, height = 2 * self.columns, 4 * self.rows
  local x, y = part_at(path[1], width), part_at(path[2], height)
  self:dot(x, y, color)
  for i = 3, #path, 2 do
    local dx, dy = part_at(path[i], width) - x, part_at(path[i + 1], height) - y
    local steps = math.max(math.abs(dx), math.abs(dy))
    for step = 1, steps do
      self:dot(x + (dx * step + steps // 2) // steps, y + (dy * step + steps // 2) // steps, color)
    end
    x, y = x + dx, y + dy
  end
end

--- The escape sequence that sets both colours, or that ends them.
---@param screen wick.internal.Screen
---@param color? integer
---@param background? integer
---@return string
local function pen(screen, color, background)
  local front = color and ";38;" .. colors.code(color, screen.has_true_color) or ""
  local back = background and ";48;" .. colors.code(background, screen.has_true_color) or ""
  return "\27[0" .. front .. back .. "m"
end

--- A row at its full width.
---@param row integer
---@param screen wick.internal.Screen
---@return string
function Canvas:row_text(row, screen)
  local plain = pen(screen)
  local pieces, current = {}, plain
  for _, cell in ipairs(self.cells[row]) do
    local wanted = screen.has_color and pen(screen, cell.color, cell.background) or plain
    if wanted ~= current then
      pieces[#pieces + 1], current = wanted, wanted
    end
    pieces[#pieces + 1] = cell.character or cell.dots and utf8.char(BRAILLE + cell.dots) or " "
  end
  return table.concat(pieces) .. (current ~= plain and plain or "")
end

---@param columns integer
---@param rows integer
---@return wick.internal.Canvas
return function(columns, rows)
  local cells = {}
  for row = 1, rows do
    cells[row] = {}
    for column = 1, columns do
      cells[row][column] = {}
    end
  end
  return setmetatable({ columns = columns, rows = rows, cells = cells }, Canvas)
end
