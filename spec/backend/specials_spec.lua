-- NaN, infinities, zeros and the ends of the range, in every place of a vector and of a tail.

local gradients = require "spec.support.gradients"
local inputs = require "spec.support.inputs"
local wick = require "wick"

local F = wick.nn.functional
local inf, nan = math.huge, 0 / 0

-- The widest vector, and a row that is long enough to get a call of a kernel to itself.
local WIDTH, ROW = 16, 64

local ends = {
  float32 = { 2 ^ -149, 2 ^ -126, 2 ^ 23 + 1, 2 ^ 24, (2 - 2 ^ -23) * 2 ^ 127 },
  float64 = { 2 ^ -1074, 2 ^ -1022, 2 ^ 52 + 1, 2 ^ 53, (2 - 2 ^ -52) * 2 ^ 1023 },
}

local function specials(dtype)
  local sizes = inputs.tensor({ 0.0, 0.5, 1, 2, 3, inf, nan, table.unpack(ends[dtype]) }, dtype)
  return wick.cat { sizes, -sizes }
end

local function slope_of(f)
  return function(x)
    return gradients.of(f, { x }, wick.ones_like(x))[1]
  end
end

local function gelu_tanh(x)
  return F.gelu(x, { approximate = "tanh" })
end

-- By their number of operands.
local kernels = {
  {
    gelu = F.gelu,
    gelu_tanh = gelu_tanh,
    silu = F.silu,
    ["gelu's slope"] = slope_of(F.gelu),
    ["gelu_tanh's slope"] = slope_of(gelu_tanh),
    ["silu's slope"] = slope_of(F.silu),
    ["relu's slope"] = slope_of(wick.relu),
    ["tanh's slope"] = slope_of(wick.tanh),
    ["sigmoid's slope"] = slope_of(wick.sigmoid),
  },
  {},
  {},
}
for arity, names in ipairs {
  [[abs neg sign ceil floor round trunc exp exp2 expm1 log log2 log10 log1p sqrt rsqrt square
    reciprocal sin cos tan asin acos atan sinh cosh tanh asinh acosh atanh sigmoid relu erf erfc
    lgamma digamma isnan isinf isfinite]],
  [[add sub mul div floor_divide remainder pow atan2 hypot maximum minimum logaddexp xlogy eq ne lt
    le gt ge]],
  "clamp lerp",
} do
  for name in names:gmatch "%S+" do
    kernels[arity][name] = wick[name]
  end
end

local function map(list, f)
  local results = {}
  for i, item in ipairs(list) do
    results[i] = f(item)
  end
  return results
end

--- Vectors that hold every combination of special operands.
local function combinations(dtype, arity)
  local values = arity < 3 and specials(dtype)
    or inputs.tensor({ 0.0, -0.0, 0.25, 1, -2, inf, -inf, nan }, dtype)
  return map(wick.meshgrid { table.unpack({ values, values, values }, 1, arity) }, wick.flatten)
end

--- The elements as bytes, with one pattern for every NaN.
local function bits_of(x)
  return (x.dtype == "bool" and x or x:masked_fill(x:isnan(), nan)):tobytes()
end

--- What is special about a value, or nil for an ordinary one.
local function kind_of(value)
  if type(value) == "boolean" or value == 0 or math.abs(value) == inf then
    return tostring(value)
  end
  return value ~= value and "NaN" or nil
end

-- The next three give their complaints, if they have any.

local function compare_kinds(name, f, operands)
  local expected = f(table.unpack(map(operands, function(x)
    return x:to "reference"
  end))):totable()
  local faults = {}
  for i, got in ipairs(f(table.unpack(operands)):totable()) do
    local want = expected[i]
    local tolerance = 4 * inputs.tolerance[operands[1].dtype]
    local agrees = kind_of(got) == kind_of(want)
      and (kind_of(got) or math.abs(got - want) <= tolerance * math.abs(want))
    if not agrees then
      local given = map(operands, function(x)
        return x:get(i)
      end)
      faults[#faults + 1] = ("%s(%s) is %s, not %s"):format(
        name,
        table.concat(given, ", "),
        got,
        want
      )
    end
  end
  return faults[1] and table.concat(faults, "\n")
end

--- Each combination fills a row of its own, so it meets every place, and a tail of each length.
local function compare_places(name, f, operands)
  local count, alone = #operands[1], f(table.unpack(operands)):unsqueeze(2)
  local rows = map(operands, function(x)
    return x:unsqueeze(2):expand(count, ROW + WIDTH):contiguous()
  end)
  for _, tail in ipairs(#operands == 1 and { 1, 2, 3, 4, 5, 7, 8, 9, 15 } or { 15 }) do
    local results = f(table.unpack(map(rows, function(x)
      return x:narrow(2, 1, ROW + tail)
    end)))
    if bits_of(results) ~= bits_of(alone:expand(results.shape)) then
      return name .. ", with a tail of " .. tail
    end
  end
end

local function compare_neighbours(name, f, operands)
  local ordinary = map(operands, function(x)
    return inputs.random({ (2000 // #x + 1) * #x }, x.dtype, -12, 12)
  end)
  local mixed = {}
  for i, x in ipairs(ordinary) do
    mixed[i] = wick.stack({ x, operands[i]:tile(#x // #operands[i]) }, 2)
  end
  local beside, alone = f(table.unpack(mixed)):select(2, 1), f(table.unpack(ordinary))
  return bits_of(beside) ~= bits_of(alone) and name or nil
end

local function each_kernel(dtype, check)
  local faults = {}
  for arity, by_name in ipairs(kernels) do
    local operands = map(combinations(dtype, arity), function(x)
      return x:to "cpu"
    end)
    for _, name in ipairs(inputs.keys(by_name)) do
      faults[#faults + 1] = check(name, by_name[name], operands)
    end
  end
  assert(#faults == 0, table.concat(faults, "\n"))
end

-- Each takes a matrix, and works along its rows.
-- stylua: ignore
local along_rows = {
  sum = function(x) return x:sum(2) end,
  prod = function(x) return x:prod(2) end,
  amax = function(x) return x:amax(2) end,
  amin = function(x) return x:amin(2) end,
  max = function(x) return (x:max(2)) end,
  sort = function(x) return (x:sort(2)) end,
  cumsum = function(x) return x:cumsum(2) end,
  cumprod = function(x) return x:cumprod(2) end,
  softmax = function(x) return x:softmax(2) end,
  log_softmax = function(x) return x:log_softmax(2) end,
  layer_norm = function(x) return F.layer_norm(x, x:size(2)) end,
  rms_norm = function(x) return F.rms_norm(x, x:size(2)) end,
  ["attention's mask"] = function(x)
    local keys = wick.ones_like(x):tril()
    return F.scaled_dot_product_attention(keys / 4, keys, keys, x:detach())
  end,
}

for _, dtype in ipairs { "float32", "float64" } do
  describe("in " .. dtype .. ",", function()
    before_each(function()
      wick.manual_seed(5)
    end)

    it("pointwise kernels give the reference's special values, and its signs of zero", function()
      each_kernel(dtype, compare_kinds)
    end)

    it("pointwise kernels give the same bits in every place of a vector and a tail", function()
      each_kernel(dtype, compare_places)
    end)

    it("a special value changes no bit of its neighbours' results", function()
      each_kernel(dtype, compare_neighbours)
    end)

    for _, name in ipairs(inputs.keys(along_rows)) do
      it(name .. " and its gradient agree with the reference, wherever one lies", function()
        local f = along_rows[name]
        for _, length in ipairs { 3, WIDTH - 1, 5 * WIDTH - 1 } do
          for _, special in ipairs { nan, inf, -inf } do
            local x = inputs.random({ length, length }, dtype, 0.75, 1.25)
            x:diagonal():fill_(special)
            local weights = inputs.random(f(x).shape, dtype)
            inputs.assert_backends_agree(function(own)
              return f(own), gradients.of(f, { own }, weights:to(own.backend))[1]
            end, { x }, { what = special, tolerance = 50 * inputs.tolerance[dtype] })
          end
        end
      end)
    end
  end)
end
