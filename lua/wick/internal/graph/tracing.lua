--- The open trace, and the Lua values that its plan depends on.

local guard = require "wick.internal.guard"
local private = require("wick.core").private

---@class wick.internal.OpenTrace
---@field plan userdata
---@field is_finished? boolean
---@field fields table<table, table<any, table>> Each value as it was first read, in a list.
---@field followed any[] Triples of a table, a key, and the tensor that stands for the number there.

---@class wick.internal.tracing
---@field current? wick.internal.OpenTrace
local tracing = {}

---@class wick.internal.TraceOptions
---@field joins_arguments? boolean
---@field skipped? integer A bit for each pass.
---@field prunes_hooks? boolean

---@param trace wick.internal.OpenTrace
local function close(trace)
  tracing.current = nil
  if not trace.is_finished then
    private.free_plan(trace.plan)
  end
end

---@param fn fun(trace: wick.internal.OpenTrace, stand_ins: wick.Tensor[]): ...
---@param tensors wick.Tensor[]
---@param options wick.internal.TraceOptions
---@return any ...
local function run(fn, tensors, options)
  local trace = { plan = private.new_plan(), fields = {}, followed = {} }
  local _ <close> = guard(close, trace)
  tracing.current = trace
  local joins, skipped, prunes = options.joins_arguments, options.skipped, options.prunes_hooks
  return fn(trace, private.open_trace(trace.plan, tensors, joins, skipped, prunes))
end

--- Calls `fn` in a new trace, which is thrown away unless `fn` finishes it. It cannot yield, or
--- other code would be traced too.
---@param fn fun(trace: wick.internal.OpenTrace, stand_ins: wick.Tensor[]): ...
---@param tensors? wick.Tensor[] The arguments.
---@param options? wick.internal.TraceOptions
---@return any ...
function tracing.run(fn, tensors, options)
  assert(not tracing.current, "a trace is already open")
  return private.call_without_yield(run, fn, tensors or {}, options or {})
end

---@param trace wick.internal.OpenTrace
---@param results wick.Tensor[]
function tracing.finish(trace, results)
  private.finish_trace(trace.plan, results)
  trace.is_finished = true
end

---@param trace wick.internal.OpenTrace
local function resume(trace)
  private.pause_trace(trace.plan, false)
  tracing.current = trace
end

--- Calls `fn` with ops running at once, to make tensors that outlast the trace.
---@param fn function
---@param ... any
---@return any ...
function tracing.outside(fn, ...)
  local trace = assert(tracing.current)
  local _ <close> = guard(resume, trace)
  private.pause_trace(trace.plan, true)
  tracing.current = nil
  return fn(...)
end

--- Has the plan serve only while a field has this value: by default, the one that it has now.
---@param container table
---@param key any
---@param ... any The value.
function tracing.depend_on(container, key, ...)
  local trace = tracing.current
  if trace then
    local fields = trace.fields[container] or {}
    trace.fields[container] = fields
    fields[key] = fields[key] or select("#", ...) > 0 and { ... } or { rawget(container, key) }
  end
end

--- Triples of a table, a key and a value. A field that the function has itself changed is left out,
--- like any other assignment that it makes.
---@param trace wick.internal.OpenTrace
---@return any[]
function tracing.guards_of(trace)
  local guards, count = {}, 0
  for container, fields in next, trace.fields do
    for key, box in next, fields do
      if rawequal(rawget(container, key), box[1]) then
        guards[count + 1], guards[count + 2], guards[count + 3] = container, key, box[1]
        count = count + 3
      end
    end
  end
  return guards
end

return tracing
