-- Starting a job takes longer than its cases, so each number of ranks runs them all in one.

local mpi = require "spec.support.mpi"
local support = require "spec.support"

local FILES = {
  [1] = { "collectives", "training", "fit" },
  [2] = { "collectives", "training", "fit", "disagreements" },
  [4] = { "collectives", "training", "fit", "disagreements" },
}

for _, n_ranks in ipairs { 1, 2, 4 } do
  local files, output, status = FILES[n_ranks], nil, nil
  local it_can = (n_ranks == 1 or mpi.is_available) and it or pending

  describe(("with %d ranks, #unsanitized"):format(n_ranks), function()
    local function run_job()
      if not output then
        local command = "%s spec/distributed/run_cases.lua %s"
        output, status = mpi.run(n_ranks, command:format(support.host, table.concat(files, " ")))
      end
    end

    for _, file in ipairs(files) do
      for _, case in ipairs(require("spec.distributed.cases." .. file)) do
        it_can(case.name, function()
          run_job()
          assert(output:find("passed: " .. case.name .. "\n", 1, true), output)
        end)
      end
    end

    it_can("the job ends quietly", function()
      run_job()
      assert.same({ "", 0 }, { output:gsub("passed: [^\n]*\n", ""), status })
    end)
  end)
end
