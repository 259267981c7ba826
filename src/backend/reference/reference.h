// The reference backend: one element at a time, in doubles and 64-bit integers. It is the oracle
// for every other backend, so it stays plain and shares no kernel with them. Fused ops have no
// kernel here and run as their decompositions.
#ifndef WICK_BACKEND_REFERENCE_H
#define WICK_BACKEND_REFERENCE_H

#include "core/backend.h"

extern const Backend reference_backend;

#endif
