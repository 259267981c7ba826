// How a team of threads finds a total. The order is fixed, so equal runs give equal bits.
typedef struct {
  int64_t line, slice;
  int member, gap; // the distance in the group to the next member
  bool is_idle;    // past the last line; it must still meet every barrier
} Seat;

FUNCTION Seat take_seat(const Teams *teams) {
  int size = (int)teams->size, n_teams = GROUP / size, place = (int)place_in_group();
  uint32_t group = (uint32_t)group_number(), n_slices = (uint32_t)teams->n_slices;
  Seat seat;
  seat.slice = group % n_slices;
  seat.gap = teams->interleaves ? n_teams : 1;
  seat.member = place / seat.gap % size;
  seat.line =
      (int64_t)(group / n_slices) * n_teams + (teams->interleaves ? place % n_teams : place / size);
  seat.is_idle = seat.line >= teams->n_lines;
  return seat;
}

FUNCTION real neutral_value(OpId op) {
  if (op == OP_AMAX || op == OP_ARGMAX) return OF(lowest)();
  return op == OP_AMIN || op == OP_ARGMIN ? OF(highest)() : (real)(op == OP_PROD);
}

#if FINDS_POSITION
typedef struct {
  real value;
  int64_t position;
} Total;

FUNCTION Total total_of(real value, int64_t position) {
  Total total = {value, position};
  return total;
}

// NaN wins, and so does the earlier of two that are alike.
FUNCTION Total merge(OpId op, Total a, Total b) {
  bool is_a_nan = a.value != a.value, is_b_nan = b.value != b.value;
  if (a.value == b.value || (is_a_nan && is_b_nan)) return a.position < b.position ? a : b;
  return is_a_nan || (op == OP_ARGMAX ? a.value > b.value : a.value < b.value) ? a : b;
}
#else
typedef real Total;

FUNCTION Total total_of(real value, int64_t position) { return value; }

FUNCTION Total merge(OpId op, Total a, Total b) {
  if (op == OP_AMAX) return OF(maximum)(a, b);
  if (op == OP_AMIN) return OF(minimum)(a, b);
  return op == OP_PROD ? OF(times)(a, b) : OF(plus)(a, b);
}
#endif

FUNCTION Total neutral(OpId op) { return total_of(neutral_value(op), highest_int64_t()); }

// Every thread of the group calls it, and gets its own team's total.
FUNCTION Total team_total(OpId op, Total own, const Teams *teams, Seat seat,
                          LOCAL int64_t *shared) {
  LOCAL Total *totals = (LOCAL Total *)shared;
  int place = (int)place_in_group();
  totals[place] = own;
  wait_for_group();
  for (int reach = (int)teams->size / 2; reach > 0; reach /= 2) {
    if (seat.member < reach) {
      totals[place] = merge(op, totals[place], totals[place + reach * seat.gap]);
    }
    wait_for_group();
  }
  Total total = totals[place - seat.member * seat.gap];
  wait_for_group();
  return total;
}
