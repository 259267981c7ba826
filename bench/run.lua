-- Times wick, eager and compiled, beside its peers, in turns, and prints how many times as fast it is.
--
--   wick bench/run.lua [--peers ENVIRONMENT] [--lapacke PROGRAM] [workload ...]
--
-- A workload's baseline is its work done by hand in wick, or by bench/lapacke.c.

local sample = require "wick.internal.measure.sample"
local wick = require "wick"

local folder = arg[0]:match "^(.*)/" or "."
local workloads = dofile(folder .. "/workloads.lua")

local ORDER = {
  "tiny_op",
  "tiny_einops",
  "tiny_mlp",
  "simulation",
  "chain",
  "softmax",
  "column_sum",
  "rearrange",
  "patches",
  "mlp",
  "cnn",
  "gpt",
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
}
local READS_VALUES = { gradcheck = true } -- and so cannot be compiled
local PEERS = { { "torch", "PyTorch" }, { "compile", "torch.compile" }, { "jax", "JAX" } }
local THREADS, ROUNDS, SECONDS_PER_TURN = 2, 7, 0.25

---@param values number[]
---@return number
local function median(values)
  local sorted = table.move(values, 1, #values, 1, {})
  table.sort(sorted)
  return sorted[(#sorted + 1) // 2]
end

--- The median over samples that are long enough to include their share of garbage collection.
---@param call function
---@return number seconds For one call.
local function measure(call)
  return median((sample(call, { sample_seconds = 0.02, samples = 3, seconds = SECONDS_PER_TURN })))
end

---@param text string
---@return string
local function quote(text)
  return "'" .. text:gsub("'", [['\'']]) .. "'"
end

--- Answers "NAME SECONDS" with the seconds of one call, or with "none".
---@alias Peer fun(request: string): string

---@param command string
---@return Peer
local function start_peer(command)
  local fifo = os.tmpname()
  assert(os.remove(fifo) and os.execute("mkfifo " .. quote(fifo)))
  local requests = assert(io.popen(command .. " > " .. quote(fifo), "w"))
  local answers = assert(io.open(fifo))
  os.remove(fifo)
  return function(request)
    requests:write(request, "\n"):flush()
    return answers:read "l" or error(command .. " has stopped", 0)
  end
end

--- Without its own SLEEF loaded first, conda-forge's torch.compile falls back to scalar code.
---@param environment string
---@param peer string
---@return string
local function python_command(environment, peer)
  return ("LD_PRELOAD=%s %s %s %s %d"):format(
    quote(environment .. "/lib/libsleef.so"),
    quote(environment .. "/bin/python"),
    quote(folder .. "/peers.py"),
    peer,
    THREADS
  )
end

--- Long enough for the threads of whoever ran last to stop spinning.
local function settle()
  os.execute "sleep 0.25"
end

---@param seconds number
---@return string
local function time_text(seconds)
  return seconds < 1e-3 and ("%.3g us"):format(seconds * 1e6) or ("%.3g ms"):format(seconds * 1e3)
end

--- The median of the ratios within each round.
---@param times number[]
---@param own number[]
---@return string
local function ratio_text(times, own)
  local ratios = {}
  for round, seconds in ipairs(times) do
    ratios[round] = seconds / own[round]
  end
  return ("%.2f"):format(median(ratios))
end

---@param times number[]
---@param ratios string[]
---@return string
local function cell_text(times, ratios)
  return ("%s (%s)"):format(time_text(median(times)), table.concat(ratios, ", "))
end

---@param name string
---@param pythons Peer[]
---@param lapacke Peer?
---@return string[] cells
local function compare(name, pythons, lapacke)
  local call, by_hand = assert(workloads[name], "there is no workload " .. name)()
  local replay = not READS_VALUES[name] and wick.compile((workloads[name]())) or nil
  local peers = { table.unpack(pythons) }
  peers[#peers + 1] = by_hand and function()
    return tostring(measure(by_hand))
  end or lapacke
  local eager, compiled, times = {}, {}, {}
  for round = 1, ROUNDS do
    eager[round], compiled[round] = measure(call), replay and measure(replay)
    for i, ask in ipairs(peers) do
      local seconds = tonumber(ask(name .. " " .. SECONDS_PER_TURN))
      if seconds then
        times[i] = times[i] or {}
        times[i][round] = seconds
        settle()
      end
    end
  end
  local cells = { name, time_text(median(eager)) }
  cells[3] = replay and cell_text(compiled, { ratio_text(eager, compiled) }) or ""
  for i in ipairs(peers) do
    local own = times[i]
    cells[3 + i] = own
        and cell_text(own, { ratio_text(own, eager), replay and ratio_text(own, compiled) })
      or ""
  end
  return cells
end

---@param cells string[]
local function print_row(cells)
  local format = "%-15s%-10s%-17s" .. ("%-24s"):rep(#cells - 3)
  print((format:format(table.unpack(cells)):gsub(" +$", "")))
  io.stdout:flush()
end

local names, options = { table.unpack(arg) }, {}
while names[1] == "--peers" or names[1] == "--lapacke" do
  local option = table.remove(names, 1)
  options[option] = table.remove(names, 1)
end
local environment, program = options["--peers"], options["--lapacke"]
local lapacke = program and start_peer(quote(program) .. " " .. THREADS)
wick.set_num_threads(THREADS)
wick.manual_seed(1)

local peers, heading = {}, { "workload", "eager", "compiled" }
for i, peer in ipairs(environment and PEERS or {}) do
  peers[i], heading[3 + i] = start_peer(python_command(environment, peer[1])), peer[2]
  print(peer[2] .. " " .. peers[i] "version")
end
heading[#heading + 1] = "baseline"
local instructions = require("wick.core").private.instruction_set()
print(("%s, %s, %d threads"):format(wick._VERSION, instructions, THREADS))
print "In brackets: that time over wick's eager time, and over its compiled time."
print "For compiled code: the eager time over its own.\n"
print_row(heading)
for _, name in ipairs(names[1] and names or ORDER) do
  print_row(compare(name, peers, lapacke))
end
