-- docs/limits.md. Each case runs in a process with little memory and processor time, which work
-- that grows out of proportion would exceed many times over.

local files = require "spec.support.files"
local formats = require "spec.support.formats"
local support = require "spec.support"

local PRELUDE = [[
  local wick, path = require "wick", %q
  wick.set_num_threads(1)
  local x = wick.ones(1)
  local function nest(depth, value, fan)
    for _ = 1, depth do
      value = fan and { value, value } or { value }
    end
    return value
  end
  local function clique(size, value)
    local nodes = {}
    for i = 1, size do
      nodes[i] = { value = value }
    end
    for _, node in ipairs(nodes) do
      table.move(nodes, 1, size, 1, node)
    end
    return nodes
  end
  local function list(count, value)
    local values = {}
    for i = 1, count do
      values[i] = type(value) == "function" and value(i) or value
    end
    return values
  end
  local function names(count, separator)
    return table.concat(list(count, function(i) return "n" .. i end), separator)
  end
  local function holding(value)
    local module = wick.nn.Linear(1, 1)
    module.extra = value
    return module
  end
  local function double(y)
    return y * 2
  end
]]

describe("#unsanitized Under a cap on memory and time,", function()
  local folder

  setup(function()
    folder = files.folder()
  end)

  teardown(function()
    folder:remove()
  end)

  local function run(code, path, pipe)
    local cap = ("ulimit -v 614400; ulimit -t 30; %s OPENBLAS_NUM_THREADS=1"):format(pipe or "")
    return support.run_host(PRELUDE:format(path or folder.path .. "/a") .. code, cap)
  end

  local function refused(code, text, path)
    local output, status = run(code, path)
    assert.matches(text, output, 1, true)
    assert.equal(1, status, output)
  end

  local REPEATS = "repeat more than 10000000 entries"

  for _, case in ipairs {
    { "wick.zeros(list(17, 1))", "at most 16 dimensions" },
    { "wick.zeros(1 << 30, 1 << 30)", "too large" },
    { "wick.zeros(1 << 40)", "out of memory" },
    { "x:expand(1 << 31):totable()", "too large for Lua's tables" },
    { "wick.tensor(nest(1e5, 1))", "nested more than 16 deep" },
    { "wick.tensor(list(1e4, list(1e4, list(1e4, 1))))", "out of memory" },
    { "wick.tensor(list(4e4, list(4e4, {})))", "too many lists" },
    { "x:rearrange((' '):rep(1e7) .. 'a -> a')", "at most 4096 bytes" },
    { "x:rearrange('(' .. names(65, ' ') .. ') -> n1')", "too many axes" },
    { "x:rearrange(('('):rep(4000))", "groups cannot nest" },
    { "x:rep('a -> a ' .. ('2 '):rep(16))", "more axes than the 16" },
    { "x:rep('a -> (a 1000000000 1000000000 1000000000)')", "overflows" },
    { "wick.einsum('i', list(1e5, x))", "from 1 to 64 tensors" },
    { "wick.einsum('(' .. names(64, ' ') .. '), m', x, x)", "more than 64 different axes" },
    { "wick.einsum(names(8, ','), list(8, wick.ones(1000)))", "out of memory" },
    { "wick.grad(double)(nest(1e5, x))", "nested more than 100 deep" },
    { "wick.grad(double)(nest(60, x, true))", REPEATS },
    { "wick.vmap(double)(clique(30, x))", REPEATS },
    { "wick.compile(double)(x, nest(1e5, 1))", "nested more than 100 deep" },
    { "wick.compile(double)(x, nest(60, 1, true))", REPEATS },
    { "wick.compile(double)(x, clique(30))", "contain themselves" },
    { "holding(nest(1e5, x)):parameters()", "nested more than 1000 deep" },
    { "holding(nest(60, wick.nn.ReLU(), true)):state_dict()", REPEATS },
    { "wick.save(path .. '.npz', nest(1e5, x))", "more than 100 deep" },
    { "wick.save(path .. '.npz', nest(19, {}, true))", "more than 1000000 entries" },
    { "wick.save(path .. '.npz', { [('k'):rep(1e6)] = list(1e5, x) })", "100000000 bytes in all" },
    { "wick.save(path .. '.npz', { [('k'):rep(65531)] = x })", "the limit is 65530 bytes" },
  } do
    it(case[1] .. " is refused", function()
      refused(case[1], case[2])
    end)
  end

  for _, code in ipairs {
    "assert(wick.tensor(nest(16, 1, true)):numel() == 1 << 16)",
    "assert(x:rearrange((' '):rep(4090) .. 'a -> a'):equal(x))",
    "assert(wick.einsum(names(64, ',') .. '->', list(64, wick.ones(2))):item() == 2 ^ 64)",
    "assert(wick.vmap(double)(x, nest(60, 1, true), clique(30)):item() == 2)",
    "assert(#wick.grad(function(t) return t[1][1]:sum() end)(list(1e3, { x })) == 1e3)",
    "assert(wick.compile(double)(x, list(1e3, { 1, 2 }), nest(99, 1)):item() == 2)",
    "assert(#holding { nest(1e5, 1), nest(60, 1, true), clique(30) }:parameters() == 2)",
    "assert(#holding { clique(30), wick.nn.Linear(1, 1) }:parameters() == 4)",
    "assert(holding(list(500, wick.nn.Linear(1, 1))):state_dict()['extra.499.bias'])",
    "wick.testing.assert_close(nest(60, x, true), nest(60, x, true))",
    "path = path .. '.npz'; wick.save(path, { [('k'):rep(65530)] = x }); wick.load(path)",
    "wick.save(path .. '.npz', list(1e4, x)); assert(wick.load(path .. '.npz')['10000'])",
    "path = path .. '.safetensors'; wick.save(path, list(1e4, x)); wick.load(path)",
  } do
    it(code .. " runs", function()
      assert.same({ "", 0 }, { run(code) })
    end)
  end

  --- A file of that size, which takes little room on the disk: zeros follow its start.
  local function sparse(name, start, size)
    local path = folder:write(name, start)
    assert.same({ "", 0 }, { support.run(("truncate -s %d %s"):format(size, support.quote(path))) })
    return path
  end

  it("a header past its limit is refused unread", function()
    local path = sparse("a.safetensors", string.pack("<I8", 1 << 32), 1 << 33)
    refused("wick.load(path)", "the limits are 100000000 bytes", path)
    path = sparse("a.npy", "\x93NUMPY\2\0" .. string.pack("<I4", 1 << 31), 1 << 33)
    refused("wick.load(path)", "the limit is 1048576 bytes", path)
  end)

  it("a header is not parsed without the memory for that", function()
    local header = '{"__metadata__":{"a":"' .. ("x"):rep(5e6) .. '"}}'
    local path = folder:write("a.safetensors", formats.safetensors(header))
    local code = [[
      local ballast = {}
      while pcall(function() ballast[#ballast + 1] = wick.empty(1e6) end) do end
      repeat
        table.remove(ballast):free()
        local ok, problem, metadata = pcall(wick.load, path, { metadata = true })
        assert(ok and #metadata.a == 5e6 or problem:find "memory", problem)
      until ok
    ]]
    assert.same({ "", 0 }, { run(code, path) })
  end)

  it("what unpacks to more than the process may use is refused unread", function()
    local size, padding = 1 << 31, ("\0"):rep(3e6)
    local gzipped = files.read(files.gzip(folder:write("a.idx", files.idx_header(0x08, { size }))))
    local member = formats.member(folder, "a.npy", formats.npy("|u1", "(2147483648,)", ""), true)
    member.data, member.size = member.data .. padding, member.size + size
    local idx = folder:write("a.idx.gz", gzipped .. padding)
    for _, path in ipairs { idx, folder:write("a.npz", formats.zip { member }) } do
      refused("wick.load(path)", "2.15 GB, and this process may use 0.63 GB", path)
    end
  end)

  it("a CSV row without an end is refused", function()
    local endless = "tr '\\0' 1 < /dev/zero |"
    local output = run("wick.read_csv(path, { delimiter = ',' })", "/dev/stdin", endless)
    assert.matches("the limits are 67108864 bytes and 1048576 cells", output, 1, true)
  end)
end)
