std = "lua54"
max_line_length = 100
max_comment_line_length = 120
include_files = { "**/*.lua", "*.rockspec", ".busted", ".luacheckrc" }
exclude_files = { "build/" }

-- A variable that is only there to be closed is called _, and luacheck sees no use of an _ENV.
ignore = { "21./_", "211/_ENV" }

files["spec/"] = { std = "+busted" }
