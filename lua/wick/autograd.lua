--- Gradients as results, rather than in `.grad`.

require "wick"
local core = require "wick.core"
local respell = require "wick.internal.respell"

---@help wick.autograd
--- Gradients as results, rather than in `.grad`.
--- > local x = wick.tensor(3, { requires_grad = true })
--- > wick.autograd.grad(x ^ 2, x)[1]
local autograd = {}

autograd.grad = core.autograd.grad

return respell(autograd, "autograd") --[[@as wick.autograd]]
