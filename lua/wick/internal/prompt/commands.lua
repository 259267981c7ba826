--- The commands that begin with %.

local _ENV = require "wick.internal.pristine"
local console = require "wick.internal.console"
local names = require "wick.internal.prompt.names"
local pretty = require "wick.internal.prompt.pretty"
local scope = require "wick.internal.prompt.scope"
local wick = require "wick"

---@class wick.internal.PromptCommand
---@field takes? string What it needs. "code" arrives as a valid chunk.
---@field help string
---@field run fun(argument: string): ... Gives the values to show.

---@param code string
---@return any ...
local function time(code)
  local chunk, seconds = scope.compile(code), require("wick.internal.measure.text").seconds
  local wall, processor = wick.clock(), os.clock()
  local results = table.pack(chunk())
  wall, processor = wick.clock() - wall, os.clock() - processor
  console.show(string.format("wall time %s, CPU time %s", seconds(wall), seconds(processor)))
  return table.unpack(results, 1, results.n)
end

---@param code string
---@return wick.Timing
local function timeit(code)
  return wick.timeit(scope.compile(code, true))
end

---@param code string
---@return wick.Profile
local function profile(code)
  return (wick.profile(scope.compile(code)))
end

local function who()
  local rows = {}
  for name, value in next, names.users_variables() do
    rows[#rows + 1] = { name, scope.get(name) and "local" or "global", pretty(value[1], true) }
  end
  table.sort(rows, function(a, b)
    return a[1] < b[1]
  end)
  console.show(rows[1] and require("wick.internal.measure.text").columns(rows, 3) or "no variables")
end

--- Cuts at spaces, except inside quotes.
---@param line string
---@return string[]
local function split_words(line)
  local words, quote, is_in_word = {}, nil, false
  for character in string.gmatch(line, ".") do
    if not quote and string.find(character, "%s") then
      is_in_word = false
    else
      local is_quote = character == quote or not quote and string.find(character, "['\"]")
      local at = is_in_word and #words or #words + 1
      words[at], is_in_word = (words[at] or "") .. (is_quote and "" or character), true
      if is_quote then
        quote = not quote and character or nil
      end
    end
  end
  return quote and error("%run: a quote is not closed", 0) or words
end

---@param line string
---@return any ...
local function run(line)
  local words = split_words(line)
  local chunk, problem = loadfile(words[1])
  if not chunk then
    error(problem, 0)
  end
  local earlier = rawget(_G, "arg")
  local function restore()
    rawset(_G, "arg", earlier)
  end
  local _ <close> = setmetatable({}, { __close = restore })
  rawset(_G, "arg", table.move(words, 1, #words, 0, {}))
  return chunk(table.unpack(words, 2))
end

---@type table<string, wick.internal.PromptCommand>
local commands = {
  time = { run = time, takes = "code", help = "runs the code once, and shows how long it took" },
  timeit = {
    run = timeit,
    takes = "code",
    help = "runs the code many times, and shows the median time",
  },
  profile = {
    run = profile,
    takes = "code",
    help = "runs the code, and shows each op's time and memory",
  },
  who = { run = who, help = "lists your variables" },
  run = {
    run = run,
    takes = "a file",
    help = "runs a script, with any arguments; its globals stay",
  },
}

return commands
