/* Hashing of words, and random numbers. */
#ifndef ORIEL_BASE_HASH_H
#define ORIEL_BASE_HASH_H

#include <stdint.h>

#define ORIEL_GOLDEN_RATIO UINT64_C(0x9e3779b97f4a7c15)

/* Fibonacci hashing, to a number of 1 to 64 bits. */
static inline uint64_t oriel_hash_word(uint64_t word, int bits) {
    return word * ORIEL_GOLDEN_RATIO >> (64 - bits);
}

/* SplitMix64. Any seed will do as the first state. */
static inline uint64_t oriel_random(uint64_t *state) {
    uint64_t bits = *state += ORIEL_GOLDEN_RATIO;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
    return bits ^ bits >> 31;
}

#endif
