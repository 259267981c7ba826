// What differs between CUDA and OpenCL: memory, compiling, and one queue that runs in order.
// The libraries are loaded when a driver is opened, so wick needs none of them to build or start.
#ifndef WICK_BACKEND_GPU_DRIVERS_DRIVER_H
#define WICK_BACKEND_GPU_DRIVERS_DRIVER_H

#include "core/context.h"

enum { MAX_ARGUMENT_BYTES = 4096 };

// What tensors leave free, for the kernels, graphs and work space that the libraries load later.
static inline size_t headroom_in(size_t memory) {
  enum { MOST_HEADROOM = 512 << 20, SHARES = 16 };
  return memory / SHARES < MOST_HEADROOM ? memory / SHARES : MOST_HEADROOM;
}

// A block of the device's memory.
typedef uint64_t Handle;

typedef struct {
  Handle handle;
  size_t offset;
} Place;

// One launch. Its words are the buffers' handles, their offsets in bytes, and the parameters. A
// kernel takes each handle as an argument, and all the rest as one more.
typedef struct {
  void *kernel; // NULL for a product
  int64_t n_groups;
  int32_t n_buffers, n_words;
  uint64_t words[];
} Command;

static inline size_t command_size(const Command *command) {
  return sizeof *command + (size_t)command->n_words * sizeof(uint64_t);
}

static inline const Command *next_command(const Command *command) {
  return (const Command *)((const char *)command + command_size(command));
}

// Commands that lie one after another.
typedef struct {
  Command *first;
  size_t count, size, capacity; // the last two in bytes
} Batch;

// A batch of them, which are row-major unless they are transposed.
typedef struct {
  int64_t is_transposed, leading, stride;
} Matrices;

// The parameters of C = alpha A B + beta C, whose buffers are A, B and C. C is not transposed. All
// but the strides fit an int.
typedef struct {
  int64_t is_double, count, rows, columns, depth;
  double alpha, beta;
  Matrices of[3];
} Product;

static inline const Product *product_of(const Command *command) {
  return (const Product *)(command->words + 6);
}

typedef struct Driver Driver;

// A function that gives false or NULL has recorded an error.
struct Driver {
  const char *dialect;
  char identity[512];    // all that a compiled kernel depends on, besides its source
  int group_size;        // a power of two
  int64_t n_threads;     // that keep the device busy
  size_t argument_bytes; // at most MAX_ARGUMENT_BYTES
  size_t memory, largest_block;
  bool has_float64;

  // Gives 0 without an error if memory is short.
  Handle (*allocate)(Context *ctx, Driver *driver, size_t size);
  void (*release)(Driver *driver, Handle handle);

  // Host memory is free for other use once these return. Only a download waits for the queue.
  bool (*upload)(Context *ctx, Driver *driver, Place to, const void *from, size_t size);
  bool (*download)(Context *ctx, Driver *driver, void *to, Place from, size_t size);
  bool (*wait)(Context *ctx, Driver *driver);

  // A binary, from malloc, whose kernel is named `entry`. Loading gives NULL without an error.
  void *(*compile)(Context *ctx, Driver *driver, const char *source, size_t *size);
  void *(*load)(Driver *driver, const void *binary, size_t size);
  void (*unload)(Driver *driver, void *kernel);

  bool (*run)(Context *ctx, Driver *driver, const Command *command);

  // Optional. Runs a batch as a graph, which starts out NULL and was last given `earlier`.
  bool (*replay)(Context *ctx, Driver *driver, void **graph, const Batch *batch,
                 const Batch *earlier);
  void (*forget)(Driver *driver, void *graph);

  void (*close)(Driver *driver);
};

// The error names the library or the device that is missing.
Driver *open_cuda(Context *ctx);
Driver *open_opencl(Context *ctx);

#endif
