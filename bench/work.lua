-- The least work that a workload needs, from its sizes, as a job of bench/floor.c and an amount:
-- the FLOPs of its matrix products, or the bytes of the tensor that it must read or copy.

-- A multiply-add is two FLOPs. It is done once forwards and once for each factor's gradient, but
-- the data that enters the first layer needs none.
local LAYER, FIRST_LAYER = 6, 4

---@param job "read"|"copy"
---@return function
local function traffic(job)
  return function(sizes)
    local bytes = 4
    for _, size in ipairs(sizes.shape) do
      bytes = bytes * size
    end
    return job, bytes
  end
end

---@type table<string, fun(sizes: table): string, number>
local work = {
  chain = traffic "copy",
  softmax = traffic "copy",
  column_sum = traffic "read",
  rearrange = traffic "copy",
}

function work.mlp(sizes)
  local flops, widths = 0, sizes.widths
  for i = 2, #widths do
    flops = flops + (i == 2 and FIRST_LAYER or LAYER) * widths[i - 1] * widths[i]
  end
  return "fma", sizes.batch * flops
end

function work.cnn(sizes)
  local flops, channels, side = 0, sizes.channels, sizes.side
  for i = 2, #channels do
    local products = side * side * 3 * 3 * channels[i - 1] * channels[i]
    flops, side = flops + (i == 2 and FIRST_LAYER or LAYER) * products, side // 2
  end
  flops = flops + LAYER * (channels[#channels] * side * side + 10) * sizes.hidden
  return "fma", sizes.batch * flops
end

function work.gpt(sizes)
  local width, attended = sizes.width, (sizes.context + 1) / 2 -- on average, under the causal mask
  local block = (3 + 1 + 4 + 4) * width * width + 2 * attended * width
  local per_token = sizes.blocks * block + width * sizes.vocabulary
  return "fma", LAYER * sizes.batch * sizes.context * per_token
end

return work
