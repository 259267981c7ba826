--- The executable's own output.

local _ENV = require "wick.internal.pristine"
local services = require "wick.internal.services"

local STDOUT, STDERR = 1, 2
local COLORS = { red = 31, green = 32, yellow = 33, cyan = 36, faint = 2 }

local stdout, stderr = io.stdout, io.stderr
local write, flush = stdout.write, stdout.flush

local console = {}

--- Whether a terminal would understand escape sequences.
console.has_escapes = (os.getenv "TERM" or "dumb") ~= "dumb" and os.getenv "TERM" ~= ""

--- Whether a person is at the prompt. Only then is there color.
console.is_interactive = false

---@param text string
---@param color string
---@param descriptor? integer By default that of standard output.
---@return string
function console.paint(text, color, descriptor)
  local is_wanted = console.is_interactive and (os.getenv "NO_COLOR" or "") == ""
  if is_wanted and console.has_escapes and services.columns(descriptor or STDOUT) then
    return string.format("\27[%dm", COLORS[color]) .. text .. "\27[0m"
  end
  return text
end

---@return integer
function console.width()
  return services.columns(STDOUT) or 80
end

--- Ends a line that the user's code has left open on the terminal.
function console.finish_line()
  if console.is_interactive and services.is_within_line() then
    write(stdout, "\n")
  end
end

---@param text string
function console.show(text)
  console.finish_line()
  write(stdout, text, "\n")
  flush(stdout)
end

--- Writes to standard error, after all earlier output.
---@param message string
---@param details? string
function console.complain(message, details)
  console.finish_line()
  flush(stdout)
  write(stderr, console.paint("wick: " .. message, "red", STDERR), details or "", "\n")
end

return console
