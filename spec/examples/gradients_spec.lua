local support = require "spec.support"

local run, figure = support.run_example, support.figure

describe("the example", function()
  it("of a planted bug names the op and its line, and passes once that is fixed", function()
    local output = run "find_a_bug.lua"
    local line = figure(
      output,
      "gradcheck failed.-swish, called at examples/find_a_bug.lua:(%d+),.*gradcheck passed"
    )
    assert.matches(
      "swish(",
      (support.run(("sed -n %dp examples/find_a_bug.lua"):format(line))),
      1,
      true
    )
  end)

  it("of Newton's method reaches the minimum in a few steps", function()
    local output = run "newton.lua"
    assert.is_true(figure(output, "step +(%d+)[^\n]*\ndistance") < 40, output)
    assert.is_true(figure(output, "minimum: (%S+)") < 1e-9, output)
  end)

  it("of a physics-informed network learns the solution", function()
    local output = run "physics_informed.lua 1000"
    assert.is_true(figure(output, "exact solution: (%S+)") < 0.05, output)
  end)

  it("of per-sample gradients finds the wrong labels", function()
    local output = run "per_sample_gradients.lua"
    assert.is_true(figure(output, "(%d+) of them") >= 8, output)
  end)
end)
