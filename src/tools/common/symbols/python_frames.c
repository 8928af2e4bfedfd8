#include "tools/common/symbols/python_frames.h"

#include "base/hash.h"
#include "tools/common/text.h"

#include <stdatomic.h>
#include <string.h>

#define PREFIX "python:"

enum { MOST_FRAMES = 1 << 17, BUCKET_BITS = 12 };

static struct oriel_python_frame frames[MOST_FRAMES];
static atomic_size_t frames_used;
static struct oriel_python_frame *_Atomic buckets[1 << BUCKET_BITS];

const struct oriel_python_frame oriel_python_exit_frame = {.code = {PREFIX "\n", 0}};

char *oriel_python_module_name(const char *function, const char *file) {
    return oriel_format(PREFIX "%s\n%s", function, file);
}

bool oriel_python_module_parse(const char *module, char **function, const char **file) {
    if (strncmp(module, PREFIX, strlen(PREFIX)) != 0) return false;
    const char *name = module + strlen(PREFIX), *end = strchr(name, '\n');
    if (!end) return false;
    *function = oriel_format("%.*s", (int)(end - name), name);
    *file = end + 1;
    return true;
}

/* Two threads that meet a frame at once may both add it, which does no harm. */
const struct oriel_python_frame *oriel_python_frame_intern(struct oriel_code code,
                                                           const void *outer) {
    uint64_t key = ((uintptr_t)outer * 31 + (uintptr_t)code.module) * 31 + code.offset;
    struct oriel_python_frame *_Atomic *bucket = &buckets[oriel_hash_word(key, BUCKET_BITS)];
    for (struct oriel_python_frame *frame = *bucket; frame; frame = frame->next_in_bucket)
        if (frame->outer == outer && frame->code.module == code.module &&
            frame->code.offset == code.offset)
            return frame;
    size_t index = frames_used++;
    if (index >= MOST_FRAMES) return NULL;
    struct oriel_python_frame *frame = &frames[index];
    *frame = (struct oriel_python_frame){code, outer, NULL};
    while (!atomic_compare_exchange_weak(bucket, &frame->next_in_bucket, frame)) continue;
    return frame;
}

const struct oriel_python_frame *oriel_as_python_frame(const void *caller) {
    bool is_interned = (uintptr_t)caller - (uintptr_t)frames < sizeof frames;
    return is_interned || caller == &oriel_python_exit_frame ? caller : NULL;
}
