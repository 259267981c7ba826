local support = require "spec.support"
local wick = require "wick"
require "wick.busted"

local nn, T = wick.nn, wick.tensor

describe("checkpoint", function()
  before_each(function()
    wick.manual_seed(1)
  end)

  it("cuts the peak of a 64-layer chain to a third, with the same gradients", function()
    local output, status = support.run_host [[
      local wick = require "wick"
      local x, w = wick.randn(2048, 32), (wick.randn(32, 32) / 5):requires_grad_()
      local function block(h)
        for _ = 1, 8 do h = (h:matmul(w) + 0.1):tanh() end
        return h
      end
      local function run(call)
        collectgarbage()
        wick.reset_peak_memory()
        local live, h = wick.memory().live, x
        for _ = 1, 8 do h = call(block, h) end
        local gradient = wick.autograd.grad(h, w)[1]
        return wick.memory().peak - live, gradient
      end
      local plain, expected = run(function(f, h) return f(h) end)
      local peak, gradient = run(wick.checkpoint)
      assert(gradient:equal(expected))
      print(peak / plain)
    ]]
    assert.equal(0, status, output)
    assert.is_true(tonumber(output) <= 1 / 3, output)
  end)

  it("uses the numbers that it drew, and leaves later draws alone", function()
    local function drop(v)
      return (v * 1):exp() * wick.rand(99):lt(0.5)
    end
    local x = wick.zeros({ 99 }, { requires_grad = true })
    local y = wick.checkpoint(drop, x)
    y:sum():backward()
    local later = wick.rand(3)
    assert.close(y, x.grad)
    wick.manual_seed(1)
    drop(x)
    assert.close(later, wick.rand(3))
  end)

  it("does not depend on what the function would do a second time", function()
    local Net = nn.Module:extend "Net"
    function Net:init()
      self.layer = nn.Linear(1, 1, { bias = false })
    end
    function Net:forward(x)
      return wick.checkpoint(function()
        return self.layer(x):square()
      end)
    end
    local gradient = wick.grad(function(w)
      return wick.functional_call(Net(), { ["layer.weight"] = w }, T { 2 })
    end)
    assert.close({ { 24 } }, gradient(T { { 3 } }))
  end)

  it("nests, has several results, and serves several passes", function()
    local w = support.leaf({ 0.5, 1 }, "float64")
    local function f(call, x)
      local a, b = call(function(v)
        local h = call(wick.sin, v * w):exp()
        return h:cos(), (h * h):tanh()
      end, x)
      return a, b * a
    end
    local x = support.leaf({ 1, 2 }, "float64")
    local expected = wick.autograd.grad(
      { f(function(g, v)
        return g(v)
      end, x) },
      { x, w }
    )
    local outputs = { f(wick.checkpoint, x) }
    assert.close(expected, wick.autograd.grad(outputs, { x, w }, { retain_graph = true }))
    assert.close(expected, wick.autograd.grad(outputs, { x, w }))
    support.assert_fails(function()
      wick.autograd.grad(outputs, x)
    end, "retain_graph")
  end)

  it("keeps a value that was written to inside, and notices a write to its input", function()
    local x = support.leaf { 1, 5 }
    wick
      .checkpoint(function()
        local h = x * 2
        wick.no_grad(h.clamp_, h, 0, 3)
        return h:square()
      end)
      :sum()
      :backward()
    assert.close({ 8, 12 }, x.grad)
    local y = wick.checkpoint(function()
      return (x + 1):exp()
    end)
    wick.no_grad(x.zero_, x)
    support.assert_fails(function()
      y:sum():backward()
    end, "modified in place")
  end)

  it("lets a running statistic be updated after its use", function()
    local x, mean = support.leaf { 3 }, wick.ones(1)
    wick
      .checkpoint(function()
        local centered = x - mean
        mean:mul_(5)
        return centered:square()
      end)
      :backward()
    assert.close({ 4 }, x.grad)
  end)

  it("keeps hooks in the way of a second derivative from outside vmap", function()
    local function f(a)
      return (a * 2):grad_hook(function(grad)
        return grad * 10
      end) ^ 3
    end
    local x = support.leaf { 1 }
    wick
      .vmap(wick.grad(function(a)
        return wick.checkpoint(f, a)
      end))(x)
      :backward()
    assert.close({ 4800 }, x.grad)
  end)

  it("calls a hook once, and ends with an error in the function", function()
    local x, calls = support.leaf { 1 }, 0
    local function count()
      calls = calls + 1
    end
    wick
      .checkpoint(function()
        return (x * 2):hook(count):grad_hook(count):exp()
      end)
      :backward()
    assert.equal(2, calls)
    assert.has_error(function()
      wick.checkpoint(error, "on purpose")
    end)
    local y = (x + 1):exp()
    wick.no_grad(x.zero_, x)
    y:backward() -- outside a checkpoint, this needs no old value of x
  end)

  it("keeps a small constant that is then overwritten, also under compile", function()
    local function step(x, shift)
      local y = wick.checkpoint(function(h)
        return (h + shift):sin() * 2
      end, x)
      shift:add_(1)
      return wick.autograd.grad(y, { x })[1]
    end
    for _, f in ipairs { step, wick.compile(step) } do
      for start = 1, 2 do
        local shift = wick.range(start, start + 4):narrow(1, 3, 2)
        local expected = shift:cos() * 2
        support.assert_close(expected, f(wick.zeros({ 2 }, { requires_grad = true }), shift))
      end
    end
  end)
end)
