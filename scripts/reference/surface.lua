--- All that a user can reach, found by walking the real tables.
local files = require "scripts.reference.files"
local wick = require "wick"

local surface = {}

---@param value any
---@return boolean
function surface.is_class(value)
  return type(value) == "table" and rawget(value, "__index") == value
end

---@param key any
---@return boolean
local function is_public(key)
  return type(key) == "string" and (key == "_VERSION" or not key:match "^_")
end

---@param name string
---@param value any
---@param values table<string, any>
local function walk(name, value, values)
  values[name] = value
  local is_class = surface.is_class(value)
  for key, member in next, type(value) == "table" and value or {} do
    local is_override = is_class and value ~= wick.nn.Module and wick.nn.Module[key]
    if is_public(key) and not is_override then
      walk(name .. (is_class and ":" or ".") .. key, member, values)
    end
  end
end

---@return table<string, true>
local function names_of_assertions()
  local names = {}
  for name in pairs(require("luassert.namespaces").assertion) do
    names[name] = true
  end
  return names
end

--- The members of an object: its own, and those in the tables that its `__index` is or holds.
---@param object any
---@return table<string, any>
function surface.members_of(object)
  local index = (debug.getmetatable(object) or {}).__index
  local tables, members = { type(object) == "table" and object or {} }, {}
  for i = 1, type(index) == "function" and debug.getinfo(index, "u").nups or 1 do
    local held = type(index) == "function" and select(2, debug.getupvalue(index, i)) or index
    tables[#tables + 1] = type(held) == "table" and held or nil
  end
  for _, held in ipairs(tables) do
    for key, member in next, held do
      local is_respelling = wick.is_tensor(object) and type(member) == "string"
      if is_public(key) and not is_respelling then
        members[key] = member
      end
    end
  end
  return members
end

--- By full name: what is in `wick` and its submodules, the members of tensors, and the assertions.
---@return table<string, any>
function surface.values()
  local values = {}
  require "luassert"
  local earlier = names_of_assertions()
  for _, path in ipairs(files.under "lua/wick") do
    local name = path:match "^lua/wick/([%w_]+)%.lua$"
    if name and name ~= "init" and wick[name] == nil then
      require("wick." .. name)
    end
  end
  walk("wick", wick, values)
  for key, member in pairs(surface.members_of(wick.zeros(0))) do
    values["wick.Tensor" .. (type(member) == "function" and ":" or ".") .. key] = member
  end
  for name in pairs(names_of_assertions()) do
    values["assert." .. name] = not earlier[name] or nil
  end
  return values
end

return surface
