local support = require "spec.support"
local wick = require "wick"

local P, T, optim = support.leaf, wick.tensor, wick.optim
local close, fails = support.assert_close, support.assert_fails

-- The options, and where PyTorch is after twenty steps on w^2 + sin(w) from { 1, -2, 0.5 }.
local trajectories = {
  SGD = {
    { {}, { 0.949753555559, -1.91408514241, 0.46298961777 } },
    { { lr = 0.1 }, { -0.441743810734, -0.45463393814, -0.445500369552 } },
    { { lr = 0.1, momentum = 0.9 }, { -0.800015099155, 0.0554461998558, -0.663987053933 } },
    {
      { lr = 0.1, momentum = 0.9, dampening = 0.3 },
      { -0.709859565695, -0.0347506036341, -0.660906972247 },
    },
    { { lr = 0.1, dampening = 0.3 }, { -0.441743810734, -0.45463393814, -0.445500369552 } },
    {
      { lr = 0.1, momentum = 0.9, nesterov = true },
      { -0.4651202643, -0.435983040543, -0.458603777658 },
    },
    { { lr = 0.1, weight_decay = 0.2 }, { -0.410731815197, -0.418708773377, -0.412998591188 } },
    { { lr = 0.1, maximize = true }, { 36.8418350091, -82.8176271608, 23.6755322875 } },
    {
      { lr = 0.1, momentum = 0.5, weight_decay = 0.2, nesterov = true, maximize = true },
      { 252.874088833, -564.267187612, 171.869933324 },
    },
  },
  Adam = {
    { {}, { 0.980010903102, -1.98001574721, 0.480019456949 } },
    { { lr = 0.3 }, { -0.148797929434, -0.408927540137, -0.337364373507 } },
    { { lr = 0.3, betas = { 0.5, 0.6 } }, { -0.52125827468, -0.527237174492, -0.502719364169 } },
    { { lr = 0.3, betas = { 0, 0 } }, { -0.200000147855, -0.200000167557, -0.699999807213 } },
    { { lr = 0.3, eps = 0.1 }, { -0.194239867622, -0.357234504789, -0.280812772675 } },
    { { lr = 0.3, weight_decay = 0.2 }, { -0.112578794561, -0.346522642933, -0.330992040257 } },
    {
      { lr = 0.3, betas = { 0.5, 0.6 }, amsgrad = true },
      { -0.44902293382, -0.448561678855, -0.450668644456 },
    },
    { { lr = 0.3, maximize = true }, { 7.34886737317, -8.28031646108, 6.84841498242 } },
    {
      {
        lr = 0.3,
        betas = { 0.5, 0.6 },
        eps = 0.1,
        weight_decay = 0.2,
        amsgrad = true,
        maximize = true,
      },
      { 7.0023455724, -8.01114183126, 6.48278145394 },
    },
  },
  AdamW = {
    { {}, { 0.979812930729, -1.97961800107, 0.479921462709 } },
    { { lr = 0.3, weight_decay = 0.2 }, { -0.241938271296, -0.521641846088, -0.441836942017 } },
    {
      {
        lr = 0.3,
        betas = { 0.5, 0.6 },
        eps = 0.1,
        weight_decay = 0.2,
        amsgrad = true,
        maximize = true,
      },
      { 3.81524029965, -4.11511833972, 3.66544684299 },
    },
  },
  RMSprop = {
    { {}, { 0.295910023337, -1.31543471461, -0.141140342769 } },
    {
      { lr = 0.05, alpha = 0.9, eps = 0.1, weight_decay = 0.2 },
      { -0.0962172534168, -0.893155524445, -0.357108256244 },
    },
    { { momentum = 0.9 }, { -0.664001142227, 0.172306406629, -0.270110710326 } },
    { { alpha = 0.9, centered = true }, { 0.543229814556, -1.55223746605, 0.0661666276369 } },
    {
      { alpha = 0.9, momentum = 0.5, centered = true, weight_decay = 0.2, maximize = true },
      { 1.94157947369, -2.96158997804, 1.45929458683 },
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
          close(expected, run(start { dtype = "float64", backend = backend }, 20), 1e-11, backend)
          close(expected, run(start { backend = backend }, 20), 2e-6, backend)
        end
      end)

      it("follows PyTorch when compiled", function()
        for _, backend in ipairs { "cpu", "reference" } do
          local w = start { dtype = "float64", backend = backend }
          local optimizer, step = optim[name]({ w }, options), wick.compile(descend)
          for _ = 1, 20 do
            step(optimizer, w, 1)
          end
          close(expected, w, 1e-11, backend)
        end
      end)

      it("resumes from its state dict in an optimizer with other options", function()
        local w = start()
        local first, second = optim[name]({ w }, options), optim[name]({ w }, { lr = 9 })
        descend(first, w, 2)
        second:load_state_dict(first:state_dict())
        close(expected, descend(second, w, 18), 1e-11)
      end)

      it("updates a strided parameter, and nothing between its elements", function()
        local base = T({ { 1, 7 }, { -2, 7 }, { 0.5, 7 } }, { dtype = "float64" })
        run(wick.nn.Parameter(base.T[1]), 20)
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

for _, name in ipairs { "SGD", "Adam" } do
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
      w.grad, optimizer.param_groups[1].lr = T { 1 }, "fast"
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

  it("names all that does not fit at once", function()
    local w = P { 1 }
    local source, target = optim.RMSprop({ w }, { centered = true }), optim.RMSprop { w }
    step(source, w)
    local dict = source:state_dict()
    dict.alpha, dict["state.0.step"], dict.beta = nil, nil, T(1)
    dict.eps, dict["state.0.grad_avg"] = 0.1, T { 1, 2 }
    fails(
      function()
        target:load_state_dict(dict)
      end,
      "missing: alpha; state.0.step\n",
      "unexpected: beta\n",
      "eps is 0.1, not []; state.0.grad_avg is [2], not [1]"
    )
    dict = source:state_dict()
    dict.lr = wick.placeholder {}
    fails(function()
      target:load_state_dict(dict)
    end, "lr is part of a graph of placeholders")
    dict.lr = T(0 / 0)
    fails(function()
      target:load_state_dict(dict)
    end, "load_state_dict: lr must be a number")
    dict.lr, dict.eps = T(1), T(-1)
    fails(function()
      target:load_state_dict(dict)
    end, "load_state_dict: eps must be a number from 0 up")
    assert.is_false(target.centered)
    assert.is_nil(target:state_dict()["state.0.step"])
  end)

  it("has these names and no others, so that saved ones keep loading", function()
    local w = P { 1 }
    local optimizer = optim.Adam { w }
    local dict = { lr = T(0.5), betas = T { 0.9, 0.999 }, eps = T(1e-8), weight_decay = T(0) }
    dict.amsgrad, dict.maximize, dict["state.0.step"] = T(false), T(false), T(1):long()
    dict["state.0.exp_avg"], dict["state.0.exp_avg_sq"] = T { 0.2 }, T { 0.004 }
    optimizer:load_state_dict(dict)
    for name, value in pairs(optimizer:state_dict()) do
      close(dict[name], value)
    end
    step(optimizer, w)
    close({ 0.5 }, w, 1e-5)
  end)

  it("follows a module that moves", function()
    local module = wick.nn.Module()
    module.w = wick.nn.Parameter(start { dtype = "float32" })
    local options, expected = table.unpack(trajectories.Adam[2])
    local optimizer = optim.Adam(module:parameters(), options)
    descend(optimizer, module.w, 2)
    module:to("float64"):to "reference"
    close(expected, descend(optimizer, module.w, 18))
  end)
end)

describe("an option that is assigned to an optimizer", function()
  it("is checked at once", function()
    local optimizer = optim.Adam { wick.ones({ 1 }, { requires_grad = true }) }
    for name, value in pairs { lr = 0 / 0, betas = 0.9, eps = -1, amsgrad = 1 } do
      local before = optimizer[name]
      fails(function()
        optimizer[name] = value
      end, "optimizers_spec.lua", "Adam: " .. name .. " must be")
      assert.equal(before, optimizer[name])
    end
  end)
end)
