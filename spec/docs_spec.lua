local support = require "spec.support"
local wick = require "wick"

--- The Lua examples of a page, as one program in which each keeps its line number.
local function program_of(path)
  local lines, is_code, count = {}, false, 0
  for line in io.lines(path) do
    local is_fence = line:match "^```" ~= nil
    lines[#lines + 1] = is_code and not is_fence and line or ""
    if is_fence then
      is_code = line == "```lua"
      count = count + (is_code and 1 or 0)
    end
  end
  return table.concat(lines, "\n"), count
end

describe("the examples in", function()
  for path in support.run("grep -l '^```lua' *.md docs/*.md"):gmatch "[^\n]+" do
    it(path .. " run", function()
      local program, count = program_of(path)
      assert.is_true(count > 0)
      wick.manual_seed(1)
      local environment = setmetatable({ print = tostring }, { __index = _G })
      assert(load(program, "@" .. path, "t", environment))()
    end)
  end
end)
