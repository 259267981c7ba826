// The order in which einsum multiplies its operands. A product costs the product of the extents of
// both operands' labels.
#include <math.h>

#include "einops/einsum.h"

// Up to so many operands every order is weighed, which takes 3^n steps. Beyond, the choice is
// greedy.
enum { MAX_SEARCHED = 10 };

LabelSet set_of_labels(const Labels *labels) {
  LabelSet set = 0;
  for (int i = 0; i < labels->count; i++) set |= label_bit(labels->items[i]);
  return set;
}

// A set of operands, by their bits.
typedef uint64_t Team;

static Team member(int operand) { return (Team)1 << operand; }
static int leader(Team team) { return __builtin_ctzll(team); }

typedef struct {
  EinsumPlan *plan;
  LabelSet labels[MAX_EINSUM_OPERANDS], output;
  int n_contractions;
} Orderer;

// The labels of a team's product that something outside it still needs.
static LabelSet labels_left(const Orderer *o, Team team) {
  LabelSet inside = 0, outside = o->output;
  for (int i = 0; i < o->plan->n_operands; i++) {
    *(team & member(i) ? &inside : &outside) |= o->labels[i];
  }
  return inside & outside;
}

static double size_of(const Orderer *o, LabelSet labels) {
  double size = 1;
  for (; labels; labels &= labels - 1) {
    size *= (double)max_int64(o->plan->extents[__builtin_ctzll(labels)], 1);
  }
  return size;
}

// No tensor could hold a product of too many axes.
static double rank_penalty(LabelSet labels) {
  return __builtin_popcountll(labels) > MAX_RANK ? INFINITY : 0;
}

static void add_contraction(Orderer *o, Team first, Team second) {
  o->plan->operands[o->n_contractions++].contraction =
      (Contraction){leader(first), leader(second), labels_left(o, first | second)};
}

typedef struct {
  LabelSet labels;
  double cost;
  Team first; // the part, with its leader, that is multiplied out before the rest joins it
} Best;

static void follow_best(Orderer *o, const Best *best, Team team) {
  if (team == member(leader(team))) return;
  follow_best(o, best, best[team].first);
  follow_best(o, best, team ^ best[team].first);
  add_contraction(o, best[team].first, team ^ best[team].first);
}

// Of equal orders it takes the one nearest to left to right.
static void search_orders(Orderer *o) {
  Best best[1 << MAX_SEARCHED] = {0};
  Team everyone = member(o->plan->n_operands) - 1;
  for (Team team = 1; team <= everyone; team++) {
    Team followers = team ^ member(leader(team));
    best[team] = (Best){.labels = labels_left(o, team)};
    for (Team second = followers; second; second = (second - 1) & followers) {
      Team first = team ^ second;
      double cost = best[first].cost + best[second].cost + rank_penalty(best[team].labels) +
                    size_of(o, best[first].labels | best[second].labels);
      if (best[team].first && cost > best[team].cost) continue;
      if (best[team].first && cost == best[team].cost &&
          leader(second) < leader(team ^ best[team].first)) {
        continue;
      }
      best[team].cost = cost;
      best[team].first = first;
    }
  }
  follow_best(o, best, everyone);
}

// How good it is to multiply two teams now: lower is better. Those that share a label go before
// outer products, and among them the pair that shrinks most.
typedef struct {
  bool is_outer;
  double growth;
} Merit;

// Operands that have been multiplied together.
typedef struct {
  Team team;
  LabelSet labels;
} Partial;

static Merit merit_of(const Orderer *o, Partial a, Partial b) {
  LabelSet left = labels_left(o, a.team | b.team);
  return (Merit){!(a.labels & b.labels), size_of(o, left) - size_of(o, a.labels) -
                                             size_of(o, b.labels) + rank_penalty(left)};
}

static bool is_better(Merit a, Merit b) {
  return a.is_outer != b.is_outer ? b.is_outer : a.growth < b.growth;
}

static void join_best_pair(Orderer *o, Partial *partials, int count) {
  Partial *into = partials, *from = partials + 1, *end = partials + count;
  Merit best = merit_of(o, *into, *from);
  for (Partial *a = partials; a < end; a++) {
    for (Partial *b = a + 1; b < end; b++) {
      Merit merit = merit_of(o, *a, *b);
      if (!is_better(merit, best)) continue;
      best = merit;
      into = a;
      from = b;
    }
  }
  add_contraction(o, into->team, from->team);
  into->team |= from->team;
  into->labels = labels_left(o, into->team);
  for (; from + 1 < end; from++) from[0] = from[1];
}

static void choose_greedily(Orderer *o) {
  Partial partials[MAX_EINSUM_OPERANDS] = {0};
  int count = o->plan->n_operands;
  for (int i = 0; i < count; i++) partials[i] = (Partial){member(i), o->plan->operands[i].kept};
  for (; count > 1; count--) join_best_pair(o, partials, count);
}

void order_contractions(EinsumPlan *plan) {
  Orderer o = {.plan = plan, .output = set_of_labels(&plan->output)};
  for (int i = 0; i < plan->n_operands; i++) o.labels[i] = set_of_labels(&plan->operands[i].labels);
  for (int i = 0; i < plan->n_operands; i++) plan->operands[i].kept = labels_left(&o, member(i));
  if (plan->n_operands <= MAX_SEARCHED) {
    search_orders(&o);
  } else {
    choose_greedily(&o);
  }
}
