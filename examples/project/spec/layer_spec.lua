local swish = require "swish"
local wick = require "wick"

local nn = wick.nn

describe("a model with a Swish layer", function()
  local model, x

  before_each(function()
    wick.manual_seed(1)
    model, x = nn.Sequential { nn.Linear(2, 4), swish.Layer(4) }, wick.randn(5, 2)
  end)

  it("has the right gradient for each parameter", function()
    local ok, report = wick.testing.gradcheck_model(model, { x })
    assert(ok, tostring(report))
  end)

  it("gives the same when compiled", function()
    assert.close(model(x), wick.compile(model)(x))
  end)
end)
