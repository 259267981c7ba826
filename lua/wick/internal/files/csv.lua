--- wick.read_csv and wick.write_csv.

local access = require "wick.internal.files.access"
local check = require "wick.internal.check"
local private = require("wick.core").private

local csv = {}

local delimiter_kind = check.kind("one character that is no part of a number", function(value)
  return type(value) == "string" and value:match "^[\t !#-*,/:-@[-`{-~]$" ~= nil
end, "string")

local header_kind = check.kind("true, false or a row's number from 1 up", function(value)
  return type(value) == "boolean" or check.count.accepts(value)
end, "boolean|integer")

local column_kind = check.kind("a name or a position", function(value)
  return access.text.accepts(value) or check.integer.accepts(value)
end)

local columns_kind = check.kind("a name, a position or a list of them", function(value)
  return type(value) == "table" and value[1] ~= nil or column_kind.accepts(value)
end, "string|integer|table")

local read_params = {
  { "columns", columns_kind, optional = true },
  { "dtype", check.string, default = "float64" },
  { "delimiter", delimiter_kind, optional = true },
  { "header", header_kind, optional = true },
}

--- A copy, which nothing else can change while the engine reads it.
---@param where string
---@param name string
---@param kind wick.internal.Kind
---@param list table
---@return table
local function checked_list(where, name, kind, list)
  check.list(where, name, list)
  local copy = table.move(list, 1, #list, 1, {})
  for i = 1, #list do
    check.value(where, ("%s[%d]"):format(name, i), kind, copy[i])
  end
  return copy
end

---@help wick.read_csv
--- Reads the numbers in the CSV file at `path` into a matrix, and gives the names of its columns
--- too if it has a header. An empty cell is NaN, and other text is an error with its row and
--- column.
--- > wick.write_csv("example.csv", wick.tensor { { 1, 20.5 }, { 2, 21 } }, { "day", "temp" })
--- > local matrix, names = wick.read_csv("example.csv", { columns = "temp" })
--- > print(names[1])
--- > matrix
---@option columns The names or positions of those to read; the others may hold any text.
---@option delimiter By default whichever of `,`, `;` and tab gives most numbers.
---@option header Whether there is one, or the number of its row; by default it is looked for.
---@param path string
---@param ... any
---@return wick.Tensor matrix
---@return string[]? names
function csv.read_csv(path, ...)
  local where = "read_csv"
  access.check_path(where, path)
  local args = check.arguments(where, read_params, ...)
  local columns = args.columns
  if columns then
    columns = type(columns) == "table" and columns or { columns }
    columns = checked_list(where, "columns", column_kind, columns)
  end
  local delimiter = args.delimiter or ""
  local matrix, names = private.read_csv(path, args.dtype, delimiter, args.header, columns)
  for i, name in ipairs(names or {}) do
    if not utf8.len(name) then
      check.fail(where, "name %d in the header of %s is not UTF-8; save the file as that", i, path)
    end
  end
  return matrix, names
end

local write_params = {
  { "names", check.table, optional = true },
  { "delimiter", delimiter_kind, optional = true },
}

---@help wick.write_csv
--- Writes the matrix `tensor`, or a vector as one column, to `path`, under a header of `names`. The
--- `delimiter` is by default a comma, or a tab in a `.tsv` file. Every value reads back exactly.
--- > wick.write_csv("example.csv", wick.tensor { { 1, 20.5 }, { 2, 21 } }, { "day", "temp" })
---@param path string
---@param tensor wick.Tensor
---@param ... any
function csv.write_csv(path, tensor, ...)
  local where = "write_csv"
  access.check_path(where, path)
  access.check_tensor(where, "the value", tensor)
  local args = check.arguments(where, write_params, ...)
  local names = args.names and checked_list(where, "names", access.text, args.names)
  local delimiter = args.delimiter or path:lower():match "%.tsv$" and "\t" or ","
  private.write_csv(path, tensor, delimiter, names)
end

return csv
