-- A network learns the motion of a damped spring from its equation alone, without any data:
--
--   u'' + 2 d u' + w^2 u = 0,  u(0) = 1,  u'(0) = 0
--
--   wick examples/physics_informed.lua [steps]

local wick = require "wick"
local nn = wick.nn

local DAMPING, FREQUENCY = 1, 6
local steps = tonumber(arg[1]) or 3000

wick.manual_seed(1)
local net =
  nn.Sequential { nn.Linear(1, 32), nn.Tanh(), nn.Linear(32, 32), nn.Tanh(), nn.Linear(32, 1) }

--- The form meets both starting conditions, whatever the network gives.
---@param t wick.Tensor One time.
---@return wick.Tensor
local function position(t)
  return 1 + (t * 3):tanh() ^ 2 * net((t * 4 - 2):reshape(1)):squeeze()
end

local velocity = wick.grad(position)
local acceleration = wick.grad(velocity)

local residuals = wick.vmap(function(t)
  return (acceleration(t) + 2 * DAMPING * velocity(t)) / FREQUENCY ^ 2 + position(t)
end)

local optimizer, times = wick.optim.Adam(net:parameters(), { lr = 0.01 }), wick.linspace(0, 1, 48)
for step in wick.progress(steps) do
  optimizer.lr = 0.01 * (1 - (step - 1) / steps)
  optimizer:zero_grad()
  residuals(times):square():mean():backward()
  optimizer:step()
end

local t, swing = wick.linspace(0, 1, 201), math.sqrt(FREQUENCY ^ 2 - DAMPING ^ 2)
local exact = (-DAMPING * t):exp() * ((swing * t):cos() + DAMPING / swing * (swing * t):sin())
local errors = (wick.vmap(position)(t) - exact):abs()
print(("largest error against the exact solution: %.4f"):format(errors:max():item()))
