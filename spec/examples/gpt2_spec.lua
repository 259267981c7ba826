local files = require "spec.support.files"
local json = require "dkjson"
local support = require "spec.support"
local wick = require "wick"

local search_path = package.path
package.path = "examples/?.lua;" .. search_path
local Model, Tokenizer = require "gpt2.model", require "gpt2.tokenizer"
package.path = search_path

local WIDTH, POSITIONS = 128, 16
local MERGES = { "Ġ t", "h e", "Ġt he", "a a", "Ã ©", "e r" }
local TOKENS = 256 + #MERGES + 1

--- The bytes in their own order, then the merges, then the end of text.
local function vocabulary()
  local ids, hidden = { ["<|endoftext|>"] = TOKENS - 1 }, 0
  for byte = 0, 255 do
    local is_visible = byte > 32 and byte < 127 or byte > 160 and byte ~= 173
    ids[utf8.char(is_visible and byte or 256 + hidden)] = byte
    hidden = hidden + (is_visible and 0 or 1)
  end
  for i, pair in ipairs(MERGES) do
    ids[pair:gsub(" ", "")] = 255 + i
  end
  return ids
end

--- Two blocks of two heads. The weights come from a formula, and so are the same everywhere.
local function weights()
  local tensors, phase = {}, 0
  local function add(name, ...)
    local shape = wick.zeros(...)
    local steps = wick.range(1, shape:numel(), 1, { dtype = "float64" })
    phase = phase + 1
    tensors[name] = ((steps * steps * 0.37 + phase):sin() * 0.3):float():reshape(...)
  end
  local function add_layer(name, ...)
    add(name .. ".weight", ...)
    add(name .. ".bias", (select(-1, ...)))
    tensors[name .. ".bias"]:mul_(0.1) -- or the biases alone would pick the likeliest token
  end
  add("wte.weight", TOKENS, WIDTH)
  add("wpe.weight", POSITIONS, WIDTH)
  for _, block in ipairs { "h.0.", "h.1." } do
    add_layer(block .. "ln_1", WIDTH)
    add_layer(block .. "attn.c_attn", WIDTH, 3 * WIDTH)
    add_layer(block .. "attn.c_proj", WIDTH, WIDTH)
    add_layer(block .. "ln_2", WIDTH)
    add_layer(block .. "mlp.c_fc", WIDTH, 4 * WIDTH)
    add_layer(block .. "mlp.c_proj", 4 * WIDTH, WIDTH)
    tensors[block .. "attn.bias"] = wick.ones(1, 1, POSITIONS, POSITIONS):tril()
  end
  add_layer("ln_f", WIDTH)
  return tensors
end

local function greedy(logits)
  return logits:argmax():item()
end

describe("the GPT-2 example", function()
  local folder, tensors

  local function save(checkpoint)
    wick.save(folder.path .. "/model.safetensors", checkpoint)
  end

  local function logits_of(ids)
    local model = Model.load(folder.path)
    return model:logits(model:read(ids, model:new_cache(#ids)))
  end

  local function run(arguments)
    return support.run_example(("gpt2.lua %s %s"):format(folder.path, arguments))
  end

  setup(function()
    tensors = weights()
  end)

  before_each(function()
    folder = files.folder()
    folder:write("vocab.json", json.encode(vocabulary()))
    folder:write("merges.txt", "#version: 0.2\n" .. table.concat(MERGES, "\n") .. "\n")
    save(tensors)
  end)

  after_each(function()
    folder:remove()
  end)

  it("cuts text into words as GPT-2 does", function()
    for _, words in ipairs {
      "I|'m| sure| they|'ve|,| we|'ll|;| I|'|LL| '|tis",
      "a|  | b|\n|\n|c| \n| d|\t|e|  \n",
      "3|.|14| x|2½| ٣٤|!?",
      "naïve| café|'s| e|\u{301}| 日本語|、|中文|。",
      "“|Hi|”—|it|’|s| 👍🏽|ok",
      "a|\u{3000}|\u{3000}|b| |\u{A0}|c",
    } do
      assert.equal(words, table.concat(Tokenizer.split((words:gsub("|", ""))), "|"))
    end
  end)

  it("merges bytes in the order of the file, and decodes them again", function()
    local tokenizer, text = Tokenizer.load(folder.path), "aaa ther<|endoftext|>é\0\n"
    local ids, pieces = tokenizer:encode(text), {}
    assert.same({ 260, 98, 259, 115, TOKENS, 261, 1, 11 }, ids)
    for i, id in ipairs(ids) do
      pieces[i] = tokenizer:decode(id)
    end
    assert.equal(text, table.concat(pieces))
  end)

  -- The expected values are those of transformers 5.17.0 on this checkpoint.
  it("gives the logits of transformers, with either naming and with config.json", function()
    local ids, corner = { 73, 106, 259, 34 }, { { 3, 4 }, { 1, 3 } }
    local expected = { { 0.032761, -0.391556, 0.198808 }, { -0.088453, -0.246828, 0.47037 } }
    support.assert_close(expected, logits_of(ids)[corner], 1e-4)
    save { transformer = tensors }
    support.assert_close(expected, logits_of(ids)[corner], 1e-4)
    folder:write("config.json", '{ "n_head": 4, "layer_norm_epsilon": 0.01 }')
    expected = { { -0.034436, -0.507238, 0.212137 }, { -0.094473, -0.235277, 0.519599 } }
    support.assert_close(expected, logits_of(ids)[corner], 1e-4)
  end)

  it("computes with its cache what it would without, also past the last position", function()
    local ids, first = { 73, 106, 259 }, 1
    local function choose(logits)
      if #ids - first == POSITIONS then
        first = #ids - POSITIONS // 2 + 1
      end
      support.assert_close(logits_of({ table.unpack(ids, first) })[-1], logits, 1e-4)
      return #ids * 7
    end
    for id in Model.load(folder.path):generate(ids, 26, choose) do
      table.insert(ids, id)
    end
    assert.same({ 29, 19 }, { #ids, first })
  end)

  it("reads the end of a prompt that is too long", function()
    local long = wick.range(1, POSITIONS + 5):long():totable()
    local next_id = Model.load(folder.path):generate(long, 1, greedy)
    assert.equal(greedy(logits_of({ table.unpack(long, 6) })[-1]), next_id())
    assert.matches("last 16 of the prompt's 20 tokens", run(("x"):rep(20) .. " --tokens 1"))
  end)

  it("prints the greedy text of transformers, from any working directory", function()
    local expected = "Hi the!hhhhh\xA7``\n"
    assert.equal(expected, run "'Hi the!' --tokens 8")
    assert.equal(expected, run "--top-k 1 'Hi the!' --tokens 8")
    local command = "wick=$(realpath %s) && cd examples && $wick gpt2.lua %s 'Hi the!' --tokens 8"
    assert.equal(expected, (support.run(command:format(support.host, folder.path))))
  end)

  it("draws the same text for the same seed", function()
    local text = run "Hi --temperature 2 --seed 1"
    assert.equal(text, run "Hi --temperature 2 --seed 1")
    assert.not_equal(text, run "Hi --temperature 2 --seed 2")
  end)

  it("stops at the end of text", function()
    local biased = weights()
    biased["ln_f.bias"] = biased["wte.weight"][TOKENS] * 100
    save(biased)
    assert.equal("Hi\n", run "Hi")
  end)

  it("says what is wrong with its input", function()
    local function assert_stops(arguments, reason)
      local command = ("%s examples/gpt2.lua %s %s"):format(support.host, folder.path, arguments)
      local output, status = support.run(command)
      assert.matches(reason, output, 1, true)
      assert.equal(1, status)
    end
    assert_stops("two words", "in quotes")
    assert_stops("--top_k 2", "no option --top_k")
    assert_stops("--tokens 1.5", "--tokens needs an integer")
    assert_stops("--temperature", "--temperature needs a number")
    assert_stops("'\xFF'", "not UTF-8")
    save { weight = wick.ones(1) }
    assert_stops("", "is not GPT-2: it has no wte.weight")
    folder:write("merges.txt", "h e\n")
    assert_stops("", "merges.txt has 1 merges for 263 tokens")
    folder:write("merges.txt", "Not found\n")
    assert_stops("", "merges.txt does not fit vocab.json")
    folder:write("vocab.json", '{ "a": ')
    assert_stops("", "vocab.json holds no JSON object")
    os.remove(folder.path .. "/vocab.json")
    assert_stops("", "vocab.json: No such file")
  end)
end)
