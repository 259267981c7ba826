--- Cuts Lua into tokens and statements. It takes any text, and leaves judging it to `load`.

local _ENV = require "wick.internal.pristine"

local lexer = {}

---@class wick.internal.Token
---@field kind string "name", "number", "string", "comment", or else a keyword or a symbol itself.
---@field text string
---@field first integer
---@field last integer
---@field is_open? boolean A string or a comment that the text ends in.

---@param words string
---@return table<string, boolean>
local function set_of(words)
  local set = {}
  for word in string.gmatch(words, "%S+") do
    set[word] = true
  end
  return set
end

lexer.KEYWORDS =
  set_of [[and break do else elseif end false for function goto if in local nil not or
  repeat return then true until while]]

--- The tokens that can only begin a statement.
lexer.STATEMENTS = set_of "break do for goto if local repeat return while :: ;"

local OPENERS = set_of "( [ { do for function if repeat while"
local CLOSERS = set_of ") ] } end until"
local ENDS_EXPRESSION = set_of "name number string ) ] } ... end false nil true"

--- Each of the next two gives where its token ends, and whether the text ends inside it.
---@param text string
---@param at integer
---@return integer? last Nil if there is no long bracket here.
---@return boolean? is_open
local function scan_long_bracket(text, at)
  local level = string.match(text, "^%[(=*)%[", at)
  if level then
    local _, last = string.find(text, "]" .. level .. "]", at + #level + 2, true)
    return last or #text, not last
  end
end

---@param text string
---@param at integer
---@return integer last
---@return boolean is_open
local function scan_quotes(text, at)
  local stops = "[\\" .. string.sub(text, at, at) .. "]"
  local stop = string.find(text, stops, at + 1)
  while stop and string.sub(text, stop, stop) == "\\" do
    stop = string.find(text, stops, stop + 2)
  end
  return stop or #text, not stop
end

---@param text string
---@param at integer
---@return string kind
---@return integer last
---@return boolean? is_open
local function scan(text, at)
  local word = string.match(text, "^[%a_][%w_]*", at)
  if word then
    return lexer.KEYWORDS[word] and word or "name", at + #word - 1
  elseif string.find(text, "^%.?%d", at) then
    return "number", string.match(text, "^[%w.]*()", at) - 1 -- an exponent's sign is an operator
  elseif string.find(text, "^['\"]", at) then
    return "string", scan_quotes(text, at)
  end
  local is_comment = string.find(text, "^%-%-", at)
  local last, is_open = scan_long_bracket(text, is_comment and at + 2 or at)
  if last then
    return is_comment and "comment" or "string", last, is_open
  elseif is_comment then
    last = string.match(text, "^[^\r\n]*()", at) - 1
    return "comment", last, last == #text
  end
  local symbol = string.match(text, "^%.%.?%.?", at) or string.match(text, "^::", at)
  symbol = symbol or string.sub(text, at, at)
  return symbol, at + #symbol - 1
end

--- A comment is left out, unless the text ends in it.
---@param text string
---@return wick.internal.Token[]
function lexer.tokens(text)
  local tokens, at = {}, string.find(text, "%S")
  while at do
    local kind, last, is_open = scan(text, at)
    if kind ~= "comment" or is_open then
      tokens[#tokens + 1] = {
        kind = kind,
        text = string.sub(text, at, last),
        first = at,
        last = last,
        is_open = is_open,
      }
    end
    at = string.find(text, "%S", last + 1)
  end
  return tokens
end

--- The tokens that begin the statements outside any block, but for one that begins with "(".
---@param tokens wick.internal.Token[]
---@return integer[] positions
function lexer.statements(tokens)
  local starts, open = {}, {}
  for i, token in ipairs(tokens) do
    local kind, before = token.kind, i > 1 and tokens[i - 1].kind or ";"
    local follows_one = before == ";"
      or ENDS_EXPRESSION[before] and (kind == "name" or kind == "function")
    if #open == 0 and kind ~= "comment" and (follows_one or lexer.STATEMENTS[kind]) then
      starts[#starts + 1] = i
    end
    if kind == "do" and (open[#open] == "for" or open[#open] == "while") then
      open[#open] = kind
    elseif OPENERS[kind] then
      open[#open + 1] = kind
    elseif CLOSERS[kind] then
      open[#open] = nil
    end
  end
  return starts
end

return lexer
