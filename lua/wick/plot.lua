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

--- One series or several: a vector, a matrix's columns, a list of numbers, or a list of series.
---@alias wick.PlotData wick.Tensor|(number|wick.Tensor|number[])[]

--- What belongs to a figure as a whole.
---@class wick.FigureOptions
---@field title? string
---@field xlabel? string
---@field ylabel? string
---@field xlim? number[] The two ends of the axis. A missing one follows the data.
---@field ylim? number[]
---@field xscale? "linear"|"log"
---@field yscale? "linear"|"log"
---@field width? integer Of a file, in pixels.
---@field height? integer
---@field columns? integer Of the text, in characters.
---@field rows? integer

---@class wick.SeriesOptions: wick.FigureOptions
---@field label? string|string[] For the legend.
---@field color? string|string[] A name, or "#rrggbb".

---@class wick.HistOptions: wick.SeriesOptions
---@field bins? integer
---@field range? number[] The first and the last edge.
---@field density? boolean Scales the bars to an area of 1.

---@class wick.ImageOptions: wick.FigureOptions
---@field vmin? number The value at the dark end.
---@field vmax? number
---@field cmap? "gray"|"viridis"|"coolwarm"
---@field colorbar? boolean

local plot = {}

--- Printing one draws it.
---@class wick.Figure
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

--- A figure of lines through points. Without `x`, they are at 1, 2, 3, ...
---@param ... any
---@return wick.Figure
---@overload fun(y: wick.PlotData, options?: wick.SeriesOptions): wick.Figure
---@overload fun(x: wick.PlotData, y: wick.PlotData, options?: wick.SeriesOptions): wick.Figure
function plot.line(...)
  return add(new_figure(), "line", ...)
end

--- A figure of separate points. Without `x`, they are at 1, 2, 3, ...
---@param ... any
---@return wick.Figure
---@overload fun(y: wick.PlotData, options?: wick.SeriesOptions): wick.Figure
---@overload fun(x: wick.PlotData, y: wick.PlotData, options?: wick.SeriesOptions): wick.Figure
function plot.scatter(...)
  return add(new_figure(), "scatter", ...)
end

--- A histogram of all of a tensor's values, or one for each tensor in a list.
---@param ... any
---@return wick.Figure
---@overload fun(values: wick.PlotData, options?: wick.HistOptions): wick.Figure
---@overload fun(values: wick.PlotData, bins: integer, options?: wick.HistOptions): wick.Figure
function plot.hist(...)
  return add(new_figure(), "hist", ...)
end

--- A figure of a matrix, or of an image with 1 or 3 channels, which come first or last.
---@param ... any
---@return wick.Figure
---@overload fun(pixels: wick.Tensor|table, options?: wick.ImageOptions): wick.Figure
function plot.image(...)
  return add(new_figure(), "image", ...)
end

--- Adds lines, as `wick.plot.line` takes them.
---@param ... any
---@return wick.Figure self
function Figure:line(...)
  return add(self, "line", ...)
end

--- Adds points, as `wick.plot.scatter` takes them.
---@param ... any
---@return wick.Figure self
function Figure:scatter(...)
  return add(self, "scatter", ...)
end

--- Adds histograms, as `wick.plot.hist` takes them.
---@param ... any
---@return wick.Figure self
function Figure:hist(...)
  return add(self, "hist", ...)
end

--- Changes the title, the axes or the size.
---@param ... wick.FigureOptions
---@return wick.Figure self
function Figure:set(...)
  contents_of[self] = combine("set", contents("set", self), arguments.settings("set", ...))
  return self
end

--- Writes a PNG or an SVG file, by the path's extension. The options hold for this file only.
---@param path string
---@param ... wick.FigureOptions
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

return plot
