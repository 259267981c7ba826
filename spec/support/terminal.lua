-- A program on a pseudo-terminal, at which a spec types and whose output it awaits.

local assert = require "luassert"
local process = require "spec.support.process"
local support = require "spec.support"
local system = require "system"

local Terminal = {}
Terminal.__index = Terminal

--- What a hung program costs, in seconds.
local DEADLINE = 300

--- The editor has taken the terminal, and has drawn an entry's first prompt.
Terminal.READY = "\27%[%?2004h> $"

--- Reads until the output matches a pattern, and gives all that was read.
function Terminal:await(pattern)
  local output = ""
  repeat
    local byte = self.output:read(1)
    assert(byte, ("no %q in %q"):format(pattern, output))
    output = output .. byte
  until output:sub(-200):find(pattern)
  return (output:gsub("\r", ""))
end

function Terminal:type(keys)
  self.input:write(keys)
  self.input:flush()
  return self
end

--- Types keys, and gives what is printed between the last line's end and the next prompt.
function Terminal:press(keys)
  return self:type(keys):await(Terminal.READY):match "^.*\27%[%?2004l(.-)\n?\27%[%?2004h> $"
end

function Terminal:enter(line)
  return self:press(line .. "\r")
end

local function processor_ticks(pid)
  local stat <close> = assert(io.open("/proc/" .. pid .. "/stat"))
  return tonumber(stat:read("a"):match("%)" .. (" %S+"):rep(11) .. " (%d+)"))
end

--- Enters a line, presses Ctrl-C once that has computed for a while, and gives the output.
function Terminal:interrupt(line)
  self.pid = self.pid or self:enter "io.open('/proc/self/stat'):read 'n'"
  self:type("print 'started' " .. line .. "\r"):await "started\r\n"
  local enough = processor_ticks(self.pid) + 5
  for _ = 1, DEADLINE * 200 do
    if processor_ticks(self.pid) >= enough then
      return self:type("\3"):await(Terminal.READY)
    end
    system.sleep(0.005)
  end
  error("it is not computing: " .. line)
end

--- Ends the input, and gives the rest of the output and the exit code.
function Terminal:finish(keys)
  local rest = self:type(keys or "\4").output:read "a"
  self.output:close()
  return (rest:gsub("\r", "")), (select(3, self.input:close()))
end

--- Starts a shell command in a folder, which is its home too.
function Terminal.run(folder, command)
  local pipe = support.quote(folder.path .. "/screen")
  local line = 'cd %s && env -u NO_COLOR -u WICK_HISTORY HOME="$PWD" TERM=xterm SHELL=/bin/sh '
    .. "timeout -s KILL %d script -qec %s /dev/null >screen; "
    .. "code=$?; cat >/dev/null; exit $code" -- typing at a program that has ended raises no SIGPIPE
  assert(os.execute(("rm -f %s && mkfifo %s"):format(pipe, pipe)))
  local input =
    assert(io.popen(line:format(support.quote(folder.path), DEADLINE, support.quote(command)), "w"))
  return setmetatable(
    { input = input, output = assert(io.open(folder.path .. "/screen")) },
    Terminal
  )
end

--- Starts the host, with an environment such as "NAME=value", and awaits its prompt.
function Terminal.prompt(folder, environment)
  local terminal = Terminal.run(folder, ("%s exec %s"):format(environment or "", process.host))
  terminal:await(Terminal.READY)
  return terminal
end

return Terminal
