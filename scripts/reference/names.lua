--- Full names, such as "wick.nn.Linear" and "wick.Tensor:size", and how readers see them.

local names = {}

---@param name string
---@return string? owner
---@return string? separator
---@return string word
function names.split(name)
  local owner, separator, word = name:match "^(.+)([.:])([%w_]+)$"
  return owner, separator, word or name
end

---@param name string
---@return string
function names.word(name)
  return (select(3, names.split(name)))
end

--- What a variable that holds an object of a class is called: "handle" for "wick.HookHandle".
---@param class string
---@return string
function names.variable(class)
  local word = class:match "%u%l+$"
  return class == "wick.nn.ModuleList" and "list" or (word or "object"):lower()
end

--- A member is shown on a variable, as in "tensor:size".
---@param name string
---@return string
function names.title(name)
  local owner, separator, word = names.split(name)
  local is_member = owner and names.word(owner):match "^%u"
  return is_member and names.variable(owner) .. separator .. word or name
end

---@param type string In LuaCATS.
---@return string
function names.short_type(type)
  return (type:gsub("wick%.[%l_.]*(%u)", "%1"):gsub("'", '"'))
end

--- The keys of a table, in order.
---@param set table<string, any>
---@return string[]
function names.sorted(set)
  local list = {}
  for name in pairs(set) do
    list[#list + 1] = name
  end
  table.sort(list)
  return list
end

return names
