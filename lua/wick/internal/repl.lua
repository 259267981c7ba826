--- The prompt: reads Lua, prints the values of expressions, and carries on after errors.

local echo = require "wick.internal.echo"
local protect = require "wick.internal.protect"
local terminal_width = require("wick.core").private.terminal_width

-- Kept here, so that the prompt outlives a user's assignment to one of these names.
local load, print, rawequal, select = load, print, rawequal, select
local stdin, stdout = io.stdin, io.stdout

---@param prompt string
---@return string? line Nil at the end of the input.
local function read_line(prompt)
  if terminal_width(stdin) then
    stdout:write(prompt)
    stdout:flush()
  end
  return stdin:read "l"
end

---@param problem string?
---@return boolean
local function is_unfinished(problem)
  return problem ~= nil and problem:sub(-5) == "<eof>"
end

--- Compiles text as an expression if it is one, and otherwise as statements.
---@param text string
---@return function? chunk
---@return string? problem
---@return boolean? needs_more
local function compile(text)
  local expression, expression_problem = load("return " .. text, "=stdin", "t")
  if expression then
    return expression
  end
  local statements, problem = load(text, "=stdin", "t")
  if statements then
    return statements
  end
  return nil, problem, is_unfinished(problem) or is_unfinished(expression_problem)
end

--- Reads as many lines as one entry takes.
---@param text string The first.
---@return function? chunk
---@return string? problem
local function read_entry(text)
  local chunk, problem, needs_more = compile(text)
  while needs_more do
    local line = read_line ">> "
    if not line then
      break
    end
    text = text .. "\n" .. line
    chunk, problem, needs_more = compile(text)
  end
  return chunk, problem
end

---@param ok boolean
---@param ... any
local function show(ok, ...)
  local count = select("#", ...)
  local is_printed = count == 1 and echo.printed and rawequal(echo.printed, ...)
  echo.printed = nil
  if ok and count > 0 and not is_printed then
    protect(print, nil, ...)
  end
end

return function()
  local wick = require "wick"
  _G.wick = wick
  local is_typed = terminal_width(stdin) ~= nil
  if is_typed then
    print(("%s on %s. `wick` is loaded; Ctrl-D leaves."):format(wick._VERSION, _VERSION))
  end
  for line in read_line, "> " do
    show(protect(read_entry(line)))
  end
  if is_typed then
    print()
  end
end
