local files = require "spec.support.files"
local process = require "spec.support.process"
local support = require "spec.support"

local quote = support.quote

--- The numbers of the processors that this process may run on.
local function allowed_processors()
  local list, processors = files.read("/proc/self/status"):match "Cpus_allowed_list:%s*(%S+)", {}
  for first, last in list:gmatch "(%d+)%-?(%d*)" do
    for number = tonumber(first), tonumber(last) or tonumber(first) do
      table.insert(processors, number)
    end
  end
  return processors
end

local processors = allowed_processors()

local function threads_under(command)
  return process.evaluate("return wick.get_num_threads()", command)
end

--- A command that runs another with a folder's two files for those of /proc/self, in namespaces of
--- its own. It needs no privileges, but a system may forbid it.
local function with_own_proc(folder)
  local script = [[
    for name in cgroup mountinfo; do mount --bind "$0/$name" /proc/$$/$name || exit; done
    exec "$@"
  ]]
  return ("unshare --map-root-user --mount sh -c %s %s"):format(quote(script), quote(folder.path))
end

local function can_replace_proc()
  local folder <close> = files.folder()
  folder:write("cgroup", "")
  folder:write("mountinfo", "")
  return select(2, support.run(with_own_proc(folder) .. " true")) == 0
end

--- The threads on two processors, given the text of /proc/self/cgroup, a line of mountinfo in
--- which "@" stands for a folder, and the files in that folder.
local function threads_in(groups, mount, contents)
  local folder <close> = files.folder()
  folder:write("cgroup", groups .. "\n")
  folder:write("mountinfo", "20 1 8:1 / / rw - ext4 /dev/sda1 rw\n" .. mount:gsub("@", folder.path))
  for name, text in pairs(contents) do
    support.run("mkdir -p " .. quote((folder.path .. "/" .. name):match ".*/"))
    folder:write(name, text .. "\n")
  end
  local pinned = (" taskset -c %d,%d"):format(processors[1], processors[2])
  return threads_under(with_own_proc(folder) .. pinned)
end

local function version_2(root, point)
  return ("30 20 0:26 %s %s rw shared:4 - cgroup2 none rw,nsdelegate\n"):format(root, point or "@")
end

local function version_1(root, controllers)
  return ("31 20 0:27 %s @ rw - cgroup cgroup rw,%s\n"):format(root, controllers)
end

local ONE = "100000 100000"

describe("the number of threads at first", function()
  local it_with_groups = #processors > 1 and can_replace_proc() and it or pending

  it("is within the affinity mask", function()
    assert.equal(1, threads_under("taskset -c " .. processors[#processors]))
  end)

  it_with_groups("is the quota rounded up, if that is less", function()
    for quota, expected in pairs { max = 2, [1000] = 1, [50000] = 1, [50001] = 2, [400000] = 2 } do
      local contents = { ["job/cpu.max"] = quota .. " 50000" }
      assert.equal(expected, threads_in("0::/job", version_2 "/", contents), quota)
    end
  end)

  it_with_groups("is within the quotas of the group's ancestors, and no others", function()
    for group, expected in pairs { ["."] = 1, a = 1, ["a/b/c"] = 2, other = 2 } do
      local contents = { ["a/b/cpu.max"] = "200000 100000", [group .. "/cpu.max"] = ONE }
      assert.equal(expected, threads_in("0::/a/b", version_2 "/", contents), group)
    end
  end)

  it_with_groups("follows the cpu controller of version 1", function()
    local groups = "5:cpuset:/other\n4:cpuacct,cpu:/job\n3:memory:/other\n0::/other"
    for quota, expected in pairs { [-1] = 2, [50000] = 1, [75000] = 2 } do
      local contents = {
        ["job/cpu.cfs_quota_us"] = quota,
        ["job/cpu.cfs_period_us"] = 50000,
        ["other/cpu.cfs_quota_us"] = 1000,
        ["other/cpu.cfs_period_us"] = 50000,
      }
      assert.equal(expected, threads_in(groups, version_1("/", "cpuacct,cpu"), contents), quota)
    end
  end)

  it_with_groups("finds the group in a container that mounts only its own", function()
    local mount = version_2 "/pods/a"
    assert.equal(1, threads_in("0::/pods/a", mount, { ["cpu.max"] = ONE }))
    assert.equal(1, threads_in("0::/pods/a/job", mount, { ["job/cpu.max"] = ONE }))
  end)

  it_with_groups("ignores a mount that the group lies outside", function()
    for group, root in pairs { ["/b"] = "/a", ["/ab"] = "/a", ["/../b"] = "/" } do
      assert.equal(2, threads_in("0::" .. group, version_2(root), { ["cpu.max"] = ONE }), group)
    end
  end)

  it_with_groups("reads paths with spaces, colons and backslashes", function()
    local mount = version_2([[/a\134x2db]], [[@/my\040groups]])
    assert.equal(1, threads_in([[0::/a\x2db/c:d]], mount, { ["my groups/c:d/cpu.max"] = ONE }))
  end)

  it_with_groups("is that of the mask where the files make no sense", function()
    assert.equal(2, threads_in("\n0\n0:", " - \n1 - cgroup\n1 2 3 \\ \\1 - cgroup2", {}))
    assert.equal(2, threads_in("0::/", version_2 "/", { ["cpu.max"] = "100000 0" }))
  end)
end)
