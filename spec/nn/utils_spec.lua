local support = require "spec.support"
local wick = require "wick"

local utils, T, P = wick.nn.utils, wick.tensor, support.leaf
local close, fails = support.assert_close, support.assert_fails

local function with_gradients()
  local a, b = P { 0, 0 }, P({ { 0 } }, "float64")
  a.grad, b.grad = T { 3, -4 }, T({ { 12 } }, { dtype = "float64" })
  return a, b
end

describe("nn.utils.clip_grad_norm_", function()
  it("scales all gradients together, and gives their norm before", function()
    local a, b = with_gradients()
    local held = a.grad
    close(13, utils.clip_grad_norm_({ a, P { 1 }, b, a }, 6.5))
    close({ 1.5, -2 }, held)
    close({ { 6 } }, b.grad)
  end)

  it("leaves small gradients exactly as they are", function()
    local a = with_gradients()
    close(5, utils.clip_grad_norm_(a, 5.1))
    assert.same({ 3, -4 }, a.grad:totable())
    close(0, utils.clip_grad_norm_({ P { 1 } }, 1))
  end)

  it("takes other norms", function()
    close(19, utils.clip_grad_norm_({ with_gradients() }, 1, 1))
    close(12, utils.clip_grad_norm_({ with_gradients() }, { max_norm = 1, norm_type = math.huge }))
  end)

  it("scales once what backward gave to two parameters, eagerly and compiled", function()
    local a, b = P { 1, 1 }, P { 1, 1 }
    local function step(x)
      a.grad, b.grad = nil, nil
      ((a + b):sum() * x):backward()
      return utils.clip_grad_norm_({ a, b }, 1)
    end
    for _, run in ipairs { step, wick.compile(step) } do
      for x, expected in pairs { [4] = 0.5, [0.25] = 0.25, [-9] = -0.5 } do
        close(2 * math.abs(x), run(T(x)))
        close({ expected, expected }, a.grad)
        close({ expected, expected }, b.grad)
      end
    end
  end)

  it("refuses a module, and on request a norm that is not finite", function()
    local a = with_gradients()
    a.grad[1] = math.huge
    fails(function()
      utils.clip_grad_norm_(a, 1, { error_if_nonfinite = true })
    end, "the gradients' norm is inf")
    assert.same({ math.huge, -4 }, a.grad:totable())
    fails(function()
      utils.clip_grad_norm_(wick.nn.Linear(1, 1), 1)
    end, "such as model:parameters()")
  end)
end)

describe("nn.utils.clip_grad_value_", function()
  it("clamps each element, eagerly and compiled", function()
    local w = P { 1, 1, 1 }
    local function step(x)
      w.grad = nil
      w:dot(x):backward()
      utils.clip_grad_value_({ w }, 2)
    end
    for _, run in ipairs { step, wick.compile(step) } do
      for x = 1, 3 do
        run(T { x, -5, 0.5 })
        close({ math.min(x, 2), -2, 0.5 }, w.grad)
      end
    end
  end)
end)
