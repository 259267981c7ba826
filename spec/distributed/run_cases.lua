-- Runs on every rank: the cases of the files that the arguments name, and rank 1 reports them.

local wick = require "wick"

local dist = wick.distributed
dist.init()

for _, file in ipairs(arg) do
  for _, case in ipairs(require("spec.distributed.cases." .. file)) do
    wick.manual_seed(1)
    local ok, problem = xpcall(case.run, debug.traceback, dist.rank(), dist.size())
    if not ok then
      error(("%s: %s"):format(case.name, problem), 0)
    end
    dist.barrier()
    if dist.rank() == 1 then
      print("passed: " .. case.name)
    end
  end
end
