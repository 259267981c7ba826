-- What was computed from parameters alone follows them in a graph of placeholders, or is refused.

local inputs = require "spec.support.inputs"
local linalg_calls = require "spec.linalg.calls"
local op_calls = require "spec.ops.calls"
local slots = require "spec.support.slots"
local support = require "spec.support"
local wick = require "wick"
require "wick.busted"

local function differentiable_results(fn, call, parameters)
  local found = {}
  for _, result in ipairs { fn(slots.arguments(call, parameters)) } do
    for _, tensor in ipairs(type(result) == "table" and result or { result }) do
      found[#found + 1] = wick.is_tensor(tensor) and tensor.requires_grad and tensor or nil
    end
  end
  return found
end

local function assert_never_stale(fn, call)
  local parameters = slots.drawn(call)
  for _, parameter in ipairs(parameters) do
    parameter.requires_grad = true
  end
  local results = differentiable_results(fn, call, parameters)
  for i, values in ipairs(slots.drawn(call)) do
    parameters[i]:detach():copy_(values)
  end
  local ok, fresh = pcall(wick.eval, results)
  if not ok then
    return assert.matches("again on parameters alone", fresh)
  end
  assert.close(differentiable_results(fn, call, parameters), fresh)
end

describe("a result of parameters alone", function()
  for module, catalog in pairs { [wick.nn.functional] = op_calls, [wick.linalg] = linalg_calls } do
    for _, name in ipairs(inputs.keys(catalog)) do
      if not catalog[name].through then
        it("is never stale for " .. name, function()
          for _, call in ipairs(catalog[name]) do
            assert_never_stale(module[name] or wick[name], call)
          end
        end)
      end
    end
  end

  it("is refused as the graph is built, if it rests on positions", function()
    local x, w = wick.placeholder({ 2 }, { name = "x" }), support.leaf { 1, 2 }
    support.assert_fails(function()
      return x * w:sort()
    end, "refresh_spec.lua", "cannot run sort again")
    local scaled = x * w:max()
    w:detach()[1] = 7
    support.assert_close({ 7, 7 }, scaled:eval { x = { 1, 1 } })
  end)
end)
