--- Takes a custom op through the levels of vmap and jvp, and records it at each.

local callback = require "wick.internal.callback"
local check = require "wick.internal.check"
local open_level = require "wick.internal.transforms.level"
local private = require("wick.core").private
local wick = require "wick"

--- One call of an op, on flat lists. After its real outputs come the other tensors that it saves.
--- The lists that `backward` gets and gives may have gaps, and so may the tangents.
---@class wick.internal.Rules
---@field name string
---@field forward fun(inputs: wick.Tensor[]): wick.Tensor[]
---@field backward fun(inputs: table, outputs: table, grads: table, is_wanted: boolean[]): table
---@field jvp fun(inputs: wick.Tensor[], outputs: wick.Tensor[], tangents: table): wick.Tensor[]
---@field facts wick.internal.Facts

--- What is known once `forward` has run.
---@class wick.internal.Facts
---@field n_real integer
---@field saved string A "1" or a "0" for each input and output.

local run

---@param level wick.internal.Level
---@param tensors table
---@param is_mapped boolean[]
---@return table
local function lifted(level, tensors, is_mapped)
  local results = {}
  for i, tensor in pairs(tensors) do
    results[i] = is_mapped[i] and level:lift(tensor) or tensor
  end
  return results
end

--- The op on whole batches. Each rule runs under a level of its own, above any that is open then.
---@param rules wick.internal.Rules
---@param size integer
---@param maps_input boolean[]
---@param maps_output boolean[] Is filled in by `forward`.
---@return wick.internal.Rules
local function on_batches(rules, size, maps_input, maps_output)
  local mapped = { name = rules.name, facts = rules.facts }

  function mapped.forward(inputs)
    local level <close> = open_level(size)
    local outputs = rules.forward(lifted(level, inputs, maps_input))
    for i, output in ipairs(outputs) do
      maps_output[i] = i <= rules.facts.n_real or level:lower(output) ~= nil
      outputs[i] = maps_output[i] and level:batch_of(output) or output
    end
    return outputs
  end

  function mapped.backward(inputs, outputs, grads, is_wanted)
    local level <close> = open_level(size)
    inputs, outputs = lifted(level, inputs, maps_input), lifted(level, outputs, maps_output)
    local results = rules.backward(inputs, outputs, lifted(level, grads, maps_output), is_wanted)
    for i, result in pairs(results) do
      results[i] = maps_input[i] and level:batch_of(result) or level:batch_of(result):sum(1)
    end
    return results
  end

  function mapped.jvp(inputs, outputs, tangents)
    local level <close> = open_level(size)
    inputs, outputs = lifted(level, inputs, maps_input), lifted(level, outputs, maps_output)
    local results = rules.jvp(inputs, outputs, lifted(level, tangents, maps_input))
    for i, result in pairs(results) do
      results[i] = level:batch_of(result)
    end
    return results
  end

  return mapped
end

---@param rules wick.internal.Rules
---@param inputs wick.Tensor[]
---@param level integer
---@param size integer
---@return wick.Tensor[]
local function run_mapped(rules, inputs, level, size)
  local batches, maps_input, maps_output = {}, {}, {}
  for i, input in ipairs(inputs) do
    local batch = private.lower(level, input)
    batches[i], maps_input[i] = batch or input, batch ~= nil
  end
  local outputs = run(on_batches(rules, size, maps_input, maps_output), batches)
  for i, output in ipairs(outputs) do
    outputs[i] = maps_output[i] and private.lift(level, output) or output
  end
  return outputs
end

---@param rules wick.internal.Rules
---@param inputs wick.Tensor[]
---@param level integer
---@return wick.Tensor[]
local function run_with_tangents(rules, inputs, level)
  local values, tangents = {}, {}
  for i, input in ipairs(inputs) do
    local value, tangent = private.lower(level, input)
    if value and not tangent then
      private.identity(input) -- raises the error about a tangent that cannot be known
    end
    values[i], tangents[i] = value or input, tangent
  end
  local outputs = run(rules, values)
  local changes = rules.jvp(values, outputs, tangents)
  for i, output in ipairs(outputs) do
    if output:is_floating_point() then
      outputs[i] = private.lift(level, output, changes[i], rules.name)
    end
  end
  return outputs
end

---@param rules wick.internal.Rules
---@param inputs wick.Tensor[]
---@return wick.Tensor[]
local function run_plain(rules, inputs)
  local outputs = wick.no_grad(rules.forward, inputs)
  for _, output in ipairs(outputs) do
    if private.level_of(output) then
      local message =
        "forward uses a tensor from under vmap that is not an argument; pass it as one"
      check.fail(rules.name, message)
    end
  end
  return outputs
end

---@param rules wick.internal.Rules
---@param n integer The count of inputs.
---@param m integer That of outputs.
---@return function
local function engine_rule(rules, n, m)
  return callback(function(args)
    local function part(first, count)
      return table.move(args, first + 1, first + count, 1, {})
    end
    return rules.backward(part(0, n), part(n, m), part(n + m, m), part(n + 2 * m, n))
  end)
end

---@param rules wick.internal.Rules
---@param inputs wick.Tensor[]
---@return wick.Tensor[] outputs
function run(rules, inputs)
  local level, size, needs_gradient = 0, nil, false
  for _, input in ipairs(inputs) do
    local own_level, own_size = private.level_of(input)
    if own_level and own_level > level then
      level, size = own_level, own_size
    end
    needs_gradient = needs_gradient or input.requires_grad
  end
  local outputs = level == 0 and run_plain(rules, inputs)
    or size and run_mapped(rules, inputs, level, size)
    or run_with_tangents(rules, inputs, level)
  if not needs_gradient or not wick.is_grad_enabled() then
    return outputs
  end
  local rule = engine_rule(rules, #inputs, #outputs)
  return private.record(rules.name, rule, inputs, outputs, rules.facts.saved)
end

return run
