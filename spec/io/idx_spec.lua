local files = require "spec.support.files"
local formats = require "spec.support.formats"
local support = require "spec.support"
local wick = require "wick"

local header, fails = files.idx_header, support.assert_fails

local types = {
  uint8 = { 0x08, "B", { 0, 1, 2, 127, 128, 255 } },
  int8 = { 0x09, "b", { 0, 1, -1, 2, 127, -128 } },
  int16 = { 0x0B, "i2", { 0, 1, -1, 258, 32767, -32768 } },
  int32 = { 0x0C, "i4", { 0, 1, -1, 0x01020304, (1 << 31) - 1, -(1 << 31) } },
  float32 = { 0x0D, "f", { 0, 1, -1.5, 2 ^ -130, 2 ^ 100, math.huge } },
  float64 = { 0x0E, "d", { 0, 1, -0.1, 1e-310, 1e300, -math.huge } },
}

describe("wick.load of an IDX file", function()
  local folder
  local whole = header(0x0B, { 2, 2 }) .. string.pack(">i2i2i2i2", 1, 2, 3, 4)

  setup(function()
    folder = files.folder()
  end)

  teardown(function()
    folder:remove()
  end)

  local function plain_and_gzipped(bytes)
    local gzipped = files.gzip(folder:write("data.idx", bytes))
    return ipairs { folder:write("data.idx", bytes), gzipped }
  end

  local function assert_refused(path, ...)
    fails(function()
      wick.load(path)
    end, "load:", path, ...)
  end

  for dtype, case in pairs(types) do
    it("reads big-endian " .. dtype, function()
      local code, format, values = table.unpack(case)
      local bytes = header(code, { 2, 3 })
        .. string.pack(">" .. format:rep(6), table.unpack(values))
      for _, path in plain_and_gzipped(bytes) do
        local x = wick.load(path)
        assert.same({ dtype, { 2, 3 }, values }, { x.dtype, x.shape, x:flatten():totable() })
      end
    end)
  end

  it("reads a single value, and none", function()
    assert.equal(7, wick.load(folder:write("a.idx", header(0x08, {}) .. "\7")):totable())
    assert.same({ 0, 28 }, wick.load(folder:write("a.idx", header(0x08, { 0, 28 }))).shape)
  end)

  it("reads a file that takes several reads", function()
    local count, pieces = 150001, {}
    for i = 1, count do
      pieces[i] = string.pack(">i4", i)
    end
    for _, path in plain_and_gzipped(header(0x0C, { count }) .. table.concat(pieces)) do
      assert.is_true(wick.load(path):equal(wick.range(1, count, { dtype = "int32" })))
    end
  end)

  it("reads data that compresses as far as gzip can", function()
    local path = files.gzip(folder:write("a.idx", header(0x08, { 1 << 23 }) .. ("\0"):rep(1 << 23)))
    assert.equal(1 << 23, #wick.load(path))
  end)

  it("goes by the name for the format, and by the content for compression", function()
    for _, name in ipairs { "t10k-images-idx3-ubyte", "a.idx3-ubyte", "A.IDX", "é b.idx.gz" } do
      assert.same({ { 1, 2 }, { 3, 4 } }, wick.load(folder:write(name, whole)):totable())
    end
    assert_refused(folder:write("a.txt", whole), "-ubyte")
  end)

  it("refuses a file that is cut anywhere", function()
    local gzipped = files.read(files.gzip(folder:write("a.idx", whole)))
    for _, bytes in ipairs { whole, gzipped } do
      for length = 0, #bytes - 1 do
        assert_refused(folder:write("cut.idx", bytes:sub(1, length)), "truncated")
      end
    end
  end)

  it("refuses a sound gzip stream with too little or too much in it", function()
    assert_refused(files.gzip(folder:write("a.idx", whole:sub(1, -2))), "truncated")
    for _, path in plain_and_gzipped(whole .. "\0") do
      assert_refused(path, "more data")
    end
  end)

  it("refuses a gzip stream with any byte of its data or checksum damaged", function()
    local bytes = files.read(files.gzip(folder:write("a.idx", whole)))
    local first = 10 + #"a.idx\0" + 1
    for at = first, #bytes do
      local damaged = bytes:sub(1, at - 1)
        .. string.char(bytes:byte(at) ~ 0xFF)
        .. bytes:sub(at + 1)
      assert_refused(folder:write("damaged.idx.gz", damaged))
    end
  end)

  it("refuses what is no IDX file", function()
    assert_refused(folder:write("a.idx", "<html>Not found</html>"), "not an IDX file")
    assert_refused(folder:write("a.idx", header(0x0A, { 1 }) .. "\0"), "not an IDX file")
    assert_refused(folder:write("a.idx", "\0\0\8\17" .. ("\0\0\0\1"):rep(17) .. "\0"), "17 dim")
  end)

  it("refuses an absurd header before it allocates for it", function()
    local most = 0xFFFFFFFF
    for _, shape in ipairs { { most }, { 1 << 16, 1 << 16 }, { most, most, most, most } } do
      for _, path in plain_and_gzipped(header(0x0E, shape) .. ("\0"):rep(8)) do
        wick.reset_peak_memory()
        local before = wick.memory().peak
        assert_refused(path, "truncated")
        assert.is_true(wick.memory().peak < before + (1 << 20))
      end
    end
  end)

  it("counts what claims to be highly compressed before it allocates for it", function()
    local path = files.gzip(folder:write("a.idx", header(0x08, { 1 << 22 }) .. ("\0"):rep(4190000)))
    formats.assert_refused(path, "truncated")
  end)

  it("reads what wick.save writes, as does gzip", function()
    local x = wick.tensor({ { 1, 3 }, { 2, 4 } }, { dtype = "int16" }).T
    wick.save(folder.path .. "/out.idx", x)
    wick.save(folder.path .. "/out.idx.gz", x)
    assert.equal(whole, files.read(folder.path .. "/out.idx"))
    assert.same(
      { whole, 0 },
      { support.run("gzip -dc " .. support.quote(folder.path .. "/out.idx.gz")) }
    )
  end)

  it("says why a path cannot be read", function()
    assert_refused(folder.path .. "/absent.idx", "No such file")
    support.run("mkdir " .. support.quote(folder.path .. "/folder.idx"))
    assert_refused(folder.path .. "/folder.idx", "directory")
    fails(function()
      wick.load(folder:write("a.idx", whole) .. "\0.idx")
    end, "zero byte")
    fails(function()
      wick.load()
    end, "load: path")
  end)

  it("leaves no file open, after success or failure", function()
    local good, bad = folder:write("good.idx", whole), folder:write("bad.idx", whole .. "\0")
    local code = ([[
      local load = require "wick".load
      for _ = 1, 100 do load(%q); pcall(load, %q) end
    ]]):format(good, bad)
    assert.same({ "", 0 }, { support.run_host(code, "ulimit -n 32;") })
  end)
end)
