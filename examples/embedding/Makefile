# Builds the examples against an installed wick. For one that is only built, or under another
# prefix, set PKG_CONFIG_PATH to its lib/pkgconfig.

CFLAGS ?= -O2 -Wall -Wextra

all: fit cartpole smoothing.so

fit: fit.c
	$(CC) $(CFLAGS) $< $(shell pkg-config --cflags --libs wick) -o $@

cartpole: cartpole.c
	$(CC) $(CFLAGS) $< $(shell pkg-config --cflags --libs wick lua5.4) -lm -o $@

# A module takes Lua from the program that loads it.
smoothing.so: smoothing.c
	$(CC) $(CFLAGS) -shared -fPIC $< $(shell pkg-config --cflags lua5.4) \
	  $(shell pkg-config --cflags --libs wick) -o $@
