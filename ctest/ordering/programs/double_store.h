#ifndef ORIEL_TEST_DOUBLE_STORE_H
#define ORIEL_TEST_DOUBLE_STORE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Spares the calling thread the pause. */
extern _Thread_local bool single_stores;

/* The value of 2, 4 or 8 bytes that double_store.c stores twice. */
static inline uint64_t marked_word(size_t bytes) {
    return UINT64_C(0x5a17c3e96b2d4f81) >> (64 - 8 * bytes);
}

#endif
