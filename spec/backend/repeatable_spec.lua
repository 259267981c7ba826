-- Separate processes, whose addresses and scheduling differ, must give the same bits.

local process = require "spec.support.process"

-- Trains a model that has most kinds of layer, and then decomposes matrices that are large enough
-- for the pool and for the threads of BLAS.
local PROGRAM = [[
  local nn, F, linalg = wick.nn, wick.nn.functional, wick.linalg
  wick.set_num_threads(%d)
  wick.manual_seed(7)
  local model = nn.Sequential {
    nn.Conv2d(3, 16, 3, { padding = 1 }), nn.BatchNorm2d(16), nn.ReLU(), nn.MaxPool2d(2),
    nn.Flatten(3), nn.TransformerEncoderLayer(64, 4, 96, { batch_first = true }),
    nn.Flatten(), nn.Linear(16 * 64, 10),
  }
  local optimizer = wick.optim.AdamW(model:parameters())
  local function step(x, labels)
    optimizer:zero_grad()
    F.cross_entropy(model(x), labels):backward()
    optimizer:step()
  end
  for _, run in ipairs { step, wick.compile(step) } do
    for _ = 1, 2 do
      run(wick.randn(24, 3, 16, 16), wick.randint(1, 10, { 24 }))
    end
  end
  local a, results = wick.randn(410, 410), model:parameters()
  local square = a:matmul(a.T) + wick.eye(410)
  for _, result in ipairs {
    linalg.inv(a), linalg.cholesky(square), linalg.qr(a), linalg.svdvals(a), linalg.eigh(square),
  } do
    results[#results + 1] = result
  end
  for i, result in ipairs(results) do
    local words = wick.frombytes(result:tobytes(), "int32"):long()
    results[i] = (words * wick.range(1, 2 * #words, 2, { dtype = "int64" })):sum():item()
  end
  return table.concat(results, " ")
]]

describe("one seed and count of threads", function()
  for _, threads in ipairs { 1, 3 } do
    it("give the same bits in every process, on " .. threads, function()
      local code = PROGRAM:format(threads)
      local first = process.evaluate(code, "WICK_BACKEND=cpu")
      assert.equal(first, process.evaluate(code, "WICK_BACKEND=cpu MALLOC_PERTURB_=165"))
    end)
  end
end)
