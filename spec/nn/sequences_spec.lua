-- Attention, transformers and recurrent layers, beyond what holds for every layer.

local support = require "spec.support"
local wick = require "wick"

local nn, T = wick.nn, wick.tensor
local close, refuses = support.assert_close, support.assert_refuses

local function names_of(layer)
  local names = {}
  for name in layer:named_parameters() do
    table.insert(names, name)
  end
  return table.concat(names, " ")
end

--- Asserts that a layer draws its dropout afresh while training, as well under compile and in a
--- graph, and has none after `eval()`.
local function assert_drops(layer, run, x)
  local compiled, graph = wick.compile(run), run(wick.placeholder(x.shape, { name = "x" }))
  local draws = {}
  for seed = 1, 2 do
    wick.manual_seed(seed)
    draws[seed] = run(x)
    wick.manual_seed(seed)
    close(draws[seed], compiled(x), 1e-5)
  end
  assert.is_false(draws[1]:allclose(draws[2]))
  assert.is_false(graph:eval({ x = x }):allclose(graph:eval { x = x }))
  layer:eval()
  for _, output in ipairs { run(x), compiled(x), graph:eval { x = x } } do
    close(run(x), output, 1e-5)
  end
end

before_each(function()
  wick.manual_seed(1)
end)

describe("nn.MultiheadAttention", function()
  it("has PyTorch's parameters, in their order", function()
    local out = " out_proj.weight out_proj.bias"
    assert.equal("in_proj_weight in_proj_bias" .. out, names_of(nn.MultiheadAttention(4, 2)))
    assert.equal(
      "q_proj_weight k_proj_weight v_proj_weight in_proj_bias bias_k bias_v" .. out,
      names_of(nn.MultiheadAttention(4, 2, { kdim = 3, add_bias_kv = true }))
    )
    assert.equal("in_proj_weight out_proj.weight", names_of(nn.MultiheadAttention(4, 2, 0, false)))
  end)

  it("starts with Xavier's weights and no biases", function()
    local layer = nn.MultiheadAttention(64, 2)
    assert.near(math.sqrt(6 / 256), layer.in_proj_weight:abs():max():item(), 1e-3)
    assert.near(1 / 8, layer.out_proj.weight:abs():max():item(), 1e-3)
    assert.is_false(layer.in_proj_bias:any() or layer.out_proj.bias:any())
  end)

  it("gives weights that are averaged, by head, or not at all", function()
    local layer, x, memory = nn.MultiheadAttention(8, 4), wick.randn(3, 2, 8), wick.randn(5, 2, 8)
    local output, mean = layer(x, memory, memory)
    local _, by_head = layer(x, memory, memory, { average_attn_weights = false })
    assert.same({ { 3, 2, 8 }, { 2, 4, 3, 5 } }, { output.shape, by_head.shape })
    close(by_head:mean(2), mean)
    local alone, none = layer(x, memory, memory, nil, false)
    close(output, alone)
    assert.is_nil(none)
  end)

  it("gives the same for one tensor as for three equal ones", function()
    local layer, x = nn.MultiheadAttention(4, 2), wick.randn(3, 2, 4)
    nn.init.normal_(layer.in_proj_bias)
    close(layer(x, x:clone(), x:clone()), (layer(x, x, x)))
  end)

  it("hides a key where a mask is true, and gives zeros if all are hidden", function()
    local layer, x = nn.MultiheadAttention(2, 1), wick.randn(2, 2):requires_grad_()
    local output, weights = layer(x, x, x, { attn_mask = T { { true, false }, { true, true } } })
    close({ { 0, 1 }, { 0, 0 } }, weights)
    close({ 0, 0 }, output[2])
    assert.is_true(wick.autograd.grad(output, x)[1]:isfinite():all())
  end)

  it("continues a causal sequence from its last queries", function()
    for _, add_zero_attn in ipairs { false, true } do
      local layer = nn.MultiheadAttention(4, 2, { add_zero_attn = add_zero_attn })
      local x = wick.randn(5, 4)
      local whole = layer(x, x, x, { is_causal = true })
      for corner, rows in pairs { upper_left = { { 1, 2 } }, lower_right = { { 4, 5 } } } do
        close(whole[rows], (layer(x[rows], x, x, { is_causal = corner, need_weights = false })))
      end
    end
  end)

  it("needs memory that is linear in the length when it gives no weights", function()
    local layer, x = nn.MultiheadAttention(4, 1):to "cpu", wick.randn(1024, 4):to "cpu"
    local options = { need_weights = false, is_causal = true, key_padding_mask = x:sum(2):gt(2) }
    local before = support.settled_memory()
    wick.reset_peak_memory()
    layer(x, x, x, options):sum():backward()
    assert.is_true(wick.memory().peak - before < 1024 * 1024 * 4 // 2)
  end)

  it("drops weights while training", function()
    for _, need_weights in ipairs { true, false } do
      local layer = nn.MultiheadAttention(4, 2, 0.5)
      assert_drops(layer, function(x)
        return (layer(x, x, x, nil, need_weights))
      end, wick.randn(5, 4))
    end
  end)

  it("takes sizes that a division has made floats", function()
    local x = wick.ones(3, 4)
    assert.same({ 3, 4 }, nn.MultiheadAttention(8 / 2, 4 / 2)(x, x, x).shape)
  end)

  it("names what does not fit", function()
    refuses("embed_dim (5) must be divisible by num_heads (2)", nn.MultiheadAttention, 5, 2)
    refuses("dropout must be a number from 0 to 1", nn.MultiheadAttention, 4, 2, 1.5)
    local layer, x, memory = nn.MultiheadAttention(4, 2), wick.ones(3, 2, 4), wick.ones(5, 2, 4)
    refuses("key must be a tensor, not nil", layer, x)
    refuses("[length, 4] or [length, batch, 4], not [3, 2]", layer, wick.ones(3, 2), x, x)
    refuses("key must have shape [5, 2, 4], not [5, 1, 4]", layer, x, wick.ones(5, 1, 4), memory)
    refuses("value must have shape [5, 2, 4], not [3, 2, 4]", layer, x, memory, x)
    for message, options in pairs {
      ["attn_mask must have shape [3, 5] or [4, 3, 5], not [2, 3, 5]"] = {
        attn_mask = wick.ones(2, 3, 5),
      },
      ["key_padding_mask must have shape [2, 5]"] = { key_padding_mask = wick.ones(5, 2) },
      ["true hides a key, or float, not int64"] = { attn_mask = wick.ones(3, 5):long() },
      ["MultiheadAttention: is_causal = true needs as many"] = { is_causal = true },
      ["did you mean 'attn_mask'"] = { atn_mask = x },
    } do
      refuses(message, layer, x, memory, memory, options)
    end
  end)
end)

describe("nn.TransformerEncoderLayer", function()
  it("has PyTorch's parameters, in their order", function()
    assert.equal(
      "self_attn.in_proj_weight self_attn.out_proj.weight linear1.weight linear2.weight "
        .. "norm1.weight norm2.weight",
      names_of(nn.TransformerEncoderLayer(4, 2, { bias = false }))
    )
    assert.same({ 2048, 4 }, nn.TransformerEncoderLayer(4, 2).linear1.weight.shape)
  end)

  it("takes its activation by name, as a function or as a module", function()
    local x, outputs = wick.randn(3, 4), {}
    for i, activation in ipairs { "gelu", nn.functional.gelu, nn.GELU(), "relu" } do
      wick.manual_seed(1)
      outputs[i] = nn.TransformerEncoderLayer(4, 2, 8, 0, activation)(x)
      assert.equal(i < 4, outputs[i]:equal(outputs[1]))
    end
  end)

  it("drops while training", function()
    local layer = nn.TransformerEncoderLayer(4, 2, 8, 0.3)
    assert_drops(layer, function(x)
      return layer(x)
    end, wick.randn(5, 4))
  end)

  it("names what does not fit", function()
    refuses("d_model (5) must be divisible by nhead (2)", nn.TransformerEncoderLayer, 5, 2)
    refuses("'relu', 'gelu', a function or a module", nn.TransformerEncoderLayer, 4, 2, 8, 0, "elu")
    local layer = nn.TransformerEncoderLayer(4, 2, 8, { batch_first = true })
    refuses("src must have shape [length, 4] or [batch, length, 4]", layer, wick.ones(2, 3, 5))
  end)
end)

describe("nn.TransformerEncoder", function()
  it("has copies of its layer, which share nothing with it", function()
    local layer = nn.TransformerEncoderLayer(4, 2, 8)
    layer:register_buffer("seen", T { 7 })
    layer.norm2.weight = layer.norm1.weight:requires_grad_(false)
    local encoder = nn.TransformerEncoder(layer, 2)
    for name, tensor in pairs(layer:state_dict()) do
      local copy = encoder:state_dict()["layers.1." .. name]
      assert.same({ true, false }, { copy:equal(tensor), copy:shares_storage(tensor) })
    end
    assert.equal(2 * #layer:parameters(), #encoder:parameters())
    assert.is_false(encoder.layers[1].norm2.weight.requires_grad)
    assert_drops(encoder, function(x)
      return encoder(x)
    end, wick.randn(5, 4))
    assert.is_true(layer.training)
  end)
end)

describe("a recurrent layer", function()
  it("has PyTorch's parameters, in their order", function()
    assert.equal("weight_ih weight_hh bias_ih bias_hh", names_of(nn.GRUCell(1, 2)))
    assert.equal(
      "weight_ih_l0 weight_hh_l0 weight_ih_l1 weight_hh_l1",
      names_of(nn.RNN(1, 2, 2, { bias = false }))
    )
    local forward = "weight_ih_l0 weight_hh_l0 bias_ih_l0 bias_hh_l0 weight_hr_l0"
    assert.equal(
      forward .. " " .. forward:gsub("l0", "l0_reverse"),
      names_of(nn.LSTM(1, 2, { bidirectional = true, proj_size = 1 }))
    )
  end)

  it("starts uniform within 1 / sqrt(hidden_size)", function()
    for _, values in ipairs(nn.LSTM(3, 100):parameters()) do
      assert.near(0.099, values:abs():max():item(), 0.001)
    end
  end)

  it("continues from the state that it gave, also for an empty batch", function()
    for _, class in ipairs { nn.RNN, nn.LSTM, nn.GRU } do
      local layer, x = class(3, 2, 2), wick.randn(5, 4, 3)
      local start, state = layer(x[{ { 1, 2 } }])
      close(layer(x), wick.cat { start, (layer(x[{ { 3, 5 } }], { hx = state })) })
      assert.same({ 5, 0, 2 }, layer(wick.ones(5, 0, 3)).shape)
    end
  end)

  it("drops between its levels while training, and not after the last", function()
    local layer, single, x = nn.GRU(3, 4, 2, { dropout = 0.5 }), nn.GRU(3, 4), wick.randn(5, 3)
    assert_drops(layer, function(input)
      return (layer(input))
    end, x)
    local plain = single(x)
    single.dropout = 0.5
    assert.is_true(plain:equal((single(x))))
  end)

  it("writes no more in each step of a longer sequence, forward and backward", function()
    local layer = nn.LSTM(8, 8)
    local function bytes_for(length)
      local total = 0
      local profile = wick.profile(function()
        layer(wick.ones(length, 4, 8)):sum():backward()
      end)
      for _, op in ipairs(profile.ops) do
        total = total + op.bytes
      end
      return total
    end
    assert.is_true(bytes_for(200) < 11 * bytes_for(20))
  end)

  it("takes a placeholder of any length", function()
    local layer, input = nn.LSTM(3, 2, 2), wick.placeholder({ -1, -1, 3 }, { name = "x" })
    local output, state = layer(input)
    local slope = wick.autograd.grad(output, layer.weight_hh_l0)[1]
    assert.same({ { -1, -1, 2 }, { 2, -1, 2 } }, { output.shape, state[2].shape })
    for length = 2, 3 do
      local x = wick.randn(length, 4, 3)
      close(layer(x), output:eval { x = x })
      close(wick.autograd.grad(layer(x), layer.weight_hh_l0)[1], slope:eval { x = x })
    end
  end)

  it("names what does not fit", function()
    refuses("LSTM: proj_size (2) must be less than hidden_size", nn.LSTM, 3, 2, { proj_size = 2 })
    refuses("GRU: no argument is named 'proj_size'", nn.GRU, 3, 2, { proj_size = 1 })
    refuses("nonlinearity must be 'tanh' or 'relu'", nn.RNN, 3, 2, 1, "gelu")
    refuses("num_layers must be an integer from 1 up", nn.RNN, 3, 2, 0)
    local gru, lstm, x, h = nn.GRU(3, 2), nn.LSTM(3, 2), wick.ones(5, 4, 3), wick.ones(1, 4, 2)
    refuses("GRU: input must have shape [length, 3] or [length, batch, 3]", gru, h)
    refuses("has no steps", gru, wick.ones(0, 3))
    refuses("hx must have shape [1, 4, 2], not [4, 2]", gru, x, h[1])
    refuses("hx must be a list of two tensors", lstm, x, h)
    refuses("c must have shape [1, 4, 2], not [1, 1, 2]", lstm, x, { h, wick.ones(1, 1, 2) })
    refuses("c is float64, but the input is float32", lstm, x, { h, h:double() })
    refuses("GRUCell: input must have shape [5, 3] or [3], not [5, 4, 3]", nn.GRUCell(3, 2), x)
  end)
end)
