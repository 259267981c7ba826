--- Checks for tests: of gradients, and of values.

require "wick"
local check = require "wick.internal.check"
local checks = require "wick.internal.gradcheck.check"
local closeness = require "wick.internal.closeness"

---@class wick.testing
local testing = {
  gradcheck_graph = require "wick.internal.gradcheck.graph",
  gradcheck_model = checks.gradcheck_model,
  numeric_jacobian = checks.numeric_jacobian,
}

--- As `wick.gradcheck`, but raises the report of a check that fails.
---@param f function
---@param inputs any[]
---@param options? table
---@return wick.GradcheckReport
function testing.assert_gradcheck(f, inputs, options)
  local ok, report = checks.gradcheck(f, inputs, options)
  return ok and report or error(report)
end

--- Raises an error unless `|actual - expected| <= atol + rtol * |expected|` throughout.
---@param actual any A tensor, Lua data, or a table of tensors.
---@param expected any
---@param options? { rtol?: number, atol?: number, equal_nan?: boolean, check_dtype?: boolean }
function testing.assert_close(actual, expected, options)
  local difference = closeness("assert_close", actual, expected, options)
  if difference then
    check.fail("assert_close", "%s", difference)
  end
end

return testing
