-- Copies a file of conformance cases, one to a line, without those of functions that wick lacks.

local wick = require "wick"

---@param name string Such as "nn.functional.linear".
---@return boolean
local function exists(name)
  local value = wick
  for part in name:gmatch "[^.]+" do
    value = value and value[part]
  end
  return value ~= nil
end

for line in io.lines() do
  local name = line:match '^{fn="(.-)"'
  print((not name or exists(name)) and line or "")
end
