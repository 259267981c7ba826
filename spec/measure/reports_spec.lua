local support = require "spec.support"
local wick = require "wick"

local nn, T = wick.nn, wick.tensor

local function identity(_, x)
  return x
end

local function named(name)
  return wick.custom_op { name = name, forward = identity, backward = identity }
end

describe("summary", function()
  it("gives each layer's shape, parameters, bytes and FLOPs", function()
    local summary = wick.summary(
      nn.Sequential { nn.Linear(100, 20), nn.ReLU(), nn.Linear(20, 3, { bias = false }) },
      wick.ones(8, 100)
    )
    local first = summary.layers[2]
    assert.same(
      { "0", "Linear", { 8, 20 }, 2020, 8080, 640 },
      { first.name, first.class, first.shape, first.parameters, first.bytes, first.output_bytes }
    )
    assert.equal(8 * 20 * (2 * 100 + 1), first.flops)
    assert.same(
      { 2080, first.flops + 8 * 20 + 2 * 8 * 3 * 20 },
      { summary.parameters, summary.flops }
    )
    assert.matches(
      "0: Linear +%[8, 20%] +2,020 +7.89 KiB +640 B +32,160\n.*\n2,080 parameters",
      tostring(summary)
    )
  end)

  it("counts a tied layer once, and leaves the model and the generator as they were", function()
    local Net = nn.Module:extend "Net"
    function Net:init()
      self.twice = nn.Linear(2, 2)
      self.unused = nn.Linear(1, 1):requires_grad_(false)
      self:register_buffer("steps", T(0))
    end
    function Net:forward(x)
      self.steps:add_(1)
      return self.twice(self.twice(x + wick.rand(2)))
    end
    local net = Net()
    local state = wick.get_rng_state()
    local summary = wick.summary(net, wick.ones(2))
    assert.same(
      { 8, 6, 2, 0 },
      { summary.parameters, summary.trainable, summary.layers[2].calls, net.steps:item() }
    )
    assert.matches("%(2 calls%).*not called", tostring(summary))
    assert.is_true(state:equal(wick.get_rng_state()))
    assert.equal(8, wick.summary(net).parameters)
  end)
end)

describe("profile", function()
  it("counts the arithmetic of convolution and attention, eager and compiled", function()
    local F, options = nn.functional, { backend = "cpu" }
    local x, weight = wick.ones({ 2, 3, 6, 6 }, options), wick.ones({ 4, 3, 3, 3 }, options)
    local function step()
      local y = F.conv2d(x, weight)
      return F.scaled_dot_product_attention(y, y, y)
    end
    local compiled = wick.compile(step)
    compiled()
    local convolution, product = 2 * (2 * 4 * 4 * 4) * 27, 2 * (2 * 4 * 4 * 4) * 4
    for _, f in ipairs { step, compiled } do
      local forward = wick.profile(f).forward
      assert.same({ convolution, 2 * product }, { forward.conv.flops, forward.attention.flops })
    end
  end)

  it("counts the calls and bytes of each op, forward and backward apart", function()
    local w = wick.ones({ 100, 100 }, { requires_grad = true })
    local profile, result = wick.profile(function(times)
      local y = w
      for _ = 1, times do
        y = y:matmul(w):tanh()
      end
      y:logsumexp({ 1, 2 }):backward()
      return "result"
    end, 3)
    assert.same({ "result", 3, 3, 3 }, {
      result,
      profile.forward.tanh.calls,
      profile.backward.tanh.calls,
      profile.backward.matmul.calls,
    })
    assert.same(
      { 3 * 40000, 3 * 2e6, 6 * 2e6 + 3e4 },
      { profile.forward.tanh.bytes, profile.forward.matmul.flops, profile.backward.matmul.flops }
    )
    assert.is_nil(profile.forward.tanh_backward or profile.forward.exp)
    assert.matches("logsumexp %(decomposed%) +forward +1 ", tostring(profile))
  end)

  it("measures the time that passes, in the op where it passes", function()
    local function slowly(_, grad)
      local deadline = wick.clock() + 0.02
      repeat
      until wick.clock() > deadline
      return grad
    end
    local op = wick.custom_op { name = "slow", forward = identity, backward = slowly }
    local profile = wick.profile(function()
      op(support.leaf(1)):backward()
    end)
    assert.is_true(
      profile.backward.slow.seconds >= 0.02 and profile.seconds >= profile.backward.slow.seconds
    )
  end)

  it("finds its own peak, and keeps the program's", function()
    wick.ones(1 << 22):free()
    local peak = wick.memory().peak
    local profile = wick.profile(function()
      wick.ones(1 << 18):free()
    end)
    assert.near(1 << 20, profile.peak_bytes - profile.start_bytes, 2000)
    assert.equal(peak, wick.memory().peak)
  end)

  it("nests, and ends with an error", function()
    local outer, inner = wick.profile(function()
      assert.has_error(function()
        wick.profile(error)
      end)
      return wick.profile(wick.exp, T(1):exp())
    end)
    T(1):exp()
    assert.same({ 2, 1 }, { outer.forward.exp.calls, inner.forward.exp.calls })
  end)

  it("saves a trace in which a name stays text", function()
    local path = os.tmpname()
    finally(function()
      os.remove(path)
    end)
    local profile = wick.profile(function()
      named 'a"\\\n\xFF'(support.leaf(1):exp()):backward()
    end)
    profile:save(path)
    local file <close> = assert(io.open(path))
    local events = require("dkjson").decode(file:read "a").traceEvents
    local names, ended = {}, 0
    for i, event in ipairs(events) do
      assert.is_true(event.ph == "X" and event.ts >= ended - 1e-6 and event.dur >= 0)
      names[i], ended = event.cat .. " " .. event.name, event.ts + event.dur
    end
    assert.same({
      "forward exp",
      "backward seed_grad",
      'backward a"\\\n\u{FFFD}',
      "backward exp",
      "backward accumulate_grad",
    }, names)
    support.assert_fails(function()
      profile:save(path .. "/x")
    end, "reports_spec.lua", "cannot write", "Not a directory")
  end)
end)

describe("timeit", function()
  it("gives the time of one call, and its spread", function()
    local timing = wick.timeit(function()
      local deadline = wick.clock() + 1e-4
      repeat
      until wick.clock() > deadline
    end, { seconds = 0.02, samples = 7 })
    assert.is_true(
      1e-4 <= timing.min and timing.min <= timing.median and timing.median <= timing.max
    )
    assert.is_true(#timing.samples >= 7 and timing.iqr <= timing.max - timing.min)
    assert.matches("^median [%d.]+ .?s, interquartile range", tostring(timing))
  end)
end)

describe("to_dot", function()
  it("has each op once, with its edges, shapes and constants", function()
    local x = support.leaf { 1, 2 }
    local h = x:exp()
    assert.equal(
      [[
digraph wick {
  node [shape=box];
  n1 [label="x", shape=ellipse];
  n2 [label="exp"];
  n1 -> n2 [label="float32 [2]"];
  n3 [label="mul"];
  n2 -> n3 [label="float32 [2]"];
  c3_2 [label="3", shape=plaintext];
  c3_2 -> n3;
  n4 [label="add"];
  n2 -> n4 [label="float32 [2]"];
  n3 -> n4 [label="float32 [2]"];
  result [label="float32 [2]", shape=plaintext];
  n4 -> result;
}
]],
      wick.to_dot(h + h * 3, { x = x })
    )
  end)

  it("names a module's parameters, and keeps a name as text", function()
    local layer = nn.Linear(1, 1)
    assert.matches('label="weight"', layer(T { 1 }):to_dot(layer), 1, true)
    assert.matches(
      [[label="a\"];\\N&amp;\n"]],
      wick.to_dot(named 'a"];\\N&\n'(support.leaf(1))),
      1,
      true
    )
    assert.matches("^digraph wick {.*result.*}\n$", wick.to_dot(T(1)))
  end)
end)
