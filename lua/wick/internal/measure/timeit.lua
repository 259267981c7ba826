--- wick.timeit: how long a call takes.

local check = require "wick.internal.check"
local sample = require "wick.internal.measure.sample"
local text = require "wick.internal.measure.text"
local wick = require "wick"

local SAMPLES_WANTED = 50

---@help wick.Timing
--- The seconds that one call takes, from `wick.timeit`. It prints as a line.
--- > local timing = wick.timeit(wick.clock, { seconds = 0.001 })
--- > timing.min <= timing.median
---@class wick.Timing
---@field median number The middle sample.
---@field mean number The mean of the samples.
---@field min number The fastest.
---@field max number The slowest.
---@field iqr number The range of the middle half of the samples.
---@field samples number[] All of them, sorted.
---@field calls_per_sample integer How many calls each is the mean of.
local Timing = { __name = "wick.timing" }

function Timing:__tostring()
  return ("median %s, interquartile range %s, from %s to %s; %d samples of %s calls"):format(
    text.seconds(self.median),
    text.seconds(self.iqr),
    text.seconds(self.min),
    text.seconds(self.max),
    #self.samples,
    text.count(self.calls_per_sample)
  )
end

local seconds_kind = check.kind("a finite number from 0 up", function(value)
  return check.amount.accepts(value) and value < math.huge
end, "number")

local params = {
  { "seconds", seconds_kind, default = 0.25 },
  { "samples", check.count, default = 5 },
}

---@help wick.timeit
--- Warms up, and then times calls of `fn` for at least so many `seconds` and `samples`.
--- > local x = wick.randn(100, 100)
--- > local timing = wick.timeit(function()
--- >   return x:matmul(x)
--- > end, { seconds = 0.01 })
--- > timing
---@varies
---@param fn function
---@param ... any
---@return wick.Timing
return function(fn, ...)
  check.value("timeit", "fn", check.callable, fn)
  local options = check.arguments("timeit", params, ...)
  options.sample_seconds = options.seconds / SAMPLES_WANTED / 2
  fn()
  local samples, count = sample(fn, options)
  table.sort(samples)
  local all = wick.tensor(samples, { dtype = "float64", backend = "cpu" })
  local quartiles = all:quantile({ 0.25, 0.5, 0.75 }):totable()
  return setmetatable({
    median = quartiles[2],
    mean = all:mean():item(),
    min = samples[1],
    max = samples[#samples],
    iqr = quartiles[3] - quartiles[1],
    samples = samples,
    calls_per_sample = count,
  }, Timing)
end
