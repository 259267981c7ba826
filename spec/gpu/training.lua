-- Whole steps of training: their results, and that they never leave the GPU.

local gpu = require "spec.gpu.gpu"
local private = require("wick.core").private
local wick = require "wick"

local models, F = dofile "bench/models.lua", wick.nn.functional

local MODELS = {
  mlp = function()
    return models.mlp({ 20, 33, 9, 5 }, 12)
  end,
  cnn = function()
    return models.cnn { side = 8, channels = { 1, 3, 5 }, hidden = 7, batch = 4 }
  end,
  gpt = function()
    return models.gpt { blocks = 1, heads = 2, width = 8, context = 6, vocabulary = 11, batch = 3 }
  end,
}

--- Gives a step, and the state that it changes.
local function set_up(make_model, make_optimizer, backend, is_compiled)
  wick.manual_seed(1)
  local model, x, labels = make_model()
  model:to(backend)
  x, labels = x:to(backend), labels:to(backend)
  local optimizer = make_optimizer(model:parameters())
  local function step()
    optimizer:zero_grad()
    local loss = F.cross_entropy(F.dropout(model(x), 0.1), labels)
    loss:backward()
    optimizer:step()
    return loss:detach()
  end
  return is_compiled and wick.compile(step) or step, model, optimizer
end

local function train(...)
  local step, model, optimizer = set_up(...)
  local outcome = {}
  for i = 1, 4 do
    outcome[i] = step()
    optimizer.lr = optimizer.lr * 0.9
  end
  for _, parameter in ipairs(model:parameters()) do
    outcome[#outcome + 1] = parameter:detach()
  end
  for i, tensor in ipairs(outcome) do
    outcome[i] = tensor:to "cpu"
  end
  return outcome
end

local function assert_trains_alike(make_model, make_optimizer, is_compiled)
  local expected = train(make_model, make_optimizer, "cpu")
  local actual = train(make_model, make_optimizer, gpu.name, is_compiled)
  wick.testing.assert_close(actual, expected, { rtol = 1e-4, atol = 1e-5 })
end

-- With a tiny eps, Adam would magnify the rounding of gradients that are truly 0.
local function adam(parameters)
  return wick.optim.Adam(parameters, { lr = 0.01, eps = 1e-3 })
end

for _, name in ipairs { "mlp", "cnn", "gpt" } do
  for _, way in ipairs { "eager", "compiled" } do
    describe(("the %s step of %s on %s"):format(way, name, gpu.name), function()
      it("trains as the cpu does", function()
        assert_trains_alike(MODELS[name], adam, way == "compiled")
      end)

      if gpu.name == "cuda" and way == "compiled" then
        it("is one CUDA graph", function()
          local step = set_up(MODELS[name], adam, gpu.name, true)
          step()
          step()
          local before = private.count_graph_launches()
          for _ = 1, 20 do
            step()
          end
          assert.equal(20, private.count_graph_launches() - before)
        end)
      end

      it("neither falls to the cpu nor transfers anything", function()
        local step = set_up(MODELS[name], adam, gpu.name, way == "compiled")
        step()
        step()
        local profile = wick.profile(step)
        assert.same({ 0, 0 }, { profile.on_cpu, profile.transfers })
        assert.is_true(#profile.ops > 3)
      end)
    end)
  end
end

describe("the optimizers on " .. gpu.name, function()
  for _, case in ipairs {
    { "SGD", lr = 0.1 },
    { "SGD", lr = 0.1, momentum = 0.9, dampening = 0.1, weight_decay = 0.1, maximize = true },
    { "SGD", lr = 0.1, momentum = 0.9, nesterov = true },
    { "Adam", eps = 1e-3, amsgrad = true, weight_decay = 0.1, betas = { 0, 0.5 } },
    { "AdamW", lr = 0.01, eps = 1e-3, weight_decay = 0.5 },
    { "RMSprop", eps = 1e-2 },
    { "RMSprop", eps = 1e-2, centered = true },
    { "RMSprop", eps = 1e-2, centered = true, momentum = 0.5 },
  } do
    local kind = table.remove(case)
    it("step as the cpu's " .. kind .. " does", function()
      assert_trains_alike(MODELS.mlp, function(parameters)
        return wick.optim[kind](parameters, case)
      end)
    end)
  end
end)
