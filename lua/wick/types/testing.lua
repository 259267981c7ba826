---@meta _
-- Written by `make reference`, from the rows of C functions and the comments with @help.
-- luacheck: ignore
-- stylua: ignore start

---@class wick.testing
local M

---@class wick.testing.gradcheck_model.Options
---@field eps? number
---@field wrt? table<any, boolean>
---@field rtol? number
---@field atol? number
---@field order? integer # By default `1`.
---@field forward_mode? boolean # By default `false`.
---@field fast? boolean # By default `false`.
---@field backend? string
---@field reference? function|table
---@field captured? boolean # By default `true`.

---As `wick.gradcheck`, by the parameters of `model` when it is called on `inputs`. `wrt` may leave some out by name, or add inputs by position.
---```lua
---local nn = wick.nn
---local ok, report = wick.testing.gradcheck_model(nn.Linear(3, 2), { wick.randn(4, 3) })
---print(ok, report.checked)
-----> true  64
---```
---@param model wick.nn.Module
---@param inputs any[]|wick.Tensor
---@param options? wick.testing.gradcheck_model.Options
---@return boolean ok
---@return wick.GradcheckReport report
function M.gradcheck_model(model, inputs, options) end

---@class wick.testing.numeric_jacobian.Options
---@field eps? number
---@field wrt? table<any, boolean>

---The central differences of `f` in float64, with the step `eps`, arranged as `inputs` are: for each, a tensor with the output's dimensions and then its own, or a list of those for several outputs. `wrt` has a boolean for each input.
---```lua
---print(wick.testing.numeric_jacobian(wick.exp, { wick.tensor { 0, 1 } })[1])
-----> tensor([[1.0000, 0.0000],
----->         [0.0000, 2.7183]], shape=[2, 2], dtype=float64)
---```
---@param f function|table
---@param inputs any[]|wick.Tensor
---@param options? wick.testing.numeric_jacobian.Options
---@return table
function M.numeric_jacobian(f, inputs, options) end

---@class wick.testing.gradcheck_graph.Options
---@field feeds? table
---@field eps? number
---@field tol? number

---Checks by central differences that `gradients` are those of the sum of `objective` by `variables`, which are parameters or placeholders. `feeds` are as for `eval`, `eps` is the step, and `tol` is absolute.
---```lua
---local x = wick.placeholder({ 2 }, { name = "x" })
---local ok = wick.testing.gradcheck_graph(x ^ 2, { 2 * x }, { x }, { feeds = { x = { 1, 3 } } })
---print(ok)
-----> true
---```
---@param objective wick.Tensor
---@param gradients wick.Tensor|wick.Tensor[]
---@param variables wick.Tensor|wick.Tensor[]
---@param feeds? table|wick.testing.gradcheck_graph.Options
---@param eps? number|wick.testing.gradcheck_graph.Options
---@param tol? number|wick.testing.gradcheck_graph.Options
---@return boolean ok
---@return wick.GradcheckReport report
function M.gradcheck_graph(objective, gradients, variables, feeds, eps, tol) end

---@class wick.testing.assert_gradcheck.Options
---@field eps? number
---@field wrt? table<any, boolean>
---@field rtol? number
---@field atol? number
---@field order? integer # By default `1`.
---@field forward_mode? boolean # By default `false`.
---@field fast? boolean # By default `false`.
---@field backend? string
---@field reference? function|table
---@field captured? boolean # By default `true`.

---As `wick.gradcheck`, but raises the report of a check that fails, and gives that of one that passes.
---```lua
---print(wick.testing.assert_gradcheck(wick.sin, { wick.randn(3) }).checked)
-----> 9
---```
---@param f function|table
---@param inputs any[]|wick.Tensor
---@param options? wick.testing.assert_gradcheck.Options
---@return wick.GradcheckReport
function M.assert_gradcheck(f, inputs, options) end

---@class wick.testing.assert_close.Options
---@field rtol? number
---@field atol? number
---@field equal_nan? boolean # By default `false`.
---@field check_dtype? boolean # By default `true`.

---Raises an error that names the worst element, unless `abs(actual - expected) <= atol + rtol * abs(expected)` throughout. Each is a tensor, Lua data, or a table of tensors. The tolerances suit the dtype by default.
---```lua
---wick.testing.assert_close(wick.tensor { 1, 2.001 }, { 1, 2 }, { atol = 0.01 })
---```
---@param actual any
---@param expected any
---@param options? wick.testing.assert_close.Options
function M.assert_close(actual, expected, options) end
