local support = require "spec.support"
local wick = require "wick"
require "wick.busted"

local nn, T = wick.nn, wick.tensor

local function times(factor)
  return function(grad)
    return grad * factor
  end
end

local settled_memory = support.settled_memory

describe("a gradient hook", function()
  it("gets the whole gradient once in each pass, in order, and may replace it", function()
    local x, seen = support.leaf { 1 }, {}
    local h = x * 2
    local y = h * 3 + h
    assert.is_true(rawequal(h, h:grad_hook(times(10))))
    h:grad_hook(function(grad)
      seen[#seen + 1] = grad:item()
    end)
    y:backward(nil, true)
    assert.close({ T { 80 }, T { 40 } }, { x.grad, wick.autograd.grad(y, h)[1] })
    assert.same({ 40, 40 }, seen)
  end)

  it("acts on a leaf before .grad does, until it is removed", function()
    local x = support.leaf(1)
    local handle = x:register_hook(times(10))
    x:exp():log():backward()
    handle:remove()
    handle.remove()
    x:exp():log():backward()
    assert.close(11, x.grad)
  end)

  it("changes nothing by writing, and what it keeps stays as it was", function()
    local a, b, kept = support.leaf { 1 }, support.leaf { 1 }, nil
    a:grad_hook(function(grad)
      grad:zero_()
    end)
    b:grad_hook(function(grad)
      kept = kept or grad
    end)
    for _ = 1, 2 do
      (a + b):backward()
    end
    assert.close({ T { 2 }, T { 2 }, T { 1 } }, { a.grad, b.grad, kept })
  end)

  it("is recorded in a pass that makes a graph", function()
    local function f(x)
      return (x * 1):grad_hook(times(x)):square()
    end
    local x = support.leaf(3)
    local slope = wick.autograd.grad(f(x), x, { create_graph = true })[1]
    assert.close({ T(18), T(24) }, { slope, wick.autograd.grad(slope, x)[1] })
  end)

  it("acts under vmap, whether the pass is inside or outside", function()
    local function f(x)
      return (x * 1)
        :grad_hook(function(grad)
          return grad / grad:sum()
        end)
        :square()
        :sum()
    end
    local x, expected = T { { 1, 3 }, { 2, 2 } }, T { { 0.25, 0.75 }, { 0.5, 0.5 } }
    assert.close(expected, wick.vmap(wick.grad(f))(x))
    assert.close(
      expected,
      wick.grad(function(all)
        return wick.vmap(f)(all):sum()
      end)(x)
    )
  end)

  it("is refused where it could never run, except in no_grad", function()
    support.assert_fails(function()
      T(1):grad_hook(print)
    end, "does not require a gradient")
    assert.close(1, wick.no_grad(T(1).grad_hook, T(1), print))
    support.assert_fails(function()
      support.leaf({ 1 }):grad_hook(wick.sum):backward()
    end, "gradients_spec.lua", "shape [1], not shape []")
  end)

  it("cannot spoil what the pass still needs", function()
    for message, harm in pairs {
      ["modified in place"] = function(h)
        h:zero_()
      end,
      ["released by an earlier"] = function(_, y)
        y:backward()
      end,
    } do
      local h = support.leaf(2) * 1
      local y = h * h
      local z = (y + 1):grad_hook(function()
        harm(h, y)
      end)
      support.assert_fails(function()
        z:backward()
      end, message)
    end
    local x = support.leaf(2)
    local y = x:exp()
    y:grad_hook(function()
      y:free()
    end):backward()
    assert.close(x:exp(), x.grad)
  end)
end)

describe("an error in a hook or a rule", function()
  local function passes_that_raise(problem)
    local function culprit()
      wick.enable_grad()
      error(problem)
    end
    local op = wick.custom_op {
      forward = function(_, x)
        return x
      end,
      backward = culprit,
    }
    return {
      function()
        support.leaf(1):exp():grad_hook(culprit):exp():backward()
      end,
      function()
        op(support.leaf(1):exp()):exp():backward()
      end,
    }
  end

  it("arrives with its message and traceback, leaks nothing, and keeps the grad mode", function()
    for _, run in ipairs(passes_that_raise "on purpose") do
      local live = settled_memory()
      assert.matches(
        "^spec/hooks/gradients_spec.lua:%d+: on purpose\nstack traceback:.*'error'",
        (select(2, pcall(run)))
      )
      assert.is_true(wick.is_grad_enabled())
      assert.equal(live, settled_memory())
    end
    local y = support.leaf(1):exp():grad_hook(function()
      wick.enable_grad()
      error "on purpose"
    end)
    local _ <close> = wick.no_grad()
    assert.is_false(pcall(y.backward, y) or wick.is_grad_enabled())
  end)

  it("may be any value", function()
    local problem = {}
    for _, run in ipairs(passes_that_raise(problem)) do
      assert.equal(problem, (select(2, pcall(run))))
    end
  end)
end)

for _, mode in ipairs { "incremental", "generational" } do
  describe("with the " .. mode .. " collector, a hook", function()
    local earlier

    setup(function()
      earlier = collectgarbage(mode)
    end)

    teardown(function()
      collectgarbage(earlier)
    end)

    it("lives while a graph can call it, whenever it was attached", function()
      local x = support.leaf(1)
      local function build()
        local early = (x * 1):grad_hook(times(2))
        local late = early * 1
        local y = late * 1
        late:grad_hook(times(3))
        return y:grad_hook(times(5)):contiguous() -- another handle of the same tensor
      end
      local y = build()
      settled_memory()
      y:backward()
      assert.close(30, x.grad)
    end)

    it("is collected with its tensor, though it captures that", function()
      local live, watched = settled_memory(), setmetatable({}, { __mode = "v" })
      local function build()
        local x = wick.ones({ 1000 }, { requires_grad = true })
        local h = x * 2
        watched[1], watched[2] = x, h
        x:grad_hook(function(grad)
          return grad * x
        end)
        h:grad_hook(function(grad)
          return grad * h
        end)
          :sum()
          :backward()
      end
      build()
      assert.equal(live, settled_memory())
      assert.same({}, watched)
    end)

    it("runs though the leaf that it leads to has been collected", function()
      local calls = 0
      local function count()
        calls = calls + 1
      end
      local function build()
        return (support.leaf(1):grad_hook(count) * 2):grad_hook(count) * 3
      end
      local y = build()
      settled_memory()
      y:backward()
      assert.equal(2, calls)
    end)

    it("runs in a finalizer that is the last to have its tensor", function()
      local found
      local function build()
        local x = support.leaf(1):grad_hook(times(10))
        return setmetatable({}, {
          __gc = function()
            found = wick.autograd.grad(x * 2, x)[1]
          end,
        })
      end
      local holder = { build() }
      settled_memory()
      table.remove(holder)
      settled_memory()
      assert.close(20, found)
    end)

    local function self_hooked(x)
      local h = x * 2
      return h:grad_hook(function()
        return h and nil
      end)
    end

    for name, build in pairs {
      ["a later tensor"] = function(x)
        local state = { h = x * 2 }
        state.loss = state.h
          :grad_hook(function(grad)
            state.grad = grad
          end)
          :sum()
        state.loss:backward()
      end,
      ["its tensor under vmap"] = wick.vmap(self_hooked),
      ["its tensor under jvp"] = function(x)
        wick.jvp(self_hooked, { x }, { x })
      end,
      ["a leaf whose gradient has a graph"] = function(x)
        x:grad_hook(function()
          return x and nil
        end)
          :square()
          :sum()
          :backward { create_graph = true }
      end,
      ["its tensor, all along a chain"] = function(x)
        for _ = 1, 100 do
          x = self_hooked(x)
        end
      end,
      ["its output, as a custom rule"] = function(x)
        local y
        y = wick.custom_op {
          forward = function(_, v)
            return v * 2
          end,
          backward = function()
            return y
          end,
        }(x)
      end,
      ["a module that keeps its output"] = function(x)
        local module = nn.Linear(9, 9)
        module:register_backward_hook(function() end)
        module.output = module(x)
      end,
    } do
      it("is collected though it captures " .. name, function()
        local live = settled_memory()
        build(wick.ones({ 9 }, { requires_grad = true }))
        assert.equal(live, settled_memory())
      end)
    end

    it("does not pile up in a loop, even in chains", function()
      local output, status = support.run_host(([[
        collectgarbage "%s"
        local wick = require "wick"
        local x = wick.ones({ 1 << 14 }, { requires_grad = true })
        for _ = 1, 100 do
          local y = x
          for _ = 1, 30 do
            local h = y + 1
            y = h:grad_hook(function() return h and nil end)
          end
          y:sum():backward()
        end
        print(wick.memory().peak >> 20)
      ]]):format(mode))
      assert.equal(0, status, output)
      assert.is_true(tonumber(output) < 30, output)
    end)
  end)
end

describe("a module's hook", function()
  local layer

  before_each(function()
    layer = nn.Linear(1, 1, { bias = false })
    layer:load_state_dict { weight = T { { 3 } } }
  end)

  it("sees and may replace the inputs and the output, until it is removed", function()
    local before = layer:register_forward_pre_hook(function(_, inputs)
      return inputs[1] + 1
    end)
    local after = layer:register_forward_hook(function(module, inputs, output)
      assert.equal(layer, module)
      return output * 10 + inputs[1]
    end)
    assert.close({ 62 }, nn.Sequential { layer }(T { 1 }))
    before:remove()
    after:remove()
    assert.close({ 3 }, layer(T { 1 }))
  end)

  it("sees the gradients on both sides, and may replace the inputs'", function()
    local x, seen = support.leaf { 2 }, {}
    layer:register_backward_hook(function(_, grad_inputs, grad_outputs)
      seen[#seen + 1] =
        { grad_inputs[1] and grad_inputs[1]:item() or false, grad_outputs[1]:item() }
      return { grad_inputs[1] and grad_inputs[1] * 10 }
    end)
    local y = layer(x) * 5 + x
    y:backward()
    layer(T { 1 }):backward()
    assert.same({ { 15, 5 }, { false, 1 } }, seen)
    assert.close({ T { 151 }, T { { 11 } } }, { x.grad, layer.weight.grad })
  end)

  it("is collected with a module that it captures", function()
    local watched = setmetatable({}, { __mode = "v" })
    do
      local module = nn.Linear(1, 1)
      watched[1] = module
      module:register_forward_hook(function()
        return module and nil
      end)
    end
    settled_memory()
    assert.same({}, watched)
  end)
end)
