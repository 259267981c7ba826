-- Measures start-up time, memory under each collector mode, a very deep graph, checkpoints, and what
-- compiling costs in time and memory.
--
--   wick bench/footprint.lua

local wick = require "wick"

local workloads = dofile((arg[0]:match "^(.*)/" or ".") .. "/workloads.lua")

local function start_up()
  local runs, started = 100, wick.clock()
  local command = [[for i in $(seq %d); do '%s' -e 'require "wick"' || exit; done]]
  assert(os.execute(command:format(runs, arg[-1])))
  print(("start-up with wick loaded: %.1f ms"):format((wick.clock() - started) / runs * 1e3))
end

--- On a terminal, from the start to the end of a session whose first entry leaves.
local function prompt()
  local runs, started = 100, wick.clock()
  local command = [[yes 'os.exit()' | head -n %d |
    WICK_HISTORY= TERM=xterm script -qec "for i in \$(seq %d); do '%s' || exit; done" /dev/null]]
  assert(os.execute(command:format(runs, runs, arg[-1]) .. " >/dev/null"))
  print(("the prompt, and leaving it: %.1f ms"):format((wick.clock() - started) / runs * 1e3))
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

--- A step through 64 layers, plainly and as 8 checkpoints of 8. Peaks leave out the parameters.
---@param width integer
---@param batch integer
local function checkpoints(width, batch)
  local nn, blocks, x = wick.nn, wick.nn.Sequential(), wick.randn(batch, width)
  for _ = 1, 8 do
    local block = nn.Sequential()
    for _ = 1, 8 do
      block:append(nn.Linear(width, width)):append(nn.Tanh())
    end
    blocks:append(block)
  end
  local function measure(call)
    blocks:zero_grad()
    collectgarbage()
    wick.reset_peak_memory()
    local live, started, h = wick.memory().live, wick.clock(), x
    for _, block in ipairs(blocks) do
      h = call(block, h)
    end
    h:sum():backward()
    return (wick.memory().peak - live) / 2 ^ 20, (wick.clock() - started) * 1e3
  end
  measure(wick.checkpoint) -- warms up
  local plain_peak, plain_time = measure(function(block, h)
    return block(h)
  end)
  local peak, time = measure(wick.checkpoint)
  local line = "64 layers of %d, batch %d: peak %.1f MiB in %.0f ms; "
    .. "with checkpoints %.1f MiB (%.2f of it) in %.0f ms"
  print(line:format(width, batch, plain_peak, plain_time, peak, peak / plain_peak, time))
end

--- The first call traces, plans and runs.
---@param what string
---@param f function
local function first_call(what, f)
  local compiled, started = wick.compile(f), wick.clock()
  compiled()
  local first = wick.clock()
  compiled()
  local line = "compiling %s: the first call takes %.1f ms, and the second %.1f ms"
  print(line:format(what, (first - started) * 1e3, (wick.clock() - first) * 1e3))
end

---@param count integer
local function long_trace(count)
  local x = wick.randn({ 8 }, { requires_grad = true })
  first_call(("%d ops"):format(count), function()
    local y = x:detach()
    for _ = 1, count // 2 do
      y = y:sin() * 1.001
    end
    return y
  end)
  first_call(("%d ops and their backward pass"):format(count), function()
    local y = x
    x.grad = nil
    for _ = 1, count // 2 do
      y = y:sin() * 1.001
    end
    y:sum():backward()
  end)
end

--- With the model, the data and the optimizer's state, and from the first step on.
---@param prepare fun(step: function): function
---@return number mebibytes
local function mlp_peak(prepare)
  collectgarbage()
  collectgarbage()
  local live = wick.memory().live
  wick.reset_peak_memory()
  local step = prepare(workloads.mlp())
  for _ = 1, 5 do
    step()
    collectgarbage() -- so that no garbage counts against eager steps
  end
  return (wick.memory().peak - live) / 2 ^ 20
end

local function compiling()
  first_call("the mlp step", workloads.mlp())
  local line = "the mlp step peaks at %.2f MiB, and compiled at %.2f MiB"
  print(line:format(mlp_peak(assert), mlp_peak(wick.compile)))
  for _, count in ipairs { 10000, 100000 } do
    long_trace(count)
  end
end

start_up()
prompt()
compiling()
checkpoints(64, 1024)
checkpoints(128, 2048)
checkpoints(128, 8192)
for _, table_count in ipairs { 0, 1000000 } do
  for _, mode in ipairs { "incremental", "generational" } do
    temporaries(mode, table_count)
    collectgarbage() -- so that the next case starts without this one's garbage
  end
end
deep_graph()
