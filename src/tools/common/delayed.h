/* A PE's puts, non-blocking gets and atomics that a tool has held back, and the rules of OpenSHMEM
 * for the order in which they may be delivered. Chaos and the scheduler both keep such a queue,
 * and each guards its own. */
#ifndef ORIEL_TOOLS_COMMON_DELAYED_H
#define ORIEL_TOOLS_COMMON_DELAYED_H

#include "base/call.h"

#include <stdatomic.h>

struct oriel_delayed {
    union {
        struct oriel_call call;
        struct oriel_transfer transfer;
        struct oriel_atomic atomic;
    };
    struct oriel_atomic signal;
    const struct oriel_context *context;
    int pe;
    bool obeys_fence;
    uint64_t number;    /* counts the queue's operations */
    uint64_t fenced_at; /* the first number after its context's next fence, or 0 */
    uint64_t due;       /* set by the tool: of those that fences allow, the lowest is next */
    uint64_t since_ns;  /* for the tool's own use */
    size_t copied_bytes;
    char copy[];
};

/* Zeroed, it is empty. */
struct oriel_delay_queue {
    struct oriel_delayed **operations; /* oldest first */
    atomic_size_t count;
    size_t room, copied_bytes;
    uint64_t issued;
};

/* Some of a queue's operations. */
struct oriel_selection {
    const struct oriel_context *context; /* NULL for all */
    int pe;                              /* -1 for all */
    bool only_fenced;
};

#define ORIEL_ALL_DELAYED ((struct oriel_selection){.pe = -1})

/* Whether the call may return before its operation has happened. */
bool oriel_can_delay(const struct oriel_call *call);

/* Calls `deliver` for each selection that must have been delivered before the call is performed.
 * A store through shmem_ptr cannot be delayed, and must not overtake a fence. So once the program
 * has taken such a pointer, a fence delivers what came before it. */
void oriel_deliver_before(const struct oriel_call *call, bool pointers_taken,
                          void (*deliver)(const struct oriel_call *, struct oriel_selection));

/* Whether one must be delivered before the next is added. */
bool oriel_delayed_full(const struct oriel_delay_queue *queue, size_t most_operations);

/* Copies the call, and the data of a blocking put. */
struct oriel_delayed *oriel_delayed_add(struct oriel_delay_queue *queue,
                                        const struct oriel_call *call);

static inline bool oriel_is_fence(const struct oriel_call *call) {
    return call->kind == ORIEL_CALL_ORDER && ((const struct oriel_order *)call)->op == ORIEL_FENCE;
}

void oriel_delayed_fence(struct oriel_delay_queue *queue, const struct oriel_call *fence);

/* Of the selected operations, the oldest, and the one to deliver next. NULL if there is none. */
struct oriel_delayed *oriel_delayed_oldest(const struct oriel_delay_queue *queue,
                                           struct oriel_selection selection);
struct oriel_delayed *oriel_delayed_next(const struct oriel_delay_queue *queue,
                                         struct oriel_selection selection);

/* Performs and completes the operation, and frees it. Any thread may call this. */
void oriel_delayed_deliver(struct oriel_delay_queue *queue, struct oriel_delayed *operation);

/* Writes over the result of a contiguous or strided get what its context's delayed puts will leave
 * in the same bytes. */
void oriel_delayed_overlay(const struct oriel_delay_queue *queue, const struct oriel_transfer *get);

/* Drops all operations. */
void oriel_delayed_clear(struct oriel_delay_queue *queue);

#endif
