local support = require "spec.support"
local wick = require "wick"

local nn, F, T = wick.nn, wick.nn.functional, wick.tensor
local close, fails = support.assert_close, support.assert_fails
local refuses = support.assert_refuses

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

describe("nn.Embedding", function()
  it("starts normal, but for the padding's row, which stays zero", function()
    wick.manual_seed(1)
    local layer = nn.Embedding(3, 2000, { padding_idx = -1 })
    close({ 1, 1, 0 }, layer.weight:std(2), 0.03)
    layer({ 1, 3, 1 }):sum():backward()
    close({ 2, 0, 0 }, layer.weight.grad:mean(2))
  end)

  it("counts from 1", function()
    refuses("counting starts at 1", nn.Embedding(3, 2), { 1, 0 })
    refuses("counting starts at 1", nn.Embedding, 3, 2, 0)
    refuses("padding_idx 4 is out of range for 3", nn.Embedding, 3, 2, 4)
  end)
end)

describe("a convolution or a pool", function()
  it("starts uniform within 1 / sqrt(fan_in), in PyTorch's layout", function()
    wick.manual_seed(1)
    local conv, transposed = nn.Conv2d(8, 400, 2, { groups = 2 }), nn.ConvTranspose2d(400, 4, 2)
    for _, layer in ipairs { conv, transposed } do
      assert.same({ 400, 4, 2, 2 }, layer.weight.shape)
      assert.near(0.249, layer.weight:abs():max():item(), 0.001)
    end
    assert.same({ { 400 }, { 4 } }, { conv.bias.shape, transposed.bias.shape })
  end)

  it("names what does not fit", function()
    refuses("in_channels (3) must be divisible by groups (2)", nn.Conv2d, 3, 4, 1, { groups = 2 })
    refuses("kernel_size must be an integer from 1 up, or a list of 2", nn.Conv2d, 1, 1, { 3 })
    refuses("padding 'same' needs a stride of 1", nn.Conv1d, 1, 1, 3, 2, "same")
    refuses("[1, 2, 5, 5]", nn.Conv2d(3, 4, 3), wick.ones(1, 2, 5, 5))
    refuses("can give 6 to 7", nn.ConvTranspose1d(1, 1, 2, 2), wick.ones(1, 3), { 8 })
    refuses("return_indices must be false", nn.MaxPool2d, 2, { return_indices = true })
  end)
end)

describe("a norm", function()
  it("starts as the identity, under PyTorch's names", function()
    local one, zero = { 1, 1 }, { 0, 0 }
    for layer, expected in pairs {
      [nn.LayerNorm(2)] = { weight = one, bias = zero },
      [nn.RMSNorm(2)] = { weight = one },
      [nn.GroupNorm(1, 2)] = { weight = one, bias = zero },
      [nn.BatchNorm2d(2)] = {
        weight = one,
        bias = zero,
        running_mean = zero,
        running_var = one,
        num_batches_tracked = 0,
      },
    } do
      local state = layer:state_dict()
      for name, tensor in pairs(state) do
        state[name] = tensor:totable()
      end
      assert.same(expected, state)
    end
  end)

  it("without a momentum averages over all batches, also under compile", function()
    for _, is_compiled in ipairs { false, true } do
      local layer = nn.BatchNorm1d(1, { momentum = false })
      local step = is_compiled and wick.compile(layer) or layer
      for _, batch in ipairs { { 0, 2 }, { 2, 6 }, { 1, 1 } } do
        step(T(batch):unsqueeze(2))
      end
      close({ 2, 10 / 3 }, wick.cat { layer.running_mean, layer.running_var })
      assert.equal(3, layer.num_batches_tracked:item())
    end
  end)

  it("names what does not fit, and counts no refused batch", function()
    local layer = nn.BatchNorm1d(2)
    refuses("[batch, channels] or [batch, channels, length], not [2]", layer, wick.ones(2))
    refuses("expects 2 channels in dimension 2", layer, wick.ones(4, 3))
    refuses("[1, 2]", layer, wick.ones(1, 2))
    assert.equal(0, layer.num_batches_tracked:item())
    refuses("num_channels (3) must be divisible by num_groups (2)", nn.GroupNorm, 2, 3)
    refuses("[4, 3]", nn.LayerNorm(2), wick.ones(4, 3))
  end)
end)

describe("a loss", function()
  it("keeps its weights as a buffer, and counts labels from 1", function()
    local loss = nn.CrossEntropyLoss(T { 1, 3 }, { ignore_index = 1 }):to "float64"
    assert.equal("float64", loss:state_dict().weight.dtype)
    close(math.log(2), loss(T({ { 9, 0 }, { 0, 0 } }):double(), { 1, 2 }))
    refuses("counting starts at 1", loss, wick.ones(1, 2):double(), { 0 })
    refuses("'mean', 'sum' or 'none'", nn.MSELoss, "average")
  end)
end)

describe("nn.Rearrange and nn.Reduce", function()
  it("refuse what is no pattern, size or reduction", function()
    refuses("Rearrange: pattern must be a string", nn.Rearrange)
    refuses("the size of 'h' must be an integer", nn.Rearrange, "(h w) -> h w", { h = 0.5 })
    refuses("Reduce: reduction must be", nn.Reduce, "a b -> a", "median")
  end)
end)

describe("nn.ModuleList and nn.ModuleDict", function()
  it("hold layers under PyTorch's names, and do not run", function()
    local list = nn.ModuleList { nn.ReLU(), nn.ModuleDict { head = nn.Linear(1, 1, false) } }
    assert.equal("1.head.weight", (next(list:state_dict())))
    refuses("ModuleList: has no forward method", list, T { 1 })
    refuses("'train' cannot be a name", nn.ModuleDict, { train = nn.ReLU() })
  end)
end)

describe("a model of layers", function()
  it("lists every name that does not fit its state, and then has loaded nothing", function()
    local model = nn.Sequential { nn.Conv1d(1, 2, 3), nn.BatchNorm1d(2), nn.GRU(2, 2) }
    local before, state = {}, {}
    for name, tensor in pairs(model:state_dict()) do
      before[name], state[name] = tensor:clone(), tensor + 1
    end
    state["0.bias"], state["1.running_var"], state.odd, state["3.weight"] = nil, nil, T(1), T(1)
    state["0.weight"], state["2.bias_hh_l0"] = wick.ones(2, 3), wick.ones(8)
    fails(
      function()
        model:load_state_dict(state)
      end,
      "missing: 0.bias; 1.running_var",
      "unexpected: 3.weight; odd",
      "misshapen: 0.weight is [2, 3], not [2, 1, 3]; 2.bias_hh_l0 is [8], not [6]"
    )
    wick.testing.assert_close(model:state_dict(), before, { rtol = 0, atol = 0 })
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
