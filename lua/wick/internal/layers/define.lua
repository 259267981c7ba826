--- What the layers share: a class from a list of parameters, and the kinds of those.

local Module = require "wick.internal.module"
local check = require "wick.internal.check"
local members = require "wick.internal.members"
local tree = require "wick.internal.tree"
local wick = require "wick"

local define = {}

---@class wick.internal.LayerParam: wick.internal.Param
---@field is_setting? false It only says which tensors to make, and does not become a field.
---@field always_shows? true It is printed without its name, as a required one is.

define.BIAS = { "bias", check.boolean, default = true, is_setting = false }
define.BACKEND = { "backend", check.string, optional = true, is_setting = false }
define.DTYPE = { "dtype", check.string, optional = true, is_setting = false }
define.BATCH_FIRST = { "batch_first", check.boolean, default = false }

--- For a layer whose biases have other names than `bias`.
define.INNER_BIAS = { "bias", check.boolean, default = true, is_setting = false }

local causality = check.kind("true, false, 'upper_left' or 'lower_right'", function(value)
  return type(value) == "boolean" or value == "upper_left" or value == "lower_right"
end, "boolean|'upper_left'|'lower_right'")
define.IS_CAUSAL = { "is_causal", causality, default = false }

define.number = check.kind("a number", function(value)
  return type(value) == "number" and value == value
end, "number")

define.probability = check.kind("a number from 0 to 1", function(value)
  return check.amount.accepts(value) and value <= 1
end, "number")

---@param ... string
---@return wick.internal.Kind
function define.choice(...)
  local words, is_word = { ... }, {}
  for _, word in ipairs(words) do
    is_word[word] = true
  end
  local wanted = ("'%s' or '%s'"):format(table.concat(words, "', '", 1, #words - 1), words[#words])
  return check.kind(wanted, function(value)
    return is_word[value] == true
  end, "'" .. table.concat(words, "'|'") .. "'")
end

--- One value, or a list of them.
---@param kind wick.internal.Kind
---@param length? integer By default any but 0.
---@return wick.internal.Kind
function define.one_or_list(kind, length)
  local wanted = ("%s, or a list of %s"):format(kind.wanted, length or "them")
  return check.kind(wanted, function(value)
    if not tree.is_container(value) then
      return kind.accepts(value)
    end
    local count = 0
    for _ in pairs(value) do
      count = count + 1
      if not kind.accepts(value[count]) then
        return false
      end
    end
    return count == (length or math.max(count, 1))
  end, ("%s|%s[]"):format(kind.type, kind.type))
end

--- A new list of integers: those given, or one repeated.
---@param sizes integer|integer[]
---@param length integer
---@return integer[]
function define.as_list(sizes, length)
  local list = {}
  for i = 1, type(sizes) == "table" and #sizes or length do
    list[i] = math.tointeger(type(sizes) == "table" and sizes[i] or sizes)
  end
  return list
end

--- An option of PyTorch's that wick lacks. It keeps the later ones in their positions.
---@param name string
---@param default any
---@return wick.internal.LayerParam
function define.unsupported(name, default)
  local kind = check.kind(("%s (wick has no other)"):format(default), function(value)
    return value == default
  end, default == false and "false" or ("'%s'"):format(default))
  return { name, kind, default = default, optional = true, is_setting = false }
end

---@param args table|wick.Tensor A layer's arguments, or a tensor to follow.
---@return { dtype: string?, backend: string? }
function define.placement(args)
  return { dtype = args.dtype, backend = args.backend }
end

---@param shape integer[]
---@param value number
---@param args table
---@return wick.Tensor
function define.constant(shape, value, args)
  local ones = wick.ones(shape, define.placement(args))
  return members.new_parameter(ones:fill_(value), true)
end

--- A parameter that is uniform within `1 / sqrt(fan_in)`.
---@param shape integer[]
---@param fan_in number
---@param args table
---@return wick.Tensor
function define.uniform(shape, fan_in, args)
  local bound = fan_in > 0 and 1 / math.sqrt(fan_in) or 0
  return members.new_parameter(wick.uniform(shape, -bound, bound, define.placement(args)), true)
end

--- Refuses an input that is no tensor, or has another number of dimensions.
---@param layer wick.nn.Module
---@param name string
---@param input any
---@param layouts table<integer, string> The names of the dimensions, by their number.
function define.check_rank(layer, name, input, layouts)
  check.value(layer.__name, name, check.tensor, input)
  if not layouts[input.ndim] then
    local wanted = {}
    for rank = 1, 4 do
      wanted[#wanted + 1] = layouts[rank] and "[" .. layouts[rank] .. "]"
    end
    local message = "%s must have shape %s, not %s"
    check.fail(layer.__name, message, name, table.concat(wanted, " or "), check.shape_text(input))
  end
end

--- Refuses a tensor that has none of the given shapes.
---@param layer wick.nn.Module
---@param name string
---@param tensor wick.Tensor
---@param ... integer[]
function define.check_shape(layer, name, tensor, ...)
  local wanted = {}
  for i, shape in ipairs { ... } do
    if check.same_shape(tensor, { shape = shape }) then
      return
    end
    wanted[i] = check.shape_text { shape = shape }
  end
  local message = "%s must have shape %s, not %s"
  check.fail(layer.__name, message, name, table.concat(wanted, " or "), check.shape_text(tensor))
end

---@param layer wick.nn.Module
---@param sequence wick.Tensor
---@return integer dim The one that counts the steps.
function define.time_dim(layer, sequence)
  return layer.batch_first and sequence.ndim == 3 and 2 or 1
end

--- Refuses what is not a sequence of vectors of a width, or a batch of those.
---@param layer wick.nn.Module Its `batch_first` tells the order of the dimensions.
---@param name string
---@param input wick.Tensor
---@param width integer
---@return integer length
---@return integer? batch
function define.check_sequence(layer, name, input, width)
  local shape, time = input.shape, define.time_dim(layer, input)
  if #shape < 2 or #shape > 3 or shape[#shape] ~= width then
    local batched = layer.batch_first and "batch, length" or "length, batch"
    local message = "%s must have shape [length, %d] or [%s, %d], not %s"
    check.fail(layer.__name, message, name, width, batched, width, check.shape_text(input))
  end
  return shape[time], #shape == 3 and shape[3 - time] or nil
end

---@param value any
---@return string
local function setting_text(value)
  if type(value) == "string" then
    return ("%q"):format(value)
  elseif tree.is_container(value) then
    return "{" .. table.concat(value, ", ") .. "}"
  end
  return tostring(value)
end

---@param value any
---@param default any
---@return boolean
local function is_default(value, default)
  for _, item in ipairs(tree.is_container(value) and value or { value }) do
    if item ~= default then
      return false
    end
  end
  return true
end

--- The required settings, and by name those that are not at their defaults.
---@param layer wick.nn.Module
---@param params wick.internal.LayerParam[]
---@return string
local function settings_text(layer, params)
  local parts = {}
  for _, param in ipairs(params) do
    local name, value = param[1], layer[param[1]]
    if param == define.BIAS and not value then
      parts[#parts + 1] = "bias=false"
    elseif param.always_shows or param.default == nil and not param.optional then
      parts[#parts + 1] = setting_text(value)
    elseif param.is_setting ~= false and not is_default(value, param.default) then
      parts[#parts + 1] = name .. "=" .. setting_text(value)
    end
  end
  return table.concat(parts, ", ")
end

--- These kinds take a float such as `width / 2` if it is whole.
local IS_WHOLE = { [check.integer] = true, [check.size] = true, [check.count] = true }

--- A class whose arguments become its fields, and show in its text.
---@param name string
---@param params wick.internal.LayerParam[]
---@param build? fun(layer: any, args: table) Makes the tensors and the inner modules.
---@return any class
function define.layer(name, params, build)
  local class = Module:extend(name)

  ---@param ... any
  function class:init(...)
    local args = check.arguments(name, params, ...)
    for _, param in ipairs(params) do
      if IS_WHOLE[param[2]] and args[param[1]] then
        args[param[1]] = math.tointeger(args[param[1]])
      end
      if param.is_setting ~= false then
        self[param[1]] = args[param[1]]
      end
    end
    if build then
      build(self, args)
    end
  end

  function class:extra_repr()
    return settings_text(self, params)
  end

  return class
end

--- A layer without tensors, whose settings are the further arguments of a function.
---@param name string
---@param fn function
---@param params wick.internal.LayerParam[]
---@param build? fun(layer: any, args: table)
---@return wick.nn.Module
function define.function_layer(name, fn, params, build)
  local class, keys = define.layer(name, params, build), {}
  for _, param in ipairs(params) do
    keys[#keys + 1] = param.is_setting ~= false and param[1] or nil
  end

  local function settings_from(layer, i)
    if keys[i] then
      return layer[keys[i]], settings_from(layer, i + 1)
    end
  end

  ---@param input wick.Tensor
  ---@return wick.Tensor
  function class:forward(input)
    return fn(input, settings_from(self, 1))
  end

  return class
end

return define
