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

/* Not strtod, whose decimal point follows the program's locale. */
bool oriel_parse_size(const char *text, uint64_t *bytes) {
    long double number = 0, divisor = 1;
    bool fraction = false, digits = false;
    for (text = skip_spaces(text); isdigit((unsigned char)*text) || (*text == '.' && !fraction);
         text++) {
        if (*text == '.') {
            fraction = true;
            continue;
        }
        digits = true;
        number = number * 10 + (*text - '0');
        if (fraction) divisor *= 10;
    }
    text = skip_spaces(text);
    static const char units[] = "bkmgt";
    const char *unit = *text ? strchr(units, tolower((unsigned char)*text)) : units;
    if (!digits || !unit) return false;
    number = number * (long double)(UINT64_C(1) << 10 * (unit - units)) / divisor;
    if (!(number < 0x1p63L)) return false;
    *bytes = (uint64_t)number;
    *bytes += (long double)*bytes < number;
    return true;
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
