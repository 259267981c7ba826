--- Makes the file of entries that `wick.help` reads.
local names = require "scripts.reference.names"
local signatures = require "scripts.reference.signatures"

local HEADER = [[
-- Written by `make reference`, from the rows of C functions and the comments with @help.
-- luacheck: ignore
-- stylua: ignore
return {
]]

local KEYS =
  { "names", "title", "tag", "signatures", "summary", "details", "example", "members", "gives" }

---@param value string|string[]
---@return string
local function code_of(value)
  if type(value) == "string" then
    return (("%q"):format(value):gsub("\\\n", "\\n"))
  end
  local items = {}
  for i, item in ipairs(value) do
    items[i] = code_of(item)
  end
  return "{ " .. table.concat(items, ", ") .. " }"
end

--- The words under each owner. The classes of results are not values, and are left out.
---@param entries table[]
---@return table<string, table<string, true>>
local function members_by_owner(entries)
  local members = {}
  for _, entry in ipairs(entries) do
    for _, name in ipairs(entry.names) do
      local owner, _, word = names.split(name)
      if owner and not entry.is_type_only then
        members[owner] = members[owner] or {}
        members[owner][word] = true
      end
    end
  end
  return members
end

---@param entries table[]
---@param outputs table<string, string> Gets the text of each file, by its path.
return function(entries, outputs)
  local members, lines = members_by_owner(entries), {}
  for _, entry in ipairs(entries) do
    local fields = { names = entry.names, title = signatures.title(entry), tag = entry.tag }
    fields.signatures, fields.details = signatures.of(entry), signatures.details(entry)
    fields.summary, fields.example, fields.gives = entry.summary, entry.example, {}
    fields.members = names.sorted(members[entry.names[1]] or {})
    for i, class in ipairs(entry.gives) do
      fields.gives[i] = signatures.title(class)
    end
    lines[#lines + 1] = "  {"
    for _, key in ipairs(KEYS) do
      local is_empty = not fields[key] or #fields[key] == 0
      lines[#lines + 1] = not is_empty and ("    %s = %s,"):format(key, code_of(fields[key])) or nil
    end
    lines[#lines + 1] = "  },"
  end
  outputs["lua/wick/internal/help/entries.lua"] = HEADER .. table.concat(lines, "\n") .. "\n}\n"
end
