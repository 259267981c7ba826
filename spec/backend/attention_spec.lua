-- The attention of `cpu` and its gradients, around its blocks of queries and its vectors of keys.

local agreement = require "spec.backend.agreement"
local wick = require "wick"

local F = wick.nn.functional
local pick = agreement.pick

local CAUSALITIES = { false, "upper_left", "lower_right" }

local function check(queries, keys, causality, mask)
  local what = ("%d by %d, %s"):format(queries, keys, causality)
  agreement.assert_close(what, function(q, k, v)
    local own = mask and (mask.dtype == "bool" and mask:to(q.backend) or mask:to(q))
    return F.scaled_dot_product_attention(q, k, v, own, 0, causality)
  end, { queries, 3 }, { keys, 3 }, { keys, 2 })
end

describe("attention on the cpu backend", function()
  before_each(function()
    wick.manual_seed(1)
  end)

  it("agrees across blocks of queries, with every kind of mask", function()
    local cases = { { 1, 40 }, { 32, 32 }, { 33, 65 }, { 70, 31 }, { 97, 257 }, { 3, 1 } }
    for _, lengths in ipairs(cases) do
      local queries, keys = table.unpack(lengths)
      local mask = wick.rand(2, 1, queries, keys):lt(0.3)
      for _, causality in ipairs(CAUSALITIES) do
        local width, is_masked = pick { 1, 8, 17 }, pick { true, false }
        agreement.assert_close(
          ("%d by %d, %s"):format(queries, keys, causality),
          function(q, k, v)
            return F.scaled_dot_product_attention(
              q,
              k,
              v,
              is_masked and mask:to(q.backend) or nil,
              0,
              causality
            )
          end,
          { 2, 2, queries, width },
          { 2, pick { 1, 2 }, keys, width },
          { 2, 2, keys, pick { 1, 9, 16 } }
        )
      end
    end
  end)

  it("agrees around a group of 8 rows, at every remainder of a vector of keys", function()
    for keys = 1, 34 do
      for _, causality in ipairs(CAUSALITIES) do
        check(7 + keys % 3, keys, causality)
      end
    end
  end)

  it("agrees around blocks of 32 queries up to 256 keys, and of 96 beyond", function()
    for _, lengths in ipairs { { 31, 255 }, { 65, 256 }, { 95, 257 }, { 96, 272 }, { 9, 513 } } do
      for _, causality in ipairs(CAUSALITIES) do
        check(lengths[1], lengths[2], causality)
      end
    end
  end)

  it("agrees where whole blocks of queries see no key", function()
    check(100, 33, "lower_right")
    check(355, 257, "lower_right")
  end)

  it("agrees with masks that are added, that broadcast, or that hide whole rows", function()
    local hidden_rows = wick.rand(33, 1):lt(0.7):expand(33, 35)
    for _, mask in ipairs { wick.randn(33, 35), wick.randn(35), wick.randn(33, 1), hidden_rows } do
      for _, causality in ipairs(CAUSALITIES) do
        check(33, 35, causality, mask)
      end
    end
  end)

  it("keeps a NaN key from the queries before it, and gives a NaN value to all after it", function()
    for _, backend in ipairs { "cpu", "reference" } do
      local clean = wick.randn({ 100, 3 }, { backend = backend })
      local spoiled = clean:clone()
      spoiled[{ 70, 1 }] = 0 / 0
      local by_key = F.scaled_dot_product_attention(clean, spoiled, clean, { is_causal = true })
      assert.same(wick.range(1, 100):ge(70):totable(), by_key:select(2, 1):isnan():totable())
      local by_value = F.scaled_dot_product_attention(clean, clean, spoiled, { is_causal = true })
      assert.is_true(by_value[{ { 70, 100 }, 1 }]:isnan():all())
      assert.is_true(by_value[{ {}, { 2, 3 } }]:isfinite():all())
    end
  end)
end)
