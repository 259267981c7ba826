--- Reads the command line: options with a value each, and the names of workloads.
---@param defaults table<string, string|integer|false> Every option, without its dashes.
---@return table<string, any> options
---@return string[]? names
return function(defaults)
  local words, names = { table.unpack(arg) }, {}
  local options = setmetatable({}, { __index = defaults })
  while words[1] do
    local word = table.remove(words, 1)
    local option = word:match "^%-%-(.*)"
    if option then
      assert(defaults[option] ~= nil, "there is no option " .. word)
      options[option] = assert(table.remove(words, 1), word .. " needs a value")
    else
      names[#names + 1] = word
    end
  end
  options.rounds = math.tointeger(tonumber(options.rounds))
  assert(options.rounds and options.rounds > 0, "--rounds needs a positive integer")
  return options, names[1] and names
end
