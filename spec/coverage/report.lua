-- report.lua FOLDER GCOV PERCENT: sums up the counts that a run of the specs left in a build's
-- folder, and fails if they cover less than so much of either language.

local folder, gcov, least = arg[1], arg[2], tonumber(arg[3])

local function output_lines(command)
  local pipe = assert(io.popen(command))
  local output = pipe:read "a"
  assert(pipe:close(), command .. " failed")
  return output:gmatch "[^\n]+"
end

-- Both give a table by path and then by line, which is true where the line ran.

--- A line of a kernel counts once, and has run if it has in any variant.
local function lines_of_c()
  local files, lines = {}, nil
  local command = "find %s/obj -name '*.gcno' -exec %s --stdout {} + 2>%s/gcov.log"
  for text in output_lines(command:format(folder, gcov, folder)) do
    local path = text:match "^ *%-: *0:Source:(.*)"
    local count, line = text:match "^ *([%d#=]+)%*?: *(%d+):"
    if path then
      files[path] = path:match "^src/" and (files[path] or {})
      lines = files[path] or {}
    elseif count then
      line = tonumber(line)
      lines[line] = lines[line] or tonumber(count) ~= nil
    end
  end
  return files
end

--- The lines that have instructions, but for an `end`, whose return is often beyond reach.
local function lines_of_lua()
  local files = {}
  for path in output_lines "grep -rL --include='*.lua' '^---@meta' lua" do
    local texts, lines = {}, {}
    for text in io.lines(path) do
      texts[#texts + 1] = text
    end
    for instruction in output_lines("luac5.4 -p -l " .. path) do
      local line, name = instruction:match "^\t%d+\t%[(%d+)%]\t(%u+)"
      if line and name ~= "VARARGPREP" and not texts[tonumber(line)]:match "^%s*end%p*$" then
        lines[tonumber(line)] = false
      end
    end
    files[path] = lines
  end
  for entry in io.lines(folder .. "/lines.txt") do
    local name, line = entry:match ".*wick%]?/(.*):(%d+)$"
    local lines = name and files["lua/wick/" .. name]
    if lines and lines[tonumber(line)] == false then
      lines[tonumber(line)] = true
    end
  end
  return files
end

local missed, is_enough = {}, true
for _, language in ipairs { { "C", lines_of_c() }, { "Lua", lines_of_lua() } } do
  local total, reached = 0, 0
  for path, lines in pairs(language[2]) do
    local numbers = {}
    for line, has_run in pairs(lines or {}) do
      total, reached = total + 1, reached + (has_run and 1 or 0)
      numbers[#numbers + 1] = not has_run and line or nil
    end
    table.sort(numbers)
    missed[#missed + 1] = numbers[1] and ("%s: %s\n"):format(path, table.concat(numbers, " "))
  end
  print(("%s: %d of %d lines, %.1f%%"):format(language[1], reached, total, 100 * reached / total))
  is_enough = is_enough and 100 * reached / total >= least
end
table.sort(missed)
assert(assert(io.open(folder .. "/missed.txt", "w")):write(table.concat(missed))):close()
os.exit(is_enough)
