local support = require "spec.support"
local wick = require "wick"

local assert_close, assert_fails, leaf = support.assert_close, support.assert_fails, support.leaf
local T = wick.tensor

--- A compiled function, and a function that gives how often it has been traced.
local function counted(f)
  local count = 0
  return wick.compile(function(...)
    count = count + 1
    return f(...)
  end),
    function()
      return count
    end
end

describe("a compiled function", function()
  it("gives results that later calls leave alone", function()
    local f = wick.compile(function(x)
      return x * 2
    end)
    local a = f(T(1))
    local b = f(a)
    local c = f(b)
    assert.same({ 2, 4, 8 }, { a:item(), b:item(), c:item() })
  end)

  it("gives a fresh tensor even for a constant", function()
    local f = wick.compile(function()
      return wick.ones(2) * 3
    end)
    f():add_(1)
    assert_close({ 3, 3 }, f())
  end)

  it("takes and gives nested tables, other values and nils", function()
    local f = wick.compile(function(batch, _, scale)
      return { sum = batch.x + batch.more[1], name = "sum" }, nil, batch.x * scale, 7
    end)
    for i = 1, 2 do
      local named, nothing, scaled, number = f({ x = T(i), more = { T(10) } }, nil, 3)
      assert.same({ i + 10, "sum", 3 * i }, { named.sum:item(), named.name, scaled:item() })
      assert.same({ nil, 7 }, { nothing, number })
    end
  end)

  it("is traced once for each signature", function()
    local f, traces = counted(function(x, k)
      return x * k
    end)
    for _ = 1, 2 do
      f(wick.ones(2), 1)
      f(wick.zeros(2), 1)
      f(wick.ones(3), 1)
      f(wick.ones(2):double(), 1)
      f(wick.ones(2):to "reference", 1)
      f(leaf { 1, 1 }, 1)
      assert_close({ 2, 2 }, f(wick.ones(2), 2))
      assert.equal(6, traces())
    end
  end)

  it("tells 1 from 1.0, and 0.0 from -0.0", function()
    local f = wick.compile(function(x, k)
      return x * k
    end)
    local x = T({ 1 }, { dtype = "int64" })
    assert.same({ "int64", "float32" }, { f(x, 1).dtype, f(x, 1.0).dtype })
    assert.same({ math.huge, -math.huge }, { 1 / f(x, 0.0):item(), 1 / f(x, -0.0):item() })
  end)

  it("serves every window of one tensor with one plan", function()
    local f, traces = counted(wick.add)
    local rows = wick.range(1, 12):reshape(6, 2)
    for i = 1, 5 do
      assert_close(rows[i] + rows[i + 1], f(rows[i], rows[i + 1]))
    end
    assert.equal(1, traces())
  end)

  it("reads captured tensors by reference, and writes to them", function()
    local scale, total = T(2), T(0)
    local f, traces = counted(function(x)
      total:add_(x * scale)
    end)
    f(T(1))
    scale:fill_(10)
    f(T(3))
    assert.same({ 32, 1 }, { total:item(), traces() })
  end)

  it("assigns through a mask", function()
    local f = wick.compile(function(x)
      x[x:lt(0)] = 0
      return x
    end)
    assert_close({ 0, 2 }, f(T { -1, 2 }))
    assert_close({ 1, 0 }, f(T { 1, -2 }))
  end)

  it("draws afresh, and as eager code does", function()
    local function draw()
      return wick.cat {
        wick.rand(3),
        wick.randn(3),
        wick.randint(1, 1 << 20, { 2 }):float(),
        wick.randperm(4):float(),
        wick.bernoulli(wick.full({ 4 }, 0.5)),
        wick.multinomial(wick.ones(9), 3):float(),
      }
    end
    local f = wick.compile(draw)
    wick.manual_seed(3)
    local expected = wick.stack { draw(), draw(), draw() }
    wick.manual_seed(3)
    assert_close(expected, wick.stack { f(), f(), draw() }, 0)
  end)

  it("draws integers over any range", function()
    local f = wick.compile(wick.randint)
    assert.is_false(f(0, 1 << 62, { 2 }):equal(f(0, 1 << 62, { 2 })))
  end)

  it("follows the grad mode and the default dtype", function()
    local w = leaf { 1 }
    local f = wick.compile(function()
      return w * 2, wick.ones(1)
    end)
    assert.is_true(f().requires_grad)
    assert.is_false(wick.no_grad(f).requires_grad)
    finally(function()
      wick.set_default_dtype "float32"
    end)
    wick.set_default_dtype "float64"
    assert.equal("float64", select(2, f()).dtype)
  end)

  it("can be differentiated from outside, to any order", function()
    local f = wick.compile(function(x)
      return (x ^ 3):sum()
    end)
    local x, y = leaf { 1, 2 }, leaf { 3, 4 }
    local total = f(x) + f(y * 2)
    total:backward()
    assert_close({ 3, 12 }, x.grad)
    assert_close({ 216, 384 }, y.grad)
    assert_close({ { 6, 0 }, { 0, 12 } }, wick.hessian(f)(T { 1, 2 }))
    assert_close({ 1, 8 }, wick.vmap(f)(T { { 1 }, { 2 } }))
    assert.is_true((wick.gradcheck(f, { wick.randn(3):double() }, { order = 2 })))
  end)

  it("passes a gradient on into a graph from before the call", function()
    local f = wick.compile(function(h)
      (h * h):sum():backward()
    end)
    local x = leaf { 1, 2 }
    f(x * 3)
    f(x * 3)
    assert_close({ 36, 72 }, x.grad)
  end)

  it("may call other compiled functions, and itself", function()
    local power
    power = wick.compile(function(x, n)
      return n == 1 and x or x * power(x, n - 1)
    end)
    assert.same(
      { 8, 27, 9 },
      { power(T(2), 3):item(), power(T(3), 3):item(), power(T(3), 2):item() }
    )
  end)

  it("may be a module", function()
    local layer, x = wick.nn.Linear(3, 2), wick.randn(4, 3)
    assert_close(layer(x), wick.compile(layer)(x))
  end)

  it("runs transforms and custom ops", function()
    local cube = wick.custom_op {
      name = "cube",
      forward = function(ctx, x)
        ctx.x = x
        return x ^ 3
      end,
      backward = function(ctx, grad)
        return grad * 3 * ctx.x ^ 2
      end,
    }
    local function total(x)
      return wick.checkpoint(cube, x):sum()
    end
    local f, traces = counted(function(x)
      return wick.vmap(wick.grad(cube))(x), wick.hvp(total, x, x)
    end)
    for scale = 1, 2 do
      local slopes, product = f(T { 1, 2 } * scale)
      assert_close(T { 3, 12 } * scale ^ 2, slopes)
      assert_close(T { 6, 24 } * scale ^ 2, product)
    end
    assert.equal(1, traces())
  end)

  it("runs a backend's Lua kernels in each call", function()
    local n_calls = 0
    wick.register_backend("counting_tanh", {
      base = "cpu",
      kernels = {
        tanh = function(x)
          n_calls = n_calls + 1
          return x + 100
        end,
      },
    })
    local f = wick.compile(function(x)
      return (x * 2):tanh()
    end)
    for i = 1, 3 do
      assert.same({ 100 + 2 * i, i }, { f(T(i):to "counting_tanh"):item(), n_calls })
    end
  end)

  it("keeps a bounded number of plans, and frees them with itself", function()
    local before = support.settled_memory()
    local code = [[
      local wick = require "wick"
      local f, sizes = wick.compile(wick.mul), {}
      for k = 1, 400 do
        f(wick.ones(2), k)
        collectgarbage()
        sizes[k] = wick.memory().live
      end
      print(sizes[400] - sizes[100])]]
    assert.matches("\n0\n$", (support.run_host(code)))
    wick.compile(function(x)
      return x + wick.range(1, 1000):cumsum(1)
    end)(wick.ones(1000))
    assert.is_true(support.settled_memory() <= before)
  end)
end)

describe("a function that keeps retracing", function()
  local function output_of(call)
    return support.run_host(([[
      local wick = require "wick"
      local f = wick.compile(function(x, options) return x * options.rate end)
      for i = 1, 50 do f(%s) end]]):format(call))
  end

  it("warns once, and names the argument that changes", function()
    local output = output_of "wick.ones(2), { rate = i }"
    assert.equal(1, select(2, output:gsub("warning", "")))
    assert.matches("(command line):3:", output, 1, true)
    assert.matches("the value of argument 2.rate (options)", output, 1, true)
    assert.matches("shape of argument 1 (x)", output_of "wick.ones(i), { rate = 1 }", 1, true)
  end)

  it("is not one that has a few signatures", function()
    assert.equal("", (output_of "wick.ones(i % 4), { rate = i % 2 }"))
  end)
end)

describe("compile refuses", function()
  it("to read a value, at the user's line", function()
    for _, read in ipairs {
      "x:item()",
      "x < 1",
      "x:totable()",
      "x:any()",
      "x:nonzero()",
      "x[x:gt(0)]",
      "captured:item()",
    } do
      local source = ("local captured = ...; return function(x)\nreturn %s\nend"):format(read)
      local f = wick.compile(assert(load(source, "=user.lua"))(T(1)))
      assert_fails(function()
        f(T { 1 })
      end, "user.lua:2:", "needs a tensor's values", "return or eval the tensor", "where()")
    end
  end)

  it("a tensor that has escaped a trace", function()
    local escaped
    wick.compile(function(x)
      escaped = x * 2
    end)(T(1))
    for _, use in ipairs { wick.neg, wick.compile(wick.neg), escaped.item } do
      assert_fails(function()
        use(escaped)
      end, "compile_spec.lua", "escaped from a trace", "copy_()")
    end
  end)

  it("to yield while tracing", function()
    local f = wick.compile(coroutine.yield)
    assert_fails(coroutine.wrap(f), "yield")
    assert.equal(2, (T(1) + 1):item())
  end)

  it("what is no function, an unknown pass, and arguments that contain themselves", function()
    assert_fails(function()
      wick.compile(3)
    end, "compile", "f")
    assert_fails(function()
      wick.compile(wick.neg, { dead_cod = false })
    end, "dead_code")
    local cycle = {}
    cycle[1] = cycle
    assert_fails(function()
      wick.compile(print)(cycle)
    end, "contain themselves")
  end)
end)
