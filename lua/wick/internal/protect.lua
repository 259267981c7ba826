--- Runs the user's code for the host, where Ctrl-C can stop it, and reports its errors.

local _ENV = require "wick.internal.pristine"
local console = require "wick.internal.console"
local services = require "wick.internal.services"
local traceback = require "wick.internal.traceback"

--- Calls a function that `load` gave, or reports the problem that it gave instead.
---@param chunk function?
---@param problem string?
---@param ... any
---@return boolean ok
---@return boolean was_interrupted
return function(chunk, problem, ...)
  if not chunk then
    console.complain(problem or "")
    return false, false
  end
  local was_interrupted, ok, failure =
    services.protect(console.is_interactive, traceback, chunk, ...)
  if was_interrupted and console.is_interactive then
    console.show "" -- after the terminal's own ^C
  end
  if not ok and type(failure) == "table" then
    console.complain(failure.message, failure.frames)
  elseif not ok then
    console.complain(failure) -- Lua calls no handler once memory or the handler has failed
  end
  return ok, was_interrupted
end
