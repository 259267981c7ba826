local support = require "spec.support"
local wick = require "wick"

local assert_close, assert_fails, leaf = support.assert_close, support.assert_fails, support.leaf
local nn = wick.nn

describe("a leaf", function()
  it("gets the gradient of a graph from before it was frozen and thawed", function()
    local x = leaf { 1, 2 }
    local y = (x * x):sum()
    x:requires_grad_(false):requires_grad_(true)
    local total = y + x:sum()
    total:backward()
    assert_close({ 3, 5 }, x.grad)
  end)

  it("gets no gradient while it is frozen", function()
    local x, w = leaf { 1, 2 }, leaf { 3, 4 }
    local y = (x * w):sum()
    x.requires_grad = false
    y:backward()
    assert.is_nil(x.grad)
    assert_close({ 1, 2 }, w.grad)
  end)

  it("gets the gradient of a graph from before its module moved", function()
    local layer = nn.Linear(2, 1)
    local y = layer(wick.tensor { 3, 4 }):sum()
    layer:to("float64"):to "reference"
    y:backward()
    assert.same({ "float64", "reference" }, { layer.weight.grad.dtype, layer.weight.grad.backend })
    assert_close({ { 3, 4 } }, layer.weight.grad)
  end)

  it("is one parameter under all of its handles", function()
    local w = leaf { 1, 2 }
    local optimizer = wick.optim.SGD({ w, w:float() }, { lr = 1 })
    w:sum():backward()
    optimizer:step()
    assert_close({ 0, 1 }, w)

    local module = nn.Module()
    module.first = nn.Parameter(wick.ones(1)):contiguous()
    module.second = module.first:float()
    assert.equal(1, #module:parameters())
    assert.truthy(module:state_dict().second)
  end)

  it("is no parameter for being a buffer, which may be replaced", function()
    local module = nn.Module()
    module:register_buffer("total", leaf(1))
    module:register_buffer("total", leaf(2))
    assert.same({ 0, 2 }, { #module:parameters(), module.total:item() })
  end)
end)

describe("a refused call", function()
  it("for an unused part of a split keeps the graph", function()
    local x = leaf { 1, 2 }
    local parts = x:split(1)
    local y = (parts[2] * parts[2]):sum()
    assert_fails(function()
      wick.autograd.grad(y, parts[1])
    end, "do not depend on input 1")
    y:backward()
    assert_close({ 0, 4 }, x.grad)
  end)

  it("to load a broadcast buffer keeps the parameters", function()
    local layer = nn.Linear(1, 1, false)
    layer:register_buffer("shared", wick.zeros(1):expand(3))
    local before = layer.weight:clone()
    assert_fails(function()
      layer:load_state_dict { weight = wick.full({ 1, 1 }, 9), shared = wick.ones(3) }
    end, "broadcast")
    assert.is_true(before:equal(layer.weight))
  end)

  it("names both the primitive and the function whose saved value changed", function()
    local x = leaf { 1, 2 }
    local y = (x ^ 2):sum()
    x:detach():zero_()
    assert_fails(function()
      y:backward()
    end, "square (in pow)")
  end)
end)
