-- Measures the memory that a checkpoint of 500 MB takes to load and save, and the time of read_csv,
-- beside safetensors and numpy.loadtxt. Each run is a process of its own, and times are CPU seconds.
--
--   wick bench/files.lua [--peers ENVIRONMENT]

local wick = require "wick"

local folder = arg[0]:match "^(.*)/" or "."
local peers = arg[1] == "--peers" and assert(arg[2], "--peers needs a folder")

local ROUNDS, ROWS, COLUMNS = 3, 1000000, 5

---@param text string
---@return string
local function quote(text)
  return "'" .. text:gsub("'", [['\'']]) .. "'"
end

local MEASURED = [[
  local wick = require "wick"
  local started = os.clock()
  local _ = %s
  local seconds, status = os.clock() - started, io.open("/proc/self/status"):read "a"
  print(seconds, status:match "VmHWM:%%s*(%%d+)" * 1024)
]]

---@param expression string A format for the remaining arguments.
---@param ... string
---@return string command
local function in_wick(expression, ...)
  return quote(arg[-1]) .. " -e " .. quote(MEASURED:format(expression:format(...)))
end

---@param kind string
---@param path string
---@return string? command
local function in_python(kind, path)
  if peers then
    local python, script = quote(peers .. "/bin/python"), quote(folder .. "/files.py")
    return ("OPENBLAS_NUM_THREADS=1 %s %s %s %s"):format(python, script, kind, quote(path))
  end
end

--- Runs commands in turns, and gives for each its least seconds and its highest peak.
---@param commands string[]
---@return { seconds: number, peak: number } ...
local function measure(commands)
  local results = {}
  for _ = 1, ROUNDS do
    for i, command in ipairs(commands) do
      local pipe <close> = assert(io.popen(command))
      local seconds, peak = pipe:read("n", "n")
      local best = results[i] or { seconds = math.huge, peak = 0 }
      assert(peak, command)
      results[i] = { seconds = math.min(best.seconds, seconds), peak = math.max(best.peak, peak) }
    end
  end
  return table.unpack(results)
end

---@param path string
---@return integer
local function size_of(path)
  local file <close> = assert(io.open(path))
  return (assert(file:seek "end"))
end

--- The shapes of GPT-2's 124 million parameters. Each is a broadcast, so this process stays small.
---@return table
local function gpt2_weights()
  local function weight(...)
    return wick.randn(1):expand(...)
  end
  local function layer(inputs, outputs)
    return { weight = weight(inputs, outputs), bias = weight(outputs) }
  end
  local blocks = {}
  for i = 1, 12 do
    blocks[i] = { layer(768, 2304), layer(768, 768), layer(768, 3072), layer(3072, 768) }
  end
  return { tokens = weight(50257, 768), positions = weight(1024, 768), blocks = blocks }
end

---@param path string
local function checkpoint(path)
  wick.save(path, gpt2_weights())
  local size = size_of(path)
  local loading, saving, peer = measure {
    in_wick("wick.load(%q)", path),
    in_wick("wick.save(%q, wick.load(%q))", path, path),
    path:match "%.safetensors$" and in_python("checkpoint", path),
  }
  os.remove(path)
  local line = "%s of %.0f MB: loads in %.2f s, and the process peaks at %.3f of the file; "
    .. "saving it again, %.3f"
  local name = path:match "%.%a+$"
  print(line:format(name, size / 1e6, loading.seconds, loading.peak / size, saving.peak / size))
  if peer then
    print(("  safetensors: %.2f s, and %.3f of the file"):format(peer.seconds, peer.peak / size))
  end
end

--- Writes the same rows so many times, below one header.
---@param path string
---@param rows string
---@param times integer
local function write_rows(path, rows, times)
  local file <close> = assert(io.open(path, "wb"))
  assert(file:write(("x"):rep(COLUMNS, ","), "\n"))
  for _ = 1, times do
    assert(file:write(rows))
  end
end

---@param path string
---@param style string The format of a cell.
local function csv(path, style)
  local lines, line = {}, style:rep(COLUMNS, ",") .. "\n"
  local values = wick.normal({ ROWS // 10, COLUMNS }, 0, 100, { dtype = "float64" })
  for i, row in ipairs(values:totable()) do
    lines[i] = line:format(table.unpack(row))
  end
  local reading = in_wick("wick.read_csv(%q)", path)
  write_rows(path, table.concat(lines), 10)
  local own, peer = measure { reading, in_python("csv", path) }
  write_rows(path, table.concat(lines), 100)
  local long = measure { reading }
  os.remove(path)
  local report = "read_csv of %d rows of %d as %s: %.2f s; ten times the rows take %.1f times as "
    .. "long, and peak at %.2f of the tensor"
  local growth, bytes = long.seconds / own.seconds, 10 * ROWS * COLUMNS * 8
  print(report:format(ROWS, COLUMNS, style, own.seconds, growth, long.peak / bytes))
  if peer then
    local ratio = own.seconds / peer.seconds
    print(("  numpy.loadtxt: %.2f s; wick takes %.2f of that"):format(peer.seconds, ratio))
  end
end

local stem = os.tmpname()
wick.manual_seed(1)
checkpoint(stem .. ".safetensors")
checkpoint(stem .. ".npz")
for _, style in ipairs { "%.0f", "%.4f", "%.17g" } do
  csv(stem .. ".csv", style)
end
os.remove(stem)
