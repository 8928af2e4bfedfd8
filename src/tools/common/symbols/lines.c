#include "tools/common/symbols/lines.h"

#include "tools/common/text.h"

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

static char *own_place(const struct oriel_frame *frames, size_t count) {
    const struct oriel_frame *frame = oriel_own_frame(frames, count);
    return oriel_format("%s", frame ? frame->place : "an unknown line");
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
