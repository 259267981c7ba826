--- The list of public names and argument names, which only grows.
---
--- A line is a name, then for a function its arguments in order, and after `*` those that go only by
--- name. A function that gains an argument gets a further line, and must still honour the earlier one.
local files = require "scripts.reference.files"
local names = require "scripts.reference.names"
local signatures = require "scripts.reference.signatures"

local PATH = "spec/reference/promised.txt"

local HEADER = [[
# Every public name that wick has had, with its arguments; those after * go only by name.
# `make reference` adds lines, and fails if one no longer holds. Never remove or change one.
]]

---@param name string
---@param params table[]
---@return string
local function line_of(name, params)
  local positional, named = { name }, {}
  for _, param in ipairs(params) do
    table.insert(param.is_named_only and named or positional, param.name)
    named[#named + 1] = param.alias
  end
  positional[#positional + 1] = named[1] and "* " .. table.concat(named, " ")
  return table.concat(positional, " ")
end

---@param entries table[]
---@return table<string, string> lines By name.
local function present_lines(entries)
  local lines = {}
  for _, entry in ipairs(entries) do
    for _, name in ipairs(entry.names) do
      lines[name] = line_of(name, signatures.params_under(entry, name))
    end
    local name = entry.names[1]
    lines[name .. "()"] = entry.call and line_of(name .. "()", entry.call.params)
    for _, field in ipairs(entry.fields) do
      lines[name .. "." .. field.name] = name .. "." .. field.name
    end
  end
  return lines
end

--- An argument keeps its position, and one that went only by name may gain a position.
---@param promise string
---@param present? string
---@return boolean
local function is_kept(promise, present)
  local positional, named = (promise .. " "):match "^([^*]*)%*?(.*)$"
  present = (present or "") .. " "
  for name in named:gmatch "%S+" do
    if not present:find(" " .. name .. " ", 1, true) then
      return false
    end
  end
  return present:sub(1, #positional) == positional
end

---@param entries table[]
---@param outputs table<string, string>
---@param problems string[]
return function(entries, outputs, problems)
  local present, promises = present_lines(entries), {}
  for promise in assert(files.read(PATH), PATH .. " is missing"):gmatch "[^\n]+" do
    if not promise:match "^#" then
      local now = present[promise:match "%S+"]
      promises[promise] = true
      problems[#problems + 1] = not is_kept(promise, now)
          and ("%s promises `%s`, but %s"):format(
            PATH,
            promise,
            now and "it is now `" .. now .. "`" or "that is gone"
          )
        or nil
    end
  end
  for _, line in pairs(present) do
    promises[line] = true
  end
  outputs[PATH] = HEADER .. table.concat(names.sorted(promises), "\n") .. "\n"
end
