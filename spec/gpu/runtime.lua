-- What surrounds the kernels: errors, memory, the cache on disk, and the life of a process.

local files = require "spec.support.files"
local gpu = require "spec.gpu.gpu"
local support = require "spec.support"
local wick = require "wick"

local F, ON_GPU = wick.nn.functional, { backend = gpu.name }

local function ids(data)
  return wick.tensor(data, { dtype = "int64", backend = gpu.name })
end

describe("a tensor on " .. gpu.name, function()
  it("moves both ways, with its gradient", function()
    local x = support.leaf { 1, 2, 3 }
    local y = x:to(gpu.name)
    assert.equal(gpu.name, y.backend);
    (y * y):to("cpu"):sum():backward()
    assert.same({ "cpu", { 2, 4, 6 } }, { x.grad.backend, x.grad:totable() })
    support.assert_refuses("cannot mix tensors", wick.add, x, y)
  end)

  it("is saved and loaded", function()
    local folder <close> = files.folder()
    local x = wick.rand({ 3, 4 }, ON_GPU).T
    wick.save(folder.path .. "/x.safetensors", { x = x })
    assert.same(x:totable(), wick.load(folder.path .. "/x.safetensors").x:totable())
  end)

  it("may be the base of a backend in Lua", function()
    wick.register_backend("doubling", { base = gpu.name, kernels = { tanh = wick.neg } })
    assert.same({ -2, -4 }, (wick.tensor({ 1, 2 }):to("doubling"):tanh() * 2):totable())
  end)

  it("shows in a profile when an op falls to the cpu", function()
    local profile = wick.profile(wick.cumsum, wick.ones({ 4 }, ON_GPU), 1)
    assert.same({ 1, 1, 2 }, { profile.forward.cumsum.on_cpu, profile.on_cpu, profile.transfers })
    assert.matches("cumsum (on the cpu)", tostring(profile), 1, true)
  end)

  it("is uploaded again after a kernel has written it", function()
    local x, values = wick.zeros({ 2 }, ON_GPU), wick.tensor { 1, 2 }
    local copy = values:to(gpu.name)
    copy:add_(x + 1)
    copy:free()
    assert.same({ 1, 2 }, values:to(gpu.name):totable())
  end)
end)

describe("a bad index on " .. gpu.name, function()
  it("is an error at once if it has just come from the host", function()
    support.assert_refuses(
      "index 4 is out of range",
      wick.index_select,
      wick.ones({ 3 }, ON_GPU),
      1,
      ids { 1, 4 }
    )
  end)

  it("is otherwise the error of the next read, once", function()
    local x = wick.ones({ 2, 3 }, ON_GPU)
    local loss = F.cross_entropy(x, ids { 1, 2 } - 1)
    support.assert_fails(function()
      return loss:item()
    end, "label 0 is out of range for 3 classes", "in cross_entropy")
    assert.equal(6, x:sum():item())
  end)

  it("keeps a write in place from storing anything", function()
    local x = wick.ones({ 3 }, ON_GPU)
    x[ids { 1, 3 } + 1] = 5
    x[ids { 1 }] = 6
    support.assert_refuses("index 4 is out of range", wick.synchronize)
    assert.same({ 1, 1, 1 }, x:totable())
  end)

  it("is an error in a program that reads nothing, at its end or after many more", function()
    local code = "local x, i = wick.ones(3):to(%q), wick.ones(1):long():to(%q) - 1; "
    code = code:format(gpu.name, gpu.name) .. "for _ = 1, %d do local _ = x[i] end print 'done'"
    for count, has_ended in pairs { [1] = true, [5000] = false } do
      local output, status = support.run_host(code:format(count))
      assert.same({ 1, has_ended }, { status, output:find "done\n" ~= nil })
      assert.matches("index 0 is out of range", output)
    end
  end)

  it("keeps an optimizer from stepping", function()
    local w = wick.ones({ 2, 3 }, { backend = gpu.name, requires_grad = true })
    F.cross_entropy(w, ids { 1, 3 } + 1):backward()
    wick.optim.SGD({ w }, { lr = 1 }):step()
    support.assert_refuses("label 4 is out of range", wick.synchronize)
    assert.equal(6, w:eq(1):sum():item())
  end)

  it("is an error in each call of a plan, though it is a constant", function()
    local f = wick.compile(function(x)
      return x + wick.ones({ 3 }, ON_GPU)[ids { 1, 3 } + 1]
    end)
    for _ = 1, 3 do
      support.assert_fails(function()
        return f(wick.ones({ 2 }, ON_GPU)):totable()
      end, "index 4 is out of range")
    end
  end)
end)

describe("a plan on " .. gpu.name, function()
  it("gives fresh results, follows its arguments, and calls its hooks in order", function()
    local seen, results = {}, {}
    local f = wick.compile(function(x)
      local square = x:matmul(x):hook(function(value)
        seen[#seen + 1] = value:sum():item()
      end)
      return square + 1
    end)
    for i = 1, 5 do
      results[i] = f(wick.full({ 2, 2 }, i + 0.0, ON_GPU))
    end
    assert.same({ 8, 32, 72, 128, 200 }, seen)
    assert.same({ 3, 9, 19, 33, 51 }, wick.stack(results)[{ {}, 1, 1 }]:totable())
  end)

  it("takes views before and after the one that it was traced on", function()
    local rows, f = wick.range(1, 6, ON_GPU):reshape(3, 2), wick.compile(wick.neg)
    assert.same(
      { { -3, -4 }, { -1, -2 }, { -5, -6 } },
      wick.stack({ f(rows[2]), f(rows[1]), f(rows[3]) }):totable()
    )
  end)

  it("fuses more operands than one kernel can take", function()
    local terms = wick.range(1, 300, ON_GPU):float():reshape(100, 3):unbind(1)
    local f = wick.compile(function(total)
      for _, term in ipairs(terms) do
        total = total + term
      end
      return total
    end)
    assert.same({ 14950, 15050, 15150 }, f(wick.zeros({ 3 }, ON_GPU)):totable())
  end)
end)

describe("the memory of " .. gpu.name, function()
  it("is counted, and paces the collector", function()
    local x = wick.ones(1 << 20)
    local before = support.settled_memory()
    wick.reset_peak_memory()
    for _ = 1, 300 do
      x:to(gpu.name)
    end
    local rise = wick.memory().peak - before
    assert.is_true(rise >= 4 << 20 and rise < 200 << 20, rise)
    assert.is_true(support.settled_memory() - before < 4096)
  end)

  it("runs out with an error, after which work goes on", function()
    local output = gpu.run(
      [[
      local x, kept, ok, problem = wick.ones(1 << 25), {}, true, nil
      while ok do
        ok, problem = pcall(x.to, x, GPU)
        kept[#kept + 1] = ok and problem or nil
      end
      print(problem, select(2, pcall(wick.empty, { 1 << 45 }, { backend = GPU })))
      kept = nil
      print(x[{ { 1, 3 << 23 } }]:to(GPU)[-1]:item())
    ]],
      "POCL_MEMORY_LIMIT=1 STAND_IN_MEMORY=512"
    )
    assert.matches(
      "out of memory: cannot allocate %d+ bytes on .* are in use.*at most.*\n1.0\n",
      output
    )
  end)
end)

describe("the cache of kernels", function()
  local CODE = "print(wick.ones({ 3 }, { backend = GPU })[2]:item())"

  it("is written once, and a damaged file again", function()
    local folder <close> = files.folder()
    local function run()
      assert.equal("1.0\n", gpu.run(CODE, "XDG_CACHE_HOME=" .. folder.path))
      return (support.run(("stat -c '%%i %%n' %s/wick/kernels/*"):format(folder.path)))
    end
    local first = run()
    assert.equal(first, run())
    local path = assert(first:match "^%d+ ([^\n]+)\n$")
    local bytes = files.read(path)
    assert(io.open(path, "r+b")):write(("?"):rep(64)):close()
    run()
    assert.equal(bytes:sub(1, 8), files.read(path):sub(1, 8))
  end)

  it("is done without where it cannot be written", function()
    local folder <close> = files.folder()
    local environment = "XDG_CACHE_HOME=%s POCL_CACHE_DIR=%s"
    assert.equal("1.0\n", gpu.run(CODE, environment:format(folder:write("file", ""), folder.path)))
  end)
end)

describe("a process", function()
  it("may exit while the queue is full, and its driver is still compiling", function()
    local code = [[
      local x = wick.ones({ 1 << 12 }, { backend = GPU })
      for _ = 1, 20 do x = x:sin() end
      os.exit(0)
    ]]
    for _ = 1, 4 do
      local folder <close> = files.folder()
      gpu.run(code, "POCL_CACHE_DIR=" .. folder.path)
    end
  end)

  it("keeps its device when it forks, and the child gets errors from it", function()
    if not io.open(support.build .. "/bin/spec-host") then
      return pending "needs the specs' host"
    end
    local output, status = support.run_embedded(([[
      local host, wick = require "host", require "wick"
      local x = wick.ones({ 3 }, { backend = %q })
      assert(host.fork(function()
        io.stdout:write(select(2, pcall(x.totable, x)), "\n"):flush()
        x:free()
        assert(wick.ones(2):sum():item() == 2)
      end))
      print(x[1]:item())
    ]]):format(gpu.name))
    assert.equal(0, status, output)
    assert.matches("opened before this process was forked.*\n1.0\n", output)
  end)

  it("may make " .. gpu.name .. " its default", function()
    assert.equal(
      gpu.name .. "\n",
      gpu.run("print(wick.ones(1).backend)", "WICK_BACKEND=" .. gpu.name)
    )
  end)
end)

if gpu.name == "opencl" then
  describe("an OpenCL device", function()
    it("is chosen by its number, and a wrong one is told the others", function()
      local code = "print(pcall(wick.empty, 0, { backend = GPU }))"
      assert.matches("^true", gpu.run(code, "WICK_OPENCL_DEVICE=1"))
      assert.matches("is '99', but the devices are 1: %w", gpu.run(code, "WICK_OPENCL_DEVICE=99"))
      assert.matches("there is no OpenCL device", gpu.run(code, "OCL_ICD_VENDORS=/dev/null"))
    end)

    it("without float64 refuses that, and trains all the same", function()
      local folder <close> = files.folder()
      local layer = folder.path .. "/layer.so"
      assert.same({ "", 0 }, { support.run("cc -shared -fPIC spec/gpu/no_float64.c -o " .. layer) })
      local output = gpu.run(
        [[
        wick.set_default_backend(GPU)
        print(pcall(wick.ones, 1, { dtype = "float64" }))
        local w = wick.linspace(0, 1, 4):requires_grad_()
        local optimizer = wick.optim.Adam({ w }, { lr = 0.5 })
        wick.compile(function()
          wick.nn.functional.gelu(w):sum():backward()
          optimizer:step()
        end)()
        wick.testing.assert_close(w:detach(), wick.linspace(-0.5, 0.5, 4))
      ]],
        ("OPENCL_LAYERS=%s XDG_CACHE_HOME=%s"):format(layer, folder.path)
      )
      assert.matches("the device of 'opencl' has no float64", output)
    end)
  end)
end

if os.getenv "STAND_IN" then
  local function counts_after(code, environment)
    local output, counts = gpu.run(code, "STAND_IN_REPORT=1 " .. (environment or "")), {}
    for name, count in output:gmatch "([%w_]+)=(%d+)" do
      counts[name] = tonumber(count)
    end
    assert.equal(0, counts.leaks)
    return counts
  end

  local STEPS = [[
    local model = wick.nn.Linear(4, 3):to(GPU)
    local optimizer = wick.optim.Adam(model:parameters())
    local data, labels = wick.rand(%d, 5, 4):to(GPU), wick.ones(5):long():to(GPU)
    local step = %s(function(x)
      optimizer:zero_grad()
      wick.nn.functional.cross_entropy(model(x), labels):backward()
      optimizer:step()
    end)
    for i = 1, #data do
      step(data[i])
      collectgarbage()
    end
  ]]

  describe("the driver of cuda", function()
    it("is neither waited for nor asked for memory by further steps", function()
      local few, many = counts_after(STEPS:format(5, "")), counts_after(STEPS:format(50, ""))
      assert.same({ 2, 2, 0 }, { few.waits, many.waits, many.compiles }) -- both at the end
      assert.equal(few.allocations, many.allocations)
    end)

    it("gets a plan as one graph, and then only what has changed in it", function()
      local counts = counts_after(STEPS:format(50, "wick.compile"))
      assert.same({ 1, 2 }, { counts.graphs, counts.waits })
      assert.is_true(counts.graph_launches >= 47 and counts.launches < 60)
      assert.is_true(counts.node_updates <= 2 * counts.graph_launches + 10) -- the products that read x
    end)

    it("may refuse to change a graph, which is then built anew, but not for ever", function()
      assert.is_true(
        counts_after(STEPS:format(20, "wick.compile"), "STAND_IN_REFUSES_UPDATES=1").graphs == 5
      )
    end)

    it("may find no device", function()
      local output = gpu.run("print(pcall(wick.ones, 1, { backend = GPU }))", "STAND_IN_DEVICES=0")
      assert.matches("NVIDIA's driver finds no device", output)
    end)
  end)
end
