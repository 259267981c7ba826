--- One running vmap or jvp. Hold it in a `<close>` variable.

local private = require("wick.core").private

---@class wick.internal.Level
---@field id integer
---@field size? integer The batch's, under vmap.
local Level = {}
Level.__index = Level

function Level:__close()
  private.close_level(self.id)
end
Level.__gc = Level.__close -- a coroutine may be abandoned inside one

---@param value wick.Tensor A batch, or a value beside its tangent.
---@param tangent? wick.Tensor
---@return wick.Tensor
function Level:lift(value, tangent)
  return private.lift(self.id, value, tangent)
end

--- The batch, or the value and its tangent. Nil for a tensor that does not depend on this level.
---@param tensor wick.Tensor
---@return wick.Tensor? value
---@return wick.Tensor? tangent
function Level:lower(tensor)
  return private.lower(self.id, tensor)
end

--- The tensor for each example, though it may be the same for all.
---@param tensor wick.Tensor
---@return wick.Tensor
function Level:batch_of(tensor)
  return self:lower(tensor) or tensor:expand({ self.size, table.unpack(tensor.shape) }):clone()
end

---@param size? integer That of the batch; without one, the level is a jvp's.
---@return wick.internal.Level
return function(size)
  local level = setmetatable({ id = 0, size = size }, Level) -- first, since this can fail
  level.id = private.open_level(size)
  return level
end
