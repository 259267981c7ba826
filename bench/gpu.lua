-- Times a GPU backend, eager and compiled, in turns with eager PyTorch on CUDA if that is there.
--
--   wick bench/gpu.lua [--backend NAME] [--python COMMAND] [--rounds N] [workload ...]
--
-- Both compute in float32 without TF32. PyTorch's `matmul` is one call of cuBLAS.

local folder = arg[0]:match "^(.*)/" or "."
local report, runners = dofile(folder .. "/report.lua"), dofile(folder .. "/runners.lua")
local options, names =
  dofile(folder .. "/options.lua") { backend = "cuda", python = "python3", rounds = 7 }

local SECONDS_PER_TURN = 0.2
local WORKLOADS = { "mlp", "cnn", "gpt", "matmul", "chain", "softmax", "column_sum" }

local entrants = {}
for _, mode in ipairs { "eager", "compiled" } do
  table.insert(entrants, { runners.wick(mode, nil, options.backend), key = mode })
end
if
  os.execute(options.python .. " -c 'import torch; assert torch.cuda.is_available()' 2>/dev/null")
then
  table.insert(entrants, { runners.torch_on_cuda(options.python), key = "torch" })
else
  print "There is no PyTorch with CUDA here, so wick is timed alone."
end

report.heading(
  ("The time of one call on %s, and PyTorch's over wick's."):format(options.backend),
  { "workload", "wick, eager", "wick, compiled", "PyTorch", "over eager", "over compiled" }
)
for _, name in ipairs(names or WORKLOADS) do
  for _, shape in ipairs { "standard", "irregular" } do
    for _, entrant in ipairs(entrants) do
      runners.turn(runners.request(name, shape, 0), entrant)
      entrant.request = runners.request(name, shape, SECONDS_PER_TURN)
    end
    local times = runners.interleave(entrants, options.rounds)
    report.row {
      ("`%s`%s"):format(name, shape == "standard" and "" or ", " .. shape),
      report.time_text(times.eager),
      report.time_text(times.compiled),
      report.time_text(times.torch),
      report.ratio_text(report.ratio(times.torch, times.eager)),
      report.ratio_text(report.ratio(times.torch, times.compiled)),
    }
  end
end

for _, entrant in ipairs(entrants) do
  entrant[1]:close()
end
