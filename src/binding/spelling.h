#ifndef WICK_BINDING_SPELLING_H
#define WICK_BINDING_SPELLING_H

// The offset of the name that a user who wrote `word` most likely meant. There is at least one.
int nearest_name(const char *word, const char *const *names, int count);

#endif
