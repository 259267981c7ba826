-- Fits a Gaussian process to noisy samples of a curve. Its three hyperparameters follow the
-- gradient of the marginal likelihood, back through a Cholesky factorization.
--
--   wick examples/gaussian_process.lua

local wick = require "wick"
local linalg = wick.linalg

wick.set_default_dtype "float64"
wick.manual_seed(1)

local COUNT, TRUE_NOISE, STEPS = 120, 0.2, 200

---@param x wick.Tensor A point in each row.
---@return wick.Tensor
local function curve(x)
  return ((2 * x):sin() + x / 2):squeeze(2)
end

local x = wick.rand(COUNT, 1) * 8 - 4
local y = curve(x) + TRUE_NOISE * wick.randn(COUNT)

-- As logarithms, so that no step can make one negative.
local log_parameters = wick.zeros({ 3 }, { requires_grad = true })

---@return wick.Tensor length, wick.Tensor amplitude, wick.Tensor noise
local function hyperparameters()
  local values = log_parameters:exp():unbind(1)
  return values[1], values[2], values[3]
end

---@param a wick.Tensor
---@param b wick.Tensor
---@return wick.Tensor
local function kernel(a, b)
  local length, amplitude = hyperparameters()
  return amplitude ^ 2 * (-(wick.cdist(a, b) / length) ^ 2 / 2):exp()
end

---@return wick.Tensor factor Of the samples' covariance.
---@return wick.Tensor weights That covariance's inverse times the samples.
local function condition()
  local _, _, noise = hyperparameters()
  local factor = linalg.cholesky(kernel(x, x) + noise ^ 2 * wick.eye(COUNT))
  return factor, wick.cholesky_solve(y, factor)
end

local optimizer = wick.optim.Adam({ log_parameters }, { lr = 0.05 })
for step = 1, STEPS do
  optimizer:zero_grad()
  local factor, weights = condition()
  local loss = y:dot(weights) / 2
    + factor:diagonal():log():sum()
    + COUNT * math.log(2 * math.pi) / 2
  loss:backward()
  optimizer:step()
  if step == 1 or step % 50 == 0 then
    print(("step %3d  negative log likelihood %.2f"):format(step, loss:item()))
  end
end

local _ <close> = wick.no_grad()
print(
  ("length %.3f  amplitude %.3f  noise %.3f"):format(table.unpack(log_parameters:exp():totable()))
)

local grid = wick.linspace(-4, 4, 200):unsqueeze(2)
local factor, weights = condition()
local cross = kernel(x, grid)
local errors = cross.T:matmul(weights) - curve(grid)
local explained = linalg.solve_triangular(factor, cross, { upper = false }):square():sum(1)
local deviations = (kernel(grid, grid):diagonal() - explained):sqrt()
local covered = errors:abs():lt(2 * deviations):double():mean()
print(("root mean square error %.3f"):format(errors:square():mean():sqrt():item()))
print(("%.0f%% of the curve lies within two deviations"):format(100 * covered:item()))
