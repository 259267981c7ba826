--- The prompt: reads entries, prints the values of expressions, and carries on after errors.

local _ENV = require "wick.internal.pristine"
local console = require "wick.internal.console"
local describe = require "wick.internal.prompt.describe"
local echo = require "wick.internal.echo"
local entry = require "wick.internal.prompt.entry"
local input = require "wick.internal.prompt.input"
local names = require "wick.internal.prompt.names"
local pretty = require "wick.internal.prompt.pretty"
local protect = require "wick.internal.protect"
local scope = require "wick.internal.prompt.scope"
local private = require("wick.core").private
local wick = require "wick"

local GREETING = "%s on %s. `wick` is loaded; ? helps, and Ctrl-D leaves."

--- Is let go after an error, so that there is memory to read an entry that frees more.
local reserve = { half = string.rep("x", 1 << 17) }

--- Unlike `string.rep`, a concatenation collects garbage before it fails.
local function fill_reserve()
  reserve.block = reserve.block or reserve.half .. reserve.half
end

--- Reads as many lines as one entry takes.
---@return function[]? actions Nil at the end of the input.
---@return string? problem
local function read_entry()
  local text = input.read_line(false)
  if not text then
    return text == false and {} or nil
  end
  local actions, problem, needs_more = entry.parse(text)
  while needs_more do
    local line = input.read_line(true)
    if not line then
      problem = line == nil and problem or nil
      break
    end
    text = text .. "\n" .. line
    actions, problem, needs_more = entry.parse(text)
  end
  input.remember(text)
  return actions or {}, problem
end

---@param value any
local function keep_as_last(value)
  if rawget(_G, "_") == nil then
    scope.declare("_", value)
  end
end

--- Breaks a line that is too wide between its words, unless it is a row of columns.
---@param line string
---@return string
local function fitted(line)
  local indent, words = string.match(line, "^( *)(.*)")
  if (utf8.len(line) or 0) <= console.width() or string.find(words, "  ") then
    return line
  end
  return require("wick.internal.help.wrap").words(words, console.width(), indent, indent .. "    ")
end

---@param value any
---@return string
local function text_of(value)
  local is_report = type(value) == "table" and names.is_wicks(names.metafield(value, "__tostring"))
  local text = pretty(value)
  return is_report and console.is_interactive and string.gsub(text, "[^\n]+", fitted) or text
end

---@param ... any
local function show(...)
  local values, texts, separator = table.pack(...), {}, "\t"
  if values[1] ~= nil then
    keep_as_last(values[1])
  end
  if values.n == 0 or values.n == 1 and echo.printed and rawequal(echo.printed, ...) then
    return
  end
  for i = 1, values.n do
    texts[i] = text_of(values[i])
  end
  if console.is_interactive then
    local line = table.concat(texts, "    ")
    separator = (#line > console.width() or string.find(line, "\n")) and "\n" or separator
  end
  console.show(table.concat(texts, separator))
end

---@param actions function[]
local function perform(actions)
  for _, action in ipairs(actions) do
    echo.printed, echo.width = nil, console.width()
    show(action())
  end
end

--- Ctrl-C may come between `no_grad()` and the variable that is to close it.
---@return "end"|"interrupted"|nil
local function serve_entry()
  local actions, problem = read_entry()
  if not actions then
    return "end"
  end
  local was_recording = private.switch_grad_mode(true)
  private.switch_grad_mode(was_recording)
  local ok, was_interrupted = protect(not problem and perform or nil, problem, actions)
  console.finish_line()
  if was_interrupted then
    private.switch_grad_mode(was_recording)
  end
  if not (ok and pcall(fill_reserve)) then
    reserve.block = nil
  end
  return was_interrupted and not ok and not console.is_interactive and "interrupted" or nil
end

---@return boolean ok
return function()
  rawset(_G, "wick", wick)
  if rawget(_G, "help") == nil then
    rawset(_G, "help", describe.help)
  end
  keep_as_last(nil)
  if input.open() then
    console.show(string.format(GREETING, wick._VERSION, _VERSION))
  end
  fill_reserve()
  while true do
    local ok, outcome = pcall(serve_entry)
    if ok and outcome then
      return outcome == "end"
    elseif not ok then
      reserve.block = nil
      pcall(console.complain, outcome)
    end
  end
end
