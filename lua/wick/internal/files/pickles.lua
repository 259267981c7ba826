--- Refuses Python's pickles, which can run any code, with the line of Python that converts one.

local check = require "wick.internal.check"

local pickles = {}

---@param byte string
---@return string
local function escape(byte)
  -- Python holds a byte of a path that is not UTF-8 as a lone surrogate.
  return (byte:byte() < 0x80 and "\\x%02x" or "\\udc%02x"):format(byte:byte())
end

--- A Python string that can also stand inside the double quotes of `python -c`.
---@param path string
---@return string
local function literal(path)
  local special = utf8.len(path) and "[\0-\31\127'\"\\$`!]" or "[\0-\31\127-\255'\"\\$`!]"
  return "'" .. path:gsub(special, escape) .. "'"
end

--- Each is a format for the old path and the new one, with the end of the new one's name.
local conversions = {
  -- A checkpoint may nest its tensors among other values, and tie them.
  torch = {
    "import torch; from safetensors.torch import save_file; "
      .. "flat = lambda v, p: {p[:-1] or 'tensor': v.detach().contiguous().clone()} "
      .. "if torch.is_tensor(v) else {n: t for k, x in (v.items() if isinstance(v, dict) "
      .. "else enumerate(v) if isinstance(v, (list, tuple)) else ()) "
      .. "for n, t in flat(x, f'{p}{k}.').items()}; "
      .. "save_file(flat(torch.load(%s, map_location='cpu', weights_only=True), ''), %s)",
    ".safetensors",
  },
  -- numpy.save wraps a dict in an array of one object.
  npy = {
    "import numpy as np; a = np.load(%s, allow_pickle=True).tolist(); "
      .. "np.savez(%s, **(a if isinstance(a, dict) else {'array': np.array(a)}))",
    "-plain.npz",
  },
  npz = {
    "import numpy as np; z = np.load(%s, allow_pickle=True); "
      .. "np.savez(%s, **{k: np.array(z[k].tolist()) "
      .. "if z[k].dtype == object else z[k] for k in z})",
    "-plain.npz",
  },
}

---@param path string
---@param kind "torch"|"npy"|"npz"
function pickles.refuse(path, kind)
  local line, ending = table.unpack(conversions[kind])
  local converted = path:gsub("%.%a+$", "") .. ending
  local message = "%s holds pickled Python objects, which can run code and which wick does not "
    .. "read; if you trust the file, convert it to %s with this line of Python:\n%s"
  check.fail("load", message, path, converted, line:format(literal(path), literal(converted)))
end

return pickles
