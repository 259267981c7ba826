--- Numbers and tables as reports show them.

local text = {}

---@param value number
---@param base number
---@param units string[]
---@return string
local function in_units(value, base, units)
  local power = 1
  while value >= 999.5 and units[power + 1] do
    value, power = value / base, power + 1
  end
  return (value >= 999.5 and "%.0f%s" or "%.3g%s"):format(value, units[power])
end

---@param seconds number
---@return string
function text.seconds(seconds)
  return in_units(seconds * 1e9, 1000, { " ns", " us", " ms", " s" })
end

---@param bytes number
---@return string
function text.bytes(bytes)
  return in_units(bytes, 1024, { " B", " KiB", " MiB", " GiB", " TiB" })
end

---@param count number
---@return string
function text.count(count)
  return (("%.0f"):format(count):reverse():gsub("(%d%d%d)", "%1,"):reverse():gsub("^,", ""))
end

--- Aligned columns: the first `n_left` to the left, and the others to the right.
---@param rows string[][]
---@param n_left integer
---@return string
function text.columns(rows, n_left)
  local function width_of(cell)
    return utf8.len(cell) or #cell
  end
  local widths, lines = {}, {}
  for _, row in ipairs(rows) do
    for i, cell in ipairs(row) do
      widths[i] = math.max(widths[i] or 0, width_of(cell))
    end
  end
  for r, row in ipairs(rows) do
    local cells = {}
    for i, cell in ipairs(row) do
      local padding = (" "):rep(widths[i] - width_of(cell))
      cells[i] = i <= n_left and cell .. padding or padding .. cell
    end
    lines[r] = table.concat(cells, "  "):gsub(" +$", "")
  end
  return table.concat(lines, "\n")
end

--- The same text, with a replacement character for each byte that is not part of UTF-8.
---@param bytes string
---@return string
function text.as_utf8(bytes)
  local pieces, first = {}, 1
  for _ = 0, #bytes do
    local _, bad = utf8.len(bytes, first)
    pieces[#pieces + 1] = bytes:sub(first, bad and bad - 1)
    if not bad then
      break
    end
    first = bad + 1
  end
  return table.concat(pieces, "\u{FFFD}")
end

return text
