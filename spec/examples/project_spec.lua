local files = require "spec.support.files"
local support = require "spec.support"

describe("a user's own project #unsanitized", function()
  local folder

  --- Runs busted in a copy of the example, as its README tells.
  local function busted(arguments)
    local command = [[
      export LUA_PATH_5_4="$PWD/lua/?.lua;$PWD/lua/?/init.lua;;"
      export LUA_CPATH_5_4="$(realpath %s)/lib/?.so;;"
      cd %s && busted %s]]
    return support.run(
      command:format(support.quote(support.build), support.quote(folder.path), arguments or "")
    )
  end

  local function assert_passes(count, arguments)
    local output, status = busted(arguments)
    assert.equal(0, status, output)
    assert.matches(count .. " successes / 0 failures / 0 errors", output, 1, true)
  end

  before_each(function()
    folder = files.folder()
    assert.same(
      { "", 0 },
      { support.run("cp -R examples/project/. " .. support.quote(folder.path)) }
    )
  end)

  after_each(function()
    folder:remove()
  end)

  it("passes its specs", function()
    assert_passes(5)
  end)

  it("is told of a wrong rule and a wrong value, at the spec's line", function()
    local source = files.read(folder.path .. "/src/swish.lua")
    folder:write("src/swish.lua", (source:gsub("return x %*", "return 2 * x *")))
    local output, status = busted "spec/apply_spec.lua"
    assert.equal(1, status, output)
    assert.matches("0 successes / 3 failures / 0 errors", output, 1, true)
    assert.matches("apply_spec.lua:6: 2 of 3 elements differ", output, 1, true)
    assert.matches("Passed in:\ntensor([-2.,  0.,  3.]", output, 1, true)
    assert.matches("apply_spec.lua:16: gradcheck failed", output, 1, true)
    assert.matches("swish, called at spec/apply_spec.lua:16, has a wrong backward", output, 1, true)
  end)

  -- busted unloads what each file loaded. The first of these loads wick.nn, and the second uses it
  -- with parts of wick that are loaded only then.
  local FIRST = [[
    local wick = require "wick"
    it("builds a layer", function()
      assert.close({ 1 }, wick.nn.ReLU()(wick.ones(1)))
    end)
  ]]
  local SECOND = [[
    local wick = require "wick"
    it("measures, checks and compiles one", function()
      local layer = wick.nn.Sequential { wick.nn.Linear(2, 3), wick.nn.Dropout() }
      local x = wick.ones(9, 2)
      assert.equal(9, wick.summary(layer, x).parameters)
      assert.gradients(layer, { x })
      local compiled = wick.compile(layer)
      compiled(x)
      layer:eval()
      assert.close(layer(x), compiled(x))
    end)
  ]]
  local REQUIRE = 'require "wick.busted"\n'

  for how, case in pairs {
    ["as the helper"] = { helper = "wick.busted", first = "", second = "" },
    ["in each file"] = { first = REQUIRE, second = REQUIRE },
    ["in the first file alone"] = { first = REQUIRE, second = "" },
    ["in each file, with wick as the helper"] = {
      helper = "wick",
      first = 'local _ = require("wick").nn\n' .. REQUIRE,
      second = REQUIRE,
    },
  } do
    it("can load wick.busted " .. how, function()
      folder:write(
        ".busted",
        ("return { _all = { lua = 'lua5.4', helper = %q } }"):format(case.helper)
      )
      folder:write("spec/1_spec.lua", case.first .. FIRST)
      folder:write("spec/2_spec.lua", case.second .. SECOND)
      assert_passes(2, "spec/1_spec.lua spec/2_spec.lua")
    end)
  end
end)

describe("wick.busted", function()
  local wick = require "wick"
  require "wick.busted"

  it("puts a message of the spec's own before its findings", function()
    local x = wick.ones(2)
    support.assert_refuses("the bias\n1 of 2 elements", assert.close, { 1, 2 }, x, "the bias")
    support.assert_refuses("the bias\nthe shape", assert.close, { 1 }, x, { atol = 1 }, "the bias")
    support.assert_refuses("sin\ngradcheck passed", assert.is_not.gradients, wick.sin, { x }, "sin")
  end)
end)
