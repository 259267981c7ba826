--- Convolutions and their transposes, of signals (rank 1) and of images (rank 2).

local F = require "wick.nn.functional"
local check = require "wick.internal.check"
local define = require "wick.internal.layers.define"
local symbols = require "wick.internal.graph.symbols"

local GROUPS = { "groups", check.count, default = 1 }
local OUTPUT_SIZE = { { "output_size", define.one_or_list(check.size), optional = true } }
local PADDING_MODE = {
  "padding_mode",
  define.choice("zeros", "reflect", "replicate", "circular"),
  default = "zeros",
}

--- Gives each setting a value for every side, and makes the weight and the bias.
---@param self wick.nn.Module
---@param args table
---@param rank integer
---@param rows integer The channels along the weight's first dimension.
---@param columns integer Those that the groups share out along its second.
local function build_filter(self, args, rank, rows, columns)
  for _, name in ipairs { "in_channels", "out_channels" } do
    if args[name] % args.groups ~= 0 then
      local message = "%s (%d) must be divisible by groups (%d)"
      check.fail(self.__name, message, name, args[name], args.groups)
    end
  end
  for _, name in ipairs { "kernel_size", "stride", "padding", "output_padding", "dilation" } do
    if args[name] and type(args[name]) ~= "string" then
      self[name] = define.as_list(args[name], rank)
    end
  end
  local shape = { rows, columns // args.groups, table.unpack(self.kernel_size) }
  local fan_in = 1.0
  for dim = 2, #shape do
    fan_in = fan_in * shape[dim]
  end
  self.weight = define.uniform(shape, fan_in, args)
  if args.bias then
    self.bias = define.uniform({ args.out_channels }, fan_in, args)
  end
end

--- A layer's padding as `F.pad` takes it: before and after, from the last side to the first.
---@param conv wick.nn.Module
---@return integer[]
local function margins_of(conv)
  local margins, padding = {}, conv.padding
  for side = #conv.kernel_size, 1, -1 do
    local total = padding == "same" and conv.dilation[side] * (conv.kernel_size[side] - 1)
      or padding == "valid" and 0
      or 2 * padding[side]
    table.insert(margins, total // 2)
    table.insert(margins, total - total // 2)
  end
  return margins
end

---@param rank integer
---@return wick.nn.Module
local function conv_class(rank)
  local counts, sizes = define.one_or_list(check.count, rank), define.one_or_list(check.size, rank)
  local padding_kind = check.kind("'same', 'valid', " .. sizes.wanted, function(value)
    return value == "same" or value == "valid" or sizes.accepts(value)
  end, sizes.type .. "|'same'|'valid'")

  local class = define.layer(("Conv%dd"):format(rank), {
    { "in_channels", check.size },
    { "out_channels", check.size },
    { "kernel_size", counts },
    { "stride", counts, default = 1 },
    { "padding", padding_kind, default = 0 },
    { "dilation", counts, default = 1 },
    GROUPS,
    define.BIAS,
    PADDING_MODE,
    define.BACKEND,
    define.DTYPE,
  }, function(self, args)
    build_filter(self, args, rank, args.out_channels, args.in_channels)
    if args.padding == "same" and math.max(table.unpack(self.stride)) > 1 then
      check.fail(self.__name, "padding 'same' needs a stride of 1")
    end
  end)

  local convolve = F[("conv%dd"):format(rank)]

  ---@param input wick.Tensor
  ---@return wick.Tensor
  function class:forward(input)
    local padding = self.padding
    if self.padding_mode ~= "zeros" then
      input, padding = F.pad(input, margins_of(self), self.padding_mode), 0
    end
    return convolve(input, self.weight, self.bias, self.stride, padding, self.dilation, self.groups)
  end

  return class
end

--- The output padding that leads to an output of the given size.
---@param conv wick.nn.Module
---@param input wick.Tensor
---@param output_size integer[] The sides, perhaps after the batch and the channels.
---@return integer[]
local function padding_to_reach(conv, input, output_size)
  local where, rank, padding = conv.__name, #conv.kernel_size, {}
  check.value(where, "input", check.tensor, input)
  output_size = define.as_list(output_size, rank)
  if #output_size ~= rank and #output_size ~= input.ndim then
    check.fail(where, "output_size needs %d or %d sizes, not %d", rank, input.ndim, #output_size)
  end
  for side = 1, rank do
    local stride, wanted = conv.stride[side], output_size[#output_size - rank + side]
    local span = conv.dilation[side] * (conv.kernel_size[side] - 1) + 1
    local least = (input:size(side - rank - 1) - 1) * stride - 2 * conv.padding[side] + span
    if wanted < least or wanted >= least + stride then
      local message = "output_size asks for %d, but an input of shape %s can give %d to %d there"
      check.fail(where, message, wanted, check.shape_text(input), least, least + stride - 1)
    end
    padding[side] = wanted - least
  end
  return padding
end

---@param rank integer
---@return wick.nn.Module
local function transpose_class(rank)
  local name = ("ConvTranspose%dd"):format(rank)
  local counts, sizes = define.one_or_list(check.count, rank), define.one_or_list(check.size, rank)

  local class = define.layer(name, {
    { "in_channels", check.size },
    { "out_channels", check.size },
    { "kernel_size", counts },
    { "stride", counts, default = 1 },
    { "padding", sizes, default = 0 },
    { "output_padding", sizes, default = 0 },
    GROUPS,
    define.BIAS,
    { "dilation", counts, default = 1 },
    define.unsupported("padding_mode", "zeros"),
    define.BACKEND,
    define.DTYPE,
  }, function(self, args)
    build_filter(self, args, rank, args.in_channels, args.out_channels)
  end)

  local convolve = F[("conv_transpose%dd"):format(rank)]

  ---@param input wick.Tensor
  ---@param ... any
  ---@return wick.Tensor
  class.forward = symbols.whole(name, function(self, input, ...)
    local size = check.arguments(name, OUTPUT_SIZE, ...).output_size
    return convolve(input, self.weight, self.bias, self.stride, self.padding, {
      output_padding = size and padding_to_reach(self, input, size) or self.output_padding,
      groups = self.groups,
      dilation = self.dilation,
    })
  end)

  return class
end

return {
  ---@help wick.nn.Conv1d
  --- `out_channels` learned filters of `kernel_size`, slid along signals of shape `[batch,
  --- in_channels, length]`. The other arguments are as in `Conv2d`.
  --- > local layer = nn.Conv1d(3, 8, 5)
  --- > table.unpack(layer(wick.ones(2, 3, 20)).shape)
  Conv1d = conv_class(1),
  ---@help wick.nn.Conv2d
  --- `out_channels` learned filters of `kernel_size`, slid over images of shape `[batch,
  --- in_channels, height, width]`. They move by `stride`, with their taps `dilation` apart, over
  --- margins of `padding` that `padding_mode` fills. With `groups`, each sees only its share of the
  --- channels.
  --- > local layer = nn.Conv2d(3, 8, 3, { padding = "same" })
  --- > table.unpack(layer(wick.ones(2, 3, 28, 28)).shape)
  Conv2d = conv_class(2),
  ---@help wick.nn.ConvTranspose1d
  --- The transpose of a `Conv1d`, which makes signals `stride` times as long. `output_padding`, or
  --- `output_size` in a call, settles the exact length.
  --- > local layer = nn.ConvTranspose1d(8, 3, 2, { stride = 2 })
  --- > table.unpack(layer(wick.ones(2, 8, 10)).shape)
  ConvTranspose1d = transpose_class(1),
  ---@help wick.nn.ConvTranspose2d
  --- The transpose of a `Conv2d`, which makes images `stride` times as large. `output_padding`, or
  --- `output_size` in a call, settles the exact size.
  --- > local layer = nn.ConvTranspose2d(8, 3, 2, { stride = 2 })
  --- > table.unpack(layer(wick.ones(2, 8, 14, 14)).shape)
  ConvTranspose2d = transpose_class(2),
}
