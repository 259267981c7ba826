-- Starts the processes that time workloads, all on the same two cores, and gives them turns.
--
-- A runner reads lines of "NAME SECONDS SHAPE SIZES", the sizes in JSON. It times that workload for
-- so many seconds, and answers with the seconds of one call, or with "none" if it has no such
-- workload. "resident" gets the most bytes that it has had in memory.

local folder = arg[0]:match "^(.*)/" or "."
local all_sizes = dofile(folder .. "/sizes.lua").of

local THREADS = 2
local ISA = require("wick.core").private.instruction_set()

local HELD_TO_AVX2 = "OPENBLAS_CORETYPE=Haswell ATEN_CPU_CAPABILITY=avx2 "
  .. "MKL_ENABLE_INSTRUCTIONS=AVX2 ONEDNN_MAX_CPU_ISA=AVX2 XLA_FLAGS=--xla_cpu_max_isa=AVX2"

-- Has malloc keep what is freed, as wick's allocator does, which spares a peer its page faults.
local KEEP_FREED_MEMORY = "MALLOC_MMAP_MAX_=0 MALLOC_TRIM_THRESHOLD_=4000000000"

-- PyTorch's threads would spin for 200 ms after a turn. No gap within a call comes near 20.
local SHORT_SPIN = "KMP_BLOCKTIME=20"

local WAIT_UNTIL_IDLE = [[for _ in $(seq 200); do
  grep -qs '^State:.R' /proc/%d/task/*/status || break; sleep 0.002; done]]

local runners = { THREADS = THREADS, ISA = ISA }

---@param text string
---@return string
local function quote(text)
  return "'" .. text:gsub("'", [['\'']]) .. "'"
end

---@return string list The first cores that this process may use, as taskset takes them.
local function first_cores()
  local status <close> = assert(io.open "/proc/self/status")
  local cores = {}
  for first, last in status:read("a"):match("Cpus_allowed_list:%s*(%S+)"):gmatch "(%d+)%-?(%d*)" do
    for core = tonumber(first), tonumber(last) or tonumber(first) do
      cores[#cores + 1] = core
    end
  end
  return table.concat(cores, ",", 1, math.min(THREADS, #cores))
end

---@class Runner
---@field command string
---@field id integer Of its process.
---@field requests file*
---@field answers file*
local Runner = {}
Runner.__index = Runner

---@param request string
function Runner:send(request)
  self.requests:write(request, "\n"):flush()
end

---@return string
function Runner:receive()
  return self.answers:read "l" or error(self.command .. " has stopped", 0)
end

---@param request string
---@return string
function Runner:ask(request)
  self:send(request)
  return self:receive()
end

function Runner:close()
  self.requests:close()
  self.answers:close()
end

---@param command string
---@param variables? string
---@return Runner
local function start(command, variables)
  local fifo = os.tmpname()
  assert(os.remove(fifo) and os.execute("mkfifo " .. quote(fifo)))
  local held = os.getenv "WICK_ISA" == "avx2" and HELD_TO_AVX2 or ""
  local line = "exec > %s; echo $$; exec env %s %s taskset -c %s %s"
  line = line:format(quote(fifo), held, variables or "", first_cores(), command)
  local runner = setmetatable({ command = command, requests = assert(io.popen(line, "w")) }, Runner)
  runner.answers = assert(io.open(fifo))
  os.remove(fifo)
  runner.id = math.tointeger(tonumber(runner:receive()))
  return runner
end

---@param mode "eager"|"compiled"|"by_hand"
---@param threads? integer
---@param backend? string
---@return Runner
function runners.wick(mode, threads, backend)
  local script = quote(folder .. "/worker.lua")
  local command = ("%s %s %s %d"):format(quote(arg[-1]), script, mode, threads or THREADS)
  return start(command, backend and "WICK_BACKEND=" .. quote(backend))
end

---@param python string A command.
---@return Runner
function runners.torch_on_cuda(python)
  return start(("%s %s cuda %d"):format(python, quote(folder .. "/peers.py"), THREADS))
end

--- Without its own SLEEF loaded first, conda-forge's torch.compile falls back to scalar code.
---@param environment string
---@param peer "torch"|"compile"|"jax"
---@param best_at "time"|"memory"
---@return Runner
function runners.python(environment, peer, best_at)
  local variables = {
    "LD_PRELOAD=" .. quote(environment .. "/lib/libsleef.so"),
    "TORCHINDUCTOR_CACHE_DIR=" .. quote(environment .. "/inductor/" .. ISA),
    SHORT_SPIN,
    best_at == "time" and KEEP_FREED_MEMORY or nil,
  }
  local python, script = quote(environment .. "/bin/python"), quote(folder .. "/peers.py")
  return start(("%s %s %s %d"):format(python, script, peer, THREADS), table.concat(variables, " "))
end

---@param path string Of a program in C.
---@return Runner
function runners.program(path)
  return start(quote(path) .. " " .. THREADS)
end

---@param sizes table<string, integer|integer[]>
---@return string
local function to_json(sizes)
  local fields = {}
  for key, size in pairs(sizes) do
    local text = type(size) == "table" and "[" .. table.concat(size, ",") .. "]" or size
    fields[#fields + 1] = ('"%s":%s'):format(key, text)
  end
  table.sort(fields)
  return "{" .. table.concat(fields, ",") .. "}"
end

---@param name string
---@param shape Shape
---@param seconds number
---@return string
function runners.request(name, shape, seconds)
  local sizes = all_sizes[name] and all_sizes[name][shape] or {}
  return ("%s %g %s %s"):format(name, seconds, shape, to_json(sizes))
end

--- Has the runners answer at once, and waits until their threads have stopped spinning.
---@param request string
---@param group Runner[]
---@return number? seconds Of the slowest, if any has the workload.
function runners.turn(request, group)
  for _, runner in ipairs(group) do
    runner:send(request)
  end
  local slowest
  for _, runner in ipairs(group) do
    local seconds = tonumber(runner:receive())
    if seconds then
      slowest = math.max(slowest or 0, seconds)
      os.execute(WAIT_UNTIL_IDLE:format(runner.id))
    end
  end
  return slowest
end

--- Gives each entrant a turn in every round, going backwards in every other one.
---@param entrants { key: string, request: string, [integer]: Runner }[]
---@param rounds integer
---@return table<string, number[]> times By key and round, of those that have the workload.
function runners.interleave(entrants, rounds)
  local times = {}
  for round = 1, rounds do
    for i = 1, #entrants do
      local entrant = entrants[round % 2 == 1 and i or #entrants + 1 - i]
      local seconds = runners.turn(entrant.request, entrant)
      if seconds then
        times[entrant.key] = times[entrant.key] or {}
        times[entrant.key][round] = seconds
      end
    end
  end
  return times
end

return runners
