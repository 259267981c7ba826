--- Checks for tests: of gradients, and of values.

require "wick"
local check = require "wick.internal.check"
local checks = require "wick.internal.gradcheck.check"
local closeness = require "wick.internal.closeness"

---@help wick.testing
--- Checks for tests: of gradients, and of values.
--- > wick.testing.assert_close(wick.ones(2) / 3 * 3, { 1, 1 })
local testing = {
  gradcheck_graph = require "wick.internal.gradcheck.graph",
  gradcheck_model = checks.gradcheck_model,
  numeric_jacobian = checks.numeric_jacobian,
}

---@help wick.testing.assert_gradcheck
--- As `wick.gradcheck`, but raises the report of a check that fails, and gives that of one that
--- passes.
--- > wick.testing.assert_gradcheck(wick.sin, { wick.randn(3) }).checked
---@like gradcheck
---@param f function
---@param inputs any[]|wick.Tensor
---@param options? table
---@return wick.GradcheckReport
function testing.assert_gradcheck(f, inputs, options)
  local ok, report = checks.gradcheck(f, inputs, options)
  return ok and report or error(report)
end

---@help wick.testing.assert_close
--- Raises an error that names the worst element, unless `abs(actual - expected) <= atol + rtol *
--- abs(expected)` throughout. Each is a tensor, Lua data, or a table of tensors. The tolerances
--- suit the dtype by default.
--- > wick.testing.assert_close(wick.tensor { 1, 2.001 }, { 1, 2 }, { atol = 0.01 })
---@param actual any
---@param expected any
---@param options? table
function testing.assert_close(actual, expected, options)
  local difference = closeness("assert_close", actual, expected, options)
  if difference then
    check.fail("assert_close", "%s", difference)
  end
end

return testing --[[@as wick.testing]]
