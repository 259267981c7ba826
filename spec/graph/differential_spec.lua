-- Random scripts must leave the same results and the same state, compiled or not. The environment
-- variable SEEDS, as "1000-9000", runs others.

local scripts = require "spec.graph.scripts"
local wick = require "wick"

local PASSES = {
  "dead_code",
  "constant_folding",
  "common_subexpressions",
  "pooling_fusion",
  "matmul_fusion",
  "pointwise_fusion",
  "buffer_reuse",
}
local EXACT = { rtol = 0, atol = 0, equal_nan = true }
local CLOSE = { rtol = 1e-8, atol = 1e-8, equal_nan = true }

local function copy(value)
  if type(value) ~= "table" then
    return wick.is_tensor(value) and value:detach():clone() or value
  end
  local copies = {}
  for key, item in pairs(value) do
    copies[key] = copy(item)
  end
  return copies
end

--- All that a call can change.
local function state_of(world)
  local state = world.optimizer:state_dict()
  for _, name in ipairs { "pool", "vector", "w", "b" } do
    state[name], state[name .. ".grad"] = copy(world[name]), copy(world[name].grad)
  end
  state.random = wick.get_rng_state()
  return state
end

--- What a result is besides its values.
local function standing_of(result, world, others)
  local facts = { result.requires_grad }
  for _, other in ipairs { world.pool, world.vector, world.w, world.b, table.unpack(others) } do
    facts[#facts + 1] = result:shares_storage(other)
  end
  return facts
end

--- Makes the calls until one fails. Between them the program changes what the script captures, and
--- takes gradients through its results. Values are compared last, so later calls must spare them.
local function run(source, n, calls, prepare)
  local world, outcomes = scripts.world(n, 2), {}
  local f = prepare(scripts.load(source, world))
  for i, call in ipairs(calls) do
    local args, before, earlier = { call.arguments(world) }, state_of(world), copy(outcomes)
    local results = { pcall(f, table.unpack(args)) }
    if not table.remove(results, 1) then
      return earlier, { problem = results[1], before = before, after = state_of(world) }
    end
    local outcome = { values = { results, args, state_of(world), world.seen }, facts = {} }
    for k, result in ipairs(results) do
      outcome.facts[k] = standing_of(result, world, results)
    end
    if call.differentiates and results[3].requires_grad then
      outcome.facts.has_gradient = pcall(results[3].backward, results[3]:tanh():mean())
    end
    outcomes[i], world.seen = outcome, {}
    world.vector:mul_(-0.75)
    world.optimizer.lr = world.optimizer.lr * 0.9
  end
  return outcomes
end

local function compare(source, n)
  local calls, options = {}, {}
  for i = 1, 6 do
    local arguments = scripts.arguments[math.random(#scripts.arguments)]
    calls[i] = math.random(2) == 1 and calls[i - 1]
      or { arguments = arguments, differentiates = math.random(3) == 1 }
  end
  for _, name in ipairs(PASSES) do
    options[name] = math.random(8) > 1
  end
  local expected, refusal = run(source, n, calls, function(f)
    return f
  end)
  local actual, failure = run(source, n, calls, function(f)
    return wick.compile(f, options)
  end)
  local problem = (failure or refusal or {}).problem
  assert(#expected == #actual, ("%d calls ran, not %d: %s"):format(#actual, #expected, problem))
  for i, outcome in ipairs(expected) do
    assert.same(outcome.facts, actual[i].facts)
    wick.testing.assert_close(actual[i].values, outcome.values, CLOSE)
  end
  -- A call that fails changes nothing, unless it has no plan and runs eagerly.
  if failure and not pcall(wick.testing.assert_close, failure.after, failure.before, EXACT) then
    wick.testing.assert_close(failure.after, refusal.after, CLOSE)
    assert.equal(scripts.arguments.with_history, calls[#actual + 1].arguments)
  end
  return #expected
end

describe("compiled random scripts", function()
  local first, last = (os.getenv "SEEDS" or "1-400"):match "(%d+)-(%d+)"

  setup(function()
    wick.set_default_dtype "float64"
  end)

  teardown(function()
    wick.set_default_dtype "float32"
  end)

  it("do what eager ones do", function()
    local n_calls = 0
    for seed = tonumber(first), tonumber(last) do
      math.randomseed(seed)
      local n = seed % 50 == 0 and 190 or seed % 5 == 0 and 37 or 3
      local source = scripts.random(n, math.random(3, 24))
      local ok, count = pcall(compare, source, n)
      if not ok then
        error(("seed %d: %s\n%s"):format(seed, count, source), 0)
      end
      n_calls = n_calls + count
    end
    assert.is_true(n_calls > 3 * (last - first), "too many calls are refused to prove anything")
  end)
end)
