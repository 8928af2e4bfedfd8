/* How the untyped core sees the standard's C types. */
#ifndef ORIEL_BASE_TYPES_H
#define ORIEL_BASE_TYPES_H

#include <limits.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

/* One of the kinds below, or-ed with the size in bytes. A bare size stands for untyped data. */
typedef unsigned oriel_type;

enum {
    ORIEL_SIGNED = 0x100,
    ORIEL_UNSIGNED = 0x200,
    ORIEL_REAL = 0x400,
    ORIEL_COMPLEX = 0x800,
    ORIEL_QUAD = 0x1000,
    ORIEL_CHAR = CHAR_MIN < 0 ? ORIEL_SIGNED : ORIEL_UNSIGNED,
    ORIEL_SIGNAL_TYPE = ORIEL_UNSIGNED | sizeof(uint64_t),
};

/* Fortran's REAL*16, which on x86-64 is not long double. A common block may misalign it. */
#if defined(__SIZEOF_FLOAT128__) && __LDBL_MANT_DIG__ != 113
typedef __float128 oriel_quad __attribute__((aligned(4)));
enum { ORIEL_HAVE_QUAD = 1 };
#else
typedef long double oriel_quad;
enum { ORIEL_HAVE_QUAD = __LDBL_MANT_DIG__ == 113 };
#endif

static inline size_t oriel_type_size(oriel_type type) { return type & 0xff; }

/* Atomics carry every operand in 64 bits, of which a 4-byte type uses the low half. */
static inline uint64_t oriel_load_bits(const void *from, size_t size) {
    uint32_t narrow;
    uint64_t wide;
    if (size == sizeof narrow) return *(uint32_t *)memcpy(&narrow, from, sizeof narrow);
    return *(uint64_t *)memcpy(&wide, from, sizeof wide);
}

static inline void oriel_store_bits(void *to, uint64_t bits, size_t size) {
    uint32_t narrow = (uint32_t)bits;
    if (size == sizeof narrow)
        memcpy(to, &narrow, sizeof narrow);
    else
        memcpy(to, &bits, sizeof bits);
}

static inline uint64_t oriel_bits_of_float(float value) {
    return oriel_load_bits(&value, sizeof value);
}

static inline uint64_t oriel_bits_of_double(double value) {
    return oriel_load_bits(&value, sizeof value);
}

static inline float oriel_float_of_bits(uint64_t bits) {
    float value;
    oriel_store_bits(&value, bits, sizeof value);
    return value;
}

static inline double oriel_double_of_bits(uint64_t bits) {
    double value;
    oriel_store_bits(&value, bits, sizeof value);
    return value;
}

/* The sum of two floats or two doubles. */
static inline uint64_t oriel_add_real_bits(uint64_t a, uint64_t b, size_t size) {
    return size == sizeof(float)
               ? oriel_bits_of_float(oriel_float_of_bits(a) + oriel_float_of_bits(b))
               : oriel_bits_of_double(oriel_double_of_bits(a) + oriel_double_of_bits(b));
}

#endif
