--- The transformer's encoder: one layer, and a stack of them.

local F = require "wick.nn.functional"
local LayerNorm = require("wick.internal.layers.norms").LayerNorm
local ModuleList = require("wick.internal.layers.containers").ModuleList
local MultiheadAttention = require("wick.internal.layers.attention").MultiheadAttention
local basic = require "wick.internal.layers.basic"
local check = require "wick.internal.check"
local copy_of = require "wick.internal.layers.copy"
local define = require "wick.internal.layers.define"
local members = require "wick.internal.members"
local symbols = require "wick.internal.graph.symbols"

local Dropout, Linear = basic.Dropout, basic.Linear

local LAYER = "TransformerEncoderLayer"
local ACTIVATIONS = { relu = F.relu, gelu = F.gelu }

local activation_kind = check.kind("'relu', 'gelu', a function or a module", function(value)
  return ACTIVATIONS[value] ~= nil or type(value) == "function" or members.is_module(value)
end, "'relu'|'gelu'|function|wick.nn.Module")

---@param self wick.nn.Module
---@param args table
local function build_layer(self, args)
  local width, placement = args.d_model, define.placement(args)
  if width % args.nhead ~= 0 then
    check.fail(LAYER, "d_model (%d) must be divisible by nhead (%d)", width, args.nhead)
  end
  self.self_attn = MultiheadAttention(width, args.nhead, args.dropout, args.bias, {
    batch_first = args.batch_first,
    dtype = args.dtype,
    backend = args.backend,
  })
  self.linear1 = Linear(width, args.dim_feedforward, args.bias, placement)
  self.dropout = Dropout(args.dropout)
  self.linear2 = Linear(args.dim_feedforward, width, args.bias, placement)
  self.norm1 = LayerNorm(width, args.layer_norm_eps, true, args.bias, placement)
  self.norm2 = LayerNorm(width, args.layer_norm_eps, true, args.bias, placement)
  self.dropout1 = Dropout(args.dropout)
  self.dropout2 = Dropout(args.dropout)
  self.activation = ACTIVATIONS[args.activation] or args.activation
end

---@help wick.nn.TransformerEncoderLayer
--- Self-attention with `nhead` heads over the width `d_model`, and then a perceptron with
--- `dim_feedforward` hidden units, each added to its input. The norms come after the sums, or with
--- `norm_first` before the two parts. Sequences and masks are as for `MultiheadAttention`.
--- > local layer = nn.TransformerEncoderLayer(16, 4, 64, { batch_first = true })
--- > table.unpack(layer(wick.randn(2, 5, 16), { is_causal = true }).shape)
---@class wick.nn.TransformerEncoderLayer: wick.nn.Module
local EncoderLayer = define.layer(LAYER, {
  { "d_model", check.count },
  { "nhead", check.count },
  { "dim_feedforward", check.size, default = 2048, is_setting = false },
  { "dropout", define.probability, default = 0.1, is_setting = false },
  { "activation", activation_kind, default = "relu", is_setting = false },
  { "layer_norm_eps", check.amount, default = 1e-5, is_setting = false },
  define.BATCH_FIRST,
  { "norm_first", check.boolean, default = false },
  define.INNER_BIAS,
  define.BACKEND,
  define.DTYPE,
}, build_layer)

---@param mask_name string
---@return wick.internal.Param[]
local function forward_params(mask_name)
  return {
    { "src", check.tensor },
    { mask_name, check.tensor, optional = true },
    { "src_key_padding_mask", check.tensor, optional = true },
    define.IS_CAUSAL,
  }
end

local LAYER_PARAMS, STACK_PARAMS = forward_params "src_mask", forward_params "mask"

---@param self wick.nn.Module
---@param x wick.Tensor
---@param args table
---@return wick.Tensor
local function attend(self, x, args)
  local attended = self.self_attn(x, x, x, {
    attn_mask = args.src_mask,
    key_padding_mask = args.src_key_padding_mask,
    is_causal = args.is_causal,
    need_weights = false,
  })
  return self.dropout1(attended)
end

---@param self wick.nn.Module
---@param x wick.Tensor
---@return wick.Tensor
local function feed_forward(self, x)
  return self.dropout2(self.linear2(self.dropout(self.activation(self.linear1(x)))))
end

-- As one node, since a placeholder's width may not be known.
local check_source = symbols.whole(LAYER, function(self, src)
  define.check_sequence(self, "src", src, self.d_model)
  return src
end)

---@param ... any
---@return wick.Tensor
function EncoderLayer:forward(...)
  local args = check.arguments(LAYER, LAYER_PARAMS, ...)
  local x = check_source(self, args.src)
  if self.norm_first then
    x = x + attend(self, self.norm1(x), args)
    return x + feed_forward(self, self.norm2(x))
  end
  x = self.norm1(x + attend(self, x, args))
  return self.norm2(x + feed_forward(self, x))
end

---@help wick.nn.TransformerEncoder
--- `num_layers` copies of `encoder_layer`, which all start with its values, and then the module
--- `norm` if one is given.
--- > local layer = nn.TransformerEncoder(nn.TransformerEncoderLayer(16, 4, 64), 2, nn.LayerNorm(16))
--- > table.unpack(layer(wick.randn(5, 2, 16)).shape)
---@class wick.nn.TransformerEncoder: wick.nn.Module
local Encoder = define.layer("TransformerEncoder", {
  { "encoder_layer", members.module_kind, is_setting = false },
  { "num_layers", check.size },
  { "norm", members.module_kind, optional = true, is_setting = false },
}, function(self, args)
  self.layers = ModuleList()
  for _ = 1, args.num_layers do
    self.layers:append(copy_of(args.encoder_layer))
  end
  self.norm = args.norm
end)

--- Nothing, as the layers show below it.
Encoder.extra_repr = ModuleList.extra_repr

---@param ... any
---@return wick.Tensor
function Encoder:forward(...)
  local args = check.arguments("TransformerEncoder", STACK_PARAMS, ...)
  local x = args.src
  for _, layer in ipairs(self.layers) do
    x = layer(x, args.mask, args.src_key_padding_mask, args.is_causal)
  end
  return self.norm and self.norm(x) or x
end

return { TransformerEncoderLayer = EncoderLayer, TransformerEncoder = Encoder }
