--- Makes the pages of docs/reference.
local contents = require "scripts.reference.contents"
local names = require "scripts.reference.names"
local signatures = require "scripts.reference.signatures"
local wrap = require "wick.internal.help.wrap"

local WIDTH = 100

local NOTICE = "<!-- Written by `make reference`, from the help in the sources. -->"

local INTRODUCTION = [[
# Reference

Every public name, with its arguments and an example. `wick.help(subject)` prints the same entries,
and [editors](../editors.md) show them as you type. Examples assume `wick` is loaded.

| in a signature | means |
| --- | --- |
| `dim?: integer`, `dim: integer = 1` | the argument may be left out |
| `{ dtype?: DType }` | it goes only by name, in a trailing table; most others may go there too |
| `shape: integer[]\|integer...` | a list, or its items as all the remaining arguments |
| `DType` | the name of [a dtype](../tensors.md), such as `"float32"` |
| `keepdim` | the reduced dimensions stay, with size 1 |
| `backend` | one of `wick.backends()` |
| `requires_grad` | ops on the result are recorded for gradients |]]

--- The entries of a section, which no later section gets. A form in place goes with its base.
---@param section string[]
---@param entries table[]
---@param is_taken table<table, true>
---@return table[]
local function take_entries(section, entries, is_taken)
  local taken = {}
  for i = 2, #section do
    for _, entry in ipairs(entries) do
      local is_path = section[i]:find "[./]" and entry.origin:sub(1, #section[i]) == section[i]
      if not is_taken[entry] and (is_path or entry.origin == section[i]) then
        is_taken[entry], taken[#taken + 1] = true, not entry.base and entry or nil
      end
    end
  end
  return taken
end

---@param entry table
---@return string
local function entry_text(entry)
  local parts, lines = { "### `" .. signatures.title(entry) .. "`" }, signatures.of(entry)
  for i, signature in ipairs(lines) do
    lines[i] = wrap.signature(signature, WIDTH)
  end
  if entry.kind ~= "class" and entry.kind ~= "submodule" then
    parts[#parts + 1] = "```text\n" .. table.concat(lines, "\n") .. "\n```"
  end
  -- A line of prose that began with an operator would start a list or a quotation.
  parts[#parts + 1] = wrap.words(entry.summary, WIDTH):gsub("\n([-+*>] )", " %1")
  local details = signatures.details(entry)
  parts[#parts + 1] = details[1] and "- " .. table.concat(details, "\n- ")
  parts[#parts + 1] = "```lua\n" .. entry.example .. "\n```"
  return table.concat(parts, "\n\n")
end

---@param entries table[]
---@param target string The page, or "" for this one.
---@return string
local function links_to(entries, target)
  local links = {}
  for i, entry in ipairs(entries) do
    local anchor = signatures.title(entry):lower():gsub("[^%w_]", "")
    local is_tensors = entry.names[1]:match "^wick%.Tensor."
    local label = (is_tensors or not entry.names[1]:find ":") and names.word(entry.names[1])
    links[i] = ("[`%s`](%s#%s)"):format(label or signatures.title(entry), target, anchor)
  end
  return wrap.words(table.concat(links, ", "), WIDTH)
end

---@param entries table[]
---@param outputs table<string, string>
---@param problems string[]
return function(entries, outputs, problems)
  local index, is_taken = { NOTICE, INTRODUCTION }, {}
  for _, page in ipairs(contents) do
    local file = page.file .. ".md"
    local lead = ("Part of the [reference](README.md). The manual has %s."):format(page.guide)
    local parts = { NOTICE, "# " .. page.title, lead }
    index[#index + 1] = ("## [%s](%s)"):format(page.title, file)
    for _, section in ipairs(page) do
      local taken = take_entries(section, entries, is_taken)
      index[#index + 1] = ("**%s**:\n%s"):format(section[1], links_to(taken, file))
      parts[#parts + 1] = ("## %s\n\n%s"):format(section[1], links_to(taken, ""))
      for _, entry in ipairs(taken) do
        parts[#parts + 1] = entry_text(entry)
      end
    end
    outputs["docs/reference/" .. file] = table.concat(parts, "\n\n") .. "\n"
  end
  outputs["docs/reference/README.md"] = table.concat(index, "\n\n") .. "\n"
  for _, entry in ipairs(entries) do
    local message = "%s: scripts/reference/contents.lua has no section for %s"
    problems[#problems + 1] = not is_taken[entry] and message:format(entry.names[1], entry.origin)
      or nil
  end
end
