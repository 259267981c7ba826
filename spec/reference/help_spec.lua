local entries = require "wick.internal.help.entries"
local help = require "wick.internal.help"
local support = require "spec.support"
local wick = require "wick"

local nn = wick.nn

local function assert_begins(start, subject)
  assert.equal(start, assert(help(subject), start):sub(1, #start))
end

describe("help", function()
  it("gives the signature, a summary and an example", function()
    local text = assert(help("topk", 100))
    assert.matches("^wick.topk%(input: Tensor, k: integer, dim: integer = %-1, ", text)
    assert.matches("-> values: Tensor, indices: Tensor", text, 1, true)
    assert.matches("The `k` largest values", text, 1, true)
    assert.matches(":topk(2)", text, 1, true)
    assert.matches("--> tensor([3, 1]", text, 1, true)
  end)

  it("finds every entry by its title", function()
    for _, entry in ipairs(entries) do
      assert_begins(entry.title, entry.title)
    end
  end)

  for name, start in pairs {
    ["matmul"] = "wick.matmul(",
    [" wick.matmul() "] = "wick.matmul(",
    ["torch.nn.Linear"] = "wick.nn.Linear(",
    ["F.relu"] = "wick.relu(",
    ["F"] = "wick.nn.functional\n",
    ["x:sum"] = "wick.sum(",
    ["x:add_"] = "tensor:add_(",
    ["wick.randn(2):size"] = "tensor:size(",
    ["grad"] = "wick.grad(",
    ["x.grad"] = "tensor.grad:",
    ["autograd.grad"] = "wick.autograd.grad(",
    ["model:eval"] = "module:eval(",
    ["scheduler:step"] = "schedule:step(",
    ["report.kinks"] = "GradcheckReport\n",
    ["assert.close"] = "assert.close(",
    ["norm"] = "wick.linalg.norm(",
    ["x.data"] = "wick has no 'data': use detach().\n\nwick.detach(",
    ["torch.arange"] = "wick has no 'arange': use range(",
    ["DataLoader"] = "wick.data has no 'DataLoader': use batches().\n\nwick.data.batches(",
    ["matmlu"] = "wick has no 'matmlu'.\n\nSimilar names: wick.matmul",
    ["nn.conv2D"] = "wick.nn has no 'conv2D': use Conv2d.\n\nwick.nn.Conv2d(",
    ["pool"] = "wick has no 'pool'.\n\nSimilar names: wick.nn.AdaptiveAvgPool1d",
  } do
    it(("understands %q"):format(name), function()
      assert_begins(start, name)
    end)
  end

  it("knows every function and table of the submodules by its value", function()
    for _, module in ipairs { wick, nn, nn.init, wick.optim, wick.linalg, wick.testing } do
      for name, value in pairs(module) do
        assert.matches(name, assert(help(type(value) == "string" and name or value)), 1, true)
      end
    end
  end)

  it("knows objects and their methods", function()
    local x = wick.ones(2)
    local optimizer = wick.optim.Adam { x }
    local schedule = wick.optim.lr_scheduler.StepLR(optimizer, 1)
    assert_begins("Tensor\n", x)
    assert_begins("tensor:size(", x.size)
    assert_begins("wick.nn.Linear(", nn.Linear:extend "Mine"(2, 2))
    assert_begins("wick.nn.Module\n", nn.Module:extend "Net")
    assert_begins("module:parameters(", nn.ReLU().parameters)
    assert_begins("wick.optim.Adam(", optimizer)
    assert_begins("optimizer:step(", optimizer.step)
    assert_begins("wick.optim.lr_scheduler.StepLR(", schedule)
    assert_begins("schedule:step(", schedule.step)
    assert_begins("profile:save(", wick.profile(wick.clock).save)
    assert_begins("HookHandle\n", nn.ReLU():register_forward_hook(print))
    assert_begins("wick.compile(", wick.compile(wick.exp))
  end)

  it("gives nil for what it does not know, and runs none of its code", function()
    local cyclic = {}
    cyclic.__index = setmetatable(cyclic, cyclic)
    local touchy = setmetatable({}, { __index = error, __eq = error, __metatable = false })
    local posing = setmetatable({ _rule = 1 }, { __name = "wick.schedule" })
    local long = ("x"):rep(1000000)
    local strangers = { print, {}, 0 / 0, false, io.stdout, cyclic, touchy, long, "", "%(\0" }
    for _, subject in ipairs(strangers) do
      assert.is_nil(help(subject))
    end
    assert.is_nil(help "math.floor")
    assert.is_nil(help "zzzzzz")
    assert_begins("Schedule\n", posing)
  end)

  it("keeps all but the example within the width", function()
    for _, subject in ipairs { "wick", "fit", "Conv2d", "GradcheckReport", "pool" } do
      for line in
        assert(help(subject, 72)):gsub("Example:.-\n\n", ""):gsub("Example:.*", ""):gmatch "[^\n]+"
      do
        assert.is_true(#line <= 72, line)
      end
    end
  end)

  it("leaves the random state and the peak of memory alone", function()
    local schedule = wick.optim.lr_scheduler.StepLR(wick.optim.SGD { wick.ones(1) }, 1)
    wick.zeros(100000):free()
    local state, peak = wick.get_rng_state(), wick.memory().peak
    for _, subject in ipairs { "randn", "manual_seed", schedule.step, print } do
      help(subject)
    end
    assert.is_true(wick.get_rng_state():equal(state))
    assert.is_true(wick.memory().peak >= peak)
  end)

  it("prints from stock Lua, and is loaded only then", function()
    local output, status = support.run_stock [[
      local wick = require "wick"
      assert(not package.loaded["wick.internal.help.entries"])
      wick.help(wick.matmul)
      wick.help(print)
      wick.help()
      assert(not package.loaded["wick.nn"])
    ]]
    assert.equal(0, status, output)
    assert.matches(
      "^wick.matmul%(.*\nwick has no help for a function.\n.*counting starts at 1",
      output
    )
  end)
end)
