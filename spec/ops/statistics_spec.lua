-- Quantiles and covariance.

local gradients = require "spec.support.gradients"
local inputs = require "spec.support.inputs"
local support = require "spec.support"
local wick = require "wick"

local T, counting, assert_match = inputs.tensor, inputs.counting, inputs.assert_match

local nan, HUGE = 0 / 0, 1 << 55

local function assert_refuses(text, name, ...)
  local arguments = { ... }
  support.assert_fails(function()
    return wick[name](table.unpack(arguments))
  end, name, text)
end

before_each(function()
  wick.manual_seed(1)
end)

describe("quantile", function()
  it("interpolates as told, and takes the even rank of two that are equally near", function()
    for how, expected in pairs {
      linear = { 10, 15, 25, 30, 80 },
      lower = { 10, 10, 20, 20, 80 },
      higher = { 10, 20, 40, 40, 80 },
      nearest = { 10, 10, 20, 40, 80 },
      midpoint = { 10, 15, 30, 30, 80 },
    } do
      local shares = { 0, 0.125, 0.3125, 0.375, 1 }
      local actual = T({ 40, 10, 80, 20, 50 }):quantile(shares, { interpolation = how })
      assert_match(T(expected), actual, 0, how)
    end
  end)

  it("finds ranks in the input's dtype, so a float32 percentile is its own element", function()
    local x, shares = wick.range(0, 100), { 0.07, 0.1, 0.28, 0.29, 0.57, 0.7 }
    for _, how in ipairs { "lower", "higher", "midpoint" } do
      for _, q in ipairs { shares, wick.tensor(shares) } do
        assert.same(
          { 7, 10, 28, 29, 57, 70 },
          x:quantile(q, { interpolation = how }):totable(),
          how
        )
      end
    end
  end)

  it("puts a vector of shares in a new first dimension", function()
    local x = counting(2, 3)
    assert_match(T(3.5), x:quantile(0.5))
    assert_match(T { { 3.5 } }, x:quantile(0.5, { keepdim = true }))
    assert_match(T { { 1, 4 }, { 2, 5 }, { 3, 6 } }, x:quantile({ 0, 0.5, 1 }, 2))
    assert_match(T { { { 2.5, 3.5, 4.5 } } }, x:quantile(T { 0.5 }, 1, true))
    assert_match(T { 7, 7 }, T(7):quantile { 0, 1 })
    assert.same({ 0, 3 }, x:quantile({}, 1).shape)
    assert.same({ 0 }, wick.zeros(0, HUGE):quantile(0.5, 2).shape)
  end)

  it("is NaN for a line that has one", function()
    assert_match(T { nan, 2 }, T({ { 1, nan, 3 }, { 4, 2, 3 } }):quantile(0, 2))
  end)

  it("agrees with sorting in Lua", function()
    for _, length in ipairs { 1, 2, 5, 32, 101 } do
      local x, shares = inputs.random { length, 3 }, inputs.random({ 4 }, "float64", 0, 1)
      local expected = x.T:totable()
      for i, line in ipairs(expected) do
        table.sort(line)
        expected[i] = {}
        for j, share in ipairs(shares:totable()) do
          local rank = 1 + share * (length - 1)
          local below, above = line[math.floor(rank)], line[math.ceil(rank)]
          expected[i][j] = below + (above - below) * (rank % 1)
        end
      end
      assert_match(T(expected).T, x:quantile(shares, 1))
    end
  end)

  it("has gradients by the values and by the shares", function()
    gradients.assert_equal({ { 0.25, 0, 0.75 }, 40 }, wick.quantile, { { 40, 10, 20 }, 0.625 })
    gradients.assert_right(function(x, shares)
      return x:quantile(shares, 2)
    end, { inputs.random { 2, 4 }, T { 0.1, 0.8 } })
  end)

  it("refuses what has no quantile", function()
    for _, share in ipairs { -0.1, 1.1, nan } do
      assert_refuses("between 0 and 1", "quantile", counting(3), share)
    end
    assert_refuses("[1, 1]", "quantile", counting(3), { { 0.5 } })
    assert_refuses("'midpoint'", "quantile", counting(3), 0.5, { interpolation = "cubic" })
    assert_refuses("int64", "quantile", counting(3):long(), 0.5)
    assert_refuses("empty", "quantile", T {}, 0.5)
  end)
end)

describe("cov", function()
  local x = T { { 0, 1, 2 }, { 4, 2, 0 } }

  it("takes rows as variables, and gives a number for a single one", function()
    assert_match(T { { 1, -2 }, { -2, 4 } }, x:cov())
    assert_match(T { { 2, -4 }, { -4, 8 } } / 3, x:cov { correction = 0 })
    assert_match(T(4), x[2]:cov())
    assert_match(T(4), x:narrow(1, 2, 1):cov())
    assert_match(T(4, "float32"), x[2]:long():cov())
  end)

  it("is not finite without enough observations", function()
    assert_match(T(nan), T({ 7 }):cov())
    assert_match(T(math.huge), x[1]:cov { correction = 5 })
    assert.same({ 0, 0 }, wick.zeros(0, HUGE):cov().shape)
  end)

  it("loses nothing to a large mean", function()
    assert_match(x:cov(), (x + 1e12):cov())
  end)

  it("counts an observation as often as fweights says", function()
    local data, counts = inputs.random { 3, 5 }, { 2, 0, 1, 4, 1 }
    assert_match(data:repeat_interleave(counts, 2):cov(), data:cov { fweights = counts })
  end)

  it("agrees with weighted sums in Lua", function()
    local data, trust = inputs.random { 3, 6 }, inputs.random({ 6 }, "float64", 0.5, 2)
    local counts, rows, shares = { 1, 3, 2, 1, 0, 2 }, data:totable(), trust:totable()
    local function weighted(term)
      local sum = 0
      for k, count in ipairs(counts) do
        sum = sum + count * shares[k] * term(k)
      end
      return sum
    end
    local total = weighted(function()
      return 1
    end)
    local function mean(row)
      return weighted(function(k)
        return row[k] / total
      end)
    end
    local expected = {}
    for i, a in ipairs(rows) do
      expected[i] = {}
      for j, b in ipairs(rows) do
        expected[i][j] = weighted(function(k)
          return (a[k] - mean(a)) * (b[k] - mean(b)) / (total - mean(shares))
        end)
      end
    end
    assert_match(T(expected), data:cov { fweights = counts, aweights = trust })
  end)

  it("has gradients by aweights", function()
    gradients.assert_right(function(data, trust)
      return data:cov { aweights = trust }
    end, { inputs.random { 2, 4 }, inputs.random({ 4 }, "float64", 0.5, 2) })
  end)

  it("refuses shapes and weights that do not fit", function()
    assert_refuses("[2, 2, 2]", "cov", counting(2, 2, 2))
    assert_refuses("3 observations", "cov", x, { fweights = { 1, 2 } })
    assert_refuses("float64", "cov", x, { fweights = counting(3) })
    assert_refuses("negative", "cov", x, { aweights = T { 1, -1, 1 } })
    assert_refuses("add up to 0", "cov", x, { fweights = { 0, 0, 0 } })
  end)
end)
