local support = require "spec.support"
local wick = require "wick"

local LBFGS, P = wick.optim.LBFGS, support.leaf
local close, fails = support.assert_close, support.assert_fails

-- The options, where PyTorch is after twenty steps on Rosenbrock's function, and its evaluations.
local trajectories = {
  { { max_iter = 1, lr = 0.1 }, { -0.891295256746, 0.82094131461, 0.633078668125 }, 20 },
  {
    { max_iter = 2, lr = 0.3, history_size = 3 },
    { 0.594682982889, -0.089490734598, 0.00812777812877 },
    40,
  },
  {
    { max_iter = 1, max_eval = 25, line_search_fn = "strong_wolfe" },
    { 0.989474482633, 0.974827526649, 0.949532219085 },
    47,
  },
  {
    { max_iter = 1, line_search_fn = "strong_wolfe", lr = 0.5 },
    { -0.412608990079, 0.295034792232, 0.0896149560169 },
    40,
  },
  {
    { max_iter = 1, max_eval = 25, lr = 30, history_size = 2, line_search_fn = "strong_wolfe" },
    { 1.00001363338, 1.00002231504, 1.00004573894 },
    81,
  },
  {
    { max_iter = 1, max_eval = 4, lr = 0.001, line_search_fn = "strong_wolfe" },
    { 0.0932072293482, -0.0514272341097, 0.088998150416 },
    95,
  },
  { { line_search_fn = "strong_wolfe" }, { 0.999999077907, 0.999998767925, 0.999996412261 }, 51 },
  { {}, { 1.00000012535, 0.999999693085, 0.999999777399 }, 68 },
}

local function new_run(dtype)
  local a, b = P({ -1.2, 1 }, dtype or "float64"), P({ { 0.5 } }, dtype or "float64")
  local run = { parameters = { a, b }, evaluations = 0 }
  function run.point()
    return wick.cat { a, b[1] }
  end
  function run.closure()
    run.evaluations, a.grad, b.grad = run.evaluations + 1, nil, nil
    local x, y = run.point():narrow(1, 1, 2), run.point():narrow(1, 2, 2)
    local loss = (10 * (y - x ^ 2) ^ 2 + (1 - x) ^ 2):sum()
    loss:backward()
    return loss
  end
  return run
end

describe("LBFGS", function()
  for number, case in ipairs(trajectories) do
    local options, expected, evaluations = table.unpack(case)

    it(("follows PyTorch with option set %d, also from a state dict"):format(number), function()
      local whole, resumed = new_run(), new_run()
      local optimizer = LBFGS(whole.parameters, options)
      local dict = optimizer:state_dict()
      for _ = 1, 20 do
        optimizer:step(whole.closure)
        local fresh = LBFGS(resumed.parameters, { lr = 9, line_search_fn = "strong_wolfe" })
        fresh:load_state_dict(dict)
        fresh:step(resumed.closure)
        dict = fresh:state_dict()
      end
      close(expected, whole.point(), 1e-9)
      assert.equal(evaluations, whole.evaluations)
      assert.is_true(whole.point():equal(resumed.point()))
    end)
  end

  it("takes a compiled closure in float32, and gives the first loss", function()
    local run = new_run "float32"
    local unused = P { 7 }
    run.parameters[3] = unused
    local optimizer = LBFGS(run.parameters, { max_iter = 100, line_search_fn = "strong_wolfe" })
    close(9.276, optimizer:step(wick.compile(run.closure)))
    close({ 1, 1, 1 }, run.point(), 1e-3)
    assert.same({ 1, 7 }, { run.evaluations, unused:item() })
  end)

  it("backs away from a loss of NaN", function()
    local x = P(0.5, "float64")
    LBFGS({ x }, { line_search_fn = "strong_wolfe" }):step(function()
      x.grad = nil
      local loss = 10 * x - x:log()
      loss:backward()
      return loss
    end)
    close(0.1, x, 1e-4)
  end)

  it("is as it was after an error in the line search", function()
    local run = new_run()
    local optimizer = LBFGS(run.parameters, { line_search_fn = "strong_wolfe" })
    fails(function()
      optimizer:step(function()
        return run.evaluations == 0 and run.closure() or error "interrupted"
      end)
    end, "interrupted")
    assert.same({ -1.2, 1, 0.5 }, run.point():totable())
    assert.is_nil(optimizer:state_dict()["state.0.d"])
  end)

  it("refuses compile, groups, and a closure without a loss", function()
    local run = new_run()
    local optimizer = LBFGS(run.parameters)
    local function step(closure)
      optimizer:step(closure)
    end
    for _, case in ipairs {
      { "compile the closure instead", wick.compile(step), run.closure },
      { "needs a closure", step },
      { "must return the loss as a single value, not [3]", step, run.point },
      { "takes one group", LBFGS, { { params = P(1) }, { params = P(1) } } },
      { "takes one group", optimizer.add_param_group, optimizer, { params = P(1) } },
      { "must be 'strong_wolfe'", LBFGS, run.parameters, { line_search_fn = "armijo" } },
    } do
      fails(function()
        case[2](table.unpack(case, 3))
      end, case[1], "lbfgs_spec.lua")
    end
  end)
end)
