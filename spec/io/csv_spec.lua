local files = require "spec.support.files"
local formats = require "spec.support.formats"
local support = require "spec.support"
local wick = require "wick"

local fails = support.assert_fails

describe("CSV", function()
  local folder

  setup(function()
    folder = files.folder()
  end)

  teardown(function()
    folder:remove()
  end)

  local function read(text, options)
    local matrix, names = wick.read_csv(folder:write("a.csv", text), options)
    return { matrix:totable(), names }
  end

  local function refused(text, options, ...)
    fails(function()
      read(text, options)
    end, "read_csv:", ...)
  end

  it("takes a stray quote as text, unless that would swallow rows", function()
    local options = { columns = { 2 } }
    local text = 'item,n\n5" nail,1\n"a "b" c",2\n"two\nlines",3\n'
    assert.same({ { { 1 }, { 2 }, { 3 } }, { "n" } }, read(text, options))
    refused('who,n\n"Big" Joe,1\nAnn,2\n"Al",3\n', options, "row 2, column 1", "closing quote")
  end)

  it("never takes the comma of 1.234,5 for the delimiter of a file with semicolons", function()
    local text = "sum;n\n1.234,50;2\n-2.000,75;3\n"
    refused(text, { columns = 1 }, "'1.234,50'", "thousands")
    assert.same({ { { 2 }, { 3 } }, { "n" } }, read(text, { columns = 2 }))
    assert.same({ { { 1.234, 50 }, { 2.125, 7 } } }, read "1.234,50\n2.125,7\n")
  end)

  it("comes back under a header of over 256 KiB whose names have line breaks", function()
    local path, names = folder.path .. "/wide.csv", {}
    for i = 1, 20000 do
      names[i] = ("sensor %d\n(volts)"):format(i)
    end
    wick.write_csv(path, wick.ones(2, #names), names)
    local values, again = wick.read_csv(path)
    assert.same({ { 2, #names }, names }, { values.shape, again })
  end)

  it("is written with tabs under the name .tsv", function()
    local path = folder.path .. "/a.TSV"
    wick.write_csv(path, wick.tensor { { 1, 2.5 } }, { "x", "y" })
    assert.equal("x\ty\n1\t2.5\n", files.read(path))
  end)

  describe("is read like the clean file", function()
    for form, text in pairs {
      ["as it is"] = "x,y\n1.5,2\n-3,4.25\n",
      ["with a byte-order mark and CRLF"] = "\u{feff}x,y\r\n1.5,2\r\n-3,4.25\r\n",
      ["with CR, and no last line end"] = "x,y\r1.5,2\r-3,4.25",
      ["with semicolons"] = "x;y\n1.5;2\n-3;4.25\n",
      ["with decimal commas"] = "x;y\n1,5;2\n-3;4,250\n",
      ["with tabs"] = "x\ty\n1,5\t2\n-3\t4,25\n",
      ["with quotes and blanks"] = '"x", " y "\n\t"1.5" ,2\u{a0}\n-3 , +425E-2\n',
      ["with empty rows"] = "\n,\nx,y\n\n1.5,2\n , \n  \n-3,4.25\n,,,\n\n",
      ["with titles"] = 'Report; of "May"\nBy: A, B, C\nx,y\n1.5,2\n-3,4.25\n',
      ["with padded titles"] = "Report, May;\n;\nx;y\n1,5;2\n-3;4,25\n",
      ["with titles as wide as itself"] = "By,Ann\nYear,2024\n\nx,y\n1.5,2\n-3,4.25\n",
      ["with a title that has a number"] = "Sales, 2024\nx,y\n1.5,2\n-3,4.25\n",
      ["with Excel's first line"] = "sep=;\nx;y\n1,5;2\n-3;4,25\n",
      ["with empty columns around"] = ",x,y,\n,1.5,2,\n,-3,4.25\n",
    } do
      it(form, function()
        assert.same({ { { 1.5, 2 }, { -3, 4.25 } }, { "x", "y" } }, read(text))
      end)
    end
  end)

  it("is read without a header, without rows, or with one column", function()
    assert.same({ { { 1, 2 }, { 3, 4 } } }, read "1,2\n3,4")
    assert.same({ { { 1, 2, 3 } } }, read "A title\n1,2,3")
    assert.same({ { { 1 }, { 2.5 } }, { "x" } }, read "A title\nx\n1\n2.5")
    assert.same({ { { 1.5 }, { 2 } }, { "x" } }, read("x\n1,5\n2", { delimiter = ";" }))
    assert.same({ { { 1.5 }, { 2 } }, { "x" } }, read "sep=;\nx\n1,5\n2")
    local empty = wick.read_csv(folder:write("a.csv", "x;y;z\n"))
    assert.same({ "float64", { 0, 3 } }, { empty.dtype, empty.shape })
  end)

  it("is read with the delimiter and header that are given", function()
    assert.same({ { { 1, 2 } }, { "a,b", "c" } }, read("a,b|c\n1|2", { delimiter = "|" }))
    assert.same({ { { 1, 2 }, { 10, 20 } } }, read("  1   2\n 10  20\n", { delimiter = " " }))
    assert.same({ { { 1, 2 } }, { "id", "2024" } }, read("id,2024\n1,2", { header = true }))
    assert.same({ { { 1, 2 } }, { "s", "m" } }, read("t,x\ns,m\n1,2", { header = 2 }))
    refused("x,y\n1,2", { header = false }, "row 1, column 1", "'x'")
    refused("x,y\n1,2", { header = 3 }, "row 3")
    refused("1", { delimiter = "." }, "delimiter must be")
  end)

  it("has NaN in an empty cell", function()
    local matrix = wick.read_csv(folder:write("a.csv", 'a,b,c\n,1,\n"",NaN,-Inf\n'))
    support.assert_close({ { 0 / 0, 1, 0 / 0 }, { 0 / 0, 0 / 0, -math.huge } }, matrix)
  end)

  it("gives the columns that are chosen, whatever the others hold", function()
    local text = 'Log\nsite,T,t,n\n"a;b,\nc",1,2,3\nd,4,5,6\n'
    assert.same({ { { 3, 2 }, { 6, 5 } }, { "n", "t" } }, read(text, { columns = { "N", "t" } }))
    assert.same({ { { 3, 1 }, { 6, 4 } }, { "n", "T" } }, read(text, { columns = { -1, 2 } }))
    assert.same({ { { 1 }, { 2 } } }, read("a,1\nb,2", { columns = 2 }))
    refused(text, { columns = "z" }, "no column 'z'", "'site', 'T', 't', 'n'")
    refused(text, { columns = 0 }, "counting starts at 1")
    refused(text, { columns = 5 }, "4 columns")
    refused("a,a\n1,2", { columns = "a" }, "several columns")
    refused("1,2", { columns = "a" }, "no header")
  end)

  it("is refused with the place and cause of a fault", function()
    for text, fault in pairs {
      ["T\r\n\r\nx,y\r\n1,2\r\n3,oops"] = "a.csv, row 5, column 2 (y): 'oops' is not a number",
      ["x,y\n1,oops\n3,4"] = "row 2, column 2",
      ["x,y\nfoo,bar\n3,4"] = "row 2, column 1",
      ["x\nabout 1\n3"] = "row 2, column 1",
      ["oops,2\n3,4"] = "row 1, column 1",
      ["x,y\n1,0x10"] = "row 2, column 2",
      ["x,y\n1,2\n3\n4,5"] = "row 3: it has 1 cell",
      ["x,y\n1,2,3\n4,5,6"] = "row 2: it has 3 cells",
      ["x,y,z\n1,2\n4,5"] = "row 2: it has 2 cells",
      ['x,y\n1,2\n3,"4\n5,6\n'] = "row 3, column 2: a quote is never closed",
      ['x,y\n"1,200",2'] = "thousands",
      ["x;y\n1.200;2,5"] = "'1.200' may have a thousands separator",
      ["x\ty\n1,200\t2"] = "'1,200' may have a thousands separator",
      ["x;y\n1.234,5;2"] = "row 2, column 1 (x): '1.234,5' is not a number; write no thousands",
      ["x\n1,5\n2,25"] = "decimal commas",
      ["x,y\n1,2\u{202f}000"] = "thousands separators",
      ["x,y\n1,2\n3,\0"] = "byte 11 is zero",
      ["x y\n1 2"] = "pass the delimiter",
      ["\xff\xfex\0\n\0"] = "UTF-16",
      ["\xb0C,y\n1,2"] = "not UTF-8",
      [" \n,\n"] = "is empty",
      [("1,"):rep(1 << 20) .. "1"] = "too long",
    } do
      refused(text, nil, "a.csv", fault)
    end
  end)

  it("is read exactly into integers and bools", function()
    local text = "9007199254740993\n-9223372036854775808\n1.20e1\n3.000000000000000000000"
    local expected = { { 9007199254740993 }, { math.mininteger }, { 12 }, { 3 } }
    assert.same({ expected }, read(text, { dtype = "int64" }))
    assert.same(
      { { { true, false }, { false, true } } },
      read("TRUE,false\n0,1", { dtype = "bool" })
    )
    for cell, dtype in pairs {
      ["9223372036854775808"] = "int64",
      ["1e99999999999999999999"] = "int64",
      ["1.5"] = "int32",
      ["nan"] = "int16",
      ["-1"] = "uint8",
      ["2"] = "bool",
    } do
      refused(cell, { dtype = dtype }, "does not fit in " .. dtype)
    end
    refused("x,y\n1,", { dtype = "int64" }, "row 2, column 2", "empty")
  end)

  it("is rounded correctly, and only once", function()
    math.randomseed(1)
    local function digits()
      return math.random(0, 1 << math.random(40))
    end
    local cells, expected = { "9007199254740993.0000000001", "4.9e-324", "1e23", "1e999" }, {}
    for i = #cells + 1, 5000 do
      local whole, fraction = digits(), digits()
      cells[i] = ("%d.%de%d"):format(whole, fraction, math.random(-30, 30))
    end
    for i, cell in ipairs(cells) do
      expected[i] = { tonumber(cell) }
    end
    assert.same({ expected }, read(table.concat(cells, "\n")))
    for dtype, bits in pairs { float32 = 23, float16 = 10, bfloat16 = 7 } do
      local tie = ("%.30f"):format(1 + 2 ^ -(bits + 1))
      assert.same({ { { 1, 1 + 2 ^ -bits } } }, read(tie .. "," .. tie .. "1", { dtype = dtype }))
    end
  end)

  it("is read from a pipe, past the rows that are surveyed", function()
    local code = "local x = require 'wick'.read_csv '/dev/stdin'; print(#x, x:sum():item())"
    assert.same({ "100000\t5000050000.0\n", 0 }, { support.run_host(code, "seq 100000 |") })
  end)

  it("is written so that every value comes back", function()
    local path = folder.path .. "/out.csv"
    wick.manual_seed(1)
    local bytes = wick.randint(0, 255, { 24000 }):to("uint8"):tobytes()
    for dtype in ("float64 float32 float16 bfloat16 int64 int8 bool"):gmatch "%S+" do
      local x = wick.frombytes(bytes, dtype):reshape(3, -1).T
      x = x:eq(x):where(x, wick.zeros_like(x))
      wick.write_csv(path, x)
      formats.assert_identical(x, (wick.read_csv(path, { dtype = dtype })))
    end
    wick.write_csv(path, wick.tensor { { 0.1, -0.0 }, { 0 / 0, -math.huge } }, { "a", "b" })
    assert.equal("a,b\n0.1,-0\nnan,-inf\n", files.read(path))
    wick.write_csv(path, wick.tensor { { 1, 2.5 } }, { names = { "a", "b" }, delimiter = "\t" })
    assert.equal("a\tb\n1\t2.5\n", files.read(path))
    wick.write_csv(path, wick.tensor { 1, 2 })
    assert.equal("1\n2\n", files.read(path))
  end)

  it("is written with names that stay text, and come back", function()
    local path = folder.path .. "/out.csv"
    local names = { "=1+1", "+a", "-b", "@c", "\t=d", "'=e", "'f", "7", "nan", "", 'g;"h",\né' }
    wick.write_csv(path, wick.ones(1, #names), names)
    local header = "'=1+1,'+a,'-b,'@c,\"'\t=d\",''=e,'f,'7,'nan,',\"g;\"\"h\"\",\né\"\n"
    assert.equal(header, files.read(path):sub(1, #header))
    assert.same(names, select(2, wick.read_csv(path)))
    for _, name in ipairs { "sep=|", table.unpack(names) } do
      wick.write_csv(path, wick.ones(1), { name })
      assert.same({ { { 1 } }, { name } }, read(files.read(path)))
    end
  end)

  it("is written without the blanks after a name, and keeps those before it", function()
    local path = folder.path .. "/out.csv"
    wick.write_csv(path, wick.ones(1, 3), { "\u{feff}a", "1 \u{a0}", "\u{a0}2" })
    assert.same({ "\u{feff}a", "1", "\u{a0}2" }, select(2, wick.read_csv(path)))
  end)

  it("is not written with the wrong shape or names", function()
    local path = folder:write("out.csv", "old")
    for fault, arguments in pairs {
      ["shape [1, 1, 1]"] = { wick.ones(1, 1, 1) },
      ["shape [2, 0]"] = { wick.ones(2, 0) },
      ["1 names for 2 columns"] = { wick.ones(1, 2), { "a" } },
      ["names[2] must be"] = { wick.ones(1, 2), { "a", 2 } },
    } do
      fails(function()
        wick.write_csv(path, table.unpack(arguments))
      end, "write_csv:", fault)
    end
    assert.equal("old", files.read(path))
  end)
end)
