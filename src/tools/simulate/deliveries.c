#include "tools/simulate/deliveries.h"

#include "tools/common/runtime.h"
#include "tools/simulate/turns.h"

static struct oriel_spin_lock queue_lock;
static struct oriel_delay_queue queue;

static struct oriel_delayed *next; /* NULL until it is looked for again */

static struct oriel_delayed *find_next(void) {
    if (!next) next = oriel_delayed_next(&queue, ORIEL_ALL_DELAYED);
    return next;
}

void oriel_deliveries_add(const struct oriel_call *call, uint64_t due) {
    oriel_tool_lock(&queue_lock);
    oriel_delayed_add(&queue, call)->due = due;
    if (next && due < next->due) next = NULL;
    oriel_spin_unlock(&queue_lock);
}

void oriel_deliveries_fence(const struct oriel_call *fence) {
    oriel_tool_lock(&queue_lock);
    oriel_delayed_fence(&queue, fence);
    oriel_spin_unlock(&queue_lock);
}

bool oriel_deliveries_pending(struct oriel_selection selection) {
    oriel_tool_lock(&queue_lock);
    bool pending = oriel_delayed_oldest(&queue, selection);
    oriel_spin_unlock(&queue_lock);
    return pending;
}

bool oriel_deliveries_full(size_t most_operations) {
    oriel_tool_lock(&queue_lock);
    bool full = oriel_delayed_full(&queue, most_operations);
    oriel_spin_unlock(&queue_lock);
    return full;
}

uint64_t oriel_deliveries_due(void) {
    oriel_tool_lock(&queue_lock);
    uint64_t due = find_next() ? next->due : ORIEL_NEVER;
    oriel_spin_unlock(&queue_lock);
    return due;
}

void oriel_deliver_next(void) {
    oriel_tool_lock(&queue_lock);
    if (find_next()) {
        int target = next->pe;
        uint64_t now = next->due;
        oriel_delayed_deliver(&queue, next);
        next = NULL;
        oriel_turns_count_change();
        oriel_turns_wrote_to(target, now);
        oriel_turns_delivered(now);
    }
    oriel_spin_unlock(&queue_lock);
}

void oriel_deliver_all(void) {
    while (queue.count) oriel_deliver_next();
}

void oriel_deliveries_overlay(const struct oriel_transfer *get) {
    oriel_tool_lock(&queue_lock);
    oriel_delayed_overlay(&queue, get);
    oriel_spin_unlock(&queue_lock);
}

void oriel_deliveries_stop(void) {
    oriel_delayed_clear(&queue);
    next = NULL;
}
