local files = require "spec.support.files"
local image = require "wick.internal.plot.image"
local process = require "spec.support.process"
local support = require "spec.support"
local wick = require "wick"

local plot = wick.plot

local function png_size(path)
  local signature, width, height = (">c8xxxxxxxxI4I4"):unpack(files.read(path))
  assert.equal("\137PNG\r\n\26\n", signature)
  return { width, height }
end

--- The texts of an SVG file, as a set. Each may have only XML's own three entities.
local function svg_texts(path)
  local texts = {}
  for text in files.read(path):gmatch "<text.->([^<]+)</t" do
    assert.not_matches("[&>%c]", (text:gsub("&[lg]t;", ""):gsub("&amp;", "")))
    texts[text:gsub("&(%a+);", { lt = "<", gt = ">", amp = "&" })] = true
  end
  return texts
end

--- Runs code that has `plot` at hand in a host whose working directory is a folder.
local function run_in(folder, environment, code)
  code = support.quote("local wick = require 'wick' local plot = wick.plot " .. code)
  return support.run(("cd %s && %s %s -e %s"):format(folder.path, environment, process.host, code))
end

local function listing(folder)
  return (support.run("LC_ALL=C ls -A " .. folder.path))
end

describe("saving a figure", function()
  local folder
  before_each(function()
    folder = files.folder()
  end)
  after_each(function()
    folder:remove()
  end)

  it("writes each kind as PNG and as SVG, by an extension in any case", function()
    for kind, make in pairs(plot) do
      local figure = make({ { 1, 2, 0 / 0 }, { 4, 3, 1 } }, { title = kind, width = 320 })
      figure:save(folder.path .. "/a.PNG", { height = 240 })
      figure:save(folder.path .. "/a.Svg")
      assert.same({ 320, 240 }, png_size(folder.path .. "/a.PNG"))
      assert.is_true(svg_texts(folder.path .. "/a.Svg")[kind])
      make({}):save(folder.path .. "/empty.svg")
    end
    assert.equal("a.PNG\na.Svg\nempty.svg\n", listing(folder))
  end)

  it("draws a line where its ticks say", function()
    local path = folder.path .. "/a.svg"
    plot.line({ 10, 30 }, { 200, 400 }, { color = "#010203" }):save(path)
    local svg = files.read(path)
    local function anchor(label)
      local x, y = svg:match("translate%(([%d.]+),([%d.]+)%)[^<]*<text[^>]*>" .. label .. "<")
      return tonumber(x), tonumber(y)
    end
    local x1, y1, x2, y2 = svg:match "rgb%(  1,   2,   3%)'.-M([%d.]+),([%d.]+) L([%d.]+),([%d.]+)"
    assert.near(anchor "10", tonumber(x1), 0.5)
    assert.near(anchor "30", tonumber(x2), 0.5)
    assert.near(select(2, anchor "200") - select(2, anchor "400"), y1 - y2, 0.5)
  end)

  it("gives all the scatters of a figure dots of one size", function()
    local path, counts = folder.path .. "/dots.svg", {}
    plot.scatter(wick.rand(450)):scatter(wick.rand(50)):save(path)
    for size in files.read(path):gmatch "<use [^>]*scale%(([%d.]+)%)" do
      counts[size] = (counts[size] or 0) + 1
    end
    assert.equal(500, select(2, next(counts)))
  end)

  it("keeps titles and labels as text", function()
    local texts = {
      title = "`touch ran` \"; system 'touch ran' # @x %s %n",
      xlabel = "</text><script>&#x41; &amp; ]]> <!--",
      ylabel = [[a_1^{2} \n \U+221E \042 two  spaces\]],
      label = "{  1} $rows0 é",
    }
    local options =
      "{ title = %q, xlabel = %q, ylabel = %q, label = { %q, '\\nEND\\n!touch ran\\27\\255' } }"
    options = options:format(texts.title, texts.xlabel, texts.ylabel, texts.label)
    local code = ("local f = plot.line({ { 1 }, { 2 } }, %s) f:save 'a.svg' f:save 'a.png'"):format(
      options
    )
    assert.same({ "", 0 }, { run_in(folder, "", code) })
    assert.equal("a.png\na.svg\n", listing(folder))
    local found = svg_texts(folder.path .. "/a.svg")
    for _, text in pairs(texts) do
      assert.is_true(found[text], text)
    end
    assert.is_true(found[" END !touch ran��"])
  end)

  it("puts a question mark in a PNG only for a character that no font has", function()
    local function png(title)
      plot.line({ 1 }, { title = title, width = 200 }):save(folder.path .. "/a.png")
      return files.read(folder.path .. "/a.png")
    end
    local expected = png "?"
    assert.is_true(png "\u{DFFF0}" == expected)
    assert.is_true(png "é" ~= expected)
    assert.is_true(png "\\U+003F" ~= expected)
  end)

  it("takes a path as a path, and reads no ~/.gnuplot", function()
    folder:write(".gnuplot", "system 'touch ran'\n")
    local code = "for _, name in ipairs { '|touch ran.svg', '-e.svg', [[`a'\"$b.svg]] } do "
      .. "plot.line { 1 }:save(name) end"
    assert.same({ "", 0 }, { run_in(folder, "HOME=" .. folder.path, code) })
    assert.equal("-e.svg\n.gnuplot\n`a'\"$b.svg\n|touch ran.svg\n", listing(folder))
  end)

  it("keeps the old file, and leaves no other, when gnuplot is missing or fails", function()
    local old = folder:write("old.png", "old")
    local code = [[
      local made, tmpname = {}, os.tmpname
      function os.tmpname() made[#made + 1] = tmpname() return made[#made] end
      local figure = plot.image(wick.rand(300, 300))
      print(select(2, pcall(figure.save, figure, "old.png")))
      for _, path in ipairs(made) do assert(not io.open(path)) end
    ]]
    local function assert_reports(reason)
      local output, status = run_in(folder, "PATH=" .. folder.path, code)
      assert.matches(reason, output, 1, true)
      assert.equal(0, status, output)
      assert.equal("old", files.read(old))
    end
    assert_reports "install it (on Debian: gnuplot-nox)"
    for script, reason in pairs {
      ["echo 'line 2: no such terminal' >&2; exit 1"] = "no picture: line 2: no such terminal",
      ["printf '\\211PNG cut short'"] = "no picture: it gave no reason",
    } do
      support.run("chmod +x " .. folder:write("gnuplot", "#!/bin/sh\n" .. script .. "\n"))
      assert_reports(reason)
    end
    assert.equal("gnuplot\nold.png\n", listing(folder))
  end)

  it("says why a path cannot be written", function()
    local figure = plot.line { 1 }
    support.assert_refuses("No such file", figure.save, figure, folder.path .. "/absent/a.svg")
  end)

  it("makes small files of very many points", function()
    wick.manual_seed(1)
    local values, path = wick.randn(200000), folder.path .. "/a.svg"
    for make, most in pairs { [plot.line] = 60e3, [plot.scatter] = 500e3, [plot.hist] = 60e3 } do
      make(values):save(path)
      assert.is_true(#files.read(path) < most)
    end
  end)

  it("is the same in a locale with decimal commas", function()
    local source = 'LC_NUMERIC\ndecimal_point ","\nthousands_sep "."\ngrouping 3\nEND LC_NUMERIC\n'
    support.run(("localedef -c -i %s %s/comma"):format(folder:write("source", source), folder.path))
    local code = [[
      local figure = plot.line({ 0.25, 0.5 }, { title = 0.5 })
      figure:hist({ 0.5, 1.5 }, { density = true })
      figure:save "point.svg"
      local text = tostring(figure)
      if not os.setlocale("comma", "numeric") then os.exit(77) end
      assert(("%.1f"):format(0.5) == "0,5")
      figure:save "comma.svg"
      assert(tostring(figure) == text)
    ]]
    local output, status = run_in(folder, "LOCPATH=" .. folder.path, code)
    if status == 77 then
      return pending "localedef cannot make a locale here"
    end
    assert.equal(0, status, output)
    assert.equal(files.read(folder.path .. "/point.svg"), files.read(folder.path .. "/comma.svg"))
  end)
end)

describe("the pixels of an image", function()
  local scene_of = require "wick.internal.plot.scene"

  local function pixels_of(values, options, width, height)
    local contents =
      { layers = {}, image = image.read("image", values, options), settings = options }
    return image.pixels(scene_of(contents), width, height)
  end

  local function greys(...)
    return pixels_of(...)[{ {}, {}, 1 }]:totable()
  end

  it("go from the least value to the greatest, or from vmin to vmax", function()
    assert.same({ { 0, 0, 51, 51, 255, 255 } }, greys({ { -1, 0, 4 } }, {}, 6, 1))
    assert.same(
      { { 0, 51, 255, 255 } },
      greys({ { -1, 1, 9, 1 / 0 } }, { vmin = 0, vmax = 5 }, 4, 1)
    )
  end)

  it("are means where it shrinks, and clear where all is NaN", function()
    local pixels = pixels_of({ { 0, 2, 0 / 0, 5, 0 / 0, 0 / 0 } }, {}, 3, 1):totable()[1]
    assert.same({ { 51, 51, 51, 255 }, { 255, 255, 255, 255 }, { 0, 0, 0, 0 } }, pixels)
  end)

  it("are cropped and turned by the limits", function()
    local values = { { 0, 1, 2 }, { 3, 4, 5 } }
    assert.same(
      { { 204, 255 }, { 51, 102 } },
      greys(values, { xlim = { 2, 9 }, ylim = { 2, 1 } }, 2, 2)
    )
  end)

  it("keep the colours of bytes and of fractions, and stretch other ranges", function()
    local function rgb(values, dtype)
      local channels = wick.tensor(values, { dtype = dtype }):reshape(3, 1, 1)
      return pixels_of(channels, {}, 1, 1):flatten():totable()
    end
    assert.same({ 10, 20, 30, 255 }, rgb({ 10, 20, 30 }, "uint8"))
    assert.same({ 51, 102, 204, 255 }, rgb { 0.2, 0.4, 0.8 })
    assert.same({ 0, 51, 255, 255 }, rgb { -1, 0, 4 })
  end)
end)

describe("the loss curve example", function()
  it("prints its figure and saves it", function()
    local folder <close> = files.folder()
    local path = folder.path .. "/loss.svg"
    assert.matches(
      "Fashion%-MNIST.*└.*test set",
      support.run_example("loss_curve.lua " .. path .. " 1")
    )
    assert.is_true(svg_texts(path)["training batch"])
  end)
end)
