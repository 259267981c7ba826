--- A place to run a function again and again on copies of every tensor that it touches, perhaps on
--- another backend or in float64. Nothing that it does there reaches the user's tensors.

local callback = require "wick.internal.callback"
local guard = require "wick.internal.guard"
local members = require "wick.internal.members"
local private = require("wick.core").private
local wick = require "wick"

---@class wick.internal.Copy
---@field original wick.Tensor
---@field copy wick.Tensor
---@field version integer

---@class wick.internal.World
---@field epoch integer
---@field backend? string Without one, each tensor keeps its own.
---@field widens boolean
---@field is_numeric? boolean Differences are taken here.
---@field known table<any, wick.Tensor> What stands in for each original, by its identity.
---@field copies wick.internal.Copy[] Those made because the function reached for a tensor.
---@field make function
---@field n_resets integer
---@field start wick.internal.Start
local World = {}
World.__index = World

local n_worlds = 0

---@type wick.internal.World?
local current

--- What every evaluation starts from, and the user gets back.
---@class wick.internal.Start
---@field rng wick.Tensor
---@field modules table<table, table> Their fields.

---@return wick.internal.Start
function World.capture_start()
  return { rng = wick.get_rng_state(), modules = members.snapshot() }
end

--- A module may update a buffer, or carry a state, by assigning another tensor to a field.
---@param start wick.internal.Start
---@return table<table, table> changed
function World.return_to(start)
  wick.set_rng_state(start.rng)
  return members.restore(start.modules)
end

---@param start wick.internal.Start
---@param backend? string
---@param widens boolean
---@return wick.internal.World
function World.new(start, backend, widens)
  n_worlds = n_worlds + 1
  local world = { epoch = n_worlds, backend = backend, widens = widens, known = {}, copies = {} }
  world.n_resets = 0
  setmetatable(world, World)
  world.make = callback(function(args)
    return { world:copy_captured(args[1]) }
  end)
  world.start = { rng = world:import(start.rng), modules = start.modules }
  return world
end

--- A copy that belongs here. To be called from outside.
---@param tensor wick.Tensor
---@return wick.Tensor
function World:import(tensor)
  local dtype = self.widens and tensor:is_floating_point() and "float64" or tensor.dtype
  local copy = tensor:detach():to(dtype):to(self.backend or tensor.backend):clone()
  return private.claim(copy, self.epoch)
end

---@param original wick.Tensor
---@return wick.Tensor
function World:copy_captured(original)
  local copy = self:import(original):requires_grad_(original.requires_grad)
  self.known[private.identify(original)] = copy
  table.insert(self.copies, { original = original, copy = copy, version = private.version(copy) })
  return copy
end

--- Has the function find `substitute` wherever it reaches for `original`.
---@param original wick.Tensor
---@param substitute wick.Tensor
function World:assign(original, substitute)
  self.known[private.identify(original)] = substitute
end

--- Undoes what an evaluation changed. A copy that was written to is made again when it is needed.
function World:reset()
  local changed = World.return_to(self.start)
  self.n_resets = self.n_resets + 1
  if self.n_resets == 2 then -- one evaluation has shown which modules to look at
    self.start.modules = changed
  end
  for i = #self.copies, 1, -1 do
    local entry = self.copies[i]
    if private.version(entry.copy) ~= entry.version then
      self.known[private.identify(entry.original)] = nil
      table.remove(self.copies, i)
    end
  end
end

---@param world? wick.internal.World
local function enter(world)
  current = world
  if world then
    private.substitute(world.epoch, world.known, world.make, world.backend, world.widens)
  else
    private.substitute(0)
  end
end

---@param world wick.internal.World
---@param fn function
---@param ... any
---@return any ...
local function run_in(world, fn, ...)
  local _ <close> = guard(wick.set_default_dtype, wick.get_default_dtype())
  local _ <close> = guard(wick.set_default_backend, wick.get_default_backend())
  local _ <close> = guard(enter, current)
  local _ <close> = wick.enable_grad()
  enter(world)
  wick.set_default_dtype(world.widens and "float64" or wick.get_default_dtype())
  wick.set_default_backend(world.backend or wick.get_default_backend())
  return fn(...)
end

--- Calls `fn` here, with recording on. It cannot yield, or other code would run here too.
---@param fn function
---@param ... any
---@return any ...
function World:run(fn, ...)
  return private.call_without_yield(run_in, self, fn, ...)
end

return World
