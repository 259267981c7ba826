--- The real parameters of a function that is written in Lua: those that it declares, with the list
--- that it gives to `check.arguments` in place of a bare `...`, or of its table of options.

---@param doc table
local function check_annotations(doc)
  for i, name in ipairs(doc.declared or {}) do
    if not doc.params[i] or doc.params[i].name ~= name then
      error(("its argument %s has no @param"):format(name), 0)
    end
  end
end

---@param param wick.internal.Param
---@param is_named_only boolean
---@return table
local function from_list(param, is_named_only)
  local name, type = param[1], param[2].type
  return {
    name = name,
    type = name == "dtype" and "wick.DType"
      or type
      or error(("the check.kind of %s needs a type"):format(name), 0),
    default = param.default,
    optional = param.optional or param.default ~= nil,
    has_name = true,
    is_named_only = is_named_only,
  }
end

--- One that is already there goes by position or by name.
---@param params table[]
---@param list wick.internal.Param[]
---@param is_named_only boolean
local function add_list(params, list, is_named_only)
  local by_name = {}
  for _, param in ipairs(params) do
    by_name[param.name] = param
  end
  for _, param in ipairs(list) do
    if by_name[param[1]] then
      by_name[param[1]].has_name = true
    else
      params[#params + 1] = from_list(param, is_named_only)
    end
  end
end

local TABLES = { options = true, definition = true }

---@param doc table With `params`, or `takes`.
---@param list? wick.internal.Param[] What `check.arguments` got from it in the example.
---@return table[]
return function(doc, list)
  if not doc.takes then
    check_annotations(doc)
  end
  local params = {}
  for i, param in ipairs(doc.takes or doc.params) do
    params[i] = setmetatable({}, { __index = param }) -- a factory's are shared
    params[i].is_rest = param.is_rest or param.name == "..." and param.text ~= nil
  end
  local last = params[#params] or {}
  local is_open = last.name == "..." and not last.is_rest or TABLES[last.name]
  if is_open and not list then
    error("its example must reach check.arguments, or its `...` needs some words", 0)
  elseif is_open or list and #list == 1 and list[1][1] == last.name then
    params[#params] = nil
    add_list(params, list, TABLES[last.name] == true)
  end
  return params
end
