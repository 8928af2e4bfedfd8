#include "tools/common/delayed.h"

#include "contexts/context.h"
#include "tools/common/runtime.h"

#include <stdlib.h>

enum { MOST_COPIED_BYTES = 32 << 20 };

bool oriel_can_delay(const struct oriel_call *call) {
    const struct oriel_transfer *transfer = (const void *)call;
    const struct oriel_atomic *atomic = (const void *)call;
    if (call->kind == ORIEL_CALL_TRANSFER)
        return transfer->direction == ORIEL_PUT || transfer->mode == ORIEL_NONBLOCKING;
    return call->kind == ORIEL_CALL_ATOMIC && (!atomic->fetch || atomic->mode == ORIEL_NONBLOCKING);
}

void oriel_deliver_before(const struct oriel_call *call, bool pointers_taken,
                          void (*deliver)(const struct oriel_call *, struct oriel_selection)) {
    if (call->kind == ORIEL_CALL_ATOMIC && !oriel_can_delay(call)) {
        const struct oriel_target *target = &((const struct oriel_atomic *)call)->target;
        deliver(call, (struct oriel_selection){target->context, target->pe, true});
    }
    if (pointers_taken && oriel_is_fence(call))
        deliver(call, (struct oriel_selection){((const struct oriel_order *)call)->context, -1, 0});

    struct oriel_quiet_set set = oriel_call_quiets(call, oriel_runtime.default_context);
    if (set.team || set.all_contexts)
        deliver(call, ORIEL_ALL_DELAYED);
    else if (set.context && !set.pes)
        deliver(call, (struct oriel_selection){set.context, -1, false});
    for (size_t i = 0; set.context && set.pes && i < set.pe_count; i++) {
        int pe = oriel_pe_set_member(&set.context->members, set.pes[i]);
        deliver(call, (struct oriel_selection){set.context, pe, false});
    }
}

bool oriel_delayed_full(const struct oriel_delay_queue *queue, size_t most_operations) {
    return queue->count >= most_operations || queue->copied_bytes > MOST_COPIED_BYTES;
}

static struct oriel_delayed *copy_transfer(const struct oriel_transfer *transfer) {
    size_t bytes = transfer->mode == ORIEL_BLOCKING ? transfer->blocks * transfer->block_bytes : 0;
    struct oriel_delayed *op = oriel_allocate(1, sizeof *op + bytes);
    op->transfer = *transfer;
    op->obeys_fence = transfer->direction == ORIEL_PUT;
    op->copied_bytes = bytes;
    if (bytes) {
        for (size_t i = 0; i < transfer->blocks; i++)
            memcpy(op->copy + i * transfer->block_bytes,
                   (const char *)transfer->local + i * transfer->local_stride,
                   transfer->block_bytes);
        op->transfer.local = op->copy;
        op->transfer.local_stride = transfer->block_bytes;
    }
    if (transfer->signal) {
        op->signal = *transfer->signal;
        op->transfer.signal = &op->signal;
    }
    return op;
}

static struct oriel_delayed *copy_atomic(const struct oriel_atomic *atomic) {
    struct oriel_delayed *op = oriel_allocate(1, sizeof *op);
    op->atomic = *atomic;
    op->obeys_fence = true;
    return op;
}

static void make_room(struct oriel_delay_queue *queue) {
    if (queue->count < queue->room) return;
    queue->room = 2 * queue->room + 16;
    struct oriel_delayed **larger = oriel_allocate(queue->room, sizeof(struct oriel_delayed *));
    for (size_t i = 0; i < queue->count; i++) larger[i] = queue->operations[i];
    free((void *)queue->operations);
    queue->operations = larger;
}

struct oriel_delayed *oriel_delayed_add(struct oriel_delay_queue *queue,
                                        const struct oriel_call *call) {
    bool transfers = call->kind == ORIEL_CALL_TRANSFER;
    struct oriel_delayed *op =
        transfers ? copy_transfer((const void *)call) : copy_atomic((const void *)call);
    struct oriel_target *target = transfers ? &op->transfer.target : &op->atomic.target;
    op->context = target->context;
    op->pe = target->pe;
    /* The thread that delivers may not be allowed to use a private context. */
    target->context = op->signal.target.context = oriel_runtime.default_context;
    op->number = ++queue->issued;
    make_room(queue);
    queue->copied_bytes += op->copied_bytes;
    queue->operations[queue->count] = op;
    queue->count++;
    return op;
}

void oriel_delayed_fence(struct oriel_delay_queue *queue, const struct oriel_call *fence) {
    for (size_t i = 0; i < queue->count; i++) {
        struct oriel_delayed *op = queue->operations[i];
        if (op->context == ((const struct oriel_order *)fence)->context && !op->fenced_at)
            op->fenced_at = queue->issued + 1;
    }
}

static bool fences_allow(const struct oriel_delay_queue *queue, size_t index) {
    const struct oriel_delayed *later = queue->operations[index];
    for (size_t i = 0; later->obeys_fence && i < index; i++) {
        const struct oriel_delayed *earlier = queue->operations[i];
        if (earlier->obeys_fence && earlier->context == later->context &&
            earlier->pe == later->pe && earlier->fenced_at && earlier->fenced_at <= later->number)
            return false;
    }
    return true;
}

static bool is_selected(const struct oriel_delayed *op, struct oriel_selection selection) {
    return (!selection.context || op->context == selection.context) &&
           (selection.pe < 0 || op->pe == selection.pe) &&
           (!selection.only_fenced || (op->obeys_fence && op->fenced_at));
}

struct oriel_delayed *oriel_delayed_oldest(const struct oriel_delay_queue *queue,
                                           struct oriel_selection selection) {
    for (size_t i = 0; i < queue->count; i++)
        if (is_selected(queue->operations[i], selection)) return queue->operations[i];
    return NULL;
}

struct oriel_delayed *oriel_delayed_next(const struct oriel_delay_queue *queue,
                                         struct oriel_selection selection) {
    struct oriel_delayed *next = NULL;
    for (size_t i = 0; i < queue->count; i++) {
        struct oriel_delayed *op = queue->operations[i];
        if (is_selected(op, selection) &&
            (!next || (op->due < next->due && fences_allow(queue, i))))
            next = op;
    }
    return next;
}

static bool perform_and_quiet(void *delayed_call) {
    struct oriel_call *call = delayed_call;
    call->perform(call);
    oriel_tool_quiet(call, oriel_runtime.default_context);
    return true;
}

void oriel_delayed_deliver(struct oriel_delay_queue *queue, struct oriel_delayed *operation) {
    /* Inside this wait no handler runs. One that did might need the queue, which is locked. */
    oriel_runtime.wait(&operation->call, perform_and_quiet, &operation->call);
    size_t at = 0;
    while (queue->operations[at] != operation) at++;
    memmove((void *)&queue->operations[at], (void *)&queue->operations[at + 1],
            (queue->count - 1 - at) * sizeof(struct oriel_delayed *));
    queue->count--;
    queue->copied_bytes -= operation->copied_bytes;
    free(operation);
}

/* The blocks of both ascend, so one pass over them finds all overlaps. */
static void overlay_put(const struct oriel_transfer *put, const struct oriel_transfer *get) {
    for (size_t p = 0, g = 0; p < put->blocks && g < get->blocks;) {
        size_t put_at = put->target.place.offset + p * put->remote_stride;
        size_t get_at = get->target.place.offset + g * get->remote_stride;
        size_t put_end = put_at + put->block_bytes, get_end = get_at + get->block_bytes;
        size_t start = put_at > get_at ? put_at : get_at;
        size_t end = put_end < get_end ? put_end : get_end;
        if (start < end)
            memcpy((char *)get->local + g * get->local_stride + (start - get_at),
                   (const char *)put->local + p * put->local_stride + (start - put_at),
                   end - start);
        ++*(put_end < get_end ? &p : &g);
    }
}

void oriel_delayed_overlay(const struct oriel_delay_queue *queue,
                           const struct oriel_transfer *get) {
    struct oriel_selection same_target = {get->target.context, get->target.pe, false};
    for (size_t i = 0; i < queue->count; i++) {
        const struct oriel_delayed *op = queue->operations[i];
        if (op->call.kind == ORIEL_CALL_TRANSFER && op->transfer.direction == ORIEL_PUT &&
            is_selected(op, same_target) &&
            op->transfer.target.place.segment == get->target.place.segment)
            overlay_put(&op->transfer, get);
    }
}

void oriel_delayed_clear(struct oriel_delay_queue *queue) {
    while (queue->count) free(queue->operations[--queue->count]);
    free((void *)queue->operations);
    queue->operations = NULL;
    queue->room = queue->copied_bytes = queue->issued = 0;
}
