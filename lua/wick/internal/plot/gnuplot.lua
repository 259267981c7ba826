--- One run of gnuplot, as a child process that reads temporary files and prints a picture.
--- Nothing is written to a pipe, so its early end raises no signal, and it sees no path of the user's.

local check = require "wick.internal.check"
local new_glyph_filter = require "wick.internal.plot.glyphs"

---@class wick.internal.Gnuplot
---@field format "png"|"svg"
---@field lines string[] The script.
---@field texts string[]
---@field temporaries string[]
---@field drawable fun(line: string): string
local Gnuplot = {}
Gnuplot.__index = Gnuplot

local NOT_FOUND = 127 -- the shell's status
local ENDINGS = { png = "IEND....$", svg = "</svg>%s*$" }
local ENTITIES = { ["&"] = "&amp;", ["<"] = "&lt;", [">"] = "&gt;" }

function Gnuplot:__close()
  for _, path in ipairs(self.temporaries) do
    os.remove(path)
  end
end

--- Adds a line to the script. Only integers are formatted, since a locale changes other numbers.
---@param format string
---@param ... string|integer
function Gnuplot:add(format, ...)
  self.lines[#self.lines + 1] = format:format(...)
end

--- A string for the script that shows a text as it is. For PNG each byte is an octal escape, so
--- none is syntax. gnuplot lets `&#x` and `]]>` into SVG, so there it only gets a number, which
--- `run` replaces; the two spaces have it mark the element as one whose spaces count.
---@param text string One line.
---@return string
function Gnuplot:quote(text)
  if self.format == "svg" then
    self.texts[#self.texts + 1] = text
    return ('"{  %d}"'):format(#self.texts)
  end
  -- gnuplot 6 reads \U+221E as a character even then, unless an invisible space breaks it up.
  local literal = self.drawable(text):gsub("\\U%+", "\\\u{200B}U+")
  local escaped = literal:gsub(".", function(byte)
    return ("\\%03o"):format(byte:byte())
  end)
  return '"' .. escaped .. '"'
end

--- A temporary file, which lasts until this is closed.
---@param bytes string
---@return string path
function Gnuplot:file(bytes)
  local is_named, path = pcall(os.tmpname)
  if not is_named then
    check.fail("save", "cannot make a temporary file in /tmp for gnuplot")
  end
  self.temporaries[#self.temporaries + 1] = path
  local file, problem = io.open(path, "wb")
  if file then
    problem = select(2, file:write(bytes))
    problem = select(2, file:close()) or problem
  end
  if problem then
    check.fail("save", "cannot write a temporary file in /tmp for gnuplot: %s", problem)
  end
  return path
end

---@param path string
---@return string
local function last_line(path)
  local file <close> = io.open(path, "rb")
  local said = file and file:read(4096) or ""
  local last = "it gave no reason"
  for line in said:gmatch "[^%c ][^%c]*" do
    last = line
  end
  return last
end

---@param svg string
---@param texts string[]
---@return string
local function with_texts(svg, texts)
  local without_tooltips = svg:gsub("<title>[^<]*</title>", "")
  return (
    without_tooltips:gsub("{  (%d+)}", function(number)
      return (texts[tonumber(number)]:gsub("[&<>]", ENTITIES))
    end)
  )
end

---@return string picture
function Gnuplot:run()
  local script, complaints = self:file(table.concat(self.lines, "\n") .. "\n"), self:file ""
  -- With -d it reads no ~/.gnuplot.
  local pipe, problem = io.popen(("exec 2>%s </dev/null; gnuplot -d %s"):format(complaints, script))
  if not pipe then
    check.fail("save", "cannot start gnuplot: %s", (tostring(problem):gsub("^.*: ", "")))
  end
  ---@cast pipe file*
  local _ <close> = pipe
  local picture = pipe:read "a" or ""
  local is_done, how, status = pipe:close()
  if how == "exit" and status == NOT_FOUND then
    local message = "PNG and SVG need the program gnuplot; install it (on Debian: gnuplot-nox)"
    check.fail("save", message)
  elseif not is_done or not picture:sub(-20):find(ENDINGS[self.format]) then
    check.fail("save", "gnuplot drew no picture: %s", last_line(complaints))
  end
  return self.format == "svg" and with_texts(picture, self.texts) or picture
end

---@param format "png"|"svg"
---@return wick.internal.Gnuplot
return function(format)
  local gnuplot = { format = format, lines = {}, texts = {}, temporaries = {} }
  gnuplot.drawable = new_glyph_filter()
  return setmetatable(gnuplot, Gnuplot)
end
