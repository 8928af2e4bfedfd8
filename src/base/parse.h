/* The forms that settings take. Spaces around a value and letter case don't matter. */
#ifndef ORIEL_BASE_PARSE_H
#define ORIEL_BASE_PARSE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

bool oriel_parse_count(const char *text, uint64_t *count);

/* The standard's form: a decimal and perhaps k, m, g or t, after which anything may follow. */
bool oriel_parse_size(const char *text, uint64_t *bytes);

/* Finds the word among "a|b|c". 1, yes and true stand for on; 0, no and false for off. */
bool oriel_parse_word(const char *text, const char *words, uint64_t *index);

/* Ignores letter case, and all past 63 characters of `b`. */
size_t oriel_edit_distance(const char *a, const char *b);

/* The list ends with NULL. */
bool oriel_has_any_prefix(const char *name, const char *const *prefixes);

#endif
