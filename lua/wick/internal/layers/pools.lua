--- The pools, of signals (rank 1) and of images (rank 2).

local F = require "wick.nn.functional"
local check = require "wick.internal.check"
local define = require "wick.internal.layers.define"

local CEIL_MODE = { "ceil_mode", check.boolean, default = false }

--- Without a stride, the windows lie side by side.
---@param name string
---@param fn function
---@param rank integer
---@param ... wick.internal.LayerParam Those after the padding.
---@return wick.nn.Module
local function pool_class(name, fn, rank, ...)
  local counts = define.one_or_list(check.count, rank)
  return define.function_layer(name, fn, {
    { "kernel_size", counts },
    { "stride", counts, optional = true },
    { "padding", define.one_or_list(check.size, rank), default = 0 },
    ...,
  }, function(self)
    self.stride = self.stride or self.kernel_size
  end)
end

local pools = {}

---@help wick.nn.MaxPool1d
--- `F.max_pool1d` as a layer: the largest value in each window of `kernel_size` along signals.
--- Windows are `stride` apart, by default side by side.
--- > nn.MaxPool1d(2)(wick.tensor { { { 1, 5, 4, 2 } } })

---@help wick.nn.MaxPool2d
--- `F.max_pool2d` as a layer: the largest value in each window of `kernel_size` over images.
--- Windows are `stride` apart, by default side by side.
--- > table.unpack(nn.MaxPool2d(2)(wick.ones(2, 3, 28, 28)).shape)

---@help wick.nn.AvgPool1d
--- `F.avg_pool1d` as a layer: the mean of each window of `kernel_size` along signals. Windows are
--- `stride` apart, by default side by side.
--- > nn.AvgPool1d(2)(wick.tensor { { { 1, 5, 4, 2 } } })

---@help wick.nn.AvgPool2d
--- `F.avg_pool2d` as a layer: the mean of each window of `kernel_size` over images. Windows are
--- `stride` apart, by default side by side.
--- > table.unpack(nn.AvgPool2d(2)(wick.ones(2, 3, 28, 28)).shape)

---@help wick.nn.AdaptiveAvgPool1d
--- Averages signals of any length to the length `output_size`.
--- > nn.AdaptiveAvgPool1d(2)(wick.range(1, 8):reshape(1, 1, 8))

---@help wick.nn.AdaptiveAvgPool2d
--- Averages images of any size to the height and width `output_size`.
--- > table.unpack(nn.AdaptiveAvgPool2d(1)(wick.ones(2, 3, 28, 20)).shape)

for rank = 1, 2 do
  local max, average, adaptive = "MaxPool", "AvgPool", "AdaptiveAvgPool"
  local suffix = rank .. "d"
  pools[max .. suffix] = pool_class(
    max .. suffix,
    F["max_pool" .. suffix],
    rank,
    { "dilation", define.one_or_list(check.count, rank), default = 1 },
    define.unsupported("return_indices", false),
    CEIL_MODE
  )
  pools[average .. suffix] = pool_class(
    average .. suffix,
    F["avg_pool" .. suffix],
    rank,
    CEIL_MODE,
    { "count_include_pad", check.boolean, default = true }
  )
  pools[adaptive .. suffix] = define.function_layer(
    adaptive .. suffix,
    F["adaptive_avg_pool" .. suffix],
    { { "output_size", define.one_or_list(check.size, rank) } }
  )
end

return pools
