# make sanitize         runs the specs and the conformance cases under ASan, UBSan and LeakSanitizer
# make sanitize-quick   runs some of those specs, with one instruction set
# make tsan             runs the specs that use threads under ThreadSanitizer
#
# SPECS picks other specs. CONFORMANCE names the folder of the cases, and if empty leaves them out.

.PHONY: sanitize sanitize-quick tsan sanitized-test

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

# Neither the engine nor the executable keeps freed blocks, which would hide their misuse. A kernel
# whose loops are unrolled would take minutes to compile.
SANITIZED = $(MAKE) sanitized-test BUILD=$(BUILD)/$@ CPPFLAGS=-DWICK_CACHE_CEILING=0 \
  KERNEL_FLAGS= LOOP_FLAGS= \
  CFLAGS='-Og -g1 -fno-omit-frame-pointer -fno-sanitize-recover=all -fsanitize=$(SANITIZERS)'

# The baseline kernels stand in for those of the other instruction sets.
ONE_ISA := ISAS=baseline LDLIBS='$(foreach isa,avx2 avx512,$(foreach lane,bool i64 f32 f64,\
  -Wl,--defsym=lane_$(isa)_$(lane)=lane_baseline_$(lane)))'

QUICK_SPECS := spec/reliability/memory_spec.lua spec/reliability/corners_spec.lua spec/hooks \
  spec/embedding spec/io spec/einops spec/transforms
THREADED_SPECS := spec/reliability/threads_spec.lua

sanitize sanitize-quick: SANITIZERS := address,undefined,float-cast-overflow
tsan: SANITIZERS := thread

# Without a zone, glibc reloads it for each date, under a lock that the sanitizer cannot see.
tsan: export TZ := UTC

sanitize: | $(FIRST)
	+@$(SANITIZED)

sanitize-quick: | $(FIRST)
	+@$(SANITIZED) $(ONE_ISA) SPECS='$(or $(SPECS),$(QUICK_SPECS))' CONFORMANCE=

tsan: | $(FIRST)
	+@$(SANITIZED) $(ONE_ISA) SPECS='$(or $(SPECS),$(THREADED_SPECS))' CONFORMANCE= \
	  UNFIT=unsanitized,forks

# A sanitizer must be the first library of a process, so the specs' host stands in for stock Lua.
# The specs tagged #unsanitized need stock Lua itself, or limit or measure the process's memory.
UNFIT := unsanitized
sanitized-test: export STOCK_LUA := $(SPEC_HOST)
# LeakSanitizer cannot follow the threads of OpenCL's drivers, so none is loaded.
sanitized-test: export OCL_ICD_VENDORS := /dev/null
sanitized-test: export ASAN_OPTIONS := allocator_may_return_null=1
sanitized-test: export LSAN_OPTIONS := print_suppressions=0
sanitized-test: export UBSAN_OPTIONS := print_stacktrace=1
sanitized-test: export TSAN_OPTIONS := allocator_may_return_null=1 halt_on_error=1
sanitized-test: all embedders $(SPEC_HOST)
	$(SPEC_HOST) $(BUSTED) --cpath='$(BUILD)/lib/?.so' --exclude-tags=$(UNFIT) $(SPECS)
ifneq ($(CONFORMANCE),)
	for flags in '' '--float32 --strided' --compile '--backend reference'; do \
	  $(BUILD)/bin/wick $(CONFORMANCE)/run.lua $$flags $(CONFORMANCE)/cases/*.lua || exit; \
	done
endif
