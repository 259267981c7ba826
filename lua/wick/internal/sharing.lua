--- Bounds a walk that takes every path through nested tables. Tables that are shared, or that lead
--- to one another, can have far more paths than could ever be taken: 40 of them make a trillion.

local check = require "wick.internal.check"

local sharing = {
  --- A walk that has met tables again this often asks for a survey, which ordinary ones are spared.
  FREE_REPEATS = 100,
}

local MAX_REPEATED_ENTRIES = 10000000

---@class wick.internal.Walk
---@field is_container fun(value: any): boolean
---@field is_wanted fun(value: any): boolean Is asked about containers too.
---@field max_depth integer

---@class wick.internal.Vertex
---@field size integer The count of its entries.
---@field children table[]
---@field parents table[]

---@param root table
---@param walk wick.internal.Walk
---@return table<table, wick.internal.Vertex> vertices
---@return table[] holders Those with a wanted value in them.
local function map_out(root, walk)
  local vertices, queue, holders =
    { [root] = { size = 0, children = {}, parents = {} } }, { root }, {}
  for _, container in ipairs(queue) do
    local vertex, holds = vertices[container], false
    for _, value in next, container do
      vertex.size, holds = vertex.size + 1, holds or walk.is_wanted(value)
      if walk.is_container(value) then
        if not vertices[value] then
          vertices[value], queue[#queue + 1] = { size = 0, children = {}, parents = {} }, value
        end
        table.insert(vertex.children, value)
        table.insert(vertices[value].parents, container)
      end
    end
    holders[#holders + 1] = holds and container or nil
  end
  return vertices, holders
end

---@param vertices table<table, wick.internal.Vertex>
---@param queue table[] Those to begin with.
---@return table<table, boolean>
local function with_ancestors(vertices, queue)
  local found = {}
  for _, container in ipairs(queue) do
    if not found[container] then
      found[container] = true
      local parents = vertices[container].parents
      table.move(parents, 1, #parents, #queue + 1, queue)
    end
  end
  return found
end

--- Finds the tables that are worth entering, and refuses them if they have too many paths. A path
--- ends where it would come back to a table that it has passed.
---@param where string
---@param root table
---@param walk wick.internal.Walk
---@return table<table, boolean> leads Whether a table leads to a wanted value.
function sharing.survey(where, root, walk)
  local vertices, holders = map_out(root, walk)
  local leads, is_open, repeated = with_ancestors(vertices, holders), {}, 0
  local function rehearse(container, depth)
    local vertex = vertices[container]
    repeated = repeated + (is_open[container] == false and vertex.size or 0)
    if depth > walk.max_depth then
      check.fail(where, "tables are nested more than %d deep", walk.max_depth)
    elseif repeated > MAX_REPEATED_ENTRIES then
      local message = "tables that are shared, or lead to one another, repeat more than %d entries"
      check.fail(where, message, MAX_REPEATED_ENTRIES)
    end
    is_open[container] = true
    local children = vertex.children
    for i = 1, #children do
      if leads[children[i]] and not is_open[children[i]] then
        rehearse(children[i], depth + 1)
      end
    end
    is_open[container] = false
  end
  rehearse(root, 1)
  return leads
end

return sharing
