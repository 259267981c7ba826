---@meta _
-- Written by `make reference`, from the rows of C functions and the comments with @help.
-- luacheck: ignore
-- stylua: ignore start

---@class wick.nn.init
local M

---@class wick.nn.init.calculate_gain.Options
---@field nonlinearity? string
---@field param? number # By default `0.01`.

---The factor on a weight's deviation that makes up for a `nonlinearity`: `"linear"`, a convolution such as `"conv2d"`, `"sigmoid"`, `"tanh"`, `"relu"`, `"selu"`, or `"leaky_relu"` with the negative slope `param`.
---```lua
---local nn = wick.nn
---print(nn.init.calculate_gain "selu")
-----> 0.75
---```
---@param nonlinearity string|wick.nn.init.calculate_gain.Options
---@param param? number|wick.nn.init.calculate_gain.Options # By default `0.01`.
---@return number
function M.calculate_gain(nonlinearity, param) end

---@class wick.nn.init.constant_.Options
---@field val? number

---Fills `tensor` with `val`.
---```lua
---local nn = wick.nn
---print(nn.init.constant_(wick.empty(3), 0.5))
-----> tensor([0.5000, 0.5000, 0.5000], shape=[3], dtype=float32)
---```
---@param tensor wick.Tensor
---@param val number|wick.nn.init.constant_.Options
---@return wick.Tensor
function M.constant_(tensor, val) end

---Fills `tensor` with 0.
---```lua
---local nn = wick.nn
---print(nn.init.zeros_(wick.empty(3)))
-----> tensor([0., 0., 0.], shape=[3], dtype=float32)
---```
---@param tensor wick.Tensor
---@return wick.Tensor
function M.zeros_(tensor) end

---Fills `tensor` with 1.
---```lua
---local nn = wick.nn
---print(nn.init.ones_(wick.empty(3)))
-----> tensor([1., 1., 1.], shape=[3], dtype=float32)
---```
---@param tensor wick.Tensor
---@return wick.Tensor
function M.ones_(tensor) end

---Makes the matrix `tensor` the identity, as far as its shape allows.
---```lua
---local nn = wick.nn
---print(nn.init.eye_(wick.empty(2, 3)))
-----> tensor([[1., 0., 0.],
----->         [0., 1., 0.]], shape=[2, 3], dtype=float32)
---```
---@param tensor wick.Tensor
---@return wick.Tensor
function M.eye_(tensor) end

---@class wick.nn.init.uniform_.Options
---@field a? number # By default `0`.
---@field b? number # By default `1`.

---Fills `tensor` with uniform numbers between `a` and `b`.
---```lua
---local nn = wick.nn
---print(nn.init.uniform_(wick.empty(3), -0.1, 0.1))
-----> tensor([ 0.0909,  0.0500, -0.0772], shape=[3], dtype=float32)
---```
---@param tensor wick.Tensor
---@param a? number|wick.nn.init.uniform_.Options # By default `0`.
---@param b? number|wick.nn.init.uniform_.Options # By default `1`.
---@return wick.Tensor
function M.uniform_(tensor, a, b) end

---@class wick.nn.init.normal_.Options
---@field mean? number # By default `0`.
---@field std? number # By default `1`.

---Fills `tensor` with normal numbers of `mean` and the standard deviation `std`.
---```lua
---local nn = wick.nn
---print(nn.init.normal_(wick.empty(3), { mean = 1, std = 0.5 }))
-----> tensor([ 1.0012, -0.2434,  1.2114], shape=[3], dtype=float32)
---```
---@param tensor wick.Tensor
---@param mean? number|wick.nn.init.normal_.Options # By default `0`.
---@param std? number|wick.nn.init.normal_.Options # By default `1`.
---@return wick.Tensor
function M.normal_(tensor, mean, std) end

---@class wick.nn.init.trunc_normal_.Options
---@field mean? number # By default `0`.
---@field std? number # By default `1`.
---@field a? number # By default `-2`.
---@field b? number # By default `2`.

---As `normal_`, but every value lies between `a` and `b`, which are not scaled by `std`.
---```lua
---local nn = wick.nn
---print(nn.init.trunc_normal_(wick.empty(100), { a = -1, b = 1 }):abs():le(1):all())
-----> true
---```
---@param tensor wick.Tensor
---@param mean? number|wick.nn.init.trunc_normal_.Options # By default `0`.
---@param std? number|wick.nn.init.trunc_normal_.Options # By default `1`.
---@param a? number|wick.nn.init.trunc_normal_.Options # By default `-2`.
---@param b? number|wick.nn.init.trunc_normal_.Options # By default `2`.
---@return wick.Tensor
function M.trunc_normal_(tensor, mean, std, a, b) end

---@class wick.nn.init.xavier_uniform_.Options
---@field gain? number # By default `1`.

---Fills the weight `tensor` with uniform numbers whose deviation is `gain * sqrt(2 / (fan_in + fan_out))`, which suits `tanh` and `sigmoid`.
---```lua
---local nn = wick.nn
---print(nn.init.xavier_uniform_(wick.empty(2, 3)))
-----> tensor([[ 0.9960,  0.5481, -0.8453],
----->         [-0.9078, -0.2038,  0.6469]], shape=[2, 3], dtype=float32)
---```
---@param tensor wick.Tensor
---@param gain? number|wick.nn.init.xavier_uniform_.Options # By default `1`.
---@return wick.Tensor
function M.xavier_uniform_(tensor, gain) end

---@class wick.nn.init.xavier_normal_.Options
---@field gain? number # By default `1`.

---As `xavier_uniform_`, with normal numbers.
---```lua
---local nn = wick.nn
---print(nn.init.xavier_normal_(wick.empty(2, 3)))
-----> tensor([[ 0.0015, -1.5728,  0.2674],
----->         [ 0.1596,  0.1815, -0.6205]], shape=[2, 3], dtype=float32)
---```
---@param tensor wick.Tensor
---@param gain? number|wick.nn.init.xavier_normal_.Options # By default `1`.
---@return wick.Tensor
function M.xavier_normal_(tensor, gain) end

---@class wick.nn.init.kaiming_uniform_.Options
---@field a? number # By default `0`.
---@field mode? "fan_in"|"fan_out" # By default `"fan_in"`.
---@field nonlinearity? string # By default `"leaky_relu"`.

---Fills the weight `tensor` with uniform numbers whose deviation is `calculate_gain(nonlinearity, a) / sqrt(fan)`, which suits `relu`. `mode` says whether the fan counts the inputs or the outputs.
---```lua
---local nn = wick.nn
---print(nn.init.kaiming_uniform_(wick.empty(2, 3), { nonlinearity = "relu" }))
-----> tensor([[ 1.2858,  0.7075, -1.0913],
----->         [-1.1719, -0.2632,  0.8352]], shape=[2, 3], dtype=float32)
---```
---@param tensor wick.Tensor
---@param a? number|wick.nn.init.kaiming_uniform_.Options # By default `0`.
---@param mode? "fan_in"|"fan_out"|wick.nn.init.kaiming_uniform_.Options # By default `"fan_in"`.
---@param nonlinearity? string|wick.nn.init.kaiming_uniform_.Options # By default `"leaky_relu"`.
---@return wick.Tensor
function M.kaiming_uniform_(tensor, a, mode, nonlinearity) end

---@class wick.nn.init.kaiming_normal_.Options
---@field a? number # By default `0`.
---@field mode? "fan_in"|"fan_out" # By default `"fan_in"`.
---@field nonlinearity? string # By default `"leaky_relu"`.

---As `kaiming_uniform_`, with normal numbers.
---```lua
---local nn = wick.nn
---print(nn.init.kaiming_normal_(wick.empty(2, 3), { nonlinearity = "relu" }))
-----> tensor([[ 0.0019, -2.0305,  0.3452],
----->         [ 0.2061,  0.2343, -0.8011]], shape=[2, 3], dtype=float32)
---```
---@param tensor wick.Tensor
---@param a? number|wick.nn.init.kaiming_normal_.Options # By default `0`.
---@param mode? "fan_in"|"fan_out"|wick.nn.init.kaiming_normal_.Options # By default `"fan_in"`.
---@param nonlinearity? string|wick.nn.init.kaiming_normal_.Options # By default `"leaky_relu"`.
---@return wick.Tensor
function M.kaiming_normal_(tensor, a, mode, nonlinearity) end

---@class wick.nn.init.orthogonal_.Options
---@field gain? number # By default `1`.

---Gives `tensor` random orthonormal rows or columns, whichever are fewer, times `gain`. The later dimensions count as one.
---```lua
---local nn = wick.nn
---local weight = nn.init.orthogonal_(wick.empty(2, 5))
---print(weight:matmul(weight.T):allclose(wick.eye(2), { atol = 1e-5 }))
-----> true
---```
---@param tensor wick.Tensor
---@param gain? number|wick.nn.init.orthogonal_.Options # By default `1`.
---@return wick.Tensor
function M.orthogonal_(tensor, gain) end
