--- Runs the examples, and notes what they print and which lists of parameters they meet.
local check = require "wick.internal.check"
local wick = require "wick"

local examples = {}

--- The lines that let an example stand alone, given `wick`.
---@param code string
---@return string
local function preamble_of(code)
  local function uses(name)
    return (" " .. code):find("[^%w_.]" .. name .. "%.")
  end
  return (uses "nn" and "local nn = wick.nn\n" or "")
    .. (uses "F" and "local F = wick.nn.functional\n" or "")
end

--- Calls a function with `print` and `check.arguments` watched, from the same state each time.
---@param chunk function
---@return table run
local function watch(chunk)
  local run, print, arguments = { printed = {}, checked = {} }, print, check.arguments
  local threads = wick.get_num_threads()
  local _ <close> = setmetatable({}, {
    __close = function()
      _G.print, check.arguments = print, arguments
      wick.set_num_threads(threads)
    end,
  })
  function _G.print(...)
    local values = table.pack(...)
    for i = 1, values.n do
      values[i] = tostring(values[i])
    end
    for line in table.concat(values, "  "):gmatch "[^\n]+" do
      table.insert(run.printed, (("--> " .. line):gsub("%s+$", "")))
    end
  end
  function check.arguments(where, params, ...)
    run.checked[where] = run.checked[where] or {}
    table.insert(run.checked[where], params)
    return arguments(where, params, ...)
  end
  wick.set_default_backend "cpu"
  wick.manual_seed(7)
  run.results = table.pack(chunk())
  return run
end

--- Gives `text`: the example as a program, with its output in comments. In `checked` are the lists
--- that `check.arguments` got, by its first argument. `object` is the local of the given name.
---@param name string
---@param code string
---@param varies? boolean
---@param variable string
---@return table run
function examples.run(name, code, varies, variable)
  local function run(program)
    local environment = setmetatable({ wick = wick }, { __index = _G })
    return watch(assert(load(program, "=the example of " .. name, "t", environment)))
  end
  code = preamble_of(code) .. code
  local head, last = code:match "^(.-)([^\n]*)$"
  local is_expression = load("return " .. last) and load(head) and not last:match "^assert"
  if is_expression and run(head .. "return " .. last).results.n > 0 then
    code = ("%sprint(%s)"):format(head, last)
  end
  local final = run(code .. "\nreturn " .. variable)
  final.text = table.concat({ code, table.unpack(varies and {} or final.printed) }, "\n")
  final.object = final.results[1]
  return final
end

return examples
