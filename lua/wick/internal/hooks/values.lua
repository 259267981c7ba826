--- Hooks that see a tensor's values. Each gives the tensor back, so gradients go through.

local check = require "wick.internal.check"
local defer = require "wick.internal.graph.defer"
local echo = require "wick.internal.echo"
local list = require "wick.internal.hooks.list"
local private = require("wick.core").private
local symbols = require "wick.internal.graph.symbols"

local values = {}

--- Under vmap, once for each example, as in the loop that it stands for.
---@param tensor wick.Tensor
---@param fn fun(value: wick.Tensor)
local function each_value(tensor, fn)
  local value = tensor:detach()
  local level, size = private.level_of(value)
  if not level then
    defer.call(function(given)
      fn(given[1])
    end, { value })
    return
  end
  each_value(private.lower(level, value), function(batch)
    for i = 1, size do
      fn(batch[i])
    end
  end)
end

--- Prints once, even under vmap.
---@param ... any
local function print_lines(...)
  local lines = table.pack(...)
  defer.call(function()
    for i = 1, lines.n do
      if lines[i] ~= nil then
        print(lines[i])
      end
    end
  end, {})
end

--- In a graph of placeholders, a hook is a node, which runs only if its result is needed.
---@param where string
---@param tensor any
---@param fire fun(tensor: wick.Tensor)
---@return wick.Tensor
local function hooked(where, tensor, fire)
  if not check.tensor.accepts(tensor) then
    check.fail(where, "needs a tensor; a method is called with a colon, as in x:%s()", where)
  elseif private.symbol_of(tensor) then
    return symbols.whole(where, defer.through)(tensor, fire)
  end
  fire(tensor)
  return tensor
end

---@param tensor wick.Tensor
---@return string
local function layout_of(tensor)
  if tensor:is_contiguous() then
    return "contiguous (row-major)"
  elseif tensor.T:is_contiguous() then
    return "transposed (column-major)"
  end
  for dim, stride in ipairs(tensor:stride()) do
    if stride == 0 and tensor:size(dim) > 1 then
      return "broadcast"
    end
  end
  return "strided"
end

---@help wick.Tensor:show
--- Prints `prefix` and then the values, the shape, the strides and the layout, and returns the
--- tensor. Like every hook, it works in compiled functions and graphs, where `print` does not.
--- > local total = wick.tensor { 1, 2 }:show("before the sum"):sum()
---@param tensor wick.Tensor
---@param prefix? any
---@return wick.Tensor
function values.show(tensor, prefix)
  return hooked("show", tensor, function(own)
    echo.printed = own
    each_value(own, function(value)
      local strides = table.concat(value:stride(), ", ")
      print_lines(
        prefix,
        tostring(value),
        ("strides=[%s], layout=%s"):format(strides, layout_of(value))
      )
    end)
  end)
end

---@help wick.Tensor:show_shape
--- Prints `prefix` on a line of its own and then the shape, and returns the tensor.
--- > local flat = wick.zeros(8, 3, 4):flatten(2):show_shape "flat:"
---@param tensor wick.Tensor
---@param prefix? any
---@return wick.Tensor
function values.show_shape(tensor, prefix)
  return hooked("show_shape", tensor, function(own)
    echo.printed = own
    print_lines(prefix, check.shape_text(own))
  end)
end

---@help wick.Tensor:print
--- Prints `label` alone, to show that the program got here, and returns the tensor. For the values,
--- use `show`.
--- > local total = wick.ones(2):print("summing"):sum()
---@param tensor wick.Tensor
---@param label any
---@return wick.Tensor
function values.print(tensor, label)
  if label == nil and check.tensor.accepts(tensor) then
    check.fail("print", "needs a label; for the values, use show() or print(x)")
  end
  return hooked("print", tensor, function()
    print_lines(label)
  end)
end

---@help wick.Tensor:hook
--- Calls `hook` with a copy of the values, and returns the tensor. In a compiled function or a
--- graph, it does so in each run. The hook may be an object with a `call` method.
--- > local f = wick.compile(function(x)
--- >   return x:exp():hook(print):sum()
--- > end)
--- > local total = f(wick.zeros(2))
---@param tensor wick.Tensor
---@param hook function|table
---@return wick.Tensor
function values.hook(tensor, hook)
  local fn = check.tensor.accepts(tensor) and list.as_function("hook", hook)
  return hooked("hook", tensor, function(own)
    each_value(own, function(value)
      assert(fn)(value:clone())
    end)
  end)
end

return values
