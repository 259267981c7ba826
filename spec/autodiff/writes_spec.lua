local support = require "spec.support"
local wick = require "wick"

local P, T, fails = support.leaf, wick.tensor, support.assert_fails

local writes = {
  "t:add_(s)",
  "t:clamp_(s)",
  "t:copy_(s)",
  "t:fill_(s[1])",
  "t:masked_fill_(t:gt(0), s[1])",
  "t[1] = s[1]",
  "t[{ { 1, 2 } }] = s",
  "t[t:gt(0)] = s",
  "t[require 'wick'.tensor { 2, 1 }:long()] = s",
}

for _, code in ipairs(writes) do
  local write = assert(load("local t, s = ...; " .. code))

  describe("the write " .. code, function()
    it("is refused while its target or source needs a gradient", function()
      for _, pair in ipairs {
        { P { 1, 2 }, T { 3, 4 } },
        { P { 1, 2 } * 1, T { 3, 4 } },
        { T { 1, 2 }, P { 3, 4 } },
      } do
        fails(function()
          write(pair[1], pair[2])
        end, "no_grad", "stack", "scatter")
        assert.same({ 1, 2 }, pair[1]:totable())
      end
    end)

    it("works inside no_grad", function()
      local leaf, plain = P { 1, 2 }, T { 1, 2 }
      wick.no_grad(write, leaf, P { 3, 4 })
      write(plain, T { 3, 4 })
      assert.same(plain:totable(), leaf:totable())
      assert.are_not.same({ 1, 2 }, leaf:totable())
      assert.is_true(leaf.requires_grad and leaf.is_leaf)
    end)

    it("fails a backward pass that needs the old value", function()
      local c = T { 1, 2 }
      local y = (P { 1, 1 } * c):sum()
      write(c, T { 3, 4 })
      fails(function()
        y:backward()
      end, "mul", "modified in place")
    end)
  end)
end

describe("a saved value", function()
  it("is watched through views and detach", function()
    for _, write in ipairs {
      function(c)
        c.T[1]:zero_()
      end,
      function(c)
        c:detach():reshape(4):uniform_()
      end,
    } do
      local c = wick.ones(2, 2)
      local y = (P { 1, 1 } * c):sum()
      write(c)
      fails(function()
        y:backward()
      end, "mul")
    end
  end)

  it("may be a result, or an index", function()
    local y = P({ 1 }):exp()
    y:detach():zero_()
    fails(function()
      y:backward()
    end, "exp")
    local index = T({ 1 }):long()
    y = P({ 1, 2 })[index]
    index:fill_(99)
    fails(function()
      y:backward()
    end, "index", "modified in place")
  end)

  it("is watched across an optimizer's step", function()
    local w = P { 1 }
    local y = w * w
    y:backward { retain_graph = true }
    wick.optim.SGD({ w }, 0.1):step()
    fails(function()
      y:backward()
    end, "mul")
  end)

  it("that was written leaves every gradient as it was", function()
    local a, b, c = P(1), P(1), T(2)
    local y = a * c + b
    c:zero_()
    fails(function()
      y:backward()
    end, "mul")
    assert.is_nil(a.grad)
    assert.is_nil(b.grad)
  end)

  it("is kept only where a gradient needs it", function()
    local x, added, c = P { 1 }, T { 5 }, T { 2 }
    local y = x * c + added
    added:zero_()
    x:detach():zero_()
    y:backward()
    assert.equal(2, x.grad:item())
  end)
end)

describe("a write", function()
  it("gives its target", function()
    local x = T { 1 }
    assert.is_true(x:add_(1):mul_(3) == x)
    assert.equal(6, x:item())
  end)

  it("names the cause on a broadcast view", function()
    local view = T({ 1 }):expand(3)
    fails(function()
      view:add_(1)
    end, "add_:", "broadcast", "clone()")
    fails(function()
      view[{ {} }] = 0
    end, "broadcast")
    fails(function()
      view[T { true, false, false }] = 0
    end, "broadcast")
  end)

  local overlaps = {
    ["shifted forward"] = function(x)
      return x[{ { 2, -1 } }], x[{ { 1, -2 } }]
    end,
    ["shifted back"] = function(x)
      return x[{ { 1, -2 } }], x[{ { 2, -1 } }]
    end,
    transposed = function(x)
      return x, x.T
    end,
    ["one row, broadcast"] = function(x)
      return x, x[1]
    end,
    ["one element"] = function(x)
      return x, x[{ 1, 2 }]
    end,
    ["the same"] = function(x)
      return x, x
    end,
  }

  for _, backend in ipairs { "cpu", "reference" } do
    local function square()
      return wick.range(1, 40 * 40, { backend = backend }):reshape(40, 40)
    end

    for name, views in pairs(overlaps) do
      it(("from an overlap (%s) acts out of place on %s"):format(name, backend), function()
        local target, source = views(square())
        local sum = target + source
        assert.is_true(target:add_(source):equal(sum))
        target, source = views(square())
        local copy = source:expand(target.shape):clone()
        assert.is_true(target:copy_(source):equal(copy))
      end)
    end

    it("through an index acts out of place on " .. backend, function()
      local x = T({ 2, 3, 1 }, { dtype = "int64", backend = backend })
      x[x] = x
      assert.same({ 1, 2, 3 }, x:totable())
    end)
  end
end)
