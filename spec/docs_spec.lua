local files = require "spec.support.files"
local pages = require "spec.support.pages"
local support = require "spec.support"

local function assert_no(faults)
  assert(#faults == 0, table.concat(faults, "\n"))
end

describe("the manual's page", function()
  for path in support.run("grep -l '^```lua' *.md docs/*.md"):gmatch "[^\n]+" do
    it(path .. " runs, and prints what it shows", function()
      assert_no(pages.wrong_examples(path))
    end)
  end

  for path in support.run("grep -l '^> ' *.md docs/*.md"):gmatch "[^\n]+" do
    it(path .. " shows what the prompt does", function()
      assert_no(pages.wrong_transcripts(path))
    end)
  end

  it("docs/embedding.md quotes the examples", function()
    assert_no(pages.stale_quotations "docs/embedding.md")
  end)

  for path in support.run("find *.md docs examples -name '*.md' | sort"):gmatch "[^\n]+" do
    it(path .. " has no broken link", function()
      assert_no(pages.broken_links(path))
    end)
  end
end)

describe("CONTRIBUTING.md", function()
  it("has diffs that fit the sources", function()
    assert_no(pages.stale_diffs "CONTRIBUTING.md")
  end)

  it("names only files that exist", function()
    for path in files.read("CONTRIBUTING.md"):gmatch "`(%.?%l+/[%w_./]*)`" do
      local file <close> = io.open(path)
      assert(file or path == "build/", path)
    end
  end)
end)

describe("the check of a page", function()
  local function faults_of(check, text)
    local folder <close> = files.folder()
    return check(folder:write("page.md", text))
  end

  local TABLE = '<!-- The specs run the column "wick". -->\n| Python | wick |\n| --- | --- |\n'

  for text, fault in pairs {
    ["```lua\nlocal a = 1\n```\n\n```lua\nassert(a == 2)\n```"] = "page.md:6: assertion failed",
    ["```lua\nprint(1) --> 2\n```"] = "page.md:2: what is printed is\n1",
    ["```lua\nprint(1)\nprint(2)\n--> 1\n--> 3\n```"] = "page.md:4: what is printed is\n1\n2",
    ["```lua\nprint(1, 2)\n```\n\n```output\n1 ... 3\n```"] = "page.md:5: what is printed",
    ["```lua\nmath.abs(1) --> error: ...\n```"] = "no error",
    ["```lua\nerror 'a' --> error: b\n```"] = "error: a",
    ["```lua\nif false then\n  print(1) --> 1\nend\n```"] = "page.md:3: this line never runs",
    [TABLE .. "| `a[0]` | `1 \\| 2`, `absent()` |"] = "page.md:4: attempt to call a nil value",
  } do
    it("finds that " .. fault:gsub("\n", " "), function()
      local faults = faults_of(pages.wrong_examples, text)
      assert.equal(1, #faults)
      assert.matches(fault, faults[1], 1, true)
    end)
  end

  it("keeps a page's files out of the project", function()
    assert_no(faults_of(pages.wrong_examples, "```lua\nio.open('left behind', 'w'):close()\n```"))
    assert.is_nil((io.open "left behind"))
  end)

  it("finds the lines of a diff that are not in its file", function()
    local text = "```diff\n--- LICENSE\n \n+new\n-absent\n```"
    assert.matches("^%S*page.md:5: [^\n]*$", table.concat(faults_of(pages.stale_diffs, text), "\n"))
  end)

  it("finds a wrong transcript, and C that no example has", function()
    assert.equal(1, #faults_of(pages.wrong_transcripts, "```text\n> 1 + 1\n3\n```"))
    assert.equal(1, #faults_of(pages.stale_quotations, "```c\nwick_absent();\n```"))
  end)

  it("finds the links to absent files and anchors", function()
    local text = "## A `b.c`\n[1](#a-bc) [2](page.md#a) [3](b.md) [4](https://a.b) `t[1](x)`"
    local found = table.concat(faults_of(pages.broken_links, text), "\n"):gsub("[^\n]* at ", "")
    assert.equal("page.md#a\nb.md", found)
  end)
end)
