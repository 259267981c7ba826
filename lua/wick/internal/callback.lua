--- Prepares a function for the engine to call: a hook, a custom rule or a kernel.

local switch_grad_mode = require("wick.core").private.switch_grad_mode
local switched = require "wick.internal.switched"

--- The function's frames are gone by the time that its caller sees the error.
---@param problem any
---@return any
local function with_traceback(problem)
  if type(problem) ~= "string" or problem:find("\nstack traceback:", 1, true) then
    return problem
  end
  return debug.traceback(problem, 2)
end

---@param fn fun(args: any[]): any[]
---@return fun(is_recording: boolean, args: any[]): any[]
return function(fn)
  return function(is_recording, args)
    local _ <close> = switched(switch_grad_mode, is_recording)
    local ok, results = xpcall(fn, with_traceback, args)
    return ok and results or error(results, 0)
  end
end
