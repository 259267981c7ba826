-- A long training run must not grow. `make test-long` runs this.

local process = require "spec.support.process"

local STEPS = 1000000

-- Gives resident memory after the first hundredth of the steps, the most after any later one, and
-- the last loss. Batches come in two sizes, and the learning rate changes at every step.
local PROGRAM = [[
  local steps, is_compiled, collector = %d, %s, %q
  collectgarbage(collector)
  local nn, F = wick.nn, wick.nn.functional
  wick.manual_seed(1)
  local model = nn.Sequential {
    nn.Linear(4, 16), nn.LayerNorm(16), nn.GELU(), nn.Dropout(0.1), nn.Linear(16, 3),
  }
  local optimizer = wick.optim.AdamW(model:parameters())
  local schedule = wick.optim.lr_scheduler.CosineAnnealingLR(optimizer, steps)
  local function step(x, labels)
    optimizer:zero_grad()
    local loss = F.cross_entropy(model(x:rearrange "b h w -> b (h w)"), labels)
    loss:backward()
    optimizer:step()
    return loss
  end
  step = is_compiled and wick.compile(step) or step
  local function resident_kib()
    local status <close> = assert(io.open "/proc/self/smaps_rollup")
    return tonumber(status:read("a"):match "Rss:%%s*(%%d+)")
  end
  local x = wick.randn(100, 2, 2)
  local data = { x, x:flatten(2):narrow(2, 1, 3):argmax(2) }
  local done, readings = 0, {}
  while done < steps do
    for inputs, labels in wick.data.batches(data, { batch_size = 8, shuffle = true }) do
      step(inputs, labels):item()
      schedule:step()
      done = done + 1
      if done %% (steps // 100) == 0 then
        readings[#readings + 1] = resident_kib()
      end
    end
  end
  local loss = F.cross_entropy(model:eval()(x:flatten(2)), data[2])
  return readings[1], math.max(table.unpack(readings)), loss:item()
]]

describe(STEPS .. " training steps hold resident memory within 5%,", function()
  for _, is_compiled in ipairs { false, true } do
    for _, collector in ipairs { "generational", "incremental" } do
      local name = (is_compiled and "compiled, " or "eager, ") .. collector
      it(name, function()
        local early, most, loss = process.evaluate(PROGRAM:format(STEPS, is_compiled, collector))
        print(("\n%s: from %d KiB to at most %d"):format(name, early, most))
        assert.is_true(most <= 1.05 * early)
        assert.is_true(loss < 0.2)
      end)
    end
  end
end)
