-- gradcheck of every differentiable function, with backpropagation on the GPU.

local functions = require "spec.autodiff.functions"
local gpu = require "spec.gpu.gpu"
local slots = require "spec.support.slots"
local wick = require "wick"
require "wick.busted"

describe("gradcheck on " .. gpu.name, function()
  for _, name in ipairs(gpu.share_of(functions.entries)) do
    local entry = functions.entries[name]
    if not functions.is_listed(functions.without_gradient, name) then
      it("passes " .. name, function()
        wick.manual_seed(1)
        for _, call in ipairs(entry.calls) do
          local options = { backend = gpu.name, rtol = 1e-6, atol = 1e-6 }
          assert.gradients(functions.bound(entry.fn, call), slots.drawn(call), options)
        end
      end)
    end
  end
end)
