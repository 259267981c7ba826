---@meta _
-- Written by `make reference`, from the rows of C functions and the comments with @help.
-- luacheck: ignore
-- stylua: ignore start

---@class wick.Tensor
local M

---The size of each dimension, in a fresh list.
---```lua
---print(table.unpack(wick.zeros(2, 3).shape))
-----> 2  3
---```
---@type integer[]
M.shape = nil

---The number of dimensions, which is 0 for a single number.
---```lua
---print(wick.zeros(2, 3).ndim)
-----> 2
---```
---@type integer
M.ndim = nil

---The name of the type of the elements. `to` converts them.
---```lua
---print(wick.randperm(3).dtype)
-----> int64
---```
---@type wick.DType
M.dtype = nil

---The name of the backend that holds the elements. `to` moves them.
---```lua
---print(wick.zeros(2).backend)
-----> cpu
---```
---@type string
M.backend = nil

---A view with the dimensions in reverse order: for a matrix, its transpose.
---```lua
---print(wick.tensor { { 1, 2, 3 } }.T)
-----> tensor([[1.],
----->         [2.],
----->         [3.]], shape=[3, 1], dtype=float32)
---```
---@type wick.Tensor
M.T = nil

---A view with the last two dimensions exchanged: the transpose of each matrix in a batch.
---```lua
---print(table.unpack(wick.zeros(8, 2, 3).mT.shape))
-----> 8  3  2
---```
---@type wick.Tensor
M.mT = nil

---The sum of the gradients that `backward` has found for this tensor, or nil before any. Assign nil to start afresh.
---```lua
---local x = wick.tensor({ 1, 2 }, { requires_grad = true })
---x:square():sum():backward()
---print(x.grad)
-----> tensor([2., 4.], shape=[2], dtype=float32)
---```
---@type wick.Tensor?
M.grad = nil

---Whether ops on this tensor are recorded, so that gradients can reach it. On a float leaf it can be assigned.
---```lua
---local x = wick.ones(2)
---x.requires_grad = true
---print((x * 2).requires_grad)
-----> true
---```
---@type boolean
M.requires_grad = nil

---Whether no recorded op made this tensor. `backward` fills the `.grad` of leaves.
---```lua
---local x = wick.ones(2):requires_grad_()
---print(x.is_leaf, (x * 2).is_leaf)
-----> true  false
---```
---@type boolean
M.is_leaf = nil

---@class wick.Tensor.zeros_like.Options
---@field dtype? wick.DType
---@field backend? string
---@field requires_grad? boolean

---Zeros, with the shape, dtype and backend of `input`.
---```lua
---print(wick.zeros_like(wick.ones(3):long()))
-----> tensor([0, 0, 0], shape=[3], dtype=int64)
---```
---@param options? wick.Tensor.zeros_like.Options
---@return wick.Tensor
function M:zeros_like(options) end

---@class wick.Tensor.ones_like.Options
---@field dtype? wick.DType
---@field backend? string
---@field requires_grad? boolean

---Ones, with the shape, dtype and backend of `input`.
---```lua
---print(wick.ones_like(wick.zeros(3):long()))
-----> tensor([1, 1, 1], shape=[3], dtype=int64)
---```
---@param options? wick.Tensor.ones_like.Options
---@return wick.Tensor
function M:ones_like(options) end

---@class wick.Tensor.empty_like.Options
---@field dtype? wick.DType
---@field backend? string
---@field requires_grad? boolean

---A tensor with the shape, dtype and backend of `input`, whose values are to be written later.
---```lua
---print(wick.empty_like(wick.ones(3)):fill_(7))
-----> tensor([7., 7., 7.], shape=[3], dtype=float32)
---```
---@param options? wick.Tensor.empty_like.Options
---@return wick.Tensor
function M:empty_like(options) end

---@class wick.Tensor.full_like.Options
---@field value? number|boolean
---@field dtype? wick.DType
---@field backend? string
---@field requires_grad? boolean

---A tensor filled with `value`, with the shape, dtype and backend of `input`.
---```lua
---print(wick.full_like(wick.ones(3), 7))
-----> tensor([7., 7., 7.], shape=[3], dtype=float32)
---```
---@param value number|boolean|wick.Tensor.full_like.Options
---@param options? wick.Tensor.full_like.Options
---@return wick.Tensor
function M:full_like(value, options) end

---@class wick.Tensor.rand_like.Options
---@field dtype? wick.DType
---@field backend? string
---@field requires_grad? boolean

---As `rand`, with the shape, dtype and backend of `input`.
---```lua
---print(wick.rand_like(wick.zeros(3)))
-----> tensor([0.9546, 0.7502, 0.1142], shape=[3], dtype=float32)
---```
---@param options? wick.Tensor.rand_like.Options
---@return wick.Tensor
function M:rand_like(options) end

---@class wick.Tensor.randn_like.Options
---@field dtype? wick.DType
---@field backend? string
---@field requires_grad? boolean

---As `randn`, with the shape, dtype and backend of `input`.
---```lua
---print(wick.randn_like(wick.zeros(3)))
-----> tensor([ 0.0024, -2.4868,  0.4228], shape=[3], dtype=float32)
---```
---@param options? wick.Tensor.randn_like.Options
---@return wick.Tensor
function M:randn_like(options) end

---@class wick.Tensor.randint_like.Options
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
---@param low integer
---@param high integer|wick.Tensor.randint_like.Options
---@param options? wick.Tensor.randint_like.Options
---@return wick.Tensor
---@overload fun(self: wick.Tensor, options: wick.Tensor.randint_like.Options): wick.Tensor
function M:randint_like(low, high, options) end

---@class wick.Tensor.bernoulli.Options
---@field dtype? wick.DType
---@field backend? string
---@field requires_grad? boolean

---For each probability in `input`, 1 with that probability and otherwise 0.
---```lua
---print(wick.tensor { 0, 0.5, 0.5, 1 }:bernoulli())
-----> tensor([0., 0., 1., 1.], shape=[4], dtype=float32)
---```
---@param options? wick.Tensor.bernoulli.Options
---@return wick.Tensor
function M:bernoulli(options) end

---@class wick.Tensor.multinomial.Options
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
---@param num_samples integer|wick.Tensor.multinomial.Options
---@param replacement? boolean|wick.Tensor.multinomial.Options
---@param options? wick.Tensor.multinomial.Options
---@return wick.Tensor
function M:multinomial(num_samples, replacement, options) end

---Returns the random generator to a `state` that `get_rng_state` gave.
---```lua
---local state, first = wick.get_rng_state(), wick.rand(3)
---wick.set_rng_state(state)
---print(wick.rand(3):equal(first))
-----> true
---```
function M:set_rng_state() end

---@class wick.Tensor.uniform_.Options
---@field low? number # By default `0`.
---@field high? number # By default `1`.

---Fills this tensor with numbers drawn uniformly from `low` up to but not including `high`, and returns it.
---```lua
---print(wick.empty(3):uniform_(-1, 1))
-----> tensor([ 0.9092,  0.5003, -0.7716], shape=[3], dtype=float32)
---```
---@param low? number|wick.Tensor.uniform_.Options # By default `0`.
---@param high? number|wick.Tensor.uniform_.Options # By default `1`.
---@return wick.Tensor
function M:uniform_(low, high) end

---@class wick.Tensor.normal_.Options
---@field mean? number # By default `0`.
---@field std? number # By default `1`.

---Fills this tensor with normal numbers of `mean` and the standard deviation `std`, and returns it.
---```lua
---print(wick.empty(3):normal_(1, 0.5))
-----> tensor([ 1.0012, -0.2434,  1.2114], shape=[3], dtype=float32)
---```
---@param mean? number|wick.Tensor.normal_.Options # By default `0`.
---@param std? number|wick.Tensor.normal_.Options # By default `1`.
---@return wick.Tensor
function M:normal_(mean, std) end

---@class wick.Tensor.add.Options
---@field other? wick.Tensor|number|boolean
---@field alpha? wick.Tensor|number|boolean

---`input + other`, with `other` first multiplied by `alpha` if that is given.
---```lua
---print(wick.tensor { 1, 2, 3 }:add(wick.ones(3), { alpha = 10 }))
-----> tensor([11., 12., 13.], shape=[3], dtype=float32)
---```
---@param other wick.Tensor|number|boolean|wick.Tensor.add.Options
---@param options? wick.Tensor.add.Options
---@return wick.Tensor
function M:add(other, options) end

---@class wick.Tensor.add_.Options
---@field other? wick.Tensor|number|boolean
---@field alpha? wick.Tensor|number|boolean

---`add` in place: takes this tensor as `input`, overwrites it, and returns it. `input + other`, with `other` first multiplied by `alpha` if that is given.
---```lua
---print(wick.tensor { 1, 2, 3 }:add_(wick.ones(3), { alpha = 10 }))
-----> tensor([11., 12., 13.], shape=[3], dtype=float32)
---```
---@param other wick.Tensor|number|boolean|wick.Tensor.add_.Options
---@param options? wick.Tensor.add_.Options
---@return wick.Tensor
function M:add_(other, options) end

---@class wick.Tensor.sub.Options
---@field other? wick.Tensor|number|boolean
---@field alpha? wick.Tensor|number|boolean

---`input - other`, with `other` first multiplied by `alpha` if that is given.
---```lua
---print(wick.tensor { 1, 2, 3 }:sub(wick.ones(3), { alpha = 0.5 }))
-----> tensor([0.5000, 1.5000, 2.5000], shape=[3], dtype=float32)
---```
---@param other wick.Tensor|number|boolean|wick.Tensor.sub.Options
---@param options? wick.Tensor.sub.Options
---@return wick.Tensor
function M:sub(other, options) end

---@class wick.Tensor.sub_.Options
---@field other? wick.Tensor|number|boolean
---@field alpha? wick.Tensor|number|boolean

---`sub` in place: takes this tensor as `input`, overwrites it, and returns it. `input - other`, with `other` first multiplied by `alpha` if that is given.
---```lua
---print(wick.tensor { 1, 2, 3 }:sub_(wick.ones(3), { alpha = 0.5 }))
-----> tensor([0.5000, 1.5000, 2.5000], shape=[3], dtype=float32)
---```
---@param other wick.Tensor|number|boolean|wick.Tensor.sub_.Options
---@param options? wick.Tensor.sub_.Options
---@return wick.Tensor
function M:sub_(other, options) end

---@class wick.Tensor.pow.Options
---@field exponent? wick.Tensor|number|boolean

---`input ^ exponent`.
---```lua
---print(wick.tensor { 1, 2, 3 }:pow(2))
-----> tensor([1., 4., 9.], shape=[3], dtype=float32)
---```
---@param exponent wick.Tensor|number|boolean|wick.Tensor.pow.Options
---@return wick.Tensor
function M:pow(exponent) end

---@class wick.Tensor.pow_.Options
---@field exponent? wick.Tensor|number|boolean

---`pow` in place: takes this tensor as `input`, overwrites it, and returns it. `input ^ exponent`.
---```lua
---print(wick.tensor { 1, 2, 3 }:pow_(2))
-----> tensor([1., 4., 9.], shape=[3], dtype=float32)
---```
---@param exponent wick.Tensor|number|boolean|wick.Tensor.pow_.Options
---@return wick.Tensor
function M:pow_(exponent) end

---@class wick.Tensor.where.Options
---@field input? wick.Tensor|number|boolean
---@field other? wick.Tensor|number|boolean

---Chooses each element from `input` where `condition` is true, and from `other` elsewhere.
---```lua
---local x = wick.tensor { 1, -2, 3 }
---print(wick.where(x:gt(0), x, 0))
-----> tensor([1., 0., 3.], shape=[3], dtype=float32)
---```
---@param input wick.Tensor|number|boolean
---@param other wick.Tensor|number|boolean|wick.Tensor.where.Options
---@return wick.Tensor
---@overload fun(self: wick.Tensor, options: wick.Tensor.where.Options): wick.Tensor
function M:where(input, other) end

---@class wick.Tensor.lerp.Options
---@field other? wick.Tensor|number|boolean
---@field weight? wick.Tensor|number|boolean

---`input + weight * (other - input)`: the point that share of the way to `other`.
---```lua
---print(wick.tensor { 0, 10 }:lerp(20, 0.25))
-----> tensor([ 5.0000, 12.5000], shape=[2], dtype=float32)
---```
---@param other wick.Tensor|number|boolean
---@param weight wick.Tensor|number|boolean|wick.Tensor.lerp.Options
---@return wick.Tensor
---@overload fun(self: wick.Tensor, options: wick.Tensor.lerp.Options): wick.Tensor
function M:lerp(other, weight) end

---@class wick.Tensor.lerp_.Options
---@field other? wick.Tensor|number|boolean
---@field weight? wick.Tensor|number|boolean

---`lerp` in place: takes this tensor as `input`, overwrites it, and returns it. `input + weight * (other - input)`: the point that share of the way to `other`.
---```lua
---print(wick.tensor { 0, 10 }:lerp_(20, 0.25))
-----> tensor([ 5.0000, 12.5000], shape=[2], dtype=float32)
---```
---@param other wick.Tensor|number|boolean
---@param weight wick.Tensor|number|boolean|wick.Tensor.lerp_.Options
---@return wick.Tensor
---@overload fun(self: wick.Tensor, options: wick.Tensor.lerp_.Options): wick.Tensor
function M:lerp_(other, weight) end

---@class wick.Tensor.clamp.Options
---@field min? wick.Tensor|number|boolean
---@field max? wick.Tensor|number|boolean

---Raises the elements of `input` that are below `min`, and lowers those above `max`. One bound may be left out.
---```lua
---print(wick.tensor { -5, 0.5, 5 }:clamp(0, 1))
-----> tensor([0.0000, 0.5000, 1.0000], shape=[3], dtype=float32)
---```
---@param min? wick.Tensor|number|boolean|wick.Tensor.clamp.Options
---@param max? wick.Tensor|number|boolean|wick.Tensor.clamp.Options
---@return wick.Tensor
function M:clamp(min, max) end

---@class wick.Tensor.clamp_.Options
---@field min? wick.Tensor|number|boolean
---@field max? wick.Tensor|number|boolean

---`clamp` in place: takes this tensor as `input`, overwrites it, and returns it. Raises the elements of `input` that are below `min`, and lowers those above `max`. One bound may be left out.
---```lua
---print(wick.tensor { -5, 0.5, 5 }:clamp_(0, 1))
-----> tensor([0.0000, 0.5000, 1.0000], shape=[3], dtype=float32)
---```
---@param min? wick.Tensor|number|boolean|wick.Tensor.clamp_.Options
---@param max? wick.Tensor|number|boolean|wick.Tensor.clamp_.Options
---@return wick.Tensor
function M:clamp_(min, max) end

---@class wick.Tensor.masked_fill.Options
---@field mask? wick.Tensor|table
---@field value? wick.Tensor|number|boolean

---`input`, with `value` wherever `mask` is true.
---```lua
---print(wick.tensor { 1, 2, 3 }:masked_fill({ false, true, false }, 0))
-----> tensor([1., 0., 3.], shape=[3], dtype=float32)
---```
---@param mask wick.Tensor|table
---@param value wick.Tensor|number|boolean|wick.Tensor.masked_fill.Options
---@return wick.Tensor
---@overload fun(self: wick.Tensor, options: wick.Tensor.masked_fill.Options): wick.Tensor
function M:masked_fill(mask, value) end

---@class wick.Tensor.masked_fill_.Options
---@field mask? wick.Tensor|table
---@field value? wick.Tensor|number|boolean

---`masked_fill` in place: takes this tensor as `input`, overwrites it, and returns it. `input`, with `value` wherever `mask` is true.
---```lua
---print(wick.tensor { 1, 2, 3 }:masked_fill_({ false, true, false }, 0))
-----> tensor([1., 0., 3.], shape=[3], dtype=float32)
---```
---@param mask wick.Tensor|table
---@param value wick.Tensor|number|boolean|wick.Tensor.masked_fill_.Options
---@return wick.Tensor
---@overload fun(self: wick.Tensor, options: wick.Tensor.masked_fill_.Options): wick.Tensor
function M:masked_fill_(mask, value) end

---@class wick.Tensor.nan_to_num.Options
---@field nan? number # By default `0`.
---@field posinf? number
---@field neginf? number

---`input`, with `nan` in place of NaN, and `posinf` and `neginf` in place of the infinities. Those are by default the extremes of the dtype.
---```lua
---print(wick.tensor { 1, 0 / 0, math.huge }:nan_to_num(0, 99))
-----> tensor([ 1.,  0., 99.], shape=[3], dtype=float32)
---```
---@param nan? number|wick.Tensor.nan_to_num.Options # By default `0`.
---@param posinf? number|wick.Tensor.nan_to_num.Options
---@param neginf? number|wick.Tensor.nan_to_num.Options
---@return wick.Tensor
function M:nan_to_num(nan, posinf, neginf) end

---@class wick.Tensor.nan_to_num_.Options
---@field nan? number # By default `0`.
---@field posinf? number
---@field neginf? number

---`nan_to_num` in place: takes this tensor as `input`, overwrites it, and returns it. `input`, with `nan` in place of NaN, and `posinf` and `neginf` in place of the infinities. Those are by default the extremes of the dtype.
---```lua
---print(wick.tensor { 1, 0 / 0, math.huge }:nan_to_num_(0, 99))
-----> tensor([ 1.,  0., 99.], shape=[3], dtype=float32)
---```
---@param nan? number|wick.Tensor.nan_to_num_.Options # By default `0`.
---@param posinf? number|wick.Tensor.nan_to_num_.Options
---@param neginf? number|wick.Tensor.nan_to_num_.Options
---@return wick.Tensor
function M:nan_to_num_(nan, posinf, neginf) end

---@class wick.Tensor.isclose.Options
---@field other? wick.Tensor|number|boolean
---@field rtol? number # By default `1e-5`.
---@field atol? number # By default `1e-8`.
---@field equal_nan? boolean

---True where `abs(input - other) <= atol + rtol * abs(other)`. With `equal_nan`, NaN is close to NaN.
---```lua
---print(wick.tensor { 1, 1.01, 2 }:isclose(1, { atol = 0.1 }))
-----> tensor([ true,  true, false], shape=[3], dtype=bool)
---```
---@param other wick.Tensor|number|boolean|wick.Tensor.isclose.Options
---@param rtol? number|wick.Tensor.isclose.Options # By default `1e-5`.
---@param atol? number|wick.Tensor.isclose.Options # By default `1e-8`.
---@param equal_nan? boolean|wick.Tensor.isclose.Options
---@return wick.Tensor
function M:isclose(other, rtol, atol, equal_nan) end

---@class wick.Tensor.allclose.Options
---@field other? wick.Tensor|number|boolean
---@field rtol? number # By default `1e-5`.
---@field atol? number # By default `1e-8`.
---@field equal_nan? boolean

---Whether `isclose` holds for every element, as a Lua boolean.
---```lua
---print(wick.tensor { 0.1, 0.2 }:sum():allclose(0.3))
-----> true
---```
---@param other wick.Tensor|number|boolean|wick.Tensor.allclose.Options
---@param rtol? number|wick.Tensor.allclose.Options # By default `1e-5`.
---@param atol? number|wick.Tensor.allclose.Options # By default `1e-8`.
---@param equal_nan? boolean|wick.Tensor.allclose.Options
---@return boolean
function M:allclose(other, rtol, atol, equal_nan) end

---@class wick.Tensor.equal.Options
---@field other? wick.Tensor

---Whether `input` and `other` have the same shape and values, as a Lua boolean. The operator `==` tells only whether they are one tensor.
---```lua
---print(wick.ones(2):equal(wick.tensor { 1, 1 }))
-----> true
---```
---@param other wick.Tensor|wick.Tensor.equal.Options
---@return boolean
function M:equal(other) end

---@class wick.Tensor.sum.Options
---@field dim? integer|integer[]
---@field keepdim? boolean
---@field dtype? wick.DType

---The sum over `dim`, or of all elements. `keepdim` keeps each reduced dimension with size 1, and `dtype` converts `input` first.
---```lua
---print(wick.tensor { { 1, 2, 3 }, { 4, 5, 6 } }:sum(2))
-----> tensor([ 6., 15.], shape=[2], dtype=float32)
---```
---@param dim? integer|integer[]|wick.Tensor.sum.Options
---@param keepdim? boolean|wick.Tensor.sum.Options
---@param options? wick.Tensor.sum.Options
---@return wick.Tensor
function M:sum(dim, keepdim, options) end

---@class wick.Tensor.mean.Options
---@field dim? integer|integer[]
---@field keepdim? boolean
---@field dtype? wick.DType

---The mean over `dim`, or of all elements. `keepdim` keeps each reduced dimension with size 1, and `dtype` converts `input` first, as integers need.
---```lua
---print(wick.tensor { { 1, 2, 3 }, { 4, 5, 6 } }:mean { dim = 2, keepdim = true })
-----> tensor([[2.],
----->         [5.]], shape=[2, 1], dtype=float32)
---```
---@param dim? integer|integer[]|wick.Tensor.mean.Options
---@param keepdim? boolean|wick.Tensor.mean.Options
---@param options? wick.Tensor.mean.Options
---@return wick.Tensor
function M:mean(dim, keepdim, options) end

---@class wick.Tensor.prod.Options
---@field dim? integer|integer[]
---@field keepdim? boolean
---@field dtype? wick.DType

---The product over `dim`, or of all elements.
---```lua
---print(wick.range(1, 5):prod())
-----> tensor(120., shape=[], dtype=float32)
---```
---@param dim? integer|integer[]|wick.Tensor.prod.Options
---@param keepdim? boolean|wick.Tensor.prod.Options
---@param options? wick.Tensor.prod.Options
---@return wick.Tensor
function M:prod(dim, keepdim, options) end

---@class wick.Tensor.amax.Options
---@field dim? integer|integer[]
---@field keepdim? boolean

---The largest value over `dim`, or of all. Unlike `max`, it takes several dimensions and gives no positions.
---```lua
---print(wick.tensor { { 1, 9 }, { 4, 5 } }:amax(2))
-----> tensor([9., 5.], shape=[2], dtype=float32)
---```
---@param dim? integer|integer[]|wick.Tensor.amax.Options
---@param keepdim? boolean|wick.Tensor.amax.Options
---@return wick.Tensor
function M:amax(dim, keepdim) end

---@class wick.Tensor.amin.Options
---@field dim? integer|integer[]
---@field keepdim? boolean

---The smallest value over `dim`, or of all. Unlike `min`, it takes several dimensions and gives no positions.
---```lua
---print(wick.tensor { { 1, 9 }, { 4, 5 } }:amin(2))
-----> tensor([1., 4.], shape=[2], dtype=float32)
---```
---@param dim? integer|integer[]|wick.Tensor.amin.Options
---@param keepdim? boolean|wick.Tensor.amin.Options
---@return wick.Tensor
function M:amin(dim, keepdim) end

---@class wick.Tensor.logsumexp.Options
---@field dim? integer|integer[]
---@field keepdim? boolean

---`log(sum(exp(input)))` over `dim`, or over all elements, without overflow.
---```lua
---print(wick.tensor { 100, 102 }:logsumexp())
-----> tensor(102.1269, shape=[], dtype=float32)
---```
---@param dim? integer|integer[]|wick.Tensor.logsumexp.Options
---@param keepdim? boolean|wick.Tensor.logsumexp.Options
---@return wick.Tensor
function M:logsumexp(dim, keepdim) end

---@class wick.Tensor.any.Options
---@field dim? integer|integer[]
---@field keepdim? boolean

---Whether any element over `dim` is true or nonzero. Without `dim` it answers for all of `input`, with a Lua boolean.
---```lua
---print(wick.tensor { 1, -2, 3 }:lt(0):any())
-----> true
---```
---@param dim integer|integer[]|wick.Tensor.any.Options
---@param keepdim? boolean|wick.Tensor.any.Options
---@return wick.Tensor
---@overload fun(self: wick.Tensor): boolean
function M:any(dim, keepdim) end

---@class wick.Tensor.all.Options
---@field dim? integer|integer[]
---@field keepdim? boolean

---Whether every element over `dim` is true or nonzero. Without `dim` it answers for all of `input`, with a Lua boolean.
---```lua
---print(wick.tensor { { 1, 0 }, { 1, 1 } }:all(2))
-----> tensor([false,  true], shape=[2], dtype=bool)
---```
---@param dim integer|integer[]|wick.Tensor.all.Options
---@param keepdim? boolean|wick.Tensor.all.Options
---@return wick.Tensor
---@overload fun(self: wick.Tensor): boolean
function M:all(dim, keepdim) end

---@class wick.Tensor.count_nonzero.Options
---@field dim? integer|integer[]

---How many elements are true or nonzero, over `dim` or in all.
---```lua
---print(wick.tensor { 0, 3, 0, 7 }:count_nonzero())
-----> tensor(2, shape=[], dtype=int64)
---```
---@param dim? integer|integer[]|wick.Tensor.count_nonzero.Options
---@return wick.Tensor
function M:count_nonzero(dim) end

---@class wick.Tensor.var.Options
---@field dim? integer|integer[]
---@field correction? number
---@field keepdim? boolean
---@field unbiased? boolean # By default `true`.

---The variance over `dim`, or of all elements. The sum of squares is divided by their number less `correction`, which is 1 unless `unbiased` is false.
---```lua
---print(wick.tensor { 1, 2, 3, 6 }:var { correction = 0 })
-----> tensor(3.5000, shape=[], dtype=float32)
---```
---@param dim? integer|integer[]|wick.Tensor.var.Options
---@param options? wick.Tensor.var.Options
---@return wick.Tensor
function M:var(dim, options) end

---@class wick.Tensor.std.Options
---@field dim? integer|integer[]
---@field correction? number
---@field keepdim? boolean
---@field unbiased? boolean # By default `true`.

---The standard deviation over `dim`, or of all elements: the square root of `var`.
---```lua
---print(wick.tensor { 1, 2, 3, 6 }:std())
-----> tensor(2.1602, shape=[], dtype=float32)
---```
---@param dim? integer|integer[]|wick.Tensor.std.Options
---@param options? wick.Tensor.std.Options
---@return wick.Tensor
function M:std(dim, options) end

---@class wick.Tensor.argmax.Options
---@field dim? integer
---@field keepdim? boolean

---The position of the first largest value along `dim`, from 1. Without `dim`, its position in the flattened tensor.
---```lua
---print(wick.tensor { { 1, 9, 3 }, { 7, 2, 7 } }:argmax(2))
-----> tensor([2, 1], shape=[2], dtype=int64)
---```
---@param dim? integer|wick.Tensor.argmax.Options
---@param keepdim? boolean|wick.Tensor.argmax.Options
---@return wick.Tensor
function M:argmax(dim, keepdim) end

---@class wick.Tensor.argmin.Options
---@field dim? integer
---@field keepdim? boolean

---The position of the first smallest value along `dim`, from 1. Without `dim`, its position in the flattened tensor.
---```lua
---print(wick.tensor { { 1, 9, 3 }, { 7, 2, 7 } }:argmin(2))
-----> tensor([1, 2], shape=[2], dtype=int64)
---```
---@param dim? integer|wick.Tensor.argmin.Options
---@param keepdim? boolean|wick.Tensor.argmin.Options
---@return wick.Tensor
function M:argmin(dim, keepdim) end

---@class wick.Tensor.max.Options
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
---@param dim integer|wick.Tensor|wick.Tensor.max.Options
---@param keepdim? boolean|wick.Tensor.max.Options
---@return wick.Tensor values
---@return wick.Tensor indices
---@overload fun(self: wick.Tensor): wick.Tensor
function M:max(dim, keepdim) end

---@class wick.Tensor.min.Options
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
---@param dim integer|wick.Tensor|wick.Tensor.min.Options
---@param keepdim? boolean|wick.Tensor.min.Options
---@return wick.Tensor values
---@return wick.Tensor indices
---@overload fun(self: wick.Tensor): wick.Tensor
function M:min(dim, keepdim) end

---@class wick.Tensor.median.Options
---@field dim? integer
---@field keepdim? boolean

---The middle values along `dim`, and their positions; of two in the middle, the lower. Without `dim`, only the middle value of all.
---```lua
---print(wick.tensor { 7, 1, 100, 3 }:median())
-----> tensor(3., shape=[], dtype=float32)
---```
---@param dim integer|wick.Tensor.median.Options
---@param keepdim? boolean|wick.Tensor.median.Options
---@return wick.Tensor values
---@return wick.Tensor indices
---@overload fun(self: wick.Tensor): wick.Tensor
function M:median(dim, keepdim) end

---@class wick.Tensor.cumsum.Options
---@field dim? integer
---@field dtype? wick.DType

---The running sum along `dim`. `dtype` converts `input` first.
---```lua
---print(wick.range(1, 4):cumsum(1))
-----> tensor([ 1.,  3.,  6., 10.], shape=[4], dtype=float32)
---```
---@param dim integer|wick.Tensor.cumsum.Options
---@param options? wick.Tensor.cumsum.Options
---@return wick.Tensor
function M:cumsum(dim, options) end

---@class wick.Tensor.cumprod.Options
---@field dim? integer
---@field dtype? wick.DType

---The running product along `dim`. `dtype` converts `input` first.
---```lua
---print(wick.range(1, 4):cumprod(1))
-----> tensor([ 1.,  2.,  6., 24.], shape=[4], dtype=float32)
---```
---@param dim integer|wick.Tensor.cumprod.Options
---@param options? wick.Tensor.cumprod.Options
---@return wick.Tensor
function M:cumprod(dim, options) end

---@class wick.Tensor.softmax.Options
---@field dim? integer
---@field dtype? wick.DType

---Turns scores into probabilities: `exp(input)`, scaled to sum to 1 along `dim`.
---```lua
---print(wick.tensor { 1, 2, 3 }:softmax(1))
-----> tensor([0.0900, 0.2447, 0.6652], shape=[3], dtype=float32)
---```
---@param dim integer|wick.Tensor.softmax.Options
---@param options? wick.Tensor.softmax.Options
---@return wick.Tensor
function M:softmax(dim, options) end

---@class wick.Tensor.log_softmax.Options
---@field dim? integer
---@field dtype? wick.DType

---The logarithm of `softmax` along `dim`, without underflow.
---```lua
---print(wick.tensor { 1, 2, 3 }:log_softmax(1))
-----> tensor([-2.4076, -1.4076, -0.4076], shape=[3], dtype=float32)
---```
---@param dim integer|wick.Tensor.log_softmax.Options
---@param options? wick.Tensor.log_softmax.Options
---@return wick.Tensor
function M:log_softmax(dim, options) end

---@class wick.Tensor.sort.Options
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
---@param dim? integer|wick.Tensor.sort.Options # By default `-1`.
---@param descending? boolean|wick.Tensor.sort.Options
---@param options? wick.Tensor.sort.Options
---@return wick.Tensor values
---@return wick.Tensor indices
function M:sort(dim, descending, options) end

---@class wick.Tensor.argsort.Options
---@field dim? integer # By default `-1`.
---@field descending? boolean
---@field stable? boolean

---The positions that put `input` in rising or `descending` order along `dim`. Equal values keep their order, whatever `stable` says.
---```lua
---print(wick.tensor { 30, 10, 20 }:argsort { descending = true })
-----> tensor([1, 3, 2], shape=[3], dtype=int64)
---```
---@param dim? integer|wick.Tensor.argsort.Options # By default `-1`.
---@param descending? boolean|wick.Tensor.argsort.Options
---@param options? wick.Tensor.argsort.Options
---@return wick.Tensor
function M:argsort(dim, descending, options) end

---@class wick.Tensor.topk.Options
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
---@param k integer|wick.Tensor.topk.Options
---@param dim? integer|wick.Tensor.topk.Options # By default `-1`.
---@param largest? boolean|wick.Tensor.topk.Options # By default `true`.
---@param sorted? boolean|wick.Tensor.topk.Options # By default `true`.
---@return wick.Tensor values
---@return wick.Tensor indices
function M:topk(k, dim, largest, sorted) end

---@class wick.Tensor.reshape.Options
---@field shape? integer|integer[]

---The same elements in another `shape`, in which one size may be -1 for whatever fits. It is a view where strides allow, and otherwise a copy.
---```lua
---print(wick.range(1, 6):reshape(2, -1))
-----> tensor([[1., 2., 3.],
----->         [4., 5., 6.]], shape=[2, 3], dtype=float32)
---```
---@param shape integer|integer[]|wick.Tensor.reshape.Options
---@return wick.Tensor
---@overload fun(self: wick.Tensor, ...: integer): wick.Tensor
function M:reshape(shape) end

---@class wick.Tensor.flatten.Options
---@field start_dim? integer # By default `1`.
---@field end_dim? integer # By default `-1`.

---Merges the dimensions from `start_dim` to `end_dim` into one; by default, all.
---```lua
---print(table.unpack(wick.zeros(8, 3, 4):flatten(2).shape))
-----> 8  12
---```
---@param start_dim? integer|wick.Tensor.flatten.Options # By default `1`.
---@param end_dim? integer|wick.Tensor.flatten.Options # By default `-1`.
---@return wick.Tensor
function M:flatten(start_dim, end_dim) end

---@class wick.Tensor.unflatten.Options
---@field dim? integer
---@field sizes? integer|integer[]

---Splits the dimension `dim` into several of the given `sizes`, one of which may be -1.
---```lua
---print(table.unpack(wick.zeros(8, 12):unflatten(2, { 3, -1 }).shape))
-----> 8  3  4
---```
---@param dim integer
---@param sizes integer|integer[]|wick.Tensor.unflatten.Options
---@return wick.Tensor
---@overload fun(self: wick.Tensor, options: wick.Tensor.unflatten.Options): wick.Tensor
---@overload fun(self: wick.Tensor, dim: integer, ...: integer): wick.Tensor
function M:unflatten(dim, sizes) end

---@class wick.Tensor.squeeze.Options
---@field dim? integer|integer[]

---A view without the dimensions of size 1: all of them, or those among `dim`.
---```lua
---print(table.unpack(wick.zeros(1, 3, 1, 2):squeeze().shape))
-----> 3  2
---```
---@param dim? integer|integer[]|wick.Tensor.squeeze.Options
---@return wick.Tensor
---@overload fun(self: wick.Tensor, ...: integer): wick.Tensor
function M:squeeze(dim) end

---@class wick.Tensor.unsqueeze.Options
---@field dim? integer

---A view with a new dimension of size 1, which is the result's dimension `dim`.
---```lua
---print(wick.tensor { 1, 2 }:unsqueeze(2))
-----> tensor([[1.],
----->         [2.]], shape=[2, 1], dtype=float32)
---```
---@param dim integer|wick.Tensor.unsqueeze.Options
---@return wick.Tensor
function M:unsqueeze(dim) end

---@class wick.Tensor.permute.Options
---@field dims? integer|integer[]

---A view with the dimensions in the order that `dims` lists them.
---```lua
---print(table.unpack(wick.zeros(3, 28, 32):permute(2, 3, 1).shape))
-----> 28  32  3
---```
---@param dims integer|integer[]|wick.Tensor.permute.Options
---@return wick.Tensor
---@overload fun(self: wick.Tensor, ...: integer): wick.Tensor
function M:permute(dims) end

---@class wick.Tensor.transpose.Options
---@field dim0? integer
---@field dim1? integer

---A view with the dimensions `dim0` and `dim1` exchanged.
---```lua
---print(table.unpack(wick.zeros(8, 3, 4):transpose(1, 2).shape))
-----> 3  8  4
---```
---@param dim0 integer
---@param dim1 integer|wick.Tensor.transpose.Options
---@return wick.Tensor
---@overload fun(self: wick.Tensor, options: wick.Tensor.transpose.Options): wick.Tensor
function M:transpose(dim0, dim1) end

---A view of the transpose of a matrix. A vector stays as it is.
---```lua
---print(wick.tensor { { 1, 2, 3 } }:t())
-----> tensor([[1.],
----->         [2.],
----->         [3.]], shape=[3, 1], dtype=float32)
---```
---@return wick.Tensor
function M:t() end

---@class wick.Tensor.movedim.Options
---@field source? integer|integer[]
---@field destination? integer|integer[]

---A view with the dimensions `source` moved to the positions `destination`, and the others in their order.
---```lua
---print(table.unpack(wick.zeros(8, 28, 32, 3):movedim(-1, 2).shape))
-----> 8  3  28  32
---```
---@param source integer|integer[]
---@param destination integer|integer[]|wick.Tensor.movedim.Options
---@return wick.Tensor
---@overload fun(self: wick.Tensor, options: wick.Tensor.movedim.Options): wick.Tensor
function M:movedim(source, destination) end

---@class wick.Tensor.expand.Options
---@field size? integer|integer[]

---A view of shape `size` that repeats dimensions of size 1, and new ones in front, without copying. A -1 keeps a size. Clone it before writing to it.
---```lua
---print(wick.tensor { 1, 2, 3 }:expand(2, -1))
-----> tensor([[1., 2., 3.],
----->         [1., 2., 3.]], shape=[2, 3], dtype=float32)
---```
---@param size integer|integer[]|wick.Tensor.expand.Options
---@return wick.Tensor
---@overload fun(self: wick.Tensor, ...: integer): wick.Tensor
function M:expand(size) end

---@class wick.Tensor.broadcast_to.Options
---@field size? integer|integer[]

---Another name for `expand`: a view of `input`, broadcast to the shape `size`.
---```lua
---print(wick.tensor { 1, 2, 3 }:broadcast_to { 2, 3 })
-----> tensor([[1., 2., 3.],
----->         [1., 2., 3.]], shape=[2, 3], dtype=float32)
---```
---@param size integer|integer[]|wick.Tensor.broadcast_to.Options
---@return wick.Tensor
---@overload fun(self: wick.Tensor, ...: integer): wick.Tensor
function M:broadcast_to(size) end

---@class wick.Tensor.narrow.Options
---@field dim? integer
---@field start? integer
---@field length? integer

---A view of `length` slices along `dim`, from the position `start`.
---```lua
---print(wick.range(1, 6):narrow(1, 2, 3))
-----> tensor([2., 3., 4.], shape=[3], dtype=float32)
---```
---@param dim integer
---@param start integer
---@param length integer|wick.Tensor.narrow.Options
---@return wick.Tensor
---@overload fun(self: wick.Tensor, options: wick.Tensor.narrow.Options): wick.Tensor
---@overload fun(self: wick.Tensor, dim: integer, options: wick.Tensor.narrow.Options): wick.Tensor
function M:narrow(dim, start, length) end

---@class wick.Tensor.select.Options
---@field dim? integer
---@field index? integer

---A view of the slice at the position `index` along `dim`, without that dimension.
---```lua
---print(wick.range(1, 6):reshape(2, 3):select(2, -1))
-----> tensor([3., 6.], shape=[2], dtype=float32)
---```
---@param dim integer
---@param index integer|wick.Tensor.select.Options
---@return wick.Tensor
---@overload fun(self: wick.Tensor, options: wick.Tensor.select.Options): wick.Tensor
function M:select(dim, index) end

---@class wick.Tensor.diagonal.Options
---@field offset? integer # By default `0`.
---@field dim1? integer # By default `1`.
---@field dim2? integer # By default `2`.

---A view of the diagonal across `dim1` and `dim2`, as the last dimension. A positive `offset` is above the main diagonal.
---```lua
---print(wick.range(1, 9):reshape(3, 3):diagonal())
-----> tensor([1., 5., 9.], shape=[3], dtype=float32)
---```
---@param offset? integer|wick.Tensor.diagonal.Options # By default `0`.
---@param dim1? integer|wick.Tensor.diagonal.Options # By default `1`.
---@param dim2? integer|wick.Tensor.diagonal.Options # By default `2`.
---@return wick.Tensor
function M:diagonal(offset, dim1, dim2) end

---@class wick.Tensor.unfold.Options
---@field dimension? integer
---@field size? integer
---@field step? integer

---A view of the windows of `size` elements along `dimension`, one every `step`. A new last dimension runs through each window.
---```lua
---print(wick.range(1, 5):unfold(1, 3, 2))
-----> tensor([[1., 2., 3.],
----->         [3., 4., 5.]], shape=[2, 3], dtype=float32)
---```
---@param dimension integer
---@param size integer
---@param step integer|wick.Tensor.unfold.Options
---@return wick.Tensor
---@overload fun(self: wick.Tensor, options: wick.Tensor.unfold.Options): wick.Tensor
---@overload fun(self: wick.Tensor, dimension: integer, options: wick.Tensor.unfold.Options): wick.Tensor
function M:unfold(dimension, size, step) end

---@class wick.Tensor.flip.Options
---@field dims? integer|integer[]

---A copy with the order of the elements reversed along `dims`.
---```lua
---print(wick.range(1, 4):flip(1))
-----> tensor([4., 3., 2., 1.], shape=[4], dtype=float32)
---```
---@param dims integer|integer[]|wick.Tensor.flip.Options
---@return wick.Tensor
---@overload fun(self: wick.Tensor, ...: integer): wick.Tensor
function M:flip(dims) end

---@class wick.Tensor.split.Options
---@field split_size? integer|integer[]
---@field dim? integer # By default `1`.

---A list of views along `dim`, each of `split_size` slices but perhaps the last. A list as `split_size` gives the size of each.
---```lua
---print(wick.range(1, 5):split({ 2, 3 })[2])
-----> tensor([3., 4., 5.], shape=[3], dtype=float32)
---```
---@param split_size integer|integer[]|wick.Tensor.split.Options
---@param dim? integer|wick.Tensor.split.Options # By default `1`.
---@return wick.Tensor[]
function M:split(split_size, dim) end

---@class wick.Tensor.chunk.Options
---@field chunks? integer
---@field dim? integer # By default `1`.

---A list of at most `chunks` views along `dim`, of equal sizes but perhaps the last.
---```lua
---print(wick.range(1, 6):chunk(3)[2])
-----> tensor([3., 4.], shape=[2], dtype=float32)
---```
---@param chunks integer|wick.Tensor.chunk.Options
---@param dim? integer|wick.Tensor.chunk.Options # By default `1`.
---@return wick.Tensor[]
function M:chunk(chunks, dim) end

---@class wick.Tensor.unbind.Options
---@field dim? integer # By default `1`.

---A list of views of all the slices along `dim`, without that dimension.
---```lua
---print(wick.range(1, 6):reshape(2, 3):unbind()[2])
-----> tensor([4., 5., 6.], shape=[3], dtype=float32)
---```
---@param dim? integer|wick.Tensor.unbind.Options # By default `1`.
---@return wick.Tensor[]
function M:unbind(dim) end

---@class wick.Tensor.index_select.Options
---@field dim? integer
---@field index? wick.Tensor|integer|table

---The slices of `input` at the positions in `index`, along `dim`.
---```lua
---print(wick.range(1, 6):reshape(2, 3):index_select(2, { 3, 1 }))
-----> tensor([[3., 1.],
----->         [6., 4.]], shape=[2, 2], dtype=float32)
---```
---@param dim integer
---@param index wick.Tensor|integer|table|wick.Tensor.index_select.Options
---@return wick.Tensor
---@overload fun(self: wick.Tensor, options: wick.Tensor.index_select.Options): wick.Tensor
function M:index_select(dim, index) end

---@class wick.Tensor.gather.Options
---@field dim? integer
---@field index? wick.Tensor|integer|table

---Picks one element along `dim` for each position in `index`, whose shape the result has. For a matrix and `dim` 2, that is `result[i][j] = input[i][index[i][j]]`.
---```lua
---print(wick.range(1, 6):reshape(2, 3):gather(2, { { 3 }, { 1 } }))
-----> tensor([[3.],
----->         [4.]], shape=[2, 1], dtype=float32)
---```
---@param dim integer
---@param index wick.Tensor|integer|table|wick.Tensor.gather.Options
---@return wick.Tensor
---@overload fun(self: wick.Tensor, options: wick.Tensor.gather.Options): wick.Tensor
function M:gather(dim, index) end

---@class wick.Tensor.scatter.Options
---@field dim? integer
---@field index? wick.Tensor|integer|table
---@field src? wick.Tensor|number|boolean

---A copy of `input` with the elements of `src` stored where `gather` would read. For a matrix and `dim` 2, that is `result[i][index[i][j]] = src[i][j]`. `src` may be a number.
---```lua
---print(wick.zeros(2, 3):scatter(2, { { 3 }, { 1 } }, 9))
-----> tensor([[0., 0., 9.],
----->         [9., 0., 0.]], shape=[2, 3], dtype=float32)
---```
---@param dim integer
---@param index wick.Tensor|integer|table
---@param src wick.Tensor|number|boolean|wick.Tensor.scatter.Options
---@return wick.Tensor
---@overload fun(self: wick.Tensor, options: wick.Tensor.scatter.Options): wick.Tensor
---@overload fun(self: wick.Tensor, dim: integer, options: wick.Tensor.scatter.Options): wick.Tensor
function M:scatter(dim, index, src) end

---@class wick.Tensor.scatter_.Options
---@field dim? integer
---@field index? wick.Tensor|integer|table
---@field src? wick.Tensor|number|boolean

---`scatter` in place: takes this tensor as `input`, overwrites it, and returns it. A copy of `input` with the elements of `src` stored where `gather` would read. For a matrix and `dim` 2, that is `result[i][index[i][j]] = src[i][j]`. `src` may be a number.
---```lua
---print(wick.zeros(2, 3):scatter_(2, { { 3 }, { 1 } }, 9))
-----> tensor([[0., 0., 9.],
----->         [9., 0., 0.]], shape=[2, 3], dtype=float32)
---```
---@param dim integer
---@param index wick.Tensor|integer|table
---@param src wick.Tensor|number|boolean|wick.Tensor.scatter_.Options
---@return wick.Tensor
---@overload fun(self: wick.Tensor, options: wick.Tensor.scatter_.Options): wick.Tensor
---@overload fun(self: wick.Tensor, dim: integer, options: wick.Tensor.scatter_.Options): wick.Tensor
function M:scatter_(dim, index, src) end

---@class wick.Tensor.scatter_add.Options
---@field dim? integer
---@field index? wick.Tensor|integer|table
---@field src? wick.Tensor|number|boolean

---As `scatter`, but adds the elements of `src`, so those sent to one position accumulate.
---```lua
---print(wick.zeros(3):scatter_add(1, { 1, 3, 3 }, wick.tensor { 10, 20, 30 }))
-----> tensor([10.,  0., 50.], shape=[3], dtype=float32)
---```
---@param dim integer
---@param index wick.Tensor|integer|table
---@param src wick.Tensor|number|boolean|wick.Tensor.scatter_add.Options
---@return wick.Tensor
---@overload fun(self: wick.Tensor, options: wick.Tensor.scatter_add.Options): wick.Tensor
---@overload fun(self: wick.Tensor, dim: integer, options: wick.Tensor.scatter_add.Options): wick.Tensor
function M:scatter_add(dim, index, src) end

---@class wick.Tensor.scatter_add_.Options
---@field dim? integer
---@field index? wick.Tensor|integer|table
---@field src? wick.Tensor|number|boolean

---`scatter_add` in place: takes this tensor as `input`, overwrites it, and returns it. As `scatter`, but adds the elements of `src`, so those sent to one position accumulate.
---```lua
---print(wick.zeros(3):scatter_add_(1, { 1, 3, 3 }, wick.tensor { 10, 20, 30 }))
-----> tensor([10.,  0., 50.], shape=[3], dtype=float32)
---```
---@param dim integer
---@param index wick.Tensor|integer|table
---@param src wick.Tensor|number|boolean|wick.Tensor.scatter_add_.Options
---@return wick.Tensor
---@overload fun(self: wick.Tensor, options: wick.Tensor.scatter_add_.Options): wick.Tensor
---@overload fun(self: wick.Tensor, dim: integer, options: wick.Tensor.scatter_add_.Options): wick.Tensor
function M:scatter_add_(dim, index, src) end

---@class wick.Tensor.index_add.Options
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
---@param dim integer
---@param index wick.Tensor|integer|table
---@param source wick.Tensor|wick.Tensor.index_add.Options
---@param options? wick.Tensor.index_add.Options
---@return wick.Tensor
---@overload fun(self: wick.Tensor, options: wick.Tensor.index_add.Options): wick.Tensor
---@overload fun(self: wick.Tensor, dim: integer, options: wick.Tensor.index_add.Options): wick.Tensor
function M:index_add(dim, index, source, options) end

---@class wick.Tensor.index_add_.Options
---@field dim? integer
---@field index? wick.Tensor|integer|table
---@field source? wick.Tensor
---@field alpha? wick.Tensor|number|boolean

---`index_add` in place: takes this tensor as `input`, overwrites it, and returns it. A copy of `input` with the slices of `source`, times `alpha`, added at the positions in `index` along `dim`.
---```lua
---print(wick.zeros(3, 2):index_add_(1, { 3, 3 }, wick.ones(2, 2)))
-----> tensor([[0., 0.],
----->         [0., 0.],
----->         [2., 2.]], shape=[3, 2], dtype=float32)
---```
---@param dim integer
---@param index wick.Tensor|integer|table
---@param source wick.Tensor|wick.Tensor.index_add_.Options
---@param options? wick.Tensor.index_add_.Options
---@return wick.Tensor
---@overload fun(self: wick.Tensor, options: wick.Tensor.index_add_.Options): wick.Tensor
---@overload fun(self: wick.Tensor, dim: integer, options: wick.Tensor.index_add_.Options): wick.Tensor
function M:index_add_(dim, index, source, options) end

---@class wick.Tensor.masked_select.Options
---@field mask? wick.Tensor|table

---A vector of the elements of `input` where `mask` is true, as `input[mask]` gives.
---```lua
---local x = wick.tensor { 1, -2, 3 }
---print(x:masked_select(x:gt(0)))
-----> tensor([1., 3.], shape=[2], dtype=float32)
---```
---@param mask wick.Tensor|table|wick.Tensor.masked_select.Options
---@return wick.Tensor
function M:masked_select(mask) end

---The positions of the nonzero elements of `input`: a row for each, with a column for each dimension.
---```lua
---print(wick.tensor { { 0, 7 }, { 8, 0 } }:nonzero())
-----> tensor([[1, 2],
----->         [2, 1]], shape=[2, 2], dtype=int64)
---```
---@return wick.Tensor
function M:nonzero() end

---@class wick.Tensor.tile.Options
---@field dims? integer|integer[]

---Copies of the whole of `input` side by side. `dims` says how many along each of the last dimensions.
---```lua
---print(wick.tensor { 1, 2 }:tile(2, 3))
-----> tensor([[1., 2., 1., 2., 1., 2.],
----->         [1., 2., 1., 2., 1., 2.]], shape=[2, 6], dtype=float32)
---```
---@param dims integer|integer[]|wick.Tensor.tile.Options
---@return wick.Tensor
---@overload fun(self: wick.Tensor, ...: integer): wick.Tensor
function M:tile(dims) end

---@class wick.Tensor.repeat_interleave.Options
---@field repeats? integer|integer[]|wick.Tensor
---@field dim? integer

---Repeats each slice along `dim` in its place, or without `dim` each element. `repeats` is one count for all, or a count for each.
---```lua
---print(wick.tensor { 5, 6, 7 }:repeat_interleave { 1, 0, 3 })
-----> tensor([5., 7., 7., 7.], shape=[4], dtype=float32)
---```
---@param repeats integer|integer[]|wick.Tensor|wick.Tensor.repeat_interleave.Options
---@param dim? integer|wick.Tensor.repeat_interleave.Options
---@return wick.Tensor
function M:repeat_interleave(repeats, dim) end

---@class wick.Tensor.roll.Options
---@field shifts? integer|integer[]
---@field dims? integer|integer[]

---Moves the elements by `shifts` places along `dims`; those that pass the end come back at the start. Without `dims`, the tensor rolls as if it were flat.
---```lua
---print(wick.range(1, 5):roll(2))
-----> tensor([4., 5., 1., 2., 3.], shape=[5], dtype=float32)
---```
---@param shifts integer|integer[]|wick.Tensor.roll.Options
---@param dims? integer|integer[]|wick.Tensor.roll.Options
---@return wick.Tensor
function M:roll(shifts, dims) end

---@class wick.Tensor.tril.Options
---@field diagonal? integer # By default `0`.

---The lower triangle of each matrix, with zeros above it. A positive `diagonal` keeps so many diagonals more, and a negative one so many fewer.
---```lua
---print(wick.ones(3, 3):tril())
-----> tensor([[1., 0., 0.],
----->         [1., 1., 0.],
----->         [1., 1., 1.]], shape=[3, 3], dtype=float32)
---```
---@param diagonal? integer|wick.Tensor.tril.Options # By default `0`.
---@return wick.Tensor
function M:tril(diagonal) end

---@class wick.Tensor.tril_.Options
---@field diagonal? integer # By default `0`.

---`tril` in place: takes this tensor as `input`, overwrites it, and returns it. The lower triangle of each matrix, with zeros above it. A positive `diagonal` keeps so many diagonals more, and a negative one so many fewer.
---```lua
---print(wick.ones(3, 3):tril_())
-----> tensor([[1., 0., 0.],
----->         [1., 1., 0.],
----->         [1., 1., 1.]], shape=[3, 3], dtype=float32)
---```
---@param diagonal? integer|wick.Tensor.tril_.Options # By default `0`.
---@return wick.Tensor
function M:tril_(diagonal) end

---@class wick.Tensor.triu.Options
---@field diagonal? integer # By default `0`.

---The upper triangle of each matrix, with zeros below it. A positive `diagonal` keeps so many diagonals fewer, and a negative one so many more.
---```lua
---print(wick.ones(3, 3):triu(1))
-----> tensor([[0., 1., 1.],
----->         [0., 0., 1.],
----->         [0., 0., 0.]], shape=[3, 3], dtype=float32)
---```
---@param diagonal? integer|wick.Tensor.triu.Options # By default `0`.
---@return wick.Tensor
function M:triu(diagonal) end

---@class wick.Tensor.triu_.Options
---@field diagonal? integer # By default `0`.

---`triu` in place: takes this tensor as `input`, overwrites it, and returns it. The upper triangle of each matrix, with zeros below it. A positive `diagonal` keeps so many diagonals fewer, and a negative one so many more.
---```lua
---print(wick.ones(3, 3):triu_(1))
-----> tensor([[0., 1., 1.],
----->         [0., 0., 1.],
----->         [0., 0., 0.]], shape=[3, 3], dtype=float32)
---```
---@param diagonal? integer|wick.Tensor.triu_.Options # By default `0`.
---@return wick.Tensor
function M:triu_(diagonal) end

---@class wick.Tensor.diag.Options
---@field diagonal? integer # By default `0`.

---From a vector, the matrix that has it as its diagonal; from a matrix, a copy of its diagonal. A positive `diagonal` is one above the main one.
---```lua
---print(wick.tensor { 1, 2 }:diag())
-----> tensor([[1., 0.],
----->         [0., 2.]], shape=[2, 2], dtype=float32)
---```
---@param diagonal? integer|wick.Tensor.diag.Options # By default `0`.
---@return wick.Tensor
function M:diag(diagonal) end

---@class wick.Tensor.diag_embed.Options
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
---@param offset? integer|wick.Tensor.diag_embed.Options # By default `0`.
---@param dim1? integer|wick.Tensor.diag_embed.Options # By default `-2`.
---@param dim2? integer|wick.Tensor.diag_embed.Options # By default `-1`.
---@return wick.Tensor
function M:diag_embed(offset, dim1, dim2) end

---@class wick.Tensor.diff.Options
---@field n? integer # By default `1`.
---@field dim? integer # By default `-1`.
---@field prepend? wick.Tensor
---@field append? wick.Tensor

---Each element less the one before it along `dim`, taken `n` times. `prepend` and `append` are joined to `input` first.
---```lua
---print(wick.tensor { 1, 4, 9, 16 }:diff())
-----> tensor([3., 5., 7.], shape=[3], dtype=float32)
---```
---@param n? integer|wick.Tensor.diff.Options # By default `1`.
---@param dim? integer|wick.Tensor.diff.Options # By default `-1`.
---@param prepend? wick.Tensor|wick.Tensor.diff.Options
---@param append? wick.Tensor|wick.Tensor.diff.Options
---@return wick.Tensor
function M:diff(n, dim, prepend, append) end

---@class wick.Tensor.histc.Options
---@field bins? integer # By default `100`.
---@field min? number # By default `0`.
---@field max? number # By default `0`.

---How many elements of `input` fall in each of `bins` equal intervals from `min` to `max`. If both are 0, the extremes of the data serve.
---```lua
---print(wick.tensor { 0.1, 0.2, 0.6, 0.9 }:histc(4, 0, 1))
-----> tensor([2., 0., 1., 1.], shape=[4], dtype=float32)
---```
---@param bins? integer|wick.Tensor.histc.Options # By default `100`.
---@param min? number|wick.Tensor.histc.Options # By default `0`.
---@param max? number|wick.Tensor.histc.Options # By default `0`.
---@return wick.Tensor
function M:histc(bins, min, max) end

---@class wick.Tensor.bincount.Options
---@field weights? wick.Tensor
---@field minlength? integer # By default `0`.

---How often each of the labels 1, 2, 3, ... occurs in `input`, or the sum of its `weights`. The result has at least `minlength` elements.
---```lua
---print(wick.bincount { 1, 3, 3, 4 })
-----> tensor([1, 0, 2, 1], shape=[4], dtype=int64)
---```
---@param weights? wick.Tensor|wick.Tensor.bincount.Options
---@param minlength? integer|wick.Tensor.bincount.Options # By default `0`.
---@return wick.Tensor
function M:bincount(weights, minlength) end

---@class wick.Tensor.unique.Options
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
---@param sorted? boolean|wick.Tensor.unique.Options # By default `true`.
---@param return_inverse? boolean|wick.Tensor.unique.Options
---@param return_counts? boolean|wick.Tensor.unique.Options
---@param dim? integer|wick.Tensor.unique.Options
---@return wick.Tensor values
---@return wick.Tensor ...
function M:unique(sorted, return_inverse, return_counts, dim) end

---@class wick.Tensor.searchsorted.Options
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
---@param values wick.Tensor|number|boolean|wick.Tensor.searchsorted.Options
---@param options? wick.Tensor.searchsorted.Options
---@return wick.Tensor
function M:searchsorted(values, options) end

---@class wick.Tensor.quantile.Options
---@field q? number|number[]|wick.Tensor
---@field dim? integer
---@field keepdim? boolean
---@field interpolation? "linear"|"lower"|"higher"|"nearest"|"midpoint" # By default `"linear"`.

---The value below which the share `q` of the elements lies, along `dim` or among all. Several shares give a new first dimension. `interpolation` says what to take between two elements.
---```lua
---print(wick.range(1, 5):quantile { 0.5, 0.875 })
-----> tensor([3.0000, 4.5000], shape=[2], dtype=float32)
---```
---@param q number|number[]|wick.Tensor|wick.Tensor.quantile.Options
---@param dim? integer|wick.Tensor.quantile.Options
---@param keepdim? boolean|wick.Tensor.quantile.Options
---@param options? wick.Tensor.quantile.Options
---@return wick.Tensor
function M:quantile(q, dim, keepdim, options) end

---@class wick.Tensor.cov.Options
---@field correction? number # By default `1`.
---@field fweights? wick.Tensor|integer|table
---@field aweights? wick.Tensor

---The covariance matrix of the rows of `input`, whose columns are the observations. Sums are divided by their number less `correction`. `fweights` says how often each occurred, and `aweights` how much it counts.
---```lua
---print(wick.tensor { { 1, 2, 3 }, { 6, 4, 2 } }:cov())
-----> tensor([[ 1., -2.],
----->         [-2.,  4.]], shape=[2, 2], dtype=float32)
---```
---@param options? wick.Tensor.cov.Options
---@return wick.Tensor
function M:cov(options) end

---@class wick.Tensor.cdist.Options
---@field x2? wick.Tensor
---@field p? number # By default `2`.
---@field compute_mode? "use_mm_for_euclid_dist_if_necessary"|"use_mm_for_euclid_dist"|"donot_use_mm_for_euclid_dist" # By default `"use_mm_for_euclid_dist_if_necessary"`.

---The distance of order `p` from each row of `x1` to each row of `x2`. `compute_mode` says whether a matrix product may find Euclidean ones.
---```lua
---print(wick.cdist(wick.zeros(1, 2), wick.tensor { { 3, 4 }, { 1, 1 } }))
-----> tensor([[5.0000, 1.4142]], shape=[1, 2], dtype=float32)
---```
---@param x2 wick.Tensor|wick.Tensor.cdist.Options
---@param p? number|wick.Tensor.cdist.Options # By default `2`.
---@param compute_mode? "use_mm_for_euclid_dist_if_necessary"|"use_mm_for_euclid_dist"|"donot_use_mm_for_euclid_dist"|wick.Tensor.cdist.Options # By default `"use_mm_for_euclid_dist_if_necessary"`.
---@return wick.Tensor
function M:cdist(x2, p, compute_mode) end

---@class wick.Tensor.matmul.Options
---@field other? wick.Tensor

---The matrix product of `input` and `other`. Either may be a vector, and dimensions before the last two are a batch, which broadcasts. The operator `*` is elementwise instead.
---```lua
---print(wick.tensor { { 1, 2 }, { 3, 4 } }:matmul(wick.tensor { { 0, 1 }, { 1, 0 } }))
-----> tensor([[2., 1.],
----->         [4., 3.]], shape=[2, 2], dtype=float32)
---```
---@param other wick.Tensor|wick.Tensor.matmul.Options
---@return wick.Tensor
function M:matmul(other) end

---@class wick.Tensor.mm.Options
---@field other? wick.Tensor

---`matmul` for exactly two matrices, `[n, k]` and `[k, m]`.
---```lua
---print(wick.ones(2, 3):mm(wick.ones(3, 2)))
-----> tensor([[3., 3.],
----->         [3., 3.]], shape=[2, 2], dtype=float32)
---```
---@param other wick.Tensor|wick.Tensor.mm.Options
---@return wick.Tensor
function M:mm(other) end

---@class wick.Tensor.bmm.Options
---@field other? wick.Tensor

---`matmul` for exactly two batches of matrices, `[batch, n, k]` and `[batch, k, m]`.
---```lua
---print(table.unpack(wick.ones(8, 2, 3):bmm(wick.ones(8, 3, 5)).shape))
-----> 8  2  5
---```
---@param other wick.Tensor|wick.Tensor.bmm.Options
---@return wick.Tensor
function M:bmm(other) end

---@class wick.Tensor.mv.Options
---@field other? wick.Tensor

---`matmul` for exactly a matrix and a vector.
---```lua
---print(wick.tensor { { 1, 2 }, { 3, 4 } }:mv(wick.tensor { 10, 1 }))
-----> tensor([12., 34.], shape=[2], dtype=float32)
---```
---@param other wick.Tensor|wick.Tensor.mv.Options
---@return wick.Tensor
function M:mv(other) end

---@class wick.Tensor.dot.Options
---@field other? wick.Tensor

---The sum of the products of the vectors `input` and `other`.
---```lua
---print(wick.tensor { 1, 2, 3 }:dot(wick.tensor { 4, 5, 6 }))
-----> tensor(32., shape=[], dtype=float32)
---```
---@param other wick.Tensor|wick.Tensor.dot.Options
---@return wick.Tensor
function M:dot(other) end

---@class wick.Tensor.outer.Options
---@field other? wick.Tensor

---The matrix of every product of an element of the vector `input` and one of `other`.
---```lua
---print(wick.tensor { 1, 2 }:outer(wick.tensor { 1, 10, 100 }))
-----> tensor([[  1.,  10., 100.],
----->         [  2.,  20., 200.]], shape=[2, 3], dtype=float32)
---```
---@param other wick.Tensor|wick.Tensor.outer.Options
---@return wick.Tensor
function M:outer(other) end

---@class wick.Tensor.kron.Options
---@field other? wick.Tensor

---The Kronecker product: a scaled copy of `other` in the place of each element of `input`.
---```lua
---print(wick.tensor { { 1, 2 } }:kron(wick.eye(2)))
-----> tensor([[1., 0., 2., 0.],
----->         [0., 1., 0., 2.]], shape=[2, 4], dtype=float32)
---```
---@param other wick.Tensor|wick.Tensor.kron.Options
---@return wick.Tensor
function M:kron(other) end

---The sum of the diagonal of the matrix `input`.
---```lua
---print(wick.tensor { { 1, 2 }, { 3, 4 } }:trace())
-----> tensor(5., shape=[], dtype=float32)
---```
---@return wick.Tensor
function M:trace() end

---@class wick.Tensor.tensordot.Options
---@field other? wick.Tensor
---@field dims? integer|integer[][]

---Sums products over the last `dims` dimensions of `input` and the first of `other`, by default 2. `dims` may instead be two lists of the dimensions to pair.
---```lua
---print(wick.ones(2, 3, 4):tensordot(wick.ones(3, 4)))
-----> tensor([12., 12.], shape=[2], dtype=float32)
---```
---@param other wick.Tensor|wick.Tensor.tensordot.Options
---@param dims? integer|integer[][]|wick.Tensor.tensordot.Options
---@return wick.Tensor
function M:tensordot(other, dims) end

---@class wick.Tensor.cholesky_solve.Options
---@field L? wick.Tensor
---@field upper? boolean

---The X for which `A X = B`, given the factor `L` of `linalg.cholesky(A)`. `upper` says that it is the upper one.
---```lua
---local L = wick.linalg.cholesky(wick.tensor { { 4, 2 }, { 2, 10 } })
---print(wick.cholesky_solve(wick.ones(2), L))
-----> tensor([0.2222, 0.0556], shape=[2], dtype=float32)
---```
---@param L wick.Tensor|wick.Tensor.cholesky_solve.Options
---@param upper? boolean|wick.Tensor.cholesky_solve.Options
---@return wick.Tensor
function M:cholesky_solve(L, upper) end

---Splits, reorders and merges the axes of `tensor`, as the two sides of `pattern` name them. Parentheses group axes into one dimension, and `sizes` gives the extents that the shape leaves open. A list of tensors is stacked first.
---```lua
---print(wick.range(1, 6):rearrange("(h w) -> w h", { h = 2 }))
-----> tensor([[1., 4.],
----->         [2., 5.],
----->         [3., 6.]], shape=[3, 2], dtype=float32)
---```
---@param pattern string
---@param sizes? table<string, integer>
---@return wick.Tensor
function M:rearrange(pattern, sizes) end

---As `rearrange`, and combines by `reduction` the axes that are not on the right of `pattern`. A function as the reduction gets a tensor and a list of dimensions.
---```lua
---print(wick.tensor { 1, 5, 4, 2 }:reduce("(n 2) -> n", "max"))
-----> tensor([5., 4.], shape=[2], dtype=float32)
---```
---@param pattern string
---@param reduction "sum"|"mean"|"min"|"max"|"prod"|"any"|"all"|function
---@param sizes? table<string, integer>
---@return wick.Tensor
function M:reduce(pattern, reduction, sizes) end

---As `rearrange`, and repeats along the axes that are not on the left of `pattern`, whose extents are in `sizes`. It is the `repeat` of Python's einops.
---```lua
---print(wick.tensor { 1, 2 }:rep("n -> (n copies)", { copies = 3 }))
-----> tensor([1., 1., 1., 2., 2., 2.], shape=[6], dtype=float32)
---```
---@param pattern string
---@param sizes? table<string, integer>
---@return wick.Tensor
function M:rep(pattern, sizes) end

---Splits, reduces, permutes, repeats and merges by one `pattern`. On its left, `sum(a)`, `mean`, `min`, `max` and `prod` reduce; `name:2` sizes an axis, and `{name}` takes its size from `sizes`.
---```lua
---print(wick.range(1, 6):reshape(2, 3):einops "sum(row) col -> twice:2 col")
-----> tensor([[5., 7., 9.],
----->         [5., 7., 9.]], shape=[2, 3], dtype=float32)
---```
---@param pattern string
---@param sizes? table<string, integer>
---@return wick.Tensor
function M:einops(pattern, sizes) end

---@class wick.Tensor.parse_shape.Options
---@field pattern? string

---A table of the extent of each axis that `pattern` names; `_` skips a dimension.
---```lua
---print(wick.zeros(8, 3, 32):parse_shape("batch _ width").width)
-----> 32
---```
---@param pattern string|wick.Tensor.parse_shape.Options
---@return table<string, integer>
function M:parse_shape(pattern) end

---@class wick.Tensor.unpack.Options
---@field packed_shapes? integer[][]
---@field pattern? string

---Undoes `pack`: a list of the parts of `tensor`, which have `packed_shapes` at the `*` in `pattern`. One shape may hold a -1.
---```lua
---print(wick.range(1, 5):unpack({ { 1 }, { 2, 2 } }, "*")[2])
-----> tensor([[2., 3.],
----->         [4., 5.]], shape=[2, 2], dtype=float32)
---```
---@param packed_shapes integer[][]
---@param pattern string|wick.Tensor.unpack.Options
---@return wick.Tensor[]
---@overload fun(self: wick.Tensor, options: wick.Tensor.unpack.Options): wick.Tensor[]
function M:unpack(packed_shapes, pattern) end

---@class wick.Tensor.reduce_axes.Options
---@field axes? table[]

---Reduces away the dimensions that `axes` lists as `{ dim, reduction }`, from the last to the first. Einops calls this method of any object.
---```lua
---print(wick.ones(2, 3, 4):reduce_axes { { 1, "max" }, { 3, "sum" } })
-----> tensor([4., 4., 4.], shape=[3], dtype=float32)
---```
---@param axes table[]|wick.Tensor.reduce_axes.Options
---@return wick.Tensor
function M:reduce_axes(axes) end

---@class wick.Tensor.add_axes.Options
---@field rank? integer
---@field axes? table[]

---A view with `rank` dimensions, which repeats along the new ones that `axes` lists as `{ position, extent }`. Einops calls this method of any object.
---```lua
---print(wick.tensor { 1, 2 }:add_axes(2, { { 2, 3 } }))
-----> tensor([[1., 1., 1.],
----->         [2., 2., 2.]], shape=[2, 3], dtype=float32)
---```
---@param rank integer
---@param axes table[]|wick.Tensor.add_axes.Options
---@return wick.Tensor
---@overload fun(self: wick.Tensor, options: wick.Tensor.add_axes.Options): wick.Tensor
function M:add_axes(rank, axes) end

---@class wick.Tensor.permute_and_compose.Options
---@field dims? integer|integer[]
---@field shape? integer|integer[]
---@field group_lengths? integer|integer[]

---Permutes by `dims` and then merges neighbouring dimensions into `shape`, with one copy at most. `group_lengths` says how many go into each. Einops calls this method of any object that has it.
---```lua
---print(wick.range(1, 6):reshape(1, 2, 3):permute_and_compose({ 3, 1, 2 }, { 3, 2 }, { 1, 2 }))
-----> tensor([[1., 4.],
----->         [2., 5.],
----->         [3., 6.]], shape=[3, 2], dtype=float32)
---```
---@param dims integer|integer[]
---@param shape integer|integer[]
---@param group_lengths integer|integer[]|wick.Tensor.permute_and_compose.Options
---@return wick.Tensor
---@overload fun(self: wick.Tensor, options: wick.Tensor.permute_and_compose.Options): wick.Tensor
---@overload fun(self: wick.Tensor, dims: integer|integer[], options: wick.Tensor.permute_and_compose.Options): wick.Tensor
function M:permute_and_compose(dims, shape, group_lengths) end

---The number of elements of `input`: the product of its sizes.
---```lua
---print(wick.zeros(2, 3):numel())
-----> 6
---```
---@return integer
function M:numel() end

---Whether the dtype of `input` is one of the floats.
---```lua
---print(wick.ones(2):is_floating_point(), wick.randperm(2):is_floating_point())
-----> true  false
---```
---@return boolean
function M:is_floating_point() end

---A copy of `input` with storage of its own. Gradients flow back through it.
---```lua
---local x = wick.ones(2)
---x:clone():zero_()
---print(x)
-----> tensor([1., 1.], shape=[2], dtype=float32)
---```
---@return wick.Tensor
function M:clone() end

---A tensor that shares the storage of `input`, but through which no gradient flows.
---```lua
---print(wick.ones(2):requires_grad_():detach().requires_grad)
-----> false
---```
---@return wick.Tensor
function M:detach() end

---@class wick.Tensor.size.Options
---@field dim? integer

---The size of the dimension `dim`, or without it a list of all. `#tensor` is the first.
---```lua
---print(wick.zeros(2, 3):size(-1))
-----> 3
---```
---@param dim integer|wick.Tensor.size.Options
---@return integer
---@overload fun(self: wick.Tensor): integer[]
function M:size(dim) end

---@class wick.Tensor.stride.Options
---@field dim? integer

---How many elements apart in storage the neighbours along `dim` are, or without it a list of all those steps.
---```lua
---print(table.unpack(wick.zeros(2, 3).T:stride()))
-----> 1  3
---```
---@param dim integer|wick.Tensor.stride.Options
---@return integer
---@overload fun(self: wick.Tensor): integer[]
function M:stride(dim) end

---The number of dimensions, as the field `ndim` has it.
---```lua
---print(wick.zeros(2, 3):dim())
-----> 2
---```
---@return integer
function M:dim() end

---Whether the elements lie in storage in row-major order, without gaps.
---```lua
---print(wick.zeros(2, 3):is_contiguous(), wick.zeros(2, 3).T:is_contiguous())
-----> true  false
---```
---@return boolean
function M:is_contiguous() end

---This tensor if it lies in row-major order without gaps, and otherwise a copy that does.
---```lua
---print(wick.zeros(2, 3).T:contiguous():is_contiguous())
-----> true
---```
---@return wick.Tensor
function M:contiguous() end

---@class wick.Tensor.shares_storage.Options
---@field other? wick.Tensor

---Whether this tensor and `other` are views of one storage, so that a write to one may change the other.
---```lua
---local x = wick.zeros(2, 3)
---print(x:shares_storage(x[1]), x:shares_storage(x:clone()))
-----> true  false
---```
---@param other wick.Tensor|wick.Tensor.shares_storage.Options
---@return boolean
function M:shares_storage(other) end

---The only element as a Lua number, or for a bool tensor as a boolean.
---```lua
---print(wick.tensor { 1, 2, 3 }:sum():item())
-----> 6.0
---```
---@return number
function M:item() end

---@class wick.Tensor.get.Options
---@field position? integer|integer[]

---The element at `position`, which has an index for each dimension, as a Lua number or boolean. Brackets give a tensor instead.
---```lua
---print(wick.tensor { { 1, 2 }, { 3, 4 } }:get(2, 1))
-----> 3.0
---```
---@param position? integer|integer[]|wick.Tensor.get.Options
---@return number
---@overload fun(self: wick.Tensor, ...: integer): number
function M:get(position) end

---The elements in nested Lua lists, or at rank 0 as a plain value.
---```lua
---print(table.unpack(wick.eye(3):totable()[2]))
-----> 0.0  1.0  0.0
---```
---@return any
function M:totable() end

---A string of the bytes of the elements, in row-major order, as `wick.frombytes` takes it.
---```lua
---print(wick.tensor({ 104, 105 }, { dtype = "uint8" }):tobytes())
-----> hi
---```
---@return string
function M:tobytes() end

---@class wick.Tensor.to.Options
---@field other? wick.DType|string|wick.Tensor
---@field dtype? wick.DType
---@field backend? string

---This tensor in another `dtype` or on another `backend`; gradients flow back. `other` is the name of either, or a tensor that has both. It copies only if something changes.
---```lua
---print(wick.tensor { 1.7, -2.5 }:to "int64")
-----> tensor([ 1, -2], shape=[2], dtype=int64)
---```
---@param other? wick.DType|string|wick.Tensor|wick.Tensor.to.Options
---@param dtype? wick.DType|wick.Tensor.to.Options
---@param options? wick.Tensor.to.Options
---@return wick.Tensor
function M:to(other, dtype, options) end

---This tensor in float64.
---```lua
---print(wick.ones(2):double())
-----> tensor([1., 1.], shape=[2], dtype=float64)
---```
---@return wick.Tensor
function M:double() end

---This tensor in float32.
---```lua
---print(wick.tensor { true, false }:float())
-----> tensor([1., 0.], shape=[2], dtype=float32)
---```
---@return wick.Tensor
function M:float() end

---This tensor in float16.
---```lua
---print(wick.ones(2):half())
-----> tensor([1., 1.], shape=[2], dtype=float16)
---```
---@return wick.Tensor
function M:half() end

---This tensor in int64, the dtype of labels and positions. Fractions are cut off.
---```lua
---print(wick.tensor { 1.7, -2.5 }:long())
-----> tensor([ 1, -2], shape=[2], dtype=int64)
---```
---@return wick.Tensor
function M:long() end

---This tensor in int32. Fractions are cut off.
---```lua
---print(wick.tensor { 1.7, -2.5 }:int())
-----> tensor([ 1, -2], shape=[2], dtype=int32)
---```
---@return wick.Tensor
function M:int() end

---This tensor in bool: true where it is not zero.
---```lua
---print(wick.tensor { 0, 0.5, -2 }:bool())
-----> tensor([false,  true,  true], shape=[3], dtype=bool)
---```
---@return wick.Tensor
function M:bool() end

---@class wick.Tensor.copy_.Options
---@field src? wick.Tensor|number|boolean

---Overwrites this tensor with the values of `src`, broadcast and converted to fit, and returns it.
---```lua
---print(wick.zeros(2, 3):copy_(wick.tensor { 1, 2, 3 }))
-----> tensor([[1., 2., 3.],
----->         [1., 2., 3.]], shape=[2, 3], dtype=float32)
---```
---@param src wick.Tensor|number|boolean|wick.Tensor.copy_.Options
---@return wick.Tensor
function M:copy_(src) end

---@class wick.Tensor.fill_.Options
---@field value? wick.Tensor|number|boolean

---Sets every element to `value`, and returns this tensor.
---```lua
---print(wick.empty(3):fill_(7))
-----> tensor([7., 7., 7.], shape=[3], dtype=float32)
---```
---@param value wick.Tensor|number|boolean|wick.Tensor.fill_.Options
---@return wick.Tensor
function M:fill_(value) end

---Sets every element to 0, and returns this tensor.
---```lua
---print(wick.ones(3):zero_())
-----> tensor([0., 0., 0.], shape=[3], dtype=float32)
---```
---@return wick.Tensor
function M:zero_() end

---@class wick.Tensor.backward.Options
---@field gradient? wick.Tensor
---@field retain_graph? boolean
---@field create_graph? boolean

---Adds the gradient of this tensor to the `.grad` of every leaf that it depends on and that requires one. A tensor of several elements needs a `gradient` of its shape, to weigh them by. `retain_graph` allows another pass, and `create_graph` makes the gradients differentiable.
---```lua
---local x = wick.tensor({ 1, 2, 3 }, { requires_grad = true })
---x:square():sum():backward()
---print(x.grad)
-----> tensor([2., 4., 6.], shape=[3], dtype=float32)
---```
---@param gradient? wick.Tensor|wick.Tensor.backward.Options
---@param retain_graph? boolean|wick.Tensor.backward.Options
---@param create_graph? boolean|wick.Tensor.backward.Options
function M:backward(gradient, retain_graph, create_graph) end

---@class wick.Tensor.requires_grad_.Options
---@field requires_grad? boolean # By default `true`.

---Sets whether ops on this tensor are recorded for gradients, and returns it. It must be a float leaf.
---```lua
---print(wick.ones(2):requires_grad_().requires_grad)
-----> true
---```
---@param requires_grad? boolean|wick.Tensor.requires_grad_.Options # By default `true`.
---@return wick.Tensor
function M:requires_grad_(requires_grad) end

---Has `backward` fill the `.grad` of this computed tensor, as it does that of a leaf.
---```lua
---local y = wick.tensor({ 1, 2 }, { requires_grad = true }) * 3
---y:retain_grad()
---y:square():sum():backward()
---print(y.grad)
-----> tensor([ 6., 12.], shape=[2], dtype=float32)
---```
function M:retain_grad() end

---The absolute value of each element.
---```lua
---print(wick.tensor { -2, 0, 3 }:abs())
-----> tensor([2., 0., 3.], shape=[3], dtype=float32)
---```
---@return wick.Tensor
function M:abs() end

---`abs` in place: takes this tensor as `input`, overwrites it, and returns it. The absolute value of each element.
---```lua
---print(wick.tensor { -2, 0, 3 }:abs_())
-----> tensor([2., 0., 3.], shape=[3], dtype=float32)
---```
---@return wick.Tensor
function M:abs_() end

---`-input`: each element with the other sign.
---```lua
---print(wick.tensor { 0.25, 0.5, 0.8 }:neg())
-----> tensor([-0.2500, -0.5000, -0.8000], shape=[3], dtype=float32)
---```
---@return wick.Tensor
function M:neg() end

---`neg` in place: takes this tensor as `input`, overwrites it, and returns it. `-input`: each element with the other sign.
---```lua
---print(wick.tensor { 0.25, 0.5, 0.8 }:neg_())
-----> tensor([-0.2500, -0.5000, -0.8000], shape=[3], dtype=float32)
---```
---@return wick.Tensor
function M:neg_() end

----1 for each negative element, 1 for each positive one, and 0 for 0.
---```lua
---print(wick.tensor { -2, 0, 3 }:sign())
-----> tensor([-1.,  0.,  1.], shape=[3], dtype=float32)
---```
---@return wick.Tensor
function M:sign() end

---`sign` in place: takes this tensor as `input`, overwrites it, and returns it. -1 for each negative element, 1 for each positive one, and 0 for 0.
---```lua
---print(wick.tensor { -2, 0, 3 }:sign_())
-----> tensor([-1.,  0.,  1.], shape=[3], dtype=float32)
---```
---@return wick.Tensor
function M:sign_() end

---Rounds each element up.
---```lua
---print(wick.tensor { -1.7, 1.7 }:ceil())
-----> tensor([-1.,  2.], shape=[2], dtype=float32)
---```
---@return wick.Tensor
function M:ceil() end

---`ceil` in place: takes this tensor as `input`, overwrites it, and returns it. Rounds each element up.
---```lua
---print(wick.tensor { -1.7, 1.7 }:ceil_())
-----> tensor([-1.,  2.], shape=[2], dtype=float32)
---```
---@return wick.Tensor
function M:ceil_() end

---Rounds each element down.
---```lua
---print(wick.tensor { -1.7, 1.7 }:floor())
-----> tensor([-2.,  1.], shape=[2], dtype=float32)
---```
---@return wick.Tensor
function M:floor() end

---`floor` in place: takes this tensor as `input`, overwrites it, and returns it. Rounds each element down.
---```lua
---print(wick.tensor { -1.7, 1.7 }:floor_())
-----> tensor([-2.,  1.], shape=[2], dtype=float32)
---```
---@return wick.Tensor
function M:floor_() end

---Rounds each element to the nearest integer, and a half to the even one.
---```lua
---print(wick.tensor { 0.5, 1.5, 2.7 }:round())
-----> tensor([0., 2., 3.], shape=[3], dtype=float32)
---```
---@return wick.Tensor
function M:round() end

---`round` in place: takes this tensor as `input`, overwrites it, and returns it. Rounds each element to the nearest integer, and a half to the even one.
---```lua
---print(wick.tensor { 0.5, 1.5, 2.7 }:round_())
-----> tensor([0., 2., 3.], shape=[3], dtype=float32)
---```
---@return wick.Tensor
function M:round_() end

---Rounds each element toward zero.
---```lua
---print(wick.tensor { -1.7, 1.7 }:trunc())
-----> tensor([-1.,  1.], shape=[2], dtype=float32)
---```
---@return wick.Tensor
function M:trunc() end

---`trunc` in place: takes this tensor as `input`, overwrites it, and returns it. Rounds each element toward zero.
---```lua
---print(wick.tensor { -1.7, 1.7 }:trunc_())
-----> tensor([-1.,  1.], shape=[2], dtype=float32)
---```
---@return wick.Tensor
function M:trunc_() end

---e to the power of each element.
---```lua
---print(wick.tensor { 0.25, 0.5, 0.8 }:exp())
-----> tensor([1.2840, 1.6487, 2.2255], shape=[3], dtype=float32)
---```
---@return wick.Tensor
function M:exp() end

---`exp` in place: takes this tensor as `input`, overwrites it, and returns it. e to the power of each element.
---```lua
---print(wick.tensor { 0.25, 0.5, 0.8 }:exp_())
-----> tensor([1.2840, 1.6487, 2.2255], shape=[3], dtype=float32)
---```
---@return wick.Tensor
function M:exp_() end

---2 to the power of each element.
---```lua
---print(wick.tensor { 0.25, 0.5, 0.8 }:exp2())
-----> tensor([1.1892, 1.4142, 1.7411], shape=[3], dtype=float32)
---```
---@return wick.Tensor
function M:exp2() end

---`exp2` in place: takes this tensor as `input`, overwrites it, and returns it. 2 to the power of each element.
---```lua
---print(wick.tensor { 0.25, 0.5, 0.8 }:exp2_())
-----> tensor([1.1892, 1.4142, 1.7411], shape=[3], dtype=float32)
---```
---@return wick.Tensor
function M:exp2_() end

---`exp(input) - 1`, accurate near 0.
---```lua
---print(wick.tensor { 0.25, 0.5, 0.8 }:expm1())
-----> tensor([0.2840, 0.6487, 1.2255], shape=[3], dtype=float32)
---```
---@return wick.Tensor
function M:expm1() end

---`expm1` in place: takes this tensor as `input`, overwrites it, and returns it. `exp(input) - 1`, accurate near 0.
---```lua
---print(wick.tensor { 0.25, 0.5, 0.8 }:expm1_())
-----> tensor([0.2840, 0.6487, 1.2255], shape=[3], dtype=float32)
---```
---@return wick.Tensor
function M:expm1_() end

---The natural logarithm of each element.
---```lua
---print(wick.tensor { 0.25, 0.5, 0.8 }:log())
-----> tensor([-1.3863, -0.6931, -0.2231], shape=[3], dtype=float32)
---```
---@return wick.Tensor
function M:log() end

---`log` in place: takes this tensor as `input`, overwrites it, and returns it. The natural logarithm of each element.
---```lua
---print(wick.tensor { 0.25, 0.5, 0.8 }:log_())
-----> tensor([-1.3863, -0.6931, -0.2231], shape=[3], dtype=float32)
---```
---@return wick.Tensor
function M:log_() end

---The logarithm of each element to base 2.
---```lua
---print(wick.tensor { 0.25, 0.5, 0.8 }:log2())
-----> tensor([-2.0000, -1.0000, -0.3219], shape=[3], dtype=float32)
---```
---@return wick.Tensor
function M:log2() end

---`log2` in place: takes this tensor as `input`, overwrites it, and returns it. The logarithm of each element to base 2.
---```lua
---print(wick.tensor { 0.25, 0.5, 0.8 }:log2_())
-----> tensor([-2.0000, -1.0000, -0.3219], shape=[3], dtype=float32)
---```
---@return wick.Tensor
function M:log2_() end

---The logarithm of each element to base 10.
---```lua
---print(wick.tensor { 0.25, 0.5, 0.8 }:log10())
-----> tensor([-0.6021, -0.3010, -0.0969], shape=[3], dtype=float32)
---```
---@return wick.Tensor
function M:log10() end

---`log10` in place: takes this tensor as `input`, overwrites it, and returns it. The logarithm of each element to base 10.
---```lua
---print(wick.tensor { 0.25, 0.5, 0.8 }:log10_())
-----> tensor([-0.6021, -0.3010, -0.0969], shape=[3], dtype=float32)
---```
---@return wick.Tensor
function M:log10_() end

---`log(1 + input)`, accurate near 0.
---```lua
---print(wick.tensor { 0.25, 0.5, 0.8 }:log1p())
-----> tensor([0.2231, 0.4055, 0.5878], shape=[3], dtype=float32)
---```
---@return wick.Tensor
function M:log1p() end

---`log1p` in place: takes this tensor as `input`, overwrites it, and returns it. `log(1 + input)`, accurate near 0.
---```lua
---print(wick.tensor { 0.25, 0.5, 0.8 }:log1p_())
-----> tensor([0.2231, 0.4055, 0.5878], shape=[3], dtype=float32)
---```
---@return wick.Tensor
function M:log1p_() end

---The square root of each element.
---```lua
---print(wick.tensor { 0.25, 0.5, 0.8 }:sqrt())
-----> tensor([0.5000, 0.7071, 0.8944], shape=[3], dtype=float32)
---```
---@return wick.Tensor
function M:sqrt() end

---`sqrt` in place: takes this tensor as `input`, overwrites it, and returns it. The square root of each element.
---```lua
---print(wick.tensor { 0.25, 0.5, 0.8 }:sqrt_())
-----> tensor([0.5000, 0.7071, 0.8944], shape=[3], dtype=float32)
---```
---@return wick.Tensor
function M:sqrt_() end

---`1 / sqrt(input)`.
---```lua
---print(wick.tensor { 0.25, 0.5, 0.8 }:rsqrt())
-----> tensor([2.0000, 1.4142, 1.1180], shape=[3], dtype=float32)
---```
---@return wick.Tensor
function M:rsqrt() end

---`rsqrt` in place: takes this tensor as `input`, overwrites it, and returns it. `1 / sqrt(input)`.
---```lua
---print(wick.tensor { 0.25, 0.5, 0.8 }:rsqrt_())
-----> tensor([2.0000, 1.4142, 1.1180], shape=[3], dtype=float32)
---```
---@return wick.Tensor
function M:rsqrt_() end

---`input * input`.
---```lua
---print(wick.tensor { 0.25, 0.5, 0.8 }:square())
-----> tensor([0.0625, 0.2500, 0.6400], shape=[3], dtype=float32)
---```
---@return wick.Tensor
function M:square() end

---`square` in place: takes this tensor as `input`, overwrites it, and returns it. `input * input`.
---```lua
---print(wick.tensor { 0.25, 0.5, 0.8 }:square_())
-----> tensor([0.0625, 0.2500, 0.6400], shape=[3], dtype=float32)
---```
---@return wick.Tensor
function M:square_() end

---`1 / input`.
---```lua
---print(wick.tensor { 0.25, 0.5, 0.8 }:reciprocal())
-----> tensor([4.0000, 2.0000, 1.2500], shape=[3], dtype=float32)
---```
---@return wick.Tensor
function M:reciprocal() end

---`reciprocal` in place: takes this tensor as `input`, overwrites it, and returns it. `1 / input`.
---```lua
---print(wick.tensor { 0.25, 0.5, 0.8 }:reciprocal_())
-----> tensor([4.0000, 2.0000, 1.2500], shape=[3], dtype=float32)
---```
---@return wick.Tensor
function M:reciprocal_() end

---The sine of each angle in radians.
---```lua
---print(wick.tensor { 0.25, 0.5, 0.8 }:sin())
-----> tensor([0.2474, 0.4794, 0.7174], shape=[3], dtype=float32)
---```
---@return wick.Tensor
function M:sin() end

---`sin` in place: takes this tensor as `input`, overwrites it, and returns it. The sine of each angle in radians.
---```lua
---print(wick.tensor { 0.25, 0.5, 0.8 }:sin_())
-----> tensor([0.2474, 0.4794, 0.7174], shape=[3], dtype=float32)
---```
---@return wick.Tensor
function M:sin_() end

---The cosine of each angle in radians.
---```lua
---print(wick.tensor { 0.25, 0.5, 0.8 }:cos())
-----> tensor([0.9689, 0.8776, 0.6967], shape=[3], dtype=float32)
---```
---@return wick.Tensor
function M:cos() end

---`cos` in place: takes this tensor as `input`, overwrites it, and returns it. The cosine of each angle in radians.
---```lua
---print(wick.tensor { 0.25, 0.5, 0.8 }:cos_())
-----> tensor([0.9689, 0.8776, 0.6967], shape=[3], dtype=float32)
---```
---@return wick.Tensor
function M:cos_() end

---The tangent of each angle in radians.
---```lua
---print(wick.tensor { 0.25, 0.5, 0.8 }:tan())
-----> tensor([0.2553, 0.5463, 1.0296], shape=[3], dtype=float32)
---```
---@return wick.Tensor
function M:tan() end

---`tan` in place: takes this tensor as `input`, overwrites it, and returns it. The tangent of each angle in radians.
---```lua
---print(wick.tensor { 0.25, 0.5, 0.8 }:tan_())
-----> tensor([0.2553, 0.5463, 1.0296], shape=[3], dtype=float32)
---```
---@return wick.Tensor
function M:tan_() end

---The inverse of `sin`, in radians.
---```lua
---print(wick.tensor { 0.25, 0.5, 0.8 }:asin())
-----> tensor([0.2527, 0.5236, 0.9273], shape=[3], dtype=float32)
---```
---@return wick.Tensor
function M:asin() end

---`asin` in place: takes this tensor as `input`, overwrites it, and returns it. The inverse of `sin`, in radians.
---```lua
---print(wick.tensor { 0.25, 0.5, 0.8 }:asin_())
-----> tensor([0.2527, 0.5236, 0.9273], shape=[3], dtype=float32)
---```
---@return wick.Tensor
function M:asin_() end

---The inverse of `cos`, in radians.
---```lua
---print(wick.tensor { 0.25, 0.5, 0.8 }:acos())
-----> tensor([1.3181, 1.0472, 0.6435], shape=[3], dtype=float32)
---```
---@return wick.Tensor
function M:acos() end

---`acos` in place: takes this tensor as `input`, overwrites it, and returns it. The inverse of `cos`, in radians.
---```lua
---print(wick.tensor { 0.25, 0.5, 0.8 }:acos_())
-----> tensor([1.3181, 1.0472, 0.6435], shape=[3], dtype=float32)
---```
---@return wick.Tensor
function M:acos_() end

---The inverse of `tan`, in radians.
---```lua
---print(wick.tensor { 0.25, 0.5, 0.8 }:atan())
-----> tensor([0.2450, 0.4636, 0.6747], shape=[3], dtype=float32)
---```
---@return wick.Tensor
function M:atan() end

---`atan` in place: takes this tensor as `input`, overwrites it, and returns it. The inverse of `tan`, in radians.
---```lua
---print(wick.tensor { 0.25, 0.5, 0.8 }:atan_())
-----> tensor([0.2450, 0.4636, 0.6747], shape=[3], dtype=float32)
---```
---@return wick.Tensor
function M:atan_() end

---The hyperbolic sine of each element.
---```lua
---print(wick.tensor { 0.25, 0.5, 0.8 }:sinh())
-----> tensor([0.2526, 0.5211, 0.8881], shape=[3], dtype=float32)
---```
---@return wick.Tensor
function M:sinh() end

---`sinh` in place: takes this tensor as `input`, overwrites it, and returns it. The hyperbolic sine of each element.
---```lua
---print(wick.tensor { 0.25, 0.5, 0.8 }:sinh_())
-----> tensor([0.2526, 0.5211, 0.8881], shape=[3], dtype=float32)
---```
---@return wick.Tensor
function M:sinh_() end

---The hyperbolic cosine of each element.
---```lua
---print(wick.tensor { 0.25, 0.5, 0.8 }:cosh())
-----> tensor([1.0314, 1.1276, 1.3374], shape=[3], dtype=float32)
---```
---@return wick.Tensor
function M:cosh() end

---`cosh` in place: takes this tensor as `input`, overwrites it, and returns it. The hyperbolic cosine of each element.
---```lua
---print(wick.tensor { 0.25, 0.5, 0.8 }:cosh_())
-----> tensor([1.0314, 1.1276, 1.3374], shape=[3], dtype=float32)
---```
---@return wick.Tensor
function M:cosh_() end

---The hyperbolic tangent of each element, from -1 to 1.
---```lua
---print(wick.tensor { 0.25, 0.5, 0.8 }:tanh())
-----> tensor([0.2449, 0.4621, 0.6640], shape=[3], dtype=float32)
---```
---@return wick.Tensor
function M:tanh() end

---`tanh` in place: takes this tensor as `input`, overwrites it, and returns it. The hyperbolic tangent of each element, from -1 to 1.
---```lua
---print(wick.tensor { 0.25, 0.5, 0.8 }:tanh_())
-----> tensor([0.2449, 0.4621, 0.6640], shape=[3], dtype=float32)
---```
---@return wick.Tensor
function M:tanh_() end

---The inverse of `sinh`.
---```lua
---print(wick.tensor { 0.25, 0.5, 0.8 }:asinh())
-----> tensor([0.2475, 0.4812, 0.7327], shape=[3], dtype=float32)
---```
---@return wick.Tensor
function M:asinh() end

---`asinh` in place: takes this tensor as `input`, overwrites it, and returns it. The inverse of `sinh`.
---```lua
---print(wick.tensor { 0.25, 0.5, 0.8 }:asinh_())
-----> tensor([0.2475, 0.4812, 0.7327], shape=[3], dtype=float32)
---```
---@return wick.Tensor
function M:asinh_() end

---The inverse of `cosh`, for elements from 1 up.
---```lua
---print(wick.tensor { 1, 2, 3 }:acosh())
-----> tensor([0.0000, 1.3170, 1.7627], shape=[3], dtype=float32)
---```
---@return wick.Tensor
function M:acosh() end

---`acosh` in place: takes this tensor as `input`, overwrites it, and returns it. The inverse of `cosh`, for elements from 1 up.
---```lua
---print(wick.tensor { 1, 2, 3 }:acosh_())
-----> tensor([0.0000, 1.3170, 1.7627], shape=[3], dtype=float32)
---```
---@return wick.Tensor
function M:acosh_() end

---The inverse of `tanh`.
---```lua
---print(wick.tensor { 0.25, 0.5, 0.8 }:atanh())
-----> tensor([0.2554, 0.5493, 1.0986], shape=[3], dtype=float32)
---```
---@return wick.Tensor
function M:atanh() end

---`atanh` in place: takes this tensor as `input`, overwrites it, and returns it. The inverse of `tanh`.
---```lua
---print(wick.tensor { 0.25, 0.5, 0.8 }:atanh_())
-----> tensor([0.2554, 0.5493, 1.0986], shape=[3], dtype=float32)
---```
---@return wick.Tensor
function M:atanh_() end

---`1 / (1 + exp(-input))`, from 0 to 1.
---```lua
---print(wick.tensor { 0.25, 0.5, 0.8 }:sigmoid())
-----> tensor([0.5622, 0.6225, 0.6900], shape=[3], dtype=float32)
---```
---@return wick.Tensor
function M:sigmoid() end

---`sigmoid` in place: takes this tensor as `input`, overwrites it, and returns it. `1 / (1 + exp(-input))`, from 0 to 1.
---```lua
---print(wick.tensor { 0.25, 0.5, 0.8 }:sigmoid_())
-----> tensor([0.5622, 0.6225, 0.6900], shape=[3], dtype=float32)
---```
---@return wick.Tensor
function M:sigmoid_() end

---Each element where it is positive, and 0 elsewhere.
---```lua
---print(wick.tensor { -2, 0, 3 }:relu())
-----> tensor([0., 0., 3.], shape=[3], dtype=float32)
---```
---@return wick.Tensor
function M:relu() end

---`relu` in place: takes this tensor as `input`, overwrites it, and returns it. Each element where it is positive, and 0 elsewhere.
---```lua
---print(wick.tensor { -2, 0, 3 }:relu_())
-----> tensor([0., 0., 3.], shape=[3], dtype=float32)
---```
---@return wick.Tensor
function M:relu_() end

---The error function of each element.
---```lua
---print(wick.tensor { 0.25, 0.5, 0.8 }:erf())
-----> tensor([0.2763, 0.5205, 0.7421], shape=[3], dtype=float32)
---```
---@return wick.Tensor
function M:erf() end

---`erf` in place: takes this tensor as `input`, overwrites it, and returns it. The error function of each element.
---```lua
---print(wick.tensor { 0.25, 0.5, 0.8 }:erf_())
-----> tensor([0.2763, 0.5205, 0.7421], shape=[3], dtype=float32)
---```
---@return wick.Tensor
function M:erf_() end

---`1 - erf(input)`, accurate for large elements.
---```lua
---print(wick.tensor { 0.25, 0.5, 0.8 }:erfc())
-----> tensor([0.7237, 0.4795, 0.2579], shape=[3], dtype=float32)
---```
---@return wick.Tensor
function M:erfc() end

---`erfc` in place: takes this tensor as `input`, overwrites it, and returns it. `1 - erf(input)`, accurate for large elements.
---```lua
---print(wick.tensor { 0.25, 0.5, 0.8 }:erfc_())
-----> tensor([0.7237, 0.4795, 0.2579], shape=[3], dtype=float32)
---```
---@return wick.Tensor
function M:erfc_() end

---The logarithm of the absolute value of the gamma function.
---```lua
---print(wick.tensor { 0.25, 0.5, 0.8 }:lgamma())
-----> tensor([1.2880, 0.5724, 0.1521], shape=[3], dtype=float32)
---```
---@return wick.Tensor
function M:lgamma() end

---`lgamma` in place: takes this tensor as `input`, overwrites it, and returns it. The logarithm of the absolute value of the gamma function.
---```lua
---print(wick.tensor { 0.25, 0.5, 0.8 }:lgamma_())
-----> tensor([1.2880, 0.5724, 0.1521], shape=[3], dtype=float32)
---```
---@return wick.Tensor
function M:lgamma_() end

---The derivative of `lgamma`.
---```lua
---print(wick.tensor { 1, 2, 3 }:digamma())
-----> tensor([-0.5772,  0.4228,  0.9228], shape=[3], dtype=float32)
---```
---@return wick.Tensor
function M:digamma() end

---`digamma` in place: takes this tensor as `input`, overwrites it, and returns it. The derivative of `lgamma`.
---```lua
---print(wick.tensor { 1, 2, 3 }:digamma_())
-----> tensor([-0.5772,  0.4228,  0.9228], shape=[3], dtype=float32)
---```
---@return wick.Tensor
function M:digamma_() end

---True where an element is NaN.
---```lua
---print(wick.tensor { 1, 0 / 0, math.huge }:isnan())
-----> tensor([false,  true, false], shape=[3], dtype=bool)
---```
---@return wick.Tensor
function M:isnan() end

---True where an element is infinite.
---```lua
---print(wick.tensor { 1, 0 / 0, math.huge }:isinf())
-----> tensor([false, false,  true], shape=[3], dtype=bool)
---```
---@return wick.Tensor
function M:isinf() end

---True where an element is neither NaN nor infinite.
---```lua
---print(wick.tensor { 1, 0 / 0, math.huge }:isfinite())
-----> tensor([ true, false, false], shape=[3], dtype=bool)
---```
---@return wick.Tensor
function M:isfinite() end

---True where an element is false or zero.
---```lua
---print(wick.tensor { 0, 2 }:logical_not())
-----> tensor([ true, false], shape=[2], dtype=bool)
---```
---@return wick.Tensor
function M:logical_not() end

---`logical_not` in place: takes this tensor as `input`, overwrites it, and returns it. True where an element is false or zero.
---```lua
---print(wick.tensor { 0, 2 }:logical_not_())
-----> tensor([1., 0.], shape=[2], dtype=float32)
---```
---@return wick.Tensor
function M:logical_not_() end

---`~input`: inverts each bit of integers, or each bool.
---```lua
---print(wick.tensor { true, false }:bitwise_not())
-----> tensor([false,  true], shape=[2], dtype=bool)
---```
---@return wick.Tensor
function M:bitwise_not() end

---`bitwise_not` in place: takes this tensor as `input`, overwrites it, and returns it. `~input`: inverts each bit of integers, or each bool.
---```lua
---print(wick.tensor { true, false }:bitwise_not_())
-----> tensor([false,  true], shape=[2], dtype=bool)
---```
---@return wick.Tensor
function M:bitwise_not_() end

---@class wick.Tensor.mul.Options
---@field other? wick.Tensor|number|boolean

---`input * other`, element by element.
---```lua
---print(wick.tensor { 1, 2, 3 }:mul(2))
-----> tensor([2., 4., 6.], shape=[3], dtype=float32)
---```
---@param other wick.Tensor|number|boolean|wick.Tensor.mul.Options
---@return wick.Tensor
function M:mul(other) end

---@class wick.Tensor.mul_.Options
---@field other? wick.Tensor|number|boolean

---`mul` in place: takes this tensor as `input`, overwrites it, and returns it. `input * other`, element by element.
---```lua
---print(wick.tensor { 1, 2, 3 }:mul_(2))
-----> tensor([2., 4., 6.], shape=[3], dtype=float32)
---```
---@param other wick.Tensor|number|boolean|wick.Tensor.mul_.Options
---@return wick.Tensor
function M:mul_(other) end

---@class wick.Tensor.div.Options
---@field other? wick.Tensor|number|boolean

---`input / other`, always in floats.
---```lua
---print(wick.tensor { 1, 2, 3 }:div(2))
-----> tensor([0.5000, 1.0000, 1.5000], shape=[3], dtype=float32)
---```
---@param other wick.Tensor|number|boolean|wick.Tensor.div.Options
---@return wick.Tensor
function M:div(other) end

---@class wick.Tensor.div_.Options
---@field other? wick.Tensor|number|boolean

---`div` in place: takes this tensor as `input`, overwrites it, and returns it. `input / other`, always in floats.
---```lua
---print(wick.tensor { 1, 2, 3 }:div_(2))
-----> tensor([0.5000, 1.0000, 1.5000], shape=[3], dtype=float32)
---```
---@param other wick.Tensor|number|boolean|wick.Tensor.div_.Options
---@return wick.Tensor
function M:div_(other) end

---@class wick.Tensor.floor_divide.Options
---@field other? wick.Tensor|number|boolean

---`input // other`: the quotient, rounded down.
---```lua
---print(wick.tensor { 1, 2, 3 }:floor_divide(2))
-----> tensor([0., 1., 1.], shape=[3], dtype=float32)
---```
---@param other wick.Tensor|number|boolean|wick.Tensor.floor_divide.Options
---@return wick.Tensor
function M:floor_divide(other) end

---@class wick.Tensor.floor_divide_.Options
---@field other? wick.Tensor|number|boolean

---`floor_divide` in place: takes this tensor as `input`, overwrites it, and returns it. `input // other`: the quotient, rounded down.
---```lua
---print(wick.tensor { 1, 2, 3 }:floor_divide_(2))
-----> tensor([0., 1., 1.], shape=[3], dtype=float32)
---```
---@param other wick.Tensor|number|boolean|wick.Tensor.floor_divide_.Options
---@return wick.Tensor
function M:floor_divide_(other) end

---@class wick.Tensor.remainder.Options
---@field other? wick.Tensor|number|boolean

---`input % other`, which has the sign of `other`.
---```lua
---print(wick.tensor { 1, 2, 3 }:remainder(2))
-----> tensor([1., 0., 1.], shape=[3], dtype=float32)
---```
---@param other wick.Tensor|number|boolean|wick.Tensor.remainder.Options
---@return wick.Tensor
function M:remainder(other) end

---@class wick.Tensor.remainder_.Options
---@field other? wick.Tensor|number|boolean

---`remainder` in place: takes this tensor as `input`, overwrites it, and returns it. `input % other`, which has the sign of `other`.
---```lua
---print(wick.tensor { 1, 2, 3 }:remainder_(2))
-----> tensor([1., 0., 1.], shape=[3], dtype=float32)
---```
---@param other wick.Tensor|number|boolean|wick.Tensor.remainder_.Options
---@return wick.Tensor
function M:remainder_(other) end

---@class wick.Tensor.atan2.Options
---@field other? wick.Tensor|number|boolean

---The angle in radians of the point whose y is `input` and x is `other`.
---```lua
---print(wick.tensor { 1, 2, 3 }:atan2(2))
-----> tensor([0.4636, 0.7854, 0.9828], shape=[3], dtype=float32)
---```
---@param other wick.Tensor|number|boolean|wick.Tensor.atan2.Options
---@return wick.Tensor
function M:atan2(other) end

---@class wick.Tensor.atan2_.Options
---@field other? wick.Tensor|number|boolean

---`atan2` in place: takes this tensor as `input`, overwrites it, and returns it. The angle in radians of the point whose y is `input` and x is `other`.
---```lua
---print(wick.tensor { 1, 2, 3 }:atan2_(2))
-----> tensor([0.4636, 0.7854, 0.9828], shape=[3], dtype=float32)
---```
---@param other wick.Tensor|number|boolean|wick.Tensor.atan2_.Options
---@return wick.Tensor
function M:atan2_(other) end

---@class wick.Tensor.hypot.Options
---@field other? wick.Tensor|number|boolean

---`sqrt(input ^ 2 + other ^ 2)`, without overflow.
---```lua
---print(wick.tensor { 1, 2, 4 }:hypot(2))
-----> tensor([2.2361, 2.8284, 4.4721], shape=[3], dtype=float32)
---```
---@param other wick.Tensor|number|boolean|wick.Tensor.hypot.Options
---@return wick.Tensor
function M:hypot(other) end

---@class wick.Tensor.hypot_.Options
---@field other? wick.Tensor|number|boolean

---`hypot` in place: takes this tensor as `input`, overwrites it, and returns it. `sqrt(input ^ 2 + other ^ 2)`, without overflow.
---```lua
---print(wick.tensor { 1, 2, 4 }:hypot_(2))
-----> tensor([2.2361, 2.8284, 4.4721], shape=[3], dtype=float32)
---```
---@param other wick.Tensor|number|boolean|wick.Tensor.hypot_.Options
---@return wick.Tensor
function M:hypot_(other) end

---@class wick.Tensor.maximum.Options
---@field other? wick.Tensor|number|boolean

---The larger of `input` and `other`, element by element.
---```lua
---print(wick.tensor { 1, 2, 3 }:maximum(2))
-----> tensor([2., 2., 3.], shape=[3], dtype=float32)
---```
---@param other wick.Tensor|number|boolean|wick.Tensor.maximum.Options
---@return wick.Tensor
function M:maximum(other) end

---@class wick.Tensor.maximum_.Options
---@field other? wick.Tensor|number|boolean

---`maximum` in place: takes this tensor as `input`, overwrites it, and returns it. The larger of `input` and `other`, element by element.
---```lua
---print(wick.tensor { 1, 2, 3 }:maximum_(2))
-----> tensor([2., 2., 3.], shape=[3], dtype=float32)
---```
---@param other wick.Tensor|number|boolean|wick.Tensor.maximum_.Options
---@return wick.Tensor
function M:maximum_(other) end

---@class wick.Tensor.minimum.Options
---@field other? wick.Tensor|number|boolean

---The smaller of `input` and `other`, element by element.
---```lua
---print(wick.tensor { 1, 2, 3 }:minimum(2))
-----> tensor([1., 2., 2.], shape=[3], dtype=float32)
---```
---@param other wick.Tensor|number|boolean|wick.Tensor.minimum.Options
---@return wick.Tensor
function M:minimum(other) end

---@class wick.Tensor.minimum_.Options
---@field other? wick.Tensor|number|boolean

---`minimum` in place: takes this tensor as `input`, overwrites it, and returns it. The smaller of `input` and `other`, element by element.
---```lua
---print(wick.tensor { 1, 2, 3 }:minimum_(2))
-----> tensor([1., 2., 2.], shape=[3], dtype=float32)
---```
---@param other wick.Tensor|number|boolean|wick.Tensor.minimum_.Options
---@return wick.Tensor
function M:minimum_(other) end

---@class wick.Tensor.logaddexp.Options
---@field other? wick.Tensor|number|boolean

---`log(exp(input) + exp(other))`, without overflow.
---```lua
---print(wick.tensor { 1, 2, 3 }:logaddexp(2))
-----> tensor([2.3133, 2.6931, 3.3133], shape=[3], dtype=float32)
---```
---@param other wick.Tensor|number|boolean|wick.Tensor.logaddexp.Options
---@return wick.Tensor
function M:logaddexp(other) end

---@class wick.Tensor.logaddexp_.Options
---@field other? wick.Tensor|number|boolean

---`logaddexp` in place: takes this tensor as `input`, overwrites it, and returns it. `log(exp(input) + exp(other))`, without overflow.
---```lua
---print(wick.tensor { 1, 2, 3 }:logaddexp_(2))
-----> tensor([2.3133, 2.6931, 3.3133], shape=[3], dtype=float32)
---```
---@param other wick.Tensor|number|boolean|wick.Tensor.logaddexp_.Options
---@return wick.Tensor
function M:logaddexp_(other) end

---@class wick.Tensor.xlogy.Options
---@field other? wick.Tensor|number|boolean

---`input * log(other)`, but 0 where `input` is 0.
---```lua
---print(wick.tensor { 1, 2, 3 }:xlogy(2))
-----> tensor([0.6931, 1.3863, 2.0794], shape=[3], dtype=float32)
---```
---@param other wick.Tensor|number|boolean|wick.Tensor.xlogy.Options
---@return wick.Tensor
function M:xlogy(other) end

---@class wick.Tensor.xlogy_.Options
---@field other? wick.Tensor|number|boolean

---`xlogy` in place: takes this tensor as `input`, overwrites it, and returns it. `input * log(other)`, but 0 where `input` is 0.
---```lua
---print(wick.tensor { 1, 2, 3 }:xlogy_(2))
-----> tensor([0.6931, 1.3863, 2.0794], shape=[3], dtype=float32)
---```
---@param other wick.Tensor|number|boolean|wick.Tensor.xlogy_.Options
---@return wick.Tensor
function M:xlogy_(other) end

---@class wick.Tensor.eq.Options
---@field other? wick.Tensor|number|boolean

---True where `input` equals `other`.
---```lua
---print(wick.tensor { 1, 2, 3 }:eq(2))
-----> tensor([false,  true, false], shape=[3], dtype=bool)
---```
---@param other wick.Tensor|number|boolean|wick.Tensor.eq.Options
---@return wick.Tensor
function M:eq(other) end

---@class wick.Tensor.eq_.Options
---@field other? wick.Tensor|number|boolean

---`eq` in place: takes this tensor as `input`, overwrites it, and returns it. True where `input` equals `other`.
---```lua
---print(wick.tensor { 1, 2, 3 }:eq_(2))
-----> tensor([0., 1., 0.], shape=[3], dtype=float32)
---```
---@param other wick.Tensor|number|boolean|wick.Tensor.eq_.Options
---@return wick.Tensor
function M:eq_(other) end

---@class wick.Tensor.ne.Options
---@field other? wick.Tensor|number|boolean

---True where `input` differs from `other`.
---```lua
---print(wick.tensor { 1, 2, 3 }:ne(2))
-----> tensor([ true, false,  true], shape=[3], dtype=bool)
---```
---@param other wick.Tensor|number|boolean|wick.Tensor.ne.Options
---@return wick.Tensor
function M:ne(other) end

---@class wick.Tensor.ne_.Options
---@field other? wick.Tensor|number|boolean

---`ne` in place: takes this tensor as `input`, overwrites it, and returns it. True where `input` differs from `other`.
---```lua
---print(wick.tensor { 1, 2, 3 }:ne_(2))
-----> tensor([1., 0., 1.], shape=[3], dtype=float32)
---```
---@param other wick.Tensor|number|boolean|wick.Tensor.ne_.Options
---@return wick.Tensor
function M:ne_(other) end

---@class wick.Tensor.lt.Options
---@field other? wick.Tensor|number|boolean

---True where `input < other`.
---```lua
---print(wick.tensor { 1, 2, 3 }:lt(2))
-----> tensor([ true, false, false], shape=[3], dtype=bool)
---```
---@param other wick.Tensor|number|boolean|wick.Tensor.lt.Options
---@return wick.Tensor
function M:lt(other) end

---@class wick.Tensor.lt_.Options
---@field other? wick.Tensor|number|boolean

---`lt` in place: takes this tensor as `input`, overwrites it, and returns it. True where `input < other`.
---```lua
---print(wick.tensor { 1, 2, 3 }:lt_(2))
-----> tensor([1., 0., 0.], shape=[3], dtype=float32)
---```
---@param other wick.Tensor|number|boolean|wick.Tensor.lt_.Options
---@return wick.Tensor
function M:lt_(other) end

---@class wick.Tensor.le.Options
---@field other? wick.Tensor|number|boolean

---True where `input <= other`.
---```lua
---print(wick.tensor { 1, 2, 3 }:le(2))
-----> tensor([ true,  true, false], shape=[3], dtype=bool)
---```
---@param other wick.Tensor|number|boolean|wick.Tensor.le.Options
---@return wick.Tensor
function M:le(other) end

---@class wick.Tensor.le_.Options
---@field other? wick.Tensor|number|boolean

---`le` in place: takes this tensor as `input`, overwrites it, and returns it. True where `input <= other`.
---```lua
---print(wick.tensor { 1, 2, 3 }:le_(2))
-----> tensor([1., 1., 0.], shape=[3], dtype=float32)
---```
---@param other wick.Tensor|number|boolean|wick.Tensor.le_.Options
---@return wick.Tensor
function M:le_(other) end

---@class wick.Tensor.gt.Options
---@field other? wick.Tensor|number|boolean

---True where `input > other`.
---```lua
---print(wick.tensor { 1, 2, 3 }:gt(2))
-----> tensor([false, false,  true], shape=[3], dtype=bool)
---```
---@param other wick.Tensor|number|boolean|wick.Tensor.gt.Options
---@return wick.Tensor
function M:gt(other) end

---@class wick.Tensor.gt_.Options
---@field other? wick.Tensor|number|boolean

---`gt` in place: takes this tensor as `input`, overwrites it, and returns it. True where `input > other`.
---```lua
---print(wick.tensor { 1, 2, 3 }:gt_(2))
-----> tensor([0., 0., 1.], shape=[3], dtype=float32)
---```
---@param other wick.Tensor|number|boolean|wick.Tensor.gt_.Options
---@return wick.Tensor
function M:gt_(other) end

---@class wick.Tensor.ge.Options
---@field other? wick.Tensor|number|boolean

---True where `input >= other`.
---```lua
---print(wick.tensor { 1, 2, 3 }:ge(2))
-----> tensor([false,  true,  true], shape=[3], dtype=bool)
---```
---@param other wick.Tensor|number|boolean|wick.Tensor.ge.Options
---@return wick.Tensor
function M:ge(other) end

---@class wick.Tensor.ge_.Options
---@field other? wick.Tensor|number|boolean

---`ge` in place: takes this tensor as `input`, overwrites it, and returns it. True where `input >= other`.
---```lua
---print(wick.tensor { 1, 2, 3 }:ge_(2))
-----> tensor([0., 1., 1.], shape=[3], dtype=float32)
---```
---@param other wick.Tensor|number|boolean|wick.Tensor.ge_.Options
---@return wick.Tensor
function M:ge_(other) end

---@class wick.Tensor.logical_and.Options
---@field other? wick.Tensor|number|boolean

---True where both `input` and `other` are true or nonzero.
---```lua
---print(wick.tensor { 0, 1, 1 }:logical_and(wick.tensor { 0, 0, 1 }))
-----> tensor([false, false,  true], shape=[3], dtype=bool)
---```
---@param other wick.Tensor|number|boolean|wick.Tensor.logical_and.Options
---@return wick.Tensor
function M:logical_and(other) end

---@class wick.Tensor.logical_and_.Options
---@field other? wick.Tensor|number|boolean

---`logical_and` in place: takes this tensor as `input`, overwrites it, and returns it. True where both `input` and `other` are true or nonzero.
---```lua
---print(wick.tensor { 0, 1, 1 }:logical_and_(wick.tensor { 0, 0, 1 }))
-----> tensor([0., 0., 1.], shape=[3], dtype=float32)
---```
---@param other wick.Tensor|number|boolean|wick.Tensor.logical_and_.Options
---@return wick.Tensor
function M:logical_and_(other) end

---@class wick.Tensor.logical_or.Options
---@field other? wick.Tensor|number|boolean

---True where `input` or `other` is true or nonzero.
---```lua
---print(wick.tensor { 0, 1, 1 }:logical_or(wick.tensor { 0, 0, 1 }))
-----> tensor([false,  true,  true], shape=[3], dtype=bool)
---```
---@param other wick.Tensor|number|boolean|wick.Tensor.logical_or.Options
---@return wick.Tensor
function M:logical_or(other) end

---@class wick.Tensor.logical_or_.Options
---@field other? wick.Tensor|number|boolean

---`logical_or` in place: takes this tensor as `input`, overwrites it, and returns it. True where `input` or `other` is true or nonzero.
---```lua
---print(wick.tensor { 0, 1, 1 }:logical_or_(wick.tensor { 0, 0, 1 }))
-----> tensor([0., 1., 1.], shape=[3], dtype=float32)
---```
---@param other wick.Tensor|number|boolean|wick.Tensor.logical_or_.Options
---@return wick.Tensor
function M:logical_or_(other) end

---@class wick.Tensor.logical_xor.Options
---@field other? wick.Tensor|number|boolean

---True where just one of `input` and `other` is true or nonzero.
---```lua
---print(wick.tensor { 0, 1, 1 }:logical_xor(wick.tensor { 0, 0, 1 }))
-----> tensor([false,  true, false], shape=[3], dtype=bool)
---```
---@param other wick.Tensor|number|boolean|wick.Tensor.logical_xor.Options
---@return wick.Tensor
function M:logical_xor(other) end

---@class wick.Tensor.logical_xor_.Options
---@field other? wick.Tensor|number|boolean

---`logical_xor` in place: takes this tensor as `input`, overwrites it, and returns it. True where just one of `input` and `other` is true or nonzero.
---```lua
---print(wick.tensor { 0, 1, 1 }:logical_xor_(wick.tensor { 0, 0, 1 }))
-----> tensor([0., 1., 0.], shape=[3], dtype=float32)
---```
---@param other wick.Tensor|number|boolean|wick.Tensor.logical_xor_.Options
---@return wick.Tensor
function M:logical_xor_(other) end

---@class wick.Tensor.bitwise_and.Options
---@field other? wick.Tensor|number|boolean

---`input & other`, for integers or bools.
---```lua
---print(wick.range(1, 3):long():bitwise_and(2))
-----> tensor([0, 2, 2], shape=[3], dtype=int64)
---```
---@param other wick.Tensor|number|boolean|wick.Tensor.bitwise_and.Options
---@return wick.Tensor
function M:bitwise_and(other) end

---@class wick.Tensor.bitwise_and_.Options
---@field other? wick.Tensor|number|boolean

---`bitwise_and` in place: takes this tensor as `input`, overwrites it, and returns it. `input & other`, for integers or bools.
---```lua
---print(wick.range(1, 3):long():bitwise_and_(2))
-----> tensor([0, 2, 2], shape=[3], dtype=int64)
---```
---@param other wick.Tensor|number|boolean|wick.Tensor.bitwise_and_.Options
---@return wick.Tensor
function M:bitwise_and_(other) end

---@class wick.Tensor.bitwise_or.Options
---@field other? wick.Tensor|number|boolean

---`input | other`, for integers or bools.
---```lua
---print(wick.range(1, 3):long():bitwise_or(2))
-----> tensor([3, 2, 3], shape=[3], dtype=int64)
---```
---@param other wick.Tensor|number|boolean|wick.Tensor.bitwise_or.Options
---@return wick.Tensor
function M:bitwise_or(other) end

---@class wick.Tensor.bitwise_or_.Options
---@field other? wick.Tensor|number|boolean

---`bitwise_or` in place: takes this tensor as `input`, overwrites it, and returns it. `input | other`, for integers or bools.
---```lua
---print(wick.range(1, 3):long():bitwise_or_(2))
-----> tensor([3, 2, 3], shape=[3], dtype=int64)
---```
---@param other wick.Tensor|number|boolean|wick.Tensor.bitwise_or_.Options
---@return wick.Tensor
function M:bitwise_or_(other) end

---@class wick.Tensor.bitwise_xor.Options
---@field other? wick.Tensor|number|boolean

---`input ~ other`: the exclusive or of integers or bools.
---```lua
---print(wick.range(1, 3):long():bitwise_xor(2))
-----> tensor([3, 0, 1], shape=[3], dtype=int64)
---```
---@param other wick.Tensor|number|boolean|wick.Tensor.bitwise_xor.Options
---@return wick.Tensor
function M:bitwise_xor(other) end

---@class wick.Tensor.bitwise_xor_.Options
---@field other? wick.Tensor|number|boolean

---`bitwise_xor` in place: takes this tensor as `input`, overwrites it, and returns it. `input ~ other`: the exclusive or of integers or bools.
---```lua
---print(wick.range(1, 3):long():bitwise_xor_(2))
-----> tensor([3, 0, 1], shape=[3], dtype=int64)
---```
---@param other wick.Tensor|number|boolean|wick.Tensor.bitwise_xor_.Options
---@return wick.Tensor
function M:bitwise_xor_(other) end

---@class wick.Tensor.bitwise_left_shift.Options
---@field other? wick.Tensor|number|boolean

---`input << other`, for integers.
---```lua
---print(wick.range(1, 3):long():bitwise_left_shift(2))
-----> tensor([ 4,  8, 12], shape=[3], dtype=int64)
---```
---@param other wick.Tensor|number|boolean|wick.Tensor.bitwise_left_shift.Options
---@return wick.Tensor
function M:bitwise_left_shift(other) end

---@class wick.Tensor.bitwise_left_shift_.Options
---@field other? wick.Tensor|number|boolean

---`bitwise_left_shift` in place: takes this tensor as `input`, overwrites it, and returns it. `input << other`, for integers.
---```lua
---print(wick.range(1, 3):long():bitwise_left_shift_(2))
-----> tensor([ 4,  8, 12], shape=[3], dtype=int64)
---```
---@param other wick.Tensor|number|boolean|wick.Tensor.bitwise_left_shift_.Options
---@return wick.Tensor
function M:bitwise_left_shift_(other) end

---@class wick.Tensor.bitwise_right_shift.Options
---@field other? wick.Tensor|number|boolean

---`input >> other`, for integers. Unlike Lua's, it keeps the sign.
---```lua
---print(wick.tensor { -8, 8 }:long():bitwise_right_shift(2))
-----> tensor([-2,  2], shape=[2], dtype=int64)
---```
---@param other wick.Tensor|number|boolean|wick.Tensor.bitwise_right_shift.Options
---@return wick.Tensor
function M:bitwise_right_shift(other) end

---@class wick.Tensor.bitwise_right_shift_.Options
---@field other? wick.Tensor|number|boolean

---`bitwise_right_shift` in place: takes this tensor as `input`, overwrites it, and returns it. `input >> other`, for integers. Unlike Lua's, it keeps the sign.
---```lua
---print(wick.tensor { -8, 8 }:long():bitwise_right_shift_(2))
-----> tensor([-2,  2], shape=[2], dtype=int64)
---```
---@param other wick.Tensor|number|boolean|wick.Tensor.bitwise_right_shift_.Options
---@return wick.Tensor
function M:bitwise_right_shift_(other) end

---The value of this tensor in a graph of placeholders, given `feeds` as for `wick.eval`.
---```lua
---local x = wick.placeholder({ -1 }, { name = "x" })
---print((x * 2):eval { x = { 1, 2, 3 } })
-----> tensor([2., 4., 6.], shape=[3], dtype=float32)
---```
---@param feeds? table
---@return wick.Tensor
function M:eval(feeds) end

---As `grad_hook`, but gives a handle that removes the `hook`.
---```lua
---local x = wick.ones(2):requires_grad_()
---local handle = x:register_hook(wick.neg)
---x:sum():backward()
---handle:remove()
---print(x.grad)
-----> tensor([-1., -1.], shape=[2], dtype=float32)
---```
---@param hook function|table
---@return wick.HookHandle
function M:register_hook(hook) end

---Has each backward pass call `hook` with the gradient of this tensor, and returns the tensor. A tensor that the hook returns replaces the gradient.
---```lua
---local x = wick.tensor({ 1, 5 }, { requires_grad = true })
---x:grad_hook(function(grad)
---  return grad:clamp(-3, 3)
---end):square():sum():backward()
---print(x.grad)
-----> tensor([2., 3.], shape=[2], dtype=float32)
---```
---@param hook function|table
---@return wick.Tensor
function M:grad_hook(hook) end

---Prints `prefix` and then the values, the shape, the strides and the layout, and returns the tensor. Like every hook, it works in compiled functions and graphs, where `print` does not.
---```lua
---local total = wick.tensor { 1, 2 }:show("before the sum"):sum()
-----> before the sum
-----> tensor([1., 2.], shape=[2], dtype=float32)
-----> strides=[1], layout=contiguous (row-major)
---```
---@param prefix? any
---@return wick.Tensor
function M:show(prefix) end

---Prints `prefix` on a line of its own and then the shape, and returns the tensor.
---```lua
---local flat = wick.zeros(8, 3, 4):flatten(2):show_shape "flat:"
-----> flat:
-----> [8, 12]
---```
---@param prefix? any
---@return wick.Tensor
function M:show_shape(prefix) end

---Prints `label` alone, to show that the program got here, and returns the tensor. For the values, use `show`.
---```lua
---local total = wick.ones(2):print("summing"):sum()
-----> summing
---```
---@param label any
---@return wick.Tensor
function M:print(label) end

---Calls `hook` with a copy of the values, and returns the tensor. In a compiled function or a graph, it does so in each run. The hook may be an object with a `call` method.
---```lua
---local f = wick.compile(function(x)
---  return x:exp():hook(print):sum()
---end)
---local total = f(wick.zeros(2))
-----> tensor([1., 1.], shape=[2], dtype=float32)
---```
---@param hook function|table
---@return wick.Tensor
function M:hook(hook) end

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
---@param names? wick.nn.Module|table<string, wick.Tensor>
---@return string
function M:to_dot(names) end

---Releases this tensor now, as the end of a `<close>` variable's block does; to use it later is an error. The collector does that by itself, so it only lowers a peak.
---```lua
---local large = wick.zeros(1000, 1000)
---large:free()
---print(large)
-----> tensor (freed)
---```
function M:free() end
