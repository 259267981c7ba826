local assert = require "luassert"
local support = require "spec.support"
local tools = require "spec.distributed.tools"
local wick = require "wick"

local dist, nn, F = wick.distributed, wick.nn, wick.nn.functional
local cases, case = tools.cases()

local function fit(model, data, extra)
  local options = { data = data, loss = F.cross_entropy, batch_size = 7, progress = false }
  for name, value in pairs(extra) do
    options[name] = value
  end
  return wick.fit(model, options)
end

case("fit gives the parameters and the history of one process", function(rank)
  for _, compile in ipairs { false, true } do
    local alone, shared = tools.twins(tools.classifier)
    local data = tools.samples(23)
    local options = { epochs = 2, validation_split = 0.35, metrics = { "accuracy" } }
    options.compile = compile
    wick.manual_seed(1)
    local expected = fit(alone, data, options)
    wick.manual_seed(rank)
    local history = fit(compile and shared or shared.module, data, options)
    tools.assert_same_state(alone, shared)
    for name in ("loss accuracy val_loss val_accuracy"):gmatch "%S+" do
      local own = wick.tensor(history[2][name], tools.DOUBLE)
      support.assert_close(expected[2][name], own, 1e-12, name)
      tools.assert_same_on_all_ranks(own)
    end
  end
end)

case("fit gives a line search the loss of the whole batch", function()
  local alone, shared = tools.twins(tools.classifier)
  local data = tools.samples(7)
  for _, model in ipairs { alone, shared } do
    local options = { max_iter = 3, line_search_fn = "strong_wolfe" }
    fit(model, data, { shuffle = false, optimizer = wick.optim.LBFGS(model:parameters(), options) })
  end
  tools.assert_same_state(alone, shared, 1e-10)
end)

case("a callback on one rank stops them all", function(rank, size)
  local function stop(row)
    return row.epoch == 2
  end
  local options = { epochs = 5, callbacks = rank == size and stop or nil }
  assert.equal(2, #fit(dist.DataParallel(tools.classifier()), tools.samples(9), options))
end)

case("a resumed run ends as an unbroken one, with each rank's own dropout", function(rank)
  local name = dist.broadcast(wick.tensor(math.random(1 << 60), { dtype = "int64" })):item()
  local path = ("%s/wick-%d.safetensors"):format(os.getenv "TMPDIR" or "/tmp", name)
  local data = tools.samples(9)
  local function run(seed, options)
    wick.manual_seed(seed + rank)
    local model = dist.DataParallel(nn.Sequential { nn.Dropout(0.5), tools.classifier() })
    fit(model, data, options)
    return model
  end
  local unbroken = run(1, { epochs = 3 })
  run(1, { epochs = 1, checkpoint = path })
  local resumed = run(100, { epochs = 3, checkpoint = path })
  local plain = nn.Sequential { nn.Dropout(0.5), tools.classifier() }
  plain:load_state_dict(wick.load(path, { prefix = "model" }))
  dist.barrier()
  os.remove(path)
  tools.assert_same_state(plain, resumed, 0)
  tools.assert_same_state(plain, unbroken, 0)
end)

return cases
