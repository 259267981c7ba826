--- A guard that holds a setting until its block ends.

local guard = require "wick.internal.guard"

--- The guard is made first, since that can fail.
---@param switch fun(value: any): any Changes the setting, and gives what it was.
---@param value any
---@return table
return function(switch, value)
  local restore = guard(switch)
  restore[2] = switch(value)
  return restore
end
