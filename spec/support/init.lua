-- What the specs share.

local assert = require "luassert"
local wick = require "wick"

local support = {}

support.build = os.getenv "BUILD" or "build"
support.host = support.build .. "/bin/wick"

--- A float tensor that requires a gradient.
function support.leaf(data, dtype)
  return wick.tensor(data, { dtype = dtype, requires_grad = true })
end

--- Asserts that two tensors have one shape and values within a tolerance, both absolute and
--- relative. NaN matches NaN. Lua data in place of `expected` is read as float64.
function support.assert_close(expected, actual, tolerance, what)
  tolerance = tolerance or 1e-6
  if not wick.is_tensor(expected) then
    expected = wick.tensor(expected, { dtype = "float64" })
  end
  assert.same(expected.shape, actual.shape, what)
  local got = actual:detach():flatten():double():totable()
  for i, want in ipairs(expected:detach():flatten():double():totable()) do
    local is_same = got[i] == want or got[i] ~= got[i] and want ~= want
    local is_near = math.abs(want) < math.huge
      and math.abs(got[i] - want) <= tolerance * (1 + math.abs(want))
    if not is_same and not is_near then
      error(("%s: element %d is %.17g, not %.17g"):format(what or "tensor", i, got[i], want), 2)
    end
  end
end

--- Asserts that `fn` raises an error whose message contains each of the given texts.
function support.assert_fails(fn, ...)
  local ok, message = pcall(fn)
  assert.is_false(ok, "no error was raised")
  for _, text in ipairs { ... } do
    assert.matches(text, tostring(message), 1, true)
  end
  return message
end

--- Asserts that calling `fn` with the arguments raises an error with a text.
function support.assert_refuses(text, fn, ...)
  local args = table.pack(...)
  support.assert_fails(function()
    fn(table.unpack(args, 1, args.n))
  end, text)
end

--- The live bytes once garbage is gone. A cycle through a graph takes a second collection.
function support.settled_memory()
  collectgarbage()
  collectgarbage()
  return wick.memory().live
end

--- A word for the shell.
function support.quote(text)
  return "'" .. text:gsub("'", [['\'']]) .. "'"
end

--- Runs a shell command. Gives its output, with that of stderr, and its exit code.
function support.run(command)
  local pipe = assert(io.popen("exec 2>&1; " .. command))
  local output = pipe:read "a"
  local _, how, code = pipe:close()
  return output, how == "exit" and code or 128 + code
end

--- Runs Lua code in a fresh host, with `environment` (as "NAME=value") set.
function support.run_host(code, environment)
  return support.run(("%s %s -e %s"):format(environment or "", support.host, support.quote(code)))
end

--- Runs a command line of one of the examples, which must succeed, and gives its output.
function support.run_example(example)
  local output, status =
    support.run(("WICK_BACKEND=cpu %s examples/%s"):format(support.host, example))
  assert.equal(0, status, output)
  return output
end

--- The number that a pattern captures in an output.
function support.figure(output, pattern)
  return assert(tonumber(output:match(pattern)), output)
end

local function run_with_module(lua, code, environment)
  local paths = ("LUA_PATH_5_4='lua/?.lua;lua/?/init.lua;;' LUA_CPATH_5_4=%s"):format(
    support.quote(support.build .. "/lib/?.so;;")
  )
  return support.run(("%s %s %s -e %s"):format(environment or "", paths, lua, support.quote(code)))
end

--- Runs Lua code in stock Lua, which loads the module.
function support.run_stock(code, environment)
  return run_with_module(os.getenv "STOCK_LUA" or "lua5.4", code, environment)
end

--- The same in the program of spec/reliability/host, where the code can also require "host".
function support.run_embedded(code, environment)
  return run_with_module(support.build .. "/bin/spec-host", code, environment)
end

return support
