--- MultiheadAttention.

local F = require "wick.nn.functional"
local Linear = require("wick.internal.layers.basic").Linear
local attention_weights = require("wick.core").private.attention_weights
local check = require "wick.internal.check"
local define = require "wick.internal.layers.define"
local init = require "wick.nn.init"
local symbols = require "wick.internal.graph.symbols"
local wick = require "wick"

local NAME = "MultiheadAttention"

---@param self wick.nn.Module
---@param args table
local function build(self, args)
  local width = args.embed_dim
  if width % args.num_heads ~= 0 then
    check.fail(NAME, "embed_dim (%d) must be divisible by num_heads (%d)", width, args.num_heads)
  end
  self.kdim, self.vdim = args.kdim or width, args.vdim or width
  self.head_dim = width // args.num_heads
  local function drawn(fill, ...)
    return fill(define.constant({ ... }, 0, args))
  end
  if self.kdim == width and self.vdim == width then
    self.in_proj_weight = drawn(init.xavier_uniform_, 3 * width, width)
  else
    self.q_proj_weight = drawn(init.xavier_uniform_, width, width)
    self.k_proj_weight = drawn(init.xavier_uniform_, width, self.kdim)
    self.v_proj_weight = drawn(init.xavier_uniform_, width, self.vdim)
  end
  self.in_proj_bias = args.bias and define.constant({ 3 * width }, 0, args) or nil
  if args.add_bias_kv then
    self.bias_k = drawn(init.xavier_normal_, 1, 1, width)
    self.bias_v = drawn(init.xavier_normal_, 1, 1, width)
  end
  self.out_proj = Linear(width, width, args.bias, define.placement(args))
  if args.bias then
    init.zeros_(self.out_proj.bias)
  end
end

---@help wick.nn.MultiheadAttention
--- Attention with `num_heads` heads that share the width `embed_dim`, between learned projections.
--- Keys and values may have the widths `kdim` and `vdim`. A sequence is `[length, batch, width]`,
--- or with `batch_first` `[batch, length, width]`. A call gives the output, and the weights if
--- `need_weights`. In a bool mask, true hides a key. `add_bias_kv` appends a learned key and value,
--- and `add_zero_attn` ones of zeros.
--- > local layer = nn.MultiheadAttention(16, 4, { batch_first = true })
--- > local x = wick.randn(2, 5, 16)
--- > local output, weights = layer(x, x, x, { is_causal = true })
--- > output:size(3), weights:get(1, 1, 2)
---@class wick.nn.MultiheadAttention: wick.nn.Module
local MultiheadAttention = define.layer(NAME, {
  { "embed_dim", check.count },
  { "num_heads", check.count },
  { "dropout", define.probability, default = 0 },
  define.INNER_BIAS,
  { "add_bias_kv", check.boolean, default = false },
  { "add_zero_attn", check.boolean, default = false },
  { "kdim", check.count, optional = true, is_setting = false },
  { "vdim", check.count, optional = true, is_setting = false },
  define.BATCH_FIRST,
  define.BACKEND,
  define.DTYPE,
}, build)

local forward_params = {
  { "query", check.tensor },
  { "key", check.tensor },
  { "value", check.tensor },
  { "key_padding_mask", check.tensor, optional = true },
  { "need_weights", check.boolean, default = true },
  { "attn_mask", check.tensor, optional = true },
  { "average_attn_weights", check.boolean, default = true },
  define.IS_CAUSAL,
}

---@class wick.internal.AttentionSizes
---@field is_batched boolean
---@field batch integer
---@field queries integer
---@field keys integer

---@param self wick.nn.Module
---@param args table
---@return wick.internal.AttentionSizes
local function checked_sizes(self, args)
  local queries, batch = define.check_sequence(self, "query", args.query, self.embed_dim)
  local keys = define.check_sequence(self, "key", args.key, self.kdim)
  for _, operand in ipairs { { "key", self.kdim }, { "value", self.vdim } } do
    local name, shape = operand[1], args.query.shape
    shape[define.time_dim(self, args.query)], shape[#shape] = keys, operand[2]
    define.check_shape(self, name, args[name], shape)
  end
  if args.is_causal == true and queries ~= keys then
    local message = "is_causal = true needs as many queries as keys, not %d and %d; "
      .. 'say "upper_left", or for a key-value cache "lower_right"'
    check.fail(NAME, message, queries, keys)
  end
  return { is_batched = batch ~= nil, batch = batch or 1, queries = queries, keys = keys }
end

--- Self-attention takes one product for all three.
---@param self wick.nn.Module
---@param args table
---@return wick.Tensor[] projections Of the query, the key and the value.
local function project(self, args)
  local packed, bias = self.in_proj_weight, self.in_proj_bias
  if packed and args.query == args.key and args.key == args.value then
    return F.linear(args.query, packed, bias):chunk(3, -1)
  end
  local weights = packed and packed:chunk(3)
    or { self.q_proj_weight, self.k_proj_weight, self.v_proj_weight }
  local biases, projections = bias and bias:chunk(3) or {}, {}
  for i, input in ipairs { args.query, args.key, args.value } do
    projections[i] = F.linear(input, weights[i], biases[i])
  end
  return projections
end

---@param self wick.nn.Module
---@param sequence wick.Tensor As the layer takes one.
---@return wick.Tensor heads A view of shape `[batch, heads, length, head_dim]`.
local function split_heads(self, sequence)
  local heads = sequence:unflatten(-1, { self.num_heads, self.head_dim })
  heads = heads:movedim(define.time_dim(self, sequence), -2)
  return sequence.ndim == 2 and heads:unsqueeze(1) or heads
end

--- Appends the learned position and the one of zeros, where the layer has them.
---@param self wick.nn.Module
---@param heads wick.Tensor
---@param learned? wick.Tensor
---@return wick.Tensor
local function with_added_positions(self, heads, learned)
  if learned then
    local position = learned:reshape(1, self.num_heads, 1, self.head_dim)
    heads = wick.cat({ heads, position:expand(#heads, -1, -1, -1) }, 3)
  end
  return self.add_zero_attn and F.pad(heads, { 0, 0, 0, 1 }) or heads
end

---@param name string
---@param mask wick.Tensor
---@param query wick.Tensor
---@return wick.Tensor penalty What the mask adds to the scores.
local function penalty_of(name, mask, query)
  if mask:is_floating_point() then
    return mask
  elseif mask.dtype ~= "bool" then
    check.fail(NAME, "%s must be bool, where true hides a key, or float, not %s", name, mask.dtype)
  end
  return wick.zeros({}, define.placement(query)):masked_fill(mask, -math.huge)
end

---@param self wick.nn.Module
---@param args table
---@param sizes wick.internal.AttentionSizes
---@return wick.Tensor[] penalties Each broadcasts to `[batch, heads, queries, keys]`.
local function penalties_of_masks(self, args, sizes)
  local batch, heads, queries, keys = sizes.batch, self.num_heads, sizes.queries, sizes.keys
  local mask, padding, penalties = args.attn_mask, args.key_padding_mask, {}
  if mask then
    define.check_shape(self, "attn_mask", mask, { queries, keys }, { batch * heads, queries, keys })
    mask = mask.ndim == 3 and mask:unflatten(1, { batch, heads }) or mask
    table.insert(penalties, penalty_of("attn_mask", mask, args.query))
  end
  if padding then
    local shape = sizes.is_batched and { batch, keys } or { keys }
    define.check_shape(self, "key_padding_mask", padding, shape)
    padding = padding:reshape(batch, 1, 1, keys)
    table.insert(penalties, penalty_of("key_padding_mask", padding, args.query))
  end
  return penalties
end

--- The masks and the dropout, as attention takes them. Every query sees the added positions,
--- though they come last, so with those a causal mask has to be spelled out.
---@param self wick.nn.Module
---@param args table
---@param sizes wick.internal.AttentionSizes
---@param n_added integer
---@return table options
local function attention_options(self, args, sizes, n_added)
  local penalties, is_causal = penalties_of_masks(self, args, sizes), args.is_causal
  if is_causal and n_added > 0 then
    local scores = { sizes.queries, sizes.keys }
    local horizon = is_causal == "lower_right" and 1 + sizes.keys - sizes.queries or 1
    table.insert(
      penalties,
      wick.full(scores, -math.huge, define.placement(args.query)):triu(horizon)
    )
    is_causal = false
  end
  local total = penalties[1]
  for i = 2, #penalties do
    total = total + penalties[i]
  end
  return {
    attn_mask = total and n_added > 0 and F.pad(total, { 0, n_added }) or total,
    dropout_p = self.training and self.dropout or 0,
    is_causal = is_causal,
  }
end

--- As one node, so that a graph of placeholders follows `train()` and `eval()`.
---@param ... any
---@return wick.Tensor output
---@return wick.Tensor? weights
MultiheadAttention.forward = symbols.whole(NAME, function(self, ...)
  local args = check.arguments(NAME, forward_params, ...)
  local sizes = checked_sizes(self, args)
  local projections = project(self, args)
  local query = split_heads(self, projections[1])
  local key = with_added_positions(self, split_heads(self, projections[2]), self.bias_k)
  local value = with_added_positions(self, split_heads(self, projections[3]), self.bias_v)
  local options = attention_options(self, args, sizes, key:size(3) - sizes.keys)

  local weights = args.need_weights and attention_weights(query, key, value, options)
  local heads = weights and weights:matmul(value)
    or F.scaled_dot_product_attention(query, key, value, options)
  heads = sizes.is_batched and heads or heads:squeeze(1)
  local output = self.out_proj(heads:movedim(-2, define.time_dim(self, args.query)):flatten(-2))
  if not weights then
    return output
  end
  weights = args.average_attn_weights and weights:mean(2) or weights
  return output, sizes.is_batched and weights or weights:squeeze(1)
end)

return { MultiheadAttention = MultiheadAttention }
