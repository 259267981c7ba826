---@meta _
-- Written by `make reference`, from the rows of C functions and the comments with @help.
-- luacheck: ignore
-- stylua: ignore start

---@class luassert
local M

---@class assert.close.Options
---@field rtol? number
---@field atol? number
---@field equal_nan? boolean # By default `false`.
---@field check_dtype? boolean # By default `true`.

---After `require "wick.busted"`, asserts in a spec that `actual` is near `expected`, as `wick.testing.assert_close` judges it. `assert.is_not.close` is its opposite.
---```lua
---local assert = require "wick.busted"
---assert.close({ 1, 2 }, wick.tensor { 1, 4 }:sqrt())
---```
---@param expected any
---@param actual any
---@param options? assert.close.Options
function M.close(expected, actual, options) end

---@class assert.gradients.Options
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

---After `require "wick.busted"`, asserts in a spec that `wick.gradcheck` passes, and shows its report if not.
---```lua
---local assert = require "wick.busted"
---assert.gradients(wick.tanh, { wick.randn(3) })
---```
---@param f function|table
---@param inputs any[]|wick.Tensor
---@param options? assert.gradients.Options
function M.gradients(f, inputs, options) end
