-- Measures start-up time, memory under each collector mode, and a very deep graph.
--
--   wick bench/footprint.lua

local wick = require "wick"

local function start_up()
  local runs, started = 100, wick.clock()
  local command = [[for i in $(seq %d); do '%s' -e 'require "wick"' || exit; done]]
  assert(os.execute(command:format(runs, arg[-1])))
  print(("start-up with wick loaded: %.1f ms"):format((wick.clock() - started) / runs * 1e3))
end

--- 3,000 temporaries of 1 MiB, of which twenty are alive at a time.
---@param mode "incremental"|"generational"
---@param table_count integer Lua tables that stay alive meanwhile.
local function temporaries(mode, table_count)
  collectgarbage(mode)
  local tables, alive, x = {}, {}, wick.ones(1 << 18)
  for i = 1, table_count do
    tables[i] = { i }
  end
  wick.reset_peak_memory()
  local rounds, started = 3000, wick.clock()
  for i = 1, rounds do
    alive[i % 20 + 1] = x + i
  end
  local each, peak = (wick.clock() - started) / rounds * 1e6, wick.memory().peak / 2 ^ 20
  local line = "%d of 1 MiB alive, %s, %d tables: peak %.0f MiB, %.0f us each"
  print(line:format(#alive, mode, #tables, peak, each))
end

local function deep_graph()
  local x, started = wick.tensor(0, { requires_grad = true }), wick.clock()
  local y = x
  wick.reset_peak_memory()
  for _ = 1, 1000000 do
    y = y + 1
  end
  y:backward()
  y:free()
  local line = "a chain of a million ops, its backward pass and freeing it: %.2f s, peak %.0f MiB"
  print(line:format(wick.clock() - started, wick.memory().peak / 2 ^ 20))
end

start_up()
for _, table_count in ipairs { 0, 1000000 } do
  for _, mode in ipairs { "incremental", "generational" } do
    temporaries(mode, table_count)
    collectgarbage() -- so that the next case starts without this one's garbage
  end
end
deep_graph()
