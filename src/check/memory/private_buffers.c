#include "check/memory/private_buffers.h"

#include "base/hash.h"
#include "base/segments.h"
#include "check/lines.h"
#include "check/memory/frames.h"
#include "check/memory/malloc_blocks.h"
#include "check/memory/unfinished.h"
#include "check/report.h"

#include <stdlib.h>

enum { SCALAR_BYTES = 16, RECENT_BITS = 6 };

struct buffer {
    const char *argument, *start;
    size_t bytes;
    struct oriel_unfinished_call unfinished; /* without a context if the call blocks */
};

static void check_block(struct oriel_site site, const struct buffer *buffer,
                        const struct oriel_malloc_block *block) {
    size_t first = (size_t)(buffer->start - block->start);
    if (first + buffer->bytes <= block->bytes || !oriel_malloc_block_is_current(block)) return;
    struct oriel_frame frames[ORIEL_MOST_FRAMES];
    size_t count = oriel_stack_frames(oriel_stack_of(&block->caller, 1), frames);
    const struct oriel_frame *own = oriel_own_frame(frames, count);
    bool named = own && !own->is_library;
    oriel_report_at(ORIEL_FINDING_OVERRUN, site,
                    "%s overruns a block from malloc%s%s: it reaches bytes %zu to %zu, but there "
                    "are only %zu",
                    buffer->argument, named ? " at " : " or new", named ? own->place : "", first,
                    first + buffer->bytes - 1, block->bytes);
}

static void check_frame(struct oriel_site site, const struct buffer *buffer,
                        const struct oriel_stack_frame *frame) {
    size_t room = frame->end - (uintptr_t)buffer->start;
    if (buffer->bytes > room)
        oriel_report_at(ORIEL_FINDING_OVERRUN, site,
                        "%s overruns a local variable: it reaches %zu bytes, but the function's "
                        "whole stack frame ends after %zu",
                        buffer->argument, buffer->bytes, room);
}

/* Finding a frame is slow, and loops repeat their calls. */
static bool is_repeated(struct oriel_site site, const struct buffer *buffer) {
    static _Thread_local uint64_t recent[1 << RECENT_BITS];
    uint64_t key = ((uintptr_t)site.caller * ORIEL_GOLDEN_RATIO + (uintptr_t)buffer->start) *
                       ORIEL_GOLDEN_RATIO +
                   buffer->bytes;
    uint64_t *slot = &recent[oriel_hash_word(key, RECENT_BITS)], before = *slot;
    *slot = key;
    return before == key;
}

static void check_buffer(const struct oriel_call *call, const struct buffer *buffer) {
    struct oriel_place place;
    struct oriel_malloc_block block;
    struct oriel_stack_frame frame;
    bool blocks = !buffer->unfinished.context;
    if (oriel_locate(buffer->start, 1, ORIEL_READ, &place)) return;
    if (oriel_malloc_block_around(buffer->start, &block)) {
        check_block(call->site, buffer, &block);
        if (!blocks) oriel_unfinished_add_block(&buffer->unfinished, block.start);
        return;
    }
    if (blocks && (buffer->bytes <= SCALAR_BYTES || is_repeated(call->site, buffer))) return;
    if (!oriel_frame_around(buffer->start, &frame)) return;
    check_frame(call->site, buffer, &frame);
    /* Tasks move between threads. */
    if (!blocks && !call->task) oriel_unfinished_add_frame(&buffer->unfinished, &frame);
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

void oriel_private_buffers_start(void) { oriel_malloc_blocks_start(oriel_unfinished_block_freed); }

void oriel_private_buffers_stop(void) {
    oriel_malloc_blocks_stop();
    oriel_unfinished_stop();
}
