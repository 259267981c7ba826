-- Trains a network on Fashion-MNIST, on as many ranks as there are.
--
--   mpirun -n 2 wick examples/distributed.lua [folder [epochs]]

local wick = require "wick"
local dist, nn, F = wick.distributed, wick.nn, wick.nn.functional

local USAGE = "usage: [mpirun -n RANKS] wick examples/distributed.lua [folder [epochs]]"

local folder = arg[1] or "/usr/share/datasets/fashion-mnist"
local epochs = math.tointeger(tonumber(arg[2] or 5))
assert(epochs and epochs >= 1, "the number of epochs must be a positive integer\n" .. USAGE)

dist.init()

---@param text string A format.
---@param ... any
local function report(text, ...)
  if dist.rank() == 1 then
    print(text:format(...))
  end
end

--- Every rank loads all of the data, and gets its part of each batch.
---@param part string
---@param options table
---@return wick.data.Batches
local function load_batches(part, options)
  local images = wick.load(("%s/%s-images-idx3-ubyte.gz"):format(folder, part))
  local labels = wick.load(("%s/%s-labels-idx1-ubyte.gz"):format(folder, part))
  return wick.data.batches({ images:flatten(2), labels:long() + 1 }, options)
end

wick.manual_seed(1)
local training = load_batches("train", { batch_size = 256, shuffle = true })
local test = load_batches("t10k", { batch_size = 1000 })
local model =
  dist.DataParallel(nn.Sequential { nn.Linear(784, 256), nn.ReLU(), nn.Linear(256, 10) })
local optimizer = wick.optim.Adam(model:parameters(), { lr = 2e-3 })

local step = wick.compile(function(images, labels)
  optimizer:zero_grad()
  F.cross_entropy(model(images / 255), labels):backward() -- averages the gradients over the ranks
  optimizer:step()
end)

---@return number percent
local function test_accuracy()
  local _ <close> = wick.no_grad()
  local n_right, n_seen = 0, 0
  for images, labels in test do
    n_right = n_right + model(images / 255):argmax(2):eq(labels):sum():item()
    n_seen = n_seen + #labels
  end
  local totals = dist.all_reduce(wick.tensor { n_right, n_seen })
  return 100 * totals:get(1) / totals:get(2)
end

report("ranks: %d, threads of rank 1: %d", dist.size(), wick.get_num_threads())
for epoch = 1, epochs do
  local start = wick.clock()
  for images, labels in training do
    step(images, labels)
  end
  local seconds = wick.clock() - start
  report("epoch %d: %.2f s, test accuracy: %.2f%%", epoch, seconds, test_accuracy())
end
