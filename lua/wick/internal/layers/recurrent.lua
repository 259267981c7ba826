--- RNN, LSTM and GRU, over whole sequences and as single steps.

local F = require "wick.nn.functional"
local cells = require "wick.internal.layers.cells"
local check = require "wick.internal.check"
local define = require "wick.internal.layers.define"
local probe = require "wick.internal.graph.probe"
local symbols = require "wick.internal.graph.symbols"
local wick = require "wick"

local INPUT_SIZE = { "input_size", check.count }
local HIDDEN_SIZE = { "hidden_size", check.count }
local BIAS = { "bias", check.boolean, default = true }
local NONLINEARITY = { "nonlinearity", define.choice("tanh", "relu"), default = "tanh" }

---@param level integer From 1, though the names count from 0.
---@param direction integer
---@return string
local function suffix_of(level, direction)
  return ("_l%d%s"):format(level - 1, direction == 2 and "_reverse" or "")
end

---@param layer wick.nn.Module
---@return integer
local function count_directions(layer)
  return layer.bidirectional and 2 or 1
end

---@param self wick.nn.Module
---@param cell wick.internal.Cell
---@param args table
local function build_stack(self, cell, args)
  if args.proj_size and args.proj_size >= args.hidden_size then
    local message = "proj_size (%d) must be less than hidden_size (%d)"
    check.fail(self.__name, message, args.proj_size, args.hidden_size)
  end
  local rows, width = cell.gates * args.hidden_size, args.input_size
  for level = 1, args.num_layers do
    for direction = 1, count_directions(self) do
      cells.add_weights(self, suffix_of(level, direction), rows, width, args)
    end
    width = count_directions(self) * cells.output_width(args)
  end
end

--- One cell's pass over a sequence. It unbinds the steps, because the gradient of each slice would
--- be as large as the whole sequence.
---@param self wick.nn.Module
---@param cell wick.internal.Cell
---@param input wick.Tensor With the steps first.
---@param level integer
---@param direction integer
---@param h wick.Tensor
---@param c? wick.Tensor
---@return wick.Tensor outputs
---@return wick.Tensor h
---@return wick.Tensor? c
local function scan(self, cell, input, level, direction, h, c)
  local weights = cells.weights_of(self, suffix_of(level, direction))
  local projected = F.linear(input, weights.weight_ih, weights.bias_ih)
  if probe.is_rehearsing then -- a placeholder's unknown length is tried as thousands of steps
    h, c = cell.step(self, weights, projected[1], h, c)
    return h:expand(#input, table.unpack(h.shape)), h, c
  end
  local steps = projected:unbind(1)
  for i = 1, #steps do
    local t = direction == 1 and i or #steps + 1 - i
    h, c = cell.step(self, weights, steps[t], h, c)
    steps[t] = h
  end
  return wick.stack(steps), h, c
end

---@param self wick.nn.Module
---@param cell wick.internal.Cell
---@param args table
---@return wick.Tensor output
---@return wick.Tensor|wick.Tensor[] state
local function run_stack(self, cell, args)
  local length, batch = define.check_sequence(self, "input", args.input, self.input_size)
  if length == 0 then
    check.fail(self.__name, "the input, of shape %s, has no steps", check.shape_text(args.input))
  end
  local time, directions = define.time_dim(self, args.input), count_directions(self)
  local h, c = cells.first_state(self, cell, args, self.num_layers * directions, batch)
  local hs, cs, x = h:unbind(1), c and c:unbind(1) or {}, args.input:transpose(1, time)
  for level = 1, self.num_layers do
    x = level > 1 and F.dropout(x, self.dropout, self.training) or x
    local outputs = {}
    for direction = 1, directions do
      local i = (level - 1) * directions + direction
      outputs[direction], hs[i], cs[i] = scan(self, cell, x, level, direction, hs[i], cs[i])
    end
    x = directions == 2 and wick.cat(outputs, -1) or outputs[1]
  end
  return x:transpose(1, time), c and { wick.stack(hs), wick.stack(cs) } or wick.stack(hs)
end

--- A layer that gives the outputs of its last level, and the last state of every level.
---@param name "RNN"|"LSTM"|"GRU"
---@return wick.nn.Module
local function stack_class(name)
  local params = {
    INPUT_SIZE,
    HIDDEN_SIZE,
    { "num_layers", check.count, default = 1 },
    BIAS,
    define.BATCH_FIRST,
    { "dropout", define.probability, default = 0 },
    { "bidirectional", check.boolean, default = false },
    define.BACKEND,
    define.DTYPE,
  }
  if name == "RNN" then
    table.insert(params, 4, NONLINEARITY)
  elseif name == "LSTM" then
    table.insert(params, 8, { "proj_size", check.size, default = 0 })
  end
  local cell = cells[name]
  local class = define.layer(name, params, function(self, args)
    build_stack(self, cell, args)
  end)

  local forward_params = cells.forward_params(cell)

  -- As one node, so that a graph of placeholders takes sequences of any length.
  ---@param ... any
  ---@return wick.Tensor output
  ---@return any state
  class.forward = symbols.whole(name, function(self, ...)
    return run_stack(self, cell, check.arguments(name, forward_params, ...))
  end)

  return class
end

--- A layer that makes one step, and gives the new state.
---@param kind "RNN"|"LSTM"|"GRU"
---@return wick.nn.Module
local function step_class(kind)
  local params = { INPUT_SIZE, HIDDEN_SIZE, BIAS, define.BACKEND, define.DTYPE }
  if kind == "RNN" then
    table.insert(params, 4, NONLINEARITY)
  end
  local name, cell = kind .. "Cell", cells[kind]
  local class = define.layer(name, params, function(self, args)
    cells.add_weights(self, "", cell.gates * args.hidden_size, args.input_size, args)
  end)

  local forward_params = cells.forward_params(cell)

  ---@param ... any
  ---@return any state
  class.forward = symbols.whole(name, function(self, ...)
    local args = check.arguments(name, forward_params, ...)
    local input, weights = args.input, cells.weights_of(self, "")
    local batch = input.ndim > 1 and #input or nil
    define.check_shape(self, "input", input, { batch or 1, self.input_size }, { self.input_size })
    local x = F.linear(input, weights.weight_ih, weights.bias_ih)
    local h, c = cell.step(self, weights, x, cells.first_state(self, cell, args, batch))
    return c and { h, c } or h
  end)

  return class
end

local recurrent = {}

---@help wick.nn.RNN
--- `num_layers` of `RNNCell`, run over a sequence of shape `[length, batch, input_size]`, or with
--- `batch_first` `[batch, length, input_size]`. A call gives the last layer's output at each step,
--- and the last state, `[num_layers * directions, batch, hidden_size]`; `hx` is the first, by
--- default zeros. `dropout` acts between layers, and `bidirectional` adds a pass from the end.
--- > local layer = nn.RNN(4, 8, { batch_first = true })
--- > local output = layer(wick.ones(2, 5, 4))
--- > table.unpack(output.shape)

---@help wick.nn.LSTM
--- As `RNN`, with the gates and the memory of an `LSTMCell`. Its state is the list `{ h, c }`, and
--- `proj_size` projects `h` to that width.
--- > local layer = nn.LSTM(4, 8, { batch_first = true })
--- > local output, state = layer(wick.ones(2, 5, 4))
--- > output[{ {}, -1 }]:equal(state[1][1])

---@help wick.nn.GRU
--- As `RNN`, with the gates of a `GRUCell`.
--- > local layer = nn.GRU(4, 8, { bidirectional = true })
--- > local output = layer(wick.ones(5, 2, 4))
--- > table.unpack(output.shape)

---@help wick.nn.RNNCell
--- One recurrent step: the `nonlinearity` of a linear function of an input of `input_size` and the
--- state `hx` of `hidden_size`. It gives the new state.
--- > local layer = nn.RNNCell(4, 8)
--- > table.unpack(layer(wick.ones(2, 4), wick.zeros(2, 8)).shape)

---@help wick.nn.LSTMCell
--- One step of a long short-term memory, on an input of `input_size`. It takes the state `hx` as a
--- list `{ h, c }`, each of `hidden_size`, and gives the new one.
--- > local layer = nn.LSTMCell(4, 8)
--- > local state = layer(wick.ones(2, 4))
--- > table.unpack(layer(wick.ones(2, 4), state)[1].shape)

---@help wick.nn.GRUCell
--- One step of a gated recurrent unit, on an input of `input_size` and the state `hx` of
--- `hidden_size`. It gives the new state.
--- > local layer = nn.GRUCell(4, 8)
--- > table.unpack(layer(wick.ones(2, 4)).shape)

for _, kind in ipairs { "RNN", "LSTM", "GRU" } do
  recurrent[kind], recurrent[kind .. "Cell"] = stack_class(kind), step_class(kind)
end

return recurrent
