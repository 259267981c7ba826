---@meta _
-- Written by `make reference`, from the rows of C functions and the comments with @help.
-- luacheck: ignore
-- stylua: ignore start

---@class wick.Figure
local M

---@class wick.Figure.line.Options
---@field label? string|string[]
---@field color? string|string[]
---@field title? string
---@field xlabel? string
---@field ylabel? string
---@field xlim? number[]
---@field ylim? number[]
---@field xscale? "linear"|"log"
---@field yscale? "linear"|"log"
---@field width? integer
---@field height? integer
---@field columns? integer
---@field rows? integer

---Adds lines, as `wick.plot.line` takes them, and gives the same figure.
---```lua
---local figure = wick.plot.scatter({ 1, 3, 2, 4 }, { columns = 40, rows = 7 })
---print(figure:line({ 1, 4 }, { 1.3, 3.7 }))
-----> 4 ┤                                   ⢀●
----->   │            ●            ⣀⣀⡠⠤⠤⠒⠒⠒⠉⠉⠁
----->   │              ⢀⣀⣀⠤⠤⠤⠒⠒⠊⠉⠉
-----> 2 ┤    ⣀⣀⣀⠤⠤⠔⠒⠒⠉⠉⠁         ●
----->   │●⠊⠉⠉
----->   └┬───────────┬───────────┬───────────┬
----->    1           2           3           4
---```
---@param x? wick.Tensor|table
---@param y wick.Tensor|table
---@param options? wick.Figure.line.Options
---@return wick.Figure
---@overload fun(self: wick.Figure, y: wick.Tensor|table, options?: wick.Figure.line.Options): wick.Figure
function M:line(x, y, options) end

---@class wick.Figure.scatter.Options
---@field label? string|string[]
---@field color? string|string[]
---@field title? string
---@field xlabel? string
---@field ylabel? string
---@field xlim? number[]
---@field ylim? number[]
---@field xscale? "linear"|"log"
---@field yscale? "linear"|"log"
---@field width? integer
---@field height? integer
---@field columns? integer
---@field rows? integer

---Adds points, as `wick.plot.scatter` takes them, and gives the same figure.
---```lua
---local figure = wick.plot.line({ 4, 1, 0, 1, 4 }, { columns = 40, rows = 7 })
---print(figure:scatter({ 3 }, { 2 }))
-----> 4 ┤⠢⢄                                 ⡠⠔
----->   │  ⠉⠢⢄                           ⡠⠔⠉
-----> 2 ┤     ⠉⠢⢄          ○          ⡠⠔⠉
----->   │        ⠉⠒⠢⠤⠤⣀⣀       ⣀⣀⡠⠤⠔⠒⠉
-----> 0 ┤               ⠉⠉⠑⠒⠒⠉⠉
----->   └┬────────┬────────┬────────┬────────┬
----->    1        2        3        4        5
---```
---@param x? wick.Tensor|table
---@param y wick.Tensor|table
---@param options? wick.Figure.scatter.Options
---@return wick.Figure
---@overload fun(self: wick.Figure, y: wick.Tensor|table, options?: wick.Figure.scatter.Options): wick.Figure
function M:scatter(x, y, options) end

---@class wick.Figure.hist.Options
---@field bins? integer
---@field range? number[]
---@field density? boolean
---@field label? string|string[]
---@field color? string|string[]
---@field title? string
---@field xlabel? string
---@field ylabel? string
---@field xlim? number[]
---@field ylim? number[]
---@field xscale? "linear"|"log"
---@field yscale? "linear"|"log"
---@field width? integer
---@field height? integer
---@field columns? integer
---@field rows? integer

---Adds histograms, as `wick.plot.hist` takes them, and gives the same figure.
---```lua
---local figure = wick.plot.hist({ 1, 2, 2, 3 }, { columns = 40, rows = 7 })
---print(figure:hist { 5, 6, 6, 6, 7 })
----->   │                          ⡖⠒⠒⠒⠒⢲
-----> 2 ┤     ⡖⠒⠒⠒⠒⢲               ⡇    ⢸
----->   │⡖⠒⠒⠒⠒⠃    ⠘⠒⠒⠒⠒●     ⡖⠒⠒⠒⠒⠃    ⠘⠒⠒⠒⠒○
-----> 0 ┤●              ⠘     ○              ⠘
----->   └───────┬──────────┬──────────┬───────
----->           2          4          6
---```
---@param values wick.Tensor|table
---@param bins? integer|wick.Figure.hist.Options
---@param options? wick.Figure.hist.Options
---@return wick.Figure
function M:hist(values, bins, options) end

---@class wick.Figure.set.Options
---@field title? string
---@field xlabel? string
---@field ylabel? string
---@field xlim? number[] # The two ends of the axis, as is `ylim`. An end that is nil follows the data.
---@field ylim? number[]
---@field xscale? "linear"|"log"
---@field yscale? "linear"|"log"
---@field width? integer # Of a file, in pixels, as is `height`.
---@field height? integer
---@field columns? integer # Of the text, in characters, as is `rows`. By default it fits the terminal.
---@field rows? integer

---Changes the title, the axes or the size, and gives the same figure.
---```lua
---local figure = wick.plot.line { 1000, 100, 10, 1 }
---print(figure:set { yscale = "log", columns = 40, rows = 6 })
----->     │⠒⠢⠤⠤⢄⣀⣀⡀
-----> 100 ┤       ⠈⠉⠉⠑⠒⠒⠤⠤⠤⣀⣀⣀
----->     │                   ⠉⠉⠉⠒⠒⠢⠤⠤⢄⣀⣀⡀
----->   1 ┤                              ⠈⠉⠉⠑⠒
----->     └┬──────────┬───────────┬──────────┬
----->      1          2           3          4
---```
---@param options? wick.Figure.set.Options
---@return wick.Figure
function M:set(options) end

---@class wick.Figure.save.Options
---@field title? string
---@field xlabel? string
---@field ylabel? string
---@field xlim? number[]
---@field ylim? number[]
---@field xscale? "linear"|"log"
---@field yscale? "linear"|"log"
---@field width? integer
---@field height? integer
---@field columns? integer
---@field rows? integer

---Writes a PNG or an SVG file, by the path's extension, with the program gnuplot. The options are those of `Figure:set`, and hold for this file only.
---```lua
---wick.plot.line({ 3, 1, 2 }):save("example.svg", { width = 400 })
---```
---@param path string
---@param options? wick.Figure.save.Options
function M:save(path, options) end
