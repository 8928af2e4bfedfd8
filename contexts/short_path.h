/* The short path into a batch, for a quick burst of small operations to other hosts. It adds only
 * to a message that route.c has begun, so it chooses no route itself. Each function returns false
 * if the call must take the general route, which checks the arguments and reports errors. */
#ifndef ORIEL_CONTEXTS_SHORT_PATH_H
#define ORIEL_CONTEXTS_SHORT_PATH_H

#include "contexts/context.h"

bool oriel_short_put(shmem_ctx_t ctx, void *dest, const void *source, size_t bytes, int pe);

/* A non-blocking get. */
bool oriel_short_get(shmem_ctx_t ctx, void *dest, const void *source, size_t bytes, int pe);

/* An atomic that fetches nothing. */
bool oriel_short_post(shmem_ctx_t ctx, enum oriel_amo op, const void *word, size_t size,
                      uint64_t operand, int pe);

#endif
