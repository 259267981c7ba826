local support = require "spec.support"
local wick = require "wick"
require "wick.busted"

local nn, F = wick.nn, wick.nn.functional
local assert_fails = support.assert_fails

local EXACT = { rtol = 0, atol = 0 }

local optimizers = {
  SGD = function(parameters)
    return wick.optim.SGD(parameters, { lr = 0.1, momentum = 0.9, weight_decay = 0.01 })
  end,
  Adam = function(parameters)
    return wick.optim.Adam(parameters, { lr = 0.01 })
  end,
}

--- The same model, data and step each time.
local function new_run(prepare, optimizer_name)
  wick.manual_seed(5)
  local run = { n_traces = 0, x = wick.randn(22, 6), labels = wick.randint(1, 3, { 22 }) }
  run.model = nn.Sequential { nn.Linear(6, 9), nn.Tanh(), nn.Dropout(0.3), nn.Linear(9, 3) }
  run.optimizer = optimizers[optimizer_name or "Adam"](run.model:parameters())
  run.step = prepare(function(x, labels, after)
    run.n_traces = run.n_traces + 1
    run.optimizer:zero_grad()
    local loss = F.cross_entropy(run.model(x), labels)
    loss:backward()
    run.optimizer:step()
    return loss, after and after(loss)
  end)
  return run
end

local function state_of(run)
  local state = { model = {}, grads = {}, optimizer = run.optimizer:state_dict() }
  for name, parameter in run.model:named_parameters() do
    state.model[name] = parameter:detach():clone()
    state.grads[name] = parameter.grad and parameter.grad:clone()
  end
  state.random = wick.get_rng_state()
  return state
end

--- Trains for four epochs, with a call of `between` after each, and gives the compiled run.
local function assert_trains_alike(between, optimizer_name)
  local outcomes, run = {}, nil
  for i, prepare in ipairs { assert, wick.compile } do
    run = new_run(prepare, optimizer_name)
    local losses = {}
    for epoch = 1, 4 do
      for x, labels in wick.data.batches({ run.x, run.labels }, { batch_size = 8 }) do
        losses[#losses + 1] = run.step(x, labels):detach()
      end
      between(run, epoch)
    end
    outcomes[i] = { losses, state_of(run) }
  end
  assert.close(outcomes[1], outcomes[2], { rtol = 1e-5, atol = 1e-6 })
  return run
end

describe("a compiled training step", function()
  for name in pairs(optimizers) do
    it("follows the learning rate of " .. name .. " without tracing again", function()
      local run = assert_trains_alike(function(run)
        run.optimizer.lr = run.optimizer.lr / 2
      end, name)
      assert.equal(2, run.n_traces) -- the last batch is smaller
    end)

    it("follows a state that is loaded into " .. name, function()
      local saved
      assert_trains_alike(function(run, epoch)
        saved = epoch == 1 and state_of(run) or saved
        run.optimizer:load_state_dict(saved.optimizer)
        run.model:load_state_dict(saved.model)
      end, name)
    end)
  end

  it("follows train() and eval()", function()
    local run = assert_trains_alike(function(run, epoch)
      run.model:train(epoch % 2 == 0)
    end)
    assert.equal(4, run.n_traces)
  end)

  it("follows other options, frozen parameters and a change of dtype", function()
    local changes = {
      function(run)
        run.optimizer.weight_decay, run.optimizer.betas[1], run.model[3].p = 0.5, 0.5, 0.6
      end,
      function(run)
        run.model[1].weight.requires_grad = false
      end,
      function(run)
        run.model:to "float64"
        run.x = run.x:double()
      end,
      assert,
    }
    assert_trains_alike(function(run, epoch)
      changes[epoch](run)
    end)
  end)

  it("follows a layer or a parameter that is replaced", function()
    assert_trains_alike(function(run, epoch)
      run.model[2] = epoch == 1 and nn.ReLU() or run.model[2]
      if epoch == 2 then
        run.model[4].bias = nn.Parameter(wick.range(1, 3))
      end
    end)
  end)

  it("takes turns with eager steps", function()
    assert_trains_alike(function(run)
      F.cross_entropy(run.model(run.x), run.labels):backward()
      run.optimizer:step()
    end)
  end)

  it("repeats a change of mode that it makes itself", function()
    local dropout, x = nn.Dropout(), wick.ones(50)
    local predict = wick.compile(function()
      dropout:eval()
      return dropout(x)
    end)
    for _ = 1, 2 do
      dropout:train()
      assert.close(x, predict())
      assert.is_false(dropout.training)
    end
  end)

  it("accumulates gradients over calls", function()
    local w = support.leaf { 1, 2 }
    local accumulate = wick.compile(function(x)
      (w * x):sum():backward()
    end)
    for i = 1, 3 do
      accumulate(wick.tensor { i, 1 })
    end
    support.assert_close({ 6, 3 }, w.grad)
  end)

  it("spares a gradient that the program has kept", function()
    local run = new_run(wick.compile)
    run.step(run.x, run.labels)
    local kept = run.model[1].weight.grad
    local values = kept:clone()
    run.step(run.x, run.labels)
    assert.close(values, kept, EXACT)
  end)

  it("holds its memory flat", function()
    local run = new_run(wick.compile)
    local function live_after(count)
      for _ = 1, count do
        run.step(run.x, run.labels)
      end
      return support.settled_memory()
    end
    assert.equal(live_after(3), live_after(300))
  end)

  it("peaks no higher than an eager one", function()
    local function peak_of(prepare)
      local run = new_run(prepare)
      local x, labels = wick.randn(2000, 6), wick.randint(1, 3, { 2000 })
      run.step(x, labels)
      local live = support.settled_memory()
      wick.reset_peak_memory()
      run.step(x, labels)
      return wick.memory().peak - live
    end
    assert.is_true(peak_of(wick.compile) <= peak_of(assert))
  end)
end)

describe("after an error, nothing has changed and training goes on:", function()
  local function assert_recovers(fail, ...)
    for _, warm_steps in ipairs { 0, 2 } do
      local states = {}
      for i, prepare in ipairs { assert, wick.compile } do
        local run = new_run(prepare)
        for _ = 1, warm_steps do
          run.step(run.x, run.labels)
        end
        if prepare == wick.compile then
          local before = state_of(run)
          assert_fails(function()
            fail(run)
          end, ...)
          assert.close(before, state_of(run), EXACT)
        end
        run.step(run.x, run.labels)
        states[i] = state_of(run)
      end
      assert.close(states[1], states[2], { rtol = 1e-5, atol = 1e-6 })
    end
  end

  it("one in the trace, after the optimizer's step", function()
    assert_recovers(function(run)
      run.step(run.x, run.labels, wick.zeros(1).item)
    end, "needs a tensor's values")
  end)

  it("a bad label in the replay, named at its line", function()
    assert_recovers(function(run)
      run.step(run.x, run.labels + 5)
    end, "training_spec.lua:28:", "cross_entropy")
  end)

  it("one in the replay, after the optimizer's step", function()
    assert_recovers(function(run)
      run.step(run.x, run.labels, function(loss)
        return run.labels // loss:lt(0):long()
      end)
    end, "zero")
  end)

  it("one in the replay, after a parameter is frozen or thawed", function()
    local frozen, thawed = support.leaf { 1, 2 }, wick.ones(2)
    local pick = wick.compile(function(index)
      frozen.requires_grad, thawed.requires_grad = false, true
      return frozen[index]
    end)
    assert_fails(function()
      pick(wick.tensor({ 3 }, { dtype = "int64" }))
    end, "out of range")
    assert.same({ true, false }, { frozen.requires_grad, thawed.requires_grad })
    pick(wick.tensor({ 1 }, { dtype = "int64" }))
    assert.same({ false, true }, { frozen.requires_grad, thawed.requires_grad })
  end)

  it("one that a hook raises, after the optimizer's step", function()
    assert_recovers(function(run)
      run.step(run.x, run.labels, function(loss)
        return loss:hook(function()
          error "the loss is too high"
        end)
      end)
    end, "the loss is too high")
  end)
end)
