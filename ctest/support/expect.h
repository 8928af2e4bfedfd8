/* Checks for test programs, in C and C++. A failed check says where and why, and ends the job.
 *   EXPECT(condition)
 *   EXPECT_EQ(actual, expected)   for two pointers, or two numbers of any types
 * Each argument is evaluated once. Numbers are compared by value, so -1 never equals UINT_MAX. */
#ifndef ORIEL_TEST_EXPECT_H
#define ORIEL_TEST_EXPECT_H

#include <stdio.h>
#include <stdlib.h>

/* Wide enough to hold every 64-bit integer exactly. */
__extension__ typedef long double _Complex expect_number;

/* Asks the launcher for the PE's number, so that checks work outside the library's lifetime. */
__attribute__((noreturn)) static inline void expect_fail(const char *file, int line,
                                                         const char *text, const char *detail) {
    const char *pe = getenv("PMI_RANK") ? getenv("PMI_RANK") : getenv("PMIX_RANK");
    fprintf(stderr, "%s:%d: PE %s: expected %s%s\n", file, line, pe ? pe : "0", text, detail);
    fflush(NULL);
    _Exit(1); /* exit() could wait for the other PEs in the library's exit handler */
}

static inline void expect_true(int holds, const char *file, int line, const char *text) {
    if (!holds) expect_fail(file, line, text, "");
}

static inline void expect_same_number(expect_number actual, expect_number expected,
                                      const char *file, int line, const char *text) {
    if (actual == expected) return;
    char detail[200];
    if (__imag__ actual == 0 && __imag__ expected == 0)
        snprintf(detail, sizeof detail, ", but got %.21Lg, not %.21Lg", __real__ actual,
                 __real__ expected);
    else
        snprintf(detail, sizeof detail, ", but got %.21Lg%+.21Lgi, not %.21Lg%+.21Lgi",
                 __real__ actual, __imag__ actual, __real__ expected, __imag__ expected);
    expect_fail(file, line, text, detail);
}

static inline void expect_same_pointer(const volatile void *actual, const volatile void *expected,
                                       const char *file, int line, const char *text) {
    if (actual == expected) return;
    char detail[80];
    snprintf(detail, sizeof detail, ", but got %p, not %p", (const void *)actual,
             (const void *)expected);
    expect_fail(file, line, text, detail);
}

#ifdef __cplusplus
static inline void expect_same(const volatile void *actual, const volatile void *expected,
                               const char *file, int line, const char *text) {
    expect_same_pointer(actual, expected, file, line, text);
}

template <typename Actual, typename Expected>
static inline auto expect_same(Actual actual, Expected expected, const char *file, int line,
                               const char *text) -> decltype(void(actual * 1.0L)) {
    expect_same_number(actual * 1.0L, expected * 1.0L, file, line, text);
}
#define EXPECT_SAME_FOR(value) expect_same
#else
/* The conditional operator promotes the narrow integer types to int. */
// clang-format off
#define EXPECT_SAME_FOR(value)                                                                     \
    _Generic(1 ? (value) : 0,                                                                      \
        int: expect_same_number, unsigned: expect_same_number,                                     \
        long: expect_same_number, unsigned long: expect_same_number,                               \
        long long: expect_same_number, unsigned long long: expect_same_number,                     \
        float: expect_same_number, float _Complex: expect_same_number,                             \
        double: expect_same_number, double _Complex: expect_same_number,                           \
        long double: expect_same_number, expect_number: expect_same_number,                        \
        default: expect_same_pointer)
// clang-format on
#endif

#define EXPECT(condition) expect_true(!!(condition), __FILE__, __LINE__, #condition)
#define EXPECT_EQ(actual, expected)                                                                \
    EXPECT_SAME_FOR(actual)(actual, expected, __FILE__, __LINE__, #actual " == " #expected)

#endif
