-- The pointwise and copying kernels of `cpu`, across the ends of vectors, tiles and threads' shares.

local inputs = require "spec.support.inputs"
local wick = require "wick"

local agree, random = inputs.assert_backends_agree, inputs.random
local THREADS = { 1, 2, 3 }

-- By the kind of dtype that they take, and then by their number of operands.
local kernels = {
  float = {
    [[abs neg sign ceil floor round trunc exp exp2 expm1 log log2 log10 log1p sqrt rsqrt square
      reciprocal sin cos tan asin acos atan sinh cosh tanh asinh acosh atanh sigmoid relu erf erfc
      lgamma digamma isnan isinf isfinite logical_not nan_to_num]],
    [[add sub mul div floor_divide remainder pow atan2 hypot maximum minimum logaddexp xlogy eq ne
      lt le gt ge logical_and logical_or logical_xor]],
    "clamp lerp",
  },
  integer = {
    "abs neg sign floor square relu exp isnan isfinite logical_not bitwise_not",
    [[add sub mul div floor_divide remainder pow maximum minimum eq ne lt le gt ge logical_and
      bitwise_and bitwise_or bitwise_xor bitwise_left_shift bitwise_right_shift]],
    "clamp",
  },
  bool = {
    "logical_not bitwise_not",
    "add mul maximum minimum eq ne lt ge logical_xor bitwise_and bitwise_or bitwise_xor",
  },
}

--- Floats with special values among them, or integers without zeros, so that they can divide.
local function operand(shape, dtype)
  local x = random(shape, dtype)
  if x:is_floating_point() then
    return inputs.with_specials(x, 0.1)
  end
  return dtype == "bool" and x or x:masked_fill(x:eq(0), 100)
end

local function each_kernel(dtype, tensors, options)
  local kind = inputs.tolerance[dtype] and "float" or dtype == "bool" and "bool" or "integer"
  for arity, names in ipairs(kernels[kind]) do
    for name in names:gmatch "%S+" do
      options.what = name
      agree(wick[name], { table.unpack(tensors, 1, arity) }, options)
    end
  end
  options.what = "where"
  agree(function(a, b, c)
    return b:gt(c):where(a, b)
  end, tensors, options)
end

local function operands(dtype, ...)
  local shapes, tensors = { ... }, {}
  for i = 1, 3 do
    tensors[i] = operand(shapes[i] or shapes[1], dtype)
  end
  return tensors
end

describe("pointwise kernels", function()
  before_each(function()
    wick.manual_seed(3)
  end)

  for _, dtype in ipairs(inputs.dtypes) do
    it("agree in " .. dtype .. " at the ends of vectors and tiles", function()
      for _, length in ipairs(inputs.lengths) do
        each_kernel(dtype, operands(dtype, { length }), {})
      end
    end)

    it("agree in " .. dtype .. " on strided and broadcast operands", function()
      for _, layout in ipairs { "transposed", "strided", "padded", "broadcast" } do
        each_kernel(dtype, operands(dtype, { 3, 515 }), { layout = layout })
      end
      each_kernel(dtype, operands(dtype, { 19, 1 }, { 37 }, {}), {})
      each_kernel(dtype, operands(dtype, {}, { 515 }, { 2, 1 }), {})
      each_kernel(dtype, operands(dtype, { 5, 7, 3 }, { 5, 1, 3 }, { 7, 1 }), {})
    end)
  end

  it("agree where threads share an expensive function", function()
    each_kernel("float32", operands("float32", { 12301 }), { threads = THREADS })
  end)

  for _, dtype in ipairs { "float32", "float64", "int32", "uint8" } do
    it("agree in " .. dtype .. " where threads share a cheap one", function()
      local options = { what = "a * b, a < b and a += b", threads = THREADS }
      local function cheap(a, b)
        return a * b, a:lt(b), a:add_(b)
      end
      agree(cheap, { operand({ 65537 }, dtype), operand({ 65537 }, dtype) }, options)
      options.layout = dtype == "float32" and "transposed" or "padded"
      agree(cheap, { operand({ 191, 517 }, dtype), operand({ 517 }, dtype) }, options)
    end)
  end

  it("agree on every pair of dtypes, in arithmetic and in casts", function()
    for _, from in ipairs(inputs.dtypes) do
      for _, to in ipairs(inputs.dtypes) do
        for _, layout in ipairs { "contiguous", "strided" } do
          agree(function(a, b)
            return a:to(to), a + b, a * b, a:lt(b), a:maximum(b)
          end, { random({ 531 }, from, 0, 100), random({ 531 }, to) }, {
            what = "with " .. to,
            layout = layout,
            tolerance = 0,
          })
        end
      end
    end
  end)

  it("convert every 16-bit float alike, and round to them alike", function()
    local patterns = wick.range(-32768, 32767, { dtype = "int16" }):tobytes()
    for _, dtype in ipairs { "float16", "bfloat16" } do
      local all = wick.frombytes(patterns, dtype)
      local halfway = all[{ { 1, -2 } }]:float() / 2 + all[{ { 2, -1 } }]:float() / 2
      agree(function(narrow, wide)
        return narrow:float(), wide:to(dtype)
      end, { all, halfway }, { what = "casts", tolerance = 0 })
    end
  end)
end)

describe("kernels that move elements", function()
  local ops = {
    copies = function(x)
      return x.T:contiguous(), x:flip(1, 2), wick.cat({ x, x }, 2), x:double()
    end,
    takes = function(x, index)
      return x:gather(2, index), x[index:select(2, 1)], x:index_select(2, index[1])
    end,
    puts = function(x, index)
      return x:scatter(2, index, x), x:scatter(1, index, x), x:scatter_add(1, index, x)
    end,
    masks = function(x, index)
      local mask = index:gt(2)
      return x[mask], mask:nonzero(), x:masked_fill(mask, 1)
    end,
  }
  local cases = {
    { "float32", { 331, 301 }, "contiguous" },
    { "float64", { 3, 22003 }, "transposed" },
    { "uint8", { 22003, 3 }, "padded" },
    { "int16", { 33, 513 }, "strided" },
    { "int64", { 17, 65 }, "broadcast" },
  }
  it("agree on integers that use all their bits", function()
    wick.manual_seed(4)
    local bytes = wick.randint(0, 255, { 9 * 9 * 8 }, { dtype = "uint8" }):tobytes()
    for _, dtype in ipairs(inputs.integers) do
      local x = wick.frombytes(bytes, dtype):narrow(1, 1, 9 * 9):reshape(9, 9)
      for name, op in pairs(ops) do
        agree(op, { x, wick.randint(1, 9, x.shape) }, { what = name })
      end
    end
  end)

  for _, name in ipairs(inputs.keys(ops)) do
    it("agree in " .. name, function()
      wick.manual_seed(4)
      for _, case in ipairs(cases) do
        local dtype, shape, layout = table.unpack(case)
        local index = wick.randint(1, math.min(table.unpack(shape)), shape)
        local x = wick.randint(0, 99, shape, { dtype = dtype })
        agree(ops[name], { x, index }, {
          what = name,
          layout = layout,
          threads = THREADS,
          tolerance = 0,
        })
      end
    end)
  end
end)
