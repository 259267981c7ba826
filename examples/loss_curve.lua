-- Trains a multilayer perceptron on Fashion-MNIST for a few epochs, and plots its loss in the
-- terminal and to a PNG or SVG file.
--
--   wick examples/loss_curve.lua [picture [epochs]]

local wick = require "wick"
local nn, F = wick.nn, wick.nn.functional

local path = arg[1] or "loss.svg"
local epochs = math.tointeger(tonumber(arg[2] or 4))
assert(epochs and epochs >= 1, "the number of epochs must be a positive integer")

local function load_set(part)
  local stem = "/usr/share/datasets/fashion-mnist/" .. part
  local images = wick.load(stem .. "-images-idx3-ubyte.gz")
  return { images, wick.load(stem .. "-labels-idx1-ubyte.gz"):long() + 1 }
end
local training, test = load_set "train", load_set "t10k"

wick.manual_seed(1)
local model = nn.Sequential {
  nn.Flatten(),
  nn.Linear(784, 256),
  nn.ReLU(),
  nn.Linear(256, 128),
  nn.ReLU(),
  nn.Linear(128, 10),
}
local optimizer = wick.optim.Adam(model:parameters(), { lr = 1e-3 })

local function loss_of(images, labels)
  return F.cross_entropy(model(images / 127.5 - 1), labels)
end

local losses, test_steps, test_losses = {}, {}, {}
for _ in wick.progress(epochs, { leave = false }) do
  for images, labels in wick.data.batches(training, { batch_size = 240, shuffle = true }) do
    optimizer:zero_grad()
    local loss = loss_of(images, labels)
    loss:backward()
    optimizer:step()
    table.insert(losses, loss:item())
    if #losses % 50 == 0 then
      table.insert(test_steps, #losses)
      table.insert(test_losses, wick.no_grad(loss_of, test[1], test[2]):item())
    end
  end
  optimizer.lr = optimizer.lr * 0.85
end

local figure = wick.plot.line(losses, { label = "training batch", yscale = "log" })
figure:line(test_steps, test_losses, { label = "test set" })
figure:set { title = "Fashion-MNIST", xlabel = "step", ylabel = "cross-entropy" }
print(figure)
figure:save(path, { width = 720, height = 400 })
