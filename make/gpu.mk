# make test-gpu       runs spec/gpu and the conformance cases on the backend GPU
# make test-stand-in  does that for cuda without a GPU, on the libraries of spec/gpu/stand_in
# make bundle         packs all that gpu-check needs into bundle/, for another machine
# make gpu-check      runs the specs, the conformance cases and the benchmarks on a GPU
#
# GPU_PARTS picks some of the parts that spec/gpu/run.sh lists.

.PHONY: test-gpu test-stand-in bundle gpu-check

CUDA_HOME ?= /usr/local/cuda
GPU_CHECKS = CONFORMANCE='$(CONFORMANCE)' BUSTED='$(BUSTED)' sh spec/gpu/run.sh

test-gpu: all $(BUILD)/bin/spec-host
	@$(GPU_CHECKS) $(or $(GPU),opencl) $(GPU_PARTS)

# One file has all three libraries.
STAND_IN := $(BUILD)/stand-in
REAL_NVRTC = $(firstword $(sort $(wildcard $(CUDA_HOME)/lib64/libnvrtc.so.*)))
CUDA_MAJOR = $(subst .,,$(suffix $(REAL_NVRTC)))
STAND_IN_FLAGS = -isystem $(CUDA_HOME)/include -DREAL_NVRTC='"$(REAL_NVRTC)"' \
  -DHOST_COMPILER='"$(CXX) -std=c++17 -shared -fPIC -w -pipe -nostdlib -I$(CURDIR)/spec/gpu/stand_in -Wl,--no-as-needed -lm"'

$(STAND_IN)/libcuda.so.1: $(wildcard spec/gpu/stand_in/*) make/gpu.mk
	@$(if $(REAL_NVRTC),,$(error there is no CUDA toolkit in $(CUDA_HOME); set CUDA_HOME))
	@mkdir -p $(@D)
	@echo link $@
	@$(CC) $(C_FLAGS) -fvisibility=default -O2 -U_FORTIFY_SOURCE $(STAND_IN_FLAGS) -shared \
	  $(filter %.c,$^) -o $@
	@for name in nvrtc cublas; do ln -sf $(@F) $(@D)/lib$$name.so.$(CUDA_MAJOR); done

test-stand-in: all $(BUILD)/bin/spec-host $(STAND_IN)/libcuda.so.1
	@ulimit -n $$(ulimit -Hn) && LD_LIBRARY_PATH=$(abspath $(STAND_IN)):$(CUDA_HOME)/lib64 \
	  STAND_IN=1 $(GPU_CHECKS) cuda $(GPU_PARTS)

bundle: all
	@CONFORMANCE='$(CONFORMANCE)' BUSTED='$(BUSTED)' LUA='$(LUA)' sh scripts/bundle.sh bundle

# A machine that cannot build wick runs the bundle that it was brought.
gpu-check:
	+@if $(MAKE) libraries >/dev/null 2>&1 && command -v busted >/dev/null || [ ! -d bundle ]; then $(MAKE) bundle; fi
	@sh bundle/check $(or $(GPU),cuda)
