--- wick.to_dot: the graph behind a tensor, for Graphviz.

local check = require "wick.internal.check"
local expand = require "wick.internal.graph.expand"
local members = require "wick.internal.members"
local private = require("wick.core").private
local symbols = require "wick.internal.graph.symbols"
local text = require "wick.internal.measure.text"
local tree = require "wick.internal.tree"

local escapes = { ['"'] = '\\"', ["\\"] = "\\\\", ["&"] = "&amp;", ["\n"] = "\\n" }

---@param lines string[]
---@return string
local function label_of(lines)
  return '"'
    .. text.as_utf8(table.concat(lines, "\n")):gsub('[\0-\31"\\&]', function(character)
      return escapes[character] or " "
    end)
    .. '"'
end

---@param edge { shape: integer[], dtype: string }
---@return string
local function type_text(edge)
  return edge.dtype .. " " .. check.shape_text(edge)
end

--- The same for a symbol and for each time that it is used.
---@param input wick.internal.Symbol|wick.Tensor
---@return any id
local function id_of(input)
  if symbols.is_symbol(input) then
    return input.node or input
  end
  return private.node_id(input)
end

--- As `private.graph`, for a graph of placeholders and the ordinary graphs that lead into it.
---@param symbol wick.internal.Symbol
---@return table[]
local function symbolic_graph(symbol)
  local graph, nodes, is_seen = expand.subgraph { symbol }, {}, {}
  for _, placeholder in ipairs(graph.placeholders) do
    nodes[#nodes + 1] = { id = placeholder, name = symbols.label(placeholder) }
  end
  for _, tensor in ipairs(graph.tensors) do
    for _, node in ipairs(is_seen[id_of(tensor)] and {} or private.graph(tensor)) do
      nodes[#nodes + 1], is_seen[node.id] = not is_seen[node.id] and node or nil, true
    end
  end
  for _, call in ipairs(graph.nodes) do
    local node = { id = call, op = call.name, caller = call.name, site = call.site }
    for i, input in ipairs(call.inputs) do
      node[i] = { from = id_of(input), shape = input.shape, dtype = input.dtype }
    end
    for _, value in ipairs(call.args) do
      node[#node + 1] = type(value) == "number" and { value = value } or nil
    end
    nodes[#nodes + 1] = node
  end
  return nodes
end

---@param names any
---@return table<integer, string> names By the id of the node that made each tensor.
local function names_by_node(names)
  local found, named = {}, {}
  if members.is_module(names) then
    for name, parameter in names:named_parameters() do
      named[name] = parameter
    end
  elseif names ~= nil and not tree.is_container(names) then
    check.fail(
      "to_dot",
      "names must be a module or a table of tensors, not %s",
      check.describe(names)
    )
  end
  for name, tensor in pairs(tree.is_container(names) and names or named) do
    check.value("to_dot", ("the entry '%s' of names"):format(name), check.tensor, tensor)
    found[id_of(private.symbol_of(tensor) or tensor) or 0] = tostring(name)
  end
  return found
end

---@param node table
---@param name? string
---@return string
local function node_label(node, name)
  local lines = { node.op or name or node.name or "leaf" }
  if node.op and node.caller ~= node.op then
    lines[1] = ("%s (in %s)"):format(node.op, node.caller)
  end
  lines[#lines + 1] = node.op and name
  lines[#lines + 1] = node.op and node.site
  return label_of(lines)
end

---@help wick.to_dot wick.Tensor:to_dot
--- The graph behind `tensor`, as text for Graphviz: ops are boxes, leaves are ellipses, and each
--- edge has its shape. `names`, a module or a table of tensors, labels the leaves.
--- > local x = wick.ones(3):requires_grad_()
--- > wick.to_dot(x:exp(), { x = x })
---@param tensor wick.Tensor
---@param names? wick.nn.Module|table<string, wick.Tensor>
---@return string
return function(tensor, names)
  check.value("to_dot", "the tensor", check.tensor, tensor)
  local name_of, numbers = names_by_node(names), {}
  local lines = { "digraph wick {", "  node [shape=box];" }
  local function add(format, ...)
    lines[#lines + 1] = "  " .. format:format(...) .. ";"
  end
  local symbol = private.symbol_of(tensor)
  local nodes = symbol and symbolic_graph(symbol) or private.graph(tensor)
  for number, node in ipairs(nodes) do
    numbers[node.id] = number
    add(
      "n%d [label=%s%s]",
      number,
      node_label(node, name_of[node.id]),
      node.op and "" or ", shape=ellipse"
    )
    for i, edge in ipairs(node) do
      if edge.from then
        add("n%d -> n%d [label=%s]", numbers[edge.from], number, label_of { type_text(edge) })
      else
        local constant = edge.value ~= nil and check.with_point(tostring(edge.value))
          or type_text(edge)
        add("c%d_%d [label=%s, shape=plaintext]", number, i, label_of { constant })
        add("c%d_%d -> n%d", number, i, number)
      end
    end
  end
  add("result [label=%s, shape=plaintext]", label_of { type_text(tensor) })
  if nodes[1] then
    add("n%d -> result", #nodes)
  end
  return table.concat(lines, "\n") .. "\n}\n"
end
