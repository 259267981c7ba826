#include "io/csv/columns.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "io/csv/cell.h"

typedef struct {
  const char *name;
  int64_t place;
} Heading;

// The table's columns: in the file's order, and sorted by name without regard to letter case.
typedef struct {
  const Source *source;
  int64_t count;
  Heading *in_order, *sorted;
} Headings;

static int compare_headings(const void *a, const void *b) {
  return strcasecmp(((const Heading *)a)->name, ((const Heading *)b)->name);
}

static bool list_headings(const Survey *survey, const Row *first, Headings *headings) {
  Context *ctx = headings->source->ctx;
  const char *last = cell_at(first, first->width - 1);
  size_t size = (size_t)(last - first->text) + strlen(last) + 1;
  Row kept = {.text = scope_allocate(ctx, (int64_t)size, 1), .starts = first->starts};
  headings->count = survey->end - survey->start;
  headings->in_order = scope_allocate(ctx, headings->count, sizeof(Heading));
  headings->sorted = scope_allocate(ctx, headings->count, sizeof(Heading));
  if (!kept.text || !headings->in_order || !headings->sorted) return false;
  memcpy(kept.text, first->text, size);
  for (int64_t i = 0; i < headings->count; i++) {
    int64_t place = survey->start + i;
    headings->sorted[i] = headings->in_order[i] = (Heading){name_in(cell_at(&kept, place)), place};
  }
  qsort(headings->sorted, (size_t)headings->count, sizeof(Heading), compare_headings);
  return true;
}

static const Heading *refuse_name(const Headings *headings, const char *name) {
  enum { MOST_LISTED = 16 };
  Context *ctx = headings->source->ctx;
  record_error(ctx, "%s has no column '%.100s'; its header has ", headings->source->name, name);
  for (int64_t i = 0; i < min_int64(headings->count, MOST_LISTED); i++) {
    extend_error(ctx, "%s'%.40s'", i ? ", " : "", headings->in_order[i].name);
  }
  if (headings->count > MOST_LISTED) extend_error(ctx, " and more");
  return NULL;
}

// Letter case counts only where it tells columns apart.
static const Heading *find_by_name(const Headings *headings, const char *name) {
  const Heading key = {.name = name};
  const Heading *first =
      bsearch(&key, headings->sorted, (size_t)headings->count, sizeof key, compare_headings);
  if (!first) return refuse_name(headings, name);
  const Heading *end = first;
  while (first > headings->sorted && compare_headings(first - 1, &key) == 0) first--;
  while (end < headings->sorted + headings->count && compare_headings(end, &key) == 0) end++;
  const Heading *found = first;
  int64_t exact = 0;
  for (const Heading *heading = first; heading < end; heading++) {
    if (strcmp(heading->name, name) != 0) continue;
    found = heading;
    exact++;
  }
  if (exact == 1 || end - first == 1) return found;
  return fail(headings->source->ctx, "%s has several columns named '%.100s'; choose by position",
              headings->source->name, name);
}

static const Heading *find_heading(const Headings *headings, const Survey *survey,
                                   ColumnChoice choice) {
  const Source *source = headings->source;
  if (choice.name && survey->header) return find_by_name(headings, choice.name);
  if (choice.name) {
    return fail(source->ctx, "%s has no header with a column '%.100s'; choose by position",
                source->name, choice.name);
  }
  int64_t index = choice.position < 0 ? choice.position + headings->count : choice.position - 1;
  if (index >= 0 && index < headings->count) return &headings->in_order[index];
  return fail(source->ctx, "%s has %" PRId64 " columns, and no column %" PRId64 "%s", source->name,
              headings->count, choice.position, choice.position ? "" : ": counting starts at 1");
}

bool choose_columns(const Source *source, const CsvOptions *options, const Survey *survey,
                    const Row *first, Columns *columns) {
  Headings headings = {.source = source};
  if (!list_headings(survey, first, &headings)) return false;
  int64_t count = options->columns ? options->n_columns : headings.count;
  int64_t *places = scope_allocate(source->ctx, count, sizeof *places);
  const char **names = scope_allocate(source->ctx, count, sizeof *names);
  if (!places || !names) return false;
  for (int64_t i = 0; i < count; i++) {
    const Heading *heading = options->columns ? find_heading(&headings, survey, options->columns[i])
                                              : &headings.in_order[i];
    if (!heading) return false;
    places[i] = heading->place;
    names[i] = heading->name;
  }
  *columns = (Columns){count, places, survey->header ? names : NULL};
  return true;
}
