local support = require "spec.support"
local wick = require "wick"

local T, fails = wick.tensor, support.assert_fails

describe("an error", function()
  local prelude = 'local wick = require "wick"; local nn, x = wick.nn, wick.ones(2, 3)\n'
  local mistakes = {
    ["x:matmul(x)"] = "matmul: cannot multiply [2, 3] by [2, 3]: 3 ~= 2",
    ["local _ = x + wick.ones(4)"] = "add: cannot broadcast [2, 3] with [4]",
    ["local _ = x[0]"] = "index: index 0",
    ["x[3] = 1"] = "index assignment: index 3",
    ["local _ = x < 1"] = "comparison:",
    ["x.shape = {}"] = "cannot set 'shape'",
    ["x:view(6)"] = "wick has no 'view'",
    ["wick.arange(6)"] = "wick has no 'arange'",
    ["x:backward()"] = "backward:",
    ["assert(pcall(x.sum, x)); table.sort({ x, x })"] = "comparison:",
    ["nn.Linear(4, 2)(x)"] = "linear:",
    ["nn.Sequential { nn.Sequential { nn.ReLU(), nn.Linear(4, 2) } }(x)"] = "linear:",
    ["nn.Linear(2)"] = "Linear: out_features",
    ["nn.ReLU().train()"] = "train:",
    ["nn.ReLU():apply(3)"] = "apply:",
    ["wick.no_grad(wick.matmul, x, x)"] = "matmul:",
    ["wick.no_grad {}"] = "no_grad:",
    ["wick.optim.SGD {}"] = "SGD:",
    ["wick.data.batches(x, { batch_size = 0 })"] = "batches:",
    ["wick.progress(true)"] = "progress:",
    ["wick.load 'absent.idx'"] = "load:",
  }

  for code, message in pairs(mistakes) do
    it("is at the user's line for " .. code, function()
      fails(assert(load(prelude .. code, "@train.lua")), "train.lua:2: " .. message)
    end)
  end

  it("is at the nearest of the user's lines", function()
    local code = prelude
      .. [[
      local Net = nn.Module:extend "Net"
      function Net:forward(input)
        return input:matmul(input)
      end
      nn.Sequential { Net() }(x)
    ]]
    assert.matches("^train%.lua:4: matmul", fails(assert(load(code, "@train.lua"))))
  end)

  it("is at the user's line inside a coroutine", function()
    local _, message = coroutine.resume(coroutine.create(load(prelude .. "x:sum(0)", "@co.lua")))
    assert.matches("^co%.lua:2: sum", message)
  end)

  for name, run in pairs { ["the host"] = support.run_host, ["stock Lua"] = support.run_stock } do
    it("passes over wick's own Lua in " .. name, function()
      local output, code = run(prelude .. "nn.Sequential { nn.Linear(4, 2) }(x)")
      assert.matches("^[%w.]+: %(command line%):2: linear: ", output)
      assert.equal(1, code)
    end)
  end

  it("does not linger into the next call", function()
    fails(function()
      wick.ones(2):sum(0)
    end, "sum")
    assert.equal(2, wick.ones(2):sum():item())
    assert.not_matches(
      "sum",
      fails(function()
        wick.ones(2):reshape(3)
      end, "reshape")
    )
  end)

  it("gives wick's spelling of a PyTorch name", function()
    fails(function()
      return wick.arange
    end, "range(")
    fails(function()
      return wick.concat
    end, "cat(")
    fails(function()
      return T(1).tolist
    end, "totable(")
    fails(function()
      return T(1).view
    end, "reshape(")
    fails(function()
      return T(1).device
    end, "backend")
    assert.is_nil(wick.no_such_name)
    assert.is_nil(T(1).no_such_name)
  end)
end)

describe("a size", function()
  it("is refused when it is negative or its bytes overflow", function()
    fails(function()
      wick.zeros(2, -1)
    end, "zeros:", "negative")
    fails(function()
      wick.zeros(1 << 62)
    end, "overflow")
    fails(function()
      wick.zeros(math.maxinteger, { dtype = "int16" })
    end, "overflow")
    fails(function()
      wick.rand(1 << 32, 1 << 32)
    end, "overflow")
    fails(function()
      wick.eye(1 << 32)
    end, "overflow")
    fails(function()
      wick.ones(1):expand(1 << 40, 1 << 40)
    end, "overflow")
    fails(function()
      wick.ones(4):reshape(4, (1 << 62) + 1)
    end, "reshape:")
    fails(function()
      wick.range(1, math.huge)
    end, "range:")
    fails(function()
      wick.range(math.mininteger, math.maxinteger)
    end, "range:")
  end)

  it("is refused when no machine could hold it", function()
    fails(function()
      wick.zeros(1 << 55)
    end, "zeros: out of memory")
    fails(function()
      return wick.ones(1):expand(1 << 55) + 1
    end, "add: out of memory")
    fails(function()
      wick.ones(1):expand(1 << 55):tobytes()
    end, "tobytes: out of memory")
    fails(function()
      wick.ones(1):expand(1 << 55):totable()
    end, "totable:", "too large")
    assert.equal(3, wick.ones(3):sum():item())
  end)
end)

describe("a refused call", function()
  local refusals = {
    "x:add_(wick.ones(4))",
    "x:add_(wick.ones(2, 3))",
    "x:add_(0.5)",
    "x:div_(2)",
    "x:copy_(wick.ones(2))",
    "x:fill_(1e30)",
    "x:floor_divide_(wick.tensor { 2, 2, 0 }:long())",
    "x:remainder_(wick.tensor { 2, 2, 0 }:long())",
    "x:add_(x:to(x.backend == 'cpu' and 'reference' or 'cpu'))",
    "x:uniform_()",
    "x[4] = 0",
    "x[{ { 2, 4 } }] = 0",
    "x[wick.tensor { 1, 2, 4 }:long()] = 0",
    "x[wick.tensor { 1, 0 }:long()] = 0",
    "x[x:gt(5)] = wick.zeros(3):long()",
    "x.requires_grad = true",
    "wick.randn(1 << 55)",
    "wick.randint(2, 1, { 3 })",
    "wick.rand(3, { dtype = 'int64' })",
    "wick.randperm(3, { requires_grad = true })",
    "wick.multinomial(wick.tensor { 1, 0 }, 2)",
    "wick.set_rng_state(wick.ones(7))",
  }

  for _, code in ipairs(refusals) do
    it("changes nothing: " .. code, function()
      local x, w = T({ 5, 7, 9 }, { dtype = "int32" }), support.leaf { 1, 1, 1 }
      local y, state = (w * x):sum(), wick.get_rng_state()
      local call = assert(load("local wick, x = ...; " .. code))
      assert.is_false((pcall(call, wick, x)))
      assert.same({ 5, 7, 9 }, x:totable())
      assert.same(state:totable(), wick.get_rng_state():totable())
      y:backward()
      assert.same({ 5, 7, 9 }, w.grad:totable())
    end)
  end

  it("leaves the settings", function()
    local function settings()
      return { wick.get_default_dtype(), wick.get_default_backend(), wick.get_num_threads() }
    end
    local before = settings()
    fails(function()
      wick.set_default_dtype "int64"
    end, "float")
    fails(function()
      wick.set_default_backend "abacus"
    end, "abacus")
    fails(function()
      wick.set_num_threads(0)
    end, "not 0")
    assert.same(before, settings())
  end)
end)
