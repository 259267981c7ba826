-- Fused regions of `cpu` against the same ops run one at a time.

local inputs = require "spec.support.inputs"
local wick = require "wick"

local function assert_fuses(f, tolerance, what, ...)
  local expected, actual = { f(...) }, { wick.compile(f)(...) }
  for i, tensor in ipairs(expected) do
    inputs.assert_match(tensor, actual[i], tolerance, what)
  end
end

local function chain(a, b, c)
  local mixed = (a * b + c):maximum(b) - a * 3
  return mixed:gt(c):where(mixed, c - a * a):abs(), mixed, (mixed:float() / 2):tanh()
end

describe("a fused chain gives the same bits", function()
  before_each(function()
    wick.manual_seed(1)
  end)

  it("at each length, in each dtype, with special values", function()
    for _, dtype in ipairs { "uint8", "int16", "int64", table.unpack(inputs.floats) } do
      for _, n in ipairs(inputs.lengths) do
        local operands = {}
        for i = 1, 3 do
          operands[i] = inputs.random({ n }, dtype)
          operands[i] = inputs.tolerance[dtype] and inputs.with_specials(operands[i], 0.1)
            or operands[i]
        end
        assert_fuses(chain, 0, dtype .. " " .. n, table.unpack(operands))
      end
    end
  end)

  it("in each layout, with broadcasts and mixed dtypes, on any threads", function()
    local shapes = { { 3, 5 }, { 200, 3 }, { 9, 63 }, { 9, 65 }, { 2, 513 }, { 401, 331 } }
    for _, shape in ipairs(shapes) do
      for layout, lay_out in pairs(inputs.layouts) do
        local a = lay_out(inputs.random(shape, "float32"))
        local row, column = inputs.random({ shape[2] }, "float16"), inputs.random { shape[1], 1 }
        for _, threads in ipairs { 1, 3 } do
          inputs.with_threads(threads, assert_fuses, chain, 0, layout, a, row, column)
          inputs.with_threads(threads, assert_fuses, chain, 0, layout, a, a:clone(), a:flip(1))
        end
      end
    end
  end)

  it("for each pair of arithmetic ops", function()
    for _, dtype in ipairs { "float32", "float64" } do
      local a, b, c = table.unpack(inputs.random({ 3, 77 }, dtype):unbind())
      for _, first in ipairs { wick.add, wick.sub, wick.mul } do
        for _, second in ipairs { wick.add, wick.sub, wick.mul } do
          assert_fuses(function()
            local twice = first(b, c)
            return second(first(a, b), c), second(b, first(c, a)), second(twice, twice)
          end, 0, dtype)
        end
      end
    end
  end)

  it("when it is longer than one region, with many values alive", function()
    assert_fuses(function(x)
      local terms, total = {}, 0
      for i = 1, 90 do
        terms[i] = x * i
      end
      for i = 90, 1, -1 do
        total = total * 0.5 + terms[i]
      end
      return total
    end, 0, "long chain", inputs.random { 1500 })
  end)
end)

describe("a fused reduction", function()
  local shapes = { { 1, 9 }, { 7, 3, 8 }, { 600, 5 }, { 3, 2049 }, { 70, 33, 40 }, { 5000, 17 } }

  for _, name in ipairs { "sum", "mean", "amax", "amin" } do
    it(name .. " agrees along any dimensions", function()
      wick.manual_seed(1)
      for _, shape in ipairs(shapes) do
        for _, dims in ipairs { { 1 }, { 2 }, { -1 }, { 1, 2 } } do
          local x, row = inputs.random(shape, "float32", 1, 2), inputs.random { shape[#shape] }
          local function f(a, b)
            return wick[name](a * a + b:abs():float(), dims), wick[name](a:half() * 0.01, dims)
          end
          inputs.with_threads(3, assert_fuses, f, nil, name, x, row)
          assert_fuses(f, nil, name, inputs.with_specials(x, 0.001), row)
        end
      end
    end)
  end

  it("counts in integers, and sums long rows accurately", function()
    local f = wick.compile(function(x)
      return x:gt(0):sum(), (x * 0.1):sum()
    end)
    local count, total = f(wick.ones(1 << 22))
    assert.equal(1 << 22, count:item())
    assert.near(0.1 * (1 << 22), total:item(), 0.5)
  end)

  it("gives the same bits at any thread count", function()
    local x, f = wick.randn(300000), wick.compile(function(a)
      return (a * a):sum()
    end)
    assert.equal(inputs.with_threads(1, f, x):item(), inputs.with_threads(3, f, x):item())
  end)
end)
