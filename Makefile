# make deps    installs the system packages
# make         builds the executable, the Lua module and libwick, in build/
# make install puts them under PREFIX
# make demo    trains on Fashion-MNIST
# make test    runs the specs
# make lint    runs the formatters' checks, the linters and the type checker
# make bench   times the workloads beside PyTorch and JAX
#
# Goals combine, as in `make deps demo`. The files in make/ have further ones.

BUILD ?= build
CFLAGS ?= -O2 -g
LUA ?= lua5.4
PKG_CONFIG ?= pkg-config
export BUILD

ifeq ($(MAKELEVEL)$(filter -j%,$(MAKEFLAGS)),0)
MAKEFLAGS += -j$(shell getconf _NPROCESSORS_ONLN)
endif
MAKEFLAGS += --no-builtin-rules --no-print-directory

.PHONY: all deps demo test test-arm64 lint format bench clean libraries
.DELETE_ON_ERROR:

all: $(BUILD)/bin/wick $(BUILD)/lib/wick/core.so $(BUILD)/lib/pkgconfig/wick.pc

deps:
	@sh scripts/deps.sh

clean:
	rm -rf $(BUILD)/obj $(BUILD)/bin $(BUILD)/lib $(BUILD)/include $(BUILD)/embedding

# Whatever order the goals are given in, and under -j, these two come before any building.
FIRST := $(filter deps clean,$(MAKECMDGOALS))

demo: all
	$(BUILD)/bin/wick examples/fashion_mnist.lua

BUSTED = $(shell command -v busted)

test: all
	$(LUA) $(or $(BUSTED),$(error busted is missing: run `make deps`)) \
	  --cpath='$(BUILD)/lib/?.so' $(SPECS)

test-arm64: | $(FIRST)
	+@sh scripts/test-arm64.sh $(SPECS)

lint format:
	@sh scripts/lint.sh $@ $(C_FLAGS) $(INCLUDES)

# WORKLOADS narrows the first script to some workloads, and GPT2 names the folder of a model.
BENCH_PEERS = --peers $(abspath $(BUILD)/peers)
bench: all $(BUILD)/bench/lapacke $(BUILD)/bench/products
	@sh scripts/conda.sh $(BUILD)/peers python=3.12 pytorch-cpu jax einops safetensors transformers
	$(BUILD)/bin/wick bench/run.lua $(BENCH_PEERS) --lapacke $(BUILD)/bench/lapacke $(WORKLOADS)
	$(BUILD)/bin/wick bench/figures.lua $(BENCH_PEERS) --floor $(BUILD)/bench
	$(BUILD)/bin/wick bench/files.lua $(BENCH_PEERS)
	$(if $(GPT2),$(BUILD)/bin/wick bench/gpt2.lua '$(GPT2)' $(BENCH_PEERS))
	$(BUILD)/bin/wick bench/footprint.lua
	$(BUILD)/bench/products

# Libraries. pkg-config is asked only once a recipe needs its answer, which is after `deps`.
# BLAS names the pkg-config packages of a CBLAS and a LAPACKE. For others, set it to nothing and
# give their flags in CPPFLAGS and LDLIBS.

LUA_PACKAGE ?= lua5.4
BLAS ?= lapacke openblas
PACKAGES := $(BLAS) sleef zlib jansson libzip
once = $(eval $(1) := $$(shell $(PKG_CONFIG) $(2)))$($(1))
PACKAGE_INCLUDES = $(call once,PACKAGE_INCLUDES,--cflags $(LUA_PACKAGE) $(PACKAGES) libedit)
INCLUDES = -Isrc $(patsubst -I%,-isystem %,$(PACKAGE_INCLUDES))
PACKAGE_LIBS = $(call once,PACKAGE_LIBS,--libs $(PACKAGES))
LIBS = $(LDLIBS) $(PACKAGE_LIBS) -lcsv -lm -pthread
LUA_LIBS = $(call once,LUA_LIBS,--libs $(LUA_PACKAGE))
HOST_LIBS = $(LUA_LIBS) $(call once,EDITOR_LIBS,--libs libedit)

libraries: | $(FIRST)
	@PKG_CONFIG='$(PKG_CONFIG)' PREPROCESS='$(CC) $(CPPFLAGS) -E' \
	  sh scripts/libraries.sh $(LUA_PACKAGE) $(PACKAGES) libedit

# Integer tensors wrap, hence -fwrapv. Only the kernels may fuse a multiplication and an addition.
# GCC 12 may address an array in a loop from 0, take that for a null pointer's use, and so drop the
# calls of the whole function; -fno-delete-null-pointer-checks prevents that.

C_FLAGS := -std=c11 -D_GNU_SOURCE -Wall -Wextra -Wshadow -fPIC -fvisibility=hidden -pthread \
  -fwrapv -fno-delete-null-pointer-checks -fno-math-errno -ffp-contract=off $(if $(WERROR),-Werror)
KERNEL_FLAGS := -O3 -ffp-contract=fast -fno-trapping-math
COMPILE = $(CC) $(C_FLAGS) $(INCLUDES) $(CPPFLAGS) $(CFLAGS) -MMD -MP

KERNEL_DIR := src/backend/cpu/kernels
SOURCES := $(filter-out $(KERNEL_DIR)/% src/host/% src/mpi/%,$(shell find src -name '*.c' | sort))
OBJECTS := $(SOURCES:src/%.c=$(BUILD)/obj/%.o)

$(BUILD)/obj/%.o: src/%.c Makefile $(filter clean,$(FIRST)) | libraries
	@mkdir -p $(@D)
	@echo cc $<
	@$(COMPILE) $(LOOP_FLAGS) -c $< -o $@

# A gradient check evaluates its function on the reference thousands of times.
$(BUILD)/obj/backend/reference/%.o: LOOP_FLAGS := -O3

# Kernels: each file once for every instruction set, and for every lane that it serves.

TARGET := $(shell $(CC) -dumpmachine)
ISAS := baseline $(if $(filter x86_64-%,$(TARGET)),avx2 avx512)
FLAGS_avx2 := -mavx2 -mfma
FLAGS_avx512 := -mavx512f -mavx512dq -mavx512bw -mavx512vl -mfma

NUMERIC_KERNELS := table convert arithmetic fold sequence philox gemm gemv panels
KERNELS_bool := table convert logic
KERNELS_i64 := $(NUMERIC_KERNELS) integer_functions
KERNELS_f32 := $(NUMERIC_KERNELS) real_functions transpose softmax optimizer small pairs \
  activations windows normalize scores
KERNELS_f64 := $(KERNELS_f32)
export KERNELS_bool KERNELS_i64 KERNELS_f32 KERNELS_f64

# Loops over a few elements lose by the set-up that unrolling and vectorizing add.
$(BUILD)/obj/kernels/%/small.o: LOOP_FLAGS := -O2 -fno-tree-vectorize
$(BUILD)/obj/kernels/%/pairs.o: LOOP_FLAGS := -ffp-contract=off

# On Arm, GCC's early scheduling hoists loads until a product's sums no longer fit the registers.
# Clang has no such pass.
ifneq ($(filter aarch64-%,$(TARGET)),)
$(BUILD)/obj/kernels/%/gemm.o: LOOP_FLAGS := -fno-schedule-insns -Wno-ignored-optimization-argument
endif

define VARIANT
OBJECTS += $(KERNELS_$(2):%=$(BUILD)/obj/kernels/$(1)_$(2)/%.o)

$(BUILD)/obj/kernels/$(1)_$(2)/%.o: $(KERNEL_DIR)/%.c Makefile $(filter clean,$(FIRST)) | libraries
	@mkdir -p $$(@D)
	@echo cc $$< '($(1), $(2))'
	@$$(COMPILE) $(KERNEL_FLAGS) $$(LOOP_FLAGS) $(FLAGS_$(1)) -DLANE_$(2) \
	  -DVARIANT_SUFFIX=_$(1)_$(2) -c $$< -o $$@
endef

$(foreach isa,$(ISAS),$(foreach lane,bool i64 f32 f64,$(eval $(call VARIANT,$(isa),$(lane)))))

# The files for editors are of no use at run time.
LUA_SOURCES := $(shell find lua/wick -name '*.lua' | sort | xargs grep -L '^---@meta')
OBJECTS += $(BUILD)/obj/binding/embedded.o

$(BUILD)/obj/binding/embedded.o: src/binding/embed.lua $(LUA_SOURCES) Makefile $(filter clean,$(FIRST)) | libraries
	@mkdir -p $(@D)
	@$(LUA) $< $(LUA_SOURCES) > $(@:.o=.c)
	@$(COMPILE) -c $(@:.o=.c) -o $@

# The GPU kernels are compiled where they run, from this text.
DEVICE_TEXTS := src/core/op_id.h src/core/half.h $(sort $(wildcard src/backend/gpu/device/*))
OBJECTS += $(BUILD)/obj/backend/gpu/texts.o

$(BUILD)/obj/backend/gpu/texts.o: src/backend/gpu/embed.lua $(DEVICE_TEXTS) Makefile $(filter clean,$(FIRST)) | libraries
	@mkdir -p $(@D)
	@$(LUA) $< $(DEVICE_TEXTS) > $(@:.o=.c)
	@$(COMPILE) -c $(@:.o=.c) -o $@

# The library, the module and the executable each hold the whole engine under the library's name.
# So a C module that was linked with libwick is bound to whichever of them the process has loaded.
# None is ever unloaded, since its threads outlive a Lua state.

SONAME := libwick.so.0
LINK = $(CC) $(CFLAGS) $(LDFLAGS) -Wl,-soname,$(SONAME) -Wl,-z,nodelete

$(BUILD)/lib/$(SONAME): $(OBJECTS)
	@mkdir -p $(@D)
	@echo link $@
	@$(LINK) -shared $^ $(LIBS) -o $@
	@ln -sf $(SONAME) $(@D)/libwick.so

# Lua's functions are weak. The module insists on one, so that only a host with Lua 5.4 can load it.
$(BUILD)/lib/wick/core.so: $(OBJECTS)
	@mkdir -p $(@D)
	@echo link $@
	@$(LINK) -shared -Wl,-u,lua_newuserdatauv $^ $(LIBS) -o $@

HOST_OBJECTS := $(patsubst src/%.c,$(BUILD)/obj/%.o,$(wildcard src/host/*.c))

$(BUILD)/bin/wick: $(HOST_OBJECTS) $(OBJECTS)
	@mkdir -p $(@D)
	@echo link $@
	@$(LINK) -rdynamic $^ $(HOST_LIBS) $(LIBS) -o $@

$(BUILD)/bench/lapacke: bench/lapacke.c bench/timing.h Makefile | libraries
	@mkdir -p $(@D)
	@echo cc $<
	@$(COMPILE) $(LDFLAGS) $< $(LIBS) -o $@

$(BUILD)/bench/products: bench/products.c bench/timing.h $(OBJECTS)
	@mkdir -p $(@D)
	@echo cc $<
	@$(COMPILE) $(LDFLAGS) $< $(OBJECTS) $(LUA_LIBS) $(LIBS) -o $@

bench: $(ISAS:%=$(BUILD)/bench/floor-%)

$(BUILD)/bench/floor-%: bench/floor.c bench/timing.h Makefile | libraries
	@mkdir -p $(@D)
	@echo cc $< '($*)'
	@$(COMPILE) $(KERNEL_FLAGS) $(FLAGS_$*) -fopenmp $(LDFLAGS) $< -lm -o $@

include $(wildcard make/*.mk)

-include $(OBJECTS:.o=.d) $(HOST_OBJECTS:.o=.d)
