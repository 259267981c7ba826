--- Characters that no installed font has. In a PNG, gnuplot would draw each as a box of hexadecimal
--- digits so large that it covers the picture.

local text = require "wick.internal.plot.text"

---@return string ranges Such as "20-7e a0", in hexadecimal; empty if fontconfig cannot be asked.
local function list_ranges()
  local pipe <close> = io.popen "fc-list --format '%{charset} ' 2>/dev/null </dev/null"
  return pipe and pipe:read "a" or ""
end

---@param ranges string
---@param code integer
---@return boolean
local function covers(ranges, code)
  for first, last in ranges:gmatch "(%x+)%-?(%x*)" do
    if code >= tonumber(first, 16) and code <= tonumber(last ~= "" and last or first, 16) then
      return true
    end
  end
  return ranges == ""
end

--- Makes a function that puts a question mark for each. It asks for the fonts at most once, and
--- not for ASCII.
---@return fun(line: string): string
return function()
  local ranges, shown_as = nil, {}
  local function replace(character)
    ranges = ranges or list_ranges()
    shown_as[character] = shown_as[character]
      or covers(ranges, utf8.codepoint(character)) and character
      or text.width(character) > 0 and "?"
      or ""
    return shown_as[character]
  end
  return function(line)
    return (line:gsub("[\xC2-\xF4][\x80-\xBF]*", replace))
  end
end
