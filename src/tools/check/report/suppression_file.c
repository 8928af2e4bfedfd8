#include "tools/check/report/suppression_file.h"

#include "base/errors.h"
#include "tools/common/text.h"

#include <ctype.h>
#include <iconv.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

static bool starts_with(const char *content, size_t bytes, const char *mark) {
    return bytes >= strlen(mark) && !memcmp(content, mark, strlen(mark));
}

char *oriel_suppression_text(const char *content, size_t bytes) {
    size_t room = 2 * bytes;
    char *text = oriel_allocate(room + 1, 1), *in = (char *)content, *out = text;
    bool converted = true;
    if (starts_with(content, bytes, "\xff\xfe") || starts_with(content, bytes, "\xfe\xff")) {
        iconv_t converter = iconv_open("UTF-8", "UTF-16");
        bool opened = converter != (iconv_t)-1;
        converted = opened && iconv(converter, &in, &bytes, &out, &room) != (size_t)-1;
        if (opened) iconv_close(converter);
    } else {
        size_t mark = starts_with(content, bytes, "\xef\xbb\xbf") ? 3 : 0;
        memcpy(text, content + mark, bytes - mark);
        out += bytes - mark;
    }
    if (converted && text + strlen(text) == out) return text;
    free(text);
    return NULL;
}

static char *trim(char *text) {
    while (isspace((unsigned char)*text)) text++;
    for (char *end = text + strlen(text); end > text && isspace((unsigned char)end[-1]);)
        *--end = '\0';
    return text;
}

/* A pattern matches any part of a name, unless ^ or $ anchors it, and only * is a wildcard. */
static void write_glob(char *glob, const char *pattern) {
    if (*pattern == '^')
        pattern++;
    else
        *glob++ = '*';
    for (; *pattern && strcmp(pattern, "$") != 0; pattern++) {
        if (strchr("?[\\", *pattern)) *glob++ = '\\';
        *glob++ = *pattern;
    }
    if (!*pattern) *glob = '*';
}

static void add(enum oriel_finding_kind kind, bool top_only, const char *pattern,
                struct oriel_suppression **list) {
    struct oriel_suppression *added = oriel_allocate(1, sizeof *added + 2 * strlen(pattern) + 3);
    added->next = *list;
    added->kind = kind;
    added->top_only = top_only;
    write_glob(added->glob, pattern);
    *list = added;
}

/* Returns false if there is no such type. */
static bool add_of_type(const char *type, const char *pattern, struct oriel_suppression **list) {
    /* These are ThreadSanitizer's alone, so that one file can serve both. */
    static const char *const foreign[] = {"thread", "mutex", "signal", "deadlock",
                                          "called_from_lib"};
    for (size_t i = 0; i < sizeof foreign / sizeof *foreign; i++)
        if (!strcasecmp(type, foreign[i])) return true;
    bool top_only = !strcasecmp(type, "race_top");
    for (int kind = 0; kind < ORIEL_FINDING_KINDS; kind++) {
        const struct oriel_finding_rule *rule = &oriel_finding_rules[kind];
        if (!rule->can_be_suppressed || strcasecmp(top_only ? "race" : type, rule->name) != 0)
            continue;
        add(kind, top_only, pattern, list);
        return true;
    }
    return false;
}

static char *parse_line(char *line, int number, struct oriel_suppression **list) {
    for (char *at = line; *at; at++)
        if (*at == '#' && (at == line || isspace((unsigned char)at[-1]))) *at = '\0';
    line = trim(line);
    if (!*line) return NULL;
    char *fields = oriel_format("%s", line), *pattern = fields;
    const char *type = trim(strsep(&pattern, ":"));
    bool good = pattern && *(pattern = trim(pattern)) && add_of_type(type, pattern, list);
    free(fields);
    if (good) return NULL;
    return oriel_format("%d: \"%.200s\" is not TYPE:PATTERN, where TYPE is race, race_top, misuse, "
                        "overrun, use-after-free, uninitialized or suspicious",
                        number, line);
}

char *oriel_suppressions_parse(const char *text, struct oriel_suppression **list) {
    char *complaint = NULL;
    for (int number = 1; *text && !complaint; number++) {
        size_t length = strcspn(text, "\r\n");
        char *line = oriel_format("%.*s", (int)length, text);
        complaint = parse_line(line, number, list);
        free(line);
        text += length;
        if (*text) text += strncmp(text, "\r\n", 2) ? 1 : 2;
    }
    return complaint;
}
