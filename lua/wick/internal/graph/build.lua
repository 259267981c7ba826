--- Adds a call to a graph. The binding comes here with any call that has a symbol for an argument.

local check = require "wick.internal.check"
local core = require "wick.core"
local expand = require "wick.internal.graph.expand"
local probe = require "wick.internal.graph.probe"
local symbols = require "wick.internal.graph.symbols"
local tree = require "wick.internal.tree"
local wick = require "wick"

local tensors_kind = check.kind("a tensor or a list of them", function(value)
  for _, item in pairs(tree.is_container(value) and value or { value or false }) do
    if not wick.is_tensor(item) then
      return false
    end
  end
  return true
end)

local grad_params = {
  { "outputs", tensors_kind },
  { "inputs", tensors_kind },
  { "grad_outputs", tensors_kind, optional = true },
  { "retain_graph", check.boolean, optional = true },
  { "create_graph", check.boolean, optional = true },
  { "allow_unused", check.boolean, default = false },
}

--- Other gradients may be taken through the same nodes.
---@param outputs any
---@param inputs any
---@param grad_outputs any
---@param allow_unused boolean
---@return wick.Tensor[]
local function differentiate(outputs, inputs, grad_outputs, allow_unused)
  local options = { retain_graph = true, allow_unused = allow_unused }
  options.create_graph = wick.is_grad_enabled()
  return core.autograd.grad(outputs, inputs, grad_outputs, options)
end

--- Traces all that the gradient depends on. An error on the way may be due to the trial size alone,
--- and is left for `eval` to find.
---@param node wick.internal.GraphNode
local function check_gradient(node)
  local graph = expand.subgraph(node.outputs)
  local function usual_size()
    return probe.USUAL
  end
  local is_reached = false
  local ok, problem = probe.rehearse(function()
    local feeds = {}
    for i, placeholder in ipairs(graph.placeholders) do
      feeds[i] = probe.stand_in(placeholder, usual_size)
    end
    local values = expand.start(graph, feeds)
    for _, own in ipairs(graph.nodes) do
      is_reached = own == node
      expand.node(graph, own, values)
    end
  end)
  if not ok and is_reached and not tostring(problem):find(tostring(probe.USUAL), 1, true) then
    error(problem, 0)
  end
end

---@param ... any
---@return wick.Tensor[]
local function build_gradient(...)
  local args = check.arguments("grad", grad_params, ...)
  local inputs = wick.is_tensor(args.inputs) and { args.inputs } or args.inputs
  local given = table.pack(args.outputs, inputs, args.grad_outputs, args.allow_unused)
  local node, gradients = symbols.new_node("grad", differentiate, given), {}
  node.differentiates, node.is_recording = true, true
  for i, input in ipairs(inputs) do
    local like = { shape = input.shape, dtype = input.dtype, backend = input.backend }
    like.requires_grad = true
    gradients[i] = symbols.add_output(node, like)
  end
  check_gradient(node)
  return gradients
end

---@param name string
---@param differentiates boolean
---@param fn function
---@param ... any
---@return any ...
return function(name, differentiates, fn, ...)
  if differentiates and name == "backward" then
    check.fail(name, "a graph of placeholders has no values; use wick.autograd.grad, and eval that")
  elseif differentiates then
    return build_gradient(...)
  end
  local node = symbols.new_node(name, fn, table.pack(...))
  local outcome, outputs = probe.outcome_of(node), {}
  if outcome.values.n == 0 then
    check.fail(name, "nothing in a graph of placeholders can be changed; eval() it first")
  end
  for i, described in ipairs(outcome.tensors) do
    outputs[i] = symbols.add_output(node, described)
  end
  return table.unpack(tree.rebuild(outcome.values, outcome.paths, outputs), 1, outcome.values.n)
end
