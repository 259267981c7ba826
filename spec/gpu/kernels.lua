-- Each kernel on shapes that take its other paths: many groups of threads, slices, parts and ranks.

local agreement = require "spec.backend.agreement"
local gpu = require "spec.gpu.gpu"
local inputs = require "spec.support.inputs"
local wick = require "wick"

local F, pick = wick.nn.functional, agreement.pick
local ON_GPU, EXACT = { backend = gpu.name }, { rtol = 0, atol = 0, equal_nan = true }
local LAYOUTS = { "contiguous", "transposed", "padded" }

local function X(...)
  return inputs.random({ ... }, "float32", -1, 1)
end

local function assert_same(f, x)
  wick.testing.assert_close(f(x:to(gpu.name)):to "cpu", f(x), EXACT)
end

before_each(function()
  wick.manual_seed(1)
end)

describe("pointwise kernels", function()
  it("broadcast in up to 16 dimensions", function()
    local a, b = {}, {}
    for d = 1, 16 do
      a[d], b[d] = 1 + d % 2, 2 - d % 2
    end
    gpu.assert_agrees("mul", wick.mul, { X(table.unpack(a)), X(table.unpack(b)) })
  end)

  it("reach every element of odd extents", function()
    for _, shape in ipairs { { 255 }, { 257 }, { 7, 11, 13, 17 }, { 3, 65537 } } do
      gpu.assert_agrees("tanh", wick.tanh, { X(table.unpack(shape)) }, pick(LAYOUTS))
    end
  end)

  it("round to the 16-bit floats as the cpu does", function()
    local x = inputs.with_specials(X(4000) * (X(4000) * 30):exp(), 0.05)
    for _, dtype in ipairs { "float16", "bfloat16" } do
      assert_same(function(y)
        return y:to(dtype):float()
      end, x)
    end
  end)
end)

describe("reductions", function()
  local SHAPES = { { 100003 }, { 3, 20011 }, { 20011, 3 }, { 301, 70 }, { 9, 130, 37 }, { 1, 1 } }

  it("take any set of dimensions, of long lines and of many", function()
    for _, shape in ipairs(SHAPES) do
      for _, dims in ipairs { { 1 }, { -1 }, #shape == 3 and { 1, 3 } or nil } do
        for _, name in ipairs { "sum", "mean", "amax" } do
          gpu.assert_agrees(name, function(x)
            return x[name](x, dims)
          end, { X(table.unpack(shape)) }, pick(LAYOUTS))
        end
      end
    end
  end)

  it("find the first of equal extremes, and the first NaN", function()
    for _, shape in ipairs(SHAPES) do
      local x = agreement.whole_numbers(shape, "float32")
      for _, values in ipairs { x, inputs.with_specials(x, 0.001) } do
        assert_same(function(y)
          return wick.cat { y:argmax(1):flatten(), y:argmin(-1):flatten() }
        end, values)
      end
    end
  end)

  it("sum millions of floats accurately", function()
    local total = wick.full({ 3000000 }, 0.1, ON_GPU):sum():item()
    assert.near(3000000 * wick.tensor(0.1):item(), total, 0.3)
  end)
end)

describe("softmax and the norms", function()
  it("take lines of every length, along and across memory", function()
    for _, shape in ipairs { { 70, 1 }, { 70, 5 }, { 33, 65 }, { 3, 1500 }, { 5, 40, 9 } } do
      local width = shape[#shape]
      for _, name in ipairs { "softmax", "log_softmax" } do
        gpu.assert_agrees(name, function(x)
          return x[name](x, 2) + x[name](x, 1)
        end, { X(table.unpack(shape)) * 5 }, pick(LAYOUTS))
      end
      gpu.assert_agrees("norms", function(x, weight, bias)
        return F.layer_norm(x, { width }, weight, bias) + F.rms_norm(x, { width }, weight, 1e-3)
      end, { X(table.unpack(shape)), X(width), X(width) }, pick(LAYOUTS))
    end
  end)
end)

describe("indexing", function()
  it("adds at repeated positions, in few columns and in many", function()
    for _, width in ipairs { 1, 3, 300 } do
      local ids = wick.randint(1, 7, { 500 })
      gpu.assert_agrees("embedding", function(weight)
        return weight[ids:to(weight.backend)]
      end, { X(7, width) }, pick(LAYOUTS))
    end
  end)

  it("stores the last of several values for one position", function()
    local index = wick.randint(1, 5, { 3000, 2 })
    assert_same(function(values)
      return values[{ { 1, 5 } }]:scatter(1, index:to(values.backend), values)
    end, X(3000, 2))
  end)

  it("leaves a very long scatter to the cpu", function()
    local labels = wick.randint(1, 9, { 300000 })
    assert_same(wick.bincount, labels)
    assert.is_true(wick.profile(wick.bincount, labels:to(gpu.name)).on_cpu > 0)
  end)
end)

describe("products", function()
  it("take transposed, padded and broadcast operands", function()
    for _, shapes in ipairs {
      { { 65, 33 }, { 33, 70 } },
      { { 1, 40 }, { 40, 1 } },
      { { 40, 1 }, { 1, 40 } },
      { { 2, 1, 5, 7 }, { 3, 7, 4 } },
      { { 20, 5, 7 }, { 20, 7, 3 } },
      { { 20, 5, 7 }, { 1, 7, 3 } },
    } do
      for _, layout in ipairs(inputs.keys(inputs.layouts)) do
        local tensors = { X(table.unpack(shapes[1])), X(table.unpack(shapes[2])) }
        gpu.assert_agrees("matmul " .. layout, wick.matmul, tensors, layout)
      end
    end
  end)

  it("do not read what their result's memory held", function()
    local a = X(32, 32):to(gpu.name)
    wick.full({ 32, 32 }, 0 / 0, ON_GPU):free()
    assert.is_false(a:matmul(a):isnan():any())
  end)

  it("attend with masks, causally, and over heads that a view has split", function()
    local mask = wick.rand(9, 13):lt(0.7)
    mask[3] = false
    for _, options in ipairs { {}, { is_causal = "lower_right" }, { attn_mask = mask } } do
      gpu.assert_agrees("attention", function(q, k, v)
        local own = { is_causal = options.is_causal }
        own.attn_mask = options.attn_mask and mask:to(q.backend)
        return F.scaled_dot_product_attention(q:transpose(2, 3), k:transpose(2, 3), v, own)
      end, { X(2, 9, 3, 8), X(2, 13, 3, 8), X(2, 3, 13, 5) })
    end
  end)
end)

describe("windows", function()
  it("convolve with any stride, padding, dilation and groups", function()
    for _ = 1, 12 do
      local groups, taps = pick { 1, 1, 2, 3 }, agreement.pair { 1, 2, 3 }
      local options = { groups = groups, stride = agreement.pair { 1, 2, 3 } }
      options.padding, options.dilation = agreement.pair { 0, 1, 2 }, agreement.pair { 1, 2 }
      local width, outputs = pick { 1, 2, 5 }, groups * pick { 1, 4 }
      local images = X(pick { 1, 3 }, groups * width, 9, 11)
      gpu.assert_agrees(agreement.describe(options), function(x, weight, bias)
        return F.conv2d(x, weight, bias, options)
      end, { images, X(outputs, width, taps[1], taps[2]), X(outputs) }, pick(LAYOUTS))
    end
  end)

  it("pool with windows that overlap, or pass the edge", function()
    for _ = 1, 12 do
      local options = { stride = agreement.pair { 1, 2, 3 }, padding = agreement.pair { 0, 1 } }
      options.dilation, options.ceil_mode = agreement.pair { 1, 2 }, pick { false, true }
      local taps = agreement.pair { 2, 3 }
      gpu.assert_agrees(agreement.describe(options), function(x)
        return F.max_pool2d(x, taps, options)
      end, { agreement.whole_numbers({ 2, 5, 9, 11 }, "float32") }, pick(LAYOUTS))
    end
  end)
end)

describe("random draws", function()
  local function both(draw)
    wick.manual_seed(7)
    local expected, state = { draw "cpu", draw "cpu" }, wick.get_rng_state()
    wick.manual_seed(7)
    local actual = { draw(gpu.name):to "cpu", draw(gpu.name):to "cpu" }
    assert.is_true(state:equal(wick.get_rng_state()))
    return actual, expected
  end

  for name, draw in pairs {
    float32 = function(backend)
      return wick.rand({ 1031 }, { backend = backend })
    end,
    float64 = function(backend)
      return wick.rand({ 1031 }, { backend = backend, dtype = "float64" })
    end,
    integers = function(backend)
      return wick.randint(-5, 1000, { 1031 }, { backend = backend })
    end,
    permutations = function(backend)
      return wick.randperm(1031, { backend = backend })
    end,
    dropout = function(backend)
      return F.dropout(wick.ones({ 1031 }, { backend = backend }), 0.3)
    end,
  } do
    it("of " .. name .. " have the cpu's bits", function()
      local actual, expected = both(draw)
      wick.testing.assert_close(actual, expected, EXACT)
    end)
  end

  it("of normal numbers are the cpu's, but for rounding", function()
    local actual, expected = both(function(backend)
      return wick.randn({ 1031 }, { backend = backend })
    end)
    wick.testing.assert_close(actual, expected, { rtol = 0, atol = 3e-6 })
  end)
end)
