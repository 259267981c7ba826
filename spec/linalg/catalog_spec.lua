-- The checks that every function of linear algebra must pass.

local calls = require "spec.linalg.calls"
local gradients = require "spec.support.gradients"
local inputs = require "spec.support.inputs"
local matrices = require "spec.support.matrices"
local slots = require "spec.support.slots"
local support = require "spec.support"
local wick = require "wick"

local drawn = slots.drawn

local function mapped(list, fn, ...)
  local results = {}
  for i, value in ipairs(list) do
    results[i] = fn(value, ...)
  end
  return results
end

local function converted(tensors, dtype_or_backend)
  return mapped(tensors, function(tensor)
    return tensor:to(dtype_or_backend)
  end)
end

--- The call as a function from a list of its slots' tensors to a list of results.
local function bound(fn, call)
  return function(tensors)
    return { fn(slots.arguments(call, tensors)) }
  end
end

--- The same from tensors to one vector of all its results.
local function joined(f)
  return function(...)
    return gradients.joined(converted(f { ... }, (...).dtype))
  end
end

--- The results, and after them the gradients of one weighted sum of them.
local function with_gradients(f, tensors)
  local results, count = f(tensors), joined(f)(table.unpack(tensors)):numel()
  local found = gradients.of(joined(f), tensors, inputs.counting(count):cos())
  return table.move(found, 1, #found, #results + 1, results)
end

local function assert_all_match(expected, actual, tolerance, what)
  assert.equal(#expected, #actual)
  for i, want in ipairs(expected) do
    inputs.assert_match(want, actual[i], tolerance, ("%s, result %d"):format(what, i))
  end
end

local layouts = {
  by_columns = matrices.by_columns,
  padded = inputs.layouts.padded,
  strided = inputs.layouts.strided,
  transposed = inputs.layouts.transposed,
}

local of_every_call = {}

of_every_call["has the right first and second gradients"] = function(f, call, what)
  gradients.assert_right(joined(f), drawn(call), what)
end

of_every_call["gives in float32 what it does in float64"] = function(f, call, what)
  local tensors = converted(drawn(call), "float32")
  local expected = mapped(with_gradients(f, converted(tensors, "float64")), function(result)
    return result:is_floating_point() and result:float() or result
  end)
  assert_all_match(expected, with_gradients(f, tensors), matrices.tolerance.float32, what)
end

of_every_call["agrees with the reference in every layout"] = function(f, call, what)
  for _, dtype in ipairs(matrices.dtypes) do
    local tensors = converted(drawn(call), dtype)
    local expected = converted(with_gradients(f, converted(tensors, "reference")), "cpu")
    assert_all_match(expected, with_gradients(f, tensors), matrices.tolerance[dtype], what)
    for name, layout in pairs(layouts) do
      local actual = with_gradients(function(given)
        return f(mapped(given, layout))
      end, tensors)
      assert_all_match(expected, actual, matrices.tolerance[dtype], what .. ", " .. name)
    end
  end
end

of_every_call["leaves its arguments alone, and shares no memory with them"] = function(f, call)
  for _, layout in ipairs { inputs.layouts.contiguous, matrices.by_columns } do
    local tensors = mapped(drawn(call), layout)
    local copies = mapped(tensors, wick.clone)
    for _, result in ipairs(f(tensors)) do
      assert.is_false(result:shares_storage(tensors[1]) or result:shares_storage(tensors[#tensors]))
    end
    assert_all_match(copies, tensors, 0, "argument")
  end
end

local of_the_batch = {}

of_the_batch["treats each matrix of a batch as it would alone"] = function(f, call)
  local tensors = drawn(call)
  for i = 1, 2 do
    local alone = f(mapped(tensors, wick.select, 1, i))
    assert_all_match(alone, mapped(f(tensors), wick.select, 1, i), 1e-13, "element " .. i)
  end
end

of_the_batch["takes a batch that repeats one matrix"] = function(f, call)
  local tensors = mapped(drawn(call), inputs.layouts.broadcast)
  assert_all_match(f(mapped(tensors, wick.clone)), f(tensors), 1e-13, "repeated")
end

of_the_batch["takes a batch of nothing"] = function(f, call)
  local tensors = drawn(call)
  local expected = mapped(with_gradients(f, tensors), wick.narrow, 1, 1, 0)
  local empty = mapped(tensors, wick.narrow, 1, 1, 0)
  for _, backend in ipairs { "cpu", "reference" } do
    assert_all_match(expected, with_gradients(f, converted(empty, backend)), 0, backend)
  end
end

of_the_batch["takes matrices without elements"] = function(f, call, name)
  for emptied = 2, 3 do
    local tensors = drawn(call, nil, emptied)
    inputs.assert_backends_agree(function(...)
      return table.unpack(with_gradients(f, { ... }))
    end, tensors, { what = name, may_refuse = name == "cross" })
  end
end

of_the_batch["keeps NaN and infinity to their own matrix, or names it"] = function(f, call, name)
  matrices.everywhere(function(place, tolerance)
    local tensors = mapped(drawn(call), place)
    local expected = mapped(f(tensors), wick.select, 1, 1)
    for at, clean in ipairs(mapped(tensors, wick.clone)) do
      for _, special in ipairs { 0 / 0, math.huge, -math.huge } do
        tensors[at][2]:fill_(special)
        if calls[name].refuses_non_finite then
          support.assert_fails(function()
            f(tensors)
          end, "batch element 2 ")
        else
          local results = f(tensors)
          assert_all_match(expected, mapped(results, wick.select, 1, 1), tolerance, "the other")
          local own = gradients.joined(converted(mapped(results, wick.select, 1, 2), "float64"))
          assert.is_true(special == special or own:isnan():any())
        end
      end
      tensors[at] = clean
    end
  end)
end

describe("the catalog of linear algebra", function()
  it("has an entry for every function, and no other", function()
    local names = inputs.keys(wick.linalg)
    names[#names + 1] = "cholesky_solve"
    table.sort(names)
    assert.same(names, inputs.keys(calls))
  end)
end)

for _, name in ipairs(inputs.keys(calls)) do
  local fn = calls[name].through or wick.linalg[name] or wick[name]

  describe(name, function()
    before_each(function()
      wick.manual_seed(1)
    end)

    for _, title in ipairs(inputs.keys(of_every_call)) do
      it(title, function()
        for i, call in ipairs(calls[name]) do
          of_every_call[title](bound(fn, call), call, ("call %d"):format(i))
        end
      end)
    end

    for _, title in ipairs(inputs.keys(of_the_batch)) do
      it(title, function()
        of_the_batch[title](bound(fn, calls[name][1]), calls[name][1], name)
      end)
    end
  end)
end
