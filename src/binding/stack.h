#ifndef WICK_BINDING_STACK_H
#define WICK_BINDING_STACK_H

#include <stdbool.h>

// Whether the calling thread has too little of its C stack left for the deepest op. It is false on
// a stack that the host has made itself, whose size cannot be known.
bool is_stack_low(void);

#endif
