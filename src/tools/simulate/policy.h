/* A policy decides which PE runs next, and when an operation is delivered. It gives each step of a
 * PE, and each delivery, a number that says when it is due. The scheduler always takes the lowest
 * that can happen, and the lowest PE among equals. For PCT that number is a priority,
 * and for a prediction it is a time.
 *
 * Each PE has its own copy of the policy, and only the program's thread calls it. */
#ifndef ORIEL_TOOLS_SIMULATE_POLICY_H
#define ORIEL_TOOLS_SIMULATE_POLICY_H

#include "base/call.h"

struct oriel_policy {
    /* When the PE may make the call, and when it may go on after it. `due` is the PE's last such
     * number, as `woken` has changed it since. After a collective, which includes shmem_init, all
     * members call `returns` at the same time. */
    uint64_t (*calls)(struct oriel_call *call, uint64_t due);
    uint64_t (*returns)(const struct oriel_call *call, uint64_t due);

    /* When the call takes effect. It is asked once the PE has the turn for the call. May be NULL.
     */
    uint64_t (*performs)(const struct oriel_call *call, uint64_t due);

    /* When to deliver the put, non-blocking get or atomic that the PE issues at `due`. Fences may
     * hold it back further. */
    uint64_t (*issues)(const struct oriel_call *call, uint64_t due);

    /* When a PE that has been waiting since `due` may go on, if what it waited for happens at
     * `now`. Any PE calls this for any other. */
    uint64_t (*woken)(uint64_t due, uint64_t now);

    /* A PE keeps the turn until it is due more than this much later than another. */
    uint64_t lookahead;

    /* With this many operations under way, a PE waits for a delivery before it issues another.
     * Or it makes the next delivery early, and so loses no time. */
    size_t most_delayed;
    bool delivers_early;
};

#endif
