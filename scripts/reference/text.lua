--- Reads the text of help, which is the same in a C row and in a Lua comment:
---
---   @help NAME...             in a comment, begins the help of these public names
---   plain lines               the summary
---   > CODE                    the example; a last line that is an expression is printed
---   @varies                   its output differs between runs or machines, and is not shown
---   @return TYPE [NAME]       a result; a row that has none gives a tensor, unless it gives values
---   @without ARGUMENT TYPE    the result where that argument is left out
---   @param NAME TYPE [TEXT]   a Lua function's argument; for a function from a factory, they are there
---   @takes NAME TYPE          replaces those, for a function that sorts out `...` by hand
---   @option NAME TEXT         explains one of the arguments that `check.arguments` reads
---   @like WHERE               the name under which it reads them, if that is not the function's
---   @field NAME TYPE TEXT     a field of a class
---   @hidden NAME...           members of a class that are not for users

local text = {}

--- Splits off a type, in which a space can stand only inside brackets or after `:` or `,`.
---@param line string
---@return string type
---@return string rest
local function split_type(line)
  local masked = line:gsub("%b()", function(part)
    return ("_"):rep(#part)
  end)
  for _, pattern in ipairs { "%b{}", "%b<>", "[:,] " } do
    masked = masked:gsub(pattern, function(part)
      return ("_"):rep(#part)
    end)
  end
  local length = #masked:match "^%S*"
  return line:sub(1, length), line:sub(length + 2)
end

---@param line string
---@return table
local function read_param(line)
  local name, mark, rest = line:match "^([^%s?]+)(%??) (.*)"
  local type, words = split_type(rest)
  return { name = name, optional = mark == "?", type = type, text = words ~= "" and words or nil }
end

---@param line string
---@return string[]
local function words_of(line)
  local words = {}
  for word in line:gmatch "%S+" do
    words[#words + 1] = word
  end
  return words
end

local tags = {}

function tags.help(doc, line)
  doc.names = words_of(table.concat(doc.names or {}, " ") .. " " .. line)
end

function tags.varies(doc)
  doc.varies = true
end

tags["return"] = function(doc, line)
  local type, rest = split_type(line)
  table.insert(doc.returns, { type = type, name = rest:match "^[%w_.]+" })
end

function tags.without(doc, line)
  local name, type = line:match "(%S+) (.+)"
  doc.without = { name = name, type = type }
end

function tags.param(doc, line)
  table.insert(doc.params, read_param(line))
end

function tags.takes(doc, line)
  local param = read_param(line)
  param.may_be_loose = param.name:match "^%.%.%.." ~= nil
  param.name = param.may_be_loose and param.name:sub(4) or param.name
  param.is_rest = param.name == "..."
  doc.takes = doc.takes or {}
  table.insert(doc.takes, param)
end

function tags.option(doc, line)
  local name, words = line:match "(%S+) (.+)"
  doc.options[name] = words
end

function tags.like(doc, line)
  doc.like = line
end

function tags.overload(doc, line)
  table.insert(doc.overloads, line)
end

function tags.field(doc, line)
  if line:match "^%[" then
    doc.has_free_fields = true
  elseif line:match "^package " then
    doc.hidden[line:match "^package ([%w_]+)"] = true
  elseif not line:match "^_" then
    table.insert(doc.fields, read_param(line))
  end
end

function tags.hidden(doc, line)
  for _, word in ipairs(words_of(line)) do
    doc.hidden[word] = true
  end
end

--- Other tags are the type checker's own, and are passed over.
---@param lines string
---@return table doc
function text.parse(lines)
  local doc = { params = {}, returns = {}, options = {}, overloads = {}, fields = {}, hidden = {} }
  local summary, example = {}, {}
  for line in lines:gmatch "[^\n]+" do
    local tag, rest = line:match "^@(%a+) ?(.*)"
    if tags[tag] then
      tags[tag](doc, rest)
    elseif line:match "^> " then
      example[#example + 1] = line:sub(3)
    elseif not tag then
      summary[#summary + 1] = line
    end
  end
  doc.summary = summary[1] and table.concat(summary, " ")
  doc.example = example[1] and table.concat(example, "\n")
  return doc
end

return text
