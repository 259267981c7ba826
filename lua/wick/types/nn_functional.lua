---@meta _
-- Written by `make reference`, from the rows of C functions and the comments with @help.
-- luacheck: ignore
-- stylua: ignore start

---@class wick.nn.functional
local M

---@class wick.nn.functional.softmax.Options
---@field dim? integer
---@field dtype? wick.DType

---Turns scores into probabilities: `exp(input)`, scaled to sum to 1 along `dim`.
---```lua
---print(wick.tensor { 1, 2, 3 }:softmax(1))
-----> tensor([0.0900, 0.2447, 0.6652], shape=[3], dtype=float32)
---```
---@param input wick.Tensor
---@param dim integer|wick.nn.functional.softmax.Options
---@param options? wick.nn.functional.softmax.Options
---@return wick.Tensor
function M.softmax(input, dim, options) end

---@class wick.nn.functional.log_softmax.Options
---@field dim? integer
---@field dtype? wick.DType

---The logarithm of `softmax` along `dim`, without underflow.
---```lua
---print(wick.tensor { 1, 2, 3 }:log_softmax(1))
-----> tensor([-2.4076, -1.4076, -0.4076], shape=[3], dtype=float32)
---```
---@param input wick.Tensor
---@param dim integer|wick.nn.functional.log_softmax.Options
---@param options? wick.nn.functional.log_softmax.Options
---@return wick.Tensor
function M.log_softmax(input, dim, options) end

---@class wick.nn.functional.gelu.Options
---@field approximate? "none"|"tanh" # By default `"none"`.

---Each element of `input` times the share of the normal distribution below it: a smooth `relu`. `approximate = "tanh"` gives the variant that GPT-2 uses.
---```lua
---local F = wick.nn.functional
---print(F.gelu(wick.tensor { -1, 0, 2 }))
-----> tensor([-0.1587,  0.0000,  1.9545], shape=[3], dtype=float32)
---```
---@param input wick.Tensor
---@param options? wick.nn.functional.gelu.Options
---@return wick.Tensor
function M.gelu(input, options) end

---`input * sigmoid(input)`, also known as swish.
---```lua
---local F = wick.nn.functional
---print(F.silu(wick.tensor { -1, 0, 2 }))
-----> tensor([-0.2689,  0.0000,  1.7616], shape=[3], dtype=float32)
---```
---@param input wick.Tensor
---@return wick.Tensor
function M.silu(input) end

---`input`, held between 0 and 6.
---```lua
---local F = wick.nn.functional
---print(F.relu6(wick.tensor { -1, 3, 8 }))
-----> tensor([0., 3., 6.], shape=[3], dtype=float32)
---```
---@param input wick.Tensor
---@return wick.Tensor
function M.relu6(input) end

---@class wick.nn.functional.leaky_relu.Options
---@field negative_slope? number # By default `0.01`.

---`input` where it is positive, and `negative_slope * input` elsewhere.
---```lua
---local F = wick.nn.functional
---print(F.leaky_relu(wick.tensor { -1, 0, 2 }, 0.1))
-----> tensor([-0.1000,  0.0000,  2.0000], shape=[3], dtype=float32)
---```
---@param input wick.Tensor
---@param negative_slope? number|wick.nn.functional.leaky_relu.Options # By default `0.01`.
---@return wick.Tensor
function M.leaky_relu(input, negative_slope) end

---@class wick.nn.functional.elu.Options
---@field alpha? number # By default `1`.

---`input` where it is positive, and `alpha * (exp(input) - 1)` elsewhere.
---```lua
---local F = wick.nn.functional
---print(F.elu(wick.tensor { -1, 0, 2 }))
-----> tensor([-0.6321,  0.0000,  2.0000], shape=[3], dtype=float32)
---```
---@param input wick.Tensor
---@param alpha? number|wick.nn.functional.elu.Options # By default `1`.
---@return wick.Tensor
function M.elu(input, alpha) end

---`elu`, scaled so that a deep network keeps a mean of 0 and a variance of 1.
---```lua
---local F = wick.nn.functional
---print(F.selu(wick.tensor { -1, 0, 2 }))
-----> tensor([-1.1113,  0.0000,  2.1014], shape=[3], dtype=float32)
---```
---@param input wick.Tensor
---@return wick.Tensor
function M.selu(input) end

---@class wick.nn.functional.softplus.Options
---@field beta? number # By default `1`.
---@field threshold? number # By default `20`.

---`log(1 + exp(beta * input)) / beta`: a smooth `relu` that is always positive. Where `beta * input` is above `threshold`, it gives `input` itself.
---```lua
---local F = wick.nn.functional
---print(F.softplus(wick.tensor { -1, 0, 2 }))
-----> tensor([0.3133, 0.6931, 2.1269], shape=[3], dtype=float32)
---```
---@param input wick.Tensor
---@param beta? number|wick.nn.functional.softplus.Options # By default `1`.
---@param threshold? number|wick.nn.functional.softplus.Options # By default `20`.
---@return wick.Tensor
function M.softplus(input, beta, threshold) end

---`input * tanh(softplus(input))`.
---```lua
---local F = wick.nn.functional
---print(F.mish(wick.tensor { -1, 0, 2 }))
-----> tensor([-0.3034,  0.0000,  1.9440], shape=[3], dtype=float32)
---```
---@param input wick.Tensor
---@return wick.Tensor
function M.mish(input) end

---`input / (1 + abs(input))`, which lies between -1 and 1.
---```lua
---local F = wick.nn.functional
---print(F.softsign(wick.tensor { -1, 0, 3 }))
-----> tensor([-0.5000,  0.0000,  0.7500], shape=[3], dtype=float32)
---```
---@param input wick.Tensor
---@return wick.Tensor
function M.softsign(input) end

---`log(sigmoid(input))`, without underflow.
---```lua
---local F = wick.nn.functional
---print(F.logsigmoid(wick.tensor { -200, 0, 2 }))
-----> tensor([-200.0000,   -0.6931,   -0.1269], shape=[3], dtype=float32)
---```
---@param input wick.Tensor
---@return wick.Tensor
function M.logsigmoid(input) end

---`input * relu6(input + 3) / 6`: a cheap likeness of `silu`.
---```lua
---local F = wick.nn.functional
---print(F.hardswish(wick.tensor { -1, 0, 4 }))
-----> tensor([-0.3333,  0.0000,  4.0000], shape=[3], dtype=float32)
---```
---@param input wick.Tensor
---@return wick.Tensor
function M.hardswish(input) end

---@class wick.nn.functional.glu.Options
---@field dim? integer # By default `-1`.

---Halves `input` along `dim`, and gives the first half times the sigmoid of the second.
---```lua
---local F = wick.nn.functional
---print(F.glu(wick.tensor { 4, 6, 0, 0 }))
-----> tensor([2., 3.], shape=[2], dtype=float32)
---```
---@param input wick.Tensor
---@param dim? integer|wick.nn.functional.glu.Options # By default `-1`.
---@return wick.Tensor
function M.glu(input, dim) end

---@class wick.nn.functional.linear.Options
---@field weight? wick.Tensor
---@field bias? wick.Tensor

---`input:matmul(weight.T) + bias`, where `weight` is `[out_features, in_features]`.
---```lua
---local F = wick.nn.functional
---print(F.linear(wick.ones(3), wick.ones(2, 3), wick.tensor { 10, 20 }))
-----> tensor([13., 23.], shape=[2], dtype=float32)
---```
---@param input wick.Tensor
---@param weight wick.Tensor|wick.nn.functional.linear.Options
---@param bias? wick.Tensor|wick.nn.functional.linear.Options
---@return wick.Tensor
function M.linear(input, weight, bias) end

---@class wick.nn.functional.dropout.Options
---@field p? number # By default `0.5`.
---@field training? boolean # By default `true`.

---Zeroes each element of `input` with probability `p`, and scales the rest by `1 / (1 - p)`. With `training` false it changes nothing.
---```lua
---local F = wick.nn.functional
---print(F.dropout(wick.ones(6), 0.5))
-----> tensor([2., 2., 0., 0., 0., 2.], shape=[6], dtype=float32)
---```
---@param input wick.Tensor
---@param p? number|wick.nn.functional.dropout.Options # By default `0.5`.
---@param training? boolean|wick.nn.functional.dropout.Options # By default `true`.
---@return wick.Tensor
function M.dropout(input, p, training) end

---@class wick.nn.functional.embedding.Options
---@field weight? wick.Tensor
---@field padding_idx? integer

---The row of `weight` for each id in `input`; ids count from 1. The row `padding_idx` gets no gradient.
---```lua
---local F = wick.nn.functional
---print(F.embedding({ 3, 1 }, wick.range(1, 6):reshape(3, 2)))
-----> tensor([[5., 6.],
----->         [1., 2.]], shape=[2, 2], dtype=float32)
---```
---@param input wick.Tensor|integer|table
---@param weight wick.Tensor|wick.nn.functional.embedding.Options
---@param padding_idx? integer|wick.nn.functional.embedding.Options
---@return wick.Tensor
function M.embedding(input, weight, padding_idx) end

---@class wick.nn.functional.one_hot.Options
---@field num_classes? integer # By default `-1`.

---For each label in `input`, a row of `num_classes` zeros with a 1 at that position. By default there are as many classes as the largest label.
---```lua
---local F = wick.nn.functional
---print(F.one_hot({ 1, 3 }, 4))
-----> tensor([[1, 0, 0, 0],
----->         [0, 0, 1, 0]], shape=[2, 4], dtype=int64)
---```
---@param input wick.Tensor|integer|table
---@param num_classes? integer|wick.nn.functional.one_hot.Options # By default `-1`.
---@return wick.Tensor
function M.one_hot(input, num_classes) end

---@class wick.nn.functional.pad.Options
---@field pad? integer|integer[]
---@field mode? "constant"|"reflect"|"replicate"|"circular" # By default `"constant"`.
---@field value? number|boolean # By default `0`.

---Adds margins to `input`. `pad` lists the amounts before and after the last dimension, then the one before that, and so on. They hold `value`, or by `mode` come from the tensor itself.
---```lua
---local F = wick.nn.functional
---print(F.pad(wick.tensor { 1, 2, 3 }, { 2, 1 }))
-----> tensor([0., 0., 1., 2., 3., 0.], shape=[6], dtype=float32)
---```
---@param input wick.Tensor
---@param pad integer|integer[]|wick.nn.functional.pad.Options
---@param mode? "constant"|"reflect"|"replicate"|"circular"|wick.nn.functional.pad.Options # By default `"constant"`.
---@param value? number|boolean|wick.nn.functional.pad.Options # By default `0`.
---@return wick.Tensor
function M.pad(input, pad, mode, value) end

---@class wick.nn.functional.scaled_dot_product_attention.Options
---@field key? wick.Tensor
---@field value? wick.Tensor
---@field attn_mask? wick.Tensor
---@field dropout_p? number # By default `0`.
---@field is_causal? boolean|"upper_left"|"lower_right"
---@field scale? number
---@field enable_gqa? boolean # By default `false`.

---`softmax(query:matmul(key.mT) * scale + attn_mask):matmul(value)`, on tensors of shape `[..., length, width]`. `scale` is by default `1 / sqrt(width)`. In a bool mask, true lets a query see a key. `is_causal` hides later keys; with unequal lengths it says how they align. `dropout_p` drops weights, and `enable_gqa` lets several heads of queries share one of keys.
---```lua
---local F = wick.nn.functional
---local x, values = wick.zeros(3, 4), wick.tensor { { 2 }, { 4 }, { 8 } }
---print(F.scaled_dot_product_attention(x, x, values, { is_causal = true }))
-----> tensor([[2.0000],
----->         [3.0000],
----->         [4.6667]], shape=[3, 1], dtype=float32)
---```
---@param query wick.Tensor
---@param key wick.Tensor
---@param value wick.Tensor|wick.nn.functional.scaled_dot_product_attention.Options
---@param attn_mask? wick.Tensor|wick.nn.functional.scaled_dot_product_attention.Options
---@param dropout_p? number|wick.nn.functional.scaled_dot_product_attention.Options # By default `0`.
---@param is_causal? boolean|"upper_left"|"lower_right"|wick.nn.functional.scaled_dot_product_attention.Options
---@param scale? number|wick.nn.functional.scaled_dot_product_attention.Options
---@param enable_gqa? boolean|wick.nn.functional.scaled_dot_product_attention.Options # By default `false`.
---@return wick.Tensor
---@overload fun(query: wick.Tensor, options: wick.nn.functional.scaled_dot_product_attention.Options): wick.Tensor
function M.scaled_dot_product_attention(query, key, value, attn_mask, dropout_p, is_causal, scale, enable_gqa) end

---@class wick.nn.functional.mse_loss.Options
---@field target? wick.Tensor
---@field reduction? "mean"|"sum"|"none" # By default `"mean"`.

---The mean of `(input - target) ^ 2`, the usual loss of a regression. The shapes must be equal. `reduction` gives the sum instead, or each term.
---```lua
---local F = wick.nn.functional
---print(F.mse_loss(wick.tensor { 1, 2 }, wick.tensor { 1, 5 }))
-----> tensor(4.5000, shape=[], dtype=float32)
---```
---@param input wick.Tensor
---@param target wick.Tensor|wick.nn.functional.mse_loss.Options
---@param options? wick.nn.functional.mse_loss.Options
---@return wick.Tensor
function M.mse_loss(input, target, options) end

---@class wick.nn.functional.l1_loss.Options
---@field target? wick.Tensor
---@field reduction? "mean"|"sum"|"none" # By default `"mean"`.

---The mean of `abs(input - target)`. The shapes must be equal. `reduction` gives the sum instead, or each term.
---```lua
---local F = wick.nn.functional
---print(F.l1_loss(wick.tensor { 1, 2 }, wick.tensor { 1, 5 }))
-----> tensor(1.5000, shape=[], dtype=float32)
---```
---@param input wick.Tensor
---@param target wick.Tensor|wick.nn.functional.l1_loss.Options
---@param options? wick.nn.functional.l1_loss.Options
---@return wick.Tensor
function M.l1_loss(input, target, options) end

---@class wick.nn.functional.huber_loss.Options
---@field target? wick.Tensor
---@field reduction? "mean"|"sum"|"none" # By default `"mean"`.
---@field delta? number # By default `1`.

---Half the square of `input - target` where that is within `delta`, and a straight line beyond, so outliers weigh less. `reduction` combines the terms.
---```lua
---local F = wick.nn.functional
---print(F.huber_loss(wick.tensor { 0.5, 10 }, wick.zeros(2), { reduction = "none" }))
-----> tensor([0.1250, 9.5000], shape=[2], dtype=float32)
---```
---@param input wick.Tensor
---@param target wick.Tensor|wick.nn.functional.huber_loss.Options
---@param options? wick.nn.functional.huber_loss.Options
---@return wick.Tensor
function M.huber_loss(input, target, options) end

---@class wick.nn.functional.smooth_l1_loss.Options
---@field target? wick.Tensor
---@field reduction? "mean"|"sum"|"none" # By default `"mean"`.
---@field beta? number # By default `1`.

---`huber_loss` with `beta` as its delta, divided by `beta`: the absolute error, rounded off near 0.
---```lua
---local F = wick.nn.functional
---print(F.smooth_l1_loss(wick.tensor { 1, 10 }, wick.zeros(2), { beta = 2, reduction = "none" }))
-----> tensor([0.2500, 9.0000], shape=[2], dtype=float32)
---```
---@param input wick.Tensor
---@param target wick.Tensor|wick.nn.functional.smooth_l1_loss.Options
---@param options? wick.nn.functional.smooth_l1_loss.Options
---@return wick.Tensor
function M.smooth_l1_loss(input, target, options) end

---@class wick.nn.functional.kl_div.Options
---@field target? wick.Tensor
---@field reduction? "mean"|"sum"|"none"|"batchmean" # By default `"mean"`.
---@field log_target? boolean # By default `false`.

---The Kullback-Leibler divergence `target * (log(target) - input)`, where `input` holds log-probabilities, and with `log_target` so does `target`. The `reduction` `"batchmean"` gives the mean divergence of the rows.
---```lua
---local F = wick.nn.functional
---local guess, truth = wick.tensor { { 0.5, 0.5 } }, wick.tensor { { 0.9, 0.1 } }
---print(F.kl_div(guess:log(), truth, { reduction = "batchmean" }))
-----> tensor(0.3681, shape=[], dtype=float32)
---```
---@param input wick.Tensor
---@param target wick.Tensor|wick.nn.functional.kl_div.Options
---@param options? wick.nn.functional.kl_div.Options
---@return wick.Tensor
function M.kl_div(input, target, options) end

---@class wick.nn.functional.binary_cross_entropy.Options
---@field target? wick.Tensor
---@field weight? wick.Tensor
---@field reduction? "mean"|"sum"|"none" # By default `"mean"`.

---The loss of a choice between yes and no: `input` holds probabilities of yes, and `target` 1 or 0. `weight` scales the terms, and `reduction` combines them.
---```lua
---local F = wick.nn.functional
---print(F.binary_cross_entropy(wick.tensor { 0.9, 0.2 }, wick.tensor { 1, 0 }))
-----> tensor(0.1643, shape=[], dtype=float32)
---```
---@param input wick.Tensor
---@param target wick.Tensor|wick.nn.functional.binary_cross_entropy.Options
---@param weight? wick.Tensor|wick.nn.functional.binary_cross_entropy.Options
---@param options? wick.nn.functional.binary_cross_entropy.Options
---@return wick.Tensor
function M.binary_cross_entropy(input, target, weight, options) end

---@class wick.nn.functional.binary_cross_entropy_with_logits.Options
---@field target? wick.Tensor
---@field weight? wick.Tensor
---@field reduction? "mean"|"sum"|"none" # By default `"mean"`.
---@field pos_weight? wick.Tensor

---`binary_cross_entropy` of `sigmoid(input)`, in one stable step. `pos_weight` scales the terms whose `target` is yes.
---```lua
---local F = wick.nn.functional
---print(F.binary_cross_entropy_with_logits(wick.tensor { 2, -1 }, wick.tensor { 1, 0 }))
-----> tensor(0.2201, shape=[], dtype=float32)
---```
---@param input wick.Tensor
---@param target wick.Tensor|wick.nn.functional.binary_cross_entropy_with_logits.Options
---@param weight? wick.Tensor|wick.nn.functional.binary_cross_entropy_with_logits.Options
---@param options? wick.nn.functional.binary_cross_entropy_with_logits.Options
---@return wick.Tensor
function M.binary_cross_entropy_with_logits(input, target, weight, options) end

---@class wick.nn.functional.nll_loss.Options
---@field target? wick.Tensor|integer|table
---@field weight? wick.Tensor
---@field ignore_index? integer
---@field reduction? "mean"|"sum"|"none" # By default `"mean"`.

---Minus the log-probability that `input` gives to each label in `target`: `cross_entropy` without its `log_softmax`.
---```lua
---local F = wick.nn.functional
---print(F.nll_loss(wick.tensor { { 0.2, 0.8 } }:log(), { 2 }))
-----> tensor(0.2231, shape=[], dtype=float32)
---```
---@param input wick.Tensor
---@param target wick.Tensor|integer|table|wick.nn.functional.nll_loss.Options
---@param weight? wick.Tensor|wick.nn.functional.nll_loss.Options
---@param options? wick.nn.functional.nll_loss.Options
---@return wick.Tensor
function M.nll_loss(input, target, weight, options) end

---@class wick.nn.functional.cross_entropy.Options
---@field target? wick.Tensor|integer|table
---@field weight? wick.Tensor
---@field ignore_index? integer
---@field reduction? "mean"|"sum"|"none" # By default `"mean"`.
---@field label_smoothing? number

---The usual loss of a classifier. `input` holds raw scores of shape `[batch, classes, ...]`, and `target` holds labels from 1, or probabilities in that same shape. `weight` has a factor for each class, the label `ignore_index` does not count, and `label_smoothing` spreads that share of each label over all classes.
---```lua
---local F = wick.nn.functional
---print(F.cross_entropy(wick.tensor { { 2, 0, 0 }, { 0, 0, 3 } }, { 1, 3 }))
-----> tensor(0.1672, shape=[], dtype=float32)
---```
---@param input wick.Tensor
---@param target wick.Tensor|integer|table|wick.nn.functional.cross_entropy.Options
---@param weight? wick.Tensor|wick.nn.functional.cross_entropy.Options
---@param options? wick.nn.functional.cross_entropy.Options
---@return wick.Tensor
function M.cross_entropy(input, target, weight, options) end

---@class wick.nn.functional.layer_norm.Options
---@field normalized_shape? integer|integer[]
---@field weight? wick.Tensor
---@field bias? wick.Tensor
---@field eps? number # By default `1e-5`.

---Brings `input` to a mean of 0 and a variance of 1 over its last dimensions, whose sizes are `normalized_shape`, then multiplies by `weight` and adds `bias`. `eps` is added to the variance.
---```lua
---local F = wick.nn.functional
---print(F.layer_norm(wick.tensor { 1, 2, 6 }, { 3 }))
-----> tensor([-0.9258, -0.4629,  1.3887], shape=[3], dtype=float32)
---```
---@param input wick.Tensor
---@param normalized_shape integer|integer[]|wick.nn.functional.layer_norm.Options
---@param weight? wick.Tensor|wick.nn.functional.layer_norm.Options
---@param bias? wick.Tensor|wick.nn.functional.layer_norm.Options
---@param eps? number|wick.nn.functional.layer_norm.Options # By default `1e-5`.
---@return wick.Tensor
function M.layer_norm(input, normalized_shape, weight, bias, eps) end

---@class wick.nn.functional.rms_norm.Options
---@field normalized_shape? integer|integer[]
---@field weight? wick.Tensor
---@field eps? number

---Divides `input` by its root mean square over the last dimensions, whose sizes are `normalized_shape`, then multiplies by `weight`. `eps` is added under the root, and is by default the precision of the dtype.
---```lua
---local F = wick.nn.functional
---print(F.rms_norm(wick.tensor { 1, 2, 6 }, { 3 }))
-----> tensor([0.2705, 0.5410, 1.6230], shape=[3], dtype=float32)
---```
---@param input wick.Tensor
---@param normalized_shape integer|integer[]|wick.nn.functional.rms_norm.Options
---@param weight? wick.Tensor|wick.nn.functional.rms_norm.Options
---@param eps? number|wick.nn.functional.rms_norm.Options
---@return wick.Tensor
function M.rms_norm(input, normalized_shape, weight, eps) end

---@class wick.nn.functional.group_norm.Options
---@field num_groups? integer
---@field weight? wick.Tensor
---@field bias? wick.Tensor
---@field eps? number # By default `1e-5`.

---Splits the channels of `input`, `[batch, channels, ...]`, into `num_groups`, and brings each group of each sample to a mean of 0 and a variance of 1. `weight` and `bias` have an element for each channel.
---```lua
---local F = wick.nn.functional
---print(F.group_norm(wick.tensor { { 1, 2, 6, 10, 20, 60 } }, 2))
-----> tensor([[-0.9258, -0.4629,  1.3887, -0.9258, -0.4629,  1.3887]],
----->        shape=[1, 6], dtype=float32)
---```
---@param input wick.Tensor
---@param num_groups integer|wick.nn.functional.group_norm.Options
---@param weight? wick.Tensor|wick.nn.functional.group_norm.Options
---@param bias? wick.Tensor|wick.nn.functional.group_norm.Options
---@param eps? number|wick.nn.functional.group_norm.Options # By default `1e-5`.
---@return wick.Tensor
function M.group_norm(input, num_groups, weight, bias, eps) end

---@class wick.nn.functional.batch_norm.Options
---@field running_mean? wick.Tensor
---@field running_var? wick.Tensor
---@field weight? wick.Tensor
---@field bias? wick.Tensor
---@field training? boolean # By default `false`.
---@field momentum? wick.Tensor|number|boolean # By default `0.1`.
---@field eps? number # By default `1e-5`.

---Standardizes each channel of `input`, `[batch, channels, ...]`, by `running_mean` and `running_var`, then multiplies by `weight` and adds `bias`. With `training` it uses the statistics of the batch, and moves the running ones toward them by `momentum`, in place.
---```lua
---local F = wick.nn.functional
---print(F.batch_norm(wick.tensor { { 1 }, { 2 }, { 6 } }, { training = true }))
-----> tensor([[-0.9258],
----->         [-0.4629],
----->         [ 1.3887]], shape=[3, 1], dtype=float32)
---```
---@param input wick.Tensor
---@param running_mean? wick.Tensor|wick.nn.functional.batch_norm.Options
---@param running_var? wick.Tensor|wick.nn.functional.batch_norm.Options
---@param weight? wick.Tensor|wick.nn.functional.batch_norm.Options
---@param bias? wick.Tensor|wick.nn.functional.batch_norm.Options
---@param training? boolean|wick.nn.functional.batch_norm.Options # By default `false`.
---@param momentum? wick.Tensor|number|boolean|wick.nn.functional.batch_norm.Options # By default `0.1`.
---@param eps? number|wick.nn.functional.batch_norm.Options # By default `1e-5`.
---@return wick.Tensor
function M.batch_norm(input, running_mean, running_var, weight, bias, training, momentum, eps) end

---@class wick.nn.functional.normalize.Options
---@field p? number # By default `2`.
---@field dim? integer|integer[] # By default `2`.
---@field eps? number # By default `1e-12`.

---Divides the vectors along `dim` by their norms of order `p`, or by `eps` if that is more.
---```lua
---local F = wick.nn.functional
---print(F.normalize(wick.tensor { { 3, 4 }, { 0, 2 } }))
-----> tensor([[0.6000, 0.8000],
----->         [0.0000, 1.0000]], shape=[2, 2], dtype=float32)
---```
---@param input wick.Tensor
---@param p? number|wick.nn.functional.normalize.Options # By default `2`.
---@param dim? integer|integer[]|wick.nn.functional.normalize.Options # By default `2`.
---@param eps? number|wick.nn.functional.normalize.Options # By default `1e-12`.
---@return wick.Tensor
function M.normalize(input, p, dim, eps) end

---@class wick.nn.functional.cosine_similarity.Options
---@field x2? wick.Tensor
---@field dim? integer # By default `2`.
---@field eps? number # By default `1e-8`.

---The cosine of the angle between the vectors of `x1` and `x2` along `dim`. A norm counts as at least `eps`.
---```lua
---local F = wick.nn.functional
---print(F.cosine_similarity(wick.tensor { { 1, 0 } }, wick.tensor { { 1, 1 } }))
-----> tensor([0.7071], shape=[1], dtype=float32)
---```
---@param x1 wick.Tensor
---@param x2 wick.Tensor|wick.nn.functional.cosine_similarity.Options
---@param dim? integer|wick.nn.functional.cosine_similarity.Options # By default `2`.
---@param eps? number|wick.nn.functional.cosine_similarity.Options # By default `1e-8`.
---@return wick.Tensor
function M.cosine_similarity(x1, x2, dim, eps) end

---@class wick.nn.functional.conv1d.Options
---@field weight? wick.Tensor
---@field bias? wick.Tensor
---@field stride? integer|integer[] # By default `1`.
---@field padding? integer|integer[]|"same"|"valid"
---@field dilation? integer|integer[] # By default `1`.
---@field groups? integer # By default `1`.

---Slides the filters in `weight`, `[out_channels, in_channels / groups, size]`, along the signals in `input`, `[batch, in_channels, length]`, and adds `bias`. They move by `stride`, over `padding` zeros at each end, with their taps `dilation` apart.
---```lua
---local F = wick.nn.functional
---print(F.conv1d(wick.tensor { { { 1, 4, 9, 16 } } }, wick.tensor { { { -1, 1 } } }))
-----> tensor([[[3., 5., 7.]]], shape=[1, 1, 3], dtype=float32)
---```
---@param input wick.Tensor
---@param weight wick.Tensor|wick.nn.functional.conv1d.Options
---@param bias? wick.Tensor|wick.nn.functional.conv1d.Options
---@param stride? integer|integer[]|wick.nn.functional.conv1d.Options # By default `1`.
---@param padding? integer|integer[]|"same"|"valid"|wick.nn.functional.conv1d.Options
---@param dilation? integer|integer[]|wick.nn.functional.conv1d.Options # By default `1`.
---@param groups? integer|wick.nn.functional.conv1d.Options # By default `1`.
---@return wick.Tensor
function M.conv1d(input, weight, bias, stride, padding, dilation, groups) end

---@class wick.nn.functional.conv2d.Options
---@field weight? wick.Tensor
---@field bias? wick.Tensor
---@field stride? integer|integer[] # By default `1`.
---@field padding? integer|integer[]|"same"|"valid"
---@field dilation? integer|integer[] # By default `1`.
---@field groups? integer # By default `1`.

---Slides the filters in `weight`, `[out_channels, in_channels / groups, height, width]`, over the images in `input`, `[batch, in_channels, height, width]`, and adds `bias`. They move by `stride`, over `padding` zeros at each edge, with their taps `dilation` apart.
---```lua
---local F = wick.nn.functional
---print(F.conv2d(wick.ones(1, 1, 3, 3), wick.ones(1, 1, 3, 3), { padding = "same" }))
-----> tensor([[[[4., 6., 4.],
----->           [6., 9., 6.],
----->           [4., 6., 4.]]]], shape=[1, 1, 3, 3], dtype=float32)
---```
---@param input wick.Tensor
---@param weight wick.Tensor|wick.nn.functional.conv2d.Options
---@param bias? wick.Tensor|wick.nn.functional.conv2d.Options
---@param stride? integer|integer[]|wick.nn.functional.conv2d.Options # By default `1`.
---@param padding? integer|integer[]|"same"|"valid"|wick.nn.functional.conv2d.Options
---@param dilation? integer|integer[]|wick.nn.functional.conv2d.Options # By default `1`.
---@param groups? integer|wick.nn.functional.conv2d.Options # By default `1`.
---@return wick.Tensor
function M.conv2d(input, weight, bias, stride, padding, dilation, groups) end

---@class wick.nn.functional.conv_transpose1d.Options
---@field weight? wick.Tensor
---@field bias? wick.Tensor
---@field stride? integer|integer[] # By default `1`.
---@field padding? integer|integer[] # By default `0`.
---@field output_padding? integer|integer[] # By default `0`.
---@field groups? integer # By default `1`.
---@field dilation? integer|integer[] # By default `1`.

---The transpose of `conv1d` with the same arguments, which makes signals `stride` times as long. `weight` is `[in_channels, out_channels / groups, size]`, and `output_padding` lengthens the result at its end.
---```lua
---local F = wick.nn.functional
---print(F.conv_transpose1d(wick.tensor { { { 1, 2 } } }, wick.ones(1, 1, 2), { stride = 2 }))
-----> tensor([[[1., 1., 2., 2.]]], shape=[1, 1, 4], dtype=float32)
---```
---@param input wick.Tensor
---@param weight wick.Tensor|wick.nn.functional.conv_transpose1d.Options
---@param bias? wick.Tensor|wick.nn.functional.conv_transpose1d.Options
---@param stride? integer|integer[]|wick.nn.functional.conv_transpose1d.Options # By default `1`.
---@param padding? integer|integer[]|wick.nn.functional.conv_transpose1d.Options # By default `0`.
---@param output_padding? integer|integer[]|wick.nn.functional.conv_transpose1d.Options # By default `0`.
---@param groups? integer|wick.nn.functional.conv_transpose1d.Options # By default `1`.
---@param dilation? integer|integer[]|wick.nn.functional.conv_transpose1d.Options # By default `1`.
---@return wick.Tensor
function M.conv_transpose1d(input, weight, bias, stride, padding, output_padding, groups, dilation) end

---@class wick.nn.functional.conv_transpose2d.Options
---@field weight? wick.Tensor
---@field bias? wick.Tensor
---@field stride? integer|integer[] # By default `1`.
---@field padding? integer|integer[] # By default `0`.
---@field output_padding? integer|integer[] # By default `0`.
---@field groups? integer # By default `1`.
---@field dilation? integer|integer[] # By default `1`.

---The transpose of `conv2d` with the same arguments, which makes images `stride` times as large. `weight` is `[in_channels, out_channels / groups, height, width]`, and `output_padding` enlarges the result at its far edges.
---```lua
---local F = wick.nn.functional
---local y = F.conv_transpose2d(wick.ones(8, 3, 7, 7), wick.ones(3, 5, 2, 2), { stride = 2 })
---print(table.unpack(y.shape))
-----> 8  5  14  14
---```
---@param input wick.Tensor
---@param weight wick.Tensor|wick.nn.functional.conv_transpose2d.Options
---@param bias? wick.Tensor|wick.nn.functional.conv_transpose2d.Options
---@param stride? integer|integer[]|wick.nn.functional.conv_transpose2d.Options # By default `1`.
---@param padding? integer|integer[]|wick.nn.functional.conv_transpose2d.Options # By default `0`.
---@param output_padding? integer|integer[]|wick.nn.functional.conv_transpose2d.Options # By default `0`.
---@param groups? integer|wick.nn.functional.conv_transpose2d.Options # By default `1`.
---@param dilation? integer|integer[]|wick.nn.functional.conv_transpose2d.Options # By default `1`.
---@return wick.Tensor
function M.conv_transpose2d(input, weight, bias, stride, padding, output_padding, groups, dilation) end

---@class wick.nn.functional.max_pool1d.Options
---@field kernel_size? integer|integer[]
---@field stride? integer|integer[]
---@field padding? integer|integer[] # By default `0`.
---@field dilation? integer|integer[] # By default `1`.
---@field ceil_mode? boolean # By default `false`.

---The largest value in each window of `kernel_size` along the signals in `input`, `[batch, channels, length]`. Windows are `stride` apart, by default side by side, and `ceil_mode` keeps a last one that is partly outside.
---```lua
---local F = wick.nn.functional
---print(F.max_pool1d(wick.tensor { { { 1, 5, 4, 2 } } }, 2))
-----> tensor([[[5., 4.]]], shape=[1, 1, 2], dtype=float32)
---```
---@param input wick.Tensor
---@param kernel_size integer|integer[]|wick.nn.functional.max_pool1d.Options
---@param stride? integer|integer[]|wick.nn.functional.max_pool1d.Options
---@param padding? integer|integer[]|wick.nn.functional.max_pool1d.Options # By default `0`.
---@param dilation? integer|integer[]|wick.nn.functional.max_pool1d.Options # By default `1`.
---@param ceil_mode? boolean|wick.nn.functional.max_pool1d.Options # By default `false`.
---@return wick.Tensor
function M.max_pool1d(input, kernel_size, stride, padding, dilation, ceil_mode) end

---@class wick.nn.functional.max_pool2d.Options
---@field kernel_size? integer|integer[]
---@field stride? integer|integer[]
---@field padding? integer|integer[] # By default `0`.
---@field dilation? integer|integer[] # By default `1`.
---@field ceil_mode? boolean # By default `false`.

---The largest value in each window of `kernel_size` over the images in `input`, `[batch, channels, height, width]`. Windows are `stride` apart, by default side by side, and `ceil_mode` keeps those that are partly outside.
---```lua
---local F = wick.nn.functional
---print(F.max_pool2d(wick.range(1, 16):reshape(1, 1, 4, 4), 2))
-----> tensor([[[[ 6.,  8.],
----->           [14., 16.]]]], shape=[1, 1, 2, 2], dtype=float32)
---```
---@param input wick.Tensor
---@param kernel_size integer|integer[]|wick.nn.functional.max_pool2d.Options
---@param stride? integer|integer[]|wick.nn.functional.max_pool2d.Options
---@param padding? integer|integer[]|wick.nn.functional.max_pool2d.Options # By default `0`.
---@param dilation? integer|integer[]|wick.nn.functional.max_pool2d.Options # By default `1`.
---@param ceil_mode? boolean|wick.nn.functional.max_pool2d.Options # By default `false`.
---@return wick.Tensor
function M.max_pool2d(input, kernel_size, stride, padding, dilation, ceil_mode) end

---@class wick.nn.functional.avg_pool1d.Options
---@field kernel_size? integer|integer[]
---@field stride? integer|integer[]
---@field padding? integer|integer[] # By default `0`.
---@field ceil_mode? boolean # By default `false`.
---@field count_include_pad? boolean # By default `true`.

---As `max_pool1d`, but the mean of each window. `count_include_pad` says whether the zeros of `padding` count.
---```lua
---local F = wick.nn.functional
---print(F.avg_pool1d(wick.tensor { { { 1, 5, 4, 2 } } }, 2))
-----> tensor([[[3., 3.]]], shape=[1, 1, 2], dtype=float32)
---```
---@param input wick.Tensor
---@param kernel_size integer|integer[]|wick.nn.functional.avg_pool1d.Options
---@param stride? integer|integer[]|wick.nn.functional.avg_pool1d.Options
---@param padding? integer|integer[]|wick.nn.functional.avg_pool1d.Options # By default `0`.
---@param ceil_mode? boolean|wick.nn.functional.avg_pool1d.Options # By default `false`.
---@param count_include_pad? boolean|wick.nn.functional.avg_pool1d.Options # By default `true`.
---@return wick.Tensor
function M.avg_pool1d(input, kernel_size, stride, padding, ceil_mode, count_include_pad) end

---@class wick.nn.functional.avg_pool2d.Options
---@field kernel_size? integer|integer[]
---@field stride? integer|integer[]
---@field padding? integer|integer[] # By default `0`.
---@field ceil_mode? boolean # By default `false`.
---@field count_include_pad? boolean # By default `true`.

---As `max_pool2d`, but the mean of each window. `count_include_pad` says whether the zeros of `padding` count.
---```lua
---local F = wick.nn.functional
---print(F.avg_pool2d(wick.range(1, 16):reshape(1, 1, 4, 4), 2))
-----> tensor([[[[ 3.5000,  5.5000],
----->           [11.5000, 13.5000]]]], shape=[1, 1, 2, 2], dtype=float32)
---```
---@param input wick.Tensor
---@param kernel_size integer|integer[]|wick.nn.functional.avg_pool2d.Options
---@param stride? integer|integer[]|wick.nn.functional.avg_pool2d.Options
---@param padding? integer|integer[]|wick.nn.functional.avg_pool2d.Options # By default `0`.
---@param ceil_mode? boolean|wick.nn.functional.avg_pool2d.Options # By default `false`.
---@param count_include_pad? boolean|wick.nn.functional.avg_pool2d.Options # By default `true`.
---@return wick.Tensor
function M.avg_pool2d(input, kernel_size, stride, padding, ceil_mode, count_include_pad) end

---@class wick.nn.functional.adaptive_avg_pool1d.Options
---@field output_size? integer|integer[]

---Averages the signals in `input`, `[batch, channels, length]`, over windows that give the length `output_size`.
---```lua
---local F = wick.nn.functional
---print(F.adaptive_avg_pool1d(wick.range(1, 8):reshape(1, 1, 8), 2))
-----> tensor([[[2.5000, 6.5000]]], shape=[1, 1, 2], dtype=float32)
---```
---@param input wick.Tensor
---@param output_size integer|integer[]|wick.nn.functional.adaptive_avg_pool1d.Options
---@return wick.Tensor
function M.adaptive_avg_pool1d(input, output_size) end

---@class wick.nn.functional.adaptive_avg_pool2d.Options
---@field output_size? integer|integer[]

---Averages the images in `input`, `[batch, channels, height, width]`, over windows that give the height and width `output_size`.
---```lua
---local F = wick.nn.functional
---print(table.unpack(F.adaptive_avg_pool2d(wick.ones(8, 3, 28, 20), 1).shape))
-----> 8  3  1  1
---```
---@param input wick.Tensor
---@param output_size integer|integer[]|wick.nn.functional.adaptive_avg_pool2d.Options
---@return wick.Tensor
function M.adaptive_avg_pool2d(input, output_size) end

---The hyperbolic tangent of each element, from -1 to 1.
---```lua
---print(wick.tensor { 0.25, 0.5, 0.8 }:tanh())
-----> tensor([0.2449, 0.4621, 0.6640], shape=[3], dtype=float32)
---```
---@param input wick.Tensor|number|boolean
---@return wick.Tensor
function M.tanh(input) end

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
