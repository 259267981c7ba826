-- Runs StyLua over Lua 5.4 files: lua5.4 scripts/stylua.lua lint|format FILE...
--
-- conda-forge builds StyLua for Lua 5.1 alone. So the newer syntax is exchanged for older syntax
-- of the same width, and put back afterwards in the same order, which formatting keeps.

local OPERATOR = "[-&|~/<>=#]+"
local STAND_INS =
  { ["//"] = "==", ["<<"] = "==", [">>"] = "==", ["&"] = "-", ["|"] = "-", ["~"] = "-" }

---@param text string
---@return string disguised
---@return string[] operators As they were.
local function disguise(text)
  local operators = {}
  text = text:gsub(" <(c%l%l%l%l)>", "_X%1_"):gsub(OPERATOR, function(run)
    for character in run:gmatch "." do
      operators[#operators + 1] = character
    end
    return STAND_INS[run] or run:match "^~[-~]$" and "#-" or nil
  end)
  return text, operators
end

---@param text string
---@param operators string[]
---@return string
local function restore(text, operators)
  local count = 0
  text = text:gsub(OPERATOR, function(run)
    count = count + #run
    return table.concat(operators, "", count - #run + 1, count)
  end)
  assert(count == #operators, "formatting changed the operators")
  return (text:gsub("_X(c%l%l%l%l)_", " <%1>"))
end

---@param path string
---@return string
local function read(path)
  local file <close> = assert(io.open(path, "rb"))
  return file:read "a"
end

---@param path string
---@param text string
local function write(path, text)
  local file <close> = assert(io.open(path, "wb"))
  assert(file:write(text))
end

local scratch, all_well = os.tmpname(), true
for i = 2, #arg do
  local original = read(arg[i])
  local disguised, operators = disguise(original)
  write(scratch, disguised)
  local parses = os.execute("stylua --config-path .stylua.toml " .. scratch)
  local formatted = parses and restore(read(scratch), operators)
  if formatted and formatted ~= original and arg[1] == "format" then
    assert(load(formatted, arg[i]))
    write(arg[i], formatted)
  elseif formatted ~= original then
    print(arg[i] .. (parses and " is not formatted: run `make format`" or " cannot be parsed"))
    all_well = false
  end
end
os.remove(scratch)
os.exit(all_well)
