--- Turns nested tables of tensors into the flat names that a file has.

local access = require "wick.internal.files.access"
local check = require "wick.internal.check"

local MAX_DEPTH, MAX_ENTRIES, MAX_NAME_BYTES = 100, 1000000, 100000000

---@class wick.internal.Flattening
---@field tensors table<string, wick.Tensor>
---@field is_open table<table, boolean> The tables that lead to the present one.
---@field entries integer Tables count too, since shared ones can multiply without end.
---@field name_bytes integer Of all those entries.

---@param prefix string
---@param key any
---@return string
local function name_for(prefix, key)
  if math.type(key) ~= "integer" then
    check.value("save", "a key", access.text, key)
  end
  return prefix .. key
end

---@param name string
---@param value any
local function check_not_object(name, value)
  if getmetatable(value) and type(value.state_dict) == "function" then
    check.fail("save", "%s is an object; save what its :state_dict() gives", name)
  end
end

---@param state wick.internal.Flattening
---@param name string
---@param value any
local function add_tensor(state, name, value)
  if type(value) == "number" or type(value) == "boolean" then
    check.fail("save", "'%s' is %s, not a tensor; wrap it in wick.tensor()", name, value)
  end
  access.check_tensor("save", ("'%s'"):format(name), value)
  if state.tensors[name] then
    check.fail("save", "two tensors would both be named '%s'", name)
  end
  state.tensors[name] = value
end

---@param state wick.internal.Flattening
---@param container table
---@param prefix string
---@param depth integer
local function add_table(state, container, prefix, depth)
  if depth > MAX_DEPTH then
    check.fail("save", "the tables are nested more than %d deep", MAX_DEPTH)
  end
  state.is_open[container] = true
  for key, value in pairs(container) do
    local name = name_for(prefix, key)
    state.entries, state.name_bytes = state.entries + 1, state.name_bytes + #name
    if state.entries > MAX_ENTRIES then
      check.fail("save", "the tables have more than %d entries", MAX_ENTRIES)
    elseif state.name_bytes > MAX_NAME_BYTES then
      check.fail("save", "the names have more than %d bytes in all", MAX_NAME_BYTES)
    elseif type(value) ~= "table" then
      add_tensor(state, name, value)
    elseif state.is_open[value] then
      check.fail("save", "'%s' is a table that contains itself", name)
    else
      check_not_object(("'%s'"):format(name), value)
      add_table(state, value, name .. ".", depth + 1)
    end
  end
  state.is_open[container] = nil
end

---@param value table
---@return string[] names Sorted.
---@return wick.Tensor[] tensors
return function(value)
  local state = { tensors = {}, is_open = {}, entries = 0, name_bytes = 0 }
  check_not_object("the value", value)
  add_table(state, value, "", 1)
  local names, tensors = {}, {}
  for name in pairs(state.tensors) do
    names[#names + 1] = name
  end
  table.sort(names)
  for i, name in ipairs(names) do
    tensors[i] = state.tensors[name]
  end
  return names, tensors
end
