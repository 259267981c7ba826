-- What the cases share.

local assert = require "luassert"
local support = require "spec.support"
local wick = require "wick"

local dist, nn = wick.distributed, wick.nn

local tools = { DOUBLE = { dtype = "float64" } }

--- A list of cases, and the function that adds one. Each case gets its rank and the job's size.
function tools.cases()
  local list = {}
  return list, function(name, run)
    table.insert(list, { name = name, run = run })
  end
end

function tools.as_it_is(f)
  return f
end

--- Two equal models, for one process and for all ranks. The second starts out different on each.
function tools.twins(make, options)
  wick.manual_seed(1)
  local alone = make()
  wick.manual_seed(dist.rank())
  local shared = dist.DataParallel(make(), options)
  wick.manual_seed(2)
  return alone, shared
end

function tools.classifier()
  return nn.Sequential({ nn.Linear(3, 5), nn.Tanh(), nn.Linear(5, 4) }):double()
end

function tools.samples(count)
  return { wick.randn({ count, 3 }, tools.DOUBLE), wick.randint(1, 4, { count }) }
end

--- Why a call of a function would have no plan.
function tools.eager_reason(f, ...)
  local print = print
  _G.print = tools.as_it_is
  local plan = wick.explain(f, ...)
  _G.print = print
  return plan.eager_reason
end

function tools.assert_same_on_all_ranks(tensor)
  for _, other in ipairs(dist.all_gather(tensor)) do
    assert.equal(tensor:tobytes(), other:tobytes())
  end
end

function tools.assert_same_state(alone, shared, tolerance)
  local expected, actual = alone:state_dict(), shared:state_dict()
  for name in alone:named_parameters() do
    support.assert_close(expected[name], actual[name], tolerance or 1e-12, name)
    tools.assert_same_on_all_ranks(actual[name])
  end
end

return tools
