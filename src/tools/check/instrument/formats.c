/* Finds the memory that a format of printf or scanf makes the C library touch. */
#include "tools/check/instrument/libc.h"

#include <ctype.h>
#include <limits.h>

static bool is_one_of(char letter, const char *letters) {
    while (*letters && *letters != letter) letters++;
    return *letters;
}

static size_t take_number(const char **at) {
    size_t number = 0;
    for (; isdigit((unsigned char)**at); ++*at) number = number * 10 + (size_t)(**at - '0');
    return number;
}

struct length_modifier {
    size_t integer_bytes, real_bytes;
    bool present;
};

/* C23's "w32" is for an int32_t, and "wf32" for an int_fast32_t. */
static struct length_modifier take_width_in_bits(const char **at) {
    bool fast = *++*at == 'f';
    *at += fast;
    size_t bytes = take_number(at) / CHAR_BIT;
    if (fast && bytes == sizeof(int16_t))
        return (struct length_modifier){sizeof(int_fast16_t), 0, true};
    if (fast && bytes == sizeof(int32_t))
        return (struct length_modifier){sizeof(int_fast32_t), 0, true};
    return (struct length_modifier){bytes, 0, true};
}

static struct length_modifier take_length(const char **at) {
    char letter = **at;
    if (letter == 'w') return take_width_in_bits(at);
    if (!is_one_of(letter, "hljztLq"))
        return (struct length_modifier){sizeof(int), sizeof(float), false};
    bool doubled = *++*at == letter;
    *at += doubled;
    if (letter == 'h') return (struct length_modifier){doubled ? 1 : sizeof(short), 0, true};
    if (doubled || is_one_of(letter, "jLq"))
        return (struct length_modifier){sizeof(long long), sizeof(long double), true};
    return (struct length_modifier){sizeof(long), sizeof(double), true};
}

static bool skip_to_conversion(const char **at) {
    while (**at && **at != '%') ++*at;
    return *(*at)++;
}

static size_t take_precision(const char **at, va_list *arguments) {
    if (**at != '.') return PTRDIFF_MAX;
    if (*++*at != '*') return take_number(at);
    ++*at;
    int precision = va_arg(*arguments, int);
    return precision < 0 ? PTRDIFF_MAX : (size_t)precision;
}

// NOLINTBEGIN(bugprone-branch-clone,clang-analyzer-valist.Uninitialized): the types differ
static bool check_printed(struct oriel_libc_call call, const char **at, va_list *arguments) {
    while (is_one_of(**at, "-+ #0'")) ++*at;
    if (**at == '*') {
        if (isdigit((unsigned char)*++*at)) return false;
        (void)va_arg(*arguments, int);
    }
    take_number(at);
    size_t precision = take_precision(at, arguments);
    struct length_modifier length = take_length(at);
    char conversion = *(*at)++;
    if (conversion == 's') {
        const char *text = va_arg(*arguments, const char *);
        if (text && !length.present) oriel_libc_reads_prefix(call, text, precision);
    } else if (conversion == 'n') {
        oriel_libc_writes(call, va_arg(*arguments, void *), length.integer_bytes);
    } else if (conversion == 'p') {
        (void)va_arg(*arguments, void *);
    } else if (is_one_of(conversion, "bBdiouxX") && length.integer_bytes > sizeof(int)) {
        (void)va_arg(*arguments, long long);
    } else if (is_one_of(conversion, "bBdiouxXc")) {
        (void)va_arg(*arguments, int);
    } else if (is_one_of(conversion, "aAeEfFgG") && length.real_bytes > sizeof(double)) {
        (void)va_arg(*arguments, long double);
    } else if (is_one_of(conversion, "aAeEfFgG")) {
        (void)va_arg(*arguments, double);
    } else {
        return is_one_of(conversion, "%m");
    }
    return true;
}

static bool check_scanned(struct oriel_libc_call call, const char **at, va_list *arguments,
                          int *assigned) {
    bool suppressed = **at == '*';
    *at += suppressed;
    size_t width = take_number(at);
    struct length_modifier length = take_length(at);
    char conversion = *(*at)++;
    if (conversion == '%') return true;
    if (!is_one_of(conversion, "bBdiouxXnpaAeEfFgGcs[")) return false;
    if (conversion == '[') {
        *at += **at == '^';
        if (**at) ++*at; /* which may be a ']' */
        while (**at && **at != ']') ++*at;
    }
    if (suppressed) return true;
    char *to = va_arg(*arguments, char *);
    size_t bytes = length.integer_bytes;
    if (conversion == 'p') bytes = sizeof(void *);
    if (is_one_of(conversion, "aAeEfFgG")) bytes = length.real_bytes;
    if (conversion == 'c') bytes = width ? width : 1;
    if (is_one_of(conversion, "s[")) bytes = __real_strlen(to) + 1;
    oriel_libc_writes(call, to, bytes);
    *assigned -= conversion != 'n';
    return true;
}
// NOLINTEND(bugprone-branch-clone,clang-analyzer-valist.Uninitialized)

void oriel_libc_check_printf(struct oriel_libc_call call, const char *format, va_list arguments) {
    if (!format) return;
    oriel_libc_reads_string(call, format);
    va_list rest;
    va_copy(rest, arguments);
    while (skip_to_conversion(&format) && check_printed(call, &format, &rest)) continue;
    va_end(rest);
}

void oriel_libc_check_scanf(struct oriel_libc_call call, const char *format, va_list arguments,
                            int assigned) {
    va_list rest;
    va_copy(rest, arguments);
    while (assigned > 0 && skip_to_conversion(&format) &&
           check_scanned(call, &format, &rest, &assigned))
        continue;
    va_end(rest);
}
