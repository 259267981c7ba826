local support = require "spec.support"
local wick = require "wick"

local P, T, optim = support.leaf, wick.tensor, wick.optim
local close, fails = support.assert_close, support.assert_fails

-- The options, and where PyTorch is after five steps on w^2 + sin(w) from { 1, -2, 0.5 }.
local trajectories = {
  SGD = {
    { {}, { 0.98732793688, -1.97804749081, 0.490640640099 } },
    { { lr = 0.1 }, { 0.0383424273906, -0.764492744821, -0.163721489086 } },
    { { lr = 0.1, momentum = 0.9 }, { -1.21303936322, 0.826164597867, -1.01294031991 } },
    {
      { lr = 0.1, momentum = 0.9, dampening = 0.3 },
      { -0.975152515626, 0.651478723201, -0.871336370106 },
    },
    { { lr = 0.1, dampening = 0.3 }, { 0.0383424273906, -0.764492744821, -0.163721489086 } },
    {
      { lr = 0.1, momentum = 0.9, nesterov = true },
      { -0.988018582526, 0.275083760109, -0.817392936354 },
    },
    { { lr = 0.1, weight_decay = 0.2 }, { 0.00586715536848, -0.700534256843, -0.17124550093 } },
    { { lr = 0.1, maximize = true }, { 2.56857192251, -5.45700538805, 1.71391481907 } },
    {
      { lr = 0.1, momentum = 0.5, weight_decay = 0.2, nesterov = true, maximize = true },
      { 3.82206350418, -8.30194746445, 2.70237153298 },
    },
  },
  Adam = {
    { {}, { 0.995000198338, -1.9950002867, 0.495000353052 } },
    { { lr = 0.3 }, { -0.433164104601, -0.584176163867, -0.78558586427 } },
    { { lr = 0.3, betas = { 0.5, 0.6 } }, { -0.405669397118, -0.613391188831, -0.632847154186 } },
    { { lr = 0.3, betas = { 0.0, 0.0 } }, { -0.499999988008, -0.500000007709, -0.399999972397 } },
    { { lr = 0.3, eps = 0.1 }, { -0.376094757458, -0.618394635949, -0.731996203803 } },
    { { lr = 0.3, weight_decay = 0.2 }, { -0.426635478395, -0.58059324654, -0.763974250959 } },
    {
      { lr = 0.3, betas = { 0.5, 0.6 }, amsgrad = true },
      { -0.297560597438, -0.745880712175, -0.545088464951 },
    },
    { { lr = 0.3, maximize = true }, { 2.50670821149, -3.50585385845, 2.00526245409 } },
    {
      {
        lr = 0.3,
        betas = { 0.5, 0.6 },
        eps = 0.1,
        weight_decay = 0.2,
        amsgrad = true,
        maximize = true,
      },
      { 2.4560268463, -3.48286209847, 1.94590437993 },
    },
  },
}

local function descend(optimizer, w, steps)
  for _ = 1, steps do
    optimizer:zero_grad();
    (w * w + w:sin()):sum():backward()
    optimizer:step()
  end
  return w
end

local function start(options)
  return T({ 1, -2, 0.5 }, options or { dtype = "float64" }):requires_grad_()
end

for name, cases in pairs(trajectories) do
  for number, case in ipairs(cases) do
    local options, expected = table.unpack(case)

    local function run(w, steps)
      return descend(optim[name]({ w }, options), w, steps)
    end

    describe(("%s with option set %d"):format(name, number), function()
      it("follows PyTorch on each backend", function()
        for _, backend in ipairs { "cpu", "reference" } do
          close(expected, run(start { dtype = "float64", backend = backend }, 5), 1e-11, backend)
          close(expected, run(start { backend = backend }, 5), 2e-6, backend)
        end
      end)

      it("resumes from its state dict in an optimizer with other options", function()
        local w = start()
        local first, second = optim[name]({ w }, options), optim[name]({ w }, { lr = 9 })
        descend(first, w, 2)
        second:load_state_dict(first:state_dict())
        close(expected, descend(second, w, 3), 1e-11)
      end)

      it("updates a strided parameter, and nothing between its elements", function()
        local base = T({ { 1, 7 }, { -2, 7 }, { 0.5, 7 } }, { dtype = "float64" })
        run(wick.nn.Parameter(base.T[1]), 5)
        close({ expected, { 7, 7, 7 } }, base.T, 1e-11)
      end)

      it("has a fused kernel that agrees with the reference at any size", function()
        wick.manual_seed(number)
        for _, shape in ipairs { {}, { 0 }, { 5, 7 }, { 70001 } } do
          local values, grad, results = wick.randn(shape):double(), wick.randn(shape):double(), {}
          for i, backend in ipairs { "cpu", "reference" } do
            local w = values:to(backend):clone().T:requires_grad_()
            local optimizer = optim[name]({ w }, options)
            for step = 1, 2 do
              w.grad = (grad.T / step):to(backend):contiguous()
              optimizer:step()
            end
            results[i] = w:detach():to "cpu"
          end
          assert.is_true(results[1]:allclose(results[2], 1e-12, 1e-12))
        end
      end)

      it("takes a step in 16 bits as in 32, rounded", function()
        for dtype, epsilon in pairs { float16 = 2 ^ -10, bfloat16 = 2 ^ -7 } do
          local w = run(start { dtype = dtype }, 1)
          assert.equal(dtype, w.dtype)
          close(run(start(), 1), w, epsilon, dtype)
        end
      end)
    end)
  end
end

for name in pairs(trajectories) do
  describe(name, function()
    local new = optim[name]

    it("takes lr by position, and a new one at any time", function()
      local w = P { 1 }
      local optimizer = new({ w }, 0.5)
      w.grad = T { 1 }
      optimizer:step()
      optimizer.lr = optimizer.lr / 2
      optimizer:step()
      close({ 0.25 }, w)
      close({ 1 }, w.grad)
    end)

    it("passes over a parameter without a gradient, and steps a repeated one once", function()
      local idle, w = P { 1 }, P { 1 }
      local optimizer = new({ idle, w, w }, { lr = 0.5 })
      w.grad = T { 1 }
      optimizer:step()
      close({ 1, 0.5 }, wick.cat { idle, w })
      idle.grad, w.grad = T { 1 }, nil
      optimizer:step()
      close({ 0.5, 0.5 }, wick.cat { idle, w })
    end)

    it("drops gradients, or fills them with zeros", function()
      local w = P { 1 }
      local optimizer = new { w }
      w.grad = T { 1 }
      optimizer:zero_grad { set_to_none = false }
      assert.same({ 0 }, w.grad:totable())
      optimizer:zero_grad()
      assert.is_nil(w.grad)
    end)

    it("calls a closure with recording on, and gives its result", function()
      local w = P { 1 }
      local optimizer = new({ w }, 0.5)
      local _ <close> = wick.no_grad()
      assert.equal(
        "loss",
        optimizer:step(function()
          w:sum():backward()
          return "loss"
        end)
      )
      close({ 0.5 }, w)
    end)

    it("refuses what it cannot optimize", function()
      fails(function()
        new {}
      end, name .. ":", "no parameters")
      fails(function()
        new(wick.nn.Linear(1, 1))
      end, "model:parameters()")
      fails(function()
        new(P { 1 })
      end, "a list")
      fails(function()
        new { P { 1 } * 2 }
      end, "parameter 1")
      fails(function()
        new { P { 1 }, T({ 1 }):long() }
      end, "parameter 2")
    end)

    it("refuses bad options and calls", function()
      local list = { P { 1 } }
      fails(function()
        new(list, { lr = -1 })
      end, name .. ": lr", "-1")
      fails(function()
        new(list, { lr = 0 / 0 })
      end, name .. ": lr")
      fails(function()
        new(list, { weightdecay = 1 })
      end, "mean 'weight_decay'")
      fails(function()
        new { list[1], lr = 0.1 }
      end, name .. ":", "'lr'")
      fails(function()
        new(list).step()
      end, "step:", "colon")
      fails(function()
        new(list):step(list[1])
      end, "step:", "closure")
    end)

    it("leaves the parameter when lr is no number", function()
      local w = P { 1 }
      local optimizer = new { w }
      w.grad, optimizer.lr = T { 1 }, "fast"
      fails(function()
        optimizer:step()
      end, "step:", "lr")
      assert.equal(1, w:item())
    end)
  end)
end

describe("an optimizer's options", function()
  it("must make sense together", function()
    fails(function()
      optim.SGD({ P(1) }, { nesterov = true })
    end, "SGD:", "momentum")
    fails(function()
      optim.Adam({ P(1) }, { betas = { 0.9, 1 } })
    end, "Adam: betas")
    fails(function()
      optim.Adam({ P(1) }, { betas = 0.9 })
    end, "Adam: betas")
  end)

  it("are not shared with other optimizers", function()
    optim.Adam({ P(1) }).betas[1] = 0
    assert.same({ 0.9, 0.999 }, optim.Adam({ P(1) }).betas)
  end)
end)

describe("an optimizer's state", function()
  local function step(optimizer, w)
    optimizer:zero_grad();
    (w * w):backward()
    optimizer:step()
  end

  it("is a flat snapshot, from which a default optimizer carries on", function()
    local w = P { 1 }
    local first, second = optim.Adam({ w }, { lr = 0.5 }), optim.Adam { w }
    step(first, w)
    step(first, w)
    local dict = first:state_dict()
    for key, value in pairs(dict) do
      assert.is_true(type(key) == "string" and wick.is_tensor(value))
    end
    second:load_state_dict(dict)
    step(second, w)
    close({ -0.3359 }, w, 5e-5)
    first:step()
    assert.same({ 0.5, 2 }, { dict.lr:item(), dict["state.0.step"]:item() })
  end)

  it("is refused whole if it does not fit", function()
    local w = P { 1 }
    local source, target = optim.Adam({ w }, 0.5), optim.Adam { P { 1, 2 } }
    step(source, w)
    fails(function()
      target:load_state_dict(source:state_dict())
    end, "exp_avg is [1], not [2]")
    fails(function()
      target:load_state_dict(optim.SGD({ w }):state_dict())
    end, "missing", "betas")
    assert.equal(1e-3, target.lr)
    assert.is_nil(target:state_dict()["state.0.step"])
  end)

  it("follows a module that moves", function()
    local module = wick.nn.Module()
    module.w = wick.nn.Parameter(start { dtype = "float32" })
    local options, expected = table.unpack(trajectories.Adam[2])
    local optimizer = optim.Adam(module:parameters(), options)
    descend(optimizer, module.w, 2)
    module:to("float64"):to "reference"
    close(expected, descend(optimizer, module.w, 3))
  end)
end)
