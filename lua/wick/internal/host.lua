--- The command line of the wick executable.

local protect = require "wick.internal.protect"

local USAGE = [=[
usage: wick [options] [script [args]]
  -e code    run the code
  -i         then give a prompt
  -v         show the version
  -h         show this help
  --         end the options
  -          run standard input as the script
With no script and no option, wick gives a prompt.
]=]

---@class wick.internal.Command
---@field chunks string[]
---@field script? integer Its position among the words.
---@field flags table<string, boolean>

local FLAGS = {
  ["-i"] = "prompt",
  ["-v"] = "version",
  ["--version"] = "version",
  ["-h"] = "help",
  ["--help"] = "help",
}

---@param words string[]
---@return wick.internal.Command? command
---@return string? problem
local function parse(words)
  local command, i = { chunks = {}, flags = {} }, 1
  while words[i] and words[i]:match "^%-." and words[i] ~= "--" do
    local word = words[i]
    if FLAGS[word] then
      command.flags[FLAGS[word]] = true
    elseif word == "-e" and not words[i + 1] then
      return nil, "-e needs code to run"
    elseif word == "-e" then
      i = i + 1
      table.insert(command.chunks, words[i])
    elseif word:match "^%-e" then
      table.insert(command.chunks, word:sub(3))
    else
      return nil, ("there is no option '%s'"):format(word)
    end
    i = i + 1
  end
  i = words[i] == "--" and i + 1 or i
  command.script = words[i] and i
  return command
end

---@param words string[]
---@param at integer
---@return boolean ok
local function run_script(words, at)
  local chunk, problem = loadfile(words[at] ~= "-" and words[at] or nil)
  return (protect(chunk, problem, table.unpack(words, at + 1)))
end

--- As in stock Lua, `arg[0]` is the script, or the program if there is none.
---@param words string[] The arguments, with the program's name at 0.
---@return boolean ok
return function(words)
  local command, problem = parse(words)
  if not command then
    io.stderr:write("wick: ", problem or "", "\n", USAGE)
    return false
  elseif command.flags.help then
    io.stdout:write(USAGE)
    return true
  elseif command.flags.version then
    print(require("wick")._VERSION .. " on " .. _VERSION)
  end

  _G.arg = table.move(words, 0, #words, -(command.script or 0), {})
  for _, code in ipairs(command.chunks) do
    if not protect(load(code, "=(command line)", "t")) then
      return false
    end
  end
  if command.script and not run_script(words, command.script) then
    return false
  end
  if command.flags.prompt or not (command.script or command.flags.version or command.chunks[1]) then
    require "wick.internal.repl"()
  end
  return true
end
