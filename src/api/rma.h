/* Puts and gets: the inline fast path, and the general forms behind it. */
#ifndef ORIEL_API_RMA_H
#define ORIEL_API_RMA_H

#include "contexts/fast_path.h"

void oriel_transfer_general(struct oriel_site site, enum oriel_direction direction, shmem_ctx_t ctx,
                            void *dest, const void *source, size_t count, size_t size, int pe,
                            enum oriel_mode mode) __attribute__((cold));

void oriel_put_signal_general(struct oriel_site site, shmem_ctx_t ctx, void *dest,
                              const void *source, size_t count, size_t size, uint64_t *word,
                              uint64_t signal, int signal_op, int pe, enum oriel_mode mode);

void oriel_transfer_strided(struct oriel_site site, enum oriel_direction direction, shmem_ctx_t ctx,
                            void *dest, const void *source, ptrdiff_t dest_stride,
                            ptrdiff_t source_stride, size_t block, size_t blocks, size_t size,
                            int pe);

ORIEL_INLINE bool oriel_fast_copy(enum oriel_direction direction, shmem_ctx_t ctx, void *dest,
                                  const void *source, size_t bytes, int pe, enum oriel_mode mode) {
    bool put = direction == ORIEL_PUT;
    char *remote;
    if (!(put ? source : dest) || !oriel_fast_address(&oriel_fast_pes.transfers, ctx,
                                                      put ? dest : source, bytes, pe, &remote))
        return false;
    oriel_direct_copy(put ? remote : dest, put ? source : remote, bytes);
    if (!put && mode == ORIEL_BLOCKING) oriel_direct_acquire();
    return true;
}

/* A transfer of one word gets its own branch: it is the commonest, and so short that every
 * instruction counts. */
ORIEL_INLINE bool oriel_fast_transfer(enum oriel_direction direction, shmem_ctx_t ctx, void *dest,
                                      const void *source, size_t count, size_t size, int pe,
                                      enum oriel_mode mode) {
    size_t bytes;
    if (size <= 8 && __builtin_expect(count == 8 / size, true))
        return oriel_fast_copy(direction, ctx, dest, source, 8, pe, mode);
    return !__builtin_mul_overflow(count, size, &bytes) &&
           oriel_fast_copy(direction, ctx, dest, source, bytes, pe, mode);
}

ORIEL_PART_OF_ENTRY void oriel_transfer(const char *routine, enum oriel_direction direction,
                                        shmem_ctx_t ctx, void *dest, const void *source,
                                        size_t count, size_t size, int pe, enum oriel_mode mode) {
    if (!oriel_fast_transfer(direction, ctx, dest, source, count, size, pe, mode))
        oriel_transfer_general(oriel_site_of(routine), direction, ctx, dest, source, count, size,
                               pe, mode);
}

/* These two copy the value for the general form, so that the fast path keeps it in a register. */
ORIEL_PART_OF_ENTRY void oriel_put_value(const char *routine, shmem_ctx_t ctx, void *dest,
                                         const void *value, size_t size, int pe) {
    if (oriel_fast_copy(ORIEL_PUT, ctx, dest, value, size, pe, ORIEL_BLOCKING)) return;
    char copy[sizeof(long double)];
    memcpy(copy, value, size);
    oriel_transfer_general(oriel_site_of(routine), ORIEL_PUT, ctx, dest, copy, 1, size, pe,
                           ORIEL_BLOCKING);
}

ORIEL_PART_OF_ENTRY void oriel_get_value(const char *routine, shmem_ctx_t ctx, void *value,
                                         const void *source, size_t size, int pe) {
    if (oriel_fast_copy(ORIEL_GET, ctx, value, source, size, pe, ORIEL_BLOCKING)) return;
    char copy[sizeof(long double)];
    oriel_transfer_general(oriel_site_of(routine), ORIEL_GET, ctx, copy, source, 1, size, pe,
                           ORIEL_BLOCKING);
    memcpy(value, copy, size);
}

ORIEL_PART_OF_ENTRY void oriel_put_signal(const char *routine, shmem_ctx_t ctx, void *dest,
                                          const void *source, size_t count, size_t size,
                                          uint64_t *word, uint64_t signal, int signal_op, int pe,
                                          enum oriel_mode mode) {
    char *remote;
    bool sets = signal_op == SHMEM_SIGNAL_SET;
    if ((sets || signal_op == SHMEM_SIGNAL_ADD) && (uintptr_t)word % sizeof *word == 0 &&
        oriel_fast_address(&oriel_fast_pes.atomics, ctx, word, sizeof *word, pe, &remote) &&
        oriel_fast_transfer(ORIEL_PUT, ctx, dest, source, count, size, pe, mode))
        oriel_direct_post(remote, sets ? ORIEL_AMO_SWAP : ORIEL_AMO_ADD, sizeof *word, signal);
    else
        oriel_put_signal_general(oriel_site_of(routine), ctx, dest, source, count, size, word,
                                 signal, signal_op, pe, mode);
}

#endif
