-- Draws ratios as an SVG chart: horizontal bars that start at 1, on a logarithmic axis.

local COLOURS = { "#1f6fb2", "#9cc4e4", "#c8551b", "#f2b58f" }
local WIDTH, LEFT, RIGHT, TOP, BOTTOM = 720, 110, 690, 56, 48
local BAR, GROUP = 11, 54

local FRAME = [[
<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" font-family="sans-serif">
<rect width="100%%" height="100%%" fill="white"/>
%s
</svg>
]]

---@return string
local function box(x, y, width, height, colour)
  local element = '<rect x="%.1f" y="%.1f" width="%.1f" height="%.1f" fill="%s"/>'
  return element:format(x, y, width, height, colour)
end

---@param anchor "start"|"middle"|"end"
---@return string
local function text(x, y, anchor, size, words)
  local element = '<text x="%.1f" y="%.1f" text-anchor="%s" font-size="%d">%s</text>'
  return element:format(x, y, anchor, size, words)
end

--- The powers of two that enclose every ratio, with room for its label.
---@param groups number[][]
---@return integer low
---@return integer high
local function exponents(groups)
  local low, high = 0, 0
  for _, ratios in ipairs(groups) do
    for _, ratio in ipairs(ratios) do
      low, high = math.min(low, math.log(ratio, 2)), math.max(high, math.log(ratio, 2))
    end
  end
  return math.floor(low - 0.3), math.ceil(high + 0.3)
end

---@param series string[] The names of the four bars in each group.
---@param groups { name: string, [integer]: number }[]
---@return string svg
return function(series, groups)
  local low, high = exponents(groups)
  local function x_of(ratio)
    return LEFT + (math.log(ratio, 2) - low) / (high - low) * (RIGHT - LEFT)
  end
  local parts, base, one = {}, TOP + #groups * GROUP, x_of(1)
  for i, name in ipairs(series) do
    local x, y = LEFT + (i - 1) // 2 * 250, 10 + (i - 1) % 2 * 18
    table.insert(parts, box(x, y, BAR, BAR, COLOURS[i]) .. text(x + 16, y + 10, "start", 12, name))
  end
  for exponent = low, high do
    local x, label = x_of(2 ^ exponent), ("%g"):format(2 ^ exponent)
    table.insert(parts, box(x, TOP, 1, base - TOP, "#ddd"))
    table.insert(parts, text(x, base + 16, "middle", 12, label))
  end
  for row, ratios in ipairs(groups) do
    local top = TOP + (row - 1) * GROUP + 5
    table.insert(parts, text(LEFT - 10, top + 2 * BAR + 4, "end", 13, ratios.name))
    for i, ratio in ipairs(ratios) do
      local x, y = x_of(ratio), top + (i - 1) * BAR
      table.insert(parts, box(math.min(x, one), y, math.abs(x - one), BAR - 1, COLOURS[i]))
      table.insert(parts, text(math.max(x, one) + 4, y + 9, "start", 10, ("%.2f"):format(ratio)))
    end
  end
  local title = "the peer's time over wick's: wick is faster to the right of 1"
  table.insert(parts, box(one - 0.5, TOP, 1.5, base - TOP, "black"))
  table.insert(parts, text((LEFT + RIGHT) / 2, base + 36, "middle", 12, title))
  return FRAME:format(WIDTH, base + BOTTOM, table.concat(parts, "\n"))
end
