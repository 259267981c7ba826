--- The ways to call a function, as LuaCATS can state them.
---
--- A trailing table of named arguments can stand in the place of almost any argument. It is one more
--- type of each from the last required one on, and gives a further form at each earlier one.

local forms = {}

--- The most loose sizes after which an editor offers the names of the options.
local MOST_LOOSE = 4

---@class wick.reference.Argument
---@field name string
---@field type string
---@field optional? boolean
---@field param? table

--- Where a function will do, so will a module or any table that can be called.
---@param param table
---@return string
function forms.type_of(param)
  return param.type == "function" and "function|table" or (param.type:gsub("'", '"'))
end

---@param following? table A parameter or an argument.
---@return boolean
local function may_end_before(following)
  return not following or following.optional == true
end

--- The call with all that can go by position.
---@param params table[]
---@param options? string The class of the table.
---@return wick.reference.Argument[]
function forms.full(params, options)
  local form, table_argument = {}, nil
  for i, param in ipairs(params) do
    if param.is_named_only then
      table_argument = table_argument or { name = "options", type = options, optional = true }
      table_argument.optional = table_argument.optional and param.optional
    else
      local may_be_table = options and param.has_name and may_end_before(params[i + 1])
      local type = forms.type_of(param) .. (may_be_table and "|" .. options or "")
      form[#form + 1] = { name = param.name, type = type, optional = param.optional, param = param }
    end
  end
  form[#form + 1] = table_argument
  return form
end

---@param form wick.reference.Argument[]
---@param count integer
---@param ... wick.reference.Argument
---@return wick.reference.Argument[] form Its first arguments, and then the given ones.
function forms.cut(form, count, ...)
  return table.move({ ... }, 1, select("#", ...), count + 1, table.move(form, 1, count, 1, {}))
end

---@param full wick.reference.Argument[]
---@param position integer Of the list that may be loose.
---@param found wick.reference.Argument[][]
local function add_loose(full, position, found)
  local list, options = full[position], full[position + 1]
  local item = list.param.type:match "^([%w.]+)|%1%[%]$" or list.param.type
  local rest = { name = "...", type = options and item .. "|" .. options.type or item }
  table.insert(found, forms.cut(full, position - 1, rest))
  local items = {}
  for i = 1, options and MOST_LOOSE or 0 do
    items[i] = { name = list.name .. i, type = item }
    local form = forms.cut(full, position - 1, table.unpack(items))
    found[#found + 1] = i > 1 and forms.cut(form, #form, { name = "options", type = options.type })
      or nil
  end
end

--- The calls that the full one does not cover.
---@param full wick.reference.Argument[]
---@param options? string
---@return wick.reference.Argument[][]
function forms.others(full, options)
  local found = {}
  for i, argument in ipairs(full) do
    local param = argument.param or {}
    if options and param.has_name and not may_end_before(full[i + 1]) then
      table.insert(found, forms.cut(full, i - 1, { name = "options", type = options }))
    end
    if argument.optional and not may_end_before(full[i + 1]) then
      table.insert(found, forms.cut(full, i - 1, table.unpack(full, i + 1)))
    elseif param.may_be_loose then
      add_loose(full, i, found)
    end
  end
  return found
end

return forms
