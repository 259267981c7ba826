local support = require "spec.support"
local wick = require "wick"

local function load(name)
  local path = ("%s/embedding/%s.so"):format(support.build, name)
  return assert(package.loadlib(path, "luaopen_" .. name))()
end

local probe, smooth = load "probe", load("smoothing").smooth
local assert_close, assert_refuses, leaf =
  support.assert_close, support.assert_refuses, support.leaf

local indices = wick.tensor({ { 3, 1 }, { 3, 2 } }, { dtype = "int64" })

local function total(x)
  return (probe.pick(x, indices) * wick.tensor { 1, 10 }):sum()
end

describe("an op in C", function()
  it("has its own shape, and the dtype that its inputs promote to", function()
    for _, dtype in ipairs { "float16", "bfloat16", "float32", "float64" } do
      local y = probe.pick(wick.tensor({ 1, 2, 3 }, { dtype = dtype }), indices)
      assert.same({ dtype, { { 9, 1 }, { 9, 4 } } }, { y.dtype, y:totable() })
      assert.equal(dtype, smooth(y, 0.5).dtype)
    end
    assert.same({ 0, 3 }, smooth(wick.ones(0, 3), 0.5).shape)
    assert.equal(3, probe.plain_sum(1, 2):item())
  end)

  it("sees only the dtypes that it asks for", function()
    for _, dtype in ipairs { "bool", "uint8", "int8", "int16", "int32", "int64" } do
      local ones = wick.ones(2, { dtype = dtype })
      local sum = probe.plain_sum(ones, ones)
      assert.same({ "float32", { 2, 2 } }, { sum.dtype, sum:totable() })
      assert.same({ 9, 9 }, probe.pick(ones * 3, ones):totable())
    end
    assert.equal(16, probe.pick(wick.tensor { 3, 4 }, 2):item())
  end)

  it("passes a gradient check, on any backend and layout", function()
    wick.manual_seed(1)
    for _, backend in ipairs { "cpu", "reference" } do
      local options = { backend = backend }
      wick.testing.assert_gradcheck(smooth, { wick.randn(5, 3).T, wick.tensor { 0.3 } }, options)
      wick.testing.assert_gradcheck(
        probe.pick,
        { wick.randn(6)[{ { 1, 6, 2 } }], indices },
        options
      )
    end
  end)

  for name, gradient in pairs {
    compile = wick.compile(wick.grad(total)),
    checkpoint = wick.grad(function(x)
      return wick.checkpoint(total, x)
    end),
    vmap = function(x)
      return wick.vmap(wick.grad(total))(wick.stack { x * 0, x })[2]
    end,
    jacobian = wick.jacobian(total),
    placeholders = function(x)
      local input = wick.placeholder { 3 }
      return wick.autograd.grad(total(input), { input })[1]:eval { [input] = x }
    end,
  } do
    it("has the same gradient under " .. name, function()
      for scale = 1, 2 do
        local x = wick.tensor { 1, 2, 3 } * scale
        assert_close({ 20 * scale, 40 * scale, 12 * scale }, gradient(x))
      end
    end)
  end

  it("gives the gradient of a mapped call", function()
    local x, rate = leaf { { 1, 3 }, { 2, 6 } }, leaf(0.5)
    wick.vmap(smooth, { in_dims = { 1, false } })(x, rate):sum():backward()
    assert.same({ { { 1.5, 0.5 }, { 1.5, 0.5 } }, 6 }, { x.grad:totable(), rate.grad:item() })
  end)

  it("gives its errors at the user's line", function()
    local x = wick.ones(3)
    assert_refuses("pick: a vector, please", probe.pick, x:expand(2, 3), indices)
    assert_refuses("pick: input 2 must hold integers, not float32", probe.pick, x, x)
    assert_refuses("pick: an index is 100% out of range", probe.pick, x, indices + 1)
    assert_refuses("out of range", wick.compile(probe.pick), x, indices + 1)
    assert_refuses("the shapes [3] and [2] differ", probe.plain_sum, x, wick.ones(2))
    assert_refuses("input 2", probe.pick, x)
    assert_refuses("cannot mix", probe.plain_sum, x, x:to "reference")
  end)

  it("refuses the derivatives that it lacks", function()
    local x = wick.ones(3)
    assert_refuses("no tangent or second derivative", wick.hessian(total), x)
    assert_refuses("no tangent or second derivative", wick.jvp, total, { x }, { x })
    local y = probe.plain_sum(leaf(1), 2)
    assert_refuses("plain_sum has no backward function", y.backward, y)
  end)
end)
