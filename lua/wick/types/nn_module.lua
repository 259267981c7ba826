---@meta _
-- Written by `make reference`, from the rows of C functions and the comments with @help.
-- luacheck: ignore
-- stylua: ignore start

---@class wick.nn.Module
local M

---A subclass, which prints as `name`. Define `init` and `forward` on it, and call it to build a module.
---```lua
---local nn = wick.nn
---local Double = nn.Module:extend "Double"
---function Double:forward(x)
---  return 2 * x
---end
---print(Double()(wick.ones(2)))
-----> tensor([2., 2.], shape=[2], dtype=float32)
---```
---@param name? string
---@return wick.nn.Module
function M:extend(name) end

---Yours to define: sets up the fields, from the arguments that the class was called with.
---```lua
---local nn = wick.nn
---local Scale = nn.Module:extend "Scale"
---function Scale:init(width)
---  self.factor = nn.Parameter(wick.ones(width))
---end
---print(Scale(3).factor)
-----> tensor([1., 1., 1.], shape=[3], dtype=float32, requires_grad=true)
---```
---@param ... any
function M:init(...) end

---Yours to define: what a call of the module computes. Call the module rather than this, so that its hooks run.
---```lua
---local nn = wick.nn
---local Double = nn.Module:extend "Double"
---function Double:forward(x)
---  return 2 * x
---end
---print(Double()(wick.ones(2)))
-----> tensor([2., 2.], shape=[2], dtype=float32)
---```
---@param ... any
---@return any ...
function M:forward(...) end

---Yours to define: the settings that `tostring` shows after the name of the class.
---```lua
---local nn = wick.nn
---print(nn.Linear(3, 2, { bias = false }):extra_repr())
-----> 3, 2, bias=false
---```
---@return string
function M:extra_repr() end

---@class wick.nn.Module.register_buffer.Options
---@field persistent? boolean # By default `true`.

---Makes the field `name` hold `tensor` as a buffer, which is moved with the parameters but not trained. It is in the state dict if it is `persistent`.
---```lua
---local nn = wick.nn
---local module = nn.Module()
---module:register_buffer("count", wick.zeros(1))
---print(module:state_dict().count)
-----> tensor([0.], shape=[1], dtype=float32)
---```
---@param name string
---@param tensor? wick.Tensor
---@param persistent? boolean|wick.nn.Module.register_buffer.Options # By default `true`.
function M:register_buffer(name, tensor, persistent) end

---A list of the parameters here and in every module below, as an optimizer takes it. A tied weight comes once.
---```lua
---local nn = wick.nn
---print(#nn.Linear(3, 2):parameters())
-----> 2
---```
---@return wick.Tensor[]
function M:parameters() end

---An iterator over the name and the tensor of each parameter. In names, positions count from 0, as in PyTorch's checkpoints.
---```lua
---local nn = wick.nn
---for name, parameter in nn.Sequential { nn.Linear(3, 2) }:named_parameters() do
---  print(name, parameter:numel())
---end
-----> 0.weight  6
-----> 0.bias  2
---```
---@return (fun(): string, wick.Tensor)
function M:named_parameters() end

---A list of the buffers here and in every module below.
---```lua
---local nn = wick.nn
---print(#nn.BatchNorm1d(3):buffers())
-----> 3
---```
---@return wick.Tensor[]
function M:buffers() end

---An iterator over the name and the tensor of each buffer.
---```lua
---local nn = wick.nn
---for name in nn.BatchNorm1d(3):named_buffers() do
---  print(name)
---end
-----> running_mean
-----> running_var
-----> num_batches_tracked
---```
---@return (fun(): string, wick.Tensor)
function M:named_buffers() end

---A list of this module and every one below it.
---```lua
---local nn = wick.nn
---print(#nn.Sequential { nn.Linear(3, 2), nn.ReLU() }:modules())
-----> 3
---```
---@return wick.nn.Module[]
function M:modules() end

---An iterator over the names and the modules of `modules()`. This one has the empty name.
---```lua
---local nn = wick.nn
---for name, module in nn.Sequential { nn.ReLU() }:named_modules() do
---  print(("%q"):format(name), #module:children())
---end
-----> ""  1
-----> "0"  0
---```
---@return (fun(): string, wick.nn.Module)
function M:named_modules() end

---A list of the modules right below this one.
---```lua
---local nn = wick.nn
---print(nn.Sequential { nn.Linear(3, 2), nn.ReLU() }:children()[2])
-----> ReLU()
---```
---@return wick.nn.Module[]
function M:children() end

---An iterator over the names and the modules of `children()`.
---```lua
---local nn = wick.nn
---for name, child in nn.ModuleDict { act = nn.ReLU() }:named_children() do
---  print(name, child)
---end
-----> act  ReLU()
---```
---@return (fun(): string, wick.nn.Module)
function M:named_children() end

---A flat table of the parameters and buffers under PyTorch's names, as `wick.save` takes it. They share storage with the module's own, so clone them to keep them through training.
---```lua
---local nn = wick.nn
---print(table.unpack(nn.Sequential { nn.Linear(3, 2) }:state_dict()["0.weight"].shape))
-----> 2  3
---```
---@return table<string, wick.Tensor>
function M:state_dict() end

---@class wick.nn.Module.load_state_dict.Options
---@field strict? boolean # By default `true`.

---Copies the tensors of `dict` into the module's own, or changes nothing if it does not fit. Unless `strict`, missing and unexpected names are no error, and are returned.
---```lua
---local nn = wick.nn
---local missing = nn.Linear(3, 2):load_state_dict({ bias = wick.zeros(2) }, { strict = false })
---print(missing[1])
-----> weight
---```
---@param dict table<string, wick.Tensor>
---@param strict? boolean|wick.nn.Module.load_state_dict.Options # By default `true`.
---@return string[] missing
---@return string[] unexpected
function M:load_state_dict(dict, strict) end

---@class wick.nn.Module.train.Options
---@field mode? boolean # By default `true`.

---Sets `training` to `mode` here and in every module below, and returns this one.
---```lua
---local nn = wick.nn
---print(nn.Dropout():eval():train().training)
-----> true
---```
---@param mode? boolean|wick.nn.Module.train.Options # By default `true`.
---@return self
function M:train(mode) end

---`train(false)`: dropout passes its input on, and batch norm uses its running statistics. To stop recording gradients, use `wick.no_grad`.
---```lua
---local nn = wick.nn
---print(nn.Dropout():eval()(wick.ones(4)))
-----> tensor([1., 1., 1., 1.], shape=[4], dtype=float32)
---```
---@return self
function M:eval() end

---Converts the float parameters and buffers to a dtype, or moves all to a backend, and returns the module. Each keeps its identity, so optimizers and tied weights still refer to it.
---```lua
---local nn = wick.nn
---print(nn.Linear(3, 2):to("float64").weight.dtype)
-----> float64
---```
---@param ... any # As for a tensor's `to`.
---@return self
function M:to(...) end

---Converts the float parameters and buffers to float16, and returns the module.
---```lua
---local nn = wick.nn
---print(nn.Linear(3, 2):half().weight.dtype)
-----> float16
---```
---@return self
function M:half() end

---Converts the float parameters and buffers to float32, and returns the module.
---```lua
---local nn = wick.nn
---print(nn.Linear(3, 2):half():float().weight.dtype)
-----> float32
---```
---@return self
function M:float() end

---Converts the float parameters and buffers to float64, and returns the module.
---```lua
---local nn = wick.nn
---print(nn.Linear(3, 2):double().weight.dtype)
-----> float64
---```
---@return self
function M:double() end

---Drops the gradients of the parameters, to which `backward` would otherwise add.
---```lua
---local nn = wick.nn
---local layer = nn.Linear(3, 2)
---layer(wick.ones(3)):sum():backward()
---layer:zero_grad()
---print(layer.weight.grad)
-----> nil
---```
function M:zero_grad() end

---Freezes the parameters if `requires_grad` is false, or else thaws them, and returns the module.
---```lua
---local nn = wick.nn
---print(nn.Linear(3, 2):requires_grad_(false).weight.requires_grad)
-----> false
---```
---@param requires_grad? boolean
---@return self
function M:requires_grad_(requires_grad) end

---Calls `hook(module, inputs)` before each call of the module, with a list of the inputs. It may return another input, or a list of them.
---```lua
---local nn = wick.nn
---local layer = nn.ReLU()
---layer:register_forward_pre_hook(function(_, inputs)
---  return -inputs[1]
---end)
---print(layer(wick.tensor { -1, 2 }))
-----> tensor([1., 0.], shape=[2], dtype=float32)
---```
---@param hook function|table
---@return wick.HookHandle
function M:register_forward_pre_hook(hook) end

---Calls `hook(module, inputs, ...)` after each call of the module, with a list of the inputs and then the results. It may return other results.
---```lua
---local nn = wick.nn
---local layer = nn.ReLU()
---layer:register_forward_hook(function(_, _, output)
---  return output * 10
---end)
---print(layer(wick.tensor { -1, 2 }))
-----> tensor([ 0., 20.], shape=[2], dtype=float32)
---```
---@param hook function|table
---@return wick.HookHandle
function M:register_forward_hook(hook) end

---Calls `hook(module, grad_inputs, grad_outputs)` in each backward pass, with lists of the gradients. It may return another list for the inputs.
---```lua
---local nn = wick.nn
---local layer = nn.ReLU()
---layer:register_backward_hook(function(_, grad_inputs)
---  print(grad_inputs[1])
---end)
---layer(wick.tensor({ -1, 2 }, { requires_grad = true })):sum():backward()
-----> tensor([0., 1.], shape=[2], dtype=float32)
---```
---@param hook function|table
---@return wick.HookHandle
function M:register_backward_hook(hook) end

---Calls `hook(module, grad_inputs, grad_outputs)` in each backward pass, with lists of the gradients. It may return another list for the inputs.
---```lua
---local nn = wick.nn
---local layer = nn.ReLU()
---layer:register_backward_hook(function(_, grad_inputs)
---  print(grad_inputs[1])
---end)
---layer(wick.tensor({ -1, 2 }, { requires_grad = true })):sum():backward()
-----> tensor([0., 1.], shape=[2], dtype=float32)
---```
---@param hook function|table
---@return wick.HookHandle
function M:register_full_backward_hook(hook) end

---Calls `fn` on every module below, and then on this one, which it returns.
---```lua
---local nn = wick.nn
---local model = nn.Sequential { nn.Linear(3, 2), nn.ReLU() }:apply(function(module)
---  if module.bias then
---    nn.init.zeros_(module.bias)
---  end
---end)
---print(model[1].bias:detach())
-----> tensor([0., 0.], shape=[2], dtype=float32)
---```
---@param fn fun(module: wick.nn.Module)
---@return self
function M:apply(fn) end
