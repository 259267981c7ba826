-- Random scripts that alias, overwrite and differentiate whatever they can reach. A script is Lua
-- source, so a failure can show it. All draws come from `math.random`.

local wick = require "wick"

local scripts = {}

-- `$` is any value so far, and `@` is one of the captured leaves.
local EXPRESSIONS = [[
  $ + $
  $ - $ * 0.5
  $ * $
  $ * 2 + 1
  $ / ($:abs() + 1)
  -$
  $:tanh()
  $:sigmoid()
  $:relu()
  $:sin()
  $:clamp(-1, 1):exp()
  $:maximum($)
  $:gt(0.1):where($, $)
  $:lt(0.3):double()
  $:clamp(-9, 9):mul(3.7):long():double()
  $:clone()
  $:contiguous()
  $:detach()
  $:double()
  $.T
  $[1]
  $[-1]
  $[{ {}, 2 }]
  $[{ { 1, -2 } }]
  $[{ { 2, -1 } }]
  $[{ { 1, -1, 2 } }]
  $:diagonal()
  $:unsqueeze(-1)
  $:flatten()
  $:reshape_as($)
  $:expand(n, n)
  $:flip(1)
  $:sum() / n
  $:sum(1) / n
  $:mean(-1, true)
  $:amax(1)
  ($ * $):mean(-1)
  ($ + $):mean(1)
  ($ - $):amin()
  $:softmax(-1)
  $:cumsum(1) / n
  $:matmul($) / n
  ($:matmul($) + $):tanh()
  F.linear($, w, b):relu() / n
  F.max_pool1d($, 3, 1, 1)
  F.max_pool1d($:relu().T, 3, 1, 1)
  $:index_select(1, { 2, 1, 2 })
  wick.cat({ $, $ })[{ { 1, n } }]
  wick.stack({ $, $ }):mean(1)
  wick.zeros(n, n)
  wick.ones(n)
  wick.eye(n) * 3
  wick.range(1, n):sin()
  wick.tensor(0.25)
  wick.zeros_like($)
  wick.rand(n)
  wick.randn_like($)
  F.dropout($, 0.25)
  $ * @
  $ + @
  @.grad and @.grad or $
  wick.autograd.grad(($ * @):sum(), { w }, { allow_unused = true, retain_graph = true })[1]
  wick.autograd.grad(($ * b):sin(), { b }, { create_graph = true })[1] / n
  wick.grad(function(t) return (t * $):tanh():sum() end)($)
  wick.grad(function(t) return (F.max_pool1d(t:relu().T, 3, 1, 1) * $):sum() end)($)
  wick.vmap(function(t) return t * t:mean() end)($)
  select(2, wick.jvp(wick.sin, { $ }, { $ }))
  wick.checkpoint(function(t) return F.dropout(t:tanh()):sin() end, $)
  $:hook(log)
]]

-- These run with recording off.
local WRITES = [[
  $:add_($)
  $:sub_($ * 0.5)
  $:mul_(0.5)
  $:tanh_()
  $:copy_($)
  $:copy_($ + $)
  $:fill_(0.75)
  $:zero_()
  $:masked_fill_($:gt(0), 0.5)
  $[1] = $
  $[{ {}, -1 }] = $
  $[wick.tensor({ 2, 1 }, { dtype = "int64" })] = $
  $:uniform_(-1, 1)
  optimizer:step()
  optimizer:zero_grad()
  optimizer:zero_grad { set_to_none = false }
]]

local STATEMENTS = [[
  ($ * @):mean():backward { retain_graph = true }
  ($ + @):tanh():mean():backward()
  $:mean():backward()
  @.grad = nil
  $:hook(log)
]]

local function lines_of(text, format)
  local lines = {}
  for line in text:gmatch "%S[^\n]*" do
    lines[#lines + 1] = format:format(line)
  end
  return lines
end

local expressions = lines_of(EXPRESSIONS, "v[#v + 1] = %s")
local writes = lines_of(WRITES, "do local _ <close> = wick.no_grad(); %s end")
local statements = lines_of(STATEMENTS, "do %s end")

local function pick(list)
  return list[math.random(#list)]
end

local HEADER = [[
local world = ...
local wick, F = require "wick", require "wick.nn.functional"
local n, w, b, optimizer, log = world.n, world.w, world.b, world.optimizer, world.log
return function(x, y, z)
local v = { x, y, z, world.matrix, world.vector, w, b }
]]

--- The tensors that a script captures or is given, which are the same for the same seed.
function scripts.world(n, seed)
  wick.manual_seed(seed)
  local world = { n = n, seen = {}, pool = wick.randn(4, n, n), vector = wick.randn(n) }
  world.matrix = world.pool[4]
  world.w = wick.randn({ n, n }, { requires_grad = true })
  world.b = wick.randn({ n }, { requires_grad = true })
  world.optimizer = wick.optim.SGD({ world.w, world.b }, { lr = 0.1, momentum = 0.5 })
  function world.log(value)
    table.insert(world.seen, value)
  end
  return world
end

-- stylua: ignore
--- Ways to call a script: on tensors that are apart, overlap, are the same, or are also captured.
scripts.arguments = {
  function(world) return world.pool[1]:clone(), world.pool[2]:clone(), world.pool[3][1]:clone() end,
  function(world) return world.pool[1], world.pool[2], world.pool[3][1] end,
  function(world) return world.pool[3], world.pool[1], world.pool[2][-1] end,
  function(world) local x = world.pool[1] return x, x, x[2] end,
  function(world) return world.pool[2], world.pool[2].T, world.pool[2]:diagonal() end,
  function(world) return world.matrix, world.pool[4], world.vector end,
  function(world) return world.w:detach(), world.pool[1], world.b:detach() end,
  function(world) return world.w, world.pool[1], world.b end,
  function(world) return world.w * 2, world.w.grad or world.pool[1], world.vector end,
}
scripts.arguments.with_history = scripts.arguments[#scripts.arguments]

function scripts.load(source, world)
  return assert(load(source, "=script"))(world)
end

local function source_of(lines, results)
  return HEADER .. table.concat(lines, "\n") .. "\nreturn " .. results .. "\nend"
end

--- Recent values are the likeliest, which makes chains.
local function any_value(count)
  local first = math.random(2) == 1 and math.max(count - 2, 1) or 1
  return ("v[%d]"):format(math.random(first, count))
end

--- Of the lines that are drawn, it keeps those that run on arguments that are apart.
function scripts.random(n, length)
  local lines, count = {}, 7
  while #lines < length do
    local group = pick { expressions, expressions, expressions, expressions, writes, statements }
    local leaf = pick { "w", "b" }
    lines[#lines + 1] = pick(group):gsub("@", leaf):gsub("%$", function()
      return any_value(count)
    end)
    local world = scripts.world(n, 1)
    local ok, values =
      pcall(scripts.load(source_of(lines, "v"), world), scripts.arguments[1](world))
    if ok and values[#values]:numel() <= 2 * n * n then
      count = #values
    else
      lines[#lines] = nil
    end
  end
  return source_of(lines, ("%s, %s, v[%d]"):format(any_value(count), any_value(count), count))
end

return scripts
