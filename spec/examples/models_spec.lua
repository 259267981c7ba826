local files = require "spec.support.files"
local support = require "spec.support"
local wick = require "wick"

local run, figure = support.run_example, support.figure

local function assert_stops(example, reason)
  local output, status = support.run(("%s examples/%s"):format(support.host, example))
  assert.matches(reason, output, 1, true)
  assert.equal(1, status)
end

describe("the convolutional example", function()
  it("passes 70% on a thousand of the images", function()
    local folder <close> = files.folder()
    for part, count in pairs { train = 1024, t10k = 300 } do
      for _, kind in ipairs { "-images-idx3-ubyte.gz", "-labels-idx1-ubyte.gz" } do
        local all = wick.load("/usr/share/datasets/fashion-mnist/" .. part .. kind)
        wick.save(folder.path .. "/" .. part .. kind, all[{ { 1, count } }])
      end
    end
    -- The running variances of the norms need some forty steps to forget that they began at 1.
    local output = run(("cnn.lua %s 6"):format(folder.path))
    assert.is_true(figure(output, "test accuracy: ([%d.]+)") > 70, output)
  end)

  it("says what is wrong with its input", function()
    local folder <close> = files.folder()
    assert_stops("cnn.lua " .. folder.path, "train-images-idx3-ubyte.gz")
    assert_stops("cnn.lua . many", "number of epochs")
  end)
end)

describe("the character GPT example", function()
  it("learns a text in which a character depends on the one before the last", function()
    local folder <close> = files.folder()
    local path = folder:write("text", "\u{FEFF}" .. ("aéa日\r\n"):rep(18))
    local output = run(("char_gpt.lua %s 60 aé"):format(path))
    assert.matches("^90 characters, 4 of them different; 9 held out\n", output)
    assert.is_true(figure(output, "validation ([%d.]+)") < 0.15, output)
    assert.matches("\n\n" .. ("aéa日\n"):rep(3), output)
  end)

  it("reads as Latin-1 what is not UTF-8", function()
    local folder <close> = files.folder()
    local output = run(("char_gpt.lua %s 1 café"):format(folder:write("text", ("caf\xE9"):rep(5))))
    assert.matches("read as Latin%-1\n20 characters, 4 of them different.*\n\ncafé", output)
    assert.truthy(utf8.len(output))
  end)

  it("says what is wrong with its input", function()
    local folder <close> = files.folder()
    local function assert_refuses(text, arguments, reason)
      assert_stops(("char_gpt.lua %s %s"):format(folder:write("text", text), arguments), reason)
    end
    assert_stops("char_gpt.lua", "usage:")
    assert_stops("char_gpt.lua " .. folder.path, "is not a file")
    assert_refuses("", "", "has 0 characters")
    assert_refuses("\xFF\xFEa\0b\0", "", "is neither UTF-8 nor Latin-1")
    assert_refuses(("ab"):rep(10), "0", "number of steps")
    assert_refuses(("ab"):rep(10), "1 abc", 'the prompt has "c"')
  end)
end)
