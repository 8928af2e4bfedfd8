/* A ticket lock, so it is first come, first served, among threads and tasks as among PEs. The two
 * halves of one PE's copy of the long hold the next ticket and the ticket being served.
 * Fortran's lock has only 32 bits: the next ticket is its high half, so it serves 65,535 waiters.
 */
#include "core/lock.h"

#include "base/segments.h"
#include "base/wait.h"
#include "contexts/route.h"
#include "direct/access.h"

_Static_assert(sizeof(long) >= 2 * sizeof(uint32_t), "a lock holds two 32-bit counters");

enum counter { NEXT, SERVING };

/* On the MPI path, a waiter pauses this long between two looks at the lock for each waiter that is
 * ahead of it. */
enum { NS_A_PLACE = 10000 };

static int home_of(struct oriel_place lock) {
    if (lock.segment == ORIEL_HEAP) return oriel_lock_home_among(lock, oriel_job.npes);
    return oriel_pe_set_member(&oriel_same_executable,
                               oriel_lock_home_among(lock, oriel_same_executable.size));
}

/* A lock call, with what each of its atomics needs. */
struct lock {
    const struct oriel_lock_call *call;
    int home;
    uint32_t *counters; /* NULL unless every PE maps them */
};

static bool is_narrow(const struct lock *lock) { return lock->call->bytes == sizeof(uint32_t); }

enum { NARROW_TICKETS = 1 << 16 };

static uint32_t apply_by_route(const struct lock *lock, size_t index, enum oriel_amo op,
                               uint32_t operand, uint32_t compare) {
    const struct oriel_lock_call *c = lock->call;
    uint32_t old;
    struct oriel_atomic atomic = {
        .call = {.kind = ORIEL_CALL_ATOMIC, .site = c->call.site},
        .target = {.context = c->context,
                   .pe = lock->home,
                   .place = {c->place.segment, c->place.offset + index * sizeof old}},
        .op = op,
        .type = ORIEL_UNSIGNED | sizeof old,
        .operand = operand,
        .compare = compare,
        .fetch = &old,
    };
    oriel_route_atomic(&atomic.call);
    return old;
}

ORIEL_INLINE uint32_t apply(const struct lock *lock, enum counter counter, enum oriel_amo op,
                            uint32_t operand, uint32_t compare) {
    size_t index = is_narrow(lock) ? 0 : counter;
    if (!lock->counters) return apply_by_route(lock, index, op, operand, compare);
    return (uint32_t)oriel_direct_atomic(&lock->counters[index], op, sizeof(uint32_t), operand,
                                         compare);
}

struct place_in_line {
    const struct lock *lock;
    uint32_t ticket;
    uint64_t next_look_ns;
};

static bool is_served(void *state) {
    struct place_in_line *place = state;
    if (place->next_look_ns && oriel_now_ns() < place->next_look_ns) return false;
    uint32_t ahead = place->ticket - apply(place->lock, SERVING, ORIEL_AMO_FETCH, 0, 0);
    if (is_narrow(place->lock)) ahead %= NARROW_TICKETS;
    if (ahead > 0 && !place->lock->counters)
        place->next_look_ns = oriel_now_ns() + (uint64_t)(ahead - 1) * NS_A_PLACE;
    return ahead == 0;
}

static bool try_lock(const struct lock *lock) {
    uint32_t serving = apply(lock, SERVING, ORIEL_AMO_FETCH, 0, 0);
    if (is_narrow(lock) && serving / NARROW_TICKETS != serving % NARROW_TICKETS) return false;
    uint32_t taken = serving + (is_narrow(lock) ? NARROW_TICKETS : 1);
    return apply(lock, NEXT, ORIEL_AMO_COMPARE_SWAP, taken, serving) == serving;
}

static uint32_t take_ticket(const struct lock *lock) {
    uint32_t step = is_narrow(lock) ? NARROW_TICKETS : 1;
    return apply(lock, NEXT, ORIEL_AMO_ADD, step, 0) / step;
}

static void serve_next(const struct lock *lock) {
    /* The low half must wrap without a carry into the high one. Only the holder changes it. */
    bool wraps =
        is_narrow(lock) && (apply(lock, SERVING, ORIEL_AMO_FETCH, 0, 0) + 1) % NARROW_TICKETS == 0;
    apply(lock, SERVING, ORIEL_AMO_ADD, wraps ? 1U - NARROW_TICKETS : 1, 0);
}

void oriel_lock_perform(struct oriel_call *call) {
    struct oriel_lock_call *c = (struct oriel_lock_call *)call;
    struct lock lock = {c, home_of(c->place), NULL};
    if (oriel_segments[c->place.segment].mapped_by_all)
        lock.counters = (void *)oriel_mapped(c->place, lock.home);
    switch (c->op) {
    case ORIEL_LOCK_SET:
        oriel_wait_for(call, is_served, &(struct place_in_line){&lock, take_ticket(&lock), 0});
        c->acquired = true;
        break;
    case ORIEL_LOCK_TEST:
        c->acquired = try_lock(&lock);
        if (!c->acquired) oriel_wait_polled(call);
        break;
    case ORIEL_LOCK_CLEAR:
        oriel_route_quiet(call, c->context);
        serve_next(&lock);
        break;
    }
}
