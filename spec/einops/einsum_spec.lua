-- einsum against plain ops and against loops, and the order of its products.

local einops = require "spec.support.einops"
local gradients = require "spec.support.gradients"
local inputs = require "spec.support.inputs"
local support = require "spec.support"
local wick = require "wick"

local counting = inputs.counting

describe("einsum", function()
  -- Each is a pattern, the shapes, the same in plain ops on `a`, `b` and `c`, and maybe sizes.
  for _, case in ipairs {
    { "ij,jk->ik", { { 2, 3 }, { 3, 2 } }, "a:matmul(b)" },
    { "row k, k col -> col row", { { 2, 3 }, { 3, 2 } }, "a:matmul(b).T" },
    { "kj, ji", { { 2, 3 }, { 3, 2 } }, "a:matmul(b).T" },
    { "aB", { { 2, 3 } }, "a.T" },
    { "row col", { { 2, 3 } }, "a.T" },
    { "row -> wor", { { 2, 3, 2 } }, "a.T" },
    { "row, col -> row col", { { 2 }, { 3 } }, "a:outer(b)" },
    { "batch,batch->", { { 3 }, { 3 } }, "a:dot(b)" },
    { "ii", { { 3, 3 } }, "a:trace()" },
    { "iji->ji", { { 2, 3, 2 } }, "a:diagonal(0, 1, 3)" },
    { "iii,i->i", { { 2, 2, 2 }, { 2 } }, "a:diagonal():diagonal() * b" },
    { ",i->i", { {}, { 3 } }, "a * b" },
    { "ij,ij->ij", { { 2, 1 }, { 1, 3 } }, "a * b" },
    { "...ij,...jk", { { 2, 1, 1, 2 }, { 3, 2, 1 } }, "a:matmul(b)" },
    { "i.., i -> .. i", { { 2, 3 }, { 2 } }, "a.T * b" },
    { "...i->i", { { 2, 3, 2 } }, "a:sum { 1, 2 }" },
    { "... i -> i (...)", { { 2, 3, 2 } }, "a:flatten(1, 2).T" },
    {
      "n (h d), d -> (h n)",
      { { 3, 4 }, { 2 } },
      "a:unflatten(2, { 2, 2 }):matmul(b).T:flatten()",
    },
    { "(h d), (h d) -> h", { { 4 }, { 4 } }, "(a * b):reshape(2, 2):sum(2)", { h = 2 } },
    { "(h d), d -> h d", { { 6 }, { 1 } }, "a:reshape(3, 2) * b", { d = 2 } },
    { "(h d), d -> d h", { { 6 }, { 1 } }, "a:reshape(3, 2).T * b", { h = 3 } },
    { "ij,jk,k->i", { { 2, 3 }, { 3, 2 }, { 2 } }, "a:matmul(b:matmul(c))" },
  } do
    local pattern, shapes, plain, sizes = table.unpack(case)
    it(("'%s' is %s"):format(pattern, plain), function()
      local expected = assert(load("local a, b, c = ...; return " .. plain))
      einops.assert_same_function(expected, function(...)
        return wick.einsum(pattern, { ... }, sizes)
      end, shapes, pattern)
    end)
  end

  it("takes a diagonal across another axis (F17)", function()
    local y = wick.einsum("iji->ji", wick.range(1, 12):reshape(2, 3, 2))
    assert.same({ { 1, 8 }, { 3, 10 }, { 5, 12 } }, y:totable())
  end)

  it("takes its operands loose, with sizes after them", function()
    local y = wick.einsum("(h d), (h d) -> h", counting(4), counting(4), { d = 2 })
    assert.same({ 5, 25 }, y:totable())
  end)

  it("adds up the gradients of a tensor that is given twice", function()
    wick.manual_seed(1)
    gradients.assert_right(function(x)
      return wick.einsum("ij,jk,kk->i", x, x, x)
    end, { inputs.random { 2, 2 } })
  end)

  it("gives zeros for an empty contraction, and an empty gradient", function()
    local a = wick.ones({ 2, 0 }, { requires_grad = true })
    local y = wick.einsum("ij,jk->ik", a, wick.ones(0, 1))
    assert.same({ { 0 }, { 0 } }, y:totable())
    y:sum():backward()
    assert.same({ 2, 0 }, a.grad.shape)
  end)

  it("promotes, and gives each operand a gradient in its own dtype", function()
    local a = support.leaf({ 1, 2 }, "float32")
    local y = wick.einsum("i,i,i", a, counting(2), wick.tensor({ 3, 4 }, { dtype = "int8" }))
    inputs.assert_match(inputs.tensor(19), y)
    y:backward()
    inputs.assert_match(inputs.tensor({ 3, 8 }, "float32"), a.grad)
  end)

  it("multiplies integers exactly", function()
    local a = inputs.tensor({ (1 << 53) + 1, 1 }, "int64")
    assert.equal((1 << 53) + 3, wick.einsum("i,i", a, inputs.tensor({ 1, 2 }, "int64")):item())
  end)

  it("gives a dtype that does not depend on the extents", function()
    for length = 1, 2 do
      assert.equal("int64", wick.einsum("i->", wick.ones({ length }, { dtype = "uint8" })).dtype)
    end
  end)

  it("broadcasts against a group that comes before or after", function()
    local one, eight = wick.ones(1), wick.ones(8)
    assert.same({ 4, 2 }, wick.einsum("e, (a e) -> a e", one, eight, { a = 4 }).shape)
    assert.same({ 4, 2 }, wick.einsum("(a e), e -> a e", eight, one, { a = 4 }).shape)
  end)

  it("frees each product once it has been used", function()
    local matrices = einops.times(10, wick.eye(100))
    collectgarbage()
    wick.reset_peak_memory()
    local before = wick.memory().live
    wick.einsum("ab,bc,cd,de,ef,fg,gh,hi,ij,jk->ak", matrices)
    assert.is_true(wick.memory().peak - before < 4 * 100 * 100 * 4)
  end)

  it("contracts tensors of rank 16", function()
    local x = counting(table.unpack(einops.times(16, 2)))
    inputs.assert_match((x * x):sum(-1), wick.einsum("...i,...i->...", x, x), 0)
  end)
end)

local function shuffled(list)
  for i = #list, 2, -1 do
    local j = math.random(i)
    list[i], list[j] = list[j], list[i]
  end
  return list
end

-- The axes of an ellipsis are X and Y. Of these it stands for both, the last, or none.
local function written(axes, separator)
  return (table.concat(axes, separator):gsub("X ?", ""):gsub("[YZ]", "..."))
end

--- A pattern with its tensors, the axes of each, those of the result, and the extent of each axis.
local function random_problem(count)
  local letters, sizes = { "i", "j", "k", "l" }, {}
  for _, axis in ipairs { "X", "Y", table.unpack(letters) } do
    sizes[axis] = math.random(40) == 1 and 0 or math.random(2, 3)
  end
  local has_ellipsis, separator = math.random(3) == 1, math.random(2) == 1 and " " or ""
  local problem, terms, uses = { tensors = {}, axes = {}, extents = {}, output = {} }, {}, {}
  for t = 1, count do
    local term = {}
    for d = 1, math.random(0, 3) do
      term[d] = letters[math.random(#letters)]
    end
    if has_ellipsis then
      table.insert(term, math.random(#term + 1), ({ "XY", "Y", "Z" })[math.random(3)])
    end
    local axes, shape, own = {}, {}, {}
    for axis in table.concat(term):gmatch "[^Z]" do
      own[axis] = own[axis] or math.random(6) == 1 and 1 or sizes[axis]
      axes[#axes + 1], shape[#shape + 1], uses[axis] = axis, own[axis], (uses[axis] or 0) + 1
      problem.extents[axis] = own[axis] ~= 1 and own[axis] or problem.extents[axis] or 1
    end
    local layout = ({ "contiguous", "transposed", "padded" })[math.random(3)]
    problem.tensors[t] = inputs.layouts[layout](inputs.random(shape))
    problem.axes[t], terms[t] = axes, written(term, separator)
  end
  local is_implicit, output = math.random(4) == 1, {}
  if has_ellipsis and (is_implicit or math.random(4) > 1) then
    output[1] = uses.X and "XY" or uses.Y and "Y" or "Z"
  end
  for _, axis in ipairs(letters) do
    if
      is_implicit and uses[axis] == 1 or not is_implicit and uses[axis] and math.random(2) == 1
    then
      output[#output + 1] = axis
    end
  end
  local arrow = is_implicit and "" or "->" .. written(shuffled(output), separator)
  for axis in table.concat(output):gmatch "[^Z]" do
    problem.output[#problem.output + 1] = axis
  end
  problem.pattern = table.concat(terms, ",") .. arrow
  return problem
end

--- The result, by one loop over every axis.
local function by_loops(problem)
  local names, index, values, shapes = inputs.keys(problem.extents), {}, {}, {}
  for t, tensor in ipairs(problem.tensors) do
    values[t], shapes[t] = inputs.values(tensor), tensor.shape
  end
  local shape = {}
  for d, axis in ipairs(problem.output) do
    shape[d] = problem.extents[axis]
  end
  local sums = inputs.values(wick.zeros(shape))
  local function position(axes, extents)
    local offset = 0
    for d, axis in ipairs(axes) do
      offset = offset * extents[d] + index[axis] % extents[d]
    end
    return offset + 1
  end
  local function loop(depth)
    if depth > #names then
      local product, at = 1, position(problem.output, shape)
      for t, axes in ipairs(problem.axes) do
        product = product * values[t][position(axes, shapes[t])]
      end
      sums[at] = sums[at] + product
      return
    end
    for i = 0, problem.extents[names[depth]] - 1 do
      index[names[depth]] = i
      loop(depth + 1)
    end
  end
  loop(1)
  return inputs.tensor(sums):reshape(shape)
end

describe("einsum on random patterns", function()
  for _, case in ipairs { { 1, 100 }, { 2, 300 }, { 3, 150 }, { 6, 40 }, { 13, 20 } } do
    local count, rounds = table.unpack(case)
    it(("of %d operands gives what loops give, and the right gradients"):format(count), function()
      math.randomseed(count)
      wick.manual_seed(count)
      for round = 1, rounds do
        local problem = random_problem(count)
        local function f(...)
          return wick.einsum(problem.pattern, ...)
        end
        local y = f(table.unpack(problem.tensors))
        inputs.assert_match(by_loops(problem), y, 1e-11, problem.pattern)
        if round % 20 == 0 then
          gradients.assert_right(f, problem.tensors, problem.pattern, count <= 3 and 2 or 1)
        end
      end
    end)
  end
end)

describe("einsum's order", function()
  local N = 400

  -- Any costly order would make an N by N matrix, at 4 bytes for each element.
  local function assert_cheap(pattern, shapes, expected)
    local tensors = {}
    for i, shape in ipairs(shapes) do
      tensors[i] = wick.ones(shape)
    end
    collectgarbage()
    wick.reset_peak_memory()
    local before = wick.memory().live
    local y = wick.einsum(pattern, tensors)
    assert.is_true(wick.memory().peak - before < N * N, pattern)
    support.assert_close(expected, y:flatten()[1], 1e-5, pattern)
  end

  it("starts a chain at its cheap end", function()
    assert_cheap("ij,jk,kl->il", { { N, 2 }, { 2, N }, { N, 2 } }, 2 * N)
    assert_cheap("ij,jk,kl->il", { { 2, N }, { N, 2 }, { 2, N } }, 2 * N)
  end)

  it("leaves outer products aside", function()
    assert_cheap("i,j,i,j->", { { N }, { N }, { N }, { N } }, N * N)
  end)

  it("first sums the axes that only one operand has", function()
    assert_cheap("ik,jk->k", { { N, 2 }, { N, 2 } }, N * N)
  end)

  it("does not copy an operand for each of a batch", function()
    assert_cheap("bij,bjk->bik", { { N, 2, 50 }, { 1, 50, 8 } }, 50)
  end)

  it("is cheap for a long chain", function()
    local terms, shapes = {}, {}
    for i = 1, 13 do
      terms[i], shapes[i] = ("a%d a%d"):format(i, i + 1), i % 2 == 1 and { N, 2 } or { 2, N }
    end
    assert_cheap(table.concat(terms, ", "), shapes, (2 * N) ^ 6)
  end)
end)
