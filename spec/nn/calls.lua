-- Calls of the functions behind the layers, which spec/ops/calls.lua takes into its catalog.

local slots = require "spec.support.slots"
local wick = require "wick"

local between, with = slots.between, slots.with
local X, Wide, Positive, Share =
  between(-2, 2), between(-8, 8), between(0.5, 2.5), between(0.1, 0.9)

local mask = wick.tensor { { true, false, true }, { false, false, false } }

local function activation(...)
  return with({ { Wide(2, 3) }, { X() } }, ...)
end

local function comparison(Input, Target, ...)
  return with({
    { Input(2, 3), Target(2, 3) },
    { Input(3), Target(3), { reduction = "sum" } },
    { Input(3), Target(3), { reduction = "none" } },
  }, ...)
end

return {
  gelu = activation { X(5), { approximate = "tanh" } },
  silu = activation(),
  relu6 = activation(),
  leaky_relu = activation { X(3), 0.3 },
  elu = activation { X(3), 0.5 },
  selu = activation(),
  softplus = activation { X(5), 2, 1 },
  mish = activation(),
  softsign = activation(),
  logsigmoid = activation(),
  hardswish = activation(),
  glu = { { X(3, 4) }, { X(2, 3), 1 } },

  l1_loss = comparison(X, X),
  huber_loss = comparison(X, X, { X(5), X(5), { delta = 0.5 } }),
  smooth_l1_loss = comparison(X, X, { X(5), X(5), { beta = 2 } }),
  kl_div = comparison(
    X,
    Share,
    { X(2, 3), X(2, 3), { reduction = "batchmean", log_target = true } }
  ),
  binary_cross_entropy = comparison(Share, Share, { Share(2, 3), Share(2, 3), Positive(3) }),
  binary_cross_entropy_with_logits = comparison(
    X,
    Share,
    { X(2, 3), Share(2, 3), Positive(2, 1), { pos_weight = Positive(3) } }
  ),

  embedding = { { { { 4, 1 }, { 4, 2 } }, X(4, 3) }, { 2, X(4, 2) }, { { 1, 2 }, X(4, 2), -1 } },
  pad = {
    { X(2, 3), { 1, 2 }, { value = 1 } },
    { X(2, 3, 4), { -1, 2, 2, 1 }, "reflect" },
    { X(2, 3), { 2, 0, 1, 1 }, "replicate" },
    { X(2, 3), { 3, 1 }, "circular" },
  },

  conv1d = {
    { X(3, 2, 5), X(2, 2, 2), X(2), 2, 1 },
    { X(2, 4), X(2, 1, 2), { padding = "same", groups = 2 } },
  },
  conv2d = {
    { X(1, 3, 4, 2), X(2, 3, 2, 2), X(2), { padding = 1, stride = { 2, 1 } } },
    { X(2, 2, 2, 4), X(4, 1, 1, 2), { dilation = 2, groups = 2 } },
  },
  conv_transpose1d = { { X(3, 2, 2), X(2, 1, 2), X(1), 2, 0, 1 } },
  conv_transpose2d = {
    { X(1, 3, 2, 2), X(3, 2, 2, 2), X(2), { stride = 2, padding = { 1, 0 } } },
    { X(2, 2, 2), X(2, 1, 2, 1), { groups = 2, dilation = 2, output_padding = 1 } },
  },
  max_pool1d = { { X(3, 2, 5), 2 }, { X(2, 6), 3, 2, 1, { ceil_mode = true } } },
  max_pool2d = { { X(2, 3, 4, 2), 2, 1 }, { X(2, 4, 4), 2, { padding = 1, dilation = { 1, 2 } } } },
  avg_pool1d = { { X(3, 2, 5), 2 }, { X(2, 6), 3, 2, 1, true } },
  avg_pool2d = { { X(1, 3, 4, 2), 2, 1 }, { X(2, 4, 4), 3, 2, 1, true, false } },
  adaptive_avg_pool1d = { { X(3, 2, 5), 2 }, { X(2, 4), 2 } },
  adaptive_avg_pool2d = { { X(2, 3, 2, 2), 1 }, { X(2, 5, 2), { 2, 3 } } },

  layer_norm = { { X(3, 4), 4, X(4), X(4) }, { X(2, 2, 3), { 2, 3 }, { eps = 0.5 } } },
  rms_norm = { { X(3, 4), 4, X(4), 1e-3 }, { X(2, 2, 3), { 2, 3 }, { eps = 0.5 } } },
  group_norm = { { X(3, 4, 2), 2, X(4), X(4) }, { X(2, 5), 1 } },
  batch_norm = {
    { X(3, 2, 2), { weight = X(2), bias = X(2), training = true } },
    { X(4, 3), X(3), Positive(3), X(3), X(3) },
  },
  normalize = { { X(2, 3) }, { X(3, 2), 1, 1 } },
  cosine_similarity = { { X(2, 3), X(2, 3) }, { X(3, 2), X(1, 2), 1 } },

  scaled_dot_product_attention = {
    { X(2, 3, 2), X(2, 3, 2), X(2, 3, 1), { is_causal = true } },
    { X(2, 2), X(3, 2), X(2, 3, 2), mask, { scale = 0.7 } },
    { X(2, 2), X(3, 2), X(3, 2), X(3), { is_causal = "lower_right" } },
    { X(4, 1, 2), X(2, 2, 2), X(2, 2, 1), { enable_gqa = true } },
  },
}
