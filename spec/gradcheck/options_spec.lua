local support = require "spec.support"
local wick = require "wick"
require "wick.busted"

local nn, T, testing = wick.nn, wick.tensor, wick.testing

local function with_slope(slope)
  return wick.custom_op {
    name = "bent",
    forward = function(ctx, x)
      ctx.x = x
      return x:relu()
    end,
    backward = function(ctx, grad)
      return ctx.x:eq(0):where(slope, ctx.x:gt(0):to(grad)) * grad
    end,
  }
end

describe("gradcheck", function()
  before_each(function()
    wick.manual_seed(1)
  end)

  it("gives the worst element's place and both values", function()
    local function f(a, b)
      return a:sum(), a:sum() + b * b:detach()
    end
    local ok, report = wick.gradcheck(f, { wick.ones(2), T { { 1, 2 }, { 5, 3 } } })
    assert.same(
      { false, 2, { 2, 1 }, "output 2", { 2, 1 } },
      { ok, report.input, report.index, report.output, report.output_index }
    )
    assert.near(5, report.analytic, 1e-6)
    assert.near(10, report.numeric, 1e-6)
    assert.matches("input 2 at %[2, 1%].*analytic 5,.*numeric  10,", tostring(report))
  end)

  it(
    "takes the numeric side in float64 on reference, captured tensors and casts included",
    function()
      local captured, seen = wick.randn(3), {}
      assert.gradients(function(x)
        local y = x:float():to "cpu" * captured + wick.ones({ 3 }, { dtype = "float32" })
        seen[y.dtype .. " " .. y.backend] = true
        return y
      end, { wick.randn(3) })
      assert.same({ ["float32 cpu"] = true, ["float64 reference"] = true }, seen)
      assert.same({ "float32", "cpu" }, { wick.zeros(1).dtype, wick.zeros(1).backend })
    end
  )

  it("passes other inputs through, and takes nested ones and a mask", function()
    local function f(p, index, mask, factor, wrong)
      return mask:where(p.w[index] * p[1], 0) * factor + wrong * wrong:detach()
    end
    local inputs = {
      { wick.randn(2), w = wick.randn(3) },
      T({ 3, 1 }, { dtype = "int64" }),
      T { true, false },
      2,
      wick.ones(2),
    }
    assert.is_not.gradients(f, inputs)
    local ok, report = wick.gradcheck(f, inputs, { wrt = { true, false, false, false, false } })
    assert.same({ true, 10 }, { ok, report.checked })
  end)

  it("follows an input that the function captures, and keeps a repeated one apart", function()
    local layer, x = nn.Linear(2, 2), wick.randn(2)
    assert.equal(
      12,
      testing.assert_gradcheck(function()
        return layer(x)
      end, layer:parameters()).checked
    )
    assert.equal(8, testing.assert_gradcheck(wick.mul, { x, x }).checked)
    assert.gradients(wick.exp, { x:unsqueeze(1):expand(2, 2) })
    assert.gradients(wick.exp, { wick.zeros(0, 2) })
  end)

  it("starts each evaluation from the same random state and buffers, and restores them", function()
    local Noisy = nn.Module:extend "Noisy"
    function Noisy:init()
      self.weight = nn.Parameter(wick.randn(300))
      self:register_buffer("written", wick.ones(1))
      self:register_buffer("assigned", wick.ones(1))
    end
    function Noisy:forward(x)
      self.written:mul_(2)
      self.assigned = self.assigned * 3
      return (
        x * self.weight * wick.rand_like(self.weight):lt(0.5) * self.written * self.assigned
        + wick.randn(1)
      ):sin():sum()
    end
    local model, x = Noisy(), wick.randn(1)
    local state = wick.get_rng_state()
    assert.is_true(testing.gradcheck_model(model, { x }))
    assert.gradients(model, { x }, { fast = true, order = 2 })
    assert.close(
      { T { 1 }, T { 1 }, state },
      { model.written, model.assigned, wick.get_rng_state() }
    )
  end)

  it("leaves the inputs and their gradients alone, also after an error", function()
    local x, calls = support.leaf { 1, 2 }, 0
    x.grad = T { 7, 7 }
    support.assert_fails(function()
      wick.gradcheck(function(v)
        calls = calls + 1
        return calls < 4 and v * x or error "on purpose"
      end, { x })
    end, "on purpose")
    assert.same({ { 1, 2 }, { 7, 7 }, true }, { x:totable(), x.grad:totable(), x.requires_grad })
    assert.same(
      { "float32", "cpu", true },
      { (x * 1).dtype, wick.get_default_backend(), wick.is_grad_enabled() }
    )
  end)

  it("gives a function that writes to its input the same input each time", function()
    local x = T { 1, 2 }
    local ok, report = wick.gradcheck(function(v)
      return wick.no_grad(v.add_, v, 1):square()
    end, { x })
    assert.same({ true, 0, { 1, 2 } }, { ok, report.kinks, x:totable() })
  end)

  it("works inside no_grad, and does not let the function yield", function()
    assert.is_true(wick.no_grad(wick.gradcheck, wick.exp, { wick.ones(2) }))
    support.assert_fails(
      coroutine.wrap(function()
        wick.gradcheck(coroutine.yield, { wick.ones(2) })
      end),
      "yield"
    )
  end)

  it("reports a kink, and passes it only between the slopes", function()
    for _, f in ipairs { wick.relu, wick.abs, with_slope(0.3), with_slope(1) } do
      local ok, report = wick.gradcheck(f, { T { -1, 0, 2 } })
      assert.same({ true, 1 }, { ok, report.kinks })
      assert.matches("a kink: at input 1 at [2]", tostring(report), 1, true)
    end
    assert.is_not.gradients(with_slope(1.1), { T { -1, 0, 2 } })
    assert.is_not.gradients(with_slope(-0.1), { T { -1, 0, 2 } }, { eps = 1e-4 })
    assert.gradients(wick.abs, { T { -1, 0, 2 } }, { order = 2 })
  end)

  it("steps off kinks that a projection would cross together", function()
    for size = 2, 12 do
      local ok, report = wick.gradcheck(wick.relu, { wick.zeros(size) }, { fast = true })
      assert.is_true(ok and report.kinks > 0, tostring(report))
    end
  end)

  it("copes with tiny inputs, huge outputs and masks of -inf", function()
    local x = { T({ 1, 2 }):double() }
    assert.gradients(wick.log, { x[1] * 1e-7 })
    assert.gradients(wick.sqrt, { x[1] * 1e-9 })
    assert.gradients(function(v)
      return v + 1e9
    end, x)
    assert.gradients(function(v)
      return v:masked_fill(T { true, false }, -math.huge)
    end, x)
  end)

  it("leaves none of its own tensors in a module", function()
    local Carrier = nn.Module:extend "Carrier"
    function Carrier:forward(x)
      self.state = self.state and self.state * x or x:sin()
      return self.state
    end
    local model = Carrier()
    assert.gradients(model, { wick.randn(2) })
    assert.is_nil(model.state)
  end)

  it("takes neither curvature nor rounding for a kink", function()
    local _, curved = wick.gradcheck(function(x)
      return x * x * 1e4
    end, { wick.zeros(2):double() })
    local _, offset = wick.gradcheck(function(x)
      return x:sin() + 1e6
    end, { wick.randn(9):double() })
    assert.same({ true, 0, true, 0 }, { curved.ok, curved.kinks, offset.ok, offset.kinks })
  end)

  it("obeys eps, rtol and atol", function()
    local x = { T({ 1, 2 }):double() }
    local function off(v)
      return v + v:detach() * 0.01
    end
    assert.is_not.gradients(wick.exp, x, { eps = 0.5 })
    assert.gradients(off, x, { rtol = 0.0101, atol = 0 })
    assert.is_not.gradients(off, x, { rtol = 0.0099, atol = 0 })
    assert.gradients(off, x, { rtol = 0, atol = 0.0101 })
    assert.is_not.gradients(off, x, { rtol = 0, atol = 0.0099 })
  end)

  it("excuses rounding, but not a formula that fails in float32", function()
    local ok, report = wick.gradcheck(function(x)
      return (x / x:sum() * 100):sum()
    end, { wick.randn(50) })
    assert.is_true(ok and report.rounded > 0, tostring(report))
    local function softplus(x)
      return (x:exp() + 1):log()
    end
    assert.is_not.gradients(softplus, { T { 100 } })
    assert.gradients(softplus, { T({ 100 }):double() })
  end)

  it("checks 16-bit floats, and the third order", function()
    assert.gradients(wick.tanh, { wick.randn(5):half() })
    assert.gradients(wick.tanh, { wick.randn(5):to "bfloat16" })
    assert.gradients(wick.tanh, { wick.randn(2) }, { order = 3 })
  end)

  it("takes another function for the numeric side", function()
    local function straight_through(x)
      return x + (x:round() - x):detach()
    end
    assert.is_not.gradients(straight_through, { T { 0.2, 1.7 } })
    assert.gradients(straight_through, { T { 0.2, 1.7 } }, { reference = wick.clone })
  end)

  it("refuses a Jacobian that is too large, and projects it with fast", function()
    local x = { wick.randn(300, 300) }
    support.assert_fails(function()
      wick.gradcheck(wick.tanh, x)
    end, "90000 by 90000", "fast = true")
    assert.gradients(wick.tanh, x, { fast = true })
  end)

  it("names what is wrong with its arguments", function()
    local x = { wick.ones(2) }
    for message, args in pairs {
      ["f must be a function"] = { 1, x },
      ["inputs must be a list"] = { wick.exp, 1 },
      ["did you mean 'atol'"] = { wick.exp, x, { atoll = 1 } },
      ["eps must be a finite number above 0"] = { wick.exp, x, { eps = 0 } },
      ["no backend named 'gpu'"] = { wick.exp, x, { backend = "gpu" } },
      ["nothing to check"] = { wick.exp, x, { wrt = { false } } },
      ["wrt has an entry 2"] = { wick.exp, x, { wrt = { true, true } } },
      ["must return a float tensor, not int64"] = { wick.argmax, x },
      ["output 1 has shape [2], but [] on the numeric side"] = {
        wick.exp,
        x,
        { reference = wick.sum },
      },
      ["changes its shape"] = {
        function(v)
          return v[v:le(1)]
        end,
        x,
      },
    } do
      support.assert_fails(function()
        wick.gradcheck(table.unpack(args))
      end, "options_spec.lua", message)
    end
  end)
end)

describe("wick.testing", function()
  it("checks a model by its parameters' names", function()
    local tied = nn.Linear(2, 2)
    local model, x = nn.Sequential { tied, nn.Tanh(), tied }, { wick.randn(2) }
    assert.equal(12, select(2, testing.gradcheck_model(model, x)).checked)
    assert.equal(
      8,
      select(2, testing.gradcheck_model(model, x, { wrt = { true, ["0.weight"] = false } })).checked
    )
    assert.is_nil(tied.weight.grad)
    support.assert_fails(function()
      testing.gradcheck_model(model, x, { wrt = { nonsense = true } })
    end, "'nonsense'")
  end)

  it("gives numeric Jacobians, with the output's dimensions first", function()
    local a, v = T { { 1, 2, 3 }, { 4, 5, 6 } }, T { 1, 0, -1 }
    local by_a, by_v = table.unpack(testing.numeric_jacobian(wick.mv, { a, v }))
    assert.close(a:double(), by_v)
    assert.close({ { { 1, 0, -1 }, { 0, 0, 0 } }, { { 0, 0, 0 }, { 1, 0, -1 } } }, by_a)
    local both = testing.numeric_jacobian(function(x)
      return x:sum(), -x
    end, { v })[1]
    assert.close({ wick.ones(3):double(), -wick.eye(3):double() }, both)
  end)

  it("raises a failed check's report", function()
    local ok, report = pcall(testing.assert_gradcheck, wick.detach, { wick.ones(1) })
    assert.same({ false, "detach" }, { ok, report.op })
    assert.matches("gradcheck failed", "" .. report)
  end)

  it("asserts closeness as PyTorch does, and says where it fails", function()
    testing.assert_close(T { 1, 2 }, T { 1, 2.000005 })
    testing.assert_close(T { 1, 0 / 0 }, { 1.05, 0 / 0 }, { rtol = 0.1, equal_nan = true })
    for message, args in pairs {
      ["1 of 4 elements differ; the worst, at [2, 1], is 3.0 where 3.5"] = {
        T { { 1, 2 }, { 3, 4 } },
        { { 1, 2 }, { 3.5, 4 } },
      },
      ["1 of 1 elements differ"] = { T(0 / 0), T(0 / 0) },
      ["the shape is [2] where [1]"] = { wick.ones(2), wick.ones(1) },
      ["the dtype is float64 where float32"] = { T(1):double(), T(1) },
      ["entry.b: 1 of 1 elements differ"] = { { a = T(1), b = 2 }, { a = T(1), b = 3 } },
      ["is 1152921504606846976 where 1152921504606846977"] = {
        T({ 1 << 60 }, { dtype = "int64" }),
        { (1 << 60) + 1 },
      },
      ["is inf where 1000000.0"] = { T({ math.huge }):half(), { 1e6 } },
      ["entry.b: the value is missing"] = { { a = T(1) }, { a = T(1), b = T(1) } },
      ["entry 2: no value was expected"] = { { T(1), T(1) }, { T(1) } },
    } do
      support.assert_fails(function()
        testing.assert_close(table.unpack(args))
      end, "options_spec.lua", message)
    end
  end)
end)

describe("wick.busted", function()
  it("fails with the difference or the report, and can be negated", function()
    support.assert_fails(function()
      assert.close({ 1, 2 }, T { 1, 3 })
    end, "is 3.0 where 2.0 was expected")
    support.assert_fails(function()
      assert.is_not.close(1, T(1))
    end, "expected not to be")
    support.assert_fails(function()
      assert.gradients(wick.detach, { T(1) })
    end, "gradcheck failed", "detach")
    support.assert_fails(function()
      assert.is_not.gradients(wick.exp, { T(1) })
    end, "gradcheck passed")
  end)
end)
