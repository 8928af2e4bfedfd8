/* The arithmetic of reductions. */
#ifndef ORIEL_COLLECTIVES_COMBINE_H
#define ORIEL_COLLECTIVES_COMBINE_H

#include "base/call.h"

/* Compiles a function for several vector widths. The loader picks the widest that the processor
 * has. */
#ifdef ORIEL_HAVE_TARGET_CLONES
#define ORIEL_VECTORIZED __attribute__((target_clones("avx2", "default")))
#else
#define ORIEL_VECTORIZED
#endif

/* out[i] = left[i] op right[i]. `out` may be one of the inputs, but not overlap one in part. */
typedef void oriel_combine_fn(void *out, const void *left, const void *right, size_t count);

oriel_combine_fn *oriel_combiner(enum oriel_operator reduction, oriel_type type);

#endif
