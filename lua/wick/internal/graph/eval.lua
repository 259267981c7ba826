--- wick.eval: the values of a graph's tensors, by a plan for each list of targets and of feeds' shapes.

local check = require "wick.internal.check"
local compile = require "wick.internal.graph.compile"
local expand = require "wick.internal.graph.expand"
local feeds = require "wick.internal.graph.feeds"
local private = require("wick.core").private
local symbols = require "wick.internal.graph.symbols"
local tree = require "wick.internal.tree"
local wick = require "wick"

local MOST_LISTS = 16 -- that one tensor leads

local eval = {}

--- Sizes that were unknown may turn out not to suit each other.
---@param graph wick.internal.Subgraph
---@param node wick.internal.GraphNode
---@param fed wick.Tensor[]
---@param problem any
---@return any
local function with_feeds(graph, node, fed, problem)
  if type(problem) ~= "string" then
    return problem
  end
  local notes = { node.site and "in the op from " .. node.site or "in a graph" }
  for i, placeholder in ipairs(graph.placeholders) do
    notes[i + 1] = ("%s of shape %s is fed %s"):format(
      symbols.label(placeholder),
      check.shape_text(placeholder),
      check.shape_text(fed[i])
    )
  end
  return ("%s (%s)"):format(problem, table.concat(notes, "; "))
end

---@class wick.internal.Evaluator
---@field targets (wick.internal.Symbol|wick.Tensor)[]
---@field placeholders wick.internal.Symbol[]
---@field run fun(fed: wick.Tensor[]): wick.Tensor[]

---@param targets (wick.internal.Symbol|wick.Tensor)[]
---@return wick.internal.Evaluator
local function new_evaluator(targets)
  local graph = expand.subgraph(targets)
  local function run(fed)
    local values, results = expand.start(graph, fed), {}
    for _, node in ipairs(graph.nodes) do
      local ok, problem = pcall(expand.node, graph, node, values)
      if not ok then
        error(with_feeds(graph, node, fed, problem), 0)
      end
    end
    for i, target in ipairs(targets) do
      results[i] = values[target]:detach()
    end
    return results
  end
  return {
    targets = targets,
    placeholders = graph.placeholders,
    run = graph.nodes[1] and compile.new(run, { prunes_hooks = true }, false) or run,
  }
end

---@param a any[]
---@param b any[]
---@return boolean
local function are_same(a, b)
  for i, item in ipairs(a) do
    if item ~= b[i] then
      return false
    end
  end
  return #a == #b
end

--- It is kept with the first symbol among its targets, and so lasts no longer than that.
---@param where string
---@param tensors wick.Tensor[]
---@return wick.internal.Evaluator
function eval.evaluator_for(where, tensors)
  check.list(where, "targets", tensors)
  local targets, leader = {}, nil
  for i, tensor in ipairs(tensors) do
    check.value(where, "each target", check.tensor, tensor)
    targets[i] = private.symbol_of(tensor) or private.pin(tensor, false)
    leader = leader or private.symbol_of(tensor)
  end
  leader = leader or {}
  leader.evaluators = leader.evaluators or {}
  for _, evaluator in ipairs(leader.evaluators) do
    if are_same(evaluator.targets, targets) then
      return evaluator
    end
  end
  table.insert(leader.evaluators, 1, new_evaluator(targets))
  leader.evaluators[MOST_LISTS + 1] = nil
  return leader.evaluators[1]
end

---@help wick.eval
--- A list of the values of `targets` in a graph of placeholders. `feeds` gives a value for each
--- placeholder that they need, under the placeholder itself or its name.
--- > local x = wick.placeholder({ -1 }, { name = "x" })
--- > table.unpack(wick.eval({ x:sum(), x:max() }, { x = { 1, 2, 3 } }))
---@takes targets wick.Tensor|wick.Tensor[]
---@takes feeds? table
---@param targets wick.Tensor|wick.Tensor[]
---@param given? table
---@return wick.Tensor[]
function eval.all(targets, given)
  if not wick.is_tensor(targets) and not tree.is_container(targets) then
    check.fail("eval", "targets must be a list of tensors, not %s", check.describe(targets))
  end
  local evaluator = eval.evaluator_for("eval", wick.is_tensor(targets) and { targets } or targets)
  return evaluator.run(feeds.read("eval", evaluator.placeholders, given))
end

---@help wick.Tensor:eval
--- The value of this tensor in a graph of placeholders, given `feeds` as for `wick.eval`.
--- > local x = wick.placeholder({ -1 }, { name = "x" })
--- > (x * 2):eval { x = { 1, 2, 3 } }
---@takes tensor wick.Tensor
---@takes feeds? table
---@param tensor wick.Tensor
---@param given? table
---@return wick.Tensor
function eval.one(tensor, given)
  if not wick.is_tensor(tensor) then
    check.fail("eval", "needs a tensor; a method is called with a colon, as in x:eval(feeds)")
  end
  return eval.all({ tensor }, given)[1]
end

return eval
