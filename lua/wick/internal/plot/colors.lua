--- Colours, each an integer 0xRRGGBB, and how a terminal is told of them.

local colors = {}

--- Series take these in turn. Each can be read on black and on white.
local CYCLE =
  { "blue", "orange", "green", "red", "purple", "brown", "pink", "gray", "olive", "cyan" }

local NAMED = {
  blue = 0x2B7BD6,
  orange = 0xF08A1C,
  green = 0x2FA35A,
  red = 0xDC3F45,
  purple = 0x9367D0,
  brown = 0x9C6644,
  pink = 0xE272BC,
  gray = 0x808891,
  olive = 0xA8AB24,
  cyan = 0x1CB5C9,
  black = 0x000000,
  white = 0xFFFFFF,
}

colors.names = table.concat(CYCLE, ", ") .. ", black, white"

--- Evenly spaced stops, from an image's least value to its greatest.
---@type table<string, integer[]>
colors.maps = {
  gray = { 0x000000, 0xFFFFFF },
  viridis = {
    0x440154,
    0x472D7B,
    0x3B528B,
    0x2C728E,
    0x21918C,
    0x28AE80,
    0x5EC962,
    0xADDC30,
    0xFDE725,
  },
  coolwarm = { 0x3B4CC0, 0x8DB0FE, 0xDDDDDD, 0xF49A7B, 0xB40426 },
}

---@param name any A colour's name, or "#rrggbb".
---@return integer?
function colors.parse(name)
  local digits = type(name) == "string" and name:match "^#(%x%x%x%x%x%x)$"
  return digits and tonumber(digits, 16) or NAMED[name]
end

---@param position integer Of a series in its figure.
---@return integer
function colors.of_series(position)
  return NAMED[CYCLE[(position - 1) % #CYCLE + 1]]
end

---@param color integer
---@return integer red
---@return integer green
---@return integer blue
function colors.split(color)
  return color >> 16, color >> 8 & 255, color & 255
end

--- The nearest of a terminal's 256 colours: from its cube of six levels, or its 24 greys.
---@param color integer
---@return integer
local function nearest_indexed(color)
  local red, green, blue = colors.split(color)
  local shade = math.max(0, math.min(((red + green + blue) // 3 - 3) // 10, 23))
  local in_cube, cube_error, grey_error = 0, 0, 0
  for _, value in ipairs { red, green, blue } do
    local level = value < 48 and 0 or math.max(1, (value - 35) // 40)
    in_cube = in_cube * 6 + level
    cube_error = cube_error + math.abs(value - (level > 0 and 55 + 40 * level or 0))
    grey_error = grey_error + math.abs(value - (8 + 10 * shade))
  end
  return grey_error < cube_error and 232 + shade or 16 + in_cube
end

--- What follows 38 or 48 in the escape sequence that selects a colour.
---@param color integer
---@param has_true_color boolean
---@return string
function colors.code(color, has_true_color)
  if has_true_color then
    return ("2;%d;%d;%d"):format(colors.split(color))
  end
  return ("5;%d"):format(nearest_indexed(color))
end

return colors
