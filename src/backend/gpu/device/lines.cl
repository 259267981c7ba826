// For kernels in which a team goes along a line of several tensors, more than once.
typedef struct {
  Walk walk; // to the starts of the lines
  Teams teams;
  int64_t steps[N_WALKERS];
} Lines;

// One thread's part in its line.
typedef struct {
  const Buffer *buffers;
  const Lines *lines;
  LOCAL int64_t *shared;
  Seat seat;
  Index starts[N_WALKERS];
  Index end;
} Line;

#define EACH(i, line) \
  for (Index i = (line)->seat.member; i < (line)->end; i += (Index)(line)->lines->teams.size)

FUNCTION void open_line(Line *line, const Buffer *buffers, const Lines *lines,
                        LOCAL int64_t *shared) {
  line->buffers = buffers;
  line->lines = lines;
  line->shared = shared;
  line->seat = take_seat(&lines->teams);
  line->end = line->seat.is_idle ? 0 : (Index)lines->teams.length;
  locate(&lines->walk, line->seat.is_idle ? 0 : (Index)line->seat.line, line->starts);
}

FUNCTION GLOBAL element *element_at(const Line *line, int which, Index i) {
  const Buffer *buffers = line->buffers;
  return TENSOR(element, which) + (line->starts[which] + i * (Index)line->lines->steps[which]);
}

FUNCTION real get(const Line *line, int which, Index i) {
  return load(*element_at(line, which, i));
}

FUNCTION void set(const Line *line, int which, Index i, real value) {
  *element_at(line, which, i) = store(value);
}

FUNCTION real line_total(const Line *line, OpId op, real own) {
  return team_total(op, own, &line->lines->teams, line->seat, line->shared);
}
