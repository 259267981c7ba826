--- Layers that rearrange their input.

local Module = require "wick.internal.module"
local check = require "wick.internal.check"
local define = require "wick.internal.layers.define"
local wick = require "wick"

---@help wick.nn.Identity
--- Gives back its input. Like PyTorch's, it can be built with the arguments of any other layer.
--- > nn.Identity()(wick.ones(2))
---@class wick.nn.Identity: wick.nn.Module
local Identity = Module:extend "Identity"

---@param input any
---@return any
function Identity.forward(_, input)
  return input
end

---@help wick.nn.Flatten
--- Merges the dimensions from `start_dim` to `end_dim`: by default, all but the batch.
--- > table.unpack(nn.Flatten()(wick.ones(8, 28, 28)).shape)
local Flatten = define.function_layer("Flatten", wick.flatten, {
  { "start_dim", check.integer, default = 2, always_shows = true },
  { "end_dim", check.integer, default = -1, always_shows = true },
})

---@help wick.nn.Unflatten
--- Splits the dimension `dim` into several, of the sizes `unflattened_size`.
--- > table.unpack(nn.Unflatten(2, { 28, 28 })(wick.ones(8, 784)).shape)
local Unflatten = define.function_layer("Unflatten", wick.unflatten, {
  { "dim", check.integer },
  { "unflattened_size", define.one_or_list(check.integer) },
})

---@param where string
---@param sizes any
---@return table<string, integer>
local function copy_of_sizes(where, sizes)
  if sizes ~= nil and not check.is_options(sizes) then
    check.fail(where, "the sizes must be a table by name, not %s", check.describe(sizes))
  end
  local copy = {}
  for name, size in pairs(sizes or {}) do
    check.value(where, ("the size of '%s'"):format(name), check.size, size)
    copy[name] = size
  end
  return copy
end

---@param sizes table<string, integer>
---@return string
local function sizes_text(sizes)
  local parts = {}
  for name, size in pairs(sizes) do
    parts[#parts + 1] = (", %s=%d"):format(name, size)
  end
  table.sort(parts)
  return table.concat(parts)
end

---@help wick.nn.Rearrange
--- `wick.rearrange` as a layer: splits, reorders and merges axes by `pattern`, with the extents in
--- `sizes`.
--- > table.unpack(nn.Rearrange "b c h w -> b (h w) c"(wick.ones(8, 3, 4, 4)).shape)
---@class wick.nn.Rearrange: wick.nn.Module
local Rearrange = Module:extend "Rearrange"

---@param pattern string
---@param sizes? table<string, integer>
function Rearrange:init(pattern, sizes)
  check.value("Rearrange", "pattern", check.string, pattern)
  self.pattern, self.sizes = pattern, copy_of_sizes("Rearrange", sizes)
end

---@param input wick.Tensor|wick.Tensor[]
---@return wick.Tensor
function Rearrange:forward(input)
  return wick.rearrange(input, self.pattern, self.sizes)
end

---@return string
function Rearrange:extra_repr()
  return ("%q%s"):format(self.pattern, sizes_text(self.sizes))
end

---@help wick.nn.Reduce
--- `wick.reduce` as a layer: combines by `reduction` the axes that are not on the right of
--- `pattern`.
--- > table.unpack(nn.Reduce("b c h w -> b c", "mean")(wick.ones(8, 3, 4, 4)).shape)
---@class wick.nn.Reduce: wick.nn.Module
local Reduce = Module:extend "Reduce"

local reduction_name = define.choice("sum", "mean", "min", "max", "prod", "any", "all")

---@param pattern string
---@param reduction string|function
---@param sizes? table<string, integer>
function Reduce:init(pattern, reduction, sizes)
  check.value("Reduce", "pattern", check.string, pattern)
  if type(reduction) ~= "function" then
    check.value("Reduce", "reduction", reduction_name, reduction)
  end
  self.pattern, self.reduction, self.sizes = pattern, reduction, copy_of_sizes("Reduce", sizes)
end

---@param input wick.Tensor|wick.Tensor[]
---@return wick.Tensor
function Reduce:forward(input)
  return wick.reduce(input, self.pattern, self.reduction, self.sizes)
end

---@return string
function Reduce:extra_repr()
  local reduction = type(self.reduction) == "string" and ("%q"):format(self.reduction) or "function"
  return ("%q, %s%s"):format(self.pattern, reduction, sizes_text(self.sizes))
end

return {
  Identity = Identity,
  Flatten = Flatten,
  Unflatten = Unflatten,
  Rearrange = Rearrange,
  Reduce = Reduce,
}
