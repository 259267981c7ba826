# make coverage runs the specs on an instrumented build, and fails unless they reach 90% of the
# lines of src/ and of lua/. It lists the other lines in $(COVERAGE)/missed.txt.

COVERAGE := $(BUILD)/coverage
GCOV ?= gcov

.PHONY: coverage

# The linker puts the counter of Lua's lines into the executable and the libraries.
COVERAGE_BUILD = BUILD=$(COVERAGE) CFLAGS='-O1 --coverage' \
  LDFLAGS='$(COVERAGE)/lines.o -Wl,--wrap=lua_sethook,--wrap=luaL_openlibs,--wrap=luaL_checkversion_ \
  -Wl,--exclude-libs,libgcov.a'

coverage: $(COVERAGE)/lines.o
	@$(MAKE) $(COVERAGE_BUILD) all
	@find $(COVERAGE) -name '*.gcda' -delete && rm -f $(COVERAGE)/lines.txt
	@$(MAKE) $(COVERAGE_BUILD) test
	@$(LUA) spec/coverage/report.lua $(COVERAGE) $(GCOV) 90

$(COVERAGE)/lines.o: spec/coverage/lines.c | libraries
	@mkdir -p $(@D)
	@echo cc $<
	@$(COMPILE) -DLINES_FILE='"$(abspath $(COVERAGE))/lines.txt"' -c $< -o $@
