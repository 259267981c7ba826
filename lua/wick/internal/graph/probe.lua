--- What a call on symbols would give, found by tracing it on tensors of trial sizes.
---
--- The call is sound if some choice of the unknown sizes suits it. A size of the result is unknown
--- if it changes along with them.

local attempt = require "wick.internal.attempt"
local check = require "wick.internal.check"
local guard = require "wick.internal.guard"
local symbols = require "wick.internal.graph.symbols"
local tracing = require "wick.internal.graph.tracing"
local tree = require "wick.internal.tree"
local wick = require "wick"

--- The first is divisible by all up to 10, and is seldom a user's own. The second serves where so
--- many sizes are unknown that their product would overflow.
local USUAL, SMALL = 7560, 12
local MOST_TRIALS, MOST_PLACES = 400, 9

local probe = {
  USUAL = USUAL,
  is_rehearsing = false, -- only shapes matter, so a loop over a size may be cut short
}

---@param is_rehearsing boolean
local function set_rehearsing(is_rehearsing)
  probe.is_rehearsing = is_rehearsing
end

--- Traces a function only to learn its shapes or its error, and gives what `pcall` does.
---@param fn function
---@return boolean ok
---@return any outcome_or_problem
function probe.rehearse(fn)
  local _ <close> = guard(set_rehearsing, probe.is_rehearsing)
  set_rehearsing(true)
  local ok, outcome = attempt(tracing.run, fn)
  return ok, outcome
end

--- A tensor for a trace.
---@param symbol wick.internal.Symbol
---@param size_at fun(dim: integer): integer
---@return wick.Tensor
function probe.stand_in(symbol, size_at)
  local shape = {}
  for dim, extent in ipairs(symbol.shape) do
    shape[dim] = extent < 0 and size_at(dim) or extent
  end
  local options = { dtype = symbol.dtype, backend = symbol.backend }
  options.requires_grad = symbol.requires_grad
  return wick.empty(shape, options)
end

local Described = {}

---@param value any
---@return boolean
function probe.is_tensor(value)
  return getmetatable(value) == Described
end

---@param node wick.internal.GraphNode
---@param sizes integer[] For the unknown extents, in order.
---@return table results With a description in place of each tensor.
local function trial(node, sizes)
  local inputs, stand_ins, used = {}, {}, 0
  local function next_size()
    used = used + 1
    return sizes[used]
  end
  for i, input in ipairs(node.inputs) do
    if symbols.is_symbol(input) then
      stand_ins[input] = stand_ins[input] or probe.stand_in(input --[[@as table]], next_size)
    end
    inputs[i] = stand_ins[input] or input
  end
  local results = symbols.call(node, inputs)
  local tensors, paths = tree.flatten(node.name, results)
  local described = {}
  for i, t in ipairs(tensors) do
    described[i] = setmetatable(
      { shape = t.shape, dtype = t.dtype, backend = t.backend, requires_grad = t.requires_grad },
      Described
    )
  end
  return { values = tree.rebuild(results, paths, described), tensors = described, paths = paths }
end

---@param node wick.internal.GraphNode
---@param sizes integer[]
---@return boolean ok
---@return any outcome_or_problem
local function try(node, sizes)
  return probe.rehearse(function()
    return trial(node, sizes)
  end)
end

---@param node wick.internal.GraphNode
---@return integer
local function count_unknown(node)
  local count, is_seen = 0, {}
  for _, input in ipairs(node.inputs) do
    for _, extent in ipairs(not is_seen[input] and input.shape or {}) do
      count = count + (extent < 0 and 1 or 0)
    end
    is_seen[input] = true
  end
  return count
end

---@param count integer
---@param size integer
---@return integer[]
local function repeated(count, size)
  local sizes = {}
  for at = 1, count do
    sizes[at] = size
  end
  return sizes
end

--- A message with -1 for each number that is another in the second.
---@param message string
---@param second string
---@return string
local function with_unknowns(message, second)
  local next_digits = second:gmatch "%d+"
  return (
    message:gsub("%d+", function(digits)
      return digits ~= next_digits() and "-1" or nil
    end)
  )
end

--- The call's error, free of trial sizes if two of them lead to the same words.
---@param node wick.internal.GraphNode
---@param problem any At the usual size.
---@return any
local function complaint_of(node, problem)
  local count = count_unknown(node)
  if type(problem) ~= "string" or count == 0 then
    return problem
  end
  local size = problem:find "overflows" and SMALL or USUAL
  local _, first = try(node, repeated(count, size))
  first = type(first) == "string" and first or problem
  for _, other in ipairs { 2 * size, 3 * size } do
    local _, second = try(node, repeated(count, other))
    if type(second) == "string" and second:gsub("%d+", "") == first:gsub("%d+", "") then
      return with_unknowns(first, second)
    end
  end
  return first
end

---@param value any
---@param found integer[]
---@param depth integer
---@param is_seen table<table, boolean>
local function find_integers(value, found, depth, is_seen)
  if math.type(value) == "integer" and value ~= 0 then
    found[#found + 1] = math.abs(value)
  elseif type(value) == "string" then
    for digits in value:gmatch "%d+" do
      find_integers(math.tointeger(tonumber(digits)), found, depth, is_seen)
    end
  elseif tree.is_container(value) and depth < 4 and not is_seen[value] then
    is_seen[value] = true
    for key, item in next, value do
      find_integers((depth > 0 or key ~= "n") and item, found, depth + 1, is_seen)
    end
  end
end

--- The sizes that the call might insist on: those that it mentions, what they multiply to, and those
--- that its complaint about the usual size mentions.
---@param node wick.internal.GraphNode
---@param problem any
---@return integer[]
local function candidates_for(node, problem)
  local numbers, product = {}, 1
  find_integers(node.args, numbers, 0, {})
  table.sort(numbers)
  for _, number in ipairs(numbers) do
    product = product * number
  end
  local all = { USUAL * product, SMALL }
  for _, input in ipairs(node.inputs) do
    local known = 1
    for _, extent in ipairs(input.shape) do
      all[#all + 1], known = extent, known * math.max(extent, 1)
    end
    all[#all + 1] = known > 0 and product // known or 0
  end
  table.move(numbers, 1, #numbers, #all + 1, all)
  find_integers((tostring(problem):gsub("^.-:%d+: ", "")), all, 0, {})
  local candidates, is_seen = {}, { true, [USUAL] = true }
  for _, size in ipairs(all) do
    candidates[#candidates + 1] = size > 0 and not is_seen[size] and size or nil
    is_seen[size] = true
  end
  candidates[#candidates + 1] = 1
  return candidates
end

--- Gives `sizes` values that suit the call, with as few as possible other than the usual.
---@param node wick.internal.GraphNode
---@param sizes integer[]
---@param candidates integer[]
---@return table? outcome
local function search(node, sizes, candidates)
  local n_trials = 0
  local function pin(first, count)
    if count == 0 then
      n_trials = n_trials + 1
      local ok, outcome = try(node, sizes)
      return ok and outcome or nil
    end
    for at = first, #sizes - count + 1 do
      for _, size in ipairs(n_trials < MOST_TRIALS and candidates or {}) do
        sizes[at] = size
        local outcome = pin(at + 1, count - 1)
        if outcome then
          return outcome
        end
      end
      sizes[at] = USUAL
    end
  end
  for count = 1, math.min(#sizes, 3) do
    local outcome = pin(1, count)
    if outcome then
      return outcome
    end
  end
  for _, size in ipairs(candidates) do
    for at in ipairs(sizes) do
      sizes[at] = size
    end
    local outcome = pin(1, 0)
    if outcome then
      return outcome
    end
  end
  return nil
end

--- Puts -1 wherever the integers of two results differ. Gives nil if they differ in more.
---@param a any
---@param b any
---@return any merged
local function merge(a, b)
  if math.type(a) == "integer" and math.type(b) == "integer" then
    return a == b and a or -1
  elseif not tree.is_container(a) and not probe.is_tensor(a) then
    return a
  elseif type(b) ~= "table" or #a ~= #b then
    return nil
  end
  for key, item in next, a do
    local merged = merge(item, b[key])
    if merged == nil then
      return nil
    end
    a[key] = merged
  end
  return a
end

--- Gives whether the call allows some of its trial sizes to become another.
---@param node wick.internal.GraphNode
---@param sizes integer[]
---@param outcome table
---@param places integer[]
---@param other integer
---@return boolean
local function vary(node, sizes, outcome, places, other)
  local varied = table.move(sizes, 1, #sizes, 1, {})
  for _, at in ipairs(places) do
    varied[at] = other
  end
  local ok, second = try(node, varied)
  if ok and #second.tensors == #outcome.tensors then
    merge(outcome.values, second.values)
  elseif ok and other > sizes[places[1]] then
    check.fail(node.name, "the number of results depends on a size that is not yet known")
  end
  return ok
end

---@param places integer[]
---@param bits integer
---@return integer[]
local function chosen(places, bits)
  local some = {}
  for i, at in ipairs(places) do
    some[#some + 1] = bits >> i - 1 & 1 == 1 and at or nil
  end
  return some
end

--- Varies each trial size wherever it stands, and in each place alone. If the call insists on it
--- somewhere, the other places may still vary together.
---@param node wick.internal.GraphNode
---@param sizes integer[]
---@param outcome table
local function mark_unknown(node, sizes, outcome)
  local places_of = {}
  for at, size in ipairs(sizes) do
    places_of[size] = places_of[size] or {}
    table.insert(places_of[size], at)
  end
  for size, places in pairs(places_of) do
    local is_free = vary(node, sizes, outcome, places, 2 * size)
    vary(node, sizes, outcome, places, 2)
    vary(node, sizes, outcome, places, 1)
    local count = math.min(#places, MOST_PLACES)
    for bits = 1, (1 << count) - 2 do
      if not is_free or bits & bits - 1 == 0 then
        vary(node, sizes, outcome, chosen(places, bits), 2 * size)
      end
    end
  end
end

--- The call's results, the descriptions of tensors among them, and their paths.
---@param node wick.internal.GraphNode
---@return { values: table, tensors: wick.internal.Symbol[], paths: wick.internal.Path[] }
function probe.outcome_of(node)
  local sizes = repeated(count_unknown(node), USUAL)
  local ok, outcome = try(node, sizes)
  if not ok then
    local problem = complaint_of(node, outcome)
    outcome = sizes[1] and search(node, sizes, candidates_for(node, problem)) or error(problem, 0)
  end
  mark_unknown(node, sizes, outcome)
  return outcome
end

return probe
