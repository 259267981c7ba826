-- Every differentiable function, under wick's own gradient checker and under the transforms.

local functions = require "spec.autodiff.functions"
local inputs = require "spec.support.inputs"
local slots = require "spec.support.slots"
local wick = require "wick"
require "wick.busted"

local F, X = wick.nn.functional, slots.between(-2, 2)

local entries, bound, is_listed = functions.entries, functions.bound, functions.is_listed
local without_gradient = functions.without_gradient

-- These take no floats, or compute no floats from their values.
local not_differentiable = [[bitwise_and bitwise_or bitwise_xor bitwise_not bitwise_left_shift
  bitwise_right_shift tensor zeros ones empty full eye range linspace frombytes zeros_like ones_like
  empty_like full_like rand randn rand_like randn_like uniform normal randint randint_like randperm
  bernoulli multinomial manual_seed get_rng_state set_rng_state backends set_default_backend
  get_default_backend set_default_dtype get_default_dtype set_num_threads get_num_threads memory
  reset_peak_memory clock is_tensor is_grad_enabled no_grad enable_grad numel is_floating_point
  detach load progress parse_shape register_backend gradcheck detect_anomaly to_dot profile summary
  timeit checkpoint custom_op functional_call jacobian hessian jvp grad value_and_grad vjp hvp
  vmap compile explain placeholder eval one_hot save read_csv write_csv help synchronize]]

-- These draw at random, and have specs of their own.
local random = "dropout"

-- Without a dimension these read values, to give a Lua boolean or to find their result's shape.
local not_mappable = "allclose any all equal nonzero unique"

-- In some of their calls, the result's shape depends on values.
local not_traceable = "a[b] bincount masked_select repeat_interleave unique"

-- The sizes decide how many results these have or of what rank, or are read in Lua.
local needs_sizes = "chunk split unbind squeeze solve lstsq svd"

-- With every size unknown, too many would have to be guessed at once.
local needs_some_sizes = "conv2d scaled_dot_product_attention"

describe("the table of calls", function()
  it("has an entry for every function", function()
    local missing = {}
    for _, module in ipairs { wick, F, wick.linalg } do
      for name, value in pairs(module) do
        if
          type(value) == "function"
          and not entries[name]
          and not is_listed(not_differentiable .. " " .. random, name)
        then
          missing[#missing + 1] = name
        end
      end
    end
    assert.same({}, missing)
  end)
end)

--- One number that every float output has a share in.
local function total_of(f)
  return function(...)
    local total = 0
    for _, output in ipairs(f(...)) do
      local weights = inputs.counting(output:numel()):cos():to(output.backend)
      total = total + (output:flatten() * weights):sum():to "cpu"
    end
    return total
  end
end

--- The gradients by all the arguments.
local function gradients_of(f)
  return function(...)
    return wick.grad(function(all)
      return total_of(f)(table.unpack(all))
    end) { ... }
  end
end

--- Compares vmap with a loop, with each argument mapped alone and with all of them mapped.
local function assert_maps(f, call)
  local examples = { slots.drawn(call), slots.drawn(call), slots.drawn(call) }
  local count = #examples[1]
  for only = count == 1 and 1 or 0, count do
    local args, in_dims, looped = {}, {}, {}
    for i = 1, count do
      in_dims[i] = (only == 0 or only == i) and -1
      args[i] = in_dims[i] and wick.stack({ examples[1][i], examples[2][i], examples[3][i] }, -1)
        or examples[1][i]
    end
    for n = 1, #examples do
      local own = {}
      for i = 1, count do
        own[i] = examples[in_dims[i] and n or 1][i]
      end
      looped[n] = f(table.unpack(own))
    end
    for i, result in ipairs(wick.vmap(f, { in_dims = in_dims })(table.unpack(args))) do
      assert.close(
        wick.stack { looped[1][i], looped[2][i], looped[3][i] },
        result,
        { rtol = 1e-10, atol = 1e-10 }
      )
    end
  end
end

local checks = {}

checks["passes gradcheck to the second order, in both modes"] = function(f, call)
  assert.gradients(
    f,
    slots.drawn(call),
    { order = 2, forward_mode = true, rtol = 1e-6, atol = 1e-6 }
  )
end

checks["has tangents that can be differentiated"] = function(f, call)
  local function tangent(primals, tangents)
    return select(2, wick.jvp(f, primals, tangents))
  end
  assert.gradients(
    tangent,
    { slots.drawn(call), slots.drawn(call) },
    { forward_mode = true, fast = true }
  )
end

checks["has the same gradients under checkpoint"] = function(f, call)
  local tensors = slots.drawn(call)
  local function through(...)
    local copies = {}
    for i, tensor in ipairs { ... } do
      copies[i] = tensor:clone() -- so that the function's own inputs must be computed again
    end
    return f(table.unpack(copies))
  end
  local function checkpointed(...)
    return wick.checkpoint(through, ...)
  end
  local expected = gradients_of(gradients_of(through))(table.unpack(tensors))
  assert.close(
    expected,
    gradients_of(gradients_of(checkpointed))(table.unpack(tensors)),
    { rtol = 0, atol = 0 }
  )
end

local EXACT = { rtol = 1e-13, atol = 1e-13 }

--- The plan that the first call traces must serve for other values.
local function assert_compiles(f, call)
  local compiled = wick.compile(f)
  for _ = 1, 2 do
    local tensors = slots.drawn(call)
    assert.close(f(table.unpack(tensors)), compiled(table.unpack(tensors)), EXACT)
  end
end

--- The placeholders' first extents are unknown, and then all, if the function allows that.
local function assert_evaluates(f, call, name)
  local counts = { 1, not is_listed(needs_some_sizes, name) and 4 or nil }
  for _, n_unknown in
    ipairs(is_listed(needs_sizes .. " " .. not_traceable, name) and { 0 } or counts)
  do
    local tensors, placeholders, feeds = slots.drawn(call), {}, {}
    for i, tensor in ipairs(tensors) do
      local shape = tensor.shape
      for dim = 1, math.min(#shape, n_unknown) do
        shape[dim] = -1
      end
      placeholders[i] = wick.placeholder(shape, { dtype = tensor.dtype })
      feeds[placeholders[i]] = tensor
    end
    local expected, symbols = f(table.unpack(tensors)), f(table.unpack(placeholders))
    assert.close(expected, wick.eval(symbols, feeds), EXACT)
    for i, symbol in ipairs(symbols) do
      assert.equal(expected[i].ndim, symbol.ndim)
      for dim, extent in ipairs(symbol.shape) do
        assert.is_true(extent == -1 or extent == expected[i]:size(dim), "a wrong static shape")
      end
    end
  end
end

local function assert_traces(f, call, name)
  local ok, problem = pcall(wick.compile(f), table.unpack(slots.drawn(call)))
  if not ok and is_listed(not_traceable .. " " .. not_mappable, name) then
    return assert.matches("needs a tensor's values", problem)
  end
  assert_compiles(f, call)
  assert_evaluates(f, call, name)
  if not is_listed(without_gradient, name) then
    assert_compiles(gradients_of(f), call)
    assert_compiles(gradients_of(gradients_of(f)), call)
  end
end

local function assert_derivatives_map(f, call)
  assert_maps(gradients_of(f), call)
  assert_maps(function(...)
    return (select(2, wick.jvp(f, { ... }, { ... })))
  end, call)
end

local function assert_no_gradient(f, call)
  local leaves = slots.drawn(call)
  for _, leaf in ipairs(leaves) do
    leaf.requires_grad = true
  end
  for _, output in ipairs(f(table.unpack(leaves))) do
    assert.is_false(output.requires_grad)
  end
end

for _, name in ipairs(inputs.keys(entries)) do
  local fn, calls = entries[name].fn, entries[name].calls
  local has_gradient = not is_listed(without_gradient, name)

  local function it_always(title, check)
    it(title, function()
      wick.manual_seed(1)
      for _, call in ipairs(calls) do
        check(bound(fn, call), call, name)
      end
    end)
  end

  describe(name, function()
    for _, title in ipairs(has_gradient and inputs.keys(checks) or {}) do
      it_always(title, checks[title])
    end
    it_always("gives the same, and the same gradients, in a graph", assert_traces)
    if is_listed(not_mappable, name) then
      it("is refused under vmap", function()
        local call = (name == "any" or name == "all") and { X(3) } or calls[1]
        assert.error_matches(function()
          assert_maps(bound(fn, call), call)
        end, "cannot read the values of a tensor under vmap")
      end)
    else
      it_always("gives under vmap what a loop gives", assert_maps)
      it_always(
        has_gradient and "has a loop's derivatives under vmap" or "has no gradient",
        has_gradient and assert_derivatives_map or assert_no_gradient
      )
    end
  end)
end
