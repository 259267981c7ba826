-- Trains a multilayer perceptron on Fashion-MNIST, or on any files in MNIST's format.
--
--   wick examples/fashion_mnist.lua [folder [epochs]]

local wick = require "wick"
local nn, F = wick.nn, wick.nn.functional

local folder = arg[1] or "/usr/share/datasets/fashion-mnist"
local epochs = math.tointeger(tonumber(arg[2] or 12))
assert(epochs and epochs >= 1, "the number of epochs must be a positive integer")

--- Loads a file under any of the spellings that MNIST's files go by.
---@param name string
---@return wick.Tensor
local function load(name)
  local dotted = name:gsub("%-idx", ".idx")
  for _, spelling in ipairs { name .. ".gz", name, dotted .. ".gz", dotted } do
    local file <close> = io.open(folder .. "/" .. spelling)
    if file then
      return (wick.load(folder .. "/" .. spelling))
    end
  end
  error(
    ("%s has no %s, with or without .gz (`make deps` installs the data)"):format(folder, name),
    0
  )
end

--- The images stay bytes until a batch is used. The files count classes from 0, and wick from 1.
---@param part string
---@return wick.Tensor[]
local function load_set(part)
  local images, labels = load(part .. "-images-idx3-ubyte"), load(part .. "-labels-idx1-ubyte")
  assert(#images == #labels, ("%s has %d images but %d labels"):format(part, #images, #labels))
  return { images, labels:to "int64" + 1 }
end

wick.manual_seed(1)
local all, test = load_set "train", load_set "t10k"

-- A random tenth of the training images is held out, to choose the best epoch by.
local order, held_out = wick.randperm(#all[1]), math.max(1, #all[1] // 10)
local function subset(first, last)
  local rows = order[{ { first, last } }]
  return { all[1][rows], all[2][rows] }
end
local validation, training = subset(1, held_out), subset(held_out + 1, -1)
all[1]:free()

local classes = math.max(all[2]:max():item(), test[2]:max():item())
local model = nn.Sequential {
  function(images)
    return images / 127.5 - 1
  end,
  nn.Flatten(),
  nn.Linear(test[1][1]:numel(), 256),
  nn.ReLU(),
  nn.Linear(256, 128),
  nn.ReLU(),
  nn.Linear(128, classes),
}
local optimizer = wick.optim.Adam(model:parameters(), { lr = 1e-3 })

---@param set wick.Tensor[]
---@return number percent
local function accuracy(set)
  local _ <close> = wick.no_grad()
  local right = 0
  for images, labels in wick.data.batches(set, { batch_size = 500 }) do
    right = right + model(images):argmax(2):eq(labels):sum():item()
  end
  return 100 * right / #set[1]
end

---@param epoch integer
---@return number loss The mean over the training images.
local function train(epoch)
  local batches = wick.data.batches(training, { batch_size = 128, shuffle = true })
  local total = 0
  for images, labels in wick.progress(batches, { label = "epoch " .. epoch, leave = false }) do
    optimizer:zero_grad()
    local loss = F.cross_entropy(model(images), labels)
    loss:backward()
    optimizer:step()
    total = total + loss:item() * #labels
  end
  return total / #training[1]
end

print(("%d training, %d validation and %d test images"):format(#training[1], held_out, #test[1]))
local started, best_accuracy, best_state = wick.clock(), -1, {}
for epoch = 1, epochs do
  local loss, percent = train(epoch), accuracy(validation)
  print(("epoch %2d  loss %.4f  validation %.2f%%"):format(epoch, loss, percent))
  if percent > best_accuracy then
    best_accuracy = percent
    for name, tensor in pairs(model:state_dict()) do
      best_state[name] = tensor:clone()
    end
  end
  optimizer.lr = optimizer.lr * 0.85
end

model:load_state_dict(best_state)
local seconds, peak = wick.clock() - started, wick.memory().peak / 2 ^ 20
print(("trained in %.1f s; tensors peaked at %.0f MiB, the data included"):format(seconds, peak))
print(("test accuracy: %.2f%%"):format(accuracy(test)))
