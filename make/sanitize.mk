# make sanitize   runs the specs and the conformance cases under ASan, UBSan and LeakSanitizer
# make tsan       runs the specs that use threads under ThreadSanitizer
#
# SPECS picks other specs. CONFORMANCE names the folder of the cases, and if empty leaves them out.

.PHONY: sanitize tsan sanitized-test

# The specs' own host, which can do what stock Lua cannot: see spec/reliability/host/host.h.
SPEC_HOST := $(BUILD)/bin/spec-host
SPEC_HOST_SOURCES := $(wildcard spec/reliability/host/*.c)

test: $(SPEC_HOST)

$(SPEC_HOST): $(SPEC_HOST_SOURCES) spec/reliability/host/host.h src/core/allocator.h Makefile \
  $(filter clean,$(FIRST)) | libraries
	@mkdir -p $(@D)
	@echo link $@
	@$(CC) $(C_FLAGS) -fvisibility=default $(INCLUDES) $(CPPFLAGS) $(CFLAGS) $(LDFLAGS) \
	  $(SPEC_HOST_SOURCES) $(LUA_LIBS) -lm -o $@

CONFORMANCE ?= $(wildcard ../shared/conformance)

# Neither the engine nor the executable keeps freed blocks, which would hide their misuse.
# Kernels that are optimized further take several times as long to compile.
sanitized = $(MAKE) sanitized-test BUILD=$(BUILD)/$@ CPPFLAGS=-DWICK_CACHE_CEILING=0 \
  KERNEL_FLAGS=-ffp-contract=fast \
  CFLAGS='-O1 -g1 -fno-omit-frame-pointer -fno-sanitize-recover=all -fsanitize=$(1)'

sanitize: | $(FIRST)
	+@$(call sanitized,address -fsanitize=undefined -fsanitize=float-cast-overflow)

THREADED_SPECS := spec/reliability/threads_spec.lua spec/backend spec/linalg/panels_spec.lua

tsan: | $(FIRST)
	+@$(call sanitized,thread) SPECS='$(or $(SPECS),$(THREADED_SPECS))' CONFORMANCE= \
	  UNFIT=unsanitized,forks

# A sanitizer must be the first library of a process, so the specs' host stands in for stock Lua.
# The specs tagged #unsanitized limit or measure the process's memory, which a sanitizer swells.
UNFIT := unsanitized
sanitized-test: export STOCK_LUA := $(SPEC_HOST)
sanitized-test: export ASAN_OPTIONS := allocator_may_return_null=1
sanitized-test: export UBSAN_OPTIONS := print_stacktrace=1
sanitized-test: export TSAN_OPTIONS := allocator_may_return_null=1 halt_on_error=1
sanitized-test: all $(SPEC_HOST)
	$(SPEC_HOST) $(BUSTED) --cpath='$(BUILD)/lib/?.so' --exclude-tags=$(UNFIT) $(SPECS)
ifneq ($(CONFORMANCE),)
	for flags in '' '--float32 --strided' --compile '--backend reference'; do \
	  $(BUILD)/bin/wick $(CONFORMANCE)/run.lua $$flags $(CONFORMANCE)/cases/*.lua || exit; \
	done
endif
