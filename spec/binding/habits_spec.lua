local support = require "spec.support"
local wick = require "wick"

local function evaluate(code)
  local names = { wick = wick, nn = wick.nn, F = wick.nn.functional, x = wick.ones(2, 3) }
  names.parameters = wick.nn.Linear(3, 2):parameters()
  return assert(load("return " .. code, "=user", "t", names))()
end

describe("a habit from another library gets advice:", function()
  for code, advice in pairs {
    ["x:astype 'int64'"] = "wick has no 'astype': use to(dtype)",
    ["x:cmul(x)"] = "use mul()",
    ["x:max(2).indices"] = "local values, indices = x:max(2)",
    ["wick.array { 1 }"] = "use tensor()",
    ["nn.SpatialConvolution(1, 2, 3, 3)"] = "wick.nn has no 'SpatialConvolution': use Conv2d",
    ["nn.LogSoftMax()"] = "use LogSoftmax",
    ["wick.optim.sgd"] = "use SGD",
    ["wick.autograd.Function"] = "use wick.custom_op()",
    ["wick.data.DataLoader(x)"] = "use batches()",
    ["x:to { device = 'cpu' }"] = "did you mean 'backend'?",
    ["x:std { ddof = 1 }"] = "did you mean 'correction'?",
    ["wick.optim.SGD(parameters, { learningRate = 1 })"] = "did you mean 'lr'?",
    ["x.reshape(3, 2)"] = "not the number 3; a method is called with a colon",
    ["wick:zeros(2, 3)"] = "zeros: call it with a dot, not a colon",
    ["F:relu(x)"] = "relu: call it with a dot, not a colon",
    ["x + { 1, 2, 3 }"] = "not a table; wick.tensor() makes one of a list",
    ["x:round(2)"] = "takes at most 1 argument, but has 2",
  } do
    it(code, function()
      support.assert_refuses(advice, evaluate, code)
    end)
  end
end)

describe("PyTorch's name for a dtype", function()
  it("is that dtype", function()
    assert.equal("int64", evaluate "wick.ones(2, { dtype = wick.long }).dtype")
    assert.equal("bfloat16", evaluate "x:to(wick.bfloat16).dtype")
    assert.is_true(evaluate "x.dtype == wick.float32 and x:double().dtype == wick.double")
  end)
end)

describe("advice", function()
  it("leaves nil what a program may test for", function()
    for code in ("wick.cuda nn.Conv3d nn[1] wick.optim.Adagrad x.type x.array"):gmatch "%S+" do
      assert.is_nil(evaluate(code), code)
    end
  end)

  it("hides no name that wick has", function()
    for name in pairs(require("wick.core").respellings) do
      assert.is_true(rawget(wick, name) == nil or name == "data", name) -- a field of tensors
    end
    assert.equal("int64", evaluate "x:long().dtype")
  end)

  it("blames a colon only if the table holds the function that was called", function()
    support.assert_refuses("input must be a tensor", wick.sum, { sum = evaluate })
  end)
end)

describe("printing shows the settings of", function()
  local function assert_prints(code, ...)
    assert.equal(table.concat { ... }, tostring(evaluate(code)))
  end

  it("an optimizer", function()
    assert_prints(
      "wick.optim.Adam(parameters, { lr = 0.01 })",
      "Adam(2 tensors, lr=0.01, betas={0.9, 0.999}, eps=1e-08, weight_decay=0, amsgrad=false, ",
      "maximize=false)"
    )
  end)

  it("each of its groups", function()
    local others = "momentum=0, dampening=0, weight_decay=0, nesterov=false, maximize=false\n"
    assert_prints(
      "wick.optim.SGD { { params = { parameters[1] } }, { params = { parameters[2] }, lr = 2 } }",
      "SGD(\n  1 tensor, lr=0.001, " .. others .. "  1 tensor, lr=2, " .. others .. ")"
    )
  end)

  it("a schedule", function()
    assert_prints(
      "wick.optim.lr_scheduler.MultiStepLR(wick.optim.SGD(parameters), { 2, 5 })",
      "MultiStepLR(milestones={2, 5}, gamma=0.1, last_epoch=0)"
    )
  end)

  it("batches", function()
    assert_prints(
      "wick.data.batches(x, 8)",
      "batches(2 samples, batch_size=8, shuffle=false, drop_last=false)"
    )
  end)
end)
