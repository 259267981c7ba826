--- wick.progress: a loop with a bar that shows its rate and the time left.

require "wick"
local check = require "wick.internal.check"
local new_bar = require "wick.internal.bar"
local terminal_width = require("wick.core").private.terminal_width

local params = {
  { "label", check.string, optional = true },
  { "total", check.size, optional = true },
  { "leave", check.boolean, default = true },
  {
    "file",
    check.kind("an open file", function(value)
      return io.type(value) == "file"
    end, "file*"),
    optional = true,
  },
}

local ipairs_step = ipairs {}

--- What a generic `for` takes, and the number of its rounds if that can be known.
---@class wick.internal.Loop
---@field step any
---@field subject any
---@field control any
---@field closing any
---@field total? integer

---@param limit integer
---@param i integer
---@return integer?
local function count_up(limit, i)
  return i < limit and i + 1 or nil
end

---@param step any
---@param subject any
---@return integer?
local function count_rounds(step, subject)
  if step == ipairs_step and type(subject) == "table" then
    return #subject
  elseif step == next and type(subject) == "table" then
    local count = 0
    for _ in next, subject do
      count = count + 1
    end
    return count
  elseif type(step) == "table" and getmetatable(step).__len then
    return #step
  end
end

---@param first any
---@param subject any
---@param control any
---@param closing any
---@return wick.internal.Loop
local function read_loop(first, subject, control, closing)
  local is_callable = check.callable.accepts(first)
  if type(first) == "number" then
    check.value("progress", "the count", check.size, first)
    return { step = count_up, subject = first, control = 0, total = math.tointeger(first) }
  elseif type(first) == "table" and not is_callable then
    return { step = ipairs_step, subject = first, control = 0, total = #first }
  elseif not is_callable then
    check.fail("progress", "needs a count, a list or an iterator, not %s", check.describe(first))
  elseif (first == ipairs_step or first == next) and subject == nil then
    check.fail(
      "progress",
      "Lua drops the table when pairs or ipairs is not last; give the options first"
    )
  end
  local total = count_rounds(first, subject)
  return { step = first, subject = subject, control = control, closing = closing, total = total }
end

--- Options come last after a single value, and first before the several that an iterator may be.
---@param ... any
---@return wick.internal.Loop
---@return table? options
local function read_arguments(...)
  local first, second = ...
  local count = select("#", ...)
  if count == 2 and check.is_options(second) then
    return read_loop(first), second
  elseif count >= 2 and check.is_options(first) then
    return read_loop(select(2, ...)), first
  end
  return read_loop(...)
end

---@help wick.progress
--- Wraps `loop` for a `for` loop, with a bar that shows its rate and the time left. It is a count
--- (1 to n), a list (as `ipairs`) or an iterator; before one of several values, such as `pairs(t)`,
--- put the options first. It draws only on a terminal.
--- > local sum = 0
--- > for i in wick.progress(100, { label = "adding", leave = false }) do
--- >   sum = sum + i
--- > end
--- > sum
---@takes loop any
---@takes options? table
---@option label Text before the bar.
---@option total The number of rounds, where the loop does not tell it.
---@option leave Whether the bar stays after the loop.
---@option file Where to draw; by default `io.stderr`.
---@param ... any
---@return any step
---@return any subject
---@return any control
---@return any closing
---@overload fun(options: wick.progress.Options, ...: any): any, any, any, any
return function(...)
  local loop, given = read_arguments(...)
  local options = check.arguments("progress", params, given)
  options.file = options.file or io.stderr
  options.width = terminal_width(options.file)
  if not options.width then
    return loop.step, loop.subject, loop.control, loop.closing
  end
  options.total = options.total or loop.total
  local bar, rounds = new_bar(options), 0

  local function step(subject, control)
    bar:update(rounds)
    rounds = rounds + 1
    return loop.step(subject, control)
  end
  local function close()
    local _ <close> = loop.closing
    bar:finish()
  end
  return step, loop.subject, loop.control, setmetatable({}, { __close = close })
end
