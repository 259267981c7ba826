-- Help, the reference, the types for editors and the promised names, against their sources.
local files = require "spec.support.files"
local process = require "spec.support.process"
local support = require "spec.support"

local PROMISED = "spec/reference/promised.txt"

--- Runs what `make reference` does in a copy of the project, after `prelude` in the same Lua state.
local function run(copy, mode, prelude)
  local command = "cd %s && %s -e %s scripts/reference/main.lua %s ."
  local code = support.quote('local wick = require "wick" ' .. (prelude or ""))
  return support.run(command:format(support.quote(copy.path), process.host, code, mode))
end

local function new_copy()
  local copy = files.folder()
  local command = "cp -R --parents lua scripts/reference docs/reference %s %s"
  assert.same({ "", 0 }, { support.run(command:format(PROMISED, support.quote(copy.path))) })
  return copy
end

local function replace(copy, path, old, new)
  local text = files.read(copy.path .. "/" .. path)
  local first, last = assert(text:find(old, 1, true))
  copy:write(path, text:sub(1, first - 1) .. new .. text:sub(last + 1))
end

local function assert_refused(expected, output, status)
  assert.equal(1, status, output)
  for _, text in ipairs(expected) do
    assert.matches(text, output, 1, true)
  end
end

describe("the reference", function()
  it("covers every public name, keeps every promise, and shows what its examples print", function()
    local copy <close> = new_copy()
    assert.same({ "", 0 }, { run(copy, "check") })
  end)

  it("notices a new name without help, wherever a user can reach it", function()
    local copy <close> = new_copy()
    local prelude = [[
      wick.novel, wick.nn.init.novel, wick.nn.Module.novel = print, print, print
      wick.nn.Novel = wick.nn.Module:extend "Novel"
      require("wick.core").private.add_method("novel", print)
      getmetatable(wick.profile(wick.clock)).novel = print
    ]]
    assert_refused({
      "wick.novel: it is public, but has no help",
      "wick.nn.init.novel: it is public",
      "wick.nn.Module:novel: it is public",
      "wick.nn.Novel: it is public",
      "wick.Tensor:novel: it is public",
      "wick.Profile:novel: it is public",
    }, run(copy, "check", prelude))
  end)

  it("notices help that is wrong", function()
    local copy <close> = new_copy()
    replace(copy, "lua/wick/nn/init/init.lua", '> nn.init.calculate_gain "selu"', "")
    replace(copy, "lua/wick/nn/init/init.lua", "eye_(wick.empty(2, 3))", "eye_(wick.empty(2))")
    replace(copy, "lua/wick/fit.lua", "@option resume", "@option restart")
    replace(copy, "lua/wick/data.lua", "@param tensors wick.Tensor|", "@param list wick.Tensor|")
    assert_refused({
      "wick.nn.init.calculate_gain: it needs a summary and an example",
      "eye_: needs a matrix",
      "wick.fit: it has no argument restart",
      "wick.data.batches: its argument tensors has no @param",
      "wick.hvp: it has help, but there is no such name",
    }, run(copy, "check", "wick.hvp = nil"))
  end)

  it("notices files that are out of date, and writes them anew", function()
    local copy <close> = new_copy()
    replace(copy, "lua/wick/linalg.lua", "Linear algebra in", "Matrix algebra in")
    copy:write("docs/reference/stray.md", "")
    assert_refused({
      "docs/reference/linalg.md is out of date",
      "docs/reference/stray.md is out of date",
      "lua/wick/types/wick.lua is out of date",
      "lua/wick/internal/help/entries.lua is out of date",
    }, run(copy, "check"))
    assert.same({ "", 0 }, { run(copy, "write") })
    assert.matches("Matrix algebra in", files.read(copy.path .. "/docs/reference/linalg.md"))
    assert.is_nil(io.open(copy.path .. "/docs/reference/stray.md"))
  end)
end)

describe("the list of promised names", function()
  it("cannot be rewritten to drop a name or an argument, or to move an argument", function()
    local copy <close> = new_copy()
    local broken = {
      "wick.gone input",
      "wick.sum input dim keepdim * dtype out",
      "wick.sum input keepdim dim",
      "wick.sum input dim keepdim dtype",
      "wick.Profile.gone",
    }
    local promised = files.read(PROMISED) .. table.concat(broken, "\n") .. "\n"
    local path = copy:write(PROMISED, promised)
    for i, line in ipairs(broken) do
      broken[i] = ("promises `%s`, but"):format(line)
    end
    assert_refused(broken, run(copy, "write"))
    assert.equal(promised, files.read(path))
  end)

  it("keeps the earlier line of a function that has gained arguments", function()
    local copy <close> = new_copy()
    local earlier = "\nwick.sum input dim * keepdim\n"
    replace(copy, PROMISED, "\nwick.sum input dim keepdim * dtype\n", earlier)
    assert.same({ "", 0 }, { run(copy, "write") })
    local promised = files.read(copy.path .. "/" .. PROMISED)
    assert.matches(earlier .. "wick.sum input dim keepdim * dtype\n", promised, 1, true)
  end)
end)
