#include "base/parse.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

static const char *skip_spaces(const char *text) { return text + strspn(text, " \t\r\n"); }

bool oriel_parse_count(const char *text, uint64_t *count) {
    text = skip_spaces(text);
    if (*text == '+') text++;
    if (!isdigit((unsigned char)*text)) return false;
    char *end;
    errno = 0;
    *count = strtoull(text, &end, 10);
    return errno == 0 && !*skip_spaces(end);
}

/* That decimal fraction of `unit`, rounded up. It multiplies from the last digit, as on paper. */
static uint64_t fraction_of(uint64_t unit, const char *digits, size_t count) {
    uint64_t carry = 0;
    bool inexact = false;
    while (count-- > 0) {
        uint64_t product = (uint64_t)(digits[count] - '0') * unit + carry;
        inexact |= product % 10 != 0;
        carry = product / 10;
    }
    return carry + inexact;
}

/* Not strtod, which rounds, and whose decimal point follows the program's locale. */
bool oriel_parse_size(const char *text, uint64_t *bytes) {
    static const char digits[] = "0123456789", units[] = "bkmgt";
    text = skip_spaces(text);
    size_t whole_digits = strspn(text, digits);
    const char *fraction = text + whole_digits + (text[whole_digits] == '.');
    size_t fraction_digits = strspn(fraction, digits);
    const char *suffix = skip_spaces(fraction + fraction_digits);
    const char *letter = *suffix ? strchr(units, tolower((unsigned char)*suffix)) : units;
    if (whole_digits + fraction_digits == 0 || !letter) return false;
    uint64_t unit = UINT64_C(1) << 10 * (letter - units), whole = strtoull(text, NULL, 10);
    if (whole > INT64_MAX / unit) return false;
    *bytes = whole * unit + fraction_of(unit, fraction, fraction_digits);
    return *bytes <= INT64_MAX;
}

static bool find_word(const char *text, const char *words, uint64_t *index) {
    for (*index = 0; *words; ++*index) {
        size_t length = strcspn(words, "|"), same = 0;
        while (same < length && words[same] == (strchr("_ ", text[same]) && text[same]
                                                    ? '-'
                                                    : tolower((unsigned char)text[same])))
            same++;
        if (same == length && !*skip_spaces(text + length)) return true;
        words += length + (words[length] != '\0');
    }
    return false;
}

bool oriel_parse_word(const char *text, const char *words, uint64_t *index) {
    text = skip_spaces(text);
    if (find_word(text, "1|yes|true", index)) text = "on";
    if (find_word(text, "0|no|false", index)) text = "off";
    return find_word(text, words, index);
}

size_t oriel_edit_distance(const char *a, const char *b) {
    size_t row[64], width = strnlen(b, 63);
    for (size_t j = 0; j <= width; j++) row[j] = j;
    for (; *a; a++) {
        size_t diagonal = row[0]++;
        for (size_t j = 1; j <= width; j++) {
            size_t best =
                diagonal + (toupper((unsigned char)*a) != toupper((unsigned char)b[j - 1]));
            diagonal = row[j];
            if (row[j] + 1 < best) best = row[j] + 1;
            if (row[j - 1] + 1 < best) best = row[j - 1] + 1;
            row[j] = best;
        }
    }
    return row[width];
}

bool oriel_has_any_prefix(const char *name, const char *const *prefixes) {
    for (; *prefixes; prefixes++)
        if (!strncmp(name, *prefixes, strlen(*prefixes))) return true;
    return false;
}
