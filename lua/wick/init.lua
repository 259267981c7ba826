--- wick: tensors, automatic differentiation and neural networks.

local core = require "wick.core"
local grad_mode = require "wick.internal.grad_mode"

---@help wick
--- Tensors, automatic differentiation and neural networks, with PyTorch's names and results in
--- Lua's conventions. Dimensions, indices and labels count from 1, and negative ones from the end.
--- Any argument but the first may go by name in a trailing table, and a function whose first
--- argument is a tensor is also a method.
--- > local x = wick.range(1, 6):reshape(2, 3)
--- > x:sum { dim = 2, keepdim = true }
local wick = {}

for name, fn in pairs(core.wick) do
  wick[name] = fn
end

---@help wick._VERSION
--- The name and the version of this release.
--- > wick._VERSION
---@varies
wick._VERSION = "wick " .. core.version
wick.no_grad = grad_mode.no_grad
wick.enable_grad = grad_mode.enable_grad

---@help wick.float32 wick.float64 wick.float16 wick.bfloat16 wick.int64 wick.int32 wick.int16 wick.int8
---@help wick.uint8 wick.bool wick.float wick.double wick.half wick.long wick.int
--- A dtype is a string, such as `"float32"`; these fields hold them under PyTorch's names.
--- > wick.float32, wick.long
---@return wick.DType

-- PyTorch's names for the dtypes. Were they nil, `{ dtype = wick.int64 }` would quietly give floats.
for dtype in ("float32 float64 float16 bfloat16 int64 int32 int16 int8 uint8 bool"):gmatch "%S+" do
  wick[dtype] = dtype
end
wick.float, wick.double, wick.half = "float32", "float64", "float16"
wick.long, wick.int = "int64", "int32"

-- Errors skip the frames of files in this folder, and so name the user's own line.
local folder = debug.getinfo(1, "S").source:gsub("init%.lua$", "")

---@param module string Under wick.internal: a function, or a table of them.
---@param name? string The one in that table.
---@return function
local function loaded_on_use(module, name)
  local fn
  return function(...)
    if not fn then
      local loaded = require("wick.internal." .. module)
      fn = type(loaded) == "table" and loaded[name] or loaded
    end
    return fn(...)
  end
end

core.private.adopt(
  folder,
  loaded_on_use "format",
  loaded_on_use "einops",
  loaded_on_use "graph.build"
)

--- The functions and the tensors' methods that are written in Lua, by their modules.
local functions = {
  backend = { "register_backend" },
  ["files.csv"] = { "read_csv", "write_csv" },
  ["files.formats"] = { "load", "save" },
  ["gradcheck.check"] = { "gradcheck" },
  ["graph.compile"] = { "compile" },
  ["graph.explain"] = { "explain" },
  ["graph.feeds"] = { "placeholder" },
  ["help.print"] = { "help" },
  ["hooks.anomaly"] = { "detect_anomaly" },
  ["measure.dot"] = { "to_dot" },
  ["measure.profile"] = { "profile" },
  ["measure.summary"] = { "summary" },
  ["measure.timeit"] = { "timeit" },
  ["transforms.checkpoint"] = { "checkpoint" },
  ["transforms.custom_op"] = { "custom_op" },
  ["transforms.functional_call"] = { "functional_call" },
  ["transforms.jacobian"] = { "jacobian", "hessian" },
  ["transforms.jvp"] = { "jvp" },
  ["transforms.reverse"] = { "grad", "value_and_grad", "vjp", "hvp" },
  ["transforms.vmap"] = { "vmap" },
}
local methods = {
  ["hooks.gradients"] = { "grad_hook", "register_hook" },
  ["hooks.values"] = { "show", "show_shape", "print", "hook" },
  ["measure.dot"] = { "to_dot" },
}

for module, names in pairs(functions) do
  for _, name in ipairs(names) do
    wick[name] = core.private.with_frame(loaded_on_use(module, name))
  end
end
for module, names in pairs(methods) do
  for _, name in ipairs(names) do
    core.private.add_method(name, core.private.with_frame(loaded_on_use(module, name)))
  end
end

wick.eval = core.private.with_frame(loaded_on_use("graph.eval", "all"))
core.private.add_method("eval", core.private.with_frame(loaded_on_use("graph.eval", "one")))

--- What loads on first use, and from where.
local lazy = {
  autograd = "wick.autograd",
  data = "wick.data",
  distributed = "wick.distributed",
  fit = "wick.fit",
  linalg = "wick.linalg",
  nn = "wick.nn",
  optim = "wick.optim",
  plot = "wick.plot",
  progress = "wick.progress",
  testing = "wick.testing",
}

return setmetatable(wick, {
  __names = function() -- for completion at the prompt
    return lazy
  end,
  __index = function(_, name)
    if lazy[name] then
      wick[name] = require(lazy[name])
      return wick[name]
    elseif core.respellings[name] then
      core.private.raise(core.respellings[name])
    end
  end,
}) --[[@as wick]]
