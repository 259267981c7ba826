--- Training on several processes, which MPI joins.

local check = require "wick.internal.check"
local collectives = require "wick.internal.distributed.collectives"
local fields = require "wick.internal.optim.fields"
local job = require "wick.internal.distributed.job"
local private = require("wick.core").private
local respell = require "wick.internal.respell"
local wick = require "wick"

---@help wick.distributed
--- Training on several processes, called ranks, which `mpirun` starts. All must make the same calls
--- of this module in the same order, or each gets an error. Without `mpirun` there is one rank.
--- > wick.distributed.init()
--- > wick.distributed.rank(), wick.distributed.size()
local distributed = {}

distributed.DataParallel = require "wick.internal.distributed.data_parallel"

---@help wick.distributed.init
--- Joins the other ranks, and lowers the number of threads to this one's share of its machine. From
--- then on `wick.data.batches` gives this rank's rows. A second call does nothing, and the job needs
--- no call to end it.
--- > wick.distributed.init()
---@param ... any
function distributed.init(...)
  check.arguments("init", {}, ...)
  job.start()
end

---@help wick.distributed.rank
--- The number of this process, from 1.
--- > wick.distributed.init()
--- > wick.distributed.rank()
---@return integer
function distributed.rank()
  job.check_started "rank"
  return job.rank
end

---@help wick.distributed.size
--- How many ranks there are.
--- > wick.distributed.init()
--- > wick.distributed.size()
---@return integer
function distributed.size()
  job.check_started "size"
  return job.size
end

---@param where string
---@param tensor any
local function check_exchangeable(where, tensor)
  job.check_started(where)
  check.value(where, "the first argument", check.tensor, tensor)
  if private.symbol_of(tensor) then
    check.fail(where, "a placeholder has no values to send; eval() it first")
  elseif private.level_of(tensor) then
    check.fail(where, "cannot send a tensor from under vmap or jvp; send the results instead")
  end
end

---@param where string
---@param tensor any
local function check_writable(where, tensor)
  check_exchangeable(where, tensor)
  if tensor.requires_grad and wick.is_grad_enabled() then
    local message = "writes in place and has no gradient, but the tensor requires one; give it "
      .. "tensor:detach(), or call it under no_grad"
    check.fail(where, message)
  end
end

local all_reduce_params =
  { { "op", fields.choice("sum", "mean", "prod", "min", "max"), default = "sum" } }

---@help wick.distributed.all_reduce
--- Combines the ranks' values of each element of `tensor` by `op`, in place, and returns the tensor.
--- All ranks get the same bits.
--- > wick.distributed.init()
--- > wick.distributed.all_reduce(wick.tensor { 1, 2 }, "mean")
---@param tensor wick.Tensor
---@param ... any
---@return wick.Tensor
function distributed.all_reduce(tensor, ...)
  local op = check.arguments("all_reduce", all_reduce_params, ...).op
  check_writable("all_reduce", tensor)
  if op == "mean" and not tensor:is_floating_point() then
    check.fail("all_reduce", "the mean needs a float tensor, not one of %s", tensor.dtype)
  end
  collectives.all_reduce("all_reduce", tensor, op)
  return tensor
end

local broadcast_params = { { "src", check.integer, default = 1 } }

---@help wick.distributed.broadcast
--- Overwrites `tensor` with its values on the rank `src`, and returns it.
--- > wick.distributed.init()
--- > wick.distributed.broadcast(wick.tensor { 1, 2 })
---@param tensor wick.Tensor
---@param ... any
---@return wick.Tensor
function distributed.broadcast(tensor, ...)
  local source = check.arguments("broadcast", broadcast_params, ...).src
  check_writable("broadcast", tensor)
  if source < 1 or source > job.size then
    local message = "src must be a rank from 1 to %d (counting starts at 1), not %d"
    check.fail("broadcast", message, job.size, source)
  end
  collectives.broadcast("broadcast", tensor, source)
  return tensor
end

---@help wick.distributed.all_gather
--- A list with a copy of each rank's `tensor`, in the order of the ranks. They must have one shape
--- and dtype. The copies have no gradient.
--- > wick.distributed.init()
--- > wick.stack(wick.distributed.all_gather(wick.tensor { 1, 2 }))
---@param tensor wick.Tensor
---@param ... any
---@return wick.Tensor[]
function distributed.all_gather(tensor, ...)
  check.arguments("all_gather", {}, ...)
  check_exchangeable("all_gather", tensor)
  return collectives.all_gather("all_gather", tensor)
end

---@help wick.distributed.barrier
--- Waits until every rank has called it.
--- > wick.distributed.init()
--- > wick.distributed.barrier()
function distributed.barrier()
  job.check_started "barrier"
  collectives.agree("barrier", "barrier")
end

return respell(distributed, "distributed") --[[@as wick.distributed]]
