--- Gradient checking as users call it.

local Analytic = require "wick.internal.gradcheck.analytic"
local Numeric = require "wick.internal.gradcheck.numeric"
local Trial = require "wick.internal.gradcheck.trial"
local World = require "wick.internal.gradcheck.world"
local blame = require "wick.internal.gradcheck.blame"
local check = require "wick.internal.check"
local guard = require "wick.internal.guard"
local judge = require "wick.internal.gradcheck.judge"
local members = require "wick.internal.members"
local private = require("wick.core").private
local run = require "wick.internal.gradcheck.run"
local subjects = require "wick.internal.gradcheck.subject"
local tree = require "wick.internal.tree"
local wick = require "wick"

local MOST_CAPTURED_IN_FULL = 4000 -- elements, beyond which they are checked by projections
local MAX_ORDER = 8

local checks = {}

local step_kind = check.kind("a finite number above 0", function(value)
  return type(value) == "number" and value > 0 and value < math.huge
end, "number")

local order_kind = check.kind(("an integer from 1 to %d"):format(MAX_ORDER), function(value)
  return check.count.accepts(value) and value <= MAX_ORDER
end, "integer")

local wrt_kind = check.kind("a list of true and false", function(value)
  for _, flag in pairs(tree.is_container(value) and value or { 0 }) do
    if type(flag) ~= "boolean" then
      return false
    end
  end
  return true
end, "table<any, boolean>")

local params = {
  { "eps", step_kind, optional = true },
  { "wrt", wrt_kind, optional = true },
  { "rtol", check.amount, optional = true },
  { "atol", check.amount, optional = true },
  { "order", order_kind, default = 1 },
  { "forward_mode", check.boolean, default = false },
  { "fast", check.boolean, default = false },
  { "backend", check.string, optional = true },
  { "reference", check.callable, optional = true },
  { "captured", check.boolean, default = true },
}

---@param where string
---@param inputs any
---@param options any
---@param known wick.internal.Param[]
---@return table args With the count in `n`.
---@return table options
local function read_arguments(where, inputs, options, known)
  if wick.is_tensor(inputs) then
    inputs = { inputs }
  elseif not tree.is_container(inputs) then
    check.fail(
      where,
      "inputs must be a list of the function's arguments, not %s",
      check.describe(inputs)
    )
  elseif options ~= nil and not check.is_options(options) then
    check.fail(where, "options go by name, in a table such as { eps = 1e-5 }")
  end
  local args = { n = 0 }
  for key, value in pairs(inputs) do
    if key ~= "n" then
      check.value(where, "each key of inputs", check.count, key)
      args[key], args.n = value, math.max(args.n, key)
    end
  end
  options = check.arguments(where, known, options)
  for key, is_wanted in pairs(options.wrt or {}) do
    if type(key) == "number" and key > args.n then
      check.fail(where, "wrt has an entry %d, but there are %d inputs", key, args.n)
    elseif is_wanted and wick.is_tensor(args[key]) and not args[key]:is_floating_point() then
      check.fail(
        where,
        "wrt asks for input %d, which is %s and has no gradient",
        key,
        args[key].dtype
      )
    end
  end
  local is_usable, problem = pcall(wick.zeros, 0, { backend = options.backend })
  if not is_usable then
    check.fail(where, "%s", (tostring(problem):gsub("^.-zeros: ", "")))
  end
  return args, options
end

--- The tensors that the function reached for, and that its gradients flow to.
---@param analytic wick.internal.Analytic
---@param args table
---@return wick.internal.Slot[]
local function captured_slots(analytic, args)
  local is_given, slots, size, is_reached = {}, {}, 0, nil
  for _, tensor in ipairs((tree.flatten("gradcheck", args))) do
    is_given[private.identify(tensor) or tensor] = true
  end
  for _, entry in ipairs(analytic.world.copies) do
    if entry.original.requires_grad and not is_given[private.identify(entry.original)] then
      is_reached = is_reached or analytic:nodes_behind()
      if is_reached[private.node_id(entry.copy)] then
        local name = ("captured tensor %d, of shape %s,"):format(
          #slots + 1,
          check.shape_text(entry.original)
        )
        slots[#slots + 1] = { name = name, key = "captured " .. #slots + 1, value = entry.original }
        size = size + entry.original:numel()
      end
    end
  end
  for _, slot in ipairs(slots) do
    slot.is_sampled = size > MOST_CAPTURED_IN_FULL or analytic.size > MOST_CAPTURED_IN_FULL
  end
  return slots
end

---@param where string
---@param f any A function or a module.
---@param args table
---@param slots wick.internal.Slot[]
---@param options table
---@return boolean ok
---@return wick.GradcheckReport report
local function check_slots(where, f, args, slots, options)
  local start = World.capture_start()
  local _ <close> = guard(World.return_to, start)
  local subject = subjects.of(where, f, options.reference, args, slots)
  local analytic = Analytic.new(subject, start, options.backend)
  local captured = options.captured and captured_slots(analytic, args) or {}
  if captured[1] then
    table.move(captured, 1, #captured, #slots + 1, slots)
    analytic = Analytic.new(subject, start, options.backend)
  elseif not slots[1] then
    check.fail(where, "there is nothing to check: no float tensor to differentiate by")
  end
  local report, values_differ = run(where, analytic, start, options)
  if not report.ok or values_differ then
    blame(report, subject, start, options)
  end
  return report.ok, report
end

---@param where string
---@param wrt? table
local function refuse_names(where, wrt)
  for key in pairs(wrt or {}) do
    if type(key) ~= "number" then
      check.fail(where, "wrt has the key '%s', which is no input", key)
    end
  end
end

---@help wick.gradcheck
--- Compares the derivatives of `f(table.unpack(inputs))` by backpropagation with central
--- differences in float64. One passes where `abs(numeric - analytic) <= atol + rtol *
--- abs(analytic)`. After a failure, the report names the op whose rule is wrong. The inputs and
--- their `.grad` stay as they were.
--- > local ok, report = wick.gradcheck(function(x)
--- >   return x * x:detach()
--- > end, { wick.tensor { 1, 2 } })
--- > ok, report.op
---@option eps The step. Like the tolerances, it suits the dtype by default.
---@option wrt A boolean for each input; a float tensor is checked unless it has false.
---@option order Also checks the derivatives of the gradients, up to this order.
---@option forward_mode Also checks `jvp`.
---@option fast Checks a few random projections, for large inputs.
---@option backend Where backpropagation runs.
---@option reference Another function for the numeric side.
---@option captured Whether the tensors that `f` captures are checked too.
---@param f function
---@param inputs any[]|wick.Tensor
---@param options? table
---@return boolean ok
---@return wick.GradcheckReport report
function checks.gradcheck(f, inputs, options)
  local where = "gradcheck"
  check.value(where, "f", check.callable, f)
  local args, settings = read_arguments(where, inputs, options, params)
  refuse_names(where, settings.wrt)
  return check_slots(
    where,
    f,
    args,
    subjects.input_slots(where, args, settings.wrt, true),
    settings
  )
end

---@help wick.testing.gradcheck_model
--- As `wick.gradcheck`, by the parameters of `model` when it is called on `inputs`. `wrt` may leave
--- some out by name, or add inputs by position.
--- > local ok, report = wick.testing.gradcheck_model(nn.Linear(3, 2), { wick.randn(4, 3) })
--- > ok, report.checked
---@param model wick.nn.Module
---@param inputs any[]|wick.Tensor
---@param options? table
---@return boolean ok
---@return wick.GradcheckReport report
function checks.gradcheck_model(model, inputs, options)
  local where = "gradcheck_model"
  check.value(where, "the model", members.module_kind, model)
  local args, settings = read_arguments(where, inputs, options, params)
  local slots, wrt = {}, {}
  for key, flag in pairs(settings.wrt or {}) do
    wrt[key] = flag
  end
  for name, parameter in model:named_parameters() do
    if wrt[name] or wrt[name] == nil and parameter.requires_grad then
      slots[#slots + 1] = { name = ("parameter '%s'"):format(name), key = name, value = parameter }
    end
    wrt[name] = nil
  end
  refuse_names(where, wrt)
  for _, slot in ipairs(subjects.input_slots(where, args, wrt, false)) do
    slots[#slots + 1] = slot
  end
  settings.captured = false
  return check_slots(where, model, args, slots, settings)
end

---@param numeric wick.internal.Numeric
---@param slot integer
---@param eps number
---@return wick.Tensor|wick.Tensor[]
local function differences_by(numeric, slot, eps)
  local x, blocks, first = numeric.xs[slot], {}, 1
  local elements = wick.range(1, x:numel(), { dtype = "int64" }):totable()
  local matrix = numeric:by_element(slot, elements, eps).central.T
  for i, shape in ipairs(numeric.shapes) do
    local count = wick.zeros({}):expand(shape):numel()
    local whole = table.move(x.shape, 1, x.ndim, #shape + 1, { table.unpack(shape) })
    blocks[i], first =
      matrix[{ { first, first + count - 1 } }]:contiguous():reshape(whole), first + count
  end
  return blocks[2] and blocks or blocks[1]
end

---@help wick.testing.numeric_jacobian
--- The central differences of `f` in float64, with the step `eps`, arranged as `inputs` are: for
--- each, a tensor with the output's dimensions and then its own, or a list of those for several
--- outputs. `wrt` has a boolean for each input.
--- > wick.testing.numeric_jacobian(wick.exp, { wick.tensor { 0, 1 } })[1]
---@param f function
---@param inputs any[]|wick.Tensor
---@param options? table
---@return table
function checks.numeric_jacobian(f, inputs, options)
  local where = "numeric_jacobian"
  check.value(where, "f", check.callable, f)
  local args, settings = read_arguments(where, inputs, options, { params[1], params[2] })
  refuse_names(where, settings.wrt)
  local start, slots = World.capture_start(), subjects.input_slots(where, args, settings.wrt, true)
  local _ <close> = guard(World.return_to, start)
  local numeric = Numeric.new(where, subjects.of(where, f, nil, args, slots), start)
  local paths, jacobians, columns = {}, {}, 0
  for i, slot in ipairs(slots) do
    paths[i], columns = slot.path, columns + slot.value:numel()
  end
  Trial.check_size(where, #numeric.base, columns)
  for i in ipairs(slots) do
    jacobians[i] = differences_by(numeric, i, judge.tolerance({}, settings).eps)
  end
  return tree.rebuild(nil, paths, jacobians)
end

return checks
