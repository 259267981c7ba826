-- The matrix products of `cpu`. Their operands are small whole numbers, so that every order of
-- summing gives one result and the backends must match exactly.

local agreement = require "spec.backend.agreement"
local inputs = require "spec.support.inputs"
local wick = require "wick"

local F = wick.nn.functional

local function whole_numbers(dtype, ...)
  return agreement.whole_numbers({ ... }, dtype)
end

local layouts = {
  rows = inputs.layouts.contiguous,
  columns = function(x)
    return x.mT:contiguous().mT
  end,
  padded_rows = inputs.layouts.padded,
  padded_columns = function(x)
    return inputs.layouts.padded(x.mT).mT
  end,
  strided = inputs.layouts.strided,
}
local DENSE, ALL = { "rows", "columns" }, inputs.keys(layouts)

local function check(a, b, names, threads)
  local expected = a:to("reference"):matmul(b:to "reference")
  for _, left in ipairs(names) do
    for _, right in ipairs(names) do
      local x, y = layouts[left](a), layouts[right](b)
      for _, count in ipairs(threads or { 1 }) do
        local what = ("%s [%s] in %s by [%s] in %s, %d threads"):format(
          a.dtype,
          table.concat(a.shape, ", "),
          left,
          table.concat(b.shape, ", "),
          right,
          count
        )
        inputs.assert_match(expected, inputs.with_threads(count, wick.matmul, x, y), 0, what)
      end
    end
  end
end

local function check_sizes(dtype, m, n, k, ...)
  check(whole_numbers(dtype, m, k), whole_numbers(dtype, k, n), ...)
end

--- Runs `fn` on the product of a and b in each pair of layouts, without a bias and with it.
local function each_product(a, b, bias, names, fn)
  for _, left in ipairs(names) do
    for _, right in ipairs(names) do
      local x, y = layouts[left](a), layouts[right](b)
      local what = ("%s %dx%dx%d, %s by %s, %d threads"):format(
        a.dtype,
        #a,
        #bias,
        #b,
        left,
        right,
        wick.get_num_threads()
      )
      fn(x:matmul(y), false, what)
      fn(F.linear(x, y.mT, bias), true, what .. ", with a bias")
    end
  end
end

local function check_lanes(m, n, k, names, threads)
  local a, b = whole_numbers("int64", m, k), whole_numbers("int64", k, n)
  local bias = whole_numbers("int64", n)
  local product = a:to("reference"):matmul(b:to "reference"):to "cpu"
  local function compare(c, has_bias, what)
    inputs.assert_match((has_bias and product + bias or product):to(c.dtype), c, 0, what)
  end
  for _, dtype in ipairs { "float32", "float64", "int64" } do
    local x, y, shift = a:to(dtype), b:to(dtype), bias:to(dtype)
    for _, count in ipairs(threads or { 1 }) do
      inputs.with_threads(count, each_product, x, y, shift, names, compare)
    end
  end
end

--- Every m by n by k from three lists.
local function check_grid(heights, widths, depths, names)
  for _, m in ipairs(heights) do
    for _, n in ipairs(widths) do
      for _, k in ipairs(depths) do
        check_lanes(m, n, k, names)
      end
    end
  end
end

--- For products too large for the reference: c v must be a (b v), which needs no matrix product.
local function check_by_vector(dtype, m, n, k, names)
  local function times(matrix, vector)
    return (matrix * vector):sum(2)
  end
  local a, b, bias = whole_numbers(dtype, m, k), whole_numbers(dtype, k, n), whole_numbers(dtype, n)
  local v = wick.randint(1, 1000, { n }):double()
  local expected, shift = times(a, times(b, v)), (bias * v):sum()
  each_product(a, b, bias, names, function(c, has_bias, what)
    inputs.assert_match(has_bias and expected + shift or expected, times(c, v), 0, what)
  end)
end

describe("matrix products", function()
  before_each(function()
    wick.manual_seed(6)
  end)

  for _, dtype in ipairs { "float32", "float64" } do
    it("agree in " .. dtype .. " at every remainder of a register block", function()
      local widths = { 0, 1, 2, 3, 4, 5, 7, 8, 9, 10, 15, 16, 17, 23, 24, 25, 31, 32, 33, 49, 65 }
      for m = 0, 17 do
        for _, n in ipairs(widths) do
          check_sizes(dtype, m, n, (3 * m + n) % 19, DENSE)
        end
      end
    end)

    it("agree in " .. dtype .. " on one column, at every remainder of its length", function()
      for k = 0, 135 do
        check_sizes(dtype, 1 + k % 3, 1, k, DENSE)
      end
    end)

    it("agree in " .. dtype .. " on large odd sizes, at any thread count", function()
      for _, size in ipairs {
        { 67, 71, 101 },
        { 13, 35, 1031 },
        { 263, 10, 259 },
        { 7, 1031, 67 },
        { 1031, 19, 31 },
        { 301, 277, 5 },
        { 1, 769, 515 },
        { 769, 1, 515 },
        { 1, 1, 70001 },
        { 517, 263, 1 },
      } do
        check_sizes(dtype, size[1], size[2], size[3], DENSE, { 1, 2, 3 })
      end
    end)

    it("agree in " .. dtype .. " where a thread gets one column or one row", function()
      check_sizes(dtype, 3, 17, 6000, DENSE, { 2 })
      check_sizes(dtype, 7, 5, 8000, DENSE, { 2 })
    end)

    it("keep NaN and infinity of " .. dtype .. " to their own rows and columns", function()
      for _, size in ipairs { { 7, 9, 5 }, { 13, 33, 17 }, { 37, 19, 65 }, { 1, 17, 9 } } do
        local m, n, k = table.unpack(size)
        local a = inputs.with_specials(whole_numbers(dtype, m, k), 0.3 / k)
        check(a, inputs.with_specials(whole_numbers(dtype, k, n), 0.3 / k), ALL)
      end
    end)

    it("add a bias of " .. dtype .. " once", function()
      for _, size in ipairs {
        { 1, 1, 1 },
        { 5, 7, 0 },
        { 7, 17, 3 },
        { 1, 33, 9 },
        { 13, 10, 523 },
        { 37, 131, 89 },
      } do
        local m, n, k = table.unpack(size)
        local x, w = whole_numbers(dtype, m, k), whole_numbers(dtype, n, k)
        for _, layout in ipairs { "contiguous", "transposed", "strided" } do
          inputs.assert_backends_agree(F.linear, { x, w, whole_numbers(dtype, n) }, {
            what = "linear",
            layout = layout,
            threads = { 1, 2, 3 },
            tolerance = 0,
          })
        end
      end
    end)

    it("keep the precision of " .. dtype, function()
      local a, b = inputs.random({ 19, 67 }, dtype, 0, 1), inputs.random({ 67, 35 }, dtype, 0, 1)
      inputs.assert_backends_agree(wick.matmul, { a, b }, { what = "fractions" })
    end)
  end

  for _, dtype in ipairs { table.unpack(inputs.dtypes, 2) } do
    it("agree in " .. dtype .. " on every pair of layouts", function()
      for _, size in ipairs { { 1, 5, 3 }, { 5, 1, 3 }, { 5, 3, 1 }, { 25, 37, 33 } } do
        check_sizes(dtype, size[1], size[2], size[3], ALL)
      end
    end)
  end

  it("agree around the widths of panels, whether those are packed or read in place", function()
    local widths = { 8, 16, 32, 40, 41, 47, 48, 63, 64, 65, 72, 79, 80, 81, 96, 128, 129, 144 }
    check_grid({ 4, 12, 13 }, widths, { 17 }, { "rows", "columns", "padded_rows" })
  end)

  it("agree around the depth of a block, which is less for strips that are gathered", function()
    check_grid({ 7 }, { 16, 67 }, { 255, 256, 257, 511, 512, 513, 1025 }, DENSE)
  end)

  it("agree around the most columns that are packed at once", function()
    check_grid({ 7 }, { 64, 65, 128, 129 }, { 512 }, DENSE)
    check_grid({ 13 }, { 128, 256, 257 }, { 256 }, DENSE)
    check_grid({ 7 }, { 2048, 2049, 4097 }, { 16 }, DENSE)
  end)

  it("agree on a vector at either side, around 8 lines, a panel and a partial sum", function()
    local counts = { 7, 8, 9, 16, 17, 33, 64, 65 }
    check_grid({ 1 }, counts, { 7, 8, 17 }, ALL)
    check_grid(counts, { 1 }, { 7, 8, 17 }, ALL)
    check_grid({ 1, 9 }, { 1, 9 }, { 4096, 4097 }, DENSE)
  end)

  it("agree where threads get blocks of rows, of columns or of both", function()
    for _, size in ipairs {
      { 385, 17, 151 },
      { 5, 1041, 191 },
      { 131, 149, 101 },
      { 1, 771, 301 },
      { 771, 1, 301 },
    } do
      check_lanes(size[1], size[2], size[3], DENSE, { 2, 4, 7, 64 })
    end
  end)

  it("are right on both sides of the sizes from which BLAS takes them", function()
    inputs.with_threads(1, check_by_vector, "float32", 768, 768, 767, { "columns" })
    inputs.with_threads(1, check_by_vector, "float32", 768, 768, 768, DENSE)
    inputs.with_threads(4, check_by_vector, "float64", 769, 771, 773, { "padded_columns" })
    inputs.with_threads(3, check_by_vector, "float32", 1536, 1537, 1536, { "rows" })
  end)

  it("apply a compiled activation to each thread's block", function()
    local function layer(x, weight, bias)
      return F.linear(x, weight, bias):relu()
    end
    for _, size in ipairs { { 131, 149 }, { 5, 1041 }, { 385, 17 } } do
      local m, n = table.unpack(size)
      local x, weight = whole_numbers("float32", m, 101), whole_numbers("float32", n, 101)
      local bias = whole_numbers("float32", n)
      local actual = inputs.with_threads(4, wick.compile(layer), x, weight, bias)
      inputs.assert_match(layer(x, weight, bias), actual, 0)
    end
  end)

  it("agree on batches that broadcast", function()
    for _, shapes in ipairs {
      { { 3, 7, 5 }, { 3, 5, 9 } },
      { { 3, 7, 5 }, { 5, 17 } },
      { { 7, 5 }, { 3, 5, 17 } },
      { { 2, 1, 7, 5 }, { 3, 5, 9 } },
      { { 1, 3, 1, 5 }, { 2, 1, 5, 1 } },
      { { 0, 2, 3 }, { 3, 4 } },
      { { 2, 3, 0 }, { 2, 0, 4 } },
      { { 601, 3, 2 }, { 601, 2, 3 } },
      { { 13, 29, 31 }, { 13, 31, 37 } },
      { { 2, 67, 59 }, { 1, 59, 71 } },
    } do
      local a = whole_numbers("float32", table.unpack(shapes[1]))
      local b = whole_numbers("float32", table.unpack(shapes[2]))
      check(a, b, { "rows", "columns", "padded_rows" }, { 1, 2, 3 })
    end
  end)

  it("agree on operands with a stride of 0", function()
    for _, shape in ipairs { { 1, 19 }, { 19, 1 }, { 1, 1 } } do
      local repeated = whole_numbers("float32", table.unpack(shape)):expand(19, 19)
      check(repeated, whole_numbers("float32", 19, 19), { "rows" })
      check(whole_numbers("float32", 19, 19), repeated, { "rows" })
    end
  end)
end)
