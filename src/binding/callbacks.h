// Lua functions that the engine calls. They run protected and cannot yield, and their error is
// raised again, as it was, once the engine has unwound.
#ifndef WICK_BINDING_CALLBACKS_H
#define WICK_BINDING_CALLBACKS_H

#include "binding/binding.h"
#include "core/callbacks.h"

// Sets a new binding up for them. It may raise.
void open_callbacks(lua_State *L, Binding *binding);

// Keep a value for the engine; a string stays for good. Both work on the running coroutine's stack,
// and give 0 or NULL after an error. The engine calls a function as `function(is_recording, args)`,
// and it gives a list.
Callback keep_function(Binding *binding, int index);
const char *keep_string(Binding *binding, int index);

// Pushes a value that is kept and pinned.
void push_kept(lua_State *L, const Binding *binding, Callback function);

// Exchanges the value on top of the stack for the list of lodged functions: those of the plan that
// is being made or run. It does not allocate.
void swap_lodged(lua_State *L, const Binding *binding);

// A kept function is pinned: alive, though only the engine refers to it. The first of these pops a
// table of their numbers by function, whose keys are weak, and unpins those, and the second pins
// them again. Neither raises.
void unpin_functions(lua_State *L, Binding *binding);
void pin_functions(Binding *binding);

// Pushes the error of a function that failed during the present call, or gives false.
bool push_callback_error(lua_State *L, Binding *binding);

#endif
