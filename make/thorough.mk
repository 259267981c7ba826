# Checks that are too heavy for CI. docs/reliability.md has their results.
#
# make ulps        measures each vector function's worst error, on each instruction set
# make test-large  runs tensors past 2^31 and 2^32 elements, in 10 GiB of memory and 5 GiB of disk
# make test-long   trains for a million steps, and watches resident memory

.PHONY: ulps test-large test-long

# `ULPS='32 24 exp tanh'` tries two functions on every float32, and on 2^24 of float64.
ULPS ?= 24 20

ulps: $(BUILD)/bench/ulps
	$(foreach isa,$(ISAS),WICK_ISA=$(isa) $< $(ULPS) &&) true

$(BUILD)/bench/ulps: bench/ulps.c $(OBJECTS)
	@mkdir -p $(@D)
	@echo cc $<
	@$(COMPILE) $(LDFLAGS) $< $(OBJECTS) $(LUA_LIBS) $(LIBS) -o $@

test-large test-long: test-%: all
	@$(MAKE) test SPECS=spec/thorough/$*.lua
