#include "tools/common/symbols/lines.h"

#include "base/parse.h"
#include "tools/common/text.h"

#include <string.h>

size_t oriel_stack_frames(oriel_stack_id stack, struct oriel_frame frames[ORIEL_MOST_FRAMES]) {
    struct oriel_code code[ORIEL_STACK_DEPTH];
    size_t depth = oriel_stack_code(stack, code), count = 0;
    for (size_t i = 0; i < depth; i++) {
        size_t inlined;
        const struct oriel_frame *found = oriel_code_frames(code[i], &inlined);
        for (size_t j = 0; j < inlined && count < ORIEL_MOST_FRAMES; j++)
            frames[count++] = found[j];
        if (found[inlined - 1].is_main) break;
    }
    return count;
}

const struct oriel_frame *oriel_own_frame(const struct oriel_frame *frames, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (!frames[i].is_library) return &frames[i];
    return count ? frames : NULL;
}

static size_t folder_length(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? (size_t)(slash - path) : 0;
}

static bool is_header(const char *file) {
    static const char *const endings[] = {".h", ".inl", ".ipp", ".tpp", ".tcc", NULL};
    const char *ending = strrchr(file + folder_length(file), '.');
    return !ending || oriel_has_any_prefix(ending, endings);
}

static bool is_template(const char *function) { return function[strcspn(function, "<(")] == '<'; }

static bool is_layer(const struct oriel_frame *frame, const struct oriel_frame *outermost) {
    size_t folder = folder_length(frame->file);
    return is_header(frame->file) || is_template(frame->function) ||
           strcmp(frame->module, outermost->module) != 0 ||
           folder != folder_length(outermost->file) ||
           strncmp(frame->file, outermost->file, folder) != 0;
}

const struct oriel_frame *oriel_user_frame(const struct oriel_frame *frames, size_t count) {
    size_t end = count;
    while (end && (frames[end - 1].is_library || !frames[end - 1].line)) end--;
    for (size_t i = 0; i < end; i++)
        if (!frames[i].is_library && !is_layer(&frames[i], &frames[end - 1])) return &frames[i];
    return oriel_own_frame(frames, count);
}

static char *own_place(const struct oriel_frame *frames, size_t count) {
    const struct oriel_frame *own = oriel_own_frame(frames, count);
    const struct oriel_frame *user = oriel_user_frame(frames, count);
    if (!own) return oriel_format("an unknown line");
    return strcmp(own->place, user->place)
               ? oriel_format("%s (called from %s)", own->place, user->place)
               : oriel_format("%s", own->place);
}

char *oriel_stack_line(oriel_stack_id stack) {
    struct oriel_frame frames[ORIEL_MOST_FRAMES];
    return own_place(frames, oriel_stack_frames(stack, frames));
}

char *oriel_line_of(const void *caller) {
    struct oriel_code code = oriel_inspect_code(caller);
    size_t count = 0;
    const struct oriel_frame *frames = code.module[0] ? oriel_code_frames(code, &count) : NULL;
    return own_place(frames, count);
}

static const char *innermost_place(oriel_stack_id stack) {
    struct oriel_frame frames[ORIEL_MOST_FRAMES];
    const struct oriel_frame *own = oriel_own_frame(frames, oriel_stack_frames(stack, frames));
    return own ? own->place : "";
}

bool oriel_same_line(oriel_stack_id a, oriel_stack_id b) {
    return a == b || !strcmp(innermost_place(a), innermost_place(b));
}
