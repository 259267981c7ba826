--- A call's arguments or results, with holes for their tensors. src/binding/template.h has the form.

local check = require "wick.internal.check"
local is_tensor = require("wick.core").wick.is_tensor
local sharing = require "wick.internal.sharing"
local tree = require "wick.internal.tree"

local IS_VALUE, IS_TENSOR, IS_TABLE = 0, 1, 2

local template = {}

---@param container table
---@return any[]
local function keys_of(container)
  local keys = {}
  for key in next, container do
    keys[#keys + 1] = key
  end
  table.sort(keys, tree.comes_before)
  return keys
end

---@type wick.internal.Walk
local walk = {
  is_container = tree.is_container,
  is_wanted = function()
    return true
  end,
  max_depth = tree.MAX_DEPTH + 1,
}

---@param noun string
---@param values table With the count in `n`.
---@return table template
---@return wick.Tensor[] tensors
function template.of(noun, values)
  local tensors, is_open, repeats = {}, {}, 0
  local function describe(container, keys, depth)
    if depth > tree.MAX_DEPTH or is_open[container] then
      local message = "%ss are tables nested more than %d deep, or contain themselves"
      check.fail("compile", message, noun, tree.MAX_DEPTH)
    elseif is_open[container] == false then
      repeats = repeats + 1
      if repeats == sharing.FREE_REPEATS then
        sharing.survey("compile", values, walk)
      end
    end
    is_open[container] = true
    local triples = {}
    for i, key in ipairs(keys) do
      local kind, content = IS_VALUE, container[key]
      if content == nil then
        content = triples
      elseif type(content) == "userdata" and is_tensor(content) then
        tensors[#tensors + 1] = content
        kind, content = IS_TENSOR, #tensors
      elseif tree.is_container(content) then
        kind, content = IS_TABLE, describe(content, keys_of(content), depth + 1)
      end
      triples[3 * i - 2], triples[3 * i - 1], triples[3 * i] = key, kind, content
    end
    is_open[container] = false
    return triples
  end
  local positions = {}
  for i = 1, values.n do
    positions[i] = i
  end
  return describe(values, positions, 0), tensors
end

---@param triples table
---@param tensors wick.Tensor[]
---@return table
function template.fill(triples, tensors)
  local values = {}
  for i = 1, #triples, 3 do
    local key, kind, content = table.unpack(triples, i, i + 2)
    if kind == IS_TENSOR then
      values[key] = tensors[content]
    elseif kind == IS_TABLE then
      values[key] = template.fill(content, tensors)
    elseif not rawequal(content, triples) then
      values[key] = content
    end
  end
  return values
end

---@param a table
---@param b table
---@param i integer
---@return boolean
local function is_same_content(a, b, i)
  local x, y = a[i + 2], b[i + 2]
  return rawequal(x, a) and rawequal(y, b)
    or rawequal(x, y) and math.type(x) == math.type(y)
    or x ~= x and y ~= y
end

--- Where two templates first differ, or where the second has one of its tensors.
---@param a table
---@param b table
---@param tensor? integer
---@return wick.internal.Path?
function template.find(a, b, tensor)
  for i = 1, math.max(#a, #b), 3 do
    local key, kind = b[i] == nil and a[i] or b[i], b[i + 1]
    if not rawequal(a[i], b[i]) or a[i + 1] ~= kind then
      return { key }
    elseif kind == IS_TABLE then
      local path = template.find(a[i + 2], b[i + 2], tensor)
      if path then
        return { key, table.unpack(path) }
      end
    elseif not is_same_content(a, b, i) or kind == IS_TENSOR and b[i + 2] == tensor then
      return { key }
    end
  end
  return nil
end

return template
