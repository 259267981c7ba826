-- A case for each layer: its class, the arguments that build it, those that call it, and figures
-- from PyTorch. The figures are digests of the outputs, of all the gradients, and, if they differ,
-- of the outputs after `eval()`. spec/nn/every_layer_spec.lua says how they are made.

local wick = require "wick"

local nn = wick.nn

--- Irregular values from -1 to 1, which any library can make.
local function wave(phase, shape)
  local ones = wick.ones(shape, { dtype = "float64" })
  return (ones:flatten():cumsum(1):square() * 0.37 + phase):sin():reshape(shape)
end

local function ids(list)
  return wick.tensor(list, { dtype = "int64" })
end

local signals, images = wave(1, { 2, 2, 7 }), wave(1, { 2, 2, 4, 5 })
local steps, memory = wave(1, { 3, 2, 4 }), wave(2, { 5, 2, 4 })
local wide, weight = wave(1, { 2, 4 }) * 8, wave(5, { 4 }):sigmoid()
local padding = wick.tensor({ { 0, 0, 0, 1, 1 }, { 0, 1, 0, 0, 0 } }):eq(1)
local future = wick.ones(3, 3):triu(1):eq(1)

return {
  wave = wave,

  { "Linear", { 4, 3 }, { steps }, { -0.29352165, -0.00651012623 } },
  { "Embedding", { 4, 3 }, { ids { 4, 1, 4, 2 } }, { -0.361105219, -0.489119139 } },

  -- Convolutions and pools.
  { "Conv1d", { 2, 4, 3, 2, 1, 2, 2 }, { signals }, { 4.20913691, -5.77798426 } },
  {
    "Conv1d",
    { 2, 2, 4, { padding = "same", padding_mode = "circular" } },
    { signals },
    { 3.44124739, -7.83125529 },
  },
  {
    "Conv2d",
    { 2, 3, { 2, 3 }, { stride = { 1, 2 }, padding = 1 } },
    { images },
    { 3.21097341, -11.5642156 },
  },
  {
    "Conv2d",
    { 2, 2, 3, { padding = { 2, 1 }, padding_mode = "reflect", bias = false } },
    { wave(1, { 2, 3, 3 }) },
    { 2.81469461, -2.65647308 },
  },
  { "ConvTranspose1d", { 2, 3, 3, 2, 1, 1 }, { signals }, { -4.22848218, -1.25268092 } },
  {
    "ConvTranspose2d",
    { 2, 2, 2, { stride = 2, groups = 2 } },
    { images, { output_size = { 9, 10 } } },
    { -4.12561697, 4.67344037 },
  },
  { "MaxPool1d", { 2, { dilation = 2 } }, { signals }, { -1.07644386, -1.07644386 } },
  { "MaxPool2d", { 2, { ceil_mode = true } }, { images }, { 3.54531105, 3.54531105 } },
  { "AvgPool1d", { 3, 2, 1 }, { signals }, { 1.60698633, 1.60698633 } },
  {
    "AvgPool2d",
    { 3, { padding = 1, count_include_pad = false } },
    { images },
    { 0.239650202, 0.239650202 },
  },
  { "AdaptiveAvgPool1d", { 3 }, { signals }, { -1.15273169, -1.15273169 } },
  { "AdaptiveAvgPool2d", { { 3, 2 } }, { images }, { 0.0429294562, 0.0429294562 } },

  -- Norms.
  { "BatchNorm1d", { 2 }, { signals }, { -5.13772574, 1.63146694, -4.63098464 } },
  {
    "BatchNorm1d",
    { 4, { affine = false, track_running_stats = false } },
    { wave(1, { 3, 4 }) },
    { 7.18209837, 0.000236891648 },
  },
  { "BatchNorm2d", { 2, 0.1, 0.7 }, { images }, { -12.2572218, 0.692413586, -11.1964221 } },
  { "LayerNorm", { { 2, 4 }, 0.1 }, { steps }, { -2.08275447, 2.93170875 } },
  { "LayerNorm", { 4, { bias = false } }, { steps }, { -1.67562615, 1.15294242 } },
  { "RMSNorm", { 4 }, { steps }, { -2.10471755, 1.96287013 } },
  { "GroupNorm", { 2, 4 }, { wave(1, { 2, 4, 3 }) }, { -2.40473575, 1.29100219 } },

  -- Attention.
  {
    "MultiheadAttention",
    { 4, 2 },
    {
      steps,
      memory,
      wave(3, { 5, 2, 4 }),
      { key_padding_mask = padding, attn_mask = wave(4, { 4, 3, 5 }) },
    },
    { -0.319544671, -6.35300158 },
  },
  {
    "MultiheadAttention",
    { 4, 2, { kdim = 3, vdim = 2, bias = false, batch_first = true } },
    { steps, wave(2, { 3, 5, 3 }), wave(3, { 3, 5, 2 }), { need_weights = false } },
    { -0.43614767, -2.38571553 },
  },
  {
    "MultiheadAttention",
    { 4, 2, { add_bias_kv = true, add_zero_attn = true } },
    {
      wave(1, { 3, 4 }),
      wave(2, { 3, 4 }),
      wave(3, { 3, 4 }),
      { is_causal = true, average_attn_weights = false },
    },
    { -0.0542398701, -5.86830664 },
  },
  { "TransformerEncoderLayer", { 4, 2, 3, 0 }, { steps, future }, { 0.312756298, -3.04975623 } },
  {
    "TransformerEncoderLayer",
    { 4, 2, 3, 0, "gelu", 0.1, true, true, false },
    { wave(1, { 2, 5, 4 }), { src_key_padding_mask = padding, is_causal = true } },
    { 25.2247089, 18.069928 },
  },
  {
    "TransformerEncoder",
    { nn.TransformerEncoderLayer(4, 1, 2, 0), 2, nn.RMSNorm(4, 0.1) },
    { wave(1, { 3, 4 }), { mask = future } },
    { 0.748351481, -1.94639758 },
  },

  -- Recurrent layers.
  { "RNN", { 4, 2 }, { steps }, { -1.84631799, -1.17642157 } },
  {
    "RNN",
    { 4, 3, 2, "relu", false, true },
    { steps, wave(2, { 2, 3, 3 }) },
    { 3.16755446, 5.73890315 },
  },
  { "LSTM", { 4, 2, 2 }, { wave(1, { 3, 4 }) }, { -2.06508498, 1.14474937 } },
  {
    "LSTM",
    { 4, 3, 2, { bidirectional = true, proj_size = 1 } },
    { steps, { wave(2, { 4, 2, 1 }), wave(3, { 4, 2, 3 }) } },
    { -0.19732075, -3.57745531 },
  },
  {
    "GRU",
    { 4, 2, { bidirectional = true, batch_first = true } },
    { steps },
    { 1.78411852, -1.40876647 },
  },
  {
    "GRU",
    { 4, 2, 2, { dropout = 1 } },
    { wave(1, { 3, 4 }), wave(2, { 2, 2 }) },
    { -1.76196749, -0.491934969, -1.80470875 },
  },
  { "RNNCell", { 4, 2 }, { wave(1, { 4 }), wave(2, { 2 }) }, { 0.0420381241, -1.99175506 } },
  {
    "LSTMCell",
    { 4, 2 },
    { wave(1, { 3, 4 }), { wave(2, { 3, 2 }), wave(3, { 3, 2 }) } },
    { 1.794915, 2.61796713 },
  },
  { "GRUCell", { 4, 2, false }, { wave(1, { 3, 4 }) }, { 0.273621485, 0.576880607 } },

  -- Activations.
  { "ReLU", {}, { wide }, { 21.8785654, 2.73482068 } },
  { "ReLU6", {}, { wide }, { 18.2407075, 0.807657979 } },
  { "LeakyReLU", { 0.3 }, { wide }, { 25.6991177, 3.21238972 } },
  { "ELU", { 0.4 }, { wide }, { 22.7121963, 2.73794393 } },
  { "SELU", {}, { wide }, { 26.6518449, 2.88720624 } },
  { "GELU", {}, { wide }, { 21.8707024, 2.73909583 } },
  { "GELU", { "tanh" }, { wide }, { 21.8706956, 2.73922239 } },
  { "SiLU", {}, { wide }, { 21.8272116, 2.74523878 } },
  { "Mish", {}, { wide }, { 21.9278058, 2.715377 } },
  { "Softplus", { 2, 1 }, { wide }, { 21.8783628, 2.73499974 } },
  { "Softsign", {}, { wide }, { 4.71971257, 0.0864586911 } },
  { "Tanh", {}, { wide }, { 5.54144937, 0.00447306504 } },
  { "Sigmoid", {}, { wide }, { 3.39604079, 0.0207293106 } },
  { "LogSigmoid", {}, { wide }, { 12.7117713, 1.59831602 } },
  { "Hardswish", {}, { wide }, { 21.7983062, 2.75306012 } },
  { "GLU", {}, { wide }, { 8.05178428, 1.09312629 } },
  { "Softmax", { -2 }, { wide }, { 2.81599049, 0.00679855292 } },
  { "LogSoftmax", { -1 }, { wide }, { 23.9151471, 3.04739413 } },
  { "Dropout", { 1 }, { wide }, { 0, 0, 34.6137398 } },

  -- Shapes.
  { "Identity", { 5 }, { steps }, { 14.0677609, 14.0677609 } },
  { "Flatten", {}, { steps }, { 14.0677609, 14.0677609 } },
  { "Unflatten", { -1, { 2, 2 } }, { steps }, { 14.0677609, 14.0677609 } },
  { "Rearrange", { "t b (h d) -> b h (t d)", { h = 2 } }, { steps }, { 1.29342595, 1.29342595 } },
  { "Reduce", { "t b (h 2) -> h t", "max" }, { steps }, { 0.968557981, 0.968557981 } },

  -- Losses.
  { "MSELoss", {}, { wide, wave(2, { 2, 4 }) }, { 28.691796, 3.08478125 } },
  { "L1Loss", { { reduction = "sum" } }, { wide, wave(2, { 2, 4 }) }, { 39.6169434, 1.55477732 } },
  { "HuberLoss", { "none", 0.5 }, { wide, wave(2, { 2, 4 }) }, { 4.16803936, 0.336446789 } },
  { "SmoothL1Loss", { { beta = 2 } }, { wide, wave(2, { 2, 4 }) }, { 3.98915502, 0.225389012 } },
  {
    "KLDivLoss",
    { { reduction = "batchmean", log_target = true } },
    { wide, wave(2, { 2, 4 }) },
    { -15.1677983, -12.0308706 },
  },
  { "NLLLoss", { weight }, { wide, ids { 4, 1 } }, { 0.928585182, 0.116073148 } },
  {
    "CrossEntropyLoss",
    { weight, { label_smoothing = 0.1 } },
    { wide, ids { 4, 1 } },
    { 8.84719753, 1.08202087 },
  },
  {
    "BCELoss",
    { weight },
    { wave(1, { 2, 4 }):sigmoid(), wave(2, { 2, 4 }):sigmoid() },
    { 0.303210047, -0.0725928374 },
  },
  {
    "BCEWithLogitsLoss",
    { { pos_weight = weight } },
    { wide, wave(2, { 2, 4 }):sigmoid() },
    { 1.63913325, -2.16460897 },
  },
}
