/* The routines that append to, search and convert strings. */
#include "tools/check/instrument/libc.h"

#include <ctype.h>

char *__real_stpcpy(char *to, const char *from);
char *__real_strcat(char *to, const char *from);
char *__real_strncat(char *to, const char *from, size_t most);
char *__real_strdup(const char *text);
char *__real_strndup(const char *text, size_t most);
int __real_strncmp(const char *left, const char *right, size_t most);
int __real_strcasecmp(const char *left, const char *right);
int __real_strncasecmp(const char *left, const char *right, size_t most);
void *__real_memchr(const void *from, int byte, size_t bytes);
char *__real_strchr(const char *text, int byte);
char *__real_strrchr(const char *text, int byte);
char *__real_strstr(const char *text, const char *part);
char *__real_strpbrk(const char *text, const char *set);
size_t __real_strspn(const char *text, const char *set);
size_t __real_strcspn(const char *text, const char *set);
char *__real_strtok(char *text, const char *set);
ORIEL_TWIN char *__real___stpcpy_chk(char *to, const char *from, size_t room);
ORIEL_TWIN char *__real___strcat_chk(char *to, const char *from, size_t room);
ORIEL_TWIN char *__real___strncat_chk(char *to, const char *from, size_t most, size_t room);

size_t __wrap_strnlen(const char *text, size_t most) {
    return oriel_libc_reads_prefix(ORIEL_LIBC_CALL("strnlen"), text, most);
}

static void check_stpcpy(struct oriel_libc_call call, char *to, const char *from) {
    oriel_libc_writes(call, to, oriel_libc_reads_string(call, from) + 1);
}

char *__wrap_stpcpy(char *to, const char *from) {
    check_stpcpy(ORIEL_LIBC_CALL("stpcpy"), to, from);
    return __real_stpcpy(to, from);
}

char *__wrap___stpcpy_chk(char *to, const char *from, size_t room) {
    check_stpcpy(ORIEL_LIBC_CALL("stpcpy"), to, from);
    return __real___stpcpy_chk(to, from, room);
}

static void check_append(struct oriel_libc_call call, char *to, const char *from, size_t most) {
    char *end = to + oriel_libc_reads_string(call, to);
    oriel_libc_writes(call, end, oriel_libc_reads_prefix(call, from, most) + 1);
}

char *__wrap_strcat(char *to, const char *from) {
    check_append(ORIEL_LIBC_CALL("strcat"), to, from, PTRDIFF_MAX);
    return __real_strcat(to, from);
}

char *__wrap_strncat(char *to, const char *from, size_t most) {
    check_append(ORIEL_LIBC_CALL("strncat"), to, from, most);
    return __real_strncat(to, from, most);
}

char *__wrap___strcat_chk(char *to, const char *from, size_t room) {
    check_append(ORIEL_LIBC_CALL("strcat"), to, from, PTRDIFF_MAX);
    return __real___strcat_chk(to, from, room);
}

char *__wrap___strncat_chk(char *to, const char *from, size_t most, size_t room) {
    check_append(ORIEL_LIBC_CALL("strncat"), to, from, most);
    return __real___strncat_chk(to, from, most, room);
}

char *__wrap_strdup(const char *text) {
    oriel_libc_reads_string(ORIEL_LIBC_CALL("strdup"), text);
    return __real_strdup(text);
}

char *__wrap_strndup(const char *text, size_t most) {
    oriel_libc_reads_prefix(ORIEL_LIBC_CALL("strndup"), text, most);
    return __real_strndup(text, most);
}

static void check_comparison(struct oriel_libc_call call, const char *left, const char *right,
                             size_t most, bool ignores_case) {
    size_t bytes = 0;
    for (bool same = true; same && bytes < most; bytes++) {
        unsigned char a = (unsigned char)left[bytes], b = (unsigned char)right[bytes];
        same = a && (ignores_case ? tolower(a) == tolower(b) : a == b);
    }
    oriel_libc_reads(call, left, bytes);
    oriel_libc_reads(call, right, bytes);
}

int __wrap_strncmp(const char *left, const char *right, size_t most) {
    check_comparison(ORIEL_LIBC_CALL("strncmp"), left, right, most, false);
    return __real_strncmp(left, right, most);
}

int __wrap_strcasecmp(const char *left, const char *right) {
    check_comparison(ORIEL_LIBC_CALL("strcasecmp"), left, right, SIZE_MAX, true);
    return __real_strcasecmp(left, right);
}

int __wrap_strncasecmp(const char *left, const char *right, size_t most) {
    check_comparison(ORIEL_LIBC_CALL("strncasecmp"), left, right, most, true);
    return __real_strncasecmp(left, right, most);
}

void *__wrap_memchr(const void *from, int byte, size_t bytes) {
    char *found = __real_memchr(from, byte, bytes);
    oriel_libc_reads(ORIEL_LIBC_CALL("memchr"), from,
                     found ? (size_t)(found - (const char *)from) + 1 : bytes);
    return found;
}

static char *check_search(struct oriel_libc_call call, const char *text, char *found,
                          size_t found_bytes) {
    if (found)
        oriel_libc_reads(call, text, (size_t)(found - text) + found_bytes);
    else
        oriel_libc_reads_string(call, text);
    return found;
}

char *__wrap_strchr(const char *text, int byte) {
    return check_search(ORIEL_LIBC_CALL("strchr"), text, __real_strchr(text, byte), 1);
}

char *__wrap_strrchr(const char *text, int byte) {
    oriel_libc_reads_string(ORIEL_LIBC_CALL("strrchr"), text);
    return __real_strrchr(text, byte);
}

char *__wrap_strstr(const char *text, const char *part) {
    struct oriel_libc_call call = ORIEL_LIBC_CALL("strstr");
    return check_search(call, text, __real_strstr(text, part), oriel_libc_reads_string(call, part));
}

char *__wrap_strpbrk(const char *text, const char *set) {
    struct oriel_libc_call call = ORIEL_LIBC_CALL("strpbrk");
    oriel_libc_reads_string(call, set);
    return check_search(call, text, __real_strpbrk(text, set), 1);
}

static size_t check_span(struct oriel_libc_call call, const char *text, const char *set,
                         size_t length) {
    oriel_libc_reads_string(call, set);
    oriel_libc_reads(call, text, length + 1);
    return length;
}

size_t __wrap_strspn(const char *text, const char *set) {
    return check_span(ORIEL_LIBC_CALL("strspn"), text, set, __real_strspn(text, set));
}

size_t __wrap_strcspn(const char *text, const char *set) {
    return check_span(ORIEL_LIBC_CALL("strcspn"), text, set, __real_strcspn(text, set));
}

/* Whether it wrote the token's end cannot be told afterwards, so only the read counts. */
char *__wrap_strtok(char *text, const char *set) {
    char *token = __real_strtok(text, set);
    if (token) oriel_libc_reads_string(ORIEL_LIBC_CALL("strtok"), token);
    return token;
}

static void check_number(struct oriel_libc_call call, const char *text, char *stop, char **end) {
    oriel_libc_reads(call, text, stop == text ? 1 : (size_t)(stop - text));
    if (end) *end = stop;
}

/* With a bad base, the routines leave `stop` alone. */
#define STRING_TO_INTEGER(type, prefix, routine)                                                   \
    ORIEL_TWIN type __real_##prefix##routine(const char *text, char **end, int base);              \
    type __wrap_##prefix##routine(const char *text, char **end, int base) {                        \
        char *stop = (char *)text;                                                                 \
        type value = __real_##prefix##routine(text, &stop, base);                                  \
        check_number(ORIEL_LIBC_CALL(#routine), text, stop, end);                                  \
        return value;                                                                              \
    }

#define STRING_TO_INTEGERS(prefix)                                                                 \
    STRING_TO_INTEGER(long, prefix, strtol)                                                        \
    STRING_TO_INTEGER(long long, prefix, strtoll)                                                  \
    STRING_TO_INTEGER(intmax_t, prefix, strtoimax)                                                 \
    STRING_TO_INTEGER(unsigned long, prefix, strtoul)                                              \
    STRING_TO_INTEGER(unsigned long long, prefix, strtoull)                                        \
    STRING_TO_INTEGER(uintmax_t, prefix, strtoumax)

STRING_TO_INTEGERS()
STRING_TO_INTEGERS(__isoc23_)

#define STRING_TO_REAL(type, routine)                                                              \
    type __real_##routine(const char *text, char **end);                                           \
    type __wrap_##routine(const char *text, char **end) {                                          \
        char *stop;                                                                                \
        type value = __real_##routine(text, &stop);                                                \
        check_number(ORIEL_LIBC_CALL(#routine), text, stop, end);                                  \
        return value;                                                                              \
    }

STRING_TO_REAL(float, strtof)
STRING_TO_REAL(double, strtod)
STRING_TO_REAL(long double, strtold)

double __wrap_atof(const char *text) {
    char *stop;
    double value = __real_strtod(text, &stop);
    check_number(ORIEL_LIBC_CALL("atof"), text, stop, NULL);
    return value;
}

static long long to_integer(struct oriel_libc_call call, const char *text) {
    char *stop;
    long long value = __real_strtoll(text, &stop, 10);
    check_number(call, text, stop, NULL);
    return value;
}

int __wrap_atoi(const char *text) { return (int)to_integer(ORIEL_LIBC_CALL("atoi"), text); }
long __wrap_atol(const char *text) { return (long)to_integer(ORIEL_LIBC_CALL("atol"), text); }
long long __wrap_atoll(const char *text) { return to_integer(ORIEL_LIBC_CALL("atoll"), text); }
