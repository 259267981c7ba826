-- Comparisons of `cpu` with `reference` that take in the gradients.

local gradients = require "spec.support.gradients"
local inputs = require "spec.support.inputs"
local wick = require "wick"

local agreement = {}

local FLOATS = { "float32", "float64" }
local TOLERANCE = { float32 = 1e-4, float64 = 1e-12 }

function agreement.pick(list)
  return list[wick.randint(1, #list, {}):item()]
end

function agreement.pair(choices)
  return { agreement.pick(choices), agreement.pick(choices) }
end

--- As in "padding=1 stride=2x1".
function agreement.describe(options)
  local parts = {}
  for i, key in ipairs(inputs.keys(options)) do
    local value = options[key]
    parts[i] = key
      .. "="
      .. (type(value) == "table" and table.concat(value, "x") or tostring(value))
  end
  return table.concat(parts, " ")
end

--- Small whole numbers, of which every order of summing gives one result.
function agreement.whole_numbers(shape, dtype)
  return wick.randint(-4, 4, shape, { backend = "cpu" }):to(dtype or "float64")
end

--- The result of `f` and its gradients, for weights that are drawn once.
local function with_gradients(f, tensors, draw_weights)
  local weights = draw_weights(f(table.unpack(tensors)).shape)
  return function(...)
    return f(...), table.unpack(gradients.of(f, { ... }, weights))
  end
end

--- On fractions in tensors of the given shapes, and in a layout that is drawn.
function agreement.assert_close(what, f, ...)
  for _, dtype in ipairs(FLOATS) do
    local function draw(shape)
      return inputs.random(shape, dtype, -1, 1)
    end
    local tensors = {}
    for i, shape in ipairs { ... } do
      tensors[i] = draw(shape)
    end
    inputs.assert_backends_agree(with_gradients(f, tensors, draw), tensors, {
      what = what,
      tolerance = TOLERANCE[dtype],
      threads = { 1, 3 },
      layout = agreement.pick { "contiguous", "contiguous", "transposed", "padded" },
    })
  end
end

local function converted(tensors, kind)
  local copies = {}
  for i, tensor in ipairs(tensors) do
    copies[i] = tensor:to(kind)
  end
  return copies
end

--- For a function that rounds nothing on these tensors, so that one run of the reference serves
--- both dtypes and every count of threads.
function agreement.assert_exact(what, f, tensors, threads)
  local run = with_gradients(f, tensors, agreement.whole_numbers)
  local expected = converted({ run(table.unpack(converted(tensors, "reference"))) }, "cpu")
  for _, dtype in ipairs(FLOATS) do
    for _, count in ipairs(threads) do
      local actual = { inputs.with_threads(count, run, table.unpack(converted(tensors, dtype))) }
      for i, want in ipairs(converted(expected, dtype)) do
        local part = i == 1 and "result" or "gradient " .. i - 1
        inputs.assert_match(
          want,
          actual[i],
          0,
          ("%s, %s, %d threads, %s"):format(what, dtype, count, part)
        )
      end
    end
  end
end

return agreement
