local gradients = require "spec.support.gradients"
local inputs = require "spec.support.inputs"
local support = require "spec.support"
local wick = require "wick"

local F = wick.nn.functional
local T, close = inputs.tensor, support.assert_close

local LOGITS = { { 0, 1, -1 }, { 2, 0, 0.5 }, { 3, 3, -2 }, { -1, 0.25, 1 } }
local LABELS = { 1, 3, 2, 3 }
local PROBABILITIES = { { 0.5, 0.5, 0 }, { 0, 0, 1 }, { 0.25, 0.25, 0.5 }, { 0.125, 0.75, 0.125 } }
local WEIGHTS = { 1, 3, 0.5 }

-- The loss of one sample, and its share in the mean, by the formulas in PyTorch's manual.
local function sample_loss(row, target, weights, smoothing)
  local total, loss = 0, 0
  for _, logit in ipairs(row) do
    total = total + math.exp(logit)
  end
  local is_label = type(target) == "number"
  for class, logit in ipairs(row) do
    local p = is_label and (class == target and 1 or 0) or target[class]
    p = p * (1 - smoothing) + smoothing / #row
    loss = loss - weights[class] * p * (logit - math.log(total))
  end
  return loss, is_label and weights[target] or 1
end

local function model(targets, options)
  local weights = options.weight and options.weight:totable() or { 1, 1, 1 }
  local losses, sum, shares = {}, 0, 0
  for i, target in ipairs(targets) do
    local loss, share = 0, 0
    if target ~= options.ignore_index then
      loss, share = sample_loss(LOGITS[i], target, weights, options.label_smoothing or 0)
    end
    losses[i], sum, shares = loss, sum + loss, shares + share
  end
  return ({ none = losses, sum = sum, mean = sum / shares })[options.reduction]
end

local function check_labels(options)
  local expected = model(LABELS, options)
  local function loss(x)
    return F.cross_entropy(x, LABELS, options)
  end
  close(expected, loss(T(LOGITS)), 1e-14)
  gradients.assert_right(loss, { T(LOGITS) })
  local spatial = F.cross_entropy(T(LOGITS).T:unsqueeze(1), { LABELS }, options)
  close(expected, spatial:squeeze(), 1e-14)
  if not options.label_smoothing then
    close(expected, F.nll_loss(T(LOGITS):log_softmax(2), LABELS, options), 1e-14)
  end
end

local function check_probabilities(options)
  local function loss(x, p)
    return F.cross_entropy(x, p, options)
  end
  close(model(PROBABILITIES, options), loss(T(LOGITS), T(PROBABILITIES)), 1e-14)
  gradients.assert_right(loss, { T(LOGITS), T(PROBABILITIES) })
end

describe("cross_entropy and nll_loss", function()
  for _, reduction in ipairs { "mean", "sum", "none" } do
    for set = 0, 7 do
      local options = {
        reduction = reduction,
        weight = set & 1 > 0 and T(WEIGHTS) or nil,
        label_smoothing = set & 2 > 0 and 0.25 or nil,
        ignore_index = set & 4 > 0 and 2 or nil,
      }
      local given = table.concat(inputs.keys(options), ", ")
      it(("follow their formulas for %s, given %s"):format(reduction, given), function()
        wick.manual_seed(10)
        check_labels(options)
        if not options.ignore_index then
          check_probabilities(options)
        end
      end)
    end
  end

  it("combine weights, smoothing and an ignored label that is no class", function()
    local logits = wick.tensor { { 0, 1 }, { 2, 0 }, { 3, 3 } }
    local options = { ignore_index = -1, label_smoothing = 0.1 }
    local loss = F.cross_entropy(logits, { 1, 2, -1 }, wick.tensor { 1, 3 }, options)
    assert.near(1.8407, loss:item(), 5e-5)
  end)

  it("give NaN and the gradient 0 when every label is ignored", function()
    for _, loss in ipairs { F.cross_entropy, F.nll_loss } do
      local x = support.leaf { { 0, 1 }, { 2, 0 } }
      local y = loss(x, { -1, -1 }, { ignore_index = -1 })
      y:backward()
      close(0 / 0, y)
      close({ { 0, 0 }, { 0, 0 } }, x.grad, 0)
    end
  end)

  it("take a single sample, and an empty batch", function()
    close(math.log(2), F.cross_entropy(T { 5, 5 }, T(2, "int64")), 1e-15)
    close(0 / 0, F.cross_entropy(wick.zeros(0, 3), {}))
    close(0, F.cross_entropy(wick.zeros(0, 3), {}, { reduction = "sum" }), 0)
  end)

  it("stay finite for huge and masked logits", function()
    local x = support.leaf { { 1000, 0, -math.huge }, { -math.huge, 1, 1 } }
    local losses = F.cross_entropy(x, { 2, 3 }, { reduction = "none" })
    losses:sum():backward()
    close({ 1000, math.log(2) }, losses)
    close({ { 1, -1, 0 }, { 0, 0.5, -0.5 } }, x.grad)
  end)

  it("refuse labels that are no classes, and ignore none by default", function()
    for _, label in ipairs { 0, 4, -1, -100 } do
      support.assert_fails(function()
        return F.cross_entropy(T(LOGITS), { 1, 1, label, 1 })
      end, label == 0 and "counting starts at 1" or tostring(label))
    end
    support.assert_fails(function()
      return F.nll_loss(T(LOGITS), { 1, 1 })
    end, "[4]", "[2]")
    support.assert_fails(function()
      return F.nll_loss(T(LOGITS), T(LABELS))
    end, "float64")
  end)
end)

describe("mse_loss", function()
  local x, target = T { { 1, 2 }, { 3, 4 } }, T { { 0, 2 }, { 5, 1 } }

  it("reduces the squared errors", function()
    close(3.5, F.mse_loss(x, target), 0)
    close(14, F.mse_loss(x, target, { reduction = "sum" }), 0)
    close({ { 1, 0 }, { 4, 9 } }, F.mse_loss(x, target, { reduction = "none" }), 0)
  end)

  it("refuses unequal shapes, and an unknown reduction", function()
    support.assert_fails(function()
      return F.mse_loss(x, target[1])
    end, "[2, 2]", "[2]")
    support.assert_fails(function()
      return F.mse_loss(x, x, { reduction = "avg" })
    end, "avg")
  end)
end)
