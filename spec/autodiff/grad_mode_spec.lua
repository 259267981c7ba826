local support = require "spec.support"
local wick = require "wick"

local fails = support.assert_fails

local function records()
  return (support.leaf(1) * 2).requires_grad
end

describe("no_grad", function()
  it("runs a function on its arguments without recording, and gives its results", function()
    local results = table.pack(wick.no_grad(function(...)
      return records(), ...
    end, 1, nil))
    assert.same({ false, 1, n = 3 }, results)
    assert.is_true(records())
  end)

  it("runs a module", function()
    assert.is_false(wick.no_grad(wick.nn.Linear(1, 1), wick.ones(1)).requires_grad)
  end)

  it("covers the block of a <close> variable", function()
    do
      local _ <close> = wick.no_grad()
      assert.same({ false, false }, { records(), wick.is_grad_enabled() })
    end
    assert.same({ true, true }, { records(), wick.is_grad_enabled() })
  end)

  it("nests, also with enable_grad", function()
    local _ <close> = wick.no_grad()
    wick.no_grad(records)
    assert.is_false(records())
    assert.is_true(wick.enable_grad(records))
    assert.is_false(records())
  end)

  it("ends with an error, which passes unchanged", function()
    local problem = {}
    assert.equal(problem, select(2, pcall(wick.no_grad, error, problem)))
    assert.is_true(records())
  end)

  it("refuses what cannot be called, and leaves the mode", function()
    fails(function()
      wick.no_grad(nil)
    end, "no_grad:", "nil")
    fails(function()
      wick.no_grad(wick.ones(1))
    end, "no_grad:", "a tensor")
    assert.is_true(records())
  end)

  it("belongs to its coroutine, which may yield", function()
    local resume = coroutine.wrap(function()
      return wick.no_grad(function()
        return coroutine.yield(records()), records()
      end)
    end)
    assert.is_false(resume())
    assert.is_true(records())
    assert.same({ "back", false }, { resume "back" })
  end)

  it("does not reach a coroutine that is resumed inside it", function()
    local _ <close> = wick.no_grad()
    assert.is_true(coroutine.wrap(records)())
    assert.is_false(records())
  end)

  it("is not disturbed by a coroutine that fails or is closed", function()
    local suspended, failed = coroutine.create(wick.no_grad), coroutine.create(wick.no_grad)
    coroutine.resume(suspended, coroutine.yield)
    coroutine.resume(failed, error)
    assert.is_true(records())
    local _ <close> = wick.no_grad()
    coroutine.close(suspended)
    coroutine.close(failed)
    assert.is_false(records())
  end)

  it("leaves leaves as they are, and lets earlier graphs run backward", function()
    local x = support.leaf(3)
    local y = x * x
    local _ <close> = wick.no_grad()
    y:backward()
    assert.same({ true, 6 }, { x.requires_grad, x.grad:item() })
    assert.is_false(records())
  end)

  it("gives way to create_graph for the length of the pass", function()
    local x = support.leaf(3)
    local y = x * x
    local _ <close> = wick.no_grad()
    assert.is_true(wick.autograd.grad(y, x, { create_graph = true })[1].requires_grad)
    assert.is_false(records())
  end)
end)
