-- Einops on objects that are not tensors, and the calls that they get.

local inputs = require "spec.support.inputs"
local support = require "spec.support"
local wick = require "wick"

local counting = inputs.counting

local PLAIN = { "reshape", "permute", "reduce_axes", "add_axes" }
local FUSING = { "permute_and_compose", table.unpack(PLAIN) }

--- An object around a tensor, with those methods, each of which adds its call to `calls`.
local function recorder(tensor, methods, calls)
  local object = { shape = tensor.shape, tensor = tensor }
  for _, method in ipairs(methods) do
    object[method] = function(self, ...)
      assert.equal(object, self)
      calls[#calls + 1] = { method, ... }
      return recorder(tensor[method](tensor, ...), methods, calls)
    end
  end
  return object
end

--- The calls that a function makes. It must give what it gives for a tensor.
local function calls_of(methods, name, shape, ...)
  local x, calls = counting(table.unpack(shape)), {}
  local result = wick[name](recorder(x, methods, calls), ...)
  inputs.assert_match(wick[name](x, ...), result.tensor, 0)
  return calls
end

describe("the calls on an object", function()
  -- Each is a pattern, a shape, the calls, and those without the fused method if they differ.
  for _, case in ipairs {
    {
      "a b c -> c (a b)",
      { 2, 3, 4 },
      { { "permute_and_compose", { 3, 1, 2 }, { 4, 6 }, { 1, 2 } } },
      { { "permute", { 3, 1, 2 } }, { "reshape", { 4, 6 } } },
    },
    { "a b -> b a", { 2, 3 }, { { "permute", { 2, 1 } } } },
    {
      "a b sum(r) c -> c (a b)",
      { 2, 3, 5, 4 },
      {
        { "reduce_axes", { { 3, "sum" } } },
        { "permute_and_compose", { 3, 1, 2 }, { 4, 6 }, { 1, 2 } },
      },
      { { "reduce_axes", { { 3, "sum" } } }, { "permute", { 3, 1, 2 } }, { "reshape", { 4, 6 } } },
    },
    {
      "a b -> b (a repeated:2)",
      { 2, 3 },
      { { "permute", { 2, 1 } }, { "add_axes", 3, { { 3, 2 } } }, { "reshape", { 3, 4 } } },
    },
    {
      "a b .. -> b (..) a",
      { 2, 3 },
      { { "permute_and_compose", { 2, 1 }, { 3, 1, 2 }, { 1, 0, 1 } } },
      { { "permute", { 2, 1 } }, { "reshape", { 3, 1, 2 } } },
    },
    { "a b -> a b", { 2, 3 }, {} },
    { "(a b:2) -> (a b)", { 6 }, {} },
    { "(a b:2) c -> a (b c)", { 6, 4 }, { { "reshape", { 3, 8 } } } },
    { "a -> 2 a n:4", { 3 }, { { "add_axes", 3, { { 1, 2 }, { 3, 4 } } } } },
    { "max(a) b sum(c) -> b", { 2, 3, 4 }, { { "reduce_axes", { { 1, "max" }, { 3, "sum" } } } } },
    {
      "(a mean(2)) b -> (b 2) a",
      { 6, 4 },
      {
        { "reshape", { 3, 2, 4 } },
        { "reduce_axes", { { 2, "mean" } } },
        { "permute", { 2, 1 } },
        { "add_axes", 3, { { 2, 2 } } },
        { "reshape", { 8, 3 } },
      },
    },
  } do
    local pattern, shape, fused, plain = table.unpack(case)
    it(("are the fewest for '%s'"):format(pattern), function()
      assert.same(fused, calls_of(FUSING, "einops", shape, pattern))
      assert.same(plain or fused, calls_of(PLAIN, "einops", shape, pattern))
    end)
  end

  it("are the same from rearrange, reduce and rep", function()
    local function assert_like(pattern, name, ...)
      local shape = { 2, 3, 4 }
      assert.same(calls_of(FUSING, "einops", shape, pattern), calls_of(FUSING, name, shape, ...))
    end
    assert_like("a b c -> c (a b)", "rearrange", "a b c -> c (a b)")
    assert_like("a min(b) (c d:2) -> (d a) c", "reduce", "a b (c d) -> (d a) c", "min", { d = 2 })
    assert_like("a b c -> c (a n:2) b", "rep", "a b c -> c (a n) b", { n = 2 })
  end)

  it("get arguments that the object may spoil", function()
    local seen = {}
    local object = { shape = { 2, 3 } }
    function object:permute(dims)
      seen[#seen + 1] = table.concat(dims, " ")
      dims[1] = 99
      return self
    end
    wick.rearrange(object, "a b -> b a")
    wick.rearrange(object, "a b -> b a")
    assert.same({ "2 1", "2 1" }, seen)
  end)

  it("are none if the pattern is refused", function()
    local calls = {}
    support.assert_fails(function()
      wick.einops(recorder(counting(2, 3), FUSING, calls), "sum(a) b -> b c")
    end, "objects_spec.lua:", "einops: axis 'c'", "for shape [2, 3]")
    assert.same({}, calls)
  end)

  it("stop at an error of the fused method, which reaches the caller as it is", function()
    local calls, fault = {}, {}
    local object = recorder(counting(2, 3, 4), PLAIN, calls)
    function object.permute_and_compose()
      calls[#calls + 1] = "failed"
      error(fault)
    end
    local ok, raised = pcall(wick.rearrange, object, "a b c -> c (a b)")
    assert.is_false(ok)
    assert.equal(fault, raised)
    assert.same({ "failed" }, calls)
  end)
end)

describe("an object", function()
  it("may change its type, and gain or lose the fused method", function()
    local function second_calls(first, second)
      local x, calls = counting(2, 3, 4), {}
      local object = recorder(x, first, {})
      function object.reduce_axes(_, axes)
        return recorder(x:reduce_axes(axes), second, calls)
      end
      wick.einops(object, "a sum(b) c -> (c a)")
      return calls
    end
    assert.same({ { "permute", { 2, 1 } }, { "reshape", { 8 } } }, second_calls(FUSING, PLAIN))
    assert.same({ { "permute_and_compose", { 2, 1 }, { 8 }, { 2 } } }, second_calls(PLAIN, FUSING))
  end)

  it("may turn into a tensor, which keeps its gradient", function()
    local x = support.leaf { 1, 2, 3, 4 }
    local object = { shape = { 4 } }
    function object.reshape(_, shape)
      return x:reshape(shape)
    end
    local y = wick.einops(object, "(a max(2)) -> (2 a)")
    assert.same({ 2, 4, 2, 4 }, y:totable())
    y:sum():backward()
    assert.same({ 0, 2, 0, 2 }, x.grad:totable())
  end)

  it("may have its shape and methods from a metatable, or be a userdata", function()
    local userdata = assert(io.tmpfile())
    userdata:close()
    for _, object in ipairs { { counting(5) }, userdata } do
      local members = { shape = { 2, 3 } }
      function members.permute(self, dims)
        return { self, dims }
      end
      debug.setmetatable(object, { __index = members })
      local result = wick.rearrange(object, "a b -> b a")
      assert.equal(object, result[1])
      assert.same({ 2, 1 }, result[2])
      assert.same({ a = 2, b = 3 }, wick.parse_shape(object, "a b"))
    end
  end)

  it("may yield in its methods, while other patterns run", function()
    local object = { shape = { 2, 3 } }
    function object:permute(dims)
      coroutine.yield(dims)
      return self
    end
    function object.reshape(_, shape)
      return coroutine.yield(shape)
    end
    local resume = coroutine.wrap(wick.rearrange)
    assert.same({ 2, 1 }, resume(object, "a b -> (b a)"))
    for n = 1, 2000 do
      wick.rearrange({ shape = { n } }, "a -> a")
    end
    assert.same({ 6 }, resume())
    assert.equal("done", resume "done")
  end)

  it("goes to a reduction that is a function, which may yield", function()
    local object = { shape = { 2, 3 } }
    local resume = coroutine.wrap(wick.reduce)
    local given, dims = resume(object, "a b -> a", coroutine.yield)
    assert.equal(object, given)
    assert.same({ 2 }, dims)
    assert.equal("done", resume "done")
  end)

  for text, object in pairs {
    ["an object with a shape, not 5"] = 5,
    ["shape must be a list of integers"] = { shape = "2x3" },
    ["must be made of integers"] = { shape = { 2, 2.5 } },
    ["negative"] = { shape = { 2, -1 } },
    ["method 'permute'"] = { shape = { 2, 3 } },
    ["have a method 'permute'"] = { shape = { 2, 3 }, permute = 5 },
    ["'permute' returned nothing"] = { shape = { 2, 3 }, permute = function() end },
  } do
    it("is refused at the caller's line: " .. text, function()
      support.assert_fails(function()
        wick.rearrange(object, "a b -> b a")
      end, "objects_spec.lua:", "rearrange: ", text)
    end)
  end
end)
