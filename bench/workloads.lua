-- The workloads, as bench/peers.py has them for PyTorch and JAX. Each entry sets one up and gives
-- a function that makes one call.

local wick = require "wick"
local nn, F = wick.nn, wick.nn.functional

---@param widths integer[]
---@param batch integer
---@return function
local function mlp_step(widths, batch)
  local model = nn.Sequential { nn.Linear(widths[1], widths[2]) }
  for i = 2, #widths - 1 do
    model:append(nn.ReLU()):append(nn.Linear(widths[i], widths[i + 1]))
  end
  local optimizer = wick.optim.Adam(model:parameters())
  local x, labels = wick.randn(batch, widths[1]), wick.randint(1, widths[#widths], { batch })
  return function()
    optimizer:zero_grad()
    F.cross_entropy(model(x), labels):backward()
    optimizer:step()
  end
end

local workloads = {}

function workloads.tiny_op()
  local a = wick.randn(8)
  return function()
    return a + a
  end
end

function workloads.tiny_mlp()
  return mlp_step({ 2, 16, 16, 2 }, 32)
end

function workloads.simulation()
  local k, start = wick.ones({ 64 }, { requires_grad = true }), wick.rand(64)
  local at_rest, optimizer = wick.zeros(64), wick.optim.Adam { k }
  return function()
    optimizer:zero_grad()
    local x, v = start, at_rest
    for _ = 1, 100 do
      v = v - k * x:sin() * 0.01
      x = x + v * 0.01
    end
    local loss = (x * x):sum()
    loss:backward()
    optimizer:step()
  end
end

function workloads.chain()
  local a = wick.randn(1 << 22)
  return function()
    return (a * 0.5 + 1):tanh() * a:sigmoid() + a * a
  end
end

function workloads.softmax()
  local a = wick.randn(4096, 1024)
  return function()
    return a:softmax(-1)
  end
end

function workloads.column_sum()
  local a = wick.randn(4096, 1024)
  return function()
    return a:sum(1)
  end
end

function workloads.mlp()
  return mlp_step({ 784, 256, 128, 10 }, 128)
end

return workloads
