--- Tensors in nested plain tables. A table with a metatable, such as a module, is not looked into.

local check = require "wick.internal.check"
local is_tensor = require("wick.core").wick.is_tensor
local sharing = require "wick.internal.sharing"

local tree = { MAX_DEPTH = 100 }

--- The keys that lead from a tree's root to one of its tensors.
---@alias wick.internal.Path any[]

---@param value any
---@return boolean
function tree.is_container(value)
  return type(value) == "table" and getmetatable(value) == nil
end

---@param a any
---@param b any
---@return boolean
function tree.comes_before(a, b)
  if type(a) ~= type(b) then
    return type(a) < type(b)
  elseif type(a) == "number" or type(a) == "string" then
    return a < b
  end
  return tostring(a) < tostring(b)
end

--- Those that may lead to a tensor, in an order that is the same on every run.
---@param container table
---@return any[]
local function sorted_keys(container)
  local keys = {}
  for key, value in next, container do
    if type(value) == "table" or type(value) == "userdata" then
      keys[#keys + 1] = key
    end
  end
  table.sort(keys, tree.comes_before)
  return keys
end

---@param where string
---@param root any
---@param is_container? fun(value: any): boolean In place of the usual test.
---@return wick.Tensor[] tensors
---@return wick.internal.Path[] paths
function tree.flatten(where, root, is_container)
  is_container = is_container or tree.is_container
  local tensors, paths, path, is_open = {}, {}, {}, {}
  local repeats, leads = 0, nil
  local function visit(value, depth)
    if type(value) == "userdata" and is_tensor(value) then
      tensors[#tensors + 1], paths[#paths + 1] = value, table.move(path, 1, depth, 1, {})
    elseif is_container(value) and not is_open[value] and (not leads or leads[value]) then
      repeats = is_open[value] == false and repeats + 1 or repeats
      if depth == tree.MAX_DEPTH then
        check.fail(where, "tables are nested more than %d deep", tree.MAX_DEPTH)
      elseif repeats == sharing.FREE_REPEATS and not leads then
        local walk =
          { is_container = is_container, is_wanted = is_tensor, max_depth = tree.MAX_DEPTH }
        leads = sharing.survey(where, root, walk)
      end
      is_open[value] = true
      for _, key in ipairs(sorted_keys(value)) do
        path[depth + 1] = key
        visit(value[key], depth + 1)
      end
      is_open[value] = false
    end
  end
  visit(root, 0)
  return tensors, paths
end

--- As `flatten`, for the tensors that pass a test.
---@param where string
---@param root any
---@param is_wanted fun(tensor: wick.Tensor): boolean
---@return wick.Tensor[] tensors
---@return wick.internal.Path[] paths
function tree.select(where, root, is_wanted)
  local all, all_paths = tree.flatten(where, root)
  local tensors, paths = {}, {}
  for i, tensor in ipairs(all) do
    if is_wanted(tensor) then
      tensors[#tensors + 1], paths[#paths + 1] = tensor, all_paths[i]
    end
  end
  return tensors, paths
end

--- What another tree has at a path, or where it ends on the way there.
---@param root any
---@param path wick.internal.Path
---@return any value
---@return boolean is_at_end
function tree.at(root, path)
  for _, key in ipairs(path) do
    if not tree.is_container(root) then
      return root, false
    end
    root = root[key]
  end
  return root, true
end

---@param source? table
---@return table
local function copy_of(source)
  local copy = {}
  for key, value in next, source or {} do
    copy[key] = value
  end
  return setmetatable(copy, source and debug.getmetatable(source))
end

--- A tree with other values at the paths. Only the tables on the way to them are copied.
---@param root any Nil, for a tree that has nothing but those values.
---@param paths wick.internal.Path[]
---@param values any[]
---@return any
function tree.rebuild(root, paths, values)
  if paths[1] and #paths[1] == 0 then
    return values[1]
  elseif not paths[1] and root ~= nil then
    return root
  end
  local top, is_copy = copy_of(root), {}
  for i, path in ipairs(paths) do
    local container = top
    for depth = 1, #path - 1 do
      local child = container[path[depth]]
      if not is_copy[child] then
        child = copy_of(child)
        rawset(container, path[depth], child)
        is_copy[child] = true
      end
      container = child
    end
    rawset(container, path[#path], values[i])
  end
  return top
end

--- "argument 2.weights[1]", for a path in a list of what are called "argument".
---@param noun string
---@param path wick.internal.Path
---@return string
function tree.path_text(noun, path)
  local text = noun
  for depth, key in ipairs(path) do
    local form = type(key) == "string" and ".%s" or depth == 1 and " %s" or "[%s]"
    text = text .. form:format(tostring(key))
  end
  return text
end

return tree
