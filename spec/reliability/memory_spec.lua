local files = require "spec.support.files"
local process = require "spec.support.process"
local support = require "spec.support"
local workloads = require "spec.reliability.workloads"

-- EXHAUSTIVE=1 refuses every allocation in turn, and not only a sample.
local stride = os.getenv "EXHAUSTIVE" and 1 or 7

describe("a refused allocation", function()
  for _, name in ipairs(workloads.names) do
    it(("leaves %s an error or the right result, and no leak"):format(name), function()
      local folder <close> = files.folder()
      local code = [[
        local sweep, errors = require "spec.reliability.refusals", 0
        for _, length in ipairs { 1, 2, 1 << 40 } do
          errors = errors + select(2, sweep(%q, %q, length, %d))
        end
        assert(errors > 0)
      ]]
      code = code:format(name, folder.path, stride)
      -- Refused memory inside zip_fopen or zip_close, libzip itself loses a few small blocks.
      local environment = name == "a.npz" and "LSAN_OPTIONS=detect_leaks=0" or nil
      assert.same({ "", 0 }, { support.run_embedded(code, environment) })
      local left = support.run("ls -A " .. support.quote(folder.path))
      assert.is_true(left == "" or left == name .. "\n", left)
    end)
  end

  it("while wick loads is an error, after which it can be loaded", function()
    local code = [=[
      local host = require "host"
      local code = [[
        package.loadlib(package.searchpath("wick.core", package.cpath), "luaopen_wick_core")
        local made = require("host").refuse(%%d, 2, function() require "wick" end)
        assert(require("wick").ones(2):sum():item() == 2)
        return made
      ]]
      local first = 1
      while tonumber(host.run(code:format(first))) >= first do first = first + %d end
    ]=]
    assert.same({ "", 0 }, { support.run_embedded(code:format(stride * stride)) })
  end)
end)

describe("under ulimit -v #unsanitized", function()
  local MiB = 1 << 20
  local at_start = process.evaluate [[
    return tonumber(io.open("/proc/self/status"):read("a"):match "VmSize:%s*(%d+)")
  ]]

  --- Runs code in a process that may grow by so much. A hang uses up its processor time.
  local function evaluate(room, code)
    local limits = "ulimit -v %d; ulimit -t 60; WICK_BACKEND=cpu"
    return process.evaluate(code, limits:format(at_start + room // 1024))
  end

  it("wick starts, computes and exits with less room than OpenBLAS works in", function()
    local sum, det, product, _, problem = evaluate(
      60 * MiB,
      [[
      wick.set_num_threads(16)
      local x = wick.ones(768, 768)
      return x:sum():item(), wick.linalg.det(wick.eye(3)):item(), x.T:matmul(x):get(1, 1),
        pcall(wick.linalg.inv, wick.eye(100))
    ]]
    )
    assert.same({ 768 * 768, 1, 768 }, { sum, det, product })
    assert.matches("inv: out of memory: OpenBLAS needs 128 MiB", problem, 1, true)
  end)

  it("threads take turns at the one buffer that OpenBLAS has room for", function()
    local code = [[
      wick.set_num_threads(4)
      wick.manual_seed(1)
      local x = wick.randn(410, 410)
      return wick.linalg.inv(x):sum():item(),
        wick.linalg.svdvals(x:reshape(100, 41, 41)):sum():item(),
        math.floor(wick.linalg.eigvalsh(wick.ones(410, 410)):max():item() + 0.5)
    ]]
    assert.same({ process.evaluate(code, "WICK_BACKEND=cpu") }, { evaluate(220 * MiB, code) })
  end)

  -- Each needs more than is left beside the garbage, which is too old for a small collection.
  local needs = {
    ["an op"] = { "", "return (x * 2):get(1)" },
    ["a backward pass"] = {
      "local y = (x:requires_grad_() * 2):sum()",
      "y:backward(); return x.grad:get(1)",
    },
    ["autograd.grad"] = {
      "local y = (x:requires_grad_() * 2):sum()",
      "return wick.autograd.grad(y, x)[1]:get(1)",
    },
    ["a checkpoint"] = {
      [[
        local w = wick.zeros(1):requires_grad_()
        local y = wick.checkpoint(function() return (x * w):exp():sum() end)
      ]],
      "y:backward(); return w.grad:item() / #x * 2",
    },
    ["a compiled function with a hook"] = {
      "local f = wick.compile(function(v) v[1]:hook(type); return v * 2 end); f(x)",
      "return f(x):get(1)",
    },
    ["tobytes"] = { "", "return #x:tobytes() / #x / 2" },
    ["load"] = { "wick.save(path .. '.npy', x * 2)", "return wick.load(path .. '.npy'):get(1)" },
    ["read_csv"] = {
      "io.open(path, 'w'):write((('2,'):rep(99) .. '2\\n'):rep(20000)):close()",
      "return wick.read_csv(path):get(1, 1)",
    },
  }

  for name, parts in pairs(needs) do
    it("garbage is collected for " .. name, function()
      local folder <close> = files.folder()
      local code = [[
        wick.set_num_threads(1)
        local path, x = %q, wick.ones(4 << 20)
        %s
        local garbage = {}
        for _, size in ipairs { 12 << 20, 1 << 20 } do
          repeat
            local fits, tensor = pcall(wick.zeros, size)
            garbage[#garbage + 1] = fits and tensor or nil
          until not fits
        end
        collectgarbage()
        wick.ones(1)
        garbage = nil
        %s
      ]]
      assert.equal(2, evaluate(160 * MiB, code:format(folder.path .. "/x", parts[1], parts[2])))
    end)
  end

  it("what cannot fit is an error, and the freed memory serves Lua too", function()
    local problem, length = evaluate(
      160 * MiB,
      [[
      local kept, fits, problem = {}, true
      while fits do
        fits, problem = pcall(function() kept[#kept + 1] = wick.zeros(1 << 20) end)
      end
      kept = nil
      collectgarbage()
      return problem, #("x"):rep(50 << 20)
    ]]
    )
    assert.matches("zeros: out of memory: cannot allocate 4194304 bytes", problem, 1, true)
    assert.equal(50 * MiB, length)
  end)
end)
