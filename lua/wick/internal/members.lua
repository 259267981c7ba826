--- What a module holds. Only the order of its fields is recorded; their contents are looked at
--- afresh each time, so a list that is filled later, or a field that is replaced, counts too.

local check = require "wick.internal.check"
local core = require "wick.core"
local sharing = require "wick.internal.sharing"
local tree = require "wick.internal.tree"

local identify, is_tensor = core.private.identify, core.wick.is_tensor

local members = {}

---@class wick.internal.Record
---@field keys any[] The module's fields, in the order of first assignment.
---@field roles table<any, "field"|"buffer"|"transient"> A transient buffer is not saved.

---@type table<table, wick.internal.Record>
local records = setmetatable({}, { __mode = "k" })

---@param module table
function members.add_module(module)
  records[module] = { keys = {}, roles = {} }
end

---@param value any
---@return boolean
function members.is_module(value)
  return records[value] ~= nil
end

members.module_kind = check.kind("a module", members.is_module, "wick.nn.Module")

--- How many parameters each tensor is standing in for.
local stand_ins = setmetatable({}, { __mode = "k" })

---@param value any
---@return boolean
function members.is_parameter(value)
  return select(2, identify(value)) == true or stand_ins[value] ~= nil
end

---@param data wick.Tensor
---@param requires_grad boolean
---@return wick.Tensor
function members.new_parameter(data, requires_grad)
  return core.private.mark_parameter(data:detach():requires_grad_(requires_grad))
end

---@param module table
---@param key any
---@param value any
---@param role? "field"|"buffer"|"transient"
function members.set(module, key, value, role)
  rawset(module, key, value)
  local record = records[module]
  if not record.roles[key] then
    table.insert(record.keys, key)
  end
  record.roles[key] = role or record.roles[key] or "field"
end

---@param module table
---@return any[] keys In the order of first assignment.
function members.keys_of(module)
  return records[module].keys
end

---@param module table
---@param key any
---@return "field"|"buffer"|"transient"|nil
function members.role_of(module, key)
  return records[module].roles[key]
end

--- The keys of a plain table in a fixed order: positions, then names.
---@param container table
---@return any[]
local function sorted_keys(container)
  local positions, names = {}, {}
  for key, value in pairs(container) do
    if type(value) == "table" or type(value) == "userdata" then
      local keys = math.type(key) == "integer" and positions
        or type(key) == "string" and names
        or {}
      table.insert(keys, key)
    end
  end
  table.sort(positions)
  table.sort(names)
  return table.move(names, 1, #names, #positions + 1, positions)
end

--- Positions count from 0 in names, as they do in PyTorch's checkpoints.
---@param prefix string
---@param key any
---@return string
local function joined(prefix, key)
  local name = tostring(math.type(key) == "integer" and key - 1 or key)
  return prefix == "" and name or prefix .. "." .. name
end

---@class wick.internal.Member
---@field name string
---@field value any
---@field kind "module"|"parameter"|"buffer"|"transient"
---@field depth integer How many modules lie above it.
---@field container? table The module or the plain table that holds it.
---@field key any

---@type wick.internal.Walk
local walk = {
  is_container = function(value)
    return records[value] ~= nil or tree.is_container(value)
  end,
  is_wanted = function(value)
    return records[value] ~= nil or type(value) == "userdata" and is_tensor(value)
  end,
  max_depth = 1000,
}

--- The module itself and all below it, depth first. A shared member appears under each name.
---@param root table
---@return wick.internal.Member[]
function members.walk(root)
  local found, is_open, n_open, repeats, leads = {}, {}, 0, 0, nil
  local function visit(name, value, role, depth, container, own_key)
    local record = records[value]
    local kind = record and "module" or members.is_parameter(value) and "parameter"
    if not kind and role and role ~= "field" and is_tensor(value) then
      kind = role
    end
    if is_open[value] then
      return -- a reference back to a container above
    elseif kind then
      found[#found + 1] = {
        name = name,
        value = value,
        kind = kind,
        depth = depth,
        container = container,
        key = own_key,
      }
    end
    if (record or tree.is_container(value)) and (not leads or leads[value]) then
      repeats = is_open[value] == false and repeats + 1 or repeats
      if not leads and (repeats == sharing.FREE_REPEATS or n_open == walk.max_depth) then
        leads = sharing.survey("nn.Module", root, walk)
      end
      is_open[value], n_open = true, n_open + 1
      for _, key in ipairs(record and record.keys or sorted_keys(value)) do
        local child_depth = record and depth + 1 or depth
        visit(
          joined(name, key),
          rawget(value, key),
          record and record.roles[key],
          child_depth,
          value,
          key
        )
      end
      is_open[value], n_open = false, n_open - 1
    end
  end
  visit("", root, nil, 0)
  return found
end

--- A copy of the fields of every module that is alive.
---@return table<table, table>
function members.snapshot()
  local snapshot = {}
  for module in pairs(records) do
    snapshot[module] = {}
    for key, value in next, module do
      snapshot[module][key] = value
    end
  end
  return snapshot
end

--- Undoes the assignments of tensors to modules' fields since a snapshot.
---@param snapshot table<table, table>
---@return table<table, table> changed The part of the snapshot that was needed.
function members.restore(snapshot)
  local changed = {}
  for module, fields in pairs(snapshot) do
    for _, key in ipairs(records[module].keys) do
      local value = rawget(module, key)
      if not rawequal(value, fields[key]) and (is_tensor(value) or is_tensor(fields[key])) then
        rawset(module, key, fields[key])
        changed[module] = fields
      end
    end
  end
  return changed
end

--- Puts another tensor in the place of a parameter or a buffer, which it then counts as.
---@param member wick.internal.Member
---@param tensor wick.Tensor
---@param undos fun()[] Gets a function that undoes it.
function members.replace(member, tensor, undos)
  local earlier = stand_ins[tensor]
  table.insert(undos, function()
    rawset(member.container, member.key, member.value)
    stand_ins[tensor] = earlier
  end)
  rawset(member.container, member.key, tensor)
  stand_ins[tensor] = earlier or member.kind == "parameter" or nil
end

--- Those that pass a test, each once.
---@param root table
---@param wanted fun(member: wick.internal.Member): boolean
---@return wick.internal.Member[]
function members.unique(root, wanted)
  local found, is_seen = {}, {}
  for _, member in ipairs(members.walk(root)) do
    local key = identify(member.value) or member.value
    if wanted(member) and not is_seen[key] then
      is_seen[key] = true
      found[#found + 1] = member
    end
  end
  return found
end

return members
