--- nn.Module: the base class of layers and models.

local check = require "wick.internal.check"
local hooks = require "wick.internal.hooks.modules"
local members = require "wick.internal.members"
local private = require("wick.core").private
local settings = require "wick.internal.graph.settings"
local state = require "wick.internal.state"
local tracing = require "wick.internal.graph.tracing"
local wick = require "wick"

---@help wick.nn.Module
--- The base class of layers and models. Extend it, define `init` and `forward`, and call the class
--- to build a module. A field that holds a module, an `nn.Parameter` or a plain table of them
--- registers itself.
--- > local Net = nn.Module:extend "Net"
--- > function Net:init(width)
--- >   self.hidden = nn.Linear(4, width)
--- >   self.out = nn.Linear(width, 3)
--- > end
--- > function Net:forward(x)
--- >   return self.out(self.hidden(x):relu())
--- > end
--- > local module = Net(8)
--- > module
---@class wick.nn.Module
---@field training boolean Whether dropout and batch norm act as in training; see `train` and `eval`.
---@field __name string
---@field [any] any
---@overload fun(...: any): any

---@class wick.internal.ModuleMethods: wick.nn.Module
local Module = {}

local MODE = { training = true }

---@param where string
---@param module any
local function check_self(where, module)
  if not members.is_module(module) then
    check.fail(where, "needs a module; a method is called with a colon, as in model:%s()", where)
  end
end

---@param class table
---@param ... any
---@return wick.nn.Module
local function construct(class, ...)
  local module = setmetatable({ training = true }, class)
  members.add_module(module)
  settings.declare(module, MODE)
  module:init(...)
  return module
end

--- The plan sees to the named fields itself.
---@param module wick.nn.Module
local function depend_on_parts(module)
  tracing.depend_on(hooks.hooks_of, module)
  for i = 1, rawlen(module) + 1 do
    tracing.depend_on(module, i)
  end
end

---@param module wick.nn.Module
---@param ... any
---@return any ...
local function call(module, ...)
  if tracing.current then
    depend_on_parts(module)
  end
  if hooks.hooks_of[module] then
    return hooks.call(module, ...)
  end
  return module:forward(...)
end

---@param module wick.nn.Module
---@return string
local function describe(module)
  local lines, prefixes = {}, { "" }
  for _, member in ipairs(members.walk(module)) do
    if member.kind == "module" then
      local depth, label = member.depth, ""
      if depth > 0 then
        label = ("  "):rep(depth) .. member.name:sub(#prefixes[depth] + 1) .. ": "
        prefixes[depth + 1] = member.name .. "."
      end
      lines[#lines + 1] = ("%s%s(%s)"):format(label, member.value.__name, member.value:extra_repr())
    end
  end
  return table.concat(lines, "\n")
end

--- Lua does not inherit metamethods, so each class gets a copy of its parent's.
---@param class table
---@param name string
---@param parent table
---@return any class
local function make_class(class, name, parent)
  for key, value in pairs(parent) do
    if type(key) == "string" and key:match "^__" then
      class[key] = value
    end
  end
  class.__index, class.__name = class, name
  return setmetatable(class, { __index = parent, __call = construct })
end

local metamethods = { __call = call, __newindex = members.set, __tostring = describe }
make_class(Module --[[@as table]], "Module", metamethods)

---@help wick.nn.Module:extend
--- A subclass, which prints as `name`. Define `init` and `forward` on it, and call it to build a
--- module.
--- > local Double = nn.Module:extend "Double"
--- > function Double:forward(x)
--- >   return 2 * x
--- > end
--- > Double()(wick.ones(2))
---@param name? string
---@return wick.nn.Module
function Module:extend(name)
  if type(self) ~= "table" or rawget(self, "__index") ~= self then
    check.fail("extend", 'is a method of a class, as in nn.Module:extend "Net"')
  end
  check.value("extend", "name", check.string, name or "")
  return make_class({}, name or self.__name, self)
end

---@help wick.nn.Module:init
--- Yours to define: sets up the fields, from the arguments that the class was called with.
--- > local Scale = nn.Module:extend "Scale"
--- > function Scale:init(width)
--- >   self.factor = nn.Parameter(wick.ones(width))
--- > end
--- > Scale(3).factor
---@takes ... any
function Module.init() end

---@help wick.nn.Module:forward
--- Yours to define: what a call of the module computes. Call the module rather than this, so that
--- its hooks run.
--- > local Double = nn.Module:extend "Double"
--- > function Double:forward(x)
--- >   return 2 * x
--- > end
--- > Double()(wick.ones(2))
---@takes ... any
---@return any ...
function Module:forward()
  check.fail(self.__name, "has no forward method")
end

---@help wick.nn.Module:extra_repr
--- Yours to define: the settings that `tostring` shows after the name of the class.
--- > nn.Linear(3, 2, { bias = false }):extra_repr()
---@return string
function Module.extra_repr()
  return ""
end

---@help wick.nn.Module:register_buffer
--- Makes the field `name` hold `tensor` as a buffer, which is moved with the parameters but not
--- trained. It is in the state dict if it is `persistent`.
--- > local module = nn.Module()
--- > module:register_buffer("count", wick.zeros(1))
--- > module:state_dict().count
---@param name string
---@param tensor? wick.Tensor
---@param ... any
function Module:register_buffer(name, tensor, ...)
  local where = "register_buffer"
  check_self(where, self)
  local args = check.arguments(where, { { "persistent", check.boolean, default = true } }, ...)
  check.value(where, "name", check.string, name)
  if tensor ~= nil then
    check.value(where, "the buffer", check.tensor, tensor)
  end
  local old = self[name]
  local is_taken = old ~= nil and (not wick.is_tensor(old) or members.is_parameter(old))
  if name == "" or name:find(".", 1, true) or is_taken then
    check.fail(where, "'%s' cannot be a buffer's name: it is empty, has a dot, or is in use", name)
  end
  members.set(self, name, tensor, args.persistent and "buffer" or "transient")
end

---@type table<string, fun(member: wick.internal.Member): boolean>
local tests = {
  parameters = function(member)
    return member.kind == "parameter"
  end,
  buffers = function(member)
    return member.kind == "buffer" or member.kind == "transient"
  end,
  modules = function(member)
    return member.kind == "module"
  end,
  children = function(member)
    return member.kind == "module" and member.depth == 1
  end,
}

---@help wick.nn.Module:parameters
--- A list of the parameters here and in every module below, as an optimizer takes it. A tied weight
--- comes once.
---@return wick.Tensor[]
--- > #nn.Linear(3, 2):parameters()

---@help wick.nn.Module:named_parameters
--- An iterator over the name and the tensor of each parameter. In names, positions count from 0, as
--- in PyTorch's checkpoints.
---@return fun(): string, wick.Tensor
--- > for name, parameter in nn.Sequential { nn.Linear(3, 2) }:named_parameters() do
--- >   print(name, parameter:numel())
--- > end

---@help wick.nn.Module:buffers
--- A list of the buffers here and in every module below.
---@return wick.Tensor[]
--- > #nn.BatchNorm1d(3):buffers()

---@help wick.nn.Module:named_buffers
--- An iterator over the name and the tensor of each buffer.
---@return fun(): string, wick.Tensor
--- > for name in nn.BatchNorm1d(3):named_buffers() do
--- >   print(name)
--- > end

---@help wick.nn.Module:modules
--- A list of this module and every one below it.
---@return wick.nn.Module[]
--- > #nn.Sequential { nn.Linear(3, 2), nn.ReLU() }:modules()

---@help wick.nn.Module:named_modules
--- An iterator over the names and the modules of `modules()`. This one has the empty name.
---@return fun(): string, wick.nn.Module
--- > for name, module in nn.Sequential { nn.ReLU() }:named_modules() do
--- >   print(("%q"):format(name), #module:children())
--- > end

---@help wick.nn.Module:children
--- A list of the modules right below this one.
---@return wick.nn.Module[]
--- > nn.Sequential { nn.Linear(3, 2), nn.ReLU() }:children()[2]

---@help wick.nn.Module:named_children
--- An iterator over the names and the modules of `children()`.
---@return fun(): string, wick.nn.Module
--- > for name, child in nn.ModuleDict { act = nn.ReLU() }:named_children() do
--- >   print(name, child)
--- > end

-- Each of these is a method that gives a list, and, after "named_", one that iterates over names
-- and values. Both give a shared member once.
for plural, test in pairs(tests) do
  local function find(module, where)
    check_self(where, module)
    return members.unique(module, test)
  end

  Module[plural] = function(module)
    local values = {}
    for i, member in ipairs(find(module, plural)) do
      values[i] = member.value
    end
    return values
  end

  Module["named_" .. plural] = function(module)
    local found, i = find(module, "named_" .. plural), 0
    return function()
      i = i + 1
      if found[i] then
        return found[i].name, found[i].value
      end
    end
  end
end

---@help wick.nn.Module:state_dict
--- A flat table of the parameters and buffers under PyTorch's names, as `wick.save` takes it. They
--- share storage with the module's own, so clone them to keep them through training.
--- > table.unpack(nn.Sequential { nn.Linear(3, 2) }:state_dict()["0.weight"].shape)
---@return table<string, wick.Tensor>
function Module:state_dict()
  check_self("state_dict", self)
  local dict = {}
  for _, member in ipairs(members.walk(self)) do
    if member.kind == "parameter" or member.kind == "buffer" then
      dict[member.name] = member.value:detach()
    end
  end
  return dict
end

---@help wick.nn.Module:load_state_dict
--- Copies the tensors of `dict` into the module's own, or changes nothing if it does not fit.
--- Unless `strict`, missing and unexpected names are no error, and are returned.
--- > local missing = nn.Linear(3, 2):load_state_dict({ bias = wick.zeros(2) }, { strict = false })
--- > missing[1]
---@param dict table<string, wick.Tensor>
---@param ... any
---@return string[] missing
---@return string[] unexpected
function Module:load_state_dict(dict, ...)
  local where = "load_state_dict"
  check_self(where, self)
  local args = check.arguments(where, { { "strict", check.boolean, default = true } }, ...)
  check.value(where, "the state", check.table, dict)
  local targets, shapes = self:state_dict(), {}
  for name, target in pairs(targets) do
    shapes[name] = target.shape
  end
  local found = state.compare(shapes, dict)
  state.refuse(found, args.strict and state.ALL_KINDS or { "misshapen" })
  for name, target in pairs(targets) do
    if dict[name] and not target:is_contiguous() then
      target:copy_(target) -- a broadcast view is refused now, before anything has been loaded
    end
  end
  local _ <close> = private.hold_interrupts()
  -- In the order of the fields, so that a tied weight given two values always takes the later.
  for _, member in ipairs(members.walk(self)) do
    if targets[member.name] and dict[member.name] then
      targets[member.name]:copy_(dict[member.name]:detach())
    end
  end
  return found.missing, found.unexpected
end

---@help wick.nn.Module:train
--- Sets `training` to `mode` here and in every module below, and returns this one.
--- > nn.Dropout():eval():train().training
---@param mode? boolean
---@return self
function Module:train(mode)
  check_self("train", self)
  mode = check.arguments("train", { { "mode", check.boolean, default = true } }, mode).mode
  for _, module in ipairs(self:modules()) do
    module.training = mode
  end
  return self
end

---@help wick.nn.Module:eval
--- `train(false)`: dropout passes its input on, and batch norm uses its running statistics. To stop
--- recording gradients, use `wick.no_grad`.
--- > nn.Dropout():eval()(wick.ones(4))
---@return self
function Module:eval()
  check_self("eval", self)
  return self:train(false)
end

---@help wick.nn.Module:to
--- Converts the float parameters and buffers to a dtype, or moves all to a backend, and returns the
--- module. Each keeps its identity, so optimizers and tied weights still refer to it.
--- > nn.Linear(3, 2):to("float64").weight.dtype
---@param ... any As for a tensor's `to`.
---@return self
function Module:to(...)
  check_self("to", self)
  local _ <close> = wick.no_grad()
  if not wick.zeros(0):to(...):is_floating_point() then
    check.fail("to", "a module's dtype must be a float one")
  end
  local moves = {}
  local function is_tensor(member)
    return member.kind ~= "module"
  end
  for _, member in ipairs(members.unique(self, is_tensor)) do
    local tensor = member.value
    local like = wick.zeros(0, { backend = tensor.backend }):to(...)
    local values = tensor:is_floating_point() and tensor:to(...) or tensor:to(like.backend)
    moves[#moves + 1] = { tensor, values, tensor.grad and tensor.grad:to(values) }
  end
  for _, move in ipairs(moves) do
    private.replace_values(move[1], move[2])
    move[1].grad = move[3]
  end
  return self
end

---@help wick.nn.Module:half
--- Converts the float parameters and buffers to float16, and returns the module.
---@return self
--- > nn.Linear(3, 2):half().weight.dtype

---@help wick.nn.Module:float
--- Converts the float parameters and buffers to float32, and returns the module.
---@return self
--- > nn.Linear(3, 2):half():float().weight.dtype

---@help wick.nn.Module:double
--- Converts the float parameters and buffers to float64, and returns the module.
---@return self
--- > nn.Linear(3, 2):double().weight.dtype

for method, dtype in pairs { half = "float16", float = "float32", double = "float64" } do
  Module[method] = function(module)
    check_self(method, module)
    return module:to(dtype)
  end
end

---@help wick.nn.Module:zero_grad
--- Drops the gradients of the parameters, to which `backward` would otherwise add.
--- > local layer = nn.Linear(3, 2)
--- > layer(wick.ones(3)):sum():backward()
--- > layer:zero_grad()
--- > layer.weight.grad
function Module:zero_grad()
  check_self("zero_grad", self)
  for _, parameter in ipairs(self:parameters()) do
    parameter.grad = nil
  end
end

---@help wick.nn.Module:requires_grad_
--- Freezes the parameters if `requires_grad` is false, or else thaws them, and returns the module.
--- > nn.Linear(3, 2):requires_grad_(false).weight.requires_grad
---@param requires_grad? boolean
---@return self
function Module:requires_grad_(requires_grad)
  check_self("requires_grad_", self)
  for _, parameter in ipairs(self:parameters()) do
    parameter:requires_grad_(requires_grad)
  end
  return self
end

---@help wick.nn.Module:register_forward_pre_hook
--- Calls `hook(module, inputs)` before each call of the module, with a list of the inputs. It may
--- return another input, or a list of them.
--- > local layer = nn.ReLU()
--- > layer:register_forward_pre_hook(function(_, inputs)
--- >   return -inputs[1]
--- > end)
--- > layer(wick.tensor { -1, 2 })

---@help wick.nn.Module:register_forward_hook
--- Calls `hook(module, inputs, ...)` after each call of the module, with a list of the inputs and
--- then the results. It may return other results.
--- > local layer = nn.ReLU()
--- > layer:register_forward_hook(function(_, _, output)
--- >   return output * 10
--- > end)
--- > layer(wick.tensor { -1, 2 })

---@help wick.nn.Module:register_backward_hook wick.nn.Module:register_full_backward_hook
--- Calls `hook(module, grad_inputs, grad_outputs)` in each backward pass, with lists of the
--- gradients. It may return another list for the inputs.
--- > local layer = nn.ReLU()
--- > layer:register_backward_hook(function(_, grad_inputs)
--- >   print(grad_inputs[1])
--- > end)
--- > layer(wick.tensor({ -1, 2 }, { requires_grad = true })):sum():backward()

-- Each of these takes a hook, and gives a handle with `remove()`.
for method, kind in pairs {
  register_forward_pre_hook = "pre",
  register_forward_hook = "forward",
  register_backward_hook = "backward",
  register_full_backward_hook = "backward",
} do
  ---@param module wick.nn.Module
  ---@param hook function|table
  ---@return wick.HookHandle
  Module[method] = function(module, hook)
    check_self(method, module)
    return hooks.register(method, module, kind, hook)
  end
end

---@help wick.nn.Module:apply
--- Calls `fn` on every module below, and then on this one, which it returns.
--- > local model = nn.Sequential { nn.Linear(3, 2), nn.ReLU() }:apply(function(module)
--- >   if module.bias then
--- >     nn.init.zeros_(module.bias)
--- >   end
--- > end)
--- > model[1].bias:detach()
---@param fn fun(module: wick.nn.Module)
---@return self
function Module:apply(fn)
  check_self("apply", self)
  check.value("apply", "fn", check.callable, fn)
  local is_seen = {}
  local function visit(module)
    is_seen[module] = true
    for _, child in ipairs(module:children()) do
      if not is_seen[child] then
        visit(child)
      end
    end
    fn(module)
  end
  visit(self)
  return self
end

return Module
