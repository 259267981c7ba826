std = "lua54"
max_line_length = 100
max_comment_line_length = 120
include_files = { "**/*.lua", "*.rockspec", ".busted", ".luacheckrc" }
exclude_files = { "build/" }

-- A variable that is only there to be closed is called _.
ignore = { "21./_" }

files["spec/"] = { std = "+busted" }
