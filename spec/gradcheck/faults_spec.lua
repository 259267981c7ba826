-- The checker from both sides: it finds planted faults, and finds none in right code.

local programs = require "spec.support.programs"
local wick = require "wick"

local nn = wick.nn

--- x^3, whose backward rule gives `twist` of the right gradient.
local function cube(twist)
  return wick.custom_op {
    name = "cube",
    forward = function(ctx, x)
      ctx.x = x
      return x ^ 3
    end,
    backward = function(ctx, grad)
      return twist(3 * ctx.x ^ 2 * grad, ctx.x, grad)
    end,
    jvp = function(ctx, tangent)
      return 3 * ctx.x ^ 2 * tangent
    end,
  }
end

--- A program with `op` in its middle, and the line that calls that.
local function around(op, scale)
  local function f(x, w)
    return op(x:matmul(w):tanh() + 2):sum(2):sqrt() * (scale or 1)
  end
  return f, debug.getinfo(f, "S").linedefined + 1
end

-- stylua: ignore
local twists = {
  ["5% off"] = function(right) return right * 1.05 end,
  transposed = function(right) return right.T end,
  zero = function(right) return right * 0 end,
  ["blind to its gradient's sign"] = function(right) return right:abs() end,
  missing = function() return nil, nil end,
  NaN = function(right) return right * (0 / 0) end,
}

for _, dtype in ipairs { "float32", "float64" } do
  describe("gradcheck in " .. dtype, function()
    local inputs

    before_each(function()
      wick.manual_seed(1)
      inputs = { wick.randn({ 3, 4 }, { dtype = dtype }), wick.randn({ 4, 3 }, { dtype = dtype }) }
    end)

    local function assert_blames(op, line, ok, report)
      assert.is_false(ok)
      assert.same({ op, line }, { report.op, report.line }, tostring(report))
      assert.matches(("faults_spec.lua:%d"):format(line), tostring(report), 1, true)
      return report
    end

    for name, twist in pairs(twists) do
      it("names the op and the line of a rule that is " .. name, function()
        for _, scale in ipairs { 1e-5, 1, 1e4 } do
          local f, line = around(cube(twist), scale)
          assert_blames("cube", line, wick.gradcheck(f, inputs))
          assert_blames("cube", line, wick.gradcheck(f, inputs, { fast = true }))
        end
      end)
    end

    it("finds a wrong rule beside far larger derivatives", function()
      local op = cube(twists["5% off"])
      local _, report = wick.gradcheck(function(a, b)
        return a * 1e6, op(b)
      end, inputs)
      assert.equal("cube", report.op)
    end)

    it("finds a rule that ignores its gradient", function()
      local op = cube(function(_, x)
        return 3 * x * x
      end)
      assert.equal("cube", select(2, wick.gradcheck(op, { inputs[1][1][1] })).op)
    end)

    it("finds a rule that is wrong only at the second order", function()
      local f, line = around(cube(function(_, x, grad)
        return 3 * x * x:detach() * grad
      end))
      assert.is_true(wick.gradcheck(f, inputs))
      assert.equal(2, assert_blames("cube", line, wick.gradcheck(f, inputs, { order = 2 })).order)
      local function through_grad(x, w)
        return wick.grad(function(v)
          return f(v, w):sum()
        end)(x)
      end
      assert_blames("cube", line, wick.gradcheck(through_grad, inputs))
    end)

    it("finds a rule that is wrong only in forward mode", function()
      local function triple(_, x)
        return x * 3
      end
      local f, line = around(wick.custom_op {
        name = "triple",
        forward = triple,
        backward = triple,
        jvp = function(_, t)
          return t * 3.15
        end,
      })
      assert.is_true(wick.gradcheck(f, inputs))
      for _, fast in ipairs { false, true } do
        local options = { forward_mode = true, fast = fast }
        assert.equal(
          "forward",
          assert_blames("triple", line, wick.gradcheck(f, inputs, options)).mode
        )
      end
    end)

    it("finds a faulty kernel, whether the values or only the rules use it", function()
      for kernel, op in pairs { tanh = "tanh", sin = "sin", cos = "sin" } do
        wick.register_backend("faulty", {
          kernels = {
            [kernel] = function(x)
              return x[kernel](x) * 1.05
            end,
          },
        })
        local f, line = around(wick.sin)
        assert.is_true(wick.gradcheck(f, inputs))
        assert_blames(op, line, wick.gradcheck(f, inputs, { backend = "faulty" }))
        assert_blames(op, line, wick.gradcheck(f, { inputs[1]:to "faulty", inputs[2]:to "faulty" }))
      end
    end)

    it("finds a kernel whose fault leaves the derivatives right", function()
      wick.register_backend("shifted", {
        kernels = {
          sin = function(x)
            return x:sin() + 1
          end,
        },
      })
      local ok, report = wick.gradcheck(wick.sin, { inputs[1] }, { backend = "shifted" })
      assert.same({ false, "sin", 0 }, { ok, report.op, report.wrong })
    end)

    it("finds a wrong rule among many parameters, and names the worst", function()
      local model = nn.Sequential({ nn.Linear(4, 60), cube(twists["5% off"]), nn.Linear(60, 2) })
        :to(dtype)
      local ok, report = wick.testing.gradcheck_model(model, { inputs[1] })
      assert.same({ false, "cube" }, { ok, report.op })
      assert.matches("^0%.", report.input)
      assert.near(1.05, report.analytic / report.numeric, 1e-4)
    end)

    it("finds a wrong gradient of a captured tensor, large or small", function()
      local op = cube(twists["5% off"])
      for _, size in ipairs { 3, 5000 } do
        local w = wick.randn({ size }, { dtype = dtype, requires_grad = true })
        local function f(x)
          return x:sum() + op(w):mean()
        end
        assert.equal("cube", select(2, wick.gradcheck(f, { inputs[1] })).op)
        assert.is_true(wick.gradcheck(f, { inputs[1] }, { captured = false }))
      end
    end)

    it("raises no false alarm on 1,000 random programs", function()
      for seed = 1, 1000 do
        math.randomseed(seed)
        wick.manual_seed(seed)
        local options =
          { fast = seed % 5 == 2, order = seed % 20 == 0 and 2 or 1, forward_mode = seed % 20 == 1 }
        local ok, report =
          wick.gradcheck(programs.random(math.random(2, 8)), programs.inputs(dtype), options)
        assert(ok, ("seed %d: %s"):format(seed, report))
      end
    end)
  end)
end

describe("the op that a report names", function()
  local x = wick.tensor { 0.5, 1.5 }

  it("is the first that is wrong, and not a detach that does no harm", function()
    local first, second =
      cube(twists["5% off"]), wick.custom_op {
        name = "later",
        forward = function(_, v)
          return v * 2
        end,
        backward = function(_, grad)
          return grad
        end,
      }
    local _, report = wick.gradcheck(function(v)
      return second(first((v - v:max():detach()):softmax(1)))
    end, { x })
    assert.equal("cube", report.op)
  end)

  it("is found under vmap and checkpoint, and past a mask of -inf", function()
    local op = cube(twists.zero)
    local _, report = wick.gradcheck(function(v)
      local shares = v:masked_fill(wick.tensor { true, false }, -math.huge):exp()
      return wick.checkpoint(wick.vmap(op), shares)
    end, { x })
    assert.equal("cube", report.op)
  end)

  it("is not one that is only hard to difference, or that is not on the way", function()
    local op, unused =
      cube(twists["5% off"]), wick.custom_op {
        forward = function(_, v)
          return v
        end,
        backward = function()
          return nil, nil
        end,
      }
    for _, before in ipairs {
      function(a)
        return (a + wick.tensor { -1e9, 0, 0 }):softmax(1)
      end,
      function(a)
        return (a:relu() + 1e-12):log()
      end,
      function(a)
        return a:gt(0):where(a:log(), 0)
      end,
      function(a)
        return (a * 0 + 1):sort() * a
      end,
      function(a)
        return unused(a) and a
      end,
    } do
      local _, report = wick.gradcheck(function(a)
        return op(before(a))
      end, { wick.tensor({ -1, 2, 3 }):double() })
      assert.equal("cube", report.op, tostring(report))
    end
  end)

  it("is a detach or an op in no_grad, if nothing else is wrong", function()
    assert.equal(
      "detach",
      select(
        2,
        wick.gradcheck(function(v)
          return v * v:detach()
        end, { x })
      ).op
    )
    assert.equal(
      "exp",
      select(
        2,
        wick.gradcheck(function(v)
          return v * wick.no_grad(wick.exp, v)
        end, { x })
      ).op
    )
  end)

  it("is none where a hook changes the gradient", function()
    local ok, report = wick.gradcheck(function(v)
      return (v * 2):grad_hook(function(grad)
        return grad * 1.01
      end)
    end, { x })
    assert.is_false(ok)
    assert.is_nil(report.op)
    assert.matches("look for a hook", tostring(report))
  end)
end)
