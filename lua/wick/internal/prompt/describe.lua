--- `?name` and `help`: wick's own reference, or else what can be seen of a value.

local _ENV = require "wick.internal.pristine"
local commands = require "wick.internal.prompt.commands"
local console = require "wick.internal.console"
local names = require "wick.internal.prompt.names"
local pretty = require "wick.internal.prompt.pretty"
local wick = require "wick"

local describe = {}

local KEYS = {
  { "?name", "shows help on a function, a class or a variable" },
  { "_", "is the last result" },
  { "Tab", "completes a name" },
  { "Ctrl-R", "searches the history" },
  { "Ctrl-C", "stops the code that runs, or clears the entry" },
  { "Ctrl-D", "leaves" },
}

---@param subject any
---@return string?
local function reference(subject)
  return require "wick.internal.help"(subject, console.width())
end

---@type table<function, string> The entry that each function of the prompt's was typed in.
local entries = setmetatable({}, { __mode = "k" })

--- Passes on the results of an entry, and notes the functions that it has named.
---@param text string
---@param ... any
---@return any ...
function describe.noting_sources(text, ...)
  for name in string.gmatch(text, "%f[%w]function%s+([%w_.:]+)") do
    local value = names.value_of(name)
    if type(value) == "function" then
      entries[value] = text
    end
  end
  return ...
end

--- The comment right above a function.
---@param fn function
---@param info debuginfo
---@return string[]
local function comment_above(fn, info)
  local source, comment, number = entries[fn], {}, 1
  local file <close> = string.find(info.source, "^@") and io.open(string.sub(info.source, 2))
  for line in string.gmatch(source or file and file:read "a" or "", "([^\n]*)\n") do
    if number == info.linedefined then
      return comment
    end
    local text = string.match(line, "^%s*%-%-+ ?(.*)")
    comment, number = text and comment or {}, number + 1
    comment[#comment + 1] = text and "  " .. text
  end
  return number == info.linedefined and comment or {}
end

---@param fn function
---@param name string
---@return string
local function about_function(fn, name)
  local info, parameters = debug.getinfo(fn, "Su"), {}
  if info.what == "C" then
    return name .. "(...)\n  a function written in C"
  end
  for i = 1, info.nparams do
    parameters[i] = debug.getlocal(fn, i) or "?"
  end
  parameters[#parameters + 1] = info.isvararg and "..." or nil
  local lines = comment_above(fn, info)
  table.insert(lines, 1, string.format("%s(%s)", name, table.concat(parameters, ", ")))
  lines[#lines + 1] = info.source == "=stdin" and "  defined at the prompt"
    or string.format("  defined at %s:%d", info.short_src, info.linedefined)
  return table.concat(lines, "\n")
end

---@param value any
---@param name? string
---@return string
local function about_value(value, name)
  local is_tensor = names.is_tensor(value)
  local known = type(value) ~= "string" and not is_tensor and reference(value)
  if known or type(value) == "function" then
    return known or about_function(value, name or "function")
  end
  local kind = is_tensor and "tensor" or math.type(value) or type(value)
  local line = (name and name .. " is of type " or "") .. kind .. ": " .. pretty(value, true)
  return is_tensor and line .. "\n?Tensor lists its fields and methods." or line
end

--- What the reference calls the subject of a name, where its value would not lead there.
---@param name string
---@param value any
---@return string?
local function name_in_reference(name, value)
  local owner, field = string.match(name, "^(.+)%.([%w_]+)$")
  if owner and names.is_tensor(names.value_of(owner)) then
    return "tensor." .. field
  elseif rawequal(value, _ENV[name]) and value ~= nil and rawget(wick, name) then
    return "wick." .. name -- as for `load`, which Lua has too
  end
  return value == nil and name or nil
end

function describe.overview()
  local rows = {}
  for name, command in next, commands do
    rows[#rows + 1] =
      { "%" .. name .. " " .. string.match(command.takes or "", "%a*$"), command.help }
  end
  table.sort(rows, function(a, b)
    return a[1] < b[1]
  end)
  table.move(KEYS, 1, #KEYS, #rows + 1, rows)
  console.show(reference(nil) .. "\n\n" .. require("wick.internal.measure.text").columns(rows, 2))
end

--- A variable of the user's comes before a name of wick's, as in `?matmul`.
---@param name string
function describe.name(name)
  local value, command = names.value_of(name), commands[string.match(name, "^%%(.*)")]
  if name == "" or rawequal(value, describe.help) then
    describe.overview()
  elseif command then
    console.show(name .. " " .. command.help)
  else
    local other = name_in_reference(name, value)
    local text = other and reference(other) or value ~= nil and about_value(value, name)
    console.show(text or error(string.format("nothing is known of '%s'", name), 0))
  end
end

--- The prompt's `help`. Text is taken as a name.
---@param ... any
function describe.help(...)
  local subject = ...
  if select("#", ...) == 0 or rawequal(subject, describe.help) then
    describe.overview()
  elseif type(subject) == "string" then
    describe.name(subject)
  elseif subject == nil then
    error("help: the subject is nil; is its name misspelled?", 2)
  else
    console.show(about_value(subject))
  end
end

return describe
