--- wick.testing.gradcheck_graph: given gradients of a graph against central differences.

local Report = require "wick.internal.gradcheck.report"
local check = require "wick.internal.check"
local eval = require "wick.internal.graph.eval"
local feeds = require "wick.internal.graph.feeds"
local guard = require "wick.internal.guard"
local private = require("wick.core").private
local symbols = require "wick.internal.graph.symbols"
local tree = require "wick.internal.tree"
local wick = require "wick"

local where = "gradcheck_graph"

local DEFAULTS = {
  float64 = { eps = 1e-6, tol = 1e-5 },
  float32 = { eps = 2e-3, tol = 1e-2 },
  float16 = { eps = 3e-2, tol = 1e-1 },
  bfloat16 = { eps = 1e-1, tol = 5e-1 },
}

local step_kind = check.kind("a finite number above 0", function(value)
  return type(value) == "number" and value > 0 and value < math.huge
end, "number")

local params = {
  { "feeds", check.table, optional = true },
  { "eps", step_kind, optional = true },
  { "tol", check.amount, optional = true },
}

---@param name string
---@param value any
---@return wick.Tensor[]
local function read_list(name, value)
  local list = tree.is_container(value) and value or { value or false }
  check.list(where, name, list)
  for _, item in ipairs(list) do
    check.value(where, "each of the " .. name, check.tensor, item)
  end
  return list
end

--- Evaluates tensors, each time with the same feeds and the same random draws.
---@param targets wick.Tensor[]
---@param given? table
---@param rng wick.Tensor
---@return fun(): wick.Tensor[] evaluate
---@return table<wick.internal.Symbol, wick.Tensor> fed Copies, which may be changed.
local function evaluation(targets, given, rng)
  local evaluator, fed = eval.evaluator_for(where, targets), {}
  local values = feeds.read(where, evaluator.placeholders, given)
  for i, placeholder in ipairs(evaluator.placeholders) do
    values[i] = values[i]:detach():clone()
    fed[placeholder] = values[i]
  end
  return function()
    wick.set_rng_state(rng)
    return evaluator.run(values)
  end, fed
end

--- The tensor whose elements are to be changed.
---@param i integer
---@param variable wick.Tensor
---@param fed table<wick.internal.Symbol, wick.Tensor>
---@return wick.Tensor
local function values_of(i, variable, fed)
  local symbol = private.symbol_of(variable)
  if symbol and symbol.node or not symbol and not variable.is_leaf then
    check.fail(where, "variable %d is computed, and must be a parameter or a placeholder", i)
  elseif not variable:is_floating_point() then
    check.fail(where, "variable %d is %s, and only floats have gradients", i, variable.dtype)
  elseif symbol and not fed[symbol] then
    check.fail(where, "the objective does not depend on %s", symbols.label(symbol))
  end
  return fed[symbol] or variable:detach()
end

--- The step is the one that the dtype could really take.
---@param element wick.Tensor A view.
---@param eps number
---@param objective fun(): number
---@return number
local function central_difference(element, eps, objective)
  local original = element:clone()
  local _ <close> = guard(function()
    element:copy_(original)
  end)
  local high = element:copy_(original + eps):item()
  local above = objective()
  local low = element:copy_(original - eps):item()
  return (above - objective()) / (high - low)
end

---@param report wick.GradcheckReport
---@param i integer
---@param values wick.Tensor
---@param gradient wick.Tensor
---@param objective fun(): number
---@param options { eps?: number, tol?: number }
local function check_variable(report, i, values, gradient, objective, options)
  local defaults, shape = DEFAULTS[values.dtype], values.shape
  for position, analytic in ipairs(gradient:flatten():totable()) do
    local index = check.index_in(position, shape)
    local element = index[1] and values[index] or values
    report:compare {
      input = i,
      input_name = "variable " .. i,
      index = index,
      analytic = analytic,
      numeric = central_difference(element, options.eps or defaults.eps, objective),
      allowance = options.tol or defaults.tol,
    }
  end
end

---@help wick.testing.gradcheck_graph
--- Checks by central differences that `gradients` are those of the sum of `objective` by
--- `variables`, which are parameters or placeholders. `feeds` are as for `eval`, `eps` is the step,
--- and `tol` is absolute.
--- > local x = wick.placeholder({ 2 }, { name = "x" })
--- > local ok = wick.testing.gradcheck_graph(x ^ 2, { 2 * x }, { x }, { feeds = { x = { 1, 3 } } })
--- > ok
---@param objective wick.Tensor
---@param gradients wick.Tensor|wick.Tensor[]
---@param variables wick.Tensor|wick.Tensor[]
---@param ... any
---@return boolean ok
---@return wick.GradcheckReport report
return function(objective, gradients, variables, ...)
  check.value(where, "the objective", check.tensor, objective)
  gradients, variables = read_list("gradients", gradients), read_list("variables", variables)
  if #gradients ~= #variables or #variables == 0 then
    check.fail(where, "has %d gradients for %d variables", #gradients, #variables)
  end
  local options, rng = check.arguments(where, params, ...), wick.get_rng_state()
  local _ <close> = guard(wick.set_rng_state, rng)
  local analytic = evaluation({ objective, table.unpack(gradients) }, options.feeds, rng)()
  local evaluate, fed = evaluation({ objective }, options.feeds, rng)
  local function total()
    return evaluate()[1]:double():sum():item()
  end
  local report, all_values = Report.new(), {}
  for i, variable in ipairs(variables) do
    all_values[i], analytic[i] = values_of(i, variable, fed), analytic[i + 1]:double():clone()
    if not check.same_shape(analytic[i], all_values[i]) then
      local own, wanted = check.shape_text(analytic[i]), check.shape_text(all_values[i])
      check.fail(where, "gradient %d has shape %s, but its variable has %s", i, own, wanted)
    end
  end
  for i, values in ipairs(all_values) do
    check_variable(report, i, values, analytic[i], total, options)
  end
  return report.ok, report
end
