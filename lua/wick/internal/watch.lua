--- Shows watchers each call of a function of the engine, or of a custom op, with its line. The calls
--- inside such a call, and the watchers' own, are not shown.

local guard = require "wick.internal.guard"
local private = require("wick.core").private

local watch = {}

---@class wick.internal.Call
---@field name string
---@field is_in_place boolean
---@field fn function Makes the call again.
---@field args table With its count in `n`, as are the results.
---@field results? table
---@field site? string "file:line"

--- Is called before the call, and may give a function to be called after it.
---@alias wick.internal.Watcher fun(call: wick.internal.Call): function?

---@type { before: wick.internal.Watcher, is_active: fun(): boolean }[]
local watchers = {}

--- What a watcher switches on in the engine lasts for one call.
local function resume()
  private.set_site(nil)
  private.detect_anomalies(false)
  private.switch_watching(#watchers > 0)
end

---@param name string
---@param is_in_place boolean
---@param fn function
---@param ... any
---@return any ...
local function call_watched(name, is_in_place, fn, ...)
  local _ <close> = guard(resume, nil, true)
  private.switch_watching(false)
  local call = { name = name, is_in_place = is_in_place, fn = fn, args = table.pack(...) }
  call.site = private.user_line()
  local afterwards = {}
  for _, watcher in ipairs(watchers) do
    afterwards[#afterwards + 1] = watcher.is_active() and watcher.before(call) or nil
  end
  private.set_site(call.site)
  local results = table.pack(fn(...))
  call.results = results
  for _, after in ipairs(afterwards) do
    after()
  end
  return table.unpack(results, 1, results.n)
end

local function dispatch(...)
  return private.call_and_close(call_watched, ...)
end

--- Makes a call that is to count as one op.
---@param name string
---@param fn function
---@param ... any
---@return any ...
function watch.call(name, fn, ...)
  if watchers[1] and private.switch_watching(false) then
    return dispatch(name, false, fn, ...)
  end
  return fn(...)
end

---@param watcher table
local function stop(watcher)
  for i = #watchers, 1, -1 do
    if watchers[i] == watcher then
      table.remove(watchers, i)
      break
    end
  end
  resume()
end

--- A test of whether the present coroutine, or one that it has resumed, is running.
---@return fun(): boolean
function watch.while_running()
  local owner = setmetatable({ (coroutine.running()) }, { __mode = "v" })
  return function()
    local status = owner[1] and coroutine.status(owner[1])
    return status == "running" or status == "normal"
  end
end

---@param before wick.internal.Watcher
---@return table guard Closing it ends the watch.
function watch.start(before)
  local watcher = { before = before, is_active = watch.while_running() }
  local closer = guard(stop, watcher, true)
  table.insert(watchers, watcher)
  private.switch_watching(true, dispatch)
  return closer
end

return watch
