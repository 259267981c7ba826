#include "mpi/calls.h"

#include <string.h>

#include "mpi/waiting.h"

static MPI_Comm ranks = MPI_COMM_NULL;

void calls_open(void) { MPI_Comm_dup(MPI_COMM_WORLD, &ranks); }
void calls_close(void) { MPI_Comm_free(&ranks); }

// FNV-1a.
static uint64_t hash_of(const char *text, size_t length) {
  uint64_t hash = 0xcbf29ce484222325;
  for (size_t i = 0; i < length; i++) hash = (hash ^ (unsigned char)text[i]) * 0x100000001b3;
  return hash;
}

// Every call starts with this same message, so it cannot itself be mismatched. It is also where a
// rank waits for the others, which is why the calls after it may block.
bool ranks_agree(const char *text, size_t length, Intent *intents) {
  uint64_t hash = hash_of(text, length), common_bits[] = {hash, ~hash};
  reduce_among_ranks((Elements){common_bits, 2, MPI_UINT64_T, sizeof hash}, MPI_BAND);
  if (common_bits[0] == ~common_bits[1]) return true;
  Intent own = {0};
  memcpy(own.text, text, length < sizeof own.text ? length : sizeof own.text - 1);
  MPI_Allgather(&own, sizeof own, MPI_BYTE, intents, sizeof own, MPI_BYTE, ranks);
  return false;
}

// The blocking calls have better algorithms for much data, but keep their processor, which another
// rank may need in order to answer.
static bool is_small(Elements elements) { return elements.count * elements.element_size < 1 << 16; }

void reduce_among_ranks(Elements elements, MPI_Op op) {
  if (is_small(elements)) {
    MPI_Request request;
    MPI_Iallreduce(MPI_IN_PLACE, elements.data, (int)elements.count, elements.type, op, ranks,
                   &request);
    wait_for(1, &request);
    return;
  }
  for (int64_t first = 0; first < elements.count; first += MOST_ELEMENTS) {
    Elements piece = piece_of(elements, first);
    MPI_Allreduce(MPI_IN_PLACE, piece.data, (int)piece.count, piece.type, op, ranks);
  }
}

void broadcast_from(int root, Elements elements) {
  if (is_small(elements)) {
    MPI_Request request;
    MPI_Ibcast(elements.data, (int)elements.count, elements.type, root, ranks, &request);
    wait_for(1, &request);
    return;
  }
  for (int64_t first = 0; first < elements.count; first += MOST_ELEMENTS) {
    Elements piece = piece_of(elements, first);
    MPI_Bcast(piece.data, (int)piece.count, piece.type, root, ranks);
  }
}

void gather_rows(Elements all) {
  int size;
  MPI_Comm_size(ranks, &size);
  Elements row = all;
  row.count = all.count / size;
  if (row.count <= MOST_ELEMENTS) {
    MPI_Allgather(MPI_IN_PLACE, 0, MPI_DATATYPE_NULL, all.data, (int)row.count, all.type, ranks);
    return;
  }
  for (int rank = 0; rank < size; rank++) {
    row.data = piece_of(all, rank * row.count).data;
    broadcast_from(rank, row);
  }
}
