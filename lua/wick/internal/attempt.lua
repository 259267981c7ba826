--- `pcall`, for code that carries on after an error. Ctrl-C is not the function's failure, and passes.

---@param ok boolean
---@param ... any
---@return boolean ok
---@return any ...
local function sift(ok, ...)
  local problem = ...
  if not ok and type(problem) == "string" and problem:find("interrupted!", 1, true) then
    error(problem, 0)
  end
  return ok, ...
end

---@param fn function
---@param ... any
---@return boolean ok
---@return any ...
return function(fn, ...)
  return sift(pcall(fn, ...))
end
