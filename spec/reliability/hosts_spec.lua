local files = require "spec.support.files"
local support = require "spec.support"

local function assert_runs(code)
  local prelude = "local host = require 'host'; "
  -- The blocks in glibc's cache for each thread would count as in use.
  local environment = "WICK_BACKEND=cpu GLIBC_TUNABLES=glibc.malloc.tcache_count=0"
  assert.same({ "", 0 }, { support.run_embedded(prelude .. code, environment) })
end

describe("a host", function()
  it("keeps its signal handlers, floating-point mode and locale", function()
    local folder <close> = files.folder()
    folder:write("halfway.csv", "x\n1.00048828125000001\n2049\n1.00390625\n")
    assert_runs(("local folder = %q"):format(folder.path) .. [[
      assert(os.setlocale "C.UTF-8")
      host.round "upward"
      local before = host.settings()
      local wick = require "wick"
      assert(host.settings() == before, "loading")
      local workloads = require "spec.reliability.workloads"
      for _, name in ipairs(workloads.names) do
        workloads.run(name, folder)
        assert(host.settings() == before, name)
      end
      for _, dtype in ipairs { "float16", "bfloat16", "float32" } do
        wick.read_csv(folder .. "/halfway.csv", { dtype = dtype })
        assert(host.settings() == before, dtype)
      end
      wick.set_num_threads(2)
      wick.linalg.eigvalsh(wick.ones(410, 410):exp())
      assert(host.settings() == before, "threads")
    ]])
  end)

  it("gets no thread from loading wick, and later only threads that block signals", function()
    assert_runs [[
      local wick = require "wick"
      local function masks()
        local pipe <close> = io.popen "grep -h SigBlk /proc/$PPID/task/*/status"
        return pipe:read "a"
      end
      local function count_threads()
        local status <close> = io.open "/proc/self/status"
        return tonumber(status:read("a"):match "Threads:%s*(%d+)")
      end
      assert(count_threads() == 1)
      wick.set_num_threads(3)
      wick.linalg.eigvalsh(wick.ones(1 << 20):exp():narrow(1, 1, 410 * 410):reshape(410, 410))
      assert(count_threads() == 5)
      assert(select(2, masks():gsub("%sfffffff", "")) >= 4, masks())
    ]]
  end)

  it("opens and closes 1,000 states without growing", function()
    assert_runs [=[
      local code = [[
        local wick = require "wick"
        kept = wick.ones(300, { requires_grad = true })
        graph = kept:rearrange("(a b) -> b a", { a = 3 }):exp()
        graph:sum():backward { create_graph = true }
      ]]
      for _ = 1, 20 do host.run(code) end
      collectgarbage()
      local before = host.heap_bytes()
      for _ = 1, 1000 do host.run(code) end
      collectgarbage()
      local growth = host.heap_bytes() - before
      assert(growth < 16000, growth) -- less than one block for each state
    ]=]
  end)

  local leftovers = {
    ["hooks, rules, kernels and plans"] = [[
      wick.register_backend("mine", { kernels = { tanh = function(v) return v end } })
      graph = x:to("mine"):tanh()
      graph:grad_hook(function() return graph end)
      step = wick.compile(function(v) return v:hook(type) * x end)
      result, symbol = step(x), wick.placeholder { 2 } + x:sum()
    ]],
    ["suspended coroutines"] = [[
      local function wait(v) kept = v * 2; coroutine.yield() end
      threads = {}
      for i, enter in ipairs { wick.no_grad, wick.checkpoint, wick.profile, wick.detect_anomaly } do
        threads[i] = coroutine.wrap(enter)
        threads[i](wait, x)
      end
      threads.mapped = coroutine.wrap(wick.vmap(wick.grad(wait)))
      threads.mapped(x:detach():reshape(10, -1))
    ]],
    ["a finalizer that computes"] = [[
      last = setmetatable({}, { __gc = function()
        kept = (x * 2):split(50)
        kept[1]:grad_hook(function() end):sum():backward()
        step = wick.compile(function(v) return v * x end)
        result = step(x)
      end })
    ]],
  }

  for name, code in pairs(leftovers) do
    it("gets all its memory back from a state that is closed with " .. name, function()
      local prelude = "local wick = require 'wick'; local x = wick.ones(100):requires_grad_(); "
      assert_runs(("local code = %q"):format(prelude .. code) .. [[
        local function heap_after(states)
          for _ = 1, states do host.run(code) end
          collectgarbage()
          return host.heap_bytes()
        end
        local before = heap_after(5)
        local growth = heap_after(40) - before
        assert(growth < 16000, growth)
      ]])
    end)
  end

  it("may exit from inside a hook, closing the state", function()
    local code = [[
      local wick = require "wick"
      local x = wick.ones(3):requires_grad_()
      local step = wick.compile(function(v) return v:hook(function() os.exit(0, true) end) end)
      (x * 2):grad_hook(step):sum():backward()
      error "it went on"
    ]]
    -- The calls that are cut short cannot free what they hold.
    assert.same({ "", 0 }, { support.run_stock(code, "LSAN_OPTIONS=detect_leaks=0") })
  end)

  it("gets an error from hooks that nest without end, on any stack #unsanitized", function()
    assert_runs [=[
      local code = [[
        local wick = require "wick"
        local function nest()
          local _ <close> = wick.enable_grad()
          local x = wick.ones(40, 40):requires_grad_()
          wick.linalg.inv(x:matmul(x) + wick.eye(40)):grad_hook(nest):sum():backward()
        end
        local replay
        replay = function(x) return wick.compile(function(v) return v:hook(replay) end)(x) end
        local function exp(x) return x:to("mine"):exp() end
        wick.register_backend("mine", { kernels = { exp = exp } })
        for _, start in ipairs { nest, replay, wick.exp } do
          local ok, problem = pcall(start, wick.ones(2, { backend = "mine" }))
          assert(not ok and problem:find "stack overflow", problem)
        end
      ]]
      for _, size in ipairs { 128, 256, 512, 8192 } do host.start(code, size << 10)() end
    ]=]
  end)
end)

describe("a locale with decimal commas", function()
  it("changes nothing that wick prints, reads or saves", function()
    local folder <close> = files.folder()
    local output, status =
      support.run(("localedef -i de_DE -f ISO-8859-1 %s/de_DE"):format(support.quote(folder.path)))
    assert.equal(0, status, output)
    local script = ("require 'spec.reliability.outputs'(%q, %%q)"):format(folder.path)
    local environment = "LOCPATH=" .. support.quote(folder.path)
    local usual, usual_status = support.run_stock(script:format "C", environment)
    assert.equal(0, usual_status, usual)
    assert.same({ usual, 0 }, { support.run_stock(script:format "de_DE", environment) })
  end)
end)
