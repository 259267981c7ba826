-- Measures, for the main workloads, how near wick comes to the machine's floor, how it scales with
-- threads, size and a second process, and its peak of resident memory beside PyTorch's.
--
--   wick bench/figures.lua [--peers ENVIRONMENT] [--floor FOLDER] [--rounds N] [workload ...]
--
-- The folder holds bench/floor.c, built for each instruction set.

local wick = require "wick"

local folder = arg[0]:match "^(.*)/" or "."
local report, runners = dofile(folder .. "/report.lua"), dofile(folder .. "/runners.lua")
local sizes, work = dofile(folder .. "/sizes.lua"), dofile(folder .. "/work.lua")
local options, names = dofile(folder .. "/options.lua") { peers = false, floor = false, rounds = 7 }

local MODES = { "eager", "compiled" }
local SECONDS_PER_TURN, SECONDS_FOR_MEMORY = 0.06, 0.3
local SECONDS_TOGETHER = 0.2 -- spans many of the scheduler's slices

local floor = options.floor and runners.program(options.floor .. "/floor-" .. runners.ISA)

---@param name string
---@return string? job
---@return number? amount
local function least_work(name)
  if floor and work[name] then
    return work[name](sizes.of[name].standard)
  end
end

--- Every way of running a workload has a process of its own, and they take turns.
---@param name string
---@return table<string, number[]> times
local function time_all(name)
  local entrants, started = {}, {}
  local function enter(key, shape, seconds, group)
    runners.turn(runners.request(name, shape, 0), group)
    group.key, group.request = key, runners.request(name, shape, seconds)
    table.insert(entrants, group)
    table.insert(started, group[1])
  end
  for _, mode in ipairs(MODES) do
    local plain = runners.wick(mode)
    enter(mode .. " one thread", "standard", SECONDS_PER_TURN, { runners.wick(mode, 1) })
    enter(mode .. " tenfold", "tenfold", SECONDS_PER_TURN, { runners.wick(mode) })
    enter(mode, "standard", SECONDS_PER_TURN, { plain })
    enter(mode .. " together", "standard", SECONDS_TOGETHER, { runners.wick(mode), plain })
  end
  local job, amount = least_work(name)
  if job then
    local request = ("%s %g %.0f"):format(job, SECONDS_PER_TURN, amount)
    table.insert(entrants, #entrants // 2 + 1, { floor, key = "floor", request = request })
  end
  local times = runners.interleave(entrants, options.rounds)
  for _, runner in ipairs(started) do
    runner:close()
  end
  return times
end

---@param all_times table<string, table<string, number[]>>
local function print_floors(all_times)
  local columns = { "workload", "least work", "at", "floor", "eager", "compiled" }
  report.heading("The floor, and the share of it reached: its time over wick's.", columns)
  for _, name in ipairs(names) do
    local times, job, amount = all_times[name], least_work(name)
    if job then
      local rate = amount / report.median(times.floor) / 1e9
      local cells = {
        ("`%s`"):format(name),
        (job == "fma" and "%.0f MFLOP" or job .. " %.1f MB"):format(amount / 1e6),
        (job == "fma" and "%.0f GFLOP/s" or "%.1f GB/s"):format(rate),
        report.time_text(times.floor),
      }
      for i, mode in ipairs(MODES) do
        local share = 100 * report.ratio(times.floor, times[mode])
        cells[4 + i] = ("%s (%.0f%%)"):format(report.time_text(times[mode]), share)
      end
      report.row(cells)
    end
  end
end

---@param name string
---@param times table<string, number[]>
local function print_scaling(name, times)
  local cells = { ("`%s`"):format(name) }
  for i, way in ipairs { " one thread", " tenfold", " together" } do
    local ratios = {}
    for j, mode in ipairs(MODES) do
      ratios[j] = report.ratio_text(report.ratio(times[mode .. way], times[mode]))
    end
    cells[1 + i] = table.concat(ratios, ", ")
  end
  report.row(cells)
end

---@param runner Runner A fresh one, which this uses up.
---@param name string
---@return string
local function memory_text(runner, name)
  local before = runner:ask "resident" / 2 ^ 20
  runner:ask(runners.request(name, "standard", SECONDS_FOR_MEMORY))
  local peak = runner:ask "resident" / 2 ^ 20
  runner:close()
  return ("%.1f (%.1f)"):format(peak, peak - before)
end

---@param name string
local function print_memory(name)
  local cells = { ("`%s`"):format(name), "", "", "" }
  for i, mode in ipairs(MODES) do
    cells[1 + i] = memory_text(runners.wick(mode), name)
  end
  if options.peers then
    local torch = runners.python(options.peers, "torch", "memory")
    if sizes.of[name].standard.batch then
      torch:ask "import torch._dynamo" -- as its optimizers would, which is still start-up
    end
    cells[4] = memory_text(torch, name)
  end
  report.row(cells)
end

names = names or sizes.order
for _, name in ipairs(names) do
  assert(sizes.of[name], name .. " is not a main workload")
end
local setting = "%s; %s, %d threads, medians of %d rounds."
print(setting:format(wick._VERSION, runners.ISA, runners.THREADS, options.rounds))

report.heading(
  "Times over that of one process with two threads on the standard size: eager, compiled.",
  { "workload", "on one thread", "at ten times the size", "two processes at once" }
)
local all_times = {}
for _, name in ipairs(names) do
  all_times[name] = time_all(name)
  print_scaling(name, all_times[name])
end
if floor then
  print_floors(all_times)
end

report.heading(
  "The peak of resident memory in a fresh process, in MiB. In brackets: its rise after start-up.",
  { "workload", "wick, eager", "wick, compiled", "PyTorch" }
)
for _, name in ipairs(names) do
  print_memory(name)
end
