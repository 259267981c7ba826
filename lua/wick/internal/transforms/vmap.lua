--- wick.vmap: a function of one example, run once on a whole batch.

local check = require "wick.internal.check"
local open_level = require "wick.internal.transforms.level"
local private = require("wick.core").private
local switched = require "wick.internal.switched"
local symbols = require "wick.internal.graph.symbols"
local tree = require "wick.internal.tree"

local dims_kind = check.kind("a dimension, false, or a list of those", function(value)
  return value == false or check.integer.accepts(value) or tree.is_container(value)
end, "integer|false|table")

local params = { { "in_dims", dims_kind, default = 1 }, { "out_dims", dims_kind, default = 1 } }

--- The dimension that `dims` has for a tensor, from the entry for it or for a table around it.
---@param option string
---@param dims any
---@param noun string
---@param path wick.internal.Path
---@param rank integer With the batch.
---@return integer|false
local function dim_for(option, dims, noun, path, rank)
  local dim = tree.at(dims, path)
  if dim == false then
    return false
  end
  local name = tree.path_text(noun, path)
  if not check.integer.accepts(dim) then
    local message = "%s needs a dimension or false for %s, and has %s"
    check.fail("vmap", message, option, name, check.describe(dim))
  elseif dim == 0 then
    check.fail(
      "vmap",
      "%s has 0 for %s: counting starts at 1, and false maps nothing",
      option,
      name
    )
  elseif math.abs(dim) > rank or dim == math.mininteger then
    local message = "%s has %d for %s, whose rank is %d; false leaves it unmapped"
    check.fail("vmap", message, option, dim, name, rank)
  end
  return dim
end

---@param option string
---@param dims any
---@param noun string
---@param count integer
local function check_count(option, dims, noun, count)
  if type(dims) == "table" and #dims > count then
    check.fail("vmap", "%s has %d entries for %d %ss", option, #dims, count, noun)
  end
end

--- The mapped tensors among the arguments, with the batch first.
---@param args table
---@param in_dims any
---@return wick.Tensor[] batches
---@return wick.internal.Path[] paths
local function find_batches(args, in_dims)
  check_count("in_dims", in_dims, "argument", args.n)
  local mapped = {}
  for i = 1, args.n do
    mapped[i] = tree.at(in_dims, { i }) ~= false and args[i] or nil
  end
  local tensors, all_paths = tree.flatten("vmap", mapped)
  local batches, paths = {}, {}
  for i, tensor in ipairs(tensors) do
    local dim = dim_for("in_dims", in_dims, "argument", all_paths[i], tensor.ndim)
    if dim then
      batches[#batches + 1], paths[#paths + 1] = tensor:movedim(dim, 1), all_paths[i]
    end
  end
  return batches, paths
end

---@param batches wick.Tensor[]
---@param paths wick.internal.Path[]
---@return integer
local function common_size(batches, paths)
  if not batches[1] then
    check.fail("vmap", "no argument is a tensor to map over")
  end
  for i = 2, #batches do
    if #batches[i] ~= #batches[1] then
      local first, other =
        tree.path_text("argument", paths[1]), tree.path_text("argument", paths[i])
      check.fail(
        "vmap",
        "%s has %d examples, but %s has %d",
        first,
        #batches[1],
        other,
        #batches[i]
      )
    end
  end
  return #batches[1]
end

---@param level wick.internal.Level
---@param results table
---@param out_dims any
---@return any ...
local function gather(level, results, out_dims)
  check_count("out_dims", out_dims, "result", results.n)
  local outputs, paths = tree.flatten("vmap", results)
  for i, output in ipairs(outputs) do
    local dim = dim_for("out_dims", out_dims, "result", paths[i], output.ndim + 1)
    if dim then
      outputs[i] = dim == 1 and level:batch_of(output) or level:batch_of(output):movedim(1, dim)
    elseif level:lower(output) then
      local name = tree.path_text("result", paths[i])
      check.fail("vmap", "out_dims has false for %s, which differs between the examples", name)
    end
  end
  return table.unpack(tree.rebuild(results, paths, outputs), 1, results.n)
end

---@help wick.vmap
--- Makes `f`, a function of one example, into a function of a batch, which runs each op once.
--- `in_dims` says where each argument has its batch, or false for none, and `out_dims` where each
--- result gets it. `f` cannot draw random numbers or read a mapped value.
--- > local dots = wick.vmap(wick.dot, { in_dims = { 1, false } })
--- > dots(wick.tensor { { 1, 2 }, { 3, 4 } }, wick.tensor { 10, 1 })
---@param f function
---@param ... any
---@return function
return function(f, ...)
  check.value("vmap", "f", check.callable, f)
  local options = check.arguments("vmap", params, ...)
  return private.with_frame(symbols.whole("vmap", function(...)
    local args = table.pack(...)
    local batches, paths = find_batches(args, options.in_dims)
    local level <close> = open_level(common_size(batches, paths))
    local _ <close> = switched(private.switch_mapping, true)
    for i, batch in ipairs(batches) do
      batches[i] = level:lift(batch)
    end
    local results = table.pack(f(table.unpack(tree.rebuild(args, paths, batches), 1, args.n)))
    return gather(level, results, options.out_dims)
  end))
end
