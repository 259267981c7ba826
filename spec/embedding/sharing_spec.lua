local catalog = require "spec.ops.calls"
local inputs = require "spec.support.inputs"
local slots = require "spec.support.slots"
local support = require "spec.support"
local wick = require "wick"

local F = wick.nn.functional
local probe = assert(package.loadlib(support.build .. "/embedding/probe.so", "luaopen_probe"))()
local assert_fails, assert_refuses, leaf =
  support.assert_fails, support.assert_refuses, support.leaf

describe("memory that a C program shares", function()
  it("is seen by both sides, and by a compiled function", function()
    local x = probe.fence(wick.tensor { 1, 2 })
    local total = wick.compile(function()
      return x:sum()
    end)
    assert.equal(3, total():item())
    probe.poke(x, 10)
    assert.equal(12, total():item())
    assert.equal(probe.poke(x), probe.poke(x:mul_(2):reshape(2, 1)))
  end)

  it("is released after the last view and graph, and paces the collector", function()
    support.settled_memory()
    local before = probe.released()
    local x = probe.fence(wick.ones(3))
    local y = x[{ { 1, 2 } }] * leaf { 1, 2 }
    x:free()
    support.settled_memory()
    assert.equal(before, probe.released())
    y:free()
    assert.equal(before + 1, probe.released())

    local large = wick.ones(1 << 20)
    for _ = 1, 100 do
      probe.fence(large)
    end
    assert.is_true(probe.released() - before > 50)
  end)

  local times = wick.custom_op {
    forward = function(ctx, w, x)
      ctx.x = x
      return w * x
    end,
    backward = function(ctx, grad)
      return grad * ctx.x, nil
    end,
  }
  for name, product in pairs {
    ["an op"] = wick.mul,
    ["an op on a strided view"] = function(w, x)
      return w[{ {}, 1 }] * x[{ {}, 1 }]
    end,
    ["an op on a broadcast"] = function(w, x)
      return w * x[1]:expand(2, 2)
    end,
    ["a compiled function"] = wick.compile(wick.mul),
    ["a mapped function"] = wick.vmap(wick.mul),
    ["a custom op"] = times,
    ["a checkpoint"] = function(w, x)
      return wick.checkpoint(wick.mul, w, x)
    end,
  } do
    it("cannot spoil the gradient of " .. name, function()
      for _, is_shared_first in ipairs { true, false } do
        local w, x = leaf { { 1, 2 }, { 3, 4 } }, wick.ones(2, 2)
        x = is_shared_first and probe.fence(x) or x
        local y = product(w, x):sum()
        probe.poke(x)
        y:backward { retain_graph = true }
        assert.equal(1, w.grad:get(1, 1))
        probe.poke(x, 5)
        assert_refuses("modified in place", y.backward, y)
      end
    end)
  end

  it("cannot spoil a gradient by a write in the middle of a plan", function()
    local x = wick.ones(2)
    local alias = probe.through_dlpack(x)
    for _, write in ipairs {
      function()
        alias:add_(1)
      end,
      function(y)
        y:hook(function()
          probe.poke(x, 9)
        end)
      end,
    } do
      local y = wick.compile(function(w)
        local product = w * x
        write(product)
        return product:sum()
      end)(leaf { 1, 2 })
      assert_refuses("modified in place", y.backward, y)
    end

    local w = leaf { 1, 2 }
    wick
      .compile(function()
        return (x:fill_(3) * w):sum()
      end)()
      :backward()
    assert.same({ 3, 3 }, w.grad:totable())
  end)

  it("is never taken over for another gradient", function()
    local w = leaf { 1, 2 }
    local step = wick.compile(function(factor)
      w.grad = nil
      (w * factor):sum():backward()
    end)
    step(wick.tensor(1))
    local kept = probe.through_dlpack(w.grad)
    support.settled_memory()
    step(wick.tensor(2))
    assert.same({ { 1, 1 }, { 2, 2 } }, { kept:totable(), w.grad:totable() })
  end)

  it("is not read past its ends by any function", function()
    wick.manual_seed(1)
    for _, name in ipairs(inputs.keys(catalog)) do
      for i, call in ipairs(catalog[name]) do
        for _, dtype in ipairs { "float32", "float64" } do
          local plain, fenced = slots.drawn(call, dtype), {}
          for k, tensor in ipairs(plain) do
            fenced[k] = probe.fence(tensor:contiguous(), i % 3 == 0)
          end
          local function run(tensors)
            wick.manual_seed(i)
            return ((F[name] or wick[name])(slots.arguments(call, tensors)))
          end
          local expected, actual = run(plain), run(fenced)
          if wick.is_tensor(expected) then
            inputs.assert_match(expected, actual, 0, name)
          end
        end
      end
    end
  end)

  it("goes through DLPack in every dtype and layout", function()
    local types = {}
    for _, dtype in ipairs(inputs.dtypes) do
      for _, lay_out in pairs(inputs.layouts) do
        local x = lay_out(inputs.random({ 3, 4 }, dtype))
        local back, code, bits = probe.through_dlpack(x)
        types[dtype] = code .. "/" .. bits
        inputs.assert_match(x, back, 0, dtype)
        assert.same({ x:stride(), probe.poke(x) }, { back:stride(), probe.poke(back) })
      end
    end
    assert.same(
      { "6/8", "1/8", "0/64", "2/16", "4/16", "2/32" },
      { types.bool, types.uint8, types.int64, types.float16, types.bfloat16, types.float32 }
    )
  end)

  it("leaves the count of live bytes as it was", function()
    local before = support.settled_memory()
    for _, size in ipairs { 0, 1, 128, 129, 100000 } do
      probe.through_dlpack(wick.ones(size)):free()
    end
    assert.equal(before, support.settled_memory())
  end)
end)

describe("a C function in a Lua state", function()
  it("has Lua's results for every name of wick_apply in the manual", function()
    local x, square = wick.rand(3, 3) + 0.1, wick.eye(3) * 4 + 1
    local special = {
      where = { x:gt(0.5), x, square },
      cross_entropy = { x, wick.tensor({ 3, 1, 2 }, { dtype = "int64" }) },
      linear = { x, square, x[1] },
      solve = { square, x },
      cholesky = { square },
    }
    local page = assert(io.open "docs/embedding.md"):read "a"
    local count = 0
    for arity, names in page:gmatch "\n| (%d) | ([^\n]+)" do
      for name in names:gmatch "`([%w_]*%w)`" do
        local args = special[name] or table.move({ x, square, x + 1 }, 1, tonumber(arity), 1, {})
        local fn = rawget(wick.linalg, name) or rawget(F, name) or x[name]
        local expected = name:find "softmax" and fn(x, -1) or fn(table.unpack(args))
        inputs.assert_match(expected, probe.apply(name, table.unpack(args)), 0, name)
        count = count + 1
      end
    end
    assert.is_true(count > 30)
  end)

  it("takes numbers, and writes in place", function()
    local w = leaf { 1, 2 }
    probe.apply("mul_", w, 3)
    probe.apply("pow_", w, 2)
    assert.same({ 9, 36 }, w:totable())
    assert.same({ 0.5, 0.5 }, probe.apply("copy_", w, 0.5):totable())
    assert.equal(2, probe.apply("sum", 2):item())
    assert_refuses("matmul: ", probe.apply, "matmul", 1, 2)
  end)

  it("gives numbers the precision of the other operands", function()
    assert.equal(0, probe.apply("mse_loss", wick.tensor(0.1, { dtype = "float64" }), 0.1):item())
  end)

  it("writes in place only by pointwise functions, and never into a graph", function()
    local y = leaf { -1, 2 } * 1
    assert_refuses("in the middle of a graph", probe.apply, "relu_", y)
    assert.same({ -1, 2 }, y:totable())
    for _, name in ipairs { "detach_", "float_", "softmax_", "copy", "copy__" } do
      assert_refuses("there is no function", probe.apply, name, wick.ones(2))
    end
  end)

  it("gives no graph to a script under no_grad", function()
    local w = leaf { 1, 2 }
    local constant = wick.no_grad(function()
      assert.is_true(probe.apply("contiguous", w).requires_grad)
      return probe.apply("neg", w)
    end)
    probe.apply("mul", constant, w):sum():backward()
    assert.same({ -1, -2 }, w.grad:totable())
  end)

  it("runs the script's hooks, after their coroutine has died, and gives their errors", function()
    local w, y = leaf { 1, 2 }, nil
    local factor = 10
    coroutine.wrap(function()
      y = (w * w):grad_hook(function(grad)
        return grad * assert(factor, "the hook gave up")
      end)
    end)()
    support.settled_memory()
    assert.same({ 20, 40 }, probe.gradient(y, w):totable())
    factor = nil
    y = (w * w):grad_hook(function()
      error "the hook gave up"
    end)
    assert_refuses("the hook gave up", probe.gradient, y, w)
    assert_refuses("cannot multiply", wick.matmul, w, wick.ones(3))
  end)

  it("may be called by a hook, in the middle of a pass", function()
    local w = leaf { 1, 2 }
    local y = (w * 3):grad_hook(function(grad)
      assert.is_false(pcall(probe.apply, "matmul", grad, wick.ones(5)))
      return probe.apply("neg", grad)
    end)
    y:sum():backward()
    assert.same({ -3, -3 }, w.grad:totable())
    assert.is_false(w.grad.requires_grad)
  end)

  it("is refused what has no values", function()
    local function negate(x)
      return probe.apply("neg", x)
    end
    local x = wick.ones(2, 2)
    assert_refuses("tensor expected, got string", negate, "x")
    assert_refuses("no values of its own", wick.compile(negate), x)
    assert_refuses("no values of its own", wick.vmap(negate), x)
    assert_refuses("no values of its own", negate, wick.placeholder { 2 })
    assert_refuses("wick_lua_push_op", wick.gradcheck, negate, { x })
    assert_fails(
      wick.compile(function()
        return negate(x)
      end),
      "cannot compute while"
    )
    local function poke(y)
      probe.poke(x, 2)
      return x * y
    end
    assert_refuses("cannot see values while", wick.compile(poke), x:clone())
    assert_refuses("wick_lua_push_op", wick.gradcheck, poke, { x:clone() })
    x:free()
    assert_refuses("has been freed", negate, x)
  end)
end)
