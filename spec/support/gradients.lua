-- Checks of gradients against central differences in float64.

local inputs = require "spec.support.inputs"
local support = require "spec.support"
local wick = require "wick"

local gradients = {}

local STEP, TOLERANCE = 1e-6, 1e-6

local function leaves(tensors)
  local copies = {}
  for i, tensor in ipairs(tensors) do
    copies[i] = wick.tensor(tensor, { requires_grad = true })
  end
  return copies
end

--- One vector of all the elements of a list of tensors.
function gradients.joined(tensors)
  local flat = {}
  for i, tensor in ipairs(tensors) do
    flat[i] = tensor:flatten()
  end
  return wick.cat(flat)
end

-- A gradient that is constant has no graph, so a result without one counts as flat.
local function pull_back(y, xs, weights, create_graph)
  if y.requires_grad then
    local options = { grad_outputs = weights, create_graph = create_graph, allow_unused = true }
    return wick.autograd.grad(y, xs, options)
  end
  local zeros = {}
  for i, x in ipairs(xs) do
    zeros[i] = wick.zeros_like(x)
  end
  return zeros
end

--- The gradients of `f`, whose result is weighted or else summed, by each of the tensors.
function gradients.of(f, tensors, weights)
  local xs = leaves(tensors)
  local y = f(table.unpack(xs))
  return pull_back(y, xs, weights and weights:to(y) or wick.ones_like(y))
end

local function differences(f, tensors, at, weights)
  local xs = leaves(tensors)
  local values, slopes = inputs.values(tensors[at]), {}
  local function total(i, value)
    values[i] = value
    xs[at] = leaves({ inputs.tensor(values):reshape(tensors[at].shape) })[1]
    return (f(table.unpack(xs)):detach() * weights):sum():item()
  end
  for i, value in ipairs(values) do
    slopes[i] = (total(i, value + STEP) - total(i, value - STEP)) / (2 * STEP)
    values[i] = value
  end
  return inputs.tensor(slopes):reshape(tensors[at].shape)
end

local function check(f, tensors, order, highest, what)
  local shape = f(table.unpack(leaves(tensors))).shape
  local weights = inputs.random(shape, "float64", 0.5, 1.5)
  for at, gradient in ipairs(gradients.of(f, tensors, weights)) do
    local place = ("%s, order %d, input %d"):format(what, order, at)
    assert(gradient:isfinite():all(), place .. ": the gradient is not finite")
    support.assert_close(differences(f, tensors, at, weights), gradient, TOLERANCE, place)
  end
  if order == highest then
    return
  end
  -- The weights become an input too, which checks each rule in its incoming gradient.
  local function derivative(...)
    local xs = { ... }
    local incoming = table.remove(xs)
    return gradients.joined(pull_back(f(table.unpack(xs)), xs, incoming, true))
  end
  local extended = { table.unpack(tensors) }
  extended[#extended + 1] = weights
  check(derivative, extended, order + 1, highest, what)
end

--- Asserts that the gradients of `f` at float64 tensors are right, up to the second order or `order`.
function gradients.assert_right(f, tensors, what, order)
  check(f, tensors, 1, order or 2, what or "gradient")
end

--- Asserts the gradients of the sum of `f` at Lua data: one entry of `expected` for each of `data`.
function gradients.assert_equal(expected, f, data)
  for _, backend in ipairs { "cpu", "reference" } do
    local tensors = {}
    for i, values in ipairs(data) do
      tensors[i] = inputs.tensor(values):to(backend)
    end
    for i, gradient in ipairs(gradients.of(f, tensors)) do
      support.assert_close(expected[i], gradient, 1e-12, ("%s, input %d"):format(backend, i))
    end
  end
end

return gradients
