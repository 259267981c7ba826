-- GPT-2 for inference. It computes with the checkpoint's own tensors, so it needs no nn.Module.

local files = require "gpt2.files"
local wick = require "wick"
local F = wick.nn.functional

local HEAD_WIDTH, EPSILON = 64, 1e-5 -- of every published size
local TANH, CAUSAL = { approximate = "tanh" }, { is_causal = "lower_right" }

---@alias gpt2.Layer fun(x: wick.Tensor): wick.Tensor
---@alias gpt2.Block table<string, gpt2.Layer>

--- For each block, the keys and values of the first `length` positions, as [2, head, position, d].
---@alias gpt2.Cache { length: integer, [integer]: wick.Tensor }

---@class gpt2.Model
---@field tokens wick.Tensor A row for each token.
---@field positions wick.Tensor A row for each position.
---@field blocks gpt2.Block[]
---@field norm gpt2.Layer
---@field sizes { qkv: integer, h: integer }
local Model = {}
Model.__index = Model

---@param folder string Holds model.safetensors, and perhaps config.json.
---@return gpt2.Model
function Model.load(folder)
  local has_config <close> = io.open(folder .. "/config.json")
  local config = has_config and files.read_json(folder .. "/config.json") or {}
  local path, weights = folder .. "/model.safetensors", {}
  for name, tensor in pairs(wick.load(path)) do
    weights[name:gsub("^transformer%.", "")] = tensor
  end

  local function get(name)
    return (weights[name] or error(("%s is not GPT-2: it has no %s"):format(path, name), 0)):float()
  end
  local function linear(name) -- GPT-2 stores the transpose of what nn.Linear would
    local weight, bias = get(name .. ".weight").T, get(name .. ".bias")
    return function(x)
      return F.linear(x, weight, bias)
    end
  end
  local function norm(name)
    local weight, bias = get(name .. ".weight"), get(name .. ".bias")
    local shape, epsilon = weight.shape, config.layer_norm_epsilon or EPSILON
    return function(x)
      return F.layer_norm(x, shape, weight, bias, epsilon)
    end
  end

  local model = { tokens = get "wte.weight", positions = get "wpe.weight", blocks = {} }
  model.sizes = { qkv = 3, h = config.n_head or model.tokens:size(2) // HEAD_WIDTH }
  assert(model.sizes.h > 0, "so narrow a model needs a config.json that gives n_head")
  model.norm = norm "ln_f"
  repeat
    local prefix = ("h.%d."):format(#model.blocks)
    table.insert(model.blocks, {
      attention_norm = norm(prefix .. "ln_1"),
      project = linear(prefix .. "attn.c_attn"),
      combine = linear(prefix .. "attn.c_proj"),
      mlp_norm = norm(prefix .. "ln_2"),
      widen = linear(prefix .. "mlp.c_fc"),
      narrow = linear(prefix .. "mlp.c_proj"),
    })
  until not weights[("h.%d.ln_1.weight"):format(#model.blocks)]
  return setmetatable(model, Model)
end

---@param capacity integer The most positions that it is to hold.
---@return gpt2.Cache
function Model:new_cache(capacity)
  local cache, heads = { length = 0 }, self.sizes.h
  for i = 1, #self.blocks do
    cache[i] = wick.zeros(2, heads, capacity, self.tokens:size(2) // heads)
  end
  return cache
end

--- Reads tokens that follow those in the cache, and adds them to it.
---@param ids integer[]
---@param cache gpt2.Cache
---@return wick.Tensor states A row for each id.
function Model:read(ids, cache)
  local first, length = cache.length + 1, cache.length + #ids
  local x = F.embedding(ids, self.tokens) + self.positions:narrow(1, first, #ids)
  for i, block in ipairs(self.blocks) do
    local qkv = block.project(block.attention_norm(x))
    qkv = qkv:rearrange("n (qkv h d) -> qkv h n d", self.sizes)
    cache[i]:narrow(3, first, #ids):copy_(qkv:narrow(1, 2, 2))
    local seen = cache[i]:narrow(3, 1, length)
    local heads = F.scaled_dot_product_attention(qkv[1], seen[1], seen[2], CAUSAL)
    x = x + block.combine(heads:rearrange "h n d -> n (h d)")
    x = x + block.narrow(F.gelu(block.widen(block.mlp_norm(x)), TANH))
  end
  cache.length = length
  return x
end

--- Scores each token as the one to follow a state.
---@param states wick.Tensor
---@return wick.Tensor
function Model:logits(states)
  return F.linear(self.norm(states), self.tokens)
end

--- Iterates over the tokens that follow a prompt. Of a longer prompt than the model has positions
--- for, it reads the end. When they run out later, it starts again from the latter half.
---@param prompt integer[] Not empty.
---@param count integer
---@param choose fun(logits: wick.Tensor): integer
---@return fun(): integer?
function Model:generate(prompt, count, choose)
  local ids, limit = { table.unpack(prompt) }, #self.positions
  local unread = math.min(#ids, limit)
  local cache = self:new_cache(unread + math.min(count, limit - unread))
  return coroutine.wrap(function()
    for _ = 1, count do
      if cache.length == limit then
        cache.length, unread = 0, (limit + 1) // 2
      end
      local states = self:read({ table.unpack(ids, #ids - unread + 1) }, cache)
      ids[#ids + 1], unread = choose(self:logits(states[-1])), 1
      coroutine.yield(ids[#ids])
    end
  end)
end

return Model
