local support = require "spec.support"
local wick = require "wick"

local plot = wick.plot

describe("wick.plot", function()
  local y, pixels = { 1, 2 }, wick.ones(2, 2)

  for message, call in pairs {
    ["y must be a tensor or a list, not nil"] = { plot.line },
    ["y[2] must be a number, not the string 'a'"] = { plot.line, { 1, "a" } },
    ["y must be a list, but has the key 'title'"] = { plot.line, { 1, title = "a" } },
    ["not of shape [1, 1, 2]"] = { plot.line, wick.ones(1, 1, 2) },
    ["x has 1 values, but y has 2"] = { plot.scatter, { 1 }, y },
    ["x has 2 series and y has 1"] = { plot.line, pixels, y },
    ["x is given twice"] = { plot.line, y, y, { x = y } },
    ["did you mean 'title'"] = { plot.line, y, { titel = "a" } },
    ["write yscale = 'log'"] = { plot.line, y, { logy = true } },
    ["options go by name"] = { plot.line, y, y, "r-" },
    ["label has 1 entries for 2 series"] = { plot.line, pixels, { label = { "a" } } },
    ["color[2] must be '#rrggbb' or a name"] = { plot.line, pixels, { color = { "red", "r" } } },
    ["at most 1000 bytes"] = { plot.line, y, { title = ("a"):rep(1001) } },
    ["at most 1000 series, not 1001"] = { plot.line, wick.ones(1, 1001) },
    ["xlim[2] must be a finite number"] = { plot.line, y, { xlim = { 0, 0 / 0 } } },
    ["the two ends of ylim are both 1"] = { plot.line, y, { ylim = { 1, 1 } } },
    ["ylim must be above 0"] = { plot.line, y, { ylim = { 0, 1 }, yscale = "log" } },
    ["width must be an integer from 100 to 4096"] = { plot.line, y, { width = 1e9 } },
    ["bins must be an integer from 1 to 10000"] = { plot.hist, y, 0 },
    ["range must rise"] = { plot.hist, y, { range = { 2, 1 } } },
    ["where c is 1 or 3, not [2, 4, 4]"] = { plot.image, wick.ones(2, 4, 4) },
    ["cannot read pixels: the data is ragged"] = { plot.image, { y, { 1 } } },
    ["must be below vmax"] = { plot.image, pixels, { vmin = 1, vmax = 0 } },
    ["are for one channel"] = { plot.image, wick.ones(3, 2, 2), { cmap = "viridis" } },
    ["cannot have a logarithmic axis"] = { plot.image, pixels, { xscale = "log" } },
    ["has no values; eval() it"] = { plot.hist, wick.placeholder { 2 } },
    ["plot outside it"] = { wick.compile(plot.line), pixels },
    ["under vmap"] = { wick.vmap(plot.line), pixels },
    ["write figure:save(...)"] = { plot.line(y).save, "a.png" },
    ["use .png or .svg"] = { plot.line(y).save, plot.line(y), "a.jpg" },
    ["zero byte"] = { plot.line(y).save, plot.line(y), "a\0.png" },
  } do
    it("refuses with: " .. message, function()
      support.assert_fails(function()
        return call[1](table.unpack(call, 2))
      end, "refusals_spec.lua:", message)
    end)
  end

  it("leaves a figure as it was after a refused call", function()
    local figure = plot.line(y, { ylim = { 0, 3 } })
    local before = tostring(figure)
    support.assert_refuses(
      "above 0",
      figure.line,
      figure,
      { 5, 6 },
      { title = "a", yscale = "log" }
    )
    assert.equal(before, tostring(figure))
  end)
end)
