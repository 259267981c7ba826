---@meta _
-- Written by `make reference`, from the rows of C functions and the comments with @help.
-- luacheck: ignore
-- stylua: ignore start

---@class wick.data
local M

---@class wick.data.batches.Options
---@field batch_size? integer # By default `1`.
---@field shuffle? boolean # By default `false`.
---@field drop_last? boolean # By default `false`.
---@field shard? boolean # By default `true`.

---An iterator over the same `batch_size` rows of each of `tensors`. They are views in order, or with `shuffle` copies in a new order for each pass. `drop_last` leaves out a last, smaller batch. After `wick.distributed.init()`, each rank gets its part of every batch, unless `shard` is false.
---```lua
---local inputs, labels = wick.range(1, 3), wick.randint(1, 2, { 3 })
---for x, y in wick.data.batches({ inputs, labels }, { batch_size = 2 }) do
---  print(x, #y)
---end
-----> tensor([1., 2.], shape=[2], dtype=float32)  2
-----> tensor([3.], shape=[1], dtype=float32)  1
---```
---@param tensors wick.Tensor|wick.Tensor[]
---@param batch_size? integer|wick.data.batches.Options # By default `1`.
---@param shuffle? boolean|wick.data.batches.Options # By default `false`.
---@param drop_last? boolean|wick.data.batches.Options # By default `false`.
---@param shard? boolean|wick.data.batches.Options # By default `true`.
---@return wick.data.Batches
function M.batches(tensors, batch_size, shuffle, drop_last, shard) end
