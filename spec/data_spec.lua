local support = require "spec.support"
local wick = require "wick"

local batches, fails = wick.data.batches, support.assert_fails

local function firsts(iterator)
  local found = {}
  for batch in iterator do
    found[#found + 1] = batch:totable()
  end
  return found
end

describe("data.batches", function()
  local x = wick.range(1, 5)

  it("goes through the rows in order, with a shorter last batch", function()
    local pairs_of = batches({ x }, { batch_size = 2 })
    assert.same({ { 1, 2 }, { 3, 4 }, { 5 } }, firsts(pairs_of))
    assert.equal(3, #pairs_of)
    assert.same({ { 1 }, { 2 }, { 3 }, { 4 }, { 5 } }, firsts(batches(x)))
    assert.same({ { 1, 2, 3, 4, 5 } }, firsts(batches(x, math.maxinteger)))
    assert.same({}, firsts(batches(wick.zeros(0, 3), { shuffle = true })))
  end)

  it("drops only an incomplete batch for drop_last", function()
    for size, expected in pairs { [2] = { { 1, 2 }, { 3, 4 } }, [5] = { x:totable() }, [6] = {} } do
      local complete = batches(x, { batch_size = size, drop_last = true })
      assert.same(expected, firsts(complete))
      assert.equal(#expected, #complete)
    end
  end)

  it("shuffles all tensors alike, and gives each row once", function()
    wick.manual_seed(1)
    local ids, seen = wick.range(1, 50):long(), {}
    local rows = wick.stack({ ids, -ids }, 2):to("float64", { backend = "reference" })
    for id, row in batches({ ids, rows }, { batch_size = 8, shuffle = true }) do
      assert.same({ "int64", "float64", "reference" }, { id.dtype, row.dtype, row.backend })
      assert.same({ id:totable(), (-id):totable() }, row.T:totable())
      seen[#seen + 1] = id
    end
    assert.is_false(wick.cat(seen):equal(ids))
    assert.is_true(wick.cat(seen):sort():equal(ids))
  end)

  it("shuffles afresh for each loop, as the seed decides", function()
    local shuffled = batches(wick.range(1, 50), { batch_size = 8, shuffle = true })
    wick.manual_seed(2)
    local first = firsts(shuffled)
    assert.are_not.same(first, firsts(shuffled))
    wick.manual_seed(2)
    assert.same(first, firsts(shuffled))
  end)

  it("starts over after a loop that was left early", function()
    local pairs_of = batches(x, 2)
    for batch in pairs_of do
      if batch[1] > 1 then
        break
      end
    end
    assert.equal(3, #firsts(pairs_of))
  end)

  it("keeps nested loops apart, whatever becomes of a batch", function()
    local pairs_of, outer = batches(x, 2), {}
    for batch in pairs_of do
      outer[#outer + 1] = batch:totable()
      batch:free()
      assert.equal(3, #firsts(pairs_of))
      collectgarbage()
    end
    assert.same({ { 1, 2 }, { 3, 4 }, { 5 } }, outer)
  end)

  it("can be called for one batch at a time", function()
    local next_batch = batches(x, 3)
    assert.same({ 1, 2, 3 }, next_batch():totable())
    assert.same({ 4, 5 }, next_batch():totable())
    assert.is_nil(next_batch())
  end)

  it("refuses what cannot be batched", function()
    fails(function()
      batches { x, wick.zeros(4, 2) }
    end, "batches:", "[5]", "[4, 2]")
    fails(function()
      batches {}
    end, "batches:", "tensor 1")
    fails(function()
      batches { x, { 1, 2 } }
    end, "tensor 2")
    fails(function()
      batches(wick.tensor(1))
    end, "no dimension")
    fails(function()
      batches { x, batch_size = 2 }
    end, "'batch_size'")
    fails(function()
      batches(x, { batch_size = 1.5 })
    end, "batch_size", "1.5")
    fails(function()
      batches(x, { batchsize = 2 })
    end, "mean 'batch_size'")
  end)
end)
