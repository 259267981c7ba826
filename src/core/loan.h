// Memory that the engine shares with the program around it: lent to the engine, or lent by it.
//
// That program writes without counting. So what a node saves of such memory is stamped with a
// checksum, and a backward pass notices the write all the same.
#ifndef WICK_CORE_LOAN_H
#define WICK_CORE_LOAN_H

#include "core/lift.h"

// Storage on the program's memory, which the caller owns. `release` may be NULL.
Storage *storage_borrow(Context *ctx, const Backend *backend, void *data, size_t size,
                        void (*release)(void *owner), void *owner);

// Marks host memory as shared, if it is not yet.
bool storage_lend(Context *ctx, Storage *storage);

// Frees shared storage that has no references left.
void storage_end_loan(Context *ctx, Storage *storage);

// A reference to a loan keeps the memory, even past the engine's end. Any thread may drop it.
Loan *loan_retain(Loan *loan);
void loan_release(Loan *loan);

uint64_t shared_stamp(const Tensor *tensor);
bool has_shared_stamp(const Tensor *tensor, uint64_t stamp);

// A number by which `has_stamp` tells later whether a tensor's values are still the same.
static inline uint64_t stamp_of(const Tensor *tensor) {
  const Storage *storage = data_storage(tensor);
  return storage->loan ? shared_stamp(tensor) : storage->version;
}

static inline bool has_stamp(const Tensor *tensor, uint64_t stamp) {
  const Storage *storage = data_storage(tensor);
  return storage->loan ? has_shared_stamp(tensor, stamp) : storage->version == stamp;
}

#endif
