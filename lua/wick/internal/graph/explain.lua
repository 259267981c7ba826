--- wick.explain: the plan that a call would run.

local check = require "wick.internal.check"
local compile = require "wick.internal.graph.compile"
local echo = require "wick.internal.echo"
local private = require("wick.core").private
local template = require "wick.internal.graph.template"
local text = require "wick.internal.measure.text"
local tracing = require "wick.internal.graph.tracing"

local MOST_STEPS_SHOWN, MOST_OPS_SHOWN = 200, 12

---@help wick.PlanStep
--- One kernel, or one hook, of a plan.
--- > local step = wick.explain(wick.tanh, wick.ones(3)).steps[1]
--- > step.kind, step.ops[1]
---@varies
---@class wick.PlanStep
---@field kind "kernel"|"fused"|"decomposition"|"hook"|"backup" What it is.
---@field ops string[] The ops that it runs.
---@field caller string The function that the first of them was traced in.
---@field shape? integer[] Of its last output.
---@field dtype? string Of its last output.
---@field bytes integer What it writes to memory.

---@help wick.Plan
--- What a compiled call would run, from `wick.explain`. It prints as a table.
--- > local plan = wick.explain(wick.tanh, wick.ones(3))
--- > #plan.steps
---@varies
---@class wick.Plan
---@field eager_reason? string Why there is no plan; it then has no other field.
---@field steps wick.PlanStep[] In their order.
---@field traced integer The kernels before any pass.
---@field removed table<string, integer> Those that each pass saved, by its name.
---@field temporary_bytes integer What the temporaries take.
---@field unshared_bytes integer What the temporaries would take without buffer reuse.
---@field result_bytes integer What the results take, with gradients and what hooks and later passes need.
---@field constant_bytes integer What the constants take.
local Plan = { __name = "wick.plan" }

---@param step wick.PlanStep
---@return string
local function work_text(step)
  local ops = table.concat(step.ops, " + ", 1, math.min(#step.ops, MOST_OPS_SHOWN))
  if #step.ops > MOST_OPS_SHOWN then
    ops = ("%s and %d more"):format(ops, #step.ops - MOST_OPS_SHOWN)
  end
  if step.kind == "hook" or step.kind == "backup" then
    return step.kind == "hook" and "hook" or "backup, in case of an error"
  end
  return #step.ops > 1 and "fused: " .. ops or ops
end

---@param plan wick.Plan
---@return string
local function steps_text(plan)
  local rows = { { "step", "output", "writes", "kernel" } }
  for i = 1, math.min(#plan.steps, MOST_STEPS_SHOWN) do
    local step = plan.steps[i]
    local output = step.shape and step.dtype .. " " .. check.shape_text(step --[[@as table]]) or ""
    rows[i + 1] = { tostring(i), output, text.bytes(step.bytes), work_text(step) }
  end
  local more = #plan.steps - MOST_STEPS_SHOWN
  return text.columns(rows, 4) .. (more > 0 and ("\nand %s more"):format(text.count(more)) or "")
end

function Plan:__tostring()
  if self.eager_reason then
    return "no plan: this call runs eagerly, since " .. self.eager_reason
  end
  local savings = {}
  for _, name in ipairs(private.pass_names()) do
    local count = self.removed[name] or 0
    savings[#savings + 1] = count > 0 and ("%s %s"):format(name, text.count(count)) or nil
  end
  return table.concat({
    steps_text(self),
    ("kernels: %s, of %s traced%s"):format(
      text.count(#self.steps),
      text.count(self.traced),
      savings[1] and "; saved by " .. table.concat(savings, ", ") or ""
    ),
    ("bytes: %s of temporaries (%s without reuse), %s of results, %s of constants"):format(
      text.bytes(self.temporary_bytes),
      text.bytes(self.unshared_bytes),
      text.bytes(self.result_bytes),
      text.bytes(self.constant_bytes)
    ),
  }, "\n")
end

---@help wick.explain
--- Traces a call of `f`, which may be compiled, without running it. It prints the plan that
--- `wick.compile` makes of it, and gives that.
--- > local plan = wick.explain(function(x)
--- >   return (x * 2 + 1):relu():sum()
--- > end, wick.ones(1000))
--- > #plan.steps
---@varies
---@param f function
---@param ... any The arguments of the call.
---@return wick.Plan
return function(f, ...)
  check.value("explain", "f", check.callable, f)
  if tracing.current then
    check.fail("explain", "cannot be called from a compiled function")
  end
  local origin = compile.origins[f] or { f = f, options = {} }
  local arguments, tensors = template.of("argument", table.pack(...))
  for _, tensor in ipairs(tensors) do
    if private.symbol_of(tensor) then
      check.fail("explain", "needs tensors with values; for placeholders, see to_dot")
    end
  end
  local handle = compile.trace(origin.f, arguments, tensors, origin.options)[1]
  local plan = private.describe_plan(handle)
  private.free_plan(handle)
  if plan.savings then
    plan.removed = {}
    for i, name in ipairs(private.pass_names()) do
      plan.removed[name] = plan.savings[i]
    end
    plan.savings = nil
  end
  print(tostring(setmetatable(plan, Plan)))
  echo.printed = plan
  return plan
end
