--- wick.load: reads a file by the format that its name gives.

local check = require "wick.internal.check"
local core = require "wick.core"

---@param path string
---@return boolean
local function is_idx_name(path)
  local name = path:lower():gsub("%.gz$", "")
  return name:match "%-ubyte$" ~= nil
    or name:match "[.-]idx%d*$" ~= nil
    or name:match "idx%d+%-%a+$" ~= nil
end

---@param path string
---@return wick.Tensor
return function(path)
  check.value("load", "path", check.string, path)
  if not is_idx_name(path) then
    local message = "cannot tell the format of %s from its name; IDX files end in -ubyte or .idx, "
      .. "with or without .gz"
    check.fail("load", message, path)
  end
  return core.private.read_idx(path)
end
