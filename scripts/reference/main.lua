--- Makes help, the reference, the types for editors and the list of promises from the help in the
--- sources, or checks that they are up to date: main.lua write|check ROOT
---
--- Run it in an empty folder, since the examples write files.
local mode, root = ...
package.path = ("%s/?.lua;%s"):format(root, package.path)

local files = require "scripts.reference.files"
files.root = root

-- The example of wick.help must not depend on the file that is being made.
package.loaded["wick.internal.help.entries"] = {}

local outputs = {}
local entries, problems = require "scripts.reference.catalog"()
if not problems[1] then
  for _, maker in ipairs { "help", "pages", "definitions", "promises" } do
    require("scripts.reference." .. maker)(entries, outputs, problems)
  end
end

local paths = require("scripts.reference.names").sorted(outputs)
for _, path in ipairs(files.under "docs/reference lua/wick/types") do
  paths[#paths + 1] = not outputs[path] and path or nil
end
for _, path in ipairs(problems[1] and {} or paths) do
  if files.read(path) ~= outputs[path] and mode == "write" then
    files.write(path, outputs[path])
  elseif files.read(path) ~= outputs[path] then
    problems[#problems + 1] = path .. " is out of date: run `make reference`"
  end
end

for _, problem in ipairs(problems) do
  io.stderr:write(problem, "\n")
end
os.exit(not problems[1])
