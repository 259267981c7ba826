local support = require "spec.support"

local folder = support.build .. "/embedding/"

local function succeed(output, status)
  assert.equal(0, status, output)
  return output
end

describe("libwick in a program without Lua", function()
  for name in succeed(support.run(folder .. "standalone")):gmatch "[^\n]+" do
    it(name, function()
      assert.equal(
        name .. "\n",
        succeed(support.run(folder .. "standalone " .. support.quote(name)))
      )
    end)
  end

  it("says why it cannot open", function()
    local output, status = support.run("WICK_BACKEND=abacus " .. folder .. "fit")
    assert.equal(1, status)
    assert.matches("WICK_BACKEND is 'abacus'", output)
  end)

  it("needs no Lua, and exports only what wick.h declares", function()
    local library = support.build .. "/lib/libwick.so"
    assert.does_not_match("liblua", succeed(support.run("readelf -d " .. library)))
    local header = assert(io.open "src/wick.h"):read "a"
    local symbols = succeed(support.run("nm -D --defined-only " .. library))
    assert.matches(" T wick_open\n", symbols)
    for name in symbols:gmatch " T (%a[%w_]*)" do
      assert(name == "luaopen_wick_core" or header:find(name .. "(", 1, true), name)
    end
  end)
end)

describe("the examples of embedding", function()
  it("fit a line", function()
    assert.equal("y = 1.98 x + 1.04\n", succeed(support.run(folder .. "fit")))
  end)

  it("learn to balance a pole, with no file of wick's at hand", function()
    local command = "LUA_PATH_5_4= LUA_CPATH_5_4= %scartpole examples/embedding/controller.lua"
    local output = succeed(support.run(command:format(folder)))
    assert.is_true(support.figure(output, "episode  1: upright for +([%d.]+)") < 40, output)
    assert.is_true(support.figure(output, "episode 40: upright for +([%d.]+)") > 170, output)
  end)

  local script = ("package.cpath = package.cpath .. ';%s?.so' "):format(folder)
    .. "%s dofile 'examples/embedding/learn_rate.lua'"
  for how, run in pairs {
    ["the executable"] = function()
      return support.run_host(script:format "")
    end,
    ["stock Lua"] = function()
      return support.run_stock(script:format "")
    end,
    ["stock Lua, before wick is loaded"] = function()
      return support.run_stock(script:format "require 'smoothing'")
    end,
  } do
    it("add an op to " .. how, function()
      local output = succeed(run())
      assert.matches("passed", output)
      assert.matches("learnt rate: 0.200", output)
    end)
  end
end)
