-- Programs under a collector that finishes a cycle, and runs a finalizer, wherever it may run at
-- all. They are meant for a process of their own.

local wick = require "wick"

local stress = {}

local function under_stress(finalizer, fn, ...)
  local metatable, count = {}, 0
  function metatable.__gc()
    if finalizer then
      count = count + 1
      finalizer(count)
      setmetatable({}, metatable)
    end
  end
  collectgarbage("incremental", 1, 1000, 30)
  setmetatable({}, metatable)
  collectgarbage()
  local ok, result = pcall(fn, ...)
  finalizer = nil
  collectgarbage("incremental", 200, 100, 13)
  return count, ok, result
end

function stress.run(name, folder)
  local workloads = require "spec.reliability.workloads"
  local expected = workloads.digest(workloads.run(name, folder))
  local live = workloads.settled_memory()
  local function meddle()
    local _ <close> = wick.enable_grad()
    local x = wick.ones(2, { requires_grad = true })
    x:square():sum():backward()
    assert(x.grad:get(2) == 2 and not pcall(x.reshape, x, 3))
  end
  local count, ok, result = under_stress(meddle, workloads.run, name, folder)
  assert(ok, result)
  assert(count > 5, count)
  assert(workloads.digest(result) == expected, "the result is wrong")
  result = nil -- luacheck: ignore
  assert(workloads.settled_memory() - live < 1024, "memory has leaked") -- the scopes' list may grow
end

local function functions_by_name()
  local core, found = require "wick.core", {}
  for _, namespace in ipairs { core.wick, core.functional, core.linalg, core.autograd } do
    for name, fn in pairs(namespace) do
      found[name] = fn
    end
  end
  found.totable, found.tobytes = wick.ones(1).totable, wick.ones(1).tobytes
  return found
end

--- Until a state has had a hook, a call holds no reference of its own to a tensor that it is given.
function stress.free_arguments()
  local calls = 0
  for name, fn in pairs(functions_by_name()) do
    for _, shape in ipairs { {}, { 1 }, { 1, 1 } } do
      local is_accepted, usual = pcall(fn, wick.ones(shape))
      local moment = 1
      while
        is_accepted and not (wick.is_tensor(usual) and select("#", fn(wick.ones(shape))) == 1)
      do
        local x, results = wick.ones(shape), nil
        local count = under_stress(function(count)
          return count == moment + 1 and x:free()
        end, function()
          results = { fn(x) }
        end)
        for _, result in ipairs(results or {}) do
          for _, tensor in ipairs(type(result) == "table" and result or { result }) do
            assert(not wick.is_tensor(tensor) or tensor:tobytes(), name)
          end
        end
        calls, moment, is_accepted = calls + 1, moment + 1, count > moment + 1
      end
    end
  end
  assert(calls > 50, calls)
end

return stress
