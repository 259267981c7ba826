local Terminal = require "spec.support.terminal"
local files = require "spec.support.files"
local process = require "spec.support.process"
local wick = require "wick"

local describe_on_terminal = process.has_terminal and describe or pending

local UP, LEFT, CTRL_R = "\27[A", "\27[D", "\18"

local function pasted(text)
  return "\27[200~" .. text:gsub("\n", "\r") .. "\27[201~"
end

describe_on_terminal("the prompt on a terminal", function()
  local folder, terminal

  before_each(function()
    folder = files.folder()
    terminal = Terminal.prompt(folder, "NO_COLOR=1")
  end)

  after_each(function()
    assert.equal(0, select(2, terminal:finish()))
    folder:remove()
  end)

  local function restart(environment)
    terminal:finish()
    terminal = Terminal.prompt(folder, environment)
  end

  it("prompts for more lines, and drops an entry at Ctrl-C", function()
    terminal:type("6 *\r"):await ">> $"
    assert.equal("42", terminal:enter "7")
    terminal:type("for i = 1, 2 do\r"):await ">> $"
    terminal:type("half"):await "half$"
    assert.equal("", terminal:press "\3")
    assert.equal("", terminal:press "\3")
    assert.equal("42", terminal:enter "_")
  end)

  it("takes its prompts from _PROMPT and _PROMPT2", function()
    terminal:type("_PROMPT, _PROMPT2 = 'one: ', 2\r"):await "hone: $"
    terminal:type("_PROMPT =\r"):await "h2$"
    assert.equal("", terminal:enter "nil")
  end)

  it("edits UTF-8, and leaves the locale alone", function()
    restart "LC_ALL=C"
    assert.equal("é語", terminal:enter "'é本\127語'")
    assert.equal("2", terminal:enter "#'a\xff\xc3b'")
    assert.equal("C\t0.5", terminal:enter "os.setlocale(), 0.5")
  end)

  it("runs a paste as one chunk, and shows its last expression", function()
    local block =
      "local t = wick.range(1, 3) -- ends\n\n\t:sum()\nlocal s = [[a\tb]]\ns .. t:item()\n"
    assert.equal("a\tb6.0", terminal:enter(pasted(block)))
    assert.equal("6.0\n1\n2", terminal:enter(pasted "t\n  :item()\n1\n1 + 1"))
    assert.matches("stdin:3: .*near '%*'", terminal:enter(pasted "t = 0\ns\ns + * 1"))
    assert.equal("6.0", terminal:enter "t:item()")
    assert.equal("3", terminal:enter(pasted(("-- a comment\n"):rep(300) .. "1 +") .. "\r2"))
  end)

  it("takes the tabs of a paste without brackets as text", function()
    terminal:type("function f()\r\tlocal x\t= 5\t-- five\r\r\treturn x\rend\r"):await(
      Terminal.READY
    )
    assert.equal("5", terminal:enter "f()")
  end)

  it("leaves the input after a line to io.read", function()
    assert.matches("got abc$", terminal:press "'got ' .. io.read()\rabc\r")
  end)

  it("recalls entries whole, in a later session too", function()
    terminal:press "for i = 1, 2 do -- a\\n\rprint(i)\rend\r"
    terminal:enter "'needle' .. 1"
    terminal:enter "3"
    restart()
    assert.equal("1\n2", terminal:enter(UP:rep(3)))
    assert.equal("needle1", terminal:enter(CTRL_R .. "eedl"))
    assert.equal("needle12", terminal:enter(CTRL_R .. "eedl" .. LEFT .. "\5" .. "2"))
    assert.equal("7\n1\n2", terminal:enter(UP:rep(3) .. LEFT .. UP .. UP .. "\1print(7) "))
  end)

  it("shares the history with another session", function()
    local other_folder = files.folder()
    local other =
      Terminal.prompt(other_folder, ("WICK_HISTORY=%s/.wick_history"):format(folder.path))
    terminal:enter "1"
    other:enter "2"
    terminal:enter "3"
    other:finish()
    other_folder:remove()
    restart()
    assert.equal("1", terminal:enter(UP:rep(3)))
    assert.equal("2", terminal:enter(UP:rep(3)))
  end)

  it("loses only the history if its file is unusable", function()
    folder:write("junk", "\xff\xfe\n\0\n7\n\xc3\nunended")
    for _, path in ipairs { ".", "absent/history", "/dev/full", "junk" } do
      restart("WICK_HISTORY=" .. path)
      assert.equal("2", terminal:enter "1 + 1")
      assert.equal("2", terminal:enter(UP))
    end
    assert.equal("7", terminal:enter(UP:rep(2)))
  end)

  it("completes names of each kind", function()
    folder:write("script.lua", "return 'ran'")
    terminal:enter "local tensor, lists = wick.ones(2, 3), { { inner = 4 } }; some_global = 5"
    terminal:enter "net = wick.nn.Linear(2, 3); opt = wick.optim.SGD(net:parameters(), { lr = 2 })"
    for keys, result in pairs {
      ["some_g\t"] = "5",
      ["not fal\t"] = "true",
      ["tens\t:nume\t()"] = "6",
      ["tensor.mT.nd\t"] = "2",
      ["tensor:exp():nume\t()"] = "6",
      ["lists[1].in\t"] = "4",
      ["type(wick.lina\t.chol\t)"] = "function",
      ["#net:param\t()"] = "2",
      ["net.wei\t:nume\t()"] = "6",
      ["opt:zero_\t()"] = "",
      ["opt.momen\t + 1"] = "1",
      ["%ru\t scri\t"] = "ran",
    } do
      assert.equal(result, terminal:enter(keys), keys)
    end
    terminal:type("dofile 'scri\t"):await "pt%.lua$"
    assert.equal("ran", terminal:enter "'")
    terminal:type("wick.nn.Conv\t"):await "Conv1d +Conv2d.*> wick.nn.Conv$"
    terminal:press "\3"
  end)

  it("completes without running the user's code", function()
    terminal:enter "count = 0; local function spy() count = count + 1; return {} end"
    terminal:enter "local spies = { __index = spy, __pairs = spy, __len = spy, __names = spy }"
    terminal:enter "trap = setmetatable({ real = 1 }, spies); setmetatable(_G, spies)"
    for _, keys in ipairs { "trap.", "trap.a.b", "trap[1]:", "no.x", "spy().", "trap[no]." } do
      terminal:type(keys .. "\t~"):await "~"
      terminal:press "\3"
    end
    terminal:enter "?trap.a"
    assert.equal("1\t0", terminal:enter "trap.re\t, count")
  end)

  it("prints at the terminal's width, as that changes", function()
    for _, columns in ipairs { 40, 120 } do
      terminal:enter("os.execute 'stty cols " .. columns .. "'")
      for _, value in ipairs { "wick.rand(60)", "wick.range(1, 90):totable()" } do
        local widest = 0
        for line in terminal:enter(value):gmatch "[^\n]+" do
          widest = math.max(widest, #line)
        end
        assert.is_true(widest <= columns and widest > columns - 12, value .. " " .. widest)
      end
    end
  end)

  it("leaves no part of a common key's sequence in the entry", function()
    assert.equal("4", terminal:enter "\27[2~4")
    assert.equal("13", terminal:enter "1 + 2\27[1;3D1")
    assert.equal("4", terminal:enter "4")
    assert.equal("13", terminal:enter "1 \27[5~")
  end)

  it("breaks a wide line of a report between its words", function()
    terminal:enter "os.execute 'stty cols 40'"
    local text = terminal:enter "wick.optim.Adam { wick.ones(1) }"
    assert.equal(tostring(wick.optim.Adam { wick.ones(1) }), (text:gsub("\n +", " ")))
    assert.not_matches(("[^\n]"):rep(41), text)
  end)

  it("starts a fresh line after output that has no end", function()
    assert.equal("a\n1", terminal:enter "io.write 'a' and 1")
  end)

  it("uses color unless NO_COLOR is set", function()
    assert.equal("{ 1 }", terminal:enter "{ 1 }")
    assert.equal("wick: x", terminal:enter "error('x', 0)")
    restart()
    assert.matches("\27%[%d+m1\27%[0m", terminal:enter "{ 1 }")
  end)

  it("outlives the standard library", function()
    terminal:enter "local G, next = _G, next; debug.setmetatable('', nil)"
    terminal:enter "local all = { string, table, io, os, debug, getmetatable(io.stdin).__index, G }"
    terminal:enter "for _, t in next, all do for k in next, t do t[k] = nil end end"
    terminal:enter "local some = { a = 'b' }"
    assert.equal('{ a = "b" }', terminal:enter "som\t")
    assert.matches("attempt to call a nil value", terminal:enter "print(1)")
    assert.equal('{ a = "b" }', terminal:enter(UP:rep(2)))
  end)
end)

describe_on_terminal("the terminal", function()
  local folder

  setup(function()
    folder = files.folder()
  end)

  teardown(function()
    folder:remove()
  end)

  it("gets no escapes if it is dumb", function()
    local output, status = Terminal.run(folder, "TERM=dumb " .. process.host)
      :finish "{ 1 }\rerror()\r\4"
    assert.matches("Ctrl%-D.*\n{ 1 }\n", output)
    assert.same({ nil, 0 }, { output:find "\27", status })
  end)

  it("keeps the prompts when the output is redirected", function()
    local terminal = Terminal.run(folder, process.host .. " >log; cat log")
    terminal:await(Terminal.READY)
    assert.equal("", terminal:enter "{ 6 * 7 }")
    assert.matches("leaves.\n{ 42 }\n$", (terminal:finish()))
  end)

  it("is as it was after Ctrl-Z, os.exit and a signal", function()
    local terminal = Terminal.run(folder, "PS1='ready: ' exec sh -i")
    local function modes()
      terminal:await "ready: $"
      return terminal:type('echo "<$? $(stty -g)>"\r'):await("<%d.*>\r\n"):match "<(%d+) ([%x:]+)>"
    end
    local _, usual = modes()
    terminal:type(process.host .. "\r"):await(Terminal.READY)
    terminal:type("6 *"):await "%*$"
    terminal:type("\26"):await "\27%[%?2004l"
    assert.equal(usual, select(2, modes()))
    terminal:type("fg\r"):await "> 6 %*$"
    assert.equal("42", terminal:enter " 7")
    terminal:type("os.exit(3)\r"):await "\27%[%?2004l"
    assert.same({ "3", usual }, { modes() })
    terminal:type(process.host .. "\r"):await(Terminal.READY)
    os.execute("kill " .. terminal:enter "io.open('/proc/self/stat'):read 'n'")
    assert.same({ "143", usual }, { modes() })
    terminal:finish "exit\r"
  end)
end)
