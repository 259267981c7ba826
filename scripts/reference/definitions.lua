--- Makes the LuaCATS definitions in lua/wick/types: a file for each submodule or class. The classes
--- of objects, with their fields, are declared in the sources.
local forms = require "scripts.reference.forms"
local names = require "scripts.reference.names"
local signatures = require "scripts.reference.signatures"

local HEADER = [[
---@meta _
-- Written by `make reference`, from the rows of C functions and the comments with @help.
-- luacheck: ignore
-- stylua: ignore start

---@class %s
local M

]]

--- What the types of busted call its `assert`.
local CLASSES = { assert = "luassert" }

---@param lines string[]
---@param format string
---@param ... any
local function add(lines, format, ...)
  lines[#lines + 1] = format:format(...)
end

---@param entry table
---@param lines string[]
local function add_comment(entry, lines)
  add(lines, "---%s\n---```lua\n---%s\n---```", entry.summary, (entry.example:gsub("\n", "\n---")))
end

---@param param table
---@return string
local function words_of(param)
  local words = { param.text }
  if param.default ~= nil then
    table.insert(words, ("By default `%s`."):format(signatures.literal(param.default)))
  end
  return words[1] and " # " .. table.concat(words, " ") or ""
end

--- Declares the class of a function's table of named arguments, if it takes one.
---@param name string
---@param params table[]
---@param lines string[]
---@return string? class
local function add_options(name, params, lines)
  local class, fields = name:gsub(":", ".") .. ".Options", {}
  for _, param in ipairs(params) do
    if param.is_map then
      return nil
    elseif param.has_name then
      local mark = (param.optional or not param.is_named_only) and "?" or ""
      add(fields, "---@field %s%s %s%s", param.name, mark, forms.type_of(param), words_of(param))
    end
  end
  if fields[1] then
    add(lines, "---@class %s\n%s\n", class, table.concat(fields, "\n"))
    return class
  end
end

--- The arguments decide whether an optional result is there, so its users need not test for nil.
---@param result table
---@return string
local function result_type(result)
  return result.type:match "^fun%(" and "(" .. result.type .. ")" or (result.type:gsub("%?$", ""))
end

---@param form wick.reference.Argument[]
---@param returns table[]
---@param receiver? string The class of a method.
---@return string
local function overload_of(form, returns, receiver)
  local arguments, results = { receiver and "self: " .. receiver }, {}
  for _, argument in ipairs(form) do
    add(arguments, "%s%s: %s", argument.name, argument.optional and "?" or "", argument.type)
  end
  for i, result in ipairs(returns) do
    results[i] = result.name == "..." and "..." or result_type(result)
  end
  local tail = results[1] and ": " .. table.concat(results, ", ") or ""
  return ("---@overload fun(%s)%s"):format(table.concat(arguments, ", "), tail)
end

--- With `@without`, the full form needs that argument, and the call without it is a form of its own.
---@param entry table
---@param full wick.reference.Argument[]
---@param options? string
---@param receiver? string
---@return string[]
local function overloads_of(entry, full, options, receiver)
  local lines = {}
  for _, form in ipairs(forms.others(full, options)) do
    table.insert(lines, overload_of(form, entry.returns, receiver))
  end
  for i, argument in ipairs(full) do
    if entry.without and argument.name == entry.without.name then
      argument.optional = false
      table.insert(lines, overload_of(forms.cut(full, i - 1), { entry.without }, receiver))
    end
  end
  for _, overload in ipairs(entry.overloads or {}) do
    table.insert(lines, "---@overload " .. overload)
  end
  return lines
end

---@param entry table
---@param name string
---@param lines string[]
local function add_function(entry, name, lines)
  local owner, separator, word = names.split(name)
  local params = signatures.params_under(entry, name)
  local options = add_options(name, params, lines)
  local full, declared = forms.full(params, options), {}
  local overloads = overloads_of(entry, full, options, separator == ":" and owner or nil)
  add_comment(entry, lines)
  for i, argument in ipairs(full) do
    local mark, words = argument.optional and "?" or "", words_of(argument.param or {})
    add(lines, "---@param %s%s %s%s", argument.name, mark, argument.type, words)
    declared[i] = argument.name
  end
  for _, result in ipairs(entry.returns) do
    add(lines, "---@return %s%s", result_type(result), result.name and " " .. result.name or "")
  end
  table.move(overloads, 1, #overloads, #lines + 1, lines)
  add(lines, "function M%s%s(%s) end\n", separator, word, table.concat(declared, ", "))
end

--- What makes a class callable.
---@param name string
---@param call table With `params` and `returns`.
---@param lines string[] Gets the class of its options.
---@return string
local function call_lines(name, call, lines)
  local options = add_options(name, call.params, lines)
  local full = forms.full(call.params, options)
  local others = overloads_of(call, full, options)
  return table.concat({ overload_of(full, call.returns), table.unpack(others) }, "\n")
end

--- A layer has two classes, since a call of the one in `nn` builds it, and a call of that runs it.
---@param entry table
---@param name string
---@param lines string[]
local function add_layer(entry, name, lines)
  local runs = entry.call and call_lines(name .. ".forward", entry.call, lines)
  add(lines, "---@class %s: %s", name, entry.parent)
  for _, field in ipairs(entry.fields) do
    add(lines, "---@field %s %s", field.name, field.type)
  end
  add(lines, runs and "%s\n" or "", runs)
  local builds = call_lines(name, entry, lines)
  add_comment(entry, lines)
  add(lines, "---@class %s.Class: wick.nn.Module\n%s\nM.%s = {}\n", name, builds, names.word(name))
end

---@param entry table
---@param name string
---@param lines string[]
local function add_value(entry, name, lines)
  add_comment(entry, lines)
  local type = entry.kind == "field" and entry.returns[1].type or name
  add(lines, "---@type %s\nM.%s = nil\n", type, names.word(name))
end

local ADDERS = { ["function"] = add_function, layer = add_layer }

---@param entries table[]
---@param outputs table<string, string>
return function(entries, outputs)
  local by_owner = {}
  for _, entry in ipairs(entries) do
    for _, name in ipairs(entry.is_type_only and {} or entry.names) do
      local owner = names.split(name)
      if owner then
        by_owner[owner] = by_owner[owner] or {}
        local add_entry = ADDERS[entry.kind] or add_value
        add_entry(entry, name, by_owner[owner])
      end
    end
  end
  for owner, lines in pairs(by_owner) do
    local path = ("lua/wick/types/%s.lua"):format(owner:gsub("^wick%.", ""):gsub("%.", "_"):lower())
    outputs[path] = HEADER:format(CLASSES[owner] or owner) .. table.concat(lines, "\n")
  end
end
