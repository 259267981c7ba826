-- Each is an error on every rank, after which they can go on together.

local assert = require "luassert"
local support = require "spec.support"
local tools = require "spec.distributed.tools"
local wick = require "wick"

local dist, nn = wick.distributed, wick.nn
local cases, case = tools.cases()

case("ranks that disagree on a tensor or a call are told what each has", function(rank, size)
  local is_odd_one = rank == size
  local function odd(text)
    return ("rank %d: %s"):format(size, text)
  end
  for _, collective in ipairs { dist.all_reduce, dist.broadcast, dist.all_gather } do
    local tensor = is_odd_one and wick.ones(3, 2) or wick.ones(2, 3)
    support.assert_fails(function()
      collective(tensor)
    end, "the ranks disagree", "float32 [3, 2]", "float32 [2, 3]", "disagreements.lua:")
    assert.equal(6, tensor:sum():item())
  end
  local one = wick.ones(1)
  local refuses = support.assert_refuses
  refuses(odd "all_reduce: the sum of int32", dist.all_reduce, is_odd_one and one:int() or one)
  refuses(odd "all_reduce: the max of", dist.all_reduce, one, is_odd_one and "max" or "min")
  refuses("from rank 2", dist.broadcast, one, is_odd_one and 2 or 1)
  refuses(odd "barrier", is_odd_one and dist.barrier or dist.all_gather, one)
  refuses(odd "batches(3 samples", wick.data.batches(wick.ones(is_odd_one and 3 or 4)))
end)

case("ranks with different models are told the parameter", function(rank)
  local refuses = support.assert_refuses
  refuses("'weight', float32 [2, 3]", dist.DataParallel, nn.Linear(rank == 2 and 3 or 4, 2))
  refuses("the parameter 'bias'", dist.DataParallel, nn.Linear(3, 2, { bias = rank == 2 }))
  local model = dist.DataParallel(nn.Sequential { nn.Linear(1, 1), nn.Linear(1, 1) })
  model.module[rank == 2 and 1 or 2].bias.requires_grad = false
  refuses("disagree on the model's trained parameters", wick.zeros(1).backward, model(wick.ones(1)))
end)

case("a backward pass that fails on one rank fails on all, and changes no gradient", function(rank)
  local model = dist.DataParallel(tools.classifier(), { bucket_cap_mb = 0 })
  local inputs = wick.randn({ 2, 3 }, tools.DOUBLE) * rank
  local handle = model.module[1].weight:register_hook(function()
    assert(rank ~= 2, "only here")
  end)
  support.assert_fails(function()
    model(inputs):mean():backward()
  end, rank == 2 and "only here" or "rank 2: barrier")
  if rank == 2 then
    support.assert_refuses("backward: its end", dist.barrier)
  end
  assert.is_nil(model.module[3].bias.grad)
  handle:remove()
  model(inputs):mean():backward()
  support.assert_close(wick.full({ 4 }, 0.25), model.module[3].bias.grad, 1e-12)
  tools.assert_same_on_all_ranks(model.module[1].weight.grad)
end)

case("what cannot be averaged is refused", function()
  local model = dist.DataParallel(nn.Linear(1, 1))
  support.assert_fails(function()
    model(wick.ones(1)):backward(nil, { create_graph = true })
  end, "with create_graph")
  support.assert_fails(function()
    local data = wick.data.batches { wick.ones(4, 1), wick.ones(4, 1) }
    wick.fit(nn.Linear(1, 1), { data = data, loss = nn.functional.mse_loss })
  end, "wrap it in wick.distributed.DataParallel")
  support.assert_fails(function()
    local output = model(wick.ones(1)):grad_hook(function()
      wick.enable_grad(model, wick.ones(1)):backward()
    end)
    output:backward()
  end, "has started another pass")
end)

return cases
