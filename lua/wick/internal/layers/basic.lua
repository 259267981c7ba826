--- Linear, Embedding and Dropout.

local F = require "wick.nn.functional"
local check = require "wick.internal.check"
local define = require "wick.internal.layers.define"
local members = require "wick.internal.members"
local settings = require "wick.internal.graph.settings"
local symbols = require "wick.internal.graph.symbols"
local wick = require "wick"

---@help wick.nn.Linear
--- A fully connected layer from `in_features` to `out_features` along the last dimension:
--- `input:matmul(weight.T) + bias`.
--- > local layer = nn.Linear(3, 2)
--- > table.unpack(layer(wick.ones(8, 3)).shape)
---@class wick.nn.Linear: wick.nn.Module
local Linear = define.layer("Linear", {
  { "in_features", check.size },
  { "out_features", check.size },
  define.BIAS,
  define.BACKEND,
  define.DTYPE,
}, function(self, args)
  self.weight = define.uniform({ args.out_features, args.in_features }, args.in_features, args)
  if args.bias then
    self.bias = define.uniform({ args.out_features }, args.in_features, args)
  end
end)

---@param input wick.Tensor
---@return wick.Tensor
function Linear:forward(input)
  return F.linear(input, self.weight, self.bias)
end

---@param row integer From 1, or from the end if negative.
---@param count integer
---@return integer
local function padding_row(row, count)
  if row == 0 then
    check.fail("Embedding", "padding_idx is 0, but counting starts at 1")
  elseif row > count or row < -count then
    check.fail("Embedding", "padding_idx %d is out of range for %d embeddings", row, count)
  end
  return row < 0 and count + 1 + row or row
end

---@help wick.nn.Embedding
--- A learned vector of `embedding_dim` numbers for each id from 1 to `num_embeddings`. That of
--- `padding_idx` starts at zero and gets no gradient.
--- > local layer = nn.Embedding(100, 16)
--- > table.unpack(layer({ 5, 1, 100 }).shape)
---@class wick.nn.Embedding: wick.nn.Module
local Embedding = define.layer("Embedding", {
  { "num_embeddings", check.size },
  { "embedding_dim", check.size },
  { "padding_idx", check.integer, optional = true },
  define.BACKEND,
  define.DTYPE,
}, function(self, args)
  local weight = wick.randn({ args.num_embeddings, args.embedding_dim }, define.placement(args))
  if args.padding_idx then
    self.padding_idx = padding_row(args.padding_idx, args.num_embeddings)
    weight[self.padding_idx] = 0
  end
  self.weight = members.new_parameter(weight, true)
end)

---@param input wick.Tensor|table
---@return wick.Tensor
function Embedding:forward(input)
  return F.embedding(input, self.weight, self.padding_idx)
end

local DROPOUT_SETTINGS = { training = true, p = true }

---@help wick.nn.Dropout
--- While `training`, zeroes each element with probability `p`, and scales the rest by `1 / (1 -
--- p)`.
--- > nn.Dropout(0.5)(wick.ones(6))
---@class wick.nn.Dropout: wick.nn.Module
local Dropout = define.layer("Dropout", {
  { "p", define.probability, default = 0.5, always_shows = true },
}, function(self)
  settings.declare(self, DROPOUT_SETTINGS)
end)

--- As one node, so that a graph of placeholders follows `train()` and `eval()`.
---@param input wick.Tensor
---@return wick.Tensor
Dropout.forward = symbols.whole("Dropout", function(self, input)
  return F.dropout(input, self.p, self.training)
end)

return { Linear = Linear, Embedding = Embedding, Dropout = Dropout }
