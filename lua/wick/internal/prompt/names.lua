--- Finds what names stand for without running the user's code, such as an `__index` function.

local _ENV = require "wick.internal.pristine"
local lexer = require "wick.internal.prompt.lexer"
local scope = require "wick.internal.prompt.scope"
local wick = require "wick"

local LONGEST_CHAIN = 32

local names = {}

local tensor_metatable = debug.getmetatable(wick.zeros(0, { backend = "cpu" }))

--- Methods, the getters of fields (userdata), and advice on PyTorch's names (strings).
local _, tensor_members = debug.getupvalue(tensor_metatable.__index, 2)
names.tensor_members = tensor_members

---@param value any
---@param event string
---@return any
function names.metafield(value, event)
  return rawget(debug.getmetatable(value) or {}, event)
end

---@param value any
---@return boolean
function names.is_tensor(value)
  return rawequal(debug.getmetatable(value), tensor_metatable)
end

---@param fn any
---@return boolean
function names.is_wicks(fn)
  return type(fn) == "function" and string.find(debug.getinfo(fn, "S").source, "^@%[wick%]/") ~= nil
end

--- The tables whose keys are the fields of a value, nearest first. Where one of wick's `__index`
--- functions gives some, its metatable's `__names` gives such tables.
---@param value any
---@return table[] own Those that hold the values too.
---@return table[] computed
function names.sources(value)
  local own = {}
  for _ = 1, LONGEST_CHAIN do
    own[#own + 1] = type(value) == "table" and value or nil
    local index, list = names.metafield(value, "__index"), names.metafield(value, "__names")
    if names.is_tensor(value) then
      return own, { tensor_members }
    elseif names.is_wicks(index) and names.is_wicks(list) then
      return own, { list(value) }
    elseif type(index) ~= "table" then
      break
    end
    value = index
  end
  return own, {}
end

---@param value any
---@param key any
---@return any
local function index(value, key)
  return value[key]
end

---@param value any
---@param key any
---@return any
function names.field(value, key)
  local own, computed = names.sources(value)
  for _, source in ipairs(own) do
    if rawget(source, key) ~= nil then
      return rawget(source, key)
    end
  end
  for _, source in ipairs(computed) do
    if rawget(source, key) ~= nil then
      local ok, field = pcall(index, value, key)
      return ok and field or nil
    end
  end
end

---@param name string
---@return any
function names.variable(name)
  local exists, value = scope.get(name)
  if exists then
    return value
  end
  return names.field(_G, name)
end

---@param token wick.internal.Token
---@return any
local function key_of(token)
  if token.kind == "name" then
    return names.variable(token.text)
  end
  return token.kind == "number" and tonumber(token.text)
    or token.kind == "string" and string.sub(token.text, 2, -2)
    or nil
end

--- The value of the path that ends at a token, such as `model[1].weight`.
---@param tokens wick.internal.Token[]
---@param last integer
---@return any value Nil if it is not known.
---@return integer first The path's first token.
function names.follow(tokens, last)
  local function kind(back)
    return tokens[last - back] and tokens[last - back].kind
  end
  local key, length
  if kind(0) == "name" and (kind(1) == "." or kind(1) == ":") then
    key, length = tokens[last].text, 2
  elseif kind(0) == "]" and kind(2) == "[" then
    key, length = key_of(tokens[last - 1]), 3
  elseif kind(0) == "name" then
    return names.variable(tokens[last].text), last
  else
    return nil, last
  end
  local value, first = names.follow(tokens, last - length)
  return names.field(value, key), first
end

---@param path string
---@return any value Nil if it is not a path, or its value is not known.
function names.value_of(path)
  local tokens = lexer.tokens(path)
  local value, first = names.follow(tokens, #tokens)
  if first == 1 then
    return value
  end
end

local given = { wick = true, arg = true, help = true, _ = true }

--- The locals, and the globals that were not there at the start.
---@return table<string, any[]> Each value in a list.
function names.users_variables()
  local found = {}
  for name, value in next, _G do
    if type(name) == "string" and _ENV[name] == nil and not given[name] then
      found[name] = { value }
    end
  end
  for name in next, scope.names() do
    found[name] = name ~= "_" and { select(2, scope.get(name)) } or nil
  end
  return found
end

return names
