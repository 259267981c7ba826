--- wick.plot: lines, scatters, histograms and images, in the terminal and as PNG or SVG.

require "wick"
local access = require "wick.internal.files.access"
local arguments = require "wick.internal.plot.arguments"
local check = require "wick.internal.check"
local combine = require "wick.internal.plot.combine"
local data = require "wick.internal.plot.data"
local draw_picture = require "wick.internal.plot.picture"
local draw_text = require "wick.internal.plot.terminal"
local private = require("wick.core").private
local scene_of = require "wick.internal.plot.scene"

---@help wick.plot
--- Lines, scatters, histograms and images. Each function gives a figure, which printing draws in
--- the terminal, and which `save` writes as PNG or SVG.
--- > wick.plot.line({ 9, 4, 1, 0, 1, 4, 9 }, { columns = 40, rows = 7 })
local plot = {}

---@help wick.Figure
--- A plot, with a copy of its data. Printing it draws it at the terminal's size.
--- > local figure = wick.plot.line { 1, 3, 2 }
--- > figure:set { title = "a peak", columns = 40, rows = 8 }
---@class wick.Figure

---@class wick.internal.FigureMethods: wick.Figure
local Figure = {}

local metatable = { __index = Figure, __name = "wick.Figure" }

---@type table<wick.Figure, wick.internal.Contents>
local contents_of = setmetatable({}, { __mode = "k" })

---@param where string
---@param figure any
---@return wick.internal.Contents
local function contents(where, figure)
  data.check_not_traced(where)
  if not contents_of[figure] then
    check.fail(where, "needs a figure, not %s; write figure:%s(...)", check.describe(figure), where)
  end
  return contents_of[figure]
end

---@param figure wick.Figure
---@param kind "line"|"scatter"|"hist"|"image"
---@param ... any
---@return wick.Figure
local function add(figure, kind, ...)
  contents_of[figure] = combine(kind, contents(kind, figure), arguments[kind](...))
  return figure
end

---@return wick.Figure
local function new_figure()
  local figure = setmetatable({}, metatable)
  contents_of[figure] = { layers = {}, settings = {} }
  return figure
end

---@help wick.plot.line
--- A figure of lines through points, which without `x` are at 1, 2, 3, ... Each column of a matrix
--- is a series, and so is each list or vector in a list. NaN and infinities leave gaps. It takes
--- the options of `Figure:set` too.
--- > local x = wick.linspace(0, 6, 50)
--- > wick.plot.line(x, x:sin(), { label = "sine", columns = 40, rows = 8 })
---@takes x? wick.Tensor|table
---@takes y wick.Tensor|table
---@takes options? table
---@option label The name in the legend, or one for each series.
---@option color A name such as "red", or "#rrggbb", or one for each series.
---@param ... any
---@return wick.Figure
function plot.line(...)
  return add(new_figure(), "line", ...)
end

---@help wick.plot.scatter
--- A figure of separate points, from the same arguments as `wick.plot.line`.
--- > wick.plot.scatter({ 1, 2, 4, 5 }, { 2, 1, 4, 3 }, { columns = 40, rows = 7 })
---@takes x? wick.Tensor|table
---@takes y wick.Tensor|table
---@takes options? table
---@param ... any
---@return wick.Figure
function plot.scatter(...)
  return add(new_figure(), "scatter", ...)
end

---@help wick.plot.hist
--- A histogram of all of a tensor's finite values, or one for each tensor in a list, with the same
--- bins. It takes the options of `Figure:set` too.
--- > wick.plot.hist({ 1, 2, 2, 3, 3, 3, 5 }, { columns = 40, rows = 8 })
---@takes values wick.Tensor|table
---@takes bins? integer
---@takes options? table
---@option bins How many. By default it suits the values.
---@option range The first and the last edge. Values outside are not counted.
---@option density Scales the bars to an area of 1.
---@param ... any
---@return wick.Figure
function plot.hist(...)
  return add(new_figure(), "hist", ...)
end

---@help wick.plot.image
--- A figure of a matrix, or of an image whose 1 or 3 channels come first or last. It takes the
--- options of `Figure:set` too.
--- > wick.plot.image(wick.range(1, 24):reshape(4, 6), { columns = 40, rows = 6 })
---@takes pixels wick.Tensor|table
---@takes options? table
---@option vmin The value at the dark end; by default the least.
---@option vmax The value at the bright end; by default the greatest.
---@option cmap The colours of one channel; by default "gray".
---@option colorbar Whether one channel has a bar of its values; by default true.
---@param ... any
---@return wick.Figure
function plot.image(...)
  return add(new_figure(), "image", ...)
end

---@help wick.Figure:line
--- Adds lines, as `wick.plot.line` takes them, and gives the same figure.
--- > local figure = wick.plot.scatter({ 1, 3, 2, 4 }, { columns = 40, rows = 7 })
--- > figure:line({ 1, 4 }, { 1.3, 3.7 })
---@takes x? wick.Tensor|table
---@takes y wick.Tensor|table
---@takes options? table
---@param ... any
---@return wick.Figure
function Figure:line(...)
  return add(self, "line", ...)
end

---@help wick.Figure:scatter
--- Adds points, as `wick.plot.scatter` takes them, and gives the same figure.
--- > local figure = wick.plot.line({ 4, 1, 0, 1, 4 }, { columns = 40, rows = 7 })
--- > figure:scatter({ 3 }, { 2 })
---@takes x? wick.Tensor|table
---@takes y wick.Tensor|table
---@takes options? table
---@param ... any
---@return wick.Figure
function Figure:scatter(...)
  return add(self, "scatter", ...)
end

---@help wick.Figure:hist
--- Adds histograms, as `wick.plot.hist` takes them, and gives the same figure.
--- > local figure = wick.plot.hist({ 1, 2, 2, 3 }, { columns = 40, rows = 7 })
--- > figure:hist { 5, 6, 6, 6, 7 }
---@takes values wick.Tensor|table
---@takes bins? integer
---@takes options? table
---@param ... any
---@return wick.Figure
function Figure:hist(...)
  return add(self, "hist", ...)
end

---@help wick.Figure:set
--- Changes the title, the axes or the size, and gives the same figure.
--- > local figure = wick.plot.line { 1000, 100, 10, 1 }
--- > figure:set { yscale = "log", columns = 40, rows = 6 }
---@takes options? table
---@option xlim The two ends of the axis, as is `ylim`. An end that is nil follows the data.
---@option width Of a file, in pixels, as is `height`.
---@option columns Of the text, in characters, as is `rows`. By default it fits the terminal.
---@param ... any
---@return wick.Figure
function Figure:set(...)
  contents_of[self] = combine("set", contents("set", self), arguments.settings("set", ...))
  return self
end

---@help wick.Figure:save
--- Writes a PNG or an SVG file, by the path's extension, with the program gnuplot. The options are
--- those of `Figure:set`, and hold for this file only.
--- > wick.plot.line({ 3, 1, 2 }):save("example.svg", { width = 400 })
---@takes path string
---@takes options? table
---@param path string
---@param ... any
function Figure:save(path, ...)
  local shown = combine("save", contents("save", self), arguments.settings("save", ...))
  access.check_path("save", path)
  local format = path:sub(-4):lower():match "^%.(.*)"
  if format ~= "png" and format ~= "svg" then
    check.fail("save", "cannot tell the format of %s from its name; use .png or .svg", path)
  end
  private.write_file(path, draw_picture(scene_of(shown), shown.settings, format))
end

---@param figure wick.Figure
---@return string
function metatable.__tostring(figure)
  local shown = contents("tostring", figure)
  return draw_text(scene_of(shown), shown.settings)
end

for _, functions in ipairs { plot, Figure } do
  for name, fn in pairs(functions) do
    functions[name] = private.with_frame(fn)
  end
end

return plot --[[@as wick.plot]]
