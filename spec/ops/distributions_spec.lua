-- Tests of fit for every source of random numbers. A sound generator fails each for about one seed
-- in a million. DRAWS sets the size of a sample.

local inputs = require "spec.support.inputs"
local wick = require "wick"

local F, init = wick.nn.functional, wick.nn.init
local N = math.tointeger(tonumber(os.getenv "DRAWS" or 60000))
local SIGMAS = 4.9

local function uniform_between(low, high)
  return function(x)
    return (x - low) / (high - low)
  end
end

local function normal_with(mean, std)
  return function(x)
    return ((mean - x) / (std * math.sqrt(2))):erfc() / 2
  end
end

local function truncated_to(low, high)
  local share = normal_with(0, 1)
  local ends = share(inputs.tensor { low, high })
  return function(x)
    return uniform_between(ends[1], ends[2])(share(x))
  end
end

--- Pearson's statistic for labels from 1, as a normal deviate by Wilson and Hilferty's cube root.
--- Counts that are too even are as suspect as uneven ones.
local function misfit(labels, shares)
  local expected = shares / shares:sum() * labels:numel()
  local counts = labels:flatten():bincount { minlength = #shares }
  local freedom = #shares - 1
  local ratio = ((counts - expected):square() / expected):sum():item() / freedom
  return math.abs(ratio ^ (1 / 3) - 1 + 2 / (9 * freedom)) / math.sqrt(2 / (9 * freedom))
end

local function assert_fit(labels, shares)
  local deviate = misfit(labels, inputs.tensor(shares))
  assert(deviate < SIGMAS, ("the counts are %.1f standard deviations off"):format(deviate))
end

local function assert_even(labels, count)
  assert_fit(labels, wick.ones(count))
end

--- Labels from 1 for so many equal parts of [0, 1].
local function parts_of(u, count)
  return (u * count):long():clamp(0, count - 1) + 1
end

local function assert_independent(u, v)
  assert_even((parts_of(u, 16) - 1) * 16 + parts_of(v, 16), 16 * 16)
end

--- Kolmogorov's distance over the whole, and Pearson's test of pairs at the lags that the
--- generator's blocks, vectors and tiles have.
local function assert_uniform(u)
  u = u:flatten()
  local steps = wick.range(0.5, #u, { dtype = "float64" }) / #u
  local distance = (u:sort() - steps):abs():max():item() * math.sqrt(#u)
  assert(distance < 2.7, ("Kolmogorov's statistic is %.2f"):format(distance))
  assert_even(parts_of(u, 1024), 1024)
  for _, lag in ipairs { 1, 2, 4, 8, 16, 32, 512 } do
    local runs = u:narrow(1, 1, #u // (2 * lag) * 2 * lag):reshape(-1, 2, lag)
    assert_independent(runs:select(2, 1), runs:select(2, 2))
  end
end

-- Each fills or imitates a matrix of 100 rows, and comes with its distribution function.
local FAN_IN, FAN_OUT = N // 100, 100
local XAVIER, KAIMING = math.sqrt(2 / (FAN_IN + FAN_OUT)), math.sqrt(2 / FAN_IN)
-- stylua: ignore
local continuous = {
  rand = { wick.rand_like, uniform_between(0, 1) },
  randn = { wick.randn_like, normal_with(0, 1) },
  uniform = { function(x) return x:uniform_(-3, 5) end, uniform_between(-3, 5) },
  normal = { function(x) return x:normal_(2, 3) end, normal_with(2, 3) },
  xavier_normal_ = { init.xavier_normal_, normal_with(0, XAVIER) },
  kaiming_normal_ = { init.kaiming_normal_, normal_with(0, KAIMING) },
  xavier_uniform_ = { init.xavier_uniform_, uniform_between(-XAVIER * 3 ^ 0.5, XAVIER * 3 ^ 0.5) },
  kaiming_uniform_ = {
    init.kaiming_uniform_, uniform_between(-KAIMING * 3 ^ 0.5, KAIMING * 3 ^ 0.5),
  },
  trunc_normal_ = { init.trunc_normal_, truncated_to(-2, 2) },
  ["trunc_normal_ in a tail"] = {
    function(x) return init.trunc_normal_(x, 0, 1, -6, -3) end, truncated_to(-6, -3),
  },
}

describe("tests of fit", function()
  before_each(function()
    wick.manual_seed(21)
  end)

  it("refuse a spread that is a tenth too wide, and draws that repeat", function()
    assert.has_error(function()
      assert_uniform(normal_with(0, 1)(wick.randn(N):double() * 1.1))
    end)
    assert.has_error(function()
      assert_uniform(wick.rand(N // 512, 512):tile(1, 2):double())
    end)
  end)

  for _, name in ipairs(inputs.keys(continuous)) do
    it("pass " .. name, function()
      local draw, share_below = table.unpack(continuous[name])
      for _, dtype in ipairs { "float32", "float64" } do
        assert_uniform(
          share_below(draw(wick.zeros({ FAN_OUT, FAN_IN }, { dtype = dtype })):double())
        )
      end
    end)
  end

  it("pass the lowest bits of uniform numbers, in every dtype", function()
    for dtype, bits in pairs { bfloat16 = 8, float16 = 11, float32 = 24, float64 = 53 } do
      local whole = (wick.rand({ N }, { dtype = dtype }):double() * 2 ^ bits):long()
      assert_even((whole & 255) + 1, 256)
    end
  end)

  it("pass the tails of normal numbers", function()
    local edges = inputs.tensor { -3.5, -3, -2.5, -2, 0, 2, 2.5, 3, 3.5 }
    local below = wick.cat { inputs.tensor { 0 }, normal_with(0, 1)(edges), inputs.tensor { 1 } }
    for _, dtype in ipairs { "float32", "float64" } do
      assert_fit(edges:searchsorted(wick.randn({ 5 * N }, { dtype = dtype })), below:diff())
    end
  end)

  it("pass one draw against the next, and one seed against its neighbours", function()
    assert_independent(wick.rand(N), wick.rand(N))
    for _, seed in ipairs { 1, 1 << 32, -1 } do
      wick.manual_seed(0)
      local first = wick.rand(N)
      wick.manual_seed(seed)
      assert_independent(first, wick.rand(N))
    end
  end)

  it("pass randint, over narrow and wide spans", function()
    assert_even(wick.randint(-500, 499, { N }) + 501, 1000)
    assert_even(wick.randint(0, 255, { N }, { dtype = "uint8" }):long() + 1, 256)
    for _, span in ipairs { (1 << 32) - 1, 3 << 32, 3 << 61 } do
      local x = wick.randint(0, span - 1, { N })
      assert_uniform(x:double() / span)
      assert_even(x % 251 + 1, 251)
    end
  end)

  it("pass randperm, in its places and in the orders of four", function()
    local order = wick.randperm(N // 4 * 4)
    local ranks = order:reshape(-1, 4):argsort(2) - 1
    local codes = ranks:matmul(inputs.tensor({ 64, 16, 4, 1 }, "int64"))
    local _, labels = codes:unique { return_inverse = true }
    assert_even(labels, 24)
    local fifth = order:narrow(1, 1, N // 20):double() / N
    assert_independent(fifth, wick.linspace(0, 1, #fifth))
  end)

  it("pass bernoulli and dropout, four neighbours at a time", function()
    local shares, ones = inputs.tensor { 1 }, wick.ones(N, 4)
    for _ = 1, 4 do
      shares = shares:kron(inputs.tensor { 0.7, 0.3 })
    end
    for _, flags in ipairs { (ones * 0.3):bernoulli(), F.dropout(ones, 0.3):eq(0) } do
      assert_fit(flags:long():matmul(inputs.tensor({ 8, 4, 2, 1 }, "int64")) + 1, shares)
    end
  end)

  it("pass multinomial, with replacement and without", function()
    local weights = wick.range(1, 100, { dtype = "float64" })
    assert_fit(weights:multinomial(N, true), weights)
    local few = weights:narrow(1, 1, 5)
    local first, second = table.unpack(few:expand(N, 5):multinomial(2):unbind(2))
    local chances = (few / (few:sum() - few)):outer(few)[wick.eye(5):eq(0)]
    assert_fit((first - 1) * 4 + second - second:gt(first):long(), chances)
  end)

  it("pass orthogonal_, whose elements in three dimensions are uniform", function()
    local corners = {}
    for i = 1, N // 50 do
      corners[i] = init.orthogonal_(wick.zeros(3, 3)):get(1, 1)
    end
    assert_even(parts_of((inputs.tensor(corners) + 1) / 2, 20), 20)
  end)
end)
