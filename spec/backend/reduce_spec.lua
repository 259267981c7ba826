-- The kernels of `cpu` that work along dimensions.

local gradients = require "spec.support.gradients"
local inputs = require "spec.support.inputs"
local support = require "spec.support"
local wick = require "wick"

local agree = inputs.assert_backends_agree

-- Every order of summing these gives one result, so that the backends must match exactly.
local function whole_numbers(shape, dtype)
  return wick.randint(dtype == "uint8" and 0 or -99, 99, shape):to(dtype)
end

local function signs(x)
  return x:lt(0):to(x.dtype) * -2 + 1
end

local exact = {
  sums = function(x, dim)
    return x:sum(dim), x:sum(), x:count_nonzero(dim), x:any(dim), x:all(dim), x:cumsum(dim)
  end,
  products = function(x, dim)
    x = x.dtype == "bool" and x or signs(x)
    return x:prod(dim), x:prod(), x:cumprod(dim)
  end,
  extremes = function(x, dim)
    return x:amax(dim), x:amin(dim), x:argmax(dim), x:argmin(dim), x:max(), x:argmin()
  end,
  orders = function(x, dim)
    local values, positions = x:topk(math.min(5, x:size(dim)), dim)
    return values, positions, x:argsort(dim), x:argsort(dim, true), x:median(dim)
  end,
}

local rounded = {
  moments = function(x, dim)
    return x:mean(dim), x:var(dim), x:logsumexp(dim)
  end,
  softmaxes = function(x, dim)
    return x:softmax(dim) * x:size(dim), x:log_softmax(dim)
  end,
}

local function check(ops, x, dim, options)
  for _, name in ipairs(inputs.keys(ops)) do
    options.what = ("%s along %d"):format(name, dim)
    options.tolerance = ops == exact and 0 or nil
    agree(function(placed)
      return ops[name](placed, dim)
    end, { x }, options)
  end
end

describe("kernels along a dimension", function()
  before_each(function()
    wick.manual_seed(5)
  end)

  for _, dtype in ipairs { "float32", "float64", "float16", "int64", "int8", "uint8", "bool" } do
    it("agree in " .. dtype .. " at the ends of vectors and tiles", function()
      for _, length in ipairs { table.unpack(inputs.lengths, 2) } do
        for dim = 1, 2 do
          local x = whole_numbers({ 3, length }, dtype)
          check(exact, x, dim, {})
          check(exact, x, dim, { layout = length % 2 == 0 and "strided" or "transposed" })
          if x:is_floating_point() then
            check(exact, inputs.with_specials(x, 1 / length), dim, {})
          end
        end
      end
    end)
  end

  for _, dtype in ipairs { "float32", "float64" } do
    it("agree in " .. dtype .. " on results that are rounded", function()
      for _, length in ipairs(inputs.lengths) do
        for dim = 1, 2 do
          local x = inputs.random({ 3, length }, dtype)
          check(rounded, x, dim, {})
          check(rounded, inputs.with_specials(x, 1 / (length + 1)), dim, { layout = "padded" })
          agree(function(placed)
            local function both(v)
              return v:softmax(dim) * v:log_softmax(dim) + (v / 4):cumprod(dim)
            end
            return gradients.of(both, { placed })[1]
          end, { x }, { what = "gradients" })
        end
      end
    end)

    it("take a softmax of " .. dtype .. " far from 0, at any length", function()
      for _, length in ipairs { table.unpack(inputs.lengths, 2) } do
        local x = inputs.random({ 2, length }, dtype)
          + inputs.tensor({ { -1000 }, { 1000 } }, dtype)
        check({ softmaxes = rounded.softmaxes }, x, 2, {})
      end
    end)

    it("search " .. dtype .. " alike among ties, NaN and infinities", function()
      for _, length in ipairs { 1, 2, 7, 64, 65 } do
        local function draw(count)
          return inputs.with_specials(inputs.random({ 2, count }, dtype):round(), 0.4)
        end
        agree(function(sorted, values)
          return sorted:searchsorted(values), sorted:searchsorted(values, { right = true })
        end, { draw(length):sort(), draw(43) }, { what = "searchsorted" })
      end
    end)

    it("find a NaN or an extreme of " .. dtype .. " at any position", function()
      for _, length in ipairs { 7, 37, 67 } do
        local positions = wick.range(1, length, { dtype = "int64" })
        for _, value in ipairs { 0 / 0, math.huge } do
          local x = wick.rand({ length, length }, { dtype = dtype, backend = "cpu" })
          x:diagonal():fill_(value)
          for dim = 1, 2 do
            support.assert_close(x:diagonal(), x:amax(dim), 0)
            support.assert_close(-x:diagonal(), (-x):amin(dim), 0)
            support.assert_close(positions, x:argmax(dim), 0)
            support.assert_close(positions, (-x):argmin(dim), 0)
          end
        end
      end
    end)
  end

  for _, case in ipairs {
    { "float32", { 200003 }, 1, "contiguous" },
    { "float32", { 67, 3001 }, 1, "contiguous" },
    { "float32", { 40003, 5 }, 1, "contiguous" },
    { "float32", { 40003, 5 }, 2, "contiguous" },
    { "float64", { 389, 517 }, 2, "padded" },
    { "int32", { 7, 1201, 17 }, 2, "transposed" },
  } do
    local dtype, shape, dim, layout = table.unpack(case)
    it(("agree when threads share [%s] along %d"):format(table.concat(shape, ", "), dim), function()
      local x = whole_numbers(shape, dtype)
      agree(function(v)
        return v:sum(dim), v:sum(), v:amin(dim), v:argmax(dim), v:cumsum(dim)
      end, { x }, { what = "totals", layout = layout, threads = { 1, 2, 3 }, tolerance = 0 })
    end)
  end

  it("agree when threads share lines to sort or normalize", function()
    for dim = 1, 2 do
      local options = { threads = { 1, 2, 3 } }
      check(exact, whole_numbers({ 47, 301 }, "float32"), dim, options)
      check(rounded, inputs.random({ 47, 301 }, "float32"), dim, options)
    end
  end)

  it("agree over every set of dimensions", function()
    local x = whole_numbers({ 3, 17, 2, 19 }, "float32")
    for set = 1, 15 do
      local dims = {}
      for d = 1, 4 do
        dims[#dims + 1] = set >> d - 1 & 1 == 1 and d or nil
      end
      for _, layout in ipairs(inputs.keys(inputs.layouts)) do
        agree(function(v)
          return v:sum(dims), v:amax(dims, true), signs(v):prod(dims)
        end, { x }, { what = table.concat(dims, ", "), layout = layout, tolerance = 0 })
      end
    end
  end)
end)

describe("float32 at length", function()
  local N = 1 << 20
  local tenth = wick.tensor(0.1):item()

  local function assert_relative(expected, actual)
    support.assert_close(wick.ones_like(actual), actual:double() / expected, 2e-7)
  end

  for _, case in ipairs {
    { { 2 * N }, 1 },
    { { N, 2 }, 1 },
    { { 2, N }, 2 },
    { { N >> 4, 33 }, 1 },
  } do
    local shape, dim = table.unpack(case)
    local n = shape[dim]
    it(("sums [%s] accurately along %d"):format(table.concat(shape, ", "), dim), function()
      local x = wick.full(shape, 0.1, { backend = "cpu" })
      for threads = 1, 3 do
        inputs.with_threads(threads, function()
          assert_relative(n * tenth, x:sum(dim))
          assert_relative(tenth, x:mean(dim))
        end)
      end
      assert_relative(n * tenth, x:cumsum(dim):select(dim, -1))
    end)

    it(("finds a small spread far from 0 in [%s]"):format(table.concat(shape, ", ")), function()
      local x = wick.full(shape, 10000, { backend = "cpu" })
      x:narrow(dim, 1, n // 2):fill_(10000.125)
      assert_relative(0.0625 ^ 2 * n / (n - 1), x:var(dim))
      assert_relative(0.0625, x:std(dim, { correction = 0 }))
    end)
  end

  it("counts past 2^24, where adding 1 in float32 stalls", function()
    local count = (1 << 24) + 1024
    assert.equal(count, wick.ones({ 1 }, { backend = "cpu" }):expand(count):sum():item())
  end)

  it("sums accurately on the reference backend too", function()
    assert_relative(200000 * tenth, wick.full({ 200000, 2 }, 0.1, { backend = "reference" }):sum(1))
  end)

  it("sums 16-bit floats in a wider type", function()
    for _, dtype in ipairs { "float16", "bfloat16" } do
      assert.same({ 8192, 8192 }, wick.ones({ 8192, 2 }, { dtype = dtype }):sum(1):totable())
    end
  end)
end)
