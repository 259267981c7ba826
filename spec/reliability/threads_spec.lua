local files = require "spec.support.files"
local support = require "spec.support"

--- Defines `work`: code that gives a digest of ops that are large enough for the pool and for BLAS.
local prelude = [=[
  local host = require "host"
  local work = [[
    local wick = require "wick"
    wick.set_num_threads(3)
    wick.manual_seed(1)
    local x = wick.randn({ 256, 256 }, { requires_grad = true })
    local loss = wick.compile(function(v) return (v:matmul(v) * 0.1):tanh():softmax(2):var() end)(x)
    loss:backward()
    local inverse, values = wick.linalg.inv(x.grad), wick.linalg.svdvals(x:reshape(64, 32, 32))
    return ("%a %a %a"):format(loss:item(), inverse:sum():item(), values:sum():item())
  ]]
  local decomposition = [[
    local wick = require "wick"
    wick.set_num_threads(3)
    wick.manual_seed(1)
    return ("%a"):format(wick.linalg.eigvalsh(wick.randn(410, 410)):abs():sum():item())
  ]]
]=]

local function assert_runs(code)
  assert.same({ "", 0 }, { support.run_embedded(prelude .. code, "WICK_BACKEND=cpu") })
end

describe("states on eight threads", function()
  it("each get the bits that one gets alone, from every part of wick", function()
    local folder <close> = files.folder()
    assert_runs(("local folder = %q"):format(folder.path) .. [=[
      local all = [[
        local workloads, digests = require "spec.reliability.workloads", {}
        for i, name in ipairs(workloads.names) do
          digests[i] = workloads.digest(workloads.run(name, %q))
        end
        return table.concat(digests)
      ]]
      local joins = {}
      for i = 1, 8 do
        assert(os.execute(("mkdir '%s/%d'"):format(folder, i)))
      end
      for i = 1, 8 do joins[i] = host.start(all:format(folder .. "/" .. i)) end
      local alone = host.run(all:format(folder))
      for i = 1, 8 do assert(joins[i]() == alone) end
    ]=])
  end)

  it("share the pool and BLAS, while some give BLAS threads of its own", function()
    assert_runs [[
      local joins = {}
      for i = 1, 8 do joins[i] = host.start(i % 4 == 0 and decomposition or work) end
      for i = 1, 8 do joins[i] = joins[i]() end
      local usual, decomposed = host.run(work), host.run(decomposition)
      for i = 1, 8 do assert(joins[i] == (i % 4 == 0 and decomposed or usual)) end
    ]]
  end)
end)

describe("the pool", function()
  it("outlives the state and the thread that started it", function()
    assert_runs [[assert(host.start(work)() == host.start(work)())]]
  end)

  it("rounds as the thread that calls it does, whichever started it", function()
    assert_runs [[
      local wick = require "wick"
      wick.set_num_threads(4)
      local ones = wick.ones(1 << 21)
      for _ = 1, 20 do
        host.round "upward"
        local above = ones + 2 ^ -30
        host.round "nearest"
        assert(above:gt(1):all() and (ones + 2 ^ -30):equal(ones))
      end
    ]]
  end)
end)

describe("where no thread can start", function()
  it("the caller does the work of the pool and of BLAS's threads", function()
    assert_runs [[
      host.refuse_threads()
      host.run(work)
      local wick = require "wick"
      wick.set_num_threads(3)
      assert(wick.ones(1 << 20):mul(2):sum():item() == 1 << 21)
      local values = wick.linalg.eigvalsh(wick.ones(410, 410))
      assert(math.abs(values:max():item() - 410) < 0.01)
    ]]
  end)
end)

-- ThreadSanitizer cannot follow threads that start in the child of a process with threads.
describe("fork #forks", function()
  it("leaves both processes their threads, and their results", function()
    assert_runs [[
      local before = load(work)() .. load(decomposition)()
      local function check() assert(load(work)() .. load(decomposition)() == before) end
      assert(host.fork(function()
        check()
        assert(host.fork(check))
      end))
      check()
    ]]
  end)

  it("leaves the child working without threads, if none can start", function()
    assert_runs [[
      local before = tonumber(load(decomposition)())
      assert(host.fork(function()
        host.refuse_threads()
        assert(math.abs(tonumber(load(decomposition)()) / before - 1) < 1e-5)
      end))
    ]]
  end)

  -- A sanitizer's own allocator may be locked at that moment.
  it("may come while other threads are in the pool and in BLAS #unsanitized", function()
    assert_runs [=[
      local expected = load(work)()
      local again = "for _ = 1, 4 do load(%q)() end"
      local joins = { host.start(again:format(work)), host.start(again:format(decomposition)) }
      for _ = 1, 6 do
        assert(host.fork(function() assert(load(work)() == expected) end))
      end
      for _, join in ipairs(joins) do join() end
    ]=]
  end)
end)
