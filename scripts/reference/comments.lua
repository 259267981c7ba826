--- The doc comments under lua/wick: those with `@help`, and that above any function.
local files = require "scripts.reference.files"
local text = require "scripts.reference.text"

local comments = {}

--- The names of the arguments of the function that a line defines, if it does.
---@param line string
---@return string[]?
local function declared_by(line)
  local list, names = line:match "^[^(]*%f[%w_]function[%w_.: ]*%((.-)%)", {}
  for name in (list or ""):gmatch "[%w_.]+" do
    names[#names + 1] = name ~= "self" and name ~= "_" and name or nil
  end
  return list and names
end

local by_file = {}

--- The comments of a file in order, and by the number of the line that follows each.
---@param path string From lua/wick.
---@return table[] docs
---@return table<integer, table> above
local function comments_in(path)
  if not by_file[path] then
    local docs, above, block, number = {}, {}, {}, 0
    for line in (assert(files.read("lua/wick/" .. path)) .. "\n"):gmatch "(.-)\n" do
      local comment = line:match "^%s*%-%-%- ?(.*)"
      number, block[#block + 1] = number + 1, comment
      if not comment and block[1] then
        local doc = text.parse(table.concat(block, "\n"))
        doc.origin, doc.declared = path, declared_by(line)
        docs[#docs + 1], above[number], block = doc, doc, {}
      end
    end
    by_file[path] = { docs, above }
  end
  return by_file[path][1], by_file[path][2]
end

---@return table[] docs
function comments.with_help()
  local found = {}
  for _, path in ipairs(files.under "lua/wick") do
    local inner = path:match "^lua/wick/(.*%.lua)$"
    for _, doc in ipairs(inner and not inner:match "^types/" and comments_in(inner) or {}) do
      found[#found + 1] = doc.names and doc
    end
  end
  return found
end

--- The comment above a Lua function's definition. It sees through `symbols.whole`.
---@param fn function
---@return table? doc
function comments.above(fn)
  local info = debug.getinfo(fn, "Su")
  local path = info.source:match "^@.*wick%]?/(.-%.lua)$"
  for i = 1, path == "internal/graph/symbols.lua" and info.nups or 0 do
    local name, inner = debug.getupvalue(fn, i)
    if name == "fn" then
      return comments.above(inner)
    end
  end
  return path and select(2, comments_in(path))[info.linedefined]
end

return comments
