--- Making the calls of a graph of placeholders, on tensors.

local check = require "wick.internal.check"
local gradient_hooks = require "wick.internal.hooks.gradients"
local private = require("wick.core").private
local symbols = require "wick.internal.graph.symbols"
local tracing = require "wick.internal.graph.tracing"
local tree = require "wick.internal.tree"
local wick = require "wick"

local expand = {}

--- All that some tensors of a graph depend on.
---@class wick.internal.Subgraph
---@field nodes wick.internal.GraphNode[] Each after those that it depends on.
---@field placeholders wick.internal.Symbol[]
---@field tensors wick.Tensor[] The ordinary ones.
---@field last_grad? wick.internal.GraphNode

---@param targets (wick.internal.Symbol|wick.Tensor)[]
---@return wick.internal.Subgraph
function expand.subgraph(targets)
  local nodes, placeholders, tensors, is_seen = {}, {}, {}, {}
  local function visit(inputs)
    for _, input in ipairs(inputs) do
      local is_symbol = symbols.is_symbol(input)
      local item = is_symbol and input.node or input
      if not is_seen[item] then
        is_seen[item] = true
        table.insert(not is_symbol and tensors or input.node and nodes or placeholders, item)
      end
    end
  end
  visit(targets)
  for _, node in ipairs(nodes) do
    visit(node.inputs)
  end
  table.sort(nodes, function(a, b)
    return a.id < b.id
  end)
  local graph = { nodes = nodes, placeholders = placeholders, tensors = tensors }
  for _, node in ipairs(nodes) do
    graph.last_grad = node.differentiates and node or graph.last_grad
  end
  return graph
end

---@param values table
---@param symbol wick.internal.Symbol
---@param tensor wick.Tensor
local function set_value(values, symbol, tensor)
  if symbol.hooks and tensor.requires_grad then
    tensor = private.identity(tensor) -- the call may have given back one of its inputs
    gradient_hooks.attach_list(tensor, symbol.hooks)
  end
  values[symbol] = tensor
end

--- A gradient needs a graph of its own only if another may be taken of it.
---@param graph wick.internal.Subgraph
---@param node wick.internal.GraphNode
---@param values table
function expand.node(graph, node, values)
  local inputs = {}
  for i, input in ipairs(node.inputs) do
    inputs[i] = values[input]
  end
  local records = node.is_recording and graph.last_grad ~= nil and node ~= graph.last_grad
  local _ <close> = (records and wick.enable_grad or wick.no_grad)()
  local outputs = tree.flatten(node.name, symbols.call(node, inputs))
  if #outputs ~= #node.outputs then
    local message = "gives %d tensors at these sizes, but gave %d when the graph was built"
    check.fail(node.name, message, #outputs, #node.outputs)
  end
  for i, symbol in ipairs(node.outputs) do
    set_value(values, symbol, outputs[i])
  end
end

--- Any float placeholder may be differentiated by.
---@param graph wick.internal.Subgraph
---@param feeds wick.Tensor[] For each placeholder.
---@return table values By symbol or ordinary tensor, for `expand.node` to add to.
function expand.start(graph, feeds)
  tracing.depend_on(symbols, "n_hooks")
  local _ <close> = (graph.last_grad and wick.enable_grad or wick.no_grad)()
  local values = {}
  for i, fresh in ipairs(private.refresh(graph.tensors)) do
    values[graph.tensors[i]] = fresh
  end
  for i, placeholder in ipairs(graph.placeholders) do
    local feed = feeds[i]:detach()
    local is_variable = graph.last_grad and feed:is_floating_point()
    set_value(values, placeholder, is_variable and private.variable(feed) or feed)
  end
  return values
end

return expand
