--- The ops of a run in their order, and the same in Chrome's trace event format.

local text = require "wick.internal.measure.text"

local MAX_EVENTS = 1000000
local FIELDS = 5

---@class wick.internal.Timeline
---@field origin number
---@field count integer Also of the events that were not kept.
---@field fields any[] Those of each event in turn.
local Timeline = {}
Timeline.__index = Timeline

---@param entry wick.ProfileEntry
---@param caller string
---@param start number
---@param seconds number
---@param bytes integer
function Timeline:add(entry, caller, start, seconds, bytes)
  local fields, at = self.fields, self.count * FIELDS
  self.count = self.count + 1
  if self.count <= MAX_EVENTS then
    fields[at + 1], fields[at + 2], fields[at + 3] = entry, caller, start - self.origin
    fields[at + 4], fields[at + 5] = seconds, bytes
  end
end

---@param name string
---@return string
local function quoted(name)
  return '"'
    .. text.as_utf8(name):gsub('[\0-\31"\\]', function(character)
      return ("\\u%04x"):format(character:byte())
    end)
    .. '"'
end

--- In integers, which no locale writes with a comma.
---@param nanoseconds integer
---@return string
local function microseconds(nanoseconds)
  return ("%d.%03d"):format(nanoseconds // 1000, nanoseconds % 1000)
end

local HEAD = '{"displayTimeUnit":"ns","traceEvents":['
local EVENT = '\n{"name":%s,"cat":"%s","ph":"X","ts":%s,"dur":%s,"pid":1,"tid":1,'
  .. '"args":{"caller":%s,"bytes":%d}}'
local TAIL = '\n],"otherData":{"events_left_out":%d}}\n'

---@param i integer
---@return string
function Timeline:event_text(i)
  local entry, caller, start, seconds, bytes =
    table.unpack(self.fields, (i - 1) * FIELDS + 1, i * FIELDS)
  local first, last = math.floor(start * 1e9), math.floor((start + seconds) * 1e9)
  local ts, dur = microseconds(first), microseconds(last - first)
  return EVENT:format(quoted(entry.name), entry.phase, ts, dur, quoted(caller), bytes)
end

---@return string
function Timeline:json()
  local events = {}
  for i = 1, math.min(self.count, MAX_EVENTS) do
    events[i] = self:event_text(i)
  end
  return HEAD .. table.concat(events, ",") .. TAIL:format(self.count - #events)
end

---@param origin number The clock when the run began.
---@return wick.internal.Timeline
return function(origin)
  return setmetatable({ origin = origin, count = 0, fields = {} }, Timeline)
end
