---@meta _
-- Written by `make reference`, from the rows of C functions and the comments with @help.
-- luacheck: ignore
-- stylua: ignore start

---@class wick
local M

---@class wick.tensor.Options
---@field dtype? wick.DType
---@field backend? string
---@field requires_grad? boolean

---A new tensor with the values of `data`: a number, a boolean, nested lists of those, or another tensor. Numbers give the default dtype, float32, even if they are whole.
---```lua
---print(wick.tensor { { 1, 2, 3 }, { 4, 5, 6 } })
-----> tensor([[1., 2., 3.],
----->         [4., 5., 6.]], shape=[2, 3], dtype=float32)
---```
---@param data number|boolean|table|wick.Tensor
---@param options? wick.tensor.Options
---@return wick.Tensor
function M.tensor(data, options) end

---@class wick.zeros.Options
---@field dtype? wick.DType
---@field backend? string
---@field requires_grad? boolean

---A tensor of the given `shape`, filled with 0.
---```lua
---print(wick.zeros(2, 3))
-----> tensor([[0., 0., 0.],
----->         [0., 0., 0.]], shape=[2, 3], dtype=float32)
---```
---@param shape integer|integer[]
---@param options? wick.zeros.Options
---@return wick.Tensor
---@overload fun(...: integer|wick.zeros.Options): wick.Tensor
---@overload fun(shape1: integer, shape2: integer, options: wick.zeros.Options): wick.Tensor
---@overload fun(shape1: integer, shape2: integer, shape3: integer, options: wick.zeros.Options): wick.Tensor
---@overload fun(shape1: integer, shape2: integer, shape3: integer, shape4: integer, options: wick.zeros.Options): wick.Tensor
function M.zeros(shape, options) end

---@class wick.ones.Options
---@field dtype? wick.DType
---@field backend? string
---@field requires_grad? boolean

---A tensor of the given `shape`, filled with 1.
---```lua
---print(wick.ones({ 3 }, { dtype = "int64" }))
-----> tensor([1, 1, 1], shape=[3], dtype=int64)
---```
---@param shape integer|integer[]
---@param options? wick.ones.Options
---@return wick.Tensor
---@overload fun(...: integer|wick.ones.Options): wick.Tensor
---@overload fun(shape1: integer, shape2: integer, options: wick.ones.Options): wick.Tensor
---@overload fun(shape1: integer, shape2: integer, shape3: integer, options: wick.ones.Options): wick.Tensor
---@overload fun(shape1: integer, shape2: integer, shape3: integer, shape4: integer, options: wick.ones.Options): wick.Tensor
function M.ones(shape, options) end

---@class wick.empty.Options
---@field dtype? wick.DType
---@field backend? string
---@field requires_grad? boolean

---A tensor of the given `shape`, whose values are to be written later.
---```lua
---print(wick.empty(3):fill_(7))
-----> tensor([7., 7., 7.], shape=[3], dtype=float32)
---```
---@param shape integer|integer[]
---@param options? wick.empty.Options
---@return wick.Tensor
---@overload fun(...: integer|wick.empty.Options): wick.Tensor
---@overload fun(shape1: integer, shape2: integer, options: wick.empty.Options): wick.Tensor
---@overload fun(shape1: integer, shape2: integer, shape3: integer, options: wick.empty.Options): wick.Tensor
---@overload fun(shape1: integer, shape2: integer, shape3: integer, shape4: integer, options: wick.empty.Options): wick.Tensor
function M.empty(shape, options) end

---@class wick.full.Options
---@field value? number|boolean
---@field dtype? wick.DType
---@field backend? string
---@field requires_grad? boolean

---A tensor of the given `shape`, filled with `value`.
---```lua
---print(wick.full({ 2, 2 }, 0.5))
-----> tensor([[0.5000, 0.5000],
----->         [0.5000, 0.5000]], shape=[2, 2], dtype=float32)
---```
---@param shape integer|integer[]
---@param value number|boolean|wick.full.Options
---@param options? wick.full.Options
---@return wick.Tensor
function M.full(shape, value, options) end

---@class wick.zeros_like.Options
---@field dtype? wick.DType
---@field backend? string
---@field requires_grad? boolean

---Zeros, with the shape, dtype and backend of `input`.
---```lua
---print(wick.zeros_like(wick.ones(3):long()))
-----> tensor([0, 0, 0], shape=[3], dtype=int64)
---```
---@param input wick.Tensor
---@param options? wick.zeros_like.Options
---@return wick.Tensor
function M.zeros_like(input, options) end

---@class wick.ones_like.Options
---@field dtype? wick.DType
---@field backend? string
---@field requires_grad? boolean

---Ones, with the shape, dtype and backend of `input`.
---```lua
---print(wick.ones_like(wick.zeros(3):long()))
-----> tensor([1, 1, 1], shape=[3], dtype=int64)
---```
---@param input wick.Tensor
---@param options? wick.ones_like.Options
---@return wick.Tensor
function M.ones_like(input, options) end

---@class wick.empty_like.Options
---@field dtype? wick.DType
---@field backend? string
---@field requires_grad? boolean

---A tensor with the shape, dtype and backend of `input`, whose values are to be written later.
---```lua
---print(wick.empty_like(wick.ones(3)):fill_(7))
-----> tensor([7., 7., 7.], shape=[3], dtype=float32)
---```
---@param input wick.Tensor
---@param options? wick.empty_like.Options
---@return wick.Tensor
function M.empty_like(input, options) end

---@class wick.full_like.Options
---@field value? number|boolean
---@field dtype? wick.DType
---@field backend? string
---@field requires_grad? boolean

---A tensor filled with `value`, with the shape, dtype and backend of `input`.
---```lua
---print(wick.full_like(wick.ones(3), 7))
-----> tensor([7., 7., 7.], shape=[3], dtype=float32)
---```
---@param input wick.Tensor
---@param value number|boolean|wick.full_like.Options
---@param options? wick.full_like.Options
---@return wick.Tensor
function M.full_like(input, value, options) end

---@class wick.eye.Options
---@field m? integer
---@field dtype? wick.DType
---@field backend? string
---@field requires_grad? boolean

---A matrix of `n` rows and `m` columns, by default square, with ones on its diagonal and zeros elsewhere.
---```lua
---print(wick.eye(2, 3))
-----> tensor([[1., 0., 0.],
----->         [0., 1., 0.]], shape=[2, 3], dtype=float32)
---```
---@param n integer
---@param m? integer|wick.eye.Options
---@param options? wick.eye.Options
---@return wick.Tensor
function M.eye(n, m, options) end

---@class wick.range.Options
---@field last? number|boolean
---@field step? number|boolean # By default `1`.
---@field dtype? wick.DType
---@field backend? string
---@field requires_grad? boolean

---A vector of the numbers that `for i = first, last, step` counts, so both ends are included.
---```lua
---print(wick.range(1, 10, 3))
-----> tensor([ 1.,  4.,  7., 10.], shape=[4], dtype=float32)
---```
---@param first number|boolean
---@param last number|boolean|wick.range.Options
---@param step? number|boolean|wick.range.Options # By default `1`.
---@param options? wick.range.Options
---@return wick.Tensor
function M.range(first, last, step, options) end

---@class wick.linspace.Options
---@field last? number
---@field steps? integer
---@field dtype? wick.DType
---@field backend? string
---@field requires_grad? boolean

---A vector of `steps` evenly spaced numbers from `first` to `last`, both included.
---```lua
---print(wick.linspace(0, 1, 5))
-----> tensor([0.0000, 0.2500, 0.5000, 0.7500, 1.0000], shape=[5], dtype=float32)
---```
---@param first number
---@param last number
---@param steps integer|wick.linspace.Options
---@param options? wick.linspace.Options
---@return wick.Tensor
---@overload fun(first: number, options: wick.linspace.Options): wick.Tensor
function M.linspace(first, last, steps, options) end

---@class wick.frombytes.Options
---@field dtype? wick.DType
---@field shape? integer|integer[]
---@field backend? string
---@field requires_grad? boolean

---A tensor from a copy of `bytes`, which holds elements of `dtype` in row-major order and the byte order of this machine. Without `shape` it is a vector.
---```lua
---print(wick.frombytes(string.pack("fff", 1, 2, 3), "float32"))
-----> tensor([1., 2., 3.], shape=[3], dtype=float32)
---```
---@param bytes string
---@param dtype? wick.DType|wick.frombytes.Options
---@param shape? integer|integer[]|wick.frombytes.Options
---@param options? wick.frombytes.Options
---@return wick.Tensor
---@overload fun(bytes: string, dtype?: wick.DType|wick.frombytes.Options, ...: integer|wick.frombytes.Options): wick.Tensor
---@overload fun(bytes: string, dtype?: wick.DType|wick.frombytes.Options, shape1: integer, shape2: integer, options: wick.frombytes.Options): wick.Tensor
---@overload fun(bytes: string, dtype?: wick.DType|wick.frombytes.Options, shape1: integer, shape2: integer, shape3: integer, options: wick.frombytes.Options): wick.Tensor
---@overload fun(bytes: string, dtype?: wick.DType|wick.frombytes.Options, shape1: integer, shape2: integer, shape3: integer, shape4: integer, options: wick.frombytes.Options): wick.Tensor
function M.frombytes(bytes, dtype, shape, options) end

---@class wick.rand.Options
---@field dtype? wick.DType
---@field backend? string
---@field requires_grad? boolean

---A tensor of the given `shape`, drawn uniformly from 0 up to but not including 1.
---```lua
---print(wick.rand(2, 3))
-----> tensor([[0.9546, 0.7502, 0.1142],
----->         [0.0857, 0.4070, 0.7953]], shape=[2, 3], dtype=float32)
---```
---@param shape integer|integer[]
---@param options? wick.rand.Options
---@return wick.Tensor
---@overload fun(...: integer|wick.rand.Options): wick.Tensor
---@overload fun(shape1: integer, shape2: integer, options: wick.rand.Options): wick.Tensor
---@overload fun(shape1: integer, shape2: integer, shape3: integer, options: wick.rand.Options): wick.Tensor
---@overload fun(shape1: integer, shape2: integer, shape3: integer, shape4: integer, options: wick.rand.Options): wick.Tensor
function M.rand(shape, options) end

---@class wick.randn.Options
---@field dtype? wick.DType
---@field backend? string
---@field requires_grad? boolean

---A tensor of the given `shape`, drawn from the normal distribution with mean 0 and variance 1.
---```lua
---print(wick.randn(2, 3))
-----> tensor([[ 0.0024, -2.4868,  0.4228],
----->         [ 0.2524,  0.2869, -0.9811]], shape=[2, 3], dtype=float32)
---```
---@param shape integer|integer[]
---@param options? wick.randn.Options
---@return wick.Tensor
---@overload fun(...: integer|wick.randn.Options): wick.Tensor
---@overload fun(shape1: integer, shape2: integer, options: wick.randn.Options): wick.Tensor
---@overload fun(shape1: integer, shape2: integer, shape3: integer, options: wick.randn.Options): wick.Tensor
---@overload fun(shape1: integer, shape2: integer, shape3: integer, shape4: integer, options: wick.randn.Options): wick.Tensor
function M.randn(shape, options) end

---@class wick.rand_like.Options
---@field dtype? wick.DType
---@field backend? string
---@field requires_grad? boolean

---As `rand`, with the shape, dtype and backend of `input`.
---```lua
---print(wick.rand_like(wick.zeros(3)))
-----> tensor([0.9546, 0.7502, 0.1142], shape=[3], dtype=float32)
---```
---@param input wick.Tensor
---@param options? wick.rand_like.Options
---@return wick.Tensor
function M.rand_like(input, options) end

---@class wick.randn_like.Options
---@field dtype? wick.DType
---@field backend? string
---@field requires_grad? boolean

---As `randn`, with the shape, dtype and backend of `input`.
---```lua
---print(wick.randn_like(wick.zeros(3)))
-----> tensor([ 0.0024, -2.4868,  0.4228], shape=[3], dtype=float32)
---```
---@param input wick.Tensor
---@param options? wick.randn_like.Options
---@return wick.Tensor
function M.randn_like(input, options) end

---@class wick.uniform.Options
---@field low? number # By default `0`.
---@field high? number # By default `1`.
---@field dtype? wick.DType
---@field backend? string
---@field requires_grad? boolean

---A tensor of the given `shape`, drawn uniformly from `low` up to but not including `high`.
---```lua
---print(wick.uniform({ 3 }, -1, 1))
-----> tensor([ 0.9092,  0.5003, -0.7716], shape=[3], dtype=float32)
---```
---@param shape integer|integer[]
---@param low? number|wick.uniform.Options # By default `0`.
---@param high? number|wick.uniform.Options # By default `1`.
---@param options? wick.uniform.Options
---@return wick.Tensor
function M.uniform(shape, low, high, options) end

---@class wick.normal.Options
---@field mean? number # By default `0`.
---@field std? number # By default `1`.
---@field dtype? wick.DType
---@field backend? string
---@field requires_grad? boolean

---A tensor of the given `shape`, drawn from the normal distribution with `mean` and the standard deviation `std`.
---```lua
---print(wick.normal({ 3 }, 5, 0.1))
-----> tensor([5.0002, 4.7513, 5.0423], shape=[3], dtype=float32)
---```
---@param shape integer|integer[]
---@param mean? number|wick.normal.Options # By default `0`.
---@param std? number|wick.normal.Options # By default `1`.
---@param options? wick.normal.Options
---@return wick.Tensor
function M.normal(shape, mean, std, options) end

---@class wick.randint.Options
---@field high? integer
---@field shape? integer|integer[]
---@field dtype? wick.DType
---@field backend? string
---@field requires_grad? boolean

---A tensor of the given `shape`, of integers from `low` to `high`. Both are included, as in `math.random`.
---```lua
---print(wick.randint(1, 6, { 8 }))
-----> tensor([4, 3, 6, 4, 5, 3, 5, 4], shape=[8], dtype=int64)
---```
---@param low integer
---@param high integer
---@param shape integer|integer[]|wick.randint.Options
---@param options? wick.randint.Options
---@return wick.Tensor
---@overload fun(low: integer, options: wick.randint.Options): wick.Tensor
---@overload fun(low: integer, high: integer, ...: integer|wick.randint.Options): wick.Tensor
---@overload fun(low: integer, high: integer, shape1: integer, shape2: integer, options: wick.randint.Options): wick.Tensor
---@overload fun(low: integer, high: integer, shape1: integer, shape2: integer, shape3: integer, options: wick.randint.Options): wick.Tensor
---@overload fun(low: integer, high: integer, shape1: integer, shape2: integer, shape3: integer, shape4: integer, options: wick.randint.Options): wick.Tensor
function M.randint(low, high, shape, options) end

---@class wick.randint_like.Options
---@field low? integer
---@field high? integer
---@field dtype? wick.DType
---@field backend? string
---@field requires_grad? boolean

---As `randint`, with the shape, dtype and backend of `input`.
---```lua
---print(wick.randint_like(wick.zeros(4), 1, 6))
-----> tensor([4., 3., 6., 4.], shape=[4], dtype=float32)
---```
---@param input wick.Tensor
---@param low integer
---@param high integer|wick.randint_like.Options
---@param options? wick.randint_like.Options
---@return wick.Tensor
---@overload fun(input: wick.Tensor, options: wick.randint_like.Options): wick.Tensor
function M.randint_like(input, low, high, options) end

---@class wick.randperm.Options
---@field dtype? wick.DType
---@field backend? string
---@field requires_grad? boolean

---The integers from 1 to `n` in random order.
---```lua
---print(wick.randperm(5))
-----> tensor([1, 3, 4, 5, 2], shape=[5], dtype=int64)
---```
---@param n integer
---@param options? wick.randperm.Options
---@return wick.Tensor
function M.randperm(n, options) end

---@class wick.bernoulli.Options
---@field dtype? wick.DType
---@field backend? string
---@field requires_grad? boolean

---For each probability in `input`, 1 with that probability and otherwise 0.
---```lua
---print(wick.tensor { 0, 0.5, 0.5, 1 }:bernoulli())
-----> tensor([0., 0., 1., 1.], shape=[4], dtype=float32)
---```
---@param input wick.Tensor
---@param options? wick.bernoulli.Options
---@return wick.Tensor
function M.bernoulli(input, options) end

---@class wick.multinomial.Options
---@field num_samples? integer
---@field replacement? boolean
---@field dtype? wick.DType
---@field backend? string
---@field requires_grad? boolean

---Draws `num_samples` positions from each row of `input`, in proportion to its weights. Without `replacement`, none is drawn twice.
---```lua
---print(wick.tensor { 1, 0, 3 }:multinomial(8, true))
-----> tensor([3, 1, 3, 3, 1, 3, 3, 1], shape=[8], dtype=int64)
---```
---@param input wick.Tensor
---@param num_samples integer|wick.multinomial.Options
---@param replacement? boolean|wick.multinomial.Options
---@param options? wick.multinomial.Options
---@return wick.Tensor
function M.multinomial(input, num_samples, replacement, options) end

---Restarts the random generator from `seed`, after which a program draws the same numbers on every run, at any thread count.
---```lua
---wick.manual_seed(42)
---print(wick.rand(3))
-----> tensor([0.6130, 0.4686, 0.0732], shape=[3], dtype=float32)
---```
---@param seed integer
function M.manual_seed(seed) end

---A copy of the state of the random generator, as a tensor for `set_rng_state` or `save`.
---```lua
---local state, first = wick.get_rng_state(), wick.rand(3)
---wick.set_rng_state(state)
---print(wick.rand(3):equal(first))
-----> true
---```
---@return wick.Tensor
function M.get_rng_state() end

---Returns the random generator to a `state` that `get_rng_state` gave.
---```lua
---local state, first = wick.get_rng_state(), wick.rand(3)
---wick.set_rng_state(state)
---print(wick.rand(3):equal(first))
-----> true
---```
---@param state wick.Tensor
function M.set_rng_state(state) end

---@class wick.add.Options
---@field other? wick.Tensor|number|boolean
---@field alpha? wick.Tensor|number|boolean

---`input + other`, with `other` first multiplied by `alpha` if that is given.
---```lua
---print(wick.tensor { 1, 2, 3 }:add(wick.ones(3), { alpha = 10 }))
-----> tensor([11., 12., 13.], shape=[3], dtype=float32)
---```
---@param input wick.Tensor|number|boolean
---@param other wick.Tensor|number|boolean|wick.add.Options
---@param options? wick.add.Options
---@return wick.Tensor
function M.add(input, other, options) end

---@class wick.sub.Options
---@field other? wick.Tensor|number|boolean
---@field alpha? wick.Tensor|number|boolean

---`input - other`, with `other` first multiplied by `alpha` if that is given.
---```lua
---print(wick.tensor { 1, 2, 3 }:sub(wick.ones(3), { alpha = 0.5 }))
-----> tensor([0.5000, 1.5000, 2.5000], shape=[3], dtype=float32)
---```
---@param input wick.Tensor|number|boolean
---@param other wick.Tensor|number|boolean|wick.sub.Options
---@param options? wick.sub.Options
---@return wick.Tensor
function M.sub(input, other, options) end

---@class wick.pow.Options
---@field exponent? wick.Tensor|number|boolean

---`input ^ exponent`.
---```lua
---print(wick.tensor { 1, 2, 3 }:pow(2))
-----> tensor([1., 4., 9.], shape=[3], dtype=float32)
---```
---@param input wick.Tensor|number|boolean
---@param exponent wick.Tensor|number|boolean|wick.pow.Options
---@return wick.Tensor
function M.pow(input, exponent) end

---@class wick.where.Options
---@field input? wick.Tensor|number|boolean
---@field other? wick.Tensor|number|boolean

---Chooses each element from `input` where `condition` is true, and from `other` elsewhere.
---```lua
---local x = wick.tensor { 1, -2, 3 }
---print(wick.where(x:gt(0), x, 0))
-----> tensor([1., 0., 3.], shape=[3], dtype=float32)
---```
---@param condition wick.Tensor|table
---@param input wick.Tensor|number|boolean
---@param other wick.Tensor|number|boolean|wick.where.Options
---@return wick.Tensor
---@overload fun(condition: wick.Tensor|table, options: wick.where.Options): wick.Tensor
function M.where(condition, input, other) end

---@class wick.lerp.Options
---@field other? wick.Tensor|number|boolean
---@field weight? wick.Tensor|number|boolean

---`input + weight * (other - input)`: the point that share of the way to `other`.
---```lua
---print(wick.tensor { 0, 10 }:lerp(20, 0.25))
-----> tensor([ 5.0000, 12.5000], shape=[2], dtype=float32)
---```
---@param input wick.Tensor|number|boolean
---@param other wick.Tensor|number|boolean
---@param weight wick.Tensor|number|boolean|wick.lerp.Options
---@return wick.Tensor
---@overload fun(input: wick.Tensor|number|boolean, options: wick.lerp.Options): wick.Tensor
function M.lerp(input, other, weight) end

---@class wick.clamp.Options
---@field min? wick.Tensor|number|boolean
---@field max? wick.Tensor|number|boolean

---Raises the elements of `input` that are below `min`, and lowers those above `max`. One bound may be left out.
---```lua
---print(wick.tensor { -5, 0.5, 5 }:clamp(0, 1))
-----> tensor([0.0000, 0.5000, 1.0000], shape=[3], dtype=float32)
---```
---@param input wick.Tensor
---@param min? wick.Tensor|number|boolean|wick.clamp.Options
---@param max? wick.Tensor|number|boolean|wick.clamp.Options
---@return wick.Tensor
function M.clamp(input, min, max) end

---@class wick.masked_fill.Options
---@field mask? wick.Tensor|table
---@field value? wick.Tensor|number|boolean

---`input`, with `value` wherever `mask` is true.
---```lua
---print(wick.tensor { 1, 2, 3 }:masked_fill({ false, true, false }, 0))
-----> tensor([1., 0., 3.], shape=[3], dtype=float32)
---```
---@param input wick.Tensor
---@param mask wick.Tensor|table
---@param value wick.Tensor|number|boolean|wick.masked_fill.Options
---@return wick.Tensor
---@overload fun(input: wick.Tensor, options: wick.masked_fill.Options): wick.Tensor
function M.masked_fill(input, mask, value) end

---@class wick.nan_to_num.Options
---@field nan? number # By default `0`.
---@field posinf? number
---@field neginf? number

---`input`, with `nan` in place of NaN, and `posinf` and `neginf` in place of the infinities. Those are by default the extremes of the dtype.
---```lua
---print(wick.tensor { 1, 0 / 0, math.huge }:nan_to_num(0, 99))
-----> tensor([ 1.,  0., 99.], shape=[3], dtype=float32)
---```
---@param input wick.Tensor
---@param nan? number|wick.nan_to_num.Options # By default `0`.
---@param posinf? number|wick.nan_to_num.Options
---@param neginf? number|wick.nan_to_num.Options
---@return wick.Tensor
function M.nan_to_num(input, nan, posinf, neginf) end

---@class wick.isclose.Options
---@field other? wick.Tensor|number|boolean
---@field rtol? number # By default `1e-5`.
---@field atol? number # By default `1e-8`.
---@field equal_nan? boolean

---True where `abs(input - other) <= atol + rtol * abs(other)`. With `equal_nan`, NaN is close to NaN.
---```lua
---print(wick.tensor { 1, 1.01, 2 }:isclose(1, { atol = 0.1 }))
-----> tensor([ true,  true, false], shape=[3], dtype=bool)
---```
---@param input wick.Tensor
---@param other wick.Tensor|number|boolean|wick.isclose.Options
---@param rtol? number|wick.isclose.Options # By default `1e-5`.
---@param atol? number|wick.isclose.Options # By default `1e-8`.
---@param equal_nan? boolean|wick.isclose.Options
---@return wick.Tensor
function M.isclose(input, other, rtol, atol, equal_nan) end

---@class wick.allclose.Options
---@field other? wick.Tensor|number|boolean
---@field rtol? number # By default `1e-5`.
---@field atol? number # By default `1e-8`.
---@field equal_nan? boolean

---Whether `isclose` holds for every element, as a Lua boolean.
---```lua
---print(wick.tensor { 0.1, 0.2 }:sum():allclose(0.3))
-----> true
---```
---@param input wick.Tensor
---@param other wick.Tensor|number|boolean|wick.allclose.Options
---@param rtol? number|wick.allclose.Options # By default `1e-5`.
---@param atol? number|wick.allclose.Options # By default `1e-8`.
---@param equal_nan? boolean|wick.allclose.Options
---@return boolean
function M.allclose(input, other, rtol, atol, equal_nan) end

---@class wick.equal.Options
---@field other? wick.Tensor

---Whether `input` and `other` have the same shape and values, as a Lua boolean. The operator `==` tells only whether they are one tensor.
---```lua
---print(wick.ones(2):equal(wick.tensor { 1, 1 }))
-----> true
---```
---@param input wick.Tensor
---@param other wick.Tensor|wick.equal.Options
---@return boolean
function M.equal(input, other) end

---@class wick.sum.Options
---@field dim? integer|integer[]
---@field keepdim? boolean
---@field dtype? wick.DType

---The sum over `dim`, or of all elements. `keepdim` keeps each reduced dimension with size 1, and `dtype` converts `input` first.
---```lua
---print(wick.tensor { { 1, 2, 3 }, { 4, 5, 6 } }:sum(2))
-----> tensor([ 6., 15.], shape=[2], dtype=float32)
---```
---@param input wick.Tensor
---@param dim? integer|integer[]|wick.sum.Options
---@param keepdim? boolean|wick.sum.Options
---@param options? wick.sum.Options
---@return wick.Tensor
function M.sum(input, dim, keepdim, options) end

---@class wick.mean.Options
---@field dim? integer|integer[]
---@field keepdim? boolean
---@field dtype? wick.DType

---The mean over `dim`, or of all elements. `keepdim` keeps each reduced dimension with size 1, and `dtype` converts `input` first, as integers need.
---```lua
---print(wick.tensor { { 1, 2, 3 }, { 4, 5, 6 } }:mean { dim = 2, keepdim = true })
-----> tensor([[2.],
----->         [5.]], shape=[2, 1], dtype=float32)
---```
---@param input wick.Tensor
---@param dim? integer|integer[]|wick.mean.Options
---@param keepdim? boolean|wick.mean.Options
---@param options? wick.mean.Options
---@return wick.Tensor
function M.mean(input, dim, keepdim, options) end

---@class wick.prod.Options
---@field dim? integer|integer[]
---@field keepdim? boolean
---@field dtype? wick.DType

---The product over `dim`, or of all elements.
---```lua
---print(wick.range(1, 5):prod())
-----> tensor(120., shape=[], dtype=float32)
---```
---@param input wick.Tensor
---@param dim? integer|integer[]|wick.prod.Options
---@param keepdim? boolean|wick.prod.Options
---@param options? wick.prod.Options
---@return wick.Tensor
function M.prod(input, dim, keepdim, options) end

---@class wick.amax.Options
---@field dim? integer|integer[]
---@field keepdim? boolean

---The largest value over `dim`, or of all. Unlike `max`, it takes several dimensions and gives no positions.
---```lua
---print(wick.tensor { { 1, 9 }, { 4, 5 } }:amax(2))
-----> tensor([9., 5.], shape=[2], dtype=float32)
---```
---@param input wick.Tensor
---@param dim? integer|integer[]|wick.amax.Options
---@param keepdim? boolean|wick.amax.Options
---@return wick.Tensor
function M.amax(input, dim, keepdim) end

---@class wick.amin.Options
---@field dim? integer|integer[]
---@field keepdim? boolean

---The smallest value over `dim`, or of all. Unlike `min`, it takes several dimensions and gives no positions.
---```lua
---print(wick.tensor { { 1, 9 }, { 4, 5 } }:amin(2))
-----> tensor([1., 4.], shape=[2], dtype=float32)
---```
---@param input wick.Tensor
---@param dim? integer|integer[]|wick.amin.Options
---@param keepdim? boolean|wick.amin.Options
---@return wick.Tensor
function M.amin(input, dim, keepdim) end

---@class wick.logsumexp.Options
---@field dim? integer|integer[]
---@field keepdim? boolean

---`log(sum(exp(input)))` over `dim`, or over all elements, without overflow.
---```lua
---print(wick.tensor { 100, 102 }:logsumexp())
-----> tensor(102.1269, shape=[], dtype=float32)
---```
---@param input wick.Tensor
---@param dim? integer|integer[]|wick.logsumexp.Options
---@param keepdim? boolean|wick.logsumexp.Options
---@return wick.Tensor
function M.logsumexp(input, dim, keepdim) end

---@class wick.any.Options
---@field dim? integer|integer[]
---@field keepdim? boolean

---Whether any element over `dim` is true or nonzero. Without `dim` it answers for all of `input`, with a Lua boolean.
---```lua
---print(wick.tensor { 1, -2, 3 }:lt(0):any())
-----> true
---```
---@param input wick.Tensor
---@param dim integer|integer[]|wick.any.Options
---@param keepdim? boolean|wick.any.Options
---@return wick.Tensor
---@overload fun(input: wick.Tensor): boolean
function M.any(input, dim, keepdim) end

---@class wick.all.Options
---@field dim? integer|integer[]
---@field keepdim? boolean

---Whether every element over `dim` is true or nonzero. Without `dim` it answers for all of `input`, with a Lua boolean.
---```lua
---print(wick.tensor { { 1, 0 }, { 1, 1 } }:all(2))
-----> tensor([false,  true], shape=[2], dtype=bool)
---```
---@param input wick.Tensor
---@param dim integer|integer[]|wick.all.Options
---@param keepdim? boolean|wick.all.Options
---@return wick.Tensor
---@overload fun(input: wick.Tensor): boolean
function M.all(input, dim, keepdim) end

---@class wick.count_nonzero.Options
---@field dim? integer|integer[]

---How many elements are true or nonzero, over `dim` or in all.
---```lua
---print(wick.tensor { 0, 3, 0, 7 }:count_nonzero())
-----> tensor(2, shape=[], dtype=int64)
---```
---@param input wick.Tensor
---@param dim? integer|integer[]|wick.count_nonzero.Options
---@return wick.Tensor
function M.count_nonzero(input, dim) end

---@class wick.var.Options
---@field dim? integer|integer[]
---@field correction? number
---@field keepdim? boolean
---@field unbiased? boolean # By default `true`.

---The variance over `dim`, or of all elements. The sum of squares is divided by their number less `correction`, which is 1 unless `unbiased` is false.
---```lua
---print(wick.tensor { 1, 2, 3, 6 }:var { correction = 0 })
-----> tensor(3.5000, shape=[], dtype=float32)
---```
---@param input wick.Tensor
---@param dim? integer|integer[]|wick.var.Options
---@param options? wick.var.Options
---@return wick.Tensor
function M.var(input, dim, options) end

---@class wick.std.Options
---@field dim? integer|integer[]
---@field correction? number
---@field keepdim? boolean
---@field unbiased? boolean # By default `true`.

---The standard deviation over `dim`, or of all elements: the square root of `var`.
---```lua
---print(wick.tensor { 1, 2, 3, 6 }:std())
-----> tensor(2.1602, shape=[], dtype=float32)
---```
---@param input wick.Tensor
---@param dim? integer|integer[]|wick.std.Options
---@param options? wick.std.Options
---@return wick.Tensor
function M.std(input, dim, options) end

---@class wick.argmax.Options
---@field dim? integer
---@field keepdim? boolean

---The position of the first largest value along `dim`, from 1. Without `dim`, its position in the flattened tensor.
---```lua
---print(wick.tensor { { 1, 9, 3 }, { 7, 2, 7 } }:argmax(2))
-----> tensor([2, 1], shape=[2], dtype=int64)
---```
---@param input wick.Tensor
---@param dim? integer|wick.argmax.Options
---@param keepdim? boolean|wick.argmax.Options
---@return wick.Tensor
function M.argmax(input, dim, keepdim) end

---@class wick.argmin.Options
---@field dim? integer
---@field keepdim? boolean

---The position of the first smallest value along `dim`, from 1. Without `dim`, its position in the flattened tensor.
---```lua
---print(wick.tensor { { 1, 9, 3 }, { 7, 2, 7 } }:argmin(2))
-----> tensor([1, 2], shape=[2], dtype=int64)
---```
---@param input wick.Tensor
---@param dim? integer|wick.argmin.Options
---@param keepdim? boolean|wick.argmin.Options
---@return wick.Tensor
function M.argmin(input, dim, keepdim) end

---@class wick.max.Options
---@field dim? integer|wick.Tensor
---@field keepdim? boolean

---The largest values along `dim`, and their positions. Without `dim`, only the largest of all; with a tensor in its place, the `maximum` of the two.
---```lua
---local values, indices = wick.tensor { { 1, 9, 3 }, { 7, 2, 4 } }:max(2)
---print(values)
---print(indices)
-----> tensor([9., 7.], shape=[2], dtype=float32)
-----> tensor([2, 1], shape=[2], dtype=int64)
---```
---@param input wick.Tensor
---@param dim integer|wick.Tensor|wick.max.Options
---@param keepdim? boolean|wick.max.Options
---@return wick.Tensor values
---@return wick.Tensor indices
---@overload fun(input: wick.Tensor): wick.Tensor
function M.max(input, dim, keepdim) end

---@class wick.min.Options
---@field dim? integer|wick.Tensor
---@field keepdim? boolean

---The smallest values along `dim`, and their positions. Without `dim`, only the smallest of all; with a tensor in its place, the `minimum` of the two.
---```lua
---local values, indices = wick.tensor { { 1, 9, 3 }, { 7, 2, 4 } }:min(2)
---print(values)
---print(indices)
-----> tensor([1., 2.], shape=[2], dtype=float32)
-----> tensor([1, 2], shape=[2], dtype=int64)
---```
---@param input wick.Tensor
---@param dim integer|wick.Tensor|wick.min.Options
---@param keepdim? boolean|wick.min.Options
---@return wick.Tensor values
---@return wick.Tensor indices
---@overload fun(input: wick.Tensor): wick.Tensor
function M.min(input, dim, keepdim) end

---@class wick.median.Options
---@field dim? integer
---@field keepdim? boolean

---The middle values along `dim`, and their positions; of two in the middle, the lower. Without `dim`, only the middle value of all.
---```lua
---print(wick.tensor { 7, 1, 100, 3 }:median())
-----> tensor(3., shape=[], dtype=float32)
---```
---@param input wick.Tensor
---@param dim integer|wick.median.Options
---@param keepdim? boolean|wick.median.Options
---@return wick.Tensor values
---@return wick.Tensor indices
---@overload fun(input: wick.Tensor): wick.Tensor
function M.median(input, dim, keepdim) end

---@class wick.cumsum.Options
---@field dim? integer
---@field dtype? wick.DType

---The running sum along `dim`. `dtype` converts `input` first.
---```lua
---print(wick.range(1, 4):cumsum(1))
-----> tensor([ 1.,  3.,  6., 10.], shape=[4], dtype=float32)
---```
---@param input wick.Tensor
---@param dim integer|wick.cumsum.Options
---@param options? wick.cumsum.Options
---@return wick.Tensor
function M.cumsum(input, dim, options) end

---@class wick.cumprod.Options
---@field dim? integer
---@field dtype? wick.DType

---The running product along `dim`. `dtype` converts `input` first.
---```lua
---print(wick.range(1, 4):cumprod(1))
-----> tensor([ 1.,  2.,  6., 24.], shape=[4], dtype=float32)
---```
---@param input wick.Tensor
---@param dim integer|wick.cumprod.Options
---@param options? wick.cumprod.Options
---@return wick.Tensor
function M.cumprod(input, dim, options) end

---@class wick.softmax.Options
---@field dim? integer
---@field dtype? wick.DType

---Turns scores into probabilities: `exp(input)`, scaled to sum to 1 along `dim`.
---```lua
---print(wick.tensor { 1, 2, 3 }:softmax(1))
-----> tensor([0.0900, 0.2447, 0.6652], shape=[3], dtype=float32)
---```
---@param input wick.Tensor
---@param dim integer|wick.softmax.Options
---@param options? wick.softmax.Options
---@return wick.Tensor
function M.softmax(input, dim, options) end

---@class wick.log_softmax.Options
---@field dim? integer
---@field dtype? wick.DType

---The logarithm of `softmax` along `dim`, without underflow.
---```lua
---print(wick.tensor { 1, 2, 3 }:log_softmax(1))
-----> tensor([-2.4076, -1.4076, -0.4076], shape=[3], dtype=float32)
---```
---@param input wick.Tensor
---@param dim integer|wick.log_softmax.Options
---@param options? wick.log_softmax.Options
---@return wick.Tensor
function M.log_softmax(input, dim, options) end

---@class wick.sort.Options
---@field dim? integer # By default `-1`.
---@field descending? boolean
---@field stable? boolean

---The values in rising or `descending` order along `dim`, and the positions that they came from. Equal values keep their order, whatever `stable` says.
---```lua
---local values, indices = wick.tensor { 30, 10, 20 }:sort()
---print(values)
---print(indices)
-----> tensor([10., 20., 30.], shape=[3], dtype=float32)
-----> tensor([2, 3, 1], shape=[3], dtype=int64)
---```
---@param input wick.Tensor
---@param dim? integer|wick.sort.Options # By default `-1`.
---@param descending? boolean|wick.sort.Options
---@param options? wick.sort.Options
---@return wick.Tensor values
---@return wick.Tensor indices
function M.sort(input, dim, descending, options) end

---@class wick.argsort.Options
---@field dim? integer # By default `-1`.
---@field descending? boolean
---@field stable? boolean

---The positions that put `input` in rising or `descending` order along `dim`. Equal values keep their order, whatever `stable` says.
---```lua
---print(wick.tensor { 30, 10, 20 }:argsort { descending = true })
-----> tensor([1, 3, 2], shape=[3], dtype=int64)
---```
---@param input wick.Tensor
---@param dim? integer|wick.argsort.Options # By default `-1`.
---@param descending? boolean|wick.argsort.Options
---@param options? wick.argsort.Options
---@return wick.Tensor
function M.argsort(input, dim, descending, options) end

---@class wick.topk.Options
---@field k? integer
---@field dim? integer # By default `-1`.
---@field largest? boolean # By default `true`.
---@field sorted? boolean # By default `true`.

---The `k` largest values along `dim`, or with `largest = false` the smallest, and their positions. They come in order, whatever `sorted` says.
---```lua
---local values, indices = wick.tensor { 30, 10, 50, 20 }:topk(2)
---print(values)
---print(indices)
-----> tensor([50., 30.], shape=[2], dtype=float32)
-----> tensor([3, 1], shape=[2], dtype=int64)
---```
---@param input wick.Tensor
---@param k integer|wick.topk.Options
---@param dim? integer|wick.topk.Options # By default `-1`.
---@param largest? boolean|wick.topk.Options # By default `true`.
---@param sorted? boolean|wick.topk.Options # By default `true`.
---@return wick.Tensor values
---@return wick.Tensor indices
function M.topk(input, k, dim, largest, sorted) end

---@class wick.reshape.Options
---@field shape? integer|integer[]

---The same elements in another `shape`, in which one size may be -1 for whatever fits. It is a view where strides allow, and otherwise a copy.
---```lua
---print(wick.range(1, 6):reshape(2, -1))
-----> tensor([[1., 2., 3.],
----->         [4., 5., 6.]], shape=[2, 3], dtype=float32)
---```
---@param input wick.Tensor
---@param shape integer|integer[]|wick.reshape.Options
---@return wick.Tensor
---@overload fun(input: wick.Tensor, ...: integer): wick.Tensor
function M.reshape(input, shape) end

---@class wick.flatten.Options
---@field start_dim? integer # By default `1`.
---@field end_dim? integer # By default `-1`.

---Merges the dimensions from `start_dim` to `end_dim` into one; by default, all.
---```lua
---print(table.unpack(wick.zeros(8, 3, 4):flatten(2).shape))
-----> 8  12
---```
---@param input wick.Tensor
---@param start_dim? integer|wick.flatten.Options # By default `1`.
---@param end_dim? integer|wick.flatten.Options # By default `-1`.
---@return wick.Tensor
function M.flatten(input, start_dim, end_dim) end

---@class wick.unflatten.Options
---@field dim? integer
---@field sizes? integer|integer[]

---Splits the dimension `dim` into several of the given `sizes`, one of which may be -1.
---```lua
---print(table.unpack(wick.zeros(8, 12):unflatten(2, { 3, -1 }).shape))
-----> 8  3  4
---```
---@param input wick.Tensor
---@param dim integer
---@param sizes integer|integer[]|wick.unflatten.Options
---@return wick.Tensor
---@overload fun(input: wick.Tensor, options: wick.unflatten.Options): wick.Tensor
---@overload fun(input: wick.Tensor, dim: integer, ...: integer): wick.Tensor
function M.unflatten(input, dim, sizes) end

---@class wick.squeeze.Options
---@field dim? integer|integer[]

---A view without the dimensions of size 1: all of them, or those among `dim`.
---```lua
---print(table.unpack(wick.zeros(1, 3, 1, 2):squeeze().shape))
-----> 3  2
---```
---@param input wick.Tensor
---@param dim? integer|integer[]|wick.squeeze.Options
---@return wick.Tensor
---@overload fun(input: wick.Tensor, ...: integer): wick.Tensor
function M.squeeze(input, dim) end

---@class wick.unsqueeze.Options
---@field dim? integer

---A view with a new dimension of size 1, which is the result's dimension `dim`.
---```lua
---print(wick.tensor { 1, 2 }:unsqueeze(2))
-----> tensor([[1.],
----->         [2.]], shape=[2, 1], dtype=float32)
---```
---@param input wick.Tensor
---@param dim integer|wick.unsqueeze.Options
---@return wick.Tensor
function M.unsqueeze(input, dim) end

---@class wick.permute.Options
---@field dims? integer|integer[]

---A view with the dimensions in the order that `dims` lists them.
---```lua
---print(table.unpack(wick.zeros(3, 28, 32):permute(2, 3, 1).shape))
-----> 28  32  3
---```
---@param input wick.Tensor
---@param dims integer|integer[]|wick.permute.Options
---@return wick.Tensor
---@overload fun(input: wick.Tensor, ...: integer): wick.Tensor
function M.permute(input, dims) end

---@class wick.transpose.Options
---@field dim0? integer
---@field dim1? integer

---A view with the dimensions `dim0` and `dim1` exchanged.
---```lua
---print(table.unpack(wick.zeros(8, 3, 4):transpose(1, 2).shape))
-----> 3  8  4
---```
---@param input wick.Tensor
---@param dim0 integer
---@param dim1 integer|wick.transpose.Options
---@return wick.Tensor
---@overload fun(input: wick.Tensor, options: wick.transpose.Options): wick.Tensor
function M.transpose(input, dim0, dim1) end

---A view of the transpose of a matrix. A vector stays as it is.
---```lua
---print(wick.tensor { { 1, 2, 3 } }:t())
-----> tensor([[1.],
----->         [2.],
----->         [3.]], shape=[3, 1], dtype=float32)
---```
---@param input wick.Tensor
---@return wick.Tensor
function M.t(input) end

---@class wick.movedim.Options
---@field source? integer|integer[]
---@field destination? integer|integer[]

---A view with the dimensions `source` moved to the positions `destination`, and the others in their order.
---```lua
---print(table.unpack(wick.zeros(8, 28, 32, 3):movedim(-1, 2).shape))
-----> 8  3  28  32
---```
---@param input wick.Tensor
---@param source integer|integer[]
---@param destination integer|integer[]|wick.movedim.Options
---@return wick.Tensor
---@overload fun(input: wick.Tensor, options: wick.movedim.Options): wick.Tensor
function M.movedim(input, source, destination) end

---@class wick.expand.Options
---@field size? integer|integer[]

---A view of shape `size` that repeats dimensions of size 1, and new ones in front, without copying. A -1 keeps a size. Clone it before writing to it.
---```lua
---print(wick.tensor { 1, 2, 3 }:expand(2, -1))
-----> tensor([[1., 2., 3.],
----->         [1., 2., 3.]], shape=[2, 3], dtype=float32)
---```
---@param input wick.Tensor
---@param size integer|integer[]|wick.expand.Options
---@return wick.Tensor
---@overload fun(input: wick.Tensor, ...: integer): wick.Tensor
function M.expand(input, size) end

---@class wick.broadcast_to.Options
---@field size? integer|integer[]

---Another name for `expand`: a view of `input`, broadcast to the shape `size`.
---```lua
---print(wick.tensor { 1, 2, 3 }:broadcast_to { 2, 3 })
-----> tensor([[1., 2., 3.],
----->         [1., 2., 3.]], shape=[2, 3], dtype=float32)
---```
---@param input wick.Tensor
---@param size integer|integer[]|wick.broadcast_to.Options
---@return wick.Tensor
---@overload fun(input: wick.Tensor, ...: integer): wick.Tensor
function M.broadcast_to(input, size) end

---@class wick.narrow.Options
---@field dim? integer
---@field start? integer
---@field length? integer

---A view of `length` slices along `dim`, from the position `start`.
---```lua
---print(wick.range(1, 6):narrow(1, 2, 3))
-----> tensor([2., 3., 4.], shape=[3], dtype=float32)
---```
---@param input wick.Tensor
---@param dim integer
---@param start integer
---@param length integer|wick.narrow.Options
---@return wick.Tensor
---@overload fun(input: wick.Tensor, options: wick.narrow.Options): wick.Tensor
---@overload fun(input: wick.Tensor, dim: integer, options: wick.narrow.Options): wick.Tensor
function M.narrow(input, dim, start, length) end

---@class wick.select.Options
---@field dim? integer
---@field index? integer

---A view of the slice at the position `index` along `dim`, without that dimension.
---```lua
---print(wick.range(1, 6):reshape(2, 3):select(2, -1))
-----> tensor([3., 6.], shape=[2], dtype=float32)
---```
---@param input wick.Tensor
---@param dim integer
---@param index integer|wick.select.Options
---@return wick.Tensor
---@overload fun(input: wick.Tensor, options: wick.select.Options): wick.Tensor
function M.select(input, dim, index) end

---@class wick.diagonal.Options
---@field offset? integer # By default `0`.
---@field dim1? integer # By default `1`.
---@field dim2? integer # By default `2`.

---A view of the diagonal across `dim1` and `dim2`, as the last dimension. A positive `offset` is above the main diagonal.
---```lua
---print(wick.range(1, 9):reshape(3, 3):diagonal())
-----> tensor([1., 5., 9.], shape=[3], dtype=float32)
---```
---@param input wick.Tensor
---@param offset? integer|wick.diagonal.Options # By default `0`.
---@param dim1? integer|wick.diagonal.Options # By default `1`.
---@param dim2? integer|wick.diagonal.Options # By default `2`.
---@return wick.Tensor
function M.diagonal(input, offset, dim1, dim2) end

---@class wick.unfold.Options
---@field dimension? integer
---@field size? integer
---@field step? integer

---A view of the windows of `size` elements along `dimension`, one every `step`. A new last dimension runs through each window.
---```lua
---print(wick.range(1, 5):unfold(1, 3, 2))
-----> tensor([[1., 2., 3.],
----->         [3., 4., 5.]], shape=[2, 3], dtype=float32)
---```
---@param input wick.Tensor
---@param dimension integer
---@param size integer
---@param step integer|wick.unfold.Options
---@return wick.Tensor
---@overload fun(input: wick.Tensor, options: wick.unfold.Options): wick.Tensor
---@overload fun(input: wick.Tensor, dimension: integer, options: wick.unfold.Options): wick.Tensor
function M.unfold(input, dimension, size, step) end

---@class wick.flip.Options
---@field dims? integer|integer[]

---A copy with the order of the elements reversed along `dims`.
---```lua
---print(wick.range(1, 4):flip(1))
-----> tensor([4., 3., 2., 1.], shape=[4], dtype=float32)
---```
---@param input wick.Tensor
---@param dims integer|integer[]|wick.flip.Options
---@return wick.Tensor
---@overload fun(input: wick.Tensor, ...: integer): wick.Tensor
function M.flip(input, dims) end

---@class wick.cat.Options
---@field dim? integer # By default `1`.

---Joins `tensors` end to end along `dim`. Their other sizes must be equal.
---```lua
---print(wick.cat { wick.zeros(2), wick.ones(3) })
-----> tensor([0., 0., 1., 1., 1.], shape=[5], dtype=float32)
---```
---@param tensors wick.Tensor|wick.Tensor[]
---@param dim? integer|wick.cat.Options # By default `1`.
---@return wick.Tensor
function M.cat(tensors, dim) end

---@class wick.stack.Options
---@field dim? integer # By default `1`.

---Joins `tensors` of one shape along a new dimension, which is the result's dimension `dim`.
---```lua
---print(wick.stack { wick.zeros(3), wick.ones(3) })
-----> tensor([[0., 0., 0.],
----->         [1., 1., 1.]], shape=[2, 3], dtype=float32)
---```
---@param tensors wick.Tensor|wick.Tensor[]
---@param dim? integer|wick.stack.Options # By default `1`.
---@return wick.Tensor
function M.stack(tensors, dim) end

---@class wick.split.Options
---@field split_size? integer|integer[]
---@field dim? integer # By default `1`.

---A list of views along `dim`, each of `split_size` slices but perhaps the last. A list as `split_size` gives the size of each.
---```lua
---print(wick.range(1, 5):split({ 2, 3 })[2])
-----> tensor([3., 4., 5.], shape=[3], dtype=float32)
---```
---@param input wick.Tensor
---@param split_size integer|integer[]|wick.split.Options
---@param dim? integer|wick.split.Options # By default `1`.
---@return wick.Tensor[]
function M.split(input, split_size, dim) end

---@class wick.chunk.Options
---@field chunks? integer
---@field dim? integer # By default `1`.

---A list of at most `chunks` views along `dim`, of equal sizes but perhaps the last.
---```lua
---print(wick.range(1, 6):chunk(3)[2])
-----> tensor([3., 4.], shape=[2], dtype=float32)
---```
---@param input wick.Tensor
---@param chunks integer|wick.chunk.Options
---@param dim? integer|wick.chunk.Options # By default `1`.
---@return wick.Tensor[]
function M.chunk(input, chunks, dim) end

---@class wick.unbind.Options
---@field dim? integer # By default `1`.

---A list of views of all the slices along `dim`, without that dimension.
---```lua
---print(wick.range(1, 6):reshape(2, 3):unbind()[2])
-----> tensor([4., 5., 6.], shape=[3], dtype=float32)
---```
---@param input wick.Tensor
---@param dim? integer|wick.unbind.Options # By default `1`.
---@return wick.Tensor[]
function M.unbind(input, dim) end

---@class wick.index_select.Options
---@field dim? integer
---@field index? wick.Tensor|integer|table

---The slices of `input` at the positions in `index`, along `dim`.
---```lua
---print(wick.range(1, 6):reshape(2, 3):index_select(2, { 3, 1 }))
-----> tensor([[3., 1.],
----->         [6., 4.]], shape=[2, 2], dtype=float32)
---```
---@param input wick.Tensor
---@param dim integer
---@param index wick.Tensor|integer|table|wick.index_select.Options
---@return wick.Tensor
---@overload fun(input: wick.Tensor, options: wick.index_select.Options): wick.Tensor
function M.index_select(input, dim, index) end

---@class wick.gather.Options
---@field dim? integer
---@field index? wick.Tensor|integer|table

---Picks one element along `dim` for each position in `index`, whose shape the result has. For a matrix and `dim` 2, that is `result[i][j] = input[i][index[i][j]]`.
---```lua
---print(wick.range(1, 6):reshape(2, 3):gather(2, { { 3 }, { 1 } }))
-----> tensor([[3.],
----->         [4.]], shape=[2, 1], dtype=float32)
---```
---@param input wick.Tensor
---@param dim integer
---@param index wick.Tensor|integer|table|wick.gather.Options
---@return wick.Tensor
---@overload fun(input: wick.Tensor, options: wick.gather.Options): wick.Tensor
function M.gather(input, dim, index) end

---@class wick.scatter.Options
---@field dim? integer
---@field index? wick.Tensor|integer|table
---@field src? wick.Tensor|number|boolean

---A copy of `input` with the elements of `src` stored where `gather` would read. For a matrix and `dim` 2, that is `result[i][index[i][j]] = src[i][j]`. `src` may be a number.
---```lua
---print(wick.zeros(2, 3):scatter(2, { { 3 }, { 1 } }, 9))
-----> tensor([[0., 0., 9.],
----->         [9., 0., 0.]], shape=[2, 3], dtype=float32)
---```
---@param input wick.Tensor
---@param dim integer
---@param index wick.Tensor|integer|table
---@param src wick.Tensor|number|boolean|wick.scatter.Options
---@return wick.Tensor
---@overload fun(input: wick.Tensor, options: wick.scatter.Options): wick.Tensor
---@overload fun(input: wick.Tensor, dim: integer, options: wick.scatter.Options): wick.Tensor
function M.scatter(input, dim, index, src) end

---@class wick.scatter_add.Options
---@field dim? integer
---@field index? wick.Tensor|integer|table
---@field src? wick.Tensor|number|boolean

---As `scatter`, but adds the elements of `src`, so those sent to one position accumulate.
---```lua
---print(wick.zeros(3):scatter_add(1, { 1, 3, 3 }, wick.tensor { 10, 20, 30 }))
-----> tensor([10.,  0., 50.], shape=[3], dtype=float32)
---```
---@param input wick.Tensor
---@param dim integer
---@param index wick.Tensor|integer|table
---@param src wick.Tensor|number|boolean|wick.scatter_add.Options
---@return wick.Tensor
---@overload fun(input: wick.Tensor, options: wick.scatter_add.Options): wick.Tensor
---@overload fun(input: wick.Tensor, dim: integer, options: wick.scatter_add.Options): wick.Tensor
function M.scatter_add(input, dim, index, src) end

---@class wick.index_add.Options
---@field dim? integer
---@field index? wick.Tensor|integer|table
---@field source? wick.Tensor
---@field alpha? wick.Tensor|number|boolean

---A copy of `input` with the slices of `source`, times `alpha`, added at the positions in `index` along `dim`.
---```lua
---print(wick.zeros(3, 2):index_add(1, { 3, 3 }, wick.ones(2, 2)))
-----> tensor([[0., 0.],
----->         [0., 0.],
----->         [2., 2.]], shape=[3, 2], dtype=float32)
---```
---@param input wick.Tensor
---@param dim integer
---@param index wick.Tensor|integer|table
---@param source wick.Tensor|wick.index_add.Options
---@param options? wick.index_add.Options
---@return wick.Tensor
---@overload fun(input: wick.Tensor, options: wick.index_add.Options): wick.Tensor
---@overload fun(input: wick.Tensor, dim: integer, options: wick.index_add.Options): wick.Tensor
function M.index_add(input, dim, index, source, options) end

---@class wick.masked_select.Options
---@field mask? wick.Tensor|table

---A vector of the elements of `input` where `mask` is true, as `input[mask]` gives.
---```lua
---local x = wick.tensor { 1, -2, 3 }
---print(x:masked_select(x:gt(0)))
-----> tensor([1., 3.], shape=[2], dtype=float32)
---```
---@param input wick.Tensor
---@param mask wick.Tensor|table|wick.masked_select.Options
---@return wick.Tensor
function M.masked_select(input, mask) end

---The positions of the nonzero elements of `input`: a row for each, with a column for each dimension.
---```lua
---print(wick.tensor { { 0, 7 }, { 8, 0 } }:nonzero())
-----> tensor([[1, 2],
----->         [2, 1]], shape=[2, 2], dtype=int64)
---```
---@param input wick.Tensor
---@return wick.Tensor
function M.nonzero(input) end

---@class wick.tile.Options
---@field dims? integer|integer[]

---Copies of the whole of `input` side by side. `dims` says how many along each of the last dimensions.
---```lua
---print(wick.tensor { 1, 2 }:tile(2, 3))
-----> tensor([[1., 2., 1., 2., 1., 2.],
----->         [1., 2., 1., 2., 1., 2.]], shape=[2, 6], dtype=float32)
---```
---@param input wick.Tensor
---@param dims integer|integer[]|wick.tile.Options
---@return wick.Tensor
---@overload fun(input: wick.Tensor, ...: integer): wick.Tensor
function M.tile(input, dims) end

---@class wick.repeat_interleave.Options
---@field repeats? integer|integer[]|wick.Tensor
---@field dim? integer

---Repeats each slice along `dim` in its place, or without `dim` each element. `repeats` is one count for all, or a count for each.
---```lua
---print(wick.tensor { 5, 6, 7 }:repeat_interleave { 1, 0, 3 })
-----> tensor([5., 7., 7., 7.], shape=[4], dtype=float32)
---```
---@param input wick.Tensor
---@param repeats integer|integer[]|wick.Tensor|wick.repeat_interleave.Options
---@param dim? integer|wick.repeat_interleave.Options
---@return wick.Tensor
function M.repeat_interleave(input, repeats, dim) end

---@class wick.roll.Options
---@field shifts? integer|integer[]
---@field dims? integer|integer[]

---Moves the elements by `shifts` places along `dims`; those that pass the end come back at the start. Without `dims`, the tensor rolls as if it were flat.
---```lua
---print(wick.range(1, 5):roll(2))
-----> tensor([4., 5., 1., 2., 3.], shape=[5], dtype=float32)
---```
---@param input wick.Tensor
---@param shifts integer|integer[]|wick.roll.Options
---@param dims? integer|integer[]|wick.roll.Options
---@return wick.Tensor
function M.roll(input, shifts, dims) end

---@class wick.tril.Options
---@field diagonal? integer # By default `0`.

---The lower triangle of each matrix, with zeros above it. A positive `diagonal` keeps so many diagonals more, and a negative one so many fewer.
---```lua
---print(wick.ones(3, 3):tril())
-----> tensor([[1., 0., 0.],
----->         [1., 1., 0.],
----->         [1., 1., 1.]], shape=[3, 3], dtype=float32)
---```
---@param input wick.Tensor
---@param diagonal? integer|wick.tril.Options # By default `0`.
---@return wick.Tensor
function M.tril(input, diagonal) end

---@class wick.triu.Options
---@field diagonal? integer # By default `0`.

---The upper triangle of each matrix, with zeros below it. A positive `diagonal` keeps so many diagonals fewer, and a negative one so many more.
---```lua
---print(wick.ones(3, 3):triu(1))
-----> tensor([[0., 1., 1.],
----->         [0., 0., 1.],
----->         [0., 0., 0.]], shape=[3, 3], dtype=float32)
---```
---@param input wick.Tensor
---@param diagonal? integer|wick.triu.Options # By default `0`.
---@return wick.Tensor
function M.triu(input, diagonal) end

---@class wick.diag.Options
---@field diagonal? integer # By default `0`.

---From a vector, the matrix that has it as its diagonal; from a matrix, a copy of its diagonal. A positive `diagonal` is one above the main one.
---```lua
---print(wick.tensor { 1, 2 }:diag())
-----> tensor([[1., 0.],
----->         [0., 2.]], shape=[2, 2], dtype=float32)
---```
---@param input wick.Tensor
---@param diagonal? integer|wick.diag.Options # By default `0`.
---@return wick.Tensor
function M.diag(input, diagonal) end

---@class wick.diag_embed.Options
---@field offset? integer # By default `0`.
---@field dim1? integer # By default `-2`.
---@field dim2? integer # By default `-1`.

---Makes each vector along the last dimension the diagonal of a matrix, in the dimensions `dim1` and `dim2`. A positive `offset` is above the main diagonal.
---```lua
---print(wick.tensor { 1, 2 }:diag_embed(1))
-----> tensor([[0., 1., 0.],
----->         [0., 0., 2.],
----->         [0., 0., 0.]], shape=[3, 3], dtype=float32)
---```
---@param input wick.Tensor
---@param offset? integer|wick.diag_embed.Options # By default `0`.
---@param dim1? integer|wick.diag_embed.Options # By default `-2`.
---@param dim2? integer|wick.diag_embed.Options # By default `-1`.
---@return wick.Tensor
function M.diag_embed(input, offset, dim1, dim2) end

---@class wick.diff.Options
---@field n? integer # By default `1`.
---@field dim? integer # By default `-1`.
---@field prepend? wick.Tensor
---@field append? wick.Tensor

---Each element less the one before it along `dim`, taken `n` times. `prepend` and `append` are joined to `input` first.
---```lua
---print(wick.tensor { 1, 4, 9, 16 }:diff())
-----> tensor([3., 5., 7.], shape=[3], dtype=float32)
---```
---@param input wick.Tensor
---@param n? integer|wick.diff.Options # By default `1`.
---@param dim? integer|wick.diff.Options # By default `-1`.
---@param prepend? wick.Tensor|wick.diff.Options
---@param append? wick.Tensor|wick.diff.Options
---@return wick.Tensor
function M.diff(input, n, dim, prepend, append) end

---@class wick.meshgrid.Options
---@field indexing? "ij"|"xy" # By default `"ij"`.

---The coordinates of every point of a grid: a list with a tensor for each vector in `tensors`. `indexing = "xy"` exchanges the first two dimensions.
---```lua
---local grid = wick.meshgrid(wick.range(1, 2), wick.range(1, 3))
---print(grid[1] * 10 + grid[2])
-----> tensor([[11., 12., 13.],
----->         [21., 22., 23.]], shape=[2, 3], dtype=float32)
---```
---@param tensors wick.Tensor|wick.Tensor[]
---@param options? wick.meshgrid.Options
---@return wick.Tensor[]
---@overload fun(...: wick.Tensor|wick.meshgrid.Options): wick.Tensor[]
---@overload fun(tensors1: wick.Tensor, tensors2: wick.Tensor, options: wick.meshgrid.Options): wick.Tensor[]
---@overload fun(tensors1: wick.Tensor, tensors2: wick.Tensor, tensors3: wick.Tensor, options: wick.meshgrid.Options): wick.Tensor[]
---@overload fun(tensors1: wick.Tensor, tensors2: wick.Tensor, tensors3: wick.Tensor, tensors4: wick.Tensor, options: wick.meshgrid.Options): wick.Tensor[]
function M.meshgrid(tensors, options) end

---@class wick.histc.Options
---@field bins? integer # By default `100`.
---@field min? number # By default `0`.
---@field max? number # By default `0`.

---How many elements of `input` fall in each of `bins` equal intervals from `min` to `max`. If both are 0, the extremes of the data serve.
---```lua
---print(wick.tensor { 0.1, 0.2, 0.6, 0.9 }:histc(4, 0, 1))
-----> tensor([2., 0., 1., 1.], shape=[4], dtype=float32)
---```
---@param input wick.Tensor
---@param bins? integer|wick.histc.Options # By default `100`.
---@param min? number|wick.histc.Options # By default `0`.
---@param max? number|wick.histc.Options # By default `0`.
---@return wick.Tensor
function M.histc(input, bins, min, max) end

---@class wick.bincount.Options
---@field weights? wick.Tensor
---@field minlength? integer # By default `0`.

---How often each of the labels 1, 2, 3, ... occurs in `input`, or the sum of its `weights`. The result has at least `minlength` elements.
---```lua
---print(wick.bincount { 1, 3, 3, 4 })
-----> tensor([1, 0, 2, 1], shape=[4], dtype=int64)
---```
---@param input wick.Tensor|integer|table
---@param weights? wick.Tensor|wick.bincount.Options
---@param minlength? integer|wick.bincount.Options # By default `0`.
---@return wick.Tensor
function M.bincount(input, weights, minlength) end

---@class wick.unique.Options
---@field sorted? boolean # By default `true`.
---@field return_inverse? boolean
---@field return_counts? boolean
---@field dim? integer

---The different values of `input`, or its different slices along `dim`, in order whatever `sorted` says. After them come, if asked for by `return_inverse` and `return_counts`, the position of each element among them, and how often each occurs.
---```lua
---local values, counts = wick.tensor { 5, 2, 5, 5 }:unique { return_counts = true }
---print(values)
---print(counts)
-----> tensor([2., 5.], shape=[2], dtype=float32)
-----> tensor([1, 3], shape=[2], dtype=int64)
---```
---@param input wick.Tensor
---@param sorted? boolean|wick.unique.Options # By default `true`.
---@param return_inverse? boolean|wick.unique.Options
---@param return_counts? boolean|wick.unique.Options
---@param dim? integer|wick.unique.Options
---@return wick.Tensor values
---@return wick.Tensor ...
function M.unique(input, sorted, return_inverse, return_counts, dim) end

---@class wick.searchsorted.Options
---@field values? wick.Tensor|number|boolean
---@field right? boolean
---@field side? "left"|"right" # By default `"left"`.
---@field sorter? wick.Tensor|integer|table
---@field out_int32? boolean

---The position at which each of `values` would be inserted into `sorted_sequence`: before its equals, or after them with `right` or that `side`. `sorter` holds the positions that sort a sequence which is not in order, and `out_int32` gives int32.
---```lua
---print(wick.tensor { 10, 20, 30 }:searchsorted(wick.tensor { 5, 20, 25 }))
-----> tensor([1, 2, 3], shape=[3], dtype=int64)
---```
---@param sorted_sequence wick.Tensor
---@param values wick.Tensor|number|boolean|wick.searchsorted.Options
---@param options? wick.searchsorted.Options
---@return wick.Tensor
function M.searchsorted(sorted_sequence, values, options) end

---@class wick.quantile.Options
---@field q? number|number[]|wick.Tensor
---@field dim? integer
---@field keepdim? boolean
---@field interpolation? "linear"|"lower"|"higher"|"nearest"|"midpoint" # By default `"linear"`.

---The value below which the share `q` of the elements lies, along `dim` or among all. Several shares give a new first dimension. `interpolation` says what to take between two elements.
---```lua
---print(wick.range(1, 5):quantile { 0.5, 0.875 })
-----> tensor([3.0000, 4.5000], shape=[2], dtype=float32)
---```
---@param input wick.Tensor
---@param q number|number[]|wick.Tensor|wick.quantile.Options
---@param dim? integer|wick.quantile.Options
---@param keepdim? boolean|wick.quantile.Options
---@param options? wick.quantile.Options
---@return wick.Tensor
function M.quantile(input, q, dim, keepdim, options) end

---@class wick.cov.Options
---@field correction? number # By default `1`.
---@field fweights? wick.Tensor|integer|table
---@field aweights? wick.Tensor

---The covariance matrix of the rows of `input`, whose columns are the observations. Sums are divided by their number less `correction`. `fweights` says how often each occurred, and `aweights` how much it counts.
---```lua
---print(wick.tensor { { 1, 2, 3 }, { 6, 4, 2 } }:cov())
-----> tensor([[ 1., -2.],
----->         [-2.,  4.]], shape=[2, 2], dtype=float32)
---```
---@param input wick.Tensor
---@param options? wick.cov.Options
---@return wick.Tensor
function M.cov(input, options) end

---@class wick.cdist.Options
---@field x2? wick.Tensor
---@field p? number # By default `2`.
---@field compute_mode? "use_mm_for_euclid_dist_if_necessary"|"use_mm_for_euclid_dist"|"donot_use_mm_for_euclid_dist" # By default `"use_mm_for_euclid_dist_if_necessary"`.

---The distance of order `p` from each row of `x1` to each row of `x2`. `compute_mode` says whether a matrix product may find Euclidean ones.
---```lua
---print(wick.cdist(wick.zeros(1, 2), wick.tensor { { 3, 4 }, { 1, 1 } }))
-----> tensor([[5.0000, 1.4142]], shape=[1, 2], dtype=float32)
---```
---@param x1 wick.Tensor
---@param x2 wick.Tensor|wick.cdist.Options
---@param p? number|wick.cdist.Options # By default `2`.
---@param compute_mode? "use_mm_for_euclid_dist_if_necessary"|"use_mm_for_euclid_dist"|"donot_use_mm_for_euclid_dist"|wick.cdist.Options # By default `"use_mm_for_euclid_dist_if_necessary"`.
---@return wick.Tensor
function M.cdist(x1, x2, p, compute_mode) end

---@class wick.matmul.Options
---@field other? wick.Tensor

---The matrix product of `input` and `other`. Either may be a vector, and dimensions before the last two are a batch, which broadcasts. The operator `*` is elementwise instead.
---```lua
---print(wick.tensor { { 1, 2 }, { 3, 4 } }:matmul(wick.tensor { { 0, 1 }, { 1, 0 } }))
-----> tensor([[2., 1.],
----->         [4., 3.]], shape=[2, 2], dtype=float32)
---```
---@param input wick.Tensor
---@param other wick.Tensor|wick.matmul.Options
---@return wick.Tensor
function M.matmul(input, other) end

---@class wick.mm.Options
---@field other? wick.Tensor

---`matmul` for exactly two matrices, `[n, k]` and `[k, m]`.
---```lua
---print(wick.ones(2, 3):mm(wick.ones(3, 2)))
-----> tensor([[3., 3.],
----->         [3., 3.]], shape=[2, 2], dtype=float32)
---```
---@param input wick.Tensor
---@param other wick.Tensor|wick.mm.Options
---@return wick.Tensor
function M.mm(input, other) end

---@class wick.bmm.Options
---@field other? wick.Tensor

---`matmul` for exactly two batches of matrices, `[batch, n, k]` and `[batch, k, m]`.
---```lua
---print(table.unpack(wick.ones(8, 2, 3):bmm(wick.ones(8, 3, 5)).shape))
-----> 8  2  5
---```
---@param input wick.Tensor
---@param other wick.Tensor|wick.bmm.Options
---@return wick.Tensor
function M.bmm(input, other) end

---@class wick.mv.Options
---@field other? wick.Tensor

---`matmul` for exactly a matrix and a vector.
---```lua
---print(wick.tensor { { 1, 2 }, { 3, 4 } }:mv(wick.tensor { 10, 1 }))
-----> tensor([12., 34.], shape=[2], dtype=float32)
---```
---@param input wick.Tensor
---@param other wick.Tensor|wick.mv.Options
---@return wick.Tensor
function M.mv(input, other) end

---@class wick.dot.Options
---@field other? wick.Tensor

---The sum of the products of the vectors `input` and `other`.
---```lua
---print(wick.tensor { 1, 2, 3 }:dot(wick.tensor { 4, 5, 6 }))
-----> tensor(32., shape=[], dtype=float32)
---```
---@param input wick.Tensor
---@param other wick.Tensor|wick.dot.Options
---@return wick.Tensor
function M.dot(input, other) end

---@class wick.outer.Options
---@field other? wick.Tensor

---The matrix of every product of an element of the vector `input` and one of `other`.
---```lua
---print(wick.tensor { 1, 2 }:outer(wick.tensor { 1, 10, 100 }))
-----> tensor([[  1.,  10., 100.],
----->         [  2.,  20., 200.]], shape=[2, 3], dtype=float32)
---```
---@param input wick.Tensor
---@param other wick.Tensor|wick.outer.Options
---@return wick.Tensor
function M.outer(input, other) end

---@class wick.kron.Options
---@field other? wick.Tensor

---The Kronecker product: a scaled copy of `other` in the place of each element of `input`.
---```lua
---print(wick.tensor { { 1, 2 } }:kron(wick.eye(2)))
-----> tensor([[1., 0., 2., 0.],
----->         [0., 1., 0., 2.]], shape=[2, 4], dtype=float32)
---```
---@param input wick.Tensor
---@param other wick.Tensor|wick.kron.Options
---@return wick.Tensor
function M.kron(input, other) end

---The sum of the diagonal of the matrix `input`.
---```lua
---print(wick.tensor { { 1, 2 }, { 3, 4 } }:trace())
-----> tensor(5., shape=[], dtype=float32)
---```
---@param input wick.Tensor
---@return wick.Tensor
function M.trace(input) end

---@class wick.tensordot.Options
---@field other? wick.Tensor
---@field dims? integer|integer[][]

---Sums products over the last `dims` dimensions of `input` and the first of `other`, by default 2. `dims` may instead be two lists of the dimensions to pair.
---```lua
---print(wick.ones(2, 3, 4):tensordot(wick.ones(3, 4)))
-----> tensor([12., 12.], shape=[2], dtype=float32)
---```
---@param input wick.Tensor
---@param other wick.Tensor|wick.tensordot.Options
---@param dims? integer|integer[][]|wick.tensordot.Options
---@return wick.Tensor
function M.tensordot(input, other, dims) end

---@class wick.cholesky_solve.Options
---@field L? wick.Tensor
---@field upper? boolean

---The X for which `A X = B`, given the factor `L` of `linalg.cholesky(A)`. `upper` says that it is the upper one.
---```lua
---local L = wick.linalg.cholesky(wick.tensor { { 4, 2 }, { 2, 10 } })
---print(wick.cholesky_solve(wick.ones(2), L))
-----> tensor([0.2222, 0.0556], shape=[2], dtype=float32)
---```
---@param B wick.Tensor
---@param L wick.Tensor|wick.cholesky_solve.Options
---@param upper? boolean|wick.cholesky_solve.Options
---@return wick.Tensor
function M.cholesky_solve(B, L, upper) end

---Splits, reorders and merges the axes of `tensor`, as the two sides of `pattern` name them. Parentheses group axes into one dimension, and `sizes` gives the extents that the shape leaves open. A list of tensors is stacked first.
---```lua
---print(wick.range(1, 6):rearrange("(h w) -> w h", { h = 2 }))
-----> tensor([[1., 4.],
----->         [2., 5.],
----->         [3., 6.]], shape=[3, 2], dtype=float32)
---```
---@param tensor wick.Tensor|table
---@param pattern string
---@param sizes? table<string, integer>
---@return wick.Tensor
function M.rearrange(tensor, pattern, sizes) end

---As `rearrange`, and combines by `reduction` the axes that are not on the right of `pattern`. A function as the reduction gets a tensor and a list of dimensions.
---```lua
---print(wick.tensor { 1, 5, 4, 2 }:reduce("(n 2) -> n", "max"))
-----> tensor([5., 4.], shape=[2], dtype=float32)
---```
---@param tensor wick.Tensor|table
---@param pattern string
---@param reduction "sum"|"mean"|"min"|"max"|"prod"|"any"|"all"|function
---@param sizes? table<string, integer>
---@return wick.Tensor
function M.reduce(tensor, pattern, reduction, sizes) end

---As `rearrange`, and repeats along the axes that are not on the left of `pattern`, whose extents are in `sizes`. It is the `repeat` of Python's einops.
---```lua
---print(wick.tensor { 1, 2 }:rep("n -> (n copies)", { copies = 3 }))
-----> tensor([1., 1., 1., 2., 2., 2.], shape=[6], dtype=float32)
---```
---@param tensor wick.Tensor|table
---@param pattern string
---@param sizes? table<string, integer>
---@return wick.Tensor
function M.rep(tensor, pattern, sizes) end

---Splits, reduces, permutes, repeats and merges by one `pattern`. On its left, `sum(a)`, `mean`, `min`, `max` and `prod` reduce; `name:2` sizes an axis, and `{name}` takes its size from `sizes`.
---```lua
---print(wick.range(1, 6):reshape(2, 3):einops "sum(row) col -> twice:2 col")
-----> tensor([[5., 7., 9.],
----->         [5., 7., 9.]], shape=[2, 3], dtype=float32)
---```
---@param tensor wick.Tensor|table
---@param pattern string
---@param sizes? table<string, integer>
---@return wick.Tensor
function M.einops(tensor, pattern, sizes) end

---@class wick.parse_shape.Options
---@field pattern? string

---A table of the extent of each axis that `pattern` names; `_` skips a dimension.
---```lua
---print(wick.zeros(8, 3, 32):parse_shape("batch _ width").width)
-----> 32
---```
---@param input wick.Tensor|table
---@param pattern string|wick.parse_shape.Options
---@return table<string, integer>
function M.parse_shape(input, pattern) end

---@class wick.pack.Options
---@field pattern? string

---Joins `tensors` along the axes that the `*` in `pattern` stands for, however many each has. It also gives their shapes there, for `unpack`.
---```lua
---local packed = wick.pack({ wick.zeros(2), wick.ones(2, 3) }, "row *")
---print(packed)
-----> tensor([[0., 1., 1., 1.],
----->         [0., 1., 1., 1.]], shape=[2, 4], dtype=float32)
---```
---@param tensors wick.Tensor|wick.Tensor[]
---@param pattern string|wick.pack.Options
---@return wick.Tensor packed
---@return integer[][] packed_shapes
function M.pack(tensors, pattern) end

---@class wick.unpack.Options
---@field packed_shapes? integer[][]
---@field pattern? string

---Undoes `pack`: a list of the parts of `tensor`, which have `packed_shapes` at the `*` in `pattern`. One shape may hold a -1.
---```lua
---print(wick.range(1, 5):unpack({ { 1 }, { 2, 2 } }, "*")[2])
-----> tensor([[2., 3.],
----->         [4., 5.]], shape=[2, 2], dtype=float32)
---```
---@param tensor wick.Tensor
---@param packed_shapes integer[][]
---@param pattern string|wick.unpack.Options
---@return wick.Tensor[]
---@overload fun(tensor: wick.Tensor, options: wick.unpack.Options): wick.Tensor[]
function M.unpack(tensor, packed_shapes, pattern) end

---Multiplies tensors, and sums over the axes that `pattern` leaves out of its output. Axes are letters, as in `"ij,jk->ik"`, or words. The tensors may be one list, and a table of sizes may follow them.
---```lua
---print(wick.einsum("row k, k -> row", wick.tensor { { 1, 2 }, { 3, 4 } }, wick.ones(2)))
-----> tensor([3., 7.], shape=[2], dtype=float32)
---```
---@param pattern string
---@param ... any
---@return wick.Tensor
function M.einsum(pattern, ...) end

---The number of elements of `input`: the product of its sizes.
---```lua
---print(wick.zeros(2, 3):numel())
-----> 6
---```
---@param input wick.Tensor
---@return integer
function M.numel(input) end

---Whether the dtype of `input` is one of the floats.
---```lua
---print(wick.ones(2):is_floating_point(), wick.randperm(2):is_floating_point())
-----> true  false
---```
---@param input wick.Tensor
---@return boolean
function M.is_floating_point(input) end

---A copy of `input` with storage of its own. Gradients flow back through it.
---```lua
---local x = wick.ones(2)
---x:clone():zero_()
---print(x)
-----> tensor([1., 1.], shape=[2], dtype=float32)
---```
---@param input wick.Tensor
---@return wick.Tensor
function M.clone(input) end

---A tensor that shares the storage of `input`, but through which no gradient flows.
---```lua
---print(wick.ones(2):requires_grad_():detach().requires_grad)
-----> false
---```
---@param input wick.Tensor
---@return wick.Tensor
function M.detach(input) end

---A list of the names of the backends that are usable here. It opens the GPUs to find out.
---```lua
---print(table.concat(wick.backends(), ", "))
---```
---@return string[]
function M.backends() end

---Has constructors make their tensors on the backend of that `name`, unless they are told another.
---```lua
---wick.set_default_backend "reference"
---print(wick.ones(2).backend)
---wick.set_default_backend "cpu"
-----> reference
---```
---@param name string
function M.set_default_backend(name) end

---The name of the backend on which constructors make tensors: at first `"cpu"`, or the variable `WICK_BACKEND`.
---```lua
---print(wick.get_default_backend())
-----> cpu
---```
---@return string
function M.get_default_backend() end

---Sets the float `dtype` that constructors, layers and Lua's numbers give unless they are told another.
---```lua
---wick.set_default_dtype "float64"
---print(wick.ones(2))
---wick.set_default_dtype "float32"
-----> tensor([1., 1.], shape=[2], dtype=float64)
---```
---@param dtype wick.DType
function M.set_default_dtype(dtype) end

---The dtype that constructors, layers and Lua's numbers give: at first `"float32"`.
---```lua
---print(wick.get_default_dtype())
-----> float32
---```
---@return wick.DType
function M.get_default_dtype() end

---Lets each op use up to `n` threads, from 1 to 256.
---```lua
---wick.set_num_threads(1)
---```
---@param n integer
function M.set_num_threads(n) end

---How many threads an op may use: at first, the processors that are open to the process.
---```lua
---print(wick.get_num_threads())
---```
---@return integer
function M.get_num_threads() end

---The bytes that tensors and graphs hold now, as `live`, and the most that they have held, as `peak`.
---```lua
---print(wick.memory().live)
---```
---@return { live: integer, peak: integer }
function M.memory() end

---Restarts the `peak` of `wick.memory()` from what is live now.
---```lua
---wick.reset_peak_memory()
---wick.randn(100, 100):sum()
---print(wick.memory().peak)
---```
function M.reset_peak_memory() end

---Waits until the GPUs have done all that they were given, as reading a value does. It raises the error of a bad index that one of them has met.
---```lua
---wick.synchronize()
---```
function M.synchronize() end

---The wall time in seconds, from an arbitrary start. `os.clock` would add up the time of all threads.
---```lua
---local start = wick.clock()
---wick.randn(100, 100):sum()
---print(wick.clock() - start)
---```
---@return number
function M.clock() end

---Whether `value` is a tensor.
---```lua
---print(wick.is_tensor(wick.ones(2)), wick.is_tensor { 1, 1 })
-----> true  false
---```
---@param value? any
---@return boolean
function M.is_tensor(value) end

---Whether ops are being recorded for gradients: false inside `no_grad`.
---```lua
---print(wick.is_grad_enabled(), wick.no_grad(wick.is_grad_enabled))
-----> true  false
---```
---@return boolean
function M.is_grad_enabled() end

---The absolute value of each element.
---```lua
---print(wick.tensor { -2, 0, 3 }:abs())
-----> tensor([2., 0., 3.], shape=[3], dtype=float32)
---```
---@param input wick.Tensor|number|boolean
---@return wick.Tensor
function M.abs(input) end

---`-input`: each element with the other sign.
---```lua
---print(wick.tensor { 0.25, 0.5, 0.8 }:neg())
-----> tensor([-0.2500, -0.5000, -0.8000], shape=[3], dtype=float32)
---```
---@param input wick.Tensor|number|boolean
---@return wick.Tensor
function M.neg(input) end

----1 for each negative element, 1 for each positive one, and 0 for 0.
---```lua
---print(wick.tensor { -2, 0, 3 }:sign())
-----> tensor([-1.,  0.,  1.], shape=[3], dtype=float32)
---```
---@param input wick.Tensor|number|boolean
---@return wick.Tensor
function M.sign(input) end

---Rounds each element up.
---```lua
---print(wick.tensor { -1.7, 1.7 }:ceil())
-----> tensor([-1.,  2.], shape=[2], dtype=float32)
---```
---@param input wick.Tensor|number|boolean
---@return wick.Tensor
function M.ceil(input) end

---Rounds each element down.
---```lua
---print(wick.tensor { -1.7, 1.7 }:floor())
-----> tensor([-2.,  1.], shape=[2], dtype=float32)
---```
---@param input wick.Tensor|number|boolean
---@return wick.Tensor
function M.floor(input) end

---Rounds each element to the nearest integer, and a half to the even one.
---```lua
---print(wick.tensor { 0.5, 1.5, 2.7 }:round())
-----> tensor([0., 2., 3.], shape=[3], dtype=float32)
---```
---@param input wick.Tensor|number|boolean
---@return wick.Tensor
function M.round(input) end

---Rounds each element toward zero.
---```lua
---print(wick.tensor { -1.7, 1.7 }:trunc())
-----> tensor([-1.,  1.], shape=[2], dtype=float32)
---```
---@param input wick.Tensor|number|boolean
---@return wick.Tensor
function M.trunc(input) end

---e to the power of each element.
---```lua
---print(wick.tensor { 0.25, 0.5, 0.8 }:exp())
-----> tensor([1.2840, 1.6487, 2.2255], shape=[3], dtype=float32)
---```
---@param input wick.Tensor|number|boolean
---@return wick.Tensor
function M.exp(input) end

---2 to the power of each element.
---```lua
---print(wick.tensor { 0.25, 0.5, 0.8 }:exp2())
-----> tensor([1.1892, 1.4142, 1.7411], shape=[3], dtype=float32)
---```
---@param input wick.Tensor|number|boolean
---@return wick.Tensor
function M.exp2(input) end

---`exp(input) - 1`, accurate near 0.
---```lua
---print(wick.tensor { 0.25, 0.5, 0.8 }:expm1())
-----> tensor([0.2840, 0.6487, 1.2255], shape=[3], dtype=float32)
---```
---@param input wick.Tensor|number|boolean
---@return wick.Tensor
function M.expm1(input) end

---The natural logarithm of each element.
---```lua
---print(wick.tensor { 0.25, 0.5, 0.8 }:log())
-----> tensor([-1.3863, -0.6931, -0.2231], shape=[3], dtype=float32)
---```
---@param input wick.Tensor|number|boolean
---@return wick.Tensor
function M.log(input) end

---The logarithm of each element to base 2.
---```lua
---print(wick.tensor { 0.25, 0.5, 0.8 }:log2())
-----> tensor([-2.0000, -1.0000, -0.3219], shape=[3], dtype=float32)
---```
---@param input wick.Tensor|number|boolean
---@return wick.Tensor
function M.log2(input) end

---The logarithm of each element to base 10.
---```lua
---print(wick.tensor { 0.25, 0.5, 0.8 }:log10())
-----> tensor([-0.6021, -0.3010, -0.0969], shape=[3], dtype=float32)
---```
---@param input wick.Tensor|number|boolean
---@return wick.Tensor
function M.log10(input) end

---`log(1 + input)`, accurate near 0.
---```lua
---print(wick.tensor { 0.25, 0.5, 0.8 }:log1p())
-----> tensor([0.2231, 0.4055, 0.5878], shape=[3], dtype=float32)
---```
---@param input wick.Tensor|number|boolean
---@return wick.Tensor
function M.log1p(input) end

---The square root of each element.
---```lua
---print(wick.tensor { 0.25, 0.5, 0.8 }:sqrt())
-----> tensor([0.5000, 0.7071, 0.8944], shape=[3], dtype=float32)
---```
---@param input wick.Tensor|number|boolean
---@return wick.Tensor
function M.sqrt(input) end

---`1 / sqrt(input)`.
---```lua
---print(wick.tensor { 0.25, 0.5, 0.8 }:rsqrt())
-----> tensor([2.0000, 1.4142, 1.1180], shape=[3], dtype=float32)
---```
---@param input wick.Tensor|number|boolean
---@return wick.Tensor
function M.rsqrt(input) end

---`input * input`.
---```lua
---print(wick.tensor { 0.25, 0.5, 0.8 }:square())
-----> tensor([0.0625, 0.2500, 0.6400], shape=[3], dtype=float32)
---```
---@param input wick.Tensor|number|boolean
---@return wick.Tensor
function M.square(input) end

---`1 / input`.
---```lua
---print(wick.tensor { 0.25, 0.5, 0.8 }:reciprocal())
-----> tensor([4.0000, 2.0000, 1.2500], shape=[3], dtype=float32)
---```
---@param input wick.Tensor|number|boolean
---@return wick.Tensor
function M.reciprocal(input) end

---The sine of each angle in radians.
---```lua
---print(wick.tensor { 0.25, 0.5, 0.8 }:sin())
-----> tensor([0.2474, 0.4794, 0.7174], shape=[3], dtype=float32)
---```
---@param input wick.Tensor|number|boolean
---@return wick.Tensor
function M.sin(input) end

---The cosine of each angle in radians.
---```lua
---print(wick.tensor { 0.25, 0.5, 0.8 }:cos())
-----> tensor([0.9689, 0.8776, 0.6967], shape=[3], dtype=float32)
---```
---@param input wick.Tensor|number|boolean
---@return wick.Tensor
function M.cos(input) end

---The tangent of each angle in radians.
---```lua
---print(wick.tensor { 0.25, 0.5, 0.8 }:tan())
-----> tensor([0.2553, 0.5463, 1.0296], shape=[3], dtype=float32)
---```
---@param input wick.Tensor|number|boolean
---@return wick.Tensor
function M.tan(input) end

---The inverse of `sin`, in radians.
---```lua
---print(wick.tensor { 0.25, 0.5, 0.8 }:asin())
-----> tensor([0.2527, 0.5236, 0.9273], shape=[3], dtype=float32)
---```
---@param input wick.Tensor|number|boolean
---@return wick.Tensor
function M.asin(input) end

---The inverse of `cos`, in radians.
---```lua
---print(wick.tensor { 0.25, 0.5, 0.8 }:acos())
-----> tensor([1.3181, 1.0472, 0.6435], shape=[3], dtype=float32)
---```
---@param input wick.Tensor|number|boolean
---@return wick.Tensor
function M.acos(input) end

---The inverse of `tan`, in radians.
---```lua
---print(wick.tensor { 0.25, 0.5, 0.8 }:atan())
-----> tensor([0.2450, 0.4636, 0.6747], shape=[3], dtype=float32)
---```
---@param input wick.Tensor|number|boolean
---@return wick.Tensor
function M.atan(input) end

---The hyperbolic sine of each element.
---```lua
---print(wick.tensor { 0.25, 0.5, 0.8 }:sinh())
-----> tensor([0.2526, 0.5211, 0.8881], shape=[3], dtype=float32)
---```
---@param input wick.Tensor|number|boolean
---@return wick.Tensor
function M.sinh(input) end

---The hyperbolic cosine of each element.
---```lua
---print(wick.tensor { 0.25, 0.5, 0.8 }:cosh())
-----> tensor([1.0314, 1.1276, 1.3374], shape=[3], dtype=float32)
---```
---@param input wick.Tensor|number|boolean
---@return wick.Tensor
function M.cosh(input) end

---The hyperbolic tangent of each element, from -1 to 1.
---```lua
---print(wick.tensor { 0.25, 0.5, 0.8 }:tanh())
-----> tensor([0.2449, 0.4621, 0.6640], shape=[3], dtype=float32)
---```
---@param input wick.Tensor|number|boolean
---@return wick.Tensor
function M.tanh(input) end

---The inverse of `sinh`.
---```lua
---print(wick.tensor { 0.25, 0.5, 0.8 }:asinh())
-----> tensor([0.2475, 0.4812, 0.7327], shape=[3], dtype=float32)
---```
---@param input wick.Tensor|number|boolean
---@return wick.Tensor
function M.asinh(input) end

---The inverse of `cosh`, for elements from 1 up.
---```lua
---print(wick.tensor { 1, 2, 3 }:acosh())
-----> tensor([0.0000, 1.3170, 1.7627], shape=[3], dtype=float32)
---```
---@param input wick.Tensor|number|boolean
---@return wick.Tensor
function M.acosh(input) end

---The inverse of `tanh`.
---```lua
---print(wick.tensor { 0.25, 0.5, 0.8 }:atanh())
-----> tensor([0.2554, 0.5493, 1.0986], shape=[3], dtype=float32)
---```
---@param input wick.Tensor|number|boolean
---@return wick.Tensor
function M.atanh(input) end

---`1 / (1 + exp(-input))`, from 0 to 1.
---```lua
---print(wick.tensor { 0.25, 0.5, 0.8 }:sigmoid())
-----> tensor([0.5622, 0.6225, 0.6900], shape=[3], dtype=float32)
---```
---@param input wick.Tensor|number|boolean
---@return wick.Tensor
function M.sigmoid(input) end

---Each element where it is positive, and 0 elsewhere.
---```lua
---print(wick.tensor { -2, 0, 3 }:relu())
-----> tensor([0., 0., 3.], shape=[3], dtype=float32)
---```
---@param input wick.Tensor|number|boolean
---@return wick.Tensor
function M.relu(input) end

---The error function of each element.
---```lua
---print(wick.tensor { 0.25, 0.5, 0.8 }:erf())
-----> tensor([0.2763, 0.5205, 0.7421], shape=[3], dtype=float32)
---```
---@param input wick.Tensor|number|boolean
---@return wick.Tensor
function M.erf(input) end

---`1 - erf(input)`, accurate for large elements.
---```lua
---print(wick.tensor { 0.25, 0.5, 0.8 }:erfc())
-----> tensor([0.7237, 0.4795, 0.2579], shape=[3], dtype=float32)
---```
---@param input wick.Tensor|number|boolean
---@return wick.Tensor
function M.erfc(input) end

---The logarithm of the absolute value of the gamma function.
---```lua
---print(wick.tensor { 0.25, 0.5, 0.8 }:lgamma())
-----> tensor([1.2880, 0.5724, 0.1521], shape=[3], dtype=float32)
---```
---@param input wick.Tensor|number|boolean
---@return wick.Tensor
function M.lgamma(input) end

---The derivative of `lgamma`.
---```lua
---print(wick.tensor { 1, 2, 3 }:digamma())
-----> tensor([-0.5772,  0.4228,  0.9228], shape=[3], dtype=float32)
---```
---@param input wick.Tensor|number|boolean
---@return wick.Tensor
function M.digamma(input) end

---True where an element is NaN.
---```lua
---print(wick.tensor { 1, 0 / 0, math.huge }:isnan())
-----> tensor([false,  true, false], shape=[3], dtype=bool)
---```
---@param input wick.Tensor|number|boolean
---@return wick.Tensor
function M.isnan(input) end

---True where an element is infinite.
---```lua
---print(wick.tensor { 1, 0 / 0, math.huge }:isinf())
-----> tensor([false, false,  true], shape=[3], dtype=bool)
---```
---@param input wick.Tensor|number|boolean
---@return wick.Tensor
function M.isinf(input) end

---True where an element is neither NaN nor infinite.
---```lua
---print(wick.tensor { 1, 0 / 0, math.huge }:isfinite())
-----> tensor([ true, false, false], shape=[3], dtype=bool)
---```
---@param input wick.Tensor|number|boolean
---@return wick.Tensor
function M.isfinite(input) end

---True where an element is false or zero.
---```lua
---print(wick.tensor { 0, 2 }:logical_not())
-----> tensor([ true, false], shape=[2], dtype=bool)
---```
---@param input wick.Tensor|number|boolean
---@return wick.Tensor
function M.logical_not(input) end

---`~input`: inverts each bit of integers, or each bool.
---```lua
---print(wick.tensor { true, false }:bitwise_not())
-----> tensor([false,  true], shape=[2], dtype=bool)
---```
---@param input wick.Tensor|number|boolean
---@return wick.Tensor
function M.bitwise_not(input) end

---@class wick.mul.Options
---@field other? wick.Tensor|number|boolean

---`input * other`, element by element.
---```lua
---print(wick.tensor { 1, 2, 3 }:mul(2))
-----> tensor([2., 4., 6.], shape=[3], dtype=float32)
---```
---@param input wick.Tensor|number|boolean
---@param other wick.Tensor|number|boolean|wick.mul.Options
---@return wick.Tensor
function M.mul(input, other) end

---@class wick.div.Options
---@field other? wick.Tensor|number|boolean

---`input / other`, always in floats.
---```lua
---print(wick.tensor { 1, 2, 3 }:div(2))
-----> tensor([0.5000, 1.0000, 1.5000], shape=[3], dtype=float32)
---```
---@param input wick.Tensor|number|boolean
---@param other wick.Tensor|number|boolean|wick.div.Options
---@return wick.Tensor
function M.div(input, other) end

---@class wick.floor_divide.Options
---@field other? wick.Tensor|number|boolean

---`input // other`: the quotient, rounded down.
---```lua
---print(wick.tensor { 1, 2, 3 }:floor_divide(2))
-----> tensor([0., 1., 1.], shape=[3], dtype=float32)
---```
---@param input wick.Tensor|number|boolean
---@param other wick.Tensor|number|boolean|wick.floor_divide.Options
---@return wick.Tensor
function M.floor_divide(input, other) end

---@class wick.remainder.Options
---@field other? wick.Tensor|number|boolean

---`input % other`, which has the sign of `other`.
---```lua
---print(wick.tensor { 1, 2, 3 }:remainder(2))
-----> tensor([1., 0., 1.], shape=[3], dtype=float32)
---```
---@param input wick.Tensor|number|boolean
---@param other wick.Tensor|number|boolean|wick.remainder.Options
---@return wick.Tensor
function M.remainder(input, other) end

---@class wick.atan2.Options
---@field other? wick.Tensor|number|boolean

---The angle in radians of the point whose y is `input` and x is `other`.
---```lua
---print(wick.tensor { 1, 2, 3 }:atan2(2))
-----> tensor([0.4636, 0.7854, 0.9828], shape=[3], dtype=float32)
---```
---@param input wick.Tensor|number|boolean
---@param other wick.Tensor|number|boolean|wick.atan2.Options
---@return wick.Tensor
function M.atan2(input, other) end

---@class wick.hypot.Options
---@field other? wick.Tensor|number|boolean

---`sqrt(input ^ 2 + other ^ 2)`, without overflow.
---```lua
---print(wick.tensor { 1, 2, 4 }:hypot(2))
-----> tensor([2.2361, 2.8284, 4.4721], shape=[3], dtype=float32)
---```
---@param input wick.Tensor|number|boolean
---@param other wick.Tensor|number|boolean|wick.hypot.Options
---@return wick.Tensor
function M.hypot(input, other) end

---@class wick.maximum.Options
---@field other? wick.Tensor|number|boolean

---The larger of `input` and `other`, element by element.
---```lua
---print(wick.tensor { 1, 2, 3 }:maximum(2))
-----> tensor([2., 2., 3.], shape=[3], dtype=float32)
---```
---@param input wick.Tensor|number|boolean
---@param other wick.Tensor|number|boolean|wick.maximum.Options
---@return wick.Tensor
function M.maximum(input, other) end

---@class wick.minimum.Options
---@field other? wick.Tensor|number|boolean

---The smaller of `input` and `other`, element by element.
---```lua
---print(wick.tensor { 1, 2, 3 }:minimum(2))
-----> tensor([1., 2., 2.], shape=[3], dtype=float32)
---```
---@param input wick.Tensor|number|boolean
---@param other wick.Tensor|number|boolean|wick.minimum.Options
---@return wick.Tensor
function M.minimum(input, other) end

---@class wick.logaddexp.Options
---@field other? wick.Tensor|number|boolean

---`log(exp(input) + exp(other))`, without overflow.
---```lua
---print(wick.tensor { 1, 2, 3 }:logaddexp(2))
-----> tensor([2.3133, 2.6931, 3.3133], shape=[3], dtype=float32)
---```
---@param input wick.Tensor|number|boolean
---@param other wick.Tensor|number|boolean|wick.logaddexp.Options
---@return wick.Tensor
function M.logaddexp(input, other) end

---@class wick.xlogy.Options
---@field other? wick.Tensor|number|boolean

---`input * log(other)`, but 0 where `input` is 0.
---```lua
---print(wick.tensor { 1, 2, 3 }:xlogy(2))
-----> tensor([0.6931, 1.3863, 2.0794], shape=[3], dtype=float32)
---```
---@param input wick.Tensor|number|boolean
---@param other wick.Tensor|number|boolean|wick.xlogy.Options
---@return wick.Tensor
function M.xlogy(input, other) end

---@class wick.eq.Options
---@field other? wick.Tensor|number|boolean

---True where `input` equals `other`.
---```lua
---print(wick.tensor { 1, 2, 3 }:eq(2))
-----> tensor([false,  true, false], shape=[3], dtype=bool)
---```
---@param input wick.Tensor|number|boolean
---@param other wick.Tensor|number|boolean|wick.eq.Options
---@return wick.Tensor
function M.eq(input, other) end

---@class wick.ne.Options
---@field other? wick.Tensor|number|boolean

---True where `input` differs from `other`.
---```lua
---print(wick.tensor { 1, 2, 3 }:ne(2))
-----> tensor([ true, false,  true], shape=[3], dtype=bool)
---```
---@param input wick.Tensor|number|boolean
---@param other wick.Tensor|number|boolean|wick.ne.Options
---@return wick.Tensor
function M.ne(input, other) end

---@class wick.lt.Options
---@field other? wick.Tensor|number|boolean

---True where `input < other`.
---```lua
---print(wick.tensor { 1, 2, 3 }:lt(2))
-----> tensor([ true, false, false], shape=[3], dtype=bool)
---```
---@param input wick.Tensor|number|boolean
---@param other wick.Tensor|number|boolean|wick.lt.Options
---@return wick.Tensor
function M.lt(input, other) end

---@class wick.le.Options
---@field other? wick.Tensor|number|boolean

---True where `input <= other`.
---```lua
---print(wick.tensor { 1, 2, 3 }:le(2))
-----> tensor([ true,  true, false], shape=[3], dtype=bool)
---```
---@param input wick.Tensor|number|boolean
---@param other wick.Tensor|number|boolean|wick.le.Options
---@return wick.Tensor
function M.le(input, other) end

---@class wick.gt.Options
---@field other? wick.Tensor|number|boolean

---True where `input > other`.
---```lua
---print(wick.tensor { 1, 2, 3 }:gt(2))
-----> tensor([false, false,  true], shape=[3], dtype=bool)
---```
---@param input wick.Tensor|number|boolean
---@param other wick.Tensor|number|boolean|wick.gt.Options
---@return wick.Tensor
function M.gt(input, other) end

---@class wick.ge.Options
---@field other? wick.Tensor|number|boolean

---True where `input >= other`.
---```lua
---print(wick.tensor { 1, 2, 3 }:ge(2))
-----> tensor([false,  true,  true], shape=[3], dtype=bool)
---```
---@param input wick.Tensor|number|boolean
---@param other wick.Tensor|number|boolean|wick.ge.Options
---@return wick.Tensor
function M.ge(input, other) end

---@class wick.logical_and.Options
---@field other? wick.Tensor|number|boolean

---True where both `input` and `other` are true or nonzero.
---```lua
---print(wick.tensor { 0, 1, 1 }:logical_and(wick.tensor { 0, 0, 1 }))
-----> tensor([false, false,  true], shape=[3], dtype=bool)
---```
---@param input wick.Tensor|number|boolean
---@param other wick.Tensor|number|boolean|wick.logical_and.Options
---@return wick.Tensor
function M.logical_and(input, other) end

---@class wick.logical_or.Options
---@field other? wick.Tensor|number|boolean

---True where `input` or `other` is true or nonzero.
---```lua
---print(wick.tensor { 0, 1, 1 }:logical_or(wick.tensor { 0, 0, 1 }))
-----> tensor([false,  true,  true], shape=[3], dtype=bool)
---```
---@param input wick.Tensor|number|boolean
---@param other wick.Tensor|number|boolean|wick.logical_or.Options
---@return wick.Tensor
function M.logical_or(input, other) end

---@class wick.logical_xor.Options
---@field other? wick.Tensor|number|boolean

---True where just one of `input` and `other` is true or nonzero.
---```lua
---print(wick.tensor { 0, 1, 1 }:logical_xor(wick.tensor { 0, 0, 1 }))
-----> tensor([false,  true, false], shape=[3], dtype=bool)
---```
---@param input wick.Tensor|number|boolean
---@param other wick.Tensor|number|boolean|wick.logical_xor.Options
---@return wick.Tensor
function M.logical_xor(input, other) end

---@class wick.bitwise_and.Options
---@field other? wick.Tensor|number|boolean

---`input & other`, for integers or bools.
---```lua
---print(wick.range(1, 3):long():bitwise_and(2))
-----> tensor([0, 2, 2], shape=[3], dtype=int64)
---```
---@param input wick.Tensor|number|boolean
---@param other wick.Tensor|number|boolean|wick.bitwise_and.Options
---@return wick.Tensor
function M.bitwise_and(input, other) end

---@class wick.bitwise_or.Options
---@field other? wick.Tensor|number|boolean

---`input | other`, for integers or bools.
---```lua
---print(wick.range(1, 3):long():bitwise_or(2))
-----> tensor([3, 2, 3], shape=[3], dtype=int64)
---```
---@param input wick.Tensor|number|boolean
---@param other wick.Tensor|number|boolean|wick.bitwise_or.Options
---@return wick.Tensor
function M.bitwise_or(input, other) end

---@class wick.bitwise_xor.Options
---@field other? wick.Tensor|number|boolean

---`input ~ other`: the exclusive or of integers or bools.
---```lua
---print(wick.range(1, 3):long():bitwise_xor(2))
-----> tensor([3, 0, 1], shape=[3], dtype=int64)
---```
---@param input wick.Tensor|number|boolean
---@param other wick.Tensor|number|boolean|wick.bitwise_xor.Options
---@return wick.Tensor
function M.bitwise_xor(input, other) end

---@class wick.bitwise_left_shift.Options
---@field other? wick.Tensor|number|boolean

---`input << other`, for integers.
---```lua
---print(wick.range(1, 3):long():bitwise_left_shift(2))
-----> tensor([ 4,  8, 12], shape=[3], dtype=int64)
---```
---@param input wick.Tensor|number|boolean
---@param other wick.Tensor|number|boolean|wick.bitwise_left_shift.Options
---@return wick.Tensor
function M.bitwise_left_shift(input, other) end

---@class wick.bitwise_right_shift.Options
---@field other? wick.Tensor|number|boolean

---`input >> other`, for integers. Unlike Lua's, it keeps the sign.
---```lua
---print(wick.tensor { -8, 8 }:long():bitwise_right_shift(2))
-----> tensor([-2,  2], shape=[2], dtype=int64)
---```
---@param input wick.Tensor|number|boolean
---@param other wick.Tensor|number|boolean|wick.bitwise_right_shift.Options
---@return wick.Tensor
function M.bitwise_right_shift(input, other) end

---Gradients as results, rather than in `.grad`.
---```lua
---local x = wick.tensor(3, { requires_grad = true })
---print(wick.autograd.grad(x ^ 2, x)[1])
-----> tensor(6., shape=[], dtype=float32)
---```
---@type wick.autograd
M.autograd = nil

---Feeding data to a model.
---```lua
---print(#wick.data.batches(wick.zeros(100, 4), { batch_size = 32 }))
-----> 4
---```
---@type wick.data
M.data = nil

---Training on several processes, called ranks, which `mpirun` starts. All must make the same calls of this module in the same order, or each gets an error. Without `mpirun` there is one rank.
---```lua
---wick.distributed.init()
---print(wick.distributed.rank(), wick.distributed.size())
-----> 1  1
---```
---@type wick.distributed
M.distributed = nil

---@class wick.fit.Options
---@field data table|function # A list of the inputs and then the target; or batches, or a function that gives an iterator.
---@field loss function|table # `loss(output, target)`, the mean over a batch.
---@field optimizer? wick.optim.Optimizer # By default that of the scheduler, or else Adam.
---@field epochs? integer # In all, with those of a resumed run. By default `1`.
---@field batch_size? integer # By default `32`.
---@field shuffle? boolean # By default `true`.
---@field drop_last? boolean # By default `false`.
---@field validation_split? number # The share of `data` to hold out. By default `0`.
---@field validation_data? table|function # Instead of a split, in any form of `data`.
---@field metrics? table # `"accuracy"` and `"mae"` in a list; others as `name = function(output, target)`. By default `{}`.
---@field monitor? string # What early stopping and `ReduceLROnPlateau` watch: by default `"val_loss"`, or else `"loss"`.
---@field early_stopping? integer|table # The `patience` in epochs, or a table with that, `min_delta`, `mode` and `restore_best`.
---@field scheduler? wick.optim.Schedule
---@field scheduler_interval? "epoch"|"batch" # By default `"epoch"`.
---@field clip_grad_norm? number # The largest norm of the gradients.
---@field callbacks? function|table # Functions of a row, or tables with `on_epoch_end` and `on_batch_end`; true stops the run. By default `{}`.
---@field checkpoint? string # A `.safetensors` path, written after each epoch.
---@field resume? boolean # Whether to carry on from the checkpoint if it exists. By default `true`.
---@field compile? boolean # Whether to compile the steps. By default `false`.
---@field progress? boolean # Whether to report on standard error. By default `true`.

---Trains `model` by the usual loop, and gives its history: a row for each epoch. The model trains in `train()` mode, is validated in `eval()` mode, and is left in the mode that it had. The ranks of a job train a `DataParallel` model together.
---```lua
---local nn = wick.nn
---local F = wick.nn.functional
---local x = wick.randn(64, 3)
---local history = wick.fit(nn.Linear(3, 1), {
---  data = { x, x:sum(2, true) },
---  loss = F.mse_loss,
---  epochs = 3,
---  progress = false,
---})
---print(#history, history[3].loss < history[1].loss)
-----> 3  true
---```
---@param model wick.nn.Module
---@param options wick.fit.Options
---@return wick.Epoch[] history
function M.fit(model, options) end

---The name and the version of this release.
---```lua
---print(wick._VERSION)
---```
---@type string
M._VERSION = nil

---A dtype is a string, such as `"float32"`; these fields hold them under PyTorch's names.
---```lua
---print(wick.float32, wick.long)
-----> float32  int64
---```
---@type wick.DType
M.float32 = nil

---A dtype is a string, such as `"float32"`; these fields hold them under PyTorch's names.
---```lua
---print(wick.float32, wick.long)
-----> float32  int64
---```
---@type wick.DType
M.float64 = nil

---A dtype is a string, such as `"float32"`; these fields hold them under PyTorch's names.
---```lua
---print(wick.float32, wick.long)
-----> float32  int64
---```
---@type wick.DType
M.float16 = nil

---A dtype is a string, such as `"float32"`; these fields hold them under PyTorch's names.
---```lua
---print(wick.float32, wick.long)
-----> float32  int64
---```
---@type wick.DType
M.bfloat16 = nil

---A dtype is a string, such as `"float32"`; these fields hold them under PyTorch's names.
---```lua
---print(wick.float32, wick.long)
-----> float32  int64
---```
---@type wick.DType
M.int64 = nil

---A dtype is a string, such as `"float32"`; these fields hold them under PyTorch's names.
---```lua
---print(wick.float32, wick.long)
-----> float32  int64
---```
---@type wick.DType
M.int32 = nil

---A dtype is a string, such as `"float32"`; these fields hold them under PyTorch's names.
---```lua
---print(wick.float32, wick.long)
-----> float32  int64
---```
---@type wick.DType
M.int16 = nil

---A dtype is a string, such as `"float32"`; these fields hold them under PyTorch's names.
---```lua
---print(wick.float32, wick.long)
-----> float32  int64
---```
---@type wick.DType
M.int8 = nil

---A dtype is a string, such as `"float32"`; these fields hold them under PyTorch's names.
---```lua
---print(wick.float32, wick.long)
-----> float32  int64
---```
---@type wick.DType
M.uint8 = nil

---A dtype is a string, such as `"float32"`; these fields hold them under PyTorch's names.
---```lua
---print(wick.float32, wick.long)
-----> float32  int64
---```
---@type wick.DType
M.bool = nil

---A dtype is a string, such as `"float32"`; these fields hold them under PyTorch's names.
---```lua
---print(wick.float32, wick.long)
-----> float32  int64
---```
---@type wick.DType
M.float = nil

---A dtype is a string, such as `"float32"`; these fields hold them under PyTorch's names.
---```lua
---print(wick.float32, wick.long)
-----> float32  int64
---```
---@type wick.DType
M.double = nil

---A dtype is a string, such as `"float32"`; these fields hold them under PyTorch's names.
---```lua
---print(wick.float32, wick.long)
-----> float32  int64
---```
---@type wick.DType
M.half = nil

---A dtype is a string, such as `"float32"`; these fields hold them under PyTorch's names.
---```lua
---print(wick.float32, wick.long)
-----> float32  int64
---```
---@type wick.DType
M.long = nil

---A dtype is a string, such as `"float32"`; these fields hold them under PyTorch's names.
---```lua
---print(wick.float32, wick.long)
-----> float32  int64
---```
---@type wick.DType
M.int = nil

---@class wick.register_backend.Options
---@field base? string # By default `"cpu"`.
---@field kernels? table # By default `{}`.

---Defines the backend `name`, which has the kernels of `base` but for the Lua functions in `kernels`, by op. Each gets and returns tensors of the base. Registering a name again replaces its kernels.
---```lua
---wick.register_backend("mine", { kernels = { tanh = wick.sin } })
---print(wick.ones(2):to("mine"):tanh())
-----> tensor([0.8415, 0.8415], shape=[2], dtype=float32, backend=mine)
---```
---@param name string
---@param base? string|wick.register_backend.Options # By default `"cpu"`.
---@param kernels? table|wick.register_backend.Options # By default `{}`.
function M.register_backend(name, base, kernels) end

---@class wick.read_csv.Options
---@field columns? string|integer|table # The names or positions of those to read; the others may hold any text.
---@field dtype? wick.DType # By default `"float64"`.
---@field delimiter? string # By default whichever of `,`, `;` and tab gives most numbers.
---@field header? boolean|integer # Whether there is one, or the number of its row; by default it is looked for.

---Reads the numbers in the CSV file at `path` into a matrix, and gives the names of its columns too if it has a header. An empty cell is NaN, and other text is an error with its row and column.
---```lua
---wick.write_csv("example.csv", wick.tensor { { 1, 20.5 }, { 2, 21 } }, { "day", "temp" })
---local matrix, names = wick.read_csv("example.csv", { columns = "temp" })
---print(names[1])
---print(matrix)
-----> temp
-----> tensor([[20.5000],
----->         [21.0000]], shape=[2, 1], dtype=float64)
---```
---@param path string
---@param columns? string|integer|table|wick.read_csv.Options # The names or positions of those to read; the others may hold any text.
---@param dtype? wick.DType|wick.read_csv.Options # By default `"float64"`.
---@param delimiter? string|wick.read_csv.Options # By default whichever of `,`, `;` and tab gives most numbers.
---@param header? boolean|integer|wick.read_csv.Options # Whether there is one, or the number of its row; by default it is looked for.
---@return wick.Tensor matrix
---@return string[] names
function M.read_csv(path, columns, dtype, delimiter, header) end

---@class wick.write_csv.Options
---@field names? table
---@field delimiter? string

---Writes the matrix `tensor`, or a vector as one column, to `path`, under a header of `names`. The `delimiter` is by default a comma, or a tab in a `.tsv` file. Every value reads back exactly.
---```lua
---wick.write_csv("example.csv", wick.tensor { { 1, 20.5 }, { 2, 21 } }, { "day", "temp" })
---```
---@param path string
---@param tensor wick.Tensor
---@param names? table|wick.write_csv.Options
---@param delimiter? string|wick.write_csv.Options
function M.write_csv(path, tensor, names, delimiter) end

---@class wick.load.Options
---@field prefix? string
---@field metadata? boolean # By default `false`.

---Reads the file at `path`, by the end of its name: a flat table of named tensors from `.safetensors` or `.npz`, or one tensor from `.npy` or IDX. `prefix` picks the part that was saved under one key, and `metadata` asks for the strings of a `.safetensors` file as a second result.
---```lua
---wick.save("example.npy", wick.range(1, 3))
---print(wick.load "example.npy")
-----> tensor([1., 2., 3.], shape=[3], dtype=float32)
---```
---@param path string
---@param prefix? string|wick.load.Options
---@param metadata? boolean|wick.load.Options # By default `false`.
---@return any value
---@return table<string, string> metadata
function M.load(path, prefix, metadata) end

---@class wick.save.Options
---@field metadata? table

---Writes `value` to `path`, by the end of its name: a table of tensors to `.safetensors` or `.npz`, with nested keys joined by dots, or one tensor to `.npy` or IDX. A failure leaves an old file whole. A `.safetensors` file also takes `metadata`: strings by name.
---```lua
---local nn = wick.nn
---wick.save("example.safetensors", { model = nn.Linear(3, 2):state_dict() })
---print(table.unpack(wick.load("example.safetensors")["model.weight"].shape))
-----> 2  3
---```
---@param path string
---@param value wick.Tensor|table
---@param metadata? table|wick.save.Options
function M.save(path, value, metadata) end

---Calls `fn` with the further arguments, without recording ops for gradients, and gives its results. Without arguments it gives a guard, so that `local _ <close> = wick.no_grad()` covers a block. Each coroutine has a mode of its own.
---```lua
---local x = wick.ones(2):requires_grad_()
---wick.no_grad(function()
---  x:mul_(3)
---end)
---print(x)
-----> tensor([3., 3.], shape=[2], dtype=float32, requires_grad=true)
---```
---@param fn? function|table
---@param ... any
---@return any ...
---@overload fun(...: any): ...
function M.no_grad(fn, ...) end

---The opposite of `no_grad`, in the same two forms: it records ops again inside that.
---```lua
---local _ <close> = wick.no_grad()
---print(wick.is_grad_enabled(), wick.enable_grad(wick.is_grad_enabled))
-----> false  true
---```
---@param fn? function|table
---@param ... any
---@return any ...
---@overload fun(...: any): ...
function M.enable_grad(fn, ...) end

---@class wick.gradcheck.Options
---@field eps? number # The step. Like the tolerances, it suits the dtype by default.
---@field wrt? table<any, boolean> # A boolean for each input; a float tensor is checked unless it has false.
---@field rtol? number
---@field atol? number
---@field order? integer # Also checks the derivatives of the gradients, up to this order. By default `1`.
---@field forward_mode? boolean # Also checks `jvp`. By default `false`.
---@field fast? boolean # Checks a few random projections, for large inputs. By default `false`.
---@field backend? string # Where backpropagation runs.
---@field reference? function|table # Another function for the numeric side.
---@field captured? boolean # Whether the tensors that `f` captures are checked too. By default `true`.

---Compares the derivatives of `f(table.unpack(inputs))` by backpropagation with central differences in float64. One passes where `abs(numeric - analytic) <= atol + rtol * abs(analytic)`. After a failure, the report names the op whose rule is wrong. The inputs and their `.grad` stay as they were.
---```lua
---local ok, report = wick.gradcheck(function(x)
---  return x * x:detach()
---end, { wick.tensor { 1, 2 } })
---print(ok, report.op)
-----> false  detach
---```
---@param f function|table
---@param inputs any[]|wick.Tensor
---@param options? wick.gradcheck.Options
---@return boolean ok
---@return wick.GradcheckReport report
function M.gradcheck(f, inputs, options) end

---@class wick.compile.Options
---@field dead_code? boolean # By default `true`.
---@field constant_folding? boolean # By default `true`.
---@field common_subexpressions? boolean # By default `true`.
---@field pooling_fusion? boolean # By default `true`.
---@field matmul_fusion? boolean # By default `true`.
---@field pointwise_fusion? boolean # By default `true`.
---@field buffer_reuse? boolean # By default `true`.

---A faster function that gives what `f` does. It traces `f` once for each set of shapes and dtypes, and replays a fused plan of its ops, which may include `backward` and an optimizer's `step`. Other Lua code in `f` runs only while tracing, and cannot read the values of tensors. Each option is a pass over the plan, which false switches off.
---```lua
---local f = wick.compile(function(x)
---  return (x * 2 + 1):relu():sum()
---end)
---print(f(wick.tensor { -3, 1, 2 }))
-----> tensor(8., shape=[], dtype=float32)
---```
---@param f function|table
---@param options? wick.compile.Options
---@return function
function M.compile(f, options) end

---A list of the values of `targets` in a graph of placeholders. `feeds` gives a value for each placeholder that they need, under the placeholder itself or its name.
---```lua
---local x = wick.placeholder({ -1 }, { name = "x" })
---print(table.unpack(wick.eval({ x:sum(), x:max() }, { x = { 1, 2, 3 } })))
-----> tensor(6., shape=[], dtype=float32)  tensor(3., shape=[], dtype=float32)
---```
---@param targets wick.Tensor|wick.Tensor[]
---@param feeds? table
---@return wick.Tensor[]
function M.eval(targets, feeds) end

---Traces a call of `f`, which may be compiled, without running it. It prints the plan that `wick.compile` makes of it, and gives that.
---```lua
---local plan = wick.explain(function(x)
---  return (x * 2 + 1):relu():sum()
---end, wick.ones(1000))
---print(#plan.steps)
---```
---@param f function|table
---@param ... any # The arguments of the call.
---@return wick.Plan
function M.explain(f, ...) end

---@class wick.placeholder.Options
---@field name? string
---@field dtype? wick.DType
---@field backend? string
---@field requires_grad? boolean # By default `false`.

---A tensor without values, in whose `shape` -1 is a size given later. Ops on it check their shapes at once and compute nothing, until `eval` is fed a value for it, perhaps by its `name`.
---```lua
---local x = wick.placeholder({ -1, 3 }, { name = "x" })
---local totals = x:sum(2)
---print(totals:eval { x = wick.ones(2, 3) })
-----> tensor([3., 3.], shape=[2], dtype=float32)
---```
---@param shape integer|integer[]
---@param options? wick.placeholder.Options
---@return wick.Tensor
---@overload fun(...: integer|wick.placeholder.Options): wick.Tensor
---@overload fun(shape1: integer, shape2: integer, options: wick.placeholder.Options): wick.Tensor
---@overload fun(shape1: integer, shape2: integer, shape3: integer, options: wick.placeholder.Options): wick.Tensor
---@overload fun(shape1: integer, shape2: integer, shape3: integer, shape4: integer, options: wick.placeholder.Options): wick.Tensor
function M.placeholder(shape, options) end

---Prints the signature, a summary and an example of `subject`: a function, a class, a submodule or an object, or its name as text. A near miss gives suggestions, and no subject an overview.
---```lua
---local nn = wick.nn
---wick.help(wick.matmul)
---wick.help "nn.Linear"
---```
---@param subject? any
function M.help(subject) end

---Calls `fn` and gives its results, but fails at the first op or gradient that makes a NaN from values without one, and names its line.
---```lua
---local _, message = pcall(wick.detect_anomaly, wick.sqrt, wick.tensor(-1))
---print(tostring(message):match "sqrt.*")
-----> sqrt made a NaN, from inputs of shape [] that had none
---```
---@param fn function|table
---@param ... any # Its arguments.
---@return any ...
function M.detect_anomaly(fn, ...) end

---The graph behind `tensor`, as text for Graphviz: ops are boxes, leaves are ellipses, and each edge has its shape. `names`, a module or a table of tensors, labels the leaves.
---```lua
---local x = wick.ones(3):requires_grad_()
---print(wick.to_dot(x:exp(), { x = x }))
-----> digraph wick {
----->   node [shape=box];
----->   n1 [label="x", shape=ellipse];
----->   n2 [label="exp"];
----->   n1 -> n2 [label="float32 [3]"];
----->   result [label="float32 [3]", shape=plaintext];
----->   n2 -> result;
-----> }
---```
---@param tensor wick.Tensor
---@param names? wick.nn.Module|table<string, wick.Tensor>
---@return string
function M.to_dot(tensor, names) end

---Calls `fn`, and gives the calls, time and bytes of each op that ran, forward and backward apart; then the results of `fn`.
---```lua
---local nn = wick.nn
---local model = nn.Linear(100, 10)
---local profile = wick.profile(function()
---  model(wick.randn(32, 100)):sum():backward()
---end)
---print(profile)
---```
---@param fn function|table
---@param ... any # Its arguments.
---@return wick.Profile
---@return any ...
function M.profile(fn, ...) end

---A report of the parameters and bytes of each layer of `model`. Given inputs, it calls the model once, without changing it, and adds the shapes of the outputs and the FLOPs.
---```lua
---local nn = wick.nn
---print(wick.summary(nn.Sequential { nn.Linear(4, 8), nn.ReLU() }, wick.ones(32, 4)))
-----> layer        output   parameters  bytes  output bytes  FLOPs
-----> Sequential   [32, 8]          40  160 B         1 KiB  2,560
----->   0: Linear  [32, 8]          40  160 B         1 KiB  2,304
----->   1: ReLU    [32, 8]           0    0 B         1 KiB    256
-----> 40 parameters, of which 40 are trainable
---```
---@param model wick.nn.Module
---@param ... any # The inputs.
---@return wick.Summary
function M.summary(model, ...) end

---@class wick.timeit.Options
---@field seconds? number # By default `0.25`.
---@field samples? integer # By default `5`.

---Warms up, and then times calls of `fn` for at least so many `seconds` and `samples`.
---```lua
---local x = wick.randn(100, 100)
---local timing = wick.timeit(function()
---  return x:matmul(x)
---end, { seconds = 0.01 })
---print(timing)
---```
---@param fn function|table
---@param seconds? number|wick.timeit.Options # By default `0.25`.
---@param samples? integer|wick.timeit.Options # By default `5`.
---@return wick.Timing
function M.timeit(fn, seconds, samples) end

---Calls `f` and gives its results, without keeping what it computes on the way, which a backward pass computes again. It trades time for memory.
---```lua
---local nn = wick.nn
---local x = wick.zeros(2):requires_grad_()
---wick.checkpoint(nn.Sequential { nn.Tanh(), nn.Sigmoid() }, x):sum():backward()
---print(x.grad)
-----> tensor([0.2500, 0.2500], shape=[2], dtype=float32)
---```
---@param f function|table
---@param ... any # Its arguments.
---@return any ...
function M.checkpoint(f, ...) end

---@class wick.custom_op.Options
---@field name? string # What errors and reports call it. By default `"custom_op"`.
---@field forward function|table # `forward(ctx, ...)` gives the results, and is not recorded.
---@field backward? function|table # `backward(ctx, grad, ...)` gets a gradient for each result, and gives one or nil for each argument.
---@field jvp? function|table # `jvp(ctx, tangent, ...)` gets a tangent for each argument, and gives one for each result.

---A function whose derivative rules are your own. `ctx` is a table for what the rules share. It needs `backward`, `jvp` or both.
---```lua
---local straight_through = wick.custom_op {
---  forward = function(ctx, x)
---    return x:round()
---  end,
---  backward = function(ctx, grad)
---    return grad
---  end,
---}
---print(wick.grad(straight_through)(wick.tensor(0.3)))
-----> tensor(1., shape=[], dtype=float32)
---```
---@param options wick.custom_op.Options
---@return function op
function M.custom_op(options) end

---Calls `module` with the tensors in `named` in place of its parameters and buffers of those names, so that a transform can treat it as a function of them. The call cannot yield.
---```lua
---local nn = wick.nn
---local named = { weight = wick.ones(1, 3), bias = wick.zeros(1) }
---print(wick.functional_call(nn.Linear(3, 1), named, wick.tensor { 1, 2, 3 }))
-----> tensor([6.], shape=[1], dtype=float32)
---```
---@param module wick.nn.Module
---@param named table<string, wick.Tensor>
---@param ... any # The inputs.
---@return any ...
function M.functional_call(module, named, ...) end

---@class wick.jacobian.Options
---@field argnums? integer|integer[] # By default `1`.

---A function that gives the derivative of every element of each result of `f`, by every element of its argument number `argnums`: the output's dimensions, then the input's.
---```lua
---print(wick.jacobian(wick.square)(wick.tensor { 1, 2 }))
-----> tensor([[2., 0.],
----->         [0., 4.]], shape=[2, 2], dtype=float32)
---```
---@param f function|table
---@param argnums? integer|integer[]|wick.jacobian.Options # By default `1`.
---@return function
function M.jacobian(f, argnums) end

---@class wick.hessian.Options
---@field argnums? integer|integer[] # By default `1`.

---A function that gives the second derivatives of `f` by its argument number `argnums`: the Jacobian of the Jacobian.
---```lua
---print(wick.hessian(wick.prod)(wick.tensor { 1, 2, 3 }))
-----> tensor([[0., 3., 2.],
----->         [3., 0., 1.],
----->         [2., 1., 0.]], shape=[3, 3], dtype=float32)
---```
---@param f function|table
---@param argnums? integer|integer[]|wick.hessian.Options # By default `1`.
---@return function
function M.hessian(f, argnums) end

---Forward mode: calls `f` on the list `primals`, and gives its result, and how that changes as they move along `tangents`. False as a tangent marks a constant. Several results come as one list.
---```lua
---local _, tangent = wick.jvp(wick.square, { wick.tensor { 1, 2 } }, { wick.ones(2) })
---print(tangent)
-----> tensor([2., 4.], shape=[2], dtype=float32)
---```
---@param f function|table
---@param primals any[]
---@param tangents any[]
---@return any out
---@return any tangent
function M.jvp(f, primals, tangents) end

---@class wick.grad.Options
---@field argnums? integer|integer[] # By default `1`.

---A function that gives the gradient of the first result of `f`, which has one element, and then its other results. `argnums` is the position of the argument to differentiate by, or a list of them. That may be a nested table of tensors; no `.grad` changes.
---```lua
---local slope = wick.grad(function(x)
---  return (x ^ 3):sum()
---end)
---print(slope(wick.tensor { 1, 2 }))
-----> tensor([ 3., 12.], shape=[2], dtype=float32)
---```
---@param f function|table
---@param argnums? integer|integer[]|wick.grad.Options # By default `1`.
---@return function
function M.grad(f, argnums) end

---@class wick.value_and_grad.Options
---@field argnums? integer|integer[] # By default `1`.

---As `grad`, but the function gives the first result of `f` before its gradient.
---```lua
---local value, gradient = wick.value_and_grad(wick.prod)(wick.tensor { 2, 5 })
---print(value)
---print(gradient)
-----> tensor(10., shape=[], dtype=float32)
-----> tensor([5., 2.], shape=[2], dtype=float32)
---```
---@param f function|table
---@param argnums? integer|integer[]|wick.value_and_grad.Options # By default `1`.
---@return function
function M.value_and_grad(f, argnums) end

---Calls `f`, and gives its result and a pullback: a function from a gradient of that result to one for each argument. Several results come as one list.
---```lua
---local _, pullback = wick.vjp(wick.square, wick.tensor { 1, 2 })
---print(pullback(wick.tensor { 1, 10 }))
-----> tensor([ 2., 40.], shape=[2], dtype=float32)
---```
---@param f function|table
---@param ... any # Its arguments.
---@return any out
---@return function pullback
function M.vjp(f, ...) end

---The Hessian of `f` at `x` times `v`, which is arranged as `x` is, without making the Hessian.
---```lua
---print(wick.hvp(wick.prod, wick.tensor { 1, 2, 3 }, wick.tensor { 1, 0, 0 }))
-----> tensor([0., 3., 2.], shape=[3], dtype=float32)
---```
---@param f function|table
---@param x any
---@param v any
---@return any
function M.hvp(f, x, v) end

---@class wick.vmap.Options
---@field in_dims? integer|false|table # By default `1`.
---@field out_dims? integer|false|table # By default `1`.

---Makes `f`, a function of one example, into a function of a batch, which runs each op once. `in_dims` says where each argument has its batch, or false for none, and `out_dims` where each result gets it. `f` cannot draw random numbers or read a mapped value.
---```lua
---local dots = wick.vmap(wick.dot, { in_dims = { 1, false } })
---print(dots(wick.tensor { { 1, 2 }, { 3, 4 } }, wick.tensor { 10, 1 }))
-----> tensor([12., 34.], shape=[2], dtype=float32)
---```
---@param f function|table
---@param in_dims? integer|false|table|wick.vmap.Options # By default `1`.
---@param out_dims? integer|false|table|wick.vmap.Options # By default `1`.
---@return function
function M.vmap(f, in_dims, out_dims) end

---Linear algebra in float32 and float64. The last two dimensions are a matrix, and any before them are a batch, which broadcasts.
---```lua
---print(wick.linalg.det(wick.stack { wick.eye(2), 2 * wick.eye(2) }))
-----> tensor([1., 4.], shape=[2], dtype=float32)
---```
---@type wick.linalg
M.linalg = nil

---Neural networks: modules, parameters and layers, with the arguments, weight layouts and initial values of PyTorch's. Call a class to build a layer, and the layer to run it. One with tensors makes them in its `dtype`, on its `backend`.
---```lua
---local nn = wick.nn
---local model = nn.Sequential { nn.Linear(4, 8), nn.ReLU(), nn.Linear(8, 3) }
---print(table.unpack(model(wick.randn(32, 4)).shape))
-----> 32  3
---```
---@type wick.nn
M.nn = nil

---Optimizers, with the formulas and defaults of PyTorch's. Each takes a list of `parameters`, or of groups: tables with `params` and options of their own.
---```lua
---local nn = wick.nn
---local model = nn.Sequential { nn.Linear(4, 8), nn.Linear(8, 3) }
---local optimizer = wick.optim.SGD({
---  { params = model[1]:parameters() },
---  { params = model[2]:parameters(), lr = 0.5 },
---}, { lr = 0.1 })
---print(optimizer.param_groups[2].lr)
-----> 0.5
---```
---@type wick.optim
M.optim = nil

---Lines, scatters, histograms and images. Each function gives a figure, which printing draws in the terminal, and which `save` writes as PNG or SVG.
---```lua
---print(wick.plot.line({ 9, 4, 1, 0, 1, 4, 9 }, { columns = 40, rows = 7 }))
----->   │⡀                                   ⢀
----->   │⠈⠑⠤⡀                             ⢀⠤⠊⠁
-----> 5 ┤   ⠈⠑⠤⣀                       ⣀⠤⠊⠁
----->   │       ⠉⠑⠒⠤⢄⣀⣀         ⣀⣀⡠⠤⠒⠊⠉
-----> 0 ┤              ⠉⠉⠉⠒⠒⠒⠉⠉⠉
----->   └──────┬───────────┬───────────┬──────
----->          2           4           6
---```
---@type wick.plot
M.plot = nil

---@class wick.progress.Options
---@field label? string # Text before the bar.
---@field total? integer # The number of rounds, where the loop does not tell it.
---@field leave? boolean # Whether the bar stays after the loop. By default `true`.
---@field file? file* # Where to draw; by default `io.stderr`.

---Wraps `loop` for a `for` loop, with a bar that shows its rate and the time left. It is a count (1 to n), a list (as `ipairs`) or an iterator; before one of several values, such as `pairs(t)`, put the options first. It draws only on a terminal.
---```lua
---local sum = 0
---for i in wick.progress(100, { label = "adding", leave = false }) do
---  sum = sum + i
---end
---print(sum)
-----> 5050
---```
---@param loop any
---@param options? wick.progress.Options
---@return any step
---@return any subject
---@return any control
---@return any closing
---@overload fun(options: wick.progress.Options, ...: any): any, any, any, any
function M.progress(loop, options) end

---Checks for tests: of gradients, and of values.
---```lua
---wick.testing.assert_close(wick.ones(2) / 3 * 3, { 1, 1 })
---```
---@type wick.testing
M.testing = nil
