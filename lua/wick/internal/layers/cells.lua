--- One step of each kind of recurrent layer, and the weights and states that it has.

local F = require "wick.nn.functional"
local check = require "wick.internal.check"
local define = require "wick.internal.layers.define"
local tree = require "wick.internal.tree"
local wick = require "wick"

---@class wick.internal.CellWeights
---@field weight_ih wick.Tensor
---@field weight_hh wick.Tensor
---@field bias_ih? wick.Tensor
---@field bias_hh? wick.Tensor
---@field weight_hr? wick.Tensor

--- A step takes the input after its projection by `weight_ih` and `bias_ih`, which a layer makes
--- for a whole sequence at once. The state is `h`, and for an LSTM also `c`.
---@class wick.internal.Cell
---@field gates integer
---@field has_memory? true Whether there is a `c`.
---@field step fun(layer: any, w: wick.internal.CellWeights, x: any, h: any, c: any): any, any

local cells = {}

---@type wick.internal.Cell
cells.RNN = {
  gates = 1,
  step = function(layer, w, x, h)
    return F[layer.nonlinearity](x + F.linear(h, w.weight_hh, w.bias_hh))
  end,
}

---@type wick.internal.Cell
cells.LSTM = {
  gates = 4,
  has_memory = true,
  step = function(_, w, x, h, c)
    local gates = x + F.linear(h, w.weight_hh, w.bias_hh)
    local admit, keep, candidate, emit = table.unpack(gates:chunk(4, -1))
    c = keep:sigmoid() * c + admit:sigmoid() * candidate:tanh()
    h = emit:sigmoid() * c:tanh()
    return w.weight_hr and F.linear(h, w.weight_hr) or h, c
  end,
}

---@type wick.internal.Cell
cells.GRU = {
  gates = 3,
  step = function(_, w, x, h)
    local new, old = x:chunk(3, -1), F.linear(h, w.weight_hh, w.bias_hh):chunk(3, -1)
    local reset, keep = (new[1] + old[1]):sigmoid(), (new[2] + old[2]):sigmoid()
    local candidate = (new[3] + reset * old[3]):tanh()
    return candidate + keep * (h - candidate)
  end,
}

---@param args table A layer, or its arguments.
---@return integer width Of `h`.
function cells.output_width(args)
  return args.proj_size and args.proj_size > 0 and args.proj_size or args.hidden_size
end

local WEIGHT_NAMES = { "weight_ih", "weight_hh", "bias_ih", "bias_hh", "weight_hr" }

--- Gives a layer the parameters of one cell, with a suffix to their names.
---@param layer wick.nn.Module
---@param suffix string
---@param rows integer Over all the gates.
---@param input_size integer
---@param args table
function cells.add_weights(layer, suffix, rows, input_size, args)
  local width = cells.output_width(args)
  local shapes = {
    weight_ih = { rows, input_size },
    weight_hh = { rows, width },
    bias_ih = args.bias and { rows },
    bias_hh = args.bias and { rows },
    weight_hr = width ~= args.hidden_size and { width, args.hidden_size },
  }
  for _, name in ipairs(WEIGHT_NAMES) do
    if shapes[name] then
      layer[name .. suffix] = define.uniform(shapes[name], args.hidden_size, args)
    end
  end
end

---@param layer wick.nn.Module
---@param suffix string
---@return wick.internal.CellWeights
function cells.weights_of(layer, suffix)
  local weights = {}
  for _, name in ipairs(WEIGHT_NAMES) do
    weights[name] = layer[name .. suffix]
  end
  return weights
end

local pair_kind = check.kind("a list of two tensors, { h, c }", function(value)
  return tree.is_container(value)
    and #value == 2
    and wick.is_tensor(value[1])
    and wick.is_tensor(value[2])
end, "wick.Tensor[]")

---@param cell wick.internal.Cell
---@return wick.internal.Param[]
function cells.forward_params(cell)
  local state_kind = cell.has_memory and pair_kind or check.tensor
  return { { "input", check.tensor }, { "hx", state_kind, optional = true } }
end

--- The state that a call starts from: the one given, or zeros.
---@param layer wick.nn.Module
---@param cell wick.internal.Cell
---@param args table The call's.
---@param ... integer? The sizes before the width.
---@return wick.Tensor h
---@return wick.Tensor? c
function cells.first_state(layer, cell, args, ...)
  local leading = { ... }
  local function part(name, given, width)
    local shape = { table.unpack(leading) }
    table.insert(shape, width)
    if not given then
      return wick.zeros(shape, define.placement(args.input))
    end
    define.check_shape(layer, name, given, shape)
    if given.dtype ~= args.input.dtype then
      local message = "%s is %s, but the input is %s; convert one with to()"
      check.fail(layer.__name, message, name, given.dtype, args.input.dtype)
    end
    return given
  end
  if not cell.has_memory then
    return part("hx", args.hx, layer.hidden_size)
  end
  local pair = args.hx or {}
  return part("h", pair[1], cells.output_width(layer)), part("c", pair[2], layer.hidden_size)
end

return cells
