local files = require "spec.support.files"
local mpi = require "spec.support.mpi"
local support = require "spec.support"
local wick = require "wick"

local it_with_mpi = mpi.is_available and it or pending

describe("without mpirun, wick.distributed", function()
  it("needs init, and loads no MPI", function()
    local output, status = support.run_host [[
      print(pcall(wick.distributed.rank))
      wick.distributed.init()
      print(wick.distributed.rank(), wick.distributed.size())
      print(io.open("/proc/self/maps"):read("a"):find "libmpi")
    ]]
    assert.equal(0, status, output)
    assert.matches("rank: call wick.distributed.init() first\n1\t1\nnil\n", output, 1, true)
  end)

  it("names what a launched process lacks", function()
    local folder <close> = files.folder()
    support.run(("cp %s %s/wick"):format(support.host, folder.path))
    local command = "OMPI_COMM_WORLD_SIZE=2 LUA_CPATH_5_4= %s/wick -e 'wick.distributed.init()'"
    assert.matches("built without MPI", (support.run(command:format(folder.path))))
    assert.matches("another MPI", (support.run_host("wick.distributed.init()", "PMI_SIZE=2")))
  end)
end)

describe("a job #unsanitized", function()
  it_with_mpi("shares the processors, and runs in stock Lua too", function()
    local code = "print(dist.all_reduce(wick.tensor(wick.get_num_threads())):item())"
    local host = ("env LUA_CPATH_5_4='%s/lib/?.so' lua5.4"):format(support.build)
    local output, status = mpi.run_code(2, code, host)
    local processors = tonumber((support.run_host "print(wick.get_num_threads())"))
    assert.equal(0, status, output)
    assert.equal(2 * math.max(processors // 2, 1), support.figure(output, "%S+"))
  end)

  it_with_mpi("ends with the error of one rank, whatever the others do", function()
    local output, status = mpi.run_code(
      3,
      [[
        dist.barrier()
        if rank == 1 then dist.barrier() end
        if rank == 2 then error "the disk is on fire" end
        while true do wick.randn(10):sum() end
      ]]
    )
    assert.are_not.equal(0, status)
    assert.matches("the disk is on fire.*rank 2 of 3 has failed", output)
  end)

  it_with_mpi("fails when a rank ends before the others' last exchange", function()
    local output, status = mpi.run_code(2, "if rank == 1 then dist.barrier() end")
    assert.are_not.equal(0, status)
    assert.matches("rank 1: barrier\n  rank 2: has ended", output, 1, true)
  end)

  it_with_mpi("leaves a whole checkpoint when it is ended during a save", function()
    local folder <close> = files.folder()
    local path = folder.path .. "/run.safetensors"
    local code = [[
      local path, model = %q, dist.DataParallel(nn.Linear(1000, 1000))
      local data = { wick.ones(2, 1000), wick.ones(2, 1000) }
      wick.fit(model, { data = data, loss = nn.functional.mse_loss, checkpoint = path })
      local tensors, metadata = wick.load(path, { metadata = true })
      dist.barrier()
      while rank == 1 do
        wick.save(path, tensors, { metadata = metadata })
      end
      os.execute "sleep 0.1"
      error "rank 1 is saving"
    ]]
    local output, status = mpi.run_code(2, code:format(path))
    assert.are_not.equal(0, status)
    assert.matches("rank 1 is saving", output)
    assert.same({ 1000, 1000 }, wick.load(path)["model.weight"].shape)
  end)

  it_with_mpi("trains the example", function()
    local command = support.host .. " examples/distributed.lua /usr/share/datasets/fashion-mnist 1"
    local output, status = mpi.run(2, command)
    assert.equal(0, status, output)
    assert.equal(2, support.figure(output, "ranks: (%d+)"))
    assert.is_true(support.figure(output, "test accuracy: ([%d.]+)") > 80)
  end)
end)
