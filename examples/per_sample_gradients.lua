-- Finds wrong labels by the size of each sample's own gradient, which vmap gives in one call.
--
--   wick examples/per_sample_gradients.lua

local wick = require "wick"
local nn, F = wick.nn, wick.nn.functional

local SAMPLES, WRONG = 500, 10

wick.manual_seed(1)
local labels = wick.randint(1, 3, { SAMPLES })
local centers = wick.tensor { { 3, 0 }, { -3, 0 }, { 0, 5 } }
local points = centers[labels] + wick.randn(SAMPLES, 2)
local spoiled = { { 1, WRONG } }
labels[spoiled] = labels[spoiled] % 3 + 1

local model = nn.Sequential { nn.Linear(2, 16), nn.ReLU(), nn.Linear(16, 3) }
local optimizer = wick.optim.Adam(model:parameters(), { lr = 0.02 })
for _ = 1, 100 do
  optimizer:zero_grad()
  F.cross_entropy(model(points), labels):backward()
  optimizer:step()
end

---@param parameters table<string, wick.Tensor>
---@param point wick.Tensor
---@param label wick.Tensor
---@return wick.Tensor
local function loss(parameters, point, label)
  return F.cross_entropy(wick.functional_call(model, parameters, point), label)
end

local per_sample = wick.vmap(wick.grad(loss), { in_dims = { false, 1, 1 } })
local squares = wick.zeros(SAMPLES)
for _, gradients in pairs(per_sample(model:state_dict(), points, labels)) do
  squares = squares + gradients:flatten(2):square():sum(2)
end

local _, suspects = squares:topk(WRONG)
print("the samples with the largest gradients: " .. table.concat(suspects:totable(), ", "))
print(("%d of them are among the %d wrong labels"):format(suspects:le(WRONG):sum():item(), WRONG))
