--- The help of the functions that are written in C, from their rows.
local core = require "wick.core"
local text = require "scripts.reference.text"

local OWNERS = {
  autograd = "wick.autograd.",
  functional = "wick.nn.functional.",
  linalg = "wick.linalg.",
  wick = "wick.",
}

--- For the row of a pointwise op that has none of its own.
local EXAMPLES =
  { unary = "wick.tensor { 0.25, 0.5, 0.8 }:%s()", binary = "wick.tensor { 1, 2, 3 }:%s(2)" }

--- A row has Lua's strings in single quotes, which C needs no backslashes for.
---@param code string
---@return string
local function requote(code)
  return (code:gsub("'", '"'))
end

---@param row table
---@return table[]
local function params_of(row)
  for i, param in ipairs(row.params) do
    param.name = param.is_rest and "..." or param.name
    param.has_name = i > 1 and not param.is_rest
    param.default = math.tointeger(param.default) or param.default
    if param.choices then
      param.type, param.default = "'" .. table.concat(param.choices, "'|'") .. "'", param.choices[1]
    end
  end
  if row.takes_objects then
    row.params[1].type = "wick.Tensor|table"
  end
  return row.params
end

---@param row table
---@return table doc
local function doc_of(row)
  local doc = text.parse(row.help or "")
  local example = doc.example or EXAMPLES[row.family] and EXAMPLES[row.family]:format(row.name)
  doc.is_field = row.family == "fields"
  doc.names =
    { (OWNERS[row.home] or doc.is_field and "wick.Tensor." or "wick.Tensor:") .. row.name }
  doc.summary, doc.example =
    doc.summary and doc.summary:gsub("%b``", requote), example and requote(example)
  doc.origin, doc.row_params = row.family, params_of(row)
  if not doc.returns[1] and not row.gives_values then
    doc.returns[1] = { type = "wick.Tensor" }
  end
  return doc
end

---@param row table
---@param base table The help of the form that is not in place.
---@return table doc
local function in_place_doc(row, base)
  local doc, name = doc_of(row), row.name
  local summary = "`%s` in place: takes this tensor as `input`, overwrites it, and returns it. %s"
  doc.names, doc.base, base.in_place = { "wick.Tensor:" .. name .. "_" }, base, name .. "_"
  doc.summary = summary:format(name, doc.summary)
  doc.example = doc.example and doc.example:gsub(":" .. name .. "%f[^%w_]", "%0_")
  return doc
end

---@return table[] docs
return function()
  local docs = {}
  for _, row in ipairs(core.private.rows()) do
    docs[#docs + 1] = doc_of(row)
    docs[#docs + 1] = row.has_in_place and in_place_doc(row, docs[#docs]) or nil
  end
  return docs
end
