--- Adding to what a figure holds, and refusing what cannot be drawn together.

local check = require "wick.internal.check"
local data = require "wick.internal.plot.data"

---@param where string
---@param name string
---@param limits? number[]
local function check_positive(where, name, limits)
  for _, limit in pairs(limits or {}) do
    if limit <= 0 then
      check.fail(where, "%s must be above 0 on a logarithmic axis, not %g", name, limit)
    end
  end
end

---@param where string
---@param contents wick.internal.Contents
local function check_scales(where, contents)
  local settings = contents.settings
  for _, axis in ipairs { "x", "y" } do
    if settings[axis .. "scale"] == "log" then
      if contents.image then
        check.fail(where, "an image cannot have a logarithmic axis")
      end
      check_positive(where, axis .. "lim", settings[axis .. "lim"])
    end
  end
  for _, layer in ipairs(settings.xscale == "log" and contents.layers or {}) do
    check_positive(where, "range", layer.binning and layer.binning.range)
  end
end

--- Neither part is changed, so a refused call leaves its figure as it was.
---@param where string
---@param old wick.internal.Contents
---@param added wick.internal.Contents
---@return wick.internal.Contents
return function(where, old, added)
  local joined = { layers = {}, image = added.image or old.image, settings = {} }
  for _, part in ipairs { old, added } do
    table.move(part.layers, 1, #part.layers, #joined.layers + 1, joined.layers)
    for name, value in pairs(part.settings) do
      joined.settings[name] = value
    end
  end
  data.check_count(where, #joined.layers)
  check_scales(where, joined)
  return joined
end
