local support = require "spec.support"
local wick = require "wick"
require "wick.busted"

local assert_close, assert_fails, leaf = support.assert_close, support.assert_fails, support.leaf
local nn, F, T = wick.nn, wick.nn.functional, wick.tensor

describe("a placeholder", function()
  it("passes its unknown sizes on through ops and einops", function()
    local x = wick.placeholder({ -1, 4, 6 }, { dtype = "float64" })
    assert.same({ -1, 4, 6 }, x.shape)
    assert.same({ "float64", "bool" }, { (x + 1).dtype, x:gt(0).dtype })
    assert.same({ 4, 6 }, x:sum(1).shape)
    assert.same({ -1, 24 }, x:flatten(2).shape)
    assert.same({ -1, 6 }, x:reshape(-1, 6).shape)
    assert.same({ -1, 4, 5 }, x:matmul(wick.ones(6, 5):double()).shape)
    assert.same({ -1, 2, 12 }, x:rearrange("b (h p) w -> b h (w p)", { p = 2 }).shape)
    assert.same({ -1, 4, 4 }, wick.einsum("bik,bjk->bij", x, x).shape)
    assert.same({ 3, 4, 6 }, (x + wick.ones(3, 1, 1):double():expand(3, 4, 6)).shape)
  end)

  it("has its shapes checked at once", function()
    local x = wick.placeholder { -1, 4 }
    assert_fails(function()
      x:matmul(wick.ones(5, 2))
    end, "placeholders_spec.lua", "[-1, 4]", "[5, 2]")
  end)

  it("has -1 in a message for each unknown size, and for no other", function()
    assert_fails(function()
      wick.placeholder({ -1, 7560 }):matmul(wick.ones(3, 3))
    end, "[-1, 7560] by [3, 3]")
    assert_fails(function()
      wick.placeholder({ -1, -1, -1, -1, -1, 3 }):add(wick.ones(4))
    end, "cannot broadcast [-1, -1, -1, -1, -1, 3] with [4]")
    assert_fails(function()
      wick.checkpoint(function(x)
        return x[{ { 2, -1 } }]:matmul(wick.ones(4, 4))
      end, wick.placeholder { -1, 3 })
    end, "[-1, 3] by [4, 4]")
  end)

  it("has no values to read or write", function()
    local x = wick.placeholder({ 1 }, { name = "x" })
    assert.matches("placeholder", tostring(x))
    assert_fails(function()
      x:item()
    end, "placeholders_spec.lua", "eval")
    assert_fails(function()
      x:add_(1)
    end, "placeholders_spec.lua", "eval")
    assert_fails(function()
      wick.zeros(1):copy_(x)
    end, "placeholders_spec.lua", "eval")
    assert_fails(function()
      x:sum():backward()
    end, "wick.autograd.grad")
  end)

  it("goes through modules, custom ops, transforms and compiled functions", function()
    local model = nn.Sequential { nn.Linear(3, 4), nn.Tanh(), nn.Linear(4, 3) }
    local double = wick.custom_op {
      name = "double",
      forward = function(_, x)
        return x * 2
      end,
      backward = function(_, grad)
        return grad * 2
      end,
    }
    local function energy(x)
      return double(model(x)):sin():sum()
    end
    local x, values = wick.placeholder { -1, 3 }, wick.randn(5, 3)
    for _, f in ipairs {
      energy,
      wick.grad(energy),
      wick.vmap(wick.grad(energy)),
      wick.compile(energy),
      function(input)
        return wick.checkpoint(energy, input)
      end,
      function(input)
        return (select(2, wick.jvp(model, { input }, { input })))
      end,
      function(input)
        return wick.grad(function(scale)
          return energy(input * scale)
        end)(T(2))
      end,
    } do
      assert_close(f(values), f(x):eval { [x] = values }, 1e-5)
    end
  end)

  it("may lead a long chain", function()
    local x = wick.placeholder {}
    local y = x
    for _ = 1, 5000 do
      y = y + 1
    end
    assert.equal(5001, y:eval({ [x] = 1 }):item())
  end)

  it("is drawn by to_dot", function()
    assert.matches("tanh", wick.to_dot(wick.placeholder({ 2 }, { name = "x" }):tanh()))
  end)
end)

describe("eval", function()
  it("takes feeds by tensor or by name, at any size, and only those that it needs", function()
    local a, b = wick.placeholder({ -1 }, { name = "a" }), wick.placeholder({ -1 }, { name = "b" })
    local results = wick.eval({ a + b, a:mean() }, { a = T { 1, 2 }, [b] = { 10, 20 } })
    assert_close({ 11, 22 }, results[1])
    assert_close(1.5, results[2])
    assert_close(2, a:mean():eval { a = { 1, 2, 3 } })
  end)

  it("runs a shared node once, and draws afresh in each call", function()
    local x = wick.placeholder { 4 }
    local noise = wick.rand_like(x)
    local feeds = { [x] = wick.zeros(4) }
    local first = wick.eval({ noise, noise + 0 }, feeds)
    assert.is_true(first[1]:equal(first[2]))
    assert.is_false(first[1]:equal(noise:eval(feeds)))
  end)

  it("does not run a node that no target needs", function()
    local n = wick.placeholder({}, { dtype = "int64" })
    local quotient, sum = 1 // n, 1 + n
    assert.equal(1, sum:eval({ [n] = 0 }):item())
    assert_fails(function()
      quotient:eval { [n] = 0 }
    end, "zero")
  end)

  it("reads ordinary tensors afresh, and recomputes what came from parameters", function()
    local x, w, offset = wick.placeholder {}, leaf { 1, 2 }, T(0)
    local y = x * (w * w):sum() + offset
    assert.equal(5, y:eval({ [x] = 1 }):item())
    wick.no_grad(w.mul_, w, 2)
    offset:fill_(100)
    assert.equal(120, y:eval({ [x] = 1 }):item())
  end)

  it("names the placeholder and both shapes of a bad feed", function()
    local x = wick.placeholder({ -1, 3 }, { name = "images" })
    local function assert_refused(feeds, ...)
      assert_fails(function()
        x:sum():eval(feeds)
      end, "placeholders_spec.lua", "'images'", "[-1, 3]", ...)
    end
    assert_refused({}, "no feed")
    assert_refused({ images = wick.ones(2, 4) }, "[2, 4]")
    assert_refused({ images = wick.ones(3) }, "[3]")
    assert_refused({ imgs = wick.ones(2, 3) }, "'imgs'", "[2, 3]")
    assert_refused({ images = wick.ones(2, 3):double() }, "float64")
    assert_refused({ images = "text" }, "cannot be fed")
    assert_refused({ [wick.ones(1)] = wick.ones(2, 3) }, "not a placeholder")
  end)

  it("names the feeds whose unknown sizes do not suit each other", function()
    local a, b = wick.placeholder({ -1 }, { name = "a" }), wick.placeholder({ -1 }, { name = "b" })
    assert_fails(function()
      (a + b):eval { a = wick.ones(2), b = wick.ones(3) }
    end, "'a' of shape [-1] is fed [2]", "'b' of shape [-1] is fed [3]")
  end)
end)

describe("autograd.grad of a graph", function()
  it("is a graph, by parameters or by placeholders, to any order", function()
    local x, w = wick.placeholder { -1 }, leaf(2)
    local gradients = wick.autograd.grad((w * x ^ 3):mean(), { w, x })
    local second = wick.autograd.grad(gradients[2], { x })[1]
    assert.same({ -1 }, second.shape)
    local values = wick.eval({ gradients[1], gradients[2], second }, { [x] = { 1, 2 } })
    assert.close({ T(4.5), T { 3, 12 }, T { 6, 12 } }, values)
    assert.is_nil(w.grad)
  end)

  it("trains a model with a penalty on its weights", function()
    wick.manual_seed(1)
    local layer, data = nn.Linear(2, 1), wick.randn(16, 2)
    local x, parameters = wick.placeholder { -1, 2 }, layer:parameters()
    local function loss_of(input)
      return F.mse_loss(layer(input), input:sum(2, true)) + (layer.weight ^ 2):sum() * 0.1
    end
    local gradients = wick.autograd.grad(loss_of(x), parameters)
    for _ = 1, 3 do
      local values = wick.eval(gradients, { [x] = data })
      assert.close(wick.autograd.grad(loss_of(data), parameters), values)
      for i, parameter in ipairs(parameters) do
        wick.no_grad(parameter.sub_, parameter, values[i] * 0.3)
      end
    end
  end)

  it("refuses an input that it does not depend on", function()
    local x, w = wick.placeholder { 2 }, leaf { 1, 2 }
    assert_fails(function()
      wick.autograd.grad(x:sum(), { w })
    end, "allow_unused")
    local zeros = wick.autograd.grad(x:sum(), { w }, { allow_unused = true })[1]
    assert_close({ 0, 0 }, zeros:eval { [x] = { 1, 1 } })
  end)
end)

describe("gradcheck_graph", function()
  local gradcheck_graph = wick.testing.gradcheck_graph
  local x, w, feeds

  before_each(function()
    x = wick.placeholder({ -1, 2 }, { name = "x", dtype = "float64" })
    w, feeds = leaf({ 0.1, -0.7 }, "float64"), { x = wick.randn(3, 2):double() }
  end)

  it("passes right gradients, by parameters and placeholders, through dropout", function()
    local objective = F.dropout((x * w):sin()) + (w * w):sum()
    local gradients, bytes = wick.autograd.grad(objective, { w, x }), w:tobytes()
    local ok, report = gradcheck_graph(objective, gradients, { w, x }, { feeds = feeds })
    assert.is_true(ok, tostring(report))
    assert.equal(bytes, w:tobytes())
  end)

  it("fails a wrong gradient, within an absolute tolerance", function()
    local objective, wrong = x * w, x:sum(1) + T { 0, 0.01 }
    local ok, report = gradcheck_graph(objective, { wrong }, { w }, { feeds = feeds })
    assert.is_false(ok)
    assert.matches("variable 1", tostring(report))
    assert.matches("[2]", tostring(report), 1, true)
    assert.is_true((gradcheck_graph(objective, { wrong }, { w }, { feeds = feeds, tol = 0.02 })))
    assert.is_false((gradcheck_graph(objective, { wrong * (0 / 0) }, { w }, { feeds = feeds })))
  end)

  it("restores a variable bit for bit after an error", function()
    local n_calls, bytes = 0, w:tobytes()
    local objective = (x * w):hook(function()
      n_calls = n_calls + 1
      assert(n_calls < 3, "enough")
    end)
    assert_fails(function()
      gradcheck_graph(objective, { x:sum(1) }, { w }, { feeds = feeds })
    end, "enough")
    assert.equal(bytes, w:tobytes())
  end)
end)
