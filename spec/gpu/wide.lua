-- The kernels that count in 64 bits, on views of a storage of 4 GiB.

local gpu = require "spec.gpu.gpu"
local wick = require "wick"

local F, SIZE = wick.nn.functional, (1 << 30) + 4096

describe("past 2^30 elements of storage", function()
  local whole = wick.zeros(SIZE)
  whole[{ { -4096, -1 } }] = wick.rand(4096)
  local fits, on_gpu = pcall(whole.to, whole, gpu.name)
  if not fits then
    assert(on_gpu:find "out of memory", on_gpu)
    return pending "needs a larger device"
  end

  for name, f in pairs {
    tanh = wick.tanh,
    sum = wick.sum,
    argmax = wick.argmax,
    softmax = function(x)
      return x:softmax(-1)
    end,
    indexing = function(x)
      return x[wick.tensor({ 2, 1, 2 }, { dtype = "int64", backend = x.backend })]
    end,
    max_pool2d = function(x)
      return F.max_pool2d(x, 2)
    end,
    conv2d = function(x)
      return F.conv2d(x, x[{ {}, {}, { 1, 3 }, { 1, 3 } }])
    end,
  } do
    it(name .. " reaches both ends", function()
      local function ends(x)
        return x:unfold(1, 4096, SIZE - 4096):unflatten(2, { 4, 32, 32 })
      end
      local options = { rtol = 1e-5, atol = 1e-5 }
      wick.testing.assert_close(f(ends(on_gpu)):to "cpu", f(ends(whole)), options)
    end)
  end
end)
