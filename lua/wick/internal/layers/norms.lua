--- The normalizations.

local F = require "wick.nn.functional"
local check = require "wick.internal.check"
local define = require "wick.internal.layers.define"
local symbols = require "wick.internal.graph.symbols"
local wick = require "wick"

local EPS = { "eps", check.amount, default = 1e-5 }
local AFFINE = { "affine", check.boolean, default = true }
local ELEMENTWISE_AFFINE = { "elementwise_affine", check.boolean, default = true }
local NORMALIZED_SHAPE = { "normalized_shape", define.one_or_list(check.size) }

---@param self wick.nn.Module
---@param args table
local function build_elementwise(self, args)
  self.normalized_shape = define.as_list(args.normalized_shape, 1)
  if args.elementwise_affine then
    self.weight = define.constant(self.normalized_shape, 1, args)
    self.bias = args.bias and define.constant(self.normalized_shape, 0, args) or nil
  end
end

---@help wick.nn.LayerNorm
--- Brings the last dimensions, whose sizes are `normalized_shape`, to a mean of 0 and a variance of
--- 1; `eps` is added to the variance. With `elementwise_affine` it learns a scale for each element,
--- and a `bias`.
--- > local layer = nn.LayerNorm(3)
--- > layer(wick.tensor { 1, 2, 6 }):detach()
---@class wick.nn.LayerNorm: wick.nn.Module
local LayerNorm = define.layer(
  "LayerNorm",
  { NORMALIZED_SHAPE, EPS, ELEMENTWISE_AFFINE, define.BIAS, define.BACKEND, define.DTYPE },
  build_elementwise
)

---@param input wick.Tensor
---@return wick.Tensor
function LayerNorm:forward(input)
  return F.layer_norm(input, self.normalized_shape, self.weight, self.bias, self.eps)
end

---@help wick.nn.RMSNorm
--- Divides the last dimensions, whose sizes are `normalized_shape`, by their root mean square.
--- Without `eps`, it adds the precision of the dtype under the root. With `elementwise_affine` it
--- learns a scale for each element.
--- > local layer = nn.RMSNorm(3)
--- > layer(wick.tensor { 1, 2, 6 }):detach()
---@class wick.nn.RMSNorm: wick.nn.Module
local RMSNorm = define.layer("RMSNorm", {
  NORMALIZED_SHAPE,
  { "eps", check.amount, optional = true },
  ELEMENTWISE_AFFINE,
  define.BACKEND,
  define.DTYPE,
}, build_elementwise)

---@param input wick.Tensor
---@return wick.Tensor
function RMSNorm:forward(input)
  return F.rms_norm(input, self.normalized_shape, self.weight, self.eps)
end

---@param self wick.nn.Module
---@param channels integer
---@param args table
local function build_affine(self, channels, args)
  if args.affine then
    self.weight = define.constant({ channels }, 1, args)
    self.bias = define.constant({ channels }, 0, args)
  end
end

---@param layer wick.nn.Module
---@param input wick.Tensor
---@param channels integer
local function check_channels(layer, input, channels)
  if input.ndim < 2 or input:size(2) ~= channels then
    local message = "expects %d channels in dimension 2, but the input has shape %s"
    check.fail(layer.__name, message, channels, check.shape_text(input))
  end
end

---@help wick.nn.GroupNorm
--- Splits the `num_channels` of `[batch, channels, ...]` into `num_groups`, and brings each group
--- of each sample to a mean of 0 and a variance of 1. With `affine` it learns a scale and a bias
--- for each channel.
--- > local layer = nn.GroupNorm(2, 6)
--- > layer(wick.tensor { { 1, 2, 6, 10, 20, 60 } }):detach()
---@class wick.nn.GroupNorm: wick.nn.Module
local GroupNorm = define.layer("GroupNorm", {
  { "num_groups", check.count },
  { "num_channels", check.size },
  EPS,
  AFFINE,
  define.BACKEND,
  define.DTYPE,
}, function(self, args)
  if args.num_channels % args.num_groups ~= 0 then
    local message = "num_channels (%d) must be divisible by num_groups (%d)"
    check.fail("GroupNorm", message, args.num_channels, args.num_groups)
  end
  build_affine(self, args.num_channels, args)
end)

---@param input wick.Tensor
---@return wick.Tensor
function GroupNorm:forward(input)
  return F.group_norm(input, self.num_groups, self.weight, self.bias, self.eps)
end

local momentum_kind = check.kind("a number from 0 to 1, or false", function(value)
  return value == false or define.probability.accepts(value)
end, "number|false")

local batch_params = {
  { "num_features", check.size },
  EPS,
  { "momentum", momentum_kind, default = 0.1 },
  AFFINE,
  { "track_running_stats", check.boolean, default = true },
  define.BACKEND,
  define.DTYPE,
}

---@param self wick.nn.Module
---@param args table
local function build_batch_norm(self, args)
  build_affine(self, args.num_features, args)
  if args.track_running_stats then
    local shape, placement = { args.num_features }, define.placement(args)
    self:register_buffer("running_mean", wick.zeros(shape, placement))
    self:register_buffer("running_var", wick.ones(shape, placement))
    local count = wick.zeros({}, { dtype = "int64", backend = args.backend })
    self:register_buffer("num_batches_tracked", count)
  end
end

--- Without a momentum, the running statistics are the plain average over all batches.
---@param self wick.nn.Module
---@param input wick.Tensor
---@return wick.Tensor
local function normalize_batch(self, input)
  local mean, variance, count = self.running_mean, self.running_var, self.num_batches_tracked
  if not self.training and mean then
    return F.batch_norm(input, mean, variance, self.weight, self.bias, false, 0, self.eps)
  elseif not (self.track_running_stats and mean) then
    return F.batch_norm(input, nil, nil, self.weight, self.bias, true, 0, self.eps)
  end
  local momentum = self.momentum or (1 / (count + 1):to "float64"):to(mean.dtype)
  local output =
    F.batch_norm(input, mean, variance, self.weight, self.bias, true, momentum, self.eps)
  count:add_(1)
  return output
end

---@param name string
---@param layouts table<integer, string>
---@return wick.nn.Module
local function batch_norm_class(name, layouts)
  local class = define.layer(name, batch_params, build_batch_norm)

  -- As one node, so that a graph of placeholders follows `train()` and `eval()`.
  ---@param input wick.Tensor
  ---@return wick.Tensor
  class.forward = symbols.whole(name, function(self, input)
    define.check_rank(self, "the input", input, layouts)
    check_channels(self, input, self.num_features)
    return normalize_batch(self, input)
  end)

  return class
end

return {
  LayerNorm = LayerNorm,
  RMSNorm = RMSNorm,
  GroupNorm = GroupNorm,
  ---@help wick.nn.BatchNorm1d
  --- As `BatchNorm2d`, for inputs of shape `[batch, num_features]` or `[batch, num_features,
  --- length]`.
  --- > local layer = nn.BatchNorm1d(1)
  --- > layer(wick.tensor { { 1 }, { 2 }, { 6 } }):detach()
  BatchNorm1d = batch_norm_class(
    "BatchNorm1d",
    { [2] = "batch, channels", [3] = "batch, channels, length" }
  ),
  ---@help wick.nn.BatchNorm2d
  --- Brings each channel of `[batch, num_features, height, width]` to a mean of 0 and a variance of
  --- 1 over the batch. With `track_running_stats` it keeps running statistics, which serve after
  --- `eval()`; they move by `momentum`, or if that is false are a plain average. With `affine` it
  --- learns a scale and a bias for each channel.
  --- > local layer = nn.BatchNorm2d(3)
  --- > layer(wick.full({ 8, 3, 4, 4 }, 5))
  --- > layer.running_mean
  BatchNorm2d = batch_norm_class("BatchNorm2d", { [4] = "batch, channels, height, width" }),
}
