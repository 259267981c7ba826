local files = require "spec.support.files"
local process = require "spec.support.process"

local host = process.host

describe("the prompt on a pipe", function()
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

  it("does not print a tensor that a hook has just shown", function()
    assert.equal("[2, 3]\n6\n", typed { "wick.ones(2, 3):show_shape()", "_:numel()" })
    assert.equal(1, select(2, typed({ "wick.ones(2):show()" }):gsub("tensor%(", "")))
    assert.equal("[2]\n2.0\n", typed { "wick.ones(2):show_shape():sum():item()" })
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

  --- Takes pairs of an entry and all that it prints.
  local function assert_session(steps)
    local entries, expected = {}, {}
    for i, step in ipairs(steps) do
      entries[i], expected[i] = step[1] .. "\nprint '--'", step[2] and step[2] .. "\n--\n" or "--\n"
    end
    assert.equal(table.concat(expected), typed(entries))
  end

  it("keeps locals as upvalues, apart from the globals", function()
    assert_session {
      { "local a, none = 1" },
      { "local function get() return a end; local function set(v) a = v end" },
      { "a, none = 2, 3" },
      { "get(), _G.a, _G.none, _G.get, load 'return a'()", "2\tnil\tnil\tnil\tnil" },
      { "set(4); a + none", "7" },
      { "local a = a + 1" },
      { "get(), a", "4\t5" },
      { "local function fact(n)\nreturn n < 2 and 1 or n * fact(n - 1)\nend" },
      { "fact(5)", "120" },
    }
  end)

  it("keeps just the locals outside blocks", function()
    assert_session {
      { "local a = 1 for i = 1, a do local b end local c = function() local d end do local e end" },
      {
        "local s = 'local f' --[[ local g ]] repeat local h = 1 until h local t = { a } -- local j",
      },
      { "while not a do end local k = [==[ end ]==] goto last ::last:: local m return k", " end " },
      { "b, d, e, f, g, h, i, j, c, s, t, k, m = 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0" },
      {
        "for v in ('abcdefghijkmst'):gmatch '.' do io.write(_G[v] and v or '') end print()",
        "bdefghij",
      },
    }
  end)

  it("keeps the locals before a failure, and their attributes", function()
    assert_session {
      { "local a = 1; local b = error('stop', 0); local c = 3", "wick: stop" },
      { "a, b, c", "1\tnil\tnil" },
      { "local k <const>, t <const> = 2, {}" },
      { "k = 3", "wick: stdin:1: attempt to assign to const variable 'k'" },
      { "local n <const> = 5" },
      { "k + n", "7" },
      { "local f <close> = io.tmpfile(); print(io.type(f))", "file" },
      { "io.type(f)", "closed file" },
      { "local _ENV = {}" },
      { "type(a)", "number" },
    }
  end)

  it("keeps more locals than a function can have", function()
    local lines = {}
    for i = 1, 300 do
      lines[i] = ("local v%d = %d"):format(i, i)
    end
    assert.equal("301\n", typed { table.concat(lines, "\n"), "v1 + v300" })
  end)

  it("has the last result in _", function()
    assert_session {
      { "6, 1", "6\t1" },
      { "x = 1" },
      { "nil", "nil" },
      { "_ * 7", "42" },
      { "=_, _G._", "42\tnil" },
      { "local _ <close> = nil" },
      { "false", "false" },
      { "_", "false" },
    }
  end)

  it("prints tables that are nested, cyclic or hostile", function()
    local trap = "setmetatable({ 1 }, { __index = error, __pairs = error, __len = error })"
    assert_session {
      {
        "{ 1, 'a\\n', {}, [0] = print, ['end'] = true }",
        '{ 1, "a\\n", {}, [0] = <function>, ["end"] = true }',
      },
      { "t = {}; t.a = { t }; t.b = t.a; t", "{ a = { <cycle> }, b = { <cycle> } }" },
      { trap, "{ 1 }" },
      {
        "{ setmetatable({}, { __tostring = function() error('no', 0) end }) }",
        "{ <__tostring failed: no> }",
      },
      { "{ '\\xff\\27' }", '{ "\\xFF\\x1B" }' },
      {
        "{ w = wick.ones(99, 99), c = wick.nn.ReLU }",
        "{ c = <class ReLU>, w = tensor(shape=[99, 99], dtype=float32) }",
      },
      {
        "{ a = ('x'):rep(70), b = { 1 } }",
        '{\n  a = "' .. ("x"):rep(70) .. '",\n  b = { 1 },\n}',
      },
    }
  end)

  it("cuts huge tables short", function()
    local output = typed {
      "list, map, deep, wide = {}, {}, {}, {}",
      "for i = 1, 200000 do list[i], map['k' .. i], deep = i, i, { deep } end",
      "for _ = 1, 50 do wide = { wide, wide, wide, wide, wide } end",
      "list, map, deep, wide",
    }
    assert.matches("100, %.%.%. 199900 more.*over 99900 more.*{%.%.%.}", output)
    assert.is_true(#output < 20000)
  end)

  it("reports the error of the expression or the statement that was meant", function()
    assert_session {
      { "x + * 2", "wick: stdin:1: unexpected symbol near '*'" },
      { "if x then y end", "wick: stdin:1: syntax error near 'end'" },
      { "'open", "wick: stdin:1: unfinished string near <eof>" },
      { "wick.nn.Linear()", typed({ "x = wick.nn.Linear()" }):match "^wick: stdin:1: [^\n]*" },
    }
  end)

  it("survives whatever is done to Lua", function()
    local output = typed {
      "local function f() return 1 + f() end f()",
      "error(setmetatable({}, { __tostring = function(e) error(e) end }))",
      ("("):rep(1000),
      "\27Lua\xff",
      "coroutine.yield()",
      "io.stdout:close(); io.stdin:close(); io.output(io.tmpfile()):close()",
      "debug.sethook(error, 'crl')",
      "debug.setmetatable(io.stdin, nil)",
      "setmetatable(_G, { __index = error, __newindex = error, __metatable = 1 })",
      "string, table, require, package, tostring, type = nil",
      "{ 'alive' }",
    }
    assert.matches('^wick: stdin:1: stack overflow.*\n{ "alive" }\n$', output)
  end)

  it("survives running out of memory #unsanitized", function()
    local lines = "for i = 1, 1e12 do list = { list } end\nlist = nil\n'alive'"
    local output =
      process.feed(lines, "(ulimit -d 100000; OPENBLAS_NUM_THREADS=1 exec " .. host .. ")")
    assert.equal("wick: not enough memory\nalive\n", output)
  end)

  it("times and profiles code", function()
    local output = typed {
      "local n = 0",
      "%time local x = wick.ones(\n2)",
      "%time x:numel()",
      "%timeit n = n + 1",
      "n > 5, _.median > 0",
      "%profile x:exp()",
    }
    assert.matches(
      "^wall time [^\n]*\nwall time [^\n]*\n2\nmedian [^\n]*\ntrue\ttrue\nop .*\nexp ",
      output
    )
  end)

  it("lists the user's variables, and refuses a wrong command", function()
    assert_session {
      { "%who", "no variables" },
      { "local b = wick.ones(9, 9); a = { 1 }" },
      { "%who", "a  global  { 1 }\nb  local   tensor(shape=[9, 9], dtype=float32)" },
      { "%what", "wick: there is no command %what; ? lists them" },
      { "%time", "wick: %time needs code" },
      { "%run 'a", "wick: %run: a quote is not closed" },
    }
  end)

  it("runs a script, whose globals stay", function()
    local folder = files.folder()
    finally(function()
      folder:remove()
    end)
    folder:write("a b.lua", "print(own, #arg, ...); made = arg[0]:sub(-7); assert(...)")
    local run = ("%%run '%s/a b.lua'"):format(folder.path)
    assert_session {
      { "local own = 1" },
      { run .. [[ x "y 'z" '']], "nil\t3\tx\ty 'z\t" },
      { "made, #arg", "a b.lua\t0" },
    }
    assert.matches("a b%.lua:1: in main chunk\n0\n$", typed { run, "#arg" })
  end)

  it("describes the user's own functions and values", function()
    assert_session {
      { "t = {} do\n-- Adds.\nfunction t.f(a, b, ...) end end" },
      { "local function g(x) end" },
      { "?g", "g(x)\n  defined at the prompt" },
      { "help(t.f)", "function(a, b, ...)\n  Adds.\n  defined at the prompt" },
      { "n = 1" },
      { "n?", "n is of type integer: 1" },
      { "?no.such", "wick: nothing is known of 'no.such'" },
    }
  end)

  it("finds wick's help by a value, a name or the user's variables", function()
    local function help(subject)
      return require "wick.internal.help"(subject, 80)
    end
    assert_session {
      { "local x, G = wick.ones(1), wick.nn.functional" },
      { "?matmul", help "matmul" },
      { "help(wick.matmul)", help "matmul" },
      { "?x:matmul", help "matmul" },
      { "x.grad?", help "tensor.grad" },
      { "? G.gelu ", help "F.gelu" },
      { "help 'wick.nn.Linear'", help "wick.nn.Linear" },
    }
    assert.matches("%%timeit code", typed { "?" })
    assert.equal(typed { "?" }, typed { "help" })
  end)
end)
