local files = require "spec.support.files"
local support = require "spec.support"

local function demo(folder, epochs)
  local command = "WICK_BACKEND=cpu %s examples/fashion_mnist.lua %s %s"
  return support.run(command:format(support.host, support.quote(folder), epochs))
end

local function test_accuracy(output)
  return assert(tonumber(output:match "\ntest accuracy: ([%d.]+)%%\n$"), output)
end

--- Noisy 3x4 images of three classes, in which the class's row is bright.
local function write_set(folder, part, count, separator)
  local images, labels = {}, {}
  for i = 1, count do
    labels[i] = string.char(math.random(0, 2))
    for pixel = 0, 11 do
      local light = pixel // 4 == labels[i]:byte() and 150 or 0
      images[#images + 1] = string.char(light + math.random(0, 100))
    end
  end
  local function write(kind, shape, bytes)
    local name = ("%s-%s%sidx%d-ubyte"):format(part, kind, separator, #shape)
    return folder:write(name, files.idx_header(0x08, shape) .. table.concat(bytes))
  end
  return write("images", { count, 3, 4 }, images), write("labels", { count }, labels)
end

describe("the Fashion-MNIST example", function()
  before_each(function()
    math.randomseed(1)
  end)

  it("learns any files in MNIST's format, the same on each run", function()
    local folder <close> = files.folder()
    files.gzip((write_set(folder, "train", 500, "-")))
    write_set(folder, "t10k", 60, ".")
    local output, status = demo(folder.path, 3)
    assert.equal(0, status, output)
    assert.matches("^450 training, 50 validation and 60 test images\n", output)
    assert.equal(3, select(2, output:gsub("\nepoch", "")))
    assert.not_matches("\r", output)
    assert.equal(100, test_accuracy(output))
    assert.equal(output:match "^.*\ntrained", demo(folder.path, 3):match "^.*\ntrained")
  end)

  it("says what is wrong with its input", function()
    local folder <close> = files.folder()
    local function assert_stops(epochs, reason)
      local output, status = demo(folder.path, epochs)
      assert.matches(reason, output, 1, true)
      assert.equal(1, status)
    end
    assert_stops(1, "has no train-images-idx3-ubyte")
    assert_stops("many", "number of epochs")
    write_set(folder, "train", 20, "-")
    folder:write("train-labels-idx1-ubyte", files.idx_header(0x08, { 2 }) .. "\0\1")
    assert_stops(1, "20 images but 2 labels")
    folder:write("train-labels-idx1-ubyte", files.idx_header(0x08, { 20 }) .. "\0\1")
    assert_stops(1, "truncated")
  end)

  it("passes 82% after one epoch on the real data, within 128 MiB above that data", function()
    local output, status = demo("/usr/share/datasets/fashion-mnist", 1)
    assert.equal(0, status, output)
    assert.matches("^54000 training, 6000 validation and 10000 test images\n", output)
    assert.is_true(test_accuracy(output) > 82, output)
    local data = 70000 * 28 * 28 / 2 ^ 20
    assert.is_true(tonumber(output:match "peaked at (%d+) MiB") < data + 128, output)
  end)

  it("never calls the collector", function()
    assert.not_matches("collectgarbage", files.read "examples/fashion_mnist.lua")
  end)
end)
