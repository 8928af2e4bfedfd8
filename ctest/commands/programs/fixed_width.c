/* Open MPI's extensions, at 2 PEs. HIGH is a bit that a narrower type would lose, and each word has
 * a neighbour that a wider type would change. */
#include "expect.h"

#include <shmemx.h>

#define HIGH(T) ((T)((T)1 << (8 * sizeof(T) - 3)))

static long psync[SHMEM_SYNC_SIZE];

#define REDUCE(T, name, op, expected)                                                              \
    shmemx_##name##_##op##_to_all(sum, own, 1, 0, 0, 2, work, psync);                              \
    EXPECT(sum[0] == (T)(expected) && sum[1] == 0);                                                \
    shmem_barrier_all()

#define TRANSFERS_AND_REDUCTIONS(T, name)                                                          \
    static void name##_transfers_and_reductions(int me, int other) {                               \
        static T own[2] = {0, 1}, sum[2], work[SHMEM_REDUCE_MIN_WRKDATA_SIZE];                     \
        shmemx_##name##_p(own, me ? HIGH(T) + 2 : -2, other);                                      \
        shmem_barrier_all();                                                                       \
        EXPECT(shmemx_##name##_g(own, 0) == HIGH(T) + 2 && own[1] == 1);                           \
        REDUCE(T, name, and, HIGH(T) + 2);                                                         \
        REDUCE(T, name, or, -2);                                                                   \
        REDUCE(T, name, xor, -HIGH(T) - 4);                                                        \
        REDUCE(T, name, max, HIGH(T) + 2);                                                         \
        REDUCE(T, name, min, -2);                                                                  \
        REDUCE(T, name, sum, HIGH(T));                                                             \
        REDUCE(T, name, prod, -2 * HIGH(T) - 4);                                                   \
    }

#define ARITHMETIC(T, name)                                                                        \
    static void name##_arithmetic(int other) {                                                     \
        static T word[2];                                                                          \
        shmemx_##name##_set(word, -5, other);                                                      \
        shmem_quiet();                                                                             \
        EXPECT(shmemx_##name##_swap(word, HIGH(T), other) == -5);                                  \
        EXPECT(shmemx_##name##_cswap(word, HIGH(T), HIGH(T) + 1, other) == HIGH(T));               \
        EXPECT(shmemx_##name##_fadd(word, 10, other) == HIGH(T) + 1);                              \
        EXPECT(shmem_##name##_finc(word, other) == HIGH(T) + 11);                                  \
        shmemx_##name##_add(word, 100, other);                                                     \
        shmemx_##name##_inc(word, other);                                                          \
        shmem_quiet();                                                                             \
        EXPECT(shmemx_##name##_fetch(word, other) == HIGH(T) + 113);                               \
        shmemx_##name##_wait(word, 0);                                                             \
        shmemx_##name##_wait_until(word, SHMEM_CMP_EQ, HIGH(T) + 113);                             \
        EXPECT(word[0] == HIGH(T) + 113 && word[1] == 0);                                          \
    }

#define BITWISE(T, name, prefix)                                                                   \
    static void name##_bitwise(int other) {                                                        \
        static T word[2];                                                                          \
        EXPECT(prefix##atomic_fetch_or(word, HIGH(T) + 6, other) == 0);                            \
        EXPECT(prefix##atomic_fetch_xor(word, 3, other) == HIGH(T) + 6);                           \
        EXPECT(prefix##atomic_fetch_and(word, HIGH(T) + 3, other) == HIGH(T) + 5);                 \
        prefix##atomic_or(word, 9, other);                                                         \
        shmem_fence();                                                                             \
        prefix##atomic_xor(word, 24, other);                                                       \
        shmem_fence();                                                                             \
        prefix##atomic_and(word, HIGH(T) + 18, other);                                             \
        shmem_barrier_all();                                                                       \
        EXPECT(word[0] == HIGH(T) + 16 && word[1] == 0);                                           \
    }

TRANSFERS_AND_REDUCTIONS(int16_t, int16)
TRANSFERS_AND_REDUCTIONS(int32_t, int32)
TRANSFERS_AND_REDUCTIONS(int64_t, int64)
ARITHMETIC(int32_t, int32)
ARITHMETIC(int64_t, int64)
BITWISE(int32_t, int32, shmemx_int32_)
BITWISE(int64_t, int64, shmemx_int64_)
BITWISE(uint32_t, uint32, shmemx_uint32_)
BITWISE(uint64_t, uint64, shmemx_uint64_)
BITWISE(long long, generic, shmem_)

int main(void) {
    shmem_init();
    int me = shmem_my_pe(), other = 1 - me;
    int16_transfers_and_reductions(me, other);
    int32_transfers_and_reductions(me, other);
    int64_transfers_and_reductions(me, other);
    int32_arithmetic(other);
    int64_arithmetic(other);
    int32_bitwise(other);
    int64_bitwise(other);
    uint32_bitwise(other);
    uint64_bitwise(other);
    generic_bitwise(other);

    long long *block = (long long *)shmemx_malloc_with_hint(sizeof *block, SHMEM_HINT_ATOMICS);
    *block = 0;
    shmem_barrier_all();
    shmem_atomic_or(SHMEM_CTX_DEFAULT, block, 1LL << 40, other);
    shmem_barrier_all();
    EXPECT(*block == 1LL << 40);
    shmem_free(block);
    shmem_finalize();
    return 0;
}
