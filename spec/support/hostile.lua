-- Values drawn at random, most of which are wrong for any argument. They come from `math.random`.

local wick = require "wick"

local T = wick.tensor

-- Sizes are either tiny or beyond any address space, so that nothing large is really allocated.
-- stylua: ignore
local numbers = {
  0, 1, 1, 2, 2, 3, -1, -1, -2, 17, 0.5, -0.0, 1e300, 0 / 0, math.huge, -math.huge,
  1 << 55, -(1 << 55), math.maxinteger, math.mininteger,
}

local cycle, named_cycle, deep, named_deep, doubling, sparse = {}, {}, {}, {}, {}, {}
cycle[1], named_cycle.self = cycle, named_cycle
for _ = 1, 20000 do
  deep, named_deep = { deep }, { inner = named_deep }
end
for _ = 1, 60 do
  doubling = { doubling, doubling }
end
for bit = 40, 0, -1 do
  sparse[1 << bit] = 1 -- its length may be any of these
end

local host = package.preload.host and require "host"
local closed_file = io.tmpfile()
closed_file:close()

local function identity(...)
  return ...
end

-- stylua: ignore
local others = {
  true, false, "", "float16", "int8", "bool", "reference", "mean", "\0", type, io.stdout,
  coroutine.create(print), cycle, {}, { {} }, { 1 }, { 2, 3 }, { 2, 1 }, { 1, 1 }, { -1, 0 },
  { 0.5 }, { true, false }, { 1 << 55, 1 << 55 }, { math.mininteger }, { "x" }, { [2] = 1 },
  { { 1, 2 }, { 3 } }, { { 1, math.maxinteger, math.maxinteger } }, { {}, { 2, 1 } },
  setmetatable({}, { __index = error, __len = error }), "nuc", "complete", "U",
  named_cycle, deep, named_deep, doubling, sparse, closed_file, identity, ("x"):rep(5000), "%s%n",
  "a -> a", "... -> (...)", "x.npz", "x.npy", host and host.userdata() or cycle,
}
for _, size in ipairs(host and { 0, 8, 16, 24 } or {}) do
  table.insert(others, host.userdata(size))
end

-- stylua: ignore
local option_names = {
  "dim", "keepdim", "dtype", "backend", "requires_grad", "correction", "min", "max", "reduction",
  "ignore_index", "descending", "create_graph", "lr", "batch_size", "nonsense", "upper", "left",
  "unitriangular", "adjoint", "hermitian", "atol", "rtol",
}

local function pick(list)
  return list[math.random(#list)]
end

-- stylua: ignore
local dtypes = {
  "float32", "float32", "float64", "float16", "bfloat16", "int64", "int64", "int32", "int16",
  "int8", "uint8", "bool",
}
local shapes = { {}, { 0 }, { 1 }, { 2 }, { 3 }, { 2, 3 }, { 3, 3 }, { 2, 0 }, { 2, 1, 3 } }

-- stylua: ignore
local tensor_makers = {
  function(x) return x.T end,
  function(x) return x:unsqueeze(1):expand(2, table.unpack(x.shape)) end,
  function(x) return x:double():requires_grad_() end,
  function(x) return x:float():requires_grad_() * 2 end,
  function(x) return x:to "reference" end,
  function(x) x:free(); return x end,
  function() return (wick.eye(3) + 1):expand(pick { 0, 1, 3 }, 3, 3):requires_grad_() end,
  function() return T { 0 / 0, math.huge, -math.huge } end,
  function() return T({ math.mininteger, math.maxinteger }, { dtype = "int64" }) end,
  function() return wick.ones(1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 2) end,
  function() return wick.zeros(pick { { 0, 1 << 55 }, { 1 << 55, 0 } }) end,
}

local function any_tensor()
  local x = wick.randint(-1, 3, pick(shapes)):to(pick(dtypes))
  return math.random(2) == 1 and x or pick(tensor_makers)(x)
end

local function any_value()
  local kind = math.random(20)
  if kind <= 6 then
    return any_tensor()
  elseif kind <= 13 then
    return pick(numbers)
  elseif kind <= 17 then
    return pick(others)
  elseif kind == 18 then
    return { any_tensor(), (any_value()) }
  elseif kind == 19 then
    return { [pick(option_names)] = any_value() }
  end
  return nil
end

-- The names are those that the function takes, if they are known.
local function any_arguments(names)
  local args = { n = pick { 0, 1, 1, 2, 2, 2, 3, 3, 3, 4, 4, 5 } }
  for i = 1, args.n do
    args[i] = i == 1 and math.random(4) > 1 and any_tensor() or any_value()
  end
  if names and math.random(4) == 1 then
    args[math.max(args.n, 1)] = { [pick(names)] = any_value() }
  end
  return table.unpack(args, 1, args.n)
end

return {
  pick = pick,
  tensor = any_tensor,
  value = any_value,
  arguments = any_arguments,
}
