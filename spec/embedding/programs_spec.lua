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

describe("a module that is linked with libwick", function()
  local function run(code)
    local load = "local probe = package.loadlib('%sprobe.so', 'luaopen_probe_idle')() "
    return support.run_stock(load:format(folder) .. code)
  end

  it("takes the tensors of a wick that is loaded after it", function()
    local code = "print(probe.apply('neg', require('wick').ones(1)):item())"
    assert.equal("-1.0\n", succeed(run(code)))
  end)

  it("may release a kept tensor after the engine has closed", function()
    assert.equal("", succeed(run "held = probe.holder()"))
  end)

  it("names a standard library that wick lacks", function()
    local output, status = run "coroutine = nil probe.holder()"
    assert.equal(1, status)
    assert.matches("wick needs Lua's 'coroutine'", output)
  end)
end)

describe("wick.h", function()
  local program = [[
    #include "wick.h"
    int main(void) {
      wick_engine *e = wick_open();
      return !wick_call(e, "neg", wick_call(e, "add", wick_number(e, 1), wick_number(e, 2)));
    }
  ]]
  for compiler, language in pairs { cc = "c -std=c99", ["c++"] = "c++ -std=c++11" } do
    local is_installed = select(2, support.run("command -v " .. compiler)) == 0
    local test = is_installed and it or pending
    test("is clean under " .. compiler .. " -pedantic", function()
      local command = "echo %s | %s -x %s -pedantic -Wall -Wextra -Werror -fsyntax-only -Isrc -"
      succeed(support.run(command:format(support.quote(program), compiler, language)))
    end)
  end
end)

describe("make install", function()
  it("names the library's folder in full, for a prefix with ~ or ..", function()
    local function plan(prefix)
      return succeed(support.run("HOME=/somewhere MAKEFLAGS= make -n install PREFIX=" .. prefix))
    end
    assert.matches("wick.pc.sh [%d.]+ '/somewhere/my tools/lib'", plan "'~/my tools'")
    assert.matches("wick.pc.sh [%d.]+ '/somewhere/lib'", plan(("../"):rep(50) .. "somewhere"))
  end)
end)
