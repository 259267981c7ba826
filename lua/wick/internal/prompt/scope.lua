--- The locals that entries declare. Each lives on as an upvalue, which later entries share:
---
---     local b = a + 1
---
--- becomes the following, whose `a` is then joined with the one that was kept before.
---
---     local a; return function(...) local b = a + 1; KEEP("b", function() return b end); end

local _ENV = require "wick.internal.pristine"
local lexer = require "wick.internal.prompt.lexer"

local KEEP = "keep_at_prompt__"

-- A variable to be closed rules out tail calls, which would take the entry's line out of errors.
local FRAME = "local %s = ...; %s return function(...) local %s_ <close> = nil; "

local scope = {}

---@type table<string, { read: function, is_constant: boolean? }> The only upvalue of `read` is the variable.
local variables = {}

---@param name string
---@param value any
---@param is_constant? boolean
function scope.declare(name, value, is_constant)
  local function read()
    return value
  end
  variables[name] = { read = read, is_constant = is_constant }
end

---@param name string
---@param read function It has no upvalue if the compiler knew the value.
---@param is_constant? boolean
local function keep(name, read, is_constant)
  if debug.getupvalue(read, 1) then
    variables[name] = { read = read, is_constant = is_constant }
  else
    scope.declare(name, read(), is_constant)
  end
end

---@param name string
---@return boolean exists
---@return any value
function scope.get(name)
  local variable = variables[name]
  return variable ~= nil, variable and variable.read()
end

---@return table<string, any> By the names, also of those that are nil.
function scope.names()
  return variables
end

--- The calls that keep the variables of the `local` statement at a token.
---@param tokens wick.internal.Token[]
---@param at integer
---@return string
local function calls_to_keep(tokens, at)
  local calls = ";"
  at = tokens[at + 1].kind == "function" and at + 1 or at
  repeat
    local name = tokens[at + 1].text
    local has_attribute = tokens[at + 2] ~= nil and tokens[at + 2].kind == "<"
    if name ~= "_ENV" then
      calls = calls
        .. string.format("%s(%q, function() return %s end, %s);", KEEP, name, name, has_attribute)
    end
    at = at + (has_attribute and 5 or 2)
  until not tokens[at] or tokens[at].kind ~= ","
  return calls
end

--- Each call goes before the next statement, so that it is made even if that one fails.
---@param code string
---@param tokens wick.internal.Token[]
---@return string
local function with_calls_to_keep(code, tokens)
  local pieces, copied, starts = {}, 0, lexer.statements(tokens)
  for n, start in ipairs(starts) do
    if tokens[start].kind == "local" then
      local following = starts[n + 1]
      local last = following and tokens[following].first - 1 or #code
      pieces[#pieces + 1] = string.sub(code, copied + 1, last) .. (following and "" or "\n")
      pieces[#pieces + 1], copied = calls_to_keep(tokens, start), last
    end
  end
  return table.concat(pieces) .. string.sub(code, copied + 1)
end

--- Only those that the code names, as a function can have few.
---@param tokens wick.internal.Token[]
---@return string
local function declarations(tokens)
  local lines, is_declared = {}, {}
  for _, token in ipairs(tokens) do
    local variable = token.kind == "name" and variables[token.text]
    if variable and not is_declared[variable] then
      is_declared[variable] = true
      lines[#lines + 1] = "local "
        .. token.text
        .. (variable.is_constant and " <const> = ...;" or ";")
    end
  end
  return table.concat(lines)
end

--- Raises what the prompt's locals make wrong, such as an assignment to a constant.
---@param code string A valid chunk.
---@param is_private? boolean Its own locals end with it.
---@return function
function scope.compile(code, is_private)
  local tokens = lexer.tokens(code)
  local body = is_private and code or with_calls_to_keep(code, tokens)
  local frame = string.format(FRAME, KEEP, declarations(tokens), KEEP)
  local maker, problem = load(frame .. body .. "\nend", "=stdin", "t")
  if not maker then
    error(problem, 0)
  end
  local chunk = maker(keep)
  for i = 1, debug.getinfo(chunk, "u").nups do
    local variable = variables[debug.getupvalue(chunk, i)]
    if variable then
      debug.upvaluejoin(chunk, i, variable.read, 1)
    end
  end
  return chunk
end

return scope
