--- Runs the user's code for the host, and reports its errors.

---@param problem any
---@return string
local function with_traceback(problem)
  local metatable = getmetatable(problem)
  local has_text = type(problem) == "string"
    or type(problem) == "number"
    or type(metatable) == "table" and metatable.__tostring
  local message = has_text and tostring(problem)
    or ("an error object of type %s"):format(type(problem))
  -- The frames from xpcall down are the host's.
  return (debug.traceback(message, 2):gsub("\n%s*%[C%]: in function 'xpcall'\n%s*%[wick%].*", ""))
end

---@param ok boolean
---@param ... any
---@return boolean ok
---@return any ...
local function report(ok, ...)
  if not ok then
    io.stdout:flush()
    io.stderr:write("wick: ", tostring((...)), "\n")
  end
  return ok, ...
end

--- Calls a function that `load` gave, or reports the problem that it gave instead.
---@param chunk function?
---@param problem string?
---@param ... any
---@return boolean ok
---@return any ...
return function(chunk, problem, ...)
  if not chunk then
    return report(false, problem)
  end
  return report(xpcall(chunk, with_traceback, ...))
end
