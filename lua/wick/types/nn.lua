---@meta _
-- Written by `make reference`, from the rows of C functions and the comments with @help.
-- luacheck: ignore
-- stylua: ignore start

---@class wick.nn
local M

---@class wick.nn.ReLU: wick.nn.Module
---@overload fun(input: wick.Tensor): wick.Tensor

---`F.relu` as a layer: negative elements become 0.
---```lua
---local nn = wick.nn
---print(nn.ReLU()(wick.tensor { -2, 0, 1, 7 }))
-----> tensor([0., 0., 1., 7.], shape=[4], dtype=float32)
---```
---@class wick.nn.ReLU.Class: wick.nn.Module
---@overload fun(): wick.nn.ReLU
M.ReLU = {}

---@class wick.nn.ReLU6: wick.nn.Module
---@overload fun(input: wick.Tensor): wick.Tensor

---`F.relu6` as a layer: holds its input between 0 and 6.
---```lua
---local nn = wick.nn
---print(nn.ReLU6()(wick.tensor { -2, 0, 1, 7 }))
-----> tensor([0., 0., 1., 6.], shape=[4], dtype=float32)
---```
---@class wick.nn.ReLU6.Class: wick.nn.Module
---@overload fun(): wick.nn.ReLU6
M.ReLU6 = {}

---@class wick.nn.LeakyReLU: wick.nn.Module
---@overload fun(input: wick.Tensor): wick.Tensor

---@class wick.nn.LeakyReLU.Options
---@field negative_slope? number # By default `0.01`.

---`F.leaky_relu` as a layer: multiplies negative elements by `negative_slope`.
---```lua
---local nn = wick.nn
---print(nn.LeakyReLU(0.1)(wick.tensor { -2, 0, 1, 7 }))
-----> tensor([-0.2000,  0.0000,  1.0000,  7.0000], shape=[4], dtype=float32)
---```
---@class wick.nn.LeakyReLU.Class: wick.nn.Module
---@overload fun(negative_slope?: number|wick.nn.LeakyReLU.Options): wick.nn.LeakyReLU
M.LeakyReLU = {}

---@class wick.nn.ELU: wick.nn.Module
---@overload fun(input: wick.Tensor): wick.Tensor

---@class wick.nn.ELU.Options
---@field alpha? number # By default `1`.

---`F.elu` as a layer: negative elements become `alpha * (exp(input) - 1)`.
---```lua
---local nn = wick.nn
---print(nn.ELU()(wick.tensor { -2, 0, 1, 7 }))
-----> tensor([-0.8647,  0.0000,  1.0000,  7.0000], shape=[4], dtype=float32)
---```
---@class wick.nn.ELU.Class: wick.nn.Module
---@overload fun(alpha?: number|wick.nn.ELU.Options): wick.nn.ELU
M.ELU = {}

---@class wick.nn.SELU: wick.nn.Module
---@overload fun(input: wick.Tensor): wick.Tensor

---`F.selu` as a layer: an `ELU` that is scaled to keep a mean of 0 and a variance of 1.
---```lua
---local nn = wick.nn
---print(nn.SELU()(wick.tensor { -2, 0, 1, 7 }))
-----> tensor([-1.5202,  0.0000,  1.0507,  7.3549], shape=[4], dtype=float32)
---```
---@class wick.nn.SELU.Class: wick.nn.Module
---@overload fun(): wick.nn.SELU
M.SELU = {}

---@class wick.nn.GELU: wick.nn.Module
---@overload fun(input: wick.Tensor): wick.Tensor

---@class wick.nn.GELU.Options
---@field approximate? "none"|"tanh" # By default `"none"`.

---`F.gelu` as a layer: a smooth `ReLU`, exact unless `approximate` is `"tanh"`.
---```lua
---local nn = wick.nn
---print(nn.GELU()(wick.tensor { -2, 0, 1, 7 }))
-----> tensor([-0.0455,  0.0000,  0.8413,  7.0000], shape=[4], dtype=float32)
---```
---@class wick.nn.GELU.Class: wick.nn.Module
---@overload fun(approximate?: "none"|"tanh"|wick.nn.GELU.Options): wick.nn.GELU
M.GELU = {}

---@class wick.nn.SiLU: wick.nn.Module
---@overload fun(input: wick.Tensor): wick.Tensor

---`F.silu` as a layer: `input * sigmoid(input)`.
---```lua
---local nn = wick.nn
---print(nn.SiLU()(wick.tensor { -2, 0, 1, 7 }))
-----> tensor([-0.2384,  0.0000,  0.7311,  6.9936], shape=[4], dtype=float32)
---```
---@class wick.nn.SiLU.Class: wick.nn.Module
---@overload fun(): wick.nn.SiLU
M.SiLU = {}

---@class wick.nn.Mish: wick.nn.Module
---@overload fun(input: wick.Tensor): wick.Tensor

---`F.mish` as a layer: `input * tanh(softplus(input))`.
---```lua
---local nn = wick.nn
---print(nn.Mish()(wick.tensor { -2, 0, 1, 7 }))
-----> tensor([-0.2525,  0.0000,  0.8651,  7.0000], shape=[4], dtype=float32)
---```
---@class wick.nn.Mish.Class: wick.nn.Module
---@overload fun(): wick.nn.Mish
M.Mish = {}

---@class wick.nn.Softplus: wick.nn.Module
---@overload fun(input: wick.Tensor): wick.Tensor

---@class wick.nn.Softplus.Options
---@field beta? number # By default `1`.
---@field threshold? number # By default `20`.

---`F.softplus` as a layer: `log(1 + exp(beta * input)) / beta`, which is straight above `threshold`.
---```lua
---local nn = wick.nn
---print(nn.Softplus()(wick.tensor { -2, 0, 1, 7 }))
-----> tensor([0.1269, 0.6931, 1.3133, 7.0009], shape=[4], dtype=float32)
---```
---@class wick.nn.Softplus.Class: wick.nn.Module
---@overload fun(beta?: number|wick.nn.Softplus.Options, threshold?: number|wick.nn.Softplus.Options): wick.nn.Softplus
M.Softplus = {}

---@class wick.nn.Softsign: wick.nn.Module
---@overload fun(input: wick.Tensor): wick.Tensor

---`F.softsign` as a layer: `input / (1 + abs(input))`.
---```lua
---local nn = wick.nn
---print(nn.Softsign()(wick.tensor { -2, 0, 1, 7 }))
-----> tensor([-0.6667,  0.0000,  0.5000,  0.8750], shape=[4], dtype=float32)
---```
---@class wick.nn.Softsign.Class: wick.nn.Module
---@overload fun(): wick.nn.Softsign
M.Softsign = {}

---@class wick.nn.Tanh: wick.nn.Module
---@overload fun(input: wick.Tensor): wick.Tensor

---`F.tanh` as a layer: squeezes its input between -1 and 1.
---```lua
---local nn = wick.nn
---print(nn.Tanh()(wick.tensor { -2, 0, 1, 7 }))
-----> tensor([-0.9640,  0.0000,  0.7616,  1.0000], shape=[4], dtype=float32)
---```
---@class wick.nn.Tanh.Class: wick.nn.Module
---@overload fun(): wick.nn.Tanh
M.Tanh = {}

---@class wick.nn.Sigmoid: wick.nn.Module
---@overload fun(input: wick.Tensor): wick.Tensor

---`F.sigmoid` as a layer: squeezes its input between 0 and 1.
---```lua
---local nn = wick.nn
---print(nn.Sigmoid()(wick.tensor { -2, 0, 1, 7 }))
-----> tensor([0.1192, 0.5000, 0.7311, 0.9991], shape=[4], dtype=float32)
---```
---@class wick.nn.Sigmoid.Class: wick.nn.Module
---@overload fun(): wick.nn.Sigmoid
M.Sigmoid = {}

---@class wick.nn.LogSigmoid: wick.nn.Module
---@overload fun(input: wick.Tensor): wick.Tensor

---`F.logsigmoid` as a layer: `log(sigmoid(input))`.
---```lua
---local nn = wick.nn
---print(nn.LogSigmoid()(wick.tensor { -2, 0, 1, 7 }))
-----> tensor([-2.1269, -0.6931, -0.3133, -0.0009], shape=[4], dtype=float32)
---```
---@class wick.nn.LogSigmoid.Class: wick.nn.Module
---@overload fun(): wick.nn.LogSigmoid
M.LogSigmoid = {}

---@class wick.nn.Hardswish: wick.nn.Module
---@overload fun(input: wick.Tensor): wick.Tensor

---`F.hardswish` as a layer: `input * relu6(input + 3) / 6`.
---```lua
---local nn = wick.nn
---print(nn.Hardswish()(wick.tensor { -2, 0, 1, 7 }))
-----> tensor([-0.3333,  0.0000,  0.6667,  7.0000], shape=[4], dtype=float32)
---```
---@class wick.nn.Hardswish.Class: wick.nn.Module
---@overload fun(): wick.nn.Hardswish
M.Hardswish = {}

---@class wick.nn.GLU: wick.nn.Module
---@overload fun(input: wick.Tensor): wick.Tensor

---@class wick.nn.GLU.Options
---@field dim? integer # By default `-1`.

---`F.glu` as a layer: the first half of `dim` times the sigmoid of the second.
---```lua
---local nn = wick.nn
---print(nn.GLU()(wick.tensor { -2, 0, 1, 7 }))
-----> tensor([-1.4621,  0.0000], shape=[2], dtype=float32)
---```
---@class wick.nn.GLU.Class: wick.nn.Module
---@overload fun(dim?: integer|wick.nn.GLU.Options): wick.nn.GLU
M.GLU = {}

---@class wick.nn.Softmax: wick.nn.Module
---@overload fun(input: wick.Tensor): wick.Tensor

---@class wick.nn.Softmax.Options
---@field dim? integer # By default `-1`.

---`F.softmax` as a layer: turns scores along `dim` into probabilities.
---```lua
---local nn = wick.nn
---print(nn.Softmax()(wick.tensor { -2, 0, 1, 7 }))
-----> tensor([0.0001, 0.0009, 0.0025, 0.9965], shape=[4], dtype=float32)
---```
---@class wick.nn.Softmax.Class: wick.nn.Module
---@overload fun(dim?: integer|wick.nn.Softmax.Options): wick.nn.Softmax
M.Softmax = {}

---@class wick.nn.LogSoftmax: wick.nn.Module
---@overload fun(input: wick.Tensor): wick.Tensor

---@class wick.nn.LogSoftmax.Options
---@field dim? integer # By default `-1`.

---`F.log_softmax` as a layer: turns scores along `dim` into log-probabilities.
---```lua
---local nn = wick.nn
---print(nn.LogSoftmax()(wick.tensor { -2, 0, 1, 7 }))
-----> tensor([-9.0035, -7.0035, -6.0035, -0.0035], shape=[4], dtype=float32)
---```
---@class wick.nn.LogSoftmax.Class: wick.nn.Module
---@overload fun(dim?: integer|wick.nn.LogSoftmax.Options): wick.nn.LogSoftmax
M.LogSoftmax = {}

---@class wick.nn.MultiheadAttention.forward.Options
---@field query? wick.Tensor
---@field key? wick.Tensor
---@field value? wick.Tensor
---@field key_padding_mask? wick.Tensor
---@field need_weights? boolean # By default `true`.
---@field attn_mask? wick.Tensor
---@field average_attn_weights? boolean # By default `true`.
---@field is_causal? boolean|"upper_left"|"lower_right" # By default `false`.

---@class wick.nn.MultiheadAttention: wick.nn.Module
---@field in_proj_bias wick.Tensor
---@field in_proj_weight wick.Tensor
---@field out_proj wick.nn.Linear
---@overload fun(query: wick.Tensor, key: wick.Tensor, value: wick.Tensor|wick.nn.MultiheadAttention.forward.Options, key_padding_mask?: wick.Tensor|wick.nn.MultiheadAttention.forward.Options, need_weights?: boolean|wick.nn.MultiheadAttention.forward.Options, attn_mask?: wick.Tensor|wick.nn.MultiheadAttention.forward.Options, average_attn_weights?: boolean|wick.nn.MultiheadAttention.forward.Options, is_causal?: boolean|"upper_left"|"lower_right"|wick.nn.MultiheadAttention.forward.Options): wick.Tensor, wick.Tensor
---@overload fun(options: wick.nn.MultiheadAttention.forward.Options): wick.Tensor, wick.Tensor
---@overload fun(query: wick.Tensor, options: wick.nn.MultiheadAttention.forward.Options): wick.Tensor, wick.Tensor

---@class wick.nn.MultiheadAttention.Options
---@field embed_dim? integer
---@field num_heads? integer
---@field dropout? number # By default `0`.
---@field bias? boolean # By default `true`.
---@field add_bias_kv? boolean # By default `false`.
---@field add_zero_attn? boolean # By default `false`.
---@field kdim? integer
---@field vdim? integer
---@field batch_first? boolean # By default `false`.
---@field backend? string
---@field dtype? wick.DType

---Attention with `num_heads` heads that share the width `embed_dim`, between learned projections. Keys and values may have the widths `kdim` and `vdim`. A sequence is `[length, batch, width]`, or with `batch_first` `[batch, length, width]`. A call gives the output, and the weights if `need_weights`. In a bool mask, true hides a key. `add_bias_kv` appends a learned key and value, and `add_zero_attn` ones of zeros.
---```lua
---local nn = wick.nn
---local layer = nn.MultiheadAttention(16, 4, { batch_first = true })
---local x = wick.randn(2, 5, 16)
---local output, weights = layer(x, x, x, { is_causal = true })
---print(output:size(3), weights:get(1, 1, 2))
-----> 16  0.0
---```
---@class wick.nn.MultiheadAttention.Class: wick.nn.Module
---@overload fun(embed_dim: integer, num_heads: integer|wick.nn.MultiheadAttention.Options, dropout?: number|wick.nn.MultiheadAttention.Options, bias?: boolean|wick.nn.MultiheadAttention.Options, add_bias_kv?: boolean|wick.nn.MultiheadAttention.Options, add_zero_attn?: boolean|wick.nn.MultiheadAttention.Options, kdim?: integer|wick.nn.MultiheadAttention.Options, vdim?: integer|wick.nn.MultiheadAttention.Options, batch_first?: boolean|wick.nn.MultiheadAttention.Options, backend?: string|wick.nn.MultiheadAttention.Options, dtype?: wick.DType|wick.nn.MultiheadAttention.Options): wick.nn.MultiheadAttention
---@overload fun(options: wick.nn.MultiheadAttention.Options): wick.nn.MultiheadAttention
M.MultiheadAttention = {}

---@class wick.nn.Linear: wick.nn.Module
---@field bias wick.Tensor
---@field weight wick.Tensor
---@overload fun(input: wick.Tensor): wick.Tensor

---@class wick.nn.Linear.Options
---@field in_features? integer
---@field out_features? integer
---@field bias? boolean # By default `true`.
---@field backend? string
---@field dtype? wick.DType

---A fully connected layer from `in_features` to `out_features` along the last dimension: `input:matmul(weight.T) + bias`.
---```lua
---local nn = wick.nn
---local layer = nn.Linear(3, 2)
---print(table.unpack(layer(wick.ones(8, 3)).shape))
-----> 8  2
---```
---@class wick.nn.Linear.Class: wick.nn.Module
---@overload fun(in_features: integer, out_features: integer|wick.nn.Linear.Options, bias?: boolean|wick.nn.Linear.Options, backend?: string|wick.nn.Linear.Options, dtype?: wick.DType|wick.nn.Linear.Options): wick.nn.Linear
---@overload fun(options: wick.nn.Linear.Options): wick.nn.Linear
M.Linear = {}

---@class wick.nn.Embedding: wick.nn.Module
---@field weight wick.Tensor
---@overload fun(input: wick.Tensor|table): wick.Tensor

---@class wick.nn.Embedding.Options
---@field num_embeddings? integer
---@field embedding_dim? integer
---@field padding_idx? integer
---@field backend? string
---@field dtype? wick.DType

---A learned vector of `embedding_dim` numbers for each id from 1 to `num_embeddings`. That of `padding_idx` starts at zero and gets no gradient.
---```lua
---local nn = wick.nn
---local layer = nn.Embedding(100, 16)
---print(table.unpack(layer({ 5, 1, 100 }).shape))
-----> 3  16
---```
---@class wick.nn.Embedding.Class: wick.nn.Module
---@overload fun(num_embeddings: integer, embedding_dim: integer|wick.nn.Embedding.Options, padding_idx?: integer|wick.nn.Embedding.Options, backend?: string|wick.nn.Embedding.Options, dtype?: wick.DType|wick.nn.Embedding.Options): wick.nn.Embedding
---@overload fun(options: wick.nn.Embedding.Options): wick.nn.Embedding
M.Embedding = {}

---@class wick.nn.Dropout: wick.nn.Module
---@overload fun(input: wick.Tensor): wick.Tensor

---@class wick.nn.Dropout.Options
---@field p? number # By default `0.5`.

---While `training`, zeroes each element with probability `p`, and scales the rest by `1 / (1 - p)`.
---```lua
---local nn = wick.nn
---print(nn.Dropout(0.5)(wick.ones(6)))
-----> tensor([2., 2., 0., 0., 0., 2.], shape=[6], dtype=float32)
---```
---@class wick.nn.Dropout.Class: wick.nn.Module
---@overload fun(p?: number|wick.nn.Dropout.Options): wick.nn.Dropout
M.Dropout = {}

---@class wick.nn.ModuleList: wick.nn.Module

---Holds `layers`, which are modules or functions, as a list: `list[1]`, `#list`, `ipairs(list)`. It cannot be called itself.
---```lua
---local nn = wick.nn
---local heads = nn.ModuleList { nn.Linear(4, 2), nn.Linear(4, 3) }
---print(#heads, #heads:parameters())
-----> 2  4
---```
---@class wick.nn.ModuleList.Class: wick.nn.Module
---@overload fun(layers: table|function): wick.nn.ModuleList
---@overload fun(...: table|function): wick.nn.ModuleList
M.ModuleList = {}

---@class wick.nn.Sequential: wick.nn.ModuleList
---@overload fun(input: any): any

---A `ModuleList` that runs its `layers` in turn, each on the output of the one before. A layer may be any function.
---```lua
---local nn = wick.nn
---print(nn.Sequential { nn.ReLU(), wick.sqrt }(wick.tensor { -1, 9 }))
-----> tensor([0., 3.], shape=[2], dtype=float32)
---```
---@class wick.nn.Sequential.Class: wick.nn.Module
---@overload fun(layers: table|function): wick.nn.Sequential
---@overload fun(...: table|function): wick.nn.Sequential
M.Sequential = {}

---@class wick.nn.ModuleDict: wick.nn.Module

---Holds `layers` as fields, by name. `pairs` gives the first ones in alphabetical order, and then those added later. It cannot be called itself.
---```lua
---local nn = wick.nn
---local heads = nn.ModuleDict { value = nn.Linear(4, 1), policy = nn.Linear(4, 3) }
---print(heads.policy)
-----> Linear(4, 3)
---```
---@class wick.nn.ModuleDict.Class: wick.nn.Module
---@overload fun(layers?: table<string, wick.nn.Module|function>): wick.nn.ModuleDict
M.ModuleDict = {}

---@class wick.nn.Conv1d: wick.nn.Module
---@field bias wick.Tensor
---@field weight wick.Tensor
---@overload fun(input: wick.Tensor): wick.Tensor

---@class wick.nn.Conv1d.Options
---@field in_channels? integer
---@field out_channels? integer
---@field kernel_size? integer|integer[]
---@field stride? integer|integer[] # By default `1`.
---@field padding? integer|integer[]|"same"|"valid" # By default `0`.
---@field dilation? integer|integer[] # By default `1`.
---@field groups? integer # By default `1`.
---@field bias? boolean # By default `true`.
---@field padding_mode? "zeros"|"reflect"|"replicate"|"circular" # By default `"zeros"`.
---@field backend? string
---@field dtype? wick.DType

---`out_channels` learned filters of `kernel_size`, slid along signals of shape `[batch, in_channels, length]`. The other arguments are as in `Conv2d`.
---```lua
---local nn = wick.nn
---local layer = nn.Conv1d(3, 8, 5)
---print(table.unpack(layer(wick.ones(2, 3, 20)).shape))
-----> 2  8  16
---```
---@class wick.nn.Conv1d.Class: wick.nn.Module
---@overload fun(in_channels: integer, out_channels: integer, kernel_size: integer|integer[]|wick.nn.Conv1d.Options, stride?: integer|integer[]|wick.nn.Conv1d.Options, padding?: integer|integer[]|"same"|"valid"|wick.nn.Conv1d.Options, dilation?: integer|integer[]|wick.nn.Conv1d.Options, groups?: integer|wick.nn.Conv1d.Options, bias?: boolean|wick.nn.Conv1d.Options, padding_mode?: "zeros"|"reflect"|"replicate"|"circular"|wick.nn.Conv1d.Options, backend?: string|wick.nn.Conv1d.Options, dtype?: wick.DType|wick.nn.Conv1d.Options): wick.nn.Conv1d
---@overload fun(options: wick.nn.Conv1d.Options): wick.nn.Conv1d
---@overload fun(in_channels: integer, options: wick.nn.Conv1d.Options): wick.nn.Conv1d
M.Conv1d = {}

---@class wick.nn.Conv2d: wick.nn.Module
---@field bias wick.Tensor
---@field weight wick.Tensor
---@overload fun(input: wick.Tensor): wick.Tensor

---@class wick.nn.Conv2d.Options
---@field in_channels? integer
---@field out_channels? integer
---@field kernel_size? integer|integer[]
---@field stride? integer|integer[] # By default `1`.
---@field padding? integer|integer[]|"same"|"valid" # By default `0`.
---@field dilation? integer|integer[] # By default `1`.
---@field groups? integer # By default `1`.
---@field bias? boolean # By default `true`.
---@field padding_mode? "zeros"|"reflect"|"replicate"|"circular" # By default `"zeros"`.
---@field backend? string
---@field dtype? wick.DType

---`out_channels` learned filters of `kernel_size`, slid over images of shape `[batch, in_channels, height, width]`. They move by `stride`, with their taps `dilation` apart, over margins of `padding` that `padding_mode` fills. With `groups`, each sees only its share of the channels.
---```lua
---local nn = wick.nn
---local layer = nn.Conv2d(3, 8, 3, { padding = "same" })
---print(table.unpack(layer(wick.ones(2, 3, 28, 28)).shape))
-----> 2  8  28  28
---```
---@class wick.nn.Conv2d.Class: wick.nn.Module
---@overload fun(in_channels: integer, out_channels: integer, kernel_size: integer|integer[]|wick.nn.Conv2d.Options, stride?: integer|integer[]|wick.nn.Conv2d.Options, padding?: integer|integer[]|"same"|"valid"|wick.nn.Conv2d.Options, dilation?: integer|integer[]|wick.nn.Conv2d.Options, groups?: integer|wick.nn.Conv2d.Options, bias?: boolean|wick.nn.Conv2d.Options, padding_mode?: "zeros"|"reflect"|"replicate"|"circular"|wick.nn.Conv2d.Options, backend?: string|wick.nn.Conv2d.Options, dtype?: wick.DType|wick.nn.Conv2d.Options): wick.nn.Conv2d
---@overload fun(options: wick.nn.Conv2d.Options): wick.nn.Conv2d
---@overload fun(in_channels: integer, options: wick.nn.Conv2d.Options): wick.nn.Conv2d
M.Conv2d = {}

---@class wick.nn.ConvTranspose1d.forward.Options
---@field output_size? integer|integer[]

---@class wick.nn.ConvTranspose1d: wick.nn.Module
---@field bias wick.Tensor
---@field weight wick.Tensor
---@overload fun(input: wick.Tensor, output_size?: integer|integer[]|wick.nn.ConvTranspose1d.forward.Options): wick.Tensor

---@class wick.nn.ConvTranspose1d.Options
---@field in_channels? integer
---@field out_channels? integer
---@field kernel_size? integer|integer[]
---@field stride? integer|integer[] # By default `1`.
---@field padding? integer|integer[] # By default `0`.
---@field output_padding? integer|integer[] # By default `0`.
---@field groups? integer # By default `1`.
---@field bias? boolean # By default `true`.
---@field dilation? integer|integer[] # By default `1`.
---@field padding_mode? "zeros" # By default `"zeros"`.
---@field backend? string
---@field dtype? wick.DType

---The transpose of a `Conv1d`, which makes signals `stride` times as long. `output_padding`, or `output_size` in a call, settles the exact length.
---```lua
---local nn = wick.nn
---local layer = nn.ConvTranspose1d(8, 3, 2, { stride = 2 })
---print(table.unpack(layer(wick.ones(2, 8, 10)).shape))
-----> 2  3  20
---```
---@class wick.nn.ConvTranspose1d.Class: wick.nn.Module
---@overload fun(in_channels: integer, out_channels: integer, kernel_size: integer|integer[]|wick.nn.ConvTranspose1d.Options, stride?: integer|integer[]|wick.nn.ConvTranspose1d.Options, padding?: integer|integer[]|wick.nn.ConvTranspose1d.Options, output_padding?: integer|integer[]|wick.nn.ConvTranspose1d.Options, groups?: integer|wick.nn.ConvTranspose1d.Options, bias?: boolean|wick.nn.ConvTranspose1d.Options, dilation?: integer|integer[]|wick.nn.ConvTranspose1d.Options, padding_mode?: "zeros"|wick.nn.ConvTranspose1d.Options, backend?: string|wick.nn.ConvTranspose1d.Options, dtype?: wick.DType|wick.nn.ConvTranspose1d.Options): wick.nn.ConvTranspose1d
---@overload fun(options: wick.nn.ConvTranspose1d.Options): wick.nn.ConvTranspose1d
---@overload fun(in_channels: integer, options: wick.nn.ConvTranspose1d.Options): wick.nn.ConvTranspose1d
M.ConvTranspose1d = {}

---@class wick.nn.ConvTranspose2d.forward.Options
---@field output_size? integer|integer[]

---@class wick.nn.ConvTranspose2d: wick.nn.Module
---@field bias wick.Tensor
---@field weight wick.Tensor
---@overload fun(input: wick.Tensor, output_size?: integer|integer[]|wick.nn.ConvTranspose2d.forward.Options): wick.Tensor

---@class wick.nn.ConvTranspose2d.Options
---@field in_channels? integer
---@field out_channels? integer
---@field kernel_size? integer|integer[]
---@field stride? integer|integer[] # By default `1`.
---@field padding? integer|integer[] # By default `0`.
---@field output_padding? integer|integer[] # By default `0`.
---@field groups? integer # By default `1`.
---@field bias? boolean # By default `true`.
---@field dilation? integer|integer[] # By default `1`.
---@field padding_mode? "zeros" # By default `"zeros"`.
---@field backend? string
---@field dtype? wick.DType

---The transpose of a `Conv2d`, which makes images `stride` times as large. `output_padding`, or `output_size` in a call, settles the exact size.
---```lua
---local nn = wick.nn
---local layer = nn.ConvTranspose2d(8, 3, 2, { stride = 2 })
---print(table.unpack(layer(wick.ones(2, 8, 14, 14)).shape))
-----> 2  3  28  28
---```
---@class wick.nn.ConvTranspose2d.Class: wick.nn.Module
---@overload fun(in_channels: integer, out_channels: integer, kernel_size: integer|integer[]|wick.nn.ConvTranspose2d.Options, stride?: integer|integer[]|wick.nn.ConvTranspose2d.Options, padding?: integer|integer[]|wick.nn.ConvTranspose2d.Options, output_padding?: integer|integer[]|wick.nn.ConvTranspose2d.Options, groups?: integer|wick.nn.ConvTranspose2d.Options, bias?: boolean|wick.nn.ConvTranspose2d.Options, dilation?: integer|integer[]|wick.nn.ConvTranspose2d.Options, padding_mode?: "zeros"|wick.nn.ConvTranspose2d.Options, backend?: string|wick.nn.ConvTranspose2d.Options, dtype?: wick.DType|wick.nn.ConvTranspose2d.Options): wick.nn.ConvTranspose2d
---@overload fun(options: wick.nn.ConvTranspose2d.Options): wick.nn.ConvTranspose2d
---@overload fun(in_channels: integer, options: wick.nn.ConvTranspose2d.Options): wick.nn.ConvTranspose2d
M.ConvTranspose2d = {}

---@class wick.nn.MSELoss: wick.nn.Module
---@overload fun(input: wick.Tensor, target: wick.Tensor|integer|table): wick.Tensor

---@class wick.nn.MSELoss.Options
---@field reduction? "mean"|"sum"|"none" # By default `"mean"`.

---`F.mse_loss` as a module: the squared error, combined by `reduction`.
---```lua
---local nn = wick.nn
---print(nn.MSELoss()(wick.tensor { 1, 2 }, wick.tensor { 1, 5 }))
-----> tensor(4.5000, shape=[], dtype=float32)
---```
---@class wick.nn.MSELoss.Class: wick.nn.Module
---@overload fun(reduction?: "mean"|"sum"|"none"|wick.nn.MSELoss.Options): wick.nn.MSELoss
M.MSELoss = {}

---@class wick.nn.L1Loss: wick.nn.Module
---@overload fun(input: wick.Tensor, target: wick.Tensor|integer|table): wick.Tensor

---@class wick.nn.L1Loss.Options
---@field reduction? "mean"|"sum"|"none" # By default `"mean"`.

---`F.l1_loss` as a module: the absolute error, combined by `reduction`.
---```lua
---local nn = wick.nn
---print(nn.L1Loss()(wick.tensor { 1, 2 }, wick.tensor { 1, 5 }))
-----> tensor(1.5000, shape=[], dtype=float32)
---```
---@class wick.nn.L1Loss.Class: wick.nn.Module
---@overload fun(reduction?: "mean"|"sum"|"none"|wick.nn.L1Loss.Options): wick.nn.L1Loss
M.L1Loss = {}

---@class wick.nn.HuberLoss: wick.nn.Module
---@overload fun(input: wick.Tensor, target: wick.Tensor|integer|table): wick.Tensor

---@class wick.nn.HuberLoss.Options
---@field reduction? "mean"|"sum"|"none" # By default `"mean"`.
---@field delta? number # By default `1`.

---`F.huber_loss` as a module: half the squared error up to `delta`, and a straight line beyond.
---```lua
---local nn = wick.nn
---print(nn.HuberLoss { reduction = "none" }(wick.tensor { 0.5, 10 }, wick.zeros(2)))
-----> tensor([0.1250, 9.5000], shape=[2], dtype=float32)
---```
---@class wick.nn.HuberLoss.Class: wick.nn.Module
---@overload fun(reduction?: "mean"|"sum"|"none"|wick.nn.HuberLoss.Options, delta?: number|wick.nn.HuberLoss.Options): wick.nn.HuberLoss
M.HuberLoss = {}

---@class wick.nn.SmoothL1Loss: wick.nn.Module
---@overload fun(input: wick.Tensor, target: wick.Tensor|integer|table): wick.Tensor

---@class wick.nn.SmoothL1Loss.Options
---@field reduction? "mean"|"sum"|"none" # By default `"mean"`.
---@field beta? number # By default `1`.

---`F.smooth_l1_loss` as a module: the absolute error, rounded off within `beta` of 0.
---```lua
---local nn = wick.nn
---print(nn.SmoothL1Loss { reduction = "none" }(wick.tensor { 0.5, 10 }, wick.zeros(2)))
-----> tensor([0.1250, 9.5000], shape=[2], dtype=float32)
---```
---@class wick.nn.SmoothL1Loss.Class: wick.nn.Module
---@overload fun(reduction?: "mean"|"sum"|"none"|wick.nn.SmoothL1Loss.Options, beta?: number|wick.nn.SmoothL1Loss.Options): wick.nn.SmoothL1Loss
M.SmoothL1Loss = {}

---@class wick.nn.KLDivLoss: wick.nn.Module
---@overload fun(input: wick.Tensor, target: wick.Tensor|integer|table): wick.Tensor

---@class wick.nn.KLDivLoss.Options
---@field reduction? "mean"|"batchmean"|"sum"|"none" # By default `"mean"`.
---@field log_target? boolean # By default `false`.

---`F.kl_div` as a module: the divergence of log-probabilities from the probabilities in the target, or with `log_target` from their logarithms.
---```lua
---local nn = wick.nn
---print(nn.KLDivLoss "batchmean"(wick.tensor { { 0.5, 0.5 } }:log(), wick.tensor { { 0.9, 0.1 } }))
-----> tensor(0.3681, shape=[], dtype=float32)
---```
---@class wick.nn.KLDivLoss.Class: wick.nn.Module
---@overload fun(reduction?: "mean"|"batchmean"|"sum"|"none"|wick.nn.KLDivLoss.Options, log_target?: boolean|wick.nn.KLDivLoss.Options): wick.nn.KLDivLoss
M.KLDivLoss = {}

---@class wick.nn.NLLLoss: wick.nn.Module
---@overload fun(input: wick.Tensor, target: wick.Tensor|integer|table): wick.Tensor

---@class wick.nn.NLLLoss.Options
---@field weight? wick.Tensor
---@field ignore_index? integer
---@field reduction? "mean"|"sum"|"none" # By default `"mean"`.

---`F.nll_loss` as a module: minus the log-probability of each label. `weight` has a factor for each class, and the label `ignore_index` does not count.
---```lua
---local nn = wick.nn
---print(nn.NLLLoss()(wick.tensor { { 0.2, 0.8 } }:log(), { 2 }))
-----> tensor(0.2231, shape=[], dtype=float32)
---```
---@class wick.nn.NLLLoss.Class: wick.nn.Module
---@overload fun(weight?: wick.Tensor|wick.nn.NLLLoss.Options, ignore_index?: integer|wick.nn.NLLLoss.Options, reduction?: "mean"|"sum"|"none"|wick.nn.NLLLoss.Options): wick.nn.NLLLoss
M.NLLLoss = {}

---@class wick.nn.CrossEntropyLoss: wick.nn.Module
---@overload fun(input: wick.Tensor, target: wick.Tensor|integer|table): wick.Tensor

---@class wick.nn.CrossEntropyLoss.Options
---@field weight? wick.Tensor
---@field ignore_index? integer
---@field reduction? "mean"|"sum"|"none" # By default `"mean"`.
---@field label_smoothing? number # By default `0`.

---`F.cross_entropy` as a module: the loss of a classifier's raw scores, against labels from 1 or probabilities. `weight` has a factor for each class, the label `ignore_index` does not count, and `label_smoothing` spreads that share of each label over all classes.
---```lua
---local nn = wick.nn
---print(nn.CrossEntropyLoss()(wick.tensor { { 2, 0, 0 }, { 0, 0, 3 } }, { 1, 3 }))
-----> tensor(0.1672, shape=[], dtype=float32)
---```
---@class wick.nn.CrossEntropyLoss.Class: wick.nn.Module
---@overload fun(weight?: wick.Tensor|wick.nn.CrossEntropyLoss.Options, ignore_index?: integer|wick.nn.CrossEntropyLoss.Options, reduction?: "mean"|"sum"|"none"|wick.nn.CrossEntropyLoss.Options, label_smoothing?: number|wick.nn.CrossEntropyLoss.Options): wick.nn.CrossEntropyLoss
M.CrossEntropyLoss = {}

---@class wick.nn.BCELoss: wick.nn.Module
---@overload fun(input: wick.Tensor, target: wick.Tensor|integer|table): wick.Tensor

---@class wick.nn.BCELoss.Options
---@field weight? wick.Tensor
---@field reduction? "mean"|"sum"|"none" # By default `"mean"`.

---`F.binary_cross_entropy` as a module: the loss of probabilities of yes, against targets of 1 or 0. `weight` scales the terms.
---```lua
---local nn = wick.nn
---print(nn.BCELoss()(wick.tensor { 0.9, 0.2 }, wick.tensor { 1, 0 }))
-----> tensor(0.1643, shape=[], dtype=float32)
---```
---@class wick.nn.BCELoss.Class: wick.nn.Module
---@overload fun(weight?: wick.Tensor|wick.nn.BCELoss.Options, reduction?: "mean"|"sum"|"none"|wick.nn.BCELoss.Options): wick.nn.BCELoss
M.BCELoss = {}

---@class wick.nn.BCEWithLogitsLoss: wick.nn.Module
---@overload fun(input: wick.Tensor, target: wick.Tensor|integer|table): wick.Tensor

---@class wick.nn.BCEWithLogitsLoss.Options
---@field weight? wick.Tensor
---@field reduction? "mean"|"sum"|"none" # By default `"mean"`.
---@field pos_weight? wick.Tensor

---`BCELoss` of the sigmoid of raw scores, in one stable step. `pos_weight` scales the terms whose target is yes.
---```lua
---local nn = wick.nn
---print(nn.BCEWithLogitsLoss()(wick.tensor { 2, -1 }, wick.tensor { 1, 0 }))
-----> tensor(0.2201, shape=[], dtype=float32)
---```
---@class wick.nn.BCEWithLogitsLoss.Class: wick.nn.Module
---@overload fun(weight?: wick.Tensor|wick.nn.BCEWithLogitsLoss.Options, reduction?: "mean"|"sum"|"none"|wick.nn.BCEWithLogitsLoss.Options, pos_weight?: wick.Tensor|wick.nn.BCEWithLogitsLoss.Options): wick.nn.BCEWithLogitsLoss
M.BCEWithLogitsLoss = {}

---@class wick.nn.LayerNorm: wick.nn.Module
---@field bias wick.Tensor
---@field weight wick.Tensor
---@overload fun(input: wick.Tensor): wick.Tensor

---@class wick.nn.LayerNorm.Options
---@field normalized_shape? integer|integer[]
---@field eps? number # By default `1e-5`.
---@field elementwise_affine? boolean # By default `true`.
---@field bias? boolean # By default `true`.
---@field backend? string
---@field dtype? wick.DType

---Brings the last dimensions, whose sizes are `normalized_shape`, to a mean of 0 and a variance of 1; `eps` is added to the variance. With `elementwise_affine` it learns a scale for each element, and a `bias`.
---```lua
---local nn = wick.nn
---local layer = nn.LayerNorm(3)
---print(layer(wick.tensor { 1, 2, 6 }):detach())
-----> tensor([-0.9258, -0.4629,  1.3887], shape=[3], dtype=float32)
---```
---@class wick.nn.LayerNorm.Class: wick.nn.Module
---@overload fun(normalized_shape: integer|integer[]|wick.nn.LayerNorm.Options, eps?: number|wick.nn.LayerNorm.Options, elementwise_affine?: boolean|wick.nn.LayerNorm.Options, bias?: boolean|wick.nn.LayerNorm.Options, backend?: string|wick.nn.LayerNorm.Options, dtype?: wick.DType|wick.nn.LayerNorm.Options): wick.nn.LayerNorm
M.LayerNorm = {}

---@class wick.nn.RMSNorm: wick.nn.Module
---@field weight wick.Tensor
---@overload fun(input: wick.Tensor): wick.Tensor

---@class wick.nn.RMSNorm.Options
---@field normalized_shape? integer|integer[]
---@field eps? number
---@field elementwise_affine? boolean # By default `true`.
---@field backend? string
---@field dtype? wick.DType

---Divides the last dimensions, whose sizes are `normalized_shape`, by their root mean square. Without `eps`, it adds the precision of the dtype under the root. With `elementwise_affine` it learns a scale for each element.
---```lua
---local nn = wick.nn
---local layer = nn.RMSNorm(3)
---print(layer(wick.tensor { 1, 2, 6 }):detach())
-----> tensor([0.2705, 0.5410, 1.6230], shape=[3], dtype=float32)
---```
---@class wick.nn.RMSNorm.Class: wick.nn.Module
---@overload fun(normalized_shape: integer|integer[]|wick.nn.RMSNorm.Options, eps?: number|wick.nn.RMSNorm.Options, elementwise_affine?: boolean|wick.nn.RMSNorm.Options, backend?: string|wick.nn.RMSNorm.Options, dtype?: wick.DType|wick.nn.RMSNorm.Options): wick.nn.RMSNorm
M.RMSNorm = {}

---@class wick.nn.GroupNorm: wick.nn.Module
---@field bias wick.Tensor
---@field weight wick.Tensor
---@overload fun(input: wick.Tensor): wick.Tensor

---@class wick.nn.GroupNorm.Options
---@field num_groups? integer
---@field num_channels? integer
---@field eps? number # By default `1e-5`.
---@field affine? boolean # By default `true`.
---@field backend? string
---@field dtype? wick.DType

---Splits the `num_channels` of `[batch, channels, ...]` into `num_groups`, and brings each group of each sample to a mean of 0 and a variance of 1. With `affine` it learns a scale and a bias for each channel.
---```lua
---local nn = wick.nn
---local layer = nn.GroupNorm(2, 6)
---print(layer(wick.tensor { { 1, 2, 6, 10, 20, 60 } }):detach())
-----> tensor([[-0.9258, -0.4629,  1.3887, -0.9258, -0.4629,  1.3887]],
----->        shape=[1, 6], dtype=float32)
---```
---@class wick.nn.GroupNorm.Class: wick.nn.Module
---@overload fun(num_groups: integer, num_channels: integer|wick.nn.GroupNorm.Options, eps?: number|wick.nn.GroupNorm.Options, affine?: boolean|wick.nn.GroupNorm.Options, backend?: string|wick.nn.GroupNorm.Options, dtype?: wick.DType|wick.nn.GroupNorm.Options): wick.nn.GroupNorm
---@overload fun(options: wick.nn.GroupNorm.Options): wick.nn.GroupNorm
M.GroupNorm = {}

---@class wick.nn.BatchNorm1d: wick.nn.Module
---@field bias wick.Tensor
---@field num_batches_tracked wick.Tensor
---@field running_mean wick.Tensor
---@field running_var wick.Tensor
---@field weight wick.Tensor
---@overload fun(input: wick.Tensor): wick.Tensor

---@class wick.nn.BatchNorm1d.Options
---@field num_features? integer
---@field eps? number # By default `1e-5`.
---@field momentum? number|false # By default `0.1`.
---@field affine? boolean # By default `true`.
---@field track_running_stats? boolean # By default `true`.
---@field backend? string
---@field dtype? wick.DType

---As `BatchNorm2d`, for inputs of shape `[batch, num_features]` or `[batch, num_features, length]`.
---```lua
---local nn = wick.nn
---local layer = nn.BatchNorm1d(1)
---print(layer(wick.tensor { { 1 }, { 2 }, { 6 } }):detach())
-----> tensor([[-0.9258],
----->         [-0.4629],
----->         [ 1.3887]], shape=[3, 1], dtype=float32)
---```
---@class wick.nn.BatchNorm1d.Class: wick.nn.Module
---@overload fun(num_features: integer|wick.nn.BatchNorm1d.Options, eps?: number|wick.nn.BatchNorm1d.Options, momentum?: number|false|wick.nn.BatchNorm1d.Options, affine?: boolean|wick.nn.BatchNorm1d.Options, track_running_stats?: boolean|wick.nn.BatchNorm1d.Options, backend?: string|wick.nn.BatchNorm1d.Options, dtype?: wick.DType|wick.nn.BatchNorm1d.Options): wick.nn.BatchNorm1d
M.BatchNorm1d = {}

---@class wick.nn.BatchNorm2d: wick.nn.Module
---@field bias wick.Tensor
---@field num_batches_tracked wick.Tensor
---@field running_mean wick.Tensor
---@field running_var wick.Tensor
---@field weight wick.Tensor
---@overload fun(input: wick.Tensor): wick.Tensor

---@class wick.nn.BatchNorm2d.Options
---@field num_features? integer
---@field eps? number # By default `1e-5`.
---@field momentum? number|false # By default `0.1`.
---@field affine? boolean # By default `true`.
---@field track_running_stats? boolean # By default `true`.
---@field backend? string
---@field dtype? wick.DType

---Brings each channel of `[batch, num_features, height, width]` to a mean of 0 and a variance of 1 over the batch. With `track_running_stats` it keeps running statistics, which serve after `eval()`; they move by `momentum`, or if that is false are a plain average. With `affine` it learns a scale and a bias for each channel.
---```lua
---local nn = wick.nn
---local layer = nn.BatchNorm2d(3)
---layer(wick.full({ 8, 3, 4, 4 }, 5))
---print(layer.running_mean)
-----> tensor([0.5000, 0.5000, 0.5000], shape=[3], dtype=float32)
---```
---@class wick.nn.BatchNorm2d.Class: wick.nn.Module
---@overload fun(num_features: integer|wick.nn.BatchNorm2d.Options, eps?: number|wick.nn.BatchNorm2d.Options, momentum?: number|false|wick.nn.BatchNorm2d.Options, affine?: boolean|wick.nn.BatchNorm2d.Options, track_running_stats?: boolean|wick.nn.BatchNorm2d.Options, backend?: string|wick.nn.BatchNorm2d.Options, dtype?: wick.DType|wick.nn.BatchNorm2d.Options): wick.nn.BatchNorm2d
M.BatchNorm2d = {}

---@class wick.nn.MaxPool1d: wick.nn.Module
---@overload fun(input: wick.Tensor): wick.Tensor

---@class wick.nn.MaxPool1d.Options
---@field kernel_size? integer|integer[]
---@field stride? integer|integer[]
---@field padding? integer|integer[] # By default `0`.
---@field dilation? integer|integer[] # By default `1`.
---@field return_indices? false # By default `false`.
---@field ceil_mode? boolean # By default `false`.

---`F.max_pool1d` as a layer: the largest value in each window of `kernel_size` along signals. Windows are `stride` apart, by default side by side.
---```lua
---local nn = wick.nn
---print(nn.MaxPool1d(2)(wick.tensor { { { 1, 5, 4, 2 } } }))
-----> tensor([[[5., 4.]]], shape=[1, 1, 2], dtype=float32)
---```
---@class wick.nn.MaxPool1d.Class: wick.nn.Module
---@overload fun(kernel_size: integer|integer[]|wick.nn.MaxPool1d.Options, stride?: integer|integer[]|wick.nn.MaxPool1d.Options, padding?: integer|integer[]|wick.nn.MaxPool1d.Options, dilation?: integer|integer[]|wick.nn.MaxPool1d.Options, return_indices?: false|wick.nn.MaxPool1d.Options, ceil_mode?: boolean|wick.nn.MaxPool1d.Options): wick.nn.MaxPool1d
M.MaxPool1d = {}

---@class wick.nn.MaxPool2d: wick.nn.Module
---@overload fun(input: wick.Tensor): wick.Tensor

---@class wick.nn.MaxPool2d.Options
---@field kernel_size? integer|integer[]
---@field stride? integer|integer[]
---@field padding? integer|integer[] # By default `0`.
---@field dilation? integer|integer[] # By default `1`.
---@field return_indices? false # By default `false`.
---@field ceil_mode? boolean # By default `false`.

---`F.max_pool2d` as a layer: the largest value in each window of `kernel_size` over images. Windows are `stride` apart, by default side by side.
---```lua
---local nn = wick.nn
---print(table.unpack(nn.MaxPool2d(2)(wick.ones(2, 3, 28, 28)).shape))
-----> 2  3  14  14
---```
---@class wick.nn.MaxPool2d.Class: wick.nn.Module
---@overload fun(kernel_size: integer|integer[]|wick.nn.MaxPool2d.Options, stride?: integer|integer[]|wick.nn.MaxPool2d.Options, padding?: integer|integer[]|wick.nn.MaxPool2d.Options, dilation?: integer|integer[]|wick.nn.MaxPool2d.Options, return_indices?: false|wick.nn.MaxPool2d.Options, ceil_mode?: boolean|wick.nn.MaxPool2d.Options): wick.nn.MaxPool2d
M.MaxPool2d = {}

---@class wick.nn.AvgPool1d: wick.nn.Module
---@overload fun(input: wick.Tensor): wick.Tensor

---@class wick.nn.AvgPool1d.Options
---@field kernel_size? integer|integer[]
---@field stride? integer|integer[]
---@field padding? integer|integer[] # By default `0`.
---@field ceil_mode? boolean # By default `false`.
---@field count_include_pad? boolean # By default `true`.

---`F.avg_pool1d` as a layer: the mean of each window of `kernel_size` along signals. Windows are `stride` apart, by default side by side.
---```lua
---local nn = wick.nn
---print(nn.AvgPool1d(2)(wick.tensor { { { 1, 5, 4, 2 } } }))
-----> tensor([[[3., 3.]]], shape=[1, 1, 2], dtype=float32)
---```
---@class wick.nn.AvgPool1d.Class: wick.nn.Module
---@overload fun(kernel_size: integer|integer[]|wick.nn.AvgPool1d.Options, stride?: integer|integer[]|wick.nn.AvgPool1d.Options, padding?: integer|integer[]|wick.nn.AvgPool1d.Options, ceil_mode?: boolean|wick.nn.AvgPool1d.Options, count_include_pad?: boolean|wick.nn.AvgPool1d.Options): wick.nn.AvgPool1d
M.AvgPool1d = {}

---@class wick.nn.AvgPool2d: wick.nn.Module
---@overload fun(input: wick.Tensor): wick.Tensor

---@class wick.nn.AvgPool2d.Options
---@field kernel_size? integer|integer[]
---@field stride? integer|integer[]
---@field padding? integer|integer[] # By default `0`.
---@field ceil_mode? boolean # By default `false`.
---@field count_include_pad? boolean # By default `true`.

---`F.avg_pool2d` as a layer: the mean of each window of `kernel_size` over images. Windows are `stride` apart, by default side by side.
---```lua
---local nn = wick.nn
---print(table.unpack(nn.AvgPool2d(2)(wick.ones(2, 3, 28, 28)).shape))
-----> 2  3  14  14
---```
---@class wick.nn.AvgPool2d.Class: wick.nn.Module
---@overload fun(kernel_size: integer|integer[]|wick.nn.AvgPool2d.Options, stride?: integer|integer[]|wick.nn.AvgPool2d.Options, padding?: integer|integer[]|wick.nn.AvgPool2d.Options, ceil_mode?: boolean|wick.nn.AvgPool2d.Options, count_include_pad?: boolean|wick.nn.AvgPool2d.Options): wick.nn.AvgPool2d
M.AvgPool2d = {}

---@class wick.nn.AdaptiveAvgPool1d: wick.nn.Module
---@overload fun(input: wick.Tensor): wick.Tensor

---@class wick.nn.AdaptiveAvgPool1d.Options
---@field output_size? integer|integer[]

---Averages signals of any length to the length `output_size`.
---```lua
---local nn = wick.nn
---print(nn.AdaptiveAvgPool1d(2)(wick.range(1, 8):reshape(1, 1, 8)))
-----> tensor([[[2.5000, 6.5000]]], shape=[1, 1, 2], dtype=float32)
---```
---@class wick.nn.AdaptiveAvgPool1d.Class: wick.nn.Module
---@overload fun(output_size: integer|integer[]|wick.nn.AdaptiveAvgPool1d.Options): wick.nn.AdaptiveAvgPool1d
M.AdaptiveAvgPool1d = {}

---@class wick.nn.AdaptiveAvgPool2d: wick.nn.Module
---@overload fun(input: wick.Tensor): wick.Tensor

---@class wick.nn.AdaptiveAvgPool2d.Options
---@field output_size? integer|integer[]

---Averages images of any size to the height and width `output_size`.
---```lua
---local nn = wick.nn
---print(table.unpack(nn.AdaptiveAvgPool2d(1)(wick.ones(2, 3, 28, 20)).shape))
-----> 2  3  1  1
---```
---@class wick.nn.AdaptiveAvgPool2d.Class: wick.nn.Module
---@overload fun(output_size: integer|integer[]|wick.nn.AdaptiveAvgPool2d.Options): wick.nn.AdaptiveAvgPool2d
M.AdaptiveAvgPool2d = {}

---@class wick.nn.RNN.forward.Options
---@field input? wick.Tensor
---@field hx? wick.Tensor

---@class wick.nn.RNN: wick.nn.Module
---@field bias_hh_l0 wick.Tensor
---@field bias_ih_l0 wick.Tensor
---@field weight_hh_l0 wick.Tensor
---@field weight_ih_l0 wick.Tensor
---@overload fun(input: wick.Tensor|wick.nn.RNN.forward.Options, hx?: wick.Tensor|wick.nn.RNN.forward.Options): wick.Tensor, any

---@class wick.nn.RNN.Options
---@field input_size? integer
---@field hidden_size? integer
---@field num_layers? integer # By default `1`.
---@field nonlinearity? "tanh"|"relu" # By default `"tanh"`.
---@field bias? boolean # By default `true`.
---@field batch_first? boolean # By default `false`.
---@field dropout? number # By default `0`.
---@field bidirectional? boolean # By default `false`.
---@field backend? string
---@field dtype? wick.DType

---`num_layers` of `RNNCell`, run over a sequence of shape `[length, batch, input_size]`, or with `batch_first` `[batch, length, input_size]`. A call gives the last layer's output at each step, and the last state, `[num_layers * directions, batch, hidden_size]`; `hx` is the first, by default zeros. `dropout` acts between layers, and `bidirectional` adds a pass from the end.
---```lua
---local nn = wick.nn
---local layer = nn.RNN(4, 8, { batch_first = true })
---local output = layer(wick.ones(2, 5, 4))
---print(table.unpack(output.shape))
-----> 2  5  8
---```
---@class wick.nn.RNN.Class: wick.nn.Module
---@overload fun(input_size: integer, hidden_size: integer|wick.nn.RNN.Options, num_layers?: integer|wick.nn.RNN.Options, nonlinearity?: "tanh"|"relu"|wick.nn.RNN.Options, bias?: boolean|wick.nn.RNN.Options, batch_first?: boolean|wick.nn.RNN.Options, dropout?: number|wick.nn.RNN.Options, bidirectional?: boolean|wick.nn.RNN.Options, backend?: string|wick.nn.RNN.Options, dtype?: wick.DType|wick.nn.RNN.Options): wick.nn.RNN
---@overload fun(options: wick.nn.RNN.Options): wick.nn.RNN
M.RNN = {}

---@class wick.nn.LSTM.forward.Options
---@field input? wick.Tensor
---@field hx? wick.Tensor[]

---@class wick.nn.LSTM: wick.nn.Module
---@field bias_hh_l0 wick.Tensor
---@field bias_ih_l0 wick.Tensor
---@field weight_hh_l0 wick.Tensor
---@field weight_ih_l0 wick.Tensor
---@overload fun(input: wick.Tensor|wick.nn.LSTM.forward.Options, hx?: wick.Tensor[]|wick.nn.LSTM.forward.Options): wick.Tensor, any

---@class wick.nn.LSTM.Options
---@field input_size? integer
---@field hidden_size? integer
---@field num_layers? integer # By default `1`.
---@field bias? boolean # By default `true`.
---@field batch_first? boolean # By default `false`.
---@field dropout? number # By default `0`.
---@field bidirectional? boolean # By default `false`.
---@field proj_size? integer # By default `0`.
---@field backend? string
---@field dtype? wick.DType

---As `RNN`, with the gates and the memory of an `LSTMCell`. Its state is the list `{ h, c }`, and `proj_size` projects `h` to that width.
---```lua
---local nn = wick.nn
---local layer = nn.LSTM(4, 8, { batch_first = true })
---local output, state = layer(wick.ones(2, 5, 4))
---print(output[{ {}, -1 }]:equal(state[1][1]))
-----> true
---```
---@class wick.nn.LSTM.Class: wick.nn.Module
---@overload fun(input_size: integer, hidden_size: integer|wick.nn.LSTM.Options, num_layers?: integer|wick.nn.LSTM.Options, bias?: boolean|wick.nn.LSTM.Options, batch_first?: boolean|wick.nn.LSTM.Options, dropout?: number|wick.nn.LSTM.Options, bidirectional?: boolean|wick.nn.LSTM.Options, proj_size?: integer|wick.nn.LSTM.Options, backend?: string|wick.nn.LSTM.Options, dtype?: wick.DType|wick.nn.LSTM.Options): wick.nn.LSTM
---@overload fun(options: wick.nn.LSTM.Options): wick.nn.LSTM
M.LSTM = {}

---@class wick.nn.GRU.forward.Options
---@field input? wick.Tensor
---@field hx? wick.Tensor

---@class wick.nn.GRU: wick.nn.Module
---@field bias_hh_l0 wick.Tensor
---@field bias_hh_l0_reverse wick.Tensor
---@field bias_ih_l0 wick.Tensor
---@field bias_ih_l0_reverse wick.Tensor
---@field weight_hh_l0 wick.Tensor
---@field weight_hh_l0_reverse wick.Tensor
---@field weight_ih_l0 wick.Tensor
---@field weight_ih_l0_reverse wick.Tensor
---@overload fun(input: wick.Tensor|wick.nn.GRU.forward.Options, hx?: wick.Tensor|wick.nn.GRU.forward.Options): wick.Tensor, any

---@class wick.nn.GRU.Options
---@field input_size? integer
---@field hidden_size? integer
---@field num_layers? integer # By default `1`.
---@field bias? boolean # By default `true`.
---@field batch_first? boolean # By default `false`.
---@field dropout? number # By default `0`.
---@field bidirectional? boolean # By default `false`.
---@field backend? string
---@field dtype? wick.DType

---As `RNN`, with the gates of a `GRUCell`.
---```lua
---local nn = wick.nn
---local layer = nn.GRU(4, 8, { bidirectional = true })
---local output = layer(wick.ones(5, 2, 4))
---print(table.unpack(output.shape))
-----> 5  2  16
---```
---@class wick.nn.GRU.Class: wick.nn.Module
---@overload fun(input_size: integer, hidden_size: integer|wick.nn.GRU.Options, num_layers?: integer|wick.nn.GRU.Options, bias?: boolean|wick.nn.GRU.Options, batch_first?: boolean|wick.nn.GRU.Options, dropout?: number|wick.nn.GRU.Options, bidirectional?: boolean|wick.nn.GRU.Options, backend?: string|wick.nn.GRU.Options, dtype?: wick.DType|wick.nn.GRU.Options): wick.nn.GRU
---@overload fun(options: wick.nn.GRU.Options): wick.nn.GRU
M.GRU = {}

---@class wick.nn.RNNCell.forward.Options
---@field input? wick.Tensor
---@field hx? wick.Tensor

---@class wick.nn.RNNCell: wick.nn.Module
---@field bias_hh wick.Tensor
---@field bias_ih wick.Tensor
---@field weight_hh wick.Tensor
---@field weight_ih wick.Tensor
---@overload fun(input: wick.Tensor|wick.nn.RNNCell.forward.Options, hx?: wick.Tensor|wick.nn.RNNCell.forward.Options): any

---@class wick.nn.RNNCell.Options
---@field input_size? integer
---@field hidden_size? integer
---@field bias? boolean # By default `true`.
---@field nonlinearity? "tanh"|"relu" # By default `"tanh"`.
---@field backend? string
---@field dtype? wick.DType

---One recurrent step: the `nonlinearity` of a linear function of an input of `input_size` and the state `hx` of `hidden_size`. It gives the new state.
---```lua
---local nn = wick.nn
---local layer = nn.RNNCell(4, 8)
---print(table.unpack(layer(wick.ones(2, 4), wick.zeros(2, 8)).shape))
-----> 2  8
---```
---@class wick.nn.RNNCell.Class: wick.nn.Module
---@overload fun(input_size: integer, hidden_size: integer|wick.nn.RNNCell.Options, bias?: boolean|wick.nn.RNNCell.Options, nonlinearity?: "tanh"|"relu"|wick.nn.RNNCell.Options, backend?: string|wick.nn.RNNCell.Options, dtype?: wick.DType|wick.nn.RNNCell.Options): wick.nn.RNNCell
---@overload fun(options: wick.nn.RNNCell.Options): wick.nn.RNNCell
M.RNNCell = {}

---@class wick.nn.LSTMCell.forward.Options
---@field input? wick.Tensor
---@field hx? wick.Tensor[]

---@class wick.nn.LSTMCell: wick.nn.Module
---@field bias_hh wick.Tensor
---@field bias_ih wick.Tensor
---@field weight_hh wick.Tensor
---@field weight_ih wick.Tensor
---@overload fun(input: wick.Tensor|wick.nn.LSTMCell.forward.Options, hx?: wick.Tensor[]|wick.nn.LSTMCell.forward.Options): any

---@class wick.nn.LSTMCell.Options
---@field input_size? integer
---@field hidden_size? integer
---@field bias? boolean # By default `true`.
---@field backend? string
---@field dtype? wick.DType

---One step of a long short-term memory, on an input of `input_size`. It takes the state `hx` as a list `{ h, c }`, each of `hidden_size`, and gives the new one.
---```lua
---local nn = wick.nn
---local layer = nn.LSTMCell(4, 8)
---local state = layer(wick.ones(2, 4))
---print(table.unpack(layer(wick.ones(2, 4), state)[1].shape))
-----> 2  8
---```
---@class wick.nn.LSTMCell.Class: wick.nn.Module
---@overload fun(input_size: integer, hidden_size: integer|wick.nn.LSTMCell.Options, bias?: boolean|wick.nn.LSTMCell.Options, backend?: string|wick.nn.LSTMCell.Options, dtype?: wick.DType|wick.nn.LSTMCell.Options): wick.nn.LSTMCell
---@overload fun(options: wick.nn.LSTMCell.Options): wick.nn.LSTMCell
M.LSTMCell = {}

---@class wick.nn.GRUCell.forward.Options
---@field input? wick.Tensor
---@field hx? wick.Tensor

---@class wick.nn.GRUCell: wick.nn.Module
---@field bias_hh wick.Tensor
---@field bias_ih wick.Tensor
---@field weight_hh wick.Tensor
---@field weight_ih wick.Tensor
---@overload fun(input: wick.Tensor|wick.nn.GRUCell.forward.Options, hx?: wick.Tensor|wick.nn.GRUCell.forward.Options): any

---@class wick.nn.GRUCell.Options
---@field input_size? integer
---@field hidden_size? integer
---@field bias? boolean # By default `true`.
---@field backend? string
---@field dtype? wick.DType

---One step of a gated recurrent unit, on an input of `input_size` and the state `hx` of `hidden_size`. It gives the new state.
---```lua
---local nn = wick.nn
---local layer = nn.GRUCell(4, 8)
---print(table.unpack(layer(wick.ones(2, 4)).shape))
-----> 2  8
---```
---@class wick.nn.GRUCell.Class: wick.nn.Module
---@overload fun(input_size: integer, hidden_size: integer|wick.nn.GRUCell.Options, bias?: boolean|wick.nn.GRUCell.Options, backend?: string|wick.nn.GRUCell.Options, dtype?: wick.DType|wick.nn.GRUCell.Options): wick.nn.GRUCell
---@overload fun(options: wick.nn.GRUCell.Options): wick.nn.GRUCell
M.GRUCell = {}

---@class wick.nn.Identity: wick.nn.Module
---@overload fun(input: any): any

---Gives back its input. Like PyTorch's, it can be built with the arguments of any other layer.
---```lua
---local nn = wick.nn
---print(nn.Identity()(wick.ones(2)))
-----> tensor([1., 1.], shape=[2], dtype=float32)
---```
---@class wick.nn.Identity.Class: wick.nn.Module
---@overload fun(...: any): wick.nn.Identity
M.Identity = {}

---@class wick.nn.Flatten: wick.nn.Module
---@overload fun(input: wick.Tensor): wick.Tensor

---@class wick.nn.Flatten.Options
---@field start_dim? integer # By default `2`.
---@field end_dim? integer # By default `-1`.

---Merges the dimensions from `start_dim` to `end_dim`: by default, all but the batch.
---```lua
---local nn = wick.nn
---print(table.unpack(nn.Flatten()(wick.ones(8, 28, 28)).shape))
-----> 8  784
---```
---@class wick.nn.Flatten.Class: wick.nn.Module
---@overload fun(start_dim?: integer|wick.nn.Flatten.Options, end_dim?: integer|wick.nn.Flatten.Options): wick.nn.Flatten
M.Flatten = {}

---@class wick.nn.Unflatten: wick.nn.Module
---@overload fun(input: wick.Tensor): wick.Tensor

---@class wick.nn.Unflatten.Options
---@field dim? integer
---@field unflattened_size? integer|integer[]

---Splits the dimension `dim` into several, of the sizes `unflattened_size`.
---```lua
---local nn = wick.nn
---print(table.unpack(nn.Unflatten(2, { 28, 28 })(wick.ones(8, 784)).shape))
-----> 8  28  28
---```
---@class wick.nn.Unflatten.Class: wick.nn.Module
---@overload fun(dim: integer, unflattened_size: integer|integer[]|wick.nn.Unflatten.Options): wick.nn.Unflatten
---@overload fun(options: wick.nn.Unflatten.Options): wick.nn.Unflatten
M.Unflatten = {}

---@class wick.nn.Rearrange: wick.nn.Module
---@overload fun(input: wick.Tensor|wick.Tensor[]): wick.Tensor

---`wick.rearrange` as a layer: splits, reorders and merges axes by `pattern`, with the extents in `sizes`.
---```lua
---local nn = wick.nn
---print(table.unpack(nn.Rearrange "b c h w -> b (h w) c"(wick.ones(8, 3, 4, 4)).shape))
-----> 8  16  3
---```
---@class wick.nn.Rearrange.Class: wick.nn.Module
---@overload fun(pattern: string, sizes?: table<string, integer>): wick.nn.Rearrange
M.Rearrange = {}

---@class wick.nn.Reduce: wick.nn.Module
---@overload fun(input: wick.Tensor|wick.Tensor[]): wick.Tensor

---`wick.reduce` as a layer: combines by `reduction` the axes that are not on the right of `pattern`.
---```lua
---local nn = wick.nn
---print(table.unpack(nn.Reduce("b c h w -> b c", "mean")(wick.ones(8, 3, 4, 4)).shape))
-----> 8  3
---```
---@class wick.nn.Reduce.Class: wick.nn.Module
---@overload fun(pattern: string, reduction: string|function, sizes?: table<string, integer>): wick.nn.Reduce
M.Reduce = {}

---@class wick.nn.TransformerEncoderLayer.forward.Options
---@field src? wick.Tensor
---@field src_mask? wick.Tensor
---@field src_key_padding_mask? wick.Tensor
---@field is_causal? boolean|"upper_left"|"lower_right" # By default `false`.

---@class wick.nn.TransformerEncoderLayer: wick.nn.Module
---@field dropout wick.nn.Dropout
---@field dropout1 wick.nn.Dropout
---@field dropout2 wick.nn.Dropout
---@field linear1 wick.nn.Linear
---@field linear2 wick.nn.Linear
---@field norm1 wick.nn.LayerNorm
---@field norm2 wick.nn.LayerNorm
---@field self_attn wick.nn.MultiheadAttention
---@overload fun(src: wick.Tensor|wick.nn.TransformerEncoderLayer.forward.Options, src_mask?: wick.Tensor|wick.nn.TransformerEncoderLayer.forward.Options, src_key_padding_mask?: wick.Tensor|wick.nn.TransformerEncoderLayer.forward.Options, is_causal?: boolean|"upper_left"|"lower_right"|wick.nn.TransformerEncoderLayer.forward.Options): wick.Tensor

---@class wick.nn.TransformerEncoderLayer.Options
---@field d_model? integer
---@field nhead? integer
---@field dim_feedforward? integer # By default `2048`.
---@field dropout? number # By default `0.1`.
---@field activation? "relu"|"gelu"|function|wick.nn.Module # By default `"relu"`.
---@field layer_norm_eps? number # By default `1e-5`.
---@field batch_first? boolean # By default `false`.
---@field norm_first? boolean # By default `false`.
---@field bias? boolean # By default `true`.
---@field backend? string
---@field dtype? wick.DType

---Self-attention with `nhead` heads over the width `d_model`, and then a perceptron with `dim_feedforward` hidden units, each added to its input. The norms come after the sums, or with `norm_first` before the two parts. Sequences and masks are as for `MultiheadAttention`.
---```lua
---local nn = wick.nn
---local layer = nn.TransformerEncoderLayer(16, 4, 64, { batch_first = true })
---print(table.unpack(layer(wick.randn(2, 5, 16), { is_causal = true }).shape))
-----> 2  5  16
---```
---@class wick.nn.TransformerEncoderLayer.Class: wick.nn.Module
---@overload fun(d_model: integer, nhead: integer|wick.nn.TransformerEncoderLayer.Options, dim_feedforward?: integer|wick.nn.TransformerEncoderLayer.Options, dropout?: number|wick.nn.TransformerEncoderLayer.Options, activation?: "relu"|"gelu"|function|wick.nn.Module|wick.nn.TransformerEncoderLayer.Options, layer_norm_eps?: number|wick.nn.TransformerEncoderLayer.Options, batch_first?: boolean|wick.nn.TransformerEncoderLayer.Options, norm_first?: boolean|wick.nn.TransformerEncoderLayer.Options, bias?: boolean|wick.nn.TransformerEncoderLayer.Options, backend?: string|wick.nn.TransformerEncoderLayer.Options, dtype?: wick.DType|wick.nn.TransformerEncoderLayer.Options): wick.nn.TransformerEncoderLayer
---@overload fun(options: wick.nn.TransformerEncoderLayer.Options): wick.nn.TransformerEncoderLayer
M.TransformerEncoderLayer = {}

---@class wick.nn.TransformerEncoder.forward.Options
---@field src? wick.Tensor
---@field mask? wick.Tensor
---@field src_key_padding_mask? wick.Tensor
---@field is_causal? boolean|"upper_left"|"lower_right" # By default `false`.

---@class wick.nn.TransformerEncoder: wick.nn.Module
---@field layers wick.nn.ModuleList
---@field norm wick.nn.LayerNorm
---@overload fun(src: wick.Tensor|wick.nn.TransformerEncoder.forward.Options, mask?: wick.Tensor|wick.nn.TransformerEncoder.forward.Options, src_key_padding_mask?: wick.Tensor|wick.nn.TransformerEncoder.forward.Options, is_causal?: boolean|"upper_left"|"lower_right"|wick.nn.TransformerEncoder.forward.Options): wick.Tensor

---@class wick.nn.TransformerEncoder.Options
---@field encoder_layer? wick.nn.Module
---@field num_layers? integer
---@field norm? wick.nn.Module

---`num_layers` copies of `encoder_layer`, which all start with its values, and then the module `norm` if one is given.
---```lua
---local nn = wick.nn
---local layer = nn.TransformerEncoder(nn.TransformerEncoderLayer(16, 4, 64), 2, nn.LayerNorm(16))
---print(table.unpack(layer(wick.randn(5, 2, 16)).shape))
-----> 5  2  16
---```
---@class wick.nn.TransformerEncoder.Class: wick.nn.Module
---@overload fun(encoder_layer: wick.nn.Module, num_layers: integer|wick.nn.TransformerEncoder.Options, norm?: wick.nn.Module|wick.nn.TransformerEncoder.Options): wick.nn.TransformerEncoder
---@overload fun(options: wick.nn.TransformerEncoder.Options): wick.nn.TransformerEncoder
M.TransformerEncoder = {}

---The base class of layers and models. Extend it, define `init` and `forward`, and call the class to build a module. A field that holds a module, an `nn.Parameter` or a plain table of them registers itself.
---```lua
---local nn = wick.nn
---local Net = nn.Module:extend "Net"
---function Net:init(width)
---  self.hidden = nn.Linear(4, width)
---  self.out = nn.Linear(width, 3)
---end
---function Net:forward(x)
---  return self.out(self.hidden(x):relu())
---end
---local module = Net(8)
---print(module)
-----> Net()
----->   hidden: Linear(4, 8)
----->   out: Linear(8, 3)
---```
---@type wick.nn.Module
M.Module = nil

---@class wick.nn.Parameter.Options
---@field requires_grad? boolean # By default `true`.

---A leaf on the storage of `data`, which is trained and saved with the module that holds it in a field.
---```lua
---local nn = wick.nn
---local model = nn.Module()
---model.scale = nn.Parameter(wick.ones(2))
---print(model:state_dict().scale)
-----> tensor([1., 1.], shape=[2], dtype=float32)
---```
---@param data wick.Tensor
---@param requires_grad? boolean|wick.nn.Parameter.Options # By default `true`.
---@return wick.Tensor
function M.Parameter(data, requires_grad) end

---The functions behind the layers, and the losses. It is usually called `F`.
---```lua
---local F = wick.nn.functional
---print(F.relu(F.linear(wick.ones(3), wick.eye(2, 3))))
-----> tensor([1., 1.], shape=[2], dtype=float32)
---```
---@type wick.nn.functional
M.functional = nil

---Initial values. Each function fills a tensor in place, unrecorded, and returns it.
---```lua
---local nn = wick.nn
---print(nn.init.zeros_(nn.Linear(3, 2).weight):sum():item())
-----> 0.0
---```
---@type wick.nn.init
M.init = nil

---Clipping gradients in place, between `backward` and an optimizer's `step`. It works under `wick.compile` too.
---```lua
---local nn = wick.nn
---local layer = nn.Linear(3, 2)
---layer(wick.ones(3)):sum():backward()
---print(nn.utils.clip_grad_norm_(layer:parameters(), 1))
-----> tensor(2.8284, shape=[], dtype=float32)
---```
---@type wick.nn.utils
M.utils = nil
