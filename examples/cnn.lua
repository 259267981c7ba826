-- Trains a convolutional network on Fashion-MNIST, with wick.fit.
--
--   wick examples/cnn.lua [folder [epochs [seed]]]

local wick = require "wick"
local nn, F = wick.nn, wick.nn.functional

local USAGE = "usage: wick examples/cnn.lua [folder [epochs [seed]]]"
local BATCH = 128

local folder = arg[1] or "/usr/share/datasets/fashion-mnist"
local epochs, seed = math.tointeger(tonumber(arg[2] or 6)), math.tointeger(tonumber(arg[3] or 1))
assert(epochs and epochs >= 1, "the number of epochs must be a positive integer\n" .. USAGE)
assert(seed, "the seed must be an integer\n" .. USAGE)

--- The images stay bytes until a batch is used. The files count classes from 0, and wick from 1.
---@param part string
---@return wick.Tensor[]
local function load_set(part)
  local images = wick.load(("%s/%s-images-idx3-ubyte.gz"):format(folder, part))
  local labels = wick.load(("%s/%s-labels-idx1-ubyte.gz"):format(folder, part))
  return { images, labels:long() + 1 }
end

--- Halves the height and the width. Pooling comes first, to leave the rest a quarter of the work.
---@param inputs integer
---@param outputs integer
---@return wick.nn.Module
local function stage(inputs, outputs)
  return nn.Sequential {
    nn.Conv2d(inputs, outputs, 3, { padding = 1, bias = false }),
    nn.MaxPool2d(2),
    nn.BatchNorm2d(outputs),
    nn.ReLU(),
  }
end

wick.manual_seed(seed)
local training, test = load_set "train", load_set "t10k"
local model = nn.Sequential {
  function(images)
    return images:rearrange "b h w -> b 1 h w" / 255
  end,
  stage(1, 32),
  stage(32, 64),
  nn.Flatten(),
  nn.Dropout(0.2),
  nn.Linear(64 * 7 * 7, 128),
  nn.BatchNorm1d(128),
  nn.ReLU(),
  nn.Linear(128, 10),
}

local batches =
  wick.data.batches(training, { batch_size = BATCH, shuffle = true, drop_last = true })
local optimizer = wick.optim.AdamW(model:parameters(), { lr = 3e-3, weight_decay = 0.05 })
local history = wick.fit(model, {
  data = batches,
  loss = F.cross_entropy,
  epochs = epochs,
  scheduler = wick.optim.lr_scheduler.CosineAnnealingLR(optimizer, epochs * #batches),
  scheduler_interval = "batch",
  metrics = { "accuracy" },
  -- The test images are only watched: nothing stops early or is chosen by them.
  validation_data = wick.data.batches(test, { batch_size = BATCH }),
})
print(("test accuracy: %.2f%%"):format(100 * history[#history].val_accuracy))
