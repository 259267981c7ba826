--- One call of a custom op: what its rules are given, and what they must give back.

local check = require "wick.internal.check"
local members = require "wick.internal.members"
local private = require("wick.core").private
local tree = require "wick.internal.tree"
local wick = require "wick"

--- The arguments or the results of a call, without their tensors' values.
---@class wick.internal.Signature
---@field noun string
---@field count integer
---@field paths wick.internal.Path[]
---@field tensors { shape: integer[], dtype: string, backend: string, is_float: boolean }[]

--- A rule's arguments after `ctx`: the given gradients or tangents, and zeros for the other floats.
---@param signature wick.internal.Signature
---@param given table
---@return any ...
local function arranged(signature, given)
  local values = {}
  for i, like in ipairs(signature.tensors) do
    values[i] = given[i]
      or like.is_float and wick.zeros(like.shape, { dtype = like.dtype, backend = like.backend })
      or nil
  end
  return table.unpack(tree.rebuild(nil, signature.paths, values), 1, signature.count)
end

--- One use of an op.
---@class wick.internal.CustomCall
---@field spec table The user's.
---@field name string
---@field inputs wick.internal.Signature
---@field outputs wick.internal.Signature
---@field ctx table Without its tensors.
---@field ctx_paths wick.internal.Path[]
---@field slots integer[] Where each of those is, counted through the inputs and then the outputs.
local Call = {}
Call.__index = Call

---@param noun string
---@param count integer
---@param tensors wick.Tensor[]
---@param paths wick.internal.Path[]
---@return wick.internal.Signature
function Call.signature_of(noun, count, tensors, paths)
  local described = {}
  for i, t in ipairs(tensors) do
    described[i] =
      { shape = t.shape, dtype = t.dtype, backend = t.backend, is_float = t:is_floating_point() }
  end
  return { noun = noun, count = count, paths = paths, tensors = described }
end

--- A rule may leave out its last results where those could only be nil.
---@param rule string
---@param signature wick.internal.Signature
---@param returned table
function Call:check_count(rule, signature, returned)
  local least, count = 0, returned.n
  for i, like in ipairs(signature.tensors) do
    least = like.is_float and signature.paths[i][1] or least
  end
  while count > signature.count and returned[count] == nil do
    count = count - 1
  end
  if count < least or count > signature.count then
    local message = "%s must return one value for each %s, %d in all, but returned %d"
    check.fail(self.name, message, rule, signature.noun, signature.count, count)
  end
end

--- As in PyTorch, the gradient of an input that the op broadcast may still have an output's shape.
---@param value wick.Tensor
---@param shape integer[]
---@return wick.Tensor? summed
function Call:unbroadcast(value, shape)
  local is_like_output = false
  for _, like in ipairs(self.outputs.tensors) do
    is_like_output = is_like_output or check.same_shape(value, like)
  end
  local added = value.ndim - #shape
  if not is_like_output or added < 0 then
    return nil
  end
  for dim, extent in ipairs(value.shape) do
    local own = shape[dim - added] or 1
    if own ~= extent and own ~= 1 then
      return nil
    end
    value = own == extent and value or value:sum(dim, true)
  end
  return value:reshape(shape)
end

--- What a rule returned, as a list with gaps that has each in its tensor's shape and dtype.
---@param rule "backward"|"jvp"
---@param signature wick.internal.Signature
---@param returned table
---@return table
function Call:read_returned(rule, signature, returned)
  self:check_count(rule, signature, returned)
  local found = {}
  for i, like in ipairs(signature.tensors) do
    local value, is_at_end = tree.at(returned, signature.paths[i])
    if like.is_float and value ~= nil then
      local is_tensor = is_at_end and wick.is_tensor(value)
      local fitted = is_tensor and check.same_shape(value, like) and value
        or is_tensor and rule == "backward" and self:unbroadcast(value, like.shape)
      if not fitted then
        local given = is_tensor and "shape " .. check.shape_text(value) or check.describe(value)
        local name = tree.path_text(signature.noun, signature.paths[i])
        local message = "%s returned %s for %s, which is a tensor of shape %s"
        check.fail(self.name, message, rule, given, name, check.shape_text(like))
      end
      found[i] = (fitted --[[@as wick.Tensor]]):to(like.dtype)
    end
  end
  return found
end

---@param value any
---@return boolean
local function is_not_module(value)
  return type(value) == "table" and not members.is_module(value)
end

--- Takes the tensors out of `ctx`. Those that are neither inputs nor outputs join the outputs.
---@param ctx table
---@param inputs wick.Tensor[]
---@param outputs wick.Tensor[]
---@return string saved
function Call:take_saved(ctx, inputs, outputs)
  local slot_of, marks = {}, {}
  for slot = #inputs + #outputs, 1, -1 do
    slot_of[private.identify(inputs[slot] or outputs[slot - #inputs]) or slot] = slot
    marks[slot] = "0"
  end
  local saved
  saved, self.ctx_paths = tree.flatten(self.name, ctx, is_not_module)
  self.slots = {}
  for i, tensor in ipairs(saved) do
    local key = private.identify(tensor) or tensor
    if not slot_of[key] then
      outputs[#outputs + 1] = tensor
      slot_of[key] = #inputs + #outputs
    end
    self.slots[i], marks[slot_of[key]] = slot_of[key], "1"
  end
  self.ctx = tree.rebuild(ctx, self.ctx_paths, {})
  return table.concat(marks)
end

---@param inputs table
---@param outputs table
---@return table ctx
function Call:restore_ctx(inputs, outputs)
  local n_inputs, saved = #self.inputs.tensors, {}
  for i, slot in ipairs(self.slots) do
    saved[i] = slot <= n_inputs and inputs[slot] or outputs[slot - n_inputs]
  end
  return tree.rebuild(self.ctx, self.ctx_paths, saved)
end

---@param rule "backward"|"jvp"
---@return function
function Call:rule(rule)
  if not self.spec[rule] then
    local needed_by = rule == "jvp" and "forward mode" or "reverse mode"
    check.fail(self.name, "has no %s rule, which %s needs", rule, needed_by)
  end
  return self.spec[rule]
end

---@param inputs table
---@param outputs table
---@param grads table
---@param is_wanted boolean[]
---@return table
function Call:backward(inputs, outputs, grads, is_wanted)
  for i in pairs(grads) do
    if i > #self.outputs.tensors then
      local message = "a second derivative cannot go through a tensor in ctx that is neither an "
        .. "input nor an output; compute it from those in the rule"
      check.fail(self.name, message)
    end
  end
  local ctx = self:restore_ctx(inputs, outputs)
  ctx.needs_input_grad = tree.rebuild(nil, self.inputs.paths, is_wanted)
  local returned = table.pack(self:rule "backward"(ctx, arranged(self.outputs, grads)))
  return self:read_returned("backward", self.inputs, returned)
end

---@param inputs wick.Tensor[]
---@param outputs wick.Tensor[]
---@param tangents table
---@return table
function Call:jvp(inputs, outputs, tangents)
  local ctx, copies = self:restore_ctx(inputs, outputs), {}
  for i, tangent in pairs(tangents) do
    copies[i] = tangent:clone() -- the rule may write to it
  end
  local returned = table.pack(self:rule "jvp"(ctx, arranged(self.inputs, copies)))
  local changes = self:read_returned("jvp", self.outputs, returned)
  for i, like in ipairs(self.outputs.tensors) do
    changes[i] = changes[i] or like.is_float and wick.zeros_like(outputs[i]) or nil
  end
  return changes
end

return Call
