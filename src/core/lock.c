/* A ticket lock, so it is first come, first served, among threads and tasks as among PEs. The two
 * halves of one PE's copy of the long hold the next ticket and the ticket being served. */
#include "core/lock.h"

#include "base/segments.h"
#include "base/wait.h"
#include "contexts/route.h"

_Static_assert(sizeof(long) >= 2 * sizeof(uint32_t), "a lock holds two 32-bit counters");

enum counter { NEXT, SERVING };

/* A waiter on the MPI path asks the lock's home less often the further back it stands. */
enum { NS_A_PLACE = 10000 };

/* Spreads the locks' homes over the PEs that have the variable. */
static int home_of(struct oriel_place lock) {
    size_t index = lock.offset / sizeof(long);
    if (lock.segment == ORIEL_HEAP) return (int)(index % (size_t)oriel_job.npes);
    return oriel_pe_set_member(&oriel_same_executable,
                               (int)(index % (size_t)oriel_same_executable.size));
}

static uint32_t apply(const struct oriel_lock_call *c, enum counter counter, enum oriel_amo op,
                      uint32_t operand, uint32_t compare) {
    uint32_t old;
    struct oriel_atomic atomic = {
        .call = {.kind = ORIEL_CALL_ATOMIC, .site = c->call.site},
        .target = {.context = c->context,
                   .pe = home_of(c->place),
                   .place = {c->place.segment, c->place.offset + counter * sizeof old}},
        .op = op,
        .type = ORIEL_UNSIGNED | sizeof old,
        .operand = operand,
        .compare = compare,
        .fetch = &old,
    };
    oriel_route_atomic(&atomic.call);
    return old;
}

struct place_in_line {
    const struct oriel_lock_call *call;
    uint32_t ticket;
    uint64_t next_look_ns;
};

static bool is_served(void *state) {
    struct place_in_line *place = state;
    if (place->next_look_ns && oriel_now_ns() < place->next_look_ns) return false;
    uint32_t ahead = place->ticket - apply(place->call, SERVING, ORIEL_AMO_FETCH, 0, 0);
    if (ahead > 0 && !oriel_segments[place->call->place.segment].mapped_by_all)
        place->next_look_ns = oriel_now_ns() + (uint64_t)(ahead - 1) * NS_A_PLACE;
    return ahead == 0;
}

static bool try_lock(const struct oriel_lock_call *c) {
    uint32_t serving = apply(c, SERVING, ORIEL_AMO_FETCH, 0, 0);
    return apply(c, NEXT, ORIEL_AMO_COMPARE_SWAP, serving + 1, serving) == serving;
}

void oriel_lock_perform(struct oriel_call *call) {
    struct oriel_lock_call *c = (struct oriel_lock_call *)call;
    switch (c->op) {
    case ORIEL_LOCK_SET:
        oriel_wait_for(call, is_served,
                       &(struct place_in_line){c, apply(c, NEXT, ORIEL_AMO_ADD, 1, 0), 0});
        c->acquired = true;
        break;
    case ORIEL_LOCK_TEST:
        c->acquired = try_lock(c);
        if (!c->acquired) oriel_wait_polled(call);
        break;
    case ORIEL_LOCK_CLEAR:
        oriel_route_quiet(call, c->context);
        apply(c, SERVING, ORIEL_AMO_ADD, 1, 0);
        break;
    }
}
