-- The max-pooling of `cpu` and its gradient. Whole numbers make ties in most windows.

local agreement = require "spec.backend.agreement"
local inputs = require "spec.support.inputs"
local wick = require "wick"

local F = wick.nn.functional
local pair, pick, whole_numbers = agreement.pair, agreement.pick, agreement.whole_numbers

-- Where windows are tiles, a gradient is written once for each pixel. Otherwise it is summed.
local WINDOWS = {
  { kernel_size = 2 },
  { kernel_size = { 3, 4 } },
  { kernel_size = { 1, 5 }, ceil_mode = true },
  { kernel_size = 3, padding = 1 },
  { kernel_size = { 4, 2 }, padding = { 2, 1 }, ceil_mode = true },
  { kernel_size = 2, dilation = { 1, 2 } },
  { kernel_size = 2, dilation = { 2, 1 } },
  { kernel_size = 3, stride = { 3, 2 } },
  { kernel_size = 2, stride = { 1, 2 } },
  { kernel_size = 2, stride = 3 },
}

local function check(x, options, threads)
  local what = table.concat(x.shape, "x") .. ", " .. agreement.describe(options)
  agreement.assert_exact(what, function(images)
    return F.max_pool2d(images, options)
  end, { x }, threads or { 1 })
end

describe("max-pooling on the cpu backend", function()
  before_each(function()
    wick.manual_seed(1)
  end)

  it("agrees for every stride, padding and dilation", function()
    for _, channels in ipairs { 1, 3, 4, 7, 8, 9, 16, 17, 33 } do
      local options =
        { stride = pair { 1, 2, 3 }, padding = pair { 0, 1 }, dilation = pair { 1, 2 } }
      options.kernel_size, options.ceil_mode = pair { 2, 3 }, pick { true, false }
      agreement.assert_close(agreement.describe(options), function(x)
        return F.max_pool2d(x:mul(3):round():detach() + x - x:detach(), options)
      end, { 4, channels, channels == 33 and 30 or 7, channels == 33 and 20 or 6 })
    end
  end)

  it("agrees by tiles or not, with pixels left over, around each width of a vector", function()
    for _, channels in ipairs { 1, 2, 3, 4, 5, 7, 8, 9, 15, 16, 17, 31, 33 } do
      for _, options in ipairs(WINDOWS) do
        check(whole_numbers { 2, channels, 5 + channels % 3, 7 }, options)
      end
    end
  end)

  it("agrees on NaN and infinities, and where all of a window is -inf", function()
    for _, options in ipairs(WINDOWS) do
      check(inputs.with_specials(whole_numbers { 1, 17, 5, 7 }, 0.5), options)
      check(wick.full({ 1, 17, 5, 7 }, -math.huge, { dtype = "float64" }), options)
    end
  end)

  it("agrees where threads share the windows of an image", function()
    for _, stride in ipairs { 3, 2 } do
      check(whole_numbers { 7, 17, 31, 29 }, { kernel_size = 3, stride = stride }, { 2, 3, 7 })
    end
  end)
end)
