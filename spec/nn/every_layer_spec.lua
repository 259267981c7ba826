-- What holds for every layer, on the cases of spec/nn/layer_cases.lua.

local cases = require "spec.nn.layer_cases"
local support = require "spec.support"
local wick = require "wick"

local nn, wave, close = wick.nn, cases.wave, support.assert_close

--- The tensors in nested lists, in order.
local function tensors_in(list, found)
  found = found or {}
  for _, item in ipairs(list) do
    if wick.is_tensor(item) then
      table.insert(found, item)
    else
      tensors_in(item, found)
    end
  end
  return found
end

--- One number that depends on every element, and on its place.
local function digest(tensors)
  local total = 0
  for i, tensor in ipairs(tensors) do
    total = total + (tensor * wave(i, tensor.shape)):sum()
  end
  return total
end

local function build(case)
  local layer = nn[case[1]](table.unpack(case[2])):to "float64"
  local _ <close> = wick.no_grad()
  for i, parameter in ipairs(layer:parameters()) do
    parameter:copy_(wave(10 + i, parameter.shape) / 2)
  end
  return layer
end

--- The digests of a layer's outputs, and of the gradients of that by its inputs and parameters.
local function digests(layer, args)
  local variables = {}
  for _, input in ipairs(tensors_in(args)) do
    variables[#variables + 1] = input.requires_grad and input or nil
  end
  local objective = digest(tensors_in { layer(table.unpack(args)) })
  return objective, digest(wick.autograd.grad(objective, tensors_in(layer:parameters(), variables)))
end

--- A copy of a call's arguments, in which the floats that go by position need gradients.
local function with_leaves(args)
  if wick.is_tensor(args) then
    return args:clone():requires_grad_(args:is_floating_point())
  end
  local copy = {}
  for key, value in pairs(args) do
    copy[key] = math.type(key) and with_leaves(value) or value
  end
  return copy
end

describe("the cases", function()
  it("cover every layer", function()
    local is_covered = { Module = true, ModuleDict = true, ModuleList = true, Sequential = true }
    for _, case in ipairs(cases) do
      is_covered[case[1]] = true
    end
    for name, class in pairs(nn) do
      assert.is_true(type(class) == "function" or not class.extend or is_covered[name], name)
    end
  end)
end)

for number, case in ipairs(cases) do
  describe(("nn.%s (case %d)"):format(case[1], number), function()
    local figures = case[4]

    it("has PyTorch's values and gradients", function()
      local layer = build(case)
      local outputs, gradients = digests(layer, with_leaves(case[3]))
      close(figures[1], outputs, 1e-8, "outputs")
      close(figures[2], gradients, 1e-8, "gradients")
      close(figures[3] or figures[1], digests(layer:eval(), with_leaves(case[3])), 1e-8, "eval")
    end)

    it("passes gradcheck", function()
      local layer = build(case)
      local function run(...) -- the parameters take part as captured tensors
        return tensors_in { layer(...) }
      end
      for _, options in ipairs { {}, { fast = true, order = 2, forward_mode = true } } do
        local ok, report = wick.gradcheck(run, case[3], options)
        assert.is_true(ok, tostring(report))
      end
    end)

    it("gives the same under compile, in both modes, and keeps the same state", function()
      local eager, traced, args = build(case), build(case), with_leaves(case[3])
      local n_traces = 0
      local compiled = wick.compile(function(...)
        n_traces = n_traces + 1
        return digests(...)
      end)
      for _, mode in ipairs { true, true, false, true } do
        local expected = wick.stack { digests(eager:train(mode), args) }
        close(expected, wick.stack { compiled(traced:train(mode), args) }, 1e-12)
      end
      assert.is_true(n_traces <= 2)
      for name, tensor in pairs(eager:state_dict()) do
        close(tensor, traced:state_dict()[name], 1e-12, name)
      end
    end)
  end)
end
