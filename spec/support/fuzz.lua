-- Calls everything public with arguments drawn at random, most of them wrong. It is meant for a
-- process of its own, and prints each name first, so that a crash shows where it happened.

local wick = require "wick"

local T = wick.tensor

-- Sizes are either tiny or beyond any address space, so that nothing large is really allocated.
-- stylua: ignore
local numbers = {
  0, 1, 1, 2, 2, 3, -1, -1, -2, 17, 0.5, -0.0, 1e300, 0 / 0, math.huge, -math.huge,
  1 << 55, -(1 << 55), math.maxinteger, math.mininteger,
}

local cycle = {}
cycle[1] = cycle

-- stylua: ignore
local others = {
  true, false, "", "float16", "int8", "bool", "reference", "mean", "\0", print, io.stdout,
  coroutine.create(print), cycle, {}, { {} }, { 1 }, { 2, 3 }, { 2, 1 }, { 1, 1 }, { -1, 0 },
  { 0.5 }, { true, false }, { 1 << 55, 1 << 55 }, { math.mininteger }, { "x" }, { [2] = 1 },
  { { 1, 2 }, { 3 } }, { { 1, math.maxinteger, math.maxinteger } }, { {}, { 2, 1 } },
  setmetatable({}, { __index = error, __len = error }), "nuc", "complete", "U",
}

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

local function any_arguments()
  local args = { n = pick { 0, 1, 1, 2, 2, 2, 3, 3, 3, 4, 4, 5 } }
  for i = 1, args.n do
    args[i] = i == 1 and math.random(4) > 1 and any_tensor() or any_value()
  end
  return table.unpack(args, 1, args.n)
end

local methods = [[
  size stride dim is_contiguous contiguous shares_storage item get totable tobytes to double float
  half long int bool copy_ fill_ zero_ uniform_ normal_ backward requires_grad_ retain_grad free
  show_shape print hook grad_hook register_hook
]]

-- stylua: ignore
local statements = {
  "return a + b", "return a - b", "return a * b", "return a / b", "return a // b", "return a % b",
  "return a ^ b", "return a & b", "return a | b", "return a ~ b", "return a << b", "return a >> b",
  "return -a", "return ~a", "return #a", "return a < b", "return a <= b", "return a == b",
  "return a .. b", "return tostring(a)", "return a.T", "return a.mT", "return a[b]",
  "return a[{ b, c }]", "return a[{ { b, c, d } }]", "a[b] = c", "a[{ b, c }] = d", "a.grad = b",
  "a.requires_grad = b",
}

local function public_functions()
  local found, sample = {}, T(1)
  found.load, found.progress = wick.load, wick.progress
  local nn = wick.nn
  local namespaces =
    { wick, wick.autograd, nn, nn.functional, wick.optim, wick.data, wick.linalg, wick.testing }
  for i, namespace in ipairs(namespaces) do
    for name, value in pairs(namespace) do
      if type(value) == "function" or name:match "^%u" then
        found[("%d %s"):format(i, name)] = value
        found[name .. "_"] = sample[name .. "_"]
      end
    end
  end
  found["1 timeit"] = function(fn, samples)
    return wick.timeit(fn, 0, samples == 1 and samples or nil)
  end
  found["1 write_csv"] = function(_, ...) -- any string would do as the name of a file
    return wick.write_csv("/dev/null", ...)
  end
  for name in methods:gmatch "%S+" do
    found[name] = assert(sample[name], name)
  end
  for _, statement in ipairs(statements) do
    local run = assert(load("local a, b, c, d = ...; " .. statement))
    found[statement] = function(a, ...)
      return wick.is_tensor(a) and run(a, ...)
    end
  end
  return found
end

--- Whatever was accepted must also be fit to read and to differentiate.
local function use(result)
  if wick.is_tensor(result) and result:numel() < 1000 then
    result:tobytes()
    return result.requires_grad and result:sum():backward()
  end
end

local ways = {}

function ways.eager(fn, ...)
  return fn(...)
end

function ways.compiled(fn, ...)
  local compiled = wick.compile(fn)
  compiled(...)
  return compiled(...)
end

--- The first argument is fed to a placeholder, some of whose sizes are unknown.
function ways.symbolic(fn, first, ...)
  local shape = first.shape
  for dim, extent in ipairs(shape) do
    shape[dim] = math.random(3) == 1 and -1 or extent
  end
  local symbol = wick.placeholder(shape, { dtype = first.dtype, backend = first.backend })
  return wick.eval(fn(symbol, ...), { [symbol] = first })[1]
end

return function(seed, rounds, way)
  local functions, names = public_functions(), {}
  for name in pairs(functions) do
    names[#names + 1] = name
  end
  table.sort(names)
  math.randomseed(seed)
  local backend, counts = wick.get_default_backend(), { [true] = 0, [false] = 0 }
  for _, name in ipairs(names) do
    print(name)
    io.stdout:flush()
    wick.manual_seed(seed)
    for _ = 1, rounds do
      local _ <close> = wick.enable_grad()
      local ok, result = pcall(ways[way], functions[name], any_arguments())
      counts[ok] = counts[ok] + 1
      pcall(use, result)
    end
    wick.set_default_backend(backend)
    wick.set_default_dtype "float32"
  end
  print(("%d returned, %d raised"):format(counts[true], counts[false]))
end
