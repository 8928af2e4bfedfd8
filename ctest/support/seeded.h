/* Random numbers that are the same in every run, and on every PE that starts from the same seed. */
#ifndef ORIEL_TEST_SEEDED_H
#define ORIEL_TEST_SEEDED_H

#include <stdint.h>

/* Steele, Lea and Flood's SplitMix64. */
static inline uint64_t scramble(uint64_t x) {
    x += 0x9e3779b97f4a7c15u;
    x = (x ^ x >> 30) * 0xbf58476d1ce4e5b9u;
    x = (x ^ x >> 27) * 0x94d049bb133111ebu;
    return x ^ x >> 31;
}

static inline uint64_t draw_below(uint64_t *seed, uint64_t limit) {
    *seed = scramble(*seed);
    return limit > 1 ? *seed % limit : 0;
}

/* From 1 to 2^bits, with each order of magnitude as likely as another. */
static inline uint64_t draw_size(uint64_t *seed, int bits) {
    uint64_t magnitude = (uint64_t)1 << draw_below(seed, bits);
    return magnitude + draw_below(seed, magnitude + 1);
}

#endif
