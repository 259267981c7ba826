-- Values at the edges, and refusals, of the functions behind the layers. spec/nn/calls.lua has
-- their gradients checked.

local gradients = require "spec.support.gradients"
local inputs = require "spec.support.inputs"
local support = require "spec.support"
local wick = require "wick"

local F, T, counting = wick.nn.functional, wick.tensor, inputs.counting
local close, fails, P = support.assert_close, support.assert_fails, support.leaf
local inf, nan = math.huge, 0 / 0

local function refuses(text, fn, ...)
  local args = table.pack(...)
  fails(function()
    fn(table.unpack(args, 1, args.n))
  end, "functional_spec.lua", text)
end

describe("activations", function()
  it("have PyTorch's values", function()
    local x = inputs.tensor { -4, -1, 0.5, 7 }
    close({ -0.000126685, -0.158655254, 0.345731231, 7 }, F.gelu(x))
    close({ -0.0000702459, -0.158808009, 0.345714010, 7 }, F.gelu(x, { approximate = "tanh" }))
    close({ -0.071944840, -0.268941421, 0.311229666, 6.993622642 }, F.silu(x))
    close({ -0.072591741, -0.303401461, 0.375245211, 6.999988380 }, F.mish(x))
    close({ -1.725898628, -1.111330738, 0.525350494, 7.354906911 }, F.selu(x))
    close({ 0, 0, 0.5, 6 }, F.relu6(x))
    close({ 0, -1 / 3, 0.5 * 3.5 / 6, 7 }, F.hardswish(x))
    close({ -0.8, -0.5, 1 / 3, 7 / 8 }, F.softsign(x))
    close({ -0.04, -0.01, 0.5, 7 }, F.leaky_relu(x))
    close({ 0, 6, 3 }, F.relu6(T({ -1, 9, 3 }, { dtype = "int8" })))
  end)

  it("have PyTorch's slopes at their kinks", function()
    gradients.assert_equal({ { 0, 0 } }, F.relu6, { { 0, 6 } })
    gradients.assert_equal({ { 0.01 } }, F.leaky_relu, { { 0 } })
    gradients.assert_equal({ { 0, 1 } }, F.hardswish, { { -3, 3 } })
    gradients.assert_equal({ { 0.5 } }, F.logsigmoid, { { 0 } })
  end)

  it("neither overflow nor lose their gradients far from 0", function()
    local far = { { -1000, 1000 } }
    close({ 0, 1000 }, F.softplus(T(far[1])))
    close({ -1000, 0 }, F.logsigmoid(T(far[1])))
    for _, name in ipairs { "elu", "softplus", "mish", "gelu", "silu" } do
      gradients.assert_equal({ { 0, 1 } }, F[name], far)
    end
  end)

  it("refuse what they cannot take", function()
    refuses("needs a float tensor", F.gelu, wick.ones({ 2 }, { dtype = "int64" }))
    refuses("'none' or 'tanh'", F.gelu, T { 1 }, { approximate = "fast" })
    refuses("cannot be halved", F.glu, wick.ones(2, 3))
  end)
end)

describe("convolution", function()
  it("correlates, with zeros outside", function()
    local x, weight = counting(1, 3, 3), inputs.tensor { { { { 1, 0 }, { 0, -10 } } } }
    close({ { { -49, -58 }, { -76, -85 } } }, F.conv2d(x, weight))
    close({ { { -9, -29 }, { -69, -84 } } }, F.conv2d(x, weight, T { 1 }, 2, 1))
    close({ { 21, 32, 3 } }, F.conv1d(T { { 1, 2, 3 } }, T { { { 1, 10 } } }, { padding = "same" }))
  end)

  it("gives no gradient to what a stride leaves over", function()
    local x = wick.ones({ 1, 1, 8 }, { requires_grad = true })
    F.conv1d(x, T { { { 1, 10 } } }, { stride = 3, dilation = 2 }):sum():backward()
    close({ { { 1, 0, 10, 1, 0, 10, 0, 0 } } }, x.grad)
  end)

  it("is transposed by conv_transpose", function()
    local y = F.conv_transpose1d(T { { 1, 2 } }, T { { { 1, 10, 100 } } }, T { 0.5 }, 2, 0, 1)
    close({ { 1.5, 10.5, 102.5, 20.5, 200.5, 0.5 } }, y)
  end)

  it("refuses more groups under vmap than can be counted", function()
    local slope = wick.grad(function(weight, x)
      return F.conv2d(x, weight, { groups = 1 << 62 }):sum()
    end)
    fails(function()
      wick.vmap(slope)(wick.ones(4, 0, 0, 1, 1), wick.ones(4, 1, 0, 2, 2))
    end, "too large")
  end)

  it("sets no memory aside for threads that a transposition cannot use", function()
    local y = wick.ones({ 1, 1, 2000 }, { backend = "cpu" })
    local weight = wick.ones({ 1, 1, 2000 }, { backend = "cpu" })
    local function peak(threads)
      local before = support.settled_memory()
      wick.reset_peak_memory()
      inputs.with_threads(threads, F.conv_transpose1d, y, weight)
      return wick.memory().peak - before
    end
    assert.is_true(peak(16) < 2 * peak(1))
  end)

  it("keeps the channels innermost through a block of layers", function()
    local y = F.conv2d(wick.ones(2, 3, 6, 6), wick.ones(4, 3, 3, 3))
    y = F.max_pool2d(F.batch_norm(y, { training = true }):relu(), 2)
    assert.same({ 16, 1, 8, 4 }, y:stride())
  end)

  it("names what does not fit", function()
    local x, weight = wick.ones(2, 3, 5, 5), wick.ones(4, 3, 3, 3)
    refuses(
      "takes 2 channels, but the input of shape [2, 3, 5, 5] has 3",
      F.conv2d,
      x,
      wick.ones(4, 2, 3, 3)
    )
    refuses("[batch, channels, height, width]", F.conv2d, wick.ones(5, 5), weight)
    refuses("spans 7 does not fit a side of 5", F.conv2d, x, weight, { dilation = 3 })
    refuses("stride must be at least 1", F.conv2d, x, weight, { stride = 0 })
    refuses("one integer or a list of two", F.conv2d, x, weight, { stride = { 1, 1, 1 } })
    refuses("padding can be", F.conv2d, x, weight, { padding = math.maxinteger })
    refuses("'same' needs a stride of 1", F.conv2d, x, weight, { padding = "same", stride = 2 })
    refuses("'same', 'valid' or integers", F.conv2d, x, weight, { padding = "full" })
    refuses("into 3 groups", F.conv2d, x, weight, { groups = 3 })
    refuses("bias must have shape [4]", F.conv2d, x, weight, wick.ones(3))
    refuses("float32 and the weight float64", F.conv2d, x, weight:double())
    refuses(
      "output_padding must be less",
      F.conv_transpose2d,
      x,
      wick.ones(3, 1, 2, 2),
      { output_padding = 1 }
    )
    refuses("leaves no output", F.conv_transpose2d, x, wick.ones(3, 1, 2, 2), { padding = 3 })
  end)
end)

describe("pooling", function()
  it("never lets padding win, and starts no window past the input", function()
    close({ { -1, -2 } }, F.max_pool1d(T { { -1, -2, -3 } }, 2, { padding = 1, ceil_mode = true }))
    gradients.assert_equal({ { { 1, 1, 0 } } }, function(x)
      return F.max_pool1d(x, 2, { padding = 1 })
    end, { { { -inf, -inf, -inf } } })
  end)

  it("lets NaN win at any place, and gives a tie's gradient to the first", function()
    close({ { nan, nan, 2 } }, F.max_pool1d(T { { nan, 9, 9, nan, 2, 2 } }, 2))
    gradients.assert_equal({ { { 0, 2, 0 } } }, function(x)
      return F.max_pool1d(x, 2, 1)
    end, { { { 1, 2, 2 } } })
  end)

  it("counts padding in a mean if told to, and never what hangs over", function()
    local x = T { { 3, 6, 9, 12 } }
    close({ { 3, 9, 6 } }, F.avg_pool1d(x, 3, 2, 1, true))
    close({ { 4.5, 9, 12 } }, F.avg_pool1d(x, 3, 2, 1, true, false))
  end)

  it("adapts its windows, and keeps a NaN to its own", function()
    close({ { 1.5, 3, nan } }, F.adaptive_avg_pool1d(T { { 1, 2, 3, 4, nan } }, 3))
    close({ { { 1, 1.5, 2 } } }, F.adaptive_avg_pool2d(T { { { 0, 1 }, { 2, 3 } } }, { 1, 3 }))
  end)

  it("refuses windows without a pixel", function()
    refuses("more than half", F.max_pool2d, wick.ones(1, 4, 4), 2, { padding = 2 })
    refuses("only padding", F.max_pool1d, wick.ones(1, 2), 2, { padding = 1, dilation = 3 })
    refuses("from 1 to", F.max_pool2d, wick.ones(1, 0, 4), 2)
    refuses("output_size must be at least 1", F.adaptive_avg_pool2d, wick.ones(1, 2, 2), 0)
  end)
end)

describe("normalization", function()
  it("is accurate far from 0, and over long rows", function()
    close({ -1, 1 }, F.layer_norm(T { 1e6 - 1, 1e6 + 1 }, 2, { eps = 0 }))
    close(
      { { -1 }, { 1 } },
      F.batch_norm(T { { 1e6 - 1 }, { 1e6 + 1 } }, { training = true, eps = 0 })
    )
    local long = T({ 100.25, 99.75 }):tile(500000)
    close(1, F.layer_norm(long, #long, { eps = 0 })[1])
    close({ 1 }, F.batch_norm(long:unsqueeze(2), { training = true, eps = 0 })[1])
  end)

  it("divides by the root mean square, and standardizes groups", function()
    close({ 0.2, -1.4 }, F.rms_norm(T { 1, -7 }, 2))
    close(
      { { -1, 2, 3, -4 } },
      F.group_norm(T { { 1, 3, 9, 5 } }, 2, T { 1, 2, 3, 4 }, { eps = 0 })
    )
  end)

  it("uses the batch's biased variance, and keeps the unbiased one", function()
    local mean, variance = T { 0 }, T { 1 }
    close(
      { { -1 }, { 1 } },
      F.batch_norm(T { { 1 }, { 5 } }, mean, variance, { training = true }),
      1e-5
    )
    close({ 0.3, 1.7 }, wick.cat { mean, variance })
    close({ { 1 } }, F.batch_norm(T { { 0.3 + 1.7 ^ 0.5 } }, mean, variance, { eps = 0 }))
  end)

  it("leaves the running moments alone when refused, and for an empty batch", function()
    local mean, variance = T { 0, 0 }, T { 1, 1 }
    local options = { training = true }
    refuses("more than one value", F.batch_norm, wick.ones(1, 2), mean, variance, options)
    refuses("broadcast", F.batch_norm, wick.rand(3, 2), mean, T({ 1 }):expand(2), options)
    F.batch_norm(wick.ones(0, 2), mean, variance, options)
    close({ 0, 0, 1, 1 }, wick.cat { mean, variance })
  end)

  it("keeps a gradient from evaluation right after a later training step", function()
    local x, mean, variance = P { { 1 }, { 2 } }, T { 0 }, T { 4 }
    local y = F.batch_norm(x, mean, variance, { eps = 0 })
    F.batch_norm(T { { 1 }, { 50 } }, mean, variance, { training = true })
    y:sum():backward()
    close({ { 0.5 }, { 0.5 } }, x.grad)
  end)

  it("has a gradient in evaluation that does not depend on the input", function()
    local x = P { { inf }, { nan }, { 1 } }
    F.batch_norm(x, T { 7 }, T { 4 }, T { 3 }, T { 5 }, { eps = 0 }):sum():backward()
    close({ { 1.5 }, { 1.5 }, { 1.5 } }, x.grad)
  end)

  it("makes unit vectors, and takes zeros", function()
    close({ { 0.6, 0.8 }, { 0, 0 } }, F.normalize(T { { 3, 4 }, { 0, 0 } }))
    close({ 0.96, 0 }, F.cosine_similarity(T { { 3, 4 }, { 0, 0 } }, T { 4, 3 }))
  end)

  it("gives cosine_similarity its true gradient where a norm is below eps", function()
    local x = P { { 3e-9, 4e-9 } }
    F.cosine_similarity(x, T { { 1, 0 } }):sum():backward()
    close({ { 1e8, 0 } }, x.grad)
  end)

  it("names what does not fit", function()
    local x = wick.ones(2, 6)
    refuses("[2, 6] does not end in the normalized_shape [2]", F.layer_norm, x, 2)
    refuses("the weight must have shape [6], not [2]", F.layer_norm, x, 6, wick.ones(2))
    refuses("into 4 groups", F.group_norm, x, 4)
    refuses("running_mean and running_var", F.batch_norm, x)
    refuses("eps cannot be negative", F.rms_norm, x, 6, { eps = -1 })
  end)
end)

describe("attention", function()
  local attend = F.scaled_dot_product_attention

  it("gives 0 for a query that may look nowhere, also in its gradient", function()
    for _, backend in ipairs { "cpu", "reference" } do
      local q = T({ { { 1 }, { 1 } } }, { requires_grad = true, backend = backend })
      local y = attend(q, q, q, T({ { true, true }, { false, false } }, { backend = backend }))
      y:sum():backward()
      close({ { { 1 }, { 0 } } }, y)
      close({ { { 0.5 }, { 0.5 } } }, q.grad)
    end
  end)

  it("needs to be told the corner of a causal mask that is not square", function()
    local q, k, v = wick.zeros(2, 1), wick.zeros(3, 1), T { { 3 }, { 5 }, { 10 } }
    close({ { 3 }, { 4 } }, attend(q, k, v, { is_causal = "upper_left" }))
    close({ { 4 }, { 6 } }, attend(q, k, v, { is_causal = "lower_right" }))
    close({ { 0 }, { 3 }, { 4 } }, attend(k, q, v:narrow(1, 1, 2), { is_causal = "lower_right" }))
    refuses("lower_right", attend, q, k, v, { is_causal = true })
  end)

  it("drops weights, and scales the rest", function()
    wick.manual_seed(1)
    local y = attend(wick.zeros(2000, 1), wick.zeros(1, 1), wick.ones(1, 1), { dropout_p = 0.75 })
    close({ 0, 4 }, (y:unique()))
    close(1, y:mean(), 0.1)
  end)

  it("needs memory that is linear in the context, forward and backward", function()
    local q = wick.randn({ 3000, 4 }, { requires_grad = true, backend = "cpu" })
    local before = support.settled_memory()
    wick.reset_peak_memory()
    inputs.with_threads(2, function()
      attend(q, q, q, { is_causal = true }):sum():backward()
    end)
    assert.is_true(wick.memory().peak - before < 3000 * 3000 * 4 / 10)
  end)

  it("lets heads that were split by a view be merged by one", function()
    local q = wick
      .ones({ 2, 5, 12 }, { backend = "cpu" })
      :rearrange("b t (h d) -> b h t d", { h = 3 })
    local y = attend(q, q, q)
    assert.is_true(y:rearrange("b h t d -> b t (h d)"):shares_storage(y))
  end)

  it("names what does not fit", function()
    local q = wick.ones(3, 2, 4)
    refuses("not [3, 2, 4], [3, 2, 5] and [3, 2, 4]", attend, q, wick.ones(3, 2, 5), q)
    refuses("scores' shape [3, 2, 2], but is float32 of shape [3]", attend, q, q, q, wick.ones(3))
    refuses("must be bool or float", attend, q, q, q, wick.ones({ 2 }, { dtype = "int64" }))
    refuses(
      "3 heads of queries cannot share 2",
      attend,
      q,
      q[{ { 1, 2 } }],
      q,
      { enable_gqa = true }
    )
  end)
end)

describe("embedding and one_hot", function()
  it("count from 1", function()
    local weight = counting(3, 2)
    close({ { 5, 6 }, { 1, 2 } }, F.embedding({ 3, 1 }, weight))
    close({ { 0, 0, 1 }, { 1, 0, 0 } }, F.one_hot { 3, 1 })
    refuses(
      "id 0 is out of range for 3 embeddings: counting starts at 1",
      F.embedding,
      { 0 },
      weight
    )
    refuses("id -1 is out of range", F.embedding, { -1 }, weight)
    refuses("label 0 is out of range for 3 classes: counting starts at 1", F.one_hot, { 0 }, 3)
    refuses("label 4 is out of range", F.one_hot, { 4 }, 3)
    refuses("must be integers", F.embedding, T { 1 }, weight)
  end)

  it("give the padding's row its values, but no gradient or tangent", function()
    local function lookup(weight)
      return F.embedding({ 1, 2, 2, 1, 1 }, weight, 2)
    end
    close({ { 7 }, { 8 }, { 8 }, { 7 }, { 7 } }, lookup(T { { 7 }, { 8 } }))
    gradients.assert_equal({ { { 3 }, { 0 } } }, lookup, { { { 7 }, { 8 } } })
    close(3, select(2, wick.jvp(lookup, { wick.ones(2, 1) }, { wick.ones(2, 1) })):sum())
    refuses("counting starts at 1 (in padding_idx)", F.embedding, { 1 }, wick.ones(2, 1), 0)
  end)
end)

describe("pad", function()
  it("has four modes, and crops", function()
    local x = T { 1, 2, 3 }
    close({ 9, 1, 2 }, F.pad(x, { 1, -1 }, { value = 9 }))
    close({ 3, 2, 1, 2, 3, 2 }, F.pad(x, { 2, 1 }, "reflect"))
    close({ 1, 1, 1, 2, 3, 3 }, F.pad(x, { 2, 1 }, "replicate"))
    close({ 2, 3, 1, 2, 3, 1 }, F.pad(x, { 2, 1 }, "circular"))
    assert.is_false(F.pad(x, { 0, -1 }):shares_storage(x))
    refuses("too few to make a margin of 3", F.pad, x, { 3, 0 }, "reflect")
    refuses("cannot crop", F.pad, x, { -2, -2 })
    refuses("pairs of amounts", F.pad, x, { 1, 1, 1, 1 })
    fails(function()
      F.pad(x, { math.maxinteger, math.maxinteger })
    end, "pad")
  end)
end)

describe("the losses of pairs", function()
  it("have PyTorch's values", function()
    local x, target = T { 0.5, -3 }, T { 0, 0 }
    close(1.75, F.l1_loss(x, target))
    close({ 0.125, 4 }, F.huber_loss(x, target, { delta = 2, reduction = "none" }))
    close({ 0.0625, 2 }, F.smooth_l1_loss(x, target, { beta = 2, reduction = "none" }))
    close(
      math.log(2),
      F.kl_div(T({ { 0.5, 0.5 } }):log(), T { { 1, 0 } }, { reduction = "batchmean" })
    )
    close(
      { 2000, 1000, 0 },
      F.binary_cross_entropy_with_logits(
        T { -1000, 1000, 1000 },
        T { 1, 0, 1 },
        { reduction = "none", pos_weight = T(2) }
      )
    )
  end)

  it("stay finite for a probability of 0 or 1, and still push it the right way", function()
    local p = P({ 0, 1, 1 }, "float64")
    local losses = F.binary_cross_entropy(p, T { 1, 0, 1 }, { reduction = "none" })
    close({ 100, 100, 0 }, losses)
    losses:sum():backward()
    close({ -1e12, 1e12, 0 }, p.grad)
  end)

  it(
    "refuse unequal shapes, and scores for probabilities, also in a plan and under vmap",
    function()
      for _, name in ipairs { "l1_loss", "huber_loss", "binary_cross_entropy_with_logits" } do
        refuses("[2, 1] and the target [2]", F[name], wick.ones(2, 1), wick.ones(2))
      end
      local loss = F.binary_cross_entropy
      for _, f in ipairs { loss, wick.compile(loss), wick.vmap(loss) } do
        refuses("binary_cross_entropy_with_logits", f, T { 0.5, 2 }, T { 1, 1 })
      end
    end
  )
end)
