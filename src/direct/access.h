/* src/direct is all that host-mates do in shared memory: puts, gets and atomics (this file), and
 * barriers (host_sync.h).
 *
 * - It makes no MPI call and checks no argument. Callers find the address in the reach table.
 * - One word moves in one store. Any thread may make the calls in this file. */
#ifndef ORIEL_DIRECT_ACCESS_H
#define ORIEL_DIRECT_ACCESS_H

#include "base/call.h"

/* Forces inlining, but only in an optimized build. Without the optimizer, each of a thousand entry
 * points would keep a full copy of the function. */
#ifdef __OPTIMIZE__
#define ORIEL_INLINE static inline __attribute__((always_inline))
#else
#define ORIEL_INLINE static inline
#endif

enum { ORIEL_COPY_PIECE = 256 << 10 };

void oriel_direct_copy_in_pieces(char *dest, const char *source, size_t bytes);

/* Copies 1, 2, 4 or 8 bytes with one store. memmove may store twice, and its second store would
 * bring back a flag that a waiter has already seen and cleared. */
ORIEL_INLINE void oriel_direct_copy_word(void *dest, const void *source, size_t bytes) {
    typedef uint64_t __attribute__((may_alias, aligned(1))) any_64;
    typedef uint32_t __attribute__((may_alias, aligned(1))) any_32;
    typedef uint16_t __attribute__((may_alias, aligned(1))) any_16;
    switch (bytes) {
    case 8: *(any_64 *)dest = *(const any_64 *)source; break;
    case 4: *(any_32 *)dest = *(const any_32 *)source; break;
    case 2: *(any_16 *)dest = *(const any_16 *)source; break;
    default: *(char *)dest = *(const char *)source;
    }
}

/* One word moves in one store, so a PE that waits on it never sees half. The ranges may overlap,
 * as in a put to oneself. */
ORIEL_INLINE void oriel_direct_copy(void *dest, const void *source, size_t bytes) {
    if (bytes == 8)
        oriel_direct_copy_word(dest, source, 8);
    else if (__builtin_expect(bytes > 4 && bytes <= ORIEL_COPY_PIECE, true))
        memmove(dest, source, bytes);
    else if (bytes == 4 || bytes == 2 || bytes == 1)
        oriel_direct_copy_word(dest, source, bytes);
    else
        oriel_direct_copy_in_pieces(dest, source, bytes);
}

void oriel_direct_copy_strided(char *dest, size_t dest_stride, const char *source,
                               size_t source_stride, size_t block_bytes, size_t blocks);

/* Whether this thread has made a fence since its last atomic fetch. */
extern __attribute__((visibility("hidden"),
                      tls_model("initial-exec"))) _Thread_local bool oriel_direct_fenced;

/* Orders earlier loads and stores before later stores, which takes no instruction on x86. The
 * standard's fence also orders them before a later atomic fetch. That takes a full barrier, which
 * is left to the fetch. */
ORIEL_INLINE void oriel_direct_fence(void) {
    __atomic_thread_fence(__ATOMIC_RELEASE);
    oriel_direct_fenced = true;
}

/* Makes earlier stores visible before anything that follows. */
ORIEL_INLINE void oriel_direct_quiet(void) { __atomic_thread_fence(__ATOMIC_SEQ_CST); }

/* Call it after a blocking get, whose loads must finish before the caller's next operation. x86
 * guarantees that anyway, and there even an empty fence would stop the copy from being a tail
 * call. */
ORIEL_INLINE void oriel_direct_acquire(void) {
#ifndef __x86_64__
    __atomic_thread_fence(__ATOMIC_ACQUIRE);
#endif
}

/* Whether the atomic may execute as a plain load, which is no barrier. On x86 even a
 * compare-and-swap that fails is a full barrier. */
ORIEL_INLINE bool oriel_direct_may_only_load(enum oriel_amo op) {
#ifdef __x86_64__
    return op == ORIEL_AMO_FETCH;
#else
    return op == ORIEL_AMO_FETCH || op == ORIEL_AMO_COMPARE_SWAP;
#endif
}

/* Returns the old value. CPUs have no such instruction, so it repeats a compare-and-swap. */
uint64_t oriel_direct_add_real(void *word, size_t size, uint64_t operand);

ORIEL_INLINE uint64_t oriel_direct_atomic_64(uint64_t *word, enum oriel_amo op, uint64_t operand,
                                             uint64_t compare) {
    switch (op) {
    case ORIEL_AMO_FETCH: return __atomic_load_n(word, __ATOMIC_SEQ_CST);
    case ORIEL_AMO_SWAP: return __atomic_exchange_n(word, operand, __ATOMIC_SEQ_CST);
    case ORIEL_AMO_ADD: return __atomic_fetch_add(word, operand, __ATOMIC_SEQ_CST);
    case ORIEL_AMO_AND: return __atomic_fetch_and(word, operand, __ATOMIC_SEQ_CST);
    case ORIEL_AMO_OR: return __atomic_fetch_or(word, operand, __ATOMIC_SEQ_CST);
    case ORIEL_AMO_XOR: return __atomic_fetch_xor(word, operand, __ATOMIC_SEQ_CST);
    case ORIEL_AMO_ADD_REAL: return oriel_direct_add_real(word, sizeof *word, operand);
    default:
        __atomic_compare_exchange_n(word, &compare, operand, false, __ATOMIC_SEQ_CST,
                                    __ATOMIC_SEQ_CST);
        return compare;
    }
}

ORIEL_INLINE uint32_t oriel_direct_atomic_32(uint32_t *word, enum oriel_amo op, uint32_t operand,
                                             uint32_t compare) {
    switch (op) {
    case ORIEL_AMO_FETCH: return __atomic_load_n(word, __ATOMIC_SEQ_CST);
    case ORIEL_AMO_SWAP: return __atomic_exchange_n(word, operand, __ATOMIC_SEQ_CST);
    case ORIEL_AMO_ADD: return __atomic_fetch_add(word, operand, __ATOMIC_SEQ_CST);
    case ORIEL_AMO_AND: return __atomic_fetch_and(word, operand, __ATOMIC_SEQ_CST);
    case ORIEL_AMO_OR: return __atomic_fetch_or(word, operand, __ATOMIC_SEQ_CST);
    case ORIEL_AMO_XOR: return __atomic_fetch_xor(word, operand, __ATOMIC_SEQ_CST);
    case ORIEL_AMO_ADD_REAL: return (uint32_t)oriel_direct_add_real(word, sizeof *word, operand);
    default:
        __atomic_compare_exchange_n(word, &compare, operand, false, __ATOMIC_SEQ_CST,
                                    __ATOMIC_SEQ_CST);
        return compare;
    }
}

/* Returns the old value. */
ORIEL_INLINE uint64_t oriel_direct_atomic(void *word, enum oriel_amo op, size_t size,
                                          uint64_t operand, uint64_t compare) {
    if (oriel_direct_may_only_load(op) && __builtin_expect(oriel_direct_fenced, false)) {
        oriel_direct_fenced = false;
        oriel_direct_quiet();
    }
    if (size == sizeof(uint64_t)) return oriel_direct_atomic_64(word, op, operand, compare);
    return oriel_direct_atomic_32(word, op, (uint32_t)operand, (uint32_t)compare);
}

/* For an atomic whose old value nobody wants: a set is then a plain store. */
ORIEL_INLINE void oriel_direct_post(void *word, enum oriel_amo op, size_t size, uint64_t operand) {
    if (op != ORIEL_AMO_SWAP)
        oriel_direct_atomic(word, op, size, operand, 0);
    else if (size == sizeof(uint64_t))
        __atomic_store_n((uint64_t *)word, operand, __ATOMIC_RELEASE);
    else
        __atomic_store_n((uint32_t *)word, (uint32_t)operand, __ATOMIC_RELEASE);
}

#endif
