-- Each line that is interrupted here would run for long, and its spec awaits the error.

local Terminal = require "spec.support.terminal"
local files = require "spec.support.files"
local process = require "spec.support.process"

local describe_on_terminal = process.has_terminal and describe or pending

describe_on_terminal("Ctrl-C at the prompt", function()
  local folder, terminal

  setup(function()
    folder = files.folder()
    terminal = Terminal.prompt(folder, "NO_COLOR=1 WICK_BACKEND=cpu")
    terminal:enter "local nn, F, kept = wick.nn, wick.nn.functional, 42"
    terminal:enter "local function spin() while true do end end"
    terminal:enter "local function vast(...) return wick.ones(1):expand(...) end"
  end)

  teardown(function()
    assert.equal(0, select(2, terminal:finish()))
    folder:remove()
  end)

  --- Gradients are recorded, values can be read, and plans are traced and replayed.
  local function assert_stops(line, message)
    assert.matches(message or "interrupted!", terminal:interrupt(line), 1, true)
    local check = "local n, x = 0, wick.ones(1):requires_grad_(); "
      .. "local f = wick.compile(function(t) n = n + 1; return t * kept end); "
      .. "f(x); f(x):backward(); n, x.grad:item()"
    assert.equal("1\t42.0", terminal:enter(check), line)
  end

  it("stops a Lua loop, wherever it runs", function()
    assert_stops("spin()", "stdin:1: in function 'spin'")
    assert_stops "coroutine.wrap(function() coroutine.wrap(spin)() end)()"
    assert_stops "while true do pcall(spin) end"
    assert_stops "while true do coroutine.resume(coroutine.create(spin)) end"
    assert_stops "while true do xpcall(spin, debug.traceback) end"
    assert_stops "local t = setmetatable({}, { __tostring = spin }); { t, t }"
    assert_stops "wick.timeit(wick.clock, { seconds = 1e6 })"
  end)

  it("lets variables close", function()
    local closing =
      "setmetatable({}, { __close = function() closed = wick.ones(3):sum():item() end })"
    assert_stops("local _ <close> = " .. closing .. "; vast(1 << 50):sum()")
    assert.equal("3.0", terminal:enter "closed")
  end)

  it("stops a read and a command", function()
    terminal:type("print 'reading' kept = io.read()\r"):await "reading\r\n"
    assert.matches("interrupted!", terminal:type("\3"):await(Terminal.READY))
    terminal
      :type("while true do os.execute 'echo sleeping; exec sleep 1000' end\r")
      :await "sleeping\r\n"
    assert.matches("interrupted!", terminal:type("\3"):await(Terminal.READY))
    assert.equal("42", terminal:enter "kept")
  end)

  it("leaves no mode, level, watcher or trace open", function()
    assert_stops "wick.no_grad(spin)"
    assert_stops "wick.vmap(wick.grad(spin))(wick.ones(2))"
    assert_stops "wick.detect_anomaly(wick.profile, spin)"
    assert_stops "wick.compile(spin)()"
    assert_stops "co = coroutine.create(wick.compile(spin)); error(select(2, coroutine.resume(co)))"
    assert_stops "while true do wick.gradcheck(wick.sin, { wick.ones(30) }, { order = 2 }) end"
  end)

  it("stops a single kernel", function()
    assert_stops("vast(1 << 50):sum()", "sum: interrupted!")
    assert_stops("vast(1 << 50):argmax(1)", "argmax: interrupted!")
    terminal:enter "local long, wide = wick.ones(1, 1, 1 << 22), wick.ones(1, 1, 1 << 21)"
    assert_stops("F.conv1d(long, wide)", "conv1d: interrupted!")
    terminal:enter "local keys = wick.ones(1, 1 << 18, 1)"
    assert_stops("F.scaled_dot_product_attention(keys, keys, keys)", "attention: interrupted!")
    terminal:enter "local square = wick.ones(2048, 2048, { dtype = 'int64' })"
    assert_stops("while true do square:matmul(square) end", "matmul: interrupted!")
  end)

  it("stops pooling and indexing that would take minutes", function()
    terminal:enter "local image = wick.ones(1, 1, 2000, 2000)"
    assert_stops("F.max_pool2d(image, 1000, 1)", "max_pool2d: interrupted!")
    terminal:enter "local one, first = wick.zeros(1, 1), wick.ones(1, { dtype = 'int64' })"
    assert_stops(
      "one:scatter_add(1, first:expand(1 << 50, 1), vast(1 << 50, 1))",
      "scatter_add: interrupted!"
    )
  end)

  it("says so when it has ended gnuplot", function()
    folder:write("gnuplot", "#!/bin/sh\necho drawing >/dev/tty\nexec sleep 1000\n")
    assert(os.execute("chmod +x " .. folder.path .. "/gnuplot"))
    local other = Terminal.prompt(folder, 'PATH="$PWD:$PATH"')
    other:type("wick.plot.line { 1, 2 }:save 'a.png'\r"):await "drawing\r\n"
    assert.matches("stdin:1: interrupted!", other:type("\3"):await(Terminal.READY))
    assert.equal(0, select(2, other:finish()))
  end)

  it("stops a kernel of the reference backend", function()
    terminal:enter "local one = wick.ones(1, { backend = 'reference' })"
    assert_stops("one:expand(1 << 50):sum()", "sum: interrupted!")
    assert_stops("one:expand(1 << 50):argmax(1)", "argmax: interrupted!")
    assert_stops(
      "F.conv1d(one:expand(1, 1, 1 << 18), one:expand(1, 1, 1 << 17))",
      "conv1d: interrupted!"
    )
  end)

  it("leaves a file as it was", function()
    folder:write("table.csv", "old")
    assert_stops "wick.write_csv('table.csv', vast(1 << 20, 1 << 20))"
    assert.equal("old", files.read(folder.path .. "/table.csv"))
  end)

  it("leaves gradients as they were before a backward pass", function()
    terminal:enter "local w = wick.ones(1):requires_grad_(); w.grad = wick.full({ 1 }, 7)"
    terminal:enter "local endless = w:expand(1 << 50)"
    assert_stops("endless:backward(vast(1 << 50))", "backward: interrupted!")
    assert.equal("7.0", terminal:enter "w.grad:item()")
  end)

  it("takes back the writes of a plan", function()
    terminal:enter "local count, source = wick.zeros(1), wick.ones(1)"
    terminal:enter "local plan = wick.compile(function(x) count:add_(1); return x:sum() end)"
    assert_stops("plan(source:expand(1 << 50))", "sum: interrupted!")
    assert.equal("0.0", terminal:enter "count:item()")
  end)

  it("stops a long plan of writes alone, and takes them back", function()
    terminal:enter "local cells = wick.zeros(1 << 23)"
    terminal:enter "local function sweep(x) x:copy_(x:flip(1):cos() + 1) end"
    assert_stops "wick.compile(function(x) for _ = 1, 300 do sweep(x) end end)(cells)"
    assert.equal("0.0", terminal:enter "cells:abs():max():item()")
  end)

  for _, case in ipairs { { "cpu", "" }, { "reference", "" }, { "cpu", "wick.compile" } } do
    it(("applies all of a step or none, on %s %s"):format(case[1], case[2]), function()
      terminal:enter(("local ps, zeros = {}, wick.zeros(2000):to %q"):format(case[1]))
      terminal:enter "for i = 1, 50 do ps[i] = nn.Parameter(zeros + 0); ps[i].grad = zeros + 1 end"
      terminal:enter "local opt = wick.optim.SGD(ps, { lr = 1 })"
      terminal:enter("local step = " .. case[2] .. "(function() opt:step() end)")
      for _ = 1, 3 do
        assert_stops "while true do step() end"
        assert.equal(
          "true\ttrue",
          terminal:enter "all = wick.cat(ps); all:max():equal(all:min()), all:max() < 0"
        )
      end
    end)
  end

  it("stops wick.fit, which gives the model back its mode", function()
    terminal:enter "local model, x = nn.Linear(4, 4):eval(), wick.rand(64, 4)"
    terminal:enter "local options = { data = { x, x }, loss = F.mse_loss }"
    terminal:enter "options.epochs, options.progress = 1 << 40, false"
    assert_stops "wick.fit(model, options)"
    assert.equal("false", terminal:enter "model.training")
  end)
end)

describe_on_terminal("Ctrl-C in a script", function()
  local folder

  setup(function()
    folder = files.folder()
  end)

  teardown(function()
    folder:remove()
  end)

  local function start(code)
    folder:write("main.lua", code)
    local terminal = Terminal.run(folder, "exec " .. process.host .. " main.lua")
    terminal:await "started\r\n"
    return terminal
  end

  it("closes its variables, and fails with a message", function()
    local output, status = start([[
      local _ <close> = setmetatable({}, { __close = function() print "closed" end })
      print "started"
      while true do end
    ]]):finish "\3"
    assert.matches("closed\nwick: interrupted!\nstack traceback:\n\tmain.lua:", output)
    assert.equal(1, status)
  end)

  it("is not taken for a failure by wick's own code", function()
    local terminal = start [[
      local wick = require "wick"
      local op = wick.custom_op {
        name = "op",
        forward = function() print "started" while true do end end,
        backward = function() end,
      }
      op(wick.placeholder { -1 })
    ]]
    assert.equal(1, select(2, terminal:finish "\3"))
  end)

  it("can be caught once", function()
    local terminal = start [[
      print(pcall(function() print "started" while true do end end))
      while true do end
    ]]
    terminal:type("\3"):await "false\tinterrupted!"
    assert.equal(130, select(2, terminal:finish "\3"))
  end)
end)
