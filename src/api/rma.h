/* Puts and gets: the inline fast path, and the general forms behind it. */
#ifndef ORIEL_API_RMA_H
#define ORIEL_API_RMA_H

#include "direct/fast_path.h"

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

ORIEL_INLINE bool oriel_fast_transfer(enum oriel_direction direction, shmem_ctx_t ctx, void *dest,
                                      const void *source, size_t count, size_t size, int pe) {
    bool put = direction == ORIEL_PUT;
    size_t bytes;
    char *remote;
    if (__builtin_mul_overflow(count, size, &bytes) || !(put ? source : dest) ||
        !oriel_fast_address(ctx, put ? dest : source, bytes, pe, &remote))
        return false;
    oriel_direct_copy(put ? remote : dest, put ? source : remote, bytes);
    return true;
}

ORIEL_INLINE void oriel_transfer(struct oriel_site site, enum oriel_direction direction,
                                 shmem_ctx_t ctx, void *dest, const void *source, size_t count,
                                 size_t size, int pe, enum oriel_mode mode) {
    if (!oriel_fast_transfer(direction, ctx, dest, source, count, size, pe))
        oriel_transfer_general(site, direction, ctx, dest, source, count, size, pe, mode);
}

/* These two copy the value for the general form, so that the fast path keeps it in a register. */
ORIEL_INLINE void oriel_put_value(struct oriel_site site, shmem_ctx_t ctx, void *dest,
                                  const void *value, size_t size, int pe) {
    if (oriel_fast_transfer(ORIEL_PUT, ctx, dest, value, 1, size, pe)) return;
    char copy[sizeof(long double)];
    memcpy(copy, value, size);
    oriel_transfer_general(site, ORIEL_PUT, ctx, dest, copy, 1, size, pe, ORIEL_BLOCKING);
}

ORIEL_INLINE void oriel_get_value(struct oriel_site site, shmem_ctx_t ctx, void *value,
                                  const void *source, size_t size, int pe) {
    if (oriel_fast_transfer(ORIEL_GET, ctx, value, source, 1, size, pe)) return;
    char copy[sizeof(long double)];
    oriel_transfer_general(site, ORIEL_GET, ctx, copy, source, 1, size, pe, ORIEL_BLOCKING);
    memcpy(value, copy, size);
}

ORIEL_INLINE void oriel_put_signal(struct oriel_site site, shmem_ctx_t ctx, void *dest,
                                   const void *source, size_t count, size_t size, uint64_t *word,
                                   uint64_t signal, int signal_op, int pe, enum oriel_mode mode) {
    char *remote;
    bool sets = signal_op == SHMEM_SIGNAL_SET;
    if ((sets || signal_op == SHMEM_SIGNAL_ADD) && (uintptr_t)word % sizeof *word == 0 &&
        oriel_fast_address(ctx, word, sizeof *word, pe, &remote) &&
        oriel_fast_transfer(ORIEL_PUT, ctx, dest, source, count, size, pe))
        oriel_direct_post(remote, sets ? ORIEL_AMO_SWAP : ORIEL_AMO_ADD, sizeof *word, signal);
    else
        oriel_put_signal_general(site, ctx, dest, source, count, size, word, signal, signal_op, pe,
                                 mode);
}

#endif
