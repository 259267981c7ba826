local support = require "spec.support"

describe("hostile arguments", function()
  for seed, case in ipairs {
    { backend = "cpu", way = "eager", rounds = 300 },
    { backend = "reference", way = "eager", rounds = 300 },
    { backend = "cpu", way = "compiled", rounds = 150 },
    { backend = "cpu", way = "symbolic", rounds = 60 },
  } do
    it(("make every function return or raise on %s, %s"):format(case.backend, case.way), function()
      local code = ('dofile "spec/support/fuzz.lua"(%d, %d, %q)'):format(
        seed,
        case.rounds,
        case.way
      )
      local output, status = support.run_stock(code, "WICK_BACKEND=" .. case.backend)
      assert.equal(0, status, output:sub(-300))
      local returned, raised = output:match "(%d+) returned, (%d+) raised\n$"
      assert.is_true(
        math.min(tonumber(returned), tonumber(raised)) > 7 * case.rounds,
        output:sub(-300)
      )
    end)
  end
end)
