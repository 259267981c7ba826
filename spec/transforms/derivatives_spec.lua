local programs = require "spec.support.programs"
local support = require "spec.support"
local wick = require "wick"
require "wick.busted"

local nn, T = wick.nn, wick.tensor

local function by_jvp(f)
  return function(x)
    return (select(2, wick.jvp(f, { x }, { wick.ones_like(x) })))
  end
end

local function by_vjp(f)
  return function(x)
    return select(2, wick.vjp(f, x))(1)
  end
end

local function squares(x)
  return (x * x):sum()
end

describe("nested derivatives", function()
  local ways = { wick.grad, wick.jacobian, by_jvp, by_vjp }

  it("keep their perturbations apart, in every pair of ways", function()
    for _, outer in ipairs(ways) do
      for _, inner in ipairs(ways) do
        local function f(x)
          return x * inner(function(y)
            return x * y * y
          end)(x)
        end
        local function g(x)
          return x * inner(function(y)
            return x + y
          end)(T(1))
        end
        assert.close({ T(54), T(1) }, { outer(f)(T(3)), outer(g)(T(3)) })
      end
    end
  end)

  it("reach the fourth order, with vmap and checkpoint in between", function()
    local function through_vmap(f)
      return function(x)
        return wick.vmap(f)(wick.stack { x + 1, x })[2]
      end
    end
    local function through_checkpoint(f)
      return function(x)
        return wick.checkpoint(f, x * 1)
      end
    end
    math.randomseed(1)
    for _ = 1, 60 do
      local f = function(x)
        return (x * 2):sin()
      end
      for _ = 1, 4 do
        local between = ({ through_vmap, through_checkpoint })[math.random(3)]
        f = ways[math.random(#ways)](between and between(f) or f)
      end
      assert.close(16 * math.sin(1), f(T(0.5):double()))
    end
  end)

  it("agree on random programs", function()
    for seed = 1, 40 do
      math.randomseed(seed)
      wick.manual_seed(seed)
      local program, x, y = programs.random(5), table.unpack(programs.inputs "float64")
      local function f(v)
        return program(v, y):tanh():sum()
      end
      local expected, options =
        wick.tensordot(wick.hessian(f)(x), y, 2), { rtol = 1e-6, atol = 1e-6 }
      assert.close(expected, wick.hvp(f, x, y), options)
      assert.close(expected, select(2, wick.jvp(wick.grad(f), { x }, { y })), options)
      assert.close(
        expected,
        wick.grad(function(v)
          return (select(2, wick.jvp(f, { v }, { y })))
        end)(x),
        options
      )
    end
  end)
end)

describe("grad", function()
  it("mirrors tables, with zeros where nothing depends on one", function()
    local function f(scale, p)
      return squares(p.layers[1]) * scale
    end
    local p = { layers = { T { 1, 2 }, T { 3 } }, label = "not a tensor" }
    assert.close({ layers = { T { 4, 8 }, T { 0 } } }, wick.grad(f, { argnums = 2 })(T(2), p))
    assert.close(5, wick.grad(f, { argnums = { 2, 1 } })(T(2), p)[2])
    assert.close(
      { 0, 0 },
      wick.grad(function()
        return 7
      end)(T { 1, 2 })
    )
  end)

  it("gives the value and further results", function()
    local function f(x)
      return squares(x), { twice = x * 2 }, "text"
    end
    local value, gradient, extra, text = wick.value_and_grad(f)(T { 1, 2 })
    assert.close({ T(5), T { 2, 4 }, T { 2, 4 } }, { value, gradient, extra.twice })
    assert.same({ "text", "text" }, { text, (select(3, wick.grad(f)(T { 1 }))) })
    assert.is_false(value.requires_grad or gradient.requires_grad or extra.twice.requires_grad)
  end)

  it("stays differentiable in what it captures or is given, and leaves .grad alone", function()
    local w, x = support.leaf(3), support.leaf { 1, 2 }
    local gradient = wick.grad(function(v)
      return squares(v) * w
    end)(x)
    assert.is_nil(w.grad or x.grad)
    gradient:sum():backward()
    assert.close({ T(6), T { 6, 6 } }, { w.grad, x.grad })
  end)

  it("takes a captured use of its own argument for a constant", function()
    local x = support.leaf(3)
    assert.close(
      3,
      wick.grad(function(v)
        return v * x
      end)(x)
    )
  end)

  it("is differentiable in an outer variable that only a hook captures", function()
    assert.close(
      6,
      wick.grad(function(s)
        return wick.grad(function(x)
          return (x * 1)
            :grad_hook(function(grad)
              return grad * s
            end)
            :square()
        end)(T(3))
      end)(T(2))
    )
  end)

  it("works inside no_grad, and then gives no graph", function()
    local gradient = wick.no_grad(wick.grad(squares), support.leaf { 1 })
    assert.same({ { 2 }, false }, { gradient:totable(), gradient.requires_grad })
  end)

  it("lets the function yield, while another coroutine differentiates", function()
    local function start(factor)
      local resume = coroutine.wrap(by_jvp(wick.grad(function(x)
        coroutine.yield()
        return x ^ 3 * factor
      end)))
      resume(T(1))
      return resume
    end
    local first, second = start(1), start(2)
    assert.close({ T(6), T(12) }, { first(), second() })
  end)

  it("names what it cannot differentiate", function()
    for message, call in pairs {
      ["one value, not shape [2]"] = { wick.exp, wick.ones(2) },
      ["must return a tensor, not nil"] = { function() end, T(1) },
      ["argument 1.ids is int64"] = { print, { ids = T(1):long() } },
      ["no tensor to differentiate by"] = { print, { 1, 2 } },
      ["see wick.functional_call"] = { print, nn.Linear(1, 1) },
      ["argument 1 must be a tensor or a plain table of them, not nil"] = { print },
    } do
      support.assert_fails(function()
        wick.grad(call[1])(call[2])
      end, "derivatives_spec.lua", message)
    end
    support.assert_fails(function()
      wick.grad(print, { argnums = 0 })
    end, "a position from 1 up")
  end)
end)

describe("jacobian and hessian", function()
  it("put the output's dimensions first", function()
    local a = wick.randn(2, 3)
    assert.close(a, wick.jacobian(wick.mv, { argnums = 2 })(a, wick.randn(3)))
    assert.same({ 2, 2, 3 }, wick.jacobian(wick.mv)(a, wick.randn(3)).shape)
    assert.same({ 0, 2, 0, 2 }, wick.jacobian(wick.exp)(wick.zeros(0, 2)).shape)
  end)

  it("give a block for each pair of tensors", function()
    local blocks = wick.hessian(function(p)
      return p.a * p.a * p.b
    end) { a = T(2), b = T(5) }
    assert.close({ a = { a = T(10), b = T(4) }, b = { a = T(4), b = T(0) } }, blocks)
    local first, second = wick.jacobian(function(x)
      return x * 2, { x:sum() }
    end)(wick.ones(2))
    assert.close({ wick.eye(2) * 2, { wick.ones(2) } }, { first, second })
  end)

  it("find many rows in chunks", function()
    local x = wick.randn(2100)
    assert.is_true(wick.jacobian(wick.sin)(x):equal(x:cos():diag()))
  end)

  it("show a hook one row at a time", function()
    local sums = {}
    wick.jacobian(function(x)
      return (x * 2):grad_hook(function(grad)
        sums[#sums + 1] = grad:sum():item()
      end)
    end)(wick.ones(3))
    assert.same({ 1, 1, 1 }, sums)
  end)

  it("refuse a matrix that is too large", function()
    support.assert_fails(function()
      wick.jacobian(wick.exp)(wick.zeros(1 << 22))
    end, "too large for memory", "wick.vjp")
  end)
end)

describe("vjp", function()
  it("pulls back any number of times, to each argument", function()
    local out, pullback = wick.vjp(function(a, k, b)
      return a * b * k, a:sum()
    end, T { 1, 2 }, 2, T { 3, 4 })
    assert.close({ T { 6, 16 }, T(3) }, out)
    for _ = 1, 2 do
      local of_a, of_k, of_b = pullback(T { 1, 0 }, T(10))
      assert.close({ T { 16, 10 }, T { 2, 0 } }, { of_a, of_b })
      assert.is_nil(of_k)
    end
    support.assert_fails(function()
      pullback(T { 1 }, T(1))
    end, "must have shape [2], not [1]")
  end)

  it("can be mapped and differentiated", function()
    local _, pullback = wick.vjp(wick.square, T { 1, 2 })
    assert.close({ { 2, 0 }, { 0, 4 } }, wick.vmap(pullback)(wick.eye(2)))
    assert.close({ { 2, 0 }, { 0, 4 } }, wick.jacobian(pullback)(wick.ones(2)))
  end)
end)

describe("jvp", function()
  it("keeps no graph, however long the function runs", function()
    local function growth(steps)
      collectgarbage()
      local before = wick.memory().live
      local grown
      wick.jvp(function(x)
        for _ = 1, steps do
          x = x:sin()
        end
        collectgarbage()
        grown = wick.memory().live - before
        return x
      end, { wick.ones(100) }, { wick.ones(100) })
      return grown
    end
    assert.is_true(growth(2000) < 10000)
  end)

  it("takes tables and constants, reads values, and stops at detach", function()
    local function f(p, c)
      return { p.x:sum():item() > 0 and p.x * p.x:detach() * c, (p.x:max(1)) }, p.x:argmax()
    end
    local out, tangent = wick.jvp(f, { { x = T { 1, 2 } }, T(3) }, { { x = T { 1, 10 } }, false })
    assert.close({ { T { 3, 12 }, T(2) }, T(2):long() }, out)
    assert.close({ T { 3, 60 }, T(10) }, tangent[1])
  end)

  it("leaves ordinary tensors behind", function()
    local w, kept = support.leaf(2), nil
    wick.jvp(function(x)
      kept = x * w
      return kept
    end, { T(3) }, { T(1) })
    kept:square():backward()
    assert.close({ T(6), T(36) }, { kept:clone(), w.grad })
  end)

  it("keeps tangents in a .grad that two passes add to", function()
    assert.close(
      { 2 },
      by_jvp(function(x)
        x.requires_grad = true
        x:sum():backward()
        squares(x):backward()
        return x.grad
      end)(T { 1 })
    )
  end)

  it("lets a tensor that it left behind become a leaf", function()
    local kept
    by_jvp(function(x)
      kept = x * 2
      return kept
    end)(T(1))
    kept:requires_grad_():square():backward()
    assert.close(4, kept.grad)
  end)

  it("ends with a coroutine that fails inside it", function()
    local kept
    coroutine.resume(
      coroutine.create(by_jvp(function(x)
        kept = x * 2
        error "on purpose"
      end)),
      T(1)
    )
    collectgarbage()
    assert.close(3, kept:add_(1))
  end)

  it("ignores an infinite tangent that a maximum does not choose", function()
    assert.close(
      0.5,
      by_jvp(function(x)
        return x:log():max()
      end)(T { 0, 2 })
    )
  end)

  it("refuses writes that would lose a tangent, and tangents that do not fit", function()
    local x = T { 1, 2 }
    support.assert_fails(function()
      by_jvp(function(v)
        return wick.no_grad(v.add_, v, 1)
      end)(x)
    end, "tangent")
    support.assert_fails(function()
      by_jvp(function(v)
        return wick.zeros(2):copy_(v)
      end)(x)
    end, "would lose a tangent")
    support.assert_fails(function()
      wick.no_grad(
        by_jvp(function(v)
          return wick.zeros(2):copy_(v)
        end),
        x
      )
    end, "would lose a tangent")
    support.assert_fails(function()
      wick.jvp(wick.exp, { x }, { T { 1 } })
    end, "tangent 1 must have shape [2], not [1]")
    support.assert_fails(function()
      wick.jvp(wick.add, { x, x }, { x })
    end, "tangent 2 must be a tensor")
    support.assert_fails(function()
      wick.jvp(wick.exp, x, x)
    end, "primals must be a list")
  end)
end)

describe("functional_call", function()
  local layer = nn.Linear(1, 1, { bias = false })
  local model = nn.Sequential { layer, layer }

  it("keeps a tied weight tied", function()
    local gradient = wick.grad(function(p)
      return wick.functional_call(model, p, T { 1 })
    end) { ["1.weight"] = T { { 3 } } }
    assert.close({ ["1.weight"] = T { { 6 } } }, gradient)
    assert.close(model(T { 1 }), wick.functional_call(model, model:state_dict(), T { 1 }))
  end)

  it("nests, and puts the parameters back after an error", function()
    local weight = layer.weight
    local outer = nn.Sequential {
      function(x)
        return wick.functional_call(layer, { weight = layer.weight * 2 }, x)
      end,
    }
    outer.layer = layer
    assert.close({ 6 }, wick.functional_call(outer, { ["layer.weight"] = T { { 3 } } }, T { 1 }))
    assert.has_error(function()
      wick.functional_call(model, { ["0.weight"] = wick.ones(2, 2) }, T { 1 })
    end)
    assert.is_true(rawequal(weight, layer.weight))
  end)

  it("names a substitute that has no place", function()
    local both = wick.ones(2, 1, 1)
    support.assert_fails(function()
      wick.functional_call(model, { weight = T(1) })
    end, "named 'weight'")
    support.assert_fails(function()
      wick.functional_call(model, { ["0.weight"] = both[1], ["1.weight"] = both[2] })
    end, "are tied")
  end)
end)
