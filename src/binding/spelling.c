#include "binding/spelling.h"

#include <string.h>

#include "core/shape.h"

enum { LONGEST_COMPARED = 32 };

// The fewest insertions, deletions and substitutions that turn one word into the other.
static int64_t edit_distance(const char *a, const char *b) {
  size_t width = strnlen(b, LONGEST_COMPARED);
  int64_t row[LONGEST_COMPARED + 1];
  for (size_t j = 0; j <= width; j++) row[j] = (int64_t)j;
  for (size_t i = 0; a[i] && i < LONGEST_COMPARED; i++) {
    int64_t diagonal = row[0]++;
    for (size_t j = 1; j <= width; j++) {
      int64_t substituted = diagonal + (a[i] != b[j - 1]);
      diagonal = row[j];
      row[j] = min_int64(substituted, min_int64(row[j], row[j - 1]) + 1);
    }
  }
  return row[width];
}

// Other libraries name some arguments by words that look nothing like wick's.
static const char *translated(const char *word) {
  static const char *const synonyms[][2] = {{"axis", "dim"},        {"axes", "dims"},
                                            {"device", "backend"},  {"ddof", "correction"},
                                            {"learningRate", "lr"}, {"learning_rate", "lr"}};
  for (size_t i = 0; i < sizeof synonyms / sizeof *synonyms; i++) {
    if (strcmp(word, synonyms[i][0]) == 0) return synonyms[i][1];
  }
  return word;
}

int nearest_name(const char *word, const char *const *names, int count) {
  word = translated(word);
  int nearest = 0;
  for (int i = 1; i < count; i++) {
    if (edit_distance(word, names[i]) < edit_distance(word, names[nearest])) nearest = i;
  }
  return nearest;
}
