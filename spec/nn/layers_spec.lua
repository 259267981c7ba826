local support = require "spec.support"
local wick = require "wick"

local nn, F, T = wick.nn, wick.nn.functional, wick.tensor
local close, fails = support.assert_close, support.assert_fails

describe("nn.Linear", function()
  before_each(function()
    wick.manual_seed(1)
  end)

  it("computes x W^T + b over any leading dimensions, with gradients", function()
    local layer = nn.Linear(3, 2)
    layer:load_state_dict { weight = T { { 1, 2, 3 }, { 4, 5, 6 } }, bias = T { 10, 20 } }
    assert.same({ 8, 18 }, layer(T { 1, 0, -1 }):totable())
    assert.same({ 0, 2 }, layer(wick.ones(0, 3)).shape)
    local y = layer(T { { { 1, 0, 0 } }, { { 0, 2, 0 } } })
    assert.same({ { { 11, 24 } }, { { 14, 30 } } }, y:totable())
    y:sum():backward()
    assert.same({ { 1, 2, 0 }, { 1, 2, 0 } }, layer.weight.grad:totable())
    assert.same({ 2, 2 }, layer.bias.grad:totable())
  end)

  it("starts uniform within 1 / sqrt(in_features)", function()
    for _, values in ipairs(nn.Linear(16, 2000):parameters()) do
      assert.is_true(values:abs():max() <= 0.25)
      assert.near(0, values:mean():item(), 0.02)
      assert.near(0.25 / math.sqrt(3), values:std():item(), 0.01)
    end
  end)

  it("starts the same after the same seed", function()
    local first = nn.Linear(3, 3)
    wick.manual_seed(1)
    assert.is_true(first.weight:equal(nn.Linear(3, 3).weight))
    assert.is_false(first.weight:equal(nn.Linear(3, 3).weight))
  end)

  it("takes options", function()
    local layer = nn.Linear(2, 3, { bias = false, dtype = "float64", backend = "reference" })
    local weight = layer.weight
    assert.same(
      { { 3, 2 }, "float64", "reference" },
      { weight.shape, weight.dtype, weight.backend }
    )
    assert.same({ weight }, layer:parameters())
  end)

  it("may have no inputs", function()
    assert.same({ { 0, 0 } }, nn.Linear(0, 2)(wick.ones(1, 0)):totable())
  end)

  it("refuses bad sizes, names and inputs", function()
    fails(function()
      nn.Linear(-1, 2)
    end, "Linear: in_features", "-1")
    fails(function()
      nn.Linear(2, 1.5)
    end, "Linear: out_features", "1.5")
    fails(function()
      nn.Linear(2, 2, { bais = false })
    end, "Linear:", "mean 'bias'")
    fails(function()
      nn.Linear(2, 2, true, { bias = false })
    end, "bias is given twice")
    fails(function()
      nn.Linear(3, 2)(wick.ones(5, 4))
    end, "[5, 4]", "[2, 3]")
  end)
end)

describe("a layer without parameters", function()
  local x = T { { -1, 0 }, { 1, 2 } }

  it("applies its function", function()
    close({ { 0, 0 }, { 1, 2 } }, nn.ReLU()(x))
    close({ { -0.76159416, 0 }, { 0.76159416, 0.96402758 } }, nn.Tanh()(x))
    close({ { 0.26894142, 0.5 }, { 0.73105858, 0.88079708 } }, nn.Sigmoid()(x))
    close({ { 0.26894142, 0.73105858 }, { 0.26894142, 0.73105858 } }, nn.Softmax(2)(x))
    close({ { 0.11920292, 0.11920292 }, { 0.88079708, 0.88079708 } }, nn.Softmax { dim = 1 }(x))
  end)

  it("flattens all but the batch, unless told", function()
    local images = wick.zeros(2, 3, 4, 5)
    assert.same({ 2, 60 }, nn.Flatten()(images).shape)
    assert.same({ 6, 4, 5 }, nn.Flatten(1, 2)(images).shape)
    assert.same({ 2, 12, 5 }, nn.Flatten { end_dim = -2 }(images).shape)
    fails(function()
      nn.Flatten(0)(images)
    end, "counting starts at 1")
  end)

  it("is not mistaken for its function", function()
    fails(function()
      nn.ReLU(x)
    end, "ReLU:")
    fails(function()
      nn.Softmax(x)
    end, "Softmax:", "a tensor")
  end)
end)

describe("nn.Sequential", function()
  local function double(x)
    return x * 2
  end

  it("runs modules and functions in turn, given as a list or loose", function()
    local x = T { -1, 1 }
    assert.same({ 2, 0 }, nn.Sequential { wick.neg, nn.ReLU(), double }(x):totable())
    assert.same({ 0, 2 }, nn.Sequential(nn.ReLU(), double)(x):totable())
    assert.equal(x, nn.Sequential {}(x))
  end)

  it("is a list whose saved names count from 0", function()
    local last = nn.Linear(1, 1, false)
    local model = nn.Sequential({ double, nn.ReLU() }):append(last)
    assert.equal(3, #model)
    assert.equal(last, model[3])
    assert.equal("2.weight", (next(model:state_dict())))
  end)

  it("keeps its parameters in the order of its layers after table.insert", function()
    local first, second = nn.Linear(1, 1, false), nn.Linear(1, 1, false)
    local model = nn.Sequential { second }
    table.insert(model, 1, first)
    assert.equal(first.weight, model:parameters()[1])
    assert.equal(second.weight, model:parameters()[2])
  end)

  it("refuses what is no layer", function()
    fails(function()
      nn.Sequential { nn.ReLU }
    end, "layer 1", "ReLU()")
    fails(function()
      nn.Sequential { nn.ReLU(), nil, nn.ReLU() }
    end, "layer 2", "nil")
    fails(function()
      nn.Sequential { first = nn.ReLU() }
    end, "'first'")
    fails(function()
      nn.Sequential { T(1) }
    end, "layer 1", "a tensor")
  end)

  it("has a tied weight stepped once", function()
    local layer = nn.Linear(1, 1, { bias = false })
    layer:load_state_dict { weight = T { { 1 } } }
    local model = nn.Sequential { layer, layer }
    model(T { 1 }):backward()
    wick.optim.SGD(model:parameters(), { lr = 0.1 }):step()
    close({ { 0.8 } }, layer.weight)
  end)

  it("learns exclusive or", function()
    wick.manual_seed(1)
    local x, labels = T { { 0, 0 }, { 0, 1 }, { 1, 0 }, { 1, 1 } }, { 1, 2, 2, 1 }
    local model = nn.Sequential { nn.Linear(2, 8), nn.Tanh(), nn.Linear(8, 2) }
    local optimizer = wick.optim.Adam(model:parameters(), { lr = 0.05 })
    for _ = 1, 200 do
      optimizer:zero_grad()
      F.cross_entropy(model(x), labels):backward()
      optimizer:step()
    end
    assert.same(labels, model(x):argmax(2):totable())
    assert.is_true(F.cross_entropy(model(x), labels) < 0.01)
  end)
end)
