local support = require "spec.support"
local wick = require "wick"
require "wick.busted"

local assert_close, assert_fails, leaf = support.assert_close, support.assert_fails, support.leaf
local nn, T = wick.nn, wick.tensor

--- A list, and a hook that adds the values that it sees.
local function recorder()
  local seen = {}
  return seen, function(value)
    seen[#seen + 1] = value:totable()
  end
end

describe("under compile", function()
  it("a value hook fires once in each call, in program order, needed or not", function()
    local seen, record = recorder()
    local f = wick.compile(function(x)
      local y = (x * 2):hook(record)
      x:hook(record)
      x:add_(10):hook(record)
      return y
    end)
    f(T(1))
    f(T(2))
    assert.same({ 2, 1, 11, 4, 2, 12 }, seen)
  end)

  it("a hook may keep its value, and writing to it changes nothing", function()
    local kept = {}
    local f = wick.compile(function(x)
      return (x + 1):hook(function(value)
        kept[#kept + 1] = value:mul_(-1)
      end) * 2
    end)
    assert.same({ 4, 6 }, { f(T(1)):item(), f(T(2)):item() })
    assert.same({ -2, -3 }, { kept[1]:item(), kept[2]:item() })
  end)

  it("a hook's write to a captured tensor is seen after it, and not before", function()
    local counter = T(0)
    local f = wick.compile(function(x)
      local before = counter * x
      x:hook(function()
        counter:add_(1)
      end)
      return before * 10 + counter * x
    end)
    assert.same({ 1, 12 }, { f(T(1)):item(), f(T(1)):item() })
  end)

  it("a hook's write to a saved tensor fails the pass, unless it came first", function()
    local w, factor = leaf { 1, 2 }, T(0)
    local function count()
      factor:add_(1)
    end
    local f = wick.compile(function()
      local early = w * factor
      local late = w:hook(count):hook(count) * factor
      return early:sum(), late:hook(function() end):sum()
    end)
    for call = 1, 2 do
      w.grad = nil
      local early, late = f()
      support.assert_refuses("modified in place", early.backward, early)
      late:backward()
      assert_close({ 2 * call, 2 * call }, w.grad)
    end
  end)

  it("a hook's write fails a pass inside the function just where it does eagerly", function()
    for place = 1, 6 do
      local outcomes = {}
      for i, prepare in ipairs { wick.compile, assert } do
        local w, factor = leaf { 1, 2 }, T(1)
        local function maybe(here)
          return function()
            if here == place then
              factor:add_(1)
            end
          end
        end
        local step = prepare(function()
          local first = (w:hook(maybe(1)) * factor):hook(maybe(2))
          first:sum():backward()
          local second = (w:hook(maybe(3)) + 0):grad_hook(maybe(5)) * factor
          second:grad_hook(maybe(4)):sum():backward()
          w:hook(maybe(6))
        end)
        local ok, message = pcall(step)
        outcomes[i] = ok and w.grad:totable() or message:match "modified in place"
      end
      assert.same(outcomes[2], outcomes[1], place)
      assert.equal(place == 2 or place == 4, outcomes[1] == "modified in place", place)
    end
  end)

  it("a hook's write is noticed in a tensor that the function writes too", function()
    local w, factor, writes = leaf { 1, 2 }, T(1), false
    local f = wick.compile(function()
      factor:add_(1)
      return (w * factor):sum():hook(function()
        if writes then
          factor:add_(1)
        end
      end)
    end)
    f():backward()
    assert_close({ 2, 2 }, w.grad)
    writes = true
    support.assert_refuses("modified in place", w.backward, f())
  end)

  it("a hook may call the function that it is in", function()
    local f, inner
    f = wick.compile(function(x)
      return (x * 2):hook(function(value)
        inner = value:item() == 2 and f(T(5)):item() or inner
      end) + 1
    end)
    assert.same({ 3, 11 }, { f(T(1)):item(), inner })
  end)

  it("show, show_shape and print give what eager ones do", function()
    local script = [[
      local wick = require "wick"
      local f = %s(function(x) return (x * 2).T:show "y":show_shape "s":print "here" + 1 end)
      f(wick.ones(2, 3))
      f(wick.zeros(2, 3))]]
    local expected = support.run_host(script:format "")
    assert.matches("here", expected)
    assert.equal(expected, (support.run_host(script:format "wick.compile")))
  end)

  it("gradient hooks fire in each call, and may replace the gradient", function()
    local w, seen, record = leaf { 1, 2 }, recorder()
    local f = wick.compile(function(x)
      w.grad = nil
      local y = (w * x):grad_hook(function(grad)
        return grad * grad:sum():item()
      end);
      (y * y):sum():backward()
    end)
    f(T(1))
    assert_close({ 12, 24 }, w.grad)
    local handle = w:register_hook(record)
    f(T(2))
    handle:remove()
    f(T(1))
    assert.same({ { 96, 192 } }, seen)
  end)

  it("a hook sees a .grad as it is at that point", function()
    local w, seen = leaf { 1, 2 }, {}
    local function note()
      seen[#seen + 1] = w.grad and w.grad:totable() or false
    end
    local f = wick.compile(function(x)
      w.grad = nil
      x:hook(note):dot(w):backward()
      local grad = w.grad
      x:hook(note)
      grad:mul_(2)
      x:hook(note):dot(w):backward()
    end)
    f(T { 3, 4 })
    assert.same({ false, { 3, 4 }, { 6, 8 } }, seen)
    assert_close({ 9, 12 }, w.grad)
  end)

  it("a gradient hook fires in a backward pass after the call", function()
    local seen, record = recorder()
    local f = wick.compile(function(x)
      return (x * 2):grad_hook(record) * 3
    end)
    for _ = 1, 2 do
      f(leaf(1)):backward()
    end
    assert.same({ 3, 3 }, seen)
  end)

  it("module hooks act as eager ones, also when added or removed later", function()
    local function train(prepare)
      wick.manual_seed(1)
      local model, log = nn.Sequential { nn.Linear(2, 3), nn.Tanh(), nn.Linear(3, 1) }, {}
      local step = prepare(function(x)
        model:zero_grad()
        model(x):sum():backward()
      end)
      local function run()
        step(wick.randn(4, 2))
        log[#log + 1] = model[1].weight.grad:clone()
      end
      run()
      local forward = model[2]:register_forward_hook(function(_, _, output)
        log[#log + 1] = output:detach()
        return output * output:amax():item()
      end)
      model[3]:register_backward_hook(function(_, _, grad_outputs)
        log[#log + 1] = grad_outputs[1]:clone()
      end)
      run()
      run()
      forward:remove()
      run()
      return log
    end
    assert.close(train(assert), train(wick.compile))
  end)

  it("what a module hook keeps has its graph, for a loss after the calls", function()
    local function gradient(prepare)
      wick.manual_seed(1)
      local model, loss = nn.Sequential { nn.Linear(2, 3), nn.Tanh(), nn.Linear(3, 1) }, 0
      for i = 1, 2 do
        model[i]:register_forward_hook(function(_, inputs, output)
          loss = loss + output:exp():sum() + inputs[1]:square():sum()
        end)
      end
      local f = prepare(model)
      local outputs = f(wick.randn(2)) + f(wick.randn(2));
      (outputs + loss):backward()
      return model[1].weight.grad
    end
    assert.close(gradient(assert), gradient(wick.compile))
  end)

  it("a module hook may differentiate what it is given", function()
    local layer, slope = nn.Linear(1, 1), nil
    wick.no_grad(layer.weight.fill_, layer.weight, 3)
    layer:register_forward_hook(function(_, inputs, output)
      slope = wick.autograd.grad(output, { layer.weight }, { retain_graph = true })[1] + inputs[1]
    end)
    wick.compile(layer)(leaf { 4 })
    assert_close({ { 8 } }, slope)
  end)

  it("a gradient hook that a module hook adds is never run for another call", function()
    local layer = nn.Tanh()
    layer:register_forward_hook(function(_, _, output)
      output:register_hook(wick.neg)
    end)
    local f, x = wick.compile(layer), leaf(0)
    f(x):backward()
    assert_close(-1, x.grad)
    assert_fails(function()
      (f(x) + f(x)):backward()
    end, "was called again")
  end)

  it("a module hook's result cannot have a gradient by other tensors", function()
    local layer, gain = nn.Tanh(), leaf(2)
    layer:register_forward_hook(function(_, _, output)
      return output * gain
    end)
    assert_fails(function()
      wick.compile(layer)(leaf(1))
    end, "only by the tensors that it is given")
  end)

  it("a module hook must keep its output's shape", function()
    local layer = nn.ReLU()
    layer:register_forward_hook(function(_, _, output)
      return output:sum()
    end)
    assert_fails(function()
      wick.compile(layer)(wick.ones(2))
    end, "must keep the shape [2]")
  end)

  it("detect_anomaly names the line of a NaN, around the function or in it", function()
    local function root(x)
      return x:sqrt() + 1
    end
    local line = ("hooks_spec.lua:%d:"):format(debug.getinfo(root).linedefined + 1)
    local compiled = wick.compile(root)
    local checked = wick.compile(function(x)
      return wick.detect_anomaly(function()
        return root(x)
      end)
    end)
    assert.same({ 3, 3 }, { compiled(T(4)):item(), checked(T(4)):item() })
    assert_fails(function()
      wick.detect_anomaly(function()
        compiled(T(-1))
      end)
    end, line, "NaN")
    assert_fails(function()
      checked(T(-1))
    end, line, "NaN")
  end)
end)

describe("in a graph of placeholders", function()
  it("a value hook fires once in each eval that needs it, and never while building", function()
    local x, seen, record = wick.placeholder { -1 }, recorder()
    local y = (x * 2):hook(record)
    local a, b, other = y + 1, y * y, x + 5
    assert.same({}, seen)
    wick.eval({ a, b }, { [x] = { 1 } })
    other:eval { [x] = { 2 } }
    a:eval { [x] = { 3, 4 } }
    assert.same({ { 2 }, { 6, 8 } }, seen)
  end)

  it("show, show_shape and print wait for the values", function()
    local script = [[
      local wick = require "wick"
      local x = %s
      %s
      local y = (x * 2).T:show "y":show_shape "s":print "here" + 1
      %s]]
    local expected = support.run_host(script:format("wick.ones(2, 3)", "print 'built'", ""))
    local evaluate = "print 'built'; y:eval { [x] = wick.ones(2, 3) }"
    assert.equal(
      expected,
      (support.run_host(script:format("wick.placeholder { -1, 3 }", "", evaluate)))
    )
  end)

  it("a gradient hook fires when a gradient is evaluated, and may replace it", function()
    local x, w, seen, record = wick.placeholder {}, leaf(2), recorder()
    local y = (w * x):grad_hook(record):grad_hook(wick.neg)
    local objective = y * y
    local gradient = wick.autograd.grad(objective, { w })[1]
    objective:eval { [x] = 1 }
    assert.same({}, seen)
    assert.equal(-36, gradient:eval({ [x] = 3 }):item())
    assert.same({ 12 }, seen)
  end)

  it("detect_anomaly lets a graph be built, and finds the NaN at eval", function()
    wick.detect_anomaly(function()
      local root = wick.placeholder({ -1 }, { name = "x" }):sqrt()
      assert_close({ 2 }, root:eval { x = { 4 } })
      assert_fails(function()
        root:eval { x = { -1 } }
      end, "sqrt made a NaN")
    end)
  end)

  it("a module's hook fires at eval", function()
    local layer, x, seen, record = nn.ReLU(), wick.placeholder { 2 }, recorder()
    layer:register_forward_hook(function(_, _, output)
      record(output)
      return output + 1
    end)
    local y = layer(x)
    assert.same({}, seen)
    assert_close({ 1, 3 }, y:eval { [x] = { -1, 2 } })
    assert.same({ { 0, 2 } }, seen)
  end)
end)
