#include "tools/check/memory/unfinished.h"

#include "contexts/context.h"
#include "tools/check/report/report.h"
#include "tools/check/report/unchecked.h"
#include "tools/common/runtime.h"
#include "tools/common/symbols/lines.h"

#include <stdlib.h>

enum { MOST_BUFFERS = 4096 };

struct buffer {
    struct oriel_unfinished_call call;
    oriel_stack_id stack;
    const void *block; /* NULL for a frame */
    struct oriel_stack_frame frame;
    struct oriel_site freed;
};

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static struct buffer buffers[MOST_BUFFERS];
static atomic_size_t count;
static atomic_bool any_freed, any_ordered;

static bool is_known(const struct buffer *buffer) {
    for (size_t i = count; i--;)
        if (buffers[i].block == buffer->block && buffers[i].frame.end == buffer->frame.end &&
            buffers[i].frame.variable.scope == buffer->frame.variable.scope &&
            buffers[i].call.context == buffer->call.context && !buffers[i].call.ordered)
            return true;
    return false;
}

static void add(struct buffer buffer) {
    buffer.stack = oriel_stack_capture(buffer.call.site.caller);
    pthread_mutex_lock(&mutex);
    if (count == MOST_BUFFERS)
        oriel_unchecked("lifetimes of non-blocking calls' buffers: over 4,096 were in use",
                        buffer.call.site.caller);
    else if (!is_known(&buffer))
        buffers[count++] = buffer;
    if (buffer.call.ordered) any_ordered = true;
    pthread_mutex_unlock(&mutex);
}

void oriel_unfinished_add_block(const struct oriel_unfinished_call *call, const void *block) {
    add((struct buffer){.call = *call, .block = block});
}

void oriel_unfinished_add_frame(const struct oriel_unfinished_call *call,
                                const struct oriel_stack_frame *frame) {
    add((struct buffer){.call = *call, .frame = *frame});
}

static _Thread_local volatile bool unwinding; /* which may call free, with the lock held */

void oriel_unfinished_block_freed(const struct oriel_malloc_block *block, struct oriel_site site) {
    if (!count || unwinding) return;
    pthread_mutex_lock(&mutex);
    for (size_t i = 0; i < count; i++) {
        if (buffers[i].block != block->start || buffers[i].freed.routine) continue;
        buffers[i].freed = site;
        any_freed = true;
    }
    pthread_mutex_unlock(&mutex);
}

static void report(const struct buffer *buffer, struct oriel_site noticed) {
    const void *end = buffer->block ? buffer->freed.caller : noticed.caller;
    struct oriel_finding finding = {ORIEL_FINDING_USE_AFTER_FREE,
                                    buffer->call.site.routine,
                                    {{.pe = oriel_runtime.job->pe, .stack = buffer->stack}}};
    if (oriel_already_reported(&finding)) return;
    char *line = oriel_stack_line(buffer->stack), *end_line = oriel_line_of(end);
    oriel_report(
        &finding,
        "the buffer %s %s at %s\n    at %s\n    The buffer of a non-blocking call is in use "
        "until a quiet on its context.",
        buffer->block ? "is freed before the quiet, by"
                      : "is out of scope: its block or function has ended before",
        buffer->block ? buffer->freed.routine : noticed.routine, end_line, line);
    free(line);
    free(end_line);
}

/* Whether the call brings news from other PEs. The program may learn from it that a put has
 * arrived. */
static bool hears_from_others(const struct oriel_call *call) {
    switch (call->kind) {
    case ORIEL_CALL_TRANSFER: return ((const struct oriel_transfer *)call)->direction == ORIEL_GET;
    case ORIEL_CALL_ATOMIC: return ((const struct oriel_atomic *)call)->fetch;
    case ORIEL_CALL_ORDER:
    case ORIEL_CALL_CONTEXT: return false;
    default: return true;
    }
}

/* To avoid false reports, a quiet for some PEs counts as one for all of them. A team's quiet counts
 * for every context but the default one. */
static bool is_quieted(const struct buffer *buffer, const struct oriel_quiet_set *quiet) {
    return quiet->all_contexts || quiet->context == buffer->call.context ||
           (quiet->team && buffer->call.context != oriel_runtime.default_context);
}

/* Stops at a buffer that is gone, and moves it to `gone`. */
static bool sweep(const struct oriel_call *call, struct buffer *gone) {
    struct oriel_quiet_set quiet = oriel_call_quiets(call, oriel_runtime.default_context);
    const struct oriel_order *order = (const void *)call;
    bool hears = hears_from_others(call);
    for (size_t i = count; i--;) {
        struct buffer *buffer = &buffers[i];
        bool quieted = is_quieted(buffer, &quiet);
        bool is_gone = buffer->block
                           ? buffer->freed.routine != NULL
                           : quieted && !call->task && oriel_frame_has_ended(&buffer->frame);
        if (is_gone) *gone = *buffer;
        if (is_gone || quieted || (hears && buffer->call.ordered))
            *buffer = buffers[--count];
        else if (call->kind == ORIEL_CALL_ORDER && order->context == buffer->call.context &&
                 buffer->call.sends)
            any_ordered = buffer->call.ordered = true;
        if (is_gone) return true;
    }
    any_freed = false;
    if (hears) any_ordered = false;
    return false;
}

void oriel_unfinished_check(const struct oriel_call *call) {
    bool moves_data = call->kind == ORIEL_CALL_TRANSFER || call->kind == ORIEL_CALL_ATOMIC;
    if (moves_data && !any_freed && !(any_ordered && hears_from_others(call))) return;
    struct buffer gone;
    while (count) {
        pthread_mutex_lock(&mutex);
        unwinding = true;
        bool found = sweep(call, &gone);
        unwinding = false;
        pthread_mutex_unlock(&mutex);
        if (!found) return;
        report(&gone, call->site);
    }
}

void oriel_unfinished_stop(void) { count = 0; }
