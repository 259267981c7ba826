--- The exchanges that all ranks wait for, on tensors of any dtype, layout and backend. In a trace
--- each is left to the plan, which makes it in every call.

local check = require "wick.internal.check"
local defer = require "wick.internal.graph.defer"
local job = require "wick.internal.distributed.job"
local wick = require "wick"

local collectives = {}

local WIDER = {
  bool = "int32",
  uint8 = "int32",
  int8 = "int32",
  int16 = "int32",
  float16 = "float32",
  bfloat16 = "float32",
}

--- The dtype in which MPI computes for a tensor.
---@param tensor wick.Tensor
---@return wick.DType
function collectives.summable_dtype(tensor)
  return WIDER[tensor.dtype] or tensor.dtype
end

---@param tensor wick.Tensor
---@return string
function collectives.describe(tensor)
  return tensor.dtype .. " " .. check.shape_text(tensor)
end

--- A row-major copy in the host's memory, for MPI to work on.
---@param tensor wick.Tensor
---@param dtype wick.DType
---@return wick.Tensor
local function staged(tensor, dtype)
  local copy = tensor:to("cpu"):to(dtype):contiguous()
  return copy:shares_storage(tensor) and copy:clone() or copy
end

--- Replaces a tensor's values by those that `exchange` gives for them.
---@param tensor wick.Tensor
---@param exchange fun(values: wick.Tensor): wick.Tensor
local function exchange_in_place(tensor, exchange)
  if job.size > 1 then
    local results = defer.call(function(values)
      return { exchange(values[1]):to(values[1].dtype):to(values[1].backend) }
    end, { tensor:detach() }, { tensor })
    tensor:copy_(results[1])
  end
end

---@param where string
---@param intent string
function collectives.agree(where, intent)
  defer.call(function()
    job.agree(where, intent)
  end, {})
end

--- MPI's own minimum and maximum keep a NaN or drop it, by the order of their operands.
---@param values wick.Tensor
---@param op string "min" or "max".
local function reduce_with_nans(values, op)
  local nans = values:isnan():to "int32"
  job.mpi.all_reduce(values, op)
  job.mpi.all_reduce(nans, "max")
  values:masked_fill_(nans:gt(0), 0 / 0)
end

---@param where string
---@param tensor wick.Tensor
---@param op "sum"|"mean"|"prod"|"min"|"max"
function collectives.all_reduce(where, tensor, op)
  local intent = ("%s: the %s of %s"):format(where, op, collectives.describe(tensor))
  exchange_in_place(tensor, function(own)
    local values = staged(own, collectives.summable_dtype(own))
    job.agree(where, intent)
    if (op == "min" or op == "max") and values:is_floating_point() then
      reduce_with_nans(values, op)
    else
      job.mpi.all_reduce(values, op == "mean" and "sum" or op)
    end
    return op == "mean" and values:div_(job.size) or values
  end)
end

---@param where string
---@param tensor wick.Tensor
---@param source integer
---@param name? string What the tensor is.
function collectives.broadcast(where, tensor, source, name)
  local what = (name and name .. ", " or "") .. collectives.describe(tensor)
  local intent = ("%s: %s from rank %d"):format(where, what, source)
  exchange_in_place(tensor, function(own)
    local values = staged(own, own.dtype)
    job.agree(where, intent)
    job.mpi.broadcast(values, source)
    return values
  end)
end

---@param where string
---@param tensor wick.Tensor
---@return wick.Tensor[]
function collectives.all_gather(where, tensor)
  if job.size == 1 then
    return { tensor:detach():clone() }
  end
  local intent, models = ("%s: each rank's %s"):format(where, collectives.describe(tensor)), {}
  for rank = 1, job.size do
    models[rank] = tensor
  end
  return defer.call(function(values)
    local own = values[1]
    local all = wick.zeros({ job.size, own:numel() }, { dtype = own.dtype, backend = "cpu" })
    all[job.rank] = own:to("cpu"):reshape(own:numel())
    job.agree(where, intent)
    job.mpi.all_gather(all)
    local rows = {}
    for rank = 1, job.size do
      rows[rank] = all[rank]:reshape(own.shape):clone():to(own.backend)
    end
    return rows
  end, { tensor:detach() }, models)
end

return collectives
