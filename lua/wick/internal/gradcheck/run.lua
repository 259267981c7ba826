--- Checks a subject and its derivatives in turn, up to an order or to the first that fails.

local Analytic = require "wick.internal.gradcheck.analytic"
local Numeric = require "wick.internal.gradcheck.numeric"
local Report = require "wick.internal.gradcheck.report"
local Trial = require "wick.internal.gradcheck.trial"
local check = require "wick.internal.check"
local judge = require "wick.internal.gradcheck.judge"
local run_full = require "wick.internal.gradcheck.full"
local run_projections = require "wick.internal.gradcheck.projections"
local subjects = require "wick.internal.gradcheck.subject"
local wick = require "wick"

---@param where string
---@param analytic wick.internal.Analytic
---@param numeric wick.internal.Numeric
local function check_shapes(where, analytic, numeric)
  for i = 1, math.max(#analytic.outputs, #numeric.shapes) do
    local own, other = analytic.outputs[i], numeric.shapes[i] and { shape = numeric.shapes[i] }
    if not own or not other then
      check.fail(
        where,
        "there are %d outputs, but %d on the numeric side",
        #analytic.outputs,
        #numeric.shapes
      )
    elseif not check.same_shape(own, other) then
      local message = "%s has shape %s, but %s on the numeric side"
      check.fail(
        where,
        message,
        analytic.name_of(i),
        check.shape_text(own),
        check.shape_text(other)
      )
    end
  end
end

--- Whether the two sides computed different functions in the first place.
---@param trial wick.internal.Trial
---@return boolean
local function values_differ(trial)
  local own, exact = trial.analytic:values(), trial.numeric.base
  local allowance = (exact:abs() + math.max(judge.largest(exact), 0.1) / 10) * trial.tolerance.rtol
  return (own - exact):abs():gt(allowance):any() or own:isnan():ne(exact:isnan()):any()
end

---@param where string
---@param analytic wick.internal.Analytic
---@param start wick.internal.Start
---@param options table
---@return wick.internal.Trial
local function run_trial(where, analytic, start, options)
  local full, sampled, columns = {}, {}, 0
  for i, slot in ipairs(analytic.subject.slots) do
    local is_sampled = options.fast or slot.is_sampled
    table.insert(is_sampled and sampled or full, i)
    columns = columns + (is_sampled and 0 or slot.value:numel())
  end
  Trial.check_size(where, analytic.size, columns)
  local numeric = Numeric.new(where, analytic.subject, start)
  check_shapes(where, analytic, numeric)
  local tensors = table.move(
    analytic.xs,
    1,
    #analytic.xs,
    #analytic.outputs + 1,
    { table.unpack(analytic.outputs) }
  )
  local trial =
    Trial.new(analytic, numeric, judge.tolerance(tensors, options), options.forward_mode)
  run_full(trial, full)
  run_projections(trial, trial.worst and {} or sampled)
  return trial
end

--- One direction crosses many kinks at once, and then its slopes bound nothing.
---@param where string
---@param trial wick.internal.Trial
---@param start wick.internal.Start
---@param options table
---@return wick.internal.Trial
local function step_off_kinks(where, trial, start, options)
  local nudged = Analytic.new(subjects.nudged(trial.analytic.subject), start, options.backend)
  local again = run_trial(where, nudged, start, options)
  again.n_kinks, again.kink = trial.n_kinks, trial.kink
  return again
end

--- Tolerances that a small wrong gradient cannot hide in are too tight for terms that cancel. So a
--- small error counts as rounding if it goes away when the same rules and kernels run in float64.
---@param where string
---@param trial wick.internal.Trial
---@param start wick.internal.Start
---@param options table
local function excuse_rounding(where, trial, start, options)
  if not trial.worst or trial.is_beyond_rounding or not trial.tolerance.may_excuse_rounding then
    return
  end
  local wide = Analytic.new(trial.analytic.subject, start, options.backend, true)
  if not run_trial(where, wide, start, options).worst then
    trial.n_rounded, trial.n_wrong, trial.worst = trial.n_wrong, 0, nil
  end
end

---@param where string
---@param analytic wick.internal.Analytic The subject's, of the first order.
---@param start wick.internal.Start
---@param options table
---@return wick.GradcheckReport report
---@return boolean values_differ
return function(where, analytic, start, options)
  local report, differ = Report.new(), false
  for order = 1, options.order do
    if order > 1 then
      wick.manual_seed(-order)
      local subject = subjects.derivative(analytic.subject, analytic.outputs, analytic.name_of)
      analytic = Analytic.new(subject, start, options.backend)
    end
    local trial = run_trial(where, analytic, start, options)
    differ = differ or order == 1 and not options.reference and values_differ(trial)
    if trial.has_crossed_kinks then
      trial = step_off_kinks(where, trial, start, options)
    end
    excuse_rounding(where, trial, start, options)
    report:add(trial)
    if not report.ok or not analytic.xs[1] then
      break
    end
  end
  return report, differ
end
