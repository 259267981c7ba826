-- Runs of the host that need more than `support.run_host` gives.

local assert = require "luassert"
local support = require "spec.support"

local process = {}

--- The host, as a word for a shell in any directory.
process.host =
  support.quote((support.run("realpath " .. support.quote(support.host)):match "[^\n]+"))

--- Runs code that has `wick` at hand in a fresh host, and gives the values that it returns.
function process.evaluate(code, environment)
  local program = [[
    local wick = require "wick"
    for _, value in ipairs { (function() %s end)() } do
      io.write(("%%q,"):format(value))
    end
  ]]
  local output, status = support.run_host(program:format(code), environment)
  assert.equal(0, status, output)
  output = output:gsub("==%d+==WARNING: AddressSanitizer failed to allocate %w+ bytes\n", "")
  return assert(load("return table.unpack {" .. output .. "}"))()
end

--- Runs a shell command with `input` as its standard input.
function process.feed(input, command)
  return support.run(("printf %%s %s | %s"):format(support.quote(input), command))
end

--- Runs a shell command on a terminal, at which `input` is typed. Lines end in "\n" alone.
function process.on_terminal(command, input)
  local wrapped = ("script -qec %s /dev/null"):format(support.quote(command))
  local output, status = process.feed(input or "", wrapped)
  return output:gsub("\r\n", "\n"), status
end

--- False where there are no pseudo-terminals, as in a chroot without /dev/pts.
process.has_terminal = select(2, process.on_terminal "true") == 0

return process
