--- Joins the help in rows and comments with the real public names, and runs its examples.
---
--- An entry is a text as text.lua reads it, with a `kind` ("function", "field", "layer", "class" or
--- "submodule"), all its `names`, its real `params`, and its `example` with the output. A class
--- that `is_type_only` is in no table: functions give its objects.
local comments = require "scripts.reference.comments"
local examples = require "scripts.reference.examples"
local names = require "scripts.reference.names"
local parameters = require "scripts.reference.parameters"
local rows = require "scripts.reference.rows"
local surface = require "scripts.reference.surface"
local wick = require "wick"

---@param message string
---@param ... any
local function refuse(message, ...)
  error(message:format(...), 0)
end

---@param entry table
---@param value any
---@return string
local function kind_of(entry, value)
  if surface.is_class(value) then
    return value == wick.nn.Module and "class" or "layer"
  elseif entry.is_field or type(value) == "string" then
    return "field"
  elseif type(value) == "table" then
    return "submodule"
  end
  return value == nil and names.word(entry.names[1]):match "^%u" and "class" or "function"
end

---@param fn function
---@return table doc
local function comment_above(fn)
  return comments.above(fn) or refuse "the function behind it needs @param and @return"
end

--- A method's first argument is not listed.
---@param entry table
---@param value any
---@param run table
local function complete_function(entry, value, run)
  local owner, separator, word = names.split(entry.names[1])
  local source = entry
  if not (entry.row_params or entry.declared or entry.takes) and type(value) == "function" then
    source = comments.above(value) or entry
  end
  local lists = run.checked[entry.like or word] or {}
  entry.params = entry.row_params or parameters(source, lists[1])
  entry.returns = entry.returns[1] and entry.returns or source.returns
  local first = entry.params[1]
  if separator == ":" and first and (entry.row_params or first.type == owner) then
    entry.params = { table.unpack(entry.params, 2) }
  end
end

--- Its example reaches the list of its constructor first, and that of a call later. If it has a
--- local `layer`, the tensors and modules in that are its fields.
---@param entry table
---@param class table
---@param run table
local function complete_layer(entry, class, run)
  local lists = run.checked[names.word(entry.names[1])] or {}
  entry.params = parameters(comment_above(class.init), lists[1])
  entry.returns = { { type = entry.names[1] } }
  entry.parent = "wick.nn." .. getmetatable(class).__index.__name
  if class.forward ~= wick.nn.Module.forward then
    local forward = comment_above(class.forward)
    entry.call = { params = parameters(forward, lists[#lists]), returns = forward.returns }
  end
  local members = run.object and surface.members_of(run.object) or {}
  for _, key in ipairs(names.sorted(members)) do
    local class_of_member = getmetatable(members[key])
    local type = wick.is_tensor(members[key]) and "wick.Tensor"
      or surface.is_class(class_of_member) and "wick.nn." .. class_of_member.__name
    entry.fields[#entry.fields + 1] = type and { name = key, type = type } or nil
  end
end

--- The object that its example makes shows which members there really are.
---@param entry table
---@param run table
---@param values table<string, any> Gets the methods.
local function complete_class(entry, run, values)
  local name, is_field = entry.names[1], {}
  if not run.object then
    refuse("its example must make one in a local called %s", names.variable(name))
  elseif not entry.is_type_only then
    return
  end
  entry.tag = (debug.getmetatable(run.object) or {}).__name
  for _, field in ipairs(entry.fields) do
    is_field[field.name] = field.text or refuse("its field %s needs some words", field.name)
    if not field.optional and run.object[field.name] == nil then
      refuse("the object has no field %s", field.name)
    end
  end
  for key, member in pairs(wick.is_tensor(run.object) and {} or surface.members_of(run.object)) do
    local is_method = type(member) == "function"
    if not is_field[key] and not entry.hidden[key] and (is_method or not entry.has_free_fields) then
      values[name .. (is_method and ":" or ".") .. key] = member
    end
  end
end

---@param entry table
local function explain_options(entry)
  local by_name = {}
  for _, param in ipairs(entry.params) do
    by_name[param.name] = param
  end
  for name, words in pairs(entry.options) do
    local param = by_name[name] or refuse("it has no argument %s for its @option", name)
    param.text = words
  end
end

---@param entry table
---@param values table<string, any>
local function complete(entry, values)
  local name = entry.names[1]
  local value = values[name]
  if not entry.summary or not entry.example then
    refuse "it needs a summary and an example"
  elseif value == nil and entry.kind ~= "class" then
    refuse "it has help, but there is no such name"
  elseif entry.kind == "function" and not entry.example:find(names.word(name), 1, true) then
    refuse "its example does not use it"
  end
  local variable = entry.kind == "layer" and "layer" or names.variable(name)
  local run = examples.run(name, entry.example, entry.varies, variable)
  entry.example = run.text
  if entry.kind == "function" then
    complete_function(entry, value, run)
  elseif entry.kind == "layer" then
    complete_layer(entry, value, run)
  elseif entry.kind == "class" then
    complete_class(entry, run, values)
  elseif type(value) == "string" then
    entry.returns[1] = entry.returns[1] or { type = "string" }
  end
  explain_options(entry)
end

--- A function that is found under several names has one entry.
---@param entries table[]
---@param values table<string, any>
---@param problems string[]
---@return table<string, table> by_name
local function join_names(entries, values, problems)
  local by_name, by_function = {}, {}
  for _, entry in ipairs(entries) do
    for _, name in ipairs(entry.names) do
      problems[#problems + 1] = by_name[name] and name .. ": it has help twice"
      by_name[name], by_function[type(values[name]) == "function" and values[name]] = entry, entry
    end
  end
  for _, name in ipairs(names.sorted(values)) do
    local entry = not by_name[name] and by_function[values[name]]
    if entry then
      by_name[name], entry.names[#entry.names + 1] = entry, name
    elseif not by_name[name] then
      problems[#problems + 1] = name .. ": it is public, but has no help"
    end
  end
  return by_name
end

--- An object that a function gives is public too, with all its members.
---@param entry table
---@param by_name table<string, table>
---@param problems string[]
local function link_classes(entry, by_name, problems)
  entry.gives = {}
  for _, list in ipairs { entry.returns, entry.fields } do
    for _, item in ipairs(list) do
      for class in item.type:gmatch "wick%.[%w_.]*%u%w*" do
        local is_plain = class == "wick.Tensor" or class == "wick.DType" or entry.kind == "layer"
        if not is_plain and not by_name[class] then
          problems[#problems + 1] = ("%s: it gives a %s, which has no help"):format(
            entry.names[1],
            class
          )
        elseif not is_plain and entry.gives[#entry.gives] ~= by_name[class] then
          table.insert(entry.gives, by_name[class])
        end
      end
    end
  end
end

---@return table[] entries
---@return string[] problems
return function()
  local values, entries, problems = surface.values(), rows(), {}
  for _, doc in ipairs(comments.with_help()) do
    entries[#entries + 1] = doc
  end
  for _, entry in ipairs(entries) do
    entry.kind = kind_of(entry, values[entry.names[1]])
    entry.is_type_only = entry.kind == "class" and not values[entry.names[1]]
  end
  for _, is_class in ipairs { true, false } do -- classes first, since they add to the values
    for _, entry in ipairs(entries) do
      if (entry.kind == "class") == is_class then
        local ok, problem = pcall(complete, entry, values)
        problems[#problems + 1] = not ok and ("%s: %s"):format(entry.names[1], problem) or nil
      end
    end
  end
  local by_name = join_names(entries, values, problems)
  for _, entry in ipairs(entries) do
    link_classes(entry, by_name, problems)
  end
  return entries, problems
end
