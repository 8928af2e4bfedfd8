#include "tools/check/memory/frames.h"

#include "base/errors.h"
#include "platform/code_owner.h"
#include "tools/check/report/unchecked.h"
#include "tools/common/symbols/debug_info.h"
#include "tools/common/symbols/source_frames.h"

#include <stdlib.h>
#include <unwind.h>

enum { LARGEST_STACK = 256 << 20, MOST_FRAMES = 128, MOST_LOCALS = 256 };

/* The return address ends each frame on x86-64. Registers go by DWARF's numbers. */
#if defined(__x86_64__)
enum { RETURN_ADDRESS_BYTES = 8, STACK_POINTER = 7, CALLEE_SAVED = 1 << 3 | 1 << 6 | 0xf << 12 };
#elif defined(__aarch64__)
enum { RETURN_ADDRESS_BYTES = 0, STACK_POINTER = 31, CALLEE_SAVED = 0x7ff << 19 };
#else
enum { RETURN_ADDRESS_BYTES = 0, STACK_POINTER = -1, CALLEE_SAVED = 0 };
#endif

struct search {
    uintptr_t address;
    struct oriel_frame_state state; /* of the last frame, until one is found */
    struct oriel_stack_frame found;
    uintptr_t outermost;
    int frames;
};

static void read_state(struct _Unwind_Context *context, struct oriel_frame_state *state) {
    state->instruction = (const void *)_Unwind_GetIP(context);
    state->stack_pointer = _Unwind_GetCFA(context);
    for (int i = 0; i < ORIEL_FRAME_REGISTERS; i++) {
        if (i != STACK_POINTER && !(CALLEE_SAVED >> i & 1)) continue;
        state->registers[i] = i == STACK_POINTER ? state->stack_pointer : _Unwind_GetGR(context, i);
        state->known_registers |= UINT32_C(1) << i;
    }
}

/* The unwinder gives each frame's stack pointer, which is where the frame before it ends. */
static _Unwind_Reason_Code visit(struct _Unwind_Context *context, void *state) {
    struct search *search = state;
    uintptr_t start = search->outermost, stack_pointer = _Unwind_GetCFA(context);
    uintptr_t end = stack_pointer - RETURN_ADDRESS_BYTES;
    if (search->frames && search->address >= start && search->address < end) {
        search->found = (struct oriel_stack_frame){
            .start = start, .end = end, .return_address = (const void *)_Unwind_GetIP(context)};
        search->state.callers_stack_pointer = stack_pointer;
    }
    if (!search->found.end) read_state(context, &search->state);
    search->outermost = stack_pointer;
    return ++search->frames < MOST_FRAMES ? _URC_NO_REASON : _URC_END_OF_STACK;
}

static struct search find(uintptr_t address) {
    struct search search = {.address = address};
    _Unwind_Backtrace(visit, &search);
    search.found.outermost = search.frames < MOST_FRAMES ? search.outermost : 0;
    return search;
}

bool oriel_may_be_on_stack(const void *address) {
    return (uintptr_t)address - (uintptr_t)__builtin_frame_address(0) <= LARGEST_STACK;
}

bool oriel_frame_around(const void *address, const struct oriel_local_variable *known,
                        struct oriel_stack_frame *frame) {
    struct search search = find((uintptr_t)address);
    *frame = search.found;
    if (!frame->end) return false;
    if (known) frame->variable = *known;
    if (known || oriel_is_library_module(oriel_inspect_code(search.state.instruction).module))
        return true;
    if (oriel_libdw_is_missing())
        oriel_unchecked("bounds of local variables: Oriel was built without libdw", NULL);
    struct oriel_local_variable variable;
    if (oriel_local_variable_around(&search.state, search.address, &variable))
        frame->variable = variable;
    return true;
}

bool oriel_frame_has_ended(const struct oriel_stack_frame *frame) {
    struct search now = find(frame->end - 1);
    if (!now.found.outermost || now.found.outermost != frame->outermost) return false;
    if (now.found.end != frame->end || now.found.return_address != frame->return_address)
        return true;
    return oriel_scope_has_ended(frame->variable.scope, now.state.instruction);
}

struct frame_list {
    struct oriel_frame_state states[MOST_FRAMES];
    size_t count;
    struct oriel_typed_variable variables[MOST_LOCALS]; /* of one frame at a time */
};

static _Unwind_Reason_Code add_frame(struct _Unwind_Context *context, void *state) {
    struct frame_list *list = state;
    struct oriel_frame_state *frame = &list->states[list->count++];
    *frame = (struct oriel_frame_state){0};
    read_state(context, frame);
    if (list->count > 1) frame[-1].callers_stack_pointer = frame->stack_pointer;
    return list->count < MOST_FRAMES ? _URC_NO_REASON : _URC_END_OF_STACK;
}

/* Without optimization a variable has its place from the start of its block, and until its
 * declaration that holds whatever earlier calls have left there. */
static bool is_declared_yet(const struct oriel_typed_variable *variable,
                            const struct oriel_frame *calls, size_t count) {
    if (variable->inlined_calls >= count) return false;
    const struct oriel_frame *call = &calls[count - 1 - variable->inlined_calls];
    return !call->is_library && variable->line <= call->line;
}

static bool is_readable(const struct frame_list *list, const struct oriel_typed_variable *local) {
    uintptr_t start = (uintptr_t)local->address;
    if (!start) return local->type->bytes <= sizeof local->words;
    for (const struct oriel_frame_state *frame = list->states;
         frame < list->states + list->count - 1; frame++)
        if (start >= frame->stack_pointer && start < frame->callers_stack_pointer)
            return local->type->bytes <= frame->callers_stack_pointer - start;
    return false;
}

void oriel_visit_locals(oriel_local_visitor *visit_local, void *state) {
    struct frame_list *list = oriel_allocate_raw(sizeof *list);
    list->count = 0;
    _Unwind_Backtrace(add_frame, list);
    for (size_t i = list->count; i-- > 1;) {
        const struct oriel_frame_state *frame = &list->states[i - 1];
        struct oriel_code code = oriel_inspect_code(frame->instruction);
        if (!code.module[0] || oriel_is_library_module(code.module)) continue;
        size_t count = oriel_typed_locals(frame, list->variables, MOST_LOCALS), call_count = 0;
        const struct oriel_frame *calls = count ? oriel_code_frames(code, &call_count) : NULL;
        for (const struct oriel_typed_variable *local = list->variables;
             local < list->variables + count; local++)
            if (is_declared_yet(local, calls, call_count))
                visit_local(local, is_readable(list, local), state);
    }
    free(list);
}
