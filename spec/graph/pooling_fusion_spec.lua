-- A compiled relu moves behind its pooling only where that changes no value and no gradient. The
-- images are whole numbers, so that nothing rounds and most windows have ties.

local inputs = require "spec.support.inputs"
local wick = require "wick"
require "wick.busted"

local F = wick.nn.functional

local EXACT = { rtol = 0, atol = 0, equal_nan = true }

local function whole_numbers(...)
  return wick.randint(-4, 2, { ... }, { backend = "cpu" }):float():to(wick.get_default_backend())
end

--- With the channels innermost, as a convolution leaves them.
local function images()
  return whole_numbers(2, 6, 6, 17):permute(1, 4, 2, 3)
end

local function pool(x)
  return F.max_pool2d(x, 2)
end

local function layer(x)
  return pool(x:relu())
end

--- A sum of tensors in which neighbours have different weights.
local function loss_of(...)
  local total = 0
  for _, y in ipairs { ... } do
    total = total + (y * (wick.range(1, y:numel()) % 7 - 2):reshape(y.shape)):sum()
  end
  return total
end

local function with_gradient(f)
  return function(x)
    local leaf = x:detach():requires_grad_()
    local results = { f(leaf) }
    loss_of(table.unpack(results)):backward()
    for i, result in ipairs(results) do
      results[i] = result:detach()
    end
    return leaf.grad, table.unpack(results)
  end
end

local function kernels_of(f, options, x)
  local printer, kernels = stub(_G, "print"), {}
  local plan = wick.explain(wick.compile(f, options), x)
  printer:revert()
  for i, step in ipairs(plan.steps) do
    kernels[i] = table.concat(step.ops, "+")
  end
  return table.concat(kernels, " ")
end

--- Asserts that the call that traces and a later one give eager's results, and tells whether the
--- pass changed the plan.
local function moves(f, new_input)
  local compiled = wick.compile(f)
  for seed = 1, 2 do
    local function run(fn)
      wick.manual_seed(seed)
      local x = new_input()
      return { x, fn(x) }
    end
    assert.close(run(f), run(compiled), EXACT)
  end
  return kernels_of(f, {}, new_input()) ~= kernels_of(f, { pooling_fusion = false }, new_input())
end

-- Where the relu moves: "always", only in "inference", or "never". Then the function, and what
-- makes its argument if that is not `images`.
-- stylua: ignore
local CASES = {
  ["tiles"] = { "always", layer },
  ["overlapping windows"] = { "always", function(x) return F.max_pool2d(x:relu(), 3, 1, 1) end },
  ["pixels that no window has"] = {
    "always",
    function(x) return F.max_pool2d(x:relu(), 2, 3, 0, 2, true) end,
  },
  ["one image"] = { "always", layer, function() return images()[2] end },
  ["one dimension"] = {
    "always",
    function(x) return F.max_pool1d(x:relu(), 3, 2) end,
    function() return whole_numbers(2, 9, 5).mT end,
  },
  ["one line"] = {
    "always",
    function(x) return F.max_pool1d(x:relu(), 2) end,
    function() return whole_numbers(9, 5).T end,
  },
  ["NaN and infinities"] = {
    "always",
    layer,
    function() return images():copy_(inputs.with_specials(images(), 0.3)) end,
  },
  ["channels that lie apart"] = { "inference", layer, function() return images():contiguous() end },
  ["a convolution"] = {
    "always",
    function(x) return layer(F.conv2d(x, x:narrow(3, 1, 2):narrow(4, 1, 2))) end,
  },
  ["a later part of a tensor"] = { "always", function(x) return layer((x * 2)[2]) end },
  ["an argument with gaps"] = { "never", layer, function() return images():narrow(2, 2, 9) end },
  ["a broadcast"] = { "never", function(x) return layer(x[1]:expand(x.shape)) end },
  ["two layers"] = { "always", function(x) return layer(layer(x) - 1) end },
  ["two layers side by side"] = {
    "always",
    function(x)
      local a, b = x:relu(), (-x):relu()
      return pool(b), pool(a)
    end,
  },
  ["a pooling of the pooling"] = { "always", function(x) return F.max_pool2d(layer(x), 2, 1) end },
  ["a relu of the relu"] = { "always", function(x) return layer(x:relu()):relu() end },
  ["another use of x"] = { "always", function(x) return layer(x), x * x end },
  ["a checkpoint"] = { "always", function(x) return wick.checkpoint(layer, x) end },
  ["vmap"] = { "always", function(x) return wick.vmap(layer)(x) end },

  ["another activation"] = { "never", function(x) return pool(x:abs()) end },
  ["an op between"] = { "never", function(x) return pool(-x:relu()) end },
  ["a slice between"] = { "inference", function(x) return pool(x:relu():narrow(3, 2, 4)) end },
  ["the first image between"] = { "inference", function(x) return pool(x:relu()[1]) end },
  ["the last image between"] = { "inference", function(x) return pool(x:relu()[2]) end },
  ["a transposition between"] = { "inference", function(x) return pool(x:relu().mT) end },
  ["a permutation to channels last"] = {
    "always",
    function(x) return pool(x:relu():permute(1, 4, 2, 3)) end,
    function() return whole_numbers(2, 6, 6, 6) end,
  },
  ["the relu returned"] = { "never", function(x) local y = x:relu() return pool(y), y end },
  ["the relu used before"] = { "never", function(x) local y = x:relu() return y * 2, pool(y) end },
  ["the relu used after"] = {
    "never",
    function(x) local y = x:relu() return pool(y), y:detach() * 2 end,
  },
  ["the relu pooled twice"] = {
    "never",
    function(x) return layer(x), F.max_pool2d(x:relu(), 3) end,
  },
  ["a tangent"] = { "never", function(x) return wick.jvp(layer, { x }, { x:detach() - 1 }) end },
}

describe("pooling_fusion", function()
  it("puts relu after the pooling and its gradient before, unless it is switched off", function()
    local function step(x)
      return wick.autograd.grad(layer(x), { x }, { grad_outputs = wick.ones(2, 17, 3, 3) })[1]
    end
    local x, off = images(), { pooling_fusion = false }
    assert.equal("max_pool relu", kernels_of(layer, {}, x))
    assert.equal("relu max_pool", kernels_of(layer, off, x))
    x:requires_grad_()
    assert.matches("max_pool .*relu_backward max_pool_backward$", kernels_of(step, {}, x))
    assert.equal("relu max_pool max_pool_backward relu_backward", kernels_of(step, off, x))
  end)

  for _, name in ipairs(inputs.keys(CASES)) do
    local when, f, new_input = table.unpack(CASES[name])
    it("keeps values and gradients with " .. name, function()
      assert.equal(when ~= "never", moves(f, new_input or images), "in inference")
      assert.equal(when == "always", moves(with_gradient(f), new_input or images), "in training")
    end)
  end

  it("keeps integers and 16-bit floats to their own relu", function()
    for _, dtype in ipairs { "int32", "float16" } do
      assert.is_false(moves(function(x)
        return pool(x:to(dtype):relu():float())
      end, images))
    end
  end)

  it("pools what x held at the relu, and spares what is written afterwards", function()
    assert.is_true(moves(function(x)
      local y = x:relu()
      x[1] = 5
      local pooled = pool(y)
      pooled[2] = -1
      return pooled
    end, images))
  end)

  it("takes a relu in place only on a tensor of the plan's own", function()
    local function in_place(x)
      return pool(x:relu_())
    end
    assert.is_false(moves(in_place, images))
    assert.is_true(moves(function(x)
      return in_place(x + 1)
    end, images))
  end)

  it("leaves a relu whose result is written to", function()
    assert.is_false(moves(function(x)
      local y = x:relu()
      y[1] = -3
      return pool(y)
    end, images))
  end)

  it("keeps a gradient that is added to an earlier one, or written to", function()
    moves(function(x)
      local leaf = x:detach():requires_grad_()
      loss_of(layer(leaf)):backward()
      loss_of(layer(leaf - 1)):backward()
      leaf.grad[1] = 7
      return leaf.grad
    end, images)
  end)

  it("keeps a gradient of NaN from the pixels that the relu shuts", function()
    assert.is_true(moves(
      with_gradient(function(x)
        return layer(x) * (0 / 0)
      end),
      images
    ))
  end)

  describe("leaves a gradient that the program takes in two steps", function()
    local function pull(y, x, weights)
      return wick.autograd.grad(y, { x }, { grad_outputs = weights })[1]
    end

    local function unpool(y)
      local leaf = y:detach():requires_grad_()
      return wick.autograd.grad(loss_of(pool(leaf)), { leaf })[1]
    end

    -- Of x and its relu.
    -- stylua: ignore
    local steps = {
      ["and stops at the relu"] = function(_, y) return unpool(y) end,
      ["and keeps both"] = function(x, y) local g = unpool(y) return g, pull(y, x, g) end,
      ["and turns between them"] = function(x, y) return pull(y, x, unpool(y).mT) end,
      ["of turned images"] = function(x, y) return pull(y, x, unpool(y.mT)) end,
      ["of other images"] = function(x, y) return unpool(y), pull(y, x, unpool(-x)) end,
    }
    for _, name in ipairs(inputs.keys(steps)) do
      it(name, function()
        assert.is_false(moves(function(x)
          local leaf = x:detach():requires_grad_()
          return steps[name](leaf, leaf:relu())
        end, images))
      end)
    end
  end)

  for _, kind in ipairs { "hook", "register_hook" } do
    it("shows a " .. kind .. " between the two what eager code shows it", function()
      local seen = {}
      local f = with_gradient(function(x)
        local y = x:relu()
        y[kind](y, function(value)
          seen[#seen + 1] = value:detach():clone()
        end)
        return pool(y)
      end)
      assert.is_false(moves(f, images))
      assert.equal(4, #seen)
      assert.close({ seen[1], seen[3] }, { seen[2], seen[4] }, EXACT)
    end)
  end

  it("keeps second derivatives, in both modes", function()
    local slope = wick.grad(function(x)
      return loss_of(layer(x):square())
    end)
    moves(with_gradient(slope), images)
    moves(function(x)
      return wick.jvp(slope, { x }, { x - 1 })
    end, images)
    moves(wick.vmap(slope), images)
  end)

  it("keeps the graph of a result, also after a pass through it", function()
    local function retaining(x)
      local y = layer(x)
      loss_of(y):backward { retain_graph = true }
      return y
    end
    for _, f in ipairs { layer, retaining } do
      local function gradient_through(fn)
        wick.manual_seed(3)
        local x = images():requires_grad_()
        loss_of(fn(x):square()):backward()
        return x.grad
      end
      assert.close(gradient_through(f), gradient_through(wick.compile(f)), EXACT)
    end
  end)
end)
