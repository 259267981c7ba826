--- The command line of the wick executable, which is that of stock Lua.

local _ENV = require "wick.internal.pristine"
local console = require "wick.internal.console"
local protect = require "wick.internal.protect"
local services = require "wick.internal.services"

local USAGE = [=[
usage: wick [options] [script [args]]
  -e code        run the code, in which wick is loaded
  -l mod         require mod into the global mod
  -l g=mod       require mod into the global g
  -i             then give a prompt
  -E             ignore LUA_INIT, LUA_PATH and LUA_CPATH
  -W             turn warnings on
  -v, --version  show the version
  -h, --help     show this help
  --             end the options
  -              run standard input as the script
With no script, -e or -v, wick gives a prompt.]=]

---@class wick.internal.Command
---@field steps { option: string, argument: string? }[] Those that run in their order.
---@field script? integer Its position among the words.
---@field has table<string, boolean> By each option's letter.

local FLAGS = { ["--version"] = "v", ["--help"] = "h" }
for letter in string.gmatch("iEWvh", ".") do
  FLAGS["-" .. letter] = letter
end

local ARGUMENTS = { e = "code to run", l = "the name of a module" }

---@param words string[]
---@return wick.internal.Command? command
---@return string? problem
local function parse(words)
  local command, i = { steps = {}, has = {} }, 1
  while words[i] and string.find(words[i], "^%-.") and words[i] ~= "--" do
    local option, argument = string.match(words[i], "^%-([el])(.*)")
    option = option or FLAGS[words[i]]
    if not option then
      return nil, string.format("there is no option '%s'", words[i])
    elseif argument == "" then
      i, argument = i + 1, words[i + 1]
      if not argument or option == "l" and string.find(argument, "^%-") then
        return nil, string.format("-%s needs %s", option, ARGUMENTS[option])
      end
    end
    command.has[option] = true
    table.insert(command.steps, { option = option, argument = argument })
    i = i + 1
  end
  i = words[i] == "--" and i + 1 or i
  command.script = words[i] and i
  return command
end

local function ignore_environment()
  debug.getregistry().LUA_NOENV = true
  package.path, package.cpath = services.default_path, services.default_cpath
end

---@return boolean ok
local function run_init()
  local name = os.getenv "LUA_INIT_5_4" and "LUA_INIT_5_4" or "LUA_INIT"
  local init = os.getenv(name)
  if init and string.find(init, "^@") then
    return (protect(loadfile(string.sub(init, 2))))
  end
  return not init or (protect(load(init, "=" .. name)))
end

---@param global string
---@param module string
local function require_into(global, module)
  _G[global] = _G.require(module)
end

---@type table<string, fun(argument: string): boolean>
local steps = {}

--- Code that does not speak of wick, or requires it for itself, finds the globals of stock Lua.
function steps.e(code)
  local needs_wick = string.find(code, "%f[%w_]wick%f[^%w_]")
    and not string.find(code, "require%W*wick%f[^%w_.]")
    and rawget(_G, "wick") == nil
  return (not needs_wick or protect(require_into, nil, "wick", "wick"))
    and protect(load(code, "=(command line)"))
end

function steps.l(name)
  local global, module = string.match(name, "^(.-)=(.*)")
  return (protect(require_into, nil, global or name, module or name))
end

function steps.W()
  warn "@on"
  return true
end

--- The script gets the arguments that are in `arg` by now.
---@param words string[]
---@param at integer
---@return boolean ok
local function run_script(words, at)
  local is_input = words[at] == "-" and words[at - 1] ~= "--"
  local chunk, problem = loadfile(not is_input and words[at] or nil)
  local arguments = rawget(_G, "arg")
  if chunk and type(arguments) ~= "table" then
    return (protect(nil, "'arg' is not a table"))
  end
  return (protect(chunk, problem, table.unpack(chunk and arguments or {})))
end

local loaded = package.loaded

--- A bad index that no read has reported is still the script's error.
---@return boolean
local function finish_on_gpus()
  local wick = rawget(loaded, "wick")
  local synchronize = type(wick) == "table" and rawget(wick, "synchronize")
  return type(synchronize) ~= "function" or (protect(synchronize))
end

---@param command wick.internal.Command
---@param words string[]
---@return boolean ok
local function run(command, words)
  local has = command.has
  local has_prompt = has.i or not (command.script or has.e or has.v)
  local repl = has_prompt and require "wick.internal.repl" -- while the globals are untouched
  rawset(_G, "arg", table.move(words, 0, #words, -(command.script or 0), {}))
  if has.E then
    ignore_environment()
  elseif not run_init() then
    return false
  end
  for _, step in ipairs(command.steps) do
    if steps[step.option] and not steps[step.option](step.argument) then
      return false
    end
  end
  if command.script and not run_script(words, command.script) then
    return false
  end
  if repl then
    return repl()
  end
  return finish_on_gpus()
end

--- As in stock Lua, `arg[0]` is the script, or the program if there is none.
---@param words string[] The arguments, with the program's name at 0.
---@return boolean ok
return function(words)
  local command, problem = parse(words)
  if not command then
    console.complain(problem or "", "\n" .. USAGE)
    return false
  elseif command.has.h then
    console.show(USAGE)
    return true
  elseif command.has.v then
    console.show(require("wick")._VERSION .. " on " .. _VERSION)
  end
  return run(command, words)
end
