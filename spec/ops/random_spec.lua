local inputs = require "spec.support.inputs"
local support = require "spec.support"
local wick = require "wick"

local T, close = inputs.tensor, support.assert_close
local N = 20000

local function seeded(seed, fn, ...)
  wick.manual_seed(seed)
  return fn(...)
end

--- Asserts that the share of true elements is within five standard errors of a probability.
local function assert_share(probability, truths)
  local limit = 5 * math.sqrt(probability * (1 - probability) / truths:numel())
  assert.near(probability, truths:double():mean():item(), limit)
end

local draws = {
  rand = function(n, backend)
    return wick.rand({ n }, { backend = backend })
  end,
  randn = function(n, backend)
    return wick.randn({ n }, { backend = backend })
  end,
  uniform = function(n, backend)
    return wick.uniform({ n }, -1, 3, { dtype = "float64", backend = backend })
  end,
  normal = function(n, backend)
    return wick.normal({ n }, 1, 2, { dtype = "float64", backend = backend })
  end,
  randint = function(n, backend)
    return wick.randint(-999, 999, { n }, { backend = backend })
  end,
  randperm = function(n, backend)
    return wick.randperm(n, { backend = backend })
  end,
  bernoulli = function(n, backend)
    return wick.full({ n }, 0.5):to(backend):bernoulli()
  end,
  multinomial = function(n, backend)
    return wick.ones(n):to(backend):multinomial(n)
  end,
  replacing = function(n, backend)
    return wick.ones(9):to(backend):multinomial(n, true)
  end,
}

describe("the generator", function()
  it("gives the published words of Philox4x32-10", function()
    local words = { 0x6627e8d5, 0xe169c58d, 0xbc57ac4c, 0x9b00dbd8 }
    for _, backend in ipairs { "cpu", "reference" } do
      local singles = seeded(0, wick.rand, { 4 }, { backend = backend })
      local doubles = seeded(0, wick.rand, { 2 }, { backend = backend, dtype = "float64" })
      for i, word in ipairs(words) do
        assert.equal((word >> 8) / 2 ^ 24, singles:get(i))
      end
      for i = 1, 2 do
        assert.equal(((words[2 * i] << 32 | words[2 * i - 1]) >> 11) / 2 ^ 53, doubles:get(i))
      end
    end
  end)

  for _, name in ipairs(inputs.keys(draws)) do
    local draw = draws[name]

    it(name .. " repeats after a seed or a saved state, and only then", function()
      local first = seeded(1, draw, 99, "cpu")
      local state = wick.get_rng_state()
      local second = draw(99, "cpu")
      assert.is_false(second:equal(first))
      assert.is_true(seeded(1, draw, 99, "cpu"):equal(first))
      assert.is_false(seeded(2, draw, 99, "cpu"):equal(first))
      assert.is_false(seeded(1 + (1 << 32), draw, 99, "cpu"):equal(first))
      for _ = 1, 2 do
        wick.set_rng_state(state)
        assert.is_true(draw(99, "cpu"):equal(second))
      end
    end)

    it(name .. " draws the same on both backends", function()
      -- Normal numbers pass through each backend's own logarithm and sine.
      local tolerance = name ~= "randn" and name ~= "normal" and 0 or nil
      for _, n in ipairs { table.unpack(inputs.lengths, 2) } do
        local expected = seeded(-n, draw, n, "reference")
        inputs.assert_match(expected, seeded(-n, draw, n, "cpu"), tolerance, "length " .. n)
      end
    end)

    it(name .. " draws the same at any thread count", function()
      local expected = inputs.with_threads(1, seeded, 3, draw, 100003, "cpu")
      for count = 2, 3 do
        inputs.assert_match(expected, inputs.with_threads(count, seeded, 3, draw, 100003, "cpu"), 0)
      end
    end)
  end

  it("serves the like and in-place forms the same numbers", function()
    local model = wick.zeros(3, 5)
    close(seeded(4, wick.rand, 3, 5), seeded(4, wick.rand_like, model), 0)
    close(seeded(4, wick.randn, 3, 5), seeded(4, wick.randn_like, model), 0)
    close(seeded(4, wick.randint, 1, 9, { 3, 5 }), seeded(4, wick.randint_like, model, 1, 9), 0)
    close(seeded(4, wick.uniform, { 5, 3 }, 2, 3), seeded(4, model.uniform_, model.T, 2, 3), 0)
    close(seeded(4, wick.normal, { 3, 5 }, 2, 3), seeded(4, model.normal_, model, 2, 3), 0)
  end)

  it("does not advance on a refused call", function()
    local state = wick.get_rng_state()
    for _, case in ipairs {
      { "uniform", { 2 }, 1, 0 },
      { "normal", { 2 }, 0, -1 },
      { "rand", { 2 }, { dtype = "int64" } },
      { "randint", 2, 1, { 2 } },
      { "randint", 0, 256, { 2 }, { dtype = "uint8" } },
      { "randint", 0, 1, { 2 }, { requires_grad = true } },
      { "randperm", 2049, { dtype = "float16" } },
      { "randperm", 3, { requires_grad = true } },
      { "bernoulli", T { 1.5 } },
      { "multinomial", T { 1, 0, 1 }, 3 },
      { "multinomial", T { 0, 0 }, 1, true },
      { "multinomial", T { 1, -1 }, 1 },
      { "multinomial", T { 1, 0 / 0 }, 1 },
      { "multinomial", T { 1, math.huge }, 1 },
      { "set_rng_state", T { 1, 2, 3 } },
    } do
      support.assert_fails(function()
        return wick[case[1]](table.unpack(case, 2))
      end, case[1])
      assert.same(state:totable(), wick.get_rng_state():totable(), case[1])
    end
  end)
end)

describe("the distribution of", function()
  before_each(function()
    wick.manual_seed(11)
  end)

  for _, dtype in ipairs(inputs.floats) do
    it("uniform numbers in " .. dtype .. " is even, and excludes the upper end", function()
      for _, bounds in ipairs { { 0, 1 }, { -2, 2 } } do
        local low, high = table.unpack(bounds)
        local x = wick.uniform({ N }, low, high, { dtype = dtype })
        assert.is_true((x:ge(low) & x:lt(high)):all())
        for _, share in ipairs { 0.125, 0.5, 0.75 } do
          assert_share(share, x:lt(low + share * (high - low)))
        end
      end
      assert.is_true(wick.uniform({ N }, 100, 101, { dtype = dtype }):lt(101):all())
    end)

    it("normal numbers in " .. dtype .. " has the right quantiles and no correlation", function()
      local z = (wick.normal({ N, 2 }, 1, 2, { dtype = dtype }):double() - 1) / 2
      assert.is_true(z:isfinite():all())
      for bound, share in pairs { [-3] = 0.00135, [-1] = 0.15866, [0] = 0.5, [2] = 0.97725 } do
        assert_share(share, z:lt(bound))
      end
      assert_share(0.5, z:prod(2):gt(0))
    end)
  end

  it("randint is even over both ends", function()
    local x = wick.randint(-2, 2, { N })
    assert.same({ "int64", -2, 2 }, { x.dtype, x:min():item(), x:max():item() })
    for value = -2, 2 do
      assert_share(0.2, x:eq(value))
    end
    assert_share(0.5, wick.randint(1, 1 << 62, { N }):gt(1 << 61))
    assert.same({ 7, 7 }, wick.randint(7, 7, { 2 }):totable())
  end)

  it("randint is even over a span near 2^63", function()
    assert_share(2 / 3, wick.randint(0, 3 << 61, { 10 * N }):lt(1 << 62))
  end)

  it("randperm is even over the orders", function()
    inputs.assert_match(wick.range(1, 1000, { dtype = "int64" }), (wick.randperm(1000):sort()))
    local codes = {}
    for i = 1, 1200 do
      codes[i] = tonumber(table.concat(wick.randperm(3):totable()))
    end
    for _, code in ipairs { 123, 132, 213, 231, 312, 321 } do
      assert_share(1 / 6, T(codes):eq(code))
    end
  end)

  it("bernoulli follows each probability", function()
    local probabilities = { 0, 0.1, 0.75, 1 }
    local x = T(probabilities):expand(N, 4):bernoulli()
    for i, probability in ipairs(probabilities) do
      assert_share(probability, x:select(2, i))
    end
  end)

  it("multinomial with replacement follows each row's weights", function()
    local weights = { { 0, 1, 0, 3, 4, 0 }, { 6, 0, 0, 0, 0, 2 } }
    local x = T(weights):multinomial(N, true)
    for row = 1, 2 do
      for position, weight in ipairs(weights[row]) do
        assert_share(weight / 8, x[row]:eq(position))
      end
    end
  end)

  it("multinomial without replacement follows the weights that remain", function()
    local first, second = table.unpack(T({ 1, 0, 3, 4 }):expand(N, 4):multinomial(2):unbind(2))
    assert.is_true(first:ne(second):all())
    assert_share(3 / 8, first:eq(3))
    assert_share(4 / 8 * 3 / 4, first:eq(4) & second:eq(3))
  end)

  it("multinomial prefers the tiniest weight to a weight of 0", function()
    local x = T({ 0, 1e308, 0, 5e-324, 1e308, 0 }):expand(500, 6):multinomial(3)
    close(T({ 2, 4, 5 }):expand(500, 3), x:sort(), 0)
  end)
end)
