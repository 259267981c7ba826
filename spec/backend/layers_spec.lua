-- The cpu backend's normalizations and activations against the reference, values and gradients, at
-- sizes around their vectors, blocks and threads.

local agreement = require "spec.backend.agreement"
local gradients = require "spec.support.gradients"
local inputs = require "spec.support.inputs"
local wick = require "wick"

local F = wick.nn.functional

describe("on the cpu backend", function()
  before_each(function()
    wick.manual_seed(1)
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
      -- Around a group of 8 rows, and where rows are so long that a group has 7, 2 or 1.
      { 7, 15 },
      { 8, 16 },
      { 9, 31 },
      { 17, 32 },
      { 9, 256 },
      { 8, 257 },
      { 3, 1024 },
      { 2, 1025 },
    } do
      agreement.assert_close("layer_norm", function(x, weight, bias)
        return F.layer_norm(x, shape[2], weight, bias)
      end, shape, { shape[2] }, { shape[2] })
      agreement.assert_close("rms_norm", function(x, weight)
        return F.rms_norm(x, shape[2], weight)
      end, shape, { shape[2] })
    end
  end)

  it("batch_norm agrees", function()
    for _, shape in ipairs { { 33, 1 }, { 5, 7, 3 }, { 31, 16 }, { 8, 17, 17, 16 } } do
      for _, is_training in ipairs { true, false } do
        agreement.assert_close("batch_norm", function(x, weight, bias)
          local mean, variance = weight:detach() / 2, bias:detach() + 2
          return F.batch_norm(x, mean, variance, weight, bias, is_training) + variance:sum()
        end, shape, { shape[2] }, { shape[2] })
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
