--- The prompt's lines: from the line editor on a terminal, and otherwise as they come.

local _ENV = require "wick.internal.pristine"
local complete = require "wick.internal.prompt.complete"
local console = require "wick.internal.console"
local services = require "wick.internal.services"

local STDIN = 0

local input = {}

---@type string?
local history_path

---@return boolean is_terminal
function input.open()
  console.is_interactive = services.columns(STDIN) ~= nil
  if console.is_interactive then
    local home = os.getenv "HOME"
    history_path = os.getenv "WICK_HISTORY" or home and home .. "/.wick_history"
    services.open_editor(console.has_escapes, history_path)
  end
  return console.is_interactive
end

--- Stock Lua's two variables may be anything that can become text.
---@param continues boolean
---@return string
local function prompt_for(continues)
  local own = rawget(_G, continues and "_PROMPT2" or "_PROMPT")
  local _, ok, text = services.protect(true, tostring, tostring, own)
  return own ~= nil and ok and text or continues and ">> " or "> "
end

---@param continues boolean Whether the line is not an entry's first.
---@return string|false|nil line False after Ctrl-C, and nil at the end of the input.
function input.read_line(continues)
  if console.is_interactive then
    return services.edit_line(prompt_for(continues), complete)
  end
  return services.read_line()
end

---@param text string
function input.remember(text)
  local last = console.is_interactive and string.match(text, "^.*()%S")
  if last then
    services.remember(string.sub(text, 1, last), history_path)
  end
end

return input
