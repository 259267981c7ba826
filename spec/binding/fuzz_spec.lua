local support = require "spec.support"

describe("hostile arguments", function()
  for seed, backend in ipairs { "cpu", "reference" } do
    it("make every function return or raise on " .. backend, function()
      local code = ('dofile "spec/support/fuzz.lua"(%d, 300)'):format(seed)
      local output, status = support.run_stock(code, "WICK_BACKEND=" .. backend)
      assert.equal(0, status, output:sub(-300))
      local returned, raised = output:match "(%d+) returned, (%d+) raised\n$"
      assert.is_true(tonumber(returned) > 2000 and tonumber(raised) > 2000, output:sub(-300))
    end)
  end
end)
