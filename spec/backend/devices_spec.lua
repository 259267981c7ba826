-- The GPU backends where they cannot be used. spec/gpu has the specs for where they can.

local files = require "spec.support.files"
local support = require "spec.support"

describe("a GPU backend whose library does not load", function()
  for backend, library in pairs { cuda = "libcuda.so.1", opencl = "libOpenCL.so.1" } do
    local function run(code, environment)
      local folder <close> = files.folder()
      folder:write("libcuda.so.1", "")
      folder:write("libOpenCL.so.1", "")
      local prelude = ("local wick, name = require 'wick', %q; "):format(backend)
      local variables = ("LD_LIBRARY_PATH=%s %s"):format(folder.path, environment or "")
      return support.run_host(prelude .. code, variables)
    end
    local refusal = ("no backend named '%s' is usable here: the library %s"):format(
      backend,
      library
    )

    it("is not listed, and each way to ask for " .. backend .. " names that library", function()
      local output, status = run [[
        local x = wick.ones(2)
        print(pcall(x.to, x, name))
        print(pcall(wick.ones, 2, { backend = name }))
        print(pcall(wick.set_default_backend, name))
        print(pcall(wick.nn.Linear(2, 2).to, wick.nn.Linear(2, 2), name))
        print(pcall(wick.gradcheck, wick.tanh, { x }, { backend = name }))
        wick.synchronize()
        print(table.concat(wick.backends(), " "), x:sum():item())
      ]]
      assert.equal(0, status, output)
      assert.equal(5, select(2, output:gsub(refusal, "")), output)
      assert.matches("\ncpu reference\t2.0\n$", output)
    end)

    it("is an error as WICK_BACKEND=" .. backend, function()
      local output, status = run("", "WICK_BACKEND=" .. backend)
      assert.equal(1, status)
      assert.matches(refusal, output, 1, true)
    end)
  end
end)
