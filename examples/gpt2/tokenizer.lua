-- GPT-2's tokenizer, a byte-pair encoding. Text is cut into words, and each word into its bytes.
-- Neighbours are then merged, in the order of merges.txt, into tokens that vocab.json numbers.

local files = require "gpt2.files"

local END_OF_TEXT = "<|endoftext|>"

-- The files spell each byte as a visible character: as itself, or else as the next one from 256.
local spelling_of, byte_of, spare = {}, {}, 256
for byte = 0, 255 do
  local code = byte
  if byte <= 32 or byte >= 127 and byte <= 160 or byte == 173 then
    code, spare = spare, spare + 1
  end
  spelling_of[byte], byte_of[utf8.char(code)] = utf8.char(code), string.char(byte)
end

-- A word is the first of these that matches.
local WORDS = { "^'[stmd]", "^'[rv]e", "^'ll", "^ ?%a+", "^ ?%d+", "^ ?[^%s%w]+", "^%s+" }

-- Lua's patterns know only ASCII. Any other character passes for a letter, unless one of these
-- ranges makes it white space, a number or a sign. Left out, as seldom changing a token, are rare
-- signs and the digits and vowel marks of most scripts.
local NOT_LETTERS = {
  { "\t", "85 A0 1680 2000-200A 2028-2029 202F 205F 3000" },
  { "0", "B2-B3 B9 BC-BE 660-669 6F0-6F9 2070-2089 2150-2189 2460-249B 3007 FF10-FF19" },
  { "#", "80-A9 AB-B4 B6-B8 BB BF D7 F7 2C2-2C5 2D2-2DF 300-36F" }, -- Latin signs and accents
  { "#", "591-5C7 5F3-5F4 600-61F 64B-66D 6D4" }, -- Hebrew and Arabic
  { "#", "2000-2BFF 3001-3004 3008-3020 3099-309C 30A0 30FB" }, -- punctuation and symbols
  { "#", "E000-F8FF FE00-FE6F FEFF-FF20 FF3B-FF40 FF5B-FF65 FFE0-FFFF" }, -- mostly wide forms
  { "#", "1F000-1FAFF" }, -- emoji
}

--- ASCII of the same class as a character, and of as many bytes.
---@param character string
---@return string
local function stand_in(character)
  local code = utf8.codepoint(character)
  for _, class in ipairs(NOT_LETTERS) do
    for first, last in class[2]:gmatch "(%x+)%-?(%x*)" do
      if code >= tonumber(first, 16) and code <= tonumber(last ~= "" and last or first, 16) then
        return class[1]:rep(#character)
      end
    end
  end
  return ("x"):rep(#character)
end

---@param text string
---@return string[]
local function split(text)
  local ascii = text:gsub("[\xC2-\xF4][\x80-\xBF]*", stand_in)
  local words, first = {}, 1
  while first <= #text do
    local last
    for _, pattern in ipairs(WORDS) do
      last = last or select(2, ascii:find(pattern, first))
    end
    -- A run of white space leaves its last character to what follows.
    local final = utf8.offset(text, 0, last)
    if final > first and ascii:find("^%s%S", last) then
      last = final - 1
    end
    table.insert(words, text:sub(first, last))
    first = last + 1
  end
  return words
end

---@param word string
---@param ranks table<string, integer> The line of merges.txt for each pair, such as "t h".
---@return string[] tokens
local function merge(word, ranks)
  local tokens = {}
  for i = 1, #word do
    tokens[i] = spelling_of[word:byte(i)]
  end
  while true do
    local best, left, right = math.huge, nil, nil
    for i = 1, #tokens - 1 do
      local rank = ranks[tokens[i] .. " " .. tokens[i + 1]]
      if rank and rank < best then
        best, left, right = rank, tokens[i], tokens[i + 1]
      end
    end
    if not left then
      return tokens
    end
    local merged = {}
    for _, token in ipairs(tokens) do
      if token == right and merged[#merged] == left then
        merged[#merged] = left .. right
      else
        table.insert(merged, token)
      end
    end
    tokens = merged
  end
end

---@class gpt2.Tokenizer
---@field ids table<string, integer> They count from 1, so each is one more than in vocab.json.
---@field tokens string[]
---@field ranks table<string, integer>
---@field end_of_text integer
local Tokenizer = { split = split }
Tokenizer.__index = Tokenizer

---@param folder string Holds vocab.json and merges.txt.
---@return gpt2.Tokenizer
function Tokenizer.load(folder)
  local ids, tokens, ranks = {}, {}, {}
  for token, id in pairs(files.read_json(folder .. "/vocab.json")) do
    if math.type(id) == "integer" then
      ids[token], tokens[id + 1] = id + 1, token
    end
  end
  if not ids[END_OF_TEXT] then
    error(("%s/vocab.json is not GPT-2's: it has no %s"):format(folder, END_OF_TEXT), 0)
  end
  local rank = 0
  for line in files.read(folder .. "/merges.txt"):gsub("^#version[^\n]*", ""):gmatch "[^\r\n]+" do
    local left, right = line:match "^([^ ]+) ([^ ]+)$"
    if not (left and ids[left .. right]) then
      error(("%s/merges.txt does not fit vocab.json at %q"):format(folder, line:sub(1, 60)), 0)
    end
    ranks[line], rank = rank, rank + 1
  end
  -- All tokens but the bytes and the end of text come from a merge.
  if rank ~= #tokens - 257 then
    error(("%s/merges.txt has %d merges for %d tokens"):format(folder, rank, #tokens), 0)
  end
  local fields = { ids = ids, tokens = tokens, ranks = ranks, end_of_text = ids[END_OF_TEXT] }
  return setmetatable(fields, Tokenizer)
end

---@param text string
---@return integer[] ids
function Tokenizer:encode(text)
  assert(utf8.len(text), "the text is not UTF-8")
  local ids = {}
  for part in (text .. END_OF_TEXT):gmatch("(.-)" .. END_OF_TEXT) do
    for _, word in ipairs(split(part)) do
      for _, token in ipairs(merge(word, self.ranks)) do
        table.insert(ids, self.ids[token])
      end
    end
    table.insert(ids, self.end_of_text)
  end
  table.remove(ids) -- the end of text that was added above
  return ids
end

--- A token's bytes, which may be only a part of a character.
---@param id integer
---@return string
function Tokenizer:decode(id)
  return (self.tokens[id]:gsub(utf8.charpattern, byte_of))
end

return Tokenizer
