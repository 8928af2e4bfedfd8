#include "tools/check/memory/private_buffers.h"

#include "base/errors.h"
#include "base/hash.h"
#include "tools/check/memory/frames.h"
#include "tools/check/memory/objects.h"
#include "tools/check/memory/overruns.h"
#include "tools/check/memory/unfinished.h"
#include "tools/check/races/private_cells.h"
#include "tools/check/report/report.h"
#include "tools/common/runtime.h"
#include "tools/common/symbols/lines.h"
#include "tools/common/symbols/python_frames.h"

#include <stdlib.h>

enum { RECENT_BITS = 6, WAYS = 4 };

struct buffer {
    const char *argument, *start;
    size_t bytes;
    struct oriel_unfinished_call unfinished; /* without a context if the call blocks */
};

char *oriel_private_block_name(const struct oriel_malloc_block *block,
                               const struct oriel_typed_object *object) {
    struct oriel_frame frames[ORIEL_MOST_FRAMES];
    size_t count = oriel_stack_frames(oriel_stack_of(&block->caller, 1), frames);
    const struct oriel_frame *own = oriel_own_frame(frames, count);
    bool has_line = own && !own->is_library, has_name = object->name[0];
    return oriel_format("a block from malloc%s%s%s%s%s", has_line ? " at " : " or new",
                        has_line ? own->place : "", has_name ? ", `" : "", object->name,
                        has_name ? "`" : "");
}

static void check_block(struct oriel_site site, const struct buffer *buffer,
                        const struct oriel_malloc_block *block) {
    size_t first = (size_t)(buffer->start - block->start);
    if (first + buffer->bytes <= block->bytes || !oriel_malloc_block_is_current(block) ||
        oriel_already_reported_at(ORIEL_FINDING_OVERRUN, site))
        return;
    struct oriel_typed_object object;
    oriel_typed_object_around(block->start, block->start, block->bytes, &object);
    char *name = oriel_private_block_name(block, &object);
    oriel_report_overrun(site, buffer->argument, name, &object,
                         (struct oriel_overrun){block->bytes, first, buffer->bytes});
    free(name);
}

static void report_variable(struct oriel_site site, const struct buffer *buffer,
                            const struct oriel_local_variable *variable) {
    if (oriel_already_reported_at(ORIEL_FINDING_OVERRUN, site)) return;
    struct oriel_typed_object object;
    oriel_typed_object_around((const void *)variable->start, NULL, 0, &object);
    char *name = oriel_format("a local variable, `%s`", variable->name ? variable->name : "?");
    size_t first = (uintptr_t)buffer->start - variable->start;
    oriel_report_overrun(site, buffer->argument, name, &object,
                         (struct oriel_overrun){variable->bytes, first, buffer->bytes});
    free(name);
}

/* Stack memory that was found fit for a call stack. Finding it is slow, and loops repeat calls. */
struct known_room {
    uint64_t key;
    struct oriel_local_variable room; /* has a name if it is all of a variable */
};

static bool holds(const struct oriel_local_variable *room, const struct buffer *buffer) {
    size_t first = (uintptr_t)buffer->start - room->start;
    return first < room->bytes && buffer->bytes <= room->bytes - first;
}

/* Returns the room that holds the buffer, or else one that ends where it starts, or NULL. */
static const struct oriel_local_variable *recall(const struct known_room *ways, uint64_t key,
                                                 const struct buffer *buffer) {
    const struct oriel_local_variable *before = NULL;
    for (const struct known_room *way = ways; way < ways + WAYS; way++) {
        if (way->key != key) continue;
        if (holds(&way->room, buffer)) return &way->room;
        if (way->room.name && way->room.start + way->room.bytes == (uintptr_t)buffer->start)
            before = &way->room;
    }
    return before;
}

/* Returns the room that the buffer has. `passed` is a variable that the same calls have used, and
 * that ends where the buffer starts: a loop has stepped off it, unless another one starts there. */
static struct oriel_local_variable check_frame(struct oriel_site site, const struct buffer *buffer,
                                               const struct oriel_stack_frame *frame,
                                               const struct oriel_local_variable *passed) {
    const struct oriel_local_variable *variable = frame->variable.bytes ? &frame->variable : passed;
    if (variable && !holds(variable, buffer)) report_variable(site, buffer, variable);
    if (variable) return *variable;
    size_t room = frame->end - (uintptr_t)buffer->start;
    if (buffer->bytes > room)
        oriel_report_at(ORIEL_FINDING_OVERRUN, site,
                        "%s overruns a local variable: it reaches %zu bytes, but the function's "
                        "whole stack frame ends after %zu",
                        buffer->argument, buffer->bytes, room);
    return (struct oriel_local_variable){.start = (uintptr_t)buffer->start, .bytes = room};
}

static pthread_key_t recent_key;

static void create_key(void) { pthread_key_create(&recent_key, free); }

/* Not a thread-local array: dlopen has little room for those. */
static struct known_room *recent_rooms(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, create_key);
    if (!pthread_getspecific(recent_key))
        pthread_setspecific(recent_key,
                            oriel_allocate((1 << RECENT_BITS) + WAYS, sizeof(struct known_room)));
    return pthread_getspecific(recent_key);
}

static void check_stack(const struct oriel_call *call, const struct buffer *buffer) {
    static _Thread_local size_t evictions;
    struct oriel_stack_frame frame;
    uint64_t key = oriel_stack_capture(call->site.caller) + (uintptr_t)&frame;
    struct known_room *ways = &recent_rooms()[oriel_hash_word(key, RECENT_BITS)];
    const struct oriel_local_variable *known = recall(ways, key, buffer);
    bool fits = known && holds(known, buffer);
    bool must_last = buffer->unfinished.context && !call->task; /* tasks move between threads */
    if ((fits && !must_last) || !oriel_frame_around(buffer->start, fits ? known : NULL, &frame))
        return;
    if (!fits) {
        struct oriel_local_variable room = check_frame(call->site, buffer, &frame, known);
        ways[evictions++ % WAYS] = (struct known_room){key, room};
    }
    if (must_last) oriel_unfinished_add_frame(&buffer->unfinished, &frame);
}

static void check_buffer(const struct oriel_call *call, const struct buffer *buffer) {
    struct oriel_place place;
    struct oriel_malloc_block block;
    if (oriel_runtime.locate(buffer->start, 1, ORIEL_READ, &place)) return;
    if (oriel_malloc_block_around(buffer->start, &block)) {
        check_block(call->site, buffer, &block);
        if (buffer->unfinished.context)
            oriel_unfinished_add_block(&buffer->unfinished, block.start);
    } else if (oriel_may_be_on_stack(buffer->start)) {
        check_stack(call, buffer);
    } else if (buffer->unfinished.context || !oriel_as_python_frame(call->site.caller)) {
        oriel_malloc_block_missing(call->site.caller); /* shmem4py checks the bounds itself */
    }
}

static void check_transfer(const struct oriel_transfer *transfer) {
    if (!transfer->blocks || !transfer->block_bytes) return;
    bool put = transfer->direction == ORIEL_PUT;
    struct buffer buffer = {
        put ? "source" : "dest",
        transfer->local,
        (transfer->blocks - 1) * transfer->local_stride + transfer->block_bytes,
        {.site = transfer->call.site, .sends = put, .ordered = transfer->signal}};
    if (transfer->mode == ORIEL_NONBLOCKING) buffer.unfinished.context = transfer->target.context;
    check_buffer(&transfer->call, &buffer);
}

static void check_atomic(const struct oriel_atomic *atomic) {
    if (!atomic->fetch || atomic->mode == ORIEL_BLOCKING) return;
    struct buffer buffer = {"fetch",
                            atomic->fetch,
                            oriel_type_size(atomic->type),
                            {.site = atomic->call.site, .context = atomic->target.context}};
    check_buffer(&atomic->call, &buffer);
}

void oriel_private_buffers_check(const struct oriel_call *call) {
    oriel_unfinished_check(call);
    if (call->kind == ORIEL_CALL_TRANSFER) check_transfer((const void *)call);
    if (call->kind == ORIEL_CALL_ATOMIC) check_atomic((const void *)call);
}

static bool is_private(const void *start, struct oriel_site site) {
    struct oriel_place place;
    if (!oriel_runtime.locate(start, 1, ORIEL_READ, &place)) return true;
    char *name = oriel_argument_name(place);
    if (oriel_tool_in_heap(place))
        oriel_report_at(ORIEL_FINDING_MISUSE, site, "%s is symmetric memory: use shmem_%s", name,
                        site.routine);
    else
        oriel_report_at(ORIEL_FINDING_MISUSE, site, "%s is a global, not a block from malloc",
                        name);
    free(name);
    return false;
}

static void block_freed(const struct oriel_malloc_block *block, struct oriel_site site) {
    oriel_private_cells_forget(block->start, block->bytes);
    oriel_unfinished_block_freed(block, site);
}

void oriel_private_buffers_start(void) {
    oriel_malloc_blocks_start(
        (struct oriel_free_listener){.may_free = is_private, .freed = block_freed});
}

void oriel_private_buffers_stop(void) {
    oriel_malloc_blocks_stop();
    oriel_unfinished_stop();
}
