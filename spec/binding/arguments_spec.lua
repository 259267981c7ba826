local support = require "spec.support"
local wick = require "wick"

local T, fails = wick.tensor, support.assert_fails

describe("arguments", function()
  local x = T { { 1, 2, 3 }, { 4, 5, 6 } }

  it("go by position, by name, or both", function()
    for _, sum in ipairs {
      x:sum(2, true),
      x:sum(2, { keepdim = true }),
      x:sum { dim = 2, keepdim = true },
      x:sum({ 2 }, true),
      x:sum(-1, true, {}),
      x:sum(nil, true, { dim = 2 }),
      wick.sum(x, 2.0, true, nil),
    } do
      assert.same({ { 6 }, { 15 } }, sum:totable())
    end
  end)

  it("leave the table of names as it was", function()
    local options = { dim = 2, keepdim = true }
    x:sum(options)
    assert.same({ dim = 2, keepdim = true }, options)
  end)

  it("give shapes and permutations as a list or loose", function()
    assert.same({ 2, 3 }, wick.zeros(2, 3).shape)
    assert.same({ 2, 3 }, wick.zeros({ 2, 3 }).shape)
    assert.same({ 3, 2 }, x:reshape(3, -1).shape)
    assert.same({ 3, 2 }, x:reshape({ shape = { 3, 2 } }).shape)
    assert.same(x:permute({ 2, 1 }):totable(), x:permute(2, 1):totable())
    local loose = wick.zeros(2, 3, { dtype = "int64" })
    assert.same({ { 2, 3 }, "int64" }, { loose.shape, loose.dtype })
  end)

  it("take {} as data where a list can stand, and otherwise as no options", function()
    assert.same({}, wick.zeros({}).shape)
    assert.same({ 0 }, T({}).shape)
    assert.same({ 2 }, wick.zeros(2, {}).shape)
    assert.same({ 2, 3 }, x:exp({}).shape)
  end)

  it("take a list of integers as an index, but not floats", function()
    assert.same({ { 3, 1 }, { 6, 4 } }, x:index_select(2, { 3, 1 }):totable())
    fails(function()
      x:index_select(2, { 1.5 })
    end, "index_select", "1.5")
    fails(function()
      x:index_select(2, T { 1 })
    end, "index_select", "float32")
  end)

  it("suggest the nearest name for an unknown one", function()
    fails(function()
      x:sum { dim = 1, keepdims = true }
    end, "sum:", "'keepdims'", "mean 'keepdim'")
    fails(function()
      wick.zeros(2, { dtpye = "int8" })
    end, "zeros:", "mean 'dtype'")
    fails(function()
      x:exp { dim = 1 }
    end, "exp:", "'dim'")
  end)

  it("are refused when repeated, missing or too many", function()
    fails(function()
      x:sum(1, { dim = 2 })
    end, "sum: dim is given twice")
    fails(function()
      x:narrow(1, 1)
    end, "narrow: length is missing")
    fails(function()
      x:exp(1)
    end, "exp: takes at most 1")
    fails(function()
      x.sum()
    end, "sum:", "colon")
  end)

  it("are refused when a table mixes a list and names", function()
    fails(function()
      wick.zeros { 2, 3, dtype = "int8" }
    end, "zeros:", "'dtype'")
    fails(function()
      T { 1, 2, requires_grad = true }
    end, "tensor:", "'requires_grad'")
  end)

  it("are never coerced from another type", function()
    fails(function()
      x:sum "1"
    end, "dim must be", "the string '1'")
    fails(function()
      x:sum(1.5)
    end, "dim must be", "1.5")
    fails(function()
      x:sum(1, 1)
    end, "keepdim must be true or false")
    fails(function()
      wick.sum { 1, 2 }
    end, "input must be a tensor")
    fails(function()
      wick.exp(io.stdout)
    end, "not a userdata")
    fails(function()
      wick.zeros(2, { dtype = "float" })
    end, "'float'", "float32")
  end)

  it("count dimensions from 1, and from the end when negative", function()
    assert.same({ 2, 3, 3, 2 }, { x:size(1), x:size(2), x:size(-1), x:size(-2) })
    fails(function()
      x:sum(0)
    end, "counting starts at 1")
    fails(function()
      x:sum(3)
    end, "dimension 3 is out of range")
    fails(function()
      x:sum(-3)
    end, "dimension -3 is out of range")
    fails(function()
      x:sum { 2, -1 }
    end, "dimension 2 twice")
  end)

  it("come back as several values, or as one list when their number varies", function()
    local values, indices = x:max(2)
    assert.same({ { 3, 6 }, { 3, 3 } }, { values:totable(), indices:totable() })
    assert.equal(1, select("#", x:max()))
    assert.equal(1, select("#", x:unbind(2)))
    assert.equal(3, #x:unbind(2))
  end)

  it("make a method of each function that takes a tensor first", function()
    for _, name in ipairs { "add", "sum", "matmul", "where", "reshape", "softmax", "ones_like" } do
      assert.equal(wick[name], x[name], name)
    end
    assert.same({ 1, 4 }, T({ true, false }):where(T { 1, 2 }, T { 3, 4 }):totable())
  end)
end)
