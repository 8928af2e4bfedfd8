/* The routines of <string.h> that copy and compare, and qsort. */
#include "tools/check/instrument/libc.h"

void *__real_memcpy(void *to, const void *from, size_t bytes);
void *__real_memmove(void *to, const void *from, size_t bytes);
void *__real_memset(void *to, int value, size_t bytes);
int __real_memcmp(const void *left, const void *right, size_t bytes);
char *__real_strcpy(char *to, const char *from);
char *__real_strncpy(char *to, const char *from, size_t bytes);
int __real_strcmp(const char *left, const char *right);
void __real_qsort(void *base, size_t count, size_t size, int (*order)(const void *, const void *));
int __real_bcmp(const void *left, const void *right, size_t bytes);
ORIEL_TWIN void *__real___memcpy_chk(void *to, const void *from, size_t bytes, size_t room);
ORIEL_TWIN void *__real___memmove_chk(void *to, const void *from, size_t bytes, size_t room);
ORIEL_TWIN void *__real___memset_chk(void *to, int value, size_t bytes, size_t room);
ORIEL_TWIN char *__real___strcpy_chk(char *to, const char *from, size_t room);
ORIEL_TWIN char *__real___strncpy_chk(char *to, const char *from, size_t bytes, size_t room);

void *__wrap_memcpy(void *to, const void *from, size_t bytes) {
    oriel_check_copy(ORIEL_CALLER, "memcpy", to, from, bytes);
    return __real_memcpy(to, from, bytes);
}

void *__wrap_memmove(void *to, const void *from, size_t bytes) {
    oriel_check_copy(ORIEL_CALLER, "memmove", to, from, bytes);
    return __real_memmove(to, from, bytes);
}

void *__wrap_memset(void *to, int value, size_t bytes) {
    oriel_check_range(ORIEL_CALLER, "memset", to, bytes, true);
    return __real_memset(to, value, bytes);
}

void *__wrap___memcpy_chk(void *to, const void *from, size_t bytes, size_t room) {
    oriel_check_copy(ORIEL_CALLER, "memcpy", to, from, bytes);
    return __real___memcpy_chk(to, from, bytes, room);
}

void *__wrap___memmove_chk(void *to, const void *from, size_t bytes, size_t room) {
    oriel_check_copy(ORIEL_CALLER, "memmove", to, from, bytes);
    return __real___memmove_chk(to, from, bytes, room);
}

void *__wrap___memset_chk(void *to, int value, size_t bytes, size_t room) {
    oriel_check_range(ORIEL_CALLER, "memset", to, bytes, true);
    return __real___memset_chk(to, value, bytes, room);
}

/* Clang 15 and later call these themselves. */
__typeof__(__wrap_memcpy) __tsan_memcpy __attribute__((alias("__wrap_memcpy")));
__typeof__(__wrap_memmove) __tsan_memmove __attribute__((alias("__wrap_memmove")));
__typeof__(__wrap_memset) __tsan_memset __attribute__((alias("__wrap_memset")));

static void check_memcmp(const void *caller, const void *left, const void *right, size_t bytes) {
    oriel_check_range(caller, "memcmp", left, bytes, false);
    oriel_check_range(caller, "memcmp", right, bytes, false);
}

int __wrap_memcmp(const void *left, const void *right, size_t bytes) {
    check_memcmp(ORIEL_CALLER, left, right, bytes);
    return __real_memcmp(left, right, bytes);
}

/* Clang calls this for a memcmp that only tests for equality, as in std::equal. */
int __wrap_bcmp(const void *left, const void *right, size_t bytes) {
    check_memcmp(ORIEL_CALLER, left, right, bytes);
    return __real_bcmp(left, right, bytes);
}

char *__wrap_strcpy(char *to, const char *from) {
    oriel_check_copy(ORIEL_CALLER, "strcpy", to, from, __real_strlen(from) + 1);
    return __real_strcpy(to, from);
}

char *__wrap___strcpy_chk(char *to, const char *from, size_t room) {
    oriel_check_copy(ORIEL_CALLER, "strcpy", to, from, __real_strlen(from) + 1);
    return __real___strcpy_chk(to, from, room);
}

static void check_strncpy(struct oriel_libc_call call, char *to, const char *from, size_t bytes) {
    oriel_libc_reads_prefix(call, from, bytes);
    oriel_libc_writes(call, to, bytes);
}

char *__wrap_strncpy(char *to, const char *from, size_t bytes) {
    check_strncpy(ORIEL_LIBC_CALL("strncpy"), to, from, bytes);
    return __real_strncpy(to, from, bytes);
}

char *__wrap___strncpy_chk(char *to, const char *from, size_t bytes, size_t room) {
    check_strncpy(ORIEL_LIBC_CALL("strncpy"), to, from, bytes);
    return __real___strncpy_chk(to, from, bytes, room);
}

size_t __wrap_strlen(const char *text) {
    size_t length = __real_strlen(text);
    oriel_check_range(ORIEL_CALLER, "strlen", text, length + 1, false);
    return length;
}

int __wrap_strcmp(const char *left, const char *right) {
    size_t length = 0;
    while (left[length] && left[length] == right[length]) length++;
    oriel_check_range(ORIEL_CALLER, "strcmp", left, length + 1, false);
    oriel_check_range(ORIEL_CALLER, "strcmp", right, length + 1, false);
    return __real_strcmp(left, right);
}

void __wrap_qsort(void *base, size_t count, size_t size, int (*order)(const void *, const void *)) {
    oriel_check_range(ORIEL_CALLER, "qsort", base, count * size, true);
    __real_qsort(base, count, size, order);
}
