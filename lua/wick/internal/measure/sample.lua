--- Times a function in samples, each of as many calls as outlast the clock's own cost and include
--- their share of garbage collection.

local wick = require "wick"

---@param fn function
---@param count integer
---@return number seconds
local function time_calls(fn, count)
  wick.synchronize()
  local started = wick.clock()
  for _ = 1, count do
    fn()
  end
  wick.synchronize()
  return wick.clock() - started
end

---@param fn function
---@param least { sample_seconds: number, samples: integer, seconds: number }
---@return number[] samples The seconds of one call in each.
---@return integer calls_per_sample
return function(fn, least)
  local count = 1
  while time_calls(fn, count) < least.sample_seconds do
    count = count * 2
  end
  local samples, deadline = {}, wick.clock() + least.seconds
  while #samples < least.samples or wick.clock() < deadline do
    samples[#samples + 1] = time_calls(fn, count) / count
  end
  return samples, count
end
