-- Trains a small transformer to predict the next character of a text, and lets it write its own.
--
--   wick examples/char_gpt.lua file [steps [prompt]]

local wick = require "wick"
local nn, F = wick.nn, wick.nn.functional

local USAGE = "usage: wick examples/char_gpt.lua file [steps [prompt]]"
local WIDTH, HEADS, DEPTH, CONTEXT = 128, 4, 3, 64
local BATCH, RATE, SAMPLE_LENGTH, TEMPERATURE = 16, 3e-3, 400, 0.8

local path, steps = assert(arg[1], USAGE), math.tointeger(tonumber(arg[2] or 2000))
assert(steps and steps >= 1, "the number of steps must be a positive integer\n" .. USAGE)

local file <close> = assert(io.open(path, "rb"))
local text =
  assert(file:read "a", path .. " is not a file"):gsub("^\u{FEFF}", ""):gsub("\r\n", "\n")
if not utf8.len(text) then
  assert(not text:find "\0", path .. " is neither UTF-8 nor Latin-1 text")
  print(path .. " is not UTF-8, and so is read as Latin-1")
  text = text:gsub("[\x80-\xFF]", function(byte)
    return utf8.char(byte:byte())
  end)
end
local length = utf8.len(text)
assert(length >= 20, ("%s has %d characters, and training needs at least 20"):format(path, length))

-- Characters are numbered in the order in which they first appear.
local alphabet, packed_ids = {}, {}
for character in text:gmatch(utf8.charpattern) do
  if not packed_ids[character] then
    table.insert(alphabet, character)
    packed_ids[character] = string.pack("i4", #alphabet)
  end
end

---@param characters string
---@return wick.Tensor ids
local function encode(characters)
  local bytes = characters:gsub(utf8.charpattern, packed_ids)
  return wick.frombytes(bytes, "int32", { #bytes // 4 })
end

local prompt = arg[3] ~= "" and arg[3] or alphabet[1]
assert(utf8.len(prompt), "the prompt is not UTF-8 text")
for character in prompt:gmatch(utf8.charpattern) do
  assert(packed_ids[character], ("the prompt has %q, which %s lacks"):format(character, path))
end

-- The last tenth of the text is held out. A short text gets a short context.
local held_out = length // 10
local training, validation = table.unpack(encode(text):split { length - held_out, held_out })
local context = math.min(CONTEXT, held_out - 1)

local Block = nn.Module:extend "Block"

function Block:init()
  self.project = nn.Sequential { nn.LayerNorm(WIDTH), nn.Linear(WIDTH, 3 * WIDTH) }
  self.combine = nn.Linear(WIDTH, WIDTH)
  self.mlp = nn.Sequential {
    nn.LayerNorm(WIDTH),
    nn.Linear(WIDTH, 4 * WIDTH),
    nn.GELU(),
    nn.Linear(4 * WIDTH, WIDTH),
  }
end

---@param x wick.Tensor
---@return wick.Tensor
function Block:forward(x)
  local qkv = self.project(x):rearrange("b n (qkv h d) -> qkv b h n d", { qkv = 3, h = HEADS })
  local heads = F.scaled_dot_product_attention(qkv[1], qkv[2], qkv[3], { is_causal = true })
  x = x + self.combine(heads:rearrange "b h n d -> b n (h d)")
  return x + self.mlp(x)
end

local GPT = nn.Module:extend "GPT"

function GPT:init()
  self.characters = nn.Embedding(#alphabet, WIDTH)
  self.positions = nn.Parameter(wick.randn(context, WIDTH) * 0.1)
  nn.init.normal_(self.characters.weight, { std = 0.1 })
  self.blocks = nn.Sequential()
  for _ = 1, DEPTH do
    self.blocks:append(Block())
  end
  self.predict = nn.Sequential { nn.LayerNorm(WIDTH), nn.Linear(WIDTH, #alphabet) }
end

---@param ids wick.Tensor [batch, position]
---@return wick.Tensor logits [batch, position, character], for the character after each position.
function GPT:forward(ids)
  return self.predict(self.blocks(self.characters(ids) + self.positions[{ { 1, ids:size(2) } }]))
end

wick.manual_seed(1)
local model = GPT()

--- The mean loss over the stretches of a text that begin at the given positions.
---@param ids wick.Tensor
---@param starts wick.Tensor
---@return wick.Tensor
local function loss_at(ids, starts)
  local positions = starts:rearrange "b -> b 1" + wick.range(0, context - 1):long()
  local logits, targets = model(ids[positions]), ids[positions + 1]
  return F.cross_entropy(logits:rearrange "b n c -> (b n) c", targets:rearrange "b n -> (b n)")
end

local counts = "%d characters, %d of them different; %d held out"
print(counts:format(length, #alphabet, held_out))
local optimizer = wick.optim.AdamW(model:parameters(), { betas = { 0.9, 0.99 } })
local validation_starts = wick.linspace(1, held_out - context, 128, { dtype = "float64" }):long()
for step = 1, steps do
  -- The rate rises over the first twentieth of the steps, and then falls towards 0.
  optimizer.lr = RATE * math.min(20 * step / steps, 1 - (step - 1) / steps)
  optimizer:zero_grad()
  local loss = loss_at(training, wick.randint(1, #training - context, { BATCH }))
  loss:backward()
  nn.utils.clip_grad_norm_(model:parameters(), 1)
  optimizer:step()
  if step % 200 == 0 or step == steps then
    local unseen = wick.no_grad(loss_at, validation, validation_starts)
    print(("step %4d  loss %.3f  validation %.3f"):format(step, loss:item(), unseen:item()))
  end
end

local _ <close> = wick.no_grad()
local written = encode(prompt):long()
io.write("\n", prompt)
for _ = 1, SAMPLE_LENGTH do
  local recent = written[{ { -math.min(context, #written), -1 } }]
  local logits = model(recent:rearrange "n -> 1 n")[{ 1, -1 }]
  local id = (logits / TEMPERATURE):softmax(1):multinomial(1)
  written = wick.cat { written, id }
  io.write(alphabet[id:item()])
end
print()
