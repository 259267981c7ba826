-- pack, unpack and parse_shape.

local einops = require "spec.support.einops"
local gradients = require "spec.support.gradients"
local inputs = require "spec.support.inputs"
local support = require "spec.support"
local wick = require "wick"

local counting = inputs.counting

describe("pack", function()
  it("flattens the axes of the * and joins along them", function()
    einops.assert_same_function(function(a, b, c)
      return wick.cat({ a:unsqueeze(2), b:flatten(2, 3), c }, 2)
    end, function(...)
      return (wick.pack({ ... }, "a * c"))
    end, { { 2, 2 }, { 2, 3, 2, 2 }, { 2, 1, 2 } }, "pack")
  end)

  it("also gives the shapes that the * stood for", function()
    local packed, shapes = wick.pack({ counting(), counting(2, 2), counting(0) }, "*")
    assert.same({ 1, 1, 2, 3, 4 }, packed:totable())
    assert.same({ {}, { 2, 2 }, { 0 } }, shapes)
  end)

  it("packs where another axis is empty", function()
    assert.same({ 0, 7 }, wick.pack({ wick.zeros(0), wick.zeros(0, 2, 3) }, "a *").shape)
  end)

  it("refuses an empty list", function()
    support.assert_fails(function()
      wick.pack({}, "*")
    end, "pack", "at least one")
  end)
end)

describe("unpack", function()
  it("splits and restores the axes of the *", function()
    einops.assert_same_function(function(x)
      return gradients.joined { x[{ {}, 1 }], x[{ {}, { 2, 5 } }], x[{ {}, 6 }] }
    end, function(x)
      return gradients.joined(x:unpack({ {}, { 2, 2 }, { 1 } }, "a * c"))
    end, { { 3, 6, 2 } }, "unpack")
  end)

  it("undoes pack", function()
    local parts = { counting(2), counting(3, 4, 2), counting(0, 2), counting(1, 2) }
    local packed, shapes = wick.pack(parts, "* c")
    local restored = wick.unpack(packed, shapes, "* c")
    assert.equal(#parts, #restored)
    for i, part in ipairs(parts) do
      inputs.assert_match(part, restored[i], 0)
    end
  end)

  it("gives what is left to a -1", function()
    local parts = wick.unpack(counting(7), { { 2 }, { -1, 2 }, {} }, "*")
    assert.same({ { 3, 4 }, { 5, 6 } }, parts[2]:totable())
    assert.equal(7, parts[3]:totable())
  end)

  it("sends zeros for the parts that are not used", function()
    gradients.assert_equal({ { 0, 1, 1, 0 } }, function(x)
      return x:unpack({ {}, { 2 }, {} }, "*")[2]
    end, { { 1, 2, 3, 4 } })
  end)

  it("refuses shapes that are no shapes", function()
    for text, shapes in pairs {
      ["must be a list"] = { 2, 2 },
      ["negative"] = { { -2 } },
      ["only one size"] = { { -1, -1 } },
      ["[-1, 3]"] = { { -1, 3 } },
    } do
      support.assert_fails(function()
        wick.unpack(counting(4), shapes, "*")
      end, "unpack", text)
    end
  end)
end)

describe("parse_shape", function()
  it("gives the size of each name", function()
    assert.same({ b = 2, h = 0, w = 5 }, wick.zeros(2, 0, 5):parse_shape "b h w")
    assert.same({}, wick.zeros({}):parse_shape "")
  end)

  it("skips _, numbers and an ellipsis", function()
    local x = wick.zeros(2, 1, 3, 5)
    assert.same({ h = 3 }, x:parse_shape "_ _ h _")
    assert.same({ w = 5 }, x:parse_shape "2 1 3 w")
    assert.same({ b = 2, w = 5 }, x:parse_shape "b ... w")
    assert.same({ b = 2, h = 3, w = 5 }, x:parse_shape "b () .. h w")
  end)

  it("gives sizes that the other functions take", function()
    local x = counting(2, 3)
    inputs.assert_match(x, x:flatten():rearrange("(a b) -> a b", x:parse_shape "a b"), 0)
  end)
end)
