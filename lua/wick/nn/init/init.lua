--- nn.init: initial values. Each function fills a tensor in place, unrecorded, and returns it.
---
--- The file has a folder of its own because Lua would take nn/init.lua for wick.nn.

local check = require "wick.internal.check"
local wick = require "wick"

---@help wick.nn.init
--- Initial values. Each function fills a tensor in place, unrecorded, and returns it.
--- > nn.init.zeros_(nn.Linear(3, 2).weight):sum():item()
local init = {}

local finite = check.kind("a finite number", function(value)
  return type(value) == "number" and math.abs(value) < math.huge
end, "number")

local bound = check.kind("a number", function(value)
  return type(value) == "number" and value == value
end, "number")

local scalar = check.kind("a number", function(value)
  return type(value) == "number" or type(value) == "boolean"
end, "number")

local fan_mode = check.kind("'fan_in' or 'fan_out'", function(value)
  return value == "fan_in" or value == "fan_out"
end, "'fan_in'|'fan_out'")

local GAINS = { linear = 1, sigmoid = 1, tanh = 5 / 3, relu = math.sqrt(2), selu = 3 / 4 }

local nonlinearity = check.kind(
  "'linear', a convolution such as 'conv2d', 'sigmoid', 'tanh', 'relu', 'leaky_relu' or 'selu'",
  function(value)
    return GAINS[value] ~= nil
      or value == "leaky_relu"
      or type(value) == "string" and value:gsub("_transpose", "", 1):match "^conv[123]d$" ~= nil
  end,
  "string"
)

local gain_params = { { "nonlinearity", nonlinearity }, { "param", finite, default = 0.01 } }

---@help wick.nn.init.calculate_gain
--- The factor on a weight's deviation that makes up for a `nonlinearity`: `"linear"`, a convolution
--- such as `"conv2d"`, `"sigmoid"`, `"tanh"`, `"relu"`, `"selu"`, or `"leaky_relu"` with the
--- negative slope `param`.
--- > nn.init.calculate_gain "selu"
---@param ... any
---@return number
function init.calculate_gain(...)
  local args = check.arguments("calculate_gain", gain_params, ...)
  if args.nonlinearity == "leaky_relu" then
    return math.sqrt(2 / (1 + args.param ^ 2))
  end
  return GAINS[args.nonlinearity] or 1
end

---@class wick.internal.Initializer
---@field [integer] wick.internal.Param
---@field any_dtype? boolean
---@field needs_matrix? boolean
---@field values fun(tensor: wick.Tensor, args: table): wick.Tensor|number

---@param name string
---@param initializer wick.internal.Initializer
---@return fun(tensor: wick.Tensor, ...: any): wick.Tensor
local function define(name, initializer)
  ---@param tensor wick.Tensor
  ---@param ... any
  ---@return wick.Tensor
  return function(tensor, ...)
    check.value(name, "the first argument", check.tensor, tensor)
    local args = check.arguments(name, initializer, ...)
    if not initializer.any_dtype and not tensor:is_floating_point() then
      check.fail(name, "needs a float tensor, not one of %s", tensor.dtype)
    elseif initializer.needs_matrix and tensor.ndim < 2 then
      check.fail(name, "needs a weight of 2 or more dimensions, not %s", check.shape_text(tensor))
    end
    local _ <close> = wick.no_grad()
    if tensor:numel() > 0 then
      tensor:copy_(initializer.values(tensor, args))
    end
    return tensor
  end
end

---@param tensor wick.Tensor
---@param dtype? wick.DType By default the tensor's.
---@return table options
local function like(tensor, dtype)
  return { dtype = dtype or tensor.dtype, backend = tensor.backend }
end

---@help wick.nn.init.constant_
--- Fills `tensor` with `val`.
--- > nn.init.constant_(wick.empty(3), 0.5)
init.constant_ = define("constant_", {
  { "val", scalar },
  any_dtype = true,
  values = function(_, args)
    return args.val
  end,
})

---@help wick.nn.init.zeros_
--- Fills `tensor` with 0.
--- > nn.init.zeros_(wick.empty(3))

---@help wick.nn.init.ones_
--- Fills `tensor` with 1.
--- > nn.init.ones_(wick.empty(3))

for name, value in pairs { zeros_ = 0, ones_ = 1 } do
  init[name] = define(name, {
    any_dtype = true,
    values = function()
      return value
    end,
  })
end

---@help wick.nn.init.eye_
--- Makes the matrix `tensor` the identity, as far as its shape allows.
--- > nn.init.eye_(wick.empty(2, 3))
init.eye_ = define("eye_", {
  any_dtype = true,
  values = function(tensor)
    if tensor.ndim ~= 2 then
      check.fail("eye_", "needs a matrix, not %s", check.shape_text(tensor))
    end
    return wick.eye(tensor:size(1), tensor:size(2), like(tensor))
  end,
})

---@param where string
---@param args { a: number, b: number }
local function check_interval(where, args)
  if args.a > args.b then
    check.fail(where, "a must not be above b, but %s > %s", args.a, args.b)
  end
end

---@help wick.nn.init.uniform_
--- Fills `tensor` with uniform numbers between `a` and `b`.
--- > nn.init.uniform_(wick.empty(3), -0.1, 0.1)
init.uniform_ = define("uniform_", {
  { "a", finite, default = 0 },
  { "b", finite, default = 1 },
  values = function(tensor, args)
    check_interval("uniform_", args)
    return wick.uniform(tensor.shape, args.a, args.b, like(tensor))
  end,
})

---@help wick.nn.init.normal_
--- Fills `tensor` with normal numbers of `mean` and the standard deviation `std`.
--- > nn.init.normal_(wick.empty(3), { mean = 1, std = 0.5 })
init.normal_ = define("normal_", {
  { "mean", finite, default = 0 },
  { "std", check.amount, default = 1 },
  values = function(tensor, args)
    return wick.normal(tensor.shape, args.mean, args.std, like(tensor))
  end,
})

local positive = check.kind("a number above 0", function(value)
  return finite.accepts(value) and value > 0
end, "number")

--- Those of `count` proposals that are accepted as standard normal values in `[low, high]`.
---@param low number
---@param high number
---@param count integer
---@param options table
---@return wick.Tensor
local function accepted_between(low, high, count, options)
  if low <= -1 and high >= 1 then
    local drawn = wick.randn({ count }, options)
    return drawn[drawn:ge(low) & drawn:le(high)]
  end
  local peak = math.min(math.max(0, low), high)
  local reach = math.sqrt(peak ^ 2 + 40) -- where the density is e^-20 of that at the peak
  local drawn = wick.uniform({ count }, math.max(low, -reach), math.min(high, reach), options)
  return drawn[wick.rand({ count }, options):le(((peak ^ 2 - drawn * drawn) / 2):exp())]
end

---@help wick.nn.init.trunc_normal_
--- As `normal_`, but every value lies between `a` and `b`, which are not scaled by `std`.
--- > nn.init.trunc_normal_(wick.empty(100), { a = -1, b = 1 }):abs():le(1):all()
init.trunc_normal_ = define("trunc_normal_", {
  { "mean", finite, default = 0 },
  { "std", positive, default = 1 },
  { "a", bound, default = -2 },
  { "b", bound, default = 2 },
  values = function(tensor, args)
    check_interval("trunc_normal_", args)
    local low, high = (args.a - args.mean) / args.std, (args.b - args.mean) / args.std
    if math.max(low, -high) > 1000 then
      check.fail("trunc_normal_", "[a, b] is over 1000 deviations from the mean")
    end
    local parts, missing = {}, tensor:numel()
    while missing > 0 do
      parts[#parts + 1] = accepted_between(low, high, missing, like(tensor, "float64"))
      missing = missing - #parts[#parts]
    end
    return (wick.cat(parts) * args.std + args.mean):clamp(args.a, args.b):reshape(tensor.shape)
  end,
})

--- How many inputs reach an output of a weight, and how many outputs an input reaches.
---@param weight wick.Tensor
---@return { fan_in: integer, fan_out: integer }
local function fans_of(weight)
  return { fan_in = weight:numel() // weight:size(1), fan_out = weight:numel() // weight:size(2) }
end

--- Draws around 0, with a given deviation.
---@type table<string, fun(tensor: wick.Tensor, std: number): wick.Tensor>
local distributions = {
  uniform_ = function(tensor, std)
    return wick.uniform(tensor.shape, -math.sqrt(3) * std, math.sqrt(3) * std, like(tensor))
  end,
  normal_ = function(tensor, std)
    return wick.normal(tensor.shape, 0, std, like(tensor))
  end,
}

---@help wick.nn.init.xavier_uniform_
--- Fills the weight `tensor` with uniform numbers whose deviation is `gain * sqrt(2 / (fan_in +
--- fan_out))`, which suits `tanh` and `sigmoid`.
--- > nn.init.xavier_uniform_(wick.empty(2, 3))

---@help wick.nn.init.xavier_normal_
--- As `xavier_uniform_`, with normal numbers.
--- > nn.init.xavier_normal_(wick.empty(2, 3))

---@help wick.nn.init.kaiming_uniform_
--- Fills the weight `tensor` with uniform numbers whose deviation is `calculate_gain(nonlinearity,
--- a) / sqrt(fan)`, which suits `relu`. `mode` says whether the fan counts the inputs or the
--- outputs.
--- > nn.init.kaiming_uniform_(wick.empty(2, 3), { nonlinearity = "relu" })

---@help wick.nn.init.kaiming_normal_
--- As `kaiming_uniform_`, with normal numbers.
--- > nn.init.kaiming_normal_(wick.empty(2, 3), { nonlinearity = "relu" })

for suffix, draw in pairs(distributions) do
  init["xavier_" .. suffix] = define("xavier_" .. suffix, {
    { "gain", check.amount, default = 1 },
    needs_matrix = true,
    values = function(weight, args)
      local fans = fans_of(weight)
      return draw(weight, args.gain * math.sqrt(2 / (fans.fan_in + fans.fan_out)))
    end,
  })

  init["kaiming_" .. suffix] = define("kaiming_" .. suffix, {
    { "a", finite, default = 0 },
    { "mode", fan_mode, default = "fan_in" },
    { "nonlinearity", nonlinearity, default = "leaky_relu" },
    needs_matrix = true,
    values = function(weight, args)
      local gain = init.calculate_gain(args.nonlinearity, args.a)
      return draw(weight, gain / math.sqrt(fans_of(weight)[args.mode]))
    end,
  })
end

---@help wick.nn.init.orthogonal_
--- Gives `tensor` random orthonormal rows or columns, whichever are fewer, times `gain`. The later
--- dimensions count as one.
--- > local weight = nn.init.orthogonal_(wick.empty(2, 5))
--- > weight:matmul(weight.T):allclose(wick.eye(2), { atol = 1e-5 })
init.orthogonal_ = define("orthogonal_", {
  { "gain", finite, default = 1 },
  needs_matrix = true,
  values = function(weight, args)
    local rows, columns = weight:size(1), fans_of(weight).fan_in
    local options = like(weight, weight.dtype == "float64" and "float64" or "float32")
    local tall = wick.randn({ math.max(rows, columns), math.min(rows, columns) }, options)
    local q, r = wick.linalg.qr(tall)
    q = q * (r:diagonal():sign() * args.gain) -- or the draw would lean to QR's choice of signs
    return (rows < columns and q.T or q):reshape(weight.shape)
  end,
})

return init --[[@as wick.nn.init]]
