local support = require "spec.support"
local wick = require "wick"

local optim, S = wick.optim, wick.optim.lr_scheduler
local close, fails = support.assert_close, support.assert_fails

local LOSSES = { 5, 4, 4, 4.1, 3.9, 3.95, 3.9, 4, 3, 3, 3, 3, 3, 2.9, 3, 3, 3, 3, 3, 3 }

-- From PyTorch: the first group's rate after 1, 4, 7, 13 and 20 steps and then the second's, and
-- where those steps of SGD take a parameter of each.
local cases = {
  {
    "StepLR",
    function(o)
      return S.StepLR(o, 3, 0.5)
    end,
    rates = { 0.1, 0.05, 0.025, 0.00625, 0.0015625, 0.0003125 },
    ends = { -0.0437945810217, 0.786018566216 },
  },
  {
    "MultiStepLR",
    function(o)
      return S.MultiStepLR(o, { 0, 9, 4, 9 }, 0.5)
    end,
    rates = { 0.05, 0.025, 0.025, 0.00625, 0.00625, 0.00125 },
    ends = { 0.210904423418, 0.853340236179 },
  },
  {
    "ExponentialLR",
    function(o)
      return S.ExponentialLR(o, 0.9)
    end,
    rates = { 0.09, 0.06561, 0.04782969, 0.0254186582833, 0.0121576654591, 0.00243153309181 },
    ends = { -0.245271760144, 0.70075418231 },
  },
  {
    "CosineAnnealingLR",
    function(o)
      return S.CosineAnnealingLR(o, 7, { eta_min = 0.001 })
    end,
    rates = {
      0.0950979589612,
      0.0394852137692,
      0.001,
      0.0950979589612,
      0.00590204103883,
      0.00194079575493,
    },
    ends = { -0.341631984476, 0.629269959259 },
  },
  {
    "LinearLR upwards",
    function(o)
      return S.LinearLR(o)
    end,
    rates = { 0.0466666666667, 0.0866666666667, 0.1, 0.1, 0.1, 0.02 },
    ends = { -0.435164964299, 0.480012712534 },
  },
  {
    "LinearLR down to 0",
    function(o)
      return S.LinearLR(o, 1, 0, 15)
    end,
    rates = { 0.0933333333333, 0.0733333333333, 0.0533333333333, 0.0133333333333, 0, 0 },
    ends = { -0.206105602392, 0.722887096173 },
  },
  {
    "ConstantLR",
    function(o)
      return S.ConstantLR(o)
    end,
    rates = { 0.0333333333333, 0.0333333333333, 0.1, 0.1, 0.1, 0.02 },
    ends = { -0.428418203152, 0.50689823297 },
  },
  {
    "LambdaLR",
    function(o)
      return S.LambdaLR(o, {
        function(steps)
          return 1 / (1 + steps)
        end,
        function(steps)
          return 0.9 ^ steps
        end,
      })
    end,
    rates = { 0.05, 0.02, 0.0125, 0.00714285714286, 0.0047619047619, 0.00243153309181 },
    ends = { 0.257992121603, 0.70075418231 },
  },
  {
    "SequentialLR",
    function(o)
      return S.SequentialLR(
        o,
        { S.LinearLR(o, 0.1, 1, 4), S.CosineAnnealingLR(o, 10), S.ExponentialLR(o, 0.5) },
        { 4, 14 }
      )
    end,
    rates = { 0.0325, 0.1, 0.0793892626146, 0.00244717418524, 0.0015625, 0.0003125 },
    ends = { -0.273623738626, 0.687873382853 },
  },
  {
    "ReduceLROnPlateau of a loss",
    function(o)
      return S.ReduceLROnPlateau(
        o,
        { factor = 0.5, patience = 1, cooldown = 1, min_lr = { 0, 0.004 } }
      )
    end,
    sign = 1,
    rates = { 0.1, 0.05, 0.025, 0.0125, 0.003125, 0.004 },
    ends = { -0.162621090238, 0.714346608237 },
  },
  {
    "ReduceLROnPlateau of a score",
    function(o)
      return S.ReduceLROnPlateau(o, "max", 0.5, 2, { threshold = 0.15, threshold_mode = "abs" })
    end,
    sign = -1,
    rates = { 0.1, 0.1, 0.05, 0.0125, 0.003125, 0.000625 },
    ends = { -0.216237166101, 0.718946726493 },
  },
}

local function new_run(prepare)
  local w, v = support.leaf(1, "float64"), support.leaf(1, "float64")
  local optimizer = optim.SGD({ { params = { w } }, { params = { v }, lr = 0.02 } }, 0.1)
  local run = { w = w, v = v, optimizer = optimizer, n_traces = 0, rates = {} }
  run.step = (prepare or assert)(function()
    run.n_traces = run.n_traces + 1
    optimizer:zero_grad();
    (w * w + w:sin() + v * v):backward()
    optimizer:step()
  end)
  return run
end

for _, case in ipairs(cases) do
  local name, new = table.unpack(case)

  local function advance(run, schedule, first, last)
    for i = first, last do
      run.step()
      schedule:step(case.sign and case.sign * LOSSES[i])
      run.rates[i] = schedule:get_last_lr()
    end
    return run.rates
  end

  describe(name, function()
    it("follows PyTorch, eagerly and in one plan", function()
      for prepare, n_traces in pairs { [assert] = 20, [wick.compile] = 1 } do
        local run = new_run(prepare)
        local r = advance(run, new(run.optimizer), 1, 20)
        local rates = { r[1][1], r[4][1], r[7][1], r[13][1], r[20][1], r[20][2] }
        close(case.rates, wick.tensor(rates, { dtype = "float64" }), 1e-12)
        close(case.ends, wick.stack { run.w, run.v }, 1e-11)
        assert.equal(n_traces, run.n_traces)
      end
    end)

    it("resumes exactly after any step, though it is made after the optimizer is loaded", function()
      local whole = new_run()
      local expected = advance(whole, new(whole.optimizer), 1, 20)
      for stop = 0, 19 do
        local before, after = new_run(), new_run()
        local first = new(before.optimizer)
        after.rates = advance(before, first, 1, stop)
        after.optimizer:load_state_dict(before.optimizer:state_dict())
        local second = new(after.optimizer)
        second:load_state_dict(first:state_dict())
        assert.same(expected, advance(after, second, stop + 1, 20))
      end
    end)
  end)
end

describe("a schedule", function()
  local optimizer
  before_each(function()
    optimizer = optim.SGD({ support.leaf(1) }, 1)
  end)

  it("combines with another, with an assignment, and with a new group", function()
    local halving, stairs = S.ExponentialLR(optimizer, 0.5), S.StepLR(optimizer, 2, 0.25)
    for _ = 1, 2 do
      halving:step()
      stairs:step()
    end
    assert.equal(1 / 16, optimizer.lr)
    optimizer.lr = 3
    optimizer:add_param_group { params = support.leaf(1), lr = 8 }
    halving:step()
    assert.same({ 1.5, 4 }, halving:get_last_lr())
  end)

  it("carries on from last_epoch", function()
    fails(function()
      S.StepLR(optimizer, 2, { last_epoch = 2 })
    end, "initial_lr")
    optimizer.lr, optimizer.param_groups[1].initial_lr = 0.5, 1
    S.StepLR(optimizer, 2, 0.5, 2):step()
    assert.equal(0.25, optimizer.lr)
    S.LambdaLR(optimizer, math.sqrt, 8)
    assert.equal(3, optimizer.lr)
  end)

  it("skips a warm-up of no steps, and nests", function()
    local inner = S.SequentialLR(
      optimizer,
      { S.LinearLR(optimizer), S.ExponentialLR(optimizer, 0.5) },
      { 0 }
    )
    local outer, rates =
      S.SequentialLR(optimizer, { S.ConstantLR(optimizer, 0.75), inner }, { 2 }), {}
    for i = 1, 5 do
      rates[i] = optimizer.lr
      outer:step()
    end
    assert.same({ 0.75, 0.75, 1, 0.5, 0.25 }, rates)
  end)

  it("refuses to step under compile", function()
    local schedule = S.ExponentialLR(optimizer, 0.5)
    fails(
      wick.compile(function()
        schedule:step()
      end),
      "schedules_spec.lua",
      "step it after the call"
    )
    assert.same({ 1, 0 }, { optimizer.lr, schedule.last_epoch })
  end)

  it("loads options too, or nothing", function()
    local schedule = S.MultiStepLR(optimizer, { 5 })
    local dict = S.MultiStepLR(optimizer, { 1, 2 }, 0.5):state_dict()
    fails(function()
      schedule:load_state_dict(S.StepLR(optimizer, 1, 0.5):state_dict())
    end, "missing: milestones", "unexpected: step_size")
    assert.equal(0.1, schedule.gamma)
    schedule:load_state_dict(dict)
    schedule:step()
    assert.equal(0.5, optimizer.lr)
  end)

  it("refuses bad arguments", function()
    local other = S.LinearLR(optim.SGD { support.leaf(1) })
    local plateau = S.ReduceLROnPlateau(optimizer)
    for _, case in ipairs {
      { "must be an optimizer", S.StepLR, {}, 1 },
      { "step_size must be an integer from 1 up", S.StepLR, optimizer, 0 },
      { "did you mean 'T_max'", S.CosineAnnealingLR, optimizer, { t_max = 5 } },
      { "lr_lambda(0) must be a number", S.LambdaLR, optimizer, tostring },
      { "has 2 values, but the optimizer has 1", S.LambdaLR, optimizer, { math.abs, math.abs } },
      { "another optimizer", S.SequentialLR, optimizer, { other } },
      { "needs a metric", S.SequentialLR, optimizer, { plateau } },
      { "has 0 for 2", S.SequentialLR, optimizer, { other, other } },
      { "mode must be 'min' or 'max'", S.ReduceLROnPlateau, optimizer, "low" },
      { "the metric to watch must be a number", plateau.step, plateau },
      { "LinearLR takes no argument", other.step, other, 0.3 },
      { "colon", other.step },
    } do
      fails(function()
        case[2](table.unpack(case, 3))
      end, case[1])
    end
    assert.equal(1, optimizer.lr)
  end)
end)

describe("a schedule that runs down", function()
  local function new_optimizer()
    return optim.SGD({ wick.ones({ 1 }, { requires_grad = true }) }, 1)
  end

  it("ends at exactly 0 if it is linear", function()
    for total = 1, 12 do
      local schedule = S.LinearLR(new_optimizer(), 0.1, 0, total)
      for _ = 1, total do
        schedule:step()
      end
      assert.same({ 0 }, schedule:get_last_lr())
    end
  end)

  it("can be saved and loaded with its optimizer after it has passed 0", function()
    local function decay(steps)
      return 1 - steps * 1.5
    end
    local source, target = S.LambdaLR(new_optimizer(), decay), S.LambdaLR(new_optimizer(), decay)
    source:step()
    target.optimizer:load_state_dict(source.optimizer:state_dict())
    assert.equal(-0.5, target.optimizer.lr)
    target:load_state_dict(source:state_dict())
    assert.equal(1, target.last_epoch)
  end)
end)
