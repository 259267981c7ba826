--- The handler of errors in the user's code. It lists the user's frames, and none of wick's or C's.

local _ENV = require "wick.internal.pristine"

local HEADER = "\nstack traceback:"
local MOST_LEVELS, MOST_SHOWN = 1000, 20

---@param problem any
---@return string
local function message_of(problem)
  local metatable = debug.getmetatable(problem)
  if type(problem) == "string" or type(problem) == "number" then
    return problem .. ""
  elseif metatable and rawget(metatable, "__tostring") then
    return tostring(problem)
  end
  local text = "an error object of type " .. type(problem)
  local ok, pretty = pcall(require, "wick.internal.prompt.pretty")
  return ok and type(problem) == "table" and text .. ": " .. pretty(problem) or text
end

---@param frame debuginfo
---@return string
local function function_name(frame)
  if frame.what == "main" then
    return "main chunk"
  elseif frame.name then
    local is_function = frame.namewhat ~= "method" and frame.namewhat ~= "metamethod"
    return string.format("%s '%s'", is_function and "function" or frame.namewhat, frame.name)
  end
  return string.format("function <%s:%d>", frame.short_src, frame.linedefined)
end

--- An error from a hook or a rule comes with the frames that were left on the way, and others.
---@param carried string
---@return string[] lines
---@return boolean is_cut
local function list_frames(carried)
  local lines, is_listed = {}, {}
  for line, place in string.gmatch(carried, "\n\t(([^\n]-:%d+): in [^\n]*)") do
    lines[#lines + 1], is_listed[place] = line, true
  end
  for level = 1, MOST_LEVELS do
    local frame = debug.getinfo(level, "Sln")
    if not frame then
      return lines, false
    end
    local place = frame.short_src .. (frame.currentline > 0 and ":" .. frame.currentline or "")
    if frame.what ~= "C" and not is_listed[place] then
      lines[#lines + 1] = place .. ": in " .. function_name(frame)
    end
  end
  return lines, true
end

---@param lines string[]
---@return string[] lines Without wick's, and with a count for a line that repeats.
local function users_frames(lines)
  local kept, count = {}, 0
  for i, line in ipairs(lines) do
    count = line == lines[i - 1] and count + 1 or 1
    if line ~= lines[i + 1] and not string.find(line, "^%[wick%]/") then
      kept[#kept + 1] = count > 1 and string.format("%s (%d times)", line, count) or line
    end
  end
  return kept
end

---@param problem any
---@return { message: string, frames: string }
return function(problem)
  local message, carried = message_of(problem), ""
  local start = string.find(message, HEADER, 1, true)
  if start then
    message, carried = string.sub(message, 1, start - 1), string.sub(message, start)
  end
  local lines, is_cut = list_frames(carried)
  lines = users_frames(lines)
  local place = string.match(lines[1] or "", "^.-:%d+: ") or ""
  local detail = string.match(message, "^%[wick%]/%S-:%d+: (.*)")
  message = detail and place .. detail or message

  -- An entry at the prompt is a function of the first line. Alone, it tells nothing.
  local entry = string.match(lines[#lines] or "", "^(stdin:%d+: in )function <stdin:1>$")
  if entry and not is_cut then
    lines[#lines] = (#lines > 1 or entry ~= "stdin:1: in ") and entry .. "main chunk" or nil
  end
  local frames = table.concat(lines, "\n\t", 1, math.min(#lines, MOST_SHOWN))
  frames = frames .. ((is_cut or #lines > MOST_SHOWN) and "\n\t..." or "")
  return { message = message, frames = lines[1] and HEADER .. "\n\t" .. frames or "" }
end
