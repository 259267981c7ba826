local support = require "spec.support"
local wick = require "wick"

local nn, init = wick.nn, wick.nn.init
local close, fails = support.assert_close, support.assert_fails

describe("nn.init", function()
  before_each(function()
    wick.manual_seed(1)
  end)

  it("is what require gives, in the host and in stock Lua", function()
    local code = 'print(require("wick.nn.init") == require("wick").nn.init)'
    assert.equal("true\n", (support.run_host(code)))
    assert.equal("true\n", (support.run_stock(code)))
  end)

  it("fills a parameter in place, with recording on, and returns it", function()
    local weight = nn.Linear(3, 2).weight
    assert.equal(weight, init.constant_(weight, 0.5))
    close(wick.full({ 2, 3 }, 0.5), weight)
    close(wick.ones(2, 3), init.ones_(weight))
    close(wick.eye(2, 3), init.eye_(weight))
    init.zeros_(weight[1])
    close({ { 0, 0, 0 }, { 0, 1, 0 } }, weight)
    assert.is_true(weight.requires_grad and weight.is_leaf and wick.is_grad_enabled())
    assert.same({ 7 }, init.constant_(wick.zeros({ 1 }, { dtype = "int64" }), 7):totable())
  end)

  it("has PyTorch's gains", function()
    local gains = { linear = 1, conv_transpose2d = 1, tanh = 5 / 3, relu = 2 ^ 0.5, selu = 0.75 }
    gains.leaky_relu = 1.4141428569978354
    for name, gain in pairs(gains) do
      assert.near(gain, init.calculate_gain(name), 1e-15)
    end
    assert.near(1.3867504905630728, init.calculate_gain("leaky_relu", 0.2), 1e-15)
  end)

  -- The weight has a fan in of 20 * 25 and a fan out of 80 * 25.
  for _, case in ipairs {
    { "uniform_", { a = -3, b = 3 }, std = 3 ^ 0.5, limit = 3 },
    { "normal_", { std = 0.02 }, std = 0.02 },
    { "trunc_normal_", {}, std = 0.87962566, limit = 2 },
    { "trunc_normal_", { std = 0.02 }, std = 0.02 },
    { "xavier_uniform_", {}, std = (2 / 2500) ^ 0.5, limit = (6 / 2500) ^ 0.5 },
    { "xavier_normal_", { gain = 2 }, std = 2 * (2 / 2500) ^ 0.5 },
    { "kaiming_uniform_", { a = 5 ^ 0.5 }, std = 1500 ^ -0.5, limit = 500 ^ -0.5 },
    { "kaiming_normal_", {}, std = (2 / 500) ^ 0.5 },
    { "kaiming_normal_", { mode = "fan_out", nonlinearity = "tanh" }, std = 5 / 3 / 2000 ^ 0.5 },
  } do
    it(("%s draws with a deviation of %.3g"):format(case[1], case.std), function()
      local values = init[case[1]](wick.zeros(80, 20, 5, 5), case[2])
      assert.near(0, values:mean():item() / case.std, 0.02)
      assert.near(1, values:std():item() / case.std, 0.015)
      local largest = values:abs():max():item()
      if case.limit then
        assert.near(0.995, largest / case.limit, 0.0051)
      else
        assert.is_true(largest > 3 * case.std)
      end
      assert.same({ 0, 3 }, init[case[1]](wick.zeros(0, 3), case[2]).shape)
    end)
  end

  it("cuts a normal distribution off centre", function()
    local values = init.trunc_normal_(wick.zeros(20000), 1, 2, 1, math.huge)
    assert.is_true(values:min() >= 1)
    assert.near(1 + 2 * (2 / math.pi) ^ 0.5, values:mean():item(), 0.03)
  end)

  it("makes orthogonal rows or columns, of either sign", function()
    local wide = init.orthogonal_(wick.zeros(3, 2, 4), 2):reshape(3, 8)
    close(wick.eye(3) * 4, wide:matmul(wide.T), 1e-5)
    local tall = init.orthogonal_(wick.zeros({ 5, 2 }, { dtype = "float64" }))
    close(wick.eye(2), tall.T:matmul(tall), 1e-14)
    local signs = {}
    for _ = 1, 20 do
      signs[init.orthogonal_(wick.zeros({ 2, 2 }, { dtype = "float16" })):get(1, 1) > 0] = true
    end
    assert.same({ [true] = true, [false] = true }, signs)
  end)

  it("refuses what it cannot fill, and changes nothing", function()
    local vector = wick.ones(3)
    for _, case in ipairs {
      { "xavier_normal_: needs a weight of 2 or more dimensions, not [3]", "xavier_normal_" },
      { "mode must be 'fan_in' or 'fan_out'", "kaiming_normal_", { mode = "in" } },
      { "nonlinearity must be 'linear'", "kaiming_normal_", { nonlinearity = "gelu" } },
      { "uniform_: a must not be above b, but 2 > 1", "uniform_", 2 },
      { "did you mean 'std'", "normal_", { sd = 1 } },
      { "val must be a number, not nil", "constant_" },
    } do
      fails(function()
        init[case[2]](vector, case[3])
      end, case[1], "init_spec.lua")
    end
    close({ 1, 1, 1 }, vector)
    fails(function()
      init.normal_(vector:long())
    end, "needs a float tensor, not one of int64")
  end)
end)
