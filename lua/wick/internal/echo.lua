--- A result that its function has printed, which the prompt need not print again.

---@type { printed?: table }
return setmetatable({}, { __mode = "v" })
