-- Every function that takes floats, with some calls of each.

local linalg_calls = require "spec.linalg.calls"
local op_calls = require "spec.ops.calls"
local slots = require "spec.support.slots"
local wick = require "wick"

local F, X = wick.nn.functional, slots.between(-2, 2)

local entries = {}
for name, calls in pairs(op_calls) do
  entries[name] = { fn = F[name] or wick[name], calls = calls }
end
for name, calls in pairs(linalg_calls) do
  entries[name] = { fn = calls.through or wick.linalg[name] or wick[name], calls = calls }
end

local function add(name, fn, ...)
  entries[name] = { fn = fn, calls = { ... } }
end

local function add_method(name, ...)
  add(name, wick.zeros(0)[name], ...)
end

local function add_expression(text, ...)
  add(text, assert(load("local a, b = ...; return " .. text)), ...)
end

local function indices(data)
  return wick.tensor(data, { dtype = "int64" })
end

add(
  "rearrange",
  wick.rearrange,
  { X(2, 3, 2), "a b c -> c (a b)" },
  { { X(3), X(3) }, "a b -> b a" }
)
add("reduce", wick.reduce, { X(2, 4), "a (b 2) -> b", "max" }, { X(2, 3), "a b -> a", "prod" })
add("rep", wick.rep, { X(2, 3), "a b -> b (a n)", { n = 2 } })
add("einops", wick.einops, { X(2, 3, 2), "a mean(b) c -> c (a r:2)" })
add("einsum", wick.einsum, { "ij,jk,k->i", X(2, 3), X(3, 2), X(2) }, { "iji->ji", X(2, 3, 2) })
add("pack", wick.pack, { { X(2, 3), X(2) }, "b *" })
add("unpack", wick.unpack, { X(2, 4), { { 3 }, {} }, "b *" })
add_method("reduce_axes", { X(2, 3), { { 2, "max" } } })
add_method("add_axes", { X(3), 2, { { 1, 2 } } })
add_method("permute_and_compose", { X(2, 3, 2), { 3, 1, 2 }, { 2, 6 }, { 1, 2 } })
add_method("to", { X(3), "reference" })
add_method("double", { X(3) })
add_expression("a.T:contiguous()", { X(2, 3) })
add_expression("-a.mT", { X(2, 3, 2) })
add_expression(
  "a[b]",
  { X(3, 2), 2 },
  { X(4, 3), { { 1, 4, 2 }, -1 } },
  { X(3, 2), indices { 3, 3, 1 } },
  { X(2, 3, 2), { indices { 2, 1 }, {}, indices { { 1 }, { 2 } } } },
  { X(3, 2), wick.tensor { true, false, true } }
)
add_expression("a:gather(2, b:argsort(2))", { X(2, 3), X(2, 3) })
add_expression("a:scatter(2, b:argmax(2, true):expand(2, 2), b)", { X(2, 3), X(2, 3) })
add_expression("a[b:argsort(1)]", { X(3, 2), X(3) })

-- These have calls in the table, but give no floats, or only counts.
local without_gradient = [[allclose any all argmax argmin argsort count_nonzero eq equal ge gt
  histc isclose isfinite isinf isnan le logical_and logical_not logical_or logical_xor lt
  matrix_rank ne nonzero searchsorted]]

local function is_listed(list, name)
  return (" " .. list:gsub("%s+", " ") .. " "):find(" " .. name .. " ", 1, true) ~= nil
end

--- The call as a function from its slots' tensors to the list of tensors that it gives.
local function bound(fn, call)
  return function(...)
    local tensors = {}
    for _, result in ipairs { fn(slots.arguments(call, { ... })) } do
      for _, item in ipairs(type(result) == "table" and result or { result }) do
        tensors[#tensors + 1] = wick.is_tensor(item) and item or nil
      end
    end
    return tensors
  end
end

return {
  entries = entries,
  without_gradient = without_gradient,
  is_listed = is_listed,
  bound = bound,
}
