-- Jobs under mpirun.

local support = require "spec.support"

local mpi = {}

mpi.is_available = support.run(
  ("test -f %s/lib/wick/internal/mpi.so && command -v mpirun"):format(support.build)
) ~= ""

-- The last two spare each job the search for network hardware, and each failure a wait.
local SETTINGS = table.concat({
  "OMPI_ALLOW_RUN_AS_ROOT=1",
  "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1",
  "WICK_BACKEND=cpu",
  "LUA_PATH_5_4='lua/?.lua;lua/?/init.lua;?.lua;?/init.lua;;'",
  "OMPI_MCA_pml=ob1 OMPI_MCA_btl=self,vader",
  "OMPI_MCA_odls_base_sigkill_timeout=0",
}, " ")

--- Runs a command on some ranks, or for one rank without mpirun. Gives its output and exit code.
function mpi.run(n_ranks, command)
  local launcher = ("mpirun --oversubscribe --bind-to none -n %d"):format(n_ranks)
  local output, status = support.run(
    ("%s timeout 300 %s %s </dev/null"):format(SETTINGS, n_ranks > 1 and launcher or "", command)
  )
  assert(status ~= 124, "the job hung:\n" .. output)
  return output, status
end

--- The same for Lua code, which finds `wick`, `nn`, `dist` and `rank` ready.
function mpi.run_code(n_ranks, code, host)
  local preamble = "local wick = require 'wick'; local nn, dist = wick.nn, wick.distributed; "
    .. "dist.init(); local rank = dist.rank(); "
  return mpi.run(
    n_ranks,
    ("%s -e %s"):format(host or support.host, support.quote(preamble .. code))
  )
end

return mpi
