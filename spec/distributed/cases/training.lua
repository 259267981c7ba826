local assert = require "luassert"
local job = require "wick.internal.distributed.job"
local support = require "spec.support"
local tools = require "spec.distributed.tools"
local wick = require "wick"

local dist, nn, F = wick.distributed, wick.nn, wick.nn.functional
local cases, case = tools.cases()

local function plain_step(model, optimizer, inputs, labels)
  optimizer:zero_grad()
  F.cross_entropy(model(inputs), labels):backward()
  optimizer:step()
end

--- Trains a model on whole batches and its twin on the ranks' parts, and compares them. By default
--- there are batches of 7, 7 and 1.
local function compare(setup)
  local alone, shared = tools.twins(setup.model or tools.classifier, setup.options)
  local data = setup.data or tools.samples(15)
  local before = alone:parameters()[1]:detach():clone()
  for _, model in ipairs { alone, shared } do
    local options = { lr = 0.1, momentum = 0.9, weight_decay = 0.1 }
    local optimizer = wick.optim.SGD(model:parameters(), options)
    local step, count = (setup.wrap or tools.as_it_is)(setup.step or plain_step), 0
    wick.manual_seed(3)
    for _ = 1, 2 do
      for inputs, labels in wick.data.batches(data, 7, true, { shard = model == shared }) do
        count = count + 1
        step(model, optimizer, inputs, labels, count % 3)
      end
    end
  end
  assert.is_false(before:equal(alone:parameters()[1]))
  tools.assert_same_state(alone, shared, setup.tolerance)
  return shared
end

local Branches = nn.Module:extend "Branches"

function Branches:init()
  self.common, self.rare, self.never = tools.classifier(), tools.classifier(), tools.classifier()
end

function Branches:forward(inputs, takes_rare)
  return (takes_rare and self.rare or self.common)(inputs)
end

for _, mode in ipairs { "eager", "compiled" } do
  local wrap = mode == "compiled" and wick.compile or tools.as_it_is

  case(mode .. " steps on uneven parts, some empty, match one process", function()
    compare { wrap = wrap }
    compare { wrap = wrap, options = { bucket_cap_mb = 0 } }
  end)

  case(mode .. " gradients accumulate, with no_sync or without", function()
    for _, holds_back in ipairs { false, true } do
      compare {
        wrap = wrap,
        step = function(model, optimizer, inputs, labels, phase)
          local _ <close> = holds_back and phase ~= 0 and model.no_sync and model:no_sync()
          F.cross_entropy(model(inputs), labels):backward()
          if phase == 0 then
            optimizer:step()
            optimizer:zero_grad()
          end
        end,
      }
    end
  end)

  case(mode .. " steps serve a parameter that only some ranks use, or none", function(rank, size)
    local alone, shared = tools.twins(function()
      return Branches()
    end)
    local inputs = wick.randn({ size, 2, 3 }, tools.DOUBLE)
    for r = 1, size do
      (alone(inputs[r], r == size):mean() / size):backward()
    end
    wrap(function(own)
      shared(own, rank == size):mean():backward()
    end)(inputs[rank])
    for i, parameter in ipairs(shared:parameters()) do
      local expected = alone:parameters()[i].grad
      assert.equal(expected == nil, parameter.grad == nil)
      support.assert_close(expected or {}, parameter.grad or wick.zeros(0), 1e-12)
    end
  end)

  case(mode .. " steps send the last layer's gradients before the first has any", function(_, size)
    local model = dist.DataParallel(tools.classifier(), { bucket_cap_mb = 0 })
    local mpi, n_sent, n_sent_by_then = job.mpi, 0, nil
    job.mpi = setmetatable({
      start_sum = function(...)
        n_sent = n_sent + 1
        mpi.start_sum(...)
      end,
    }, { __index = mpi })
    model.module[2]:register_backward_hook(function()
      n_sent_by_then = n_sent
    end)
    wrap(function(inputs)
      model(inputs):mean():backward()
    end)(tools.samples(2)[1])
    job.mpi = mpi
    assert.same(size > 1 and { 2, 4 } or { 0, 0 }, { n_sent_by_then, n_sent })
  end)

  case(mode .. " steps keep the buffers at rank 1's", function()
    local function make()
      return nn.Sequential({ nn.BatchNorm1d(3), nn.Linear(3, 4) }):double()
    end
    local alone, shared = tools.twins(make)
    local inputs = wick.randn({ 4, 6, 3 }, tools.DOUBLE)
    local step = wrap(function(own)
      shared(own):mean():backward()
    end)
    for _ = 1, 3 do
      alone(inputs[1])
      step(inputs[dist.rank()])
    end
    for i, buffer in ipairs(shared:buffers()) do
      support.assert_close(alone:buffers()[i], buffer, 1e-12)
    end
  end)
end

case("a compiled step has a plan, which no_sync around it changes", function(rank, size)
  local model = dist.DataParallel(nn.Linear(1, 1))
  local step = wick.compile(function(x)
    model(x):mean():backward()
  end)
  local x = wick.full({ 1, 1 }, rank)
  assert.is_nil(tools.eager_reason(step, x))
  for _ = 1, 2 do
    model:zero_grad()
    step(x)
    assert.equal((size + 1) / 2, model.module.weight.grad:item())
    model:zero_grad()
    model:no_sync(step, x)
    assert.equal(rank, model.module.weight.grad:item())
  end
end)

case("a compiled forward pass may have its backward pass outside", function()
  local forward = wick.compile(function(model, inputs)
    return model(inputs)
  end)
  compare {
    step = function(model, optimizer, inputs, labels)
      optimizer:zero_grad()
      F.cross_entropy(forward(model, inputs), labels):backward()
      optimizer:step()
    end,
  }
end)

case("a convolutional network in float32 matches one process", function()
  compare {
    data = { wick.randn(15, 1, 6, 6), wick.randint(1, 4, { 15 }) },
    model = function()
      local features = nn.Sequential { nn.Conv2d(1, 2, 3), nn.Tanh(), nn.AvgPool2d(2) }
      return nn.Sequential { features, nn.Flatten(), nn.Linear(8, 4) }
    end,
    wrap = wick.compile,
    tolerance = 1e-6,
  }
end)

case("tied, frozen, empty and hooked parameters, and checkpoints, match one process", function()
  compare {
    model = function()
      local tied, last = nn.Linear(3, 3), nn.Linear(3, 4)
      last.bias.requires_grad, last.nothing = false, nn.Parameter(wick.zeros(0))
      local model = nn.Sequential({ tied, nn.Tanh(), tied, last }):double()
      tied.weight:grad_hook(function(grad)
        return grad * 2
      end)
      return model
    end,
    step = function(model, optimizer, inputs, labels)
      optimizer:zero_grad()
      F.cross_entropy(wick.checkpoint(model, inputs), labels):backward()
      optimizer:step()
    end,
  }
end)

case("a model may mix dtypes and backends, and have any batch dimension", function(rank, size)
  local model = nn.Module()
  model.half = nn.Parameter(wick.ones(2):half())
  model.elsewhere = nn.Parameter(wick.ones({ 2 }, { backend = "reference", dtype = "float64" }))
  function model.forward(_, batch)
    return (model.half + model.elsewhere:to "cpu"):sum() * batch.values:mean()
  end
  local shared = dist.DataParallel(model, { dim = 2 })
  shared({ values = wick.full({ 3, rank }, rank) }):backward()
  local mean = (2 * size + 1) / 3
  support.assert_close({ mean, mean }, model.half.grad, 1e-3)
  support.assert_close({ mean, mean }, model.elsewhere.grad, 1e-12)
  assert.same({ "float16", "reference" }, { model.half.grad.dtype, model.elsewhere.grad.backend })
end)

case("one pass serves two models, and a graph serves two passes", function(rank, size)
  local inner = nn.Linear(1, 1, { bias = false })
  inner:register_buffer("scale", wick.ones(1))
  local first, second = dist.DataParallel(inner), dist.DataParallel(nn.Linear(1, 1))
  local loss = second(first(wick.full({ 1, 1 }, rank)) * inner.scale):sum()
  loss:backward(nil, { retain_graph = true })
  local held = inner.weight.grad
  loss:backward()
  assert.equal(held, inner.weight.grad)
  support.assert_close(second.module.weight * (size + 1), held)
  support.assert_close(inner.weight * (size + 1), second.module.weight.grad)
end)

case("the state dict is that of the wrapped module", function()
  local alone, shared = tools.twins(tools.classifier)
  shared:load_state_dict(tools.classifier():state_dict())
  alone:load_state_dict(shared:state_dict())
  assert.is_true(alone[1].weight:equal(shared.module[1].weight))
  assert.is_false(shared:eval().module.training)
end)

return cases
