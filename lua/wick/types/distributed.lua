---@meta _
-- Written by `make reference`, from the rows of C functions and the comments with @help.
-- luacheck: ignore
-- stylua: ignore start

---@class wick.distributed
local M

---Joins the other ranks, and lowers the number of threads to this one's share of its machine. From then on `wick.data.batches` gives this rank's rows. A second call does nothing, and the job needs no call to end it.
---```lua
---wick.distributed.init()
---```
function M.init() end

---The number of this process, from 1.
---```lua
---wick.distributed.init()
---print(wick.distributed.rank())
-----> 1
---```
---@return integer
function M.rank() end

---How many ranks there are.
---```lua
---wick.distributed.init()
---print(wick.distributed.size())
-----> 1
---```
---@return integer
function M.size() end

---@class wick.distributed.all_reduce.Options
---@field op? "sum"|"mean"|"prod"|"min"|"max" # By default `"sum"`.

---Combines the ranks' values of each element of `tensor` by `op`, in place, and returns the tensor. All ranks get the same bits.
---```lua
---wick.distributed.init()
---print(wick.distributed.all_reduce(wick.tensor { 1, 2 }, "mean"))
-----> tensor([1., 2.], shape=[2], dtype=float32)
---```
---@param tensor wick.Tensor
---@param op? "sum"|"mean"|"prod"|"min"|"max"|wick.distributed.all_reduce.Options # By default `"sum"`.
---@return wick.Tensor
function M.all_reduce(tensor, op) end

---@class wick.distributed.broadcast.Options
---@field src? integer # By default `1`.

---Overwrites `tensor` with its values on the rank `src`, and returns it.
---```lua
---wick.distributed.init()
---print(wick.distributed.broadcast(wick.tensor { 1, 2 }))
-----> tensor([1., 2.], shape=[2], dtype=float32)
---```
---@param tensor wick.Tensor
---@param src? integer|wick.distributed.broadcast.Options # By default `1`.
---@return wick.Tensor
function M.broadcast(tensor, src) end

---A list with a copy of each rank's `tensor`, in the order of the ranks. They must have one shape and dtype. The copies have no gradient.
---```lua
---wick.distributed.init()
---print(wick.stack(wick.distributed.all_gather(wick.tensor { 1, 2 })))
-----> tensor([[1., 2.]], shape=[1, 2], dtype=float32)
---```
---@param tensor wick.Tensor
---@return wick.Tensor[]
function M.all_gather(tensor) end

---Waits until every rank has called it.
---```lua
---wick.distributed.init()
---wick.distributed.barrier()
---```
function M.barrier() end

---@class wick.distributed.DataParallel: wick.nn.Module
---@field module wick.nn.Linear
---@overload fun(...: any): ...

---@class wick.distributed.DataParallel.Options
---@field module? wick.nn.Module
---@field dim? integer # The dimension of the first input that counts its samples. By default `1`.
---@field broadcast_buffers? boolean # Whether the buffers follow rank 1's, after each `backward`. By default `true`.
---@field bucket_cap_mb? number # The MiB of gradients at which a bucket is sent. By default `25`.

---Wraps a `module`, and gives it rank 1's parameters and buffers. From then on `backward` leaves in each `.grad` the mean over the ranks, weighted by their numbers of samples. The state dict has the names of the `module` itself, which is also a field.
---```lua
---local nn = wick.nn
---wick.distributed.init()
---local layer = wick.distributed.DataParallel(nn.Linear(3, 1))
---layer(wick.ones(4, 3)):mean():backward()
---print(layer.module.weight.grad)
-----> tensor([[1., 1., 1.]], shape=[1, 3], dtype=float32)
---```
---@class wick.distributed.DataParallel.Class: wick.nn.Module
---@overload fun(module: wick.nn.Module|wick.distributed.DataParallel.Options, dim?: integer|wick.distributed.DataParallel.Options, broadcast_buffers?: boolean|wick.distributed.DataParallel.Options, bucket_cap_mb?: number|wick.distributed.DataParallel.Options): wick.distributed.DataParallel
M.DataParallel = {}
