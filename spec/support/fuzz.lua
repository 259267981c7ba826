-- Calls everything public with arguments drawn at random, most of them wrong. It is meant for a
-- process of its own, and prints each name first, so that a crash shows where it happened.

local callables = require "spec.support.callables"
local hostile = require "spec.support.hostile"
local inputs = require "spec.support.inputs"
local lfs = require "lfs"
local valid_calls = require "spec.support.valid_calls"
local wick = require "wick"

-- Of Lua's instructions. A call that is asked for 2^55 layers or epochs is stopped, as by a user.
local PATIENCE = 2000000

local counts = { returned = 0, raised = 0, stopped = 0 }

local function stop()
  counts.stopped = counts.stopped + 1
  print "stopped"
  error "stopped"
end

--- Whatever was accepted must also be fit to read and to differentiate.
local function use(result)
  if wick.is_tensor(result) and result:numel() < 1000 then
    result:tobytes()
    return result.requires_grad and result:sum():backward()
  elseif type(result) == "function" then
    return result(hostile.arguments())
  end
end

local function try(fn, ...)
  local _ <close> = wick.enable_grad()
  debug.sethook(stop, "", PATIENCE)
  local ok, result = pcall(fn, ...)
  pcall(use, result)
  pcall(wick.synchronize) -- a GPU reports a bad index late
  debug.sethook()
  local outcome = ok and "returned" or "raised"
  counts[outcome] = counts[outcome] + 1
  return ok and result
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

local backend = wick.get_default_backend()

--- Each name has draws of its own, so that a new function changes the calls of no other.
local function announce(name, seed)
  print(name)
  io.stdout:flush()
  for _, byte in ipairs { name:byte(1, -1) } do
    seed = seed * 31 + byte
  end
  math.randomseed(seed)
  wick.manual_seed(seed & 0xffff)
  wick.set_default_backend(backend)
  wick.set_default_dtype "float32"
  wick.set_num_threads(2)
end

local function call_at_random(way, seed, rounds)
  local functions = callables.all()
  for _, name in ipairs(inputs.keys(functions)) do
    announce(name, seed)
    local names = callables.option_names(functions[name], wick.ones(1))
    for _ = 1, rounds do
      try(way, functions[name], hostile.arguments(names))
    end
  end
end

--- The arguments with one of them, or of their items, made wrong, or with a wrong option.
local function spoiled(names, ...)
  local args = table.pack(...)
  local at = math.random(args.n + 1)
  if at > args.n then
    args.n, args[at] = at, names and { [hostile.pick(names)] = hostile.value() } or hostile.value()
  elseif type(args[at]) == "table" and not getmetatable(args[at]) and next(args[at]) then
    local copy = {}
    for key, item in pairs(args[at]) do
      copy[key] = item
    end
    local key = names and not copy[1] and hostile.pick(names) or hostile.pick(inputs.keys(copy))
    copy[key] = hostile.value()
    args[at] = math.random(2) == 1 and copy or hostile.value()
  else
    args[at] = hostile.value()
  end
  return table.unpack(args, 1, args.n)
end

local function call_methods(call, rounds)
  local methods = callables.methods(call.fn(call.arguments()))
  for _, name in ipairs(inputs.keys(methods)) do
    local object = call.fn(call.arguments())
    for _ = 1, rounds do
      try(methods[name], math.random(8) > 1 and object or hostile.value(), hostile.arguments())
    end
    try(call.use, object)
  end
end

--- Right calls get past the first checks, which few random ones do.
local function spoil_valid_calls(seed, rounds)
  for _, call in ipairs(valid_calls) do
    announce(call.name, seed)
    local names = callables.option_names(call.fn, call.arguments())
    for _ = 1, rounds do
      local result = try(call.fn, spoiled(names, call.arguments()))
      if result and call.use then
        try(call.use, result)
      end
    end
    if call.use then
      call.use(call.fn(call.arguments()))
      call_methods(call, rounds // 8)
    end
  end
end

--- Any string may be taken for the name of a file, so it works in a folder that it is given.
return function(seed, rounds, way, folder)
  package.path = ("%s/lua/?.lua;%s/lua/?/init.lua;%s"):format(
    lfs.currentdir(),
    lfs.currentdir(),
    package.path
  )
  assert(lfs.chdir(folder))
  if way == "spoiled" then
    spoil_valid_calls(seed, rounds)
  else
    call_at_random(ways[way], seed, rounds)
  end
  print(
    ("%d returned, %d raised, %d stopped"):format(counts.returned, counts.raised, counts.stopped)
  )
end
