-- The cpu backend's kernels for layers against the reference, values and gradients, at sizes around
-- their vectors, blocks and threads.

local gradients = require "spec.support.gradients"
local inputs = require "spec.support.inputs"
local wick = require "wick"

local F = wick.nn.functional

local TOLERANCE = { float32 = 1e-4, float64 = 1e-12 }

local function pick(list)
  return list[wick.randint(1, #list, {}):item()]
end

local function assert_agree(what, f, ...)
  for _, dtype in ipairs { "float32", "float64" } do
    local tensors = {}
    for i, shape in ipairs { ... } do
      tensors[i] = inputs.random(shape, dtype, -1, 1)
    end
    local weights = inputs.random(f(table.unpack(tensors)).shape, dtype, -1, 1)
    local layout = pick { "contiguous", "contiguous", "transposed", "padded" }
    inputs.assert_backends_agree(
      function(...)
        return f(...), table.unpack(gradients.of(f, { ... }, weights))
      end,
      tensors,
      { what = what, tolerance = TOLERANCE[dtype], threads = { 1, 3 }, layout = layout }
    )
  end
end

local function describe_options(options)
  local parts = {}
  for _, key in ipairs(inputs.keys(options)) do
    local value = options[key]
    parts[#parts + 1] = key
      .. "="
      .. (type(value) == "table" and table.concat(value, "x") or tostring(value))
  end
  return table.concat(parts, " ")
end

local function pair(choices)
  return { pick(choices), pick(choices) }
end

describe("on the cpu backend", function()
  before_each(function()
    wick.manual_seed(1)
  end)

  it("convolution agrees for every stride, padding, dilation and grouping", function()
    for _ = 1, 40 do
      local options = { stride = pair { 1, 1, 2, 3 }, padding = pair { 0, 1, 3 } }
      options.dilation, options.groups = pair { 1, 1, 2 }, pick { 1, 1, 2, 3 }
      local from, to, size = pick { 1, 3, 8, 17 }, pick { 1, 2, 9, 16 }, pair { 1, 2, 3 }
      assert_agree(
        describe_options(options),
        function(x, weight, bias)
          return F.conv2d(x, weight, bias, options)
        end,
        { pick { 1, 2 }, from * options.groups, pick { 5, 6 }, pick { 5, 9 } },
        { to * options.groups, from, size[1], size[2] },
        { to * options.groups }
      )
    end
  end)

  it("convolution agrees across blocks of windows, and bands of one image", function()
    for _, case in ipairs { { 1, 12, 20, 1 }, { 1, 7, 33, 2 }, { 5, 2, 65, 1 }, { 1, 31, 5, 1 } } do
      local batch, from, to, stride = table.unpack(case)
      assert_agree("conv2d", function(x, weight)
        return F.conv2d(x, weight, { padding = 1, stride = stride })
      end, { batch, from, batch == 1 and 27 or 9, 19 }, { to, from, 3, 3 })
    end
  end)

  it("convolution agrees with a filter for each channel", function()
    for _, channels in ipairs { 2, 8, 15, 16, 17, 33 } do
      assert_agree("depthwise", function(x, weight, bias)
        return F.conv2d(x, weight, bias, { padding = 1, groups = channels, stride = { 1, 2 } })
      end, { channels % 2 + 1, channels, 31, 33 }, { channels, 1, 3, 3 }, { channels })
    end
  end)

  it("max-pooling agrees", function()
    for _, channels in ipairs { 1, 3, 4, 7, 8, 9, 16, 17, 33 } do
      local options =
        { stride = pair { 1, 2, 3 }, padding = pair { 0, 1 }, dilation = pair { 1, 2 } }
      options.kernel_size, options.ceil_mode = pair { 2, 3 }, pick { true, false }
      assert_agree(describe_options(options), function(x)
        return F.max_pool2d(x:mul(3):round():detach() + x - x:detach(), options)
      end, { 4, channels, channels == 33 and 30 or 7, channels == 33 and 20 or 6 })
    end
  end)

  it("the normalizations of rows agree", function()
    for _, shape in ipairs {
      { 33, 7 },
      { 2, 8 },
      { 3, 17 },
      { 65, 33 },
      { 2, 513 },
      { 3, 4100 },
      { 130, 300 },
    } do
      assert_agree("layer_norm", function(x, weight, bias)
        return F.layer_norm(x, shape[2], weight, bias)
      end, shape, { shape[2] }, { shape[2] })
      assert_agree("rms_norm", function(x, weight)
        return F.rms_norm(x, shape[2], weight)
      end, shape, { shape[2] })
    end
  end)

  it("batch_norm agrees", function()
    for _, shape in ipairs { { 33, 1 }, { 5, 7, 3 }, { 31, 16 }, { 8, 17, 17, 16 } } do
      for _, is_training in ipairs { true, false } do
        assert_agree("batch_norm", function(x, weight, bias)
          local mean, variance = weight:detach() / 2, bias:detach() + 2
          return F.batch_norm(x, mean, variance, weight, bias, is_training) + variance:sum()
        end, shape, { shape[2] }, { shape[2] })
      end
    end
  end)

  it("attention agrees across blocks of queries, with every kind of mask", function()
    for _, lengths in ipairs { { 1, 40 }, { 32, 32 }, { 33, 65 }, { 70, 31 }, { 97, 257 }, { 3, 1 } } do
      local queries, keys = table.unpack(lengths)
      local mask = wick.rand(2, 1, queries, keys):lt(0.3)
      for _, causality in ipairs { false, "upper_left", "lower_right" } do
        local width, is_masked = pick { 1, 8, 17 }, pick { true, false }
        assert_agree(
          ("%d by %d, %s"):format(queries, keys, causality),
          function(q, k, v)
            return F.scaled_dot_product_attention(
              q,
              k,
              v,
              is_masked and mask:to(q.backend) or nil,
              0,
              causality
            )
          end,
          { 2, 2, queries, width },
          { 2, pick { 1, 2 }, keys, width },
          { 2, 2, keys, pick { 1, 9, 16 } }
        )
      end
    end
  end)

  it("the smooth activations and their slopes keep their precision, far into the tails", function()
    local x = wick.cat { wick.linspace(-12, 12, 20001), wick.tensor { -1e30, -1e-30, 1e-30, 1e10 } }
    for name, f in pairs {
      gelu = F.gelu,
      silu = F.silu,
      gelu_tanh = function(v)
        return F.gelu(v, { approximate = "tanh" })
      end,
    } do
      local exact = x:double():to "reference"
      local want, got = f(exact):to "cpu", f(x:to "cpu")
      -- Rounding the exponent costs in proportion to its size.
      local allowed = want:abs() * 4e-7 * (1 + (want / exact:to "cpu"):clamp(1e-300):log():abs())
        + 1e-37
      assert.is_true((got - want):abs():le(allowed):all(), name)
      local slope = gradients.of(f, { x:narrow(1, 1, 20001):to "cpu" })[1]
      inputs.assert_match(
        gradients.of(f, { exact:narrow(1, 1, 20001) })[1]:float(),
        slope,
        2e-6,
        name
      )
    end
  end)
end)
