-- Runs a workload again and again, refusing it another of its allocations each time. It is meant
-- for the specs' host.

local host = require "host"
local wick = require "wick"

host.stop_caching()
wick.set_num_threads(1)

local workloads = require "spec.reliability.workloads"

local function count_open_files()
  local count = 0
  for descriptor = 0, 31 do
    local link = "/proc/self/fd/" .. descriptor
    count = count + (select(3, os.rename(link, link)) == 2 and 0 or 1) -- 2 is ENOENT
  end
  return count
end

--- `length` allocations in a row are refused: Lua and the engine each ask twice before they give up.
--- Of the places to start, every `stride`-th is tried.
return function(name, folder, length, stride)
  local function run()
    return workloads.run(name, folder)
  end
  local expected = workloads.digest(run())
  workloads.assert_at_rest()
  local live, open_files = workloads.settled_memory(), count_open_files()
  local first, errors = 1, 0
  repeat
    collectgarbage() -- so that each run is like the others
    local made, ok, result = host.refuse(first, length, run)
    local where = ("%s, from allocation %d: "):format(name, first)
    if ok then
      assert(workloads.digest(result) == expected, where .. "the result is wrong")
    else
      assert(result:find "memory", where .. result)
      errors = errors + 1
    end
    local is_at_rest, problem = pcall(workloads.assert_at_rest)
    assert(is_at_rest, where .. tostring(problem))
    first = first + stride
  until made < first - stride
  assert(workloads.digest(run()) == expected, name .. " goes wrong afterwards")
  local leak = workloads.settled_memory() - live
  assert(leak == 0, ("%s has leaked %d bytes"):format(name, leak))
  assert(count_open_files() == open_files, name .. " has left a file open")
  return first // stride, errors
end
