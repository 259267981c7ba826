// Lets the queues run dry before the process exits. A driver's threads may compile as they run a
// kernel, and would crash once its libraries' destructors had begun.
#ifndef WICK_BACKEND_GPU_DRIVERS_OPENCL_EXIT_H
#define WICK_BACKEND_GPU_DRIVERS_OPENCL_EXIT_H

typedef struct OpenQueue {
  struct OpenQueue *next;
  int (*finish)(void *queue);
  void *queue;
} OpenQueue;

void list_queue(OpenQueue *open);

// It need not be listed.
void unlist_queue(const OpenQueue *open);

// The listed queues will be waited for when the calling thread ends, or calls `exit`.
void finish_queues_at_exit(void);

#endif
