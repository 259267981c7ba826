-- What the specs of the ops that take patterns share.

local assert = require "luassert"
local gradients = require "spec.support.gradients"
local inputs = require "spec.support.inputs"
local wick = require "wick"

local einops = {}

--- A list of `count` times a value.
function einops.times(count, value)
  local list = {}
  for i = 1, count do
    list[i] = value
  end
  return list
end

--- A random tensor for each shape. Extents of 3 become `three`, if that is given.
function einops.drawn(shapes, dtype, three)
  local tensors = {}
  for i, shape in ipairs(shapes) do
    local extents = {}
    for d, extent in ipairs(shape) do
      extents[d] = extent == 3 and three or extent
    end
    tensors[i] = inputs.random(extents, dtype)
  end
  return tensors
end

local function assert_alike(f, expected, tensors, options)
  inputs.assert_backends_agree(f, tensors, options)
  for i, tensor in ipairs(tensors) do
    tensors[i] = inputs.layouts[options.layout or "contiguous"](tensor)
  end
  local ok, wanted = pcall(expected, table.unpack(tensors))
  assert.is_true(ok or options.may_refuse, wanted)
  if ok then
    inputs.assert_match(wanted, f(table.unpack(tensors)), options.tolerance, options.what)
  else
    assert.is_false((pcall(f, table.unpack(tensors))), options.what)
  end
end

--- Asserts that `f` is the function `expected` on both backends, in every layout, with NaN and
--- infinities, and with extents of 3 emptied; and that its first and second gradients are right.
function einops.assert_same_function(expected, f, shapes, what)
  wick.manual_seed(1)
  gradients.assert_right(f, einops.drawn(shapes), what)
  for _, layout in ipairs(inputs.keys(inputs.layouts)) do
    local options = { what = what, layout = layout, tolerance = 1e-13 }
    assert_alike(f, expected, einops.drawn(shapes), options)
    local tensors = einops.drawn(shapes)
    for i, tensor in ipairs(tensors) do
      tensors[i] = inputs.with_specials(tensor, 0.1)
    end
    assert_alike(f, expected, tensors, options)
  end
  assert_alike(f, expected, einops.drawn(shapes, "float32"), { what = what, tolerance = 1e-5 })
  assert_alike(f, expected, einops.drawn(shapes, "float64", 0), { what = what, may_refuse = true })
end

--- Asserts that `fn(pattern)` fails with a text, and shows the pattern, a caret and the shapes.
--- The pattern is `marked` without its ^, which stands just before the fault.
function einops.assert_caret(fn, marked, text, shapes)
  local before, after = marked:match "^(.-)%^(.*)$"
  local ok, message = pcall(fn, before .. after)
  assert.is_false(ok, marked .. ": no error was raised")
  local shown = {}
  for i, shape in ipairs(shapes) do
    shown[i] = "[" .. table.concat(shape, ", ") .. "]"
  end
  local fault, picture = message:match "^([^\n]*)\n?(.*)$"
  local expected = ("  %s\n  %s^\n  for shape%s %s"):format(
    (before .. after):gsub("%c", "?"),
    (" "):rep(utf8.len(before)),
    #shapes > 1 and "s" or "",
    table.concat(shown, ", ")
  )
  assert.equal(expected, picture, fault)
  assert.matches(text, fault, 1, true)
end

return einops
