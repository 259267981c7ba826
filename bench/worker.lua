-- wick as a runner of bench/runners.lua: worker.lua eager|compiled|by_hand THREADS.

local sample = require "wick.internal.measure.sample"
local wick = require "wick"

local folder = arg[0]:match "^(.*)/" or "."
local report, workloads = dofile(folder .. "/report.lua"), dofile(folder .. "/workloads.lua")

local READS_VALUES = { gradcheck = true } -- and so cannot be compiled
local WARM_UP_CALLS = 3

local mode = arg[1]
wick.set_num_threads(tonumber(arg[2]))
wick.manual_seed(1)

---@param name string
---@param shape Shape
---@return function? call
local function prepare(name, shape)
  local call, by_hand = assert(workloads[name], "there is no workload " .. name)(shape)
  if mode == "by_hand" then
    call = by_hand
  elseif mode == "compiled" then
    call = not READS_VALUES[name] and wick.compile(call) or nil
  end
  for _ = 1, call and WARM_UP_CALLS or 0 do
    call()
  end
  return call
end

local current = {}

---@param request string
---@return string|number
local function answer(request)
  if request == "resident" then
    local status <close> = assert(io.open "/proc/self/status")
    return status:read("a"):match "VmHWM:%s*(%d+)" * 1024
  end
  local name, seconds, shape = request:match "^(%S+) (%S+) (%S+)"
  if name ~= current.name or shape ~= current.shape then
    current = { name = name, shape = shape }
    collectgarbage()
    current.call = prepare(name, shape)
  end
  local least = { sample_seconds = 0.02, samples = 1, seconds = tonumber(seconds) }
  return current.call and report.median((sample(current.call, least))) or "none"
end

for request in io.lines() do
  io.stdout:write(answer(request), "\n"):flush()
end
