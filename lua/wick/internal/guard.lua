--- A value for a `<close>` variable that makes one call as its block ends, however it does.

---@param guard table
local function undo_once(guard)
  local undo = guard[1]
  guard[1] = nil
  if undo then
    undo(guard[2])
  end
end

local closing, collected = { __close = undo_once }, { __close = undo_once, __gc = undo_once }

---@param undo fun(value: any): any
---@param value? any
---@param is_global? boolean What it undoes acts on all coroutines, so it must be undone even if this one is abandoned.
---@return table
return function(undo, value, is_global)
  return setmetatable({ undo, value }, is_global and collected or closing)
end
