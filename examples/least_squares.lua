-- Classifies Fashion-MNIST by least squares: first on the pixels, and then on their principal
-- components alone.
--
--   wick examples/least_squares.lua [training images]

local wick = require "wick"
local linalg = wick.linalg

local FOLDER, CLASSES = "/usr/share/datasets/fashion-mnist/", 10
local count = math.tointeger(tonumber(arg[1] or 60000))
assert(count and count >= 1000 and count <= 60000, "give from 1000 to 60000 training images")

--- A row for each image. The files count classes from 0, and wick from 1.
---@param part string
---@param last integer
---@return wick.Tensor pixels, wick.Tensor labels
local function load_set(part, last)
  local images = wick.load(FOLDER .. part .. "-images-idx3-ubyte.gz")[{ { 1, last } }]
  local labels = wick.load(FOLDER .. part .. "-labels-idx1-ubyte.gz")[{ { 1, last } }]
  return images:rearrange "n h w -> n (h w)" / 255, labels:long() + 1
end

local train, train_labels = load_set("train", count)
local test, test_labels = load_set("t10k", -1)
local targets = wick.eye(CLASSES)[train_labels]

--- Fits the map from features, and a constant, to each class's indicator.
---@param features fun(pixels: wick.Tensor): wick.Tensor
---@return number percent Of the test images, those whose class it scores highest.
local function accuracy_on(features)
  local function design(pixels)
    return (wick.pack({ features(pixels), wick.ones(#pixels) }, "n *"))
  end
  local weights = linalg.lstsq(design(train), targets, { rcond = 1e-5 })
  return 100 * design(test):matmul(weights):argmax(2):eq(test_labels):float():mean():item()
end

local mean = train:mean(1)
print(("784 pixels: %.1f%% right"):format(accuracy_on(function(pixels)
  return pixels - mean
end)))

-- The principal axes are the covariance's eigenvectors, and eigh gives the largest last.
local variances, axes = linalg.eigh(train.T:cov())
local explained = variances:flip(1):cumsum(1) / variances:sum()
for _, k in ipairs { 2, 10, 50, 200 } do
  local percent = accuracy_on(function(pixels)
    return (pixels - mean):matmul(axes[{ {}, { -k, -1 } }])
  end)
  local share = 100 * explained[k]:item()
  print(("%d components, with %.1f%% of the variance: %.1f%% right"):format(k, share, percent))
end
