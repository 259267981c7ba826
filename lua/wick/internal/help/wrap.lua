--- Breaks text into lines, for help and for the reference.

local wrap = {}

---@param pieces fun(): string? Each goes whole onto one line.
---@param width integer
---@param first string What the first line begins with.
---@param indent string What the others do.
---@return string
local function fill(pieces, width, first, indent)
  local lines = { first .. (pieces() or "") }
  for piece in pieces do
    if #lines[#lines] + 1 + #piece > width then
      lines[#lines + 1] = indent .. piece
    else
      lines[#lines] = lines[#lines] .. " " .. piece
    end
  end
  return table.concat(lines, "\n")
end

---@param text string
---@param width integer
---@param first? string
---@param indent? string
---@return string
function wrap.words(text, width, first, indent)
  return fill(text:gmatch "%S+", width, first or "", indent or "")
end

--- Breaks only between arguments, and before the results.
---@param signature string
---@param width integer
---@return string
function wrap.signature(signature, width)
  if signature:match "^also " then
    return wrap.words(signature, width, "", "    ")
  end
  local marked = signature:gsub(", ({? ?[%w_.]+%??:)", ",\n%1"):gsub(" %-> ", "\n-> ")
  return fill(marked:gmatch "[^\n]+", width, "", "    ")
end

return wrap
