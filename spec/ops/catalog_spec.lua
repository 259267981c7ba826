-- The checks that every function which takes tensors must pass. spec/autodiff/every_function_spec.lua
-- has more, and sees to it that none is missing.

local catalog = require "spec.ops.calls"
local gradients = require "spec.support.gradients"
local inputs = require "spec.support.inputs"
local slots = require "spec.support.slots"
local support = require "spec.support"
local wick = require "wick"

local F = wick.nn.functional

local drawn = slots.drawn

--- The call as a function from its slots' tensors to tensors.
local function bound(fn, call)
  return function(...)
    local results = { fn(slots.arguments(call, { ... })) }
    if type(results[1]) == "table" then
      return gradients.joined(results[1])
    end
    return type(results[1]) == "boolean" and wick.tensor(results[1]) or results[1], results[2]
  end
end

local checks = {}

-- As in PyTorch, these do not promote.
local needs_one_dtype = {
  matmul = true,
  mm = true,
  bmm = true,
  mv = true,
  dot = true,
  tensordot = true,
  linear = true,
  conv1d = true,
  conv2d = true,
  conv_transpose1d = true,
  conv_transpose2d = true,
  scaled_dot_product_attention = true,
}

function checks.gradients(f, call, what, name)
  local tensors = drawn(call)
  gradients.assert_right(f, tensors, what)
  local weights = inputs.random(f(table.unpack(tensors)).shape)
  for _, layout in ipairs(inputs.keys(inputs.layouts)) do
    inputs.assert_backends_agree(function(...)
      local laid_out = inputs.layouts[layout]
      local function g(first, ...)
        return f(laid_out(first), ...)
      end
      return table.unpack(gradients.of(g, { ... }, laid_out(weights)))
    end, tensors, { what = "gradient of " .. what, layout = layout, tolerance = 1e-12 })
  end
  local expected = gradients.of(f, tensors, weights)
  for narrow = 1, #tensors do
    local mixed = {}
    for i, tensor in ipairs(tensors) do
      mixed[i] = (i == narrow or needs_one_dtype[name]) and tensor:float() or tensor
    end
    for i, gradient in ipairs(gradients.of(f, mixed, weights)) do
      inputs.assert_match(expected[i]:to(mixed[i].dtype), gradient, 1e-5, what .. " in float32")
    end
  end
end

function checks.backends(f, call, what, name)
  for _, dtype in ipairs(inputs.dtypes) do
    local is_float = inputs.tolerance[dtype] ~= nil
    for _, layout in ipairs(inputs.keys(inputs.layouts)) do
      local options = { what = what, layout = layout, may_refuse = not is_float }
      local tensors = drawn(call, dtype)
      inputs.assert_backends_agree(f, tensors, options)
      if is_float then
        for i, tensor in ipairs(tensors) do
          tensors[i] = inputs.with_specials(tensor, 0.3)
        end
        options.may_refuse = name == "binary_cross_entropy" -- an infinite probability
        inputs.assert_backends_agree(f, tensors, options)
      end
    end
    inputs.assert_backends_agree(f, drawn(call, dtype, 3), { what = what, may_refuse = true })
  end
  inputs.assert_backends_agree(function(...)
    return table.unpack(gradients.of(f, { ... }))
  end, drawn(call, "float64", 3), { what = "empty gradient of " .. what, may_refuse = true })
end

for _, name in ipairs(inputs.keys(catalog)) do
  local fn, calls = F[name] or wick[name], catalog[name]
  local function check_each(check)
    wick.manual_seed(1)
    for i, call in ipairs(calls) do
      check(bound(fn, call), call, ("call %d"):format(i), name)
    end
  end

  describe(name, function()
    it("has the right first and second gradients, or none if it gives no floats", function()
      check_each(function(f, call, what)
        if f(table.unpack(drawn(call))):is_floating_point() then
          return checks.gradients(f, call, what, name)
        end
        assert.is_false(f(support.leaf(drawn(call)[1]), table.unpack(drawn(call), 2)).requires_grad)
      end)
    end)

    it("agrees between the backends in every dtype and layout", function()
      check_each(checks.backends)
    end)
  end)
end
