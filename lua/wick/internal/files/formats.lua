--- wick.load and wick.save: each goes by the format that a file's name gives.

local access = require "wick.internal.files.access"
local check = require "wick.internal.check"
local core = require "wick.core"
local flatten = require "wick.internal.files.flatten"

local formats = {}

---@param path string
---@return boolean
local function is_idx_name(path)
  local name = path:lower():gsub("%.gz$", "")
  return name:match "%-ubyte$" ~= nil
    or name:match "[.-]idx%d*$" ~= nil
    or name:match "idx%d+%-%a+$" ~= nil
end

---@param path string
---@return wick.Tensor|table<string, wick.Tensor>
function formats.load(path)
  access.check_path("load", path)
  if path:lower():match "%.safetensors$" then
    return (core.private.read_safetensors(path))
  elseif not is_idx_name(path) then
    check.fail("load", "cannot tell the format of %s from its name: .safetensors or -ubyte", path)
  end
  return core.private.read_idx(path)
end

---@param path string
---@param value table
function formats.save(path, value)
  access.check_path("save", path)
  if not path:lower():match "%.safetensors$" then
    check.fail("save", "cannot tell the format of %s from its name: .safetensors", path)
  end
  check.value("save", "the value", check.table, value)
  local names, tensors = flatten(value)
  core.private.write_safetensors(path, names, tensors, {})
end

return formats
