--- Takes the replicas' gradients out of each backward pass, as src/autodiff/claims.h describes, and
--- has a round exchange them. Handles on gradients are closed at once: left to the collector, they
--- would bring on a full collection every few steps.

local Round = require "wick.internal.distributed.round"
local callback = require "wick.internal.callback"
local check = require "wick.internal.check"
local defer = require "wick.internal.graph.defer"
local layout_of = require "wick.internal.distributed.layout"
local private = require("wick.core").private
local replicas = require "wick.internal.distributed.replicas"
local tracing = require "wick.internal.graph.tracing"
local wick = require "wick"

--- A backward pass that reaches a replica. Under compile, its plan keeps it.
---@class wick.internal.ClaimedPass
---@field parts wick.internal.Part[]
---@field places table<integer, { part: wick.internal.Part, slot: wick.internal.Slot }[]> By leaf.
---@field round wick.internal.Round While it runs.

---@type { pass: wick.internal.ClaimedPass? }
local current = {}

---@return wick.internal.ClaimedPass
local function current_pass()
  if not current.pass then
    check.fail("backward", "a hook or a rule has started another pass through a DataParallel model")
  end
  return assert(current.pass)
end

---@param replica wick.internal.Replica
---@param is_in_pass table<integer, boolean> By leaf.
---@return wick.internal.Part? part Nil if the pass does not reach the replica.
local function part_for(replica, is_in_pass)
  local layout, is_used, is_reached = layout_of(replica), {}, false
  for i, slot in ipairs(layout.slots) do
    is_used[i] = is_in_pass[private.node_id(slot.parameter)] or false
    is_reached = is_reached or is_used[i]
  end
  if not is_reached then
    return nil
  end
  for i, slot in ipairs(layout.slots) do
    is_used[i] = is_used[i] or slot.parameter.grad ~= nil
    if not is_used[i] and tracing.current then
      private.abandon_trace "DataParallel has an unused parameter, which another rank may use"
    end
  end
  tracing.depend_on(replica, "is_sent")
  return { replica = replica, layout = layout, is_used = is_used, is_sent = replica.is_sent }
end

---@param pass wick.internal.ClaimedPass
---@param part wick.internal.Part
---@param slot wick.internal.Slot
---@param gradient? wick.Tensor
local function put(pass, part, slot, gradient)
  local old = slot.parameter.grad
  local has_gradient, has_old, given = gradient ~= nil, old ~= nil, {}
  given[1] = gradient and gradient:detach()
  given[#given + 1] = old and old:detach()
  defer.call(function(values)
    local own <close> = has_gradient and values[1] or nil
    pass.round:put(part, slot, own, has_old and values[#values] or nil)
  end, given)
end

--- A slot whose parameter is not in the pass has nothing to wait for.
---@param pass wick.internal.ClaimedPass
---@param is_in_pass table<integer, boolean>
local function open(pass, is_in_pass)
  if wick.is_grad_enabled() then
    local message = "with create_graph, gradients cannot be averaged over the ranks; use "
      .. "wick.autograd.grad, which gives this rank's own"
    check.fail("backward", message)
  end
  defer.call(function()
    pass.round = Round.open(pass.parts)
  end, {})
  for _, part in ipairs(pass.parts) do
    for _, slot in ipairs(part.layout.slots) do
      local leaf = private.node_id(slot.parameter)
      if is_in_pass[leaf] then
        pass.places[leaf] = pass.places[leaf] or {}
        table.insert(pass.places[leaf], { part = part, slot = slot })
      else
        put(pass, part, slot, nil)
      end
    end
  end
end

---@param leaves integer[]
---@return table<integer, wick.Tensor> marks
local function choose(leaves)
  local pass, is_in_pass, marks = { parts = {}, places = {} }, {}, {}
  for _, leaf in ipairs(leaves) do
    is_in_pass[leaf] = true
  end
  for _, replica in ipairs(replicas.newest_first()) do
    pass.parts[#pass.parts + 1] = part_for(replica, is_in_pass)
  end
  if pass.parts[1] then
    current.pass = pass
    open(pass, is_in_pass)
  end
  for i, leaf in ipairs(leaves) do
    marks[i] = pass.places[leaf] and pass.places[leaf][1].slot.parameter
  end
  return marks
end

---@param args [integer, wick.Tensor?] A leaf and its gradient.
---@return table
local function take(args)
  local pass, gradient <close> = current_pass(), args[2]
  for _, place in ipairs(pass.places[args[1]]) do
    put(pass, place.part, place.slot, gradient)
  end
  return {}
end

--- A plan has copied the gradient out of its bucket already.
---@param parameter wick.Tensor
---@param grad wick.Tensor
local function deposit(parameter, grad)
  local old = parameter.grad
  if old and old:is_contiguous() and not old.requires_grad then
    old:copy_(grad)
  else
    local own <close> = tracing.current and grad or grad:clone()
    parameter.grad = own
  end
end

---@return table
local function finish()
  local pass, parameters = current_pass(), {}
  current.pass = nil
  for _, part in ipairs(pass.parts) do
    for _, slot in ipairs(part.layout.slots) do
      parameters[#parameters + 1] = slot.parameter
    end
  end
  local grads = defer.call(function()
    return pass.round:close()
  end, {}, parameters)
  for i, grad in pairs(grads) do
    deposit(parameters[i], grad)
  end
  return {}
end

local is_installed = false

--- Has every later backward pass look for replicas.
return function()
  if not is_installed then
    private.claim_gradients(callback(choose), callback(take), callback(finish))
    is_installed = true
  end
end
