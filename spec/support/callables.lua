-- Finds what a user can call, by walking wick's tables and those of the objects that it gives.

local inputs = require "spec.support.inputs"
local lfs = require "lfs"
local wick = require "wick"

local callables = {}

local function is_public(name)
  return type(name) == "string" and not name:match "^_%a"
end

local function is_callable(value)
  local metatable = debug.getmetatable(value)
  return type(value) == "function" or metatable and rawget(metatable, "__call")
end

local function walk(namespace, prefix, found, is_seen)
  is_seen[namespace] = true
  for _, name in ipairs(inputs.keys(namespace)) do
    local value = namespace[name]
    if is_public(name) and is_callable(value) then
      found[prefix .. name] = value
    elseif is_public(name) and type(value) == "table" and not is_seen[value] then
      walk(value, prefix .. name .. ".", found, is_seen)
    end
  end
end

-- stylua: ignore
local statements = {
  "return a + b", "return a - b", "return a * b", "return a / b", "return a // b", "return a % b",
  "return a ^ b", "return a & b", "return a | b", "return a ~ b", "return a << b", "return a >> b",
  "return -a", "return ~a", "return #a", "return a < b", "return a <= b", "return a == b",
  "return a .. b", "return tostring(a)", "return a.T", "return a.mT", "return a[b]",
  "return a[{ b, c }]", "return a[{ { b, c, d } }]", "a[b] = c", "a[{ b, c }] = d", "a.grad = b",
  "a.requires_grad = b",
}

--- The functions, classes, tensor methods, metamethods and operators, by name.
function callables.all()
  for file in lfs.dir(package.searchpath("wick", package.path):match ".*/") do
    local _ = wick[file:match "^(%a+)%.lua$" or "_VERSION"] -- loads it
  end
  local _, found = wick.optim.lr_scheduler, {}
  walk(wick, "wick.", found, {})
  local metatable = debug.getmetatable(wick.ones(1))
  walk(metatable, "tensor.", found, {})
  local _, members = debug.getupvalue(metatable.__index, 2)
  for name, member in pairs(members) do
    found["tensor:" .. name] = type(member) == "function" and not rawget(wick, name) and member
      or nil
  end
  for _, statement in ipairs(statements) do
    local run = assert(load("local a, b, c, d = ...; " .. statement))
    found[statement] = function(a, ...)
      return wick.is_tensor(a) and run(a, ...)
    end
  end
  return found
end

--- An object's methods and metamethods by name, with those that it inherits.
function callables.methods(object)
  local found, is_seen = {}, {}
  local function add(class)
    if type(class) == "table" and not is_seen[class] then
      is_seen[class] = true
      for name, value in next, class do
        local is_method = is_public(name) and type(value) == "function" and name ~= "__gc"
        found[name] = found[name] or is_method and value or nil
      end
      add(debug.getmetatable(class))
      add(rawget(class, "__index"))
    end
  end
  add(object)
  return found
end

--- The names by which a function takes arguments, which it lists when it is given another.
function callables.option_names(fn, ...)
  local args = table.pack(...)
  args[args.n + 1] = { ["?"] = true }
  local _, problem = pcall(fn, table.unpack(args, 1, args.n + 1))
  local names = {}
  for name in (tostring(problem):match "the names are: ([^)]*)" or ""):gmatch "[^, ]+" do
    table.insert(names, name)
  end
  return names[1] and names or nil
end

return callables
