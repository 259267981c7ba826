# make reference   rewrites help, docs/reference, lua/wick/types and the list of promised names
#
# It runs every example, in a folder of its own. spec/reference fails if its files are out of date.

.PHONY: reference

reference: $(BUILD)/lib/wick/core.so
	@mkdir -p $(BUILD)/reference
	@cd $(BUILD)/reference && LUA_PATH_5_4='$(CURDIR)/lua/?.lua;$(CURDIR)/lua/?/init.lua;;' \
	  LUA_CPATH_5_4='$(abspath $(BUILD))/lib/?.so;;' \
	  NO_COLOR=1 $(LUA) '$(CURDIR)/scripts/reference/main.lua' write '$(CURDIR)'
