local swish = require "swish"
local wick = require "wick"

describe("swish", function()
  it("halves its input where beta is 0", function()
    assert.close({ -1, 0, 1.5 }, swish.apply(wick.tensor { -2, 0, 3 }, wick.zeros(3)))
  end)

  it("nears relu as beta grows", function()
    local x = wick.linspace(-2, 2, 9)
    assert.close(x:relu(), swish.apply(x, wick.tensor(20)), { atol = 1e-4 })
  end)

  it("has the right first and second derivatives", function()
    wick.manual_seed(1)
    assert.gradients(swish.apply, { wick.randn(4, 3), wick.rand(3) }, { order = 2 })
  end)
end)
