#include "direct/host_sync.h"

#include "base/job.h"
#include "base/wait.h"
#include "direct/access.h"

#include <sys/mman.h>

/* A group of two keeps both members' flags in one cache line. A member's store then also fetches
 * its partner's flag, so the line moves only once in a barrier. The flag carries up to a word of
 * data. */
struct pair_flag {
    _Atomic uint64_t step; /* the epoch's first step, plus the bytes in `word` or TOO_LARGE */
    _Atomic uint64_t word;
};

/* One PE's memory for one group id. Barriers alternate between the two contributions, so a member
 * can write its next while the others still read its last. Flags only grow, so nothing needs
 * clearing when the id passes to another group. */
struct member_area {
    struct oriel_contribution contributions[2];
    struct oriel_contribution from_partner; /* a private copy of the data in its pair_flag */
    /* The rest is used only in the area of the group's first member. */
    _Alignas(128) struct pair_flag pair_flags[2][2]; /* by rank and epoch's parity */
    _Alignas(128) _Atomic uint64_t arrived;
    _Atomic uint64_t released;
};

static struct member_area *areas; /* by group id, then by host rank */

enum { STEPS_PER_EPOCH = 32, TOO_LARGE = STEPS_PER_EPOCH - 1 };

size_t oriel_host_sync_bytes(void) {
    return (size_t)ORIEL_GROUP_IDS * (size_t)oriel_job.host_pes * sizeof *areas;
}

void oriel_host_sync_start(void *memory) { areas = memory; }

void oriel_host_sync_stop(void) {
    if (areas) munmap(areas, oriel_host_sync_bytes());
    areas = NULL;
}

bool oriel_host_sync_serves(const struct oriel_group *group) {
    if (!areas || group->members.size > oriel_job.host_pes) return false;
    for (int rank = 0; !oriel_job.one_host && rank < group->members.size; rank++)
        if (oriel_host_rank_of(oriel_group_member(group, rank)) < 0) return false;
    return true;
}

ORIEL_INLINE struct member_area *area_of(const struct oriel_group *group, int rank) {
    int pe = oriel_group_member(group, rank);
    int host_rank = oriel_job.one_host ? pe : oriel_host_rank_of(pe);
    return &areas[(size_t)group->id * (size_t)oriel_job.host_pes + (size_t)host_rank];
}

struct oriel_contribution *oriel_next_contribution(const struct oriel_group *group, size_t bytes) {
    struct oriel_contribution *next =
        &area_of(group, group->rank)->contributions[(group->epoch + 1) % 2];
    next->bytes = bytes;
    return next;
}

const struct oriel_contribution *oriel_contribution_of(const struct oriel_group *group, int rank) {
    if (group->members.size == 2 && rank != group->rank) {
        const struct oriel_contribution *copy = &area_of(group, group->rank)->from_partner;
        if (copy->bytes != TOO_LARGE) return copy;
    }
    return &area_of(group, rank)->contributions[group->epoch % 2];
}

struct goal {
    const _Atomic uint64_t *flag;
    uint64_t value;
    struct oriel_member_wait awaited;
};

static inline bool reached(void *state) {
    struct goal *goal = state;
    return atomic_load(goal->flag) >= goal->value || oriel_member_not_ready(&goal->awaited);
}

ORIEL_INLINE void await_flag(const struct oriel_call *call, const struct oriel_group *group,
                             int rank, const _Atomic uint64_t *flag, uint64_t value) {
    oriel_wait_for(call, reached,
                   &(struct goal){flag, value, {.call = call, .group = group, .rank = rank}});
}

ORIEL_INLINE struct pair_flag *pair_flag_of(const struct oriel_group *group, int rank) {
    return &area_of(group, 0)->pair_flags[rank][group->epoch % 2];
}

ORIEL_INLINE void signal_partner(const struct oriel_group *group) {
    const struct oriel_contribution *contribution =
        &area_of(group, group->rank)->contributions[group->epoch % 2];
    struct pair_flag *mine = pair_flag_of(group, group->rank);
    uint64_t word, step = group->epoch * STEPS_PER_EPOCH;
    memcpy(&word, contribution->data, sizeof word);
    atomic_store_explicit(&mine->word, word, memory_order_relaxed);
    atomic_store(&mine->step,
                 step + (contribution->bytes <= sizeof word ? contribution->bytes : TOO_LARGE));
}

ORIEL_INLINE void await_partner(const struct oriel_call *call, const struct oriel_group *group) {
    struct member_area *own = area_of(group, group->rank);
    const struct pair_flag *theirs = pair_flag_of(group, 1 - group->rank);
    uint64_t step = group->epoch * STEPS_PER_EPOCH;
    await_flag(call, group, 1 - group->rank, &theirs->step, step);
    /* Copy the data now, before the partner takes the cache line for its next barrier. */
    uint64_t word = atomic_load_explicit(&theirs->word, memory_order_relaxed);
    own->from_partner.bytes = atomic_load_explicit(&theirs->step, memory_order_relaxed) - step;
    memcpy(own->from_partner.data, &word, sizeof word);
}

/* This takes log n rounds, and no two PEs write the same cache line. It is best when each PE has a
 * core. */
static void dissemination_barrier(const struct oriel_call *call, const struct oriel_group *group) {
    int size = group->members.size;
    _Atomic uint64_t *mine = &area_of(group, group->rank)->contributions[group->epoch % 2].step;
    uint64_t step = group->epoch * STEPS_PER_EPOCH;
    oriel_direct_quiet();
    for (int distance = 1; distance < size; distance *= 2, step++) {
        atomic_store_explicit(mine, step, memory_order_release);
        int partner =
            group->rank >= distance ? group->rank - distance : group->rank - distance + size;
        await_flag(call, group, partner, &oriel_contribution_of(group, partner)->step, step);
    }
}

/* This takes one round, so each PE has to be scheduled only once. It is best when PEs outnumber
 * cores. */
static void central_barrier(const struct oriel_call *call, const struct oriel_group *group) {
    struct member_area *first = area_of(group, 0);
    if (atomic_fetch_add(&first->arrived, 1) + 1 < (uint64_t)group->members.size) {
        await_flag(call, group, ORIEL_ALL_MEMBERS, &first->released, group->epoch);
        return;
    }
    atomic_store_explicit(&first->arrived, 0, memory_order_relaxed);
    atomic_store_explicit(&first->released, group->epoch, memory_order_release);
}

/* Each of the three algorithms has a sequentially consistent operation. So a barrier also makes
 * this PE's stores visible to PEs and threads that take no part in it. */
void oriel_host_barrier(const struct oriel_call *call, struct oriel_group *group) {
    group->epoch++;
    if (group->members.size == 2) {
        signal_partner(group);
        await_partner(call, group);
    } else if (oriel_job.crowded) {
        central_barrier(call, group);
    } else {
        dissemination_barrier(call, group);
    }
}

struct oriel_contribution *oriel_current_contribution(const struct oriel_group *group, int rank) {
    return &area_of(group, rank)->contributions[group->epoch % 2];
}

void oriel_host_arrive(const struct oriel_call *call, struct oriel_group *group) {
    uint64_t step = ++group->epoch * STEPS_PER_EPOCH;
    if (group->rank != 0) {
        atomic_store(&oriel_current_contribution(group, group->rank)->step, step);
        return;
    }
    for (int rank = 1; rank < group->members.size; rank++)
        await_flag(call, group, rank, &oriel_current_contribution(group, rank)->step, step);
}

void oriel_host_release(const struct oriel_call *call, const struct oriel_group *group) {
    uint64_t step = group->epoch * STEPS_PER_EPOCH;
    if (group->rank == 0)
        atomic_store(&oriel_current_contribution(group, 0)->step, step);
    else
        await_flag(call, group, 0, &oriel_current_contribution(group, 0)->step, step);
}

/* With more than two members, copying in the middle would delay the others' later rounds, so the
 * copy comes after the barrier. */
void oriel_host_barrier_copying(const struct oriel_call *call, struct oriel_group *group,
                                void *dest, const void *source, size_t bytes) {
    if (group->members.size != 2) {
        oriel_host_barrier(call, group);
        oriel_direct_copy(dest, source, bytes);
        return;
    }
    group->epoch++;
    signal_partner(group);
    oriel_direct_copy(dest, source, bytes);
    await_partner(call, group);
}
