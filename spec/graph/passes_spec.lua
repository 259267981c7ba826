local support = require "spec.support"
local wick = require "wick"
require "wick.busted"

local nn, F = wick.nn, wick.nn.functional

--- The plan of a call, and the text that explain prints. The call must also give eager's results.
local function plan_of(f, options, ...)
  local compiled = wick.compile(f, options)
  assert.close({ f(...) }, { compiled(...) })
  local printer = stub(_G, "print")
  local plan = wick.explain(compiled, ...)
  local text = printer.calls[1].vals[1]
  printer:revert()
  return plan, text
end

--- Each kernel as its ops, as in "mul+add tanh".
local function kernels_of(...)
  local kernels = {}
  for i, step in ipairs(plan_of(...).steps) do
    kernels[i] = table.concat(step.ops, "+")
  end
  return table.concat(kernels, " ")
end

describe("the pass", function()
  local x = wick.randn(20, 30)

  it("dead_code drops what no result needs", function()
    local function f(a)
      local _ = a:softmax(1)
      return a:cumsum(1)
    end
    assert.equal("cumsum", kernels_of(f, {}, x))
    assert.equal("softmax cumsum", kernels_of(f, { dead_code = false }, x))
  end)

  it("constant_folding computes once what depends on no tensor", function()
    local function f(a)
      return a * wick.ones(30):cumsum(1)
    end
    assert.equal("mul", kernels_of(f, {}, x))
    assert.equal("fill cumsum mul", kernels_of(f, { constant_folding = false }, x))
  end)

  it("common_subexpressions merges equal ops, but not across a write", function()
    local function f(a)
      return a:cumsum(1) * a:cumsum(1)
    end
    assert.equal("cumsum mul", kernels_of(f, {}, x))
    assert.equal("cumsum cumsum mul", kernels_of(f, { common_subexpressions = false }, x))
    local function across(a)
      local own = a:softmax(1)
      local before = own:cumsum(1)
      own[1] = 0
      return before * own:cumsum(1)
    end
    assert.equal("softmax cumsum fill cumsum mul", kernels_of(across, {}, x))
  end)

  it("matmul_fusion moves a bias and an activation into the product", function()
    local weight, bias = wick.randn(30, 7), wick.randn(7)
    for _, name in ipairs { "relu", "tanh", "sigmoid" } do
      local function f(a)
        return wick[name](a:matmul(weight) + bias)
      end
      assert.equal("matmul+bias+" .. name, kernels_of(f, {}, x))
      assert.equal("matmul add+" .. name, kernels_of(f, { matmul_fusion = false }, x))
      assert.equal(
        "linear+bias+" .. name,
        kernels_of(function(a)
          return wick[name](F.linear(a, weight.T, bias))
        end, {}, x)
      )
    end
  end)

  it("pointwise_fusion joins a chain with its broadcasts and a trailing reduction", function()
    local row, column = wick.randn(30), wick.randn(20, 1)
    local function f(a)
      return ((a * row + column):tanh() * a):sum(2)
    end
    assert.equal("mul+add+tanh+mul+sum", kernels_of(f, {}, x))
    assert.equal(0, plan_of(f, {}, x).temporary_bytes)
    assert.equal("mul add tanh mul sum", kernels_of(f, { pointwise_fusion = false }, x))
  end)

  it("buffer_reuse lets temporaries take each other's place", function()
    local function f(a)
      for _ = 1, 9 do
        a = a:softmax(1)
      end
      return a
    end
    local big = wick.randn(32, 32)
    assert.equal(2 * 4096, plan_of(f, {}, big).temporary_bytes)
    assert.equal(8 * 4096, plan_of(f, { buffer_reuse = false }, big).temporary_bytes)
  end)
end)

describe("explain", function()
  it("prints the kernels, what was fused, and the bytes", function()
    local _, text = plan_of(function(a)
      return (a * 2 + 1):softmax(1)
    end, {}, wick.ones(256))
    assert.matches("fused: mul + add", text, 1, true)
    assert.matches("kernels: 2, of 3 traced", text, 1, true)
    assert.matches("1 KiB of temporaries", text, 1, true)
  end)

  it("takes a plain function, and does not run it", function()
    local layer, printer = nn.Linear(2, 2), stub(_G, "print")
    local optimizer, before = wick.optim.SGD(layer:parameters()), layer.weight:tobytes()
    local plan = wick.explain(function(x)
      layer(x):sum():backward()
      optimizer:step()
    end, wick.ones(2))
    printer:revert()
    assert.is_true(#plan.steps > 2)
    assert.equal(before, layer.weight:tobytes())
    assert.is_nil(layer.weight.grad)
  end)

  it("says why a call has no plan", function()
    local _, text = plan_of(wick.detect_anomaly, {}, wick.neg, wick.ones(1))
    assert.matches("runs eagerly, since detect_anomaly", text)
  end)

  it("refuses what is no function", function()
    support.assert_fails(function()
      wick.explain(wick.ones(1))
    end, "explain")
  end)
end)
