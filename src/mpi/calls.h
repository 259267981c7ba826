// The collectives that a rank waits for. All ranks must make them in the same order, which
// `ranks_agree` checks. Ranks count from 0 here, and an error of MPI's own ends the job.
#ifndef WICK_MPI_CALLS_H
#define WICK_MPI_CALLS_H

#include <mpi.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// MPI counts in int, and may allocate as much again, so no message has more elements than this.
enum { MOST_ELEMENTS = 1 << 24 };

typedef struct {
  void *data;
  int64_t count;
  MPI_Datatype type;
  int64_t element_size;
} Elements;

// The elements from `first` on that one message takes.
static inline Elements piece_of(Elements all, int64_t first) {
  all.data = (char *)all.data + first * all.element_size;
  all.count = all.count - first < MOST_ELEMENTS ? all.count - first : MOST_ELEMENTS;
  return all;
}

// What a rank is about to do, cut to this length.
typedef struct {
  char text[512];
} Intent;

void calls_open(void);
void calls_close(void);

// Whether all ranks gave the same text. If not, `intents` gets the start of each rank's.
bool ranks_agree(const char *text, size_t length, Intent *intents);

// These work in place. In the last, each rank has filled its own row of `all`.
void reduce_among_ranks(Elements elements, MPI_Op op);
void broadcast_from(int root, Elements elements);
void gather_rows(Elements all);

#endif
