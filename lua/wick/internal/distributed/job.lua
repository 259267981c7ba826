--- This process's place among the ranks. Until `start`, and without mpirun, it is alone, and MPI is
--- not loaded.

local check = require "wick.internal.check"
local private = require("wick.core").private
local wick = require "wick"

local MODULE = "wick.internal.mpi"

---@class wick.internal.job
---@field mpi table The functions of src/mpi/module.c, if there are several ranks.
local job = { rank = 1, size = 1, has_started = false }

--- The executable has no other file, so it looks for this one in the `lib` beside its `bin`.
---@return string path A template, as `package.cpath` is.
local function search_path()
  local services = package.loaded["wick.internal.services"]
  local prefix = (services and services.executable() or ""):match "^(.*)/bin/[^/]*$"
  local beside = prefix and ("%s/lib/?.so;%s/lib/lua/5.4/?.so;"):format(prefix, prefix)
  return (beside or "") .. package.cpath
end

---@return table mpi
local function join()
  local path = package.searchpath(MODULE, search_path())
  if not path then
    local message = "this wick was built without MPI; install Open MPI (on Debian, libopenmpi-dev "
      .. "and openmpi-bin), and then build and install wick again"
    check.fail("init", message)
  end
  local open, problem = package.loadlib(assert(path), "luaopen_wick_internal_mpi")
  if not open then
    check.fail("init", "cannot load MPI: %s", problem)
  end
  local ok, mpi = pcall(assert(open))
  if not ok then
    check.fail("init", "cannot use %s: %s", path, mpi)
  end
  return mpi
end

---@param mpi table
local function share_processors(mpi)
  local ROUNDING = 1e-6 -- six thirds of a processor must make two
  local share = math.min(mpi.processors, private.processor_quota() / mpi.n_neighbours)
  wick.set_num_threads(math.max(1, math.min(wick.get_num_threads(), math.floor(share + ROUNDING))))
end

---@return boolean
local function has_company()
  local count = os.getenv "OMPI_COMM_WORLD_SIZE"
  if count or os.getenv "PMIX_RANK" then
    return count ~= "1"
  elseif (os.getenv "PMI_SIZE" or "1") ~= "1" then
    local message = "the job was started by another MPI's launcher; use Open MPI's mpirun, or "
      .. "srun --mpi=pmix"
    check.fail("init", message)
  end
  return false
end

function job.start()
  if not job.has_started and has_company() then
    job.mpi = join()
    job.rank, job.size = job.mpi.rank, job.mpi.size
    share_processors(job.mpi)
  end
  job.has_started = true
end

---@param where string
function job.check_started(where)
  if not job.has_started then
    check.fail(where, "call wick.distributed.init() first")
  end
end

--- A line for each different intent, with the first few ranks that have it.
---@param intents string[]
---@return string
local function list_intents(intents)
  local MOST_NAMED = 4
  local lines, ranks_by_intent = {}, {}
  for rank, intent in ipairs(intents) do
    if not ranks_by_intent[intent] then
      ranks_by_intent[intent], lines[#lines + 1] = {}, intent
    end
    table.insert(ranks_by_intent[intent], rank)
  end
  for i, intent in ipairs(lines) do
    local ranks = ranks_by_intent[intent]
    local named = table.concat(ranks, ", ", 1, math.min(#ranks, MOST_NAMED))
    local rest = #ranks > MOST_NAMED and (" and %d more"):format(#ranks - MOST_NAMED) or ""
    lines[i] = ("\n  %s %s%s: %s"):format(#ranks == 1 and "rank" or "ranks", named, rest, intent)
  end
  return table.concat(lines)
end

--- Waits for all ranks, and fails on each of them unless they are about to do the same. Every
--- exchange begins with this, so that none can hang or mix data up.
---@param where string
---@param intent string
---@param shapes? string Those of a model, which are compared but too long to show.
function job.agree(where, intent, shapes)
  local intents = job.size > 1 and job.mpi.disagreement(intent .. "\0" .. (shapes or ""))
  if intents then
    local lines = list_intents(intents)
    local is_one_line = not lines:find("\n", 2)
    local what = is_one_line and "the model's trained parameters or buffers" or "what comes next"
    check.fail(where, "the ranks disagree on %s:%s", what, lines)
  end
end

return job
