// The terms of an einsum pattern.
#ifndef WICK_EINOPS_EQUATION_H
#define WICK_EINOPS_EQUATION_H

#include "einops/pattern.h"

typedef struct {
  Pattern pattern; // with a shape for each input
  Term *terms;     // the inputs and then the output
  bool has_output;
} Equation;

// Reads the names as words or as letters, whichever the pattern means.
bool parse_equation(Equation *equation);

// Writes the output that a pattern without one has: the ellipsis, and then the names that occur
// once, in order. There must be room for them.
void imply_output(Equation *equation, bool has_ellipsis);

#endif
