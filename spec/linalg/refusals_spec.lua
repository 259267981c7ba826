-- What linear algebra refuses, and how it says so.

local inputs = require "spec.support.inputs"
local matrices = require "spec.support.matrices"
local support = require "spec.support"
local wick = require "wick"

local linalg = wick.linalg

local function refuses(text, fn, ...)
  local arguments = { ... }
  support.assert_fails(function()
    fn(table.unpack(arguments))
  end, text)
end

local function column_for(a)
  return wick.ones(1, 1):to(a):expand(a:size(-2), 1)
end

-- The functions that work through LAPACK, each as a function of one matrix.
local through_lapack = {
  solve = function(a)
    return linalg.solve(a, column_for(a))
  end,
  solve_triangular = function(a)
    return linalg.solve_triangular(a, column_for(a), { upper = true })
  end,
  lu_solve = function(a)
    local pivots = wick.ones(1):int():to(a.backend):expand { table.unpack(a.shape, 1, a.ndim - 1) }
    return linalg.lu_solve(a, pivots, column_for(a))
  end,
  cholesky_solve = function(a)
    return wick.cholesky_solve(column_for(a), a)
  end,
  lstsq = function(a)
    return linalg.lstsq(a, column_for(a))
  end,
  matrix_power = function(a)
    return linalg.matrix_power(a, -2)
  end,
  matrix_norm = function(a)
    return linalg.matrix_norm(a, "nuc")
  end,
}
local of_one =
  "inv pinv det slogdet matrix_rank cond lu lu_factor cholesky qr svd svdvals eigh eigvalsh"
for name in of_one:gmatch "%S+" do
  through_lapack[name] = linalg[name]
end

local function each_of(names, check)
  for name in names:gmatch "%S+" do
    check(through_lapack[name], name)
  end
end

describe("a singular matrix", function()
  local dividing = "solve solve_triangular lu_solve cholesky_solve inv lu_factor matrix_power"

  it("is named by its place in the batch", function()
    matrices.everywhere(function(T)
      local a = T(matrices.definite { 2, 3, 4, 4 })
      a[2][1]:select(2, 3):zero_()
      each_of(dividing, function(fn, name)
        refuses(name .. ": batch element [2, 1] is singular", fn, a)
        refuses(name .. ": batch element 1 is singular", fn, a[2])
        refuses(name .. ": the matrix is singular", fn, a[2][1])
      end)
    end)
  end)

  it("is found at every size, at the first pivot and at the last", function()
    matrices.everywhere(function(T)
      for n = 1, 20 do
        for _, at in ipairs { 1, n } do
          local a = T(matrices.definite { 3, n, n })
          a[2]:select(2, at):zero_()
          each_of(dividing, function(fn)
            refuses("batch element 2 is singular", fn, a)
          end)
        end
      end
    end)
  end)

  it("is the first of several, however threads share out the batch", function()
    local a = wick.eye(4):tile { 3000, 1, 1 }
    a[1700], a[1701], a[2999] = 0, 0, 0
    for threads = 1, 4 do
      each_of(dividing .. " cholesky", function(fn)
        refuses("batch element 1700 is", inputs.with_threads, threads, fn, a)
      end)
    end
  end)
end)

describe("a matrix that is not positive definite", function()
  it("is named by its place in the batch, at every size", function()
    matrices.everywhere(function(T)
      for _, n in ipairs(matrices.sides) do
        local a = T(wick.eye(n):tile { 2, 2, 1, 1 })
        for _, last in ipairs { -1, 0, 0 / 0 } do
          a[{ 2, 1, n, n }] = last
          refuses("batch element [2, 1] is not positive definite", linalg.cholesky, a)
        end
      end
      local indefinite = T { { 1, 2 }, { 2, 1 } }
      refuses("the matrix is not positive definite", linalg.cholesky, indefinite, { upper = true })
    end)
  end)
end)

describe("NaN, infinity and the ends of the range", function()
  it("never make LAPACK hang or print", function()
    local code = [[
      local wick = require "wick"
      wick.manual_seed(1)
      local function attempt(fn, a, b)
        pcall(function()
          local results = { fn(a:clone():requires_grad_(), b) }
          results[#results]:sum():backward()
        end)
        pcall(fn, a, b)
      end
      for dtype, most in pairs { float32 = 3e38, float64 = 1.7e308 } do
        for _, shape in ipairs { { 1, 1 }, { 3, 3 }, { 30, 30 }, { 9, 2 }, { 2, 9 } } do
          local clean = wick.randn(shape):to(dtype)
          for _, special in ipairs { 0 / 0, math.huge, -math.huge, most, 1 / most / 64 } do
            local first, last = clean:clone(), clean:clone()
            first[{ 1, 1 }], last[{ -1, 1 }] = special, special
            for _, a in ipairs { first, last, clean:sign() * special } do
              for _, fn in pairs(wick.linalg) do
                attempt(fn, a)
              end
              for _, fn in ipairs { wick.linalg.solve, wick.linalg.lstsq, wick.cholesky_solve } do
                attempt(fn, a, clean)
                attempt(fn, clean, a)
              end
            end
          end
        end
      end
      io.write "done"
    ]]
    assert.same({ "done", 0 }, { support.run_host(code, "timeout 120") })
  end)
end)

describe("a size past LAPACK's 32-bit integers", function()
  local function huge(...)
    return wick.ones(1, 1):expand(...)
  end

  local function refuses_at_once(fn, ...)
    wick.reset_peak_memory()
    local before = wick.memory().peak
    refuses("too large for LAPACK's 32-bit integers", fn, ...)
    assert.is_true(wick.memory().peak - before < 1 << 20)
  end

  it("is refused before anything is allocated", function()
    for _, fn in pairs(through_lapack) do
      refuses_at_once(fn, huge(1 << 24, 1 << 24))
      refuses_at_once(fn, huge(46341, 46341))
    end
    each_of("lstsq pinv matrix_rank lu qr svd svdvals", function(fn)
      refuses_at_once(fn, huge(1 << 31, 1))
      refuses_at_once(fn, huge(1, 1 << 32 | 1))
    end)
    refuses_at_once(linalg.solve, wick.eye(2), huge(2, 1 << 31))
  end)

  it("is refused for a hermitian matrix too", function()
    refuses_at_once(linalg.pinv, huge(1 << 24, 1 << 24), { hermitian = true })
  end)

  it("is refused if only a result or the workspace has it", function()
    refuses_at_once(linalg.qr, huge(50000, 1), "complete")
    refuses_at_once(linalg.svd, huge(1, 50000))
    refuses_at_once(linalg.svd, huge(30000, 30000), false)
    refuses_at_once(linalg.eigh, huge(40000, 40000))
  end)
end)

describe("a wrong argument of linear algebra", function()
  local eye, ones = wick.eye(2), wick.ones

  it("is shown with its shape or dtype", function()
    for _, fn in pairs(through_lapack) do
      refuses("float32 or float64, not float16", fn, eye:half())
    end
    each_of("inv pinv det lu cholesky qr svd eigh matrix_power matrix_norm cond", function(fn)
      refuses("not shape [3]", fn, ones(3))
      refuses("not int64", fn, eye:long())
    end)
    each_of("solve solve_triangular inv det slogdet cholesky eigh matrix_power", function(fn)
      refuses("needs square matrices, not shape [2, 3]", fn, ones(2, 3))
    end)
    refuses("needs square matrices, not shape [2, 3]", linalg.matrix_exp, ones(2, 3))
    refuses("[2, 2] for a right-hand side of shape [3, 1]", linalg.solve, eye, ones(3, 1))
    refuses("float32 for a right-hand side in float64", linalg.solve, eye, eye:double())
    refuses("broadcast", linalg.solve, eye:expand(3, 2, 2), ones(4, 2, 1))
    refuses("not shapes [3] and [2]", linalg.cross, ones(3), ones(2))
  end)

  it("is an option that does not exist, or is left out", function()
    refuses("upper = true", linalg.solve_triangular, eye, eye)
    refuses("reduced", linalg.qr, eye, "economic")
    refuses("UPLO", linalg.eigh, eye, "X")
    refuses("rcond", linalg.lstsq, eye, eye, 1)
    refuses("none of order 3", linalg.matrix_norm, eye, 3)
    refuses("none of order 0", linalg.cond, eye, 0)
    refuses("'fro' or 'nuc'", linalg.matrix_norm, eye, "max")
    refuses("2 dimensions, not 1", linalg.matrix_norm, eye, 1, 1)
    refuses("a number for a vector", linalg.norm, ones(3), "fro")
    refuses("one or two dimensions, not 3", linalg.norm, ones(2, 2, 2), 1)
    refuses("NaN", linalg.vector_norm, eye, 0 / 0)
    refuses("empty dimension", linalg.vector_norm, ones(0), -1)
  end)

  it("is a pivot that names no row", function()
    refuses("do not go with", linalg.lu_solve, eye, { 1, 2, 2 }, eye)
    for _, pivot in ipairs { 0, -1, 3, 1 << 32 | 1 } do
      local pivots = inputs.tensor({ pivot, 2 }, "int64")
      refuses("between 1 and 2, but one is " .. pivot, linalg.lu_solve, eye, pivots, eye)
    end
  end)
end)
