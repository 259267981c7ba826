-- Measures the greedy tokens per second of examples/gpt2.lua, in turns with transformers in float32,
-- and checks that the two agree. The time includes reading the prompt, but not loading the model.
--
--   wick bench/gpt2.lua FOLDER [--peers ENVIRONMENT]

local here = arg[0]:match "^(.*)/" or "."
package.path = here .. "/../examples/?.lua;" .. package.path
local Model = require "gpt2.model"
local Tokenizer = require "gpt2.tokenizer"
local wick = require "wick"

local folder = assert(arg[1], "usage: wick bench/gpt2.lua FOLDER [--peers ENVIRONMENT]")
local peers = arg[2] == "--peers" and assert(arg[3], "--peers needs a folder")

local PROMPT =
  "The lighthouse keeper climbed the stairs at dusk, as he had done for forty years, and"
local COUNT, THREADS, ROUNDS, TOLERANCE = 64, 2, 5, 1e-3

wick.set_num_threads(THREADS)
local model, prompt = Model.load(folder), Tokenizer.load(folder):encode(PROMPT)

--- Gives the prompt with its continuation.
---@param count integer
---@param watch? fun(logits: wick.Tensor)
---@return integer[] ids
local function generate(count, watch)
  local ids = { table.unpack(prompt) }
  local function choose(logits)
    if watch then
      watch(logits)
    end
    return logits:argmax():item()
  end
  for id in model:generate(prompt, count, choose) do
    table.insert(ids, id)
  end
  return ids
end

--- The faster of two runs, as each of the peer's figures is.
---@return number seconds
local function time_wick()
  local least = math.huge
  for _ = 1, 2 do
    generate(4)
    local started = wick.clock()
    generate(COUNT)
    least = math.min(least, wick.clock() - started)
  end
  return least
end

---@return table<string, wick.Tensor> results
local function run_peer()
  local stem = os.tmpname()
  local path = stem .. ".safetensors"
  local words = { peers .. "/bin/python", here .. "/gpt2.py", folder, PROMPT, COUNT, THREADS, path }
  for i, word in ipairs(words) do
    words[i] = "'" .. tostring(word):gsub("'", [['\'']]) .. "'"
  end
  os.remove(stem)
  assert(os.execute(table.concat(words, " ")), "bench/gpt2.py failed")
  local results = wick.load(path)
  os.remove(path)
  return results
end

--- Compares the logits of one pass over the whole text, and those of each step with the cache.
---@param peer table<string, wick.Tensor>
local function check_agreement(peer)
  local steps = {}
  local ids = generate(COUNT, function(logits)
    table.insert(steps, logits)
  end)
  assert(wick.tensor(ids, { dtype = "int64" }):equal(peer.ids + 1), "the tokens differ")
  local whole = model:logits(model:read(ids, model:new_cache(#ids)))
  local stepwise = wick.stack(steps) - peer.logits:narrow(1, #prompt, COUNT)
  local worst = wick.cat({ whole - peer.logits, stepwise }):abs():max():item()
  print(("the tokens are the same, and the logits differ by at most %.1e"):format(worst))
  assert(worst <= TOLERANCE, "the logits differ")
end

local rows = {}
for round = 1, ROUNDS do
  rows[round] = { time_wick() }
  if peers then
    local peer = run_peer()
    rows[round][2], rows[round][3] = peer.by_generate:item(), peer.by_loop:item()
    if round == ROUNDS then
      check_agreement(peer)
    end
  end
end

local rates = COUNT / wick.tensor(rows).T
local heading = "%d tokens after a prompt of %d, on %d threads; medians of %d rounds"
print(heading:format(COUNT, #prompt, THREADS, ROUNDS))
print(("wick: %.1f tokens/s"):format(rates[1]:median():item()))
for i, way in ipairs(peers and { "generate", "a bare loop" } or {}) do
  local rate, ratio = rates[i + 1]:median():item(), (rates[1] / rates[i + 1]):median():item()
  print(("transformers, by %s: %.1f tokens/s; wick is %.2f times as fast"):format(way, rate, ratio))
end
