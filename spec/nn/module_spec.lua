local support = require "spec.support"
local wick = require "wick"

local nn, T, fails = wick.nn, wick.tensor, support.assert_fails

local function parameter(value)
  return nn.Parameter(T { value })
end

local function names_of(iterator)
  local names = {}
  for name in iterator do
    names[#names + 1] = name
  end
  return names
end

local function state_of(module)
  local values = {}
  for name, tensor in pairs(module:state_dict()) do
    values[name] = tensor:totable()
  end
  return values
end

local Scale = nn.Module:extend "Scale"

function Scale:init(factor)
  self.factor = parameter(factor)
  self:register_buffer("calls", T({ 0 }, { dtype = "int64" }))
end

function Scale:forward(x, ...)
  self.calls:add_(1)
  return x * self.factor, ...
end

describe("a class of modules", function()
  it("builds modules that run forward with all arguments and results", function()
    local y, extra = Scale(3)(T { 2 }, "extra")
    assert.same({ 6, "extra" }, { y:item(), extra })
  end)

  it("can be extended in turn, without changing its parent", function()
    local Shifted = Scale:extend "Shifted"
    function Shifted:init(factor, shift)
      Scale.init(self, factor)
      self.shift = parameter(shift)
    end
    function Shifted:forward(x)
      return Scale.forward(self, x) + self.shift
    end
    local module = Shifted(2, 1)
    assert.same({ "factor", "shift" }, names_of(module:named_parameters()))
    assert.same({ 7, 6 }, { module(T(3)):item(), Scale(2)(T(3)):item() })
  end)

  it("names what is missing or misused", function()
    fails(function()
      nn.Module:extend "Idle"()(T(1))
    end, "Idle", "forward")
    fails(function()
      nn.Module.extend "Net"
    end, "nn.Module:extend")
    for method in
      ([[parameters named_parameters state_dict load_state_dict register_buffer train
      eval to zero_grad requires_grad_ apply]]):gmatch "%S+"
    do
      fails(Scale(1)[method], method .. ":", "colon")
    end
  end)
end)

describe("a module's fields", function()
  it("register in the order of first assignment", function()
    local module, names = nn.Module(), { "z", "m", "a", "y", "b", "x", "c" }
    for _, name in ipairs(names) do
      module[name] = parameter(0)
    end
    module.m = parameter(1)
    assert.same(names, names_of(module:named_parameters()))
    assert.equal(module.m, module:parameters()[2])
  end)

  it("count only while they hold a parameter or a module", function()
    local module = nn.Module()
    module.plain, module.leaf, module.size, module.gone = T(1), support.leaf(1), 3, parameter(1)
    module.gone, module.late = nil, false
    assert.same({}, module:parameters())
    module.late = Scale(1)
    assert.same({ "late.factor" }, names_of(module:named_parameters()))
  end)

  it("may be lists, nested or filled later, whose positions count from 0", function()
    local module = nn.Module()
    module.blocks = {}
    module.heads = { b = parameter(1), a = { parameter(2) } }
    table.insert(module.blocks, Scale(1))
    table.insert(module.blocks, { nn.ReLU(), Scale(2) })
    local names = { "blocks.0.factor", "blocks.1.1.factor", "heads.a.0", "heads.b" }
    assert.same(names, names_of(module:named_parameters()))
  end)

  it("may refer back to an owner", function()
    local module = nn.Module()
    module.child = Scale(1)
    module.child.owner, module.list = module, {}
    module.list[1] = module.list
    assert.same({ ["child.factor"] = { 1 }, ["child.calls"] = { 0 } }, state_of(module))
    assert.equal(2, #module:modules())
  end)

  it("give a tied weight once, but save it under each name", function()
    local model = nn.Sequential { Scale(1), Scale(2) }
    model[2].factor = model[1].factor
    assert.same({ "0.factor" }, names_of(model:named_parameters()))
    assert.same({ 1 }, state_of(model)["1.factor"])
  end)

  it("are listed by kind", function()
    local model = nn.Sequential { nn.Sequential { Scale(1) }, nn.ReLU() }
    assert.same({ "", "0", "0.0", "1" }, names_of(model:named_modules()))
    assert.same({ "0", "1" }, names_of(model:named_children()))
    assert.same({ "0.0.calls" }, names_of(model:named_buffers()))
  end)
end)

describe("nn.Parameter", function()
  it("is a leaf on the same storage", function()
    local data = support.leaf { 1 } * 2
    local weight = nn.Parameter(data)
    assert.is_true(weight.is_leaf and weight.requires_grad and weight:shares_storage(data))
    assert.is_false(nn.Parameter(data, { requires_grad = false }).requires_grad)
  end)

  it("needs a tensor, and a float one to be trained", function()
    fails(function()
      nn.Parameter { 1 }
    end, "Parameter:", "a tensor")
    fails(function()
      nn.Parameter(T(1):long())
    end, "int64")
  end)
end)

describe("a buffer", function()
  it("stays one when it is replaced, and is saved unless it is not persistent", function()
    local module = Scale(1)
    module:register_buffer("cache", T { 1 }, { persistent = false })
    module:register_buffer("later", nil)
    module.calls, module.later = T { 5 }, T { 6 }
    assert.same({ factor = { 1 }, calls = { 5 }, later = { 6 } }, state_of(module))
    assert.same({ 1, 3 }, { #module:parameters(), #module:buffers() })
  end)

  it("needs a tensor and a free name", function()
    local module = Scale(1)
    for _, name in ipairs { "", "a.b", "factor", "forward", "training" } do
      fails(function()
        module:register_buffer(name, T(1))
      end, "register_buffer:", name)
    end
    fails(function()
      module:register_buffer("mean", 0)
    end, "a tensor")
    assert.same({ factor = { 1 }, calls = { 0 } }, state_of(module))
  end)
end)

describe("a state dict", function()
  it("shares the module's storage, outside the graph", function()
    local module = Scale(1)
    local saved = module:state_dict().factor
    assert.same({ true, false }, { saved:shares_storage(module.factor), saved.requires_grad })
  end)

  it("is copied in place, from any dtype and backend", function()
    local module = Scale(1)
    local factor, source = module.factor, T({ 4 }, { dtype = "float64", backend = "reference" })
    module:load_state_dict { factor = source:requires_grad_(), calls = T { 9 } }
    assert.same({ factor = { 4 }, calls = { 9 } }, state_of(module))
    assert.same({ 4, "float32", true }, { factor:item(), factor.dtype, factor.requires_grad })
  end)

  it("that does not fit is refused whole, with every reason", function()
    local model = nn.Sequential { Scale(1), Scale(2) }
    local before = state_of(model)
    local dict = { ["0.factor"] = T { 9 }, ["0.calls"] = 3, ["1.factor"] = T { 9, 9 }, odd = T(1) }
    local reasons = { "missing: 1.calls", "unexpected: odd", "1.factor is [2], not [1]", "0.calls" }
    fails(function()
      model:load_state_dict(dict)
    end, table.unpack(reasons))
    fails(function()
      model:load_state_dict(dict, { strict = false })
    end, "1.factor")
    assert.same(before, state_of(model))
  end)

  it("may be partial when not strict", function()
    local module = Scale(1)
    local missing, unexpected = module:load_state_dict({ factor = T { 2 }, odd = T(1) }, false)
    assert.same({ { "calls" }, { "odd" }, 2 }, { missing, unexpected, module.factor:item() })
  end)
end)

describe("a module", function()
  it("passes train and eval down", function()
    local model = nn.Sequential { nn.Sequential { Scale(1) } }
    local inner = model[1][1]
    assert.is_true(inner.training)
    assert.equal(model, model:eval())
    assert.same({ false, false }, { model.training, inner.training })
    assert.is_true(model:train() and inner.training)
    assert.is_false(model:train(false) and inner.training)
    fails(function()
      model:train "no"
    end, "train:", "true or false")
  end)

  it("converts its floats and their gradients, which keep their identity", function()
    local module = Scale(2)
    local factor = module.factor
    module(T { 3 }):backward()
    assert.equal(module, module:to "float64")
    assert.equal(factor, module:parameters()[1])
    assert.same({ "float64", "int64" }, { factor.dtype, module.calls.dtype })
    module(T { 3 }):backward()
    assert.same({ "float64", 6 }, { factor.grad.dtype, factor.grad:item() })
  end)

  it("moves all its tensors to a backend", function()
    local module = Scale(2):to "reference"
    assert.same({ "reference", "reference" }, { module.factor.backend, module.calls.backend })
    assert.equal(6, module(T({ 3 }, { backend = "reference" })):item())
  end)

  it("refuses to go to an integer dtype or an unknown place", function()
    local module = Scale(2)
    fails(function()
      module:to "int64"
    end, "to:", "float")
    fails(function()
      module:to "abacus"
    end, "to:", "abacus")
    assert.equal("float32", module.factor.dtype)
  end)

  it("drops gradients, and can be frozen", function()
    local module = Scale(2)
    module(T { 1 }):backward()
    module:zero_grad()
    assert.is_nil(module.factor.grad)
    assert.is_false(module:requires_grad_(false)(T { 1 }).requires_grad)
    assert.is_true(module:requires_grad_()(T { 1 }).requires_grad)
  end)

  it("applies a function to children first, and to a shared one once", function()
    local shared, seen = nn.ReLU(), {}
    nn.Sequential({ nn.Sequential { shared }, shared, nn.Tanh() }):apply(function(module)
      seen[#seen + 1] = tostring(module):match "%a+"
    end)
    assert.same({ "ReLU", "Sequential", "Tanh", "Sequential" }, seen)
  end)

  it("prints as a tree", function()
    local model = nn.Sequential { nn.Linear(2, 3, false), nn.Sequential { nn.Softmax(2) } }
    local lines = { "0: Linear(2, 3, bias=false)", "1: Sequential()", "  0: Softmax(2)" }
    assert.equal("Sequential()\n  " .. table.concat(lines, "\n  "), tostring(model))
  end)
end)

describe("a module's half, float and double", function()
  it("convert it in place, as a tensor's methods of those names convert a tensor", function()
    local layer, one = nn.Linear(1, 1), T(1)
    for _, method in ipairs { "half", "double", "float" } do
      assert.equal(layer, layer[method](layer))
      assert.equal(one[method](one).dtype, layer.weight.dtype)
    end
  end)
end)
