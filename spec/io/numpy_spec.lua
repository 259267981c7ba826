local files = require "spec.support.files"
local formats = require "spec.support.formats"
local support = require "spec.support"
local wick = require "wick"

local npy, zip, refused = formats.npy, formats.zip, formats.assert_refused

describe("NumPy's", function()
  local folder

  setup(function()
    folder = files.folder()
  end)

  teardown(function()
    folder:remove()
  end)

  local whole = npy("<i2", "(2,)", string.pack("<i2i2", 1, 258))

  describe(".npy file", function()
    local function write(bytes)
      return folder:write("a.npy", bytes)
    end

    for code, case in pairs {
      b1 = { "bool", "B", 255, true },
      u1 = { "uint8", "B", 200 },
      i1 = { "int8", "b", -2 },
      i2 = { "int16", "i2", -258 },
      i4 = { "int32", "i4", 0x01020304 },
      i8 = { "int64", "i8", 0x0102030405060708 },
      f2 = { "float16", "I2", 0x3e00, 1.5 },
      f4 = { "float32", "f", -2.5 },
      f8 = { "float64", "d", 0.1 },
    } do
      it("holds " .. case[1] .. " in either byte order and every version", function()
        local expected = wick.tensor({ case[4] or case[3] }, { dtype = case[1] })
        for version, order in ipairs { "<", ">", "=" } do
          local data = string.pack(order .. case[2], case[3])
          formats.assert_identical(
            expected,
            wick.load(write(npy(order .. code, "(1,)", data, version)))
          )
        end
      end)
    end

    it("is read in Fortran's order, however its dict is spelled", function()
      local dict = '{"shape":(2L,3L) ,\t"fortran_order":True,"descr":"|u1"}'
      local x = wick.load(write(formats.npy_with(dict, "\1\4\2\5\3\6")))
      assert.same({ { 1, 2, 3 }, { 4, 5, 6 } }, x:totable())
    end)

    it("is written with a tuple for a shape, and its data aligned", function()
      local path = write ""
      for text, shape in pairs { ["()"] = {}, ["(1,)"] = { 1 }, ["(1, 1)"] = { 1, 1 } } do
        wick.save(path, wick.full(shape, 1.5))
        local dict = ("{'descr': '<f4', 'fortran_order': False, 'shape': %s, }"):format(text)
        dict = dict .. (" "):rep(-(#dict + 11) % 64) .. "\n"
        assert.equal(formats.npy_with(dict, string.pack("<f", 1.5)), files.read(path))
      end
    end)

    it("is refused by the name of a dtype that wick lacks", function()
      for descr, name in pairs { ["<u2"] = "uint16", [">c8"] = "complex64", ["<U3"] = "str" } do
        refused(write(npy(descr, "(0,)", "")), name, descr)
      end
      refused(write(formats.npy_with("{'descr': [('a', '<i4')]}", "")), "structured")
    end)

    it("is refused if it is cut anywhere, or goes on", function()
      for length = 0, #whole - 1 do
        refused(write(whole:sub(1, length)), "truncated")
      end
      refused(write(whole .. "\0"), "more data")
    end)

    it("is refused for each fault of its header", function()
      for _, shape in ipairs { "(-1,)", "(1.5,)", "(1 1)", "[1]", "(99999999999999999999,)" } do
        refused(write(npy("|u1", shape, "\0")), "damaged header")
      end
      refused(write(formats.npy_with("{'descr': '|u1', 'shape': ()}", "\0")), "damaged header")
      refused(write(npy("|u1", "(" .. ("1,"):rep(17) .. ")", "\0")), "17 dimensions")
      refused(write(npy("<f8", "(100000000,)", "\0")), "truncated")
      refused(write(npy("<f8", "(4294967296, 4294967296)", "")), "truncated")
      refused(write(npy("|u1", "()", "\0", 4)), "version 4")
      refused(write "\x93NUMPY\2\0\255\255\255\255", "too large")
      refused(write(zip {}), "not a .npy file")
    end)
  end)

  describe(".npz file", function()
    local function write(bytes)
      return folder:write("a.npz", bytes)
    end

    local function member(name, bytes, is_deflated)
      return formats.member(folder, name, bytes, is_deflated)
    end

    it("is read stored or deflated, with or without zip64", function()
      local members = { member("a.npy", whole), member("d/", ""), member("d/é.npy", whole, true) }
      for _, is_zip64 in ipairs { false, true } do
        local found = {}
        for name, x in pairs(wick.load(write(zip(members, is_zip64)))) do
          found[name] = x:totable()
        end
        assert.same({ a = { 1, 258 }, ["d/é"] = { 1, 258 } }, found)
      end
    end)

    it("is read if it compresses as far as deflate can", function()
      local zeros = member("z.npy", npy("|u1", "(4000000,)", ("\0"):rep(4000000)), true)
      assert.equal(4000000, #wick.load(write(zip { zeros })).z)
    end)

    it("is refused if it is cut anywhere, or a byte of data has changed", function()
      local bytes = zip { member("a.npy", whole) }
      for length = 0, #bytes - 1 do
        refused(write(bytes:sub(1, length)), "truncated")
      end
      refused(write((bytes:gsub("\n\1", "\n\2"))), "'a.npy'", "CRC")
    end)

    it("is not taken for empty where its elements look like an empty directory", function()
      local bytes = zip { member("a.npy", npy("<i4", "(6,)", "PK\5\6" .. ("\0"):rep(20))) }
      assert.same({ 101010256, 0, 0, 0, 0, 0 }, wick.load(write(bytes)).a:totable())
      refused(write(bytes:sub(1, -30)), "directory of its members is missing")
    end)

    it("is refused for members that are no arrays, or have one name", function()
      refused(write(zip { member("data.pkl", "x") }), "'data.pkl'", "not a .npy file")
      refused(write(zip { member("a.npy", whole), member("a.npy", whole) }), "twice")
      refused(write(zip { member("a.npy", npy("<u4", "(0,)", "")) }), "'a.npy'", "uint32")
      refused(write(whole), "not a .npz file", "a .npy file")
    end)

    it("is refused for sizes that its data does not bear out", function()
      local start = npy("|u1", "(5000000,)", "")
      math.randomseed(1)
      local noise = ("x"):rep(8000):gsub(".", function()
        return string.char(math.random(0, 255))
      end)
      for bytes, fault in pairs { [start] = "more bytes", [start .. noise] = "truncated" } do
        local liar = member("a.npy", bytes, true)
        liar.size = #start + 5000000
        refused(write(zip { liar }), fault)
      end
    end)

    it("is refused if its members share their data", function()
      local bytes = npy("|u1", "(1000,)", ("\0"):rep(1000))
      local alias = member("b.npy", bytes)
      alias.alias = true
      refused(write(zip { member("a.npy", bytes), alias }), "more bytes than it has")
    end)
  end)

  it("and PyTorch's pickles are refused with a line of Python", function()
    local pickled = npy("|O", "(1,)", "\x80\4")
    refused(folder:write("o.npy", pickled), "allow_pickle=True", "np.savez(")
    refused(folder:write("o.npz", zip { formats.member(folder, "a.npy", pickled) }), "np.savez(")
    for _, ending in ipairs { ".pt", ".PTH", ".bin" } do
      refused("m" .. ending, "torch.load('m" .. ending .. "'", "'m.safetensors')")
    end
    support.assert_fails(function()
      wick.load "é'\"\\$\n%s.pt"
    end, [[torch.load('é\x27\x22\x5c\x24\x0a%s.pt']])
    refused("\xe9.pt", [[torch.load('\udce9.pt']])
  end)
end)
