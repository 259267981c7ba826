--- An entry's signatures and details, as help and the reference show them.
local names = require "scripts.reference.names"

local signatures = {}

--- A default value, as Lua code.
---@param value any
---@return string
function signatures.literal(value)
  if type(value) == "table" then
    return value[1] and "{ " .. table.concat(value, ", ") .. " }" or "{}"
  elseif type(value) == "number" then
    return (("%.4g"):format(value):gsub("e%-0", "e-"))
  end
  return ("%q"):format(value)
end

---@param param table
---@return string
local function param_text(param)
  local type = names.short_type(param.type)
  if param.may_be_loose then
    type = type:gsub("^(%w+)|%1%[%]$", "%1[]|%1") .. "..."
  end
  if param.default ~= nil then
    return ("%s: %s = %s"):format(param.name, type, signatures.literal(param.default))
  end
  return ("%s%s: %s"):format(param.name, param.optional and "?" or "", type)
end

---@param returns table[]
---@return string
local function results_text(returns)
  local parts = {}
  for i, result in ipairs(returns) do
    local type = names.short_type(result.type)
    local is_named = result.name == "..." or result.name and #returns > 1
    parts[i] = is_named and result.name .. ": " .. type or type
  end
  return parts[1] and " -> " .. table.concat(parts, ", ") or ""
end

--- The arguments that go only by name are in braces.
---@param title string
---@param params table[]
---@param returns table[]
---@return string
local function call_text(title, params, returns)
  local positional, named = {}, {}
  for _, param in ipairs(params) do
    table.insert(param.is_named_only and named or positional, param_text(param))
  end
  positional[#positional + 1] = named[1] and "{ " .. table.concat(named, ", ") .. " }"
  return ("%s(%s)%s"):format(title, table.concat(positional, ", "), results_text(returns))
end

---@param entry table
---@return string
function signatures.title(entry)
  return entry.is_type_only and names.word(entry.names[1]) or names.title(entry.names[1])
end

--- A function's parameters, less the first where the name is that of its method.
---@param entry table
---@param name string
---@return table[]
function signatures.params_under(entry, name)
  local is_method_form = name:find ":" and not entry.names[1]:find ":"
  return { table.unpack(entry.params, is_method_form and 2 or 1) }
end

--- Its other names, briefly.
---@param entry table
---@return string?
local function other_forms(entry)
  local forms = {}
  for i = 2, #entry.names do
    local name = entry.names[i]
    local is_method_form = #signatures.params_under(entry, name) < #entry.params
    forms[i - 1] = is_method_form and entry.params[1].name .. ":" .. names.word(name)
      or names.title(name)
  end
  forms[#forms + 1] = entry.in_place
    and ("%s:%s in place"):format(entry.params[1].name, entry.in_place)
  return forms[1] and "also " .. table.concat(forms, ", ")
end

---@param entry table
---@return string[]
function signatures.of(entry)
  local title = signatures.title(entry)
  if entry.kind == "field" then
    return { title .. ": " .. names.short_type(entry.returns[1].type), other_forms(entry) }
  elseif entry.kind == "class" or entry.kind == "submodule" then
    return { title }
  end
  local lines = { call_text(title, entry.params, entry.kind == "layer" and {} or entry.returns) }
  lines[#lines + 1] = entry.call and call_text("layer", entry.call.params, entry.call.returns)
  lines[#lines + 1] = entry.without
    and ("without %s%s"):format(entry.without.name, results_text { entry.without })
  lines[#lines + 1] = other_forms(entry)
  return lines
end

--- A line for each argument or field that has words of its own.
---@param entry table
---@return string[]
function signatures.details(entry)
  local lines, members = {}, {}
  for _, param in ipairs(entry.params) do
    lines[#lines + 1] = param.text and ("`%s`: %s"):format(param.name, param.text)
  end
  for _, field in ipairs(entry.fields) do
    lines[#lines + 1] = field.text and ("`%s`: %s"):format(param_text(field), field.text)
    members[#members + 1] = not field.text and "`" .. field.name .. "`" or nil
  end
  lines[#lines + 1] = members[1] and "Fields: " .. table.concat(members, ", ") .. "."
  return lines
end

return signatures
