-- What the specs of this folder share. run.sh starts them, since each kernel takes time to compile.

local assert = require "luassert"
local gradients = require "spec.support.gradients"
local inputs = require "spec.support.inputs"
local support = require "spec.support"
local wick = require "wick"

local gpu = { name = os.getenv "WICK_GPU" or "opencl" }

local TOLERANCE = { float32 = 1e-4, float64 = 1e-11 }

--- The keys of a table that fall to this process.
function gpu.share_of(map)
  local which, count = (os.getenv "SHARE" or ""):match "^(%d+)/(%d+)$"
  local keys = {}
  for i, key in ipairs(inputs.keys(map)) do
    keys[#keys + 1] = (not count or i % tonumber(count) == which - 1) and key or nil
  end
  return keys
end

--- Asserts that `f` and its gradients are on the GPU what they are on the cpu in float64.
function gpu.assert_agrees(what, f, tensors, layout)
  local function run(backend, dtype, weights)
    local placed = {}
    for i, tensor in ipairs(tensors) do
      placed[i] = tensor:to(dtype):to(backend)
    end
    local function laid_out(first, ...)
      return f(inputs.layouts[layout or "contiguous"](first), ...)
    end
    local result = laid_out(table.unpack(placed))
    weights = weights or inputs.random(result.shape, "float32", -1, 1)
    assert.equal(backend, result.backend)
    return { result, table.unpack(gradients.of(laid_out, placed, weights)) }, weights
  end
  local dtype = tensors[1].dtype
  local expected, weights = run("cpu", "float64")
  for i, actual in ipairs((run(gpu.name, dtype, weights))) do
    local scale = actual:numel() > 0 and expected[i]:abs():max():item() or 0
    local ok, problem = pcall(wick.testing.assert_close, actual:to("cpu"):double(), expected[i], {
      rtol = 0,
      atol = TOLERANCE[dtype] * (1 + scale),
    })
    assert(ok, ("%s, %s: %s"):format(what, i == 1 and "result" or "gradient " .. i - 1, problem))
  end
end

--- Runs Lua code in a fresh process, where `GPU` is the backend's name, and gives its output.
function gpu.run(code, environment)
  local prelude = ("local wick, GPU = require 'wick', %q; "):format(gpu.name)
  local output, status = support.run_host(prelude .. code, environment)
  assert.equal(0, status, output)
  return output
end

return gpu
