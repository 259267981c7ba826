--- wick.jvp: forward mode.

local check = require "wick.internal.check"
local mirror = require "wick.internal.transforms.mirror"
local open_level = require "wick.internal.transforms.level"
local private = require("wick.core").private
local symbols = require "wick.internal.graph.symbols"
local tree = require "wick.internal.tree"
local wick = require "wick"

local list_kind = check.kind("a list with an entry for each argument", tree.is_container)

--- The arguments that are to have tangents. `false` for a tangent marks one that is not.
---@param primals any[]
---@param tangents any[]
---@return table<integer, any>
local function perturbed(primals, tangents)
  check.list("jvp", "primals", primals)
  if #tangents > #primals then
    check.fail("jvp", "there are %d primals but %d tangents", #primals, #tangents)
  end
  local chosen = {}
  for i, primal in ipairs(primals) do
    if type(primal) == "number" and tangents[i] then
      chosen[i] = wick.tensor(primal)
    elseif tangents[i] ~= false then
      chosen[i] = primal
    end
  end
  return chosen
end

---@help wick.jvp
--- Forward mode: calls `f` on the list `primals`, and gives its result, and how that changes as
--- they move along `tangents`. False as a tangent marks a constant. Several results come as one
--- list.
--- > local _, tangent = wick.jvp(wick.square, { wick.tensor { 1, 2 } }, { wick.ones(2) })
--- > tangent
---@param f function
---@param primals any[]
---@param tangents any[]
---@return any out
---@return any tangent
local function jvp(f, primals, tangents)
  check.value("jvp", "f", check.callable, f)
  check.value("jvp", "primals", list_kind, primals)
  check.value("jvp", "tangents", list_kind, tangents)
  local inputs, paths = mirror.floats("jvp", perturbed(primals, tangents))
  local directions = mirror.read("jvp", "tangent", tangents, inputs, paths)
  local level <close> = open_level()
  for i, input in ipairs(inputs) do
    inputs[i] = level:lift(private.identity(input), directions[i])
  end
  local args = tree.rebuild(primals, paths, inputs)
  local results = table.pack(f(table.unpack(args, 1, #primals)))
  local out = mirror.as_tensors("jvp", mirror.as_one(results))
  local outputs, out_paths = tree.flatten("jvp", out)
  local changes = {}
  for i, output in ipairs(outputs) do
    local value, change = level:lower(output)
    outputs[i] = value or output
    changes[i] = value and assert(change):clone() or wick.zeros_like(output)
  end
  return tree.rebuild(out, out_paths, outputs), tree.rebuild(nil, out_paths, changes)
end

return symbols.whole("jvp", jvp)
