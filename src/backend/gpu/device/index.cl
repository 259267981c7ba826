// Taking and putting a selection. The tensors are the whole, the selection, and the indices.
//
// A put uses no atomic addition, whose order would vary. Each thread goes down one column of the
// selection, and stores the elements whose targets it owns.
enum { WHOLE, SELECTION, FIRST_INDEX, N_INDICES = N_TENSORS - FIRST_INDEX };

typedef struct {
  Walk walk;
  IndexSettings settings;
  IndexedAxis axes[N_INDICES];
} Params;

FUNCTION void report(GLOBAL Fault *fault, const Params *p, IndexedAxis axis, int64_t position) {
  if (compare_and_swap(&fault->is_set, 0, 1) != 0) return;
  fault->kind = (int32_t)p->settings.kind;
  fault->caller = p->settings.caller;
  fault->position = position;
  fault->extent = axis.extent;
  fault->dim = axis.dim;
}

// Moves the whole's walker to the element that the indices name, and numbers it among those that
// they could name. Gives -1 for a position out of range.
FUNCTION int64_t follow_indices(const Buffer *buffers, const Params *p, Index *at) {
  int64_t number = 0;
#pragma unroll
  for (int k = 0; k < N_INDICES; k++) {
    IndexedAxis axis = p->axes[k];
    int64_t position = TENSOR(int64_t, FIRST_INDEX + k)[at[FIRST_INDEX + k]];
    int64_t lowest = p->settings.counts_back ? -axis.extent : 1;
    if (position == 0 || position < lowest || position > axis.extent) {
      report(&SCRATCH->fault, p, axis, position);
      return -1;
    }
    int64_t offset = position > 0 ? position - 1 : axis.extent + position;
    at[WHOLE] += (Index)(offset * axis.stride);
    number = number * axis.extent + offset;
  }
  return number;
}

FUNCTION void take(const Buffer *buffers, const Params *p) {
  if (thread_number() >= p->walk.count) return;
  Index at[N_WALKERS];
  locate(&p->walk, (Index)thread_number(), at);
  bool is_valid = follow_indices(buffers, p, at) >= 0;
  if (p->settings.only_checks) return;
  TENSOR(element, SELECTION)[at[SELECTION]] = is_valid ? TENSOR(element, WHOLE)[at[WHOLE]] : 0;
}

FUNCTION void put(const Buffer *buffers, const Params *p) {
  const IndexSettings *settings = &p->settings;
  int64_t column = thread_number() % settings->width, owner = thread_number() / settings->width;
  if (owner >= settings->n_owners || (settings->yields_to_fault && SCRATCH->fault.is_set)) return;
  for (int64_t row = 0; row < settings->n_steps; row++) {
    Index at[N_WALKERS];
    locate(&p->walk, (Index)(row * settings->width + column), at);
    int64_t number = follow_indices(buffers, p, at);
    if (number < 0 || (number & (settings->n_owners - 1)) != owner) continue;
    GLOBAL element *target = TENSOR(element, WHOLE) + at[WHOLE];
    element value = TENSOR(element, SELECTION)[at[SELECTION]];
    *target = settings->accumulates ? store(OF(plus)(load(*target), load(value))) : value;
  }
}

FUNCTION void run(const Buffer *buffers, const Params *p, LOCAL int64_t *shared) {
  if (OP == OP_TAKE) {
    take(buffers, p);
  } else {
    put(buffers, p);
  }
}
