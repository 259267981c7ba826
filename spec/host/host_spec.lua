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
end)

describe("the prompt", function()
  local function typed(lines, words)
    local output, status = process.feed(table.concat(lines, "\n"), host .. " " .. (words or ""))
    assert.equal(0, status, output)
    return output
  end

  it("has wick loaded, and prints the values of expressions only", function()
    local output = typed { "x = wick.ones(2):to 'cpu'", "", "x + 1", "1, nil, 'a'", "-- note" }
    assert.equal("tensor([2., 2.], shape=[2], dtype=float32)\n1\tnil\ta\n", output)
  end)

  it("shows a plan once", function()
    local output = typed { "wick.explain(wick.neg, wick.ones(1))" }
    assert.equal(1, select(2, output:gsub("kernels:", "")))
  end)

  it("continues unfinished statements, expressions and long strings", function()
    assert.equal("1\n2\n", typed { "for i = 1, 2 do -- count", "print(i)", "end" })
    assert.equal("3\n", typed { "1 +", "2" })
    assert.equal("2\n", typed { "#wick.tensor {", "1,", "2 }" })
    assert.equal("a\nb\n", typed { "[[a", "b]]" })
  end)

  it("survives errors of each kind, with its variables and its grad mode", function()
    local output = typed {
      "x = 42",
      "wick.ones(2):sum(0)",
      "x = = 1",
      "wick.no_grad(error, {})",
      "setmetatable({}, { __tostring = function() error 'unprintable' end })",
      "print, load = nil",
      "x, wick.is_grad_enabled()",
    }
    assert.matches("^wick: stdin:1: sum: .*unexpected symbol.*table.*unprintable", output)
    assert.matches("\n42\ttrue\n$", output)
  end)

  it("reports an entry that the input cuts short", function()
    assert.matches("'end' expected", typed { "if true then" })
  end)

  it("follows other work with -i", function()
    assert.equal("5\n", typed({ "x" }, "-i -e 'x = 5'"))
  end)

  local it_on_terminal = process.has_terminal and it or pending

  it_on_terminal("greets and prompts on a terminal", function()
    local output, status = process.on_terminal(host, "6 *\n7\nos.exit(3)\n")
    assert.matches("Ctrl%-D.*> .*>> .*42\n", output)
    assert.equal(3, status)
  end)
end)
