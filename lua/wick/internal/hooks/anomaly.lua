--- wick.detect_anomaly: stops at the op that makes the first NaN.

local check = require "wick.internal.check"
local private = require("wick.core").private
local symbols = require "wick.internal.graph.symbols"
local tracing = require "wick.internal.graph.tracing"
local tree = require "wick.internal.tree"
local watch = require "wick.internal.watch"

--- A NaN that the user typed or loaded was not made by an op.
---@param value any
---@param is_seen? table<table, boolean>
---@return boolean
local function has_nan(value, is_seen)
  if type(value) == "userdata" then
    return private.identify(value) ~= nil and private.has_nan(value)
  elseif not tree.is_container(value) then
    return value ~= value
  end
  is_seen = is_seen or {}
  is_seen[value] = true
  for _, item in pairs(value) do
    if not is_seen[item] and has_nan(item, is_seen) then
      return true
    end
  end
  return false
end

---@param args table
---@return string
local function shapes_of(args)
  local shapes = {}
  for i, tensor in ipairs((tree.flatten("detect_anomaly", args))) do
    shapes[i] = check.shape_text(tensor)
  end
  return table.concat(shapes, ", ")
end

--- Calls that give tensors which they did not compute.
local is_source = { tensor = true, frombytes = true, load = true, grad = true }

---@type wick.internal.Watcher
local function watcher(call)
  if tracing.current or symbols.are_among("detect_anomaly", call.args) then
    return nil -- a graph is being built, and has no values yet
  end
  private.detect_anomalies(true)
  if is_source[call.name] or has_nan(call.args) then
    return nil
  end
  return function()
    -- A call without results may have written to its arguments.
    if has_nan(call.results.n > 0 and call.results or call.args) then
      local message = "%s made a NaN, from inputs of shape %s that had none"
      check.fail("detect_anomaly", message, call.name, shapes_of(call.args))
    end
  end
end

---@help wick.detect_anomaly
--- Calls `fn` and gives its results, but fails at the first op or gradient that makes a NaN from
--- values without one, and names its line.
--- > local _, message = pcall(wick.detect_anomaly, wick.sqrt, wick.tensor(-1))
--- > tostring(message):match "sqrt.*"
---@param fn function
---@param ... any Its arguments.
---@return any ...
return function(fn, ...)
  check.value("detect_anomaly", "fn", check.callable, fn)
  if tracing.current then
    private.abandon_trace "detect_anomaly looks at the values of each op"
  end
  local _ <close> = watch.start(watcher)
  return fn(...)
end
