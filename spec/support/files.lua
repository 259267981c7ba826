-- Files that specs write for themselves.

local assert = require "luassert"
local support = require "spec.support"

local files = {}

local Folder = {}
Folder.__index = Folder

--- A fresh temporary folder, for a `<close>` variable or a later `remove()`.
function files.folder()
  local path, code = support.run "mktemp -d"
  assert.equal(0, code, path)
  return setmetatable({ path = path:match "[^\n]+" }, Folder)
end

function Folder:remove()
  support.run("rm -r " .. support.quote(self.path))
end
Folder.__close = Folder.remove

--- Gives the path of the new file.
function Folder:write(name, bytes)
  local path = self.path .. "/" .. name
  local file <close> = assert(io.open(path, "wb"))
  file:write(bytes)
  return path
end

function files.read(path)
  local file <close> = assert(io.open(path, "rb"))
  return file:read "a"
end

--- Replaces a file with its compressed form, and gives the path of that.
function files.gzip(path)
  assert.same({ "", 0 }, { support.run("gzip -f " .. support.quote(path)) })
  return path .. ".gz"
end

--- The start of an IDX file whose element type has the given code.
function files.idx_header(code, shape)
  return string.pack(">I2BB" .. ("I4"):rep(#shape), 0, code, #shape, table.unpack(shape))
end

return files
