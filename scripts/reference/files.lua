--- The files of the project, by their paths from its root. The examples run in another folder.

local files = { root = "." }

--- The paths of the files in a folder and below it, in order.
---@param folder string
---@return string[]
function files.under(folder)
  local root, paths = "'" .. files.root:gsub("'", "'\\''") .. "'", {}
  local found <close> = assert(io.popen(("cd %s && find %s -type f"):format(root, folder)))
  for path in found:lines() do
    paths[#paths + 1] = path
  end
  table.sort(paths)
  return paths
end

---@param path string
---@return string? text Nil if there is no such file.
function files.read(path)
  local file <close> = io.open(files.root .. "/" .. path, "rb")
  return file and file:read "a"
end

---@param path string
---@param text? string Nil removes the file.
function files.write(path, text)
  if not text then
    assert(os.remove(files.root .. "/" .. path))
    return
  end
  local file <close> = assert(io.open(files.root .. "/" .. path, "wb"))
  assert(file:write(text))
end

return files
