--- The fields through which a traced function may have reached its tensors and modules.
---
--- Reading one goes unseen. So they are all listed before the trace, and afterwards the plan depends on
--- those that lead to something which it used. A field that a hook only fills does not count.

local is_tensor = require("wick.core").wick.is_tensor
local members = require "wick.internal.members"
local private = require("wick.core").private
local tracing = require "wick.internal.graph.tracing"
local tree = require "wick.internal.tree"

local MOST_ENTRIES = 256 -- a larger table is data, and too slow to compare in each call

---@class wick.internal.Fields
---@field package places table<any, { container: table, key: any }[]> Where each part is held.
---@field package holds_parts table<table, boolean>
---@field package is_used table<any, boolean?>
local Fields = {}
Fields.__index = Fields

---@return wick.internal.Fields
function Fields.new()
  return setmetatable({ places = {}, holds_parts = {}, is_used = {} }, Fields)
end

--- Whether a value is a tensor, a module, or a plain table that leads to one.
---@param value any
---@return boolean
function Fields:is_part(value)
  if type(value) == "userdata" then
    return is_tensor(value)
  end
  return members.is_module(value) or tree.is_container(value) and self:add(value)
end

--- Lists the parts in a table, and gives whether there are any.
---@param container table
---@return boolean
function Fields:add(container)
  if self.holds_parts[container] == nil then
    self.holds_parts[container] = false
    for key, value in next, container do
      if self:is_part(value) then
        self.places[value] = self.places[value] or {}
        table.insert(self.places[value], { container = container, key = key })
        self.holds_parts[container] = true
      end
    end
  end
  return self.holds_parts[container]
end

--- Has the plan depend on a table's length, and on its entries if they are few.
---@param container table
function Fields.depend_on_entries(container)
  local keys = {}
  tracing.depend_on(container, rawlen(container) + 1)
  for key in next, container do
    if #keys == MOST_ENTRIES then
      return
    end
    keys[#keys + 1] = key
  end
  for _, key in ipairs(keys) do
    tracing.depend_on(container, key)
  end
end

--- Lists the parts of the objects among some arguments. Their plain tables are matched in each call.
---@param args table
function Fields:add_objects(args)
  for _, value in next, args do
    if tree.is_container(value) then
      self:add_objects(value)
    elseif type(value) == "table" then
      self:add(value)
    end
  end
end

---@param module table
function Fields:note_use(module)
  self.is_used[module] = true
end

--- Fails if the function has exchanged a tensor that it used for another: its plan would go on using
--- the first.
---@param results wick.Tensor[]
---@return boolean ok
function Fields:depend_on_used(results)
  local used, is_used, is_captured = {}, self.is_used, private.captured(results)
  for part in next, self.places do
    is_used[part] = is_used[part] or is_captured[private.identify(part) or false]
    used[#used + 1] = is_used[part] and part or nil
  end
  for _, part in ipairs(used) do
    for _, place in ipairs(self.places[part] or {}) do
      local container = place.container
      if is_tensor(part) and rawget(container, place.key) ~= part then
        return false
      end
      tracing.depend_on(container, place.key, part)
      tracing.depend_on(container, rawlen(container) + 1)
      used[#used + 1] = not is_used[container] and container or nil
      is_used[container] = true
    end
  end
  return true
end

--- Takes back the assignments of tensors, for a trace that has come to nothing.
function Fields:restore()
  for container in next, self.holds_parts do
    for key, value in next, container do
      if is_tensor(value) then
        rawset(container, key, nil)
      end
    end
  end
  for part, places in next, self.places do
    for _, place in ipairs(is_tensor(part) and places or {}) do
      rawset(place.container, place.key, part)
    end
  end
end

return Fields
