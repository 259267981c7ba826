# make fuzz           runs each libFuzzer target in fuzz/ for FUZZ_SECONDS of processor time
# make fuzz-coverage  reports the lines that the inputs which it has kept reach
#
# FUZZ_TARGETS picks some. Both need clang and its runtime libraries, and the second needs llvm.

FUZZ_CC ?= clang
FUZZ_SECONDS ?= 600
FUZZ_TARGETS ?= einops einsum npy npz safetensors idx csv
FUZZ_BUILD ?= $(BUILD)/fuzz

# The parsers guide the fuzzer, and may not rely on integers that wrap. The code that they call is
# only checked, and the backends are those of the ordinary build.
FUZZ_CHECKS := -fsanitize=address,undefined -fno-sanitize-recover=all
FUZZ_SOURCES := $(filter src/core/% src/ops/% src/io/% src/einops/%,$(SOURCES))
FUZZ_OBJECTS := $(patsubst %.c,$(FUZZ_BUILD)/obj/%.o,$(FUZZ_SOURCES) fuzz/harness.c fuzz/case.c)
FUZZ_PLAIN_OBJECTS := $(filter $(BUILD)/obj/backend/% $(BUILD)/obj/kernels/% \
  $(BUILD)/obj/autodiff/% $(BUILD)/obj/api/engine.o,$(OBJECTS))

$(FUZZ_BUILD)/obj/src/io/%.o $(FUZZ_BUILD)/obj/src/einops/%.o: \
  PARSER_FLAGS := -fsanitize=fuzzer-no-link -fno-wrapv $(FUZZ_PROFILE)

$(FUZZ_BUILD)/obj/%.o: %.c make/fuzz.mk | libraries
	@mkdir -p $(@D)
	@echo cc $< '(fuzz)'
	@$(FUZZ_CC) $(C_FLAGS) $(INCLUDES) -O1 -gline-tables-only -MMD -MP $(FUZZ_CHECKS) \
	  $(PARSER_FLAGS) -DWICK_CACHE_CEILING=0 -DWICK_PIECE_SIZE=1024 -c $< -o $@

FUZZERS = $(FUZZ_TARGETS:%=$(FUZZ_BUILD)/bin/%)

$(FUZZERS): $(FUZZ_BUILD)/bin/%: $(FUZZ_BUILD)/obj/fuzz/%.o $(FUZZ_OBJECTS) $(FUZZ_PLAIN_OBJECTS)
	@mkdir -p $(@D)
	@echo link $@
	@$(FUZZ_CC) -fsanitize=fuzzer $(FUZZ_CHECKS) $(FUZZ_PROFILE) $^ $(LIBS) -o $@

.PHONY: fuzz fuzzers fuzz-coverage

fuzzers: $(FUZZERS)

fuzz: fuzzers $(BUILD)/bin/wick
	$(BUILD)/bin/wick fuzz/seeds.lua $(FUZZ_BUILD)/corpus
	@sh fuzz/run.sh $(FUZZ_BUILD) $(FUZZ_SECONDS) $(FUZZ_TARGETS)

fuzz-coverage:
	+@$(MAKE) fuzzers FUZZ_BUILD=$(FUZZ_BUILD)/coverage FUZZ_CHECKS= \
	  FUZZ_PROFILE='-fprofile-instr-generate -fcoverage-mapping'
	@sh fuzz/coverage.sh $(FUZZ_BUILD) $(FUZZ_TARGETS)

-include $(FUZZ_OBJECTS:.o=.d) $(FUZZ_TARGETS:%=$(FUZZ_BUILD)/obj/fuzz/%.d)
