-- seeds.lua FOLDER: writes the inputs that the fuzz targets start from, in a folder for each.

local wick = require "wick"

local root = assert(arg[1], "usage: wick fuzz/seeds.lua FOLDER")

local function quote(text)
  return "'" .. text:gsub("'", [['\'']]) .. "'"
end

local counts = {}

local function add(target, bytes)
  if not counts[target] then
    assert(os.execute("mkdir -p " .. quote(root .. "/" .. target)))
  end
  counts[target] = (counts[target] or 0) + 1
  local file <close> = assert(io.open(("%s/%s/seed-%d"):format(root, target, counts[target]), "wb"))
  assert(file:write(bytes))
end

local function take_file(path)
  local file <close> = assert(io.open(path, "rb"))
  os.remove(path)
  return file:read "a"
end

local function saved(ending, ...)
  local path = root .. "/saved" .. ending
  wick.save(path, ...)
  return take_file(path)
end

local function gzipped(bytes)
  local path = root .. "/gzipped"
  local pipe = assert(io.popen("gzip -n > " .. quote(path), "w"))
  pipe:write(bytes)
  assert(pipe:close())
  return take_file(path)
end

--- `count` texts, made by a format from the letters a, b and so on, and then from aa, bb.
local function series(format, count, separator)
  local texts = {}
  for i = 0, count - 1 do
    texts[i + 1] = format:gsub("%%s", string.char(("a"):byte() + i % 26):rep(1 + i // 26))
  end
  return table.concat(texts, separator)
end

-- Patterns. See case.h; the first byte picks a function from einops.c.

local REARRANGE, REDUCE, REP, EINOPS, PARSE_SHAPE, PACK, UNPACK = 0, 1, 2, 3, 4, 5, 6

for _, case in ipairs {
  { REARRANGE, "a b c -> c (b a)\n234" },
  { REARRANGE, "b (h p) (w q) -> b (h w) (p q)\n246\np=2 q=3" },
  { REARRANGE, "a ... b -> (b ...) 1 a\n2342" },
  { REARRANGE, "(a b) () -> b a\n01\na=2" },
  { REARRANGE, "a b -> (b a)\nH9" },
  {
    REARRANGE,
    series("%s", 16, " ") .. " -> (" .. series("%s", 16, " ") .. ")\n" .. ("12"):rep(8),
  },
  { REARRANGE, "(" .. series("%s", 64, " ") .. ") -> " .. ("1 "):rep(64) .. "\n1" },
  { REARRANGE, (" "):rep(4080) .. "é b -> b é\n23" },
  { REDUCE, "b (h 2) .. -> h b\n2432" },
  { REDUCE + 21, "a b -> a ()\n20" },
  { REP, "a b -> (a 2) c b\n23\nc=4" },
  { REP, "a -> (a b c)\n2\nb=G c=G" },
  { EINOPS, "mean(r) (w max(2)) -> (w twice:2)\n26" },
  { EINOPS, "sum({n}) ({n} b:2) any(..) -> b {n}\n3622\nn=3" },
  { PARSE_SHAPE, "b _ ... 3 _ c 1\n2453221" },
  { PACK, "b * d\n23,243,2223" },
  { UNPACK, "b * d\n293,,4,2-" },
} do
  add("einops", string.char(case[1]) .. case[2])
end

for i, case in ipairs {
  "ij,jk->ik\n23,34",
  "ii\n33",
  "iji,kj\n232,43",
  "...ij,...jk\n2123,332",
  "ij,ij->j\n43,43",
  "i,j,k->kij\n2,3,0",
  "row k, k col -> (col row) 1\n23,34",
  "b i (h d), b j (h d) -> b h i j\n226,236\nh=3",
  "(a b), (b c), c ... -> (...) a\n6,6,22",
  "ab,bc,cd,de,ea\n22,23,31,22,22",
  "ab,bc->ac\nH9,9H",
  "ab,bc,cd,de,ef,fg,gh,hi,ij,jk,ka->a\n" .. ("22,"):rep(10) .. "22",
  "abcdefghijklmnop,abcdefghijklmnoq->abcdefghijklmno\n" .. ("0"):rep(16) .. "," .. ("0"):rep(16),
  "abcdefghijklmnop,abcdefghijklmnop->abcdefghijklmno\n"
    .. ("0"):rep(15)
    .. "2,"
    .. ("0"):rep(15)
    .. "2",
  "(" .. series("%s", 17, " ") .. ")\n0\n" .. series("%s=0", 17, " "),
  "a b\n12\na=3",
  "abcdefghi,jklmnopqr\n222222222,222222222",
  series("%s x", 64, ",") .. " -> x\n" .. ("12,"):rep(63) .. "12",
  ("i,"):rep(63) .. "i\n" .. ("2,"):rep(63) .. "2",
} do
  add("einsum", string.char(i) .. case)
end

-- Tensor files.

local function npy(dict, data, version)
  return "\x93NUMPY" .. string.pack(version == 1 and "<BBs2" or "<BBs4", version, 0, dict) .. data
end

local shapes = { { 2, 3 }, {}, { 0, 4 }, { 5 }, { 2, 1, 2 }, { 2, 130 } }
local dtypes = "bool uint8 int8 int16 int32 float64 float32 int64 float16 bfloat16"
local is_in_idx = { uint8 = true, int8 = true, int16 = true, int32 = true, float64 = true }
local turn = 0
wick.manual_seed(1)
for dtype in dtypes:gmatch "%S+" do
  turn = turn + 1
  local x = wick.randint(0, 100, shapes[(turn - 1) % #shapes + 1]):to(dtype)
  local file = saved(
    ".safetensors",
    { x = x, ["é"] = { wick.ones(2) } },
    { metadata = { a = "b" } }
  )
  local header, data_start = string.unpack("<s8", file)
  add("safetensors", file)
  add("safetensors", header .. "\0" .. file:sub(data_start))
  if dtype ~= "bfloat16" then
    add("npy", saved(".npy", x))
  end
  if is_in_idx[dtype] then
    add("idx", saved(".idx", x))
    add("idx", saved(".idx.gz", x))
  end
end
add("idx", saved(".idx.gz", wick.zeros(3, 400)))
add("idx", gzipped "\0\0\8\1\0\0" .. gzipped "\0\2ab")
add("npy", npy('{"shape":(2L,3L),"fortran_order":True,"descr":">i2"}', ("ab"):rep(6), 2))
add("npy", npy("{'descr':'|b1','fortran_order':True,'shape':(3,20,30)}", ("\0\2"):rep(900), 3))
for _, shape in ipairs { "2,3", ("1,"):rep(15) .. "6", ("1,"):rep(16) .. "6" } do
  add("npy", ("{'descr': '|u1', 'fortran_order': False, 'shape': (%s)}\0abcdef"):format(shape))
  add(
    "safetensors",
    ('{"a":{"dtype":"U8","shape":[%s],"data_offsets":[0,6]}}\0abcdef'):format(shape)
  )
end
add("npy", npy("{'descr':'|O','fortran_order':False,'shape':()}", "", 1))

--- An archive of one deflated member, in zip64's form if that is asked for.
local function deflated_archive(name, bytes, is_zip64)
  local stream = gzipped(bytes)
  local data, checksum = stream:sub(11, -9), stream:sub(-8, -5)
  local sizes, extra = string.pack("<I4I4", #data, #bytes), ""
  if is_zip64 then
    sizes, extra = ("\xff"):rep(8), string.pack("<I2I2I8I8", 1, 16, #bytes, #data)
  end
  local fields = string.pack("<I2I2I2I4c4c8I2I2", 45, 0, 8, 0, checksum, sizes, #name, #extra)
  local body = "PK\3\4" .. fields .. name .. extra .. data
  local directory = "PK\1\2\45\3" .. fields .. ("\0"):rep(14) .. name .. extra
  return body
    .. directory
    .. "PK\5\6"
    .. string.pack("<I4I2I2I4I4I2", 0, 1, 1, #directory, #body, 0)
end

add("npz", saved(".npz", {}))
add("npz", saved(".npz", { a = wick.ones(2), b = wick.zeros(0), ["é"] = wick.tensor(true) }))
add("npz", deflated_archive("a.npy", saved(".npy", wick.range(1, 3))))
add("npz", deflated_archive("a.npy", saved(".npy", wick.zeros(600)), true))
add("npz", deflated_archive("folder/", ""))

-- CSV. See csv.c for the first four bytes.

for _, text in ipairs {
  "\9\0\0\0a,B\n1,2.5\n-3e2,\n",
  "\8\0\0\0\u{FEFF}A title\r\n\r\n;a;B;\r\n;1,5;1,234;\r\n",
  '\6\0\0\0sep=|\n\'=a|"b""\nc"\nnan|-inf\n',
  '\5\1\0\12site,a,b\n"x, y",1,-9223372036854775808\nz,1e3,2.0\n',
  "\0\3\1\0a\tb\nTRUE\tfalse\n1\t0\n",
  "\7\4\2\0  1   2\n 3 4\n",
  "\9\2\4\14title\nx;y\n1.234;2\n",
  "\9\0\0\0name\n1,5\n2,5\n",
  "\9\0\0\0x;y\n1.234,5;2\n",
  "\9\0\0\0" .. "0.1234567890123456789012e-300",
  "\1\0\0\0,a\n" .. (",1\n"):rep(400) .. "1,1",
  "\1\0\0\0" .. ("1,22\n"):rep(450),
  "\9\0\0\0" .. series("%s", 20, ",") .. "\n" .. ("1"):rep(20, ","),
} do
  add("csv", text)
end
