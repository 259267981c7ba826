--- wick.profile: where the time and the memory of a run go.

local access = require "wick.internal.files.access"
local check = require "wick.internal.check"
local chrome_trace = require "wick.internal.measure.chrome_trace"
local guard = require "wick.internal.guard"
local listen = require "wick.internal.measure.events"
local private = require("wick.core").private
local text = require "wick.internal.measure.text"
local wick = require "wick"

---@help wick.ProfileEntry
--- The figures of one op in one phase of a profile, over all its calls.
--- > local entry = wick.profile(wick.matmul, wick.ones(4, 4), wick.ones(4, 4)).forward.matmul
--- > entry.calls, entry.flops
---@class wick.ProfileEntry
---@field name string The op.
---@field phase "forward"|"backward" Whether it is the op itself, or its gradient's rule.
---@field calls integer How often it ran.
---@field seconds number Its time.
---@field bytes integer Allocated for values, temporaries included.
---@field flops number Its arithmetic, where that is counted.
---@field decomposed integer The calls that the backend had no kernel for.
---@field on_cpu integer The kernels that a GPU left to the `cpu` backend.

---@help wick.Profile
--- Where the time and the memory of a run went, from `wick.profile`. It prints as a table.
--- > local profile = wick.profile(wick.tanh, wick.ones(3))
--- > profile.ops[1].name
---@class wick.Profile
---@field forward table<string, wick.ProfileEntry> The ops, by name.
---@field backward table<string, wick.ProfileEntry> Their gradients' rules, by name.
---@field ops wick.ProfileEntry[] Both, with the slowest first.
---@field seconds number Of the whole run, with Lua's share and the profiler's own.
---@field start_bytes integer Live when it began.
---@field peak_bytes integer The most that were live during it.
---@field on_cpu integer The kernels that a GPU left to the `cpu` backend, in all.
---@field transfers integer The copies between the host and a GPU, for reading values too.

---@class wick.internal.ProfileMethods: wick.Profile
local Profile = { __name = "wick.profile" }
Profile.__index = Profile

---@type table<wick.Profile, wick.internal.Timeline>
local timelines = setmetatable({}, { __mode = "k" })

---@help wick.Profile:save
--- Writes the first million ops to `path` as a Chrome trace, which Perfetto opens.
--- > wick.profile(wick.tanh, wick.ones(3)):save "example.json"
---@param path string
function Profile:save(path)
  if not timelines[self] then
    check.fail("save", "needs a profile; a method is called with a colon, as in profile:save(path)")
  end
  access.check_path("save", path)
  private.write_file(path, timelines[self]:json())
end

function Profile:__tostring()
  local rows, in_ops = { { "op", "phase", "calls", "time", "share", "each", "allocated" } }, 0
  for _, op in ipairs(self.ops) do
    in_ops = in_ops + op.seconds
  end
  for _, op in ipairs(self.ops) do
    rows[#rows + 1] = {
      op.name .. (op.on_cpu > 0 and " (on the cpu)" or op.decomposed > 0 and " (decomposed)" or ""),
      op.phase,
      text.count(op.calls),
      text.seconds(op.seconds),
      ("%.1f%%"):format(op.seconds / in_ops * 100),
      text.seconds(op.seconds / op.calls),
      text.bytes(op.bytes),
    }
  end
  local totals = "\n%s in ops, of %s in all; peak %s, from %s at the start"
  return text.columns(rows, 2)
    .. totals:format(
      text.seconds(in_ops),
      text.seconds(self.seconds),
      text.bytes(self.peak_bytes),
      text.bytes(self.start_bytes)
    )
    .. (self.transfers > 0 and "\ntransfers to or from a GPU: " .. text.count(self.transfers) or "")
end

---@param profile wick.Profile
---@param timeline wick.internal.Timeline
---@return wick.internal.Listener
local function recorder(profile, timeline)
  return function(name, is_backward, start, seconds, bytes, flops, is_decomposed, caller, on_cpu)
    local phase = is_backward and "backward" or "forward"
    local entry = profile[phase][name]
    if not entry then
      entry = {
        name = name,
        phase = phase,
        calls = 0,
        seconds = 0,
        bytes = 0,
        flops = 0,
        decomposed = 0,
        on_cpu = 0,
      }
      profile[phase][name], profile.ops[#profile.ops + 1] = entry, entry
    end
    entry.calls, entry.seconds = entry.calls + 1, entry.seconds + seconds
    entry.bytes, entry.flops = entry.bytes + bytes, entry.flops + flops
    entry.decomposed = entry.decomposed + (is_decomposed and 1 or 0)
    entry.on_cpu, profile.on_cpu = entry.on_cpu + on_cpu, profile.on_cpu + on_cpu
    timeline:add(entry, caller, start, seconds, bytes)
  end
end

---@help wick.profile
--- Calls `fn`, and gives the calls, time and bytes of each op that ran, forward and backward apart;
--- then the results of `fn`.
--- > local model = nn.Linear(100, 10)
--- > local profile = wick.profile(function()
--- >   model(wick.randn(32, 100)):sum():backward()
--- > end)
--- > profile
---@varies
---@param fn function
---@param ... any Its arguments.
---@return wick.Profile
---@return any ...
return function(fn, ...)
  check.value("profile", "fn", check.callable, fn)
  private.collect() -- earlier garbage would count toward the peak
  local before = wick.memory()
  local _ <close> = guard(private.raise_peak, before.peak)
  wick.reset_peak_memory()
  local profile = setmetatable({ forward = {}, backward = {}, ops = {}, on_cpu = 0 }, Profile)
  wick.synchronize()
  local started, transfers = wick.clock(), private.count_transfers()
  timelines[profile] = chrome_trace(started)
  local _ <close> = listen(recorder(profile, timelines[profile]))
  local results = table.pack(fn(...))
  profile.seconds, profile.transfers = wick.clock() - started, private.count_transfers() - transfers
  profile.start_bytes, profile.peak_bytes = before.live, wick.memory().peak
  table.sort(profile.ops, function(a, b)
    return a.seconds > b.seconds
  end)
  return profile, table.unpack(results, 1, results.n)
end
