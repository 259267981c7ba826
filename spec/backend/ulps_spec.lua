-- The vector functions of `cpu`, against the C library's that `reference` calls in float64.

local inputs = require "spec.support.inputs"
local wick = require "wick"

-- The limits are those that SLEEF documents for its functions, and our own for exp, tanh, erf and
-- sigmoid in float32. In float64 they also allow for the error of the yardstick.
local formats = {
  float32 = {
    precision = 24,
    least = 2 ^ -149,
    greatest = (2 - 2 ^ -23) * 2 ^ 127,
    lgamma_floor = 1e-8,
    limits = {
      default = 1.001,
      sqrt = 0.5,
      reciprocal = 0.5,
      rsqrt = 1.5,
      erfc = 1.5,
      sin = 3.5,
      cos = 3.5,
      exp = 1.5,
      tanh = 2,
      erf = 2,
      sigmoid = 3,
    },
  },
  float64 = {
    precision = 53,
    least = 2 ^ -1074,
    greatest = (2 - 2 ^ -52) * 2 ^ 1023,
    lgamma_floor = 1e-15,
    limits = {
      default = 2,
      sqrt = 0,
      reciprocal = 0,
      rsqrt = 0,
      erfc = 4,
      sin = 4,
      cos = 4,
      sigmoid = 3,
    },
  },
}

local names = [[exp exp2 expm1 log log2 log10 log1p sqrt rsqrt reciprocal sin cos tan asin acos atan
  sinh cosh tanh asinh acosh atanh sigmoid erf erfc lgamma digamma]]

-- Where a result overflows, underflows or saturates, or a kernel changes its formula.
local edges = {
  0,
  0.25829,
  0.60486,
  0.9,
  1,
  2,
  4,
  9,
  10,
  17,
  20,
  27,
  87.33654,
  88.72284,
  89,
  89.41599,
  103.97208,
  104,
  126,
  128,
  149,
  150,
  708.39642,
  709.782712,
  710.47586,
  745.13322,
  1024,
  1074,
  4.06e36,
  2.558e305,
  math.pi,
  math.pi / 2,
}

--- Numbers of every exponent, the ordinary range densely, and the edges.
local function samples(dtype)
  local format = formats[dtype]
  local halves = wick.randint(-2 ^ 31, 2 ^ 31 - 1, { 12000 }, { dtype = "int32" })
  local near_edges = inputs.tensor(edges):outer(wick.linspace(1 - 1e-6, 1 + 1e-6, 21):double())
  local x = wick.cat {
    wick.frombytes(halves:tobytes(), dtype),
    inputs.random({ 2000 }, dtype, 0, 1),
    inputs.random({ 2000 }, dtype, 0, 10),
    inputs.random({ 1000 }, dtype, 0, 110),
    inputs.random({ 500 }, dtype, 0, 750),
    near_edges:flatten():to(dtype),
    inputs.tensor({ format.least, 9 * format.least, format.greatest, math.huge, 0 / 0 }, dtype),
  }
  return wick.cat { x, -x }
end

--- The error in units in the last place. Infinity counts as the number after the greatest.
local function ulps(got, exact, format)
  if got == exact or got ~= got and exact ~= exact then
    return 0
  elseif got ~= got or exact ~= exact or math.abs(exact) == math.huge then
    return math.huge
  elseif math.abs(got) == math.huge then
    return got * exact > 0 and math.abs(exact) >= format.greatest and 0 or math.huge
  end
  local exponent = (string.unpack("<i8", string.pack("<d", exact)) >> 52 & 0x7ff) - 1023
  return math.abs(got - exact) / math.max(2.0 ^ (exponent + 1 - format.precision), format.least)
end

local function assert_within(limit, name, dtype, ...)
  local wide, narrow = {}, {}
  for i, x in ipairs { ... } do
    wide[i], narrow[i] = x:double():to "reference", x:to "cpu"
  end
  local exact = wick[name](table.unpack(wide)):totable()
  local got = wick[name](table.unpack(narrow)):totable()
  local worst, at = 0, 1
  for i = 1, #exact do
    local distance = ulps(got[i], exact[i], formats[dtype])
    -- Near its negative roots, lgamma has only an absolute bound.
    local is_excused = name == "lgamma"
      and wide[1]:get(i) < 0
      and math.abs(got[i] - exact[i]) <= formats[dtype].lgamma_floor
    if distance > worst and not is_excused then
      worst, at = distance, i
    end
  end
  local arguments = {}
  for i, x in ipairs(wide) do
    arguments[i] = ("%.17g"):format(x:get(at))
  end
  local call = ("%s(%s)"):format(name, table.concat(arguments, ", "))
  assert(worst <= limit, ("%s = %.17g, not %.17g: %g ulps"):format(call, got[at], exact[at], worst))
end

for _, dtype in ipairs { "float32", "float64" } do
  describe("over the whole range of " .. dtype, function()
    local limits = formats[dtype].limits
    local x

    lazy_setup(function()
      wick.manual_seed(2)
      x = samples(dtype)
    end)

    for name in names:gmatch "%S+" do
      local limit = limits[name] or limits.default
      it(("%s is within %g ulps"):format(name, limit), function()
        assert_within(limit, name, dtype, x)
      end)
    end

    for _, name in ipairs { "pow", "atan2", "hypot", "div", "remainder" } do
      local limit = limits[name] or limits.default
      it(("%s is within %g ulps"):format(name, limit), function()
        assert_within(limit, name, dtype, x, x[wick.randperm(#x)])
      end)
    end

    it("odd functions keep the sign of zero", function()
      local zeros = inputs.tensor({ 0.0, -0.0 }, dtype):to "cpu"
      for name in ("sin tan asin atan sinh tanh asinh atanh erf expm1 log1p sqrt"):gmatch "%S+" do
        assert.equal(zeros:tobytes(), wick[name](zeros):tobytes(), name)
      end
    end)
  end)
end
