/* A group: the PEs that take part in a collective, or that a context numbers its targets by. Every
 * team and active set contains one. One thread at a time makes collective calls on a group. */
#ifndef ORIEL_BASE_GROUP_H
#define ORIEL_BASE_GROUP_H

#include "base/pe_set.h"

#include <stdint.h>

/* No two groups that share a member have the same id. It picks the group's message tag, and its
 * place in the host's shared memory. */
enum {
    ORIEL_WORLD_ID,
    ORIEL_SHARED_ID,
    ORIEL_HOST_ID,
    ORIEL_EXIT_ID,
    ORIEL_FINALIZE_ID,
    ORIEL_FIRST_TEAM_ID,
    ORIEL_MAX_TEAMS = 4096,
    ORIEL_FIRST_ACTIVE_SET_ID = ORIEL_FIRST_TEAM_ID + ORIEL_MAX_TEAMS,
    ORIEL_GROUP_IDS = ORIEL_FIRST_ACTIVE_SET_ID + 1024,
    ORIEL_NO_ID = -1,
    ORIEL_ID_PENDING = -2, /* an active set before its first use */
};

struct oriel_group {
    struct oriel_pe_set members;
    int rank; /* this PE's */
    int id;
    int tag;
    bool in_shared_memory; /* all members are host-mates, and synchronize without MPI */
    bool shared_domain;    /* descends from SHMEM_TEAM_SHARED, whose atomicity domain is separate */
    struct oriel_hierarchy *hierarchy; /* if it spans hosts and some members are host-mates */
    uint64_t epoch;                    /* counts the barriers in shared memory */
    int reserved_windows; /* set aside for its contexts; guarded by the window allocator */
};

static inline int oriel_group_member(const struct oriel_group *group, int rank) {
    return oriel_pe_set_member(&group->members, rank);
}

#endif
