--- nn.utils: clipping gradients in place. No value is read, so it works under `wick.compile`.

local check = require "wick.internal.check"
local identify = require("wick.core").private.identify
local members = require "wick.internal.members"
local wick = require "wick"

---@help wick.nn.utils
--- Clipping gradients in place, between `backward` and an optimizer's `step`. It works under
--- `wick.compile` too.
--- > local layer = nn.Linear(3, 2)
--- > layer(wick.ones(3)):sum():backward()
--- > nn.utils.clip_grad_norm_(layer:parameters(), 1)
local utils = {}

---@param where string
---@param parameters any
---@return wick.Tensor[] gradients That of a parameter which is listed twice is there once.
local function gradients_of(where, parameters)
  if wick.is_tensor(parameters) then
    parameters = { parameters }
  elseif members.is_module(parameters) or type(parameters) ~= "table" then
    check.fail(where, "needs a tensor or a list of them, such as model:parameters()")
  end
  check.list(where, "parameters", parameters)
  local gradients, is_seen = {}, {}
  for i, parameter in ipairs(parameters) do
    check.value(where, "parameter " .. i, check.tensor, parameter)
    if not is_seen[identify(parameter)] then
      is_seen[identify(parameter)] = true
      gradients[#gradients + 1] = parameter.grad
    end
  end
  return gradients
end

--- Lets go of the handles, so that zero_grad frees the memory without waiting for the collector.
---@param gradients wick.Tensor[]
local function release(gradients)
  for _, gradient in ipairs(gradients) do
    gradient:free()
  end
end

local order = check.kind("a number above 0, or math.huge", function(value)
  return value == "inf" or type(value) == "number" and value > 0
end, "number")

local norm_params = {
  { "max_norm", check.amount },
  { "norm_type", order, default = 2 },
  { "error_if_nonfinite", check.boolean, default = false },
}

---@help wick.nn.utils.clip_grad_norm_
--- Scales the gradients of `parameters` down together, if their norm of order `norm_type` as one
--- vector is above `max_norm`. It gives that norm as it was. `error_if_nonfinite` reads the norm,
--- and so cannot be compiled.
--- > local x = wick.zeros(2):requires_grad_()
--- > x.grad = wick.tensor { 3, 4 }
--- > nn.utils.clip_grad_norm_({ x }, 1)
--- > x.grad
---@param parameters wick.Tensor|wick.Tensor[]
---@param ... any
---@return wick.Tensor norm
function utils.clip_grad_norm_(parameters, ...)
  local where = "clip_grad_norm_"
  local gradients, args = gradients_of(where, parameters), check.arguments(where, norm_params, ...)
  local _ <close> = wick.no_grad()
  local ord, norms = args.norm_type == "inf" and math.huge or args.norm_type, {}
  for _, gradient in ipairs(gradients) do
    if gradient:numel() > 0 then
      norms[#norms + 1] = wick.linalg.vector_norm(gradient, ord):to(gradients[1].backend)
    end
  end
  local total = #norms > 0 and wick.linalg.vector_norm(wick.stack(norms), ord) or wick.zeros {}
  if args.error_if_nonfinite and not total:isfinite():item() then
    check.fail(where, "the gradients' norm is %s, so they cannot be clipped", total:item())
  end
  local scale = (args.max_norm / (total + 1e-6)):clamp { max = 1 }
  for _, gradient in ipairs(gradients) do
    gradient:mul_(scale:to(gradient.backend))
  end
  release(gradients)
  return total
end

local value_params = { { "clip_value", check.amount } }

---@help wick.nn.utils.clip_grad_value_
--- Clamps each element of the gradients of `parameters` to `[-clip_value, clip_value]`.
--- > local x = wick.zeros(2):requires_grad_()
--- > x.grad = wick.tensor { 0.5, -4 }
--- > nn.utils.clip_grad_value_({ x }, 1)
--- > x.grad
---@param parameters wick.Tensor|wick.Tensor[]
---@param ... any
function utils.clip_grad_value_(parameters, ...)
  local where = "clip_grad_value_"
  local gradients = gradients_of(where, parameters)
  local limit = check.arguments(where, value_params, ...).clip_value
  local _ <close> = wick.no_grad()
  for _, gradient in ipairs(gradients) do
    gradient:clamp_(-limit, limit)
  end
  release(gradients)
end

return utils --[[@as wick.nn.utils]]
