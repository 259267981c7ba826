--- wick.register_backend: a backend whose kernels are Lua functions.

local callback = require "wick.internal.callback"
local check = require "wick.internal.check"
local private = require("wick.core").private
local wick = require "wick"

local where = "register_backend"
local signatures = private.kernel_signatures()

---@param bits integer
---@return integer[]
local function dims_of(bits)
  local dims = {}
  for dim = 1, 32 do
    dims[#dims + 1] = bits >> (dim - 1) & 1 == 1 and dim or nil
  end
  return dims
end

---@param backend string
---@param op string
---@param kernel function
---@return function
local function for_engine(backend, op, kernel)
  return callback(function(args)
    if signatures[op].takes_dims then
      args[2] = dims_of(args[2])
    end
    local result = kernel(table.unpack(args))
    if not wick.is_tensor(result) then
      check.fail(
        op,
        "the kernel of '%s' must return a tensor, not %s",
        backend,
        check.describe(result)
      )
    end
    return { result }
  end)
end

---@param op any
local function refuse_op(op)
  local names = {}
  for name in pairs(signatures) do
    names[#names + 1] = name
  end
  table.sort(names)
  local nearest = names[1]
  for _, name in ipairs(names) do
    nearest = private.nearest(tostring(op), nearest, name)
  end
  local message = "no kernel is named '%s'; did you mean '%s'? (other ops are made of these: %s)"
  check.fail(where, message, op, nearest, table.concat(names, ", "))
end

local name_kind = check.kind("a word of letters, digits, _ and - that is no dtype", function(name)
  return type(name) == "string"
    and #name <= 40
    and name:match "^[%w_.-]+$" ~= nil
    and not pcall(wick.zeros, 0, { dtype = name })
end)

local params = {
  { "base", check.string, default = "cpu" },
  { "kernels", check.table, default = {} },
}

---@help wick.register_backend
--- Defines the backend `name`, which has the kernels of `base` but for the Lua functions in
--- `kernels`, by op. Each gets and returns tensors of the base. Registering a name again replaces
--- its kernels.
--- > wick.register_backend("mine", { kernels = { tanh = wick.sin } })
--- > wick.ones(2):to("mine"):tanh()
---@param name string
---@param ... any
return function(name, ...)
  check.value(where, "name", name_kind, name)
  local options, kernels = check.arguments(where, params, ...), {}
  for op, kernel in pairs(options.kernels) do
    if not signatures[op] then
      refuse_op(op)
    end
    check.value(where, "the kernel for " .. op, check.callable, kernel)
    kernels[signatures[op].id] = for_engine(name, op, kernel)
  end
  private.register_backend(name, options.base, kernels)
end
