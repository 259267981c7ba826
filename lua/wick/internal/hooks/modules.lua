--- Hooks on the calls of a module.

local check = require "wick.internal.check"
local defer = require "wick.internal.graph.defer"
local list = require "wick.internal.hooks.list"
local symbols = require "wick.internal.graph.symbols"
local tracing = require "wick.internal.graph.tracing"
local tree = require "wick.internal.tree"
local wick = require "wick"

local modules = {}

---@alias wick.internal.HookKind "pre"|"forward"|"backward"

--- For the modules that have any.
---@type table<table, table<wick.internal.HookKind, wick.internal.HookList>>
modules.hooks_of = setmetatable({}, { __mode = "k" })

---@param where string
---@param module table
---@param kind wick.internal.HookKind
---@param hook any
---@return wick.HookHandle
function modules.register(where, module, kind, hook)
  local fn = list.as_function(where, hook)
  local hooks = modules.hooks_of[module] or { pre = {}, forward = {}, backward = {} }
  modules.hooks_of[module] = hooks
  local handle = list.add(hooks[kind], fn)
  return list.handle(function()
    handle.remove()
    if modules.hooks_of[module] == hooks and #hooks.pre + #hooks.forward + #hooks.backward == 0 then
      modules.hooks_of[module] = nil
    end
  end)
end

--- Runs each hook on the subject, which it may replace: now, or when a plan or a graph does.
---@param where string
---@param hooks wick.internal.HookList
---@param step fun(fn: function, subject: table, context: table?): table
---@param subject table
---@param context? table
---@return table subject
local function run_list(where, hooks, step, subject, context)
  local function run(own_subject, own_context)
    local functions = list.functions(hooks)
    local function run_all(latest, given)
      for _, fn in ipairs(functions) do
        latest = step(fn, latest, given)
      end
      return latest
    end
    if tracing.current and functions[1] then
      return defer.replace(where, run_all, own_subject, own_context)
    end
    return run_all(own_subject, own_context)
  end
  return (hooks[1] and symbols.whole(where, run) or run)(subject, context)
end

local function pass_through(_, ...)
  return ...
end

--- The same values, whose gradients all go through `fn` together. Gives nil if none needs one.
---@param values table With the count in `n`.
---@param fn fun(grads: table): table Takes and gives a table that is arranged as the values are.
---@return table?
local function tapped(values, fn)
  local tensors, paths = tree.select("backward hook", values, function(tensor)
    return tensor.requires_grad
  end)
  local function backward(_, ...)
    local replaced, grads = fn(tree.rebuild(nil, paths, { ... })), {}
    for i, path in ipairs(paths) do
      grads[i] = tree.at(replaced, path)
        or check.fail("backward hook", "returned no gradient for %s", tree.path_text("input", path))
    end
    return table.unpack(grads, 1, #paths)
  end
  local tap = wick.custom_op {
    name = "backward hook",
    forward = pass_through,
    backward = backward,
    jvp = pass_through,
  }
  return tensors[1] and tree.rebuild(values, paths, { tap(table.unpack(tensors)) })
end

--- The hooks run once the inputs' gradients are known, or, if none needs any, the outputs'.
---@param module table
---@param hooks wick.internal.HookList
---@param args table
---@return table args
---@return fun(results: table): table
local function tap_call(module, hooks, args)
  local grad_outputs = {}
  local function step(fn, grad_inputs, given)
    local result = fn(module, grad_inputs, given)
    if result ~= nil and not tree.is_container(result) then
      local message = "must return nothing or a list of the inputs' gradients, not %s"
      check.fail("backward hook", message, check.describe(result))
    end
    return result or grad_inputs
  end
  local function run_hooks(grad_inputs)
    local given = grad_outputs
    grad_outputs = {}
    return run_list("backward hook", hooks, step, grad_inputs, given)
  end
  local tapped_args = tapped(args, run_hooks)
  local has_inputs = tapped_args ~= nil
  local function note_outputs(grads)
    local tensors, paths = tree.flatten("backward hook", grads)
    for i, tensor in ipairs(tensors) do
      tensors[i] = tensor:clone()
    end
    grad_outputs = tree.rebuild(nil, paths, tensors)
    if not has_inputs then
      run_hooks {}
    end
    return grads
  end
  return tapped_args or args,
    function(results)
      return tapped(results, note_outputs) or results
    end
end

--- Calls a module that has hooks.
---@param module table
---@param ... any
---@return any ...
function modules.call(module, ...)
  local hooks, args = modules.hooks_of[module], table.pack(...)
  args = run_list("forward pre-hook", hooks.pre, function(fn, given)
    local inputs = fn(module, table.move(given, 1, given.n, 1, {}))
    return tree.is_container(inputs) and table.pack(table.unpack(inputs))
      or inputs ~= nil and table.pack(inputs)
      or given
  end, args)
  local tap_results
  if list.functions(hooks.backward)[1] and wick.is_grad_enabled() then
    args, tap_results = tap_call(module, hooks.backward, args)
  end
  local results = table.pack(module:forward(table.unpack(args, 1, args.n)))
  results = run_list("forward hook", hooks.forward, function(fn, latest, given)
    local inputs = table.move(given, 1, given.n, 1, {})
    local returned = table.pack(fn(module, inputs, table.unpack(latest, 1, latest.n)))
    return returned[1] ~= nil and returned or latest
  end, results, args)
  results = tap_results and tap_results(results) or results
  return table.unpack(results, 1, results.n)
end

return modules
