// What the fuzz targets share. A target aborts where wick is wrong, and returns where wick has
// refused an input cleanly.
#ifndef WICK_FUZZ_HARNESS_H
#define WICK_FUZZ_HARNESS_H

#include "einops/einops.h"
#include "io/elements.h"

// Each target defines this. What it makes in the scope is released after it.
void fuzz(Context *ctx, Text input);

// Shows the claim and the engine's error, and leaves the scratch files to be looked at.
_Noreturn void abort_for(const Context *ctx, const char *claim);

static inline void require(const Context *ctx, bool holds, const char *claim) {
  if (!holds) abort_for(ctx, claim);
}

// Gives `is_done`, and clears the error of a refusal. There must be an error just when the call has
// failed, and no input here is large enough for it to be a lack of memory.
bool accepted(Context *ctx, bool is_done);

// Removes the first byte, or gives 0 if there is none.
int take_byte(Text *text);

// Removes all up to and with `end`. The copy that it gives has nothing readable after it.
Text take_until(Context *ctx, Text *text, char end);

// An input that begins with a brace is a header, a zero byte and data. It gets the format's `start`
// and the header's size in front of it, so that the header can grow and shrink.
Text with_header_size(Context *ctx, Text input, const char *start, size_t field_size);

// The path of a file that now holds these bytes.
const char *file_with(const Context *ctx, Text contents);

// A path to save to.
const char *scratch_path(void);

// Whether two tensors have one dtype and shape, and the same bits.
bool are_identical(Context *ctx, Tensor *a, Tensor *b);

// The same for each name, in any order.
bool are_identical_lists(Context *ctx, NamedList a, NamedList b);

#endif
