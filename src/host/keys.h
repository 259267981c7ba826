// The keys that the prompt adds to libedit's Emacs bindings.
#ifndef WICK_HOST_KEYS_H
#define WICK_HOST_KEYS_H

#include <histedit.h>
#include <lua.h>

// While a line is read, the editor's client data is a Lua state with the completer at this index.
enum { COMPLETER = 2 };

void bind_keys(EditLine *editor);

#endif
