local support = require "spec.support"
local wick = require "wick"

local T, fails = wick.tensor, support.assert_fails

local function operator(symbol)
  return assert(load(("local a, b = ...; return a %s b"):format(symbol)))
end

--- Checks an operator against Lua's own, with a tensor on both sides and on either.
local function assert_as_lua(symbol, lefts, rights, dtype)
  local apply = operator(symbol)
  for _, a in ipairs(lefts) do
    for _, b in ipairs(rights) do
      local x, y = T({ a }, { dtype = dtype }), T({ b }, { dtype = dtype })
      for _, result in ipairs { apply(x, y), apply(x, b), apply(a, y) } do
        assert.equal(dtype, result.dtype)
        support.assert_close({ apply(a, b) }, result, 1e-14, ("%s %s %s"):format(a, symbol, b))
      end
    end
  end
end

describe("operator", function()
  for _, symbol in ipairs { "+", "-", "*", "/", "//", "%", "^" } do
    it(symbol .. " acts on floats as Lua's does", function()
      assert_as_lua(symbol, { 7.5, -7.5, 0.0 }, { 2.0, -2.0, 0.5 }, "float64")
    end)
  end

  for _, symbol in ipairs { "+", "-", "*", "//", "%", "&", "|", "~" } do
    it(symbol .. " acts on integers as Lua's does", function()
      assert_as_lua(symbol, { 7, -7, 0 }, { 2, -2, -1, 12 }, "int64")
    end)
  end

  it("<< and >> shift integers", function()
    assert_as_lua("<<", { 1, 5 }, { 0, 3 }, "int64")
    assert_as_lua(">>", { 1, 40 }, { 0, 3 }, "int64")
  end)

  it("/ gives floats for integers", function()
    local half = T({ 1 }, { dtype = "int64" }) / 2
    assert.same({ "float32", 0.5 }, { half.dtype, half:item() })
  end)

  it("// and % refuse an integer zero, and wrap at the least integer", function()
    local least = T(math.mininteger, { dtype = "int64" })
    fails(function()
      return least // 0
    end, "zero")
    fails(function()
      return least % wick.zeros(2):long()
    end, "zero")
    assert.same({ math.mininteger, 0 }, { (least // -1):item(), (least % -1):item() })
  end)

  it("- and ~ negate", function()
    assert.same({ -1, 2 }, (-T { 1, -2 }):totable())
    assert.same({ -6, 0 }, (~T({ 5, -1 }):long()):totable())
  end)

  it("& | and ~ are logical on bool, and refuse floats", function()
    local a, b = T { true, true, false, false }, T { true, false, true, false }
    assert.same({ true, false, false, false }, (a & b):totable())
    assert.same({ true, true, true, false }, (a | b):totable())
    assert.same({ false, true, true, false }, (a ~ b):totable())
    assert.same({ false, false, true, true }, (~a):totable())
    fails(function()
      return T { 1 } & T { 1 }
    end, "float32")
  end)

  it("+ refuses what is no number", function()
    for _, other in ipairs { "1", { 1 }, print, io.stdout } do
      fails(function()
        return T(1) + other
      end, "add:", "a tensor or a number")
    end
    fails(function()
      return T(1) + nil
    end, "add:", "nil")
  end)

  it("# is the first size", function()
    assert.same({ 4, 0 }, { #wick.zeros(4, 2), #wick.zeros(0) })
    fails(function()
      return #T(1)
    end, "rank 0")
  end)

  it(".. joins the printed form", function()
    assert.equal("loss " .. tostring(T(1)), "loss " .. T(1))
  end)
end)

describe("a comparison", function()
  for _, symbol in ipairs { "<", "<=", ">", ">=" } do
    local apply = operator(symbol)

    it(symbol .. " gives a boolean for single elements", function()
      for _, a in ipairs { 1, 2, 3, 0 / 0 } do
        assert.equal(apply(a, 2), apply(T(a), 2))
        assert.equal(apply(a, 2), apply(a, T { { 2 } }))
        assert.equal(apply(a, 2), apply(T { a }, T(2):long()))
      end
    end)

    it(symbol .. " points to the methods otherwise", function()
      fails(function()
        return apply(T { 1, 2 }, 1)
      end, "[2]", ":lt()")
      fails(function()
        return apply(1, T {})
      end, "[0]", ":lt()")
    end)
  end

  it("compares the true value of a number that the dtype cannot hold", function()
    local byte = T(255, { dtype = "uint8" })
    assert.same({ true, true }, { byte < 256, byte > -1 })
  end)

  it("== is identity", function()
    local x = support.leaf { 1 }
    x:sum():backward()
    assert.is_true(x.grad == x.grad)
    assert.same({ false, false, false }, { x == x:clone(), x == 1, x == io.stdout })
  end)

  it("of whole tensors gives a Lua boolean", function()
    local x = T { 1, 0 }
    assert.same({ true, false }, { x:equal(T { 1, 0 }), x:equal(T { 1, 1 }) })
    assert.same({ true, false }, { x:allclose(x + 1e-9), x:allclose(x + 1) })
    assert.same({ true, false }, { x:bool():any(), x:bool():all() })
  end)

  it("by == cannot serve as a mask", function()
    local x = T { 1, 0 }
    fails(function()
      return x[x == 0]
    end, ":eq()")
    fails(function()
      x[x ~= 0] = 1
    end, ":eq()")
    fails(function()
      x:masked_fill(x == 0, 1)
    end, ":eq()")
  end)
end)

describe("a tensor's fields", function()
  it("describe it", function()
    local x = wick.zeros(2, 3, 4, { dtype = "int16", backend = "reference" })
    assert.same({ { 2, 3, 4 }, 3, "int16", "reference" }, { x.shape, x.ndim, x.dtype, x.backend })
    assert.same({ 24, { 12, 4, 1 }, true }, { x:numel(), x:stride(), x:is_contiguous() })
    assert.is_false(x.requires_grad)
    assert.is_nil(x.grad)
  end)

  it("give a fresh shape", function()
    local x = wick.zeros(2)
    x.shape[1] = 9
    assert.same({ 2 }, x.shape)
  end)

  it("T and mT are views", function()
    local x = wick.zeros(2, 3, 4)
    assert.same({ { 4, 3, 2 }, { 2, 4, 3 } }, { x.T.shape, x.mT.shape })
    assert.is_true(x.T:shares_storage(x) and x.mT:shares_storage(x))
    assert.is_false(x.T:contiguous():shares_storage(x))
    fails(function()
      return wick.zeros(2).mT
    end, "mT")
  end)

  it("grad and requires_grad are writable, and no other", function()
    local x = T { 1, 2 }
    x.requires_grad, x.grad = true, T { 3, 4 }
    assert.same({ true, { 3, 4 } }, { x.requires_grad, x.grad:totable() })
    x.grad = nil
    assert.is_nil(x.grad)
    fails(function()
      x.dtype = "int8"
    end, "'dtype'")
    fails(function()
      x.label = "mine"
    end, "'label'")
  end)

  it("refuse values that do not fit", function()
    local x = support.leaf { 1, 2 }
    fails(function()
      x.grad = T { 1 }
    end, "[2]", "[1]")
    fails(function()
      x.grad = wick.ones(2):double()
    end, "float64")
    fails(function()
      x.grad = x
    end, "its own gradient")
    fails(function()
      x.grad = 0
    end, "a tensor")
    fails(function()
      x.requires_grad = 1
    end, "true or false")
    fails(function()
      (x * 2).requires_grad = false
    end, "detach()")
  end)
end)

describe("releasing a tensor", function()
  it("makes each later use a clean error", function()
    local x, other = wick.ones(2), wick.ones(2)
    x:free()
    for _, use in ipairs {
      "return x + 1",
      "return other * x",
      "return -x",
      "return #x",
      "return x < 1",
      "return x[1]",
      "return other[x]",
      "return other[{ x }]",
      "x[1] = 1",
      "other[1] = x",
      "return x.shape",
      "other.grad = x",
      "x:sum()",
      "x:zero_()",
      "wick.cat { other, x }",
      "wick.tensor(x)",
      "wick.tensor { x }",
    } do
      local call = assert(load("local wick, x, other = ...; " .. use, "=use"))
      assert.matches(
        "freed",
        fails(function()
          call(wick, x, other)
        end),
        1,
        true,
        use
      )
    end
    assert.matches("freed", tostring(x))
  end)

  it("gives its memory back at once, and may be repeated", function()
    local x = wick.ones(1 << 18)
    local before = wick.memory().live
    x:free()
    x:free()
    assert.is_true(wick.memory().live <= before - (1 << 20))
  end)

  it("happens at the end of a <close> variable's block, also after an error", function()
    local kept
    assert.has_error(function()
      local x <close> = wick.ones(2)
      kept = x
      error "stop"
    end, "stop")
    fails(function()
      kept:sum()
    end, "freed")
  end)

  it("spares its views, its graph and results that are the tensor itself", function()
    local w, x = support.leaf { 1, 1 }, T { 2, 3 }
    local view, same, y = x[2], x:contiguous(), (w * x):sum()
    x:free()
    y:backward()
    assert.same({ 3, { 2, 3 }, { 2, 3 } }, { view:item(), same:totable(), w.grad:totable() })
  end)

  it("is safe from a finalizer, also while the state closes", function()
    local output, code = support.run_stock [[
      local early = setmetatable({}, { __gc = function(self) print((pcall(self.use))) end })
      local wick = require "wick"
      local x = wick.ones(2)
      function early.use() return x + 1 end
      for _ = 1, 200 do
        local t = wick.ones(1 << 16)
        setmetatable({}, { __gc = function() pcall(t.sum, t); t:free() end })
      end
    ]]
    assert.same({ "false\n", 0 }, { output, code })
  end)
end)
