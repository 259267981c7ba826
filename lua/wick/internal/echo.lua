--- What the library and the prompt tell each other about printing.

---@class wick.internal.echo
---@field printed? table A result that its function has printed, and the prompt need not.
---@field width? integer The terminal's, at the prompt.
return setmetatable({}, { __mode = "v" })
