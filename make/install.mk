# make install, make uninstall   under PREFIX, and for packagers inside DESTDIR
# make rock                      packs the last commit as a source rock, in build/
# make test-install              tries every way to install, Clang and another BLAS; WAYS picks some

PREFIX ?= /usr/local
# Most shells leave the ~ of PREFIX=~/.local alone.
override PREFIX := $(if $(filter ~ ~/%,$(firstword $(PREFIX))),$(HOME)$(PREFIX:~%=%),$(PREFIX))
BINDIR ?= $(PREFIX)/bin
LIBDIR ?= $(PREFIX)/lib
INCLUDEDIR ?= $(PREFIX)/include
DOCDIR ?= $(PREFIX)/share/doc/wick
LUA_CMODDIR ?= $(PREFIX)/lib/lua/5.4
LUA_LMODDIR ?= $(PREFIX)/share/lua/5.4
# Debugging information is several times the size of the rest. STRIP=true keeps it.
STRIP ?= strip

VERSION := $(shell sed -n 's/^.define WICK_VERSION "\(.*\)"/\1/p' src/wick.h)

.PHONY: install install-lua uninstall rock test-install

# $(call describe_library,libdir,includedir) prints wick.pc.
describe_library = sh scripts/wick.pc.sh $(VERSION) '$(1)' '$(2)'

# The build folder is laid out as a prefix too, so C programs can use it in place.
$(BUILD)/lib/pkgconfig/wick.pc: src/wick.h scripts/wick.pc.sh | $(BUILD)/lib/$(SONAME)
	@install -D -m 644 src/wick.h $(BUILD)/include/wick.h
	@mkdir -p $(@D)
	@$(call describe_library,$(abspath $(BUILD))/lib,$(abspath $(BUILD))/include) > $@

# $(call install_binary,file,destination)
install_binary = install -D -m 755 $(1) '$(DESTDIR)$(2)' && $(STRIP) --strip-debug '$(DESTDIR)$(2)'

# $(call install_tree,folder,names in it,destination)
install_tree = cd $(1) && find $(2) -type f -exec install -D -m 644 {} '$(call absolute,$(DESTDIR)$(3))/{}' ';'
absolute = $(shell realpath --canonicalize-missing --no-symlinks '$(1)')

# What a rock has.
install-lua: $(BUILD)/bin/wick $(BUILD)/lib/wick/core.so
	$(call install_binary,$(BUILD)/bin/wick,$(BINDIR)/wick)
	$(call install_binary,$(BUILD)/lib/wick/core.so,$(LUA_CMODDIR)/wick/core.so)
	rm -rf '$(DESTDIR)$(LUA_LMODDIR)/wick'
	$(call install_tree,lua,wick,$(LUA_LMODDIR))

install: install-lua $(BUILD)/lib/$(SONAME)
	$(call install_binary,$(BUILD)/lib/$(SONAME),$(LIBDIR)/$(SONAME))
	ln -sf $(SONAME) '$(DESTDIR)$(LIBDIR)/libwick.so'
	install -D -m 644 src/wick.h '$(DESTDIR)$(INCLUDEDIR)/wick.h'
	$(call describe_library,$(call absolute,$(LIBDIR)),$(call absolute,$(INCLUDEDIR))) | \
	  install -D -m 644 /dev/stdin '$(DESTDIR)$(LIBDIR)/pkgconfig/wick.pc'
	$(call install_tree,.,README.md CONTRIBUTING.md LICENSE docs examples,$(DOCDIR))

uninstall:
	rm -f '$(DESTDIR)$(BINDIR)/wick' '$(DESTDIR)$(INCLUDEDIR)/wick.h' \
	  '$(DESTDIR)$(LIBDIR)/$(SONAME)' '$(DESTDIR)$(LIBDIR)/libwick.so' \
	  '$(DESTDIR)$(LIBDIR)/pkgconfig/wick.pc'
	rm -rf '$(DESTDIR)$(LUA_CMODDIR)/wick' '$(DESTDIR)$(LUA_LMODDIR)/wick' \
	  '$(DESTDIR)$(DOCDIR)/docs' '$(DESTDIR)$(DOCDIR)/examples'
	rm -f $(foreach file,README.md CONTRIBUTING.md LICENSE,'$(DESTDIR)$(DOCDIR)/$(file)')
	[ ! -d '$(DESTDIR)$(DOCDIR)' ] || rmdir --ignore-fail-on-non-empty '$(DESTDIR)$(DOCDIR)'

# LuaRocks clones a rockspec's URL from elsewhere, so this one's names the repository in full.
rock:
	@mkdir -p $(BUILD)
	sed -e 's|^version = .*|version = "$(VERSION)-1"|' \
	  -e 's|^source = .*|source = { url = "git+file://$(CURDIR)" }|' \
	  wick-dev-1.rockspec > $(BUILD)/wick-$(VERSION)-1.rockspec
	cd $(BUILD) && luarocks --lua-version 5.4 pack wick-$(VERSION)-1.rockspec

test-install: | $(FIRST)
	+@sh scripts/test-install.sh $(WAYS)
