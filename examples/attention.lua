-- A small vision transformer for Fashion-MNIST, in which einops cuts the images into patches and
-- parts the attention heads.
--
--   wick examples/attention.lua [steps]

local wick = require "wick"
local nn, F = wick.nn, wick.nn.functional

local FOLDER = "/usr/share/datasets/fashion-mnist/"
local PATCH, PATCHES, WIDTH, HEADS, BATCH = 7, 16, 64, 4, 64
local steps = math.tointeger(tonumber(arg[1] or 3000))
assert(steps and steps >= 1, "the number of steps must be a positive integer")

--- The files count classes from 0, and wick from 1.
---@param part string
---@return wick.Tensor images, wick.Tensor labels
local function load_set(part)
  local labels = wick.load(FOLDER .. part .. "-labels-idx1-ubyte.gz")
  return wick.load(FOLDER .. part .. "-images-idx3-ubyte.gz"), labels:long() + 1
end

wick.manual_seed(1)
local model = nn.Module()
model.embed = nn.Linear(PATCH * PATCH, WIDTH)
model.positions = nn.Parameter(wick.randn(PATCHES, WIDTH) / 2)
model.project = nn.Linear(WIDTH, 3 * WIDTH)
model.mix = nn.Sequential { nn.Linear(WIDTH, 2 * WIDTH), nn.ReLU(), nn.Linear(2 * WIDTH, WIDTH) }
model.classify = nn.Linear(WIDTH, 10)

---@param tokens wick.Tensor
---@return wick.Tensor
function model:attend(tokens)
  local parts =
    self.project(tokens):rearrange("b n (qkv h d) -> qkv b h n d", { qkv = 3, h = HEADS })
  local q, k, v = parts[1], parts[2], parts[3]
  local scores = wick.einsum("b h i d, b h j d -> b h i j", q, k) / math.sqrt(WIDTH / HEADS)
  return wick.einsum("b h i j, b h j d -> b i (h d)", scores:softmax(-1), v)
end

---@param images wick.Tensor
---@return wick.Tensor logits
function model:forward(images)
  local patches = images:rearrange("b (h p) (w q) -> b (h w) (p q)", { p = PATCH, q = PATCH })
  local tokens = self.embed(patches / 127.5 - 1) + self.positions
  tokens = tokens + self:attend(tokens)
  tokens = tokens + self.mix(tokens)
  return self.classify(tokens:reduce("b n d -> b d", "mean"))
end

local images, labels = load_set "train"
local optimizer = wick.optim.Adam(model:parameters())
for step = 1, steps do
  local rows = wick.randint(1, #images, { BATCH })
  optimizer.lr = 6e-3 * (1 - (step - 1) / steps)
  optimizer:zero_grad()
  local loss = F.cross_entropy(model(images[rows]), labels[rows])
  loss:backward()
  optimizer:step()
  if step % 500 == 0 then
    print(("step %4d  loss %.3f"):format(step, loss:item()))
  end
end

local _ <close> = wick.no_grad()
local test, right = { load_set "t10k" }, 0
for some, classes in wick.data.batches(test, { batch_size = 500 }) do
  right = right + model(some):argmax(2):eq(classes):sum():item()
end
print(("test accuracy: %.2f%%"):format(100 * right / #test[1]))
