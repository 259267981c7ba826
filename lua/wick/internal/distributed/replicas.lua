--- The modules that DataParallel has wrapped. Each stays a replica for as long as it lives.

local replicas = {}

---@class wick.internal.Replica
---@field module wick.nn.Module
---@field wrapper wick.nn.Module
---@field number integer In the order of wrapping, and so the same on all ranks.
---@field bucket_cap number In MiB.
---@field broadcasts_buffers boolean
---@field is_sent boolean False under no_sync.
---@field n_samples integer This rank's, in the latest call that was recorded for gradients.
---@field stores wick.internal.Store[]

---@type table<wick.nn.Module, wick.internal.Replica>
replicas.of = setmetatable({}, { __mode = "k" })

--- Unlike a weak key, a weak value is gone before the tensors that it leads to are finalized.
---@type table<integer, wick.internal.Replica>
local by_number = setmetatable({}, { __mode = "v" })
local n_made = 0

---@param wrapper wick.nn.Module
---@param options { bucket_cap_mb: number, broadcast_buffers: boolean }
function replicas.add(wrapper, options)
  n_made = n_made + 1
  local replica = {
    module = wrapper.module,
    wrapper = wrapper,
    number = n_made,
    bucket_cap = options.bucket_cap_mb + 0.0,
    broadcasts_buffers = options.broadcast_buffers,
    is_sent = true,
    n_samples = 1,
    stores = {},
  }
  replicas.of[wrapper.module], by_number[n_made] = replica, replica
end

--- A model that was made later tends to be used later, and so to have its gradients earlier.
---@return wick.internal.Replica[]
function replicas.newest_first()
  local list = {}
  for _, replica in pairs(by_number) do
    list[#list + 1] = replicas.of[replica.module] == replica and replica or nil
  end
  table.sort(list, function(a, b)
    return a.number > b.number
  end)
  return list
end

return replicas
