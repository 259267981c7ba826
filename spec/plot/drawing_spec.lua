local marks = require "wick.internal.plot.marks"
local new_axis = require "wick.internal.plot.axis"
local process = require "spec.support.process"
local scene_of = require "wick.internal.plot.scene"
local support = require "spec.support"
local wick = require "wick"

local plot, NAN, INF = wick.plot, 0 / 0, math.huge

local function text_of(figure, columns, rows)
  return tostring(figure:set { columns = columns or 40, rows = rows or 12 })
end

local function doubles(values)
  return wick.tensor(values, { dtype = "float64", backend = "cpu" })
end

local function labels_of(ticks)
  local labels = {}
  for i, tick in ipairs(ticks) do
    labels[i] = tick.label
  end
  return table.concat(labels, " ")
end

describe("an axis", function()
  for expected, axis in pairs {
    ["0.0 0.2 0.4 0.6 0.8 1.0"] = new_axis(0, 1),
    ["1.0 0.8 0.6 0.4 0.2 0.0"] = new_axis(1, 0),
    ["-50 0 50 100"] = new_axis(-70, 120),
    ["1 2 3"] = new_axis(1, 3, false, true),
    ["4 5 6"] = new_axis(5, 5, false, true),
    ["0 2e-7 4e-7 6e-7 8e-7"] = new_axis(0, 9e-7),
    ["-1e308 0 1e308"] = new_axis(-1.7e308, 1.7e308),
    ["1e-320 2e-320 3e-320 4e-320"] = new_axis(0.9e-320, 4.1e-320),
    ["1000000000.0 1000000000.2 1000000000.4 1000000000.6"] = new_axis(1e9, 1e9 + 0.7),
    ["0.001 0.01 0.1 1 10"] = new_axis(1e-3, 10, true),
    ["0.5 1 2 5"] = new_axis(0.4, 6, true),
    ["1e-200 1e-100 1e0 1e100 1e200"] = new_axis(1e-210, 1e210, true),
  } do
    it("has the ticks " .. expected, function()
      assert.equal(expected, labels_of(axis:ticks(5)))
    end)
  end
end)

describe("a figure as text", function()
  setup(function() -- the specs may be run on a terminal
    stub(os, "getenv").on_call_with("NO_COLOR").returns "1"
  end)
  teardown(function()
    mock.revert(os)
  end)

  it("has a title, axes, labels and a line", function()
    local options = { title = "up", xlabel = "step", ylabel = "loss", label = "run" }
    local expected = table.concat({
      "          up",
      "loss",
      "2 ┤      ⣀⠤⠒⠒⠒⠒⠒⠒⠒⠒⠒",
      "  │  ⣀⠤⠒⠉",
      "0 ┤⠒⠉",
      "  └┬───────┬───────┬",
      "   1       2       3",
      "         step",
      "  ─── run",
    }, "\n")
    assert.equal(expected, text_of(plot.line({ 0, 2, 2 }, options), 20, 9))
  end)

  it("is the same for any dtype, backend, strides, gradient or list", function()
    local values = { 1, 0, 1, 1, 0 }
    local expected = text_of(plot.line(values))
    local losses = support.leaf(values) * 1
    for _, same in ipairs {
      wick.tensor(values, { dtype = "bfloat16" }),
      wick.tensor(values, { dtype = "uint8", backend = "reference" }),
      wick.tensor(values):bool(),
      wick.stack({ wick.tensor(values), wick.ones(5) }, 2)[{ {}, 1 }],
      wick.tensor(values):unsqueeze(2),
      losses,
      losses:unbind(1),
      losses:split(1),
      { true, false, losses[3], 1.0, 0 },
    } do
      assert.equal(expected, text_of(plot.line(same)))
    end
    assert.equal(expected, text_of(plot.line(wick.range(1, 5), values)))
    assert.equal(expected, text_of(plot.line(values, { x = { 1, 2, 3, 4, 5 } })))
    assert.equal(expected, text_of(plot.line({ 1, 2, 3, 4, 5 }, { y = values })))
  end)

  it("takes columns, a list of series and chained calls alike", function()
    local a, b, label = { 1, 2, 4 }, { 3, 0, 1 }, { "a", "b" }
    local chained = plot.line(a, { label = "a" })
    assert.equal(chained, chained:line(b, { label = "b" }))
    local expected = text_of(chained)
    assert.equal(expected, text_of(plot.line({ a, wick.tensor(b) }, { label = label })))
    assert.equal(expected, text_of(plot.line(wick.tensor({ a, b }).T, { label = label })))
    assert.matches("unit 1.*unit 2", text_of(plot.line({ a, b }, { label = "unit" })))
  end)

  it("keeps the values and options that it was given", function()
    for _, make in pairs(plot) do
      local values, limits = doubles { { 1, 2 }, { 3, 5 } }, { 1, 2 }
      local figure = make(values, { xlim = limits })
      local before = text_of(figure)
      values:mul_(-3):free()
      limits[2] = 1
      assert.equal(before, text_of(figure))
    end
  end)

  it("leaves the random state and the defaults alone", function()
    local code = [[
      wick.set_default_backend "reference"
      wick.set_default_dtype "float16"
      local state, values = wick.get_rng_state(), { 1e6, 1e6 + 1 }
      for _, make in pairs(wick.plot) do tostring(make { values, values }) end
      return state:equal(wick.get_rng_state()), tostring(wick.plot.line(values)):match "1000001"
    ]]
    assert.same({ true, "1000001" }, { process.evaluate(code) })
  end)

  it("shows a matrix in shades, with a bar, and channels first or last", function()
    local text = text_of(plot.image { { 0, 1 }, { 3, 4 } }, 50, 6)
    assert.matches("    ░░░░.* 4\n.*▓▓▓▓████", text)
    local rgb = wick.rand(3, 4, 5)
    assert.equal(text_of(plot.image(rgb)), text_of(plot.image(rgb:permute(2, 3, 1))))
    assert.equal(text_of(plot.image(rgb[1])), text_of(plot.image(rgb[{ { 1 } }])))
  end)

  it("fits its size, whatever the values and options", function()
    math.randomseed(1)
    local function pick(list)
      return list[math.random(#list)]
    end
    local finite = { 1, 3, 0.1, 1 + 2 ^ -52, 1e15, 1e15 + 1, 5e-324, 1e-310, 1.797e308 }
    local any = { 0, -1, NAN, INF, -INF, -1.797e308, math.mininteger, table.unpack(finite) }
    for round = 1, 300 do
      local values, pair = {}, { pick(any), pick(any) }
      for i = 1, pick { 0, 1, 2, 9 } do
        values[i] = pick(round % 2 == 0 and any or pair)
      end
      local kind = pick { "line", "scatter", "hist", "image" }
      local options = { title = ("日本 long "):rep(pick { 0, 9 }), xlabel = pick { "", "x" } }
      options[pick { "xlim", "ylim" }] = pick { {}, { pick(finite) }, { nil, pick(finite) } }
      options[pick { "xscale", "yscale" }] = kind ~= "image" and pick { "log", "linear" } or nil
      local columns, rows = pick { 10, 17, 60 }, pick { 7, 20 }
      local text = text_of(plot[kind]({ values, values }, options), columns, rows)
      local count = 0
      for line in text:gmatch "[^\n]+" do
        count = count + 1
        assert.is_true(utf8.len((line:gsub("日本", "wide"))) <= columns, text)
      end
      assert.is_true(count <= rows, text)
      assert.is_nil(text:match "nan" or text:match "inf")
    end
  end)

  it("lets no control character or broken UTF-8 through", function()
    local bad = "a\27[2Jb\0\7\u{9B}\u{202E}\255\r\tc"
    local options = { title = bad, xlabel = bad, ylabel = bad, label = bad, columns = 70 }
    local text = tostring(plot.line({ 1, 2 }, options))
    assert.equal(4, select(2, text:gsub("a�%[2Jb�����  c", "")))
  end)
end)

describe("a figure on a terminal", function()
  local function shown(environment, code)
    code = support.quote(("local plot = require('wick').plot print(%s)"):format(code))
    local command = "stty cols 50 rows 15; env NO_COLOR= COLORTERM= TERM=xterm %s %s -e %s"
    return (process.on_terminal(command:format(environment, process.host, code)))
  end
  local two_lines = "plot.line({ { 1, 2 }, { 2, 1 } }, { label = { 'a', 'b' }, color = 'white' })"
  local it_on_terminal = process.has_terminal and it or pending

  it_on_terminal("takes its size, and has colour", function()
    local text = shown("", two_lines)
    assert.matches("\27[0;38;5;231m", text, 1, true)
    assert.equal(49, utf8.len(text:match "[^\n]*└[^\n]*"))
    assert.is_true(select(2, text:gsub("\n", "")) <= 13)
    local pixels = shown("COLORTERM=truecolor", "plot.image { { { 1, 0, 0 } }, { { 0, 0, 1 } } }")
    assert.matches("38;2;255;0;0.*38;2;0;0;255", pixels)
  end)

  it_on_terminal("tells series apart by symbols under NO_COLOR, as in a pipe", function()
    local piped =
      support.run_host(("local plot = require('wick').plot print(%s)"):format(two_lines))
    local unwanted, dumb = shown("NO_COLOR=1", two_lines), shown("TERM=dumb", two_lines)
    for _, text in ipairs { unwanted, dumb, piped } do
      assert.not_matches("\27", text)
      assert.matches("─●─ a   ─○─ b", text)
    end
  end)
end)

describe("the marks of", function()
  local function paths_of(x, y, settings)
    local scene = scene_of { layers = { { kind = "line", x = x, y = y } }, settings = settings }
    return marks.paths(scene.series[1], scene, 100)
  end

  it("a line stop at what has no place", function()
    local x, y = doubles { 0, 1, 2, 3, 4, 5, 6, 8 }, doubles { 1, 10, NAN, 10, -INF, 0, 100, 1 }
    local expected = { { 0, 0, 1 / 8, 0.5 }, { 3 / 8, 0.5 }, { 6 / 8, 1, 1, 0 } }
    local paths = paths_of(x, y, { yscale = "log" })
    assert.equal(#expected, #paths)
    for i, path in ipairs(paths) do
      support.assert_close(expected[i], doubles(path))
    end
  end)

  it("a line are cut at the limits", function()
    local paths = paths_of(doubles { 0, 1, 2 }, doubles { 0, 2, 0 }, { ylim = { 0, 1 } })
    assert.same({ { 0, 0, 0.25, 1 }, { 0.75, 1, 1, 0 } }, paths)
  end)

  it("a long line are few, and keep each column's extremes and a wide gap", function()
    wick.manual_seed(1)
    local x, y = wick.range(0, 99999):double(), wick.rand(100000):double()
    y[12345], y[77777], y[{ { 40001, 45000 } }], y[90500] = 9, -1, NAN, NAN
    local paths = paths_of(x, y, {})
    assert.equal(2, #paths)
    local points = wick.cat({ doubles(paths[1]), doubles(paths[2]) }):reshape(-1, 2)
    assert.is_true(#points <= 404)
    local columns = (points[{ {}, 1 }] * 100):floor()
    for _, column in ipairs { 0, 12, 39, 45, 77, 98 } do
      local kept = points[columns:eq(column)][{ {}, 2 }] * 10 - 1
      local all = y[(x / 99999 * 100):floor():eq(column)]
      support.assert_close(
        wick.stack { all:amin(), all:amax() },
        wick.stack { kept:amin(), kept:amax() }
      )
    end
  end)

  it("a scribble are bounded, and keep its farthest points", function()
    wick.manual_seed(1)
    local paths = paths_of(wick.randn(60000):double(), wick.randn(60000):double(), {})
    local points = doubles(paths[1]):reshape(-1, 2)
    assert.is_true(#paths == 1 and #points <= 24000)
    support.assert_close({ { 0, 0 }, { 1, 1 } }, wick.stack { points:amin(1), points:amax(1) })
  end)
end)

describe("a histogram", function()
  local function assert_bins(edges, heights, values, binning, xscale)
    binning.samples = { doubles(values) }
    local layer = { kind = "hist", y = binning.samples[1], binning = binning }
    local series = scene_of({ layers = { layer }, settings = { xscale = xscale } }).series[1]
    support.assert_close(edges, series.x)
    support.assert_close(heights, series.y)
  end

  it("counts the finite values in its range, with both ends", function()
    local values = { 0, 0.5, 1, 2, 2, NAN, INF }
    assert_bins({ 0, 1, 2 }, { 2, 3 }, values, { bins = 2 })
    assert_bins({ 0.5, 1, 1.5 }, { 1, 1 }, values, { bins = 2, range = { 0.5, 1.5 } })
    assert_bins(
      { 0, 0.5, 1 },
      { 2 / 3, 4 / 3 },
      values,
      { bins = 2, range = { 0, 1 }, density = true }
    )
  end)

  it("gives integers a bin each", function()
    assert_bins({ 0.5, 1.5, 2.5, 3.5 }, { 1, 0, 2 }, { 3, 1, 3 }, {})
  end)

  it("has bins that look equal on a logarithmic axis", function()
    assert_bins({ 1, 10, 100 }, { 2, 1 }, { -1, 0, 1, 9, 100 }, { bins = 2 }, "log")
  end)
end)
