-- Every function against `reference`: in each dtype and layout, with special values, and empty.
-- DTYPES, as "float32 int64", picks some.

local catalog = require "spec.ops.calls"
local functions = require "spec.autodiff.functions"
local gpu = require "spec.gpu.gpu"
local inputs = require "spec.support.inputs"
local slots = require "spec.support.slots"
local wick = require "wick"

local DTYPES = os.getenv "DTYPES" or table.concat(inputs.dtypes, " ")

-- OpenCL allows its functions 16 units in the last place.
local TOLERANCE = { float32 = 16 * 2 ^ -23, float64 = 1e-14 }

--- The call as a function of its slots' tensors. A GPU reports any one of the bad indices, and late.
local function finished(fn, call)
  local function run(...)
    local first, second = fn(slots.arguments(call, { ... }))
    wick.synchronize()
    if type(first) == "table" then
      return wick.tensor(#first), table.unpack(first)
    end
    return type(first) == "boolean" and wick.tensor(first) or first, second
  end
  return function(...)
    local results = { pcall(run, ...) }
    if not results[1] then
      error(results[2]:match "is out of range for %d+ %a+" or results[2], 0)
    end
    return table.unpack(results, 2)
  end
end

local function check(f, call, dtype, name)
  local is_float = inputs.tolerance[dtype] ~= nil
  local options = { what = name, backend = gpu.name, tolerance = TOLERANCE[dtype] }
  for _, layout in ipairs(inputs.keys(inputs.layouts)) do
    options.layout, options.may_refuse = layout, not is_float
    local tensors = slots.drawn(call, dtype)
    inputs.assert_backends_agree(f, tensors, options)
    for i, tensor in ipairs(is_float and tensors or {}) do
      tensors[i] = inputs.with_specials(tensor, 0.3)
    end
    options.may_refuse = not is_float or name == "binary_cross_entropy" -- an infinite probability
    inputs.assert_backends_agree(f, tensors, options)
  end
  options.layout, options.may_refuse = nil, true
  inputs.assert_backends_agree(f, slots.drawn(call, dtype, 3), options)
end

describe(gpu.name .. " agrees with reference", function()
  for _, name in ipairs(gpu.share_of(catalog)) do
    it("on " .. name, function()
      wick.manual_seed(1)
      for _, call in ipairs(catalog[name]) do
        local f = finished(functions.entries[name].fn, call)
        for dtype in DTYPES:gmatch "%S+" do
          check(f, call, dtype, name)
        end
      end
    end)
  end
end)
