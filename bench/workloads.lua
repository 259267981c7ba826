-- The workloads, as bench/peers.py has them for PyTorch and JAX. Each entry sets one up and gives
-- a function that makes one call, and perhaps a second that does the same work by hand. Those of
-- bench/sizes.lua take the name of a shape, which is "standard" if left out.

local wick = require "wick"
local linalg, nn, F = wick.linalg, wick.nn, wick.nn.functional

local folder = arg[0]:match "^(.*)/" or "."
local models, all_sizes = dofile(folder .. "/models.lua"), dofile(folder .. "/sizes.lua").of

local SIDE = 512

---@param model wick.nn.Module
---@param x wick.Tensor
---@param labels wick.Tensor
---@return function
local function training(model, x, labels)
  local optimizer = wick.optim.Adam(model:parameters())
  return function()
    optimizer:zero_grad()
    F.cross_entropy(model(x), labels):backward()
    optimizer:step()
  end
end

local workloads, sized = {}, {}

function sized.tiny_op(sizes)
  local a = wick.randn(sizes.shape)
  return function()
    return a + a
  end
end

function sized.tiny_einops(sizes)
  local a = wick.randn(sizes.shape)
  return function()
    return a:rearrange "n c h w -> n (h w) c"
  end
end

function sized.tiny_mlp(sizes)
  return training(models.mlp(sizes.widths, sizes.batch))
end

function sized.simulation(sizes)
  local k, start = wick.ones({ sizes.batch }, { requires_grad = true }), wick.rand(sizes.batch)
  local at_rest, optimizer = wick.zeros(sizes.batch), wick.optim.Adam { k }
  return function()
    optimizer:zero_grad()
    local x, v = start, at_rest
    for _ = 1, sizes.steps do
      v = v - k * x:sin() * 0.01
      x = x + v * 0.01
    end
    local loss = (x * x):sum()
    loss:backward()
    optimizer:step()
  end
end

function sized.chain(sizes)
  local a = wick.randn(sizes.shape)
  return function()
    return (a * 0.5 + 1):tanh() * a:sigmoid() + a * a
  end
end

function sized.softmax(sizes)
  local a = wick.randn(sizes.shape)
  return function()
    return a:softmax(-1)
  end
end

function sized.column_sum(sizes)
  local a = wick.randn(sizes.shape)
  return function()
    return a:sum(1)
  end
end

function sized.rearrange(sizes)
  local a = wick.randn(sizes.shape)
  return function()
    return a:rearrange("a b c -> c (a b)"):contiguous()
  end
end

function sized.matmul(sizes)
  local a, b = wick.randn(sizes.side, sizes.side), wick.randn(sizes.side, sizes.side)
  return function()
    return a:matmul(b)
  end
end

sized.mlp = sized.tiny_mlp

function sized.cnn(sizes)
  return training(models.cnn(sizes))
end

function sized.gpt(sizes)
  return training(models.gpt(sizes))
end

for name, set_up in pairs(sized) do
  workloads[name] = function(shape)
    return set_up(assert(all_sizes[name][shape or "standard"], "there is no such shape"))
  end
end

function workloads.patches()
  local images = wick.randn(32, 3, 224, 224)
  return function()
    return images:rearrange("b c (h p) (w q) -> b (h w) (p q c)", { p = 16, q = 16 })
  end
end

function workloads.per_sample()
  local model, x, labels = models.mlp({ 2, 16, 16, 2 }, 32)
  local function loss(parameters, example, label)
    return F.cross_entropy(wick.functional_call(model, parameters, example), label)
  end
  local per_sample = wick.vmap(wick.grad(loss), { in_dims = { false, 1, 1 } })
  local parameters = model:state_dict()
  return function()
    return per_sample(parameters, x, labels)
  end
end

function workloads.gradcheck()
  local model = nn.Sequential({ nn.Linear(20, 32), nn.Tanh(), nn.Linear(32, 10) }):to "float64"
  local x, labels = wick.randn(8, 20):double(), wick.randint(1, 10, { 8 })
  local function loss(w1, b1, w2, b2)
    return F.cross_entropy(F.linear(F.linear(x, w1, b1):tanh(), w2, b2), labels)
  end
  return function()
    assert(wick.gradcheck(loss, model:parameters()))
  end
end

function workloads.einsum_scores()
  local q, k = wick.randn(8, 8, 128, 64), wick.randn(8, 8, 128, 64)
  return function()
    return wick.einsum("bhid,bhjd->bhij", q, k)
  end, function()
    return q:matmul(k.mT)
  end
end

function workloads.einsum_chain()
  local a, b, c = wick.randn(1000, 1000), wick.randn(1000, 1000), wick.randn(1000, 5)
  return function()
    return wick.einsum("ij,jk,kl->il", a, b, c)
  end, function()
    return a:matmul(b:matmul(c))
  end
end

function workloads.solve()
  local a, b = wick.randn(SIDE, SIDE), wick.randn(SIDE)
  return function()
    return linalg.solve(a, b)
  end
end

function workloads.solve_many()
  local a, b = wick.randn(SIDE, SIDE), wick.randn(SIDE, SIDE)
  return function()
    return linalg.solve(a, b)
  end
end

function workloads.solve_batch()
  local a, b = wick.randn(10000, 4, 4), wick.randn(10000, 4)
  return function()
    return linalg.solve(a, b)
  end
end

for _, name in ipairs { "cholesky", "qr", "svd", "eigh" } do
  workloads[name] = function()
    local a = wick.randn(SIDE, SIDE)
    if name == "cholesky" or name == "eigh" then
      a = a + a.T + wick.eye(SIDE) * SIDE
    end
    return function()
      return linalg[name](a)
    end
  end
end

return workloads
