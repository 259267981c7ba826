--- The arguments of wick.plot's functions, checked and made into layers and settings.

local check = require "wick.internal.check"
local colors = require "wick.internal.plot.colors"
local data = require "wick.internal.plot.data"
local image = require "wick.internal.plot.image"

local arguments = {}

local MOST_TEXT_BYTES = 1000

---@class wick.internal.Layer
---@field kind "line"|"scatter"|"hist"
---@field x? wick.Tensor
---@field y wick.Tensor Of a histogram, the values to count.
---@field binning? wick.internal.Binning
---@field label? string
---@field color? integer

--- What a figure holds, or what one call adds to it.
---@class wick.internal.Contents
---@field layers wick.internal.Layer[]
---@field image? wick.internal.Image
---@field settings table<string, any>

---@param value any
---@return boolean
local function is_finite(value)
  return type(value) == "number" and math.abs(value + 0.0) < math.huge
end

---@param least integer
---@param most integer
---@return wick.internal.Kind
local function integer_between(least, most)
  return check.kind(("an integer from %d to %d"):format(least, most), function(value)
    return check.integer.accepts(value) and value >= least and value <= most
  end, "integer")
end

---@param kind wick.internal.Kind
---@return wick.internal.Kind
local function one_or_list(kind)
  return check.kind(kind.wanted .. ", or a list with one for each series", function(value)
    return type(value) == "table" or kind.accepts(value)
  end, "string|string[]")
end

local number = check.kind("a finite number", is_finite, "number")

local text = check.kind(("a string of at most %d bytes"):format(MOST_TEXT_BYTES), function(value)
  return type(value) == "number" or type(value) == "string" and #value <= MOST_TEXT_BYTES
end, "string")

local color = check.kind("'#rrggbb' or a name (" .. colors.names .. ")", function(value)
  return colors.parse(value) ~= nil
end, "string")

local scale = check.kind("'linear' or 'log'", function(value)
  return value == "linear" or value == "log"
end, '"linear"|"log"')

local color_map = check.kind("'gray', 'viridis' or 'coolwarm'", function(value)
  return colors.maps[value] ~= nil
end, '"gray"|"viridis"|"coolwarm"')

local limits = check.kind("a list of two numbers, such as { 0, 1 }", function(value)
  return type(value) == "table"
end, "number[]")

--- What belongs to a figure as a whole. Every function takes these.
local SETTINGS = {
  { "title", text },
  { "xlabel", text },
  { "ylabel", text },
  { "xlim", limits },
  { "ylim", limits },
  { "xscale", scale },
  { "yscale", scale },
  { "width", integer_between(100, 4096) },
  { "height", integer_between(100, 4096) },
  { "columns", integer_between(10, 1000) },
  { "rows", integer_between(5, 500) },
}

--- Other libraries' options, for which the nearest name would be the wrong one.
local RESPELLINGS = {
  logx = "xscale = 'log'",
  logy = "yscale = 'log'",
  log = "yscale = 'log'",
  legend = "label = { ... }, with a string for each series",
  size = "width and height for a file, or columns and rows for text",
}
RESPELLINGS.figsize = RESPELLINGS.size

---@param own wick.internal.Param[]
---@return wick.internal.Param[] params With the settings, and each optional.
local function with_settings(own)
  local params = table.move(SETTINGS, 1, #SETTINGS, #own + 1, own)
  for _, param in ipairs(params) do
    param.optional = true
  end
  return params
end

local label_param, color_param = { "label", one_or_list(text) }, { "color", one_or_list(color) }

local SET_PARAMS = with_settings {}
local POINT_PARAMS = with_settings { label_param, color_param }
local HIST_PARAMS = with_settings {
  { "bins", integer_between(1, 10000) },
  { "range", limits },
  { "density", check.boolean },
  label_param,
  color_param,
}
local IMAGE_PARAMS = with_settings {
  { "vmin", number },
  { "vmax", number },
  { "cmap", color_map },
  { "colorbar", check.boolean },
}

--- A copy of two limits, of which either may be missing.
---@param where string
---@param name string
---@param given table
---@return number[]
local function read_limits(where, name, given)
  local ends = {}
  for key, value in pairs(given) do
    if key ~= 1 and key ~= 2 then
      check.fail(where, "%s must be %s, but has the key %s", name, limits.wanted, tostring(key))
    end
    value = check.tensor.accepts(value) and value:numel() == 1 and value:item() or value
    check.value(where, ("%s[%d]"):format(name, key), number, value)
    ends[key] = value + 0.0
  end
  if ends[1] and ends[1] == ends[2] then
    check.fail(where, "the two ends of %s are both %s", name, given[1])
  end
  return ends
end

--- A copy of the table of options, which must be the last argument.
---@param where string
---@param ... any
---@return table<string, any>
local function options_in(where, ...)
  local given, options = table.pack(...), {}
  for i = 1, given.n do
    if given[i] ~= nil and (i > 1 or not check.is_options(given[i])) then
      local message = "options go by name in one table, such as { title = 'loss' }, not as %s"
      check.fail(where, message, check.describe(given[i]))
    end
  end
  for name, value in pairs(given[1] or {}) do
    if RESPELLINGS[name] then
      check.fail(where, "no argument is named '%s'; write %s", name, RESPELLINGS[name])
    end
    options[name] = value
  end
  return options
end

--- The same, where one argument may come by position before that table.
---@param where string
---@param name string
---@param value any
---@param ... any
---@return table<string, any>
local function options_after(where, name, value, ...)
  if check.is_options(value) and (...) == nil then
    return options_in(where, value, ...)
  end
  local options = options_in(where, ...)
  if value ~= nil and options[name] ~= nil then
    check.fail(where, "%s is given twice", name)
  elseif value ~= nil then
    options[name] = value
  end
  return options
end

---@param where string
---@param params wick.internal.Param[]
---@param options table<string, any>
---@return table<string, any> args
---@return table<string, any> settings
local function read(where, params, options)
  local args, settings = check.arguments(where, params, options), {}
  for _, param in ipairs(SETTINGS) do
    local name, kind = param[1], param[2]
    local value = args[name]
    if value and kind == limits then
      settings[name] = read_limits(where, name, value)
    elseif value then
      settings[name] = kind == text and tostring(value) or math.tointeger(value) or value
    end
  end
  return args, settings
end

--- One value for each series. A single colour serves them all, and a single label is numbered.
---@param where string
---@param name "label"|"color"
---@param given any
---@param count integer
---@return string[]
local function for_each_series(where, name, given, count)
  local values = {}
  if type(given) == "table" then
    check.list(where, name, given)
    if #given ~= count then
      check.fail(where, "%s has %d entries for %d series", name, #given, count)
    end
  end
  for i = 1, given and count or 0 do
    if type(given) == "table" then
      check.value(where, ("%s[%d]"):format(name, i), name == "label" and text or color, given[i])
      values[i] = tostring(given[i])
    else
      values[i] = name == "label" and count > 1 and ("%s %d"):format(given, i) or tostring(given)
    end
  end
  return values
end

---@param where string
---@param layers wick.internal.Layer[]
---@param args table<string, any>
---@return wick.internal.Layer[]
local function styled(where, layers, args)
  local labels = for_each_series(where, "label", args.label, #layers)
  local names = for_each_series(where, "color", args.color, #layers)
  for i, layer in ipairs(layers) do
    layer.label, layer.color = labels[i], colors.parse(names[i])
  end
  return layers
end

---@param kind "line"|"scatter"
---@param first any
---@param ... any
---@return wick.internal.Contents
local function points(kind, first, ...)
  local options = options_after(kind, "y", ...)
  local given_x, given_y = options.x, first
  if options.y ~= nil and options.x ~= nil then
    check.fail(kind, "x is given twice")
  elseif options.y ~= nil then
    given_x, given_y = first, options.y
  end
  options.x, options.y = nil, nil
  local args, settings = read(kind, POINT_PARAMS, options)
  local xs, ys = given_x ~= nil and data.series(kind, "x", given_x), data.series(kind, "y", given_y)
  if xs and #xs ~= 1 and #xs ~= #ys then
    check.fail(kind, "x has %d series and y has %d; give one x for all, or one each", #xs, #ys)
  end
  local layers = {}
  for i, y in ipairs(ys) do
    local x = xs and (xs[i] or xs[1]) or data.positions(#y)
    if #x ~= #y then
      local series = #ys > 1 and ("series %d of y"):format(i) or "y"
      check.fail(kind, "x has %d values, but %s has %d", #x, series, #y)
    end
    layers[i] = { kind = kind, x = x, y = y }
  end
  return { layers = styled(kind, layers, args), settings = settings }
end

---@param ... any
---@return wick.internal.Contents
function arguments.line(...)
  return points("line", ...)
end

---@param ... any
---@return wick.internal.Contents
function arguments.scatter(...)
  return points("scatter", ...)
end

---@param values any
---@param ... any
---@return wick.internal.Contents
function arguments.hist(values, ...)
  local args, settings = read("hist", HIST_PARAMS, options_after("hist", "bins", ...))
  local range = args.range and read_limits("hist", "range", args.range)
  if range and range[1] and range[2] and range[1] > range[2] then
    check.fail("hist", "range must rise, but goes from %s to %s", args.range[1], args.range[2])
  end
  local bins, layers = args.bins and math.tointeger(args.bins), {}
  local binning = { samples = {}, bins = bins, range = range, density = args.density }
  for i, sample in ipairs(data.samples("hist", "values", values)) do
    binning.samples[i] = sample:reshape(sample:numel())
    layers[i] = { kind = "hist", y = binning.samples[i], binning = binning }
  end
  return { layers = styled("hist", layers, args), settings = settings }
end

---@param pixels any
---@param ... any
---@return wick.internal.Contents
function arguments.image(pixels, ...)
  local args, settings = read("image", IMAGE_PARAMS, options_in("image", ...))
  return { layers = {}, image = image.read("image", pixels, args), settings = settings }
end

---@param where string
---@param ... any
---@return wick.internal.Contents
function arguments.settings(where, ...)
  return { layers = {}, settings = select(2, read(where, SET_PARAMS, options_in(where, ...))) }
end

return arguments
