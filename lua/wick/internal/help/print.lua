--- The public face of help.
local check = require "wick.internal.check"
local help = require "wick.internal.help"
local terminal_width = require("wick.core").private.terminal_width

---@help wick.help
--- Prints the signature, a summary and an example of `subject`: a function, a class, a submodule or
--- an object, or its name as text. A near miss gives suggestions, and no subject an overview.
--- > wick.help(wick.matmul)
--- > wick.help "nn.Linear"
---@varies
---@param subject? any
return function(subject)
  local text = help(subject, terminal_width(io.stdout))
  print(text or ("wick has no help for %s."):format(check.describe(subject)))
end
