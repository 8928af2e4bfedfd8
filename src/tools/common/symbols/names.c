#include "tools/common/symbols/names.h"

#include "tools/common/symbols/large_stack.h"
#include "tools/common/text.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

enum { SHORT_SYMBOL = 128 }; /* the demangler's stack grows with the length */
enum { LONGEST_NAME = 72 };

typedef char *demangler(const char *symbol, char *buffer, size_t *length, int *status);

struct demangling {
    demangler *demangle;
    const char *symbol;
    char *name;
};

/* libstdc++ is not linked, and loaded only for the first C++ name: the program may yet load a newer
 * one by itself, as Python's modules do. */
static demangler *find_demangler(void) {
    static demangler *_Atomic found;
    void *library = found ? NULL : dlopen("libstdc++.so.6", RTLD_LAZY | RTLD_LOCAL);
    if (library) found = (demangler *)dlsym(library, "__cxa_demangle");
    return found;
}

static void *demangle(void *state) {
    struct demangling *job = state;
    job->name = job->demangle(job->symbol, NULL, NULL, &(int){0});
    return NULL;
}

bool oriel_is_mangled(const char *symbol) { return !strncmp(symbol, "_Z", 2); }

char *oriel_demangle(const char *symbol) {
    struct demangling job = {oriel_is_mangled(symbol) ? find_demangler() : NULL, symbol, NULL};
    if (job.demangle && strlen(symbol) <= SHORT_SYMBOL)
        demangle(&job);
    else if (job.demangle)
        oriel_run_on_large_stack(demangle, &job);
    return job.name ? job.name : oriel_format("%s", symbol);
}

char *oriel_source_name(const char *symbol) {
    if (oriel_is_mangled(symbol)) return oriel_demangle(symbol);
    const char *in_module = strncmp(symbol, "__", 2) ? NULL : strstr(symbol, "_MOD_");
    if (in_module) return oriel_format("%s", in_module + strlen("_MOD_")); /* gfortran's */
    /* A function's static is "count.0" to GCC, and "main.count" to Clang. */
    char *name = oriel_format("%s", symbol), *dot;
    while ((dot = strrchr(name, '.')) && dot[1 + strspn(dot + 1, "0123456789")] == '\0')
        *dot = '\0';
    char *last_part = oriel_format("%s", dot ? dot + 1 : name);
    free(name);
    return last_part;
}

/* The length of a name such as "operator<<" at the start of the text, or 0. */
static size_t operator_length(const char *text) {
    size_t word = strlen("operator");
    if (strncmp(text, "operator", word) != 0) return 0;
    return word + (strncmp(text + word, "()", 2) ? strspn(text + word, "<>=-") : 2);
}

/* Puts "..." for what lies more than `levels` deep in that pair of brackets. */
static char *without_nested(const char *name, const char brackets[2], int levels) {
    char *text;
    size_t length;
    FILE *to = oriel_open_text(&text, &length);
    for (int depth = 0; *name;) {
        size_t word = operator_length(name), step = word ? word : 1;
        if (*name == brackets[1] && depth) depth--;
        if (depth <= levels) fwrite(name, 1, step, to);
        if (*name == brackets[0] && depth++ == levels && name[1] != brackets[1]) fputs("...", to);
        name += step;
    }
    fclose(to);
    return text;
}

char *oriel_short_name(const char *name) {
    static const struct {
        const char *brackets;
        int levels;
    } cuts[] = {{"<>", 2}, {"<>", 1}, {"<>", 0}, {"()", 0}};
    char *text = oriel_format("%s", name);
    for (size_t i = 0; i < sizeof cuts / sizeof *cuts && strlen(text) > LONGEST_NAME; i++) {
        char *shorter = without_nested(text, cuts[i].brackets, cuts[i].levels);
        free(text);
        text = shorter;
    }
    return text;
}
