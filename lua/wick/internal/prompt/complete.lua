--- What Tab does.

local _ENV = require "wick.internal.pristine"
local commands = require "wick.internal.prompt.commands"
local console = require "wick.internal.console"
local lexer = require "wick.internal.prompt.lexer"
local names = require "wick.internal.prompt.names"
local scope = require "wick.internal.prompt.scope"
local services = require "wick.internal.services"

local MOST_LISTED = 400

--- The keys that begin with a prefix and can follow a dot. Private ones have to be asked for.
---@param sources table[]
---@param prefix string
---@param accepts? fun(value: any): boolean
---@param found? table<string, boolean> To add to.
---@return table<string, boolean>
local function matching_keys(sources, prefix, accepts, found)
  found = found or {}
  for _, source in ipairs(sources) do
    for key, value in next, source do
      local fits = type(key) == "string"
        and string.sub(key, 1, #prefix) == prefix
        and string.find(key, prefix == "" and "^%a[%w_]*$" or "^[%w_]*$")
      if fits and (not accepts or accepts(value)) then
        found[key] = true
      end
    end
  end
  return found
end

---@param kind string
---@return fun(value: any): boolean
local function is_a(kind)
  return function(value)
    return type(value) == kind
  end
end

--- What a call gives cannot be known, and is most often a tensor.
---@param tokens wick.internal.Token[] They end in "." or ":".
---@param prefix string
---@return table<string, boolean>
local function fields(tokens, prefix)
  local is_method, before = tokens[#tokens].kind == ":", tokens[#tokens - 1]
  local value, first = names.follow(tokens, #tokens - 1)
  local is_computed = value == nil
    and before
    and (before.kind == "]" or tokens[first] and tokens[first].kind == ")")
  if is_computed or names.is_tensor(value) then
    return matching_keys(
      { names.tensor_members },
      prefix,
      is_a(is_method and "function" or "userdata")
    )
  end
  local own, computed = names.sources(value)
  local accepts = is_method and is_a "function" or nil
  return matching_keys(own, prefix, accepts, matching_keys(computed, prefix, accepts))
end

---@param prefix string
---@return table<string, boolean>
local function paths(prefix)
  local found = {}
  for _, path in ipairs(services.glob(string.gsub(prefix, "[][*?\\]", "\\%0") .. "*")) do
    found[path] = utf8.len(path) and not string.find(path, "%c") or nil
  end
  return found
end

---@param text string All before the cursor.
---@param is_pasted boolean
---@return string prefix
---@return table<string, boolean> candidates
local function candidates_for(text, is_pasted)
  local command, path =
    string.match(text, "^%s*%%(%a*)$"), string.match(text, "^%s*%%run.*[%s'\"](.*)")
  if command then
    return command, matching_keys({ commands }, command)
  end
  local tokens = lexer.tokens(text)
  local last = tokens[#tokens]
  if path or last.is_open then
    path = path or not is_pasted and string.match(last.text, "^['\"](.*)")
    return path or "", path and paths(path) or {}
  end
  local is_word = last.last == #text and (last.kind == "name" or lexer.KEYWORDS[last.kind])
  local prefix = is_word and table.remove(tokens).text or ""
  last = tokens[#tokens]
  if last and (last.kind == "." or last.kind == ":") then
    return prefix, fields(tokens, prefix)
  elseif not is_word then
    return "", {}
  end
  local sources = { lexer.KEYWORDS, scope.names(), table.unpack((names.sources(_G))) }
  if string.find(text, "^%s*%?") then
    sources[1] = require "wick"
  end
  return prefix, matching_keys(sources, prefix)
end

---@param sorted string[]
---@return string
local function common_start(sorted)
  local first, last = sorted[1], sorted[#sorted]
  for at in utf8.codes(first) do
    local next_at = utf8.offset(first, 2, at)
    if string.sub(first, 1, next_at - 1) ~= string.sub(last, 1, next_at - 1) then
      return string.sub(first, 1, at - 1)
    end
  end
  return first
end

--- In columns that fill the terminal's width, below the line.
---@param sorted string[]
---@return string
local function listing(sorted)
  local count, widest = math.min(#sorted, MOST_LISTED), 0
  for i = 1, count do
    widest = math.max(widest, utf8.len(sorted[i]) + 2)
  end
  local n_rows, rows = math.ceil(count / math.max(console.width() // widest, 1)), {}
  for i = 1, count do
    local row = (i - 1) % n_rows + 1
    local padding = i + n_rows <= count and string.rep(" ", widest - utf8.len(sorted[i])) or ""
    rows[row] = (rows[row] or "") .. sorted[i] .. padding
  end
  rows[#rows + 1] = #sorted > count and string.format("and %d more", #sorted - count) or nil
  return (console.has_escapes and "\n\27[J" or "\n") .. table.concat(rows, "\n") .. "\n"
end

--- A terminal that does not bracket a paste sends its tabs as keys, with more right behind them.
---@param text string All before the cursor.
---@param next_code integer The character that has already come after the key, or 0.
---@return string? insertion Nil if there is nothing to offer.
---@return string? listing
return function(text, next_code)
  local is_pasted = next_code ~= 0
  if not string.find(string.match(text, "^.*\n(.*)") or text, "%S") then
    return is_pasted and "\t" or "  "
  elseif string.find(utf8.char(next_code), "[=-]") then
    return "\t"
  end
  local prefix, candidates = candidates_for(text, is_pasted)
  local sorted = {}
  for candidate in next, candidates do
    sorted[#sorted + 1] = candidate
  end
  table.sort(sorted)
  if #sorted == 0 then
    return is_pasted and next_code ~= string.byte "\t" and "\t" or nil
  end
  local insertion = string.sub(common_start(sorted), #prefix + 1)
  return insertion, #sorted > 1 and insertion == "" and listing(sorted) or nil
end
