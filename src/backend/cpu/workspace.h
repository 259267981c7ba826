// Room for a kernel's copies that is too large for the stack, of which a thread may have little.
#ifndef WICK_BACKEND_CPU_WORKSPACE_H
#define WICK_BACKEND_CPU_WORKSPACE_H

enum { WORKSPACE_BYTES = 256 << 10 }; // half of a small L2

// The calling thread's own, which starts a cache line and lasts until the thread ends. It is NULL
// if there is no memory for it.
void *thread_workspace(void);

#endif
