--- The mean loss and metrics over the batches of a pass.

local check = require "wick.internal.check"
local wick = require "wick"

---@class wick.internal.Tally
---@field metrics table<string, function>
---@field team wick.internal.Team
---@field sums table<string, number>
---@field samples integer
local Tally = {}
Tally.__index = Tally

---@param metrics table<string, function>
---@param team wick.internal.Team
---@return wick.internal.Tally
function Tally.new(metrics, team)
  return setmetatable({ metrics = metrics, team = team, sums = {}, samples = 0 }, Tally)
end

--- The share of targets that have the highest score, the classes being along dimension 2.
---@param scores wick.Tensor
---@param target wick.Tensor Labels, or a probability for each class.
---@return number
local function accuracy(scores, target)
  if scores.ndim < 2 or scores:size(2) < 2 then
    local message = "accuracy needs scores for 2 or more classes, not %s; for one logit or "
      .. "probability, give a function of the output and the target that applies your threshold"
    check.fail("fit", message, check.shape_text(scores))
  end
  local predicted = scores:argmax(2)
  local labels = check.same_shape(scores, target) and target:argmax(2) or target
  if not check.same_shape(predicted, labels) then
    local message = "accuracy needs the classes along dimension 2, but has scores %s and labels %s"
    check.fail("fit", message, check.shape_text(scores), check.shape_text(target))
  end
  return predicted:eq(labels):sum():item() / labels:numel()
end

--- The metrics that go by name.
Tally.METRICS = {
  accuracy = accuracy,
  mae = function(output, target)
    if not check.same_shape(output, target) then
      local message = "mae needs equal shapes, but has output %s and target %s"
      check.fail("fit", message, check.shape_text(output), check.shape_text(target))
    end
    return (output - target):abs():mean()
  end,
}

--- Counts a batch in proportion to its size. A rank's part of one may be empty.
---@param loss wick.Tensor
---@param output any
---@param target wick.Tensor
function Tally:add(loss, output, target)
  local _ <close> = wick.no_grad()
  local sums, size = self.sums, #target
  if size == 0 then
    return
  end
  sums.loss, self.samples = (sums.loss or 0) + loss:item() * size, self.samples + size
  for name, metric in pairs(self.metrics) do
    local value = metric(output, target)
    value = wick.is_tensor(value) and value:numel() == 1 and value:item() or value
    if type(value) ~= "number" then
      check.fail("fit", "the metric '%s' must give one number, not %s", name, check.describe(value))
    end
    sums[name] = (sums[name] or 0) + value * size
  end
end

---@param row wick.Epoch
---@param prefix string
function Tally:write(row, prefix)
  local names, own = { "loss" }, {}
  for name in pairs(self.metrics) do
    names[#names + 1] = name
  end
  table.sort(names)
  for i, name in ipairs(names) do
    own[i] = self.sums[name] or 0
  end
  own[#own + 1] = self.samples
  local sums = self.team:sum(own)
  local samples = table.remove(sums)
  if samples == 0 then
    check.fail("fit", "the data gave no batch in epoch %d", row.epoch)
  end
  for i, name in ipairs(names) do
    row[prefix .. name] = sums[i] / samples
  end
end

return Tally
