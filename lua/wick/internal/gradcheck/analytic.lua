--- The derivatives that are on trial: by the rules, in the inputs' own dtypes.
--- Vectors come and go as float64 on the cpu, with the elements of all the outputs in one.

local World = require "wick.internal.gradcheck.world"
local core = require "wick.core"
local wick = require "wick"

---@class wick.internal.Analytic
---@field world wick.internal.World
---@field subject wick.internal.Subject
---@field xs wick.Tensor[]
---@field outputs wick.Tensor[]
---@field name_of fun(i: integer): string
---@field sizes integer[] Of the outputs.
---@field size integer
local Analytic = {}
Analytic.__index = Analytic

---@param tensor wick.Tensor
---@return wick.Tensor
local function as_vector(tensor)
  return tensor:detach():to("cpu"):double():flatten()
end

---@param tensors wick.Tensor[]
---@return wick.Tensor
local function joined(tensors)
  local vectors = {}
  for i, tensor in ipairs(tensors) do
    vectors[i] = as_vector(tensor)
  end
  return wick.cat(vectors)
end

--- Evaluates the subject once.
---@param subject wick.internal.Subject
---@param start wick.internal.Start
---@param backend? string
---@param widens? boolean To float64 after all.
---@return wick.internal.Analytic
function Analytic.new(subject, start, backend, widens)
  local world, xs = World.new(start, backend, widens == true), {}
  for i, slot in ipairs(subject.slots) do
    xs[i] = world:import(slot.point or slot.value):requires_grad_()
  end
  local side = { world = world, subject = subject, xs = xs, sizes = {}, size = 0 }
  side.outputs, side.name_of = world:run(function()
    local outputs, name_of = subject.bind(world, xs)()
    local own = {}
    for i, output in ipairs(outputs) do
      own[i] = core.private.identity(output) -- it may be a captured tensor itself
    end
    return own, name_of
  end)
  for i, output in ipairs(side.outputs) do
    side.sizes[i], side.size = output:numel(), side.size + output:numel()
  end
  return setmetatable(side, Analytic)
end

---@return wick.Tensor
function Analytic:values()
  return joined(self.outputs)
end

---@return table<integer, boolean> ids Of the nodes that the outputs depend on.
function Analytic:nodes_behind()
  local ids = {}
  for _, output in ipairs(self.outputs) do
    for _, node in ipairs(core.private.graph(output)) do
      ids[node.id] = true
    end
  end
  return ids
end

---@return integer elements
function Analytic:largest_tensor()
  return (select(3, core.private.outline(self.outputs, self.xs)))
end

--- By reverse mode: the weights times the Jacobian.
---@param weights wick.Tensor
---@return wick.Tensor[] gradients For each slot.
function Analytic:pull(weights)
  local outputs, seeds = {}, {}
  for i, part in ipairs(weights:split(self.sizes)) do
    local output = self.outputs[i]
    if part:any() then
      outputs[#outputs + 1], seeds[#seeds + 1] =
        output, self.world:import(part:reshape(output.shape):to(output))
    end
  end
  local options = { retain_graph = true, allow_unused = true }
  local gradients = self.world:run(core.autograd.grad, outputs, self.xs, seeds, options)
  for i, gradient in ipairs(gradients) do
    gradients[i] = as_vector(gradient)
  end
  return gradients
end

--- By forward mode: the Jacobian times a change in one slot.
---@param slot integer
---@param change wick.Tensor
---@return wick.Tensor
function Analytic:push(slot, change)
  local xs, x = table.move(self.xs, 1, #self.xs, 1, {}), self.xs[slot]
  local function of_one(moved)
    xs[slot] = moved
    return (self.subject.bind(self.world, xs)())
  end
  local tangent = self.world:import(change:reshape(x.shape):to(x))
  local _, tangents = self.world:run(wick.jvp, of_one, { x }, { tangent })
  self.subject.bind(self.world, self.xs)
  return joined(tangents)
end

return Analytic
