--- A tensor as text: aligned values, elided when there are many, then its shape and dtype.

local check = require "wick.internal.check"
local echo = require "wick.internal.echo"
local private = require("wick.core").private
local tracing = require "wick.internal.graph.tracing"

local MOST_SHOWN = 1000
local USUAL_WIDTH = 80
local PREFIX = "tensor("
local GAP = "..."

--- The positions shown along a dimension, with GAP where some are left out.
---@param extent integer
---@param head number
---@param tail number
---@return (integer|string)[]
local function shown_positions(extent, head, tail)
  local positions = {}
  for i = 1, math.min(head, extent) do
    positions[i] = i
  end
  if extent > head + tail then
    positions[#positions + 1] = GAP
  end
  for i = math.max(head, extent - tail) + 1, extent do
    positions[#positions + 1] = i
  end
  return positions
end

--- The same for each dimension: all of them, or as many at the edges as keep the text short.
---@param shape integer[]
---@return (integer|string)[][]
local function choose_positions(shape)
  local chosen = {}
  for _, edge in ipairs { { MOST_SHOWN + 1, 0 }, { 3, 3 }, { 2, 2 }, { 1, 1 }, { 1, 0 } } do
    local count = 1.0
    for dim, extent in ipairs(shape) do
      chosen[dim] = shown_positions(extent, edge[1], edge[2])
      count = count * math.min(extent, edge[1] + edge[2])
    end
    if count <= MOST_SHOWN then
      break
    end
  end
  return chosen
end

---@param tensor wick.Tensor
---@param positions (integer|string)[][]
---@return (number|boolean)[] values In row-major order.
local function shown_values(tensor, positions)
  local values, place = {}, {}
  local function visit(dim)
    if dim > #positions then
      values[#values + 1] = tensor:get(place)
      return
    end
    for _, position in ipairs(positions[dim]) do
      if position ~= GAP then
        place[dim] = position
        visit(dim + 1)
      end
    end
  end
  visit(1)
  return values
end

--- One format for all the floats, so that their points line up.
---@param values number[]
---@return string
local function float_format(values)
  local least, most, are_whole = math.huge, 0, true
  for _, value in ipairs(values) do
    local size = math.abs(value)
    if size > 0 and size < math.huge then
      least, most = math.min(least, size), math.max(most, size)
      are_whole = are_whole and size % 1 == 0
    end
  end
  if most >= 1e8 or least < 1e-4 and (most < 1e-1 or #values <= 10) then
    return "%.4e"
  end
  return are_whole and "%#.0f" or "%.4f"
end

---@param values any[]
---@return string[] cells All of one width.
local function aligned_cells(values)
  local format = math.type(values[1]) == "float" and float_format(values) or "%s"
  local cells, width = {}, 0
  for i, value in ipairs(values) do
    cells[i] = value ~= value and "nan" or check.with_point(format:format(value))
    width = math.max(width, #cells[i])
  end
  for i, cell in ipairs(cells) do
    cells[i] = (" "):rep(width - #cell) .. cell
  end
  return cells
end

---@param items string[]
---@param indent integer
---@return string
local function wrapped_row(items, indent)
  local per_line = math.max(1, ((echo.width or USUAL_WIDTH) - indent) // (#items[1] + 2))
  local lines = {}
  for first = 1, #items, per_line do
    lines[#lines + 1] = table.concat(items, ", ", first, math.min(first + per_line - 1, #items))
  end
  return table.concat(lines, ",\n" .. (" "):rep(indent))
end

---@param positions (integer|string)[][]
---@param cells string[]
---@return string
local function nested_text(positions, cells)
  local used = 0
  local function block(dim)
    if dim > #positions then
      used = used + 1
      return cells[used]
    end
    local items, indent = {}, #PREFIX + dim
    for i, position in ipairs(positions[dim]) do
      items[i] = position == GAP and GAP or block(dim + 1)
    end
    if dim == #positions then
      return "[" .. wrapped_row(items, indent) .. "]"
    end
    local separator = "," .. ("\n"):rep(math.min(#positions - dim, 2)) .. (" "):rep(indent)
    return "[" .. table.concat(items, separator) .. "]"
  end
  return block(1)
end

---@param what string
---@param tensor wick.Tensor
---@return string
local function valueless(what, tensor)
  return ("%s<%s>, shape=%s, dtype=%s)"):format(
    PREFIX,
    what,
    check.shape_text(tensor),
    tensor.dtype
  )
end

---@param tensor wick.Tensor
---@return string
return function(tensor)
  local symbol = private.symbol_of(tensor)
  if symbol then
    local origin = symbol.node and symbol.node.name or "placeholder"
    return valueless(origin .. (symbol.name and (" '%s'"):format(symbol.name) or ""), symbol)
  elseif private.has_escaped(tensor) then
    return "tensor (escaped from a trace)"
  elseif tracing.current then
    return valueless("traced", tensor)
  end
  local level = private.level_of(tensor:detach())
  if level then
    return "under vmap, each example of\n" .. tostring((private.lower(level, tensor:detach())))
  end
  local body = "[]"
  if tensor:numel() > 0 then
    local positions = choose_positions(tensor.shape)
    body = nested_text(positions, aligned_cells(shown_values(tensor, positions)))
  end
  local notes = ("shape=%s, dtype=%s"):format(check.shape_text(tensor), tensor.dtype)
  if tensor.backend ~= "cpu" then
    notes = notes .. ", backend=" .. tensor.backend
  end
  if tensor.requires_grad then
    notes = notes .. ", requires_grad=true"
  end
  local text = PREFIX .. body .. ","
  local fits = #text:match "[^\n]*$" + #notes + 2 <= (echo.width or USUAL_WIDTH)
  return text .. (fits and " " or "\n" .. (" "):rep(#PREFIX)) .. notes .. ")"
end
