-- Short programs that between them use each part of wick. Each gives the same tensors in every run,
-- and keeps nothing from one run to the next.

local wick = require "wick"

local nn, F, linalg = wick.nn, wick.nn.functional, wick.linalg

local function wave(...)
  local ones = wick.ones(...)
  return ones:flatten():cumsum(1):square():sin():reshape(ones.shape)
end

local function leaf(...)
  return wave(...):requires_grad_()
end

local programs = {}

function programs.ops()
  local x = wick.tensor { { 1, -2, 3 }, { 0.5, 5, -6 } }
  local sorted, order = x:sort(2)
  local y = wick.cat({ x.T:matmul(x), sorted:half() }):softmax(1):cumsum(2)
  y[{ {}, 2 }] = y[{ {}, 3 }] * 2
  local text = wick.tensor(#tostring(x) + #x:tobytes())
  local parts = wick.tensor(x:totable()):split(2, 2)
  return y[y:gt(0.3)], order, parts[2]:var(), text, x:to("reference"):logsumexp(1)
end

function programs.random()
  wick.manual_seed(1)
  local weights = wick.rand(5)
  return wick.randn(3), wick.randperm(4), weights:multinomial(2), F.dropout(weights), wick.rand(2)
end

function programs.backward()
  local x, w = leaf(2, 3), leaf(3, 3)
  local hidden = x:matmul(w):tanh()
  F.cross_entropy(hidden * hidden + x, { 3, 1 }):backward()
  local slope = wick.autograd.grad(x:prod(2), x, { create_graph = true })[1]
  slope:square():sum():backward()
  return x.grad, w.grad
end

function programs.einops()
  local x = leaf(2, 4, 3)
  local pooled = x:reduce("b (h k) c -> c (b h)", "max", { k = 2 })
  local packed, shapes = wick.pack({ pooled, x[1].T }, "c *")
  local y = wick.einsum("ij,kj,kl->il", packed, packed, wick.unpack(packed, shapes, "c *")[1])
  y:rep("a b -> a b 2"):sum():backward()
  return y, x.grad
end

function programs.linalg()
  local a = leaf(3, 3)
  local definite = a:matmul(a.T) + wick.eye(3)
  local total = linalg.solve(definite, a):sum() + linalg.svdvals(a):sum() + linalg.qr(a):sum()
  total:backward()
  return a.grad, linalg.cholesky(definite)
end

function programs.layers()
  local image, kernel = leaf(1, 2, 4, 4), leaf(2, 2, 3, 3)
  local features = F.max_pool2d(F.conv2d(image, kernel, { padding = 1 }), 2)
  local q = F.layer_norm(features, { 2 })
  F.scaled_dot_product_attention(q, q, features):sum():backward()
  return image.grad, kernel.grad
end

function programs.hooks()
  local square = wick.custom_op {
    name = "square",
    forward = function(ctx, x)
      ctx.x = x
      return x * x
    end,
    backward = function(ctx, grad)
      return grad * ctx.x * 2
    end,
  }
  local x = leaf(3)
  local y = square(x)
  y:grad_hook(function(grad)
    return grad * y:detach()
  end)
  wick
    .checkpoint(function(v)
      return v:exp():sin()
    end, y)
    :sum()
    :backward()
  return x.grad
end

function programs.transforms()
  local function f(x)
    return (x:sin() * x):sum()
  end
  local _, tangent = wick.jvp(f, { wave(3) }, { wave(3) })
  return wick.vmap(wick.grad(f))(wave(2, 3)), tangent
end

function programs.watchers()
  local x = leaf(2)
  wick.profile(wick.detect_anomaly, function()
    x:exp():sum():backward()
  end)
  return x.grad
end

function programs.compile()
  wick.manual_seed(1)
  local model = nn.Linear(3, 2)
  local optimizer = wick.optim.Adam(model:parameters())
  local step = wick.compile(function(x)
    optimizer:zero_grad()
    local loss = (model(x):relu() * wick.ones(2):exp()):mean()
    loss:backward()
    optimizer:step()
    return loss
  end)
  step(wave(2, 3))
  return step(wave(2, 3)), model.weight
end

function programs.optimizer()
  local w = leaf(3)
  local optimizer = wick.optim.Adam({ w }, { lr = 0.1 })
  for _ = 1, 2 do
    w:square():sum():backward()
    optimizer:step()
  end
  return w
end

function programs.placeholders()
  local x = wick.placeholder({ 2, 3 }, { name = "x" })
  return (x * 2):sum(2):eval { x = wave(2, 3) }
end

function programs.gradcheck()
  local ok = wick.gradcheck(wick.sin, { wave(1) })
  return wick.tensor(ok)
end

for _, name in ipairs { "a.safetensors", "a.npz" } do
  programs[name] = function(folder)
    wick.save(folder .. "/" .. name, { x = wave(2, 3).T, inner = { y = wave(2):half() } })
    local loaded = wick.load(folder .. "/" .. name)
    return loaded.x, loaded["inner.y"]
  end
end

for _, name in ipairs { "a.npy", "a.idx.gz" } do
  programs[name] = function(folder)
    wick.save(folder .. "/" .. name, wave(2, 3).T)
    return wick.load(folder .. "/" .. name)
  end
end

programs["a.csv"] = function(folder)
  wick.write_csv(folder .. "/a.csv", wave(3, 2), { "left", "right" })
  return (wick.read_csv(folder .. "/a.csv", { columns = { "right" } }))
end

local workloads = { names = {} }

for name in pairs(programs) do
  table.insert(workloads.names, name)
end
table.sort(workloads.names)

--- Runs a program, whose files go in a folder. Gives its tensors.
function workloads.run(name, folder)
  return { programs[name](folder) }
end

--- A text that differs wherever two lists of tensors do.
function workloads.digest(tensors)
  local parts = {}
  for i, tensor in ipairs(tensors) do
    parts[i] = ("%s %s %q"):format(tensor.dtype, table.concat(tensor.shape, "x"), tensor:tobytes())
  end
  return table.concat(parts, "\n")
end

--- Raises an error if a mode or a trace has been left on.
function workloads.assert_at_rest()
  assert(wick.is_grad_enabled(), "recording is off")
  assert(wick.get_default_dtype() == "float32", "the default dtype has changed")
  local x = wick.rand(1):fill_(0):requires_grad_()
  local y = x / x
  y:backward()
  assert(y:item() ~= y:item() and x.grad, "ops go wrong")
end

function workloads.settled_memory()
  for _ = 1, 3 do
    collectgarbage()
  end
  return wick.memory().live
end

return workloads
