--- Lists the calls that a function makes, each with copies of its arguments, to be made again.

local Analytic = require "wick.internal.gradcheck.analytic"
local attempt = require "wick.internal.attempt"
local private = require("wick.core").private
local subjects = require "wick.internal.gradcheck.subject"
local tree = require "wick.internal.tree"
local watch = require "wick.internal.watch"
local wick = require "wick"

local where = "gradcheck"
local ALL_FROM_ONE_LINE = 64 -- calls of one op; of a longer loop's, ever fewer are checked
local EXAMPLES = 4

---@class wick.internal.Suspect
---@field name string
---@field site? string
---@field fn function
---@field args table
---@field slots wick.internal.Slot[]
---@field size integer
---@field is_mapped? boolean
---@field is_unrecorded? boolean It had a gradient to pass on, in no_grad.
---@field node? integer Its first result's, unless that is under vmap or jvp.

--- A copy of the values. Under vmap, those of one of a few examples that are spread over the batch.
---@param tensor wick.Tensor
---@param pick integer
---@return wick.Tensor copy
---@return boolean? is_mapped
local function snapshot(tensor, pick)
  tensor = tensor:detach()
  local level, size = private.level_of(tensor)
  if not level then
    return tensor:clone()
  end
  local example = (pick - 1) * (size - 1) // (EXAMPLES - 1) + 1
  return snapshot(private.lower(level, tensor)[example], pick), true
end

---@param call wick.internal.Call
---@param output wick.Tensor
---@param pick integer
---@return wick.internal.Suspect
local function suspect_of(call, output, pick)
  local tensors, paths = tree.flatten(where, call.args)
  local suspect = { name = call.name, site = call.site, fn = call.fn, slots = {} }
  suspect.size = output:numel()
  suspect.node = not private.level_of(output) and private.node_id(output) or nil
  for i, tensor in ipairs(tensors) do
    local copy, is_mapped = snapshot(tensor, pick)
    tensors[i], suspect.size = copy, suspect.size + tensor:numel()
    suspect.is_mapped = suspect.is_mapped or is_mapped
    if tensor.requires_grad or tensor:is_floating_point() and private.level_of(tensor) then
      table.insert(suspect.slots, subjects.input_slot(copy, paths[i]))
    end
  end
  suspect.args = tree.rebuild(call.args, paths, tensors)
  return suspect
end

---@param suspects wick.internal.Suspect[]
---@param call wick.internal.Call
local function note_call(suspects, call)
  local output = tree.flatten(where, call.results)[1]
  if not output or not output:is_floating_point() or not tree.flatten(where, call.args)[1] then
    return
  end
  for pick = 1, EXAMPLES do
    local has_values, suspect = attempt(suspect_of, call, output, pick)
    if not has_values then
      return
    end
    suspect.is_unrecorded = suspect.slots[1] and not wick.is_grad_enabled()
    suspects[#suspects + 1] = suspect
    if not suspect.is_mapped then
      return
    end
  end
end

--- Leaves out the calls that no gradient of the outputs goes through.
---@param suspects wick.internal.Suspect[]
---@param is_behind table<integer, boolean>
---@return wick.internal.Suspect[]
local function on_the_way(suspects, is_behind)
  local kept = {}
  for _, suspect in ipairs(suspects) do
    kept[#kept + 1] = (not suspect.node or is_behind[suspect.node]) and suspect or nil
  end
  return kept
end

---@param subject wick.internal.Subject
---@param start wick.internal.Start
---@param backend? string
---@return wick.internal.Suspect[]
return function(subject, start, backend)
  local suspects, counts, is_inside, takes_gradients = {}, {}, false, false
  local _ <close> = watch.start(function(call)
    takes_gradients = takes_gradients or is_inside and call.name == "grad"
    if not is_inside or call.is_in_place or call.name == "grad" then
      return nil
    end
    local key = call.name .. " " .. tostring(call.site)
    local count = (counts[key] or 0) + 1
    counts[key] = count
    if count > ALL_FROM_ONE_LINE and count & (count - 1) ~= 0 then
      return nil
    end
    return function()
      note_call(suspects, call)
    end
  end)
  local function bind(...)
    local evaluate = subject.bind(...)
    return function()
      is_inside = true
      local outputs, name_of = evaluate()
      is_inside = false
      return outputs, name_of
    end
  end
  local analytic = Analytic.new({ order = 1, slots = subject.slots, bind = bind }, start, backend)
  return takes_gradients and suspects or on_the_way(suspects, analytic:nodes_behind())
end
