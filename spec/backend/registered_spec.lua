local support = require "spec.support"
local wick = require "wick"
require "wick.busted"

local T = wick.tensor

describe("a backend defined in Lua", function()
  it("runs its kernels on tensors of the base, and leaves the rest to that", function()
    local seen = {}
    wick.register_backend("softsign", {
      base = "reference",
      kernels = {
        tanh = function(x)
          seen = { x.backend, wick.ones(1).backend, x.requires_grad }
          return x:div_(x:abs() + 1)
        end,
      },
    })
    local x = support.leaf { 1, 3 }
    local y = x:to("softsign"):tanh() * 2
    y:sum():backward()
    assert.same({ "reference", "reference", false }, seen)
    assert.same({ "softsign", { 1, 1.5 }, { 1, 3 } }, { y.backend, y:totable(), x:totable() })
    assert.close({ 1.5, 0.875 }, x.grad)
    assert.close({ 0.5 }, T({ 1 }, { backend = "softsign" }):tanh_())
    assert.matches("softsign", table.concat(wick.backends(), " "))
  end)

  it("passes each kernel the arguments of the function of its name", function()
    local kernels, calls = {}, {}
    for name in ("mul where matmul linear sum amax logsumexp cumsum softmax"):gmatch "%S+" do
      kernels[name] = function(...)
        calls[name] = true
        return (wick[name] or wick.nn.functional[name])(...)
      end
    end
    wick.register_backend("relay", { kernels = kernels })
    wick.manual_seed(1)
    assert.gradients(function(x)
      local y = wick.nn.functional.linear(x * 2, x):softmax(1):matmul(x):cumsum(2)
      return y:gt(0):where(y, 0):sum(1, true):amax(2) + x:logsumexp { 1, 2 }
    end, { wick.randn(2, 3) }, { backend = "relay", order = 2, forward_mode = true })
    for name in pairs(kernels) do
      assert.is_true(calls[name], name)
    end
  end)

  it("may be the base of another, and be given other kernels", function()
    local function adding(amount)
      return {
        exp = function(x)
          return x + amount
        end,
      }
    end
    wick.register_backend("lower", { kernels = adding(1) })
    wick.register_backend("upper", { base = "lower", kernels = { sin = wick.exp } })
    local x = T({ 0 }, { backend = "upper" })
    assert.close({ 2 }, x:exp():sin())
    wick.register_backend("lower", { kernels = adding(5) })
    assert.close({ 10 }, x:exp():sin())
  end)

  it("survives a kernel that frees the op's own arguments", function()
    local x
    wick.register_backend("hasty", {
      kernels = {
        exp = function(v)
          x:free()
          collectgarbage()
          return v:exp()
        end,
      },
    })
    x = wick.zeros({ 1000 }, { backend = "hasty" })
    assert.close(math.log(1000), x:logsumexp(1))
  end)

  it("names a kernel that fails or gives the wrong thing", function()
    for message, kernel in pairs {
      ["on purpose"] = function()
        error "on purpose"
      end,
      ["the exp kernel of 'broken' must give shape [2], not []"] = wick.sum,
      ["the kernel of 'broken' must return a tensor, not nil"] = function() end,
    } do
      wick.register_backend("broken", { kernels = { exp = kernel } })
      local x = wick.ones({ 2 }, { backend = "broken" })
      support.assert_fails(function()
        x:exp_()
      end, "registered_spec.lua", message)
      assert.same({ { 1, 1 }, "cpu" }, { x:totable(), wick.get_default_backend() })
    end
  end)

  it("is refused, with the cause, where its definition is wrong", function()
    local count = #wick.backends()
    for message, args in pairs {
      ["'cpu' is built in"] = { "cpu" },
      ["that is no dtype"] = { "float32" },
      ["no backend named 'gpu'"] = { "new", { base = "gpu" } },
      ["did you mean 'tanh'"] = { "new", { kernels = { tanhh = print } } },
      ["the kernel for tanh must be a function"] = { "new", { kernels = { tanh = 1 } } },
    } do
      support.assert_fails(function()
        wick.register_backend(table.unpack(args))
      end, "registered_spec.lua", message)
    end
    assert.equal(count, #wick.backends())
  end)
end)
