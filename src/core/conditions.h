/* Waits and tests on symmetric words. */
#ifndef ORIEL_CORE_CONDITIONS_H
#define ORIEL_CORE_CONDITIONS_H

#include "base/call.h"

#include <shmem.h>

/* Performs an oriel_condition. */
void oriel_condition_perform(struct oriel_call *call);

/* Reads a word of 2, 4 or 8 bytes whole, and extends it to 64 bits as a cast of its type would. */
static inline uint64_t oriel_read_word(const void *word, oriel_type type) {
    bool is_signed = type & ORIEL_SIGNED;
    if (oriel_type_size(type) == 8)
        return __atomic_load_n((const uint64_t *)word, __ATOMIC_ACQUIRE);
    if (oriel_type_size(type) == 4) {
        uint32_t bits = __atomic_load_n((const uint32_t *)word, __ATOMIC_ACQUIRE);
        return is_signed ? (uint64_t)(int32_t)bits : bits;
    }
    uint16_t bits = __atomic_load_n((const uint16_t *)word, __ATOMIC_ACQUIRE);
    return is_signed ? (uint64_t)(int16_t)bits : bits;
}

static inline bool oriel_compare(uint64_t word, int cmp, uint64_t value, oriel_type type) {
    bool less = type & ORIEL_SIGNED ? (int64_t)word < (int64_t)value : word < value;
    switch (cmp) {
    case SHMEM_CMP_EQ: return word == value;
    case SHMEM_CMP_NE: return word != value;
    case SHMEM_CMP_GT: return !less && word != value;
    case SHMEM_CMP_GE: return !less;
    case SHMEM_CMP_LT: return less;
    default: return less || word == value;
    }
}

#endif
