-- Files of each format, built byte by byte, and a scratch folder for the specs that read them.

local assert = require "luassert"
local files = require "spec.support.files"
local support = require "spec.support"
local wick = require "wick"

local formats = {}

function formats.safetensors(header, data)
  return string.pack("<s8", header) .. (data or "")
end

function formats.npy_with(dict, data, version)
  version = version or 1
  return "\x93NUMPY" .. string.pack(version == 1 and "<BBs2" or "<BBs4", version, 0, dict) .. data
end

function formats.npy(descr, shape, data, version)
  local dict = "{'descr': '%s', 'fortran_order': False, 'shape': %s, }\n"
  return formats.npy_with(dict:format(descr, shape), data, version)
end

--- A member for `zip`. gzip supplies the checksum, and the deflated data if that is asked for.
function formats.member(folder, name, bytes, is_deflated)
  local gzipped = files.read(files.gzip(folder:write("m", bytes)))
  return {
    name = name,
    method = is_deflated and 8 or 0,
    data = is_deflated and gzipped:sub(10 + #"m\0" + 1, -9) or bytes,
    crc = string.unpack("<I4", gzipped, #gzipped - 7),
    size = #bytes,
  }
end

--- A member with `alias` has no data of its own, and points at the first member's.
function formats.zip(members, is_zip64)
  local body, directory = "", ""
  for _, member in ipairs(members) do
    local packed, size, extra = #member.data, member.size, ""
    if is_zip64 then
      packed, size, extra = 0xFFFFFFFF, 0xFFFFFFFF, string.pack("<I2I2I8I8", 1, 16, size, packed)
    end
    local common = string.pack("<I2I2I2I4", 45, 0, member.method, 0x210000)
      .. string.pack("<I4I4I4I2I2", member.crc, packed, size, #member.name, #extra)
    local place = string.pack("<I2I2I2I4I4", 0, 0, 0, 0, member.alias and 0 or #body)
    directory = directory .. "PK\1\2\45\3" .. common .. place .. member.name .. extra
    body = body
      .. (member.alias and "" or "PK\3\4" .. common .. member.name .. extra .. member.data)
  end
  local totals = string.pack("<I4I2I2I4I4I2", 0, #members, #members, #directory, #body, 0)
  return body .. directory .. "PK\5\6" .. totals
end

--- Asserts that loading fails with the file's name and these texts, and allocates little.
function formats.assert_refused(path, ...)
  wick.reset_peak_memory()
  local before = wick.memory().peak
  local message = support.assert_fails(function()
    wick.load(path)
  end, "load:", path, ...)
  assert.is_true(wick.memory().peak < before + (1 << 20), message)
  return message
end

--- Asserts that two tensors have one dtype and shape, and the same bits.
function formats.assert_identical(expected, actual)
  assert.same({ expected.dtype, expected.shape }, { actual.dtype, actual.shape })
  assert.is_true(expected:tobytes() == actual:tobytes(), "the elements differ")
end

return formats
