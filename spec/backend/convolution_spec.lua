-- The convolutions of `cpu` and both their gradients, on each side of every choice that they make.

local agreement = require "spec.backend.agreement"
local gradients = require "spec.support.gradients"
local inputs = require "spec.support.inputs"
local wick = require "wick"

local F = wick.nn.functional
local pair, pick, whole_numbers = agreement.pair, agreement.pick, agreement.whole_numbers

local THREADS = { 1, 2, 3, 7, 64 }

-- The shapes of the images and the weight, and options. Without a padding of its own, a case runs
-- with none, which reads the images in place, and with 1, which copies their footprints.
local CASES = {
  ["in blocks of whole images"] = {
    { { 23, 3, 10, 10 }, { 5, 3, 3, 3 } },
    { { 3, 2, 16, 32 }, { 3, 2, 1, 1 } },
  },
  ["in blocks of rows"] = {
    { { 2, 3, 37, 41 }, { 5, 3, 3, 2 } },
    { { 1, 2, 71, 67 }, { 3, 2, 3, 3 }, stride = 2 },
    { { 1, 130, 19, 17 }, { 2, 130, 2, 2 } },
  },
  ["in parts of a row"] = {
    { { 1, 2, 1, 1024 }, { 3, 2, 1, 1 } },
    { { 2, 2, 3, 1027 }, { 3, 2, 2, 3 } },
    { { 1, 1, 2, 2055 }, { 2, 1, 2, 3 }, stride = 2, dilation = { 1, 2 } },
  },
  ["with gaps so wide that an axis is unfolded"] = {
    { { 2, 3, 47, 9 }, { 4, 3, 2, 3 }, stride = { 7, 1 } },
    { { 2, 3, 9, 47 }, { 4, 3, 3, 2 }, stride = { 1, 7 } },
    { { 2, 3, 23, 24 }, { 4, 3, 2, 2 }, dilation = 21 },
    { { 1, 1, 101, 103 }, { 2, 1, 1, 1 }, stride = 3 },
    { { 1, 1, 1, 5141 }, { 2, 1, 1, 2 }, stride = 5 },
  },
  ["in slices of the filters"] = {
    { { 1, 16, 6, 6 }, { 127, 16, 3, 3 }, padding = 1 },
    { { 1, 16, 6, 6 }, { 128, 16, 3, 3 }, padding = 1 },
    { { 1, 16, 7, 8 }, { 193, 16, 3, 3 } },
    { { 1, 33, 6, 6 }, { 201, 11, 3, 3 }, padding = 1, groups = 3 },
  },
  ["with patches around the depth of a product"] = {
    { { 1, 128, 3, 5 }, { 7, 128, 2, 2 } },
    { { 1, 57, 4, 5 }, { 65, 57, 3, 3 } },
  },
  ["with a copy of the weight's gradient for each thread, or for several"] = {
    { { 5, 6, 20, 21 }, { 9, 6, 3, 3 } },
    { { 3, 8, 11, 9 }, { 50, 8, 3, 4 }, padding = 1 },
    { { 3, 8, 17, 19 }, { 18, 4, 3, 3 }, groups = 2 },
  },
  ["where the images' gradient is a reversed convolution, or just is not"] = {
    { { 2, 11, 7, 9 }, { 5, 11, 3, 3 }, padding = 1 },
    { { 2, 12, 7, 9 }, { 5, 12, 3, 3 }, padding = 1 },
    { { 1, 13, 20, 21 }, { 7, 13, 3, 2 } },
    { { 2, 17, 6, 7 }, { 3, 17, 3, 2 }, padding = 3 },
    { { 2, 17, 6, 7 }, { 3, 17, 2, 3 }, padding = { 4, 1 } },
    { { 2, 26, 9, 8 }, { 6, 13, 3, 2 }, padding = 2, dilation = { 2, 3 }, groups = 2 },
    { { 1, 130, 5, 5 }, { 17, 130, 3, 3 }, padding = 1 },
  },
  ["where that gradient is scattered, by blocks of windows and bands of rows"] = {
    { { 1, 3, 30, 32 }, { 4, 3, 2, 2 }, stride = 2 },
    { { 1, 40, 21, 23 }, { 8, 40, 3, 3 }, stride = 2 },
    { { 3, 6, 23, 25 }, { 32, 3, 5, 3 }, stride = { 3, 1 }, dilation = 2, groups = 2 },
    { { 1, 9, 2, 301 }, { 33, 9, 2, 3 } },
  },
  ["with filters for single channels"] = {
    { { 1, 3, 1, 129 }, { 3, 1, 1, 3 }, groups = 3 },
    { { 1, 4, 10, 18 }, { 4, 1, 3, 3 }, groups = 4 },
    { { 2, 35, 21, 23 }, { 35, 1, 3, 3 }, groups = 35, dilation = { 2, 1 } },
    { { 2, 5, 7, 9 }, { 10, 1, 3, 3 }, groups = 5 },
  },
}

local function check(name, images, weight, options)
  local outputs = name == "conv2d" and weight[1] or weight[2] * (options.groups or 1)
  local what = ("%s by %s, %s"):format(
    table.concat(images, "x"),
    table.concat(weight, "x"),
    agreement.describe(options)
  )
  agreement.assert_exact(what, function(x, filters, bias)
    return F[name](x, filters, bias, options)
  end, { whole_numbers(images), whole_numbers(weight), whole_numbers { outputs } }, THREADS)
end

describe("convolution on the cpu backend", function()
  before_each(function()
    wick.manual_seed(1)
  end)

  it("agrees for every stride, padding, dilation and grouping", function()
    for _ = 1, 40 do
      local options = { stride = pair { 1, 1, 2, 3 }, padding = pair { 0, 1, 3 } }
      options.dilation, options.groups = pair { 1, 1, 2 }, pick { 1, 1, 2, 3 }
      local from, to, size = pick { 1, 3, 8, 17 }, pick { 1, 2, 9, 16 }, pair { 1, 2, 3 }
      agreement.assert_close(
        agreement.describe(options),
        function(x, weight, bias)
          return F.conv2d(x, weight, bias, options)
        end,
        { pick { 1, 2 }, from * options.groups, pick { 5, 6 }, pick { 5, 9 } },
        { to * options.groups, from, size[1], size[2] },
        { to * options.groups }
      )
    end
  end)

  it("agrees across blocks of windows, and bands of one image", function()
    for _, case in ipairs { { 1, 12, 20, 1 }, { 1, 7, 33, 2 }, { 5, 2, 65, 1 }, { 1, 31, 5, 1 } } do
      local batch, from, to, stride = table.unpack(case)
      agreement.assert_close("conv2d", function(x, weight)
        return F.conv2d(x, weight, { padding = 1, stride = stride })
      end, { batch, from, batch == 1 and 27 or 9, 19 }, { to, from, 3, 3 })
    end
  end)

  it("agrees with a filter for each channel", function()
    for _, channels in ipairs { 2, 8, 15, 16, 17, 33 } do
      agreement.assert_close("depthwise", function(x, weight, bias)
        return F.conv2d(x, weight, bias, { padding = 1, groups = channels, stride = { 1, 2 } })
      end, { channels % 2 + 1, channels, 31, 33 }, { channels, 1, 3, 3 }, { channels })
    end
  end)

  for _, title in ipairs(inputs.keys(CASES)) do
    it("agrees " .. title, function()
      for _, case in ipairs(CASES[title]) do
        for _, padding in ipairs(case.padding and { case.padding } or { 0, 1 }) do
          local options = { stride = case.stride, dilation = case.dilation, groups = case.groups }
          options.padding = padding
          check("conv2d", case[1], case[2], options)
        end
      end
    end)
  end

  it("agrees when it is transposed, with output past the last window", function()
    for _, outputs in ipairs { 3, 13 } do
      for _, options in ipairs {
        { stride = { 2, 3 }, output_padding = { 1, 2 } },
        { dilation = 2, padding = 3, output_padding = 1, groups = 2 },
      } do
        check("conv_transpose2d", { 2, 6, 9, 11 }, { 6, outputs, 3, 3 }, options)
      end
    end
  end)

  it("agrees on the pixels that a value which is not finite reaches", function()
    local options = { { padding = 1 }, { padding = 1, stride = 2 }, { padding = 1, groups = 13 } }
    for _, given in ipairs(options) do
      local function convolve(x, weight)
        return F.conv2d(x, weight, given)
      end
      local shapes = { { 1, 13, 6, 6 }, { 13, 13 // (given.groups or 1), 3, 3 } }
      shapes[3] = convolve(wick.ones(shapes[1]), wick.ones(shapes[2])).shape
      for spoiled = 1, 3 do
        local tensors =
          { inputs.random(shapes[1]), inputs.random(shapes[2]), inputs.random(shapes[3]) }
        tensors[spoiled][{ 1, 1, 1, 1 }] = math.huge
        inputs.assert_backends_agree(function(x, weight, grad)
          return convolve(x, weight), table.unpack(gradients.of(convolve, { x, weight }, grad))
        end, tensors, { what = agreement.describe(given), tolerance = 1e-12 })
      end
    end
  end)
end)
