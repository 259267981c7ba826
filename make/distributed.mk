# mpi.so, the part of wick.distributed that calls MPI. `make` builds it and `make install`
# installs it only where pkg-config knows MPI_PACKAGE. Nothing else is linked with MPI.

MPI_PACKAGE ?= ompi-c
MPI_MODULE := $(BUILD)/lib/wick/internal/mpi.so
MPI_SOURCES := $(wildcard src/mpi/*.c)

HAS_MPI = $(call once,HAS_MPI,--exists '$(MPI_PACKAGE)' && echo yes)
MPI_INCLUDES = $(patsubst -I%,-isystem %,$(shell $(PKG_CONFIG) --cflags $(MPI_PACKAGE)))

.PHONY: install-mpi bench-distributed

all: $(MPI_MODULE)

# It takes libwick's name from core.so, and so is bound to the engine that the process has loaded.
# It is never unloaded, since it has a thread and a part in the process's exit.
define build_mpi_module
@mkdir -p $(@D)
@echo link $@
@$(CC) $(C_FLAGS) $(INCLUDES) $(MPI_INCLUDES) $(CPPFLAGS) $(CFLAGS) $(LDFLAGS) -shared \
  -Wl,-z,nodelete $(MPI_SOURCES) $(BUILD)/lib/wick/core.so \
  $(shell $(PKG_CONFIG) --libs $(MPI_PACKAGE)) -o $@
endef

$(MPI_MODULE): $(wildcard src/mpi/*) src/wick.h make/distributed.mk | $(BUILD)/lib/wick/core.so
	$(if $(HAS_MPI),$(build_mpi_module))

install-lua: install-mpi

install-mpi: $(MPI_MODULE)
	$(if $(HAS_MPI),$(call install_binary,$<,$(LUA_CMODDIR)/wick/internal/mpi.so))

lint: INCLUDES += $(if $(HAS_MPI),$(MPI_INCLUDES))

bench-distributed: all
	mpirun -n 2 $(BUILD)/bin/wick bench/distributed.lua $(WORKLOADS)
