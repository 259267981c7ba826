--- Learns to balance the poles of cartpole.c by policy gradients. That program runs this script.

local wick = require "wick"
local nn, F = wick.nn, wick.nn.functional

---@type { carts: wick.Tensor, pushes: wick.Tensor, is_upright: wick.Tensor } On the simulation's memory.
local world = ...

wick.manual_seed(1)
local policy = nn.Sequential { nn.Linear(4, 16), nn.Tanh(), nn.Linear(16, 1) }
local optimizer = wick.optim.Adam(policy:parameters(), { lr = 0.03 })
local states, choices, lives = {}, {}, {}

local controller = {}

--- Pushes each cart right with the probability that the policy gives, and otherwise left.
function controller.act()
  local _ <close> = wick.no_grad()
  local goes_right = policy(world.carts):sigmoid():bernoulli()
  world.pushes:copy_(2 * goes_right - 1)
  table.insert(states, world.carts:clone()) -- the next step overwrites the simulation's own
  table.insert(choices, goes_right)
  table.insert(lives, world.is_upright:float())
end

--- Makes a choice likelier if its pole then stayed up for longer than the others.
function controller.learn()
  local alive = wick.stack(lives) -- steps, carts, 1
  local steps_left = alive:flip(1):cumsum(1):flip(1)
  local usual = steps_left:sum(2, true) / alive:sum(2, true)
  local surprise = F.binary_cross_entropy_with_logits(
    policy(wick.stack(states)),
    wick.stack(choices),
    { reduction = "none" }
  )
  local loss = (surprise * (steps_left - usual) * alive):mean()
  optimizer:zero_grad()
  loss:backward()
  optimizer:step()
  states, choices, lives = {}, {}, {}
end

return controller
