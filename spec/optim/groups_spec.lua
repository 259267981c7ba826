local support = require "spec.support"
local wick = require "wick"

local P, optim = support.leaf, wick.optim
local close, fails = support.assert_close, support.assert_fails

describe("parameter groups", function()
  local a, b, c, optimizer, n_traces
  before_each(function()
    a, b, c, n_traces = P(1), P(1), P(1), 0
    optimizer = optim.SGD({
      { params = { a }, name = "body" },
      { params = b, lr = 0.25, weight_decay = 1 },
    }, { lr = 0.5 })
  end)

  local function step()
    n_traces = n_traces + 1
    optimizer:zero_grad();
    (a + b + c):backward()
    optimizer:step()
  end

  for mode, prepare in pairs { eagerly = assert, compiled = wick.compile } do
    it("follow their own options and changes to them, " .. mode, function()
      local run = prepare(step)
      run()
      close({ 0.5, 0.5, 1 }, wick.stack { a, b, c })
      optimizer.param_groups[2].lr = 1
      run()
      close({ 0, -1, 1 }, wick.stack { a, b, c })
      optimizer.lr = 2
      run()
      close({ -2, -1, 1 }, wick.stack { a, b, c })
      optimizer.param_groups[2].weight_decay = 0
      run()
      close({ -4, -3, 1 }, wick.stack { a, b, c })
      optimizer:add_param_group { params = { c }, maximize = true }
      run()
      close({ -6, -5, 1.5 }, wick.stack { a, b, c })
    end)
  end

  it("change their rates without a new trace", function()
    local run = wick.compile(step)
    for i = 1, 4 do
      c.grad, optimizer.param_groups[i % 2 + 1].lr = nil, i
      run()
    end
    assert.equal(1, n_traces)
  end)

  it("show the first's options on the optimizer", function()
    assert.same({ 0.5, 0 }, { optimizer.lr, optimizer.weight_decay })
    assert.equal("body", optimizer.param_groups[1].name)
  end)

  it("are saved, and load only into groups of the same sizes", function()
    optimizer.param_groups[2].momentum = 0.5
    step()
    local dict = optimizer:state_dict()
    close(2, dict["state.1.momentum_buffer"])
    local same = optim.SGD { { params = { a } }, { params = { b } } }
    local group = same.param_groups[2]
    same:load_state_dict(dict)
    assert.same({ 0.5, 0.25, 0.5 }, { same.lr, group.lr, group.momentum })
    fails(function()
      optim.SGD({ { params = {} }, { params = { a, b } } }):load_state_dict(dict)
    end, "param_groups.1.params is [1], not [2]")
    fails(function()
      optim.SGD({ a, b }):load_state_dict(dict)
    end, "unexpected: param_groups.1.dampening")
  end)

  it("are refused when they overlap or are malformed", function()
    for message, groups in pairs {
      ["SGD: group 2: parameter 2 is already in group 1"] = {
        { params = a },
        { params = { b, a } },
      },
      ["group 1: a group is a table such as"] = { { a, b } },
      ["group 2: a group is a table such as"] = { { params = a }, b },
      ["did you mean 'momentum'"] = { { params = a, momentun = 1 } },
      ["group 1: nesterov needs a momentum"] = { { params = a, nesterov = true } },
      ["such as model:parameters()"] = { { params = wick.nn.Linear(1, 1) } },
      ["no parameters"] = { { params = {} } },
    } do
      fails(function()
        optim.SGD(groups)
      end, message)
    end
    fails(function()
      optimizer:add_param_group { params = { c, b } }
    end, "add_param_group: parameter 2 is already in group 2")
    assert.equal(2, #optimizer.param_groups)
  end)
end)

describe("a list with a nil inside", function()
  it("is refused, and not cut short", function()
    local a, b = wick.nn.Parameter(wick.ones(1)), wick.nn.Parameter(wick.ones(1))
    local optimizer = wick.optim.SGD { a, b }
    for _, call in ipairs {
      { wick.optim.SGD, { a, nil, b } },
      { wick.nn.utils.clip_grad_norm_, { a, nil, b }, 1 },
      { wick.placeholder, { nil, 4 } },
      { wick.eval, { a, nil, b } },
      { wick.jvp, wick.neg, { a, nil, b }, { a, nil, b } },
      { wick.optim.lr_scheduler.MultiStepLR, optimizer, { 1, nil, 3 } },
    } do
      support.assert_fails(function()
        call[1](table.unpack(call, 2))
      end, "list")
    end
  end)
end)
