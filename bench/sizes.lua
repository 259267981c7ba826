-- The sizes of the eleven main workloads, for wick and its peers alike. `irregular` is about as much
-- work as `standard`, in sizes that fill no vector or block; `tenfold` is ten times the work.

---@alias Shape "standard"|"irregular"|"tenfold"

local ORDER = {
  "tiny_op",
  "tiny_einops",
  "tiny_mlp",
  "simulation",
  "chain",
  "softmax",
  "column_sum",
  "rearrange",
  "mlp",
  "cnn",
  "gpt",
}

---@param standard integer[]
---@param irregular integer[]
---@return table<Shape, table>
local function of_tensor(standard, irregular)
  return {
    standard = { shape = standard },
    irregular = { shape = irregular },
    tenfold = { shape = { 10 * standard[1], table.unpack(standard, 2) } },
  }
end

---@param standard table
---@param irregular table
---@return table<Shape, table>
local function of_training(standard, irregular)
  local tenfold = {}
  for key, value in pairs(standard) do
    tenfold[key] = key == "batch" and 10 * value or value
  end
  return { standard = standard, irregular = irregular, tenfold = tenfold }
end

local sizes = {
  tiny_op = of_tensor({ 8 }, { 7 }),
  tiny_einops = of_tensor({ 2, 3, 5, 7 }, { 3, 5, 3, 5 }),
  tiny_mlp = of_training(
    { widths = { 2, 16, 16, 2 }, batch = 32 },
    { widths = { 3, 17, 13, 3 }, batch = 35 }
  ),
  simulation = of_training({ steps = 100, batch = 64 }, { steps = 97, batch = 67 }),
  chain = of_tensor({ 1 << 22 }, { 2039, 2057 }),
  softmax = of_tensor({ 4096, 1024 }, { 4201, 999 }),
  column_sum = of_tensor({ 4096, 1024 }, { 4201, 999 }),
  rearrange = of_tensor({ 64, 256, 256 }, { 67, 251, 249 }),
  matmul = { standard = { side = 8192 }, irregular = { side = 8001 } }, -- for a GPU
  mlp = of_training(
    { widths = { 784, 256, 128, 10 }, batch = 128 },
    { widths = { 787, 261, 131, 11 }, batch = 123 }
  ),
  cnn = of_training(
    { side = 28, channels = { 1, 32, 64 }, hidden = 128, batch = 64 },
    { side = 30, channels = { 3, 27, 61 }, hidden = 123, batch = 63 }
  ),
  gpt = of_training(
    { blocks = 4, heads = 4, width = 128, context = 64, vocabulary = 65, batch = 12 },
    { blocks = 4, heads = 5, width = 135, context = 61, vocabulary = 67, batch = 11 }
  ),
}

return { order = ORDER, of = sizes }
