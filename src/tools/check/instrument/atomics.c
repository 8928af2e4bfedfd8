/* -fsanitize=thread replaces C11 and OpenMP atomics with these calls. The strongest memory order
 * serves for all, so their last arguments are ignored. */
#include "tools/check/instrument/accesses.h"

#define ORDER __attribute__((unused)) int

/* Brackets the operation, so that whoever sees its value also sees its clock. */
#define ATOMIC(type, writes, operation)                                                            \
    oriel_thread_hooks->before_atomic(ORIEL_CALLER, at, sizeof *at, writes);                       \
    type result = operation;                                                                       \
    oriel_thread_hooks->after_atomic(at, sizeof *at);                                              \
    return result

#define UPDATE(bits, name, builtin)                                                                \
    uint##bits##_t __tsan_atomic##bits##_##name(volatile uint##bits##_t *at, uint##bits##_t value, \
                                                ORDER order) {                                     \
        ATOMIC(uint##bits##_t, true, builtin(at, value, __ATOMIC_SEQ_CST));                        \
    }

#define COMPARE(bits, name)                                                                        \
    int __tsan_atomic##bits##_##name(volatile uint##bits##_t *at, uint##bits##_t *expected,        \
                                     uint##bits##_t value, ORDER order, ORDER failure_order) {     \
        ATOMIC(int, true,                                                                          \
               __atomic_compare_exchange_n(at, expected, value, false, __ATOMIC_SEQ_CST,           \
                                           __ATOMIC_SEQ_CST));                                     \
    }

#define ATOMICS(bits)                                                                              \
    uint##bits##_t __tsan_atomic##bits##_load(const volatile uint##bits##_t *at, ORDER order) {    \
        ATOMIC(uint##bits##_t, false, __atomic_load_n(at, __ATOMIC_SEQ_CST));                      \
    }                                                                                              \
    void __tsan_atomic##bits##_store(volatile uint##bits##_t *at, uint##bits##_t value,            \
                                     ORDER order) {                                                \
        oriel_thread_hooks->before_atomic(ORIEL_CALLER, at, sizeof *at, true);                     \
        __atomic_store_n(at, value, __ATOMIC_SEQ_CST);                                             \
    }                                                                                              \
    uint##bits##_t __tsan_atomic##bits##_compare_exchange_val(                                     \
        volatile uint##bits##_t *at, uint##bits##_t expected, uint##bits##_t value, ORDER order,   \
        ORDER failure_order) {                                                                     \
        ATOMIC(uint##bits##_t, true, __sync_val_compare_and_swap(at, expected, value));            \
    }                                                                                              \
    COMPARE(bits, compare_exchange_strong)                                                         \
    COMPARE(bits, compare_exchange_weak)                                                           \
    UPDATE(bits, exchange, __atomic_exchange_n)                                                    \
    UPDATE(bits, fetch_add, __atomic_fetch_add)                                                    \
    UPDATE(bits, fetch_sub, __atomic_fetch_sub)                                                    \
    UPDATE(bits, fetch_and, __atomic_fetch_and)                                                    \
    UPDATE(bits, fetch_or, __atomic_fetch_or)                                                      \
    UPDATE(bits, fetch_xor, __atomic_fetch_xor)                                                    \
    UPDATE(bits, fetch_nand, __atomic_fetch_nand)

ATOMICS(8)
ATOMICS(16)
ATOMICS(32)
ATOMICS(64)

void __tsan_atomic_thread_fence(ORDER order) { __sync_synchronize(); }
void __tsan_atomic_signal_fence(ORDER order) { __atomic_signal_fence(__ATOMIC_SEQ_CST); }

/* Newer libstdc++ marks the lock inside std::atomic<std::shared_ptr> with these. That lock is made
 * of the atomics above, which already give its order. */
#define IGNORED __attribute__((unused))
void __tsan_mutex_destroy(IGNORED void *lock, IGNORED unsigned flags) {}
void __tsan_mutex_pre_lock(IGNORED void *lock, IGNORED unsigned flags) {}
void __tsan_mutex_post_lock(IGNORED void *lock, IGNORED unsigned flags, IGNORED int depth) {}
int __tsan_mutex_pre_unlock(IGNORED void *lock, IGNORED unsigned flags) { return 0; }
void __tsan_mutex_post_unlock(IGNORED void *lock, IGNORED unsigned flags) {}
void __tsan_mutex_pre_signal(IGNORED void *lock, IGNORED unsigned flags) {}
void __tsan_mutex_post_signal(IGNORED void *lock, IGNORED unsigned flags) {}
