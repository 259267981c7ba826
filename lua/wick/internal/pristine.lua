--- A copy of the standard library, as the `_ENV` of the executable's own modules, which thus outlive
--- whatever the user assigns. They call `string.f(s)`, since `s:f()` goes through the user's table.

local pristine = {}
for name, value in pairs(_G) do
  pristine[name] = value
end
for _, name in ipairs { "debug", "io", "math", "os", "string", "table", "utf8" } do
  pristine[name] = {}
  for key, value in pairs(_G[name]) do
    pristine[name][key] = value
  end
end

---@type any
return pristine
