local files = require "spec.support.files"
local formats = require "spec.support.formats"
local support = require "spec.support"
local wick = require "wick"

local build, fails, refused = formats.safetensors, support.assert_fails, formats.assert_refused

local function entry(name, dtype, shape, from, to)
  local text = '"%s":{"dtype":"%s","shape":[%s],"data_offsets":[%s,%s]}'
  return text:format(name, dtype, shape, from, to)
end

local function header(...)
  return "{" .. table.concat({ ... }, ",") .. "}"
end

describe("a .safetensors file", function()
  local folder

  setup(function()
    folder = files.folder()
  end)

  teardown(function()
    folder:remove()
  end)

  local function write(bytes)
    return folder:write("a.safetensors", bytes)
  end

  local whole = build(
    header(
      '"__metadata__":{"format":"pt"}',
      entry("b", "I16", "2", 1, 5),
      entry("a", "U8", "", 0, 1)
    ),
    string.pack("<Bi2i2", 7, 258, -1)
  )

  it("is read whatever the order and alignment of its tensors", function()
    local loaded = wick.load(write(whole))
    assert.same({ 7, { 258, -1 } }, { loaded.a:totable(), loaded.b:totable() })
  end)

  for code, case in pairs {
    BOOL = { "bool", "\2", true },
    I8 = { "int8", "\xfe", -2 },
    I32 = { "int32", "\1\2\0\0", 513 },
    I64 = { "int64", string.pack("<i8", math.mininteger), math.mininteger },
    F16 = { "float16", "\0\x3e", 1.5 },
    BF16 = { "bfloat16", "\xc0\x3f", 1.5 },
    F32 = { "float32", string.pack("<f", -2.5), -2.5 },
    F64 = { "float64", string.pack("<d", 0.1), 0.1 },
  } do
    it("holds " .. case[1] .. " as " .. code, function()
      local x = wick.load(write(build(header(entry("x", code, "1", 0, #case[2])), case[2]))).x
      formats.assert_identical(wick.tensor({ case[3] }, { dtype = case[1] }), x)
    end)
  end

  it("is written with every tensor aligned", function()
    local path = write ""
    local tensors = { a = wick.tensor({ 9 }, { dtype = "uint8" }), b = wick.tensor { { 1, 2 } } }
    wick.save(path, tensors)
    local text = header(entry("b", "F32", "1,2", 0, 8), entry("a", "U8", "1", 8, 9))
    assert.equal(
      build(text .. (" "):rep(-#text % 8), string.pack("<ffB", 1, 2, 9)),
      files.read(path)
    )
  end)

  it("gives its metadata only when asked", function()
    local path = write(whole)
    assert.equal(1, select("#", wick.load(path)))
    assert.is_nil(wick.load(path).__metadata__)
    assert.same({ format = "pt" }, select(2, wick.load(path, { metadata = true })))
    local metadata = { ['é"\n'] = '\\", "x": [', empty = "" }
    wick.save(path, {}, { metadata = metadata })
    assert.same({ {}, metadata }, { wick.load(path, { metadata = true }) })
    fails(function()
      wick.save(path, {}, { metadata = { epoch = 3 } })
    end, "metadata.epoch must be UTF-8 text")
    fails(function()
      wick.save(path, { __metadata__ = wick.ones(1) })
    end, "reserves")
  end)

  it("passes over fields that it does not know, and leaves the points in its texts", function()
    local fields = entry('a.5\\".5', "U8", "", 0, 1):gsub("}$", ',"scale":[-0.25,1.5e-3,2e1]}')
    assert.equal(7, wick.load(write(build(header(fields), "\7")))['a.5".5']:item())
  end)

  it("is refused if it is cut anywhere, or goes on", function()
    for length = 0, #whole - 1 do
      refused(write(whole:sub(1, length)), "truncated")
    end
    refused(write(whole .. "\0"), "more data")
  end)

  it("is refused for each fault of its header", function()
    local x = entry("x", "U8", "2", 0, 2)
    for text, fault in pairs {
      ["{"] = "damaged header",
      ["[]"] = "not a JSON object",
      [("["):rep(100000)] = "depth",
      [header(x, x)] = "duplicate",
      [header '"x":1'] = "'x' has no dtype",
      [header(x, '"__metadata__":{"a":1}')] = "no map of strings",
      [header(entry("x", "U16", "1", 0, 2))] = "the dtype U16",
      [header(entry("x", "U8", "-2", 0, 2))] = "no shape",
      [header(entry("x", "U8", "2.0", 0, 2))] = "no shape",
      [header(entry("x", "U8", ("1,"):rep(16) .. "2", 0, 2))] = "17 dimensions",
      [header(entry("x", "U8", "2", 2, 0))] = "data_offsets",
      [header(entry("x", "F32", "2", 0, 2))] = "2 bytes, not those of [2] float32",
      [header(entry("x", "U8", "4294967296,4294967296", 0, 0))] = "inconsistent",
      [header(x, entry("y", "U8", "1", 1, 2))] = "overlap",
      [header(entry("x", "U8", "1", 1, 2))] = "gap",
      [header(entry("x", "U8", 1 << 30, 0, 1 << 30))] = "truncated",
    } do
      refused(write(build(text, "\0\0")), fault)
    end
  end)

  it("is refused before its header is parsed, if that has too many values", function()
    local path = write(build("[" .. ("0,"):rep(2000000) .. "0]"))
    fails(function()
      wick.load(path)
    end, path, "too large", "2000000 values")
  end)

  it("is told from what a failed download leaves", function()
    refused(write "version https://git-lfs.github.com/spec/v1\n", "Git LFS")
    refused(write "<!DOCTYPE html>", "web page")
    refused(write(string.pack("<I8", 99999999) .. "{}"), "truncated")
  end)
end)
