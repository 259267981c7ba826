--- Hooks in the order of their registration, each with a handle that removes it.

local check = require "wick.internal.check"
local tracing = require "wick.internal.graph.tracing"

local list = {}

---@class wick.internal.HookList
---@field [integer] { fn: function }
---@field version? integer Counts the changes.

---@help wick.HookHandle
--- What registering a hook gives. In a `<close>` variable, it removes the hook at the end of the
--- block.
--- > local handle = nn.ReLU():register_forward_hook(print)
--- > handle:remove()
---@class wick.HookHandle
---@field remove fun(self?: wick.HookHandle) Removes the hook.

local handle_metatable = {
  __name = "wick.hook_handle",
  __close = function(handle)
    handle.remove()
  end,
}

---@param remove fun()
---@return wick.HookHandle
function list.handle(remove)
  return setmetatable({ remove = remove }, handle_metatable)
end

--- One handle for all that the list holds by the time it is removed.
---@param handles wick.HookHandle[]
---@return wick.HookHandle
function list.handle_for_all(handles)
  return list.handle(function()
    for _, handle in ipairs(handles) do
      handle.remove()
    end
    handles = {}
  end)
end

---@param hooks wick.internal.HookList
---@param fn function
---@return wick.HookHandle
function list.add(hooks, fn)
  local entry = { fn = fn }
  table.insert(hooks, entry)
  hooks.version = (hooks.version or 0) + 1
  return list.handle(function()
    for i, other in ipairs(hooks) do
      if other == entry then
        table.remove(hooks, i)
        hooks.version = hooks.version + 1
        break
      end
    end
  end)
end

--- The functions as they are now, whatever they register or remove.
---@param hooks wick.internal.HookList
---@return function[]
function list.functions(hooks)
  tracing.depend_on(hooks, "version")
  local functions = {}
  for i, entry in ipairs(hooks) do
    functions[i] = entry.fn
  end
  return functions
end

--- A hook is a function, or an object with a `call` method.
---@param where string
---@param hook any
---@return function
function list.as_function(where, hook)
  if type(hook) == "table" and check.callable.accepts(hook.call) then
    return function(...)
      return hook:call(...)
    end
  elseif not check.callable.accepts(hook) then
    check.fail(
      where,
      "needs a function or an object with a call method, not %s",
      check.describe(hook)
    )
  end
  return hook
end

return list
