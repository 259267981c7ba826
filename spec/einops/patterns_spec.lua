-- rearrange, reduce, rep and einops on tensors, against the plain ops that they stand for.

local einops = require "spec.support.einops"
local gradients = require "spec.support.gradients"
local inputs = require "spec.support.inputs"
local support = require "spec.support"
local wick = require "wick"

local counting = inputs.counting

-- Each case is a shape, the arguments after the tensor, and the same in plain ops on `x`.
local cases = {
  rearrange = {
    { { 2, 3 }, { "a b -> a b" }, "x" },
    { { 2, 3 }, { "a b->b a" }, "x.T" },
    { { 2, 3 }, { "  höhe  b_2 ->  b_2 höhe " }, "x.T" },
    { { 2, 3, 2 }, { "a b c -> c (a b)" }, "x:permute(3, 1, 2):flatten(2)" },
    { { 2, 3, 2 }, { "a b c -> (b a)(c)" }, "x:permute(2, 1, 3):flatten(1, 2)" },
    { { 4, 3 }, { "(a b) c -> b c a", { b = 2 } }, "x:unflatten(1, { 2, 2 }):permute(2, 3, 1)" },
    { { 6 }, { "(a b) -> (b a)", { a = 2, b = 3 } }, "x:reshape(2, 3).T:flatten()" },
    { { 1, 3, 1 }, { "1 a () -> a 1 (1 1)" }, "x:permute(2, 1, 3)" },
    { { 2, 3, 2 }, { "a ... -> ... a" }, "x:permute(2, 3, 1)" },
    { { 2, 3, 2 }, { "a .. -> (...) a" }, "x:flatten(2).T" },
    { { 2, 3, 2 }, { "... a -> (a ..)" }, "x:permute(3, 1, 2):flatten()" },
    { { 3 }, { "a .. -> (..) a" }, "x:unsqueeze(1)" },
    { {}, { "->" }, "x" },
    { {}, { ".. -> (..) 1" }, "x:reshape(1, 1)" },
  },
  reduce = {
    { { 2, 3 }, { "a b -> a", "sum" }, "x:sum(2)" },
    { { 2, 3 }, { "a b -> a ()", "mean" }, "x:mean(2, true)" },
    { { 3, 2 }, { "a b ->", "prod" }, "x:prod()" },
    { { 2, 3, 2 }, { "a b c -> c a", "min" }, "x:amin(2).T" },
    { { 3, 4 }, { "a (h 2) -> (h a)", "max" }, "x:unflatten(2, { 2, 2 }):amax(3).T:flatten()" },
    { { 6 }, { "(k h) -> h", "sum", { k = 2 } }, "x:reshape(2, 3):sum(1)" },
    { { 2, 3, 2 }, { "... c -> c", "mean" }, "x:mean { 1, 2 }" },
    { { 3 }, { "a .. -> a", "max" }, "x" },
    { { 2, 3, 2 }, { "a b c -> c 1", wick.logsumexp }, "x:logsumexp { 1, 2 }:unsqueeze(2)" },
  },
  rep = {
    { { 3 }, { "a -> n a", { n = 2 } }, "wick.stack { x, x }" },
    { { 3 }, { "a -> (2 a)" }, "wick.cat { x, x }" },
    { { 3 }, { "a -> (a 2)" }, "x:repeat_interleave(2)" },
    { { 2, 3 }, { "a b -> (2 b) (a n)", { n = 2 } }, "x.T:tile(2, 1):repeat_interleave(2, 2)" },
    { { 2, 3 }, { "... -> ... n", { n = 1 } }, "x:unsqueeze(3)" },
    { { 4 }, { "(a b) -> b 2 a", { a = 2 } }, "x:reshape(2, 1, 2).T:tile(1, 2, 1)" },
    { {}, { "-> 2 2" }, "x:tile(2, 2)" },
  },
  einops = {
    { { 2, 3, 2 }, { "a b c -> c (a b)" }, "x:permute(3, 1, 2):flatten(2)" },
    { { 2, 3, 2 }, { "sum(a b) c -> c" }, "x:sum { 1, 2 }" },
    { { 2, 3, 2 }, { "a mean(..) -> a" }, "x:mean { 2, 3 }" },
    { { 2, 3, 2 }, { "a prod(b) c -> c a" }, "x:prod(2).T" },
    { { 3, 4 }, { "a (h max(2)) -> a h" }, "x:unflatten(2, { 2, 2 }):amax(3)" },
    { { 3, 4 }, { "a (min(k) h:2) -> a h" }, "x:unflatten(2, { 2, 2 }):amin(2)" },
    { { 3, 4 }, { "a sum((b 2)) -> a" }, "x:sum(2)" },
    { { 2, 3 }, { "max(a) sum(b) ->" }, "x:sum(2):amax(1)" },
    { { 2, 3 }, { "sum(a) max(b) ->" }, "x:amax(2):sum(1)" },
    { { 2, 3, 2 }, { "max(a) sum(b) max(c) ->" }, "x:amax(3):sum(2):amax(1)" },
    { { 2, 3, 2 }, { "prod(a) b mean(c) -> b" }, "x:mean(3):prod(1)" },
    { { 2, 3 }, { "a b -> b (a repeated:2)" }, "x.T:repeat_interleave(2, 2)" },
    { { 3 }, { "a -> 2 a" }, "wick.stack { x, x }" },
    { { 3 }, { "a -> {n} a {n}", { n = 2 } }, "x:unsqueeze(2):tile(2, 1, 2)" },
    { { 6 }, { "(a {n}) -> {n} a", { n = 2 } }, "x:reshape(3, 2).T" },
    {
      { 6 },
      { "(a mean({n})) -> (a {n})", { n = 2 } },
      "x:reshape(3, 2):mean(2):repeat_interleave(2)",
    },
    { { 3, 2 }, { "sum max -> max sum" }, "x.T" },
    {
      { 3, 8 },
      { "a (b:2 sum(k) c:2) -> (c 2 b) a" },
      "x:unflatten(2, { 2, 2, 2 }):sum(3).T:tile(1, 2, 1):flatten(1, 2)",
    },
  },
}

for _, name in ipairs(inputs.keys(cases)) do
  describe(name, function()
    for _, case in ipairs(cases[name]) do
      local shape, arguments, plain = table.unpack(case)
      it(("'%s' is %s"):format(arguments[1], plain), function()
        local expected =
          assert(load("local x = ...; return " .. plain, plain, "t", { wick = wick }))
        einops.assert_same_function(expected, function(x)
          return x[name](x, table.unpack(arguments))
        end, { shape }, arguments[1])
      end)
    end
  end)
end

describe("a pattern", function()
  it("splits and merges with the last axis of a group running fastest", function()
    local x = counting(6)
    assert.same({ { 1, 2, 3 }, { 4, 5, 6 } }, x:rearrange("(a b) -> a b", { a = 2 }):totable())
    assert.same({ 1, 4, 2, 5, 3, 6 }, x:rearrange("(a b) -> (b a)", { a = 2 }):totable())
    assert.same({ 3, 7, 11 }, x:reduce("(a 2) -> a", "sum"):totable())
    assert.same({ 5, 7, 9 }, x:einops("(sum(2) a) -> a"):totable())
  end)

  it("keeps the dtype, and moves any", function()
    wick.manual_seed(1)
    for _, dtype in ipairs(inputs.dtypes) do
      local x = inputs.random({ 2, 3 }, dtype)
      inputs.assert_match(x.T:flatten(), x:rearrange "a b -> (b a)", 0, dtype)
      inputs.assert_match(wick.cat { x, x }, x:rep "a b -> (2 a) b", 0, dtype)
    end
  end)

  it("stacks a list first, and sends each tensor its gradient", function()
    local shapes = { { 2, 3 }, { 2, 3 } }
    einops.assert_same_function(function(a, b)
      return wick.cat({ a, b }, 2)
    end, function(...)
      return wick.rearrange({ ... }, "n a b -> a (n b)")
    end, shapes, "rearrange")
    einops.assert_same_function(wick.add, function(...)
      return wick.reduce({ ... }, "n .. -> ..", wick.sum)
    end, shapes, "reduce")
    assert.same({ 1, 3, 2 }, wick.rep({ counting(3) }, "n a -> n a 2").shape)
    assert.same({ 2, 4, 6 }, wick.einops({ counting(3), counting(3) }, "sum(n) a -> a"):totable())
  end)

  it("takes its arguments by name", function()
    local options = { pattern = "(a b) -> a", reduction = "max", sizes = { a = 2 } }
    assert.same({ 3, 6 }, counting(6):reduce(options):totable())
  end)

  it("gives a new tensor even if it changes nothing", function()
    local x = counting(2, 3)
    x:rearrange("a b -> a b"):free()
    assert.equal(21, x:sum():item())
  end)

  it("repeats no times for a size of 0, with a gradient of zeros", function()
    assert.same({ 0, 2 }, counting(2):rep("a -> n a", { n = 0 }).shape)
    gradients.assert_equal({ { 0, 0 } }, function(x)
      return x:einops "a -> (a n:0)"
    end, { { 1, 2 } })
  end)

  it("splits an empty dimension", function()
    assert.same({ 2, 0 }, wick.zeros(0):rearrange("(a b) -> b a", { b = 2 }).shape)
  end)
end)

describe("a reduction", function()
  it("shares the gradient of max evenly among ties on all its axes", function()
    local expected = { { { 1 / 3, 1 / 3 }, { 0, 1 / 3 } } }
    gradients.assert_equal(expected, function(x)
      return x:reduce("a b ->", "max")
    end, { { { 5, 5 }, { 1, 5 } } })
    gradients.assert_equal(expected, function(x)
      return x:einops "max(a) max(b) ->"
    end, { { { 5, 5 }, { 1, 5 } } })
  end)

  it("has the gradient of prod at zeros", function()
    gradients.assert_equal({ { 0, 6, 0, 0, 0, 0 } }, function(x)
      return x:reduce("(a 3) -> a", "prod")
    end, { { 2, 0, 3, 0, 0, 4 } })
  end)

  it("of nothing is 0, 1, NaN or an error", function()
    local x = wick.zeros(1, 0)
    support.assert_close({ 0 }, x:reduce("a b -> a", "sum"))
    support.assert_close({ 1 }, x:reduce("a b -> a", "prod"))
    support.assert_close({ 0 / 0 }, x:reduce("a b -> a", "mean"))
    support.assert_fails(function()
      x:reduce("a b -> a", "max")
    end, "reduce", "empty")
  end)

  it("by any and all gives booleans", function()
    local x = wick.tensor { { 0, 0 }, { 0, 2 }, { 0 / 0, -1 } }
    assert.same({ false, true, true }, x:reduce("a b -> a", "any"):totable())
    assert.same({ false, false, true }, x:einops("a all(b) -> a"):totable())
  end)

  it("that is a function gets the split tensor and the dimensions", function()
    local seen
    local y = counting(2, 6):reduce("a (b 2) -> b", function(x, dims)
      seen = { x.shape, dims }
      return x:sum(dims)
    end)
    assert.same({ { 2, 3, 2 }, { 1, 3 } }, seen)
    assert.same({ 18, 26, 34 }, y:totable())
  end)

  it("that is a function must drop those dimensions", function()
    support.assert_fails(function()
      counting(2, 6):reduce("a b -> a", function(x, dims)
        return x:sum(dims, true)
      end)
    end, "reduce", "must give shape [2], not [2, 1]")
  end)
end)
