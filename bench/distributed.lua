-- Times training steps on single-threaded ranks against one of them alone, notes their messages, and
-- prints a model of the cost on many machines.
--
--   mpirun -n 2 wick bench/distributed.lua [--rounds 15] [cnn] [mlp] [gpt]

local job = require "wick.internal.distributed.job"
local wick = require "wick"
local dist, F = wick.distributed, wick.nn.functional

local folder = arg[0]:match "^(.*)/" or "."
local models, sizes = dofile(folder .. "/models.lua"), dofile(folder .. "/sizes.lua").of
local report = dofile(folder .. "/report.lua")
local options, names = dofile(folder .. "/options.lua") { rounds = 15 }

local STEPS = 5
local MACHINES = { 8, 16, 32, 64 }

--- These are assumed, and not measured.
local NETWORKS = {
  { name = "1 Gbit/s, 50 us", bytes_per_second = 1e9 / 8, latency = 50e-6 },
  { name = "10 Gbit/s, 25 us", bytes_per_second = 10e9 / 8, latency = 25e-6 },
  { name = "100 Gbit/s, 2 us", bytes_per_second = 100e9 / 8, latency = 2e-6 },
}

dist.init()
assert(dist.size() > 1, "run this under mpirun -n 2")
wick.set_num_threads(1)

--- A training step on one of so many parts of the workload's batch.
---@param name string
---@param setup { is_shared?: boolean, is_compiled?: boolean, n_parts?: integer }
---@return function
local function step_of(name, setup)
  local size = assert(sizes[name] and models[name] and sizes[name].standard, "no model " .. name)
  local model, inputs, labels = models[name](size.widths or size, size.batch)
  inputs, labels = inputs:chunk(setup.n_parts or 1)[1], labels:chunk(setup.n_parts or 1)[1]
  model = setup.is_shared and dist.DataParallel(model) or model
  local optimizer = wick.optim.Adam(model:parameters())
  local function step()
    optimizer:zero_grad()
    F.cross_entropy(model(inputs), labels):backward()
    optimizer:step()
  end
  return setup.is_compiled and wick.compile(step) or step
end

--- The seconds of a step, until the slowest rank is done.
---@param step function
---@param is_idle boolean Whether this rank only waits.
---@return number
local function time(step, is_idle)
  local start
  for i = 0, STEPS do
    if not is_idle then
      step()
    end
    if i == 0 then
      dist.barrier()
      start = wick.clock()
    end
  end
  dist.barrier()
  return (wick.clock() - start) / STEPS
end

--- The ways take turns, so that a change in the machine's speed meets them all.
---@param name string
---@param is_compiled boolean
---@return table<string, number[]> times
local function time_all_ways(name, is_compiled)
  local alone = step_of(name, { is_compiled = is_compiled })
  local each = step_of(name, { is_compiled = is_compiled, is_shared = true })
  local split =
    step_of(name, { is_compiled = is_compiled, is_shared = true, n_parts = dist.size() })
  local function in_step()
    alone()
    dist.barrier()
  end
  local times = { alone = {}, apart = {}, each = {}, split = {} }
  for round = 1, options.rounds do
    times.alone[round] = time(alone, dist.rank() > 1)
    times.apart[round] = time(in_step, false)
    times.each[round] = time(each, false)
    times.split[round] = time(split, false)
  end
  return times
end

---@class bench.Traffic
---@field buckets { bytes: integer, leads: number[] }[] Each with the seconds from its start to the pass's end.
---@field n_small integer The exchanges of a few numbers.

--- Watches the calls that a compiled step makes of MPI.
---@param name string
---@return bench.Traffic
local function watch_traffic(name)
  local step, mpi = step_of(name, { is_compiled = true, is_shared = true }), job.mpi
  local traffic, starts, last_agreement = { buckets = {}, n_small = 0 }, {}, 0
  job.mpi = setmetatable({}, { __index = mpi })
  function job.mpi.start_sum(terms, total)
    table.insert(starts, wick.clock())
    traffic.buckets[#starts] = traffic.buckets[#starts] or { bytes = #terms:tobytes(), leads = {} }
    mpi.start_sum(terms, total)
  end
  for _, key in ipairs { "disagreement", "all_reduce" } do
    job.mpi[key] = function(...)
      traffic.n_small, last_agreement = traffic.n_small + 1, wick.clock()
      return mpi[key](...)
    end
  end
  for _ = 1, options.rounds do
    traffic.n_small, starts = 0, {}
    step()
    for i, start in ipairs(starts) do
      table.insert(traffic.buckets[i].leads, last_agreement - start)
    end
  end
  job.mpi = mpi
  return traffic
end

--- Open MPI sums under 64 KiB up and down a tree, and more by a reduce-scatter and an all-gather.
---@param bytes integer
---@param network table
---@param n integer
---@return number seconds
local function modelled_sum(bytes, network, n)
  local hops = 2 * math.log(n, 2)
  local copies = bytes < 1 << 16 and hops or 2 * (n - 1) / n
  return hops * network.latency + copies * bytes / network.bytes_per_second
end

--- A step's time on a network. Buckets travel one after another, each from when it is ready.
---@param traffic bench.Traffic
---@param network table
---@param n integer
---@return number waited The seconds that `backward` does not hide.
---@return number in_all
local function modelled_seconds(traffic, network, n)
  local small = traffic.n_small * modelled_sum(0, network, n)
  local done, in_all = -math.huge, small
  for _, bucket in ipairs(traffic.buckets) do
    local seconds = modelled_sum(bucket.bytes, network, n)
    done, in_all = math.max(done, -report.median(bucket.leads)) + seconds, in_all + seconds
  end
  return math.max(done, 0) + small, in_all
end

---@param results table[]
local function print_speeds(results)
  report.heading(
    ("Samples per second of %d ranks, as a multiple of one's:"):format(dist.size()),
    { "step", "one rank", "a batch each", "one batch split", "a batch each, with only a barrier" }
  )
  for _, result in ipairs(results) do
    for _, mode in ipairs { "eager", "compiled" } do
      local times = result[mode]
      report.row {
        ("`%s`, %s"):format(result.name, mode),
        report.time_text(times.alone),
        report.ratio_text(dist.size() * report.ratio(times.alone, times.each)),
        report.ratio_text(report.ratio(times.alone, times.split)),
        report.ratio_text(dist.size() * report.ratio(times.alone, times.apart)),
      }
    end
  end
end

---@param results table[]
local function print_traffic(results)
  report.heading(
    "The messages of a compiled step:",
    { "step", "buckets: bytes, and how long before the end of `backward`", "small exchanges" }
  )
  for _, result in ipairs(results) do
    local buckets = {}
    for i, bucket in ipairs(result.traffic.buckets) do
      buckets[i] = ("%d, %s"):format(bucket.bytes, report.time_text(bucket.leads))
    end
    report.row { "`" .. result.name .. "`", table.concat(buckets, "; "), result.traffic.n_small }
  end
end

---@param results table[]
local function print_model(results)
  report.heading(
    "A model, not a measurement: time on the network, and speed as a multiple of one machine's:",
    { "step", "network", table.unpack(MACHINES) }
  )
  for _, result in ipairs(results) do
    local alone, shared = report.median(result.compiled.alone), report.median(result.compiled.each)
    for _, network in ipairs(NETWORKS) do
      local row = { "`" .. result.name .. "`", network.name }
      for i, n in ipairs(MACHINES) do
        local waited, in_all = modelled_seconds(result.traffic, network, n)
        local speed = n * alone / (math.max(alone, shared) + waited)
        row[2 + i] = ("%s, %.1f"):format(report.time_text { in_all }, speed)
      end
      report.row(row)
    end
  end
end

local results = {}
for i, name in ipairs(names or { "cnn", "gpt", "mlp" }) do
  results[i] = { name = name, eager = time_all_ways(name, false) }
  results[i].compiled, results[i].traffic = time_all_ways(name, true), watch_traffic(name)
end
if dist.rank() == 1 then
  print_speeds(results)
  print_traffic(results)
  print_model(results)
end
