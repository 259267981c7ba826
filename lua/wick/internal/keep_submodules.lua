--- After each spec file, busted unloads the modules that the file loaded. A `wick` that was loaded
--- earlier, by a helper, stays, and holds on to the submodules that it loaded on first use. A second
--- copy of one of those would not know the first's modules or traces. So as long as one `wick` is
--- loaded, `require` must give the same submodules again.

local private = require("wick.core").private

---@return table<string, any>? modules By name, for the `wick` that is loaded. False while one loads.
local function kept_modules()
  local wick = package.loaded.wick
  if wick and not private.submodules[wick] then
    private.submodules[wick] = {}
  end
  return wick and private.submodules[wick]
end

---@param name string
---@return function? loader
local function search(name)
  local kept = name:match "^wick%." and kept_modules()
  if not kept or kept[name] == false then
    return nil
  end
  return function()
    if not kept[name] then
      kept[name] = false
      kept[name] = require(name)
    end
    return kept[name]
  end
end

return function()
  require "wick"
  -- The core, unlike this file, is loaded once in a Lua state.
  if not private.submodules then
    private.submodules = setmetatable({}, { __mode = "k" })
    table.insert(package.searchers, 1, search)
  end
  local kept = kept_modules()
  for name, module in pairs(package.loaded) do
    if type(name) == "string" and name:match "^wick%." then
      kept[name] = module
    end
  end
end
