--- What the library and the prompt tell each other about printing.

---@class wick.internal.echo
---@field printed? any A result that its function has shown, and the prompt need not.
---@field width? integer The terminal's, at the prompt.
return setmetatable({}, { __mode = "v" })
