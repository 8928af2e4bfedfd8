#include "tools/check/report/suppressions.h"

#include "base/errors.h"
#include "core/team.h"
#include "tools/common/runtime.h"
#include "tools/common/symbols/lines.h"
#include "tools/common/text.h"

#include <ctype.h>
#include <errno.h>
#include <fnmatch.h>
#include <iconv.h>
#include <stdlib.h>
#include <strings.h>

enum { LARGEST_FILE = 1 << 20, WORDS_AT_ONCE = 256 };

static struct suppression {
    struct suppression *next;
    enum oriel_finding_kind kind;
    bool top_only; /* matches only the program's innermost frame */
    char *glob;
} * suppressions;

static _Noreturn void fail_to_read(struct oriel_site site, const char *cause) {
    oriel_fail(site, "cannot read the suppressions in %s: %s",
               oriel_runtime.settings->suppress.text, cause);
}

/* Returns UTF-8 with no byte order mark, in a buffer that is padded with zeros. */
static char *read_file(struct oriel_site site) {
    FILE *file = fopen(oriel_runtime.settings->suppress.text, "r");
    if (!file) fail_to_read(site, strerror(errno));
    char *raw = oriel_allocate(LARGEST_FILE + 1, 1), *text = oriel_allocate(LARGEST_FILE, 2);
    size_t bytes = fread(raw, 1, LARGEST_FILE + 1, file), room = 2 * LARGEST_FILE;
    if (ferror(file)) fail_to_read(site, strerror(errno));
    if (bytes > LARGEST_FILE) fail_to_read(site, "the file is larger than 1 MiB");
    fclose(file);

    char *in = raw, *out = text;
    if (!strncmp(raw, "\xff\xfe", 2) || !strncmp(raw, "\xfe\xff", 2)) {
        iconv_t converter = iconv_open("UTF-8", "UTF-16");
        if (converter == (iconv_t)-1 || iconv(converter, &in, &bytes, &out, &room) == (size_t)-1)
            fail_to_read(site, "save the file as UTF-8");
        iconv_close(converter);
    } else {
        size_t mark = strncmp(raw, "\xef\xbb\xbf", 3) ? 0 : 3;
        memcpy(text, raw + mark, bytes - mark);
        out += bytes - mark;
    }
    free(raw);
    if (text + strlen(text) != out) fail_to_read(site, "the file is not text");
    return text;
}

static char *trim(char *text) {
    while (isspace((unsigned char)*text)) text++;
    for (char *end = text + strlen(text); end > text && isspace((unsigned char)end[-1]);)
        *--end = '\0';
    return text;
}

/* A pattern matches any part of a name, unless ^ or $ anchors it, and only * is a wildcard. */
static char *glob_of(const char *pattern) {
    char *glob = oriel_allocate(2 * strlen(pattern) + 3, 1), *next = glob;
    if (*pattern == '^')
        pattern++;
    else
        *next++ = '*';
    for (; *pattern && strcmp(pattern, "$") != 0; pattern++) {
        if (strchr("?[\\", *pattern)) *next++ = '\\';
        *next++ = *pattern;
    }
    if (!*pattern) *next = '*';
    return glob;
}

static void add(enum oriel_finding_kind kind, bool top_only, const char *pattern) {
    struct suppression *suppression = oriel_allocate(1, sizeof *suppression);
    *suppression = (struct suppression){suppressions, kind, top_only, glob_of(pattern)};
    suppressions = suppression;
}

/* Returns false if there is no such type. */
static bool add_of_type(const char *type, const char *pattern) {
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
        add(kind, top_only, pattern);
        return true;
    }
    return false;
}

static void parse_line(struct oriel_site site, char *line, int number) {
    for (char *at = line; *at; at++)
        if (*at == '#' && (at == line || isspace((unsigned char)at[-1]))) *at = '\0';
    line = trim(line);
    if (!*line) return;
    char *fields = oriel_format("%s", line), *pattern = fields;
    const char *type = trim(strsep(&pattern, ":"));
    if (!pattern || !*(pattern = trim(pattern)) || !add_of_type(type, pattern))
        oriel_fail(site,
                   "%s:%d: \"%.200s\" is not TYPE:PATTERN, where TYPE is race, race_top, misuse, "
                   "overrun, use-after-free or uninitialized",
                   oriel_runtime.settings->suppress.text, number, line);
    free(fields);
}

static void parse(struct oriel_site site, const char *text) {
    for (int number = 1; *text; number++) {
        size_t length = strcspn(text, "\r\n");
        char *line = oriel_format("%.*s", (int)length, text);
        parse_line(site, line, number);
        free(line);
        text += length;
        if (*text) text += strncmp(text, "\r\n", 2) ? 1 : 2;
    }
}

void oriel_suppressions_load(const struct oriel_call *call) {
    struct oriel_site site = {call->site.routine, NULL};
    char *text = oriel_runtime.job->pe == 0 && oriel_runtime.settings->suppress.given
                     ? read_file(site)
                     : NULL;
    if (text) parse(site, text);
    uint64_t words = text ? strlen(text) / sizeof words + 1 : 0;
    oriel_runtime.agree(call, oriel_runtime.world, ORIEL_OP_MAX, &words, 1);
    if (!text) text = oriel_allocate(words + 1, sizeof words);
    for (size_t done = 0; done < words; done += WORDS_AT_ONCE)
        oriel_runtime.agree(call, oriel_runtime.world, ORIEL_OP_MAX,
                            (uint64_t *)(void *)text + done,
                            words - done < WORDS_AT_ONCE ? words - done : WORDS_AT_ONCE);
    if (oriel_runtime.job->pe != 0) parse(site, text);
    free(text);
}

static bool matches(const char *glob, const struct oriel_frame *frame) {
    /* The name of a C++ function comes with its parameters. */
    char *bare_name = oriel_format("%.*s", (int)strcspn(frame->function, "("), frame->function);
    const char *names[] = {frame->function, bare_name, frame->file,
                           oriel_relative_path(frame->file), frame->module};
    bool found = false;
    for (size_t i = 0; i < sizeof names / sizeof *names; i++)
        found |= names[i][0] && !fnmatch(glob, names[i], 0);
    free(bare_name);
    return found;
}

static bool matches_stack(const struct suppression *suppression, oriel_stack_id stack) {
    struct oriel_frame frames[ORIEL_MOST_FRAMES];
    size_t count = oriel_stack_frames(stack, frames);
    if (count && suppression->top_only)
        return matches(suppression->glob, oriel_own_frame(frames, count));
    for (size_t i = 0; i < count; i++)
        if (matches(suppression->glob, &frames[i])) return true;
    return false;
}

bool oriel_is_suppressed(const struct oriel_finding *finding) {
    for (const struct suppression *each = suppressions; each; each = each->next)
        for (size_t i = 0; each->kind == finding->kind && i < ORIEL_MOST_SIDES; i++)
            if (matches_stack(each, finding->sides[i].stack)) return true;
    return false;
}
