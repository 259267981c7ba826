-- Patterns that are refused: where the caret stands, and what the error says.

local einops = require "spec.support.einops"
local support = require "spec.support"
local wick = require "wick"

local times = einops.times

--- So many different names, with spaces between them.
local function names(count, stem)
  local list = {}
  for i = 1, count do
    list[i] = (stem or "a") .. i
  end
  return table.concat(list, " ")
end

-- Each is a pattern with a ^ before its fault, and words of the error. The tensor is 2x6 unless
-- there are `shapes`. `with` is the sizes, or what unpack takes.
local refusals = {
  rearrange = {
    { "a b^", "needs a '->'" },
    { "a b -> b ^-> a", "only one '->'" },
    { "a ^(b c -> a b c", "never closed" },
    { "a b -> a b^)", "never opened" },
    { "a (b ^(c)) -> a b c", "cannot nest" },
    { "a^, b -> b a", "spaces separate axes" },
    { "a^\tb -> b a", "no meaning" },
    { "a^\0b -> b a", "no meaning" },
    { "höhe b ^→ b höhe", "no meaning" },
    { "a (b^:2 c) -> a b c", "only wick.einops" },
    { "a ^2b -> a", "start with a digit" },
    { "a ^_ -> a", "underscore" },
    { "a ^b_ -> a b_", "underscore" },
    { "a ^a -> a", "'a' is named twice" },
    { "a b -> a b ^b", "'b' is named twice" },
    { "a ^. -> a", "two or three dots" },
    { "a ^.... -> a", "two or three dots" },
    { ".. ^... -> ..", "only one" },
    { "a^... -> a ...", "needs a space" },
    { "a (^...) -> a ...", "ellipsis in a group" },
    { "a b -> a b ^..", "no ellipsis on the left" },
    { "a ^.. -> a", "not on the right" },
    { "a ^b -> a", "'b' is not on the right" },
    { "a b -> a b ^c", "'c' is not on the left", with = { c = 2 } },
    { "a b -> a b ^2", "only rep and einops" },
    { "^a -> a", "describes 1 dimension, but the tensor has 2" },
    { "a b ^c -> a b c", "describes 3 dimensions" },
    { "a b ^c .. -> a b c ..", "at least 3" },
    { "a ^1 -> a", "size 6, not 1" },
    { "a ^b -> b a", "size 6, not 5", with = { b = 5 } },
    { "a (b ^c) -> a b c", "both 'b' and 'c' are unknown" },
    { "a ^(b c) -> a b c", "not a multiple of 4", with = { b = 4 } },
    { "a ^(b c) -> a b c", "not a multiple of 0", with = { b = 0 } },
    { "a ^(b c) -> a b c", "size 6, not 4", with = { b = 2, c = 2 } },
    { "a ^(b c) -> a b c", "overflows", with = { b = 1 << 40, c = 1 << 40 } },
    { "(a ^b) -> a b", "any size", with = { a = 0 }, shapes = { { 0 } } },
    { "^a b -> b a", "the sizes have 'z'", with = { z = 2 } },
    { "(a ^b) .. -> a b ..", "both 'a' and 'b'", shapes = { times(16, 1) } },
    { "(a b) ^.. -> a b ..", "the 16", with = { a = 1 }, shapes = { times(16, 1) } },
    { ".. -> .. ^1", "the 16", shapes = { times(16, 1) } },
  },
  reduce = {
    { "a b -> a ^c", "'c' is not on the left" },
    { "a ^(b 4) -> a b", "not a multiple of 4" },
    { "a (b ^0) -> a", "cannot be empty" },
  },
  rep = {
    { "a b -> a b ^n", "needs a size" },
    { "a ^b -> a 2", "'b' is not on the right" },
    { "a b -> a b ^99999999999999999999", "too large" },
    { "a b -> a (b 4000000000 ^4000000000)", "overflows" },
  },
  einops = {
    { "a ^b -> a", "to drop it, reduce it" },
    { "a (b ^2) -> a b", "to drop it, reduce it" },
    { "a ^sum (b) -> a", "'sum' is not on the right" },
    { "a ^avg(b) -> a", "'avg' is not sum" },
    { "sum(a ^max(b)) ->", "cannot nest" },
    { "a sum^(b -> a", "never closed" },
    { "a b ^sum() -> a b", "nothing to reduce" },
    { "a (b ^sum()) -> a b", "nothing to reduce" },
    { "a b -> a b sum(^1)", "belong on the left" },
    { "a b -> a sum(^b)", "belong on the left" },
    { "a sum(b) -> a ^b", "reduced away" },
    { "a b -> a b n:^", "a size must follow" },
    { "a b -> a b n:^-1", "a size must follow" },
    { "a b -> a b ^:2", "name:2" },
    { "a b -> a b ^{n", "braces" },
    { "a b -> a b ^{2}", "braces" },
    { "a b -> a b ^{n}", "the sizes have no 'n'" },
    { "a b -> a b ^n:2", "another size, 3", with = { n = 3 } },
    { "a:2 b -> b ^a:3", "another size on the left" },
    { "{n} (b {n}) -> b ^{n} {n}", "ambiguous", with = { n = 2 } },
  },
  parse_shape = {
    { "^a", "describes 1 dimension" },
    { "a ^a", "named twice" },
    { "a ^(b c)", "sizes in a group" },
    { "a ^5", "size 6, not 5" },
    { "a b ^-> a", "no meaning" },
  },
  pack = {
    { "a b^", "needs a *" },
    { "* ^*", "only one" },
    { "a ^...", "a * stands for" },
    { "^(a b) *", "only names" },
    { "* ^1", "only names" },
    { "a * ^a", "named twice" },
    { "a b ^c *", "at least 3" },
  },
  unpack = {
    { "^*", "describes 1 dimension", with = { { 2 } } },
    { "a ^*", "the shapes need 5", with = { { 2, 2 }, {} } },
    { "a ^*", "need at least 7", with = { { 7 }, { -1 } } },
    { "a ^*", "both have a -1", with = { { -1 }, { -1 } } },
  },
  einsum = {
    { "ij,^jk->ik", "no tensor for this term" },
    { "ij^->i", "tensor 2 has no term", shapes = { { 2, 6 }, { 6 } } },
    { "ij^k->i", "describes 3 dimensions" },
    { "ro^w -> row", "describes 3 dimensions" },
    { "ij,^jk->ik", "size 5 here, in tensor 2, but 6", shapes = { { 2, 6 }, { 5, 3 } } },
    { "r k, ^k -> r", "size 5 here", shapes = { { 2, 6 }, { 5 } } },
    { "...,^...", "size 5 here", shapes = { { 2, 6 }, { 5 } } },
    { "i^i", "size 6 here" },
    { "i^i", "diagonal", shapes = { { 1, 6 } } },
    { "ij->i^k", "no input has an axis 'k'" },
    { "ij->i^i", "named twice" },
    { "i ^6 -> i", "needs a name" },
    { "i (h ^d) -> i h", "are unknown" },
    { "i ^(h d) -> i h", "not a multiple of 4", with = { h = 4 } },
    { "^ij->i", "the sizes have 'z'", with = { z = 4 } },
    { "i^j->i", "size 6 here", with = { j = 4 } },
    { "ij->i^ j", "makes every word one axis" },
    { "^i->i", "size", with = { i = 5 }, shapes = { { 1 } } },
    { "^i->", "size", with = { i = 5 }, shapes = { { 1 } } },
    { "..., i -> ... ^i", "16", shapes = { times(16, 1), { 2 } } },
  },
}

local function call(name, pattern, tensors, with)
  if name == "einsum" then
    return wick.einsum(pattern, tensors, with)
  elseif name == "pack" then
    return wick.pack(tensors, pattern)
  elseif name == "unpack" then
    return wick.unpack(tensors[1], with, pattern)
  elseif name == "reduce" then
    return wick.reduce(tensors[1], pattern, "sum", with)
  end
  return wick[name](tensors[1], pattern, with)
end

for name, cases in pairs(refusals) do
  describe(name, function()
    for _, case in ipairs(cases) do
      local marked, text = table.unpack(case)
      it(("points at '%s': %s"):format(marked:gsub("%c", "?"), text), function()
        local shapes = case.shapes or { { 2, 6 } }
        einops.assert_caret(function(pattern)
          call(name, pattern, einops.drawn(shapes), case.with)
        end, marked, text, shapes)
      end)
    end
  end)
end

describe("an error", function()
  it("names the caller's line and the function", function()
    local message = support.assert_fails(function()
      wick.zeros(2):rep "a -> b"
    end)
    assert.matches("^[^\n]*errors_spec%.lua:%d+: rep: ", message)
  end)

  it("shows the stacked shape of a list", function()
    einops.assert_caret(function(pattern)
      wick.rearrange({ wick.zeros(3), wick.zeros(3) }, pattern)
    end, "^a -> a", "the tensor has 2", { { 2, 3 } })
  end)

  it("shows the shape of the tensor that does not fit in a pack", function()
    einops.assert_caret(function(pattern)
      wick.pack({ wick.zeros(2, 3), wick.zeros(4) }, pattern)
    end, "* ^c", "3 in tensor 1, but 4 in tensor 2", { { 4 } })
  end)

  it("keeps the caret under the fault in a long pattern that it cuts", function()
    local gap = (" "):rep(1000)
    local message = support.assert_fails(function()
      wick.zeros(2):rearrange("a" .. gap .. "é $" .. gap .. "-> a")
    end, "[cut]", "for shape [2]")
    local shown, indent = message:match "\n([^\n]*)%$[^\n]*\n( *)%^"
    assert.equal(utf8.len(shown), #indent)
  end)

  it("names a size or a reduction that is wrong", function()
    for _, case in ipairs {
      { "a must be an integer", "sum", { a = 2.5 } },
      { "'a' is negative", "sum", { a = -1 } },
      { "an axis's name", "sum", { 2 } },
      { "not the string 'avg'", "avg" },
      { "reduction is missing" },
    } do
      support.assert_fails(function()
        wick.zeros(2):reduce("a ->", case[2], case[3])
      end, "reduce: ", case[1])
    end
  end)
end)

describe("the limit", function()
  local x = wick.ones(1)

  it("of a pattern is 4096 bytes", function()
    assert.same({ 1 }, x:rearrange("a -> a" .. (" "):rep(4090)).shape)
    for name in pairs(refusals) do
      for _, pattern in ipairs { "a -> a" .. (" "):rep(4091), ("("):rep(1 << 20) } do
        local message = support.assert_fails(function()
          call(name, pattern, { x }, name == "unpack" and {} or nil)
        end, "at most 4096 bytes")
        assert.is_true(#message < 1000)
      end
    end
  end)

  it("of a term is 64 axes, and that of the sizes too", function()
    support.assert_fails(function()
      x:reduce("(" .. names(65) .. ") ->", "sum")
    end, "too many axes")
    support.assert_fails(function()
      x:rearrange("a -> a" .. (" 1"):rep(64))
    end, "too many dimensions")
    local sizes = {}
    for name in names(65):gmatch "%S+" do
      sizes[name] = 1
    end
    support.assert_fails(function()
      x:rearrange("a -> a", sizes)
    end, "more than 64 sizes")
  end)

  it("of einsum is 64 operands and 64 axes", function()
    assert.equal(1, wick.einsum(names(64):gsub(" ", ", ") .. " ->", times(64, x)):item())
    support.assert_fails(function()
      wick.einsum(("i"):rep(65, ","), times(65, x))
    end, "from 1 to 64 tensors, not 65")
    support.assert_fails(function()
      local pattern = names(64):gsub(" ", ", ") .. " b ->"
      wick.einsum(pattern, table.move(times(63, x), 1, 63, 1, { [64] = wick.ones(1, 1) }))
    end, "more than 64 different axes")
  end)

  it("of rank is 16", function()
    local pattern = ("%s -> (%s)"):format(names(16), names(16))
    assert.same({ 1 }, wick.ones(times(16, 1)):rearrange(pattern).shape)
    assert.same(times(16, 2), wick.ones({}):rep("->" .. (" 2"):rep(16)).shape)
    support.assert_fails(function()
      wick.ones({}):rep("->" .. (" 2"):rep(17))
    end, "the 16 that a tensor can have")
  end)
end)
