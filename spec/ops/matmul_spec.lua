local inputs = require "spec.support.inputs"
local support = require "spec.support"
local wick = require "wick"

local F, counting = wick.nn.functional, inputs.counting

local A, B, v = counting(2, 3), counting(3, 2), counting(3)
local AB = { { 22, 28 }, { 49, 64 } }

-- The function, its tensors, the result, and any further argument.
local products = {
  { "matmul", { v, v }, 14 },
  { "matmul", { A, v }, { 14, 32 } },
  { "matmul", { v, B }, { 22, 28 } },
  { "matmul", { A, B }, AB },
  { "matmul", { B.T, A.T }, { { 22, 49 }, { 28, 64 } } },
  { "matmul", { v, counting(2, 3, 1) }, { { 14 }, { 32 } } },
  { "matmul", { counting(2, 1, 3), v }, { { 14 }, { 32 } } },
  { "matmul", { counting(2, 1, 3), B }, { { { 22, 28 } }, { { 49, 64 } } } },
  { "matmul", { A, counting(2, 3, 1) }, { { { 14 }, { 32 } }, { { 32 }, { 77 } } } },
  {
    "matmul",
    { counting(2, 1, 1, 2), counting(3, 2, 1) },
    { { { { 5 } }, { { 11 } }, { { 17 } } }, { { { 11 } }, { { 25 } }, { { 39 } } } },
  },
  { "matmul", { counting(2, 0), counting(0, 1) }, { { 0 }, { 0 } } },
  { "mm", { A, B }, AB },
  { "bmm", { counting(2, 1, 3), counting(2, 3, 1) }, { { { 14 } }, { { 77 } } } },
  { "mv", { B.T, v }, { 22, 28 } },
  { "dot", { v, A[2] }, 32 },
  { "dot", { counting(0), counting(0) }, 0 },
  { "outer", { counting(2), v }, { { 1, 2, 3 }, { 2, 4, 6 } } },
  { "kron", { counting(2), v }, { 1, 2, 3, 2, 4, 6 } },
  { "kron", { counting(2, 2), counting(1, 2) }, { { 1, 2, 2, 4 }, { 3, 6, 4, 8 } } },
  { "kron", { counting(2), counting(2, 1) }, { { 1, 2 }, { 2, 4 } } },
  { "trace", { A }, 6 },
  { "tensordot", { A, A }, 91 },
  { "tensordot", { A, B }, AB, 1 },
  { "tensordot", { counting(2), v }, { { 1, 2, 3 }, { 2, 4, 6 } }, 0 },
  { "tensordot", { A, B }, 86, { { 1, 2 }, { 2, 1 } } },
  { "tensordot", { B, A }, { { 22, 49 }, { 28, 64 } }, { { 1 }, { -1 } } },
  { "linear", { A, B.T }, AB },
  { "linear", { A, B.T, counting(2) }, { { 23, 30 }, { 50, 66 } } },
  { "linear", { v, A, counting(2) }, { 15, 34 } },
  { "linear", { counting(2, 1, 3), A, counting(2) }, { { { 15, 34 } }, { { 33, 79 } } } },
  { "linear", { counting(1, 0), counting(2, 0), counting(2) }, { { 1, 2 } } },
}

local refusals = {
  { "matmul", A, A, "cannot multiply [2, 3] by [2, 3]: 3 ~= 2" },
  { "matmul", counting(2, 2, 3), counting(3, 3, 2), "[3, 3, 2]" },
  { "matmul", A, B:float(), "float32" },
  { "matmul", inputs.tensor(2), v, "[3]" },
  { "mm", A, v, "[3]" },
  { "bmm", counting(1, 2, 3), counting(2, 3, 2), "[1, 2, 3]" },
  { "dot", v, counting(2), "[2]" },
  { "tensordot", A, B, "[3, 2]" },
  { "linear", A, B, "[3, 2]" },
}

describe("the product", function()
  for i, case in ipairs(products) do
    local name, tensors, expected, extra = table.unpack(case)
    it(("%s gives the sums worked by hand (%d)"):format(name, i), function()
      for _, dtype in ipairs { "float64", "float32", "float16", "bfloat16", "int64", "uint8" } do
        local arguments = {}
        for k, tensor in ipairs(tensors) do
          arguments[k] = tensor:to(dtype)
        end
        arguments[#arguments + 1] = extra
        assert.same(expected, (F[name] or wick[name])(table.unpack(arguments)):totable(), dtype)
      end
    end)
  end

  for i, case in ipairs(refusals) do
    local name, a, b, text = table.unpack(case)
    it(("%s refuses what does not fit (%d)"):format(name, i), function()
      support.assert_fails(function()
        return (F[name] or wick[name])(a, b)
      end, name, text)
    end)
  end

  it("of int64 is exact past 2^53", function()
    local big = inputs.tensor({ (1 << 30) + 1, 1 }, "int64")
    assert.equal((1 << 60) + (1 << 31) + 2, big:dot(big):item())
  end)

  it("needs little stack, in the caller and in the workers", function()
    local code = [[
      local wick = require "wick"
      wick.set_num_threads(3)
      local ones = wick.ones({ 512, 512 }, { backend = "cpu" })
      io.write(ones:matmul(ones):amin():long():item())
    ]]
    assert.same({ "512", 0 }, { support.run_host(code, "ulimit -s 128;") })
  end)

  it("of 16-bit floats is summed in a wider type", function()
    for _, dtype in ipairs { "float16", "bfloat16" } do
      local ones = wick.ones({ 4096 }, { dtype = dtype })
      assert.equal(4096, ones:dot(ones):item())
    end
  end)
end)
