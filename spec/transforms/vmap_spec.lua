local support = require "spec.support"
local wick = require "wick"
require "wick.busted"

local nn, F, T = wick.nn, wick.nn.functional, wick.tensor

describe("vmap", function()
  before_each(function()
    wick.manual_seed(1)
  end)

  it("runs the function and each of its ops once, on one example's shapes", function()
    local shapes, a = {}, wick.randn(50, 3, 3)
    local profile = wick.profile(
      wick.vmap(function(m)
        shapes[#shapes + 1] = m.shape
        return wick.linalg.qr(m:matmul(m):tanh()[{ {}, T({ 2, 1 }):long() }]):sum(1)
      end),
      a
    )
    assert.same({ { 3, 3 } }, shapes)
    for _, op in ipairs { "matmul", "tanh", "index", "qr", "sum" } do
      assert.equal(1, profile.forward[op].calls, op)
    end
  end)

  it("takes and puts the batch anywhere, through tables", function()
    local a, b, c = wick.randn(2, 5), wick.randn(5), wick.randn(2)
    local function f(p, factor)
      return { p.a * p.b * factor + p.c }, p.c, "text"
    end
    local options = { in_dims = { { a = 2, b = 1, c = false } }, out_dims = { -1, false } }
    local mapped, constant, text = wick.vmap(f, options)({ a = a, b = b, c = c }, 2)
    assert.close({ a * b * 2 + c:unsqueeze(2), c }, { mapped[1], constant })
    assert.equal("text", text)
    assert.close(
      c:expand(5, 2),
      wick.vmap(function()
        return c
      end)(b)
    )
  end)

  it("nests, and takes a batch of nothing", function()
    local a, b = wick.randn(3), wick.randn(4)
    local outer = wick.vmap(function(x)
      return wick.vmap(function(y)
        return x * y
      end)(b)
    end)
    assert.close(a:outer(b), outer(a))
    assert.same({ 0, 4 }, outer(wick.zeros(0)).shape)
  end)

  it("gives each sample's gradient, and from outside their sum", function()
    local model = nn.Sequential { nn.Linear(2, 4), nn.ReLU(), nn.Linear(4, 3) }
    local x, labels = wick.randn(5, 2), wick.randint(1, 3, { 5 })
    local function loss(p, example, label)
      return F.cross_entropy(wick.functional_call(model, p, example), label)
    end
    local options = { in_dims = { false, 1, 1 } }
    local each = wick.vmap(wick.grad(loss), options)(model:state_dict(), x, labels)
    wick.vmap(loss, options)({}, x, labels):sum():backward()
    for name, parameter in model:named_parameters() do
      assert.close(wick.grad(loss)(model:state_dict(), x[4], labels[4])[name], each[name][4])
      assert.close(parameter.grad, each[name]:sum(1))
      assert.is_false(each[name].requires_grad)
    end
  end)

  it("lets each example write to tensors of its own, and to no other", function()
    local x = T { { 1, 2 }, { 3, 4 } }
    assert.close(
      { { 6, 0 }, { 10, 0 } },
      wick.vmap(function(row)
        local out = wick.zeros_like(row)
        out[1] = row[2]
        out[out:gt(0)] = out[1] + 1
        return out:mul_(2)
      end)(x)
    )
    local shared = wick.zeros(2)
    support.assert_fails(function()
      wick.vmap(shared.add_, { in_dims = { false, 1 } })(shared, x)
    end, "that they share")
    assert.same({ 0, 0 }, shared:totable())
  end)

  it("refuses to read values, to draw, or to fill an outer .grad", function()
    local x, w = wick.ones(3, 2), support.leaf(1)
    for message, f in pairs {
      ["item: cannot read"] = function(v)
        return v:sum():item()
      end,
      ["comparison: cannot read"] = function(v)
        return v[1] < 0
      end,
      ["index: cannot read"] = function(v)
        return v[v:gt(0)]
      end,
      ["cannot draw random numbers under vmap"] = function(v)
        return v + wick.randn(2)
      end,
      ["use wick.grad there"] = function(v)
        (v * w):sum():backward()
      end,
    } do
      support.assert_fails(function()
        wick.vmap(f)(x)
      end, "vmap_spec.lua", message)
    end
    assert.is_nil(w.grad)
    assert.same({ 2 }, wick.randn(2).shape)
  end)

  it("prints a mapped tensor, and refuses one that has escaped", function()
    local kept
    wick.vmap(function(v)
      kept = v
      assert.matches("each example of\ntensor([1., 2.]", tostring(v), 1, true)
    end)(T { 1, 2 })
    support.assert_fails(function()
      return kept + 1
    end, "is used after that has returned")
  end)

  it("names dimensions that do not fit", function()
    local x = wick.ones(3, 2)
    for message, call in pairs {
      ["argument 1 has 3 examples, but argument 2 has 2"] = { { in_dims = { 1, 2 } }, x, x },
      ["counting starts at 1"] = { { in_dims = 0 }, x, x },
      ["has 3 for argument 1, whose rank is 2"] = { { in_dims = 3 }, x, x },
      ["has 3 entries for 2 arguments"] = { { in_dims = { 1, 1, 1 } }, x, x },
      ["false for argument 2, and has nil"] = { { in_dims = { 1 } }, x, x },
      ["no argument is a tensor to map over"] = { { in_dims = false }, x, x },
      ["differs between the examples"] = { { out_dims = false }, x, x },
      ["cannot broadcast [2] with [3]"] = { {}, x, wick.ones(3, 3) },
    } do
      support.assert_fails(function()
        wick.vmap(wick.add, call[1])(call[2], call[3])
      end, "vmap_spec.lua", message)
    end
  end)

  it("refuses a result for whose batch no dimension is left", function()
    local ones = { 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1 }
    for _, op in ipairs {
      wick.reshape,
      wick.expand,
      function(v)
        return v + wick.ones(ones)
      end,
    } do
      support.assert_fails(function()
        wick.vmap(op)(wick.ones(2), ones)
      end, "16")
    end
  end)
end)
