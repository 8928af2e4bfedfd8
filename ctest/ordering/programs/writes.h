/* Every way to write to another PE that the standard's table of memory ordering lists. */
#ifndef ORIEL_TEST_WRITES_H
#define ORIEL_TEST_WRITES_H

#include "expect.h"

#include <shmem.h>
#include <stdbool.h>

/* Between hosts, a medium put takes the channel only if it has a signal, and a large one never. */
enum { SMALL_WORDS = 6, MEDIUM_WORDS = 2000, LARGE_WORDS = 17000, STRIDE = 3 };

enum write {
    P,
    PUT,
    PUT_LARGE,
    PUT_NBI,
    PUT_LARGE_NBI,
    IPUT,
    PUT_SIGNAL,
    PUT_SIGNAL_NBI,
    PUT_LARGE_SIGNAL_NBI,
    SET,
    ADD,
    XOR,
    SWAP,
    COMPARE_SWAP,
    FETCH_ADD_NBI,
    SIGNAL_SET,
    SIGNAL_ADD,
    WRITES,
};

static const char *const write_names[WRITES] = {
    "p",
    "put",
    "large put",
    "put_nbi",
    "large put_nbi",
    "iput",
    "put_signal",
    "put_signal_nbi",
    "large put_signal_nbi",
    "set",
    "add",
    "xor",
    "swap",
    "compare_swap",
    "fetch_add_nbi",
    "signal_set",
    "signal_add",
};

/* A write gives one value to the first word, and to as many more as its kind takes. */
struct cell {
    uint64_t words[LARGE_WORDS];
    uint64_t signal; /* counts the puts with a signal */
};

/* What a non-blocking write uses until the next quiet. */
struct buffers {
    uint64_t source[LARGE_WORDS];
    uint64_t fetched;
};

static inline bool is_atomic(enum write write) { return write >= SET; }

static inline bool has_signal(enum write write) {
    return write == PUT_SIGNAL || write == PUT_SIGNAL_NBI || write == PUT_LARGE_SIGNAL_NBI;
}

static inline bool is_nonblocking(enum write write) {
    return write == PUT_NBI || write == PUT_LARGE_NBI || write == PUT_SIGNAL_NBI ||
           write == PUT_LARGE_SIGNAL_NBI || write == FETCH_ADD_NBI;
}

static inline size_t words_of(enum write write) {
    if (write == P || is_atomic(write)) return 1;
    if (write == PUT_SIGNAL_NBI) return MEDIUM_WORDS;
    bool large = write == PUT_LARGE || write == PUT_LARGE_NBI || write == PUT_LARGE_SIGNAL_NBI;
    return large ? LARGE_WORDS : SMALL_WORDS;
}

static inline size_t stride_of(enum write write) { return write == IPUT ? STRIDE : 1; }

/* Takes the first word from `old` to `value`. A blocking write's source is spoiled at once. */
static inline void write_cell(shmem_ctx_t ctx, enum write write, struct cell *cell, uint64_t old,
                              uint64_t value, int pe, struct buffers *buffers) {
    uint64_t *word = cell->words, *source = buffers->source;
    size_t count = words_of(write);
    for (size_t i = 0; i < count; i++) source[i] = value;
    switch (write) {
    case P: shmem_p(ctx, word, value, pe); break;
    case PUT:
    case PUT_LARGE: shmem_put(ctx, word, source, count, pe); break;
    case PUT_NBI:
    case PUT_LARGE_NBI: shmem_put_nbi(ctx, word, source, count, pe); break;
    case IPUT: shmem_iput(ctx, word, source, STRIDE, 1, count, pe); break;
    case PUT_SIGNAL:
        shmem_put_signal(ctx, word, source, count, &cell->signal, 1, SHMEM_SIGNAL_ADD, pe);
        break;
    case PUT_SIGNAL_NBI:
    case PUT_LARGE_SIGNAL_NBI:
        shmem_put_signal_nbi(ctx, word, source, count, &cell->signal, 1, SHMEM_SIGNAL_ADD, pe);
        break;
    case SET: shmem_atomic_set(ctx, word, value, pe); break;
    case ADD: shmem_atomic_add(ctx, word, value - old, pe); break;
    case XOR: shmem_atomic_xor(ctx, word, value ^ old, pe); break;
    case SWAP: EXPECT_EQ(shmem_atomic_swap(ctx, word, value, pe), old); break;
    case COMPARE_SWAP: EXPECT_EQ(shmem_atomic_compare_swap(ctx, word, old, value, pe), old); break;
    case FETCH_ADD_NBI:
        shmem_atomic_fetch_add_nbi(ctx, &buffers->fetched, word, value - old, pe);
        break;
    case SIGNAL_SET: shmem_signal_set(ctx, word, value, pe); break;
    default: shmem_signal_add(ctx, word, value - old, pe);
    }
    for (size_t i = 0; i < count && !is_nonblocking(write); i++) source[i] = 0;
}

#endif
