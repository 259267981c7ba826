local process = require "spec.support.process"
local support = require "spec.support"
local wick = require "wick"

local P, T, fails = support.leaf, wick.tensor, support.assert_fails
local grad = wick.autograd.grad

describe("backward", function()
  it("sums over every path, and accumulates over calls", function()
    local x = P { 1, 2 }
    local h = x * x;
    (h + h * x):sum():backward()
    assert.same({ 5, 16 }, x.grad:totable())
    x:sum():backward()
    assert.same({ 6, 17 }, x.grad:totable())
    x.grad = nil
    x:sum():backward()
    assert.same({ 1, 1 }, x.grad:totable())
  end)

  it("visits a shared result once", function()
    local x = P(1)
    local y = x
    for _ = 1, 100 do
      y = y + y
    end
    y:backward()
    assert.equal(2.0 ^ 100, x.grad:item())
  end)

  it("gives gradients to leaves that require them, and where retain_grad asks", function()
    local x, c = P(2), T(3)
    local plain, retained = x * c, x * x
    retained:retain_grad();
    (plain * retained):backward()
    assert.same({ 36, 6 }, { x.grad:item(), retained.grad:item() })
    assert.is_nil(c.grad)
    assert.is_nil(plain.grad)
    assert.is_false(x.grad.requires_grad)
  end)

  it("gives each gradient its tensor's shape and dtype", function()
    local x = P({ { 1 }, { 2 } }, "float16");
    (x * wick.ones({ 4, 2, 3 }, { dtype = "float64" })):sum():backward()
    assert.same({ "float16", { { 12 }, { 12 } } }, { x.grad.dtype, x.grad:totable() })
  end)

  it("takes a gradient for a result of several elements", function()
    local x = P { 1, 2 };
    (x * x):backward(T { 1, 10 });
    (x * x):backward { gradient = T { 1, 10 } }
    assert.same({ 4, 80 }, x.grad:totable())
  end)

  it("refuses what it cannot start from, and the graph stays usable", function()
    local x = P { 1, 2 }
    local y = x * x
    fails(function()
      T(1):backward()
    end, "backward:", "requires_grad")
    fails(function()
      y:backward()
    end, "backward:", "[2]", "sum()")
    fails(function()
      y:backward(T { 1, 1, 1 })
    end, "[2]", "[3]")
    assert.is_nil(x.grad)
    y:sum():backward()
    assert.same({ 2, 4 }, x.grad:totable())
  end)

  it("goes through a graph again only with retain_graph", function()
    local x = P(3)
    local y = x * x
    y:backward { retain_graph = true }
    y:backward()
    fails(function()
      y:backward()
    end, "mul", "retain_graph")
    assert.equal(12, x.grad:item())
  end)

  it("records itself with create_graph", function()
    local x = P(2);
    (x ^ 3):backward { create_graph = true }
    local slope = x.grad
    x.grad = nil
    slope:backward()
    assert.same({ 12, 12 }, { slope:item(), x.grad:item() })
  end)

  it("gives each gradient memory of its own", function()
    local a, b, seed = P { 1, 1 }, P { 1, 1 }, T { 1, 1 };
    (a + b):sum():backward()
    a.grad:mul_(3)
    assert.same({ { 3, 3 }, { 1, 1 } }, { a.grad:totable(), b.grad:totable() })
    a.grad, b.grad = nil, nil
    (a + b:reshape(2)):backward(seed)
    a:backward(seed)
    assert.same({ 2, 2 }, a.grad:totable())
    assert.same({ { 1, 1 }, { 1, 1 } }, { b.grad:totable(), seed:totable() })
  end)

  it("adds a leaf's own gradient, given as the seed, to others unchanged", function()
    local a, b = P { 1 }, P { 1 }
    a.grad = T { 5 };
    (a + b):backward(a.grad)
    assert.same({ 10, 5 }, { a.grad:item(), b.grad:item() })
  end)

  it("passes over a leaf that was frozen or freed meanwhile", function()
    local a, frozen, freed = P(2), P(3), P(4)
    local y = a * frozen * freed
    frozen.requires_grad = false
    freed:free()
    y:backward()
    assert.equal(12, a.grad:item())
    assert.is_nil(frozen.grad)
  end)

  it("releases what the graph saved", function()
    local x = wick.ones({ 1 << 18 }, { requires_grad = true })
    local function loss()
      local h <close> = x:exp()
      local squares <close> = h * h
      return squares:sum()
    end
    local y = loss()
    collectgarbage()
    local before = wick.memory().live
    y:backward()
    x.grad = nil
    assert.is_true(wick.memory().live < before - (1 << 19))
  end)

  it("walks and frees a chain of a million ops", function()
    local slope, left = process.evaluate [[
      local x = wick.tensor(0, { requires_grad = true })
      local function chain()
        local y = x
        for _ = 1, 1000000 do y = y + 1 end
        return y
      end
      chain():backward()
      chain()
      for _ = 1, 2 do collectgarbage() end
      return x.grad:item(), wick.memory().live
    ]]
    assert.equal(1, slope)
    assert.is_true(left < 1 << 20)
  end)
end)

describe("autograd.grad", function()
  it("gives a list, and leaves .grad alone", function()
    local a, b = P(2), P(3)
    local grads = grad(a * a * b, { a, b })
    assert.same({ 2, 12, 4 }, { #grads, grads[1]:item(), grads[2]:item() })
    assert.is_nil(a.grad)
    assert.is_false(grads[1].requires_grad)
  end)

  it("sums the outputs, or weighs them by grad_outputs", function()
    local x = P { 1, 2 }
    assert.same({ 3, 5 }, grad({ x * x, x:sum() }, x)[1]:totable())
    local weights = { T { 1, 10 }, T(100) }
    assert.same({ 102, 140 }, grad({ x * x, x:sum() }, x, { grad_outputs = weights })[1]:totable())
    fails(function()
      grad({ x, x }, x, { grad_outputs = { T { 1, 1 } } })
    end, "2 outputs")
    fails(function()
      grad(x, x, { grad_outputs = T(1) })
    end, "[2]", "[]")
  end)

  it("takes computed tensors, and an output itself, as inputs", function()
    local x = P(2)
    local h = x * x
    local y = h * x
    local grads = grad(y, { y, h, x })
    assert.same({ 1, 2, 12 }, { grads[1]:item(), grads[2]:item(), grads[3]:item() })
  end)

  it("gives results that share no memory", function()
    local a, b = P { 1 }, P { 1 }
    local grads = grad(a + b, { a, b, a })
    grads[1]:zero_()
    assert.same({ 1, 1 }, { grads[2]:item(), grads[3]:item() })
  end)

  it("refuses an unused input, or gives zeros with allow_unused", function()
    local x, unused = P(2), P({ 1, 1 }, "float64")
    local y = x * x
    fails(function()
      grad(y, { x, unused })
    end, "input 2", "allow_unused")
    local grads = grad(y, { x, unused }, { allow_unused = true })
    assert.same({ 4, { 0, 0 }, "float64" }, { grads[1]:item(), grads[2]:totable(), grads[2].dtype })
  end)

  it("refuses an input that requires no gradient", function()
    local c = T(1)
    fails(function()
      grad(P(1) * c, c)
    end, "input 1", "requires_grad")
  end)

  it("keeps the graph for retain_graph and create_graph only", function()
    local x = P(2)
    local y = x * x
    grad(y, x, { retain_graph = true })
    grad(y, x, { create_graph = true })
    assert.equal(4, grad(y, x)[1]:item())
    fails(function()
      grad(y, x)
    end, "retain_graph")
  end)

  it("leaves the parts of the graph that it does not need", function()
    local a, b = P(2), P(3)
    local of_b = b * b
    grad(a * a + of_b, a)
    assert.equal(6, grad(of_b, b)[1]:item())
  end)

  it("nests to any order", function()
    local x = P(2)
    local y = x ^ 4
    for _, expected in ipairs { 32, 48, 48, 24 } do
      y = grad(y, x, { create_graph = true })[1]
      assert.equal(expected, y:item())
    end
  end)

  it("keeps nested derivatives apart", function()
    local x = P(3)
    local y = x:clone()
    local inner = grad(x * y * y, y, { create_graph = true })[1]
    assert.equal(54, grad(x * inner, x)[1]:item())
  end)

  it("is differentiable in grad_outputs", function()
    local x, v = P { 2, 3 }, P { 1, 1 }
    local pulled = grad(x * x, x, { grad_outputs = v, create_graph = true })
    assert.same({ 4, 6 }, grad(pulled, v)[1]:totable())
  end)
end)

describe("detach", function()
  it("shares storage and stops gradients", function()
    local x = P(3)
    assert.is_true(x:detach():shares_storage(x));
    (x * x:detach()):backward()
    assert.equal(3, x.grad:item())
  end)

  it("is implied by results that are no floats", function()
    local x = P { 1, 2 }
    for _, result in ipairs { x:argmax(), x:gt(1), x:long(), (select(2, x:sort())) } do
      assert.is_false(result.requires_grad)
    end
  end)
end)
