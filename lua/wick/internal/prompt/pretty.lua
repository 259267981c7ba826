--- A value as the prompt shows it. Tables are read raw, so only a `__tostring` runs the user's code.

local _ENV = require "wick.internal.pristine"
local console = require "wick.internal.console"
local KEYWORDS = require("wick.internal.prompt.lexer").KEYWORDS

local MOST_ITEMS, MOST_ITEMS_IN_ALL, MOST_KEYS_READ, DEEPEST = 100, 500, 100000, 8
local LONGEST_STRING, LONGEST_TENSOR = 200, 100
local INDENT = "  "

--- A piece of text, or a table's items between its text and a closing brace.
---@class wick.internal.Piece
---@field text string
---@field width number On one line, which is huge if it has several.
---@field short? string For where the text does not fit.
---@field items? wick.internal.Piece[]
---@field is_keyed? boolean

---@class wick.internal.Printer
---@field left integer How many more items may be shown.
---@field is_open table<table, boolean> The tables around the present one.

---@param text string
---@param color? string
---@return wick.internal.Piece
local function leaf(text, color)
  local width = string.find(text, "\n") and math.huge or utf8.len(text) or #text
  return { text = color and console.paint(text, color) or text, width = width }
end

local ESCAPES = { ["\n"] = "\\n", ["\r"] = "\\r", ["\t"] = "\\t", ['"'] = '\\"', ["\\"] = "\\\\" }

---@param character string
---@return string
local function escape(character)
  return ESCAPES[character] or string.format("\\x%02X", string.byte(character))
end

---@param text string
---@return string
local function quoted(text)
  local is_utf8 = utf8.len(text) ~= nil
  local cut = is_utf8 and (utf8.offset(text, LONGEST_STRING + 1) or #text + 1) - 1 or LONGEST_STRING
  local special = is_utf8 and '[%c"\\]' or '[%c"\\\128-\255]'
  local rest = cut < #text and string.format("... (%d bytes)", #text) or ""
  return '"' .. string.gsub(string.sub(text, 1, cut), special, escape) .. '"' .. rest
end

--- Inside a table a tensor takes one line, and a large one shows only its shape and dtype.
---@param object any It has a `__tostring`.
---@param name any
---@return wick.internal.Piece
local function object_piece(object, name)
  local ok, text = pcall(tostring, object)
  if not ok and type(text) == "string" and string.find(text, "interrupted!", 1, true) then
    error(text, 0)
  elseif not ok then
    return leaf(
      "<__tostring failed" .. (type(text) == "string" and ": " .. text or "") .. ">",
      "red"
    )
  elseif name ~= "wick.tensor" then
    return leaf(text)
  end
  local piece = leaf((string.gsub(text, "\n%s*", " ")))
  piece.short = string.gsub(piece.text, "^tensor%(%[.*, shape=", "tensor(shape=")
  return piece.width > LONGEST_TENSOR and leaf(piece.short) or piece
end

local RANKS = { number = 1, string = 2, boolean = 3 }

---@param a any
---@param b any
---@return boolean
local function comes_before(a, b)
  if type(a) == type(b) and (type(a) == "number" or type(a) == "string") then
    return a < b
  end
  return (RANKS[type(a)] or 4) < (RANKS[type(b)] or 4)
end

--- The keys beyond a table's list, in order. An object of a class keeps its private ones to itself.
---@param value table
---@param is_object boolean
---@return integer length Of the list.
---@return any[] keys
---@return boolean has_more Than were read.
local function keys_of(value, is_object)
  local length, keys, n_read = 0, {}, 0
  while length < MOST_KEYS_READ and rawget(value, length + 1) ~= nil do
    length = length + 1
  end
  length = length == MOST_KEYS_READ and math.max(rawlen(value), length) or length
  for key in next, value do
    n_read = n_read + 1
    if n_read > MOST_KEYS_READ then
      break
    end
    local is_listed = math.type(key) == "integer" and key >= 1 and key <= length
    if not is_listed and not (is_object and type(key) == "string" and string.find(key, "^_")) then
      keys[#keys + 1] = key
    end
  end
  table.sort(keys, comes_before)
  return length, keys, n_read > MOST_KEYS_READ and length < MOST_KEYS_READ
end

local piece_of

---@param piece wick.internal.Piece
---@return string
local function one_line(piece)
  if not piece.items then
    return piece.text
  end
  local texts = {}
  for i, item in ipairs(piece.items) do
    texts[i] = one_line(item)
  end
  return piece.text .. " " .. table.concat(texts, ", ") .. " }"
end

---@param printer wick.internal.Printer
---@param key any
---@param item wick.internal.Piece
---@return wick.internal.Piece
local function with_key(printer, key, item)
  local label
  if type(key) == "string" and string.find(key, "^[%a_][%w_]*$") and not KEYWORDS[key] then
    label = leaf(key .. " = ")
  else
    label = piece_of(printer, key, DEEPEST)
    label = { text = "[" .. label.text .. "] = ", width = label.width + 5 }
  end
  item.text, item.width, item.is_keyed = label.text .. item.text, label.width + item.width, true
  item.short = item.short and label.text .. item.short
  return item
end

---@param printer wick.internal.Printer
---@param value table
---@param depth integer
---@param name? string Its class's.
---@return wick.internal.Piece
local function table_piece(printer, value, depth, name)
  local opening = name and name .. " {" or "{"
  if next(value) == nil or depth >= DEEPEST or printer.left <= 0 then
    return leaf(opening .. (next(value) == nil and "}" or "...}"))
  end
  local length, keys, has_more = keys_of(value, name ~= nil)
  local n_listed, n_keyed = math.min(length, MOST_ITEMS), math.min(#keys, MOST_ITEMS)
  local piece, items = leaf(opening), {}
  printer.left, printer.is_open[value] = printer.left - n_listed - n_keyed, true
  for i = 1, n_listed do
    items[i] = piece_of(printer, rawget(value, i), depth + 1)
  end
  for i = 1, n_keyed do
    items[#items + 1] =
      with_key(printer, keys[i], piece_of(printer, rawget(value, keys[i]), depth + 1))
  end
  printer.is_open[value] = nil
  local n_left = length + #keys - #items
  if n_left > 0 then
    items[#items + 1] =
      leaf(string.format("... %s%d more", has_more and "over " or "", n_left), "faint")
  end
  piece.items, piece.width = items, piece.width + 1
  for _, item in ipairs(items) do
    piece.width = piece.width + item.width + 2
  end
  return piece
end

---@param printer wick.internal.Printer
---@param value any
---@param depth integer
---@return wick.internal.Piece
function piece_of(printer, value, depth)
  local kind, metatable = type(value), debug.getmetatable(value) or {}
  local name = rawget(metatable, "__name")
  if kind == "string" then
    return leaf(quoted(value), "green")
  elseif rawget(metatable, "__tostring") then
    return object_piece(value, name)
  elseif kind == "function" then
    return leaf("<function>", "faint")
  elseif kind ~= "table" then
    return leaf(tostring(value), kind == "number" and "cyan" or "yellow")
  elseif printer.is_open[value] then
    return leaf("<cycle>", "faint")
  elseif
    rawequal(rawget(value, "__index"), value) and type(rawget(value, "__name")) == "string"
  then
    return leaf("<class " .. rawget(value, "__name") .. ">")
  end
  return table_piece(printer, value, depth, type(name) == "string" and name or nil)
end

--- What does not fit on one line has an item to a line, except that short ones of a list share.
---@param piece wick.internal.Piece
---@param indent string
---@param width integer
---@return string
local function laid_out(piece, indent, width)
  if #indent + piece.width + (indent == "" and 0 or 1) <= width then
    return one_line(piece)
  elseif not piece.items then
    return piece.short or (string.gsub(piece.text, "\n", "\n" .. indent))
  end
  local inner, lines, used = indent .. INDENT, { piece.text }, math.huge
  for _, item in ipairs(piece.items) do
    local shares = not item.is_keyed and item.width <= width // 4
    if shares and used + item.width + 2 <= width then
      lines[#lines], used = lines[#lines] .. " " .. one_line(item) .. ",", used + item.width + 2
    else
      lines[#lines + 1] = inner .. laid_out(item, inner, width) .. ","
      used = shares and #inner + item.width + 1 or math.huge
    end
  end
  return table.concat(lines, "\n") .. "\n" .. indent .. "}"
end

---@param value any
---@return string
local function briefly(value)
  local printer, room = { left = 1, is_open = {} }, math.max(console.width() - 24, 24)
  local piece = piece_of(printer, value, 0)
  if piece.items and piece.width > room then
    local length, keys, has_more = keys_of(value, false)
    return string.format(
      "%s %s%d entries }",
      piece.text,
      has_more and "over " or "",
      length + #keys
    )
  elseif type(value) == "string" and #value > room then
    return string.format("a string of %d bytes", #value)
  end
  local text = piece.width > room and piece.short or one_line(piece)
  return (string.gsub(text, "\n.*", " ..."))
end

---@param value any
---@param is_brief? boolean On one short line.
---@return string
return function(value, is_brief)
  if is_brief then
    return briefly(value)
  elseif type(value) ~= "table" or rawget(debug.getmetatable(value) or {}, "__tostring") then
    return tostring(value)
  end
  return laid_out(
    piece_of({ left = MOST_ITEMS_IN_ALL, is_open = {} }, value, 0),
    "",
    console.width()
  )
end
