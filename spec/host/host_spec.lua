local files = require "spec.support.files"
local process = require "spec.support.process"
local support = require "spec.support"

local host = process.host

describe("the host", function()
  local folder

  setup(function()
    folder = files.folder()
  end)

  teardown(function()
    folder:remove()
  end)

  --- Runs the host in the folder, where nothing of wick can be found by a path.
  local function run(words)
    local command = "cd %s && LUA_PATH_5_4='./?.lua' LUA_CPATH_5_4= %s %s </dev/null"
    return support.run(command:format(support.quote(folder.path), host, words))
  end

  it("runs a script from any directory, with all of wick built in", function()
    folder:write("sizes.lua", "return 3")
    folder:write(
      "main.lua",
      [[#!/usr/bin/env wick
      local wick = require "wick"
      print(wick.nn.Linear(2, (require "sizes"))(wick.ones(2)):numel(), _VERSION)
    ]]
    )
    assert.same({ "3\tLua 5.4\n", 0 }, { run "main.lua" })
  end)

  it("passes a script its arguments, options among them", function()
    folder:write("args.lua", "print(arg[0], #arg, arg[2], select('#', ...), ...)")
    assert.equal("args.lua\t3\tb c\t3\t-e\tb c\t\n", (run "args.lua -e 'b c' ''"))
    folder:write("-odd.lua", "print(arg[0], arg[-1])")
    assert.equal("-odd.lua\t--\n", (run "-- -odd.lua"))
  end)

  it("runs each -e in turn, and then the script", function()
    folder:write("show.lua", "print(x)")
    assert.same({ "2\n", 0 }, { run "-e 'x = 1' -e'x = x + 1' show.lua" })
  end)

  it("runs standard input as the script -", function()
    assert.same({ "a\n", 0 }, { process.feed("print(...)", host .. " - a") })
    assert.equal(1, select(2, process.feed("error 'stop'", host .. " -")))
  end)

  it("reports an error with the user's frames, after earlier output, and stops", function()
    folder:write("bad.lua", "io.write 'before\\n'\nlocal function f() error 'stop' end\nf()")
    local output, status = run "bad.lua"
    assert.matches("^before\nwick: bad%.lua:2: stop\nstack traceback:.*bad%.lua:3:", output)
    assert.not_matches("xpcall", output)
    assert.equal(1, status)
    assert.not_matches("later", (run "-e 'error()' -e 'print \"later\"'"))
  end)

  it("exits with 1 and the reason when something is wrong", function()
    folder:write("syntax.lua", "\nx = = 1")
    for words, reason in pairs {
      ["absent.lua"] = "cannot open absent.lua",
      ["syntax.lua"] = "syntax.lua:2:",
      ["-e"] = "-e needs code",
      ["--wrong"] = "'--wrong'\nusage:",
      ["-e 'error {}'"] = "an error object of type table",
      ["-e 'error(setmetatable({}, { __tostring = function() return \"mine\" end }))'"] = "mine",
      ["-e 'local function f() return 1 + f() end f()'"] = "stack overflow",
    } do
      local output, status = run(words)
      assert.matches(reason, output, 1, true)
      assert.equal(1, status, words)
    end
  end)

  it("exits with the code that a script asks for", function()
    local code = "local x <close> = require 'wick'.ones(1 << 20):exp(); os.exit(7, %s)"
    assert.same({ "", 7 }, { support.run_host(code:format(false)) })
    assert.same({ "", 7 }, { support.run_host(code:format(true)) })
  end)

  it("shows its version and its usage", function()
    assert.matches("^wick %S+ on Lua 5%.4\n$", (run "-v"))
    local output, status = run "--help"
    assert.same({ "usage: wick", 0 }, { output:sub(1, 11), status })
  end)

  it("has wick loaded for -e, unless the code requires it or has no use for it", function()
    assert.equal("2\n", (run "-e 'print(wick.ones(2):numel())'"))
    assert.equal("nil\n", (run "-e 'require \"wick\"; print(wick)'"))
    folder:write("global.lua", "print(wick)")
    assert.equal("nil\n", (run "-e 'x = 1' global.lua"))
  end)

  it("shows none of wick's frames, also around a hook", function()
    folder:write(
      "deep.lua",
      [[local wick = require "wick"
      local Net = wick.nn.Module:extend "Net"
      function Net:forward(x) x:grad_hook(function() error "stop" end):backward() end
      wick.nn.Sequential { Net() }(wick.ones(1):requires_grad_())]]
    )
    local frame = "\n\tdeep%.lua:(%d): in [^\n]*"
    local pattern = "^wick: deep%.lua:3: stop\nstack traceback:" .. frame:rep(3) .. "\n$"
    assert.same({ "3", "3", "4" }, { run("deep.lua"):match(pattern) })
  end)

  --- Asserts that a command line has the same standard output and exit code as under stock Lua.
  local function assert_as_stock(words, environment)
    local function outcome(program)
      local command = "cd %s && echo 'print(1, ...)' | %s %s %s 2>errors"
      return {
        support.run(command:format(support.quote(folder.path), environment or "", program, words)),
      }
    end
    assert.same(outcome "lua5.4", outcome(host), words)
  end

  it("takes the options of stock Lua", function()
    folder:write("mod.lua", "print('loading', ...); return 7")
    folder:write("args.lua", "print(#arg, arg[0], arg[-1]:sub(1, 1) == '-', ...)")
    folder:write("-", "print 'the file'")
    for _, words in ipairs {
      "-e 'print(mod)' -l mod -e 'print(mod)' -lg=mod -e 'print(g)'",
      "-l absent -e 'print(1)'",
      "-l",
      "-l -e",
      "-l mod",
      "-e 'print(#arg, arg[1], arg[2])'",
      "-e 'arg[1] = 5' args.lua a b",
      "-e 'arg = nil' args.lua",
      '-e \'warn "early"\' -W -e \'warn "late"; print(io.open("errors"):read "a")\'',
      "-W args.lua -W",
      "-",
      "- a b",
      "-- -",
      "--",
      "-ix",
      "-Ev",
      "--x",
      "-e 'os.exit(false)'",
      "-e 'setmetatable({}, { __gc = function() print \"closed\" end })'",
    } do
      assert_as_stock(words)
    end
  end)

  it("reads the environment as stock Lua does", function()
    folder:write("init.lua", "x = #arg")
    local show = "-e 'print(x, package.path, package.cpath)'"
    for _, environment in ipairs {
      "LUA_INIT='x = 1'",
      "LUA_INIT='x = 1' LUA_INIT_5_4='x = 2'",
      "LUA_INIT=@init.lua",
      "LUA_INIT=@absent.lua",
      "LUA_INIT='error()'",
      "LUA_PATH_5_4='a/?;;' LUA_CPATH_5_4='b/?'",
    } do
      assert_as_stock(show, environment)
      assert_as_stock("-E " .. show, environment)
    end
  end)

  it("has coroutines that act as those of stock Lua", function()
    folder:write(
      "coroutines.lua",
      [[local function closing(fails)
        local function close(_, problem) print("closing", problem); assert(not fails) end
        return setmetatable({}, { __close = close })
      end
      local function body(fails, ...)
        local _ <close> = closing(fails)
        error(coroutine.yield(...))
      end
      for _, fails in ipairs { false, true } do
        local wrapped, co = coroutine.wrap(body), coroutine.create(body)
        print(wrapped(fails, 1, nil))
        print(pcall(function() wrapped "a" end))
        print(pcall(function() wrapped() end))
        print(coroutine.resume(co, fails))
        print(coroutine.resume(co, 5))
        print(coroutine.resume(co))
        print(coroutine.close(co))
      end
      for _, name in ipairs { "resume", "close", "wrap" } do
        print(pcall(coroutine[name], (coroutine.running())))
        print(pcall(coroutine[name], 1))
      end
      local function nest() return coroutine.wrap(nest)() end
      print((pcall(nest)), os.execute(), os.execute "exit 3")]]
    )
    assert_as_stock "coroutines.lua"
  end)
end)
