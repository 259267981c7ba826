local files = require "spec.support.files"
local support = require "spec.support"
local wick = require "wick"
require "wick.busted"

local nn, F, S = wick.nn, wick.nn.functional, wick.optim.lr_scheduler
local fails = support.assert_fails

local EXACT = { rtol = 0, atol = 0 }

wick.manual_seed(0)
local X = wick.randn(50, 4)
local LABELS = X:narrow(2, 1, 3):argmax(2)

--- A model with dropout, and options for it. The seed decides its weights and all later draws.
local function new_run(seed, extra)
  wick.manual_seed(seed)
  local model = nn.Sequential { nn.Linear(4, 8), nn.ReLU(), nn.Dropout(0.2), nn.Linear(8, 3) }
  local options = { data = { X, LABELS }, loss = F.cross_entropy, batch_size = 16, epochs = 6 }
  options.optimizer, options.progress = wick.optim.AdamW(model:parameters(), 0.05), false
  for name, value in pairs(extra or {}) do
    options[name] = value
  end
  return model, options
end

local function state_of(model, options)
  local state = { optimizer = options.optimizer:state_dict(), random = wick.get_rng_state() }
  state.scheduler, state.model = options.scheduler and options.scheduler:state_dict(), {}
  for name, tensor in pairs(model:state_dict()) do
    state.model[name] = tensor:clone()
  end
  return state
end

local function train_by_hand(model, options, epochs, prepare)
  local step = (prepare or assert)(function(x, labels)
    options.optimizer:zero_grad()
    F.cross_entropy(model(x), labels):backward()
    nn.utils.clip_grad_norm_(model:parameters(), 0.5)
    options.optimizer:step()
  end)
  for _ = 1, epochs do
    for x, labels in wick.data.batches(options.data, { batch_size = 16, shuffle = true }) do
      step(x, labels)
      options.scheduler:step()
    end
  end
end

local function warm_cosine(optimizer)
  local parts = { S.LinearLR(optimizer, 0.1, 1, 3), S.CosineAnnealingLR(optimizer, 30) }
  return S.SequentialLR(optimizer, parts, { 3 })
end

local function scheduled_run(seed, extra)
  local model, options = new_run(seed, extra)
  options.scheduler, options.scheduler_interval = warm_cosine(options.optimizer), "batch"
  options.clip_grad_norm = 0.5
  return model, options
end

describe("wick.fit", function()
  it("does what a loop by hand does, eagerly and compiled", function()
    for _, compile in ipairs { false, true } do
      local model, options = scheduled_run(1)
      train_by_hand(model, options, 6, compile and wick.compile)
      local expected = state_of(model, options)
      model, options = scheduled_run(1, { compile = compile })
      local history = wick.fit(model, options)
      assert.close(expected, state_of(model, options), EXACT)
      assert.is_true(#history == 6 and history[6].loss < history[1].loss / 2)
    end
  end)

  it(
    "weighs batches by size, and validates in eval mode on rows that it never trains on",
    function()
      for _, shuffle in ipairs { true, false } do
        local model, seen = nn.Linear(1, 1), { [true] = {}, [false] = {} }
        local ids = wick.range(1, 10):reshape(10, 1)
        local history = wick.fit(model:eval(), {
          data = { ids, ids },
          loss = function(output, target)
            for _, id in ipairs(target:flatten():totable()) do
              seen[model.training][id] = true
            end
            return output:sum() * 0 + target:mean()
          end,
          metrics = {
            size = function(_, target)
              return #target
            end,
          },
          validation_split = 0.3,
          shuffle = shuffle,
          batch_size = 5,
          epochs = 3,
          progress = false,
        })
        local held = {}
        for id = 1, 10 do
          assert.not_equal(seen[true][id], seen[false][id])
          held[#held + 1] = seen[false][id] and id
        end
        assert.same({ 3, not shuffle }, { #held, held[1] == 8 })
        local sum = held[1] + held[2] + held[3]
        support.assert_close(
          { (55 - sum) / 7, sum / 3, 29 / 7, 3 },
          wick.tensor { history[3].loss, history[3].val_loss, history[3].size, history[3].val_size }
        )
        assert.is_false(model.training)
      end
    end
  )

  it("measures accuracy against labels or one-hot rows, and guesses no threshold", function()
    local function accuracy(scores, target)
      local model = nn.Linear(1, 1)
      function model:forward(x)
        return x + self.bias * 0
      end
      local options = { data = { scores, target }, metrics = { "accuracy" }, progress = false }
      options.loss = function(output)
        return output:sum()
      end
      return wick.fit(model, options)[1].accuracy
    end
    local scores = wick.tensor { { 1, -2 }, { -3, 4 }, { 5, 6 }, { 0, 1 } }
    assert.equal(0.75, accuracy(scores, wick.tensor({ 1, 2, 1, 2 }):long()))
    assert.equal(0.75, accuracy(scores, wick.eye(2)[wick.tensor({ 1, 2, 1, 2 }):long()]))
    fails(function()
      accuracy(wick.ones(4, 1), wick.ones(4, 1))
    end, "your threshold")
  end)

  it("takes batches, a function that gives an iterator, and LBFGS", function()
    local model, y = nn.Linear(4, 1), X:sum(2, true)
    local history = wick.fit(model, {
      data = wick.data.batches({ X, y }, { batch_size = 50 }),
      validation_data = function()
        return wick.data.batches({ -X, -y }, { batch_size = 7 })
      end,
      loss = F.mse_loss,
      metrics = { "mae" },
      optimizer = wick.optim.LBFGS(model:parameters()),
      progress = false,
    })
    assert.is_true(history[1].mae > 0.5 and history[1].val_mae < 1e-3)
  end)

  it("stops early, lowers the rate on a plateau, and restores the best weights", function()
    local scores, weights = { 1, 3, 3.05, 4, 2, 4, 4.05, 9 }, {}
    local model, options = new_run(1, { epochs = 8, batch_size = 50, monitor = "score" })
    options.early_stopping = { patience = 3, min_delta = 0.1, mode = "max" }
    options.scheduler = S.ReduceLROnPlateau(options.optimizer, "max", 0.5, 1)
    options.metrics = {
      score = function()
        return scores[#weights + 1]
      end,
    }
    function options.callbacks(row)
      weights[row.epoch] = model[1].weight:detach():clone()
    end
    local history = wick.fit(model, options)
    assert.same({ 7, 0.05, 0.025 }, { #history, history[6].lr, history[7].lr })
    assert.is_true(model[1].weight:equal(weights[4]))
  end)

  it("refuses a plateau that would take a rising accuracy for no gain", function()
    local model, options = new_run(1, { metrics = { "accuracy" }, monitor = "accuracy" })
    options.scheduler = S.ReduceLROnPlateau(options.optimizer)
    fails(function()
      wick.fit(model, options)
    end, "ReduceLROnPlateau watches accuracy", "mode = 'max'")
  end)

  it("trains a tensor outside the model, which the loss uses", function()
    for _, compile in ipairs { false, true } do
      local temperature = nn.Parameter(wick.ones(1))
      local model, options =
        new_run(1, { optimizer = wick.optim.SGD { temperature }, compile = compile })
      function options.loss(output, target)
        return F.cross_entropy(output / temperature, target)
      end
      wick.fit(model, options)
      assert.not_equal(1, temperature:item())
    end
  end)

  it("calls each callback, and stops when one returns true", function()
    local calls = {}
    local callbacks = {
      function(row)
        return row.epoch == 2
      end,
      {
        on_batch_end = function(log)
          calls[#calls + 1] = log.epoch .. "." .. log.batch
        end,
        on_epoch_end = function(row)
          calls[#calls + 1] = tostring(row.epoch)
        end,
      },
    }
    assert.equal(
      2,
      #wick.fit(new_run(1, { callbacks = callbacks, batch_size = 20, drop_last = true }))
    )
    assert.equal("1.1 1.2 1 2.1 2.2 2", table.concat(calls, " "))
  end)

  it("tells each epoch's figures", function()
    local output = support.run_host [[
      local wick = require "wick"
      local x = wick.randn(8, 1)
      wick.fit(wick.nn.Linear(1, 1), { data = { x, x }, loss = wick.nn.functional.mse_loss,
        validation_split = 0.5, metrics = { "mae" }, epochs = 2 })]]
    assert.matches("\nepoch 2/2  loss %S+  mae %S+  val_loss %S+  val_mae %S+\n$", output)
  end)

  it("refuses bad options before it trains", function()
    for message, extra in pairs {
      ["did you mean 'epochs'"] = { epoch = 3 },
      ["data must be a list of tensors"] = { data = X },
      ["must have one length"] = { data = { X, LABELS[{ { 1, 9 } }] }, validation_split = 0.5 },
      ["and 0 to validate"] = { validation_split = 0.001 },
      ["no validation_data"] = { validation_split = 0.5, validation_data = { X, LABELS } },
      ["a metric is 'accuracy'"] = { metrics = { "acc" } },
      ["not 'val_loss'"] = { monitor = "val_loss" },
      ["needs a mode"] = { metrics = { f1 = print }, monitor = "f1", early_stopping = 2 },
      ["did you mean 'on_epoch_end'"] = { callbacks = { on_epoch = print } },
      ["ends in .safetensors"] = { checkpoint = "run.pt" },
      ["does not exist"] = { checkpoint = "no/such/folder/run.safetensors" },
      ["shuffle is for data that is a list"] = {
        data = wick.data.batches { X, LABELS },
        shuffle = true,
      },
      ["batch_size is for data that is a list"] = { data = wick.data.batches { X, LABELS } },
      ["none of this model's parameters"] = {
        optimizer = wick.optim.SGD(nn.Linear(4, 3):parameters()),
      },
      ["gave no batch"] = { batch_size = 51, drop_last = true },
      ["the loss must be a tensor of one value"] = {
        loss = function(output)
          return output
        end,
      },
    } do
      local model, options = new_run(1, extra)
      local before = state_of(model, options).model
      fails(function()
        wick.fit(model, options)
      end, message, "fit_spec.lua")
      assert.close(before, model:state_dict(), EXACT)
    end
  end)
end)

describe("training that is stopped and resumed", function()
  local folder, path
  before_each(function()
    folder = files.folder()
    path = folder.path .. "/run.safetensors"
  end)
  after_each(function()
    folder:remove()
  end)

  local function watched_run(seed, compile, on_batch_end)
    return scheduled_run(seed, {
      compile = compile,
      epochs = 30,
      validation_split = 0.2,
      metrics = { "accuracy" },
      early_stopping = { patience = 3, min_delta = 0.05 },
      checkpoint = path,
      callbacks = {
        on_batch_end = on_batch_end,
        on_epoch_end = function(row)
          row.odd = row.epoch % 2 == 1 and 1 or nil
        end,
      },
    })
  end

  for mode, compile in pairs { eagerly = false, compiled = true } do
    it("continues bit for bit in wick.fit, " .. mode, function()
      local model, options = watched_run(1, compile)
      local history = wick.fit(model, options)
      local expected = state_of(model, options)
      assert.is_true(#history > 4 and #history < 30)
      for _, epoch in ipairs { 2, #history, #history + 1 } do
        model, options = watched_run(1, compile, function(log)
          return log.epoch == epoch and log.batch == 2
        end)
        options.resume = false
        assert.equal(epoch - 1, #wick.fit(model, options))
        model, options = watched_run(2, compile)
        assert.same(history, wick.fit(model, options))
        assert.close(expected, state_of(model, options), EXACT)
      end
    end)

    it("continues bit for bit by hand, " .. mode, function()
      local prepare = compile and wick.compile
      local model, options = scheduled_run(1)
      train_by_hand(model, options, 2, prepare)
      wick.save(path, state_of(model, options))
      train_by_hand(model, options, 3, prepare)
      local expected = state_of(model, options)

      model, options = scheduled_run(2)
      local saved, parts = wick.load(path), { model = {}, optimizer = {}, scheduler = {} }
      wick.set_rng_state(saved.random)
      saved.random = nil
      for name, tensor in pairs(saved) do
        parts[name:match "^%a+"][name:match "%.(.*)"] = tensor
      end
      model:load_state_dict(parts.model)
      options.optimizer:load_state_dict(parts.optimizer)
      options.scheduler:load_state_dict(parts.scheduler)
      train_by_hand(model, options, 3, prepare)
      assert.close(expected, state_of(model, options), EXACT)
    end)
  end

  it("continues in another process after an abrupt exit", function()
    local program = [[
      local wick = require "wick"
      local nn, x = wick.nn, wick.linspace(-1, 1, 40):reshape(20, 2)
      wick.manual_seed(%d)
      local model = nn.Sequential { nn.Linear(2, 9), nn.Dropout(), nn.Linear(9, 2) }
      local history = wick.fit(model, { data = { x, x }, loss = nn.functional.mse_loss, epochs = 4,
        batch_size = 8, checkpoint = %q, progress = false,
        callbacks = function(row) if row.epoch == %d then os.exit(1) end end })
      print(("%%a %%a"):format(history[4].loss, model[1].weight:sum():item()))]]
    local expected, status = support.run_host(program:format(1, path, 0))
    assert.equal(0, status, expected)
    os.remove(path)
    assert.same({ "", 1 }, { support.run_host(program:format(1, path, 3)) })
    assert.equal(expected, (support.run_host(program:format(2, path, 1))))
  end)

  --- Released files look like this, so it may never change. It is SGD on the loss w, from w = 1.
  local function first_format()
    local function exact(value)
      return wick.tensor(value, { dtype = "float64" })
    end
    return {
      ["model.weight"] = wick.tensor { { 0.5 } },
      ["best.weight"] = wick.tensor { { 0.5 } },
      ["optimizer.lr"] = exact(0.25),
      ["optimizer.initial_lr"] = exact(0.5),
      ["optimizer.momentum"] = exact(0.5),
      ["optimizer.dampening"] = exact(0),
      ["optimizer.weight_decay"] = exact(0),
      ["optimizer.nesterov"] = wick.tensor(false),
      ["optimizer.maximize"] = wick.tensor(false),
      ["optimizer.state.0.step"] = wick.tensor(1):long(),
      ["optimizer.state.0.momentum_buffer"] = wick.tensor { { 1 } },
      ["scheduler.gamma"] = exact(0.5),
      ["scheduler.last_epoch"] = exact(1),
      ["scheduler.last_lr"] = exact { 0.25 },
      ["scheduler.base_lrs"] = exact { 0.5 },
      ["history.epoch"] = exact { { 1, 1 } },
      ["history.lr"] = exact { { 1, 0.5 } },
      ["history.loss"] = exact { { 1, 1 } },
      ["run.rng_state"] = wick.tensor({ 7, 20 }):long(),
    }
  end

  local function resume_from(tensors, metadata)
    wick.save(path, tensors, { metadata = metadata })
    local model, ones = nn.Linear(1, 1, false), wick.ones(1, 1)
    local options = { data = { ones, ones }, epochs = 2, checkpoint = path, progress = false }
    options.scheduler = S.ExponentialLR(wick.optim.SGD(model:parameters()), 0.9)
    options.loss = function(output)
      return output:sum()
    end
    return wick.fit(model, options), model.weight:item()
  end

  it("continues from a checkpoint in the first format", function()
    local history, weight = resume_from(first_format(), { wick_checkpoint = "1" })
    assert.same(
      { { epoch = 1, lr = 0.5, loss = 1 }, { epoch = 2, lr = 0.25, loss = 0.5 } },
      history
    )
    assert.equal(0.125, weight)
    assert.same({ wick_checkpoint = "1" }, select(2, wick.load(path, { metadata = true })))
  end)

  it("is refused from a later format, and from a file of weights", function()
    fails(function()
      resume_from(first_format(), { wick_checkpoint = "2" })
    end, path, "format 2", "newer wick")
    fails(function()
      resume_from { model = { weight = wick.ones(1, 1) } }
    end, path, "no checkpoint of wick.fit", "load_state_dict")
  end)

  it("is refused whole, and the file kept, if the checkpoint is of another run", function()
    wick.fit(scheduled_run(1, { checkpoint = path, epochs = 1 }))
    local bytes = files.read(path)
    for message, change in pairs {
      ["0.bias is [8], not [2]"] = function(model)
        model[1].bias = nn.Parameter(wick.zeros(2))
      end,
      ["missing: gamma"] = function(_, options)
        options.scheduler = S.ExponentialLR(options.optimizer, 0.5)
      end,
      ["one has a scheduler"] = function(_, options)
        options.scheduler = nil
      end,
      ["its history has no 'val_loss'"] = function(_, options)
        options.validation_data = options.data
      end,
    } do
      local model, options = scheduled_run(2, { checkpoint = path })
      change(model, options)
      local before = state_of(model, options)
      fails(function()
        wick.fit(model, options)
      end, path, message, "resume = false")
      assert.close(before, state_of(model, options), EXACT)
    end
    assert.equal(bytes, files.read(path))
  end)
end)
