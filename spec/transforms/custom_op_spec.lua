local support = require "spec.support"
local wick = require "wick"
require "wick.busted"

local T = wick.tensor

--- exp(a) * b * k and a count, with an input, an output and a number in ctx.
local scaled = wick.custom_op {
  name = "scaled",
  forward = function(ctx, a, b, k)
    assert(not wick.is_grad_enabled() and not a.requires_grad)
    local y = a:exp() * b * k
    ctx.saved, ctx.k = { a = a, y = y }, k
    return y, a:gt(0):sum()
  end,
  backward = function(ctx, grad)
    return grad * ctx.saved.y, grad * ctx.saved.a:exp() * ctx.k
  end,
  jvp = function(ctx, of_a, of_b)
    return of_a * ctx.saved.y + of_b * ctx.saved.a:exp() * ctx.k
  end,
}

local function with_backward(backward)
  return wick.custom_op {
    name = "mine",
    forward = function(_, a, b)
      return a + b
    end,
    backward = backward,
  }
end

describe("a custom op", function()
  before_each(function()
    wick.manual_seed(1)
  end)

  it("is right to the third order, in both modes, with broadcasting", function()
    assert.gradients(
      scaled,
      { wick.randn(2):double(), wick.randn(2, 1):double(), 3 },
      { order = 3, forward_mode = true }
    )
  end)

  it("has its own rules used under vmap and jvp, in any order", function()
    local function plain(a, b, k)
      return a:exp() * b * k
    end
    local function nestings(op)
      local a, b = T { { 0.1, 0.2 }, { 0.3, 0.4 }, { 0.5, 0.6 } }, T { 2, 3 }
      local function f(x, y)
        return op(x, y, 2):square():sum()
      end
      local both, options = { argnums = { 1, 2 } }, { in_dims = { 1, false } }
      local mapped = wick.vmap(f, options)
      local function tangent(x, y)
        return (select(2, wick.jvp(f, { x, y }, { x, y })))
      end
      return {
        wick.vmap(wick.grad(f, both), options)(a, b),
        wick.hessian(mapped, both)(a, b),
        select(2, wick.jvp(mapped, { a, b }, { a, b })),
        wick.jacobian(wick.vmap(tangent, options), both)(a, b),
        select(2, wick.jvp(tangent, { a, b }, { a, b })),
        wick.jacobian(wick.vmap(mapped, { in_dims = { false, 1 } }), both)(a, a),
      }
    end
    assert.close(nestings(plain), nestings(scaled), { rtol = 1e-5 })
    local reversed = wick.custom_op {
      forward = function(_, x)
        return x
      end,
      backward = function(_, g)
        return -g
      end,
    }
    assert.close(
      { -1, -1 },
      wick.grad(function(x)
        return wick.vmap(reversed)(x):sum()
      end)(wick.ones(2))
    )
  end)

  it("gets zeros for an unused output, and learns which gradients are wanted", function()
    local seen
    local op = wick.custom_op {
      forward = function(_, parts)
        return parts[1] * 2, parts[2] * 3
      end,
      backward = function(ctx, first, second)
        seen = { ctx.needs_input_grad, first:totable(), second:totable() }
        return { first * 2 }
      end,
    }
    local x = support.leaf { 1 }
    op({ x, T { 1 } }):backward()
    assert.same({ { { true, false } }, { 1 }, { 0 } }, seen)
    assert.close({ 2 }, x.grad)
  end)

  it("may write to its gradient without harm to another's", function()
    local a, b = support.leaf { 1 }, support.leaf { 1 }
    local op = with_backward(function(_, grad)
      return grad:mul_(5), nil
    end)
    local sum = b * 1 + op(a, T { 0 })
    sum:backward()
    assert.close({ T { 5 }, T { 1 } }, { a.grad, b.grad })
  end)

  it("may write to its tangent, but not to an input that needs a gradient", function()
    local function double(_, x)
      return x:mul_(2)
    end
    local tangent = T(1)
    local op = wick.custom_op {
      forward = function(_, x)
        return x * 2
      end,
      jvp = double,
    }
    assert.close({ T(3), T(1) }, {
      select(
        2,
        wick.jvp(function(x)
          return op(x) + x
        end, { T(1) }, { tangent })
      ),
      tangent,
    })
    support.assert_fails(function()
      wick.custom_op { forward = double, backward = double }(support.leaf(1))
    end, "forward wrote to input 1")
  end)

  it("finds its inputs inside an object in ctx", function()
    local Saved = {}
    Saved.__index = Saved
    function Saved:slope()
      return 2 * self.x
    end
    local square = wick.custom_op {
      forward = function(ctx, x)
        ctx.saved = setmetatable({ x = x }, Saved)
        return x * x
      end,
      backward = function(ctx, grad)
        return grad * ctx.saved:slope()
      end,
    }
    assert.close(2, wick.grad(wick.grad(square))(T(3)))
  end)

  it("refuses a second derivative through another saved tensor", function()
    local function rule(ctx, grad)
      return grad * ctx.slope
    end
    local op = wick.custom_op {
      name = "sine",
      forward = function(ctx, x)
        ctx.slope = x:cos()
        return x:sin()
      end,
      backward = rule,
      jvp = rule,
    }
    local function tangent(f)
      return function(x)
        return (select(2, wick.jvp(f, { x }, { 1 })))
      end
    end
    for _, inner in ipairs { wick.grad, tangent } do
      assert.close(math.cos(1), inner(op)(T(1)))
      for _, outer in ipairs { wick.grad, tangent } do
        support.assert_fails(function()
          outer(inner(op))(T(1))
        end, "sine", "a second derivative")
      end
    end
  end)

  it("notices a write to what it saved, and only to that", function()
    local a, b = support.leaf { 1 }, support.leaf { 1 }
    local y = scaled(a, b, 1)
    wick.no_grad(b.zero_, b)
    y:backward(nil, true)
    wick.no_grad(a.zero_, a)
    support.assert_fails(function()
      y:backward()
    end, "scaled needs", "modified in place")
  end)

  it("releases its saved tensors in the backward pass, and all else with its graph", function()
    local live = support.settled_memory()
    local function run()
      local a = wick.ones({ 1 << 16 }, { requires_grad = true })
      local total = scaled(a * 1, T(1), 1):sum()
      total:backward()
      a.grad = nil
      collectgarbage()
      assert.is_true(wick.memory().live - live < 1 << 19)
      support.assert_fails(function()
        total:backward()
      end, "released")
      scaled(a, T(1), 1)
    end
    run()
    assert.equal(live, support.settled_memory())
  end)

  it("is named when a rule returns the wrong count or shape, or is missing", function()
    for message, backward in pairs {
      ["one value for each input, 2 in all, but returned 1"] = function(_, g)
        return g
      end,
      ["2 in all, but returned 3"] = function(_, g)
        return g, g, g
      end,
      ["returned shape [] for input 2, which is a tensor of shape [3]"] = function(_, g)
        return g, g:sum()
      end,
      ["returned shape [2, 3] for input 1"] = function(_, g)
        return g:expand(2, 3), g
      end,
      ["returned 1 for input 1"] = function(_, g)
        return 1, g
      end,
      ["on reference for"] = function(_, g)
        return g:to "reference", g
      end,
    } do
      local a = support.leaf { 1, 2, 3 }
      support.assert_fails(function()
        with_backward(backward)(a, a):sum():backward()
      end, "custom_op_spec.lua", "mine", message)
      assert.is_nil(a.grad)
    end
    support.assert_fails(function()
      wick.jvp(with_backward(print), { T(1), T(1) }, { 1, 1 })
    end, "mine: has no jvp rule")
    support.assert_fails(function()
      wick.custom_op { forward = print, backwards = print }
    end, "did you mean 'backward'")
    support.assert_fails(function()
      wick.custom_op { forward = print }
    end, "needs a backward rule")
  end)

  it("refuses to capture a mapped tensor, whose gradient it would lose", function()
    support.assert_fails(function()
      wick.vmap(function(x)
        return wick.custom_op {
          forward = function(_, v)
            return v * x
          end,
          backward = print,
        }(T(1))
      end)(wick.ones(2))
    end, "pass it as one")
  end)
end)
