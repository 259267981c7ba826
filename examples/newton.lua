-- Newton's method on Rosenbrock's valley in ten dimensions, whose lowest point is all ones.
--
--   wick examples/newton.lua

local wick = require "wick"
wick.set_default_dtype "float64"

local DIMENSIONS = 10

---@param x wick.Tensor
---@return wick.Tensor
local function rosenbrock(x)
  local before, after = x[{ { 1, -2 } }], x[{ { 2, -1 } }]
  return (100 * (after - before ^ 2) ^ 2 + (1 - before) ^ 2):sum()
end

local value_and_grad, hessian = wick.value_and_grad(rosenbrock), wick.hessian(rosenbrock)

--- Taking each curvature by its size makes the step lead downhill from a saddle too.
---@param x wick.Tensor
---@param gradient wick.Tensor
---@return wick.Tensor
local function newton_step(x, gradient)
  local curvatures, axes = wick.linalg.eigh(hessian(x))
  return -axes:mv(axes.T:mv(gradient) / curvatures:abs():clamp(1e-8))
end

local x = wick.zeros(DIMENSIONS)
for iteration = 1, 100 do
  local value, gradient = value_and_grad(x)
  local steepness = wick.linalg.norm(gradient):item()
  print(("step %2d: value %.3e, gradient %.3e"):format(iteration, value:item(), steepness))
  if steepness < 1e-10 then
    break
  end
  local step = newton_step(x, gradient)
  while rosenbrock(x + step) > value do
    step = step / 2
  end
  x = x + step
end
print(("distance from the minimum: %.1e"):format(wick.linalg.norm(x - 1):item()))
