--- Modules that hold others.

local Module = require "wick.internal.module"
local check = require "wick.internal.check"
local members = require "wick.internal.members"
local tree = require "wick.internal.tree"

local layer_kind = check.kind("a module or a function", function(value)
  return members.is_module(value) or type(value) == "function"
end)

---@param where string
---@param name string
---@param layer any
local function check_layer(where, name, layer)
  if type(layer) == "table" and rawget(layer, "__index") == layer then
    check.fail(where, "%s is a class; call it to make a module, as in %s()", name, layer.__name)
  end
  check.value(where, name, layer_kind, layer)
end

---@help wick.nn.ModuleList
--- Holds `layers`, which are modules or functions, as a list: `list[1]`, `#list`, `ipairs(list)`.
--- It cannot be called itself.
--- > local heads = nn.ModuleList { nn.Linear(4, 2), nn.Linear(4, 3) }
--- > #heads, #heads:parameters()
---@class wick.internal.ListMethods: wick.nn.Module
local ModuleList = Module:extend "ModuleList"

---@takes ...layers table|function
---@param ... any
function ModuleList:init(...)
  local first = ...
  local is_list = select("#", ...) == 1 and tree.is_container(first)
  local layers, count = is_list and first or { ... }, 0
  for key in pairs(layers) do
    if math.type(key) ~= "integer" or key < 1 then
      check.fail(self.__name, "needs a list of layers, but has the key '%s'", key)
    end
    count = math.max(count, key)
  end
  for i = 1, count do
    self:append(layers[i])
  end
end

---@help wick.nn.ModuleList:append
--- Adds `layer` at the end, and returns the list.
--- > nn.Sequential { nn.Linear(4, 2) }:append(nn.ReLU())
---@param layer wick.nn.Module|function
---@return self
function ModuleList:append(layer)
  check_layer(self.__name, "layer " .. #self + 1, layer)
  self[#self + 1] = layer
  return self
end

---@help wick.nn.Sequential
--- A `ModuleList` that runs its `layers` in turn, each on the output of the one before. A layer may
--- be any function.
--- > nn.Sequential { nn.ReLU(), wick.sqrt }(wick.tensor { -1, 9 })
---@class wick.nn.Sequential: wick.nn.ModuleList
local Sequential = ModuleList:extend "Sequential"

---@param input any
---@return any
function Sequential:forward(input)
  for i = 1, #self do
    input = self[i](input)
  end
  return input
end

---@help wick.nn.ModuleDict
--- Holds `layers` as fields, by name. `pairs` gives the first ones in alphabetical order, and then
--- those added later. It cannot be called itself.
--- > local heads = nn.ModuleDict { value = nn.Linear(4, 1), policy = nn.Linear(4, 3) }
--- > heads.policy
---@class wick.nn.ModuleDict: wick.nn.Module
local ModuleDict = Module:extend "ModuleDict"

---@param layers? table<string, wick.nn.Module|function>
function ModuleDict:init(layers)
  layers = layers or {}
  if not tree.is_container(layers) then
    check.fail("ModuleDict", "needs a plain table of layers by name")
  end
  local names = {}
  for name, layer in pairs(layers) do
    check.value("ModuleDict", "a name", check.string, name)
    if name == "" or name:find(".", 1, true) or self[name] ~= nil then
      check.fail("ModuleDict", "'%s' cannot be a name: it is empty, has a dot, or is in use", name)
    end
    check_layer("ModuleDict", ("'%s'"):format(name), layer)
    names[#names + 1] = name
  end
  table.sort(names)
  for _, name in ipairs(names) do
    self[name] = layers[name]
  end
end

---@return fun(): string?, any
function ModuleDict:__pairs()
  local keys, i = members.keys_of(self), 0
  return function()
    repeat
      i = i + 1
    until not keys[i] or layer_kind.accepts(self[keys[i]])
    return keys[i], keys[i] and self[keys[i]]
  end
end

return { ModuleList = ModuleList, Sequential = Sequential, ModuleDict = ModuleDict }
