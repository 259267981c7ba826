--- Fields that a plan must notice, such as a module's `training` and an optimizer's `lr`.
---
--- They are ordinary fields. For the length of a trace they are taken out of their objects, and a
--- metatable serves them. So a plan depends on just those that its function reads, however it reads
--- them, and repeats the assignments that it makes.
---
--- A module's other fields are hidden too, unless they hold tensors or modules. Of the assignments to
--- those only a flag's are repeated, since a counter would need a new plan for each call.

local Fields = require "wick.internal.graph.fields"
local guard = require "wick.internal.guard"
local members = require "wick.internal.members"
local private = require("wick.core").private
local tracing = require "wick.internal.graph.tracing"
local tree = require "wick.internal.tree"
local wick = require "wick"

local settings = {}

---@type table<table, table<string, true>>
local keys_of = setmetatable({}, { __mode = "k" })

---@class wick.internal.Hidden
---@field class table
---@field before table<string, any>
---@field assigned table<string, table> Each value in a list.
---@field followers table<string, wick.Tensor>
---@field fields? wick.internal.Fields For a module.

---@type table<table, wick.internal.Hidden>
local NONE = {}
local hidden = NONE

---@param object table
---@param keys table<string, true>
function settings.declare(object, keys)
  keys_of[object] = keys
end

---@param object table
---@param original table
function settings.declare_like(object, original)
  keys_of[object] = keys_of[original]
end

--- Whether a trace is open, and the object is older than it.
---@param object table
---@return boolean
function settings.outlasts_trace(object)
  return tracing.current ~= nil and hidden[object] ~= nil
end

---@param object table
---@param key any
---@return any
local function get(object, key)
  local state = hidden[object]
  local value, index = state.before[key], state.class.__index
  if state.assigned[key] then
    return state.assigned[key][1]
  elseif state.fields and type(key) == "string" then
    state.fields:note_use(object)
    tracing.depend_on(object, key, value)
    if tree.is_container(value) then
      Fields.depend_on_entries(value)
    end
  elseif value ~= nil then
    tracing.depend_on(object, key, value)
  end
  if value ~= nil then
    return value
  elseif type(index) == "function" then
    return index(object, key)
  end
  return index and index[key]
end

---@param object table
---@param key any
---@param value any
local function set(object, key, value)
  local state = hidden[object]
  local exists, is_flag = state.before[key] ~= nil, state.fields and type(value) == "boolean"
  if exists and keys_of[object][key] or is_flag then
    state.assigned[key] = { value }
    return
  end
  state.before[key], state.assigned[key] = nil, nil
  if exists then
    rawset(object, key, value)
  else
    (state.class.__newindex or rawset)(object, key, value)
  end
end

---@param object table
---@return function next
---@return table fields
local function iterate(object)
  local state, all = hidden[object], {}
  for _, part in ipairs { object, state.before, state.assigned } do
    for key in next, part do
      all[key] = object[key]
    end
  end
  return next, all
end

---@param class table
---@return table
local function metatable_for(class)
  local metatable = { __pairs = iterate }
  for key, value in next, class do
    metatable[key] = type(key) == "string" and key:match "^__" and value or nil
  end
  metatable.__index, metatable.__newindex, metatable.__metatable = get, set, class
  return metatable
end

--- A tensor from the trace would have no values afterwards, and is not assigned.
---@param assignments any[]
local function reveal(assignments)
  local revealed, count = hidden, 0
  hidden = NONE
  for object, state in next, revealed do
    debug.setmetatable(object, state.class)
    for key, value in next, state.before do
      rawset(object, key, value)
    end
  end
  for object, state in next, revealed do
    for key, box in next, state.assigned do
      if not wick.is_tensor(box[1]) then
        assignments[count + 1], assignments[count + 2], assignments[count + 3] = object, key, box[1]
        count = count + 3
      end
    end
  end
end

---@param object table
---@param state wick.internal.Hidden
local function take_out(object, state)
  for key, value in next, object do
    local fields = type(key) == "string" and state.fields
    if keys_of[object][key] or fields and not fields:is_part(value) then
      state.before[key] = value
      rawset(object, key, nil)
    end
  end
end

--- Closing it makes the hidden fields as they were before.
---@param assignments any[] Gets triples of an object, a key and a value.
---@return table guard
function settings.revealer(assignments)
  return guard(reveal, assignments)
end

--- Hides the fields of all objects, in the block of a `revealer`.
---@param fields wick.internal.Fields Gets those of the modules that stay in place.
function settings.hide(fields)
  local metatables = {}
  hidden = {}
  for object in next, keys_of do
    local class = debug.getmetatable(object)
    if class then
      local state = { class = class, before = {}, assigned = {}, followers = {} }
      hidden[object] = state
      if members.is_module(object) then
        state.fields = fields
        fields:add(object)
      end
      take_out(object, state)
      metatables[class] = metatables[class] or metatable_for(class)
      debug.setmetatable(object, metatables[class])
    end
  end
end

--- A field's value, or, for a number that may change between calls of a plan, a tensor that
--- follows it.
---@param object table
---@param key string
---@param backend string
---@return any
function settings.follow(object, key, backend)
  local state = hidden[object]
  if not state or state.assigned[key] or type(state.before[key]) ~= "number" then
    return object[key]
  end
  local name = key .. " " .. backend
  if not state.followers[name] then
    local followed = assert(tracing.current).followed
    state.followers[name] = tracing.outside(
      wick.zeros,
      {},
      { dtype = private.widest_float(backend), backend = backend }
    )
    table.move({ object, key, state.followers[name] }, 1, 3, #followed + 1, followed)
  end
  return state.followers[name]
end

return settings
