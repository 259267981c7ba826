--- Graphs of placeholders.
---
--- A node is a call of one of wick's functions, with its arguments as they were written. Its results
--- are symbols: tensors that have a shape, in which -1 is unknown, and no values. `eval` makes the
--- calls again, under compile, so no op is defined a second time and each sees the real sizes.

local check = require "wick.internal.check"
local private = require("wick.core").private
local tracing = require "wick.internal.graph.tracing"
local tree = require "wick.internal.tree"

---@class wick.internal.Symbol
---@field shape integer[]
---@field dtype string
---@field backend string
---@field requires_grad boolean
---@field node? wick.internal.GraphNode Nil for a placeholder itself.
---@field name? string A placeholder's.
---@field site? string Where a placeholder was made.
---@field hooks? wick.internal.HookList For its gradient.
---@field evaluators? table[] Of the lists of targets that it leads.

---@class wick.internal.GraphNode
---@field id integer Greater than those of the nodes that it depends on.
---@field name string
---@field site? string
---@field fn function
---@field args table With the count in `n`, and false in place of each tensor.
---@field paths wick.internal.Path[]
---@field inputs (wick.internal.Symbol|wick.Tensor)[]
---@field outputs wick.internal.Symbol[]
---@field is_recording boolean
---@field differentiates? boolean

local symbols = {
  are_in_use = false,
  n_hooks = 0, -- ever registered; the plans of `eval` depend on it
}

local n_nodes = 0

---@param like wick.internal.Symbol
---@return wick.Tensor
function symbols.new(like)
  symbols.are_in_use = true
  local tensor = private.new_placeholder(like.dtype, like.backend)
  local symbol = private.symbol_of(tensor)
  for key, value in pairs(like) do
    symbol[key] = value
  end
  return tensor
end

---@param input wick.internal.Symbol|wick.Tensor
---@return boolean
function symbols.is_symbol(input)
  return type(input) == "table"
end

--- "'x'", or where a placeholder without a name was made.
---@param symbol wick.internal.Symbol
---@return string
function symbols.label(symbol)
  return symbol.name and ("placeholder '%s'"):format(symbol.name)
    or symbol.site and "the placeholder from " .. symbol.site
    or "a placeholder"
end

---@param where string
---@param root any
---@return boolean
function symbols.are_among(where, root)
  for _, tensor in ipairs(symbols.are_in_use and tree.flatten(where, root) or {}) do
    if private.symbol_of(tensor) then
      return true
    end
  end
  return false
end

--- Later changes to a list, such as a shape, must not reach the node.
---@param value any
---@param copies table<table, table>
---@return any
local function copy_of(value, copies)
  if not tree.is_container(value) or copies[value] then
    return copies[value] or value
  end
  local copy = {}
  copies[value] = copy
  for key, item in next, value do
    copy[key] = copy_of(item, copies)
  end
  return copy
end

--- A node that has no outputs yet.
---@param name string
---@param fn function
---@param args table With the count in `n`.
---@return wick.internal.GraphNode
function symbols.new_node(name, fn, args)
  if tracing.current then
    check.fail(
      name,
      "a compiled or transformed function uses a placeholder; pass it as an argument"
    )
  end
  local tensors, paths = tree.flatten(name, args)
  local inputs, blanks = {}, {}
  for i, tensor in ipairs(tensors) do
    inputs[i], blanks[i] = private.symbol_of(tensor) or private.pin(tensor), false
  end
  n_nodes = n_nodes + 1
  return {
    id = n_nodes,
    name = name,
    site = private.user_line(),
    fn = fn,
    args = copy_of(tree.rebuild(args, paths, blanks), {}),
    paths = paths,
    inputs = inputs,
    outputs = {},
    is_recording = require("wick").is_grad_enabled(),
  }
end

---@param node wick.internal.GraphNode
---@param like wick.internal.Symbol
---@return wick.Tensor
function symbols.add_output(node, like)
  local tensor = symbols.new {
    shape = like.shape,
    dtype = like.dtype,
    backend = like.backend,
    requires_grad = like.requires_grad,
    node = node,
  }
  table.insert(node.outputs, private.symbol_of(tensor))
  return tensor
end

--- Makes a node's call on other tensors.
---@param node wick.internal.GraphNode
---@param inputs wick.Tensor[]
---@return table results With the count in `n`.
function symbols.call(node, inputs)
  return table.pack(
    node.fn(table.unpack(tree.rebuild(node.args, node.paths, inputs), 1, node.args.n))
  )
end

--- A function of wick's that is written in Lua, as one that a graph records whole.
---@param name string
---@param fn function
---@return function
function symbols.whole(name, fn)
  return function(...)
    if symbols.are_in_use and symbols.are_among(name, { ... }) then
      return require "wick.internal.graph.build"(name, false, fn, ...)
    end
    return fn(...)
  end
end

return symbols
