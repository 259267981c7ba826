local support = require "spec.support"
local wick = require "wick"
require "wick.busted"

local T = wick.tensor

local function printed(code)
  local output, status =
    support.run_host('local wick = require "wick"; local x = ' .. code, "WICK_BACKEND=cpu")
  assert.equal(0, status, output)
  return output
end

describe("a hook on values", function()
  it("shows them with their shape, strides and layout", function()
    assert.equal(
      "x:\ntensor([1., 2.], shape=[2], dtype=float32)\n"
        .. "strides=[1], layout=contiguous (row-major)\n",
      printed 'wick.range(1, 2):show "x:"'
    )
    local output = printed "wick.ones(2, 3).T:show()[1]:show():expand(2, 2):show()"
    assert.matches(
      "^tensor.*%[1, 3%], layout=transposed.*%[3%], layout=strided.*%[0, 3%], layout=broadcast\n$",
      output
    )
  end)

  it("shows the shape, or a label alone", function()
    assert.equal(
      "h\n[2, 3]\nhere\n[]\n",
      printed 'wick.ones(2, 3):show_shape("h"):print("here"):sum():show_shape()'
    )
  end)

  it("gets a copy to keep, and lets the gradient through", function()
    local x, kept = support.leaf { 1, 2 }, nil
    local y = x:exp():hook(function(value)
      kept = value:zero_()
    end)
    y:sum():backward()
    assert.close({ x:exp(), x:exp(), T { 0, 0 } }, { y, x.grad, kept })
  end)

  it("may be an object with a call method", function()
    local recorder = {
      call = function(self, value)
        self.total = value:sum():item()
      end,
    }
    T({ 1, 2 }):hook(recorder)
    assert.equal(3, recorder.total)
    support.assert_fails(function()
      T(1):hook {}
    end, "values_spec.lua", "a call method")
  end)

  it("sees each example under vmap, and no tangent under jvp", function()
    local seen = {}
    local function f(x)
      return x:hook(function(value)
        seen[#seen + 1] = value:totable()
      end) * 2
    end
    local _, tangent = wick.jvp(wick.vmap(f), { T { { 1 }, { 2 } } }, { wick.ones(2, 1) })
    assert.same({ { { 1 }, { 2 } }, { { 2 }, { 2 } } }, { seen, tangent:totable() })
  end)
end)

describe("detect_anomaly", function()
  local function line_of(fn, offset)
    return ("values_spec.lua:%d"):format(debug.getinfo(fn, "S").linedefined + offset)
  end

  it("stops at the op that makes a NaN, and names its line", function()
    local went_on = false
    local function f(x)
      local y = x - 2
      y = y:log()
      went_on = true
      return y
    end
    support.assert_fails(function()
      wick.detect_anomaly(f, T { 1 })
    end, line_of(f, 2), "log made a NaN")
    support.assert_fails(function()
      wick.detect_anomaly(wick.vmap(f), T { 3, 1 })
    end, line_of(f, 2))
    assert.is_false(went_on)
    assert.is_true(f(T { 1 }):isnan():all())
  end)

  it("names the line of the op whose gradient makes one", function()
    local function f(x)
      local y = x:sqrt()
      return (y * 0):sum()
    end
    local x = support.leaf { 0 }
    support.assert_fails(function()
      wick.detect_anomaly(function()
        f(x):backward()
      end)
    end, "the gradient of sqrt at spec/hooks/" .. line_of(f, 1))
    assert.is_nil(x.grad)
    support.assert_fails(function()
      wick.detect_anomaly(wick.grad(f), T { 0 })
    end, line_of(f, 1))
  end)

  it("covers writes, custom ops and hooks", function()
    local function spoil(_, x)
      return x * 0 / 0
    end
    for message, f in pairs {
      ["adding up the gradients of a leaf"] = function()
        local x = support.leaf(0)
        local difference = x:sqrt() - x:sqrt()
        difference:backward()
      end,
      ["div made a NaN"] = function()
        wick.zeros(1):div_(0)
      end,
      ["mine made a NaN"] = function()
        wick.custom_op { name = "mine", forward = spoil, backward = spoil }(T(1))
      end,
      ["the gradient of mine at"] = function()
        wick
          .custom_op {
            name = "mine",
            forward = function(_, x)
              return x
            end,
            backward = spoil,
          }(support.leaf(1))
          :backward()
      end,
      ["a hook on exp at"] = function()
        support
          .leaf(1)
          :exp()
          :grad_hook(function(grad)
            return spoil(nil, grad)
          end)
          :backward()
      end,
    } do
      support.assert_fails(function()
        wick.detect_anomaly(f)
      end, message)
    end
  end)

  it("lets pass a NaN that was given, or that an op masks inside itself", function()
    assert.close(
      { 0, 1 },
      wick.detect_anomaly(function()
        local infinite = T { math.huge }
        assert.is_true(infinite:isclose(infinite):all())
        return (T { 0 / 0, 1 } * 1):nan_to_num()
      end)
    )
  end)

  it("acts in the coroutines that it resumes, and not while its own is suspended", function()
    local function spoil()
      return T(0) / 0
    end
    local resume = coroutine.wrap(wick.detect_anomaly)
    resume(function()
      coroutine.yield()
      coroutine.wrap(spoil)()
    end)
    assert.is_true(spoil():isnan():all())
    support.assert_fails(resume, "div made a NaN")
  end)
end)
