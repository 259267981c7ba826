local support = require "spec.support"

local run, figure = support.run_example, support.figure

describe("the example", function()
  it("of least squares classifies as well on 200 principal components as on the pixels", function()
    local output = run "least_squares.lua 5000"
    local on_pixels = figure(output, "784 pixels: ([%d.]+)")
    assert.is_true(on_pixels > 77, output)
    assert.is_true(figure(output, "200 components.-: ([%d.]+)") > on_pixels - 1, output)
    assert.near(46.9, figure(output, "\n2 components, with ([%d.]+)"), 0.11)
    assert.near(95.8, figure(output, "200 components, with ([%d.]+)"), 0.11)
  end)

  it("of a Gaussian process finds the noise, and the curve under it", function()
    local output = run "gaussian_process.lua"
    assert.near(0.2, figure(output, "noise ([%d.]+)"), 0.03)
    assert.is_true(figure(output, "square error ([%d.]+)") < 0.1, output)
    assert.is_true(figure(output, "(%d+)%% of the curve") > 85, output)
  end)

  it("of patches and attention heads learns", function()
    local output = run "attention.lua 200"
    assert.is_true(figure(output, "test accuracy: ([%d.]+)") > 72, output)
  end)
end)
