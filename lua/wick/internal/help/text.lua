--- Lays out an entry of help for a terminal.
local wrap = require "wick.internal.help.wrap"

local text = {}

local MAX_WIDTH = 100

local OVERVIEW = {
  { 'wick.help "matmul"', "a function, a method or a class, by its name or its value" },
  { 'wick.help "wick"', "the conventions, and all the functions" },
  { 'wick.help "Tensor"', "operators, indexing, fields and methods" },
  { 'wick.help "nn"', "modules and layers; also nn.functional, nn.init and nn.utils" },
  { 'wick.help "optim"', "optimizers; also lr_scheduler and fit" },
  { 'wick.help "linalg"', "linear algebra" },
  { 'wick.help "conv"', "the names that are like a word" },
}

---@param width integer
---@return string
function text.overview(width)
  local lines = {
    wrap.words(
      "wick has PyTorch's names and results in Lua's conventions: counting starts at 1, and any "
        .. "argument but the first may go by name in a trailing table.",
      math.min(width, MAX_WIDTH)
    ),
    "",
  }
  for _, row in ipairs(OVERVIEW) do
    lines[#lines + 1] = wrap.words(row[2], width, ("  %-20s"):format(row[1]), (" "):rep(22))
  end
  return table.concat(lines, "\n")
end

---@param items string[]
---@param format fun(item: string): string
---@return string? lines
local function lines_of(items, format)
  local lines = {}
  for i, item in ipairs(items) do
    lines[i] = format(item)
  end
  return lines[1] and table.concat(lines, "\n")
end

---@param entry wick.internal.HelpEntry
---@param width integer
---@param parts string[]
local function add_entry(entry, width, parts)
  parts[#parts + 1] = lines_of(entry.signatures, function(signature)
    return wrap.signature(signature, width)
  end)
  parts[#parts + 1] = wrap.words(entry.summary, width)
  parts[#parts + 1] = lines_of(entry.details or {}, function(detail)
    return wrap.words(detail, width, "  ", "      ")
  end)
  parts[#parts + 1] = "Example:\n  " .. entry.example:gsub("\n", "\n  ")
  parts[#parts + 1] = entry.members
    and "Members:\n" .. wrap.words(table.concat(entry.members, ", "), width, "  ", "  ")
end

---@param found wick.internal.Found
---@param width integer
---@return string
function text.of(found, width)
  width = math.min(width, MAX_WIDTH)
  local entry, parts = found.entry, { found.note and wrap.words(found.note .. ".", width) }
  local titles = { table.unpack(entry and entry.gives or {}) }
  for _, other in ipairs(found.others or {}) do
    titles[#titles + 1] = other.title
  end
  if entry then
    add_entry(entry, width, parts)
  end
  if titles[1] then
    local lead = entry and "See also: " or "Similar names: "
    parts[#parts + 1] = wrap.words(table.concat(titles, ", "), width, lead, "  ")
  end
  return table.concat(parts, "\n\n")
end

return text
