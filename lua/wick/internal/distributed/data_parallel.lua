--- wick.distributed.DataParallel: the module that users hold.

local Module = require "wick.internal.module"
local check = require "wick.internal.check"
local claim_gradients = require "wick.internal.distributed.claimant"
local collectives = require "wick.internal.distributed.collectives"
local defer = require "wick.internal.graph.defer"
local follow_buffers = require "wick.internal.distributed.buffers"
local guard = require "wick.internal.guard"
local job = require "wick.internal.distributed.job"
local members = require "wick.internal.members"
local replicas = require "wick.internal.distributed.replicas"
local tracing = require "wick.internal.graph.tracing"
local tree = require "wick.internal.tree"
local wick = require "wick"

local WHERE = "DataParallel"

---@help wick.distributed.DataParallel
--- Wraps a `module`, and gives it rank 1's parameters and buffers. From then on `backward` leaves in
--- each `.grad` the mean over the ranks, weighted by their numbers of samples. The state dict has
--- the names of the `module` itself, which is also a field.
--- > wick.distributed.init()
--- > local layer = wick.distributed.DataParallel(nn.Linear(3, 1))
--- > layer(wick.ones(4, 3)):mean():backward()
--- > layer.module.weight.grad
---@option dim The dimension of the first input that counts its samples.
---@option broadcast_buffers Whether the buffers follow rank 1's, after each `backward`.
---@option bucket_cap_mb The MiB of gradients at which a bucket is sent.
---@class wick.internal.ParallelMethods: wick.nn.Module
local DataParallel = Module:extend(WHERE)

local params = {
  { "module", members.module_kind },
  { "dim", check.count, default = 1 },
  { "broadcast_buffers", check.boolean, default = true },
  { "bucket_cap_mb", check.amount, default = 25 },
}

--- The ranks compare one tensor at a time, so that an error names the first that differs.
---@param module wick.nn.Module
---@param with_buffers boolean
local function copy_from_first_rank(module, with_buffers)
  local _ <close> = wick.no_grad()
  for name, parameter in module:named_parameters() do
    collectives.broadcast(WHERE, parameter, 1, ("the parameter '%s'"):format(name))
  end
  for name, buffer in module:named_buffers() do
    if with_buffers then
      job.agree(
        WHERE,
        ("%s: the buffer '%s', %s"):format(WHERE, name, collectives.describe(buffer))
      )
      follow_buffers { buffer }
    end
  end
  job.agree(WHERE, WHERE .. ": no further parameter or buffer")
end

---@param ... any
function DataParallel:init(...)
  local args = check.arguments(WHERE, params, ...)
  job.check_started(WHERE)
  if tracing.current then
    check.fail(WHERE, "cannot wrap a model under compile; do that outside")
  elseif job.size > 1 then
    copy_from_first_rank(args.module, args.broadcast_buffers)
    claim_gradients()
  end
  self.module, self.training, self._dim = args.module, args.module.training, args.dim
  replicas.add(self, args)
end

--- Where the inputs do not tell, all ranks count alike.
---@param inputs table
---@param dim integer
---@return integer
local function count_samples(inputs, dim)
  local first = wick.is_tensor(inputs[1]) and inputs[1] or tree.flatten(WHERE, inputs)[1]
  return first and first.ndim >= dim and first:size(dim) or 1
end

---@param wrapper wick.nn.Module
---@return wick.internal.Replica
local function replica_of(wrapper)
  local replica = members.is_module(wrapper) and replicas.of[wrapper.module]
  if not replica then
    local message = "needs the module that it wrapped; call methods with a colon, and for another "
      .. "module make a new DataParallel"
    check.fail(WHERE, message)
  end
  return replica --[[@as wick.internal.Replica]]
end

---@takes ... any
---@return any ...
function DataParallel:forward(...)
  if job.size > 1 and wick.is_grad_enabled() then
    local replica, n_samples = replica_of(self), count_samples({ ... }, self._dim)
    defer.call(function()
      replica.n_samples = n_samples >= 0 and n_samples or replica.n_samples -- not a placeholder's
    end, {})
  end
  return self.module(...)
end

---@return table<string, wick.Tensor>
function DataParallel:state_dict()
  return replica_of(self).module:state_dict()
end

---@param ... any
---@return string[] missing
---@return string[] unexpected
function DataParallel:load_state_dict(...)
  return replica_of(self).module:load_state_dict(...)
end

---@help wick.distributed.DataParallel:no_sync
--- Calls `fn` with the further arguments, or without any gives a guard for a `<close>` variable.
--- Meanwhile gradients add up on each rank, and the next `backward` outside sends them all at once.
--- > wick.distributed.init()
--- > local model = wick.distributed.DataParallel(nn.Linear(3, 1))
--- > model:no_sync(function()
--- >   model(wick.ones(4, 3)):mean():backward()
--- > end)
--- > model(wick.ones(4, 3)):mean():backward()
--- > model.module.bias.grad
---@takes fn? function
---@takes ... any
---@return any ...
function DataParallel:no_sync(...)
  local replica, has_function = replica_of(self), select("#", ...) > 0
  if has_function then
    check.value("no_sync", "fn", check.callable, (...))
  end
  tracing.depend_on(replica, "is_sent")
  local restorer = guard(function(was_sent)
    replica.is_sent = was_sent
  end, replica.is_sent)
  replica.is_sent = false
  if not has_function then
    return restorer
  end
  local _ <close> = restorer
  return (...)(select(2, ...))
end

return DataParallel
