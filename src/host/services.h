// The module wick.internal.services: what the command line and the prompt need from C.
#ifndef WICK_HOST_SERVICES_H
#define WICK_HOST_SERVICES_H

#include <lua.h>

// It also readies the standard libraries for Ctrl-C, so it comes after those.
int open_services(lua_State *L);

#endif
