# The C programs and modules that the specs of wick.h run. They see only what an installation has.

EMBEDDING := $(BUILD)/embedding
EMBEDDERS := $(addprefix $(EMBEDDING)/,fit cartpole standalone smoothing.so probe.so)

.PHONY: embedders
test embedders: $(EMBEDDERS)

vpath %.c examples/embedding spec/embedding

EMBED = $(CC) -std=c11 -D_GNU_SOURCE -Wall -Wextra $(if $(WERROR),-Werror) -pthread \
  $(filter-out -Isrc,$(INCLUDES)) $(CPPFLAGS) $(CFLAGS) $(LDFLAGS) $< \
  $(shell PKG_CONFIG_SYSROOT_DIR= $(PKG_CONFIG) --cflags --libs $(BUILD)/lib/pkgconfig/wick.pc)

$(EMBEDDING)/cartpole: EMBEDDER_LIBS = $(LUA_LIBS) -lm

$(EMBEDDING)/%.so: %.c $(BUILD)/lib/pkgconfig/wick.pc
	@mkdir -p $(@D)
	@echo cc $<
	@$(EMBED) -shared -fPIC -o $@

$(EMBEDDING)/%: %.c $(BUILD)/lib/pkgconfig/wick.pc
	@mkdir -p $(@D)
	@echo cc $<
	@$(EMBED) $(EMBEDDER_LIBS) -o $@
