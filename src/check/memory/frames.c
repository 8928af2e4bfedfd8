#include "check/memory/frames.h"

#include <unwind.h>

enum { LARGEST_STACK = 256 << 20, MOST_FRAMES = 128 };

#ifdef __x86_64__
enum { RETURN_ADDRESS_BYTES = 8 }; /* at the end of each frame */
#else
enum { RETURN_ADDRESS_BYTES = 0 };
#endif

struct search {
    uintptr_t address;
    struct oriel_stack_frame last, found;
    int frames;
};

/* The unwinder gives each frame's stack pointer, which is where the frame before it ends. */
static _Unwind_Reason_Code visit(struct _Unwind_Context *context, void *state) {
    struct search *search = state;
    struct oriel_stack_frame *last = &search->last;
    uintptr_t stack_pointer = _Unwind_GetCFA(context);
    last->end = stack_pointer - RETURN_ADDRESS_BYTES;
    last->return_address = (const void *)_Unwind_GetIP(context);
    if (search->frames && search->address >= last->start && search->address < last->end)
        search->found = *last;
    *last = (struct oriel_stack_frame){.start = stack_pointer, .instruction = last->return_address};
    return ++search->frames < MOST_FRAMES ? _URC_NO_REASON : _URC_END_OF_STACK;
}

static struct oriel_stack_frame find(uintptr_t address) {
    struct search search = {.address = address};
    _Unwind_Backtrace(visit, &search);
    search.found.outermost = search.frames < MOST_FRAMES ? search.last.start : 0;
    return search.found;
}

bool oriel_frame_around(const void *address, struct oriel_stack_frame *frame) {
    if ((uintptr_t)address - (uintptr_t)__builtin_frame_address(0) > LARGEST_STACK) return false;
    *frame = find((uintptr_t)address);
    return frame->end;
}

bool oriel_frame_has_returned(const struct oriel_stack_frame *frame) {
    struct oriel_stack_frame now = find(frame->end - 1);
    return now.outermost && now.outermost == frame->outermost &&
           (now.end != frame->end || now.return_address != frame->return_address);
}
