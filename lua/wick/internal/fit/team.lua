--- The ranks that train a model together in wick.fit. Whatever steers the loop is agreed among
--- them. A model without DataParallel is trained by its own rank alone.

local collectives = require "wick.internal.distributed.collectives"
local job = require "wick.internal.distributed.job"
local replicas = require "wick.internal.distributed.replicas"
local wick = require "wick"

local ON_HOST = { dtype = "float64", backend = "cpu" }

---@class wick.internal.Team
---@field rank integer
---@field size integer
local Team = {}
Team.__index = Team

---@param model wick.nn.Module
---@return wick.internal.Team
function Team.of(model)
  for _, module in ipairs(model:modules()) do
    if replicas.of[module] then
      return setmetatable({ rank = job.rank, size = job.size }, Team)
    end
  end
  return setmetatable({ rank = 1, size = 1 }, Team)
end

---@param intent string
function Team:agree(intent)
  if self.size > 1 then
    collectives.agree("fit", "fit: " .. intent)
  end
end

---@param numbers number[]
---@return number[] sums
function Team:sum(numbers)
  if self.size == 1 then
    return numbers
  end
  local sums = wick.tensor(numbers, ON_HOST)
  collectives.all_reduce("fit", sums, "sum")
  return sums:totable()
end

---@param flag boolean
---@return boolean
function Team:any(flag)
  return self:sum({ flag and 1 or 0 })[1] > 0
end

--- The mean over a whole batch, from that over this rank's samples. It works under compile.
---@param mean wick.Tensor
---@param n_samples integer
---@return wick.Tensor
function Team:mean(mean, n_samples)
  if self.size == 1 then
    return mean
  end
  local sums = wick.tensor({ 0, n_samples }, ON_HOST)
  if n_samples > 0 then
    sums[1] = mean:to("cpu"):double():sum() * n_samples
  end
  collectives.all_reduce("fit", sums, "sum")
  return (sums[1] / sums[2]):to(mean.dtype):to(mean.backend)
end

--- Overwrites a tensor with rank 1's.
---@param tensor wick.Tensor
---@param name string
function Team:follow(tensor, name)
  if self.size > 1 then
    collectives.broadcast("fit", tensor, 1, name)
  end
end

---@param tensor wick.Tensor
---@return wick.Tensor? rows One for each rank, if there are several.
function Team:gather(tensor)
  return self.size > 1 and wick.stack(collectives.all_gather("fit", tensor)) or nil
end

return Team
