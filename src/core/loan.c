#include "core/loan.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <zlib.h>

struct Loan {
  atomic_size_t refs;
  void (*release)(void *owner);
  void *owner;
  size_t counted; // its part of the allocator's live bytes
  bool holds_header;
  uLong first_checksum; // of the whole, for the stamps that are older than the loan
};

// Versions never reach this bit.
static const uint64_t checksum_bit = (uint64_t)1 << 62;

static Loan *loan_new(Context *ctx, void (*release)(void *), void *owner, size_t counted) {
  Loan *loan = malloc(sizeof *loan);
  if (!loan) return fail_for_memory(ctx, "cannot allocate a loan");
  *loan = (Loan){.refs = 1, .release = release, .owner = owner, .counted = counted};
  return loan;
}

Loan *loan_retain(Loan *loan) {
  loan->refs++;
  return loan;
}

void loan_release(Loan *loan) {
  if (--loan->refs > 0) return;
  if (loan->release) loan->release(loan->owner);
  free(loan);
}

// Memory that a collection can free is counted, which makes collections come in time.
Storage *storage_borrow(Context *ctx, const Backend *backend, void *data, size_t size,
                        void (*release)(void *owner), void *owner) {
  Storage *storage = allocate(ctx, sizeof *storage);
  Loan *loan = storage ? loan_new(ctx, release, owner, release ? size : 0) : NULL;
  if (!loan) {
    deallocate(ctx, storage, sizeof *storage);
    return NULL;
  }
  *storage = (Storage){.refs = 1, .backend = backend, .size = size, .data = data, .loan = loan};
  count_live(&ctx->allocator, loan->counted);
  return storage;
}

static uLong whole_checksum(const Storage *storage) {
  return crc32_z(0, storage->data, storage->size);
}

bool storage_lend(Context *ctx, Storage *storage) {
  if (storage->loan) return true;
  size_t joint_size = storage_joint_size(storage);
  Loan *loan = joint_size ? loan_new(ctx, free, storage, joint_size)
                          : loan_new(ctx, free, storage->data, storage->size);
  if (!loan) return false;
  loan->holds_header = joint_size > 0;
  // A node that had saved the values would have a reference.
  if (storage->refs > 1) loan->first_checksum = whole_checksum(storage);
  storage->loan = loan;
  return true;
}

void storage_end_loan(Context *ctx, Storage *storage) {
  Loan *loan = storage->loan;
  ctx->allocator.live -= loan->counted;
  if (!loan->holds_header) deallocate(ctx, storage, sizeof *storage);
  loan_release(loan);
}

// Adds the elements of the dimensions from `dim` on, and those of a broadcast just once.
static uLong add_elements(uLong sum, const Tensor *tensor, int dim, const Bytef *at) {
  int64_t size = dtype_size(tensor->dtype);
  if (dim == tensor->ndim) return crc32_z(sum, at, (size_t)size);
  int64_t stride = tensor->strides[dim];
  int64_t count = stride ? tensor->shape[dim] : 1;
  if (dim == tensor->ndim - 1 && stride == 1) return crc32_z(sum, at, (size_t)(count * size));
  for (int64_t i = 0; i < count; i++) {
    sum = add_elements(sum, tensor, dim + 1, at + i * stride * size);
  }
  return sum;
}

uint64_t shared_stamp(const Tensor *tensor) {
  while (lift_of(tensor)) tensor = lift_of(tensor)->value;
  uLong sum = (uint32_t)tensor->storage->version;
  if (tensor->numel == 0) return checksum_bit | sum;
  if (!tensor_is_dense(tensor)) {
    return checksum_bit | add_elements(sum, tensor, 0, tensor_data(tensor));
  }
  size_t size = (size_t)(tensor->numel * dtype_size(tensor->dtype));
  return checksum_bit | crc32_z(sum, tensor_data(tensor), size);
}

bool has_shared_stamp(const Tensor *tensor, uint64_t stamp) {
  if (stamp & checksum_bit) return shared_stamp(tensor) == stamp;
  const Storage *storage = data_storage(tensor);
  return storage->version == stamp && whole_checksum(storage) == storage->loan->first_checksum;
}
