local files = require "spec.support.files"
local formats = require "spec.support.formats"
local support = require "spec.support"
local wick = require "wick"

local fails, identical, quote = support.assert_fails, formats.assert_identical, support.quote

local dtypes = {
  "bool",
  "uint8",
  "int8",
  "int16",
  "int32",
  "int64",
  "float16",
  "bfloat16",
  "float32",
  "float64",
}

--- By the end of a file's name: whether it holds a table, and the dtypes that it lacks.
local kinds = {
  [".safetensors"] = { has_names = true },
  [".NPZ"] = { has_names = true, bfloat16 = true },
  [".npy"] = { bfloat16 = true },
  ["-ubyte"] = { bool = true, int64 = true, float16 = true, bfloat16 = true },
  [".idx.GZ"] = { bool = true, int64 = true, float16 = true, bfloat16 = true },
}

local has_nameless_files = { ext2 = true, xfs = true, btrfs = true, tmpfs = true }

describe("wick.save", function()
  local folder

  before_each(function()
    folder = files.folder()
    wick.manual_seed(1)
  end)

  after_each(function()
    folder:remove()
  end)

  local function shell(command)
    local output, status = support.run(("cd %s && %s"):format(quote(folder.path), command))
    assert.equal(0, status, output)
    return output
  end

  for ending, kind in pairs(kinds) do
    describe("to a" .. ending, function()
      local function round_trip(x)
        local path = folder.path .. "/a" .. ending
        wick.save(path, kind.has_names and { x = x } or x)
        return kind.has_names and wick.load(path).x or wick.load(path)
      end

      it("keeps every dtype that the format has, and names the others", function()
        for _, dtype in ipairs(dtypes) do
          local x = wick.randint(0, 100, { 2, 3 }):to(dtype)
          if kind[dtype] then
            fails(function()
              round_trip(x)
            end, "cannot hold " .. dtype)
          else
            identical(x, round_trip(x))
          end
        end
      end)

      it("keeps the values of any view", function()
        local x, long = wick.randn(3, 301, 250), wick.randn(70001, 2)
        for _, view in ipairs {
          x[{ 2, 3, 4 }],
          x[{ {}, { 1, 0 } }],
          x[{ 2, { 2, 300, 7 }, { 5, 9 } }],
          x[{ 1, 1 }]:expand(300, 250),
          x[{ { 2, 3 } }],
          x:permute(1, 3, 2),
          long.T,
          long[{ { 1, 3 } }]:to("reference").T,
          wick.randn({ 2 }, { requires_grad = true }) * 2,
        } do
          identical(view, round_trip(view))
        end
      end)

      it("makes no second copy, and nor does loading", function()
        local x = wick.zeros(1000, 1000).T
        local before = support.settled_memory()
        wick.reset_peak_memory()
        local path = folder.path .. "/a" .. ending
        wick.save(path, kind.has_names and { x = x } or x)
        assert.is_true(wick.memory().peak < before + 1000000)
        wick.reset_peak_memory()
        wick.load(path)
        assert.is_true(wick.memory().peak < before + 4400000)
        x:free()
      end)

      it("leaves the old file whole when a write fails or kills the process", function()
        local path = folder:write("a" .. ending, "old")
        local value = kind.has_names and "{ x = wick.randn(99999) }" or "wick.randn(99999)"
        local code = ("local wick = require 'wick'; wick.save(%q, %s)"):format(path, value)
        local output, status = support.run_host(code, "trap '' XFSZ; ulimit -f 64;")
        assert.equal(1, status)
        assert.matches("cannot write " .. path .. ": File too large", output, 1, true)
        assert.equal("a" .. ending .. "\n", shell "ls -A")
        assert.is_true(select(2, support.run_host(code, "ulimit -c 0; ulimit -f 64;")) > 128)
        assert.equal("old", files.read(path))
        if has_nameless_files[shell("stat -f -c %T ."):match "%w+"] then
          assert.equal("a" .. ending .. "\n", shell "ls -A")
        end
      end)
    end)
  end

  it("joins the keys of nested tables, which a prefix parts again", function()
    for _, ending in ipairs { "/a.safetensors", "/a.npz" } do
      local path, tied, model = folder.path .. ending, wick.randn(2), wick.nn.Linear(2, 2)
      local shared = { ['é "\\'] = tied }
      wick.save(path, { model = model:state_dict(), models = { shared, shared }, none = {} })
      local loaded, names = wick.load(path), {}
      for name in pairs(loaded) do
        names[#names + 1] = name
      end
      table.sort(names)
      assert.same({ "model.bias", "model.weight", 'models.1.é "\\', 'models.2.é "\\' }, names)
      identical(tied, loaded[names[4]])
      local other = wick.nn.Linear(2, 2)
      other:load_state_dict(wick.load(path, { prefix = "model" }))
      identical(model.weight, other.weight)
      fails(function()
        wick.load(path, { prefix = "mode" })
      end, "begins with 'mode.'")
      wick.save(path, {})
      assert.same({}, wick.load(path))
    end
  end)

  it("refuses what has no flat names and values, and writes nothing", function()
    local x, freed, cycle, deep = wick.ones(1), wick.ones(1), {}, {}
    freed:free()
    cycle.a = { b = cycle }
    for _ = 1, 100 do
      deep = { deep }
    end
    for value, fault in pairs {
      [{ a = { b = x }, ["a.b"] = x }] = "both be named 'a.b'",
      [{ x, ["1"] = x }] = "both be named '1'",
      [cycle] = "'a.b' is a table that contains itself",
      [deep] = "more than 100 deep",
      [{ epoch = 3 }] = "wick.tensor()",
      [{ name = "x" }] = "'name' must be a tensor",
      [{ [true] = x }] = "a key must be",
      [{ ["a\0b"] = x }] = "a key must be",
      [{ ["\xff"] = x }] = "a key must be",
      [{ x = freed }] = "freed",
      [{ model = wick.nn.Linear(1, 1) }] = "state_dict",
      [{ x = wick.placeholder { 2 } + 1 }] = "placeholders",
      [x] = "a table of named tensors",
    } do
      fails(function()
        wick.save(folder.path .. "/a.safetensors", value)
      end, "save:", fault)
    end
    for name, fault in pairs {
      ["a.npy"] = "one tensor",
      ["a.pt"] = ".safetensors",
      ["a.csv"] = "write_csv",
      ["a"] = "cannot tell the format",
      ["absent/a.npz"] = "No such file",
    } do
      fails(function()
        wick.save(folder.path .. "/" .. name, { x = x })
      end, name, fault)
    end
    assert.equal("", shell "ls -A")
  end)

  it("refuses to run in a trace or on mapped values, but runs in a hook", function()
    local path, x = folder.path .. "/a.npy", wick.ones(2, 2)
    for _, name in ipairs { "save", "write_csv", "load", "read_csv" } do
      local value = (name == "save" or name == "write_csv") and x or nil
      local compiled = wick.compile(function()
        wick[name](path, value)
      end)
      fails(compiled, name .. ":", "outside")
    end
    local function save(value)
      wick.save(path, value)
      return value
    end
    fails(function()
      wick.vmap(save)(x)
    end, "save:", "vmap")
    local hooked = wick.compile(function(value)
      return (value + 1):hook(save)
    end)
    identical(hooked(hooked(x)), wick.load(path))
  end)

  it("keeps a file's permissions, and gives a new one the usual", function()
    shell "touch old.npy usual; chmod 640 old.npy"
    wick.save(folder.path .. "/old.npy", wick.ones(1))
    wick.save(folder.path .. "/new.npy", wick.ones(1))
    assert.equal("640\n" .. shell "stat -c %a usual", shell "stat -c %a old.npy new.npy")
  end)

  it("writes through links, even to a file that is not there yet", function()
    shell "mkdir d; ln -s d/b a.npy; ln -s ../c.npy d/b; ln -s loop.npy loop.npy"
    for value = 1, 2 do
      wick.save(folder.path .. "/a.npy", wick.tensor(value))
      assert.equal(value, wick.load(folder.path .. "/c.npy"):item())
    end
    shell "test -L a.npy && test -L d/b"
    fails(function()
      wick.save(folder.path .. "/loop.npy", wick.ones(1))
    end, "symbolic links")
  end)

  it("replaces neither a folder nor a pipe", function()
    shell "mkdir d.npy; mkfifo p.npy"
    fails(function()
      wick.save(folder.path .. "/d.npy", wick.ones(1))
    end, "Is a directory")
    formats.assert_refused(folder.path .. "/p.npy", "not a regular file")
    local reader <close> = assert(io.popen("cat " .. quote(folder.path .. "/p.npy")))
    wick.save(folder.path .. "/p.npy", wick.tensor(5))
    assert.equal(5, wick.load(folder:write("a.npy", reader:read "a")):item())
    shell "test -p p.npy"
  end)

  it("and wick.load may meet at one path, which gives the old file or the new", function()
    local code = [[
      local wick, path, own = require "wick", %q, %q
      local versions = {}
      for size = 1, 2 do
        wick.save(own, { wick.ones(100 * size) })
        versions[size] = io.open(own):read "a"
      end
      for turn = 1, 500 do
        io.open(own, "w"):write(versions[turn %% 2 + 1]):close()
        os.rename(own, path) -- as saving does, without the wait for the disk
        assert(wick.load(path)["1"]:eq(1):all())
      end
    ]]
    local function racer(name)
      local path = folder.path .. "/%s.safetensors"
      return support.host .. " -e " .. quote(code:format(path:format "shared", path:format(name)))
    end
    assert.same({ "", 0 }, { support.run(("%s & %s && wait $!"):format(racer "a", racer "b")) })
  end)

  it("gives the same archive in every time zone", function()
    local code = "local wick = require 'wick'; wick.save(%q, { wick.ones(1) })"
    for name, zone in pairs { ["/east.npz"] = "TZ=EAST-13", ["/west.npz"] = "TZ=WEST+11" } do
      assert.same({ "", 0 }, { support.run_host(code:format(folder.path .. name), zone) })
    end
    shell "cmp east.npz west.npz"
  end)

  it("refuses a name that would not come back from an archive", function()
    for name, fault in pairs { ["__MACOSX/a"] = "pass over", ["a\1"] = "control character" } do
      support.assert_refuses(fault, wick.save, folder.path .. "/a.npz", { [name] = wick.ones(1) })
    end
  end)

  it("and wick.load leave no file open", function()
    local code = [[
      local wick, stem = require "wick", %q
      local x = wick.ones(2)
      for ending, value in pairs { safetensors = { x }, npz = { x }, npy = x, idx = x } do
        local path = stem .. ending
        for _ = 1, 16 do
          wick.save(path, value)
          wick.load(path)
          assert(io.open(path, "w")):write("PK damaged"):close()
          assert(not pcall(wick.load, path))
        end
      end
    ]]
    assert.same({ "", 0 }, { support.run_host(code:format(folder.path .. "/a."), "ulimit -n 14;") })
  end)
end)
