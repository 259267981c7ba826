-- Threads take work as they become free. That may change no bit of a result, and their number may
-- change only its rounding. The other specs here compare one thread's results with the reference.

local gradients = require "spec.support.gradients"
local inputs = require "spec.support.inputs"
local wick = require "wick"

local F = wick.nn.functional

-- A function, and shapes that are large enough to give most of 64 threads a share.
-- stylua: ignore
local OPS = {
  pointwise = { function(a, b) return (a * b):tanh() end, { 523, 1009 }, { 1009 } },
  reductions = { function(a) return a:sum(1):mean() + a:softmax(2):amax(2) end, { 523, 1009 } },
  transposition = { function(a) return a.T:contiguous() end, { 1031, 1009 } },
  product = { F.linear, { 211, 199 }, { 223, 199 }, { 223 } },
  ["batch of products"] = { wick.matmul, { 67, 53, 47 }, { 67, 47, 59 } },
  convolution = {
    function(x, weight) return F.conv2d(x, weight, { padding = 1 }) end,
    { 9, 13, 23, 21 }, { 17, 13, 3, 3 },
  },
  ["strided convolution"] = {
    function(x, weight) return F.conv2d(x, weight, { stride = 2 }) end,
    { 5, 9, 41, 43 }, { 53, 9, 3, 3 },
  },
  ["depthwise convolution"] = {
    function(x, weight) return F.conv2d(x, weight, { groups = 33 }) end,
    { 5, 33, 41, 43 }, { 33, 1, 3, 3 },
  },
  pooling = { function(x) return F.max_pool2d(x, 3, 2) end, { 11, 17, 41, 43 } },
  attention = {
    function(q, k, v) return F.scaled_dot_product_attention(q, k, v, { is_causal = true }) end,
    { 67, 65, 9 }, { 67, 65, 9 }, { 67, 65, 17 },
  },
  layer_norm = {
    function(x, weight) return F.layer_norm(x, 131, weight) end,
    { 2099, 131 }, { 131 },
  },
}

describe("at any count of threads", function()
  for _, name in ipairs(inputs.keys(OPS)) do
    it(name .. " gives one thread's values and gradients, with the same bits each time", function()
      wick.manual_seed(9)
      local f, tensors = OPS[name][1], {}
      for i = 2, #OPS[name] do
        tensors[i - 1] = inputs.random(OPS[name][i])
      end
      local weights = inputs.random(f(table.unpack(tensors)).shape)
      local function run()
        return { f(table.unpack(tensors)), table.unpack(gradients.of(f, tensors, weights)) }
      end
      local expected = inputs.with_threads(1, run)
      for _, count in ipairs { 2, 3, 7, 64 } do
        local first, second = inputs.with_threads(count, run), inputs.with_threads(count, run)
        wick.testing.assert_close(first, expected, { rtol = 1e-11, atol = 1e-11 })
        wick.testing.assert_close(second, first, { rtol = 0, atol = 0 })
      end
    end)
  end
end)
