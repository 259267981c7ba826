--- Keeps a model's buffers equal to rank 1's, by one message for them all.

local job = require "wick.internal.distributed.job"
local wick = require "wick"

--- A buffer that is right already is not written, since a graph may have saved it.
---@param buffers wick.Tensor[] Whose shapes and dtypes the ranks have agreed on.
return function(buffers)
  local own = {}
  for i, buffer in ipairs(buffers) do
    own[i] = buffer:tobytes()
  end
  local packed = table.concat(own)
  if packed == "" then
    return
  end
  local message = wick.frombytes(packed, "uint8", { #packed }, { backend = "cpu" })
  job.mpi.broadcast(message, 1)
  local received, last = message:tobytes(), 0
  for i, buffer in ipairs(buffers) do
    local bytes = received:sub(last + 1, last + #own[i])
    last = last + #bytes
    if bytes ~= own[i] then
      buffer:copy_(wick.frombytes(bytes, buffer.dtype, buffer.shape, { backend = buffer.backend }))
    end
  end
end
