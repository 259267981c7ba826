local assert = require "luassert"
local support = require "spec.support"
local tools = require "spec.distributed.tools"
local wick = require "wick"

local dist, T = wick.distributed, wick.tensor
local cases, case = tools.cases()

local DTYPES = "float32 float64 float16 bfloat16 int64 int32 int16 int8 uint8 bool"

local function stacked(size, of_rank)
  local rows = {}
  for rank = 1, size do
    rows[rank] = of_rank(rank)
  end
  return wick.stack(rows)
end

case("the collectives take every dtype", function(rank, size)
  for dtype in DTYPES:gmatch "%S+" do
    local function of_rank(r)
      return T({ r, 0, r % 2, 5 - r }):to(dtype)
    end
    local all = stacked(size, of_rank)
    for op, method in ("sum:sum prod:prod min:amin max:amax"):gmatch "(%a+):(%a+)" do
      local tensor = of_rank(rank)
      assert.equal(tensor, dist.all_reduce(tensor, op))
      assert.is_true(tensor:equal(all[method](all, 1):to(dtype)), op .. " of " .. dtype)
    end
    assert.is_true(dist.broadcast(of_rank(rank), { src = size }):equal(of_rank(size)))
    assert.is_true(wick.stack(dist.all_gather(of_rank(rank))):equal(all))
  end
end)

case("all_reduce gives means, exact integers, and a NaN from any rank", function(rank, size)
  assert.equal((size + 1) / 2, dist.all_reduce(T(rank), "mean"):item())
  assert.equal(60000, dist.all_reduce(T(60000):half(), "mean"):item())
  local large = (1 << 60) + 1
  assert.equal(size * large, dist.all_reduce(T(large, { dtype = "int64" })):item())
  for _, op in ipairs { "min", "max" } do
    local values = wick.zeros(size + 1)
    values[rank] = 0 / 0
    assert.equal(size, dist.all_reduce(values, op):isnan():sum():item())
  end
end)

case("the collectives take views, empty tensors and other backends", function(rank, size)
  local total = size * (size + 1) // 2
  local base = wick.range(1, 6):reshape(2, 3) * rank
  dist.all_reduce(base.T[{ { 1, 3, 2 } }])
  assert.same(
    { { total, 2 * rank, 3 * total }, { 4 * total, 5 * rank, 6 * total } },
    base:totable()
  )
  local other = rank == 1 and T { { 1, 2 }, { 3, 4 } } or wick.zeros(2, 2).T
  assert.same({ { 1, 2 }, { 3, 4 } }, dist.broadcast(other):totable())
  assert.same({ size, size }, dist.all_gather(T(rank):expand(2))[size]:totable())

  local empty = wick.zeros(0, 3)
  assert.same({ 0, 3 }, dist.all_gather(dist.broadcast(dist.all_reduce(empty)))[size].shape)

  local elsewhere = T({ rank }, { backend = "reference" })
  assert.equal("reference", dist.all_gather(elsewhere)[size].backend)
  assert.equal(total, dist.all_reduce(elsewhere):item())
end)

case("the collectives take tensors that are too large for one packet", function(rank, size)
  local values = wick.range(1, 50000)
  assert.is_true(dist.all_reduce(values * rank):equal(values * (size * (size + 1) // 2)))
  assert.is_true(dist.broadcast(values * rank, size):equal(values * size))
  assert.is_true(dist.all_gather(values * rank)[size]:equal(values * size))
end)

case("all_gather gives copies without a gradient", function(rank)
  local leaf = support.leaf { 1 }
  local copy = dist.all_gather(leaf)[rank]
  assert.is_false(copy.requires_grad or copy:shares_storage(leaf))
end)

case("a plan makes its exchanges in each call", function(rank, size)
  local f = wick.compile(function(x)
    local sum = dist.all_reduce(x * 2)
    dist.barrier()
    return sum + 1, dist.broadcast(x + 1), wick.stack(dist.all_gather(x))
  end)
  for step = 1, 3 do
    local sum, first, all = f(T(rank * step))
    assert.equal(step * size * (size + 1) + 1, sum:item())
    assert.equal(step + 1, first:item())
    assert.is_true(all:equal(wick.range(1, size) * step))
  end
  assert.is_nil(tools.eager_reason(f, T(1)))
end)

case("bad arguments are refused before anything is sent", function(_, size)
  local refuses = support.assert_refuses
  refuses("all_reduce: the first argument must be a tensor, not 3", dist.all_reduce, 3)
  refuses("op must be 'sum' or", dist.all_reduce, T(1), "avg")
  refuses("the mean needs a float tensor", dist.all_reduce, T(1):long(), "mean")
  refuses("tensor:detach()", dist.all_reduce, support.leaf(1))
  refuses("counting starts at 1), not 0", dist.broadcast, T(1), 0)
  refuses("a rank from 1 to " .. size, dist.broadcast, T(1), size + 1)
  refuses("a placeholder has no values", dist.all_gather, wick.placeholder { 2 })
  refuses("under vmap", wick.vmap(dist.all_reduce), wick.ones(2, 2))
  refuses("module must be a module", dist.DataParallel, print)
  refuses("no_sync: fn must be a function", function()
    dist.DataParallel(wick.nn.ReLU()):no_sync(nil)
  end)
end)

case("the ranks' parts of a batch make up that of one process", function(rank, size)
  local rows = wick.range(1, 11)
  local lengths = {
    [5] = { [1] = { 5 }, [2] = { 3, 2 }, [4] = { 2, 1, 1, 1 } },
    [1] = { [1] = { 1 }, [2] = { 1, 0 }, [4] = { 1, 0, 0, 0 } },
  }
  for _, shuffle in ipairs { false, true } do
    local whole = {}
    wick.manual_seed(1)
    for batch in wick.data.batches(rows, { batch_size = 5, shuffle = shuffle, shard = false }) do
      table.insert(whole, batch)
    end
    wick.manual_seed(rank)
    local batches, count = wick.data.batches(rows, { batch_size = 5, shuffle = shuffle }), 0
    for part in batches do
      count = count + 1
      assert.is_true(part:equal(whole[count]:split(lengths[#whole[count]][size])[rank]))
    end
    assert.same({ 3, 3 }, { count, #batches })
  end
end)

return cases
