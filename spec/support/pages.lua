-- Checks a page of the manual against the product. CONTRIBUTING.md tells what a page may contain.

local files = require "spec.support.files"
local process = require "spec.support.process"
local support = require "spec.support"

local pages = {}

--- A page's lines, each with the language of the fenced block that it is in. A fence has `opens` or
--- `closes` instead.
function pages.lines(path)
  local lines, language = {}, nil
  for text in io.lines(path) do
    local line, fence = { text = text }, text:match "^%s*```(%S*)"
    if not fence then
      line.language = language
    elseif language then
      line.closes, language = language, nil
    else
      line.opens, language = fence, fence
    end
    lines[#lines + 1] = line
  end
  return lines
end

local function is_prose(line)
  return not (line.language or line.opens or line.closes)
end

local function cells_of(row)
  local cells = {}
  for cell in row:gsub("\\|", "\0"):gmatch "|([^|]*)" do
    cells[#cells + 1] = cell:gsub("\0", "|"):match "^%s*(.-)%s*$"
  end
  return cells
end

local function as_statement(code)
  return (load("return " .. code) and "do local _ = %s end " or "do %s end "):format(code)
end

--- Gives `code` to the rows of tables, from the column that a comment in the page names.
local function read_cells(lines)
  local title, column
  for _, line in ipairs(lines) do
    title = line.text:match '^<!%-%- The specs run the column "(.-)"' or title
    if not is_prose(line) or not line.text:match "^|" then
      column = nil
    elseif column then
      line.code = ""
      for code in (cells_of(line.text)[column] or ""):gmatch "`(.-)`" do
        line.code = line.code .. as_statement(code)
      end
    else
      column = 0
      for i, cell in ipairs(cells_of(line.text)) do
        column = cell == title and i or column
      end
    end
  end
end

--- Gives `code` to the lines of Lua blocks. Where an output is shown, the code prints a mark, and
--- that line `expects` what is printed between the mark before and its own.
local function read_blocks(lines)
  local marked
  local function mark(number, expected)
    marked = lines[number]
    marked.expects = expected
    return (" MARK(%d)"):format(number)
  end
  for number, line in ipairs(lines) do
    local code, shown = line.text:match "^(.-)%s*%-%->(.*)"
    if line.opens == "lua" then
      line.code = mark(number)
    elseif line.opens == "output" then
      line.code = mark(number, "")
    elseif line.language == "output" then
      marked.expects = marked.expects .. "\n" .. line.text
    elseif line.language == "lua" and code == "" and lines[number - 1].text:find "%-%->" then
      marked.expects = marked.expects .. "\n" .. shown
    elseif line.language == "lua" and shown and shown:match "^ error: " then
      local caller = lines[code == "" and number - 1 or number]
      caller.code = ("FAIL(function() %s end)"):format(as_statement(caller.code or code))
      line.code = (line.code or "") .. mark(number, shown)
    elseif line.language == "lua" then
      line.code = shown and code .. mark(number, shown) or line.text
    end
  end
end

local RUNNER = [[
  io.stdout:setvbuf "no"
  require("wick").manual_seed(1)
  function MARK(number) io.stdout:write("\0", number, "\0") end
  function FAIL(f)
    local ok, message = pcall(f)
    print(ok and "no error" or "error: " .. tostring(message):gsub("^[^\n]-:%%d+: ", ""))
  end
  local count = 0
  function os.tmpname()
    count = count + 1
    io.open("temporary" .. count, "w"):close()
    return "temporary" .. count
  end
  assert(load(%q, %q))()
]]

--- Runs a page's code as one program, in which each line keeps its number. It has a process and a
--- folder to itself.
local function run(path, lines)
  local program = {}
  for number, line in ipairs(lines) do
    program[number] = line.code or ""
  end
  local folder <close> = files.folder()
  local script = folder:write(".page.lua", RUNNER:format(table.concat(program, "\n"), "@" .. path))
  local command = "cd %s && WICK_BACKEND=cpu %s %s </dev/null"
  return support.run(
    command:format(support.quote(folder.path), process.host, support.quote(script))
  )
end

--- Spacing and the places of source lines do not count.
local function normalized(text)
  text = text:gsub("[%w_./]+%.md:%d+", "SITE"):gsub("[%w_./]+%.lua:%d+", "SITE")
  return text:gsub("%s+", " "):match "^ ?(.-) ?$"
end

local function matches(expected, printed)
  local pattern = normalized(expected):gsub("%p", "%%%0"):gsub("%%%.%%%.%%%.", ".-")
  return normalized(printed):match("^" .. pattern .. "$") ~= nil
end

--- Runs a page. Gives a message for each output that is not as shown, and for an error.
function pages.wrong_examples(path)
  local lines = pages.lines(path)
  read_cells(lines)
  read_blocks(lines)
  local output, status = run(path, lines)
  if status ~= 0 then
    return { output:match "%f[^\0][^\0]*$" or output }
  end
  local faults = {}
  for printed, number in output:gmatch "([^\0]*)\0(%d+)\0" do
    local line = lines[tonumber(number)]
    line.was_reached = true
    if line.expects and not matches(line.expects, printed) then
      faults[#faults + 1] = ("%s:%d: what is printed is\n%s"):format(path, number, printed)
    end
  end
  for number, line in ipairs(lines) do
    if line.expects and not line.was_reached then
      faults[#faults + 1] = ("%s:%d: this line never runs"):format(path, number)
    end
  end
  return faults
end

--- The anchors that GitHub makes of a page's headings, and those that are written out.
local function anchors_of(path)
  local anchors = {}
  for _, line in ipairs(pages.lines(path)) do
    local heading = is_prose(line) and line.text:match "^#+ (.*)"
    if heading then
      local slug = heading:gsub("%]%b()", ""):lower():gsub("[^%w_ %-]", ""):gsub(" ", "-")
      local anchor, repeats = slug, 0
      while anchors[anchor] do
        repeats = repeats + 1
        anchor = slug .. "-" .. repeats
      end
      anchors[anchor] = true
    end
    for anchor in line.text:gmatch '<a %a+="(.-)"' do
      anchors[anchor] = true
    end
  end
  return anchors
end

--- Gives a message for each relative link to a file or an anchor that is not there.
function pages.broken_links(path)
  local faults, anchors = {}, {}
  local function resolves(target)
    local name, anchor = target:match "^([^#]*)#?(.*)"
    local destination = name == "" and path or (path:match "^.*/" or "") .. name
    local file <close> = io.open(destination)
    if not file or anchor == "" then
      return file ~= nil
    end
    anchors[destination] = anchors[destination] or anchors_of(destination)
    return anchors[destination][anchor]
  end
  for number, line in ipairs(pages.lines(path)) do
    for target in (is_prose(line) and line.text:gsub("`.-`", "") or ""):gmatch "%]%((.-)%)" do
      if not target:match "^%a+:" and not resolves(target) then
        faults[#faults + 1] = ("%s:%d: nothing is at %s"):format(path, number, target)
      end
    end
  end
  return faults
end

--- Gives a message for each line that a `diff` block keeps or removes, and that its file lacks.
function pages.stale_diffs(path)
  local faults, source = {}, ""
  for number, line in ipairs(pages.lines(path)) do
    local text = line.language == "diff" and line.text or ""
    if text:match "^%-%-%- " then
      source = "\n" .. files.read(text:sub(5))
    elseif text:match "^[ -]" and not source:find("\n" .. text:sub(2) .. "\n", 1, true) then
      faults[#faults + 1] = ("%s:%d: the file has no such line"):format(path, number)
    end
  end
  return faults
end

--- The texts of a page's blocks in one language.
local function blocks_of(path, language)
  local blocks = {}
  for _, line in ipairs(pages.lines(path)) do
    if line.opens == language then
      blocks[#blocks + 1] = ""
    elseif line.language == language then
      blocks[#blocks] = blocks[#blocks] .. line.text .. "\n"
    end
  end
  return blocks
end

--- Types the entries of each `text` block that begins at a prompt. Gives a message for each block
--- whose other lines are not what is printed.
function pages.wrong_transcripts(path)
  local faults = {}
  for _, block in ipairs(blocks_of(path, "text")) do
    if block:match "^> " then
      local entries = {}
      local shown = block:gsub("%f[^\n\0]> ([^\n]*\n)", function(entry)
        entries[#entries + 1] = entry
        return ""
      end)
      local printed = process.feed(table.concat(entries), process.host)
      if not matches(shown, printed) then
        faults[#faults + 1] = ("%s: the prompt prints\n%s"):format(path, printed)
      end
    end
  end
  return faults
end

--- Gives a message for each `c` block that is not a part of the examples of embedding.
function pages.stale_quotations(path)
  local faults, sources = {}, normalized((support.run "cat examples/embedding/*.c"))
  for _, block in ipairs(blocks_of(path, "c")) do
    if not sources:find(normalized(block), 1, true) then
      faults[#faults + 1] = ("%s: no example has\n%s"):format(path, block)
    end
  end
  return faults
end

return pages
