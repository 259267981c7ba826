-- The cache of plans: it never takes one request for another, and it stays small.

local inputs = require "spec.support.inputs"
local process = require "spec.support.process"
local support = require "spec.support"
local wick = require "wick"

local counting = inputs.counting

describe("the cache of plans", function()
  it("tells functions and reductions apart", function()
    local x = counting(2, 2)
    for _ = 1, 2 do
      assert.same({ 3, 7 }, x:reduce("a b -> a", "sum"):totable())
      assert.same({ 2, 4 }, x:reduce("a b -> a", "max"):totable())
      assert.same({ 2, 12 }, x:reduce("a b -> a", wick.prod):totable())
      assert.same({ 3, 7 }, wick.einsum("a b -> a", x):totable())
      for _, name in ipairs { "rearrange", "rep", "einops" } do
        support.assert_fails(function()
          wick[name](x, "a b -> a")
        end, "not on the right")
      end
    end
  end)

  it("tells sizes apart by name and by value, even in one table", function()
    local x, sizes = counting(12), { a = 2 }
    assert.same({ 2, 6 }, x:rearrange("(a b) -> a b", sizes).shape)
    sizes.a = 3
    assert.same({ 3, 4 }, x:rearrange("(a b) -> a b", sizes).shape)
    assert.same({ 4, 3 }, x:rearrange("(a b) -> a b", { b = 3 }).shape)
    support.assert_fails(function()
      x:rearrange "(a b) -> a b"
    end, "unknown")
  end)

  it("tells apart operands that share out the same extents differently", function()
    local ones = wick.ones
    assert.same({ 2, 2 }, wick.einsum("...,...", ones(2, 1), ones(2)).shape)
    assert.same({ 1, 2 }, wick.einsum("...,...", ones(2), ones(1, 2)).shape)
    assert.same({ 2, 1, 2 }, wick.einsum("...,...", ones {}, ones(2, 1, 2)).shape)
  end)

  it("tells apart patterns of any length that differ only at their end", function()
    local x = counting(2, 3)
    for _, lengths in ipairs { { 0, 17 }, { 4030, 4086 } } do
      for length = lengths[1], lengths[2] do
        local start = (" "):rep(length) .. "a b -> "
        assert.same({ 2, 3 }, x:rearrange(start .. "a b").shape)
        assert.same({ 3, 2 }, x:rearrange(start .. "b a").shape)
      end
    end
  end)

  it("serves any dtype, backend and layout from one plan", function()
    for _, backend in ipairs { "cpu", "reference" } do
      for _, dtype in ipairs { "float32", "int32" } do
        for _, layout in ipairs(inputs.keys(inputs.layouts)) do
          local x = inputs.layouts[layout](counting(2, 3, 4):to(dtype):to(backend))
          local y = wick.einsum("ijk,ljk->il", x, x)
          assert.equal(backend, y.backend)
          inputs.assert_match(x:flatten(2):matmul(x:flatten(2).T), y, 0, layout)
        end
      end
    end
  end)

  it("stays right while plans are pushed out", function()
    local wrong = {}
    for _ = 1, 2 do
      for n = 1, 1500 do
        local x = wick.zeros(0, n)
        if #x:rearrange "a b -> b 1 a" ~= n or #wick.einsum("ab->ba", x) ~= n then
          wrong[#wrong + 1] = n
        end
      end
    end
    assert.same({}, wrong)
  end)

  it("does not grow with the number of shapes #unsanitized", function()
    -- Keeping every plan would take over 50 MB.
    local code = [[
      local function resident_after(first, last)
        for n = first, last do
          local x <close> = wick.zeros(0, n)
          x:rearrange("a b -> b a"):free()
          wick.einsum("ab->ba", x):free()
        end
        collectgarbage()
        local status <close> = assert(io.open "/proc/self/status")
        return tonumber(status:read("a"):match "VmRSS:%s*(%d+) kB")
      end
      return resident_after(1, 5000), resident_after(5001, 45000)
    ]]
    local early, late = process.evaluate(code)
    assert.is_true(late - early < 8000, ("grew from %d kB to %d kB"):format(early, late))
  end)
end)
