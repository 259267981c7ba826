--- Finds the entry of help for a name or a value.
local core = require "wick.core"
local wick = require "wick"

---@class wick.internal.HelpEntry
---@field names string[] In full, as in "wick.nn.Linear" or "wick.Tensor:size". The first is the usual one.
---@field title string
---@field signatures string[]
---@field summary string
---@field details? string[] Lines about arguments or fields.
---@field example string
---@field members? string[] What a submodule holds, or the methods and fields of a class.
---@field gives? string[] The titles of the classes of its results.
---@field tag? string The `__name` of a class's objects.

---@type wick.internal.HelpEntry[]
local entries = require "wick.internal.help.entries"

---@class wick.internal.Found
---@field entry? wick.internal.HelpEntry
---@field note? string
---@field others? wick.internal.HelpEntry[] Those of the same name, or without `entry` of similar ones.

local find = {}

local MAX_NAME_LENGTH, MAX_SUGGESTIONS = 200, 12

--- What people write before a dot or a colon, and the owners that they mean.
local OWNERS = {
  F = "functional",
  model = "Module",
  net = "Module",
  np = "wick",
  opt = "Optimizer",
  scheduler = "Schedule",
  torch = "wick",
}

--- The submodules that answer the names of other libraries with an error.
local ADVISING = { "nn", "optim", "autograd", "data" }

--- The misfit of a name that belongs to something else than was written before it.
local STRANGER = 10

local LUA_LIBRARIES = " coroutine debug io math os package string table utf8 "

---@param name string
---@return string owner The word before the last, or "".
---@return string separator
---@return string word
local function split(name)
  local owner, separator, word = name:match "([%w_]*)([.:])([%w_]+)$"
  return owner or "", separator or "", word or name
end

---@param name string
---@return integer
local function depth_of(name)
  return select(2, name:gsub("[.:]", ""))
end

--- How well a full name suits what was written before its last word: the less, the better.
---@param name string
---@param owner string
---@param separator string
---@return integer
local function misfit(name, owner, separator)
  local own_owner, own_separator = split(name)
  if own_owner:lower() == owner:lower() then
    return 0
  end
  local is_member = separator == ":" and own_separator == ":"
    or separator == "." and own_owner == "Tensor" and owner ~= "wick"
  return depth_of(name) + (is_member and 0 or STRANGER)
end

--- The entries that have a name which ends in the word, with the likeliest first.
---@param owner string
---@param separator string
---@param word string
---@return wick.internal.HelpEntry[]
---@return integer? least_misfit
local function entries_named(owner, separator, word)
  local found, misfits = {}, {}
  for _, entry in ipairs(entries) do
    for _, name in ipairs(entry.names) do
      if select(3, split(name)) == word then
        found[#found + 1] = not misfits[entry] and entry or nil
        misfits[entry] = math.min(misfits[entry] or math.huge, misfit(name, owner, separator))
      end
    end
  end
  table.sort(found, function(a, b)
    return misfits[a] < misfits[b] or misfits[a] == misfits[b] and a.names[1] < b.names[1]
  end)
  return found, misfits[found[1]]
end

--- The fewest insertions, deletions, substitutions and exchanges that turn one word into the other.
---@param a string
---@param b string
---@return integer
local function distance(a, b)
  local rows = {}
  for i = 0, #a do
    rows[i] = {}
    for j = 0, #b do
      local cost = i + j
      if i > 0 and j > 0 then
        local substituted = rows[i - 1][j - 1] + (a:byte(i) == b:byte(j) and 0 or 1)
        cost = math.min(substituted, rows[i - 1][j] + 1, rows[i][j - 1] + 1)
      end
      if i > 1 and j > 1 and a:sub(i - 1, i) == b:sub(j - 1, j):reverse() then
        cost = math.min(cost, rows[i - 2][j - 2] + 1)
      end
      rows[i][j] = cost
    end
  end
  return rows[#a][#b]
end

--- The entries whose names hold the word, and then those that are spelled nearly so.
---@param word string In lower case.
---@return wick.internal.HelpEntry[]
local function entries_like(word)
  local found, costs, limit = {}, {}, math.min(#word // 3, 3)
  for _, entry in ipairs(entries) do
    local own = select(3, split(entry.names[1])):lower()
    local cost = math.abs(#own - #word) <= limit and distance(word, own) or limit + 1
    local is_part = #word >= 3 and own:find(word, 1, true)
    if is_part or cost <= limit then
      found[#found + 1], costs[entry] = entry, is_part and math.min(cost, 1) - 0.5 or cost
    end
  end
  table.sort(found, function(a, b)
    return costs[a] < costs[b] or costs[a] == costs[b] and a.names[1] < b.names[1]
  end)
  return table.move(found, 1, MAX_SUGGESTIONS, 1, {})
end

--- What wick says to a name of another library's, in a submodule or in `wick` itself.
---@param owner string
---@param word string
---@return string?
local function advice_for(owner, word)
  for _, module in ipairs(ADVISING) do
    if owner == module or owner == "" and not core.respellings[word] then
      local ok, message = pcall(function()
        return wick[module][word]
      end)
      if not ok then
        return tostring(message):match "wick%.%l+ has no .*"
      end
    end
  end
  return core.respellings[word]
end

---@param word string
---@return wick.internal.HelpEntry? class
local function class_with_field(word)
  for _, entry in ipairs(entries) do
    for _, detail in ipairs(entry.signatures[1] == entry.title and entry.details or {}) do
      if detail:match "^`([%w_]+)" == word then
        return entry
      end
    end
  end
end

---@param name string In full or in part, as in "matmul", "x:sum", "F.relu" or "torch.arange".
---@return wick.internal.Found?
function find.by_name(name)
  name = #name <= MAX_NAME_LENGTH and name:gsub("%b()", ""):gsub("%s", "") or ""
  local owner, separator, word = split(name)
  if not word:match "^[%w_]+$" or LUA_LIBRARIES:find(" " .. owner .. " ", 1, true) then
    return nil
  end
  local found, least_misfit = entries_named(OWNERS[owner] or owner, separator, OWNERS[name] or word)
  local is_doubtful = not least_misfit or separator ~= "" and least_misfit >= STRANGER
  local advice = is_doubtful and advice_for(owner, word)
  found[1] = found[1] or class_with_field(word)
  if advice then
    return { note = advice, entry = entries_named(split(advice:match "use ([%w_.]*)"))[1] }
  elseif found[1] then
    return { entry = table.remove(found, 1), others = found }
  end
  local similar = entries_like(word:lower())
  return similar[1] and { note = ("wick has no '%s'"):format(word), others = similar }
end

--- Objects from which to read the methods of classes that are not public tables.
local samples = {}

samples["wick.Tensor"] = function()
  return wick.zeros(0)
end

samples["wick.optim.Optimizer"] = function()
  return package.loaded["wick.optim"] and wick.optim.SGD { wick.zeros(0) }
end

samples["wick.optim.Schedule"] = function()
  local optimizer = samples["wick.optim.Optimizer"]()
  return optimizer and wick.optim.lr_scheduler.StepLR(optimizer, 1)
end

samples["wick.Profile"] = function()
  return package.loaded["wick.internal.measure.profile"] and wick.profile(wick.clock)
end

--- Nil if its module is not loaded, and so no value can be from it.
---@param name string
---@param objects table<string, any> The samples so far.
---@return any
local function value_named(name, objects)
  local owner, separator, key = name:match "^(.+)([.:])([%w_]+)$"
  if package.loaded[name] or not owner then
    return package.loaded[name]
  elseif separator == ":" and samples[owner] then
    objects[owner] = objects[owner] or samples[owner]()
    return objects[owner] and objects[owner][key]
  end
  local parent = value_named(owner, objects)
  return type(parent) == "table" and rawget(parent, key) or nil
end

---@param value function|table
---@return wick.internal.HelpEntry?
local function entry_of(value)
  local objects = {}
  for _, entry in ipairs(entries) do
    for _, name in ipairs(entry.names) do
      local may_match = type(value) == "function" or not name:find ":"
      if may_match and rawequal(value, value_named(name, objects)) then
        return entry
      end
    end
  end
end

--- The entry of the class of an object, or for a module that of the nearest class that has one.
---@param object any
---@return wick.internal.HelpEntry?
local function entry_of_class(object)
  local class, is_seen = debug.getmetatable(object), {}
  for _, entry in ipairs(entries) do
    if class and entry.tag and entry.tag == rawget(class, "__name") then
      return entry
    end
  end
  while class and not is_seen[class] do
    is_seen[class] = true
    local parent = rawget(class, "__index")
    if type(parent) ~= "table" then
      return nil
    elseif entry_of(parent) then
      return entry_of(parent)
    end
    class = debug.getmetatable(parent)
  end
end

---@param value any
---@return wick.internal.Found?
function find.by_value(value)
  local compile = package.loaded["wick.internal.graph.compile"]
  if compile and compile.origins[value] then
    return find.by_name "wick.compile"
  elseif type(value) ~= "function" and type(value) ~= "table" and type(value) ~= "userdata" then
    return nil
  end
  local entry = type(value) ~= "userdata" and entry_of(value) or entry_of_class(value)
  local rule = entry
    and entry.tag
    and type(value) == "table"
    and (rawget(value, "_algorithm") or rawget(value, "_rule"))
  local constructor = type(rule) == "table" and rawget(rule, "name")
  if type(constructor) == "string" then -- of an optimizer or a schedule, and says more than its class
    return find.by_name(constructor)
  end
  return entry and { entry = entry }
end

return find
