#include "tools/check/suspicious/source_text.h"

#include "base/errors.h"
#include "tools/common/symbols/lines.h"
#include "tools/common/text.h"

#include <ctype.h>
#include <stdlib.h>
#include <strings.h>
#include <sys/stat.h>

enum { LARGEST_FILE = 4 << 20, DEEPEST_DEFINITION = 3, LONGEST_DEFINITIONS = 4096 };

/* Returns where the blanks end. Newlines stay, so that lines keep their numbers. */
static char *blank_out(char *at, const char *end) {
    for (; *at && (!end || at < end); at++)
        if (*at != '\n') *at = ' ';
    return at;
}

static char *end_of_quotation(char *quote) {
    char *at = quote + 1;
    for (; *at && *at != '\n' && *at != *quote; at++) at += at[0] == '\\' && at[1];
    return at + (*at == *quote);
}

static void blank_out_comments_and_strings(char *at, bool is_fortran) {
    while (*at) {
        if (is_fortran ? *at == '!' : !strncmp(at, "//", 2)) {
            at = blank_out(at, strchr(at, '\n'));
        } else if (!is_fortran && !strncmp(at, "/*", 2)) {
            const char *end = strstr(at + 2, "*/");
            at = blank_out(at, end ? end + 2 : NULL);
        } else {
            at = *at == '"' || *at == '\'' ? blank_out(at, end_of_quotation(at)) : at + 1;
        }
    }
}

static bool is_in_fortran(const struct oriel_frame *frame) {
    const char *suffix = strrchr(frame->file, '.');
    return suffix && tolower((unsigned char)suffix[1]) == 'f';
}

/* Returns the file's code, or NULL. `line` becomes the start of the frame's line in it. */
static char *read_code(const struct oriel_frame *frame, char **line) {
    struct stat status;
    if (stat(frame->file, &status) || !S_ISREG(status.st_mode) || status.st_size > LARGEST_FILE)
        return NULL;
    FILE *file = fopen(frame->file, "r");
    if (!file) return NULL;
    char *code = oriel_allocate((size_t)status.st_size + 1, 1);
    code[fread(code, 1, (size_t)status.st_size, file)] = '\0';
    fclose(file);
    blank_out_comments_and_strings(code, is_in_fortran(frame));
    *line = code;
    for (int number = 1; number < frame->line && **line; ++*line) number += **line == '\n';
    return code;
}

static size_t name_length(const char *at) {
    size_t length = 0;
    while (isalnum((unsigned char)at[length]) || at[length] == '_') length++;
    return length;
}

static const char *next_word(const char *at) {
    return at + (name_length(at) ? name_length(at) : 1);
}

/* Up to the first of `ends` outside brackets, or to a bracket that closes an outer one. */
static size_t expression_length(const char *start, const char *ends) {
    const char *at = start;
    for (int depth = 0; *at && (depth || !strchr(ends, *at)); at++) {
        depth += !!strchr("([{", *at) - !!strchr(")]}", *at);
        if (depth < 0) break;
    }
    return (size_t)(at - start);
}

static char *without_spaces(const char *start, size_t length) {
    char *text = oriel_allocate(length + 1, 1), *end = text;
    for (size_t i = 0; i < length; i++)
        if (!isspace((unsigned char)start[i])) *end++ = start[i];
    return text;
}

static void free_arguments(struct oriel_source_call *call) {
    while (call->count) free(call->arguments[--call->count]);
}

static bool read_arguments(const char *name, struct oriel_source_call *call) {
    const char *at = name + name_length(name);
    at += strspn(at, " \t");
    for (char lead = '('; *at == lead && call->count < ORIEL_MOST_ARGUMENTS; lead = ',') {
        size_t length = expression_length(++at, ",");
        call->arguments[call->count++] = without_spaces(at, length);
        at += length;
    }
    if (*at != ')' || call->count < 2) free_arguments(call);
    return call->count;
}

/* Returns the first call on the line whose name starts with `prefix`, or NULL. */
static const char *find_call(const char *line, const char *prefix, struct oriel_source_call *call) {
    for (const char *at = line; *at && *at != '\n'; at = next_word(at))
        if (!strncasecmp(at, prefix, strlen(prefix)) && read_arguments(at, call)) return at;
    return NULL;
}

/* gfortran gives a statement the last of its lines. This joins those that lead up to it. */
static char *start_of_statement(const char *code, char *line) {
    for (char *at = line; at > code; at--) {
        if (isspace((unsigned char)at[-1])) continue;
        if (at[-1] != '&') break;
        memset(at - 1, ' ', (size_t)(line - at) + 1);
        while (at > code && at[-1] != '\n') at--;
        line = at++;
    }
    return line;
}

struct oriel_source_call oriel_source_call_at(struct oriel_site site) {
    struct oriel_frame frames[ORIEL_MOST_FRAMES];
    size_t count = oriel_stack_frames(oriel_stack_capture(site.caller), frames);
    const struct oriel_frame *frame = oriel_own_frame(frames, count);
    char *line;
    struct oriel_source_call call = {.code = frame ? read_code(frame, &line) : NULL};
    if (!call.code) return call;
    call.is_fortran = is_in_fortran(frame);
    if (call.is_fortran) line = start_of_statement(call.code, line);
    call.start = find_call(line, site.routine, &call);
    /* A generic routine, or one of Fortran's, has another name in the source. */
    if (!call.start) call.start = find_call(line, "shmem_", &call);
    return call;
}

void oriel_source_call_free(struct oriel_source_call *call) {
    free_arguments(call);
    free(call->code);
}

/* What follows the last "name =" or "#define name" before the call, or else the first after it, as
 * for a global that main sets. NULL if there is none. */
static const char *definition_of(const struct oriel_source_call *call, const char *name,
                                 size_t length) {
    const char *found = NULL, *previous = "";
    for (const char *at = call->code; *at && !(found && at >= call->start); at++) {
        size_t here = name_length(at);
        if (!here) continue;
        if (here == length && !strncmp(at, name, length)) {
            const char *next = at + length + strspn(at + length, " \t");
            if (next[0] == '=' && next[1] != '=') found = next + 1;
            if (!strncmp(previous, "define ", strlen("define "))) found = next;
        }
        previous = at;
        at += here - 1;
    }
    return found;
}

static void print_with_definitions(FILE *to, const struct oriel_source_call *call, const char *text,
                                   size_t length, int depth) {
    fprintf(to, "%.*s;", (int)length, text);
    if (depth == DEEPEST_DEFINITION) return;
    for (const char *at = text; at < text + length && ftell(to) < LONGEST_DEFINITIONS; at++) {
        size_t name = name_length(at);
        if (!name) continue;
        const char *value = isdigit((unsigned char)*at) ? NULL : definition_of(call, at, name);
        if (value)
            print_with_definitions(to, call, value, expression_length(value, ",;\n"), depth + 1);
        at += name - 1;
    }
}

char *oriel_source_with_definitions(const struct oriel_source_call *call, size_t argument) {
    char *text;
    size_t length;
    FILE *to = oriel_open_text(&text, &length);
    const char *written = call->arguments[argument];
    print_with_definitions(to, call, written, strlen(written), 0);
    fclose(to);
    return text;
}

/* The name that follows "char *", "(char *)&" or "<char *>(", or NULL if `type` starts no such
 * text. */
static const char *name_after_byte_pointer(const char *type) {
    static const char *const types[] = {"char", "uint8_t", "int8_t", "byte"};
    size_t length = name_length(type);
    const char *star = type + length + strspn(type + length, " ");
    if (!strncmp(star, "const ", strlen("const "))) star += strlen("const ");
    for (size_t i = 0; *star == '*' && i < sizeof types / sizeof *types; i++)
        if (length == strlen(types[i]) && !strncmp(type, types[i], length))
            return star + 1 + strspn(star + 1, " )>(&");
    return NULL;
}

bool oriel_source_uses_as_bytes(const struct oriel_source_call *call, const char *expression) {
    for (const char *at = call->code; at && *at; at = next_word(at)) {
        const char *name = name_after_byte_pointer(at);
        size_t length = name ? name_length(name) : 0;
        for (const char *word = expression; length && *word; word = next_word(word))
            if (name_length(word) == length && !strncmp(word, name, length)) return true;
    }
    return false;
}

bool oriel_source_of_callers_has(struct oriel_site site, const char *word) {
    struct oriel_frame frames[ORIEL_MOST_FRAMES];
    size_t count = oriel_stack_frames(oriel_stack_capture(site.caller), frames);
    bool found = false;
    for (size_t i = 1; i < count && !found; i++) {
        char *line, *code = read_code(&frames[i], &line);
        if (code) line[expression_length(line, "\n")] = '\0';
        found = code && strstr(line, word);
        free(code);
    }
    return found;
}
