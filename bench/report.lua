-- Sums times up, and prints them as Markdown tables.

local report = {}

---@param values number[]
---@return number
function report.median(values)
  local sorted = table.move(values, 1, #values, 1, {})
  table.sort(sorted)
  return (sorted[(#sorted + 1) // 2] + sorted[#sorted // 2 + 1]) / 2
end

--- The median of the ratios within each round, if there are both kinds of time.
---@param above number[]?
---@param below number[]?
---@return number?
function report.ratio(above, below)
  if not (above and below) then
    return nil
  end
  local ratios = {}
  for round, seconds in ipairs(above) do
    ratios[round] = seconds / below[round]
  end
  return report.median(ratios)
end

---@param value number?
---@return string
function report.ratio_text(value)
  return value and (value < 10 and "%.2f" or "%.1f"):format(value) or ""
end

---@param times number[]?
---@return string median
function report.time_text(times)
  if not times then
    return ""
  end
  local value, unit = report.median(times) * 1e6, "us"
  if value >= 1000 then
    value, unit = value / 1000, "ms"
  end
  return (value < 100 and "%.3g %s" or "%.0f %s"):format(value, unit)
end

---@param cells string[]
function report.row(cells)
  io.stdout:write("| ", table.concat(cells, " | "), " |\n"):flush()
end

--- Begins a table.
---@param caption string
---@param columns string[]
function report.heading(caption, columns)
  print("\n" .. caption .. "\n")
  report.row(columns)
  print(("| --- "):rep(#columns) .. "|")
end

return report
