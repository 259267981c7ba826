-- Right calls, for a fuzzer to spoil. Each has a `name`, a function `fn`, one that makes fresh
-- `arguments`, and, if it gives an object, one that will `use` that.

local inputs = require "spec.support.inputs"
local slots = require "spec.support.slots"
local wick = require "wick"

local nn, optim = wick.nn, wick.optim

local calls = {}

local function add(name, fn, arguments, use)
  table.insert(calls, { name = name, fn = fn, arguments = arguments, use = use })
end

local function given(...)
  local args = table.pack(...)
  return function()
    return table.unpack(args, 1, args.n)
  end
end

local function add_catalog(catalog, dtype, find)
  for _, name in ipairs(inputs.keys(catalog)) do
    local call, fn = catalog[name][#catalog[name]], find(name)
    if fn then
      add(name, fn, function()
        return slots.arguments(call, slots.drawn(call, dtype))
      end)
    end
  end
end

add_catalog(require "spec.ops.calls", "float32", function(name)
  return rawget(wick, name) or rawget(nn.functional, name)
end)
add_catalog(require "spec.linalg.calls", nil, function(name)
  return rawget(wick.linalg, name)
end)

local has_case = {}
for _, case in ipairs(require "spec.nn.layer_cases") do
  local class, arguments = nn[case[1]], given(table.unpack(case[2]))
  local function run(layer, ...)
    return (layer:double()(...))
  end
  if not has_case[class] then
    has_case[class] = true
    add("nn." .. case[1], class, arguments, function(layer)
      return run(layer, table.unpack(case[3]))
    end)
    add(case[1] .. ":forward", function(...)
      return run(class(arguments()), ...)
    end, given(table.unpack(case[3])))
  end
end

for _, name in ipairs { "Sequential", "ModuleList", "ModuleDict" } do
  add("nn." .. name, nn[name], function()
    return { [name == "ModuleDict" and "a" or 1] = nn.Linear(2, 2) }
  end, tostring)
end

local function step(optimizer)
  optimizer:step(function()
    local loss = optimizer.param_groups[1].params[1]:square():sum()
    loss:backward()
    return loss
  end)
  optimizer:load_state_dict(optimizer:state_dict())
end

local function parameters()
  return { wick.ones(2):requires_grad_() }, { lr = 0.1 }
end

for _, name in ipairs { "SGD", "Adam", "AdamW", "RMSprop", "LBFGS" } do
  add("optim." .. name, optim[name], parameters, step)
end

for name, options in pairs {
  ConstantLR = { total_iters = 2 },
  StepLR = { step_size = 2 },
  MultiStepLR = { milestones = { 1, 2 } },
  ExponentialLR = { gamma = 0.5 },
  CosineAnnealingLR = { T_max = 3 },
  LinearLR = { total_iters = 2 },
  LambdaLR = { lr_lambda = math.cos },
  ReduceLROnPlateau = { patience = 0 },
} do
  add("lr_scheduler." .. name, optim.lr_scheduler[name], function()
    return optim.SGD(parameters()), options
  end, function(scheduler)
    scheduler:step(name == "ReduceLROnPlateau" and 1 or nil)
  end)
end

add("lr_scheduler.SequentialLR", optim.lr_scheduler.SequentialLR, function()
  local optimizer, constant = optim.SGD(parameters()), optim.lr_scheduler.ConstantLR
  return optimizer, { constant(optimizer), constant(optimizer) }, { 1 }
end, function(scheduler)
  scheduler:step()
end)

for _, name in ipairs { "line", "scatter", "hist", "image" } do
  add("plot." .. name, wick.plot[name], function()
    return name == "image" and wick.eye(3) or wick.range(1, 3)
  end, tostring)
end

local function on_tensors(name, fn, use)
  add(name, fn, function()
    return wick.exp, wick.ones(2):requires_grad_()
  end, use)
end

local function on_lists(name, fn, use)
  add(name, fn, function()
    return wick.exp, { wick.ones(2) }, name == "jvp" and { wick.ones(2) } or nil
  end, use)
end

on_tensors("profile", wick.profile, tostring)
on_tensors("vjp", wick.vjp)
on_tensors("checkpoint", wick.checkpoint)
on_tensors("detect_anomaly", wick.detect_anomaly)
on_lists("jvp", wick.jvp)
on_lists("gradcheck", function(...)
  return select(2, wick.gradcheck(...))
end, tostring)

for _, name in ipairs { "grad", "jacobian", "hessian", "vmap", "compile" } do
  on_tensors(name, function(f, ...)
    return wick[name](f and function(x)
      return f(x):sum()
    end)(...)
  end)
end

add("summary", wick.summary, function()
  return nn.Linear(2, 2), wick.ones(1, 2)
end, tostring)

add("batches", wick.data.batches, function()
  return { wick.ones(4, 2), wick.ones(4) }, { batch_size = 2 }
end, function(batches)
  for _ in batches do
    tostring(#batches)
  end
end)

add("fit", wick.fit, function()
  local model, x = nn.Linear(2, 2), wick.ones(4, 2)
  local optimizer = optim.SGD(model:parameters(), { lr = 0.1 })
  return model, { data = { x, x }, loss = nn.MSELoss(), optimizer = optimizer, progress = false }
end)

add("register_hook", wick.ones(1).register_hook, function()
  return wick.ones(2):requires_grad_(), type
end, tostring)

add("save", wick.save, function()
  return "x.safetensors", { x = wick.ones(2) }
end)

add("eval", wick.eval, function()
  return { wick.placeholder({ 2 }, { name = "x" }):exp() }, { x = wick.ones(2) }
end)

add("einops", wick.einops, function()
  return wick.ones(4, 2), "(a b) sum(c) -> b a", { a = 2 }
end)

return calls
