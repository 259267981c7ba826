--- wick.compile: tracing a function, and keeping its plans. src/binding/compiled.c runs them.

local Fields = require "wick.internal.graph.fields"
local check = require "wick.internal.check"
local private = require("wick.core").private
local retracing = require "wick.internal.graph.retracing"
local settings = require "wick.internal.graph.settings"
local template = require "wick.internal.graph.template"
local tracing = require "wick.internal.graph.tracing"

local MAX_PLANS, TRACES_BEFORE_WARNING = 32, 8
local PLAN, LAST_USE = 1, 7

local compile = {}

--- A plan, the templates of its arguments and results, its guards, the numbers that it follows, its
--- assignments, and when it was last used.
---@alias wick.internal.Entry any[]

---@param assignments any[]
---@param f function
---@param args table
---@param count integer
---@return table results A template.
---@return wick.Tensor[] outputs
local function call_traced(assignments, f, args, count)
  local fields = Fields.new()
  local _ <close> = settings.revealer(assignments)
  settings.hide(fields)
  fields:add_objects(args)
  local ok, results, outputs = pcall(function()
    local own, tensors = template.of("result", table.pack(f(table.unpack(args, 1, count))))
    if not fields:depend_on_used(tensors) then
      private.abandon_trace "it assigns to a field that it reads a tensor from; use copy_()"
    end
    return own, tensors
  end)
  if ok and not private.is_abandoned() then
    return results, outputs
  end
  fields:restore()
  if not private.is_abandoned() then
    error(results, 0)
  end
  return {}, {}
end

---@param f function
---@param arguments table A template.
---@param tensors wick.Tensor[]
---@param options wick.internal.TraceOptions
---@return wick.internal.Entry
local function trace_once(f, arguments, tensors, options)
  return tracing.run(function(trace, stand_ins)
    local args, assignments = template.fill(arguments, stand_ins), {}
    local results, outputs = call_traced(assignments, f, args, #arguments // 3)
    tracing.finish(trace, outputs)
    local guards = tracing.guards_of(trace)
    return { trace.plan, arguments, results, guards, trace.followed, assignments, 0 }
  end, tensors, options)
end

--- Arguments that share storage are first taken to be apart, which fails if one of them is written.
---@param f function
---@param arguments table A template.
---@param tensors wick.Tensor[]
---@param options wick.internal.TraceOptions
---@return wick.internal.Entry
function compile.trace(f, arguments, tensors, options)
  local entry = trace_once(f, arguments, tensors, options)
  if not private.misfit(entry[PLAN], tensors) then
    return entry
  end
  local joined = { joins_arguments = true }
  joined.skipped, joined.prunes_hooks = options.skipped, options.prunes_hooks
  return trace_once(f, arguments, tensors, joined)
end

---@param entries wick.internal.Entry[]
local function drop_idlest(entries)
  local idlest = 1
  for i, entry in ipairs(entries) do
    idlest = entry[LAST_USE] < entries[idlest][LAST_USE] and i or idlest
  end
  private.free_plan(table.remove(entries, idlest)[PLAN])
end

---@class wick.internal.Compiled
---@field f function
---@field options wick.internal.TraceOptions

---@type table<function, wick.internal.Compiled>
compile.origins = setmetatable({}, { __mode = "k" })

---@param f function
---@param options wick.internal.TraceOptions
---@param warns boolean
---@return function
function compile.new(f, options, warns)
  local entries, n_traces = {}, 0
  local compiled = private.compiled(entries, f, function(...)
    local arguments, tensors = template.of("argument", table.pack(...))
    for _, tensor in ipairs(tensors) do
      if private.symbol_of(tensor) then
        return false
      end
    end
    if warns and n_traces == TRACES_BEFORE_WARNING then
      warns = false
      retracing.warn(f, entries, arguments, tensors)
    end
    local entry = compile.trace(f, arguments, tensors, options)
    n_traces = n_traces + 1
    if #entries == MAX_PLANS then
      drop_idlest(entries)
    end
    table.insert(entries, 1, entry)
    return true
  end)
  compile.origins[compiled] = { f = f, options = options }
  return compiled
end

local params = {}
for i, name in ipairs(private.pass_names()) do
  params[i] = { name, check.boolean, default = true }
end

---@help wick.compile
--- A faster function that gives what `f` does. It traces `f` once for each set of shapes and
--- dtypes, and replays a fused plan of its ops, which may include `backward` and an optimizer's
--- `step`. Other Lua code in `f` runs only while tracing, and cannot read the values of tensors.
--- Each option is a pass over the plan, which false switches off.
--- > local f = wick.compile(function(x)
--- >   return (x * 2 + 1):relu():sum()
--- > end)
--- > f(wick.tensor { -3, 1, 2 })
---@param f function
---@param options? table<string, boolean>
---@return function
function compile.compile(f, options)
  check.value("compile", "f", check.callable, f)
  if options ~= nil and not check.is_options(options) then
    check.fail("compile", "options go by name, in a table such as { pointwise_fusion = false }")
  end
  local wanted, skipped = check.arguments("compile", params, options), 0
  for i, param in ipairs(params) do
    skipped = skipped | (wanted[param[1]] and 0 or 1 << (i - 1))
  end
  return compile.new(f, { skipped = skipped }, true)
end

return compile
