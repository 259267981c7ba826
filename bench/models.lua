-- The models that the workloads train, as bench/models.py has them. Each comes with random inputs
-- and labels.

local wick = require "wick"
local nn, F = wick.nn, wick.nn.functional

local models = {}

---@param widths integer[]
---@param batch integer
---@return wick.nn.Module model
---@return wick.Tensor inputs
---@return wick.Tensor labels
function models.mlp(widths, batch)
  local model = nn.Sequential { nn.Linear(widths[1], widths[2]) }
  for i = 2, #widths - 1 do
    model:append(nn.ReLU()):append(nn.Linear(widths[i], widths[i + 1]))
  end
  return model, wick.randn(batch, widths[1]), wick.randint(1, widths[#widths], { batch })
end

---@param sizes { side: integer, channels: integer[], hidden: integer, batch: integer }
---@return wick.nn.Module model
---@return wick.Tensor images
---@return wick.Tensor labels
function models.cnn(sizes)
  local model, channels, side = nn.Sequential(), sizes.channels, sizes.side
  for i = 2, #channels do
    model:append(nn.Conv2d(channels[i - 1], channels[i], 3, { padding = 1 }))
    model:append(nn.ReLU()):append(nn.MaxPool2d(2))
    side = side // 2
  end
  model:append(nn.Flatten()):append(nn.Linear(channels[#channels] * side * side, sizes.hidden))
  model:append(nn.ReLU()):append(nn.Linear(sizes.hidden, 10))
  local images = wick.randn(sizes.batch, channels[1], sizes.side, sizes.side)
  return model, images, wick.randint(1, 10, { sizes.batch })
end

local Block = nn.Module:extend "Block"

---@param width integer
---@param heads integer
function Block:init(width, heads)
  self.sizes = { h = heads }
  self.norm, self.qkv, self.out =
    nn.LayerNorm(width), nn.Linear(width, 3 * width), nn.Linear(width, width)
  self.mlp = nn.Sequential {
    nn.LayerNorm(width),
    nn.Linear(width, 4 * width),
    nn.GELU(),
    nn.Linear(4 * width, width),
  }
end

---@param x wick.Tensor
---@return wick.Tensor
function Block:forward(x)
  local parts = self.qkv(self.norm(x)):chunk(3, -1)
  for i, part in ipairs(parts) do
    parts[i] = part:rearrange("b t (h d) -> b h t d", self.sizes)
  end
  local y = F.scaled_dot_product_attention(parts[1], parts[2], parts[3], { is_causal = true })
  x = x + self.out(y:rearrange "b h t d -> b t (h d)")
  return x + self.mlp(x)
end

local Gpt = nn.Module:extend "Gpt"

---@param sizes table<string, integer>
function Gpt:init(sizes)
  self.tokens = nn.Embedding(sizes.vocabulary, sizes.width)
  self.positions = nn.Parameter(wick.randn(sizes.context, sizes.width))
  self.layers = nn.Sequential()
  for _ = 1, sizes.blocks do
    self.layers:append(Block(sizes.width, sizes.heads))
  end
  self.layers:append(nn.LayerNorm(sizes.width)):append(nn.Linear(sizes.width, sizes.vocabulary))
end

---@param ids wick.Tensor
---@return wick.Tensor
function Gpt:forward(ids)
  return self.layers(self.tokens(ids) + self.positions):flatten(1, 2)
end

---@param sizes table<string, integer> blocks, heads, width, context, vocabulary and batch.
---@return wick.nn.Module model
---@return wick.Tensor ids
---@return wick.Tensor labels
function models.gpt(sizes)
  local ids = wick.randint(1, sizes.vocabulary, { sizes.batch, sizes.context })
  return Gpt(sizes), ids, wick.randint(1, sizes.vocabulary, { ids:numel() })
end

return models
