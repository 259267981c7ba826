local inputs = require "spec.support.inputs"
local support = require "spec.support"
local wick = require "wick"
require "wick.busted"

local nn, F = wick.nn, wick.nn.functional

describe("dropout", function()
  before_each(function()
    wick.manual_seed(1)
  end)

  it("zeroes a share of the elements, and scales the others", function()
    local y = F.dropout(wick.ones(100000), 0.2)
    assert.same({ 0, 1.25 }, y:unique():totable())
    assert.near(0.2, y:eq(0):float():mean():item(), 0.005)
    assert.near(0.5, F.dropout(wick.ones(100000)):eq(0):float():mean():item(), 0.005)
  end)

  it("draws nothing at p = 0 or outside training, and zeroes all at p = 1", function()
    local x, state = wick.ones(5), wick.get_rng_state()
    assert.close(x, F.dropout(x, 0))
    assert.close(x, F.dropout(x, { p = 0.9, training = false }))
    assert.close(x, nn.Dropout():eval()(x))
    assert.is_true(state:equal(wick.get_rng_state()))
    assert.close(x * 0, F.dropout(x, 1))
  end)

  it("has right gradients", function()
    assert.gradients(F.dropout, { wick.randn(3, 4):double() }, { order = 2, forward_mode = true })
  end)

  it(
    "agrees between the backends in every float dtype and layout, with NaN and when empty",
    function()
      local function seeded(x)
        wick.manual_seed(2)
        return F.dropout(x, 0.3)
      end
      for _, dtype in ipairs(inputs.floats) do
        for _, layout in ipairs(inputs.keys(inputs.layouts)) do
          for _, shape in ipairs { { 7, 90 }, { 0, 3 }, {} } do
            local x = inputs.with_specials(inputs.random(shape, dtype), 0.2)
            inputs.assert_backends_agree(seeded, { x }, { what = "dropout", layout = layout })
          end
        end
      end
    end
  )

  it("keeps its mask, and later draws, under checkpoint", function()
    local function run(call)
      wick.manual_seed(1)
      local x = wick.ones({ 99 }, { requires_grad = true })
      local y = call(nn.Dropout(0.5), x)
      y:sum():backward()
      assert.close(y:detach(), x.grad)
      return { x.grad, wick.rand(3) }
    end
    local plain = run(function(layer, x)
      return layer(x)
    end)
    assert.close(plain, run(wick.checkpoint))
  end)

  it("refuses a probability outside [0, 1], and integers", function()
    for _, p in ipairs { -0.1, 1.5, 0 / 0 } do
      support.assert_fails(function()
        F.dropout(wick.ones(2), p)
      end, "dropout", "p")
      support.assert_fails(function()
        nn.Dropout(p)
      end, "Dropout", "p")
    end
    support.assert_fails(function()
      F.dropout(wick.ones(2):long())
    end, "float")
  end)
end)
