local process = require "spec.support.process"
local support = require "spec.support"
local wick = require "wick"

local T, fails = wick.tensor, support.assert_fails

describe("require", function()
  local submodules = { "nn", "nn.functional", "optim", "data", "autograd", "progress" }

  for name, run in pairs { ["the host"] = support.run_host, ["stock Lua"] = support.run_stock } do
    it("neither sets nor misses a global in " .. name, function()
      local output = run [[
        local function refuse(_, key) error("global " .. key) end
        setmetatable(_G, { __index = refuse, __newindex = refuse })
        local wick = require "wick"
        local _ = wick.nn, wick.optim, wick.data, wick.autograd, wick.progress, wick.load
        io.write(#tostring(wick.ones(2)) > 0 and "clean" or "")
      ]]
      assert.equal("clean", output)
    end)
  end

  it("loads a submodule on first use", function()
    local before, after = process.evaluate [[
      return package.loaded["wick.nn"] ~= nil, wick.nn == package.loaded["wick.nn"]
    ]]
    assert.same({ false, true }, { before, after })
  end)

  for _, name in ipairs(submodules) do
    it(("takes wick.%s before wick itself"):format(name), function()
      local code = ('local m = require "wick.%s"; print(m == require "wick".%s)'):format(name, name)
      assert.equal("true\n", (support.run_stock(code)))
    end)
  end

  it("keeps earlier tensors usable when wick is loaded again", function()
    local output = support.run_stock [[
      local old = require "wick".ones(2)
      package.loaded.wick, package.loaded["wick.core"] = nil, nil
      collectgarbage()
      print((require "wick".ones(2) + old):sum():item())
    ]]
    assert.equal("4.0\n", output)
  end)

  it("lets stock Lua exit after threads have worked", function()
    local code = "local w = require 'wick'; w.set_num_threads(4); w.ones(1 << 20):exp()"
    for _ = 1, 5 do
      assert.same({ "", 0 }, { support.run_stock(code) })
    end
  end)
end)

describe("backends", function()
  it("are listed", function()
    assert.same({ "cpu", "reference" }, { table.unpack(wick.backends(), 1, 2) })
  end)

  it("exchange tensors through to(), and gradients flow back", function()
    local x = T({ { 1, 2 }, { 3, 4 } }, { backend = "cpu", requires_grad = true })
    local moved = x.T:to "reference"
    assert.same({ "reference", { { 1, 3 }, { 2, 4 } } }, { moved.backend, moved:totable() })
    assert.is_false(moved:shares_storage(x))
    moved:square():sum():backward()
    assert.same({ "cpu", { { 2, 4 }, { 6, 8 } } }, { x.grad.backend, x.grad:totable() })
    assert.is_true(x:to "cpu" == x)
  end)

  it("do not mix in one op", function()
    local a, b = wick.ones(2, { backend = "cpu" }), wick.ones(2, { backend = "reference" })
    for _, mix in ipairs {
      function()
        return a + b
      end,
      function()
        return a + b:sum()
      end,
      function()
        return a:matmul(b)
      end,
      function()
        return wick.cat { a, b }
      end,
      function()
        return a[b:long()]
      end,
      function()
        return a[b:bool()]
      end,
      function()
        return a:gt(0):where(a, b)
      end,
    } do
      fails(mix, "'cpu'", "'reference'", "to()")
    end
  end)

  it("take numbers and lists wherever the tensor is", function()
    local x = T({ 1, 2 }, { backend = "reference" })
    for _, result in ipairs { 1 - x, x:index_select(1, { 2 }), x:zeros_like() } do
      assert.equal("reference", result.backend)
    end
  end)

  it("refuse an unknown name", function()
    fails(function()
      T(1):to "abacus"
    end, "to:", "abacus")
    fails(function()
      wick.ones(1, { backend = "abacus" })
    end, "abacus", "cpu, reference")
  end)

  it("have a default that can be set", function()
    local earlier = wick.get_default_backend()
    finally(function()
      wick.set_default_backend(earlier)
    end)
    wick.set_default_backend "reference"
    assert.same({ "reference", "reference" }, { T(1).backend, wick.randn(1).backend })
  end)

  it("follow WICK_BACKEND", function()
    local code = "return wick.ones(1).backend"
    assert.equal("reference", process.evaluate(code, "WICK_BACKEND=reference"))
    assert.equal("cpu", process.evaluate(code, "WICK_BACKEND="))
  end)

  it("follow WICK_ISA as a cap, with the same results", function()
    local ranks = { baseline = 1, avx2 = 2, avx512 = 3 }
    for cap, rank in pairs(ranks) do
      local code = [[
        return require "wick.core".private.instruction_set(), (wick.range(1, 100) * 2):sum():item()
      ]]
      local chosen, sum = process.evaluate(code, "WICK_ISA=" .. cap)
      assert.is_true(ranks[chosen] <= rank, cap)
      assert.equal(10100, sum)
    end
  end)

  it("refuse an unknown value of either variable, each time", function()
    local code = "pcall(require, 'wick'); collectgarbage(); require 'wick'"
    for variable, hint in pairs { WICK_BACKEND = "reference", WICK_ISA = "avx2" } do
      for _, run in ipairs { support.run_host, support.run_stock } do
        local output, status = run(code, variable .. "=abacus")
        assert.matches(variable .. "[^\n]*" .. hint, output)
        assert.equal(1, status)
      end
    end
  end)
end)

describe("a seed", function()
  it("gives the same draws in every run and at any thread count", function()
    local code = [[
      wick.set_num_threads(%d)
      wick.manual_seed(7)
      return wick.randn(300000):get(-1), wick.randperm(1000):get(1)
    ]]
    assert.same({ process.evaluate(code:format(1)) }, { process.evaluate(code:format(3)) })
  end)
end)
