#include "direct/access.h"

_Thread_local bool oriel_direct_fenced;

/* A larger copy would evict everything from the caches, so it is left to the C library, which
 * bypasses them. */
enum { LARGEST_CACHED_COPY = 32 << 20 };

/* For copies larger than the second-level cache, glibc switches to a method that is up to a quarter
 * slower while the data still fits the third level. Copying in pieces keeps it on the fast
 * method. */
void oriel_direct_copy_in_pieces(char *dest, const char *source, size_t bytes) {
    bool must_go_backwards = (uintptr_t)dest - (uintptr_t)source < bytes;
    size_t done = 0;
    if (bytes <= LARGEST_CACHED_COPY && !must_go_backwards)
        for (; bytes - done > ORIEL_COPY_PIECE; done += ORIEL_COPY_PIECE)
            memmove(dest + done, source + done, ORIEL_COPY_PIECE);
    memmove(dest + done, source + done, bytes - done);
}

ORIEL_INLINE void copy_blocks(char *dest, size_t dest_stride, const char *source,
                              size_t source_stride, size_t block_bytes, size_t blocks) {
    for (size_t i = 0; i < blocks; i++)
        memmove(dest + i * dest_stride, source + i * source_stride, block_bytes);
}

/* Does four loads and then four stores, which the processor can overlap. */
ORIEL_INLINE void copy_elements(char *dest, size_t dest_stride, const char *source,
                                size_t source_stride, size_t size, size_t count) {
    enum { GROUP = 4 };
    for (; count > GROUP; count -= GROUP) {
        uint64_t held[GROUP];
#pragma GCC unroll 4
        for (size_t i = 0; i < GROUP; i++)
            oriel_direct_copy_word(&held[i], source + i * source_stride, size);
#pragma GCC unroll 4
        for (size_t i = 0; i < GROUP; i++)
            oriel_direct_copy_word(dest + i * dest_stride, &held[i], size);
        source += GROUP * source_stride;
        dest += GROUP * dest_stride;
    }
    for (size_t i = 0; i < count; i++)
        oriel_direct_copy_word(dest + i * dest_stride, source + i * source_stride, size);
}

/* A constant block size turns each copy into one load and one store. */
void oriel_direct_copy_strided(char *dest, size_t dest_stride, const char *source,
                               size_t source_stride, size_t block_bytes, size_t blocks) {
    switch (block_bytes) {
    case 1: copy_elements(dest, dest_stride, source, source_stride, 1, blocks); break;
    case 2: copy_elements(dest, dest_stride, source, source_stride, 2, blocks); break;
    case 4: copy_elements(dest, dest_stride, source, source_stride, 4, blocks); break;
    case 8: copy_elements(dest, dest_stride, source, source_stride, 8, blocks); break;
    case 16: copy_blocks(dest, dest_stride, source, source_stride, 16, blocks); break;
    default: copy_blocks(dest, dest_stride, source, source_stride, block_bytes, blocks);
    }
}

uint64_t oriel_direct_add_real(void *word, size_t size, uint64_t operand) {
    uint64_t old = oriel_direct_atomic(word, ORIEL_AMO_FETCH, size, 0, 0), expected;
    do {
        expected = old;
        old = oriel_direct_atomic(word, ORIEL_AMO_COMPARE_SWAP, size,
                                  oriel_add_real_bits(expected, operand, size), expected);
    } while (old != expected);
    return old;
}
