#include "tools/common/symbols/call_stack.h"

#include "base/errors.h"
#include "base/hash.h"
#include "core/team.h"
#include "platform/code_owner.h"
#include "tools/common/runtime.h"
#include "tools/common/symbols/python_frames.h"

#include <stdlib.h>
#include <unwind.h>

enum { SLOT_BITS = 16, MOST_PROBES = 64, PACKED_BYTES = 8 << 20, RECENT_BITS = 8, WAYS = 8 };

/* A packed frame is its offset and then its module's path, which is empty if it is the same as
 * the last frame's. */
static struct stack_table {
    _Atomic uint64_t used;
    struct slot {
        _Atomic oriel_stack_id id;
        _Atomic uint32_t bytes; /* written last, so 0 means that the slot is not ready */
        uint32_t at;
    } slots[1 << SLOT_BITS];
    char packed[PACKED_BYTES];
} * _Atomic table;

/* Unwinding takes microseconds. But if the stack pointer is the same and each return address lies
 * where it did, the stack is the same. */
struct recent_stack {
    const void *stack_pointer;
    oriel_stack_id id;
    size_t count;
    const void *addresses[ORIEL_STACK_DEPTH];
    const void *const *homes[ORIEL_STACK_DEPTH]; /* where on the stack each address is saved */
};

static pthread_key_t recent_key;
static _Thread_local struct recent_stack *recent_stacks;

void oriel_call_stacks_start(const struct oriel_call *call) {
    struct stack_table *shared =
        oriel_runtime.host_memory(call, oriel_runtime.host, sizeof *shared);
    if (shared) table = shared;
}

/* The PE gets a table of its own if it needs one before the start, or if the host cannot share one.
 */
static struct stack_table *the_table(void) {
    if (table) return table;
    struct stack_table *none = NULL, *private = oriel_allocate(1, sizeof *private);
    if (!atomic_compare_exchange_strong(&table, &none, private)) free(private);
    return table;
}

static struct slot *probe(struct stack_table *stacks, oriel_stack_id id, size_t step) {
    return &stacks->slots[(oriel_hash_word(id, SLOT_BITS) + step) % (1 << SLOT_BITS)];
}

const void *oriel_stack_pack(oriel_stack_id stack, size_t *bytes) {
    struct stack_table *stacks = the_table();
    for (size_t step = 0; stack && step < MOST_PROBES; step++) {
        const struct slot *slot = probe(stacks, stack, step);
        if (!slot->id) break;
        if (slot->id == stack && (*bytes = slot->bytes)) return stacks->packed + slot->at;
    }
    *bytes = 0;
    return NULL;
}

/* Two PEs that meet a stack at once may both store it, so that neither waits for the other. */
oriel_stack_id oriel_stack_unpack(const void *packed, size_t bytes) {
    if (!bytes) return 0;
    oriel_stack_id id = oriel_hash_bytes(0, packed, bytes) | 1;
    size_t known;
    if (oriel_stack_pack(id, &known)) return id;
    struct stack_table *stacks = the_table();
    uint64_t at = atomic_fetch_add(&stacks->used, bytes);
    for (size_t step = 0; at + bytes <= PACKED_BYTES && step < MOST_PROBES; step++) {
        struct slot *slot = probe(stacks, id, step);
        if (!atomic_compare_exchange_strong(&slot->id, &(oriel_stack_id){0}, id)) continue;
        memcpy(stacks->packed + at, packed, bytes);
        slot->at = (uint32_t)at;
        slot->bytes = (uint32_t)bytes;
        break;
    }
    return id;
}

oriel_stack_id oriel_stack_of(const void *const *addresses, size_t count) {
    char packed[ORIEL_PACKED_STACK_BYTES];
    const char *last_module = NULL;
    size_t bytes = 0;
    const struct oriel_python_frame *python = NULL;
    for (size_t i = 0; i < ORIEL_STACK_DEPTH && (python ? !!python->outer : i < count); i++) {
        const void *address = python ? python->outer : addresses[i];
        python = oriel_as_python_frame(address);
        struct oriel_code code = oriel_inspect_code(address);
        if (!code.module[0]) continue;
        const char *path = code.module == last_module ? "" : code.module;
        size_t path_bytes = strlen(path) + 1;
        if (bytes + sizeof code.offset + path_bytes > sizeof packed) break;
        memcpy(packed + bytes, &code.offset, sizeof code.offset);
        memcpy(packed + bytes + sizeof code.offset, path, path_bytes);
        bytes += sizeof code.offset + path_bytes;
        last_module = code.module;
    }
    return oriel_stack_unpack(packed, bytes);
}

size_t oriel_stack_code(oriel_stack_id stack, struct oriel_code code[ORIEL_STACK_DEPTH]) {
    size_t bytes, count = 0;
    const char *packed = oriel_stack_pack(stack, &bytes);
    for (size_t at = 0; at < bytes && count < ORIEL_STACK_DEPTH; count++) {
        const char *path = packed + at + sizeof code->offset;
        memcpy(&code[count].offset, packed + at, sizeof code->offset);
        code[count].module = path[0] || !count ? path : code[count - 1].module;
        at += sizeof code->offset + strlen(path) + 1;
    }
    return count;
}

/* Where a frame between `low` and `high` has saved its return address, or NULL. */
__attribute__((no_sanitize("address", "thread"))) static const void *const *
find_home(const void *const *low, const void *const *high, const void *address) {
    enum { FARTHEST = 1024 };
    for (int i = 0; i < FARTHEST && high > low; i++)
        if (*--high == address) return high;
    return NULL;
}

__attribute__((no_sanitize("address", "thread"))) static bool
is_current(const struct recent_stack *stack) {
    for (size_t i = 0; i < stack->count; i++)
        if (!stack->homes[i] || *stack->homes[i] != stack->addresses[i]) return false;
    return true;
}

struct unwinding {
    struct recent_stack *stack;
    const void *const *last_frame;
    size_t depth;
};

static _Unwind_Reason_Code add_frame(struct _Unwind_Context *context, void *state) {
    struct unwinding *unwinding = state;
    struct recent_stack *stack = unwinding->stack;
    const void *address = (const void *)_Unwind_GetIP(context);
    const void *const *frame = (const void *const *)_Unwind_GetCFA(context);
    if (address && (stack->count || address == stack->addresses[0])) {
        stack->homes[stack->count] = find_home(unwinding->last_frame, frame, address);
        stack->addresses[stack->count++] = address;
    }
    unwinding->last_frame = frame;
    return stack->count < unwinding->depth ? _URC_NO_REASON : _URC_END_OF_STACK;
}

size_t oriel_stack_homes(const void *caller, const void *const **homes, size_t most) {
    size_t count = 0;
    const struct oriel_python_frame *python = oriel_as_python_frame(caller);
    if (python) {
        for (; python->outer && count < most; python = python->outer)
            homes[count++] = &python->outer;
        return count;
    }
    struct recent_stack stack = {.addresses = {caller}};
    _Unwind_Backtrace(add_frame, &(struct unwinding){&stack, __builtin_frame_address(0), most + 2});
    /* The last frame is one too many, or else the code that started the thread. */
    while (count + 2 < stack.count && stack.homes[count + 1]) count++;
    while (count && oriel_is_library_module(oriel_inspect_code(stack.addresses[count]).module))
        count--;
    memcpy(homes, stack.homes + 1, count * sizeof *homes);
    return count;
}

static void free_recent_stacks(void *stacks) {
    recent_stacks = NULL;
    free(stacks);
}

static void create_key(void) { pthread_key_create(&recent_key, free_recent_stacks); }

oriel_stack_id oriel_stack_capture(const void *caller) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    static _Thread_local size_t evictions;
    if (!caller) return 0;
    if (!recent_stacks) {
        recent_stacks = oriel_allocate((1 << RECENT_BITS) + WAYS, sizeof *recent_stacks);
        pthread_once(&once, create_key);
        pthread_setspecific(recent_key, recent_stacks);
    }
    const void *stack_pointer = __builtin_frame_address(0);
    struct recent_stack *ways =
        recent_stacks + oriel_hash_word((uintptr_t)caller ^ (uintptr_t)stack_pointer, RECENT_BITS);
    struct recent_stack *stack = ways;
    for (; stack < ways + WAYS && stack->stack_pointer; stack++)
        if (stack->addresses[0] == caller && stack->stack_pointer == stack_pointer &&
            is_current(stack))
            return stack->id;

    if (stack == ways + WAYS) stack = ways + evictions++ % WAYS;
    *stack = (struct recent_stack){.stack_pointer = stack_pointer, .addresses = {caller}};
    if (!oriel_as_python_frame(caller))
        _Unwind_Backtrace(add_frame, &(struct unwinding){stack, stack_pointer, ORIEL_STACK_DEPTH});
    return stack->id = oriel_stack_of(stack->addresses, stack->count ? stack->count : 1);
}
