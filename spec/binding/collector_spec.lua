local process = require "spec.support.process"

local MiB = 1 << 20

local function assert_below(limit, bytes)
  assert.is_true(bytes < limit, ("%.1f MiB is not below %.1f MiB"):format(bytes / MiB, limit / MiB))
end

for _, mode in ipairs { "incremental", "generational" } do
  local function evaluate(code)
    return process.evaluate(("collectgarbage %q; %s"):format(mode, code), "WICK_BACKEND=cpu")
  end

  describe("under the " .. mode .. " collector", function()
    local temporaries = [[
      local alive = {}
      for i = 1, 1500 do
        alive[i % 20] = wick.ones(1 << 18)
      end
      return wick.memory().peak
    ]]

    it("1 MiB temporaries, twenty alive at a time, peak under 96 MiB", function()
      assert_below(96 * MiB, evaluate(temporaries))
    end)

    it("they peak under 256 MiB beside a million tables", function()
      local tables = "tables = {}; for i = 1, 1000000 do tables[i] = {} end; "
      assert_below(256 * MiB, evaluate(tables .. temporaries))
    end)

    it("tensors that are dropped at once level off", function()
      assert_below(
        64 * MiB,
        evaluate [[
        for _ = 1, 2000 do local _ = wick.ones(1000, 1000) end
        return wick.memory().peak
      ]]
      )
    end)

    it("tiny ops stay bounded, in the engine and in Lua's heap", function()
      local peak, heap = evaluate [[
        local x, heap = wick.ones(1, { requires_grad = true }), 0
        for i = 1, 500000 do
          local _ = x + x
          heap = i % 1000 == 0 and math.max(heap, collectgarbage "count" * 1024) or heap
        end
        return wick.memory().peak, heap
      ]]
      assert_below(32 * MiB, peak + heap)
    end)

    it("what dies old is collected in a loop of tiny ops", function()
      assert.is_true(evaluate [[
        local x, is_collected = wick.ones(1), false
        local old = setmetatable({}, { __gc = function() is_collected = true end })
        for i = 1, 2000000 do
          local _ = x + x
          if i == 20000 then old = nil end
          if is_collected then break end
        end
        return is_collected
      ]])
    end)

    it("a training loop does not grow", function()
      local early, late = evaluate [[
        local model = wick.nn.Linear(64, 64)
        local optimizer = wick.optim.Adam(model:parameters())
        local x = wick.ones(512, 64)
        local function peak_of(steps)
          wick.reset_peak_memory()
          for _ = 1, steps do
            for batch in wick.data.batches(x, { batch_size = 256, shuffle = true }) do
              optimizer:zero_grad()
              model(batch):relu():mean():backward()
              optimizer:step()
            end
          end
          return wick.memory().peak
        end
        return peak_of(100), peak_of(400)
      ]]
      assert_below(early + 4 * MiB, late)
    end)

    it("the mode is left alone", function()
      local running, found = evaluate [[
        for _ = 1, 100 do wick.ones(1 << 18) end
        return collectgarbage "isrunning", collectgarbage "incremental"
      ]]
      assert.same({ true, mode }, { running, found })
    end)

    it("a stopped collector stays stopped, until it is restarted", function()
      local running, held, later = evaluate [[
        collectgarbage "stop"
        for _ = 1, 64 do wick.ones(1 << 18) end
        pcall(wick.ones, 1 << 55)
        local running, held = collectgarbage "isrunning", wick.memory().live
        collectgarbage "restart"
        for _ = 1, 64 do wick.ones(1 << 18) end
        return running, held, wick.memory().live
      ]]
      assert.is_false(running)
      assert.is_true(held >= 64 * MiB)
      assert_below(32 * MiB, later)
    end)
  end)
end

describe("wick.memory", function()
  it("counts live bytes, and a peak that can be restarted", function()
    local grown, peak, restarted = process.evaluate [[
      local before = wick.memory().live
      local x = wick.zeros(1 << 20)
      local grown = wick.memory().live - before
      x:free()
      local peak = wick.memory().peak
      wick.reset_peak_memory()
      return grown, peak, wick.memory().peak
    ]]
    assert.near(4 * MiB, grown, 4096)
    assert.is_true(peak >= 4 * MiB)
    assert_below(MiB, restarted)
  end)

  local leftovers = {
    ["a graph that is dropped"] = "local _ = (x * x):exp():sum()",
    ["a backward pass"] = "(x * x):softmax(1):sum():backward()",
    ["a retained graph"] = "x:tanh():sum():backward { retain_graph = true }",
    ["second derivatives"] = [[
      wick.autograd.grad(x:exp(), x, { create_graph = true })[1]:sum():backward()
    ]],
    ["a gradient that depends on its own leaf"] = "(x * x):sum():backward { create_graph = true }",
    ["a retained gradient"] = "local y = x * x; y:retain_grad(); y:sum():backward()",
    ["a failed backward pass"] = [[
      local c = wick.ones(8); local y = (x * c):exp():sum(); c:zero_()
      assert(not pcall(y.backward, y))
    ]],
    ["refused calls"] = [[
      assert(not pcall(wick.tensor, { { 1, 2 }, { 3 } }))
      assert(not pcall(wick.cat, { x, x:reshape(2, 4) }))
      assert(not pcall(wick.index_select, x, 1, { 1, 9 }))
      assert(not pcall(wick.add, x:expand(1 << 50, 8), 1))
    ]],
    ["a model that refers to itself"] = [[
      local model = wick.nn.Linear(8, 2)
      model.owner = { model, optimizer = wick.optim.Adam(model:parameters()) }
      model(x):sum():backward()
      model.owner.optimizer:step()
    ]],
    ["a coroutine abandoned inside no_grad"] = [[
      coroutine.wrap(wick.no_grad)(function() local y = x + 1; coroutine.yield(y) end)
    ]],
  }

  for name, code in pairs(leftovers) do
    it("returns to where it was after " .. name, function()
      local before, after = process.evaluate(([[
        local function live_after(rounds)
          for _ = 1, rounds do
            local x = wick.ones(8, { requires_grad = true });
            %s
          end
          for _ = 1, 3 do collectgarbage() end
          return wick.memory().live
        end
        return live_after(1), live_after(10)
      ]]):format(code))
      assert.equal(before, after)
    end)
  end
end)

describe("a large tensor", function()
  it("has positions past 32 bits", function()
    local code = [[
      local x = wick.zeros({ (1 << 31) + 9 }, { dtype = "uint8" })
      x[-1] = 1
      return x:argmax():item(), x:get((1 << 31) + 9), #x
    ]]
    assert.same({ 2147483657, 1, 2147483657 }, { process.evaluate(code, "WICK_BACKEND=cpu") })
  end)
end)
