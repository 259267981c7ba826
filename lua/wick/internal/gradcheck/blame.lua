--- Finds the first op whose own rule or kernel is wrong, by checking each call of a function
--- alone, at the values that it really had.

local Analytic = require "wick.internal.gradcheck.analytic"
local attempt = require "wick.internal.attempt"
local list_calls = require "wick.internal.gradcheck.suspects"
local run = require "wick.internal.gradcheck.run"
local subjects = require "wick.internal.gradcheck.subject"
local tree = require "wick.internal.tree"

local where = "gradcheck"
local MOST_IN_FULL = 256 -- elements, beyond which a call is checked by projections

--- These differ from differences on purpose, and so are named only if no other op is wrong.
local intended = {
  detach = "stops the gradient",
  tensor = "copies its values without their gradient",
  cholesky = "reads one triangle but gives a symmetric gradient; check it through (a + a.mT) / 2",
}
intended.eigh, intended.eigvalsh = intended.cholesky, intended.cholesky

---@param suspect wick.internal.Suspect
---@param start wick.internal.Start
---@param options table
---@param is_nudged? boolean
---@return wick.GradcheckReport report
---@return boolean values_differ
local function check_alone(suspect, start, options, is_nudged)
  local slots = options.order > 0 and suspect.slots or {}
  local subject = subjects.of(where, suspect.fn, nil, suspect.args, slots)
  subject = is_nudged and subjects.nudged(subject) or subject
  return run(where, Analytic.new(subject, start), start, {
    order = math.max(options.order, 1),
    forward_mode = options.forward_mode,
    fast = suspect.size > MOST_IN_FULL,
    eps = options.eps,
    rtol = options.rtol,
    atol = options.atol,
  })
end

---@param suspect wick.internal.Suspect
---@param report wick.GradcheckReport
---@param values_differ boolean
---@return string
local function fault_of(suspect, report, values_differ)
  local backend = tree.flatten(where, suspect.args)[1].backend
  if values_differ then
    return ("gives other values on '%s' than in float64 on 'reference'"):format(backend)
  end
  local rule = report.mode == "forward" and "forward-mode rule" or "backward rule"
  local order = report.order > 1 and (" at order %d"):format(report.order) or ""
  local of = ("has a wrong %s%s, for its %s"):format(rule, order, report.input_name)
  local is_built_in = backend == "cpu" or backend == "reference"
  return is_built_in and of or of .. (", or that rule uses a faulty kernel of '%s'"):format(backend)
end

--- Why an op that fails alone may still have a right rule.
---@param suspect wick.internal.Suspect
---@param report wick.GradcheckReport
---@param start wick.internal.Start
---@param options table
---@return string?
local function excuse_for(suspect, report, start, options)
  if intended[suspect.name] or report.ok then
    return intended[suspect.name]
  elseif report.numeric ~= report.numeric then
    return "has no derivative at the values that it got, or is at the edge of its domain"
  elseif report.kinks > 0 and select(2, attempt(check_alone, suspect, start, options, true)).ok then
    return "is at a kink, where its rule gives a value that is not between the slopes"
  end
  return nil
end

--- The function may take derivatives itself, so a fault may lie in a mode or at an order that the
--- failed check did not ask for.
---@param report wick.GradcheckReport
---@param options table
---@return table[]
local function searches(report, options)
  local kinds = { { order = 0 } }
  if not report.ok then
    kinds = {
      { order = report.order, forward_mode = report.mode == "forward" },
      { order = report.order + 1 },
      { order = report.order, forward_mode = true },
    }
  end
  for _, kind in ipairs(kinds) do
    kind.eps, kind.rtol, kind.atol = options.eps, options.rtol, options.atol
  end
  return kinds
end

--- Tells the report of the op. If its derivatives were right, only kernels' values are looked at.
---@param report wick.GradcheckReport
---@param subject wick.internal.Subject
---@param start wick.internal.Start
---@param options table
return function(report, subject, start, options)
  local suspects, excused, excuse = list_calls(subject, start, options.backend), nil, nil
  for search, kind in ipairs(searches(report, options)) do
    for _, suspect in ipairs(suspects) do
      local has_run, own, values_differ = attempt(check_alone, suspect, start, kind)
      local is_wrong = has_run and (values_differ or not own.ok)
      local own_excuse = is_wrong and excuse_for(suspect, own, start, kind)
      if is_wrong and not own_excuse then
        return report:blame(suspect.name, suspect.site, fault_of(suspect, own, values_differ))
      elseif search == 1 and not excused and (is_wrong or suspect.is_unrecorded) then
        excused, excuse = suspect, own_excuse or "runs inside no_grad, which stops the gradient"
      end
    end
  end
  if excused and not report.ok then
    report:blame(excused.name, excused.site, excuse --[[@as string]])
  end
end
