-- Random programs of right code: two 2x3 inputs go through a few steps, each of which may use any
-- earlier value.

local wick = require "wick"

local F, linalg = wick.nn.functional, wick.linalg

local programs = {}

-- stylua: ignore
local steps = {
  function(a, b) return a + b end,
  function(a, b) return a - b * 3 end,
  function(a, b) return a * b end,
  function(a, b) return a / (b * b + 0.5) end,
  function(a) return a * 100 end,
  function(a) return a / 100 end,
  function(a) return a:tanh():exp() end,
  function(a) return a:sigmoid() end,
  function(a) return a:clamp(-4, 4):sin() end,
  function(a) return a:relu() end,
  function(a) return a:abs() end,
  function(a) return (a * a + 1):log() end,
  function(a) return (a * a + 0.1):sqrt() end,
  function(a, b) return a:maximum(b) end,
  function(a, b) return a:gt(0):where(a, b) end,
  function(a) return a:softmax(2) end,
  function(a) return a:log_softmax(1) end,
  function(a, b) return a - b:mean(2, true) end,
  function(a, b) return a * b:amax(1) end,
  function(a, b) return a + b:logsumexp(2, true) end,
  function(a) return (a - a:mean()) / (a:var() + 0.1):sqrt() end,
  function(a) return a:cumsum(2) end,
  function(a) return a:tanh():cumprod(2) end,
  function(a) return (a:sort(2)) end,
  function(a) return a:flip(2):roll(1, 1) end,
  function(a) return a:index_select(2, { 3, 3, 1 }) end,
  function(a, b) return wick.cat({ a, b }, 2)[{ {}, { 1, 6, 2 } }] end,
  function(a) return a:rearrange("r c -> (c r)"):reshape(2, 3) end,
  function(a, b) return a:matmul(b.T):tanh():matmul(a) end,
  function(a, b) return wick.einsum("ij,kj,kl->il", a:tanh(), b:tanh(), a) end,
  function(a, b) return linalg.solve(a:tanh():matmul(a:tanh().T) + wick.eye(2), b) end,
  function(a, b) return a + F.cross_entropy(b, { 3, 1 }) end,
}

--- A function of two tensors. It draws from `math.random`.
function programs.random(length)
  local plan = {}
  for i = 1, length do
    plan[i] =
      { steps[math.random(#steps)], math.random(math.max(i - 1, 1), i + 1), math.random(i + 1) }
  end
  return function(x, y)
    local values = { x, y }
    for i, step in ipairs(plan) do
      values[i + 2] = step[1](values[step[2]], values[step[3]])
    end
    return values[#values]
  end
end

function programs.inputs(dtype)
  return { wick.randn({ 2, 3 }, { dtype = dtype }), wick.randn({ 2, 3 }, { dtype = dtype }) }
end

return programs
