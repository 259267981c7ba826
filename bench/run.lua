-- Times wick, eager and compiled, beside its peers, in turns, and prints how many times as fast it is.
--
--   wick bench/run.lua [--peers ENVIRONMENT] [--lapacke PROGRAM] [--rounds N] [--chart FILE] [workload ...]
--
-- The name "main" stands for the eleven workloads of bench/sizes.lua, and "others" for the rest, whose
-- baseline is their work done by hand in wick, or by bench/lapacke.c.

local wick = require "wick"

local folder = arg[0]:match "^(.*)/" or "."
local report, runners = dofile(folder .. "/report.lua"), dofile(folder .. "/runners.lua")
local sizes, workloads = dofile(folder .. "/sizes.lua"), dofile(folder .. "/workloads.lua")
local options, names =
  dofile(folder .. "/options.lua") { peers = false, lapacke = false, rounds = 15, chart = false }

local GROUPS = {
  main = sizes.order,
  others = {
    "patches",
    "per_sample",
    "gradcheck",
    "einsum_scores",
    "einsum_chain",
    "solve",
    "solve_many",
    "solve_batch",
    "cholesky",
    "qr",
    "svd",
    "eigh",
  },
}
local PEERS = { { "torch", "PyTorch" }, { "compile", "torch.compile" }, { "jax", "JAX" } }
local SECONDS_PER_TURN = 0.06

local entrants = {}

---@param key string
---@param runner Runner
local function enter(key, runner)
  table.insert(entrants, { runner, key = key })
end

--- All set the workload up and compile it at once, and then take turns.
---@param name string
---@param shape Shape
---@return table<string, number[]> times
local function time_all(name, shape)
  local everyone = {}
  for i, entrant in ipairs(entrants) do
    everyone[i], entrant.request = entrant[1], runners.request(name, shape, SECONDS_PER_TURN)
  end
  runners.turn(runners.request(name, shape, 0), everyone)
  return runners.interleave(entrants, options.rounds)
end

--- A time, and its ratios to wick's.
---@param own number[]?
---@param times table<string, number[]>
---@return string
local function peer_text(own, times)
  if not own then
    return ""
  end
  local ratios = {
    report.ratio_text(report.ratio(own, times.eager)),
    times.compiled and report.ratio_text(report.ratio(own, times.compiled)),
  }
  return ("%s (%s)"):format(report.time_text(own), table.concat(ratios, ", "))
end

---@param label string
---@param times table<string, number[]>
---@return string[] cells
local function time_cells(label, times)
  local cells = { label, report.time_text(times.eager), report.time_text(times.compiled) }
  for i, peer in ipairs(PEERS) do
    cells[3 + i] = peer_text(times[peer[1]], times)
  end
  return cells
end

---@param last_column? string
local function time_heading(last_column)
  local caption = "The time of one call. In brackets: over wick's eager and compiled times."
  local columns = { "workload", "wick, eager", "wick, compiled" }
  for i, peer in ipairs(PEERS) do
    columns[3 + i] = peer[2]
  end
  columns[#columns + 1] = last_column
  report.heading(caption, columns)
end

---@param times table<string, number[]>
---@return number?
local function against_fastest(times)
  local least
  for _, peer in ipairs(PEERS) do
    local ratio = report.ratio(times[peer[1]], times.compiled)
    least = ratio and math.min(least or ratio, ratio) or least
  end
  return least
end

local HEADLINE = {
  "eager against PyTorch",
  "eager, irregular",
  "compiled against the fastest peer",
  "compiled, irregular",
}

---@param chosen string[]
---@return { name: string, [integer]: number }[] headlines The ratios that HEADLINE names.
local function compare_main(chosen)
  local headlines = {}
  time_heading()
  for i, name in ipairs(chosen) do
    local standard, irregular = time_all(name, "standard"), time_all(name, "irregular")
    report.row(time_cells(("`%s`"):format(name), standard))
    report.row(time_cells(("`%s`, irregular"):format(name), irregular))
    headlines[i] = {
      name = name,
      report.ratio(standard.torch, standard.eager),
      report.ratio(irregular.torch, irregular.eager),
      against_fastest(standard),
      against_fastest(irregular),
    }
  end
  return headlines
end

---@param headlines { name: string, [integer]: number }[]
local function print_headlines(headlines)
  report.heading("The peer's time over wick's.", { "workload", table.unpack(HEADLINE) })
  for _, ratios in ipairs(headlines) do
    local cells = { ("`%s`"):format(ratios.name) }
    for i, ratio in ipairs(ratios) do
      cells[1 + i] = report.ratio_text(ratio)
    end
    report.row(cells)
  end
end

---@param chosen string[]
local function compare_others(chosen)
  enter("by_hand", runners.wick "by_hand")
  if options.lapacke then
    enter("lapacke", runners.program(options.lapacke))
  end
  time_heading "baseline"
  for _, name in ipairs(chosen) do
    local times = time_all(name, "standard")
    local cells = time_cells(("`%s`"):format(name), times)
    cells[#cells + 1] = peer_text(times.by_hand or times.lapacke, times)
    report.row(cells)
  end
end

local main, others = {}, {}
for _, word in ipairs(names or { "main", "others" }) do
  for _, name in ipairs(GROUPS[word] or { word }) do
    assert(workloads[name], "there is no workload " .. name)
    table.insert(sizes.of[name] and main or others, name)
  end
end
assert(not options.chart or options.peers and main[1], "--chart needs --peers and a main workload")

enter("eager", runners.wick "eager")
enter("compiled", runners.wick "compiled")
local versions = { wick._VERSION }
for _, peer in ipairs(options.peers and PEERS or {}) do
  local runner = runners.python(options.peers, peer[1], "time")
  enter(peer[1], runner)
  table.insert(versions, peer[2] .. " " .. runner:ask "version")
end
local setting = "%s; %s, %d threads, medians of %d rounds."
print(setting:format(table.concat(versions, ", "), runners.ISA, runners.THREADS, options.rounds))

local headlines = main[1] and compare_main(main)
if headlines and options.peers then
  print_headlines(headlines)
end
if options.chart then
  local file <close> = assert(io.open(options.chart, "w"))
  assert(file:write(dofile(folder .. "/chart.lua")(HEADLINE, headlines)))
end
if others[1] then
  compare_others(others)
end
