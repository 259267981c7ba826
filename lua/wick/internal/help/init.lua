--- Help as text, from the entries that `make reference` writes.
local find = require "wick.internal.help.find"
local text = require "wick.internal.help.text"

--- Gives nil for a subject that it does not know. It runs no code of the user's.
---@param subject any A public value, its name, or nil for an overview.
---@param width? integer In columns; by default 80.
---@return string?
return function(subject, width)
  width = math.max(width or 80, 40)
  if subject == nil then
    return text.overview(width)
  end
  local found = type(subject) == "string" and find.by_name(subject) or find.by_value(subject)
  return found and text.of(found, width)
end
