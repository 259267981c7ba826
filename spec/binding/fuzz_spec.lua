local files = require "spec.support.files"
local support = require "spec.support"

-- EXHAUSTIVE=1 makes twenty times as many calls.
local scale = os.getenv "EXHAUSTIVE" and 20 or 1

describe("hostile arguments", function()
  for seed, case in ipairs {
    { backend = "cpu", way = "eager", rounds = 120 },
    { backend = "reference", way = "eager", rounds = 80 },
    { backend = "cpu", way = "compiled", rounds = 50 },
    { backend = "cpu", way = "symbolic", rounds = 25 },
    { backend = "cpu", way = "spoiled", rounds = 24 },
  } do
    it(("make every function return or raise on %s, %s"):format(case.backend, case.way), function()
      local folder <close> = files.folder()
      local rounds = case.rounds * scale
      local code = ('dofile "spec/support/fuzz.lua"(%d, %d, %q, %q)'):format(
        seed,
        rounds,
        case.way,
        folder.path
      )
      local output, status = support.run_embedded(code, "WICK_BACKEND=" .. case.backend)
      assert.equal(0, status, output:sub(-3000))
      local returned, raised = output:match "(%d+) returned, (%d+) raised, %d+ stopped\n$"
      assert.is_true(math.min(tonumber(returned), tonumber(raised)) > 7 * rounds, output:sub(-300))
    end)
  end

  it("crash none of the private functions", function()
    local folder <close> = files.folder()
    local code = [[
      local hostile, wick = require "spec.support.hostile", require "wick"
      local calls = {}
      math.randomseed(1)
      for i = 1, %d do calls[i] = table.pack(hostile.arguments()) end
      assert(require("lfs").chdir(%q))
      for name, fn in pairs(require("wick.core").private) do
        assert(require("host").fork(function() -- since they may leave wick unfit for use
          for _, args in ipairs(calls) do
            local ok, result = pcall(fn, table.unpack(args, 1, args.n))
            pcall(ok and type(result) == "function" and result or wick.exp, args[1])
          end
        end), name)
      end
    ]]
    assert.same({ "", 0 }, { support.run_embedded(code:format(300 * scale, folder.path)) })
  end)
end)
