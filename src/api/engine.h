// Starts and stops an engine: the one place that knows all the backends.
#ifndef WICK_API_ENGINE_H
#define WICK_API_ENGINE_H

#include "core/context.h"
#include "wick.h"

// Reads WICK_BACKEND and WICK_ISA. Close the context even if this fails.
bool engine_open(Context *ctx);

// For after the last tensor has been released.
void engine_close(Context *ctx);

// Fails for a count that the pool cannot have.
bool engine_set_threads(Context *ctx, int64_t count);

// The names of those that are registered, and of the devices that open. Gives their count.
int engine_usable_backends(Context *ctx, const char *names[MAX_BACKENDS + MAX_DEVICES]);

// The widest vector instructions that the cpu backend uses.
const char *engine_instruction_set(void);

// How many processors' time the process's control groups allow, or infinity.
double engine_processor_quota(void);

#endif
