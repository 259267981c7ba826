local support = require "spec.support"
local wick = require "wick"
require "wick.busted"

local assert_close, assert_fails = support.assert_close, support.assert_fails
local nn, T = wick.nn, wick.tensor

local Net = nn.Module:extend "Net"

function Net:init()
  self.first, self.blocks, self.later = nn.Linear(2, 2, { bias = false }), { nn.Linear(2, 2) }, {}
  self.activation, self.scale, self.options = wick.sin, 2, { shift = 1 }
end

function Net:forward(x)
  x = self.blocks[1](self.first(x))
  for _, layer in pairs { self.blocks[2], self.later[1], self.extra } do
    x = layer(x)
  end
  return self.activation(x) * self.scale + self.options.shift
end

--- Puts a value at a path from the model.
local function change(model, value, ...)
  local keys = { ... }
  for i = 1, #keys - 1 do
    model = model[keys[i]]
  end
  model[keys[#keys]] = value
end

describe("a compiled function", function()
  local changes = {
    { nn.Linear(2, 2), "first" },
    { nn.Parameter(wick.ones(2)), "first", "bias" },
    { nn.Linear(2, 2), "blocks", 1 },
    { nn.Tanh(), "blocks", 2 },
    { { nn.Tanh() }, "blocks" },
    { nn.Tanh(), "later", 1 },
    { nn.Tanh(), "extra" },
    { wick.cos, "activation" },
    { 3, "scale" },
    { 5, "options", "shift" },
  }
  for _, row in ipairs(changes) do
    it("follows a change of model." .. table.concat(row, ".", 2), function()
      local model, x = Net(), wick.randn(3, 2)
      local called, by_method = wick.compile(model), wick.compile(Net.forward)
      local before = called(x)
      by_method(model, x)
      change(model, table.unpack(row))
      assert.is_false(before:allclose(model(x)))
      assert.close({ model(x), model(x) }, { called(x), by_method(model, x) })
    end)
  end

  it("follows a parameter that it reads without calling its module", function()
    local model = Net()
    local weight_of = wick.compile(function()
      return model.blocks[1].weight
    end)
    weight_of()
    model.blocks[1] = nn.Linear(2, 2)
    assert.equal(model.blocks[1].weight, weight_of())
  end)

  it("sees all of a module's fields with pairs", function()
    local model = nn.Module()
    model.a, model.b, model.c = 1, T(2), 4
    local total = wick.compile(function()
      local sum = 0
      for key, value in pairs(model) do
        sum = sum + (key == "training" and 0 or value)
      end
      return sum
    end)
    assert_close(7, total())
  end)

  it("follows a tensor in an object that it is given", function()
    local batch = setmetatable({ x = T(1) }, {})
    local double = wick.compile(function(given)
      return given.x * 2
    end)
    double(batch)
    batch.x = T(5)
    assert_close(10, double(batch))
  end)

  it("is not traced again for a field that it only counts in, or does not read", function()
    local model = Net()
    model.n_calls = 0
    model:register_forward_hook(function(_, _, output)
      model.last = output
    end)
    local f = wick.compile(function(x)
      model.n_calls = model.n_calls + 1
      return model(x)
    end)
    for epoch = 1, 4 do
      model.epoch = epoch
      f(wick.randn(2))
    end
    assert.equal(1, model.n_calls)
  end)

  it("does only once what a module's flag guards", function()
    local model = nn.Module()
    model.origin = T(0)
    local f = wick.compile(function(x)
      if not model.is_ready then
        model.origin:copy_(x)
        model.is_ready = true
      end
      return x - model.origin
    end)
    assert.same({ 0, 2, 5 }, { f(T(3)):item(), f(T(5)):item(), f(T(8)):item() })
  end)

  it("runs eagerly if it exchanges a tensor that it reads from a module", function()
    local model = nn.Module()
    model:register_buffer("total", T(0))
    local add = wick.compile(function(x)
      model.total = model.total + x
    end)
    for i = 1, 3 do
      add(T(i))
    end
    assert_close(6, model.total)
  end)

  it("leaves no traced tensor in a module after an error", function()
    local model, total = nn.Module(), T(0)
    model:register_buffer("total", total)
    assert_fails(
      wick.compile(function()
        model.total, model.cache = model.total + 1, wick.ones(2)
        model.total:item()
      end),
      "needs a tensor's values"
    )
    assert.equal(total, model.total)
    assert.is_nil(model.cache)
  end)
end)
