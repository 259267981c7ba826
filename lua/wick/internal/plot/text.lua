--- Titles and labels: making them harmless, measuring them, and setting a legend in rows.

local as_utf8 = require("wick.internal.measure.text").as_utf8

local text = {}

local MOST_TITLE_LINES = 4

-- Each list holds the first and the last code point of some ranges.

--- What a terminal would obey, what reorders or breaks a line, and what XML forbids.
local CONTROLS = { 0, 0x1F, 0x7F, 0x9F, 0x2028, 0x202E, 0x2066, 0x2069, 0xFFFE, 0xFFFF }
local COMBINING = { 0x300, 0x36F, 0x200B, 0x200F, 0x20D0, 0x20FF, 0xFE00, 0xFE0F }
-- stylua: ignore
local WIDE = {
  0x1100, 0x115F, 0x2E80, 0xA4CF, 0xAC00, 0xD7A3, 0xF900, 0xFAFF, 0xFF00, 0xFF60,
  0x1F300, 0x1FAFF, 0x20000, 0x3FFFD,
}

---@param ranges integer[]
---@param code integer
---@return boolean
local function is_in(ranges, code)
  for i = 1, #ranges, 2 do
    if code >= ranges[i] and code <= ranges[i + 1] then
      return true
    end
  end
  return false
end

--- Any bytes as one line of printable UTF-8.
---@param bytes string
---@return string
function text.line(bytes)
  local spaced = as_utf8(bytes):gsub("\r\n", " "):gsub("[\t\r\n]", " ")
  return (
    spaced:gsub(utf8.charpattern, function(character)
      return is_in(CONTROLS, utf8.codepoint(character)) and "\u{FFFD}" or character
    end)
  )
end

--- The same in a few lines, of which the last takes all that is left.
---@param bytes string
---@return string[]
function text.lines(bytes)
  local lines = {}
  while bytes ~= "" do
    local line, rest = bytes:match "^(.-)\r?\n(.*)$"
    if not line or #lines + 1 == MOST_TITLE_LINES then
      line, rest = bytes, ""
    end
    lines[#lines + 1], bytes = text.line(line), rest
  end
  return lines
end

--- The columns that a line takes in a terminal.
---@param line string
---@return integer
function text.width(line)
  local width = 0
  for _, code in utf8.codes(line) do
    width = width + (is_in(COMBINING, code) and 0 or is_in(WIDE, code) and 2 or 1)
  end
  return width
end

---@param line string
---@param columns integer
---@return string
function text.shorten(line, columns)
  if text.width(line) <= columns then
    return line
  end
  local used = 1
  for position, code in utf8.codes(line) do
    used = used + text.width(utf8.char(code))
    if used > columns then
      return line:sub(1, position - 1) .. "…"
    end
  end
  return line
end

---@class wick.internal.LegendEntry
---@field label string
---@field series? wick.internal.Series Absent from the entry that counts those left out.
---@field left number Where it starts in its row.

--- The labelled series in rows. If they need too many, the last row counts the rest.
---@param all wick.internal.Series[]
---@param measure fun(label: string): number An entry's width, with its sample and a gap.
---@param room number
---@param most_rows integer
---@return wick.internal.LegendEntry[][]
function text.legend(all, measure, room, most_rows)
  local rows, used = {}, math.huge
  for _, series in ipairs(all) do
    if series.label then
      local width = measure(series.label)
      if used + width > room then
        rows[#rows + 1], used = {}, 0
      end
      table.insert(rows[#rows], { label = series.label, series = series, left = used })
      used = used + width
    end
  end
  if #rows > most_rows then
    local count = 0
    while #rows >= most_rows do
      count = count + #table.remove(rows)
    end
    rows[most_rows] = { { label = ("and %d more"):format(count), left = 0 } }
  end
  return rows
end

return text
