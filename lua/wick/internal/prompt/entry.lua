--- Tells what an entry is: an expression, statements, a command, a question, or several pasted ones.

local _ENV = require "wick.internal.pristine"
local commands = require "wick.internal.prompt.commands"
local console = require "wick.internal.console"
local describe = require "wick.internal.prompt.describe"
local lexer = require "wick.internal.prompt.lexer"
local names = require "wick.internal.prompt.names"
local scope = require "wick.internal.prompt.scope"

local entry = {}

---@param code string
---@return string? problem
local function problem_of(code)
  return (select(2, load(code, "=stdin", "t")))
end

--- The line break ends a string whose quote is missing.
---@param code string
---@return boolean
local function is_unfinished(code)
  local problem = problem_of(code .. "\n") or ""
  return string.sub(problem, -5) == "<eof>" and not string.find(problem, "break outside")
end

--- The same code, but giving the values of its last statement, if that is an expression.
---@param code string
---@param on_own_line boolean
---@return string?
local function returning_last(code, on_own_line)
  local tokens = lexer.tokens(code)
  local last = table.remove(lexer.statements(tokens))
  if last and last > 1 then
    local head = string.sub(code, 1, tokens[last].first - 1)
    local changed = head .. " return " .. string.sub(code, #head + 1)
    local is_apart = not on_own_line or string.find(head, "\n", tokens[last - 1].last)
    return is_apart and not problem_of(changed) and changed or nil
  end
end

---@param text string
---@return string? chunk
---@return string? problem
---@return boolean? needs_more
local function as_chunk(text)
  local expression = "return " .. text
  local expression_problem = problem_of(expression)
  if not expression_problem then
    return expression
  end
  local problem = problem_of(text)
  if not problem then
    return string.find(text, "\n") and returning_last(text, true) or text
  end
  local ending_in_expression = returning_last(text, false)
  if ending_in_expression then
    return ending_in_expression
  elseif is_unfinished(text) or is_unfinished(expression) then
    return nil, problem, true
  end
  local first = lexer.tokens(text)[1].kind
  local is_statement = lexer.STATEMENTS[first]
    or first == "function"
    or string.find(expression_problem, "<eof> expected")
  return nil, is_statement and problem or expression_problem
end

---@param name string
---@param argument string
---@return function? action
---@return string? problem
---@return boolean? needs_more
local function parse_command(name, argument)
  local command = commands[name]
  if not command then
    return nil, string.format("there is no command %%%s; ? lists them", name)
  elseif command.takes and not string.find(argument, "%S") then
    return nil, string.format("%%%s needs %s", name, command.takes)
  elseif command.takes == "code" then
    local chunk, problem, needs_more = as_chunk(argument)
    if not chunk then
      return nil, problem, needs_more
    end
    argument = chunk
  end
  return function()
    return command.run(argument)
  end
end

--- The words that newcomers try first, unless they name variables of the user's.
---@param word string?
---@return function? action
local function parse_word(word)
  if word == "help" and rawequal(names.variable(word), describe.help) then
    return describe.overview
  elseif (word == "exit" or word == "quit") and names.variable(word) == nil then
    return console.is_interactive
        and function()
          console.show "Ctrl-D or os.exit() leaves."
        end
      or nil
  end
end

---@param text string
---@return function? action
---@return string? problem
---@return boolean? needs_more
local function parse_one(text)
  local name, argument = string.match(text, "^%s*%%+([%w_]*)(.*)")
  local subject = string.match(text, "^%s*%?+([^\n]*)%s*$")
    or string.match(text, "^%s*([%a_][%w_.:%[%]]*)%?+%s*$")
  local special = parse_word(string.match(text, "^%s*(%a+)%s*$"))
  if name then
    return parse_command(name, argument)
  elseif special then
    return special
  elseif subject then
    return function()
      describe.name(string.match(subject, "%S.*%f[%s\0]") or "")
    end
  end
  local chunk, problem, needs_more = as_chunk((string.gsub(text, "^=", "")))
  if not chunk then
    return nil, problem, needs_more
  end
  return function()
    return describe.noting_sources(text, scope.compile(chunk)())
  end
end

--- Takes a paste as if it were typed, but for a line that carries on the one before it.
---@param text string
---@return function[]? actions
---@return string? problem
---@return boolean? needs_more
local function parse_several(text)
  local actions, start, skipped = {}, 1, ""
  for stop in string.gmatch(text .. "\n", "()\n") do
    local piece = skipped .. string.sub(text, start, stop - 1)
    local action, problem, needs_more = parse_one(piece)
    local goes_on = needs_more or string.find(text, "^%s*[.:+*/][^:]", stop)
    if stop > #text or not goes_on then
      if not action then
        return nil, problem, needs_more
      end
      actions[#actions + 1], start = action, stop + 1
      skipped = string.gsub(piece, "[^\n]", "") .. "\n" -- which keeps the numbers of the lines
    end
  end
  return actions
end

--- Nothing runs unless all of the text is valid.
---@param text string
---@return function[]? actions Each gives the values to show.
---@return string? problem
---@return boolean? needs_more
function entry.parse(text)
  local action, problem, needs_more = parse_one(text)
  local is_doubtful = not (action or needs_more) or string.find(text, "^%s*%%")
  if is_doubtful and string.find(text, "\n") then
    return parse_several(text)
  end
  return action and { action }, problem, needs_more
end

return entry
