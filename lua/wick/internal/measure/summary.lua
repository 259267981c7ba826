--- wick.summary: a model's layers, as one call of it finds them.

local check = require "wick.internal.check"
local guard = require "wick.internal.guard"
local hook_list = require "wick.internal.hooks.list"
local listen = require "wick.internal.measure.events"
local members = require "wick.internal.members"
local text = require "wick.internal.measure.text"
local tree = require "wick.internal.tree"
local wick = require "wick"

---@help wick.LayerSummary
--- One module in a summary. Its figures include those of the modules in it.
--- > local summary = wick.summary(nn.Linear(4, 8), wick.ones(32, 4)).layers[1]
--- > summary.class, table.unpack(summary.shape)
---@class wick.LayerSummary
---@field name string Its name in the model.
---@field class string The name of its class.
---@field depth integer 0 for the model itself.
---@field parameters integer How many numbers they hold.
---@field bytes integer Of its parameters and buffers.
---@field calls integer How often it was called.
---@field shapes integer[][] Of what its first call returned.
---@field shape? integer[] The first of those.
---@field output_bytes integer Over all its calls, as are its FLOPs.
---@field flops integer Its arithmetic.

---@help wick.Summary
--- A model's layers and totals, from `wick.summary`. It prints as a table.
--- > local summary = wick.summary(nn.Linear(4, 8))
--- > summary.parameters, summary.bytes
---@class wick.Summary
---@field layers wick.LayerSummary[] The model itself comes first.
---@field parameters integer How many numbers they hold; a tied weight counts once.
---@field trainable integer How many of those require a gradient.
---@field bytes integer Of the parameters and buffers.
---@field flops integer The arithmetic of one call.
local Summary = { __name = "wick.summary" }

function Summary:__tostring()
  local rows = { { "layer", "output", "parameters", "bytes", "output bytes", "FLOPs" } }
  for _, layer in ipairs(self.layers) do
    local shapes, has_run = {}, layer.calls > 0
    for i, shape in ipairs(layer.shapes) do
      shapes[i] = check.shape_text { shape = shape }
    end
    rows[#rows + 1] = {
      ("  "):rep(layer.depth) .. (layer.depth > 0 and layer.name .. ": " or "") .. layer.class,
      has_run and table.concat(shapes, " ") .. (layer.calls > 1 and (" (%d calls)"):format(
        layer.calls
      ) or "") or "not called",
      text.count(layer.parameters),
      text.bytes(layer.bytes),
      has_run and text.bytes(layer.output_bytes) or "",
      has_run and text.count(layer.flops) or "",
    }
  end
  return text.columns(rows, 2)
    .. ("\n%s parameters, of which %s are trainable"):format(
      text.count(self.parameters),
      text.count(self.trainable)
    )
end

---@param tensors wick.Tensor[]
---@return integer elements
---@return integer bytes
local function size_of(tensors)
  local elements, bytes = 0, 0
  for _, tensor in ipairs(tensors) do
    elements, bytes = elements + tensor:numel(), bytes + tensor:numel() * check.element_size(tensor)
  end
  return elements, bytes
end

---@param member wick.internal.Member
---@return wick.LayerSummary
local function layer_of(member)
  local parameters, bytes = size_of(member.value:parameters())
  return {
    name = member.name,
    class = member.value.__name,
    depth = member.depth,
    parameters = parameters,
    bytes = bytes + select(2, size_of(member.value:buffers())),
    calls = 0,
    shapes = {},
    output_bytes = 0,
    flops = 0,
  }
end

---@param module wick.nn.Module
---@param layer wick.LayerSummary
---@param counter { flops: number }
---@param handles wick.HookHandle[]
local function measure_calls(module, layer, counter, handles)
  local started = {}
  handles[#handles + 1] = module:register_forward_pre_hook(function()
    table.insert(started, counter.flops)
  end)
  handles[#handles + 1] = module:register_forward_hook(function(_, _, ...)
    local outputs, flops = tree.flatten("summary", { ... }), counter.flops - table.remove(started)
    for i, output in ipairs(layer.calls == 0 and outputs or {}) do
      layer.shapes[i] = output.shape
    end
    layer.shape, layer.calls = layer.shapes[1], layer.calls + 1
    layer.output_bytes = layer.output_bytes + select(2, size_of(outputs))
    layer.flops = layer.flops + (started[1] and 0 or math.floor(flops)) -- a recursive call counts once
  end)
end

--- Runs the model on copies of its buffers, and leaves the random generator as it was.
---@param model wick.nn.Module
---@param ... any
local function run_harmlessly(model, ...)
  local _ <close> = wick.no_grad()
  local _ <close> = guard(wick.set_rng_state, wick.get_rng_state())
  local copies = {}
  for name, buffer in model:named_buffers() do
    copies[name] = buffer:clone()
  end
  wick.functional_call(model, copies, ...)
end

---@help wick.summary
--- A report of the parameters and bytes of each layer of `model`. Given inputs, it calls the model
--- once, without changing it, and adds the shapes of the outputs and the FLOPs.
--- > wick.summary(nn.Sequential { nn.Linear(4, 8), nn.ReLU() }, wick.ones(32, 4))
---@param model wick.nn.Module
---@param ... any The inputs.
---@return wick.Summary
return function(model, ...)
  check.value("summary", "the model", members.module_kind, model)
  local layers, handles, counter, trainable = {}, {}, { flops = 0 }, 0
  local _ <close> = hook_list.handle_for_all(handles)
  for _, member in
    ipairs(members.unique(model, function(member)
      return member.kind ~= "buffer"
    end))
  do
    if member.kind == "module" then
      layers[#layers + 1] = layer_of(member)
      measure_calls(member.value, layers[#layers], counter, handles)
    elseif member.kind == "parameter" and member.value.requires_grad then
      trainable = trainable + member.value:numel()
    end
  end
  if select("#", ...) > 0 then
    local _ <close> = listen(function(_, _, _, _, _, flops)
      counter.flops = counter.flops + flops
    end)
    run_harmlessly(model, ...)
  end
  local whole = layers[1]
  local summary = { layers = layers, parameters = whole.parameters, trainable = trainable }
  summary.bytes, summary.flops = whole.bytes, whole.flops
  return setmetatable(summary, Summary)
end
