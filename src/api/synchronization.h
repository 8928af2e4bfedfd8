/* Ordering, waits, tests and locks. */
#ifndef ORIEL_API_SYNCHRONIZATION_H
#define ORIEL_API_SYNCHRONIZATION_H

#include "contexts/fast_path.h"

void oriel_order_general(struct oriel_site site, shmem_ctx_t ctx, bool fence) __attribute__((cold));
void oriel_pe_quiet(struct oriel_site site, shmem_ctx_t ctx, const int *pes, size_t count);

ORIEL_PART_OF_ENTRY void oriel_fence(const char *routine, shmem_ctx_t ctx) {
    if (oriel_fast_context(ctx))
        oriel_direct_fence();
    else
        oriel_order_general(oriel_site_of(routine), ctx, true);
}

ORIEL_PART_OF_ENTRY void oriel_quiet(const char *routine, shmem_ctx_t ctx) {
    if (oriel_fast_context(ctx))
        oriel_direct_quiet();
    else
        oriel_order_general(oriel_site_of(routine), ctx, false);
}

void oriel_wait_one(struct oriel_site site, oriel_type type, const void *word, int cmp,
                    uint64_t value);
int oriel_test_one(struct oriel_site site, oriel_type type, const void *word, int cmp,
                   uint64_t value);
size_t oriel_wait_many(struct oriel_site site, enum oriel_mode mode,
                       enum oriel_quantifier quantifier, oriel_type type, const void *words,
                       size_t count, size_t *indices, const int *status, int cmp, uint64_t value,
                       const void *values, bool has_values);
uint64_t oriel_signal_wait_until(struct oriel_site site, const uint64_t *word, int cmp,
                                 uint64_t value);
uint64_t oriel_signal_fetch(struct oriel_site site, const uint64_t *word);

/* Returns what shmem_test_lock does: 0 if the lock was acquired. */
int oriel_lock(struct oriel_site site, enum oriel_lock_op op, long *lock);
int oriel_lock_of_size(struct oriel_site site, enum oriel_lock_op op, void *lock, size_t bytes);

#endif
