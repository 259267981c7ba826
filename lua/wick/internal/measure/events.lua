--- Tells listeners of each op that runs, and of each step of a backward pass.

local guard = require "wick.internal.guard"
local private = require("wick.core").private
local watch = require "wick.internal.watch"

--- Takes the name, whether it is backward, its start, seconds, bytes and FLOPs, whether it was
--- decomposed, the function that the user called, and how many kernels a GPU left to the cpu.
---@alias wick.internal.Listener function

---@type table<wick.internal.Listener, fun(): boolean>
local listeners = {}

local function tell(...)
  for listener, is_active in pairs(listeners) do
    if is_active() then
      listener(...)
    end
  end
end

---@param listener wick.internal.Listener
local function stop(listener)
  listeners[listener] = nil
  if not next(listeners) then
    private.observe(nil)
  end
end

---@param listener wick.internal.Listener
---@return table guard Closing it ends the listening.
return function(listener)
  local closer = guard(stop, listener, true)
  listeners[listener] = watch.while_running()
  private.observe(tell)
  return closer
end
