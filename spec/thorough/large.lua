-- Tensors past 2^31 and 2^32 elements. `make test-large` runs this. Each is zeros but for a few
-- marks on both sides of those limits, so every result is known, and a wrapped offset shows.

local files = require "spec.support.files"
local support = require "spec.support"
local wick = require "wick"

local F = wick.nn.functional
local COLUMNS = (1 << 16) + 3

--- A matrix with more than `limit` elements, and the positions of the marks 1, 2, ... in it.
local function marked(limit, dtype)
  local x = wick.zeros({ limit // COLUMNS + 40, COLUMNS }, { dtype = dtype })
  local marks = { 5, limit // 2 + 7, limit, limit + 1, limit + COLUMNS + 9, x:numel() }
  for value, position in ipairs(marks) do
    x:flatten()[position] = value
  end
  return x, marks
end

local TOTAL = 1 + 2 + 3 + 4 + 5 + 6

local function row_and_column(position)
  return (position - 1) // COLUMNS + 1, (position - 1) % COLUMNS + 1
end

local function assert_marked(x, marks, factor)
  for value, position in ipairs(marks) do
    assert.equal(value * (factor or 1), x:get(row_and_column(position)))
  end
  assert.equal(TOTAL * (factor or 1), x:sum():item())
end

--- Asserts the sums of the rows (1) or of the columns (2) of a marked matrix.
local function assert_sums(sums, marks, kept)
  local expected = wick.zeros_like(sums)
  for value, position in ipairs(marks) do
    expected[select(kept, row_and_column(position))]:add_(value)
  end
  assert.is_true(sums:equal(expected))
end

describe("past 2^32 bytes,", function()
  local x, marks

  lazy_setup(function()
    x, marks = marked(1 << 32, "uint8")
  end)

  lazy_teardown(function()
    x:free()
  end)

  after_each(support.settled_memory)

  it("positions, ranges and index tensors reach their elements", function()
    local line = x:flatten()
    assert.equal(marks[6], #line)
    assert.same({ 1, 2, 3, 4, 5, 6 }, line[wick.tensor(marks, { dtype = "int64" })]:totable())
    assert.same({ 0, 3, 4, 0 }, line[{ { marks[3] - 1, marks[4] + 1 } }]:totable())
    assert.same({ 1, 6 }, line[{ { 5, -1, marks[6] - 5 } }]:totable())
    assert.same({ 6, 4 }, line:gather(1, { -1, marks[4] }):totable())
    assert.equal(6, x:index_select(1, { #x }):get(1, -1))
    assert.matches(" 6]", tostring(line), 1, true)
    support.assert_refuses(tostring(#line + 1), line.get, line, #line + 1)
    support.assert_refuses("too large", line.totable, line)
  end)

  it("writes by index land on their elements", function()
    local line, places = x:flatten(), { marks[4] + 5, marks[6] - 1 }
    line:scatter_add_(1, places, wick.tensor({ 7, 8 }, { dtype = "uint8" }))
    assert.same({ 7, 8, 0 }, { line:get(places[1]), line:get(places[2]), line:get(6) })
    line[wick.tensor(places, { dtype = "int64" })] = 0
    assert_marked(x, marks)
  end)

  it("reductions see every element", function()
    assert_sums(x:sum(2), marks, 1)
    assert_sums(x:sum(1), marks, 2)
    assert.same({ 6, marks[6] }, { x:max():item(), x:argmax():item() })
    assert.equal(x:numel(), wick.ones({}, { dtype = "uint8" }):expand(x.shape):sum():item())
  end)

  it("masks give their positions", function()
    local mask <close> = x:flatten():ne(0)
    assert.same(marks, mask:nonzero():flatten():totable())
  end)

  it("copies, transpositions and joins move every element", function()
    assert_marked(x:clone(), marks)
    support.settled_memory()
    assert_marked(x.T:contiguous().T, marks)
    support.settled_memory()
    assert_marked(wick.cat({ x, wick.zeros({ #x, 1 }, { dtype = "uint8" }) }, 2), marks)
  end)

  it("a plan fuses over every element", function()
    local doubled, total = wick.compile(function(t)
      local twice = t + t
      return twice, twice:sum()
    end)(x)
    assert.equal(2 * TOTAL, total:item())
    assert_marked(doubled, marks, 2)
  end)

  for _, name in ipairs { "x.npy", "x.idx", "x.safetensors", "x.npz" } do
    it(name .. " keeps every element", function()
      local folder <close> = files.folder()
      local path, is_named = folder.path .. "/" .. name, name == "x.safetensors" or name == "x.npz"
      wick.save(path, is_named and { x = x, y = x[-1] } or x)
      local loaded = wick.load(path)
      assert_marked(is_named and loaded.x or loaded, marks)
      assert.equal(6, (is_named and loaded.y or loaded[-1]):get(-1))
    end)
  end
end)

describe("past 2^31 elements of float32,", function()
  local x, marks

  lazy_setup(function()
    support.settled_memory()
    x, marks = marked(1 << 31, "float32")
  end)

  lazy_teardown(function()
    x:free()
  end)

  after_each(support.settled_memory)

  it("reductions and writes in place see every element", function()
    assert_sums(x:sum(2), marks, 1)
    assert_sums(x:sum(1), marks, 2)
    assert.near(TOTAL, x:mean():item() * x:numel(), 1e-5)
    assert.equal(marks[6], x:argmax():item())
    assert_marked(x:mul_(2), marks, 2)
    x:div_(2)
  end)

  it("products read the whole matrix", function()
    for _, width in ipairs { 1, 2 } do
      assert_sums(x:matmul(wick.ones(COLUMNS, width)):select(2, width), marks, 1)
      assert_sums(wick.ones(width, #x):matmul(x)[width], marks, 2)
    end
  end)

  it("a product may be deeper than BLAS counts", function()
    local line = x:flatten()
    assert.equal(1 + 4 + 9 + 16 + 25 + 36, line:matmul(line):item())
  end)

  it("products and solves take a leading dimension past BLAS's", function()
    local corners = x:flatten():unfold(1, 8, x:numel() - 8)
    local copy = corners:contiguous()
    assert.same({ 2, 8 }, corners.shape)
    assert.is_true(corners:matmul(corners.T):equal(copy:matmul(copy.T)))
    local square = corners:narrow(2, 5, 4)[{ {}, { 1, 4, 3 } }]
    local solution = wick.linalg.solve_triangular(square, wick.ones(2, 2) * 6, { upper = true })
    assert.same({ { 6, 6 }, { 1, 1 } }, solution:totable())
  end)

  it("convolution and pooling reach the last image", function()
    local images = x:reshape(#x, 1, 1, COLUMNS)
    local pooled = F.max_pool2d(images, { 1, COLUMNS }):flatten()
    assert.is_true(pooled:equal(x:amax(2)))
    assert_sums(F.conv2d(images, wick.ones(1, 1, 1, COLUMNS)):flatten(), marks, 1)
  end)

  it("decompositions and windows that count in 32 bits refuse it", function()
    for _, name in ipairs { "qr", "svdvals", "lu_factor", "pinv" } do
      support.assert_refuses("32-bit integers", wick.linalg[name], x)
    end
    support.assert_refuses("each channel must have", F.max_pool2d, x:unsqueeze(1), 2)
  end)
end)

describe("a result past 2^31 elements", function()
  before_each(support.settled_memory)

  it("of a product is written to its end", function()
    local column, row = wick.ones(1 << 15, 2), wick.ones(2, COLUMNS)
    column[-1], row[{ {}, -1 }] = 2, 3
    local c <close> = column:matmul(row)
    assert.same({ 2, 4, 12 }, { c:get(1, 1), c:get(-1, 1), c:get(-1, -1) })
    assert.equal(2 * (#column + 1) * (COLUMNS + 2), c:sum(2):double():sum():item())
  end)

  it("of a draw does not start again", function()
    wick.manual_seed(1)
    local x <close> = wick.rand((1 << 31) + 4096)
    assert.near(0.5, x:mean():item(), 5 * math.sqrt(1 / 12 / #x))
    assert.is_false(x:narrow(1, 1, 4096):equal(x:narrow(1, (1 << 31) + 1, 4096)))
  end)
end)
