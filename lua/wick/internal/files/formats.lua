--- wick.load and wick.save: each goes by the format that a file's name gives.

local access = require "wick.internal.files.access"
local check = require "wick.internal.check"
local flatten = require "wick.internal.files.flatten"
local pickles = require "wick.internal.files.pickles"
local private = require("wick.core").private

local formats = {}

---@alias wick.internal.Format "safetensors"|"npz"|"npy"|"idx"|"torch"|"csv"

---@type table<string, wick.internal.Format>
local by_extension = {
  safetensors = "safetensors",
  npz = "npz",
  npy = "npy",
  pt = "torch",
  pth = "torch",
  bin = "torch",
  ckpt = "torch",
  csv = "csv",
  tsv = "csv",
}

---@param name string In lower case.
---@return boolean
local function is_idx_name(name)
  name = name:gsub("%.gz$", "")
  return name:match "%-ubyte$" ~= nil
    or name:match "[.-]idx%d*$" ~= nil
    or name:match "idx%d+%-%a+$" ~= nil
end

---@param where "load"|"save"
---@param path any
---@param has_metadata boolean
---@return wick.internal.Format
local function format_of(where, path, has_metadata)
  access.check_path(where, path)
  local name = path:lower()
  local format = by_extension[name:match "%.(%a+)$"] or is_idx_name(name) and "idx"
  if not format then
    local message = "cannot tell the format of %s from its name; use .safetensors, .npz or .npy, "
      .. "or for IDX -ubyte or .idx, with or without .gz"
    check.fail(where, message, path)
  elseif format == "csv" then
    check.fail(where, "for %s, use wick.%s_csv", path, where == "load" and "read" or "write")
  elseif has_metadata and format ~= "safetensors" then
    check.fail(where, "only a .safetensors file has metadata, and %s is none", path)
  end
  return format --[[@as wick.internal.Format]]
end

---@param tensors table<string, wick.Tensor>
---@param path string
---@param prefix string
---@return table<string, wick.Tensor>
local function part_under(tensors, path, prefix)
  local part, start = {}, prefix:gsub("%.$", "") .. "."
  for name, tensor in pairs(tensors) do
    if name:sub(1, #start) == start then
      part[name:sub(#start + 1)] = tensor
    end
  end
  if next(part) == nil then
    check.fail("load", "no name in %s begins with '%s'", path, start)
  end
  return part
end

local load_params = {
  { "prefix", check.string, optional = true },
  { "metadata", check.boolean, default = false },
}

---@help wick.load
--- Reads the file at `path`, by the end of its name: a flat table of named tensors from
--- `.safetensors` or `.npz`, or one tensor from `.npy` or IDX. `prefix` picks the part that was
--- saved under one key, and `metadata` asks for the strings of a `.safetensors` file as a second
--- result.
--- > wick.save("example.npy", wick.range(1, 3))
--- > wick.load "example.npy"
---@param path string
---@param ... any
---@return any value
---@return table<string, string>? metadata
function formats.load(path, ...)
  -- A number is passed over, so that `load(name:gsub(...))` works.
  local args = check.arguments("load", load_params, select(type((...)) == "number" and 2 or 1, ...))
  local format = format_of("load", path, args.metadata)
  local value, metadata
  if format ~= "torch" then
    value, metadata = private["read_" .. format](path)
  end
  if not value then
    pickles.refuse(path, format --[[@as "torch"|"npy"|"npz"]])
  elseif args.prefix then
    value = part_under(type(value) == "table" and value or {}, path, args.prefix)
  end
  if args.metadata then
    return value, metadata
  end
  return value
end

---@param metadata table
---@return string[] texts Each key and then its value, in the order of the keys.
local function list_metadata(metadata)
  local keys, texts = {}, {}
  for key, value in pairs(metadata) do
    check.value("save", "a key of the metadata", access.text, key)
    check.value("save", "metadata." .. key, access.text, value)
    keys[#keys + 1] = key
  end
  table.sort(keys)
  for i, key in ipairs(keys) do
    texts[2 * i - 1], texts[2 * i] = key, metadata[key]
  end
  return texts
end

---@param path string
---@param value any
---@return string[] names
---@return wick.Tensor[] tensors
local function named_tensors(path, value)
  if type(value) ~= "table" then
    local message = "%s holds a table of named tensors, such as { x = x }, not %s"
    check.fail("save", message, path, check.describe(value))
  end
  return flatten(value)
end

---@param path string
---@param value any
---@return wick.Tensor
local function single_tensor(path, value)
  if type(value) == "table" then
    check.fail("save", "%s holds one tensor, not a table; use .safetensors or .npz", path)
  end
  access.check_tensor("save", "the value", value)
  return value
end

local save_params = { { "metadata", check.table, optional = true } }

---@help wick.save
--- Writes `value` to `path`, by the end of its name: a table of tensors to `.safetensors` or
--- `.npz`, with nested keys joined by dots, or one tensor to `.npy` or IDX. A failure leaves an old
--- file whole. A `.safetensors` file also takes `metadata`: strings by name.
--- > wick.save("example.safetensors", { model = nn.Linear(3, 2):state_dict() })
--- > table.unpack(wick.load("example.safetensors")["model.weight"].shape)
---@param path string
---@param value wick.Tensor|table
---@param ... any
function formats.save(path, value, ...)
  local args = check.arguments("save", save_params, ...)
  local format = format_of("save", path, args.metadata ~= nil)
  if format == "safetensors" then
    local names, tensors = named_tensors(path, value)
    private.write_safetensors(path, names, tensors, list_metadata(args.metadata or {}))
  elseif format == "npz" then
    private.write_npz(path, named_tensors(path, value))
  elseif format == "npy" then
    private.write_npy(path, single_tensor(path, value))
  elseif format == "idx" then
    private.write_idx(path, single_tensor(path, value), path:lower():match "%.gz$" ~= nil)
  else
    check.fail("save", "%s would be a pickle; use .safetensors, which PyTorch reads too", path)
  end
end

return formats
