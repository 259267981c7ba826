--- Placeholders, and the values that are fed to them.

local attempt = require "wick.internal.attempt"
local check = require "wick.internal.check"
local private = require("wick.core").private
local symbols = require "wick.internal.graph.symbols"
local tree = require "wick.internal.tree"
local wick = require "wick"

local feeds = {}

--- One table may feed several graphs, so any name that a placeholder still has is known.
---@type table<wick.internal.Symbol, string>
local names = setmetatable({}, { __mode = "k" })

local params = {
  { "name", check.string, optional = true },
  { "dtype", check.string, optional = true },
  { "backend", check.string, optional = true },
  { "requires_grad", check.boolean, default = false },
}

---@param sizes any[]
---@return integer[] shape
---@return integer[] example With 1 for each unknown size.
local function read_shape(sizes)
  check.list("placeholder", "the shape", sizes)
  local shape, example = {}, {}
  for dim, size in ipairs(sizes) do
    if not check.integer.accepts(size) or size < -1 then
      local message = "a size must be an integer from 0 up, or -1 if it is unknown, not %s"
      check.fail("placeholder", message, check.describe(size))
    end
    shape[dim], example[dim] = math.tointeger(size), size < 0 and 1 or size
  end
  return shape, example
end

---@help wick.placeholder
--- A tensor without values, in whose `shape` -1 is a size given later. Ops on it check their shapes
--- at once and compute nothing, until `eval` is fed a value for it, perhaps by its `name`.
--- > local x = wick.placeholder({ -1, 3 }, { name = "x" })
--- > local totals = x:sum(2)
--- > totals:eval { x = wick.ones(2, 3) }
---@takes ...shape integer|integer[]
---@takes options? table
---@param ... any
---@return wick.Tensor
function feeds.placeholder(...)
  local given = table.pack(...)
  local is_listed = tree.is_container(given[1])
  local options = given.n > 1 and check.is_options(given[given.n]) and table.remove(given) or nil
  if given.n == 0 or is_listed and given[2] ~= nil then
    check.fail("placeholder", 'takes a shape and options, as in ({ -1, 784 }, { name = "x" })')
  end
  local shape, example = read_shape(is_listed and given[1] or { table.unpack(given) })
  local args = check.arguments("placeholder", params, options)
  local ok, like = attempt(function()
    local settings = { dtype = args.dtype, backend = args.backend }
    settings.requires_grad = args.requires_grad
    return wick.zeros({}, settings):expand(example)
  end)
  if not ok then
    check.fail("placeholder", "%s", tostring(like):match "^.-: %a+: (.*)" or like)
  end
  local tensor = symbols.new {
    shape = shape,
    dtype = like.dtype,
    backend = like.backend,
    requires_grad = args.requires_grad,
    name = args.name,
    site = private.user_line(),
  }
  names[private.symbol_of(tensor)] = args.name
  return tensor
end

---@param value any
---@return string
local function value_text(value)
  return wick.is_tensor(value) and "a tensor of shape " .. check.shape_text(value)
    or check.describe(value)
end

---@param placeholders wick.internal.Symbol[]
---@return string
local function needs_text(placeholders)
  local texts = {}
  for i, placeholder in ipairs(placeholders) do
    texts[i] = symbols.label(placeholder) .. " of shape " .. check.shape_text(placeholder)
  end
  return texts[1] and table.concat(texts, ", ") or "none"
end

---@param name string
---@return boolean
local function is_known(name)
  for _, own in pairs(names) do
    if own == name then
      return true
    end
  end
  return false
end

---@param where string
---@param placeholders wick.internal.Symbol[]
---@param given table
---@return table<wick.internal.Symbol, any>
local function by_placeholder(where, placeholders, given)
  local named, found = {}, {}
  for _, placeholder in ipairs(placeholders) do
    local name = placeholder.name
    if name then
      named[name] = named[name] == nil and placeholder
    end
  end
  for key, value in pairs(given) do
    local symbol = private.symbol_of(key)
    if type(key) == "string" and named[key] == false then
      check.fail(where, "several placeholders are named '%s'; feed them by tensor", key)
    elseif type(key) == "string" and not named[key] and not is_known(key) then
      local message = "no placeholder is named '%s', which is fed %s; the graph needs: %s"
      check.fail(where, message, key, value_text(value), needs_text(placeholders))
    elseif type(key) ~= "string" and (not symbol or symbol.node) then
      local message = "a key of feeds is %s, which is not a placeholder or the name of one; "
        .. "the graph needs: %s"
      check.fail(where, message, value_text(key), needs_text(placeholders))
    end
    symbol = symbol or named[key]
    if symbol and found[symbol] ~= nil then
      check.fail(where, "%s is fed twice, by name and by tensor", symbols.label(symbol))
    elseif symbol then
      found[symbol] = value
    end
  end
  return found
end

---@param placeholder wick.internal.Symbol
---@param shape integer[]
---@return boolean
local function fits(placeholder, shape)
  for dim, size in ipairs(placeholder.shape) do
    if size >= 0 and size ~= shape[dim] then
      return false
    end
  end
  return #shape == #placeholder.shape
end

---@param where string
---@param placeholder wick.internal.Symbol
---@param value any
---@return wick.Tensor
local function read_value(where, placeholder, value)
  local function refuse(format, ...)
    local subject = symbols.label(placeholder) .. " of shape " .. check.shape_text(placeholder)
    check.fail(where, "%s %s", subject, format:format(...))
  end
  if value == nil then
    refuse "has no feed"
  elseif private.symbol_of(value) then
    refuse "is fed a tensor of a graph, which has no values"
  elseif not wick.is_tensor(value) then
    local ok, tensor =
      attempt(wick.tensor, value, { dtype = placeholder.dtype, backend = placeholder.backend })
    value = ok and tensor or refuse("cannot be fed %s (%s)", check.describe(value), tensor)
  end
  if not fits(placeholder, value.shape) then
    refuse("is fed shape %s", check.shape_text(value))
  elseif value.dtype ~= placeholder.dtype then
    refuse("is %s, but is fed %s; convert that with to()", placeholder.dtype, value.dtype)
  elseif value.backend ~= placeholder.backend then
    refuse("is on %s, but its feed is on %s", placeholder.backend, value.backend)
  end
  return value
end

--- The tensor for each placeholder.
---@param where string
---@param placeholders wick.internal.Symbol[]
---@param given any
---@return wick.Tensor[]
function feeds.read(where, placeholders, given)
  if given ~= nil and not tree.is_container(given) then
    local message = "feeds must be a table of values by placeholder or by name, not %s"
    check.fail(where, message, check.describe(given))
  end
  local found, values = by_placeholder(where, placeholders, given or {}), {}
  for i, placeholder in ipairs(placeholders) do
    values[i] = read_value(where, placeholder, found[placeholder])
  end
  return values
end

return feeds
