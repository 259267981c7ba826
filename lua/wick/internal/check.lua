--- Arguments and errors for functions written in Lua, by the same conventions as those in C.

local core = require "wick.core"

local check = {}

--- Raises an error at the nearest line of the user's own code.
---@param where string The function that the user called.
---@param message string A format for the remaining arguments.
---@param ... any
function check.fail(where, message, ...)
  core.private.raise(where .. ": " .. message:format(...))
end

--- A formatted number with a point, whatever the locale has put in its place.
---@param number string
---@return string
function check.with_point(number)
  return (number:gsub("[^0-9a-z+-]+", "."))
end

--- A value as a message shows it.
---@param value any
---@return string
function check.describe(value)
  if core.wick.is_tensor(value) then
    return "a tensor"
  elseif type(value) == "string" then
    return ("the string '%s'"):format(value:sub(1, 40))
  elseif type(value) == "number" or type(value) == "boolean" or value == nil then
    return tostring(value)
  end
  return "a " .. type(value)
end

---@alias wick.internal.Shaped wick.Tensor|{ shape: integer[] }

---@param tensor wick.internal.Shaped
---@return string
function check.shape_text(tensor)
  return "[" .. table.concat(tensor.shape, ", ") .. "]"
end

---@param a wick.internal.Shaped
---@param b wick.internal.Shaped
---@return boolean
function check.same_shape(a, b)
  return table.concat(a.shape, " ") == table.concat(b.shape, " ")
end

--- The index that a message gives for an element.
---@param position integer In row-major order.
---@param shape integer[]
---@return integer[]
function check.index_in(position, shape)
  local index, offset = {}, position - 1
  for dim = #shape, 1, -1 do
    index[dim], offset = offset % shape[dim] + 1, offset // shape[dim]
  end
  return index
end

---@param tensor wick.Tensor
---@return integer bytes
function check.element_size(tensor)
  return (math.tointeger(tonumber(tensor.dtype:match "%d+$")) or 8) // 8
end

--- Whether a value is a plain table of named arguments.
---@param value any
---@return boolean
function check.is_options(value)
  return type(value) == "table" and getmetatable(value) == nil and rawlen(value) == 0
end

---@class wick.internal.Kind
---@field wanted string
---@field accepts fun(value: any): boolean
---@field type? string In LuaCATS. The reference needs it for the kinds in a public list of parameters.

---@param wanted string
---@param accepts fun(value: any): boolean
---@param type? string
---@return wick.internal.Kind
function check.kind(wanted, accepts, type)
  return { wanted = wanted, accepts = accepts, type = type }
end

---@param value any
---@return boolean
local function is_whole(value)
  return type(value) == "number" and math.tointeger(value) ~= nil
end

check.integer = check.kind("an integer", is_whole, "integer")
check.tensor = check.kind("a tensor", core.wick.is_tensor, "wick.Tensor")

check.size = check.kind("an integer from 0 up", function(value)
  return is_whole(value) and value >= 0
end, "integer")

check.count = check.kind("an integer from 1 up", function(value)
  return is_whole(value) and value >= 1
end, "integer")

check.amount = check.kind("a number from 0 up", function(value)
  return type(value) == "number" and value >= 0
end, "number")

check.boolean = check.kind("true or false", function(value)
  return type(value) == "boolean"
end, "boolean")

check.string = check.kind("a string", function(value)
  return type(value) == "string"
end, "string")

check.table = check.kind("a table", function(value)
  return type(value) == "table"
end, "table")

check.callable = check.kind("a function", function(value)
  local metatable = getmetatable(value)
  return type(value) == "function" or type(metatable) == "table" and metatable.__call ~= nil
end, "function")

---@param where string
---@param name string
---@param kind wick.internal.Kind
---@param value any
function check.value(where, name, kind, value)
  if not kind.accepts(value) then
    check.fail(where, "%s must be %s, not %s", name, kind.wanted, check.describe(value))
  end
end

--- Refuses a table with keys that a loop over its positions would silently pass over.
---@param where string
---@param name string
---@param list table
function check.list(where, name, list)
  local count, last = 0, 0
  for key in pairs(list) do
    if type(key) == "string" then
      local message = "%s must be a list, but has the key '%s'; names go in a table of their own"
      check.fail(where, message, name, key)
    end
    local position = math.type(key) == "integer" and math.tointeger(key) or 0
    count, last = count + 1, math.max(last, position >= 1 and position or math.huge)
  end
  if last > count then
    check.fail(where, "%s must be a list that starts at 1 and has no gaps (no nil)", name)
  end
end

---@class wick.internal.Param
---@field [1] string The name.
---@field [2] wick.internal.Kind
---@field default any
---@field optional? boolean It may be absent though it has no default.

---@param where string
---@param params wick.internal.Param[]
---@param named table
---@param values table<string, any>
local function take_named(where, params, named, values)
  local names, is_known = {}, {}
  for i, param in ipairs(params) do
    names[i], is_known[param[1]] = param[1], true
  end
  for name, value in pairs(named) do
    if #names == 0 then
      check.fail(where, "takes no arguments, but has '%s'", name)
    elseif not is_known[name] then
      local nearest = core.private.nearest(tostring(name), table.unpack(names))
      local message = "no argument is named '%s'; did you mean '%s'? (the names are: %s)"
      check.fail(where, message, name, nearest, table.concat(names, ", "))
    elseif values[name] ~= nil then
      check.fail(where, "%s is given twice", name)
    end
    values[name] = value
  end
end

--- Matches arguments, by position and by name in a trailing table, with parameters.
---@param where string
---@param params wick.internal.Param[]
---@param ... any
---@return table<string, any> values By name, with the defaults filled in.
function check.arguments(where, params, ...)
  local given = table.pack(...)
  while given.n > 0 and given[given.n] == nil do
    given.n = given.n - 1
  end
  local named = {}
  if given.n > 0 and check.is_options(given[given.n]) then
    named, given.n = given[given.n], given.n - 1
  end
  if given.n > #params then
    local extra = given.n - #params
    check.fail(where, "has %d argument%s too many", extra, extra == 1 and "" or "s")
  end

  local values = {}
  for i = 1, given.n do
    values[params[i][1]] = given[i]
  end
  take_named(where, params, named, values)
  for _, param in ipairs(params) do
    local name = param[1]
    if values[name] == nil then
      values[name] = param.default
    end
    if values[name] ~= nil or not param.optional then
      check.value(where, name, param[2], values[name])
    end
  end
  return values
end

return check
