--- The options and counters of optimizers and schedules, as the tensors of a state dict.

local check = require "wick.internal.check"
local wick = require "wick"

local fields = {}

---@class wick.internal.Kind
---@field choices? string[] The one that is chosen is saved as its position, and none as 0. So a new
--- choice goes last.
---@field has_any_length? boolean A saved list may be of another length than the present one.

fields.number = check.kind("a number", function(value)
  return type(value) == "number"
end, "number")

--- A rate once training has begun. A schedule may take it below 0, if only by rounding.
fields.rate = check.kind("a number", function(value)
  return type(value) == "number" and value == value
end, "number")

fields.share = check.kind("a number from 0 to 1", function(value)
  return check.amount.accepts(value) and value <= 1
end, "number")

---@param ... string
---@return wick.internal.Kind
function fields.choice(...)
  local choices = { ... }
  local kind = check.kind("'" .. table.concat(choices, "' or '") .. "'", function(value)
    for _, choice in ipairs(choices) do
      if value == choice then
        return true
      end
    end
    return false
  end, "'" .. table.concat(choices, "'|'") .. "'")
  kind.choices = choices
  return kind
end

---@param wanted string
---@param element wick.internal.Kind
---@return wick.internal.Kind
function fields.list_of(wanted, element)
  return check.kind(wanted, function(list)
    if type(list) ~= "table" or getmetatable(list) then
      return false
    end
    local count = 0
    for _ in pairs(list) do
      count = count + 1
      if not element.accepts(list[count]) then
        return false
      end
    end
    return true
  end, element.type .. "[]")
end

--- Assigns values by name. Lists are copied, so that no two objects share one.
---@param params wick.internal.Param[]
---@param object table
---@param values table<string, any>
---@return table object
function fields.assign(params, object, values)
  for _, param in ipairs(params) do
    local value = values[param[1]]
    local is_list = type(value) == "table" and not getmetatable(value)
    object[param[1]] = is_list and table.move(value, 1, #value, 1, {}) or value
  end
  return object
end

---@param params wick.internal.Param[]
---@param object table
---@param prefix string
---@param dict table<string, wick.Tensor> Gets the object's fields.
function fields.save(params, object, prefix, dict)
  for _, param in ipairs(params) do
    local value, choices = object[param[1]], param[2].choices
    if choices then
      local position = 0
      for i, choice in ipairs(choices) do
        position = choice == value and i or position
      end
      value = position
    end
    local dtype = type(value) == "boolean" and "bool" or "float64"
    dict[prefix .. param[1]] = value ~= nil and wick.tensor(value, { dtype = dtype }) or nil
  end
end

--- The fields that are set, as in `lr=0.1, betas={0.9, 0.999}`.
---@param params wick.internal.Param[]
---@param object table
---@return string
function fields.text(params, object)
  local function text_of(value)
    if type(value) ~= "table" or getmetatable(value) then
      return type(value) == "function" and "function" or tostring(value)
    end
    local items = {}
    for i, item in ipairs(value) do
      items[i] = text_of(item)
    end
    return "{" .. table.concat(items, ", ") .. "}"
  end
  local parts = {}
  for _, param in ipairs(params) do
    local value = object[param[1]]
    parts[#parts + 1] = value ~= nil and param[1] .. "=" .. text_of(value) or nil
  end
  return table.concat(parts, ", ")
end

--- The size of a saved tensor's first dimension, if it has the given rank.
---@param saved any
---@param ndim integer
---@return integer?
function fields.saved_length(saved, ndim)
  return wick.is_tensor(saved) and saved.ndim == ndim and #saved or nil
end

---@param params wick.internal.Param[]
---@param object table
---@param prefix string
---@param dict table
---@param shapes table<string, integer[]> Gets those that `dict` must have to fit the object.
function fields.expect(params, object, prefix, dict, shapes)
  for _, param in ipairs(params) do
    local key, value = prefix .. param[1], object[param[1]]
    if type(value) == "table" then
      shapes[key] = { param[2].has_any_length and fields.saved_length(dict[key], 1) or #value }
    elseif dict[key] ~= nil or not param.optional or param[2].choices then
      shapes[key] = {}
    end
  end
end

--- The values in a dict that has the expected shapes. One that a constructor would refuse is an error.
---@param params wick.internal.Param[]
---@param prefix string
---@param dict table<string, wick.Tensor>
---@return table<string, any>
function fields.read(params, prefix, dict)
  local values = {}
  for _, param in ipairs(params) do
    local key, kind = prefix .. param[1], param[2]
    local value = dict[key] and dict[key]:totable()
    if kind.choices then
      value = kind.choices[value] or value ~= 0 and value or nil
    elseif type(value) == "number" and (kind == check.size or kind == check.count) then
      value = math.tointeger(value) or value
    end
    if value ~= nil or not param.optional then
      check.value("load_state_dict", key, kind, value)
    end
    values[param[1]] = value
  end
  return values
end

return fields
