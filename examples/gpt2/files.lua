-- Reads the text files that come with a checkpoint.

local json = require "dkjson"

local files = {}

---@param path string
---@return string
function files.read(path)
  local file <close>, problem = io.open(path, "rb")
  return file and file:read "a" or error("cannot read " .. (problem or path), 0)
end

---@param path string
---@return table
function files.read_json(path)
  local value, _, problem = json.decode(files.read(path))
  if type(value) ~= "table" then
    error(("%s holds no JSON object: %s"):format(path, problem or "it is a single value"), 0)
  end
  return value
end

return files
