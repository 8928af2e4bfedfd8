/* Arithmetic on elements of any type, done in the widest one. */
#include "expect.h"
#include "seeded.h"
#include "typed.h"

#include <complex.h>
#include <string.h>

typedef union {
    element any;
    uint8_t u8;
    uint16_t u16;
    uint32_t u32;
    uint64_t u64[2];
    float f[2];
    double d[2];
    long double ld;
} view;

static bool is_integer(struct type type) { return type.kind == SIGNED || type.kind == UNSIGNED; }

bool does(const struct trial *trial, const char *part_of_operation) {
    return strstr(trial->routine->operation, part_of_operation);
}

void *at(const struct trial *trial, void *array, size_t index) {
    return (char *)array + index * trial->type.size;
}

element load(struct type type, const void *from) {
    element value = {.bytes = {0}};
    memcpy(&value, from, type.size);
    return value;
}

void store(struct type type, void *to, element value) { memcpy(to, &value, type.size); }

element of_integer(struct type type, uint64_t value) {
    switch (type.size) {
    case 1: return (view){.u8 = value}.any;
    case 2: return (view){.u16 = value}.any;
    case 4: return (view){.u32 = value}.any;
    default: return (view){.u64 = {value}}.any;
    }
}

uint64_t to_integer(struct type type, element value) {
    view v = {value};
    uint64_t bits = type.size == 1   ? v.u8
                    : type.size == 2 ? v.u16
                    : type.size == 4 ? v.u32
                                     : v.u64[0];
    uint64_t sign = type.kind == SIGNED ? (uint64_t)1 << (8 * type.size - 1) : 0;
    return (bits ^ sign) - sign;
}

static size_t part_size(struct type type) { return type.size / (type.kind == COMPLEX ? 2 : 1); }

element of_real(struct type type, long double real, long double imaginary) {
    if (part_size(type) == sizeof(float)) return (view){.f = {real, imaginary}}.any;
    if (part_size(type) == sizeof(double)) return (view){.d = {real, imaginary}}.any;
    return (view){.ld = real}.any;
}

static long double complex to_number(struct type type, element value) {
    view v = {load(type, &value)};
    if (type.kind == SIGNED) return (int64_t)to_integer(type, value);
    if (type.kind == UNSIGNED) return to_integer(type, value);
    if (part_size(type) == sizeof(float)) return v.f[0] + v.f[1] * I;
    return part_size(type) == sizeof(double) ? v.d[0] + v.d[1] * I : v.ld;
}

element sample(const struct trial *trial, int pe, enum role role, size_t index) {
    uint64_t bits = scramble(trial->seed + (index * MAX_PES + pe) * 4 + role);
    if (is_integer(trial->type)) return of_integer(trial->type, bits);
    if (trial->type.kind == BYTES) return (view){.u64 = {bits, scramble(bits)}}.any;
    return of_real(trial->type, (int64_t)bits / 3.0L, (int64_t)scramble(bits) / 3.0L);
}

int compare(struct type type, element a, element b) {
    long double x = creall(to_number(type, a)), y = creall(to_number(type, b));
    return (x > y) - (x < y);
}

element combine(const struct trial *trial, element a, element b) {
    struct type type = trial->type;
    if (does(trial, "max")) return compare(type, a, b) > 0 ? a : b;
    if (does(trial, "min")) return compare(type, a, b) < 0 ? a : b;
    if (!is_integer(type)) {
        long double complex x = to_number(type, a), y = to_number(type, b);
        long double complex result = does(trial, "prod") ? x * y : x + y;
        return of_real(type, creall(result), cimagl(result));
    }
    uint64_t x = to_integer(type, a), y = to_integer(type, b);
    if (does(trial, "and")) return of_integer(type, x & y);
    if (does(trial, "xor")) return of_integer(type, x ^ y);
    if (does(trial, "or")) return of_integer(type, x | y);
    return of_integer(type, does(trial, "prod") ? x * y : x + y);
}

void expect_that(const struct trial *trial, bool holds, const char *what) {
    expect_true(holds, trial->routine->name, trial->round, what);
}

void expect_element(const struct trial *trial, const char *what, void *array, size_t index,
                    element expected) {
    struct type type = trial->type;
    element actual = load(type, at(trial, array, index));
    if (memcmp(actual.bytes, expected.bytes, type.size) == 0) return;
    char text[80];
    snprintf(text, sizeof text, "the model's %s[%zu]", what, index);
    expect_that(trial, type.kind != BYTES, text);
    /* Equal numbers may differ in padding, or in the sign of a zero. */
    expect_same_number(to_number(type, actual), to_number(type, expected), trial->routine->name,
                       trial->round, text);
}
