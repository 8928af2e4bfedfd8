/* Atomics: the inline fast path, and the general form behind it. */
#ifndef ORIEL_API_ATOMICS_H
#define ORIEL_API_ATOMICS_H

#include "contexts/fast_path.h"

enum oriel_old_value { ORIEL_OLD_RETURNED, ORIEL_OLD_STORED, ORIEL_OLD_DROPPED };

uint64_t oriel_atomic_general(struct oriel_site site, shmem_ctx_t ctx, enum oriel_amo op,
                              oriel_type type, const void *word, uint64_t operand, uint64_t compare,
                              int pe, enum oriel_old_value old, void *fetch) __attribute__((cold));

ORIEL_INLINE bool oriel_fast_word(shmem_ctx_t ctx, oriel_type type, const void *word, int pe,
                                  char **remote) {
    size_t size = oriel_type_size(type);
    return (uintptr_t)word % size == 0 &&
           oriel_fast_address(&oriel_fast_pes.atomics, ctx, word, size, pe, remote);
}

ORIEL_PART_OF_ENTRY uint64_t oriel_atomic_fetch(const char *routine, shmem_ctx_t ctx,
                                                enum oriel_amo op, oriel_type type,
                                                const void *word, uint64_t operand,
                                                uint64_t compare, int pe) {
    char *remote;
    if (oriel_fast_word(ctx, type, word, pe, &remote))
        return oriel_direct_atomic(remote, op, oriel_type_size(type), operand, compare);
    return oriel_atomic_general(oriel_site_of(routine), ctx, op, type, word, operand, compare, pe,
                                ORIEL_OLD_RETURNED, NULL);
}

ORIEL_PART_OF_ENTRY void oriel_atomic_fetch_nbi(const char *routine, shmem_ctx_t ctx,
                                                enum oriel_amo op, oriel_type type,
                                                const void *word, uint64_t operand,
                                                uint64_t compare, int pe, void *fetch) {
    char *remote;
    size_t size = oriel_type_size(type);
    if (fetch && oriel_fast_word(ctx, type, word, pe, &remote))
        oriel_store_bits(fetch, oriel_direct_atomic(remote, op, size, operand, compare), size);
    else
        oriel_atomic_general(oriel_site_of(routine), ctx, op, type, word, operand, compare, pe,
                             ORIEL_OLD_STORED, fetch);
}

ORIEL_PART_OF_ENTRY void oriel_atomic_post(const char *routine, shmem_ctx_t ctx, enum oriel_amo op,
                                           oriel_type type, const void *word, uint64_t operand,
                                           uint64_t compare, int pe) {
    char *remote;
    if (oriel_fast_word(ctx, type, word, pe, &remote))
        oriel_direct_post(remote, op, oriel_type_size(type), operand);
    else
        oriel_atomic_general(oriel_site_of(routine), ctx, op, type, word, operand, compare, pe,
                             ORIEL_OLD_DROPPED, NULL);
}

#endif
