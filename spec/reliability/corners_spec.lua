local files = require "spec.support.files"
local support = require "spec.support"
local wick = require "wick"
local workloads = require "spec.reliability.workloads"

local leaf, assert_close = support.leaf, support.assert_close

local function on_collection(fn)
  setmetatable({}, { __gc = fn })
end

describe("a finalizer", function()
  it("finds a resurrected tensor either whole or freed", function()
    local older, younger
    local function abandon()
      local x = leaf { 1, 2 } * 3
      local holder = setmetatable({}, {
        __gc = function(self)
          older, younger = { x, x:detach():totable() }, self[1]
        end,
      })
      holder[1] = x + 1
    end
    abandon()
    support.settled_memory()
    assert.same({ 3, 6 }, older[2])
    support.assert_refuses("freed", wick.sum, older[1])
    support.assert_refuses("freed", younger.backward, younger)
    assert.equal("tensor (freed)", tostring(younger))
  end)

  it("may call a compiled function whose plan was finalized before it", function()
    local result
    local function abandon()
      local holder = setmetatable({}, {
        __gc = function(self)
          result = self[1](wick.ones(2)):totable()
        end,
      })
      holder[1] = wick.compile(function(x)
        return x * 2
      end)
      holder[1](wick.ones(2))
    end
    abandon()
    support.settled_memory()
    assert.same({ 2, 2 }, result)
  end)

  it("is no part of the function that is being traced", function()
    local count, seen = wick.zeros {}, nil
    local step = wick.compile(function(x)
      on_collection(function()
        seen = count:add_(1):item()
      end)
      collectgarbage()
      return x * 2
    end)
    for _ = 1, 3 do
      assert_close({ 2 }, step(wick.ones(1)))
    end
    assert.same({ 1, 1 }, { seen, count:item() })
  end)

  it("gets an error from wick once the state has closed it", function()
    local code = [[
      first = setmetatable({}, { __gc = function()
        print(select(2, pcall(wick.ones, 2)), select(2, pcall(step, x)), x, pcall(x.free, x))
      end })
      wick = require "wick"
      x, step = wick.ones(2), wick.compile(wick.exp)
      step(x)
    ]]
    local output, status = support.run_stock(code)
    assert.equal(0, status, output)
    assert.matches(
      "ones: the Lua state is closing.*exp: the Lua state is closing.*freed.*true",
      output
    )
  end)
end)

describe("a collection at every allocation", function()
  local function assert_runs(code)
    assert.same({ "", 0 }, { support.run_stock("warn '@on'; " .. code) })
  end

  for _, name in ipairs(workloads.names) do
    it(("changes no result of %s, though a finalizer uses wick"):format(name), function()
      local folder <close> = files.folder()
      assert_runs(("require('spec.reliability.stress').run(%q, %q)"):format(name, folder.path))
    end)
  end

  it("may free the arguments of any function, at any moment of its call", function()
    assert_runs "require('spec.reliability.stress').free_arguments()"
  end)
end)

describe("the debug library", function()
  it("cannot pass another value off as a tensor by its metatable", function()
    local metatable = debug.getmetatable(wick.ones(1))
    local file = io.tmpfile()
    file:close()
    for _, impostor in ipairs { file, { 1 } } do
      debug.setmetatable(impostor, metatable)
      assert.is_false(wick.is_tensor(impostor))
      support.assert_refuses("must be a tensor", wick.exp, impostor)
      support.assert_refuses("needs a tensor", metatable.__gc, impostor)
      debug.setmetatable(impostor, nil)
    end
  end)

  it("may raise an error at any call, and so stop a script without a crash", function()
    local code = [[
      local workloads = require "spec.reliability.workloads"
      for _, name in ipairs { "hooks", "transforms", "watchers", "compile", "gradcheck" } do
        workloads.run(name)
        local total = 0
        debug.sethook(function() total = total + 1 end, "cr")
        workloads.run(name)
        debug.sethook()
        for fatal = 1, total, total // 30 + 1 do
          assert(require("host").fork(function() -- since a mode may stay on
            local events = 0
            local function count()
              events = events + 1
              assert(events ~= fatal)
            end
            pcall(function()
              debug.sethook(count, "cr")
              workloads.run(name)
            end)
            collectgarbage()
            pcall(workloads.run, name)
          end), name)
        end
      end
    ]]
    assert.same({ "", 0 }, { support.run_embedded(code) })
  end)
end)

describe("a coroutine", function()
  local model = wick.nn.Linear(2, 2)
  local weight, optimizer = model.weight, wick.optim.SGD(model:parameters(), { lr = 0.5 })

  function model.forward(_, f, x)
    return f(x)
  end

  local places = {
    no_grad = wick.no_grad,
    checkpoint = wick.checkpoint,
    detect_anomaly = wick.detect_anomaly,
    profile = wick.profile,
  }
  function places.grad(f, x)
    wick.grad(f)(x)
  end
  function places.vmap(f, x)
    wick.vmap(f)(x)
  end
  function places.jvp(f, x)
    wick.jvp(f, { x }, { x })
  end
  function places.compile(f, x)
    wick.compile(f)(x)
  end
  function places.gradcheck(f, x)
    wick.gradcheck(f, { x })
  end
  function places.functional_call(f, x)
    wick.functional_call(model, { weight = weight * 2 }, f, x)
  end
  places["a hook"] = function(f, x)
    x:requires_grad_():grad_hook(f):sum():backward()
  end
  places["a compiled hook"] = function(f, x)
    wick.compile(wick.zeros(1).hook)(x, f)
  end
  places["a custom op"] = function(f, x)
    local function rule(_, value)
      return f(value)
    end
    wick.custom_op { name = "op", forward = rule, backward = rule }(x)
  end

  local endings = { ["is abandoned"] = coroutine.yield, dies = error }

  local function leave_inside(place, ending)
    local has_entered = false
    local thread = coroutine.create(place)
    coroutine.resume(thread, function(x)
      x:exp()
      if not has_entered then
        has_entered = true
        ending()
      end
    end, wick.ones(2))
    assert.is_true(has_entered)
    return thread
  end

  local function assert_undisturbed()
    workloads.assert_at_rest()
    assert.is_true(rawequal(weight, model.weight))
    assert.same({ 0.5, true }, { optimizer.lr, rawget(model, "training") })
    assert_close({ 1 }, wick.compile(wick.exp)(wick.zeros(1)))
    assert.equal(wick.get_default_backend(), weight:sum().backend)
  end

  for name, place in pairs(places) do
    for fate, ending in pairs(endings) do
      it(("that %s inside %s disturbs no other, and leaks nothing"):format(fate, name), function()
        local function round()
          local thread = leave_inside(place, ending)
          assert_undisturbed()
          return thread
        end
        coroutine.close(round())
        local before = support.settled_memory()
        round()
        assert.equal(before, workloads.settled_memory())
        assert_undisturbed()
      end)
    end
  end

  it("that dies in a watched op leaves the others watched", function()
    support.assert_refuses("log made a NaN", wick.detect_anomaly, function()
      assert.is_false((coroutine.resume(coroutine.create(wick.matmul), wick.ones(2), wick.ones(3))))
      wick.tensor(-1):log()
    end)
  end)
end)

describe("a callback", function()
  local misdeeds = {
    frees = function(tensor)
      tensor:free()
    end,
    overwrites = function(tensor)
      wick.no_grad(tensor.fill_, tensor, 7)
    end,
    differentiates = function(tensor)
      tensor:sum():backward()
    end,
  }

  -- Each computes sum(exp(x)^2), and shows `visit` what its callback gets.
  local kinds = {}
  function kinds.hook(x, visit)
    local y = x:exp()
    return y * y:grad_hook(visit), y
  end
  function kinds.rule(x, visit)
    local y = x:exp()
    local square = wick.custom_op {
      name = "square",
      forward = function(ctx, value)
        ctx.value = value
        return value * value
      end,
      backward = function(ctx, grad)
        local result = grad * ctx.value * 2
        visit(grad, ctx.value)
        return result
      end,
    }
    return square(y), y
  end
  function kinds.kernel(x, visit)
    local function mul(a, b)
      local result = a * b
      visit(a, b)
      return result
    end
    wick.register_backend("meddling", { base = "cpu", kernels = { mul = mul } })
    local y = x:to("meddling"):exp()
    return y * y, y
  end
  function kinds.plan(x, visit)
    return wick.compile(function(v)
      local y = v:exp():hook(visit)
      return y * y:grad_hook(visit), y
    end)(x)
  end

  --- Gives the gradient, unless there was an error.
  local function differentiate(kind, misdeed, choose)
    local x, tensors, is_inside = leaf { 0, 1 }, {}, false
    local function visit(...)
      local victims = not is_inside and choose(tensors, ...) or {}
      local was_inside = is_inside
      is_inside = true
      for _, victim in ipairs(victims) do
        pcall(misdeed, victim)
      end
      is_inside = was_inside
      collectgarbage "step"
    end
    local ok, result = pcall(function()
      tensors[1], tensors[2] = kinds[kind](x, visit)
      tensors[3] = tensors[1]:sum()
      tensors[3]:backward()
      return x.grad
    end)
    return ok and result, result
  end

  local slope = { 2, 2 * math.exp(2) }

  local function assert_explained(problem)
    local cause = problem:find "modified in place"
      or problem:find "released"
      or problem:find "freed"
    assert.is_truthy(cause, problem)
  end

  for kind in pairs(kinds) do
    for deed, misdeed in pairs(misdeeds) do
      it(
        ("(%s) that %s its inputs gets the right gradient or an error"):format(kind, deed),
        function()
          local grad, problem = differentiate(kind, misdeed, function(_, ...)
            return { ... }
          end)
          if not grad then
            assert_explained(problem)
          elseif deed ~= "differentiates" then
            assert_close(slope, grad, 1e-5)
          end
          workloads.assert_at_rest()
        end
      )

      it(("(%s) that %s the graph around it gets the same"):format(kind, deed), function()
        local grad, problem = differentiate(kind, misdeed, function(tensors)
          return tensors
        end)
        if not grad then
          assert_explained(problem)
        elseif deed ~= "differentiates" then
          assert_close(slope, grad, 1e-5)
        end
        workloads.assert_at_rest()
      end)
    end
  end

  it("may run a backward pass through the graph that is calling it", function()
    local x, depth = leaf { 0, 1 }, 0
    local y = x:exp()
    local total = (y * y):sum()
    y:grad_hook(function()
      depth = depth + 1
      if depth < 3 then
        total:backward { retain_graph = true }
      end
    end)
    total:backward { retain_graph = true }
    assert_close({ 3 * slope[1], 3 * slope[2] }, x.grad, 1e-5)
  end)
end)
