#include "tools/common/symbols/source_frames.h"

#include "base/errors.h"
#include "base/hash.h"
#include "base/parse.h"
#include "platform/code_owner.h"
#include "tools/common/symbols/debug_info.h"
#include "tools/common/symbols/names.h"
#include "tools/common/symbols/python_frames.h"
#include "tools/common/text.h"

#include <errno.h>
#include <inttypes.h>
#include <limits.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { BUCKET_BITS = 8 };

struct known_code {
    struct known_code *next;
    struct oriel_code code;
    size_t count;
    struct oriel_frame frames[];
};

/* No lock, since the handler of a crash comes here too. */
static struct known_code *_Atomic buckets[1 << BUCKET_BITS];

const char *oriel_relative_path(const char *path) {
    char directory[PATH_MAX];
    size_t length = getcwd(directory, sizeof directory) ? strlen(directory) : 0;
    bool inside = length && !strncmp(path, directory, length) && path[length] == '/';
    return inside ? path + length + 1 : path;
}

/* Whether that source file is a header of Oriel's or the system's, or a part of liboriel_check. */
static bool is_library_source(const char *file) {
    static const char *const parts[] = {"/oriel/overloads.h", "/oriel/task_lambdas.h",
                                        "/shmem_async.h",     "/include/c++/",
                                        "/usr/include/",      "/tools/check/instrument/"};
    for (size_t i = 0; i < sizeof parts / sizeof *parts; i++)
        if (strstr(file, parts[i])) return true;
    return !strncmp(file, "/usr/lib/", strlen("/usr/lib/"));
}

static struct oriel_frame frame_at(struct oriel_code call, struct oriel_source_place source) {
    char *place =
        source.line ? oriel_format("%s:%d", oriel_relative_path(source.file), source.line)
                    : oriel_format("%s+0x%" PRIxPTR, oriel_relative_path(call.module), call.offset);
    return (struct oriel_frame){.function = oriel_demangle(source.function),
                                .file = source.line ? source.file : "",
                                .line = source.line,
                                .module = call.module,
                                .bare_place = place,
                                .place = place,
                                .is_library = is_library_source(source.file),
                                /* MAIN__ is the symbol of a Fortran program. */
                                .is_main = source.is_main || !strcmp(source.function, "main") ||
                                           !strcmp(source.function, "MAIN__")};
}

static struct oriel_frame library_frame(struct oriel_code call) {
    struct oriel_frame frame = frame_at(call, (struct oriel_source_place){"", "", 0, false});
    frame.is_library = true;
    return frame;
}

/* What Oriel links into the executable may have no debug information. */
static bool is_oriels_symbol(const char *symbol) {
    static const char *const prefixes[] = {"oriel_", "__wrap_", "__tsan_", NULL};
    return symbol && oriel_has_any_prefix(symbol, prefixes);
}

static struct oriel_frame frame_without_line(struct oriel_code call) {
    const char *symbol = oriel_function_symbol(call);
    if (is_oriels_symbol(symbol)) return library_frame(call);
    struct oriel_frame frame =
        frame_at(call, (struct oriel_source_place){symbol ? (char *)symbol : "", "", 0, false});
    bool lacks_libdw = oriel_libdw_is_missing();
    frame.misses = lacks_libdw ? ORIEL_MISSES_LIBDW : ORIEL_MISSES_DEBUG_INFO;
    frame.place =
        oriel_format("%s (%s)", frame.bare_place,
                     lacks_libdw ? "Oriel was built without libdw, so it cannot show lines"
                                 : "compile with -g to see the line");
    return frame;
}

/* NULL if that is no line of Python. */
static struct known_code *look_up_python(struct oriel_code code) {
    struct oriel_source_place source = {.line = (int)code.offset};
    if (!oriel_python_module_parse(code.module, &source.function, &source.file)) return NULL;
    struct known_code *known = oriel_allocate(1, sizeof *known + sizeof *known->frames);
    *known = (struct known_code){.code = code, .count = 1};
    struct oriel_frame *frame = known->frames;
    *frame = frame_at((struct oriel_code){source.file, 0}, source);
    frame->is_library = frame->is_main = false; /* python/stacks.c has chosen the frames */
    if (!source.file[0]) frame->place = frame->bare_place = "the end of the Python program";
    free(source.function);
    return known;
}

static struct known_code *look_up(struct oriel_code code) {
    code.module = oriel_format("%s", code.module);
    struct known_code *in_python = look_up_python(code);
    if (in_python) return in_python;
    struct oriel_code call = {code.module, code.offset - 1}; /* inside the call instruction */
    bool is_library = oriel_is_library_module(code.module);
    size_t count = 0;
    struct oriel_source_place *places = is_library ? NULL : oriel_source_places(call, &count);
    struct known_code *known =
        oriel_allocate(1, sizeof *known + (count + 1) * sizeof *known->frames);
    *known = (struct known_code){.code = code, .count = count ? count : 1};
    for (size_t i = 0; i < count; i++) {
        known->frames[i] = frame_at(call, places[i]);
        free(places[i].function);
    }
    if (!count) known->frames[0] = is_library ? library_frame(call) : frame_without_line(call);
    free(places);
    return known;
}

const struct oriel_frame *oriel_code_frames(struct oriel_code code, size_t *count) {
    struct known_code *_Atomic *bucket = &buckets[oriel_hash_word(code.offset, BUCKET_BITS)];
    struct known_code *known = *bucket;
    while (known &&
           (known->code.offset != code.offset || strcmp(known->code.module, code.module) != 0))
        known = known->next;
    if (!known) {
        int programs_errno = errno;
        known = look_up(code);
        while (!atomic_compare_exchange_weak(bucket, &known->next, known)) continue;
        errno = programs_errno;
    }
    *count = known->count;
    return known->frames;
}

void oriel_print_frame(FILE *to, size_t number, const struct oriel_frame *frame) {
    char *name = oriel_short_name(frame->function);
    fprintf(to, "\n        #%zu %s%s%s", number, name, name[0] ? " at " : "", frame->place);
    free(name);
}
