local inputs = require "spec.support.inputs"
local support = require "spec.support"
local wick = require "wick"

local T, close = inputs.tensor, support.assert_close
local inf, nan = math.huge, 0 / 0
local exp, log = math.exp, math.log

local function running(line, combine)
  local results = { line[1] }
  for i = 2, #line do
    results[i] = combine(results[i - 1], line[i])
  end
  return results
end

local function mapped(line, fn)
  local results = {}
  for i, value in ipairs(line) do
    results[i] = fn(value, i)
  end
  return results
end

-- Each model gives the result for one line: a number or a list.
local models = {}

function models.cumsum(line)
  return running(line, function(a, b)
    return a + b
  end)
end
function models.cumprod(line)
  return running(line, function(a, b)
    return a * b
  end)
end
function models.sum(line)
  return models.cumsum(line)[#line]
end
function models.prod(line)
  return models.cumprod(line)[#line]
end
function models.mean(line)
  return models.sum(line) / #line
end
function models.amax(line)
  return math.max(table.unpack(line))
end
function models.amin(line)
  return math.min(table.unpack(line))
end
function models.std(line)
  return math.sqrt(models.var(line))
end
function models.logsumexp(line)
  return log(models.sum(mapped(line, exp)))
end
function models.softmax(line)
  return mapped(models.log_softmax(line), exp)
end
function models.sort(line)
  return mapped(models.argsort(line), function(i)
    return line[i]
  end)
end
function models.median(line)
  return models.sort(line)[(#line + 1) // 2]
end
function models.argmin(line)
  return models.argsort(line)[1]
end
function models.argmax(line)
  return models.argmin(mapped(line, function(x)
    return -x
  end))
end
function models.any(line)
  return math.min(models.count_nonzero(line), 1)
end
function models.all(line)
  return models.count_nonzero(line) // #line
end
models.max, models.min = models.amax, models.amin

function models.count_nonzero(line)
  return models.sum(mapped(line, function(x)
    return x ~= 0 and 1 or 0
  end))
end

function models.var(line)
  local mean = models.mean(line)
  return models.sum(mapped(line, function(x)
    return (x - mean) ^ 2
  end)) / (#line - 1)
end

function models.log_softmax(line)
  return mapped(line, function(x)
    return x - models.logsumexp(line)
  end)
end

function models.argsort(line)
  local order = mapped(line, function(_, i)
    return i
  end)
  table.sort(order, function(i, j)
    return line[i] < line[j] or line[i] == line[j] and i < j
  end)
  return order
end

describe("along each dimension", function()
  for _, name in ipairs(inputs.keys(models)) do
    it(name .. " is as Lua computes it", function()
      wick.manual_seed(8)
      local x = wick.randint(-2, 2, { 3, 4, 5 }):double() / 2
      for dim = 1, 3 do
        local expected = T(mapped(x:movedim(dim, 3):totable(), function(lines)
          return mapped(lines, models[name])
        end))
        expected = expected.ndim == 3 and expected:movedim(3, dim) or expected
        close(expected, wick[name](x, dim), 1e-14)
        close(expected, wick[name](x:float(), { dim = dim - 4 }), 1e-6)
      end
    end)
  end
end)

describe("reductions", function()
  local x = inputs.counting(2, 3, 2)

  it("take all dimensions, or several, and may keep them", function()
    close(78, x:sum(), 0)
    close({ 18, 26, 34 }, x:sum { 1, 3 }, 0)
    close({ { { 4.5 }, { 6.5 }, { 8.5 } } }, x:mean({ 3, 1 }, true), 0)
    close({ 720, 665280 }, x:prod { 2, 3 }, 0)
    close({ { { 12 } } }, x:amax { keepdim = true }, 0)
    close({ { { 1 } } }, x:min { keepdim = true }, 0)
    close(12, x:argmax(), 0)
    close(2, T({ { 1, 9 }, { 0, 3 } }).T:argmin(), 0)
    close(6, x:median(), 0)
    close(12, x:count_nonzero(), 0)
  end)

  it("take a correction of the variance", function()
    close(13, x:var(), 1e-14)
    close(143 / 12, x:var { correction = 0 }, 1e-14)
    close(143 / 12, x:var { unbiased = false }, 1e-14)
    close(math.sqrt(14.3), x:std { correction = 2 }, 1e-14)
    close(nan, T({ 3 }):var())
    close(0, T({ 5, 5, 5 }, "float32"):std(), 0)
    close(0, wick.full({ 7 }, 0.1):std(), 0)
  end)

  it("find a spread whose squares lie outside float32", function()
    for _, size in ipairs { 1e20, 1e-25 } do
      close(math.sqrt(2), T({ size, -size }, "float32"):std():double() / size)
    end
    close(1.2e38, T({ 1e19, -1e19 }, "float32"):expand(3, 2):var())
  end)

  it("give Lua booleans from any and all without a dimension", function()
    assert.same({ true, false }, { T({ 0, nan }):any(), T({ 0, nan }):all() })
    assert.same({ false, true }, { T({ 0, 0 }):any(), T({ 1, -1 }):all() })
  end)

  it("treat a tensor of rank 0 as one element", function()
    for name in ("sum mean prod amax max median logsumexp cumsum cumprod sort"):gmatch "%S+" do
      close(3, wick[name](T(3), 1), 1e-15, name)
    end
    close(1, T(3):argmax(), 0)
    close(1, T(3):softmax(-1), 0)
  end)

  it("give the identity, NaN or an error for nothing", function()
    local empty = wick.zeros(2, 0)
    for name, value in pairs {
      sum = 0,
      prod = 1,
      mean = nan,
      var = nan,
      logsumexp = -inf,
      any = 0,
      all = 1,
      count_nonzero = 0,
    } do
      close({ value, value }, wick[name](empty, 2), 0, name)
      assert.same({ 0 }, wick[name](empty, 1).shape)
    end
    for name in ("max min amax amin argmax argmin"):gmatch "%S+" do
      support.assert_fails(function()
        return wick[name](empty)
      end, name, "empty")
      support.assert_fails(function()
        return wick[name](empty, 2)
      end, name, "empty")
      assert.same({ 0 }, wick[name](empty, 1).shape)
    end
  end)

  it("let the first NaN win, at any position", function()
    for at = 1, 4 do
      local line = T { -inf, 2, inf, 0, nan }
      line[at] = nan
      for _, name in ipairs { "max", "min", "median" } do
        local value, index = wick[name](line, 1)
        close(nan, value)
        close(nan, wick[name](line))
        assert.equal(at, index:item())
      end
      assert.same({ at, at }, { line:argmax():item(), line:argmin():item() })
    end
  end)

  it("keep integers exact", function()
    local big = (1 << 60) + 1
    assert.equal(big + 2, T({ big, 2 }, "int64"):sum():item())
    assert.equal(2, T({ big - 1, big }, "int64"):argmax():item())
    assert.equal(big, T({ big - 1, big }, "int64"):max():item())
    assert.same({ 200, 400 }, T({ 200, 200 }, "uint8"):cumsum(1):totable())
    assert.equal(10000, T({ 100, 100 }, "int8"):prod():item())
  end)

  it("shift by the maximum, unless it is infinite", function()
    local rows = T { { -inf, -inf }, { -inf, 2 }, { 1000, 1000 }, { -1000, -1000 }, { inf, 1 } }
    local half = log(0.5)
    for _, v in ipairs { rows, rows:float() } do
      close({ -inf, 2, 1000 - half, -1000 - half, inf }, v:logsumexp(2))
      close({ { nan, nan }, { 0, 1 }, { 0.5, 0.5 }, { 0.5, 0.5 }, { nan, nan } }, v:softmax(2))
      close({ { -inf, 0 }, { half, half }, { half, half } }, v[{ { 2, 4 } }]:log_softmax(2))
    end
  end)
end)

describe("ordering", function()
  local x = T { 2, nan, -0.0, 2, -inf, 0, inf, -nan }

  local function assert_picks(positions, values, indices)
    assert.same(positions, indices:totable())
    close(x:index_select(1, positions), values, 0)
  end

  it("is stable both ways, with NaN as the largest and the zeros equal", function()
    assert_picks({ 5, 3, 6, 1, 4, 7, 2, 8 }, x:sort())
    assert_picks({ 2, 8, 7, 1, 4, 3, 6, 5 }, x:sort { descending = true })
  end)

  it("gives the first k from topk", function()
    assert_picks({ 2, 8, 7, 1 }, x:topk(4))
    assert_picks({ 5, 3 }, x:topk(2, { largest = false }))
    assert.same({ 0 }, x:topk(0).shape)
    support.assert_fails(function()
      return x:topk(9)
    end, "topk", "9", "[8]")
  end)

  it("gives the first position among ties", function()
    local ties = T { { 1, 3, 3, 1 }, { 4, 2, 2, 4 } }
    assert.same({ 2, 1 }, select(2, ties:max(2)):totable())
    assert.same({ { 1 }, { 2 } }, select(2, ties:min(2, true)):totable())
    assert.same({ 1, 2 }, select(2, ties:median(2)):totable())
  end)

  it("spans the whole range of int64", function()
    local extremes = T({ math.maxinteger, 0, math.mininteger, -1, math.maxinteger - 1 }, "int64")
    assert.same({ 3, 4, 2, 5, 1 }, extremes:argsort():totable())
  end)
end)
