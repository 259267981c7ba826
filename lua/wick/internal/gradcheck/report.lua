--- What a gradient check found, as fields and as text.

local check = require "wick.internal.check"

---@help wick.GradcheckReport
--- What a gradient check found. It prints as a few sentences; after a failure, its fields describe
--- the worst derivative and the op at fault.
--- > local _, report = wick.gradcheck(wick.relu, { wick.tensor { -1, 0, 1 } })
--- > report.ok, report.checked, report.kinks
---@hidden new add blame compare headline note_worst
---@class wick.GradcheckReport
---@field ok boolean Whether the check passed.
---@field order integer The last order that was checked.
---@field checked integer How many derivatives, or projections of them, were compared.
---@field wrong integer How many of those differ.
---@field kinks integer How many lie at a kink, such as that of `relu` at 0.
---@field rounded integer How many missed the tolerance only through rounding.
---@field projections integer How many were random projections.
---@field max_error number The largest difference, away from kinks.
---@field input? integer|string Of the worst derivative: a position, or a parameter's name.
---@field input_name? string That input, in words.
---@field index? integer[] Its element.
---@field output? string The output, in words.
---@field output_index? integer[] Its element.
---@field mode? "reverse"|"forward" The mode that is wrong.
---@field analytic? number What the rules gave.
---@field numeric? number What the differences gave.
---@field op? string The first op that is wrong in itself.
---@field site? string Where it was called, as "file:line".
---@field line? integer That line.
---@field package details string[]
---@field package first_kink? string
---@field package fault? string
local Report = { __name = "wick.gradcheck_report" }
Report.__index = Report

local NO_CULPRIT = "no op is wrong alone: look for a hook that changes a gradient, a value that "
  .. "leaves through item(), or a formula that loses its precision in this dtype"

---@return wick.GradcheckReport
function Report.new()
  local report = { ok = true, checked = 0, wrong = 0, kinks = 0, projections = 0, max_error = 0 }
  report.details, report.rounded = {}, 0
  return setmetatable(report, Report)
end

---@param trial wick.internal.Trial
---@param finding wick.internal.Finding
---@return table
local function place_of(trial, finding)
  local analytic = trial.analytic
  local slot = analytic.subject.slots[finding.slot]
  local place = { input = slot.key, input_name = slot.name }
  if finding.element then
    local output, position = 1, finding.output_element --[[@as integer]]
    while position > analytic.sizes[output] do
      output, position = output + 1, position - analytic.sizes[output]
    end
    place.index = check.index_in(finding.element, slot.value.shape)
    place.output = analytic.name_of(output)
    place.output_index = check.index_in(position, analytic.outputs[output].shape)
  end
  return place
end

---@param name string
---@param index? integer[]
---@return string
local function element_text(name, index)
  return index and index[1] and ("%s at [%s]"):format(name, table.concat(index, ", ")) or name
end

---@param number number
---@return string
local function number_text(number)
  return number ~= number and "NaN" or ("%.7g"):format(number)
end

---@param finding wick.internal.Finding
---@return string
local function sides_text(finding)
  return ("%s on the left and %s on the right"):format(
    number_text(finding.left),
    number_text(finding.right)
  )
end

---@param trial wick.internal.Trial
---@param worst wick.internal.Finding
function Report:note_worst(trial, worst)
  local place = place_of(trial, worst)
  for key, value in pairs(place) do
    self[key] = value
  end
  self.ok, self.mode, self.analytic, self.numeric = false, worst.mode, worst.analytic, worst.numeric
  local of, by =
    element_text(place.output, place.output_index), element_text(place.input_name, place.index)
  self.details = {
    ("worst: the derivative of %s by %s"):format(of, by),
    ("  analytic %s, by %s mode"):format(number_text(worst.analytic), worst.mode),
    ("  numeric  %s, where %.2g is allowed between them"):format(
      number_text(worst.numeric),
      worst.allowance
    ),
  }
  if math.abs(worst.right - worst.left) > 2 * worst.allowance then
    table.insert(self.details, "  the slope is " .. sides_text(worst))
  end
end

---@param trial wick.internal.Trial
function Report:add(trial)
  self.order = trial.analytic.subject.order
  self.checked, self.wrong = self.checked + trial.n_checked, self.wrong + trial.n_wrong
  self.kinks, self.projections = self.kinks + trial.n_kinks, self.projections + trial.n_projections
  self.rounded = self.rounded + (trial.n_rounded or 0)
  self.max_error = math.max(self.max_error, trial.max_error)
  if trial.kink and not self.first_kink then
    local place = place_of(trial, trial.kink)
    local text = place.index and "%s, where the slope is %s, and the rule gives %s"
      or "%s, where a projection's slope is %s, and the rules give %s"
    self.first_kink = text:format(
      element_text(place.input_name, place.index),
      sides_text(trial.kink),
      number_text(trial.kink.analytic)
    )
  end
  if trial.worst then
    self:note_worst(trial, trial.worst)
  end
end

---@class wick.internal.GivenDerivative
---@field input integer
---@field input_name string
---@field index integer[]
---@field analytic number
---@field numeric number
---@field allowance number

--- Counts one derivative of a graph's objective, by a gradient that the user gave.
---@param found wick.internal.GivenDerivative
function Report:compare(found)
  local gap = math.abs(found.analytic - found.numeric)
  gap = gap == gap and gap or math.huge
  local is_wrong = gap > found.allowance
  self.order, self.checked, self.wrong = 1, self.checked + 1, self.wrong + (is_wrong and 1 or 0)
  if is_wrong and (self.ok or gap > self.max_error) then
    self.ok, self.input, self.input_name = false, found.input, found.input_name
    self.index, self.analytic, self.numeric = found.index, found.analytic, found.numeric
    self.details = {
      "worst: the derivative of the objective by " .. element_text(found.input_name, found.index),
      "  analytic " .. number_text(found.analytic),
      ("  numeric  %s, where %.2g is allowed between them"):format(
        number_text(found.numeric),
        found.allowance
      ),
    }
    self.fault = "if the gradient is from wick.autograd.grad, wick.gradcheck can name the op"
  end
  self.max_error = math.max(self.max_error, gap)
end

---@param op string
---@param site? string
---@param fault string What is wrong with it, as the rest of a sentence.
function Report:blame(op, site, fault)
  self.ok, self.op, self.site = false, op, site
  self.line = site and tonumber(site:match "%d+$") --[[@as integer?]]
  self.fault = ("%s%s %s"):format(op, site and (", called at %s,"):format(site) or "", fault)
end

---@return string
function Report:headline()
  local what = self.projections == 0 and "derivatives"
    or self.projections == self.checked and "projections"
    or "derivatives and projections"
  if self.ok then
    local text = "gradcheck passed: %d %s up to order %d, with errors of at most %.2g"
    return text:format(self.checked, what, self.order, self.max_error)
  elseif self.wrong == 0 then
    return "gradcheck failed: the derivatives agree, but the values do not"
  end
  return ("gradcheck failed at order %d: %d of %d %s are wrong"):format(
    self.order,
    self.wrong,
    self.checked,
    what
  )
end

function Report:__tostring()
  local lines = table.move(self.details, 1, #self.details, 2, { self:headline() })
  if self.first_kink then
    local count = self.kinks == 1 and "a kink:" or ("%d kinks; the first is"):format(self.kinks)
    lines[#lines + 1] = ("%s at %s"):format(count, self.first_kink)
  end
  if self.rounded > 0 then
    lines[#lines + 1] = ("%d differ by rounding alone: in float64 they agree"):format(self.rounded)
  end
  if not self.ok then
    lines[#lines + 1] = self.fault or NO_CULPRIT
  end
  return table.concat(lines, "\n  ")
end

function Report.__concat(a, b)
  return tostring(a) .. tostring(b)
end

return Report
