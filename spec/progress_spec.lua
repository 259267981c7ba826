local files = require "spec.support.files"
local process = require "spec.support.process"
local support = require "spec.support"
local wick = require "wick"

local fails = support.assert_fails
local it_on_terminal = process.has_terminal and it or pending

local function with_wick(code)
  return "local wick = require 'wick'; " .. code
end

--- What the code draws on a terminal of some width: all of it, and the last state of the line.
local function drawn(code, columns)
  local command = "stty cols %d; %s -e %s"
  local output, status =
    process.on_terminal(command:format(columns or 80, process.host, support.quote(with_wick(code))))
  assert.equal(0, status, output)
  return output, output:match ".*\r(.-)\27%[K"
end

local loops = {
  { "3", "1:nil 2:nil 3:nil " },
  { "0", "" },
  { "{ 'a', 'b' }", "1:a 2:b " },
  { "{}, { label = 'empty' }", "" },
  { "ipairs { 'a' }", "1:a " },
  { "{ label = 'first' }, pairs { key = 1 }", "key:1 " },
  { "('a1b2'):gmatch '(.)(.)', { total = 2 }", "a:1 b:2 " },
}

describe("wick.progress", function()
  for _, loop in ipairs(loops) do
    local code = ([[
      local seen = ""
      for a, b in wick.progress(%s) do seen = ("%%s%%s:%%s "):format(seen, a, b) end
      io.write("<", seen, ">")
    ]]):format(loop[1])

    it("runs the loop over " .. loop[1] .. ", and is quiet in a pipe", function()
      assert.same({ "<" .. loop[2] .. ">", 0 }, { support.run_host(with_wick(code)) })
    end)

    it_on_terminal("runs the loop over " .. loop[1] .. " under a bar", function()
      assert.equal(loop[2], drawn(code):match "<(.*)>")
    end)
  end

  it_on_terminal("is quiet in a log file", function()
    local folder <close> = files.folder()
    local path = folder:write("log", "")
    local code = "for _ in wick.progress(3, { file = io.open(%q, 'w') }) do end"
    assert.equal("", (drawn(code:format(path))))
    assert.equal("", files.read(path))
  end)

  it_on_terminal("shows a label, a gauge, the count, the rate and the time left", function()
    local output, last = drawn [[
      for i in wick.progress(4, { label = "epoch 1" }) do
        if i == 1 then os.execute "sleep 0.15" end
      end
    ]]
    assert.matches("\repoch 1   25%% %[#+%-+%] 1/4  [%d.]+ [its/]+  %d+:%d%d left", output)
    assert.matches("^epoch 1  100%% %[#+%] 4/4  [%d.]+ [its/]+  %d+:%d%d$", last)
    assert.equal("\n", output:sub(-1))
  end)

  it_on_terminal("knows the length of batches, and counts where there is none", function()
    local _, known = drawn "for _ in wick.progress(wick.data.batches(wick.ones(5), 2)) do end"
    local _, unknown = drawn "for _ in wick.progress(('abc'):gmatch '.') do end"
    assert.matches(" 3/3 ", known)
    assert.matches("^3  ", unknown)
  end)

  it_on_terminal("wipes its line when it is not to leave one", function()
    local output = drawn "for _ in wick.progress(2, { leave = false }) do end"
    assert.matches("^[^\n]+\r\27%[K$", output)
  end)

  it_on_terminal("ends its line, and closes the iterator, when the loop is left early", function()
    local output = drawn [[
      local closing = setmetatable({}, { __close = function() io.write "closed" end })
      for i in wick.progress(ipairs {}, { 1, 2, 3 }, 0, closing) do
        if i == 2 then break end
      end
    ]]
    assert.matches(" 1/3 [^\r]*\nclosed$", output)
  end)

  it_on_terminal("fits a narrow terminal, without splitting a character", function()
    for columns = 10, 11 do
      local _, last = drawn("for _ in wick.progress(2, { label = ('é'):rep(30) }) do end", columns)
      assert.equal(columns - 1, utf8.len(last))
    end
  end)

  it("refuses what is no loop, and bad options", function()
    fails(function()
      wick.progress()
    end, "progress:", "nil")
    fails(function()
      wick.progress(-1)
    end, "progress:", "-1")
    fails(function()
      wick.progress(2.5)
    end, "progress:", "2.5")
    fails(function()
      wick.progress(3, { lable = "x" })
    end, "mean 'label'")
    fails(function()
      wick.progress(3, { file = "log" })
    end, "an open file")
    fails(function()
      wick.progress(ipairs { 1 }, { label = "x" })
    end, "options first")
  end)
end)
