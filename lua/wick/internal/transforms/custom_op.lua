--- wick.custom_op: an op whose rules are the user's.

local Call = require "wick.internal.transforms.custom_call"
local check = require "wick.internal.check"
local private = require("wick.core").private
local run = require "wick.internal.transforms.custom_levels"
local symbols = require "wick.internal.graph.symbols"
local tree = require "wick.internal.tree"
local watch = require "wick.internal.watch"
local wick = require "wick"

---@param tensors wick.Tensor[]
---@return wick.Tensor[]
local function detached(tensors)
  local results = {}
  for i, tensor in ipairs(tensors) do
    results[i] = tensor:detach()
  end
  return results
end

--- As anywhere else, a write to a tensor that needs a gradient is an error, if a late one.
---@param rules wick.internal.Rules
---@param inputs wick.Tensor[]
---@param paths wick.internal.Path[]
---@return wick.Tensor[] outputs
local function run_without_writes(rules, inputs, paths)
  local versions = {}
  for i, input in ipairs(inputs) do
    versions[i] = input.requires_grad and wick.is_grad_enabled() and private.version(input) or nil
  end
  local outputs = run(rules, inputs)
  for i, version in pairs(versions) do
    if private.version(inputs[i]) ~= version then
      local message = "forward wrote to %s, which needs a gradient; write to a clone()"
      check.fail(rules.name, message, tree.path_text("input", paths[i]))
    end
  end
  return outputs
end

--- The rules outlive the call in a graph, and so keep none of its tensors.
---@param spec table
---@param ... any
---@return any ...
local function apply(spec, ...)
  local name, args, results = spec.name, table.pack(...), {}
  local inputs, paths = tree.flatten(name, args)
  local call = setmetatable({ spec = spec, name = name }, Call)
  call.inputs = Call.signature_of("input", args.n, inputs, paths)
  local rules = { name = name, facts = {} }

  function rules.forward(given)
    local ctx, own = {}, detached(given)
    results = table.pack(spec.forward(ctx, table.unpack(tree.rebuild(args, paths, own), 1, args.n)))
    local outputs, out_paths = tree.flatten(name, results)
    if not outputs[1] then
      check.fail(name, "forward must return a tensor, not %s", check.describe(results[1]))
    end
    call.outputs = Call.signature_of("output", results.n, outputs, out_paths)
    rules.facts.n_real = #outputs
    rules.facts.saved = call:take_saved(ctx, own, outputs)
    return detached(outputs)
  end
  function rules.backward(...)
    return call:backward(...)
  end
  function rules.jvp(...)
    return call:jvp(...)
  end

  local outputs = run_without_writes(rules, inputs, paths)
  local final = tree.rebuild(results, call.outputs.paths, outputs)
  args, results = {}, {}
  return table.unpack(final, 1, final.n)
end

local params = {
  { "name", check.string, default = "custom_op" },
  { "forward", check.callable },
  { "backward", check.callable, optional = true },
  { "jvp", check.callable, optional = true },
}

---@help wick.custom_op
--- A function whose derivative rules are your own. `ctx` is a table for what the rules share. It
--- needs `backward`, `jvp` or both.
--- > local straight_through = wick.custom_op {
--- >   forward = function(ctx, x)
--- >     return x:round()
--- >   end,
--- >   backward = function(ctx, grad)
--- >     return grad
--- >   end,
--- > }
--- > wick.grad(straight_through)(wick.tensor(0.3))
---@option name What errors and reports call it.
---@option forward `forward(ctx, ...)` gives the results, and is not recorded.
---@option backward `backward(ctx, grad, ...)` gets a gradient for each result, and gives one or nil for each argument.
---@option jvp `jvp(ctx, tangent, ...)` gets a tangent for each argument, and gives one for each result.
---@param definition { name?: string, forward: function, backward?: function, jvp?: function }
---@return function op
return function(definition)
  if not check.is_options(definition) then
    check.fail(
      "custom_op",
      "needs a table with name, forward and backward, not %s",
      check.describe(definition)
    )
  end
  local spec = check.arguments("custom_op", params, definition)
  if not spec.backward and not spec.jvp then
    check.fail("custom_op", "%s needs a backward rule, a jvp rule or both", spec.name)
  end
  local function op(...)
    return apply(spec, ...)
  end
  return private.with_frame(symbols.whole(spec.name, function(...)
    return watch.call(spec.name, op, ...)
  end))
end
