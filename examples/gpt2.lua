-- Continues a text with the published weights of GPT-2 or DistilGPT2. docs/examples.md says how to
-- download them. The model and its tokenizer are in the folder gpt2, beside this file.
--
--   wick examples/gpt2.lua folder [prompt] [--tokens 50] [--temperature T] [--top-k K] [--seed S]

package.path = (arg[0]:match "^(.*)/" or ".") .. "/?.lua;" .. package.path
local Model = require "gpt2.model"
local Tokenizer = require "gpt2.tokenizer"
local wick = require "wick"

local USAGE = [[
usage: wick examples/gpt2.lua folder [prompt] [options]
  folder           holds model.safetensors, vocab.json and merges.txt
  --tokens N       the most tokens to add (50)
  --temperature T  draws each token at random; at 0 takes the likeliest (0, or 1 with --top-k)
  --top-k K        draws among the K likeliest tokens alone
  --seed S         gives the same draws on each run]]

---@param condition any
---@param problem string
local function check(condition, problem)
  if not condition then
    io.stderr:write(problem, "\n", USAGE, "\n")
    os.exit(1)
  end
end

local LEAST = { tokens = 0, temperature = 0, ["top-k"] = 1, seed = 0 }
local words, options = {}, {}
while #arg > 0 do
  local word = table.remove(arg, 1)
  local name = word:match "^%-%-(%a[%w_=.-]*)$"
  if name then
    check(LEAST[name], "there is no option " .. word)
    local value, is_whole = tonumber(table.remove(arg, 1) or ""), name ~= "temperature"
    options[name] = is_whole and math.tointeger(value) or not is_whole and value
    local wanted = ("%s of at least %d"):format(
      is_whole and "an integer" or "a number",
      LEAST[name]
    )
    check(options[name] and options[name] >= LEAST[name], word .. " needs " .. wanted)
  else
    table.insert(words, word)
  end
end
check(#words >= 1, "name the folder of a model")
check(#words <= 2, "put a prompt of several words in quotes")
local folder, prompt = words[1], words[2] or ""
local temperature = options.temperature or options["top-k"] and 1 or 0

---@param logits wick.Tensor
---@return integer id
local function choose(logits)
  if temperature == 0 then
    return logits:argmax():item()
  end
  local best, ids = logits:topk(math.min(options["top-k"] or #logits, #logits))
  local weights = ((best - best[1]):double() / temperature):exp()
  return ids:get(weights:multinomial(1):item())
end

local tokenizer, model = Tokenizer.load(folder), Model.load(folder)
assert(#tokenizer.tokens == #model.tokens, "vocab.json is not of the size of the model's embedding")
local ids = prompt == "" and { tokenizer.end_of_text } or tokenizer:encode(prompt)
if #ids > #model.positions then
  io.stderr:write(
    ("reading the last %d of the prompt's %d tokens\n"):format(#model.positions, #ids)
  )
end

wick.manual_seed(options.seed or math.random(1 << 53))
io.stdout:setvbuf "no"
io.write(prompt)
for id in model:generate(ids, options.tokens or 50, choose) do
  if id == tokenizer.end_of_text then
    break
  end
  io.write(tokenizer:decode(id))
end
print()
